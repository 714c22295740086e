//! Removes repeated work in one walk of the dominator tree: LLVM's `EarlyCSE`.
//!
//! An instruction is looked up among those that dominate it, a load among the values that memory is
//! known to hold, and a store among the earlier stores of its block that nothing has read.
//!
//! This walk comes before the simplifier's, and is not a part of it. A merge takes flags from an
//! instruction that has been passed, and gives it new users, which would outdate the facts that the
//! simplifier has found and the ones that it has skipped.

mod effect;
mod expressions;
mod memory;
mod merge;

use super::Pass;
use super::journal::{Journal, reasons};
use crate::analysis::{Code, Flow, Location};
use crate::ir::{BlockId, Editor, InstId, Opcode, Replacements, Value};
use crate::simplify::{Pins, Reason, Simplifier};
use effect::Effect;
use expressions::Expressions;
use memory::Memory;

reasons! {
    Pass::EarlyCse;
    REPEATED_EXPRESSION "repeated_expression": "An instruction that dominates this one computes the same value.";
    REPEATED_LOAD "repeated_load": "An earlier load has read these bytes, and nothing has written them since.";
    FORWARDED_STORE "forwarded_store": "The load reads just what a store has written.";
    UNCHANGING_STORE "unchanging_store": "Memory holds the stored value already.";
    UNREAD_STORE "unread_store": "The bytes are overwritten, or their slot ends, before anything can read them.";
}

/// The storage of the pass, reused from one function to the next.
#[derive(Debug, Default)]
pub(super) struct EarlyCse {
    expressions: Expressions,
    memory: Memory,
    replacements: Replacements,
    removed: Vec<InstId>,
}

/// The pass at work on one function.
struct Run<'a, 'e, 'j> {
    own: &'a mut EarlyCse,
    flow: &'a Flow,
    simplifier: &'a mut Simplifier,
    editor: &'a mut Editor<'e>,
    journal: &'a mut Journal<'j>,
    pins: Pins,
}

impl EarlyCse {
    /// Says whether another run may find more.
    pub(super) fn run(
        &mut self,
        flow: &Flow,
        simplifier: &mut Simplifier,
        editor: &mut Editor<'_>,
        journal: &mut Journal<'_>,
    ) -> bool {
        self.expressions.reset(editor);
        self.memory.reset(editor);
        self.replacements.reset(editor);
        let mut run = Run { own: self, flow, simplifier, editor, journal, pins: Pins::default() };
        flow.order().iter().for_each(|&block| run.visit_block(block));

        let may_find_more = self.has_revised_phis(flow, editor);
        editor.replace_all(&mut self.replacements);
        self.removed.drain(..).for_each(|inst| editor.erase(inst));
        may_find_more
    }

    /// Whether values that come round a loop were merged after the walk had compared its phis.
    fn has_revised_phis(&self, flow: &Flow, editor: &Editor<'_>) -> bool {
        let headers = flow.order().iter().filter(|&&block| flow.has_back_edge(block));
        let is_revised =
            |phi| editor.operands(phi).iter().any(|&used| self.replacements.contains(used));
        !self.replacements.is_empty()
            && headers.into_iter().any(|&header| {
                editor.phis(header).nth(1).is_some() && editor.phis(header).any(is_revised)
            })
    }
}

impl Run<'_, '_, '_> {
    #[inline]
    fn memory(&mut self) -> (&mut Memory, Code<'_>) {
        (&mut self.own.memory, self.simplifier.code(self.editor, self.journal.settings))
    }

    fn visit_block(&mut self, block: BlockId) {
        self.own.memory.enter(self.flow, block);
        let mut next = self.editor.first(block);
        while let Some(inst) = next {
            next = self.editor.next(inst);
            self.update_uses(inst);
            self.visit(inst);
        }
        self.own.memory.leave(block);
    }

    #[inline]
    fn update_uses(&mut self, inst: InstId) {
        if self.own.replacements.is_empty() {
            return;
        }
        for index in 0..self.editor.uses(inst).len() {
            let used = self.editor.uses(inst)[index];
            if self.own.replacements.contains(used) {
                self.editor.set_use(inst, index, self.own.replacements.resolve(used));
            }
        }
    }

    #[inline]
    fn visit(&mut self, inst: InstId) {
        match Effect::of(self.editor, self.editor.pool, inst) {
            Effect::None => {}
            Effect::Computes => {
                self.merge_expression(inst, None);
            }
            effect @ (Effect::Inspects | Effect::ComputesOrLeaves) => {
                let version = matches!(effect, Effect::Inspects).then(|| self.own.memory.version());
                if !self.merge_expression(inst, version) {
                    self.own.memory.read_anything();
                }
            }
            Effect::ReadsAnything => self.own.memory.read_anything(),
            Effect::WritesAnything => self.own.memory.write_anything(),
            Effect::Load => self.visit_load(inst),
            Effect::Store => self.visit_store(inst),
            Effect::Fills { target, source, size } => {
                let (memory, mut code) = self.memory();
                if let Some(source) = source {
                    let source = memory.locate(&mut code, source, size);
                    memory.read(&mut code, &source);
                }
                let target = memory.locate(&mut code, target, size);
                self.overwrite(target);
            }
            Effect::Lifetime { pointer, size } => self.visit_lifetime_marker(pointer, size),
        }
    }

    /// `version` is that of memory, if the result depends on it. Says whether `inst` goes.
    #[inline]
    fn merge_expression(&mut self, inst: InstId, version: Option<memory::Version>) -> bool {
        let earlier = self.own.expressions.find_or_add(self.editor, self.flow, inst, version);
        earlier.is_some_and(|earlier| self.merge(inst, earlier, &REPEATED_EXPRESSION))
    }

    fn visit_load(&mut self, load: InstId) {
        let (flow, ty, block) = (self.flow, self.editor[load].ty, self.editor[load].block);
        let (memory, mut code) = self.memory();
        let pointer = code.function.operands(load)[0];
        let location = memory.locate_value(&mut code, pointer, ty);
        let is_gone = match memory.known_access(&mut code, flow, block, &location, ty) {
            Some(store) if self.editor[store].opcode == Opcode::Store => {
                self.replace(load, self.editor.operands(store)[0], &FORWARDED_STORE)
            }
            Some(earlier) => self.merge(load, earlier, &REPEATED_LOAD),
            None => false,
        };
        if !is_gone {
            let (memory, mut code) = self.memory();
            memory.read(&mut code, &location);
            memory.note_access(load, &location, ty);
        }
    }

    fn visit_store(&mut self, store: InstId) {
        let &[value, pointer] = self.editor.operands(store) else { return };
        let (flow, block) = (self.flow, self.editor[store].block);
        let (memory, mut code) = self.memory();
        let ty = code.type_of(value);
        let location = memory.locate_value(&mut code, pointer, ty);
        let known = memory.known_access(&mut code, flow, block, &location, ty);
        let holds_value = |access: InstId| match code.function[access].opcode {
            Opcode::Store => code.function.operands(access)[0] == value,
            // Storing an aggregate again would also reset its padding.
            _ => value == access.into() && !code.types().is_aggregate(ty),
        };
        if known.is_some_and(holds_value) && self.journal.admits(&UNCHANGING_STORE, store) {
            return self.own.removed.push(store);
        }
        self.overwrite(location);
        self.own.memory.note_access(store, &location, ty);
        self.own.memory.note_unread(store, location);
    }

    fn overwrite(&mut self, location: Location) {
        for store in self.own.memory.take_unread(|stored| location.covers(stored)) {
            self.remove_unread(store);
        }
        self.own.memory.write(location);
    }

    /// Either marker leaves a slot with no defined contents.
    fn visit_lifetime_marker(&mut self, pointer: Value, size: Option<u64>) {
        let (memory, mut code) = self.memory();
        let object = memory.locate(&mut code, pointer, None);
        if object.offset == 0 && code.opcode(object.base) == Some(Opcode::Alloca) {
            let marked = Location { size: size.or(Some(u64::MAX)), ..object };
            for store in memory.take_unread(|stored| marked.covers(stored)) {
                self.remove_unread(store);
            }
        }
        self.own.memory.write(object);
    }

    fn remove_unread(&mut self, store: InstId) {
        if self.journal.admits(&UNREAD_STORE, store) {
            self.own.removed.push(store);
        }
    }

    /// Lets `earlier`, which gives the same value, stand for `inst` too. Says whether it does.
    fn merge(&mut self, inst: InstId, earlier: InstId, reason: &'static Reason) -> bool {
        let merges = merge::is_possible(self.editor, earlier, inst)
            && self.replace(inst, earlier.into(), reason);
        if merges {
            merge::keep_common_promises(self.editor, earlier, inst);
        }
        merges
    }

    /// Says whether `value` has taken the place of `inst`.
    fn replace(&mut self, inst: InstId, value: Value, reason: &'static Reason) -> bool {
        let replaces = value
            .as_const()
            .is_none_or(|constant| self.memory().1.folder.is_cheap_to_write(constant))
            && self.pins.admit(self.editor, self.editor.pool, inst, value)
            && self.journal.admits_replacement(reason, inst, value);
        if replaces {
            self.own.replacements.insert(inst, value);
            self.own.removed.push(inst);
        }
        replaces
    }
}
