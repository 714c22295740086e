//! Writes bits, records and blocks.

use std::ops::Range;

use super::abbrev::{Choice, Operand};
use super::{
    Abbrev, Bits, Choices, DEFINE_ABBREV, END_BLOCK, ENTER_SUBBLOCK, FIRST_ABBREV, UNABBREVIATED,
    WORD,
};

const BLANK_CHUNKS: usize = 7;

/// How the records of the block that is being written are encoded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style<'a> {
    /// The bits in an abbreviation id.
    pub(crate) width: u32,
    choices: &'a Choices,
}

impl<'a> Style<'a> {
    /// With no abbreviations.
    pub(crate) fn plain(width: u32) -> Self {
        Self { width, choices: Choices::NONE }
    }

    /// With `choices`, if ids of this width reach them.
    pub(crate) fn new(width: u32, choices: &'a Choices) -> Self {
        if choices.width <= width { Self { width, choices } } else { Self::plain(width) }
    }

    /// With `choices`, and ids no wider than those need.
    pub(crate) fn fitting(choices: &'a Choices) -> Self {
        Self { width: choices.width, choices }
    }
}

/// A block whose length is yet to be filled in.
#[derive(Debug)]
#[must_use]
pub(crate) struct OpenBlock {
    /// The byte at which its entries start.
    start: usize,
    width: u32,
}

#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that follow `bytes`, and how many they are: fewer than 64.
    pending: u64,
    count: u32,
}

/// A [`BitWriter`] whose pending bits can stay in registers for a while.
struct Packer<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    count: u32,
}

impl Packer<'_> {
    #[inline(always)]
    fn fixed(&mut self, number: u64, width: u32) {
        self.pending |= number << self.count;
        self.count += width;
        if self.count >= 64 {
            self.bytes.extend_from_slice(&self.pending.to_le_bytes());
            self.count -= 64;
            self.pending = number >> (width - self.count);
        }
    }

    #[inline(always)]
    fn vbr(&mut self, mut number: u64, width: u32) {
        let more = 1 << (width - 1);
        while number >= more {
            self.fixed(number & (more - 1) | more, width);
            number >>= width - 1;
        }
        self.fixed(number, width);
    }

    /// Writes a field if `operand` holds it, and says whether it does.
    #[inline(always)]
    fn field(&mut self, operand: &Operand, field: u64) -> bool {
        if field ^ operand.base <= operand.plain {
            self.fixed(field ^ operand.base, operand.width);
        } else if operand.is_vbr() {
            self.vbr(field, operand.width);
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn start_record(&mut self, width: u32, code: u32, length: usize) {
        self.fixed(UNABBREVIATED, width);
        self.vbr(code.into(), 6);
        self.vbr(length as u64, 6);
    }

    /// Writes a record as far as `choice` holds it, and says whether that is all of it.
    #[inline(always)]
    fn abbreviated(&mut self, width: u32, choice: &Choice, single: &[u64], rest: &[u64]) -> bool {
        self.fixed(choice.id, width);
        for (operand, &field) in choice.fields.iter().zip(single) {
            if !self.field(operand, field) {
                return false;
            }
        }
        if let Some(element) = choice.array {
            self.vbr(rest.len() as u64, 6);
            for &field in rest {
                if !self.field(&element, field) {
                    return false;
                }
            }
        }
        true
    }
}

impl BitWriter {
    /// How many bits have been written.
    #[inline]
    pub(crate) fn position(&self) -> usize {
        8 * self.bytes.len() + self.count as usize
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        (self.pending, self.count) = (0, 0);
    }

    pub(crate) fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// All that has been written, up to the end of its last word.
    pub(crate) fn bytes(&mut self) -> &[u8] {
        self.align();
        &self.bytes
    }

    pub(crate) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    /// `number` has no more than `width` bits, which is at most [`Bits::WINDOW`].
    #[inline(always)]
    pub(crate) fn fixed(&mut self, number: u64, width: u32) {
        self.pack(|out| out.fixed(number, width));
    }

    #[inline(always)]
    pub(crate) fn vbr(&mut self, number: u64, width: u32) {
        self.pack(|out| out.vbr(number, width));
    }

    #[inline(always)]
    fn pack<T>(&mut self, write: impl FnOnce(&mut Packer<'_>) -> T) -> T {
        let mut packer =
            Packer { bytes: &mut self.bytes, pending: self.pending, count: self.count };
        let result = write(&mut packer);
        (self.pending, self.count) = (packer.pending, packer.count);
        result
    }

    /// Fills the word with zeros, and leaves nothing pending.
    fn align(&mut self) {
        let length = (self.count as usize).next_multiple_of(WORD) / 8;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..length]);
        (self.pending, self.count) = (0, 0);
    }

    /// Appends this range of the bits of `source`.
    #[inline]
    pub(crate) fn copy(&mut self, source: &[u8], range: Range<usize>) {
        let mut bits = Bits { bytes: source, at: range.start };
        if range.len() > 256 && range.start.is_multiple_of(8) && self.count.is_multiple_of(32) {
            let whole = range.len() / WORD * WORD;
            self.align();
            self.bytes.extend_from_slice(&source[range.start / 8..][..whole / 8]);
            bits.at += whole;
        }
        while bits.at < range.end {
            let width = (range.end - bits.at).min(Bits::WINDOW as usize) as u32;
            self.fixed(bits.fixed(width), width);
        }
    }

    /// Appends all the bits of `other`.
    pub(crate) fn append(&mut self, other: &Self) {
        self.copy(&other.bytes, 0..8 * other.bytes.len());
        self.copy(&other.pending.to_le_bytes(), 0..other.count as usize);
    }

    /// Writes a record with the first abbreviation that holds it, or else with none.
    #[inline]
    pub(crate) fn record(&mut self, style: Style<'_>, code: u32, fields: &[u64]) {
        let (length, pending, count) = (self.bytes.len(), self.pending, self.count);
        for choice in style.choices.of(code) {
            let Some((single, rest)) = fields.split_at_checked(choice.fields.len()) else {
                continue;
            };
            if choice.array.is_some() || rest.is_empty() {
                if self.pack(|out| out.abbreviated(style.width, choice, single, rest)) {
                    return;
                }
                self.bytes.truncate(length);
                (self.pending, self.count) = (pending, count);
            }
        }
        self.pack(|out| {
            out.start_record(style.width, code, fields.len());
            for &field in fields {
                out.vbr(field, 6);
            }
        });
    }

    /// One field, which `operand` must hold.
    #[inline(always)]
    pub(super) fn field(&mut self, operand: &Operand, field: u64) {
        self.pack(|out| out.field(operand, field));
    }

    /// What comes before the fields of a record with no abbreviation.
    #[inline]
    pub(crate) fn start_record(&mut self, width: u32, code: u32, length: usize) {
        self.pack(|out| out.start_record(width, code, length));
    }

    pub(crate) fn define(&mut self, width: u32, abbrev: &Abbrev) {
        self.fixed(DEFINE_ABBREV, width);
        abbrev.define(self);
    }

    /// A record that is one blob, in a block that has no abbreviation yet.
    pub(crate) fn blob(&mut self, width: u32, code: u32, parts: &[&[u8]]) {
        self.define(width, &Abbrev::blob(code));
        self.fixed(FIRST_ABBREV, width);
        self.vbr(parts.iter().map(|part| part.len() as u64).sum(), 6);
        self.align();
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        self.bytes.resize(self.bytes.len().next_multiple_of(WORD / 8), 0);
    }

    /// The header of a block of so many bytes, in one whose ids have `outer` bits.
    pub(crate) fn header(&mut self, outer: u32, id: u32, width: u32, bytes: usize) {
        self.fixed(ENTER_SUBBLOCK, outer);
        self.vbr(id.into(), 8);
        self.vbr(width.into(), 4);
        self.align();
        self.bytes.extend_from_slice(&((bytes / 4) as u32).to_le_bytes());
    }

    pub(crate) fn open(&mut self, outer: u32, id: u32, width: u32) -> OpenBlock {
        self.header(outer, id, width, 0);
        OpenBlock { start: self.bytes.len(), width }
    }

    /// The entry that ends a block whose ids have `width` bits.
    pub(crate) fn end(&mut self, width: u32) {
        self.fixed(END_BLOCK, width);
        self.align();
    }

    pub(crate) fn close(&mut self, block: OpenBlock) {
        self.end(block.width);
        let words = (self.bytes.len() - block.start) / 4;
        self.bytes[block.start - 4..block.start].copy_from_slice(&(words as u32).to_le_bytes());
    }

    /// The bytes that are complete.
    pub(crate) fn written(&self) -> &[u8] {
        &self.bytes
    }

    /// As [`Self::fill`], for a blank in the bytes that are complete.
    pub(crate) fn fill_blank(&mut self, at: usize, number: u32) {
        Self::fill(&mut self.bytes, at, number);
    }

    /// A field of a record with no abbreviation, which [`Self::fill`] is to give its number. It is
    /// a zero in as many chunks as any 32-bit number needs.
    pub(crate) fn blank(&mut self) {
        self.fixed(0o00_40_40_40_40_40_40, 6 * BLANK_CHUNKS as u32);
    }

    /// Puts `number` in the blank at bit `at` of `bytes`.
    pub(crate) fn fill(bytes: &mut [u8], at: usize, number: u32) {
        for bit in (0..32).filter(|bit| number >> bit & 1 == 1) {
            let place = at + bit / 5 * 6 + bit % 5;
            bytes[place / 8] |= 1 << (place % 8);
        }
    }
}
