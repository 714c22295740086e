//! The facts about operations that move or combine lanes.

use smallvec::SmallVec;

use super::cache::value_fact;
use super::float::{float_arithmetic_facts, float_facts};
use super::idioms::parity_facts;
use super::overflow::checked_result;
use super::table::Fact;
use super::transfer::truth;
use super::values::int_facts;
use crate::analysis::code::{Lane, MAX_LANES};
use crate::analysis::context::Context;
use crate::analysis::domain::{FloatFacts, IntFacts, KnownBits, Range};
use crate::analysis::lanes;
use crate::ir::{ByteOrder, ConstId, Flags, FloatClass, Intrinsic, Op, Opcode, Signedness, Value};
use crate::num::{Int, Width};

/// How many lane-by-lane operations the facts about one lane are followed through.
const MAX_DEPTH: u32 = 3;

/// What is known of one lane, or `None` if it is poison.
fn lane_fact(cx: &mut Context<'_>, lane: Lane, depth: u32) -> Option<Fact> {
    match lanes::trace(cx, lane, MAX_LANES as usize) {
        Lane::Poison => None,
        Lane::Undef => Some(Fact::Unknown),
        Lane::Scalar(scalar) => Some(value_fact(cx, scalar)),
        Lane::Of(vector, index) => {
            let own = cx.def(vector).filter(|_| depth > 0 && cx.spend(1));
            let own = own.map_or(Fact::Unknown, |op| computed_lane_fact(cx, op, index, depth - 1));
            Some(own.meet(&value_fact(cx, vector)))
        }
    }
}

fn int_lane_facts(cx: &mut Context<'_>, operand: Value, index: u32, depth: u32) -> IntFacts {
    if !cx.types().is_vector(cx.type_of(operand)) {
        return int_facts(cx, operand).clone();
    }
    let fact = lane_fact(cx, Lane::Of(operand, index), depth);
    as_int_facts(fact, cx.width_of(operand))
}

/// What is known of lane `index` of `op`, from the lanes that it is computed from.
fn computed_lane_fact(cx: &mut Context<'_>, op: Op<'_>, index: u32, depth: u32) -> Fact {
    let is_int = |cx: &Context<'_>, ty| cx.types().int_width(ty).is_some();
    let on_ints = op.operands.iter().all(|&operand| is_int(cx, cx.type_of(operand)));
    let lane = |cx: &mut Context<'_>, operand| lane_fact(cx, Lane::Of(operand, index), depth);
    match (op.opcode, op.operands, cx.types().int_width(op.ty)) {
        (Opcode::BitCast, &[source], Some(width)) if on_ints => {
            regrouped_facts(cx, source, width, Some(index), depth).into()
        }
        (Opcode::ExtractValue, &[call, field], _) if cx.is_zero(field) => {
            let plain = checked_result(cx, call);
            plain.map_or(Fact::Unknown, |plain| computed_lane_fact(cx, plain, index, depth))
        }
        (Opcode::Select, &[_, a, b], _) if op.flags.is_empty() => {
            join([lane(cx, a), lane(cx, b)]).unwrap_or(Fact::Unknown)
        }
        (Opcode::ICmp(predicate), &[a, b], _) if on_ints => {
            let [a, b] = [a, b].map(|operand| int_lane_facts(cx, operand, index, depth));
            truth(IntFacts::compare(predicate, &a, &b)).into()
        }
        (Opcode::FCmp(predicate), &[a, b], _) => {
            let ops = cx.float_ops(cx.type_of(a));
            let [a, b] = [a, b].map(|operand| as_float_facts(lane(cx, operand)).under(op.flags));
            truth(ops.and_then(|ops| ops.compare(predicate, a, b))).into()
        }
        (Opcode::Select | Opcode::Freeze, ..) => Fact::Unknown,
        (opcode, ..) if !opcode.is_lanewise() => Fact::Unknown,
        (opcode, operands, Some(width)) if on_ints => {
            let facts: SmallVec<[IntFacts; 3]> =
                operands.iter().map(|&operand| int_lane_facts(cx, operand, index, depth)).collect();
            let facts: SmallVec<[&IntFacts; 3]> = facts.iter().collect();
            let result = IntFacts::apply(opcode, op.flags, width, &facts);
            let parity = parity_facts(cx, op, |cx, step| int_lane_facts(cx, step, index, depth));
            parity.map(|parity| parity.meet(&result)).unwrap_or(result).into()
        }
        _ => float_arithmetic_facts(cx, op, &mut |cx, a| as_float_facts(lane(cx, a))).into(),
    }
}

/// The constant that lane `index` of `op` is known to be, or poison.
pub(crate) fn known_lane(cx: &mut Context<'_>, op: Op<'_>, index: u32) -> Option<ConstId> {
    let scalar = cx.types().scalar(op.ty);
    let is_poison = |cx: &mut Context<'_>, &operand: &Value| {
        operand.is_const() && cx.lane_before(operand, index) == Some(Lane::Poison)
    };
    let poisoned =
        op.opcode.propagates_poison() && op.operands.iter().any(|operand| is_poison(cx, operand));
    match (!poisoned).then(|| computed_lane_fact(cx, op, index, 1)) {
        Some(Fact::Unknown) => None,
        Some(Fact::Int(facts)) if !facts.is_empty() => {
            Some(cx.folder.pool.int(scalar, facts.as_constant()?.clone()))
        }
        Some(Fact::Float(facts)) if !facts.is_empty() => {
            let value = facts.as_constant(cx.types().float_format(scalar)?)?;
            Some(cx.pool_mut().float(scalar, value))
        }
        _ => Some(cx.pool_mut().poison(scalar)),
    }
}

/// What is known of the result of an operation each of whose lanes is a lane of an operand.
/// `None` if all are poison.
fn moved_fact(cx: &mut Context<'_>, op: Op<'_>) -> Option<Fact> {
    use Intrinsic::*;
    let lanes = cx.types().lanes(op.ty).filter(|lanes| !lanes.scalable);
    let few_lanes = lanes.map(|lanes| lanes.count).filter(|&count| count <= MAX_LANES);
    let sources = match (op.opcode, op.operands) {
        (Opcode::ExtractElement, &[vector, at]) => match cx.lane_index(at) {
            Some(index) => return lane_fact(cx, Lane::Of(vector, index), MAX_DEPTH),
            None => &op.operands[..1],
        },
        (Opcode::InsertElement, &[base, scalar, at]) => {
            let all = join([whole_fact(cx, base), whole_fact(cx, scalar)]);
            // The lanes of which nothing is known may all have been overwritten by now.
            let own = whole_fact(cx, scalar).filter(|own| !own.is_unknown());
            return match (few_lanes, cx.lane_index(at)) {
                (Some(count), Some(at)) if own.is_some() && all == Some(Fact::Unknown) => {
                    let rest = (0..count).rev().filter(|&index| index != at);
                    let rest = rest.map(|index| lane_fact(cx, Lane::Of(base, index), 1));
                    join(std::iter::once(own).chain(rest))
                }
                _ => all,
            };
        }
        (Opcode::ShuffleVector, &[_, _, mask]) => {
            let is_splat = mask.as_const().and_then(|c| cx.pool_mut().uniform_element(c));
            if let Some(count) = is_splat.map(|_| 1).or(few_lanes) {
                return join((0..count).map(|index| {
                    let lane = cx.shuffled_lane(op, index).unwrap_or(Lane::Undef);
                    lane_fact(cx, lane, MAX_DEPTH)
                }));
            }
            if mask.as_const().is_none_or(|mask| cx.mask_gives_undef(mask)) {
                return Some(Fact::Unknown);
            }
            &op.operands[..2]
        }
        (Opcode::Intrinsic(intrinsic), operands) => match intrinsic {
            VectorReverse | VpReverse | VectorExtract | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin => &operands[..1],
            VectorSplice | VectorSpliceLeft | VectorSpliceRight | VectorInsert => &operands[..2],
            VectorInterleave2 | VectorInterleave3 | VectorInterleave4 | VectorInterleave5
            | VectorInterleave6 | VectorInterleave7 | VectorInterleave8 => operands,
            _ => return Some(Fact::Unknown),
        },
        _ => return Some(Fact::Unknown),
    };
    join(sources.iter().map(|&source| whole_fact(cx, source)))
}

fn whole_fact(cx: &mut Context<'_>, value: Value) -> Option<Fact> {
    (!cx.is_poison(value)).then(|| value_fact(cx, value))
}

/// The facts about a float that an operation on whole vectors gives.
pub(super) fn float_lane_facts(cx: &mut Context<'_>, op: Op<'_>) -> FloatFacts {
    use Intrinsic::*;
    match (op.opcode, op.operands) {
        (Opcode::Intrinsic(ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum), &[a]) => {
            let lanes = float_facts(cx, a);
            let lanes = match lanes.can_be(FloatClass::NAN) {
                true => lanes.join(FloatFacts::of(FloatClass::NAN)),
                false => lanes,
            };
            cx.float_ops(op.ty).map_or(FloatFacts::UNKNOWN, |ops| ops.write(ops.read(lanes)))
        }
        _ => as_float_facts(moved_fact(cx, op)),
    }
}

/// The facts about `extractelement`, `insertelement`, `shufflevector`, a `bitcast` of integers,
/// or an intrinsic that is not lane by lane, such as a reduction or `vscale`.
#[cold]
pub(super) fn lane_op_facts(cx: &mut Context<'_>, op: Op<'_>, width: Width) -> IntFacts {
    use Intrinsic::*;
    let up_to = |bound: Option<u64>| at_most(width, bound);
    match (op.opcode, op.operands) {
        (Opcode::BitCast, &[source]) => regrouped_facts(cx, source, width, None, 1),
        (Opcode::Intrinsic(ReduceAdd), _) => reduced_facts(cx, op, Opcode::Add),
        (Opcode::Intrinsic(ReduceMul), _) => reduced_facts(cx, op, Opcode::Mul),
        (Opcode::Intrinsic(ReduceAnd), _) => reduced_facts(cx, op, Opcode::And),
        (Opcode::Intrinsic(ReduceOr), _) => reduced_facts(cx, op, Opcode::Or),
        (Opcode::Intrinsic(ReduceXor), _) => reduced_facts(cx, op, Opcode::Xor),
        (Opcode::Intrinsic(VScale), _) => vscale_facts(cx, width),
        (Opcode::Intrinsic(StepVector), _) => up_to(cx.most_lanes(op.ty).map(|n| n - 1)),
        (Opcode::Intrinsic(CttzElts), &[a, _]) => up_to(cx.most_lanes(cx.type_of(a))),
        (Opcode::Intrinsic(GetVectorLength), &[count, factor, scalable]) => {
            let scale = if cx.is_zero(scalable) { Some(1) } else { cx.most_vscale() };
            let lanes = cx.lane_index(factor).zip(scale).map(|(n, scale)| u64::from(n) * scale);
            up_to(lanes)
                .meet(&up_to(int_facts(cx, count).clone().max(Signedness::Unsigned).to_u64()))
        }
        _ => as_int_facts(moved_fact(cx, op), width),
    }
}

/// A `vscale` too great for `width` gives poison.
fn vscale_facts(cx: &Context<'_>, width: Width) -> IntFacts {
    let (least, most) = cx.folder.caller.vscale_range;
    let below = at_most(width, Some(u64::from(least.max(1)) - 1));
    let facts = at_most(width, cx.most_vscale()).within(&below.range().complement());
    // Only a release that makes no such promise accepts other bounds.
    let is_power_of_two = least.is_power_of_two()
        && most.count_ones() <= 1
        && cx.pool().version.vscale_range_is_of_powers_of_two();
    if is_power_of_two { facts.with_single_bit() } else { facts }
}

/// The facts about a `reduction`, which combines all the lanes of a vector by `operator`.
fn reduced_facts(cx: &mut Context<'_>, reduction: Op<'_>, operator: Opcode) -> IntFacts {
    let vector = reduction.operands[0];
    let lane = int_facts(cx, vector).clone();
    let combine =
        |a: &IntFacts, b: &IntFacts| IntFacts::apply(operator, Flags::NONE, lane.width(), &[a, b]);
    match cx.types().element_count(cx.type_of(vector)) {
        // Doubling, from the highest bit of the count down.
        Some(count) => (0..count.max(1).ilog2()).rev().fold(lane.clone(), |total, bit| {
            let doubled = combine(&total, &total);
            if count >> bit & 1 != 0 { combine(&doubled, &lane) } else { doubled }
        }),
        None => IntFacts::apply(reduction.opcode, Flags::NONE, lane.width(), &[&lane]),
    }
}

/// The facts about a `bitcast` of `source` to lanes of `width`: about lane `only`, or all.
fn regrouped_facts(
    cx: &mut Context<'_>,
    source: Value,
    width: Width,
    only: Option<u32>,
    depth: u32,
) -> IntFacts {
    let ty = cx.type_of(source);
    let Some(from) = cx.types().int_width(ty) else { return IntFacts::unknown(width) };
    let (narrow, wide) = (from.bits().min(width.bits()), from.bits().max(width.bits()));
    let ratio = wide / narrow;
    if wide % narrow != 0 || ratio > MAX_LANES {
        return IntFacts::unknown(width);
    }
    let big_endian = cx.pool().layout.byte_order == ByteOrder::Big;
    let offset = |part: u32| narrow * if big_endian { ratio - 1 - part } else { part };
    // Lane `index` of the source; or any lane, if which one is not known.
    let read = |cx: &mut Context<'_>, index: Option<u32>| match index {
        Some(index) => int_lane_facts(cx, source, index, depth),
        None => int_facts(cx, source).clone(),
    };
    if ratio == 1 {
        return read(cx, only);
    }
    if from.bits() == wide {
        let whole = read(cx, only.map(|index| index / ratio));
        let part = |part| {
            let shift = IntFacts::constant(Int::from_u64(from, offset(part).into()));
            let shifted = IntFacts::apply(Opcode::AShr, Flags::NONE, from, &[&whole, &shift]);
            IntFacts::apply(Opcode::Trunc, Flags::NONE, width, &[&shifted])
        };
        return match only {
            Some(index) => part(index % ratio),
            None => (1..ratio).map(part).fold(part(0), |all, part| all.join(&part)),
        };
    }
    let count = cx.types().element_count(ty).filter(|&count| count <= MAX_LANES.into());
    let groups = match (only, count) {
        (None, Some(count)) => (0..count as u32 / ratio).map(Some).collect(),
        _ => SmallVec::<[_; 8]>::from_elem(only, 1),
    };
    let groups = groups.into_iter().map(|group| {
        let (mut zeros, mut ones, mut non_zero) = (Int::zero(width), Int::zero(width), false);
        for part in 0..ratio {
            let facts =
                read(cx, group.and_then(|group| group.checked_mul(ratio)?.checked_add(part)));
            zeros = zeros.insert_bits(offset(part), facts.bits().zeros());
            ones = ones.insert_bits(offset(part), facts.bits().ones());
            non_zero |= facts.is_non_zero();
        }
        let facts = IntFacts::from_bits(KnownBits::from_masks(zeros, ones));
        if non_zero { facts.without_zero() } else { facts }
    });
    groups.reduce(|a, b| a.join(&b)).unwrap_or(IntFacts::unknown(width))
}

/// The join of the facts that are not those of poison. It stops once nothing is known.
fn join(facts: impl IntoIterator<Item = Option<Fact>>) -> Option<Fact> {
    let mut facts = facts.into_iter().flatten();
    let mut all = facts.next()?;
    while !all.is_unknown()
        && let Some(next) = facts.next()
    {
        all = all.join(&next);
    }
    Some(all)
}

fn as_int_facts(fact: Option<Fact>, width: Width) -> IntFacts {
    if let Some(Fact::Int(facts)) = fact { facts } else { IntFacts::unknown(width) }
}

fn as_float_facts(fact: Option<Fact>) -> FloatFacts {
    match fact {
        Some(Fact::Float(facts)) => facts,
        Some(_) => FloatFacts::UNKNOWN,
        None => FloatFacts::EMPTY,
    }
}

/// The integers from zero to `bound`, or all if there is none that `width` holds.
fn at_most(width: Width, bound: Option<u64>) -> IntFacts {
    let fitting =
        bound.map(|bound| Int::from_u64(width, bound)).filter(|int| int.to_u64() == bound);
    let range = fitting.map_or(Range::full(width), |most| Range::inclusive(Int::zero(width), most));
    IntFacts::from_range(range)
}
