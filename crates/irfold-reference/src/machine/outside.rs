//! Calls, and the other events at which the world outside sees the run or changes its memory.

use std::iter;

use irfold_ops::Opcode;
use irfold_rules::Scalar;

use super::{Flow, Machine};
use crate::choices::hash;
use crate::lane::{Lane, Stop};
use crate::program::{Register, Step};
use crate::trace::{Event, Exposure, Seen};
use crate::world::{CALLER, Callee, DATA, UNALIASED};
use crate::{int, pointer};

/// Which objects an event may touch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Nothing,
    /// Those that its operands point to. These do not escape.
    Operands,
    Escaped,
    /// Those that outlive the function.
    Lasting,
}

/// What an event does to the objects in its scope.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) scope: Scope,
    pub(super) reads: bool,
    pub(super) writes: bool,
}

impl Effect {
    pub(super) const NONE: Self = Self::reading(Scope::Nothing);

    const fn reading(scope: Scope) -> Self {
        Self { scope, reads: true, writes: false }
    }

    const fn writing(scope: Scope) -> Self {
        Self { scope, reads: true, writes: true }
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Machine<'_> {
    /// A number that depends on how many events there have been, and not on the way here.
    fn draw(&self, purpose: usize) -> u64 {
        hash((self.salt, self.trace.exposures.len(), purpose))
    }

    /// Records an event that shows `operands`, and lets it have its effect.
    pub(super) fn event(&mut self, event: Event, operands: &[Register], effect: Effect) {
        self.trace.seen.push(Seen::Event(event));
        let mut pointed = 0;
        for at in operands.iter().flat_map(|operand| operand.lanes()) {
            let (scalar, lane) = (self.program.scalars[at], &self.lanes[at]);
            pointed |= pointer::objects(scalar, lane);
            self.trace.seen.push(Seen::Value(scalar, lane.clone()));
        }
        let guided = self.guide.get(self.trace.exposures.len()).copied();
        let exposure = guided.unwrap_or_else(|| self.exposure(effect.scope, pointed));
        self.escaped = exposure.escaped;
        for object in members(exposure.touched) {
            if effect.reads {
                self.trace.seen.extend(self.memory.object(object).iter().cloned().map(Seen::Byte));
            }
            let random = self.draw(object);
            if effect.writes && random & 1 == 0 && self.memory.is_writable(object) {
                self.memory.scribble(object, random);
            }
        }
        self.trace.exposures.push(exposure);
    }

    fn exposure(&self, scope: Scope, pointed: u64) -> Exposure {
        if !self.uses_memory {
            return Exposure { escaped: 0, touched: 0 };
        }
        let mut escaped = self.escaped | if scope == Scope::Operands { 0 } else { pointed };
        // Code that can read an object can follow the pointers in it.
        let mut searched = if scope == Scope::Escaped { 0 } else { escaped };
        while let Some(object) = members(escaped & !searched).next() {
            searched |= 1 << object;
            escaped =
                self.memory.object(object).iter().fold(escaped, |set, byte| set | byte.objects());
        }
        let touched = match scope {
            Scope::Nothing => 0,
            Scope::Operands => pointed,
            Scope::Escaped => escaped,
            Scope::Lasting => 1 << DATA | 1 << CALLER | 1 << UNALIASED,
        };
        Exposure { escaped, touched }
    }

    /// Notes that the program may stop here, so that nothing later can take back what was seen.
    pub(super) fn commit(&mut self) {
        self.trace.committed = self.trace.seen.len();
    }

    pub(super) fn leave(&mut self, event: Event, operands: &[Register]) -> Flow {
        let scope = if event == Event::Hang { Scope::Nothing } else { Scope::Lasting };
        self.event(event, operands, Effect::reading(scope));
        Flow::End
    }

    pub(super) fn call(&mut self, step: &Step, callee: Callee) -> Result<Flow, Stop> {
        let argument =
            || step.operands.first().map_or(Lane::Unknown, |&first| self.lane(first, 0).clone());
        let result = match callee {
            Callee::Peek => {
                let place = self.locate(&argument(), 1, 1)?;
                self.memory.bytes(place, 1)[0].lane()
            }
            Callee::Scan => {
                let objects: Vec<_> = members(self.escaped).collect();
                let bytes = self.memory.object(objects[self.salt as usize % objects.len()]);
                let at = hash(self.salt) as usize % bytes.len().max(1);
                bytes.get(at).map_or(Lane::Unknown, |byte| byte.lane())
            }
            Callee::Pure | Callee::Spin | Callee::Raise => match (argument().defined()?, callee) {
                (value, _) if value % 4 != 3 => Lane::One(hash((self.salt, value)) & 7),
                (_, Callee::Spin) => return Ok(self.leave(Event::Hang, &[])),
                (_, Callee::Raise) => return Ok(self.unwind(step)),
                _ => return Err(Stop::Undefined),
            },
            _ => {
                let effect = match callee {
                    Callee::Show => Effect::NONE,
                    Callee::Poke => Effect::writing(Scope::Operands),
                    _ => Effect::writing(Scope::Escaped),
                };
                self.event(Event::Call(callee), &step.operands, effect);
                if matches!(callee, Callee::Use | Callee::Throw) {
                    self.commit();
                }
                match callee {
                    Callee::Exit => return Ok(Flow::End),
                    Callee::Throw if self.draw(0).is_multiple_of(3) => return Ok(self.unwind(step)),
                    _ => Lane::Unknown,
                }
            }
        };
        for (index, at) in step.result.lanes().enumerate() {
            self.trace.drew = true;
            let random = self.draw(index + 1);
            self.lanes[at] = match (callee, step.result.scalar) {
                (Callee::Show, _) if random >> 58 == 0 => Lane::Poison,
                (Callee::Show | Callee::Throw, Scalar::Int(bits)) => {
                    Lane::One(random & int::mask(bits))
                }
                _ => result.clone(),
            };
        }
        Ok(if step.opcode == Opcode::Invoke { Flow::To(step.blocks[0]) } else { Flow::Next })
    }

    fn unwind(&mut self, call: &Step) -> Flow {
        match call.opcode {
            Opcode::Invoke => Flow::To(call.blocks[1]),
            _ => self.leave(Event::Unwind, &[]),
        }
    }
}
