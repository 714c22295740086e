//! Runs a program on one set of inputs, and records what can be seen from outside.

use irfold::{Flags, Intrinsic, Opcode};
use irfold_rules::Scalar;

use super::choices::{Choices, hash};
use super::float::{self, Format};
use super::lane::{Lane, Stop};
use super::program::{Program, Promise, Slot, Step};
use super::{int, pointer};

/// How many blocks a run may enter. Simplifying keeps the edges, so both versions stop together.
const MAX_BLOCKS: u64 = 30;
/// Freezing poison of more bits than this has too many outcomes to go through.
const MAX_FROZEN_BITS: u32 = 8;

#[derive(Default)]
pub struct Trace {
    /// The lanes that were passed to calls or returned, each with the block that did so.
    pub seen: Vec<(usize, Scalar, Lane)>,
    /// How many of them no later undefined behaviour can take back.
    pub committed: usize,
    /// Why the run did not return.
    pub stop: Option<Stop>,
    /// Whether a call returned a value, which is drawn at random.
    drew: bool,
}

impl Trace {
    /// Whether the model knew all that was shown, and the parameters were the only inputs.
    pub fn is_complete(&self) -> bool {
        !self.drew
            && self.stop != Some(Stop::Unknown)
            && self.seen.iter().all(|(.., lane)| *lane != Lane::Unknown)
    }
}

pub struct Machine<'p> {
    program: &'p Program,
    lanes: Vec<Lane>,
    /// The values of a block's phis, until all have been read.
    arrivals: Vec<(usize, Lane)>,
    pub choices: Choices,
    pub trace: Trace,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, choices: Choices) -> Self {
        let lanes = program.lanes.clone();
        Self { program, lanes, arrivals: Vec::new(), choices, trace: Trace::default() }
    }

    /// `inputs` are the parameters' lanes. `salt` decides what calls return.
    pub fn run(&mut self, inputs: &[Lane], salt: u64) {
        self.trace.seen.clear();
        (self.trace.committed, self.trace.drew) = (0, false);
        self.lanes[..inputs.len()].clone_from_slice(inputs);
        self.trace.stop = self.walk(salt).err();
    }

    fn walk(&mut self, salt: u64) -> Result<(), Stop> {
        let program = self.program;
        for parameter in &program.parameters {
            self.keep(parameter.promise.as_ref(), parameter.slot)?;
        }
        let (mut from, mut block) = (0, 0);
        for moment in 0..MAX_BLOCKS {
            let moment = hash((salt, moment));
            let steps = &program.blocks[block];
            let phis = steps.iter().take_while(|step| step.opcode == Opcode::Phi).count();
            for phi in &steps[..phis] {
                let arm = phi.blocks.iter().position(|&source| source == from).unwrap_or_default();
                let lanes = self.lanes[phi.operands[arm].lanes()].iter().cloned();
                self.arrivals.extend(phi.result.lanes().zip(lanes));
            }
            for (at, lane) in self.arrivals.drain(..) {
                self.lanes[at] = lane;
            }
            from = block;
            for step in &steps[phis..] {
                self.choices.place = step.identity ^ moment;
                match step.opcode {
                    Opcode::Br | Opcode::Switch => block = self.successor(step)?,
                    Opcode::Ret => {
                        self.show(block, step);
                        return Ok(());
                    }
                    Opcode::Unreachable => return Err(Stop::Undefined),
                    Opcode::Call => self.call(block, step),
                    Opcode::Alloca => {}
                    Opcode::Intrinsic(Intrinsic::Assume) => {
                        if self.lane(step.operands[0], 0).defined()? == 0 {
                            return Err(Stop::Undefined);
                        }
                    }
                    _ => {
                        for index in 0..step.result.len {
                            self.lanes[step.result.start + index] = self.compute(step, index)?;
                        }
                    }
                }
                self.keep(step.promise.as_ref(), step.result)?;
            }
        }
        Err(Stop::TooLong)
    }

    /// Lane `index` of a vector. A scalar serves for every lane.
    fn lane(&self, slot: Slot, index: usize) -> &Lane {
        &self.lanes[slot.start + if slot.len == 1 { 0 } else { index }]
    }

    fn successor(&self, step: &Step) -> Result<usize, Stop> {
        let Some((&tested, cases)) = step.operands.split_first() else { return Ok(step.blocks[0]) };
        let value = self.lane(tested, 0).defined()?;
        let case = cases.iter().position(|&case| *self.lane(case, 0) == Lane::One(value));
        Ok(step.blocks[match step.opcode {
            Opcode::Br => usize::from(value == 0),
            _ => case.map_or(0, |case| case + 1),
        }])
    }

    fn show(&mut self, block: usize, step: &Step) {
        for slot in &step.operands {
            let lanes = self.lanes[slot.lanes()].iter();
            self.trace.seen.extend(lanes.map(|lane| (block, slot.scalar, lane.clone())));
        }
    }

    fn call(&mut self, block: usize, step: &Step) {
        self.show(block, step);
        if step.barrier {
            self.trace.committed = self.trace.seen.len();
        }
        for (index, at) in step.result.lanes().enumerate() {
            self.trace.drew = true;
            let random = hash((self.choices.place, index));
            self.lanes[at] = match (step.result.scalar, random >> 58) {
                (_, 0) => Lane::Poison,
                (Scalar::Int(bits), _) => Lane::One(random & int::mask(bits)),
                _ => Lane::Unknown,
            };
        }
    }

    /// Makes poison of the lanes that break `promise`.
    fn keep(&mut self, promise: Option<&Promise>, slot: Slot) -> Result<(), Stop> {
        let Some(promise) = promise else { return Ok(()) };
        let kept = |value: u64| match slot.scalar {
            Scalar::Int(bits) => promise.range.is_none_or(|(first, last)| {
                let distance = |to: u64| to.wrapping_sub(first) & int::mask(bits);
                distance(value) <= distance(last)
            }),
            Scalar::Float(bits) => !promise.excluded.intersects(Format(bits).class(value)),
            Scalar::Pointer(_) => {
                let address = pointer::address(value);
                address.is_multiple_of(promise.align) && (address != 0 || !promise.non_null)
            }
        };
        for lane in &mut self.lanes[slot.lanes()] {
            *lane = lane.then(|value| kept(value).then_some(value).into());
            if promise.defined {
                lane.defined()?;
            }
        }
        Ok(())
    }

    /// Lane `index` of the result of an instruction that has no effect.
    fn compute(&mut self, step: &Step, index: usize) -> Result<Lane, Stop> {
        let result = step.result;
        let at = |slot: Slot, index: u64| match self.lanes[slot.lanes()].get(index as usize) {
            Some(lane) => lane.clone(),
            None => Lane::Poison,
        };
        let (here, own) = (index as u64, |slot| self.lane(slot, index));
        Ok(match (step.opcode, &step.operands[..]) {
            (Opcode::Select, &[condition, yes, no]) => {
                let chosen =
                    own(condition).then(|holds| own(if holds == 1 { yes } else { no }).clone());
                let Scalar::Float(bits) = result.scalar else { return Ok(chosen) };
                chosen
                    .then(|value| Format(bits).flagged(step.flags, value, &mut self.choices).into())
            }
            (Opcode::Freeze, &[value]) => match own(value).clone() {
                Lane::Several(values) => Lane::One(self.choices.among(&values)),
                Lane::Poison if value.scalar.bits() > MAX_FROZEN_BITS => Lane::Unknown,
                Lane::Poison => Lane::One(self.choices.pick(1 << value.scalar.bits())),
                lane => lane,
            },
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
            (Opcode::ExtractValue, &[pair, field]) => {
                at(pair, own(field).defined()? * result.len as u64 + here)
            }
            (Opcode::InsertValue, &[pair, value, field]) => {
                let inside = own(field).defined()? == (index / value.len) as u64;
                if inside { at(value, (index % value.len) as u64) } else { at(pair, here) }
            }
            (Opcode::BitCast, &[value]) => self.regrouped(value, result.scalar.bits(), index),
            (Opcode::Load, &[address]) => match own(address) {
                Lane::Several(_) => return Err(Stop::Unknown),
                address => pointer::load(address.defined()?, result.scalar.bits())?,
            },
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
                let operands = [a, b, b].map(|slot| self.lane(slot, index % a.len));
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

    /// Part `index`, of `bits` bits, of the little-endian bits of `value`.
    fn regrouped(&self, value: Slot, bits: u32, index: usize) -> Lane {
        let (width, first) = (value.scalar.bits() as usize, index * bits as usize);
        if width == bits as usize {
            return self.lane(value, index).clone();
        }
        (0..bits as usize).fold(Lane::One(0), |sum, bit| {
            match self.lane(value, (first + bit) / width) {
                // The bits of an undef lane may depend on each other.
                Lane::Several(_) if sum != Lane::Poison => Lane::Unknown,
                lane => Lane::lift([&sum, lane, &Lane::One(0)], |[sum, lane, _]| {
                    Lane::One(sum | (lane >> ((first + bit) % width) & 1) << bit)
                }),
            }
        })
    }

    fn lanewise(&mut self, step: &Step, index: usize) -> Result<Lane, Stop> {
        let Step { opcode, flags, .. } = *step;
        let (from, to) = (step.operands[0].scalar, step.result.scalar);
        let operands = [0, 1, 2].map(|position| match step.operands.get(position) {
            Some(slot) => &self.lanes[slot.start + if slot.len == 1 { 0 } else { index }],
            None => &Lane::One(0),
        });
        if opcode.is_int_division() {
            int::check_division(opcode, from.bits(), operands[0], operands[1])?;
        }
        Ok(Lane::lift(operands, |values| match (from, to, opcode) {
            (Scalar::Int(from), Scalar::Int(to), _) => int::apply(opcode, flags, from, to, values),
            (Scalar::Pointer(from), Scalar::Int(to), _) => {
                int::apply(opcode, flags, from, to, values.map(pointer::address))
            }
            (.., Opcode::IntToPtr) => Lane::One(pointer::from_int(values[0])),
            (.., Opcode::GetElementPtr) if let [_, index] = step.operands[..] => {
                pointer::offset(flags, step.stride, index.scalar.bits(), values[0], values[1])
            }
            (.., Opcode::Intrinsic(Intrinsic::PtrMask)) => {
                Lane::One(values[0] & (values[1] | !int::mask(pointer::WIDTH)))
            }
            (Scalar::Pointer(_), ..) => Lane::Unknown,
            _ => float::apply(opcode, flags, (from, to), values, &mut self.choices),
        }))
    }
}
