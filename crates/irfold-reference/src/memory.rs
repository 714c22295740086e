//! What the objects hold. Each byte is poison, undef or part of a pointer on its own.

use irfold_rules::Scalar;

use crate::choices::hash;
use crate::lane::{Lane, Stop};
use crate::pointer;
use crate::world::{DATA, FIRST_SLOT, Object, TABLE, TABLE_CONTENTS};

const BYTE: Scalar = Scalar::Int(8);

/// One byte of a lane that was stored. It keeps the whole lane, so a load of the same bytes gets
/// back a pointer's provenance, and all the values that an undef may have.
#[derive(Clone, Debug, PartialEq)]
pub struct Byte {
    whole: Lane,
    scalar: Scalar,
    /// Which of the lane's bytes it is, from the least significant.
    index: u32,
}

impl Byte {
    pub fn new(lane: Lane) -> Self {
        Self { whole: lane, scalar: BYTE, index: 0 }
    }

    pub fn undef() -> Self {
        Self::new(Lane::undef(BYTE))
    }

    /// What a load of this byte alone gives. LangRef leaves that open for part of an `i3`.
    pub fn lane(&self) -> Lane {
        let part = |bits: u64| bits >> (8 * self.index) & 0xff;
        match self.whole {
            Lane::Poison => Lane::Poison,
            _ if !self.scalar.bits().is_multiple_of(8) => Lane::Unknown,
            Lane::Partial { value, undef } => Lane::with_undef_bits(part(value), part(undef)),
            ref whole => whole.then(|value| Lane::One(part(value))),
        }
    }

    /// The objects that it may be part of a pointer to.
    pub fn objects(&self) -> u64 {
        pointer::objects(self.scalar, &self.whole)
    }

    pub fn is_refined_by(&self, new: &Self) -> bool {
        let is_same_part = (self.scalar, self.index) == (new.scalar, new.index);
        if is_same_part && self.whole.is_refined_by(&new.whole, self.scalar) {
            return true;
        }
        // Any other difference shows in the bits, but for lost provenance and for part of an `i3`.
        let is_odd = |byte: &Self| !byte.scalar.bits().is_multiple_of(8);
        let bits_tell = self.objects() == 0 && !(is_same_part && is_odd(self));
        new.whole == Lane::Unknown || bits_tell && self.lane().is_refined_by(&new.lane(), BYTE)
    }
}

/// A byte of an object.
#[derive(Clone, Copy)]
pub struct Place {
    pub object: usize,
    pub offset: usize,
}

impl Place {
    pub fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes as usize, ..self }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Memory {
    contents: Vec<Vec<Byte>>,
    /// The set of slots that are outside their lifetimes.
    dead: u64,
    is_big_endian: bool,
}

impl Memory {
    /// Starts a run. `salt` decides what the caller has left in the objects that it can write.
    pub fn reset(&mut self, objects: &[Object], is_big_endian: bool, salt: u64) {
        self.contents.resize(objects.len(), Vec::new());
        (self.dead, self.is_big_endian) = (0, is_big_endian);
        for (index, object) in objects.iter().enumerate() {
            self.contents[index].resize(object.size as usize, Byte::undef());
            match index {
                TABLE => {
                    let bytes = TABLE_CONTENTS.map(|byte| Byte::new(Lane::One(byte.into())));
                    self.contents[TABLE].clone_from_slice(&bytes);
                }
                DATA..FIRST_SLOT => self.scribble(index, salt),
                _ => self.set_alive(index, !object.starts_dead),
            }
        }
    }

    /// A slot that comes to life holds undef. A load from a dead one gives poison.
    pub fn set_alive(&mut self, slot: usize, is_alive: bool) {
        self.dead = self.dead & !(1 << slot) | u64::from(!is_alive) << slot;
        self.contents[slot].fill(if is_alive { Byte::undef() } else { Byte::new(Lane::Poison) });
    }

    pub fn is_writable(&self, object: usize) -> bool {
        object != TABLE && self.dead >> object & 1 == 0
    }

    /// Fills an object with numbers, as code outside the function might. Most are small.
    pub fn scribble(&mut self, object: usize, salt: u64) {
        let random = hash((salt, object));
        let mask = if random >> 62 == 0 { 0xff } else { 3 };
        for (at, byte) in self.contents[object].iter_mut().enumerate() {
            *byte = Byte::new(Lane::One(random.rotate_right(7 * at as u32) & mask));
        }
    }

    pub fn object(&self, object: usize) -> &[Byte] {
        &self.contents[object]
    }

    pub fn bytes(&self, place: Place, size: u64) -> &[Byte] {
        &self.contents[place.object][place.offset..][..size as usize]
    }

    pub fn bytes_mut(&mut self, place: Place, size: u64) -> Result<&mut [Byte], Stop> {
        if !self.is_writable(place.object) {
            return Err(Stop::Undefined);
        }
        Ok(&mut self.contents[place.object][place.offset..][..size as usize])
    }

    /// The significance of each byte of a `scalar`, in the order of their addresses.
    fn order(&self, scalar: Scalar) -> impl Iterator<Item = u32> + Clone + use<> {
        let (size, is_big_endian) = (scalar.bits().div_ceil(8), self.is_big_endian);
        (0..size).map(move |at| if is_big_endian { size - 1 - at } else { at })
    }

    pub fn store(&mut self, place: Place, scalar: Scalar, lane: &Lane) -> Result<(), Stop> {
        let order = self.order(scalar);
        for (index, byte) in order.zip(self.bytes_mut(place, scalar.bits().div_ceil(8).into())?) {
            *byte = Byte { whole: lane.clone(), scalar, index };
        }
        Ok(())
    }

    /// A pointer that is made of other bytes than one pointer's has no provenance.
    pub fn load(&self, place: Place, scalar: Scalar) -> Lane {
        let bytes = self.bytes(place, scalar.bits().div_ceil(8).into());
        let (mut parts, first) = (self.order(scalar).zip(bytes), &bytes[0]);
        let is_part_of_first = |(index, byte): (u32, &Byte)| {
            byte.index == index && byte.scalar == first.scalar && byte.whole == first.whole
        };
        if first.scalar.bits() == scalar.bits() && parts.clone().all(is_part_of_first) {
            return match (first.scalar, scalar) {
                (Scalar::Pointer(_), Scalar::Int(_)) if !first.whole.values().is_empty() => {
                    first.whole.then(|value| Lane::One(pointer::address(value)))
                }
                _ => first.whole.clone(),
            };
        }
        if bytes.iter().any(|byte| byte.whole == Lane::Poison) {
            return Lane::Poison;
        } else if !scalar.bits().is_multiple_of(8) {
            let is_undef = bytes.iter().all(|byte| *byte == Byte::undef());
            return if is_undef { Lane::undef(scalar) } else { Lane::Unknown };
        } else if let [byte] = bytes {
            return byte.lane();
        }
        let joined = parts.try_fold((0, 0), |(value, undef), (index, byte)| {
            // Bytes can be put together only if their undef bits do not depend on each other.
            let (bits, free) = byte.whole.bits().and(byte.lane().bits())?;
            Some((value | bits << (8 * index), undef | free << (8 * index)))
        });
        joined.map_or(Lane::Unknown, |(value, undef)| Lane::with_undef_bits(value, undef))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Program;
    use crate::world::{POINTER_WIDTH, STARTS};

    const SLOT: Place = Place { object: FIRST_SLOT, offset: 0 };
    const POINTER: Scalar = Scalar::Pointer(POINTER_WIDTH);

    fn memory(is_big_endian: bool) -> Memory {
        let (mut program, mut memory) = (Program::new(is_big_endian), Memory::default());
        program.slot("s0", 4, 4, false).unwrap();
        memory.reset(&program.objects, is_big_endian, 0);
        memory
    }

    #[test]
    fn undef_and_poison_are_kept_byte_by_byte() {
        for (is_big_endian, value, undef) in [(false, 0x12, 0xff00), (true, 0x1200, 0xff)] {
            let mut memory = memory(is_big_endian);
            memory.store(SLOT, BYTE, &Lane::One(0x12)).unwrap();
            memory.store(SLOT.plus(3), BYTE, &Lane::Poison).unwrap();
            assert_eq!(memory.load(SLOT, Scalar::Int(16)), Lane::Partial { value, undef });
            assert_eq!(memory.load(SLOT, Scalar::Int(32)), Lane::Poison);
        }
    }

    #[test]
    fn a_copy_through_an_integer_loses_provenance() {
        let (mut memory, data) = (memory(false), Lane::One(pointer::to(DATA, STARTS[DATA])));
        memory.store(SLOT, POINTER, &data).unwrap();
        let number = memory.load(SLOT, Scalar::Int(16));
        memory.store(SLOT.plus(2), Scalar::Int(16), &number).unwrap();
        assert_eq!(memory.load(SLOT, POINTER), data);
        assert_eq!(memory.load(SLOT.plus(2), POINTER), Lane::One(STARTS[DATA]));
        let [original, _, copy, _] = memory.object(SLOT.object) else { panic!() };
        assert!(copy.is_refined_by(original) && !original.is_refined_by(copy));
    }
}
