//! Uniqued facts, and a memo of the functions on them.
//!
//! Real code asks the same few questions again and again: a byte widened, a counter plus one, an
//! unknown pointer that is not null. So a fact is an id, and a transfer function seldom runs twice
//! for one combination of ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use super::memo::{Key, Memo};
use crate::analysis::domain::{FloatFacts, IntFacts};
use crate::ir::{ConstId, Flags, Id, IntPredicate, Opcode, Table, id};
use crate::num::{Int, Width};

/// What is known of a value unless it is poison. For a vector, it is known of every lane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    Unknown,
    /// Of an integer, of a pointer's address, or of whether a `with.overflow` call overflows.
    Int(IntFacts),
    Float(FloatFacts),
}

impl From<IntFacts> for Fact {
    fn from(facts: IntFacts) -> Self {
        if facts.is_unknown() { Self::Unknown } else { Self::Int(facts) }
    }
}

impl From<FloatFacts> for Fact {
    fn from(facts: FloatFacts) -> Self {
        if facts == FloatFacts::UNKNOWN { Self::Unknown } else { Self::Float(facts) }
    }
}

impl Fact {
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// What is known if both hold.
    pub(crate) fn meet(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Self::Int(a.meet(b)),
            (Self::Float(a), Self::Float(b)) => Self::Float(a.meet(*b)),
            (Self::Unknown, _) => other.clone(),
            (known, _) => known,
        }
    }

    /// What is known if either holds.
    pub(crate) fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.join(b).into(),
            (Self::Float(a), Self::Float(b)) => a.join(*b).into(),
            _ => Self::Unknown,
        }
    }

    /// A join that reaches a fixed point in a few steps.
    fn widen(&self, next: &Self) -> Self {
        match (self, next) {
            (Self::Int(a), Self::Int(b)) => a.widen(b).into(),
            (Self::Float(a), Self::Float(b)) => a.widen(*b).into(),
            _ => Self::Unknown,
        }
    }
}

id! {
    /// A [`Fact`]. Equal facts about integers have equal ids.
    FactId
}

impl FactId {
    /// Nothing, of a value of any type. [`Facts::unknown`] is the same for an integer of one width.
    pub(crate) const NOTHING: Self = Self::at(0);
    const ANY_BOOL: Self = Self::at(1);
    const FALSE: Self = Self::at(2);
    const TRUE: Self = Self::at(3);

    /// The fact about an `i1` with this value, if it is known.
    #[inline]
    pub(crate) fn of_truth(known: Option<bool>) -> Self {
        known.map_or(Self::ANY_BOOL, |holds| if holds { Self::TRUE } else { Self::FALSE })
    }

    /// The value of an `i1` with this fact.
    #[inline]
    pub(crate) fn truth(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }
}

impl Default for FactId {
    fn default() -> Self {
        Self::NOTHING
    }
}

/// A function of up to three facts.
#[derive(Clone, Copy, Debug)]
enum FactFunction {
    Meet,
    Join,
    Widen,
    Compare(IntPredicate),
    Satisfying(IntPredicate),
    Apply(Opcode, Flags, Width),
    Operand(Opcode, Flags, u8),
    /// The bits of alignment, and whether zero is left out.
    Aligned(Width, u8, bool),
}

impl FactFunction {
    /// The function as one word, which is quick to hash and to compare.
    #[inline(always)]
    fn code(self) -> u64 {
        let operation = |opcode: Opcode, flags: Flags, number: u32| {
            u64::from(number) << 32 | u64::from(flags.code()) << 16 | u64::from(opcode.code())
        };
        let (kind, rest) = match self {
            Self::Meet => (0, 0),
            Self::Join => (1, 0),
            Self::Widen => (2, 0),
            Self::Compare(predicate) => (3, predicate as u64),
            Self::Satisfying(predicate) => (4, predicate as u64),
            Self::Apply(opcode, flags, width) => (5, operation(opcode, flags, width.bits())),
            Self::Operand(opcode, flags, index) => (6, operation(opcode, flags, index.into())),
            Self::Aligned(width, count, non_zero) => {
                (7, u64::from(width.bits()) << 9 | u64::from(count) << 1 | u64::from(non_zero))
            }
        };
        rest << 3 | kind
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Everything,
    Some,
    /// One integer.
    One,
    Nothing,
}

/// Past this many facts, the table starts afresh with the next function.
const KEPT_FACTS: usize = 1 << 14;

#[derive(Debug)]
pub(crate) struct Facts {
    entries: Table<FactId, Fact>,
    extents: Table<FactId, Extent>,
    /// The facts about integers, each with its hash.
    ints: HashTable<(u64, FactId)>,
    hasher: RandomState,
    /// By width, up to a word.
    unknown: [Option<FactId>; 65],
    /// Of the constants that are plain numbers.
    constants: Table<ConstId, Option<FactId>>,
    /// Of the arrays that hold the bounds of ranges, which as operands mean something else.
    ranges: HashMap<ConstId, FactId>,
    memo: Memo,
}

impl Default for Facts {
    fn default() -> Self {
        let mut facts = Self {
            entries: [Fact::Unknown].into_iter().collect(),
            extents: [Extent::Everything].into_iter().collect(),
            ints: HashTable::new(),
            hasher: RandomState::default(),
            unknown: [None; 65],
            constants: Table::default(),
            ranges: HashMap::new(),
            memo: Memo::default(),
        };
        // In the order of `FactId`'s constants.
        facts.unknown(Width::BOOL);
        for value in [false, true] {
            facts.of_int(IntFacts::constant(Int::from_bool(value)));
        }
        facts
    }
}

impl Facts {
    /// Bounds the table's memory. No id from before may be used afterwards.
    pub(crate) fn trim(&mut self) {
        if self.entries.len() > KEPT_FACTS + self.constants.len() / 16 {
            *self = Self::default();
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: FactId) -> &Fact {
        &self.entries[id]
    }

    /// The facts about an integer. Only ill-formed IR can make this read another kind.
    #[inline]
    pub(crate) fn int(&self, id: FactId) -> &IntFacts {
        match &self.entries[id] {
            Fact::Int(facts) => facts,
            _ => self.int(FactId::ANY_BOOL),
        }
    }

    #[inline]
    pub(crate) fn is_unknown(&self, id: FactId) -> bool {
        self.extents[id] == Extent::Everything
    }

    /// Whether an integer has no possible value.
    #[inline]
    pub(crate) fn is_empty(&self, id: FactId) -> bool {
        self.extents[id] == Extent::Nothing
    }

    /// Whether an integer has one possible value, or none.
    #[inline]
    pub(crate) fn is_determined(&self, id: FactId) -> bool {
        matches!(self.extents[id], Extent::One | Extent::Nothing)
    }

    pub(crate) fn of_int(&mut self, facts: IntFacts) -> FactId {
        let Self { entries, extents, ints, hasher, .. } = self;
        let hash = hash_of(hasher, &facts);
        let is_it = |&(own_hash, id): &(u64, FactId)| {
            own_hash == hash && matches!(&entries[id], Fact::Int(own) if *own == facts)
        };
        if let Some(&(_, id)) = ints.find(hash, is_it) {
            return id;
        }
        extents.push(match &facts {
            facts if facts.is_unknown() => Extent::Everything,
            facts if facts.is_empty() => Extent::Nothing,
            facts if facts.as_constant().is_some() => Extent::One,
            _ => Extent::Some,
        });
        let id = entries.push(Fact::Int(facts));
        ints.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        id
    }

    /// See [`IntFacts::aligned`].
    pub(crate) fn aligned(&mut self, width: Width, count: u32, non_zero: bool) -> FactId {
        let count = count.try_into().unwrap_or(u8::MAX);
        self.memoised(FactFunction::Aligned(width, count, non_zero), [FactId::NOTHING; 3], |this| {
            this.of_int(IntFacts::aligned(width, count.into(), non_zero))
        })
    }

    /// As [`Self::of_int`], for facts that are often unknown.
    #[inline]
    pub(crate) fn of_vague_int(&mut self, facts: IntFacts) -> FactId {
        if facts.is_unknown() { self.unknown(facts.width()) } else { self.of_int(facts) }
    }

    pub(crate) fn of(&mut self, fact: Fact) -> FactId {
        match fact {
            Fact::Unknown => FactId::NOTHING,
            Fact::Int(facts) => self.of_int(facts),
            Fact::Float(_) => {
                self.extents.push(Extent::Some);
                self.entries.push(fact)
            }
        }
    }

    #[inline]
    pub(crate) fn unknown(&mut self, width: Width) -> FactId {
        let known = self.unknown.get(width.bits() as usize).copied().flatten();
        known.unwrap_or_else(|| self.new_unknown(width))
    }

    #[cold]
    fn new_unknown(&mut self, width: Width) -> FactId {
        let id = self.of_int(IntFacts::unknown(width));
        if let Some(slot) = self.unknown.get_mut(width.bits() as usize) {
            *slot = Some(id);
        }
        id
    }

    #[inline]
    pub(crate) fn of_constant(&self, constant: ConstId) -> Option<FactId> {
        *self.constants.get(constant)?
    }

    pub(crate) fn remember_constant(&mut self, constant: ConstId, fact: FactId) {
        self.constants.grow(constant.index() + 1, None);
        self.constants[constant] = Some(fact);
    }

    pub(crate) fn of_range(&self, bounds: ConstId) -> Option<FactId> {
        self.ranges.get(&bounds).copied()
    }

    pub(crate) fn remember_range(&mut self, bounds: ConstId, fact: FactId) {
        self.ranges.insert(bounds, fact);
    }

    #[inline(always)]
    fn memoised(
        &mut self,
        function: FactFunction,
        ids: [FactId; 3],
        compute: impl FnOnce(&mut Self) -> FactId,
    ) -> FactId {
        let key = Key(function.code(), ids);
        self.memo.get(key).unwrap_or_else(|| self.remember(key, compute))
    }

    #[cold]
    #[inline(never)]
    fn remember(&mut self, key: Key, compute: impl FnOnce(&mut Self) -> FactId) -> FactId {
        let result = compute(self);
        self.memo.insert(key, result);
        result
    }

    /// A lattice operation, whose result has the id of an operand that it equals.
    #[inline(never)]
    fn combine(
        &mut self,
        function: FactFunction,
        a: FactId,
        b: FactId,
        compute: impl FnOnce(&Fact, &Fact) -> Fact,
    ) -> FactId {
        self.memoised(function, [a, b, b], |this| match compute(this.get(a), this.get(b)) {
            result if result == *this.get(a) => a,
            result => this.of(result),
        })
    }

    /// What is known if both hold. It is `a` if `b` adds nothing.
    #[inline(always)]
    pub(crate) fn meet(&mut self, a: FactId, b: FactId) -> FactId {
        if a == b || a != FactId::NOTHING && self.is_unknown(b) {
            return a;
        }
        if self.is_unknown(a) {
            b
        } else {
            self.combine(FactFunction::Meet, a, b, |a, b| a.clone().meet(b))
        }
    }

    /// What is known if either holds. It is `a` if that covers `b`.
    #[inline]
    pub(crate) fn join(&mut self, a: FactId, b: FactId) -> FactId {
        if a == b || self.is_unknown(a) {
            return a;
        }
        if self.is_unknown(b) { b } else { self.combine(FactFunction::Join, a, b, Fact::join) }
    }

    /// A join that reaches a fixed point in a few steps.
    pub(crate) fn widen(&mut self, a: FactId, next: FactId) -> FactId {
        self.combine(FactFunction::Widen, a, next, Fact::widen)
    }

    /// See [`IntFacts::compare`].
    #[inline(always)]
    pub(crate) fn compare(
        &mut self,
        predicate: IntPredicate,
        a: FactId,
        b: FactId,
    ) -> Option<bool> {
        if predicate.is_equality() && (self.is_unknown(a) || self.is_unknown(b)) {
            return None;
        }
        let compute = |this: &mut Self| {
            FactId::of_truth(IntFacts::compare(predicate, this.int(a), this.int(b)))
        };
        self.memoised(FactFunction::Compare(predicate), [a, b, b], compute).truth()
    }

    /// See [`IntFacts::satisfying`].
    #[inline]
    pub(crate) fn satisfying(&mut self, a: FactId, predicate: IntPredicate, b: FactId) -> FactId {
        let compute = |this: &mut Self| this.of_int(this.int(a).satisfying(predicate, this.int(b)));
        self.memoised(FactFunction::Satisfying(predicate), [a, b, b], compute)
    }

    /// The facts about an integer, given that it is not zero.
    pub(crate) fn non_zero(&mut self, a: FactId) -> FactId {
        let compute = |this: &mut Self| this.of_int(this.int(a).without_zero());
        self.memoised(
            FactFunction::Satisfying(IntPredicate::Ne),
            [a, FactId::NOTHING, FactId::NOTHING],
            compute,
        )
    }

    /// See [`IntFacts::apply`]. There are one to three operands.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        width: Width,
        operands: &[FactId],
    ) -> FactId {
        let ids = padded(operands);
        self.memoised(FactFunction::Apply(opcode, flags, width), ids, |this| {
            this.of_int(IntFacts::apply(
                opcode,
                flags,
                width,
                &ids.map(|id| this.int(id))[..operands.len()],
            ))
        })
    }

    /// See [`IntFacts::operand_within`]. There are one or two operands.
    pub(crate) fn operand_within(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        index: u8,
        result: FactId,
        operands: &[FactId],
    ) -> FactId {
        let [a, b, _] = padded(operands);
        self.memoised(FactFunction::Operand(opcode, flags, index), [a, b, result], |this| {
            let operands = &[this.int(a), this.int(b)][..operands.len()];
            this.of_int(IntFacts::operand_within(
                opcode,
                flags,
                index.into(),
                this.int(result),
                operands,
            ))
        })
    }
}

#[inline]
fn hash_of(hasher: &RandomState, facts: &IntFacts) -> u64 {
    let (range, bits) = (facts.range(), facts.bits());
    match range.bounds().filter(|_| facts.width() <= Width::I64) {
        Some((first, last)) => {
            let [a, b, c, d] = [first, last, bits.zeros(), bits.ones()].map(Int::low_u64);
            hasher.hash_one((a, b, c, d, facts.width()))
        }
        None => hasher.hash_one((range, bits)),
    }
}

#[inline]
fn padded(ids: &[FactId]) -> [FactId; 3] {
    std::array::from_fn(|index| ids.get(index).copied().unwrap_or_default())
}
