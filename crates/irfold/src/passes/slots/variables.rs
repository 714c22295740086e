//! Keeps track of the source's variables when the slots that they live in go: LLVM's
//! `ConvertDebugDeclareToDebugValue`, and the fragments that `SROA` makes.
//!
//! Nothing here changes an instruction, or tells the rest of the pass anything.

use std::ops::Range;

use hashbrown::HashSet;

use super::Budget;
use super::survey::{Address, SlotId, Survey};
use crate::ir::{
    BlockId, DebugKind, Dwarf, Editor, Expression, ExpressionId, Function, Gap, InstId, Operation,
    RecordId, Value,
};

/// What a record costs of the budget.
const RECORD_STEPS: usize = 4;

/// A variable, or a fragment of one, that lives in a slot.
#[derive(Debug)]
struct Resident {
    record: RecordId,
    /// Bytes from the start of the slot.
    offset: u64,
    /// If the slot holds a pointer: what gives the variable's address from that.
    indirection: Option<Vec<Operation>>,
    fragment: Option<Operation>,
    /// What gives the variable from the value of the slot, once a record has needed that.
    from_value: Option<ExpressionId>,
    /// The record of the latest store.
    latest: Option<RecordId>,
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    /// Apart from that of the code, which debug info must not change.
    budget: Budget,
    /// The declarations and assignments in each slot that does not escape, sorted.
    records: Vec<(SlotId, RecordId, u32)>,
    has_records: bool,
    /// The records of the slot at hand.
    selected: Range<usize>,
    residents: Vec<Resident>,
    /// The blocks whose new phis have records before them.
    joins: Vec<BlockId>,
}

impl Variables {
    pub(super) fn begin(&mut self, function: &Function) {
        self.budget = Budget::of(function);
    }

    /// There has been a new survey.
    pub(super) fn forget(&mut self) {
        self.has_records = false;
        self.residents.clear();
        self.selected = 0..0;
    }

    /// Turns to the variables of `slot`.
    #[inline]
    pub(super) fn select(&mut self, editor: &Editor<'_>, survey: &Survey, slot: SlotId) {
        if editor.debug.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.has_records, true) {
            self.gather(editor, survey);
        }
        self.selected = self.records.partition_point(|entry| entry.0 < slot)
            ..self.records.partition_point(|entry| entry.0 <= slot);
        self.residents.clear();
        // The first assignment to a variable is that of the `alloca`, and says where it lives.
        let mut assigned = HashSet::new();
        for &(_, id, offset) in &self.records[self.selected.clone()] {
            let record = &editor.debug[id];
            if record.kind == DebugKind::Declare || assigned.insert(record.variable) {
                self.residents.extend(Resident::of(editor, id, offset));
            }
        }
    }

    fn gather(&mut self, function: &Function, survey: &Survey) {
        self.records.clear();
        let debug = &function.debug;
        for id in debug.ids().filter(|&id| !debug.is_erased(id)) {
            if let Some(location) = debug[id].home().filter(|location| !location.is_list)
                && let &[pointer] = debug.operands_of(location)
                && let Some(Address { slot, offset }) = survey.address(pointer)
                && !survey.slots[slot].standing.escapes()
            {
                self.records.push((slot, id, offset));
            }
        }
        self.records.sort_by_key(|entry| entry.0);
    }

    /// Says that the variables have `value` from `store` on. If that `overwrites` the previous store
    /// with nothing between them, no debugger can stop where that one held.
    #[inline]
    pub(super) fn assign(
        &mut self,
        editor: &mut Editor<'_>,
        value: Value,
        store: InstId,
        overwrites: bool,
    ) {
        for resident in &mut self.residents {
            if self.budget.spend(RECORD_STEPS).is_none() {
                return;
            }
            if let Some(earlier) = resident.latest.filter(|_| overwrites) {
                editor.erase_record(earlier);
            }
            resident.latest = resident.give(editor, value, Gap::Before(store));
        }
    }

    /// Says that the variables have the value of `phi`. [`Self::settle_phi_records`] must follow.
    #[inline]
    pub(super) fn merge(&mut self, editor: &mut Editor<'_>, phi: InstId) {
        if !self.residents.is_empty() {
            self.joins.push(editor[phi].block);
        }
        for resident in &mut self.residents {
            if self.budget.spend(RECORD_STEPS).is_none() {
                return;
            }
            resident.give(editor, phi.into(), Gap::Before(phi));
        }
    }

    pub(super) fn settle_phi_records(&mut self, editor: &mut Editor<'_>) {
        self.joins.sort_unstable();
        self.joins.dedup();
        self.joins.drain(..).for_each(|block| editor.move_records_below_phis(block));
    }

    /// Drops the records that say that variables live in the slot.
    #[inline]
    pub(super) fn retire(&mut self, editor: &mut Editor<'_>) {
        for &(_, id, _) in &self.records[self.selected.clone()] {
            if editor.debug[id].kind == DebugKind::Assign {
                editor.demote_assignment(id);
            } else {
                editor.erase_record(id);
            }
        }
    }
}

impl Resident {
    /// `None` if the record computes the address in a way that is not understood.
    fn of(editor: &Editor<'_>, record: RecordId, offset: u32) -> Option<Self> {
        let described = &editor.debug[record];
        let Expression(mut path) = editor.debug_expression(described.home()?)?;
        let is_fragment = |operation: &mut Operation| operation.0 == Dwarf::Fragment;
        let fragment = match described.kind {
            DebugKind::Declare => path.pop_if(is_fragment),
            _ => editor.debug_expression(described.location.as_ref()?)?.0.pop_if(is_fragment),
        };
        let (step, rest) = match &path[..] {
            [Operation(Dwarf::PlusUConst, [step, _]), rest @ ..] => (*step, rest),
            all => (0, all),
        };
        let indirection = match rest {
            [] => None,
            [Operation(Dwarf::Deref, _), rest @ ..] => Some(rest.to_vec()),
            _ => return None,
        };
        let offset = step.checked_add(offset.into())?;
        Some(Self { record, offset, indirection, fragment, from_value: None, latest: None })
    }

    /// Adds a record that the whole slot has `value`.
    fn give(&mut self, editor: &mut Editor<'_>, value: Value, gap: Gap) -> Option<RecordId> {
        (self.offset == 0).then_some(())?;
        let expression = *self.from_value.get_or_insert_with(|| {
            let load = self
                .indirection
                .iter()
                .flat_map(|path| path.iter().copied().chain([Dwarf::Deref.into()]));
            editor.add_debug_expression(Expression(load.chain(self.fragment).collect()))
        });
        Some(editor.add_record(self.record, DebugKind::Value, value, expression, gap))
    }
}
