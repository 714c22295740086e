//! Pointers into a few objects at fixed places. The low bits of a lane are the address, and those
//! above say which object it is based on.

use irfold_ops::{Flags, Signedness};
use irfold_rules::Scalar;

use crate::int::{self, fits};
use crate::lane::{Lane, Stop};
use crate::memory::Place;
use crate::program::Promise;
use crate::world::{CALLER, DATA, Object, POINTER_WIDTH as WIDTH, STARTS, TABLE, UNALIASED};

/// Based on whatever has been exposed.
const ANY_OBJECT: u64 = 0xff << WIDTH;

/// The pointer with this address that is based on `object`.
pub fn to(object: usize, address: u64) -> u64 {
    (object as u64 + 1) << WIDTH | address
}

/// The object that `pointer` is based on, if it is just one.
pub fn object(pointer: u64) -> Option<usize> {
    ((pointer >> WIDTH) as usize).checked_sub(1).filter(|_| pointer < ANY_OBJECT)
}

/// The set of objects that a lane of type `scalar` may be based on.
pub fn objects(scalar: Scalar, lane: &Lane) -> u64 {
    let pointers = if matches!(scalar, Scalar::Pointer(_)) { lane.values() } else { &[] };
    pointers.iter().filter_map(|&pointer| object(pointer)).fold(0, |set, object| set | 1 << object)
}

/// Pointers that a caller may pass for a parameter that has `promise`.
pub fn arguments(promise: Option<&Promise>) -> Vec<u64> {
    let (inside, wild): (&[_], &[_]) = match promise {
        Some(promise) if promise.no_alias => (&[(UNALIASED, 0)], &[]),
        Some(promise) if promise.dereferenceable > 0 => {
            (&[(DATA, 0), (DATA, 2), (CALLER, 0), (CALLER, 1), (CALLER, 4)], &[])
        }
        _ => (
            &[(TABLE, 0), (TABLE, 3), (TABLE, 8), (DATA, 0), (CALLER, 0), (CALLER, 5)],
            &[0, 1, int::mask(WIDTH)],
        ),
    };
    let inside = inside.iter().map(|&(object, offset)| to(object, STARTS[object] + offset));
    inside.chain(wild.iter().copied()).collect()
}

pub fn address(pointer: u64) -> u64 {
    pointer & int::mask(WIDTH)
}

pub fn from_int(value: u64) -> u64 {
    ANY_OBJECT | address(value)
}

/// Where `pointer` is in its object, if that has `size` bytes from there on.
fn place(objects: &[Object], pointer: u64, size: u64) -> Option<Place> {
    let object = object(pointer)?;
    let offset = address(pointer).checked_sub(objects[object].start)?;
    (size <= objects[object].size.checked_sub(offset)?)
        .then_some(Place { object, offset: offset as usize })
}

/// Whether `new` has the address of `old`, and can reach all that `old` can.
pub fn refines(old: u64, new: u64) -> bool {
    let open = object(old).is_none() || new >= ANY_OBJECT || address(old) == 0;
    old == new || open && address(old) == address(new)
}

/// A GEP with one index, of `bits` bits, over elements of `stride` bytes.
pub fn offset(
    objects: &[Object],
    flags: Flags,
    stride: u64,
    bits: u32,
    base: u64,
    index: u64,
) -> Lane {
    use Signedness::{Signed, Unsigned};
    let (index, start) = (int::signed(index, bits), i128::from(address(base)));
    let kept = address(index as u64);
    let signed = int::signed(kept, WIDTH) * i128::from(stride);
    let unsigned = i128::from(kept * stride);
    let moved = base & !int::mask(WIDTH) | address((start + signed) as u64);
    let wraps_signed = !fits(index, WIDTH, Signed)
        || !fits(signed, WIDTH, Signed)
        || !fits(start + signed, WIDTH, Unsigned);
    let wraps_unsigned =
        bits > WIDTH && !fits(index, WIDTH, Unsigned) || !fits(start + unsigned, WIDTH, Unsigned);
    let inside = |pointer| place(objects, pointer, 0).is_some();
    if flags.contains(Flags::NUSW) && wraps_signed || flags.contains(Flags::NUW) && wraps_unsigned {
        Lane::Poison
    } else if !flags.contains(Flags::INBOUNDS) || index == 0 || inside(base) && inside(moved) {
        Lane::One(moved)
    } else if base >= ANY_OBJECT {
        Lane::Unknown
    } else {
        Lane::Poison
    }
}

/// Where an access of `size` bytes starts.
pub fn locate(objects: &[Object], pointer: u64, size: u64, align: u64) -> Result<Place, Stop> {
    if pointer >= ANY_OBJECT {
        return Err(Stop::Unknown);
    }
    let is_aligned = address(pointer).is_multiple_of(align);
    place(objects, pointer, size).filter(|_| is_aligned).ok_or(Stop::Undefined)
}
