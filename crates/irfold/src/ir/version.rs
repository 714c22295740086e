//! The release of LLVM whose language reference gives a module its meaning.

use std::fmt;

/// A major release of LLVM, from 14 to 23. The same text can mean different things in two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LlvmVersion(u8);

impl LlvmVersion {
    pub(crate) const V14: Self = Self(14);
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
