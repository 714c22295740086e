//! Decides whether a slot is worth turning into values, and carries out the plan for it.
//!
//! A second return of `setjmp` is no edge. C says that a variable which has changed since the first
//! has no value then unless it is volatile, and bytes with a volatile access stay in memory.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::convert::Converter;
use super::pieces::{Home, Piece, Pieces, Subject};
use super::plan::{Plan, Planner};
use super::script::{Script, Term};
use super::ssa::Ssa;
use super::survey::{SlotId, Standing, Use, UseKind, is_undefining};
use super::{PROMOTED_SLOT, Round, SPLIT_SLOT};
use crate::fold::FoldCache;
use crate::ir::{
    Attachment, Editor, FunctionFlags, Id, InstId, IntPredicate, Opcode, TypeId, Value, ValueFlags,
};
use crate::simplify::Pins;

/// How many more instructions than it removes it may take to be rid of a slot that has to be split.
const GROWTH_FOR_A_SLOT: usize = 8;

/// A slot with more uses than this waits for the others. It could otherwise be cut again after each
/// of them that is copied into it, and spend the budget that they need.
const MANY_USES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Storage {
    pub(super) ssa: Ssa,
    pieces: Pieces,
    plan: Plan,
    script: Script,
    cache: FoldCache,
    pins: Pins,
    /// Those of the slot that is being split, block by block.
    uses: Vec<Use>,
    /// The addresses that its remaining accesses need.
    addresses: HashSet<InstId>,
    /// The slots that wait to be split: those with few uses, and those with many.
    queues: [VecDeque<SlotId>; 2],
    /// The `assume`s with a bundle on a slot that has gone.
    hints: Vec<InstId>,
}

impl Round<'_, '_, '_> {
    pub(super) fn promote_slots(&mut self, splits: bool) {
        self.own.promotion.pins = Pins::default();
        for slot in self.survey.slots.ids() {
            if self.survey.slots[slot].has(Standing::Whole) {
                self.promote(slot);
            }
        }
        if splits {
            self.split_slots();
        }
        self.decide_null_tests();
        self.drop_hints();
        self.own.variables.settle_phi_records(self.editor);
    }

    /// Splitting a slot turns its copies into loads and stores of other slots, which tell how to
    /// split those. So they are tried again.
    fn split_slots(&mut self) {
        self.survey.slots.ids().for_each(|slot| self.enqueue(slot));
        while let Some(slot) = self.own.promotion.queues.iter_mut().find_map(VecDeque::pop_front) {
            let first_new = self.editor.len();
            self.split(slot);
            for inst in (first_new..self.editor.len()).map(InstId::new) {
                self.survey.add(self.editor, self.editor.pool, inst);
                for position in 0..self.editor.uses(inst).len() {
                    if let Some(at) = self.survey.address(self.editor.uses(inst)[position]) {
                        self.enqueue(at.slot);
                    }
                }
            }
            self.survey.slots[slot].is_queued = false;
        }
    }

    fn enqueue(&mut self, id: SlotId) {
        let slot = &mut self.survey.slots[id];
        if slot.has(Standing::InParts)
            && !self.editor[slot.alloca].is_erased
            && !std::mem::replace(&mut slot.is_queued, true)
        {
            self.own.promotion.queues[usize::from(slot.use_count() > MANY_USES)].push_back(id);
        }
    }

    pub(super) fn has_flag(&self, flag: FunctionFlags) -> bool {
        self.editor.pool.global(self.editor.global()).attrs.flags.contains(flag)
    }

    /// Whether the slot must outlive the frame of a coroutine, into which a value would be spilled.
    fn is_outside_frame(&self, alloca: InstId) -> bool {
        let editor = &*self.editor;
        let is_mark = |attachment: &Attachment| *attachment.kind == *b"coro.outside.frame";
        self.has_flag(FunctionFlags::PRESPLIT_COROUTINE)
            && editor.attachments(editor.source, alloca).iter().any(is_mark)
    }

    /// Plans the slot's pieces, with `visit` going through its uses.
    #[inline]
    fn plan(
        &mut self,
        slot: SlotId,
        visit: impl FnOnce(&mut Planner<'_>, &[Use]) -> Option<()>,
    ) -> Option<()> {
        let before = self.survey.slots[slot].alloca;
        (!self.is_outside_frame(before)).then_some(())?;
        let takes_notes = self.own.variables.select(self.editor, self.survey, slot);
        let (source, own) = (self.editor.source, &mut *self.own);
        let (pool, function) = self.editor.split();
        let Storage { ssa, pieces, plan, script, cache, pins, uses, .. } = &mut own.promotion;
        let mut planner = Planner {
            plan,
            steps: Converter { script, pool, function, source, cache, before },
            pieces,
            survey: self.survey,
            replacements: &mut own.replacements,
            budget: &mut own.budget,
            takes_notes,
        };
        planner.begin();
        visit(&mut planner, uses)?;
        planner.connect(ssa)?;
        planner.finish();
        let replaced = plan.loads.iter().filter_map(|&(load, term)| match script.resolve(term) {
            Term::Value(value) => Some((load, own.replacements.resolve(value))),
            Term::Step(_) => None,
        });
        pins.admit_all(function, pool, replaced).then_some(())
    }

    fn promote(&mut self, slot: SlotId) -> Option<()> {
        let (alloca, size) = (self.survey.slots[slot].alloca, self.survey.slots[slot].size);
        let ty = self.survey.slots[slot].ty.unwrap_or(TypeId::VOID);
        let pieces = &mut self.own.promotion.pieces.all;
        pieces.clear();
        let end = size.unwrap_or(0);
        pieces.push(Piece { start: 0, end, home: Home::Value(ty), is_rejoined: false });
        self.plan(slot, |planner, _| {
            planner.survey.uses(slot).for_each(|found| planner.whole(found, ty));
            Some(())
        })?;
        let removed = 1 + self.survey.uses(slot).filter(|one| one.kind != UseKind::Hint).count();
        (self.has_room(self.own.promotion.script.length(), removed)
            && self.journal.admits(&PROMOTED_SLOT, alloca))
        .then_some(())?;
        self.replace_loads();
        self.own.variables.retire(self.editor, &[]);
        for found in self.survey.uses(slot) {
            drop_use(self.editor, &mut self.own.promotion.hints, found);
        }
        self.editor.erase(alloca);
        Some(())
    }

    fn split(&mut self, slot: SlotId) -> Option<()> {
        let (survey, own) = (&*self.survey, &mut *self.own);
        let (pool, function) = self.editor.split();
        let Storage { pieces, uses, .. } = &mut own.promotion;
        survey.slots[slot].has(Standing::InParts).then_some(())?;
        uses.clear();
        uses.extend(survey.uses(slot).filter(|found| !function[found.inst].is_erased));
        let has = |kind| uses.iter().any(|found| found.kind == kind);
        (has(UseKind::Load) || !has(UseKind::Look)).then_some(())?;
        if survey.slots[slot].has_added_uses() {
            uses.sort_by_key(|found| (function[found.inst].block, function.position(found.inst)));
        }
        pieces.cut(&mut Subject { survey, function, pool, slot, budget: &mut own.budget }, uses)?;
        pieces.all.iter().any(|piece| piece.home != Home::Memory).then_some(())?;
        self.plan(slot, |planner, uses| uses.iter().try_for_each(|&one| planner.in_parts(one)))?;
        self.drop_leftovers();
        let alloca = self.survey.slots[slot].alloca;
        (self.is_worth_splitting() && self.journal.admits(&SPLIT_SLOT, alloca)).then_some(())?;
        self.replace_loads();
        let Storage { pieces, plan, hints, .. } = &mut self.own.promotion;
        self.own
            .variables
            .retire(self.editor, if plan.kept.is_empty() { &[] } else { &pieces.all });
        for &found in &plan.dropped {
            drop_use(self.editor, hints, found);
        }
        if plan.kept.is_empty() {
            self.editor.erase(alloca);
        }
        Some(())
    }

    /// Adds to the plan the markers, hints and addresses that no remaining access needs.
    fn drop_leftovers(&mut self) {
        let Storage { plan, uses, addresses, .. } = &mut self.own.promotion;
        let is_note = |kind| matches!(kind, UseKind::Start | UseKind::Marker | UseKind::Hint);
        let notes = uses.iter().filter(|found| is_note(found.kind));
        if plan.kept.is_empty() { &mut plan.dropped } else { &mut plan.kept }.extend(notes);
        addresses.clear();
        for found in &plan.kept {
            for &(mut pointer) in self.editor.uses(found.inst) {
                while self.survey.address(pointer).is_some_and(|at| at.slot == found.at.slot)
                    && let Some(inst) = pointer.as_inst().filter(|&inst| addresses.insert(inst))
                    && let Some(&base) = self.editor.operands(inst).first()
                {
                    pointer = base;
                }
            }
        }
        let is_unneeded =
            |one: &&Use| one.kind == UseKind::Derive && !addresses.contains(&one.inst);
        plan.dropped.extend(uses.iter().filter(is_unneeded));
    }

    fn is_worth_splitting(&self) -> bool {
        let Storage { plan, script, .. } = &self.own.promotion;
        let is_typed = |&found: &Use| {
            matches!(found.kind, UseKind::Load | UseKind::Store)
                && !is_undefining(self.editor, self.editor.pool, found)
        };
        let removed = plan.dropped.iter().filter(|found| found.kind != UseKind::Hint).count()
            + usize::from(plan.kept.is_empty());
        // What becomes an access to another slot is likely to go in its turn.
        let passed_on: usize = plan.passed_on.iter().map(|s| script.count_needed(s.clone())).sum();
        let is_worthwhile = if plan.kept.is_empty() {
            script.length() - passed_on <= removed + GROWTH_FOR_A_SLOT
        } else {
            // Two slots that stay could otherwise hand a load back and forth for ever.
            script.length() < removed && plan.dropped.iter().any(is_typed)
        };
        is_worthwhile && self.has_room(script.length(), removed)
    }

    /// Whether the function would still be no larger than it was before the first pass.
    pub(super) fn has_room(&self, added: usize, removed: usize) -> bool {
        added <= removed || self.editor.instruction_count() + added <= self.own.size_limit + removed
    }

    fn replace_loads(&mut self) {
        let (own, editor) = (&mut *self.own, &mut *self.editor);
        let Storage { plan, script, .. } = &mut own.promotion;
        script.perform(editor);
        for &(load, term) in &plan.loads {
            let value = script.value(term).map(|value| own.replacements.resolve(value));
            // In unreachable code, what was stored may be the load itself.
            let value = value.filter(|&value| value != Value::from(load));
            let ty = editor[load].ty;
            own.replacements.insert(load, value.unwrap_or_else(|| editor.pool.undef(ty).into()));
        }
        for note in &plan.notes {
            own.variables.describe(editor, note, note.term.and_then(|term| script.value(term)));
        }
    }

    /// Visits each `assume` once, however many of its bundles are on slots that have gone.
    fn drop_hints(&mut self) {
        let (survey, hints) = (&*self.survey, &mut self.own.promotion.hints);
        if hints.is_empty() {
            return;
        }
        hints.sort_unstable();
        hints.dedup();
        let is_erased = |&slot: &SlotId| self.editor[survey.slots[slot].alloca].is_erased;
        let gone: HashSet<_> = survey.slots.ids().filter(is_erased).collect();
        let is_gone = |used| survey.address(used).is_some_and(|at| gone.contains(&at.slot));
        hints.drain(..).for_each(|assume| self.editor.ignore_bundles(assume, is_gone));
    }

    /// Uses what `!nonnull` said of the loads that have gone. An `assume` would keep it for later,
    /// but takes two instructions.
    fn decide_null_tests(&mut self) {
        let (editor, replacements) = (&mut *self.editor, &mut self.own.replacements);
        for &test in &self.survey.tests {
            if let &[left, right] = editor.operands(test)
                && let Some(load) = left.as_inst().filter(|&load| editor[load].is_erased)
                && editor.result_attrs(editor.pool, load).flags.contains(ValueFlags::NONNULL)
                && right.as_const().is_some_and(|right| editor.pool.is_zero(right))
            {
                let differs = editor[test].opcode == Opcode::ICmp(IntPredicate::Ne);
                let ty = editor[test].ty;
                replacements.insert(test, editor.pool.bool(ty, differs).into());
                editor.erase(test);
            }
        }
    }
}

#[inline]
fn drop_use(editor: &mut Editor<'_>, hints: &mut Vec<InstId>, found: Use) {
    if found.kind == UseKind::Hint {
        hints.push(found.inst);
    } else if !editor[found.inst].is_erased {
        editor.erase(found.inst);
    }
}
