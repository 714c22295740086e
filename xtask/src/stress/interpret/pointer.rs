//! Pointers into a few objects at fixed places. The low bits of a lane are the address, and those
//! above say which object it is based on.

use irfold::{Flags, Signedness};

use super::int::{self, fits};
use super::lane::{Lane, Stop};

pub const WIDTH: u32 = 16;

/// What every function that is run may refer to. `@use` may never return, and `@note` does.
pub const PRELUDE: &str = r#"target datalayout = "p:16:16"
@table = constant [8 x i8] c"\01\01\01\01\00\02\FF\80"
@data = global [8 x i8] zeroinitializer
declare void @use(...)
declare void @note(...) willreturn nounwind
"#;
const TABLE: [u8; SIZE as usize] = [1, 1, 1, 1, 0, 2, 0xff, 0x80];

const SIZE: i128 = 8;
/// The globals touch, and what the caller owns straddles the sign boundary.
const OBJECTS: [(&str, i128); 5] =
    [("table", 0x1100), ("data", 0x1108), ("caller", 0x7ffc), ("s0", 0x2340), ("s1", 0x4560)];
/// Based on whatever has been exposed.
const ANY_OBJECT: u64 = 0xff << WIDTH;

pub fn object(name: &str) -> Option<u64> {
    let index = OBJECTS.iter().position(|object| object.0 == name)?;
    Some((index as u64 + 1) << WIDTH | OBJECTS[index].1 as u64)
}

/// Pointers that a caller may pass.
pub fn arguments() -> Vec<u64> {
    let inside =
        [("table", 0), ("table", 3), ("table", 8), ("data", 0), ("caller", 0), ("caller", 5)];
    let inside = inside.iter().filter_map(|&(name, offset)| Some(object(name)? + offset));
    inside.chain([0, 1, int::mask(WIDTH)]).collect()
}

pub fn address(pointer: u64) -> u64 {
    pointer & int::mask(WIDTH)
}

pub fn from_int(value: u64) -> u64 {
    ANY_OBJECT | address(value)
}

fn offset_in_object(pointer: u64) -> Option<i128> {
    let (_, start) = OBJECTS.get((pointer >> WIDTH).checked_sub(1)? as usize)?;
    Some(i128::from(address(pointer)) - start)
}

/// Whether `new` has the address of `old`, and can reach all that `old` can.
pub fn refines(old: u64, new: u64) -> bool {
    let open = offset_in_object(old).is_none() || new >= ANY_OBJECT || address(old) == 0;
    old == new || open && address(old) == address(new)
}

/// A GEP with one index, of `bits` bits, over elements of `stride` bytes.
pub fn offset(flags: Flags, stride: u64, bits: u32, base: u64, index: u64) -> Lane {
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
    let inside = |pointer| offset_in_object(pointer).is_some_and(|at| (0..=SIZE).contains(&at));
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

/// Loads `bits` bits. Only the contents of the constant table are known.
pub fn load(pointer: u64, bits: u32) -> Result<Lane, Stop> {
    if pointer >= ANY_OBJECT {
        return Err(Stop::Unknown);
    }
    let bytes = bits.div_ceil(8) as usize;
    let at = offset_in_object(pointer).filter(|at| (0..=SIZE - bytes as i128).contains(at));
    let at = at.ok_or(Stop::Undefined)? as usize;
    if pointer >> WIDTH != 1 || !bits.is_multiple_of(8) {
        return Ok(Lane::Unknown);
    }
    let little_endian = |value, &byte| value << 8 | u64::from(byte);
    Ok(Lane::One(TABLE[at..at + bytes].iter().rev().fold(0, little_endian)))
}
