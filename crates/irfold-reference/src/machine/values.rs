//! The instructions that only compute a value.

use irfold_ops::{Flags, Intrinsic, Opcode};
use irfold_rules::Scalar;

use super::Machine;
use crate::float::{self, Format};
use crate::lane::{Lane, Stop};
use crate::program::{Detail, Register, Step};
use crate::world::POINTER_WIDTH;
use crate::{int, pointer};

/// Freezing poison of more bits than this has too many outcomes to go through.
const MAX_FROZEN_BITS: u32 = 8;

impl Machine<'_> {
    /// Lane `index` of the result of an instruction that has no effect.
    pub(super) fn compute(&mut self, step: &Step, index: usize) -> Result<Lane, Stop> {
        let result = step.result;
        let at = |register: Register, index: u64| match self.lanes[register.lanes()]
            .get(index as usize)
        {
            Some(lane) => lane.clone(),
            None => Lane::Poison,
        };
        let (here, own) = (index as u64, |register| self.lane(register, index));
        Ok(match (step.opcode, &step.operands[..]) {
            (Opcode::Select, &[condition, yes, no]) => {
                let chosen =
                    own(condition).then(|holds| own(if holds == 1 { yes } else { no }).clone());
                let Scalar::Float(bits) = result.scalar else { return Ok(chosen) };
                chosen
                    .then(|value| Format(bits).flagged(step.flags, value, &mut self.choices).into())
            }
            (Opcode::Freeze, &[value]) => {
                let (lane, bits) =
                    (own(value).clone(), self.program.scalars[value.start + index].bits());
                let mut settle = |value: u64, open: u64| match open.count_ones() {
                    count @ ..=MAX_FROZEN_BITS => {
                        let picked = [self.choices.pick(1 << count), open, 0];
                        let deposit = Opcode::Intrinsic(Intrinsic::PDep);
                        int::apply(deposit, Flags::NONE, bits, bits, picked)
                            .then(|bits| Lane::One(value | bits))
                    }
                    _ => Lane::Unknown,
                };
                match lane {
                    Lane::Partial { value, undef } => settle(value, undef),
                    Lane::Poison => settle(0, int::mask(bits)),
                    Lane::Several(values) => Lane::One(self.choices.among(&values)),
                    lane => lane,
                }
            }
            (Opcode::ExtractElement, &[vector, place]) => {
                own(place).then(|place| at(vector, place))
            }
            (Opcode::InsertElement, &[vector, element, place]) => match *own(place) {
                Lane::Several(ref places) if places.iter().all(|&at| at < result.len as u64) => {
                    Lane::Unknown
                }
                ref place => place.then(|place| match place {
                    _ if place >= result.len as u64 => Lane::Poison,
                    _ => own(if place == here { element } else { vector }).clone(),
                }),
            },
            (Opcode::ShuffleVector, &[a, b, mask]) => own(mask).then(|source| {
                source.checked_sub(a.len as u64).map_or_else(|| at(a, source), |rest| at(b, rest))
            }),
            (Opcode::ExtractValue, &[whole]) if let Detail::Member(first) = step.detail => {
                at(whole, (first + index) as u64)
            }
            (Opcode::InsertValue, &[whole, member]) if let Detail::Member(first) = step.detail => {
                match index.checked_sub(first).filter(|&inside| inside < member.len) {
                    Some(inside) => at(member, inside as u64),
                    None => at(whole, here),
                }
            }
            (Opcode::BitCast, &[value]) => self.regrouped(value, result, index),
            (Opcode::GetElementPtr, [base, indices @ ..])
                if let Detail::Strides(strides) = &step.detail =>
            {
                indices.iter().zip(strides).fold(own(*base).clone(), |base, (&index, &stride)| {
                    Lane::lift([&base, own(index), &Lane::One(0)], |[base, count, _]| {
                        let objects = &self.program.objects;
                        pointer::offset(
                            objects,
                            step.flags,
                            stride,
                            index.scalar.bits(),
                            base,
                            count,
                        )
                    })
                })
            }
            (Opcode::Intrinsic(Intrinsic::VectorReverse), &[vector]) => {
                at(vector, (vector.len - 1 - index) as u64)
            }
            (Opcode::Intrinsic(intrinsic), &[vector])
                if let Some(opcode) = int::reducer(intrinsic) =>
            {
                let bits = result.scalar.bits();
                let combine = |sum: Lane, lane| {
                    let apply = |values| int::apply(opcode, Flags::NONE, bits, bits, values);
                    Lane::lift([&sum, lane, &Lane::One(0)], apply)
                };
                self.lanes[vector.lanes()][1..].iter().fold(at(vector, 0), combine)
            }
            (Opcode::Intrinsic(intrinsic), &[a, b]) if result.len == 2 * a.len => {
                let operands = [a, b, b].map(|register| self.lane(register, index % a.len));
                Lane::lift([operands[0], operands[1], &Lane::One(0)], |[x, y, _]| {
                    let pair = int::checked(intrinsic, a.scalar.bits(), x, y);
                    pair.map_or(Lane::Unknown, |pair| Lane::One(pair[index / a.len]))
                })
            }
            (opcode, operands) if opcode.is_lanewise() && operands.len() <= 3 => {
                self.lanewise(step, index)?
            }
            _ => Lane::Unknown,
        })
    }

    /// Lane `index` of `result`, which is `value` as if stored and loaded with another type.
    fn regrouped(&self, value: Register, result: Register, index: usize) -> Lane {
        let (width, bits) = (value.scalar.bits() as usize, result.scalar.bits() as usize);
        if width == bits {
            return self.lane(value, index).clone();
        }
        let rank = |index, len| if self.program.is_big_endian { len - 1 - index } else { index };
        let mut sum = Some((0, 0));
        for bit in 0..bits {
            let source = rank(index, result.len) * bits + bit;
            let lane = self.lane(value, rank(source / width, value.len));
            if *lane == Lane::Poison {
                return Lane::Poison;
            }
            let moved = |bits: u64| (bits >> (source % width) & 1) << bit;
            sum = sum
                .zip(lane.bits())
                .map(|((sum, open), (value, undef))| (sum | moved(value), open | moved(undef)));
        }
        sum.map_or(Lane::Unknown, |(value, undef)| Lane::with_undef_bits(value, undef))
    }

    fn lanewise(&mut self, step: &Step, index: usize) -> Result<Lane, Stop> {
        let Step { opcode, flags, .. } = *step;
        let (from, to) = (step.operands[0].scalar, step.result.scalar);
        let operands = [0, 1, 2].map(|position| match step.operands.get(position) {
            Some(register) => {
                &self.lanes[register.start + if register.len == 1 { 0 } else { index }]
            }
            None => &Lane::One(0),
        });
        if let (Scalar::Int(from), Scalar::Int(to)) = (from, to) {
            return int::evaluate(opcode, flags, (from, to), operands);
        }
        Ok(Lane::lift(operands, |values| match (from, to, opcode) {
            (Scalar::Pointer(from), Scalar::Int(to), _) => {
                int::apply(opcode, flags, from, to, values.map(pointer::address))
            }
            (.., Opcode::IntToPtr) => Lane::One(pointer::from_int(values[0])),
            (.., Opcode::Intrinsic(Intrinsic::PtrMask)) => {
                Lane::One(values[0] & (values[1] | !int::mask(POINTER_WIDTH)))
            }
            (Scalar::Pointer(_), ..) => Lane::Unknown,
            _ => float::apply(opcode, flags, (from, to), values, &mut self.choices),
        }))
    }
}
