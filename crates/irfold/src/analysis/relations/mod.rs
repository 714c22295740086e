//! What conditions say of two values together.

mod compare;
mod order;
mod sources;

pub(super) use compare::{decide, decide_flagged, differ, implies, is_non_zero, may_be_linked};
pub(super) use order::{arithmetic_def, ascending, defined_bounds, is_at_most, term_of};
pub(super) use sources::{Sources, is_compound};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::conditions::{Contradiction, Learnt};
use super::context::Context;
use super::facts;
use crate::ir::{FloatPredicate, InstId, IntPredicate, Opcode, Signedness, Table, Value};
use order::Term;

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
    /// A condition is about this value, which is computed from the owner. All that this claims is that
    /// the value is not poison. These have a list of their own.
    PartOf(InstId),
}

/// What one condition in force says of a value.
pub(super) enum Condition {
    Bound(Bound),
    Unequal(Value),
    /// Something of a value that is computed from it.
    PartOf(Value),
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
    newest_whole: Table<InstId, Option<u32>>,
    /// How an instruction compares with a value, and the position in the log that says so.
    pairs: HashMap<(InstId, Value), (Outcomes, u32)>,
}

/// How many of a value's newest relations a search for its bounds reads.
const MAX_LISTED: usize = 12;
/// How many of the values that a tested one is computed from are told of it.
const MAX_PARTS: usize = 6;

impl Relations {
    pub(super) fn reset(&mut self, len: usize) {
        self.truncate(0);
        self.grow(len);
    }

    pub(super) fn grow(&mut self, len: usize) {
        self.newest.grow(len, None);
        self.newest_whole.grow(len, None);
    }

    pub(super) fn len(&self) -> usize {
        self.log.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for Entry { owner, previous, content } in self.log.drain(len..).rev() {
            match content {
                Content::PartOf(_) => self.newest_whole[owner] = previous,
                _ => self.newest[owner] = previous,
            }
            match content {
                Content::Pair { other, before: Some(before) } => {
                    self.pairs.insert((owner, other), before)
                }
                Content::Pair { other, before: None } => self.pairs.remove(&(owner, other)),
                Content::Bound(_) | Content::PartOf(_) => None,
            };
        }
    }

    fn push(&mut self, owner: InstId, content: Content) {
        let is_part = matches!(content, Content::PartOf(_));
        let list = if is_part { &mut self.newest_whole } else { &mut self.newest };
        let previous = list[owner].replace(self.log.len() as u32);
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

#[inline]
fn in_force(cx: &Context<'_>, position: u32) -> bool {
    position as usize >= cx.state.place.first_relation
}

/// Whether any condition in force relates `value` to another.
#[inline]
pub(super) fn has_relations(cx: &Context<'_>, value: Value) -> bool {
    value
        .as_inst()
        .and_then(|inst| cx.state.relations.newest[inst])
        .is_some_and(|position| in_force(cx, position))
}

#[inline(always)]
fn outcomes(cx: &Context<'_>, key: (InstId, Value)) -> Outcomes {
    let entry =
        has_relations(cx, key.0.into()).then(|| cx.state.relations.pairs.get(&key)).flatten();
    entry.filter(|entry| in_force(cx, entry.1)).map_or(Outcomes::ANY, |entry| entry.0)
}

fn narrow_pair(cx: &mut Context<'_>, key: (InstId, Value), possible: Outcomes) -> Learnt {
    let narrowed = Outcomes(outcomes(cx, key).0 & possible.0);
    if narrowed.0 == 0 {
        return Err(Contradiction);
    }
    let relations = &mut cx.state.relations;
    let before = relations.pairs.insert(key, (narrowed, relations.log.len() as u32));
    relations.push(key.0, Content::Pair { other: key.1, before });
    cx.state.cache.tick();
    Ok(())
}

/// Whether a condition on these very integers or pointers decides `a predicate b`.
#[inline(always)]
pub(super) fn decide_by_pair(
    cx: &Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    let (key, swapped) = key(a, b)?;
    let known = Some(outcomes(cx, key)).filter(|&known| known != Outcomes::ANY)?;
    known.decide(Outcomes::of_ints(if swapped { predicate.swapped() } else { predicate }))
}

/// Whether a condition on these very floats decides `a predicate b`.
pub(super) fn decide_by_float_pair(
    cx: &Context<'_>,
    predicate: FloatPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    let (key, swapped) = key(a, b)?;
    let known = Some(outcomes(cx, key)).filter(|&known| known != Outcomes::ANY)?;
    known.decide(Outcomes::of_floats(if swapped { predicate.swapped() } else { predicate }))
}

/// Records `a predicate b` on floats.
pub(super) fn relate_floats(
    cx: &mut Context<'_>,
    predicate: FloatPredicate,
    a: Value,
    b: Value,
) -> Learnt {
    let Some((key, swapped)) = key(a, b) else { return Ok(()) };
    narrow_pair(cx, key, Outcomes::of_floats(if swapped { predicate.swapped() } else { predicate }))
}

/// Records `a predicate b` on integers or pointers.
pub(super) fn relate(cx: &mut Context<'_>, predicate: IntPredicate, a: Value, b: Value) -> Learnt {
    use IntPredicate::{Eq, Ne};
    let Some((key, swapped)) = key(a, b).filter(|_| a != b) else { return Ok(()) };
    narrow_pair(cx, key, Outcomes::of_ints(if swapped { predicate.swapped() } else { predicate }))?;
    if a.is_const() || b.is_const() {
        return Ok(());
    }
    if let Some((p, q)) = cx.pointer_behind(a).zip(cx.pointer_behind(b))
        && cx.type_of(p) == cx.type_of(q)
        && !cx.is_beyond_comparing(p)
        // Addresses that differ in their low bits differ.
        && (cx.width_of(a) == cx.width_of(p) || predicate == Ne && cx.width_of(a) < cx.width_of(p))
    {
        return relate(cx, predicate, p, q);
    }
    let function = cx.function;
    match (predicate, predicate.signedness()) {
        (Eq, _) => {
            for signedness in [Signedness::Unsigned, Signedness::Signed] {
                record_order(cx, signedness, a, b, 0);
                record_order(cx, signedness, b, a, 0);
            }
        }
        (Ne, _) | (_, None) => {
            let sums = [a, b].into_iter().filter_map(Value::as_inst);
            for sum in
                sums.filter(|&inst| matches!(function[inst].opcode, Opcode::Add | Opcode::Sub))
            {
                note_parts(cx, sum);
            }
        }
        (_, Some(signedness)) => {
            let (low, high, gap) = ascending(predicate, a, b);
            record_order(cx, signedness, low, high, gap);
        }
    }
    Ok(())
}

/// Records `low + gap <= high`, on the values under any extensions and constant offsets.
fn record_order(cx: &mut Context<'_>, signedness: Signedness, low: Value, high: Value, gap: i128) {
    let (low, high) = (term_of(cx, low, signedness), term_of(cx, high, signedness));
    let spread = high.offset - low.offset - gap;
    let mut record = |owner: Term, side, limit| {
        if let Some(inst) = owner.value.as_inst() {
            cx.state
                .relations
                .push(inst, Content::Bound(Bound { signedness: owner.signedness, side, limit }));
        }
    };
    record(low, Side::Upper, Term { offset: spread, ..high });
    record(high, Side::Lower, Term { offset: -spread, ..low });
    for whole in [low, high].into_iter().filter_map(|term| term.value.as_inst()) {
        let op = cx.function.op(whole);
        let is_checked = op.opcode == Opcode::ExtractValue
            && cx.opcode(op.operands[0]).and_then(facts::checked_operator).is_some();
        if is_compound(op) || is_checked {
            note_parts(cx, whole);
        }
    }
}

/// Tells the values that `whole` is computed from that a condition is about it, and so that it is not
/// poison.
pub(super) fn note_parts(cx: &mut Context<'_>, whole: InstId) {
    let mut parts = SmallVec::<[InstId; MAX_PARTS]>::new();
    let (mut user, mut next) = (Some(whole), 0);
    while let Some(inst) = user {
        let opcode = cx.function[inst].opcode;
        if opcode.is_int_binary()
            || inst == whole
            || matches!(opcode, Opcode::ZExt | Opcode::SExt | Opcode::ICmp(_))
            || facts::checked_operator(opcode).is_some()
        {
            let operands =
                cx.function.operands(inst).iter().filter_map(|operand| operand.as_inst());
            parts.extend(operands.take(MAX_PARTS - parts.len()));
        }
        (user, next) = (parts.get(next).copied(), next + 1);
    }
    for part in parts {
        let is_address = matches!(cx.function[part].opcode, Opcode::PtrToInt);
        if !is_address && wholes_of(cx, part).next() != Some(whole) {
            cx.state.relations.push(part, Content::PartOf(whole));
        }
    }
}

/// Whether [`wholes_of`] has any.
#[inline]
pub(super) fn is_part(cx: &Context<'_>, inst: InstId) -> bool {
    cx.state.relations.newest_whole[inst].is_some_and(|position| in_force(cx, position))
}

/// The newest values that `part` was told of by [`note_parts`].
pub(super) fn wholes_of(cx: &Context<'_>, part: InstId) -> impl Iterator<Item = InstId> {
    listed(cx, cx.state.relations.newest_whole[part]).filter_map(|content| match *content {
        Content::PartOf(whole) => Some(whole),
        _ => None,
    })
}

/// What the newest conditions on `value` say. An inequality is listed for one of its two values.
pub(super) fn conditions_on(cx: &Context<'_>, value: Value) -> SmallVec<[Condition; 4]> {
    let Some(inst) = value.as_inst() else { return SmallVec::new() };
    let own = listed(cx, cx.state.relations.newest[inst]).filter_map(|content| match *content {
        Content::Bound(bound) => Some(Condition::Bound(bound)),
        // A strict ordering has a bound of its own.
        Content::Pair { other, before } => {
            let (known, unequal) =
                (outcomes(cx, (inst, other)), Outcomes::of_ints(IntPredicate::Ne));
            let is_news =
                known == unequal || before.is_some() && known.decide(unequal) == Some(true);
            is_news.then_some(Condition::Unequal(other))
        }
        Content::PartOf(_) => None,
    });
    own.chain(wholes_of(cx, inst).map(|whole| Condition::PartOf(whole.into()))).collect()
}

/// The newest entries in force of the list that ends at `newest`.
#[inline]
fn listed<'c>(cx: &'c Context<'_>, newest: Option<u32>) -> impl Iterator<Item = &'c Content> {
    let log = &cx.state.relations.log;
    std::iter::successors(newest, |&position| log[position as usize].previous)
        .take_while(|&position| in_force(cx, position))
        .take(MAX_LISTED)
        .map(|position| &log[position as usize].content)
}

/// The newest bounds that conditions put on `value`.
fn recorded_bounds(cx: &Context<'_>, value: Value) -> impl Iterator<Item = Bound> {
    let newest = value.as_inst().and_then(|inst| cx.state.relations.newest[inst]);
    listed(cx, newest).filter_map(|content| match *content {
        Content::Bound(bound) => Some(bound),
        _ => None,
    })
}
