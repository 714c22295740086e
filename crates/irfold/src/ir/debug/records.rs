//! The debug records of one function, and their places among its instructions.

use std::iter::successors;

use hashbrown::HashMap;

use super::{Describes, Expression};
use crate::ir::{BlockId, Id, InstId, Node, Run, Span, Table, Value, id};

id! {
    /// A debug record.
    #[derive(PartialOrd, Ord)]
    RecordId
}
id! {
    /// An expression that an edit computed.
    ExpressionId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DebugKind {
    Value,
    /// `#dbg_declare`, or the old `llvm.dbg.addr`: the location is the variable's address.
    Declare,
    DeclareValue,
    Assign,
    Label,
    /// Not a statement: values that an ordinary call wraps in metadata, as in `metadata i32 %x`.
    Argument,
}

impl DebugKind {
    /// The kind of `#dbg_NAME`, or of `llvm.dbg.NAME`.
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"value" => Self::Value,
            b"declare" | b"addr" => Self::Declare,
            b"declare_value" => Self::DeclareValue,
            b"assign" => Self::Assign,
            b"label" => Self::Label,
            _ => return None,
        })
    }
}

/// How a module spells debug records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DebugForm {
    /// `#dbg_value(...)`, since LLVM 19.
    Record,
    /// A call to `llvm.dbg.value` or one of its kin.
    Intrinsic,
}

/// An intrinsic that an edit may add a call to, and that the module must then declare. Each takes
/// three `metadata` arguments and gives nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DebugIntrinsic {
    Declare,
    Value,
}

impl DebugIntrinsic {
    pub(crate) fn of(kind: DebugKind) -> Self {
        if kind == DebugKind::Declare { Self::Declare } else { Self::Value }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Declare => "llvm.dbg.declare",
            Self::Value => "llvm.dbg.value",
        }
    }
}

/// Values, and the expression that computes a variable from them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DebugLocation {
    /// From [`DebugRecords::add_operands`].
    pub(crate) operands: Run,
    /// Whether it is a `!DIArgList`.
    pub(crate) is_list: bool,
    /// The source of the operands, or of a node such as `!{}` in their place.
    pub(crate) origin: Span,
    /// The source of the expression, which is a node or a reference to one.
    pub(crate) expression: Span,
    /// Whether an edit has done more to the operands than replace the values that the source names.
    pub(crate) has_new_operands: bool,
    /// The expression that an edit put in place of the source's.
    pub(crate) computed: Option<ExpressionId>,
}

/// A debug record, or a call to an `llvm.dbg.*` intrinsic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DebugRecord {
    pub(crate) kind: DebugKind,
    pub(crate) form: DebugForm,
    /// Empty if an edit made it. It is then a value or a declaration, with a computed expression.
    pub(crate) origin: Span,
    /// The variable or label that it is about.
    pub(crate) variable: Option<Node>,
    /// Its place in the program's source, which also tells the inlined copies of a variable apart.
    pub(crate) source_location: Option<Node>,
    /// `None` for a label.
    pub(crate) location: Option<DebugLocation>,
    /// The second location of an assignment.
    pub(crate) address: Option<DebugLocation>,
}

impl DebugRecord {
    /// The record of the values that a call takes wrapped in metadata.
    pub(crate) fn argument(location: DebugLocation) -> Self {
        Self {
            kind: DebugKind::Argument,
            form: DebugForm::Intrinsic,
            origin: location.origin,
            variable: None,
            source_location: None,
            location: Some(location),
            address: None,
        }
    }

    /// The location that gives the address at which the variable lives, if it has one.
    #[inline]
    pub(crate) fn home(&self) -> Option<&DebugLocation> {
        match self.kind {
            DebugKind::Declare => self.location.as_ref(),
            _ => self.address.as_ref(),
        }
    }

    /// Its locations, and what each gives of the variable.
    pub(crate) fn locations_mut(
        &mut self,
    ) -> impl Iterator<Item = (&mut DebugLocation, Describes)> {
        let first = match self.kind {
            DebugKind::Value | DebugKind::Assign => Describes::Value,
            DebugKind::DeclareValue => Describes::SingleValue,
            DebugKind::Declare | DebugKind::Label | DebugKind::Argument => Describes::Address,
        };
        [(&mut self.location, first), (&mut self.address, Describes::Address)]
            .into_iter()
            .filter_map(|(location, describes)| Some((location.as_mut()?, describes)))
    }
}

/// The gap between two instructions, in which records stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Before(InstId),
    /// After the last instruction of a block that has no terminator for the moment.
    End(BlockId),
}

#[derive(Clone, Debug)]
struct Entry {
    record: DebugRecord,
    /// The records of a gap form a ring, so that two gaps are joined in constant time.
    next: RecordId,
    is_erased: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DebugRecords {
    entries: Table<RecordId, Entry>,
    /// The last record before each instruction. It is only as long as it has to be.
    before: Table<InstId, Option<RecordId>>,
    at_end: HashMap<BlockId, Option<RecordId>>,
    pub(crate) operands: Vec<Value>,
    pub(crate) expressions: Table<ExpressionId, Expression>,
}

impl std::ops::Index<RecordId> for DebugRecords {
    type Output = DebugRecord;

    #[inline]
    fn index(&self, id: RecordId) -> &DebugRecord {
        &self.entries[id].record
    }
}

impl std::ops::IndexMut<RecordId> for DebugRecords {
    #[inline]
    fn index_mut(&mut self, id: RecordId) -> &mut DebugRecord {
        &mut self.entries[id].record
    }
}

impl DebugRecords {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.before.clear();
        self.at_end.clear();
        self.operands.clear();
        self.expressions.clear();
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.len() == 0
    }

    /// Every record that has been added, the erased ones too.
    pub(crate) fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = RecordId> + ExactSizeIterator + use<> {
        self.entries.ids()
    }

    #[inline]
    pub(crate) fn is_erased(&self, id: RecordId) -> bool {
        self.entries[id].is_erased
    }

    /// The callee of each call that an edit has made.
    pub(crate) fn new_callees(&self) -> impl Iterator<Item = DebugIntrinsic> {
        let records = self.entries.iter().filter(|(_, entry)| !entry.is_erased);
        records
            .map(|(_, entry)| &entry.record)
            .filter(|record| record.form == DebugForm::Intrinsic && record.origin.is_empty())
            .map(|record| DebugIntrinsic::of(record.kind))
    }

    /// It stays in its gap, where walks pass over it.
    pub(crate) fn erase(&mut self, id: RecordId) {
        self.entries[id].is_erased = true;
    }

    #[inline]
    pub(crate) fn add_operands(&mut self, values: &[Value]) -> Run {
        Run::append(&mut self.operands, values)
    }

    #[inline]
    pub(crate) fn operands_of(&self, location: &DebugLocation) -> &[Value] {
        &self.operands[location.operands.range()]
    }

    /// The operands of all the locations of a record.
    pub(crate) fn uses(&self, id: RecordId) -> impl Iterator<Item = Value> {
        let DebugRecord { location, address, .. } = &self[id];
        location.iter().chain(address).flat_map(|location| self.operands_of(location)).copied()
    }

    /// Adds a record at the end of `gap`. An [`DebugKind::Argument`] stands in none.
    #[inline]
    pub(crate) fn add(&mut self, record: DebugRecord, gap: Option<Gap>) -> RecordId {
        let id = self.entries.next_id();
        self.entries.push(Entry { record, next: id, is_erased: false });
        if let Some(earlier) = gap.and_then(|gap| self.last_mut(gap).replace(id)) {
            self.join(earlier, id);
        }
        id
    }

    /// The records before `inst`, in order.
    #[inline]
    pub(crate) fn before(&self, inst: InstId) -> impl Iterator<Item = RecordId> {
        let last = self.before.get(inst).copied().flatten();
        let first = last.map(|last| self.entries[last].next);
        successors(first, move |&id| (Some(id) != last).then(|| self.entries[id].next))
            .filter(|&id| !self.is_erased(id))
    }

    /// Moves the records of one gap to the start of another.
    #[inline]
    pub(crate) fn shift(&mut self, from: Gap, to: Gap) {
        if let Some(earlier) = self.take(from) {
            match *self.last_mut(to) {
                Some(later) => self.join(earlier, later),
                None => *self.last_mut(to) = Some(earlier),
            }
        }
    }

    pub(crate) fn erase_all(&mut self, gap: Gap) {
        let mut next = self.take(gap);
        let last = next;
        while let Some(id) = next {
            self.erase(id);
            next = Some(self.entries[id].next).filter(|&next| Some(next) != last);
        }
    }

    /// Makes one ring of the two that end in these records.
    fn join(&mut self, earlier: RecordId, later: RecordId) {
        let first = self.entries[earlier].next;
        self.entries[earlier].next = std::mem::replace(&mut self.entries[later].next, first);
    }

    #[inline]
    fn take(&mut self, gap: Gap) -> Option<RecordId> {
        match gap {
            Gap::Before(inst) if inst.index() < self.before.len() => self.before[inst].take(),
            Gap::End(block) if !self.at_end.is_empty() => self.at_end.remove(&block)?,
            _ => None,
        }
    }

    #[inline]
    fn last_mut(&mut self, gap: Gap) -> &mut Option<RecordId> {
        match gap {
            Gap::Before(inst) => {
                self.before.grow(inst.index() + 1, None);
                &mut self.before[inst]
            }
            Gap::End(block) => self.at_end.entry(block).or_default(),
        }
    }
}
