//! The facts about operations that move or combine lanes.

use smallvec::SmallVec;

use super::facts::Fact;
use super::lanes::{Lane, MAX_LANES};
use super::transfer::truth;
use super::{Analysis, FloatFacts, IntFacts, KnownBits, Range};
use crate::ir::{
    ByteOrder, ConstId, Flags, FloatClass, Intrinsic, Op, Opcode, Signedness, TypeId, Value,
};
use crate::num::{Int, Width};

/// How many lane-by-lane operations the facts about one lane are followed through.
const MAX_DEPTH: u32 = 3;

impl Analysis<'_> {
    /// What is known of one lane, or `None` if it is poison.
    fn lane_fact(&mut self, lane: Lane, depth: u32) -> Option<Fact> {
        match self.trace(lane, MAX_LANES as usize) {
            Lane::Poison => None,
            Lane::Undef => Some(Fact::Unknown),
            Lane::Scalar(scalar) => Some(self.value_fact(scalar)),
            Lane::Of(vector, index) => {
                let own = self.def(vector).filter(|_| depth > 0 && self.spend(1));
                let own =
                    own.map_or(Fact::Unknown, |op| self.computed_lane_fact(op, index, depth - 1));
                Some(own.meet(&self.value_fact(vector)))
            }
        }
    }

    fn int_lane_facts(&mut self, operand: Value, index: u32, depth: u32) -> IntFacts {
        if !self.types().is_vector(self.type_of(operand)) {
            return self.int_facts(operand);
        }
        let fact = self.lane_fact(Lane::Of(operand, index), depth);
        int_fact(fact, self.width_of(operand))
    }

    /// What is known of lane `index` of `op`, from the lanes that it is computed from.
    fn computed_lane_fact(&mut self, op: Op<'_>, index: u32, depth: u32) -> Fact {
        let is_int = |this: &Self, ty| this.types().int_width(ty).is_some();
        let on_ints = op.operands.iter().all(|&operand| is_int(self, self.type_of(operand)));
        let lane = |this: &mut Self, operand| this.lane_fact(Lane::Of(operand, index), depth);
        match (op.opcode, op.operands, self.types().int_width(op.ty)) {
            (Opcode::BitCast, &[source], Some(width)) if on_ints => {
                self.regrouped_facts(source, width, Some(index), depth).into()
            }
            (Opcode::ExtractValue, &[call, field], _) if self.is_zero(field) => {
                let plain = self.checked_result(call);
                plain.map_or(Fact::Unknown, |plain| self.computed_lane_fact(plain, index, depth))
            }
            (Opcode::Select, &[_, a, b], _) if op.flags.is_empty() => {
                join([lane(self, a), lane(self, b)]).unwrap_or(Fact::Unknown)
            }
            (Opcode::ICmp(predicate), &[a, b], _) if on_ints => {
                let [a, b] = [a, b].map(|operand| self.int_lane_facts(operand, index, depth));
                truth(IntFacts::compare(predicate, &a, &b)).into()
            }
            (Opcode::FCmp(predicate), &[a, b], _) => {
                let ops = self.float_ops(self.type_of(a));
                let [a, b] = [a, b].map(|operand| float_fact(lane(self, operand)).under(op.flags));
                truth(ops.and_then(|ops| ops.compare(predicate, a, b))).into()
            }
            (Opcode::Select | Opcode::Freeze, ..) => Fact::Unknown,
            (opcode, ..) if !opcode.is_lanewise() => Fact::Unknown,
            (opcode, operands, Some(width)) if on_ints => {
                let facts: SmallVec<[IntFacts; 3]> = operands
                    .iter()
                    .map(|&operand| self.int_lane_facts(operand, index, depth))
                    .collect();
                let facts: SmallVec<[&IntFacts; 3]> = facts.iter().collect();
                let result = IntFacts::apply(opcode, op.flags, width, &facts);
                let parity =
                    self.parity_facts(op, |this, step| this.int_lane_facts(step, index, depth));
                parity.map(|parity| parity.meet(&result)).unwrap_or(result).into()
            }
            _ => self.float_arithmetic_facts(op, &mut |this, a| float_fact(lane(this, a))).into(),
        }
    }

    /// The constant that lane `index` of `op` is known to be, or poison.
    pub(crate) fn known_lane(&mut self, op: Op<'_>, index: u32) -> Option<ConstId> {
        let scalar = self.types().scalar(op.ty);
        let is_poison = |this: &mut Self, &operand: &Value| {
            operand.is_const() && this.lane_before(operand, index) == Some(Lane::Poison)
        };
        let poisoned = op.opcode.propagates_poison()
            && op.operands.iter().any(|operand| is_poison(self, operand));
        match (!poisoned).then(|| self.computed_lane_fact(op, index, 1)) {
            Some(Fact::Unknown) => None,
            Some(Fact::Int(facts)) if !facts.is_empty() => {
                Some(self.folder.pool.int(scalar, facts.as_constant()?.clone()))
            }
            Some(Fact::Float(facts)) if !facts.is_empty() => {
                let value = facts.as_constant(self.types().float_format(scalar)?)?;
                Some(self.pool_mut().float(scalar, value))
            }
            _ => Some(self.pool_mut().poison(scalar)),
        }
    }

    /// What is known of the result of an operation each of whose lanes is a lane of an operand.
    /// `None` if all are poison.
    fn moved_fact(&mut self, op: Op<'_>) -> Option<Fact> {
        use Intrinsic::*;
        let lanes = self.types().lanes(op.ty).filter(|lanes| !lanes.scalable);
        let few_lanes = lanes.map(|lanes| lanes.count).filter(|&count| count <= MAX_LANES);
        let sources = match (op.opcode, op.operands) {
            (Opcode::ExtractElement, &[vector, at]) => match self.lane_index(at) {
                Some(index) => return self.lane_fact(Lane::Of(vector, index), MAX_DEPTH),
                None => &op.operands[..1],
            },
            (Opcode::InsertElement, &[base, scalar, at]) => {
                let all = join([self.whole_fact(base), self.whole_fact(scalar)]);
                // The lanes of which nothing is known may all have been overwritten by now.
                let own = self.whole_fact(scalar).filter(|own| !own.is_unknown());
                return match (few_lanes, self.lane_index(at)) {
                    (Some(count), Some(at)) if own.is_some() && all == Some(Fact::Unknown) => {
                        let rest = (0..count).rev().filter(|&index| index != at);
                        let rest = rest.map(|index| self.lane_fact(Lane::Of(base, index), 1));
                        join(std::iter::once(own).chain(rest))
                    }
                    _ => all,
                };
            }
            (Opcode::ShuffleVector, &[_, _, mask]) => {
                let is_splat = mask.as_const().and_then(|c| self.pool_mut().uniform_element(c));
                if let Some(count) = is_splat.map(|_| 1).or(few_lanes) {
                    return join((0..count).map(|index| {
                        let lane = self.shuffled_lane(op, index).unwrap_or(Lane::Undef);
                        self.lane_fact(lane, MAX_DEPTH)
                    }));
                }
                if mask.as_const().is_none_or(|mask| self.mask_gives_undef(mask)) {
                    return Some(Fact::Unknown);
                }
                &op.operands[..2]
            }
            (Opcode::Intrinsic(intrinsic), operands) => match intrinsic {
                VectorReverse | VpReverse | VectorExtract | ReduceSMax | ReduceSMin
                | ReduceUMax | ReduceUMin => &operands[..1],
                VectorSplice | VectorSpliceLeft | VectorSpliceRight | VectorInsert => {
                    &operands[..2]
                }
                VectorInterleave2 | VectorInterleave3 | VectorInterleave4 | VectorInterleave5
                | VectorInterleave6 | VectorInterleave7 | VectorInterleave8 => operands,
                _ => return Some(Fact::Unknown),
            },
            _ => return Some(Fact::Unknown),
        };
        join(sources.iter().map(|&source| self.whole_fact(source)))
    }

    fn whole_fact(&mut self, value: Value) -> Option<Fact> {
        (!self.is_poison(value)).then(|| self.value_fact(value))
    }

    /// The facts about a float that an operation on whole vectors gives.
    pub(super) fn float_lane_facts(&mut self, op: Op<'_>) -> FloatFacts {
        use Intrinsic::*;
        match (op.opcode, op.operands) {
            (
                Opcode::Intrinsic(ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum),
                &[a],
            ) => {
                let lanes = self.float_facts(a);
                let lanes = match lanes.can_be(FloatClass::NAN) {
                    true => lanes.join(FloatFacts::of(FloatClass::NAN)),
                    false => lanes,
                };
                self.float_ops(op.ty).map_or(FloatFacts::UNKNOWN, |ops| ops.write(ops.read(lanes)))
            }
            _ => float_fact(self.moved_fact(op)),
        }
    }

    /// The facts about `extractelement`, `insertelement`, `shufflevector`, a `bitcast` of integers,
    /// or an intrinsic that is not lane by lane, such as a reduction or `vscale`.
    #[cold]
    pub(super) fn lane_op_facts(&mut self, op: Op<'_>, width: Width) -> IntFacts {
        use Intrinsic::*;
        let up_to = |bound: Option<u64>| at_most(width, bound);
        match (op.opcode, op.operands) {
            (Opcode::BitCast, &[source]) => self.regrouped_facts(source, width, None, 1),
            (Opcode::Intrinsic(ReduceAdd), _) => self.reduced_facts(op, Opcode::Add),
            (Opcode::Intrinsic(ReduceMul), _) => self.reduced_facts(op, Opcode::Mul),
            (Opcode::Intrinsic(ReduceAnd), _) => self.reduced_facts(op, Opcode::And),
            (Opcode::Intrinsic(ReduceOr), _) => self.reduced_facts(op, Opcode::Or),
            (Opcode::Intrinsic(ReduceXor), _) => self.reduced_facts(op, Opcode::Xor),
            (Opcode::Intrinsic(VScale), _) => self.vscale_facts(width),
            (Opcode::Intrinsic(StepVector), _) => up_to(self.most_lanes(op.ty).map(|n| n - 1)),
            (Opcode::Intrinsic(CttzElts), &[a, _]) => up_to(self.most_lanes(self.type_of(a))),
            (Opcode::Intrinsic(GetVectorLength), &[count, factor, scalable]) => {
                let scale = if self.is_zero(scalable) { Some(1) } else { self.most_vscale() };
                let lanes =
                    self.lane_index(factor).zip(scale).map(|(n, scale)| u64::from(n) * scale);
                up_to(lanes).meet(&up_to(self.int_facts(count).max(Signedness::Unsigned).to_u64()))
            }
            _ => int_fact(self.moved_fact(op), width),
        }
    }

    fn most_vscale(&self) -> Option<u64> {
        Some(self.folder.caller.vscale_range.1.into()).filter(|&most| most != 0)
    }

    /// A bound on the number of lanes in a vector of type `ty`.
    pub(crate) fn most_lanes(&self, ty: TypeId) -> Option<u64> {
        let lanes = self.types().lanes(ty)?;
        Some(u64::from(lanes.count) * if lanes.scalable { self.most_vscale()? } else { 1 })
    }

    /// A `vscale` too great for `width` gives poison.
    fn vscale_facts(&self, width: Width) -> IntFacts {
        let (least, _) = self.folder.caller.vscale_range;
        let below = at_most(width, Some(u64::from(least.max(1)) - 1));
        let facts = at_most(width, self.most_vscale()).within(&below.range().complement());
        let is_power_of_two = least > 0 && self.pool().version.vscale_range_is_of_powers_of_two();
        if is_power_of_two { facts.with_single_bit() } else { facts }
    }

    /// The facts about a `reduction`, which combines all the lanes of a vector by `operator`.
    fn reduced_facts(&mut self, reduction: Op<'_>, operator: Opcode) -> IntFacts {
        let vector = reduction.operands[0];
        let lane = self.int_facts(vector);
        let combine = |a: &IntFacts, b: &IntFacts| {
            IntFacts::apply(operator, Flags::NONE, lane.width(), &[a, b])
        };
        match self.types().element_count(self.type_of(vector)) {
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
        &mut self,
        source: Value,
        width: Width,
        only: Option<u32>,
        depth: u32,
    ) -> IntFacts {
        let ty = self.type_of(source);
        let Some(from) = self.types().int_width(ty) else { return IntFacts::unknown(width) };
        let (narrow, wide) = (from.bits().min(width.bits()), from.bits().max(width.bits()));
        let ratio = wide / narrow;
        if wide % narrow != 0 || ratio > MAX_LANES {
            return IntFacts::unknown(width);
        }
        let big_endian = self.pool().layout.byte_order == ByteOrder::Big;
        let offset = |part: u32| narrow * if big_endian { ratio - 1 - part } else { part };
        // Lane `index` of the source; or any lane, if which one is not known.
        let read = |this: &mut Self, index: Option<u32>| match index {
            Some(index) => this.int_lane_facts(source, index, depth),
            None => this.int_facts(source),
        };
        if ratio == 1 {
            return read(self, only);
        }
        if from.bits() == wide {
            let whole = read(self, only.map(|index| index / ratio));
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
        let count = self.types().element_count(ty).filter(|&count| count <= MAX_LANES.into());
        let groups = match (only, count) {
            (None, Some(count)) => (0..count as u32 / ratio).map(Some).collect(),
            _ => SmallVec::<[_; 8]>::from_elem(only, 1),
        };
        let groups = groups.into_iter().map(|group| {
            let (mut zeros, mut ones, mut non_zero) = (Int::zero(width), Int::zero(width), false);
            for part in 0..ratio {
                let facts =
                    read(self, group.and_then(|group| group.checked_mul(ratio)?.checked_add(part)));
                zeros = zeros.insert_bits(offset(part), facts.bits().zeros());
                ones = ones.insert_bits(offset(part), facts.bits().ones());
                non_zero |= facts.is_non_zero();
            }
            let facts = IntFacts::from_bits(KnownBits::from_masks(zeros, ones));
            if non_zero { facts.without_zero() } else { facts }
        });
        groups.reduce(|a, b| a.join(&b)).unwrap_or(IntFacts::unknown(width))
    }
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

fn int_fact(fact: Option<Fact>, width: Width) -> IntFacts {
    if let Some(Fact::Int(facts)) = fact { facts } else { IntFacts::unknown(width) }
}

fn float_fact(fact: Option<Fact>) -> FloatFacts {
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
