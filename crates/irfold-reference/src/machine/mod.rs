//! Runs a program on one set of inputs. This file has the control flow.

mod access;
mod outside;
mod values;

use irfold_ops::{Intrinsic, Opcode};
use irfold_rules::Scalar;

use crate::choices::{Choices, hash};
use crate::float::Format;
use crate::lane::{Lane, Stop};
use crate::memory::Memory;
use crate::program::{Detail, Program, Promise, Register, Step};
use crate::trace::{Event, Exposure, Trace};
use crate::world::{CALLER, DATA};
use crate::{int, pointer};

/// How many blocks a run may enter.
const MAX_BLOCKS: usize = 32;

/// Where control goes after a step.
enum Flow {
    Next,
    To(usize),
    /// Out of the function, or nowhere ever again.
    End,
}

/// A run that comes back to the same state, with no event or choice on the way, never ends.
#[derive(PartialEq)]
struct State {
    /// The block that was left, the one that is entered, and the numbers of events and of choices.
    progress: [usize; 4],
    lanes: Vec<Lane>,
    memory: Memory,
}

pub struct Machine<'p> {
    program: &'p Program,
    /// Without it, `memory` is left empty.
    uses_memory: bool,
    /// Decides what the world outside does in this run.
    salt: u64,
    lanes: Vec<Lane>,
    /// The values of a block's phis, until all have been read.
    arrivals: Vec<(usize, Lane)>,
    /// How often each block has been entered.
    visits: Vec<u32>,
    memory: Memory,
    /// The set of objects that code outside the function has a pointer to.
    escaped: u64,
    /// The exposures of the run that this one is compared with.
    guide: Vec<Exposure>,
    pub choices: Choices,
    pub trace: Trace,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, uses_memory: bool, choices: Choices) -> Self {
        Self {
            program,
            uses_memory,
            salt: 0,
            lanes: program.lanes.clone(),
            arrivals: Vec::new(),
            visits: vec![0; program.blocks.len()],
            memory: Memory::default(),
            escaped: 0,
            guide: Vec::new(),
            choices,
            trace: Trace::default(),
        }
    }

    /// `inputs` are the parameters' lanes. `salt` decides what the world outside does.
    pub fn run(&mut self, inputs: &[Lane], salt: u64) {
        self.run_within(MAX_BLOCKS, inputs, salt);
    }

    /// As [`Self::run`], in a world that does just what it did in the run of `old`. A pointer that
    /// has taken the place of an undef does not let it touch more.
    pub fn run_after(&mut self, old: &Trace, inputs: &[Lane], salt: u64) {
        self.guide.clone_from(&old.exposures);
        self.run_within(if old.stop.is_some() { MAX_BLOCKS } else { 2 * MAX_BLOCKS }, inputs, salt);
    }

    fn run_within(&mut self, blocks: usize, inputs: &[Lane], salt: u64) {
        self.trace.clear();
        self.visits.fill(0);
        (self.salt, self.escaped) = (salt, 1 << DATA | 1 << CALLER);
        if self.uses_memory {
            self.memory.reset(&self.program.objects, self.program.is_big_endian, salt);
        }
        self.lanes[..inputs.len()].clone_from_slice(inputs);
        self.trace.stop = self.walk(blocks).err();
    }

    fn walk(&mut self, blocks: usize) -> Result<(), Stop> {
        for parameter in &self.program.parameters {
            self.keep(parameter.promise.as_ref(), parameter.register)?;
        }
        let (mut from, mut block, mut earlier) = (0, 0, None::<State>);
        for entered in 0..blocks {
            let progress = [from, block, self.trace.exposures.len(), self.choices.made()];
            let state =
                || State { progress, lanes: self.lanes.clone(), memory: self.memory.clone() };
            if entered == MAX_BLOCKS / 2 {
                earlier = Some(state());
            } else if earlier
                .as_ref()
                .is_some_and(|old| old.progress == progress && *old == state())
            {
                self.leave(Event::Hang, &[]);
                return Ok(());
            }
            let Flow::To(next) = self.block(from, block)? else { return Ok(()) };
            (from, block) = (block, next);
        }
        Err(Stop::TooLong)
    }

    fn block(&mut self, from: usize, block: usize) -> Result<Flow, Stop> {
        let steps = &self.program.blocks[block];
        let (phis, rest) = steps.split_at(steps.partition_point(|step| step.opcode == Opcode::Phi));
        for phi in phis {
            let edge = phi.blocks.iter().position(|&source| source == from).unwrap_or_default();
            let lanes = self.lanes[phi.operands[edge].lanes()].iter().cloned();
            self.arrivals.extend(phi.result.lanes().zip(lanes));
        }
        for (at, lane) in self.arrivals.drain(..) {
            self.lanes[at] = lane;
        }
        self.visits[block] += 1;
        for step in rest {
            self.choices.place = hash((step.identity, self.salt, self.visits[block]));
            match self.step(step)? {
                Flow::Next => self.keep(step.promise.as_ref(), step.result)?,
                flow => return Ok(flow),
            }
        }
        unreachable!("a block ends with a terminator")
    }

    fn step(&mut self, step: &Step) -> Result<Flow, Stop> {
        match (step.opcode, &step.detail) {
            (_, &Detail::Call(callee)) => return self.call(step, callee),
            (_, Detail::Access(access)) => self.access(step, access)?,
            (Opcode::Br | Opcode::Switch, _) => return self.successor(step).map(Flow::To),
            (Opcode::Ret, _) => return Ok(self.leave(Event::Return, &step.operands)),
            (Opcode::Resume, _) => return Ok(self.leave(Event::Unwind, &[])),
            (Opcode::Unreachable, _) => return Err(Stop::Undefined),
            (Opcode::LandingPad, _) => self.lanes[step.result.lanes()].fill(Lane::One(1)),
            (Opcode::Alloca, _) => self.allocate(step.result),
            (Opcode::Intrinsic(Intrinsic::LifetimeStart), _) => self.mark(step, true)?,
            (Opcode::Intrinsic(Intrinsic::LifetimeEnd), _) => self.mark(step, false)?,
            (Opcode::Intrinsic(Intrinsic::Assume), _) => {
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
        Ok(Flow::Next)
    }

    /// Lane `index` of a vector. A scalar serves for every lane.
    fn lane(&self, register: Register, index: usize) -> &Lane {
        &self.lanes[register.start + if register.len == 1 { 0 } else { index }]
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

    /// Makes poison of the lanes that break `promise`.
    fn keep(&mut self, promise: Option<&Promise>, register: Register) -> Result<(), Stop> {
        let Some(promise) = promise else { return Ok(()) };
        let kept = |value: u64| match register.scalar {
            Scalar::Int(bits) => {
                let holds = |&(first, last): &(u64, u64)| {
                    let distance = |to: u64| to.wrapping_sub(first) & int::mask(bits);
                    distance(value) <= distance(last)
                };
                promise.ranges.is_empty() || promise.ranges.iter().any(holds)
            }
            Scalar::Float(bits) => !promise.excluded.intersects(Format(bits).class(value)),
            Scalar::Pointer(_) => {
                let address = pointer::address(value);
                address.is_multiple_of(promise.align) && (address != 0 || !promise.non_null)
            }
        };
        for lane in &mut self.lanes[register.lanes()] {
            if promise.defined {
                lane.defined()?;
            }
            *lane = lane.then(|value| kept(value).then_some(value).into());
            if promise.defined && *lane == Lane::Poison {
                return Err(Stop::Undefined);
            }
        }
        Ok(())
    }
}
