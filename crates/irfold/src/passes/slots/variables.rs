//! Keeps track of the source's variables when the slots that they live in go: LLVM's
//! `ConvertDebugDeclareToDebugValue`, and the fragments that `SROA` makes.
//!
//! Nothing here changes an instruction, or tells the rest of the pass anything.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::Budget;
use super::pieces::Piece;
use super::plan::Note;
use super::survey::{Address, SlotId, Standing, Survey};
use crate::ir::{
    BlockId, ByteOrder, DebugKind, Dwarf, Editor, Expression, ExpressionId, Function, Gap, InstId,
    Operation, RecordId, TypeId, Value,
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
    /// The bits of the slot that it, or the pointer to it, takes up. Found when needed.
    bits: Option<Range<u64>>,
    /// What gives all of it from a value, once a record has needed that.
    from_value: Option<ExpressionId>,
}

#[derive(Debug, Default)]
pub(super) struct Variables {
    /// Apart from that of the code, which debug info must not change.
    budget: Budget,
    /// The declarations and assignments in each slot that does not escape, sorted.
    records: Vec<(SlotId, RecordId, u32)>,
    has_records: bool,
    /// For each slot that has been split and has stayed, the records that have replaced those.
    renewed: HashMap<SlotId, Vec<RecordId>>,
    /// The records of the slot at hand, each with the offset of its address.
    selected: Vec<(RecordId, u32)>,
    residents: Vec<Resident>,
    /// The slot at hand.
    slot: Option<(SlotId, InstId)>,
    is_split: bool,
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
        self.selected.clear();
        self.renewed.clear();
    }

    /// Turns to the variables of `slot`, and says whether it has any.
    #[inline]
    pub(super) fn select(&mut self, editor: &Editor<'_>, survey: &Survey, slot: SlotId) -> bool {
        if editor.debug.is_empty() {
            return false;
        }
        if !std::mem::replace(&mut self.has_records, true) {
            self.gather(editor, survey);
        }
        self.selected.clear();
        if let Some(renewed) = self.renewed.get(&slot) {
            self.selected.extend(renewed.iter().map(|&id| (id, 0)));
        } else {
            let rest = &self.records[self.records.partition_point(|entry| entry.0 < slot)..];
            let own = rest.iter().take_while(|entry| entry.0 == slot);
            self.selected.extend(own.map(|&(_, id, offset)| (id, offset)));
        }
        self.residents.clear();
        // The first assignment to a variable is that of the `alloca`, and says where it lives.
        let mut assigned = HashSet::new();
        for &(id, offset) in &self.selected {
            let record = &editor.debug[id];
            if record.kind == DebugKind::Declare || assigned.insert(record.variable) {
                self.residents.extend(Resident::of(editor, id, offset));
            }
        }
        self.slot = Some((slot, survey.slots[slot].alloca));
        self.is_split = survey.slots[slot].has(Standing::InParts);
        !self.residents.is_empty()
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

    /// Says what the variables have from a note on: `value`, or else nothing that can be shown.
    /// [`Self::settle_phi_records`] must follow.
    pub(super) fn describe(&mut self, editor: &mut Editor<'_>, note: &Note, value: Option<Value>) {
        let Some(place) = note.access.or_else(|| value?.as_inst()) else { return };
        if note.access.is_none() {
            self.joins.push(editor[place].block);
        }
        for resident in &mut self.residents {
            if self.budget.spend(RECORD_STEPS).is_none() {
                return;
            }
            // The low bits of the slot's value are then the variable's, whatever its size.
            let is_little = editor.pool.layout.byte_order == ByteOrder::Little;
            if !self.is_split && resident.offset == 0 && is_little {
                value.inspect(|&value| resident.give(editor, value, None, Gap::Before(place)));
            } else if let Some((_, alloca)) = self.slot {
                resident.give_part(editor, alloca, &note.bytes, value, Gap::Before(place));
            }
        }
    }

    pub(super) fn settle_phi_records(&mut self, editor: &mut Editor<'_>) {
        self.joins.sort_unstable();
        self.joins.dedup();
        self.joins.drain(..).for_each(|block| editor.move_records_below_phis(block));
    }

    /// Drops the records that say that variables live in the slot. If it stays, it has these `pieces`,
    /// and new records say what still lives in it.
    #[inline]
    pub(super) fn retire(&mut self, editor: &mut Editor<'_>, pieces: &[Piece]) {
        let is_unmoved = !pieces.is_empty() && pieces.iter().all(|piece| piece.home.has_memory());
        if self.selected.is_empty() || is_unmoved {
            return;
        }
        if let Some((slot, alloca)) = self.slot.filter(|_| !pieces.is_empty()) {
            let renewed = self.renewed.entry(slot).insert(Vec::new()).into_mut();
            let runs = pieces.chunk_by(|a, b| a.home.has_memory() == b.home.has_memory());
            for run in runs.filter(|run| run[0].home.has_memory()) {
                let bytes = run[0].start..run[run.len() - 1].end;
                for resident in &mut self.residents {
                    if self.budget.spend(RECORD_STEPS).is_some() {
                        renewed.extend(resident.declare_part(editor, alloca, &bytes));
                    }
                }
            }
        }
        for &(id, _) in &self.selected {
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
        Some(Self { record, offset, indirection, fragment, bits: None, from_value: None })
    }

    /// Where it lies in the slot. Empty if that is not known.
    fn bits(&mut self, editor: &mut Editor<'_>, alloca: InstId) -> Range<u64> {
        let mut size = || match self.fragment {
            _ if self.indirection.is_some() => {
                Some(editor.pool.pointer_layout(editor[alloca].ty)?.width.bits().into())
            }
            Some(Operation(_, [_, bits])) => Some(bits),
            None => {
                let variable = editor.debug[self.record].variable?;
                editor.source.variable_bits(editor.pool, variable)
            }
        };
        let start = self.offset.saturating_mul(8);
        self.bits.get_or_insert_with(|| start..start.saturating_add(size().unwrap_or(0))).clone()
    }

    /// The bits that it has of `bytes`, and the fragment that they are unless they are all of it.
    fn overlap(
        &mut self,
        editor: &mut Editor<'_>,
        alloca: InstId,
        bytes: &Range<u32>,
    ) -> Option<(Range<u64>, Option<Operation>)> {
        let own = self.bits(editor, alloca);
        let both = own.start.max(8 * u64::from(bytes.start))..own.end.min(8 * u64::from(bytes.end));
        (!both.is_empty()).then_some(())?;
        let start =
            self.fragment.map_or(0, |outer| outer.1[0]).checked_add(both.start - own.start)?;
        let fragment = Operation(Dwarf::Fragment, [start, both.end - both.start]);
        Some((both.clone(), (both != own).then_some(fragment)))
    }

    /// Adds a record that it, or this `part` of it, has `value`.
    fn give(&mut self, editor: &mut Editor<'_>, value: Value, part: Option<Operation>, gap: Gap) {
        let mut add = |fragment: Option<Operation>| {
            let path = self.indirection.iter();
            let load = path.flat_map(|path| path.iter().copied().chain([Dwarf::Deref.into()]));
            editor.add_debug_expression(Expression(load.chain(fragment).collect()))
        };
        let expression = match part {
            Some(_) => add(part),
            None => *self.from_value.get_or_insert_with(|| add(self.fragment)),
        };
        editor.add_record(self.record, DebugKind::Value, value, expression, gap);
    }

    /// Adds a record that `bytes` of the slot have `value`, or have nothing that can be shown.
    fn give_part(
        &mut self,
        editor: &mut Editor<'_>,
        alloca: InstId,
        bytes: &Range<u32>,
        value: Option<Value>,
        gap: Gap,
    ) {
        let Some((both, part)) = self.overlap(editor, alloca, bytes) else { return };
        // A debugger takes a narrower variable from the low bits of a value.
        let has_low_bits = match editor.pool.layout.byte_order {
            ByteOrder::Little => both.start == 8 * u64::from(bytes.start),
            ByteOrder::Big => both.end == 8 * u64::from(bytes.end),
        };
        let is_torn_pointer = self.indirection.is_some() && part.is_some();
        let value = value.filter(|_| has_low_bits && !is_torn_pointer);
        let value = value.unwrap_or_else(|| editor.pool.undef(TypeId::I8).into());
        self.give(editor, value, part.filter(|_| !is_torn_pointer), gap);
    }

    /// Adds a record that what it has of `bytes` stays in the slot.
    fn declare_part(
        &mut self,
        editor: &mut Editor<'_>,
        alloca: InstId,
        bytes: &Range<u32>,
    ) -> Option<RecordId> {
        let (both, part) = self.overlap(editor, alloca, bytes)?;
        let mut path = Vec::new();
        path.extend((both.start > 0).then(|| Operation::with(Dwarf::PlusUConst, both.start / 8)));
        if let Some(rest) = &self.indirection {
            part.is_none().then_some(())?;
            path.push(Dwarf::Deref.into());
            path.extend(rest);
        }
        path.extend(part.or(self.fragment));
        let (expression, gap) =
            (editor.add_debug_expression(Expression(path)), Gap::Before(editor.next(alloca)?));
        Some(editor.add_record(self.record, DebugKind::Declare, alloca.into(), expression, gap))
    }
}
