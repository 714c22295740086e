//! The bitstream container: blocks of records, which are lists of numbers. LLVM's
//! `BitstreamCursor` and `BitstreamWriter`; its *Bitcode File Format* describes the format.
//!
//! Every position is a count of bits from the start of the file.

mod abbrev;
mod bits;
mod cursor;
mod fields;
#[cfg(test)]
mod tests;
mod writer;

pub(super) use abbrev::{Abbrev, Choices};
pub(super) use bits::Bits;
pub(super) use cursor::{Block, BlockInfo, Bookmark, Cursor, Entry};
pub(super) use fields::Fields;
pub(super) use writer::{BitWriter, Style};

/// The abbreviation ids that every block has. Those that it defines follow.
const END_BLOCK: u64 = 0;
const ENTER_SUBBLOCK: u64 = 1;
const DEFINE_ABBREV: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREV: u64 = 4;

/// Blocks and blobs start and end at a multiple of this many bits.
pub(super) const WORD: usize = 32;

/// The lowest `width` bits, which are fewer than 64.
#[inline(always)]
const fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

/// The number that a field holds with its sign in the lowest bit.
#[inline(always)]
pub(super) fn signed(field: u64) -> i64 {
    match (field & 1, (field >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

/// The inverse of [`signed`].
#[inline(always)]
pub(super) fn signed_field(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}
