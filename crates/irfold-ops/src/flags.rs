//! The flags that an instruction may carry.

use std::fmt;

crate::bit_set! {
    /// A set of instruction flags, such as `nsw` or `nnan`.
    pub struct Flags(u16) {
        /// `inbounds`, which includes `nusw`.
        INBOUNDS = 0b11;
        /// `nusw`
        NUSW = 0b10;
        /// `nuw`
        NUW = 1 << 2;
        /// `nsw`
        NSW = 1 << 3;
        /// `exact`
        EXACT = 1 << 4;
        /// `disjoint`
        DISJOINT = 1 << 5;
        /// `nneg`
        NNEG = 1 << 6;
        /// `samesign`
        SAMESIGN = 1 << 7;
        /// `reassoc`
        REASSOC = 1 << 8;
        /// `nnan`
        NNAN = 1 << 9;
        /// `ninf`
        NINF = 1 << 10;
        /// `nsz`
        NSZ = 1 << 11;
        /// `arcp`
        ARCP = 1 << 12;
        /// `contract`
        CONTRACT = 1 << 13;
        /// `afn`
        AFN = 1 << 14;
        /// `fast`: all the fast-math flags.
        FAST = 0x7f << 8;
    }
}

/// In the order that LLVM prints them; a flag comes before those that it includes.
const KEYWORDS: [(&str, Flags); 16] = [
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("nneg", Flags::NNEG),
];

impl Flags {
    /// The flag that IR spells `keyword`.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        KEYWORDS.iter().find(|(name, _)| *name == keyword).map(|&(_, flag)| flag)
    }

    /// The keywords that spell this set, in LLVM's order.
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let mut rest = self;
        KEYWORDS.iter().filter_map(move |&(name, flag)| {
            rest = rest.contains(flag).then(|| rest.without(flag))?;
            Some(name)
        })
    }

    /// A number that no other set has, for keys. It may change between versions.
    #[doc(hidden)]
    #[inline]
    pub const fn code(self) -> u16 {
        self.0
    }

    /// Whether a flag in the set can make a result poison.
    #[doc(hidden)]
    #[inline]
    pub const fn can_make_poison(self) -> bool {
        !self.without(Self::FAST.without(Self::NNAN.union(Self::NINF))).is_empty()
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.keywords().collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn included_flags_are_not_spelled_again() {
        assert_eq!((Flags::INBOUNDS | Flags::NUW).to_string(), "inbounds nuw");
        assert_eq!(Flags::FAST.to_string(), "fast");
        assert_eq!((Flags::NSZ | Flags::NNAN).to_string(), "nnan nsz");
    }
}
