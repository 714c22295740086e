//! Replaces a slot that is loaded and stored whole by values and phis: LLVM's `PromoteMemToReg`.
//!
//! A slot holds undef until it is written. So a phi of undef and one value is made like any other:
//! whether that value can stand for it is the simplifier's question.
//!
//! A second return of `setjmp` is no edge. C says that a variable which has changed since the first
//! has no value then unless it is volatile, and a slot with a volatile access is never promoted.

use super::ssa::{Definition, PhiId, Write};
use super::survey::{Slot, SlotId, Standing, Use, UseKind};
use super::{PROMOTED_SLOT, Round};
use crate::ir::{
    Access, Attachment, BlockId, Detail, FunctionFlags, InstId, IntPredicate, Op, Opcode, Place,
    Table, TypeId, Value, ValueFlags,
};
use crate::simplify::Pins;

#[derive(Debug, Default)]
pub(super) struct Storage {
    writes: Vec<Write>,
    readers: Vec<BlockId>,
    loads: Vec<(InstId, Found)>,
    phis: Table<PhiId, InstId>,
    values: Vec<Value>,
    blocks: Vec<BlockId>,
    pins: Pins,
}

/// What a load finds in the slot.
#[derive(Clone, Copy, Debug)]
enum Found {
    /// What its own block put there.
    Here(Definition),
    /// What the slot holds at the top of this one of the readers.
    AtTop(usize),
}

impl Round<'_, '_, '_> {
    /// Says whether that may have freed other slots: one of these held an address of theirs.
    pub(super) fn promote_slots(&mut self) -> bool {
        self.own.promotion.pins = Pins::default();
        let (survey, mut frees_others) = (self.survey, false);
        for slot in survey.with(Standing::Whole) {
            if self.plan_promotion(slot).is_some()
                && self.journal.admits(&PROMOTED_SLOT, survey.slots[slot].alloca)
            {
                frees_others |= self.promote(slot);
            }
        }
        self.decide_null_tests();
        self.own.variables.settle_phi_records(self.editor);
        frees_others
    }

    /// Whether the slot must outlive the frame of a coroutine, into which a value would be spilled.
    pub(super) fn is_outside_frame(&self, slot: &Slot) -> bool {
        let editor = &*self.editor;
        let is_mark = |attachment: &Attachment| *attachment.kind == *b"coro.outside.frame";
        editor.pool.global(editor.global()).attrs.flags.contains(FunctionFlags::PRESPLIT_COROUTINE)
            && editor.attachments(editor.source, slot.alloca).iter().any(is_mark)
    }

    /// Finds what each load gives, unless the slot must stay.
    fn plan_promotion(&mut self, slot: SlotId) -> Option<()> {
        (!self.is_outside_frame(&self.survey.slots[slot])).then_some(())?;
        let (function, own) = (&**self.editor, &mut *self.own);
        let Storage { writes, readers, loads, pins, .. } = &mut own.promotion;
        writes.clear();
        readers.clear();
        loads.clear();
        for &Use { inst, kind, .. } in self.survey.uses(slot) {
            let block = function[inst].block;
            let latest = writes.last_mut().filter(|write| write.0 == block);
            let written = match kind {
                UseKind::Store => Definition::Value(function.operands(inst)[0]),
                UseKind::Start => Definition::Undefined,
                UseKind::Load => {
                    if latest.is_none() && readers.last() != Some(&block) {
                        readers.push(block);
                    }
                    let here = latest.map(|write| Found::Here(write.1));
                    loads.push((inst, here.unwrap_or_else(|| Found::AtTop(readers.len() - 1))));
                    continue;
                }
                _ => continue,
            };
            match latest {
                Some(write) => write.1 = written,
                None => writes.push((block, written)),
            }
        }
        own.ssa.solve(function, writes, readers, &mut own.budget)?;
        let is_admitted = |&(load, found): &(InstId, Found)| match found.among(&own.ssa.answers) {
            Definition::Value(value) => {
                pins.admit(function, self.editor.pool, load, own.replacements.resolve(value))
            }
            _ => true,
        };
        loads.iter().all(is_admitted).then_some(())
    }

    /// Says whether the slot held the address of another.
    fn promote(&mut self, slot: SlotId) -> bool {
        let Slot { alloca, ty, .. } = self.survey.slots[slot];
        self.own.variables.select(self.editor, self.survey, slot);
        if let Some(ty) = ty {
            self.make_phis(ty);
            for load in 0..self.own.promotion.loads.len() {
                let (load, found) = self.own.promotion.loads[load];
                self.replace_load(load, found.among(&self.own.ssa.answers));
            }
        }
        let (mut held_address, mut previous_place) = (false, None);
        for &Use { inst, kind, .. } in self.survey.uses(slot) {
            if kind != UseKind::Store {
                self.drop_use(slot, inst, kind);
                continue;
            }
            let value = self.editor.operands(inst)[0];
            held_address |= self.survey.address(value).is_some();
            let place = Some((self.editor[inst].block, self.editor.previous(inst)));
            let overwrites = std::mem::replace(&mut previous_place, place) == place;
            self.own.variables.assign(self.editor, value, inst, overwrites);
            self.editor.erase(inst);
        }
        self.own.variables.retire(self.editor);
        self.editor.erase(alloca);
        held_address
    }

    /// Removes a use of a slot that is going.
    pub(super) fn drop_use(&mut self, slot: SlotId, inst: InstId, kind: UseKind) {
        if kind == UseKind::Hint {
            let survey = self.survey;
            let is_of_slot = |used| survey.address(used).is_some_and(|at| at.slot == slot);
            self.editor.ignore_bundles(inst, is_of_slot);
        } else if !self.editor[inst].is_erased {
            self.editor.erase(inst);
        }
    }

    fn make_phis(&mut self, ty: TypeId) {
        self.own.promotion.phis.clear();
        for (_, phi) in self.own.ssa.phis.iter() {
            let phi = self.editor.insert_phi(Place::Start(phi.block), ty);
            self.own.promotion.phis.push(phi);
            self.own.variables.merge(self.editor, phi);
        }
        let (ssa, Storage { phis, values, blocks, .. }) = (&self.own.ssa, &mut self.own.promotion);
        for (id, &phi) in phis.iter() {
            values.clear();
            blocks.clear();
            for &(from, brought) in ssa.incoming(id) {
                values
                    .push(brought.value(phis).unwrap_or_else(|| self.editor.pool.undef(ty).into()));
                blocks.push(from);
            }
            for from in ssa.unreachable_predecessors(self.editor[phi].block) {
                values.push(self.editor.pool.poison(ty).into());
                blocks.push(from);
            }
            self.editor.set_incoming(phi, values, blocks);
        }
    }

    fn replace_load(&mut self, load: InstId, definition: Definition) {
        let (own, ty) = (&mut *self.own, self.editor[load].ty);
        let value = definition.value(&own.promotion.phis).map(|one| own.replacements.resolve(one));
        // In unreachable code, what was stored may be the load itself.
        let value = value.filter(|&value| value != load.into());
        let value = value.unwrap_or_else(|| self.editor.pool.undef(ty).into());
        own.replacements.insert(load, value);
        let pool = &*self.editor.pool;
        if value.as_const().is_some_and(|value| pool.is_undef(value) || pool.is_poison(value))
            && self.editor.result_attrs(pool, load).flags.contains(ValueFlags::NOUNDEF)
        {
            self.mark_undefined(load);
        }
    }

    /// Keeps what `!noundef` said of a load of undef, as LLVM does: by a store to poison.
    fn mark_undefined(&mut self, load: InstId) {
        let editor = &mut *self.editor;
        let like = editor.type_of(editor.pool, editor.operands(load)[0]);
        let pointer = editor.pool.types.pointer_like(like, TypeId::BOOL);
        let operands =
            [editor.pool.bool(TypeId::BOOL, true).into(), editor.pool.poison(pointer).into()];
        let (op, access) = (Op::new(Opcode::Store, TypeId::VOID, &operands), Access::default());
        let store = editor.insert(Place::Before(load), op, &[], Detail::Access(access));
        editor.copy_attachments(load, store, &[Attachment::LOCATION]);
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

impl Found {
    fn among(self, answers: &[Definition]) -> Definition {
        match self {
            Self::Here(definition) => definition,
            Self::AtTop(reader) => answers[reader],
        }
    }
}

impl Definition {
    /// `None` for undef.
    fn value(self, phis: &Table<PhiId, InstId>) -> Option<Value> {
        match self {
            Self::Undefined => None,
            Self::Value(value) => Some(value),
            Self::Phi(phi) => Some(phis[phi].into()),
        }
    }
}
