//! What conditions say of two values together.

use hashbrown::HashMap;

use super::Analysis;
use super::conditions::{Contradiction, Learnt};
use super::order::Term;
use crate::ir::{FloatPredicate, InstId, IntPredicate, Signedness, Table, Value};

/// The ways in which two values may compare, a bit each.
///
/// For integers: equal; and less or greater when unsigned, each with less or greater when signed.
/// For floats: equal, greater, less and unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Outcomes(u8);

impl Outcomes {
    const ANY: Self = Self(u8::MAX);

    fn of_ints(predicate: IntPredicate) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let signed = predicate.signedness() == Some(Signedness::Signed);
        let (less, greater) = if signed { (0b1010, 0b0101) } else { (0b1100, 0b0011) };
        let ways = |order, ways| if predicate.holds(order) { ways } else { 0 };
        Self(ways(Equal, 0b1_0000) | ways(Less, less) | ways(Greater, greater))
    }

    fn of_floats(predicate: FloatPredicate) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let ways = [Some(Equal), Some(Greater), Some(Less), None];
        Self(ways.iter().fold(0, |bits, &way| bits << 1 | u8::from(predicate.holds(way))))
    }

    /// Whether a test that holds in just the ways `test` is decided by these.
    fn decide(self, test: Self) -> Option<bool> {
        if self.0 & !test.0 == 0 { Some(true) } else { (self.0 & test.0 == 0).then_some(false) }
    }
}

/// A bound on one value, read as `signedness`, by a term in another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub(super) signedness: Signedness,
    pub(super) side: Side,
    pub(super) limit: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Upper,
    Lower,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    Bound(Bound),
    /// The pair of the owner and `other` was narrowed; `before` is the entry that it had.
    Pair {
        other: Value,
        before: Option<(Outcomes, u32)>,
    },
}

/// An entry of the log, and a link in its owner's list.
#[derive(Clone, Copy, Debug)]
struct Entry {
    owner: InstId,
    previous: Option<u32>,
    content: Content,
}

#[derive(Debug, Default)]
pub(super) struct Relations {
    log: Vec<Entry>,
    newest: Table<InstId, Option<u32>>,
    /// How an instruction compares with a value, and the position in the log that says so.
    pairs: HashMap<(InstId, Value), (Outcomes, u32)>,
}

/// How many of a value's newest relations a search for its bounds reads.
const MAX_LISTED: usize = 12;

impl Relations {
    pub(super) fn reset(&mut self, len: usize) {
        self.truncate(0);
        self.grow(len);
    }

    pub(super) fn grow(&mut self, len: usize) {
        self.newest.grow(len, None);
    }

    pub(super) fn len(&self) -> usize {
        self.log.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for Entry { owner, previous, content } in self.log.drain(len..).rev() {
            self.newest[owner] = previous;
            match content {
                Content::Pair { other, before: Some(before) } => {
                    self.pairs.insert((owner, other), before)
                }
                Content::Pair { other, before: None } => self.pairs.remove(&(owner, other)),
                Content::Bound(_) => None,
            };
        }
    }

    fn push(&mut self, owner: InstId, content: Content) {
        let previous = self.newest[owner].replace(self.log.len() as u32);
        self.log.push(Entry { owner, previous, content });
    }
}

/// The key of a pair, and whether it has the two values swapped.
fn key(a: Value, b: Value) -> Option<((InstId, Value), bool)> {
    match (a.as_inst(), b.as_inst()) {
        (Some(first), Some(second)) if second < first => Some(((second, a), true)),
        (Some(first), _) => Some(((first, b), false)),
        (None, second) => Some(((second?, a), true)),
    }
}

impl Analysis<'_> {
    #[inline]
    fn in_force(&self, position: u32) -> bool {
        position as usize >= self.state.place.first_relation
    }

    /// Whether any condition in force relates `value` to another.
    #[inline]
    pub(crate) fn has_relations(&self, value: Value) -> bool {
        value
            .as_inst()
            .and_then(|inst| self.state.relations.newest[inst])
            .is_some_and(|position| self.in_force(position))
    }

    #[inline(always)]
    fn outcomes(&self, key: (InstId, Value)) -> Outcomes {
        let entry = self
            .has_relations(key.0.into())
            .then(|| self.state.relations.pairs.get(&key))
            .flatten();
        entry.filter(|entry| self.in_force(entry.1)).map_or(Outcomes::ANY, |entry| entry.0)
    }

    fn narrow_pair(&mut self, key: (InstId, Value), possible: Outcomes) -> Learnt {
        let narrowed = Outcomes(self.outcomes(key).0 & possible.0);
        if narrowed.0 == 0 {
            return Err(Contradiction);
        }
        let relations = &mut self.state.relations;
        let before = relations.pairs.insert(key, (narrowed, relations.log.len() as u32));
        relations.push(key.0, Content::Pair { other: key.1, before });
        self.state.cache.tick();
        Ok(())
    }

    /// Whether a condition on these very integers or pointers decides `a predicate b`.
    #[inline(always)]
    pub(crate) fn decide_by_pair(
        &self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        let (key, swapped) = key(a, b)?;
        let known = Some(self.outcomes(key)).filter(|&known| known != Outcomes::ANY)?;
        known.decide(Outcomes::of_ints(if swapped { predicate.swapped() } else { predicate }))
    }

    /// Whether a condition on these very floats decides `a predicate b`.
    pub(crate) fn decide_by_float_pair(
        &self,
        predicate: FloatPredicate,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        let (key, swapped) = key(a, b)?;
        let known = Some(self.outcomes(key)).filter(|&known| known != Outcomes::ANY)?;
        known.decide(Outcomes::of_floats(if swapped { predicate.swapped() } else { predicate }))
    }

    /// Records `a predicate b` on floats.
    pub(super) fn relate_floats(
        &mut self,
        predicate: FloatPredicate,
        a: Value,
        b: Value,
    ) -> Learnt {
        let Some((key, swapped)) = key(a, b) else { return Ok(()) };
        self.narrow_pair(
            key,
            Outcomes::of_floats(if swapped { predicate.swapped() } else { predicate }),
        )
    }

    /// Records `a predicate b` on integers or pointers.
    pub(super) fn relate(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Learnt {
        use IntPredicate::{Eq, Ne};
        let Some((key, swapped)) = key(a, b).filter(|_| a != b) else { return Ok(()) };
        self.narrow_pair(
            key,
            Outcomes::of_ints(if swapped { predicate.swapped() } else { predicate }),
        )?;
        if a.is_const() || b.is_const() {
            return Ok(());
        }
        if let Some((p, q)) = self.pointer_behind(a).zip(self.pointer_behind(b))
            && self.type_of(p) == self.type_of(q)
            && !self.is_beyond_comparing(p)
            // Addresses that differ in their low bits differ.
            && (self.width_of(a) == self.width_of(p) || predicate == Ne && self.width_of(a) < self.width_of(p))
        {
            return self.relate(predicate, p, q);
        }
        match (predicate, predicate.signedness()) {
            (Eq, _) => {
                for signedness in [Signedness::Unsigned, Signedness::Signed] {
                    self.record_order(signedness, a, b, 0);
                    self.record_order(signedness, b, a, 0);
                }
            }
            (Ne, _) | (_, None) => {}
            (_, Some(signedness)) => {
                let (low, high, gap) = super::order::ascending(predicate, a, b);
                self.record_order(signedness, low, high, gap);
            }
        }
        Ok(())
    }

    /// Records `low + gap <= high`, on the values under any extensions and constant offsets.
    fn record_order(&mut self, signedness: Signedness, low: Value, high: Value, gap: i128) {
        let (low, high) = (self.term(low, signedness), self.term(high, signedness));
        let spread = high.offset - low.offset - gap;
        let mut record = |owner: Term, side, limit| {
            if let Some(inst) = owner.value.as_inst() {
                self.state.relations.push(
                    inst,
                    Content::Bound(Bound { signedness: owner.signedness, side, limit }),
                );
            }
        };
        record(low, Side::Upper, Term { offset: spread, ..high });
        record(high, Side::Lower, Term { offset: -spread, ..low });
    }

    /// The newest bounds that conditions put on `value`.
    pub(super) fn recorded_bounds(&self, value: Value) -> impl Iterator<Item = Bound> + '_ {
        let relations = &self.state.relations;
        let newest = value.as_inst().and_then(|inst| relations.newest[inst]);
        std::iter::successors(newest, |&position| relations.log[position as usize].previous)
            .take_while(|&position| self.in_force(position))
            .take(MAX_LISTED)
            .filter_map(|position| match relations.log[position as usize].content {
                Content::Bound(bound) => Some(bound),
                Content::Pair { .. } => None,
            })
    }
}
