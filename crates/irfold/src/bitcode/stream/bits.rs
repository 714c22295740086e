//! Reads numbers from a run of bits, lowest bit first.

use super::mask;

/// Past the end of `bytes` every bit is zero. So no read fails, and a caller checks `at` once for
/// a whole record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) at: usize,
}

impl Bits<'_> {
    /// How many bits [`Self::peek`] surely gives.
    pub(crate) const WINDOW: u32 = 56;

    #[inline(always)]
    pub(super) fn peek(&self) -> u64 {
        let byte = self.at / 8;
        match self.bytes.get(byte..byte + 8).and_then(<[u8]>::first_chunk) {
            Some(&window) => u64::from_le_bytes(window) >> (self.at % 8),
            None => Self::peek_near_end(self.bytes, self.at),
        }
    }

    #[cold]
    #[inline(never)]
    fn peek_near_end(bytes: &[u8], at: usize) -> u64 {
        let (rest, mut window) = (bytes.get(at / 8..).unwrap_or_default(), [0; 8]);
        window[..rest.len()].copy_from_slice(rest);
        u64::from_le_bytes(window) >> (at % 8)
    }

    /// A number of at most [`Self::WINDOW`] bits.
    #[inline(always)]
    pub(crate) fn fixed(&mut self, width: u32) -> u64 {
        let number = self.peek() & mask(width);
        self.at += width as usize;
        number
    }

    /// A number in chunks of 2 to 32 bits, of which the highest says that another chunk follows.
    /// Bits beyond the 64th are dropped.
    #[inline(always)]
    pub(crate) fn vbr(&mut self, width: u32) -> u64 {
        self.vbr_from(self.peek(), width)
    }

    /// As [`Self::vbr`], given what [`Self::peek`] gives.
    #[inline(always)]
    pub(super) fn vbr_from(&mut self, mut window: u64, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let (mut number, mut place, mut used) = (window & (more - 1), 0, width);
        while window & more != 0 {
            if used + width > Self::WINDOW {
                (number, self.at) = self.long_vbr(width);
                return number;
            }
            (window, place, used) = (window >> width, place + width - 1, used + width);
            number |= (window & (more - 1)) << place;
        }
        self.at += used as usize;
        number
    }

    /// The number, and where it ends.
    #[inline(never)]
    fn long_vbr(mut self, width: u32) -> (u64, usize) {
        let (mut number, mut place) = (0, 0_u32);
        loop {
            let chunk = self.fixed(width);
            number |= (chunk & mask(width - 1)).checked_shl(place).unwrap_or(0);
            place = place.saturating_add(width - 1);
            if chunk >> (width - 1) == 0 {
                return (number, self.at);
            }
        }
    }

    /// Passes `count` numbers in chunks of 6 bits, nine chunks at a time.
    #[inline(always)]
    pub(super) fn skip_vbr6(&mut self, mut count: u64) {
        const EACH_CHUNK: u64 = 0o010_101_010_101_010_101;
        while count > 0 {
            // One bit for each chunk that ends a number. The product has their running totals.
            let ends = !self.peek() >> 5 & EACH_CHUNK;
            let totals = ends.wrapping_mul(EACH_CHUNK);
            let passed = totals >> 48 & mask(6);
            if passed >= count {
                let reached = totals.wrapping_add((32 - count) * EACH_CHUNK) & EACH_CHUNK << 5;
                self.at += reached.trailing_zeros() as usize + 1;
                return;
            }
            (self.at, count) = (self.at + 54, count - passed);
        }
    }

    #[inline]
    pub(super) fn align(&mut self) {
        self.at = self.at.next_multiple_of(super::WORD);
    }
}
