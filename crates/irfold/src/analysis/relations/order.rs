//! Proves that one integer is at most another.
//!
//! Values are read as mathematical integers, so that offsets add without wrapping. The prover
//! collects what is above the one value and what is below the other, from their definitions and
//! from the conditions in force, and looks for a place where the two sets meet.

use smallvec::SmallVec;

use super::{Side, has_relations, recorded_bounds};
use crate::analysis::context::Context;
use crate::analysis::domain::{IntFacts, no_wrap};
use crate::analysis::{facts, undef};
use crate::ir::Signedness::{self, Signed, Unsigned};
use crate::ir::{Flags, IntPredicate, Intrinsic, Op, Opcode, Value};
use crate::num::Int;

/// `value`, read as `signedness`, plus `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) value: Value,
    pub(crate) signedness: Signedness,
    pub(crate) offset: i128,
}

/// How many bounds are collected on each side.
const MAX_TERMS: usize = 12;
type Terms = SmallVec<[Term; MAX_TERMS]>;
/// How many extensions and offsets one term sees through.
const MAX_STRIPPED: usize = 8;
/// How deep a bound on both operands of a minimum or maximum is followed.
const MAX_SPLITS: u32 = 3;

/// An ordering `a predicate b` as `low + gap <= high`.
pub(crate) fn ascending(predicate: IntPredicate, a: Value, b: Value) -> (Value, Value, i128) {
    let gap = i128::from(!predicate.holds(std::cmp::Ordering::Equal));
    if predicate.holds(std::cmp::Ordering::Less) { (a, b, gap) } else { (b, a, gap) }
}

/// `int` as a number, if it is so small that sums of a few cannot overflow.
fn number(int: &Int, signedness: Signedness) -> Option<i128> {
    match signedness {
        Unsigned => int.to_u64().map(i128::from),
        Signed => int.to_i64().map(i128::from),
    }
}

impl Side {
    fn opposite(self) -> Self {
        if self == Self::Upper { Self::Lower } else { Self::Upper }
    }
}

/// Whether `low + gap <= high`, unless one of them is poison.
pub(crate) fn is_at_most(
    cx: &mut Context<'_>,
    signedness: Signedness,
    low: Value,
    high: Value,
    gap: i128,
) -> bool {
    let (low, high) = (term_of(cx, low, signedness), term_of(cx, high, signedness));
    is_term_at_most(cx, low, high, gap)
}

/// As [`is_at_most`], on terms.
pub(super) fn is_term_at_most(cx: &mut Context<'_>, low: Term, high: Term, gap: i128) -> bool {
    terms_ascend(cx, Term { offset: low.offset + gap, ..low }, high, MAX_SPLITS)
}

fn terms_ascend(cx: &mut Context<'_>, low: Term, high: Term, splits: u32) -> bool {
    let (mut above, mut below) = (Terms::new(), Terms::new());
    collect_bounds(cx, low, Side::Upper, &mut above);
    collect_bounds(cx, high, Side::Lower, &mut below);
    for a in &above {
        for b in below.iter().filter(|b| b.value == a.value && a.offset <= b.offset) {
            if a.signedness == b.signedness || facts::int_facts(cx, a.value).is_non_negative() {
                return true;
            }
        }
    }
    let is_pointer = cx.types().address_space(cx.type_of(low.value)).is_some();
    if !is_pointer && (above.len() + below.len() > 2 || splits < MAX_SPLITS) {
        let ceiling = above.iter().filter_map(|&term| extreme(cx, term, Side::Upper)).min();
        let floor = below.iter().filter_map(|&term| extreme(cx, term, Side::Lower)).max();
        if ceiling.zip(floor).is_some_and(|(ceiling, floor)| ceiling <= floor) {
            return true;
        }
    }
    let Some(splits) = splits.checked_sub(1).filter(|_| splits == MAX_SPLITS || cx.spend(1)) else {
        return false;
    };
    choices(cx, low, Side::Lower)
        .is_some_and(|pair| pair.iter().all(|&low| terms_ascend(cx, low, high, splits)))
        || choices(cx, high, Side::Upper)
            .is_some_and(|pair| pair.iter().all(|&high| terms_ascend(cx, low, high, splits)))
}

/// The two terms that `term` picks from, if it is a minimum or maximum that they do not
/// already bound on the side of interest: they lie on its `side`.
fn choices(cx: &mut Context<'_>, term: Term, side: Side) -> Option<[Term; 2]> {
    let (kind, a, b) = min_max(cx, term.value)?;
    (operands_side(kind) != (term.signedness, side.opposite())).then(|| {
        [a, b].map(|choice| {
            let choice = term_of(cx, choice, term.signedness);
            Term { offset: choice.offset + term.offset, ..choice }
        })
    })
}

/// The greatest or least number that `term` can be.
fn extreme(cx: &mut Context<'_>, term: Term, side: Side) -> Option<i128> {
    let facts = facts::int_facts(cx, term.value);
    let end =
        if side == Side::Upper { facts.max(term.signedness) } else { facts.min(term.signedness) };
    Some(number(&end, term.signedness)? + term.offset)
}

/// `value` as an equal term, with extensions and constant offsets that cannot wrap taken off.
#[inline]
pub(crate) fn term_of(cx: &mut Context<'_>, value: Value, signedness: Signedness) -> Term {
    let mut term = Term { value, signedness, offset: 0 };
    for _ in 0..MAX_STRIPPED {
        if !cx.is_arithmetic(term.value) {
            break;
        }
        let Some(inner) = strip(cx, term.value, term.signedness) else { break };
        term = Term { offset: term.offset + inner.offset, ..inner };
    }
    term
}

fn strip(cx: &mut Context<'_>, value: Value, signedness: Signedness) -> Option<Term> {
    let op = arithmetic_def(cx, value)?;
    let same = |value, signedness| Some(Term { value, signedness, offset: 0 });
    match (op.opcode, op.operands) {
        (Opcode::ZExt, &[a]) => same(a, Unsigned),
        (Opcode::PtrToInt | Opcode::PtrToAddr, _) => {
            same(cx.pointer_with_address(value)?, signedness)
        }
        (Opcode::GetElementPtr, &[base, ..])
            if signedness == Unsigned && cx.type_of(base) == op.ty =>
        {
            let reading = if op.flags.contains(Flags::NUSW) {
                Signed
            } else {
                op.flags.contains(Flags::NUW).then_some(Unsigned)?
            };
            Some(Term {
                value: base,
                signedness,
                offset: number(&cx.constant_offset(op)?, reading)?,
            })
        }
        (Opcode::SExt, &[a])
            if signedness == Signed || facts::int_facts(cx, a).is_non_negative() =>
        {
            same(a, Signed)
        }
        (Opcode::Trunc, &[a]) if op.flags.contains(no_wrap(signedness)) => same(a, signedness),
        (Opcode::Add | Opcode::Sub, &[a, b]) => {
            let (a, b) = if a.is_const() && op.opcode == Opcode::Add { (b, a) } else { (a, b) };
            let flagged = op.flags.contains(no_wrap(signedness));
            let amount = number(cx.as_int(b)?, if flagged { signedness } else { Signed })?;
            let term = Term {
                value: a,
                signedness,
                offset: if op.opcode == Opcode::Add { amount } else { -amount },
            };
            (flagged || fits_its_type(cx, term)).then_some(term)
        }
        _ => None,
    }
}

fn fits_its_type(cx: &mut Context<'_>, term: Term) -> bool {
    let width = cx.width_of(term.value);
    if term.offset < 0 {
        let least = number(&Int::min_value(width, term.signedness), term.signedness);
        least.is_some() && extreme(cx, term, Side::Lower) >= least
    } else {
        let most = number(&Int::max_value(width, term.signedness), term.signedness)
            .unwrap_or(i64::MAX.into());
        extreme(cx, term, Side::Upper).is_some_and(|end| end <= most)
    }
}

/// The definition of `value`, with a disjoint `or` or a checked operation as plain arithmetic.
#[inline(always)]
pub(crate) fn arithmetic_def<'a>(cx: &mut Context<'a>, value: Value) -> Option<Op<'a>> {
    let op = cx.def(value)?;
    match (op.opcode, op.operands) {
        (Opcode::Or, _) if op.flags.contains(Flags::DISJOINT) => {
            Some(Op { opcode: Opcode::Add, flags: Flags::NUW | Flags::NSW, ..op })
        }
        (Opcode::ExtractValue, &[aggregate, field]) if cx.is_zero(field) => {
            facts::checked_result(cx, aggregate)
        }
        _ => Some(op),
    }
}

/// Fills `terms` with `start`, and the terms known to lie on its `side`.
fn collect_bounds(cx: &mut Context<'_>, start: Term, side: Side, terms: &mut Terms) {
    terms.push(start);
    let mut next = 0;
    while let Some(&term) = terms.get(next) {
        next += 1;
        if has_relations(cx, term.value) || has_defined_bounds(cx, term.value) {
            add_bounds(cx, term, side, terms);
        }
    }
}

/// Whether [`defined_bounds`] may have any.
#[inline]
fn has_defined_bounds(cx: &Context<'_>, value: Value) -> bool {
    use Opcode::{ExtractValue, Intrinsic, Select};
    let is_bounded = |opcode: Opcode| {
        opcode.is_int_binary() || matches!(opcode, Select | ExtractValue | Intrinsic(_))
    };
    cx.opcode(value).is_some_and(is_bounded)
}

/// Adds the terms that are one step from `term` on its `side`.
fn add_bounds(cx: &mut Context<'_>, term: Term, side: Side, terms: &mut Terms) {
    let mut add = |bound: Term, offset: i128| {
        let bound = Term { offset: bound.offset + offset + term.offset, ..bound };
        match terms
            .iter()
            .position(|known| known.value == bound.value && known.signedness == bound.signedness)
        {
            Some(at) if (bound.offset < terms[at].offset) == (side == Side::Upper) => {
                terms[at] = bound
            }
            None if terms.len() < MAX_TERMS => terms.push(bound),
            _ => {}
        }
    };
    // A value that is not negative is the same number however it is read.
    let either = cx.types().int_width(cx.type_of(term.value)).is_some()
        && facts::int_facts(cx, term.value).is_non_negative();
    let applies = |reading| either || reading == term.signedness;
    for bound in recorded_bounds(cx, term.value)
        .filter(|bound| bound.side == side && applies(bound.signedness))
    {
        add(bound.limit, 0);
    }
    if !has_defined_bounds(cx, term.value) || !cx.is_arithmetic(term.value) {
        return;
    }
    for reading in [Unsigned, Signed].into_iter().filter(|&reading| applies(reading)) {
        for (limit, offset) in defined_bounds(cx, term.value, reading, side).into_iter().flatten() {
            add(term_of(cx, limit, reading), offset);
        }
    }
}

/// The operands that, with an offset, bound `value` on its `side` by its very definition.
pub(crate) fn defined_bounds(
    cx: &mut Context<'_>,
    value: Value,
    reading: Signedness,
    side: Side,
) -> [Option<(Value, i128)>; 2] {
    if let Some((kind, a, b)) = min_max(cx, value) {
        let applies = operands_side(kind) == (reading, side);
        return [(a, b), (b, a)].map(|(bound, other)| {
            (applies && undef::may_trust_test(cx, value, other)).then_some((bound, 0))
        });
    }
    let Some(op @ Op { operands: &[a, b], .. }) = arithmetic_def(cx, value) else {
        return [None; 2];
    };
    if cx.types().int_width(op.ty).is_none() || cx.type_of(a) != op.ty || cx.type_of(b) != op.ty {
        return [None; 2];
    }
    let second = match op.opcode {
        Opcode::URem if (reading, side) == (Unsigned, Side::Upper) => Some(-1),
        Opcode::SRem if (reading, side) == (Signed, Side::Upper) => {
            facts::int_facts(cx, b).is_non_negative().then_some(-1)
        }
        _ if op.opcode.commuted().is_some() => operand_offset(cx, op, b, a, reading, side),
        _ => None,
    };
    [
        operand_offset(cx, op, a, b, reading, side).map(|offset| (a, offset)),
        second.map(|offset| (b, offset)),
    ]
}

/// An offset such that `a` plus it lies on `side` of `a op b`.
fn operand_offset(
    cx: &mut Context<'_>,
    op: Op<'_>,
    a: Value,
    b: Value,
    reading: Signedness,
    side: Side,
) -> Option<i128> {
    // A constant bounds nothing that the value's own facts do not.
    if a.is_const() {
        return None;
    }
    let (left, right) = (facts::int_fact(cx, a), facts::int_fact(cx, b));
    let (left, right) = (cx.state.facts.int(left), cx.state.facts.int(right));
    let (upper, unsigned) = (side == Side::Upper, reading == Unsigned);
    let exact = op.flags.contains(no_wrap(reading));
    let amount = |side| {
        number(&if side == Side::Upper { right.max(reading) } else { right.min(reading) }, reading)
    };
    // Whether moving towards zero is moving down, and whether it is moving up.
    let (plus, minus) = (unsigned || left.is_non_negative(), !unsigned && left.is_negative());
    let (inward, outward) = if upper { (plus, minus) } else { (minus, plus) };
    let step = |strict: bool| i128::from(strict && left.is_non_zero()) * if upper { -1 } else { 1 };
    let above_one = || number(&right.min(Unsigned), Unsigned).is_none_or(|least| least > 1);
    match op.opcode {
        Opcode::Add | Opcode::Sub
            if exact || IntFacts::never_overflows(op.opcode, reading, left, right) =>
        {
            if op.opcode == Opcode::Add {
                amount(side)
            } else {
                amount(side.opposite()).map(|end| -end)
            }
        }
        Opcode::And => (upper && (plus || right.is_negative())).then_some(0),
        Opcode::Or => (!upper && (unsigned || minus || right.is_non_negative())).then_some(0),
        Opcode::LShr if upper && plus => Some(step(right.is_non_zero())),
        Opcode::UDiv if upper && plus => Some(step(above_one())),
        Opcode::URem => (upper && plus).then_some(0),
        Opcode::AShr | Opcode::SRem => (inward && (minus || left.is_non_negative())).then_some(0),
        Opcode::SDiv => {
            (inward && right.is_non_negative() && (minus || left.is_non_negative())).then_some(0)
        }
        Opcode::Shl if exact && outward => Some(step(right.is_non_zero())),
        Opcode::Mul
            if exact && outward && right.is_non_zero() && (unsigned || right.is_non_negative()) =>
        {
            Some(step(above_one()))
        }
        Opcode::Intrinsic(Intrinsic::USubSat) => (upper && unsigned).then_some(0),
        Opcode::Intrinsic(Intrinsic::UAddSat | Intrinsic::UShlSat) => {
            (!upper && unsigned).then_some(0)
        }
        Opcode::Intrinsic(kind @ (Intrinsic::SAddSat | Intrinsic::SSubSat)) if !unsigned => {
            let rises = if upper == (kind == Intrinsic::SAddSat) {
                right.is_negative()
            } else {
                right.is_non_negative()
            };
            rises.then_some(0)
        }
        _ => None,
    }
}

/// `value` as an integer minimum or maximum: the intrinsic, or a select of what it compares.
fn min_max(cx: &Context<'_>, value: Value) -> Option<(Intrinsic, Value, Value)> {
    use Intrinsic::{SMax, SMin, UMax, UMin};
    let op = cx.def(value)?;
    match (op.opcode, op.operands) {
        (Opcode::Intrinsic(kind @ (UMin | UMax | SMin | SMax)), &[a, b]) => Some((kind, a, b)),
        (Opcode::Select, &[condition, a, b]) => {
            let test = cx.def(condition)?;
            let Opcode::ICmp(predicate) = test.opcode else { return None };
            let (low, high, _) = ascending(predicate, test.operands[0], test.operands[1]);
            let [min, max] =
                if predicate.signedness()? == Signed { [SMin, SMax] } else { [UMin, UMax] };
            if (a, b) == (low, high) {
                Some((min, a, b))
            } else {
                ((a, b) == (high, low)).then_some((max, a, b))
            }
        }
        _ => None,
    }
}

/// How a minimum or maximum reads its operands, and on which side of its result they lie.
fn operands_side(kind: Intrinsic) -> (Signedness, Side) {
    match kind {
        Intrinsic::UMin => (Unsigned, Side::Upper),
        Intrinsic::SMin => (Signed, Side::Upper),
        Intrinsic::UMax => (Unsigned, Side::Lower),
        _ => (Signed, Side::Lower),
    }
}
