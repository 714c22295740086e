//! The release of LLVM whose language reference gives a module its meaning.

use std::fmt;

/// A major release of LLVM, from 14 to 23. The same text can mean different things in two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LlvmVersion(u8);

impl LlvmVersion {
    pub(crate) const V14: Self = Self(14);
    pub(crate) const V15: Self = Self(15);
    pub(crate) const V22: Self = Self(22);
    pub(crate) const V23: Self = Self(23);

    /// The release with this major number, if irfold knows it.
    pub fn new(major: u32) -> Option<Self> {
        u8::try_from(major).ok().map(Self).filter(|known| (Self::V14..=Self::V23).contains(known))
    }

    /// The major number, such as 22.
    pub fn major(self) -> u32 {
        self.0.into()
    }
}

/// The differences that folds rest on, which `docs/versions.md` lists with their sources. Each
/// predicate allows some fold, and is false for a release whose meaning is in doubt.
impl LlvmVersion {
    /// Whether `vscale_range` promises that `vscale` is a power of two.
    pub(crate) fn vscale_range_is_of_powers_of_two(self) -> bool {
        self.0 >= 19
    }

    /// Whether `icmp` and `nonnull` see only the address of a pointer that is wider than its index.
    #[inline]
    pub(crate) fn compares_addresses(self) -> bool {
        self.0 >= 22
    }

    /// Whether `icmp` sees every bit of such a pointer.
    pub(crate) fn compares_whole_pointers(self) -> bool {
        self.0 <= 19
    }

    /// Whether a GEP leaves the bits above the index width alone, and does not carry into them.
    #[inline]
    pub(crate) fn offsets_wrap_at_index_width(self) -> bool {
        self.0 >= 19
    }

    /// Whether an `inbounds` GEP whose indices are all zero is its base, wherever that points.
    /// Earlier, it was poison unless the base was in bounds.
    pub(crate) fn zero_offset_is_in_bounds(self) -> bool {
        self.0 >= 19
    }

    /// Whether a variable that is defined elsewhere is at least as large as its type here says.
    pub(crate) fn declared_size_is_a_minimum(self) -> bool {
        self.0 >= 19
    }

    /// Whether a `poison` lane in a shuffle's mask gives poison. Earlier, it was read as `undef`.
    pub(crate) fn shuffle_mask_gives_poison(self) -> bool {
        self.0 >= 19
    }

    /// Whether `get.vector.length` grants every count that fits one vector.
    pub(crate) fn grants_vector_length_that_fits(self) -> bool {
        self.0 >= 22
    }

    /// Whether `minnum` and `maxnum` of a number and a signalling NaN may give a NaN.
    pub(crate) fn minnum_may_give_nan_for_signalling(self) -> bool {
        self.0 >= 22
    }

    /// Whether they may give the number.
    pub(crate) fn minnum_may_ignore_signalling(self) -> bool {
        self.0 <= 19 || self.0 >= 23
    }

    /// Whether they may return a signalling NaN as it is. Earlier, their NaNs were always quiet.
    pub(crate) fn minnum_may_keep_signalling(self) -> bool {
        self.0 >= 19
    }

    /// Whether the release's `opt` picks a number for a saturating sum, a minimum or the like of
    /// two undefs. Earlier ones give undef. Either is right in every release.
    pub(crate) fn picks_number_for_two_undefs(self) -> bool {
        self.0 >= 23
    }
}

/// The meaning of a module that does not show its version: LLVM 22's.
impl Default for LlvmVersion {
    fn default() -> Self {
        Self::V22
    }
}

impl fmt::Display for LlvmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
