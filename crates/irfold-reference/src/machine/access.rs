//! Loads, stores, atomic operations, copies and the lifetimes of slots.

use irfold_ops::{Intrinsic, Opcode};
use irfold_rules::Scalar;

use super::Machine;
use super::outside::{Effect, Scope};
use crate::lane::{Lane, Stop};
use crate::memory::{Byte, Place};
use crate::pointer;
use crate::program::{Access, Register, Step};
use crate::trace::{Event, Seen};
use crate::world::{FIRST_SLOT, POINTER_WIDTH, TABLE};

impl Machine<'_> {
    /// Where an access through `pointer` starts.
    pub(super) fn locate(&self, pointer: &Lane, size: u64, align: u64) -> Result<Place, Stop> {
        match pointer {
            Lane::Several(_) => Err(Stop::Unknown),
            _ => pointer::locate(&self.program.objects, pointer.defined()?, size, align),
        }
    }

    fn slot(&self, address: Register) -> Option<usize> {
        let object = pointer::object(self.lane(address, 0).defined().ok()?)?;
        (object >= FIRST_SLOT).then_some(object)
    }

    /// An `alloca` in a loop gives the same address each time, with nothing in it.
    pub(super) fn allocate(&mut self, address: Register) {
        if let Some(slot) = self.slot(address).filter(|_| self.uses_memory) {
            self.memory.set_alive(slot, !self.program.objects[slot].starts_dead);
        }
    }

    pub(super) fn mark(&mut self, marker: &Step, is_alive: bool) -> Result<(), Stop> {
        let &address = marker.operands.last().ok_or(Stop::Unknown)?;
        if let Some(slot) = self.slot(address) {
            self.memory.set_alive(slot, is_alive);
        }
        Ok(())
    }

    pub(super) fn access(&mut self, step: &Step, access: &Access) -> Result<(), Stop> {
        use Intrinsic::{MemCpy, MemMove, MemSet};
        let (address, stored) = match (step.opcode, &step.operands[..]) {
            (Opcode::Intrinsic(MemCpy | MemMove | MemSet), &[to, from, size, _]) => {
                return self.fill_or_copy(step.opcode, access, [to, from, size]);
            }
            (Opcode::Fence, _) => {
                self.synchronize(access, &[]);
                return Ok(());
            }
            (Opcode::Load, &[address]) => (address, None),
            (Opcode::Store, &[value, address])
            | (Opcode::AtomicRmw, &[address, value])
            | (Opcode::CmpXchg, &[address, _, value]) => (address, Some(value)),
            _ => return Err(Stop::Unknown),
        };
        let place = self.locate(self.lane(address, 0), access.size, access.aligns[0])?;
        if access.volatile {
            self.show_volatile(place, access.size, stored.is_some(), stored.as_slice());
        }
        if access.ordered && place.object != TABLE && self.escaped >> place.object & 1 == 1 {
            self.synchronize(access, stored.as_slice());
        }
        for (at, &offset) in step.result.lanes().zip(&access.offsets) {
            self.trace.drew |= place.object != TABLE;
            self.lanes[at] = self.memory.load(place.plus(offset), self.program.scalars[at]);
        }
        if step.opcode == Opcode::CmpXchg {
            // LangRef does not say what comparing with undef or poison does.
            let [found, expected] = [step.result, step.operands[1]]
                .map(|value| self.lanes[value.start].defined().or(Err(Stop::Unknown)));
            let is_equal = found? == expected?;
            self.lanes[step.result.start + 1] = Lane::One(is_equal.into());
            if !is_equal {
                return Ok(());
            }
        }
        let Some(stored) = stored else { return Ok(()) };
        // The padding of an aggregate becomes undef.
        self.memory.bytes_mut(place, access.size)?.fill(Byte::undef());
        stored.lanes().zip(&access.offsets).try_for_each(|(at, &offset)| {
            self.memory.store(place.plus(offset), self.program.scalars[at], &self.lanes[at])
        })
    }

    /// Another thread sees memory at a release, and its writes arrive at an acquire.
    fn synchronize(&mut self, access: &Access, stored: &[Register]) {
        let effect =
            Effect { scope: Scope::Escaped, reads: access.releases, writes: access.acquires };
        self.event(Event::Atomic, stored, effect);
    }

    fn show_volatile(&mut self, place: Place, size: u64, writes: bool, stored: &[Register]) {
        let event = if writes { Event::VolatileWrite } else { Event::VolatileRead };
        self.event(event, stored, Effect::NONE);
        // A slot may be split or moved, so its addresses say nothing.
        let start = self.program.objects[place.object].start;
        let address = if place.object < FIRST_SLOT { start + place.offset as u64 } else { 0 };
        let shown = |number| Seen::Value(Scalar::Int(POINTER_WIDTH), Lane::One(number));
        self.trace.seen.extend([address, size].map(shown));
        // LangRef lets a volatile store stop the program, and not a volatile load.
        if writes {
            self.commit();
        }
    }

    fn fill_or_copy(
        &mut self,
        opcode: Opcode,
        access: &Access,
        [to, from, size]: [Register; 3],
    ) -> Result<(), Stop> {
        let size = self.lane(size, 0).defined()?;
        if size == 0 {
            return Ok(());
        }
        let to = self.locate(self.lane(to, 0), size, access.aligns[0])?;
        let bytes = if opcode == Opcode::Intrinsic(Intrinsic::MemSet) {
            vec![Byte::new(self.lane(from, 0).clone()); size as usize]
        } else {
            let from = self.locate(self.lane(from, 0), size, access.aligns[1])?;
            let distance = from.offset.abs_diff(to.offset) as u64;
            let overlaps = from.object == to.object && (1..size).contains(&distance);
            if overlaps && opcode == Opcode::Intrinsic(Intrinsic::MemCpy) {
                return Err(Stop::Undefined);
            }
            self.memory.bytes(from, size).to_vec()
        };
        self.memory.bytes_mut(to, size)?.clone_from_slice(&bytes);
        if access.volatile {
            self.show_volatile(to, size, true, &[]);
        }
        Ok(())
    }
}
