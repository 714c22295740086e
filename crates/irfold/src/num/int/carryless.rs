//! Carry-less multiplication, and depositing and extracting bits under a mask.

use super::Int;

impl Int {
    /// `llvm.clmul`: the low bits of a long multiplication in which xor does the adding.
    pub(crate) fn carryless_mul(&self, other: &Self) -> Self {
        let terms = other.set_bits().map(|index| self.shl(index));
        terms.fold(Self::zero(self.width()), |sum, term| sum ^ term)
    }

    /// `llvm.pdep`: the low bits, moved up in order to the places that `mask` has set.
    pub(crate) fn deposit(&self, mask: &Self) -> Self {
        self.with_bits_moved((0..).zip(mask.set_bits()))
    }

    /// `llvm.pext`: the bits at the places that `mask` has set, packed at the low end.
    pub(crate) fn extract(&self, mask: &Self) -> Self {
        self.with_bits_moved(mask.set_bits().zip(0..))
    }

    fn set_bits(&self) -> impl Iterator<Item = u32> {
        (0..self.active_bits()).filter(|&index| self.bit(index))
    }

    /// Zero, but for the bits that `moves` copies from one place to another.
    fn with_bits_moved(&self, moves: impl Iterator<Item = (u32, u32)>) -> Self {
        let ones = moves.filter(|&(from, _)| self.bit(from));
        ones.fold(Self::zero(self.width()), |result, (_, to)| result.with_bit(to, true))
    }
}
