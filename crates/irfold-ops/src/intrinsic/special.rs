//! The intrinsics whose calls stay ordinary calls, with the attributes that the module gives them.

use super::table::{COMPUTES, SPECIAL, Special};

crate::bit_set! {
    /// The words that follow the operation in the name of one of NVIDIA's intrinsics.
    #[doc(hidden)]
    pub struct PtxModifiers(u8) {
        /// `rn`
        NEAREST_EVEN = 1;
        /// `rz`
        TOWARD_ZERO = 1 << 1;
        /// `rp`
        UPWARD = 1 << 2;
        /// `rm`
        DOWNWARD = 1 << 3;
        /// `ftz`: subnormal operands and results become zeros.
        FLUSH = 1 << 4;
        /// `nan`: a minimum or maximum with a NaN is a NaN.
        KEEPS_NAN = 1 << 5;
        /// `xorsign.abs`: compare magnitudes, and multiply the signs.
        XOR_SIGN = 1 << 6;
    }
}

impl PtxModifiers {
    /// `None` for a modifier that is unknown, such as `approx`.
    fn from_word(word: &str) -> Option<Self> {
        Some(match word {
            "rn" => Self::NEAREST_EVEN,
            "rz" => Self::TOWARD_ZERO,
            "rp" => Self::UPWARD,
            "rm" => Self::DOWNWARD,
            "ftz" => Self::FLUSH,
            "nan" => Self::KEEPS_NAN,
            "xorsign" => Self::XOR_SIGN,
            "abs" | "f" | "d" | "f32" | "f64" => Self::NONE,
            _ => return None,
        })
    }
}

/// All that the name of a special intrinsic says.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecialIntrinsic {
    pub kind: Special,
    pub modifiers: PtxModifiers,
}

impl SpecialIntrinsic {
    /// The intrinsic that a function called `symbol`, such as `llvm.wasm.dot`, stands for.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let name = symbol.strip_prefix("llvm.")?;
        let suffix_after = |entry: &str| match entry.strip_suffix('*') {
            Some(prefix) => name.strip_prefix(prefix),
            None => {
                name.strip_prefix(entry).filter(|rest| rest.is_empty() || rest.starts_with('.'))
            }
        };
        let matches = SPECIAL.iter().flat_map(|&(kind, entries, ..)| {
            entries.iter().filter_map(move |entry| Some((kind, suffix_after(entry)?)))
        });
        let (kind, suffix) = matches.min_by_key(|(_, suffix)| suffix.len())?;
        let mut modifiers = PtxModifiers::NONE;
        if name.starts_with("nvvm.") {
            for word in suffix.split('.').skip(1) {
                modifiers |= PtxModifiers::from_word(word)?;
            }
        }
        Some(Self { kind, modifiers })
    }
}

impl Special {
    /// As [`Intrinsic::signature`](super::Intrinsic::signature).
    pub const fn signature(self) -> &'static str {
        SPECIAL[self as usize].2
    }

    /// Whether a call that gives a value and takes no pointer has no effect. LLVM knows that of it
    /// even if the declaration does not say so.
    pub const fn only_computes(self) -> bool {
        SPECIAL[self as usize].3 & COMPUTES != 0
    }

    /// The position of the argument that says whether its accesses are volatile.
    pub const fn volatile_flag(self) -> Option<usize> {
        match self {
            Self::MatrixLoad => Some(2),
            Self::MatrixStore | Self::MemSetPattern => Some(3),
            _ => None,
        }
    }

    /// The position of the argument that gives the stride of a matrix.
    pub const fn matrix_stride(self) -> Option<usize> {
        match self {
            Self::MatrixLoad => Some(1),
            Self::MatrixStore => Some(2),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(symbol: &str) -> Option<Special> {
        SpecialIntrinsic::from_symbol(symbol).map(|intrinsic| intrinsic.kind)
    }

    #[test]
    fn a_name_wins_over_its_family() {
        assert_eq!(kind("llvm.x86.sse2.cvtsd2si64"), Some(Special::SseRoundSigned));
        assert_eq!(kind("llvm.x86.sse2.cvtsd2ss"), Some(Special::TargetArithmetic));
        assert_eq!(kind("llvm.aarch64.sve.ldff1.nxv4i32"), Some(Special::SveFirstFault));
        assert_eq!(kind("llvm.amdgcn.permlane16"), None);
    }

    #[test]
    fn an_unknown_modifier_makes_another_intrinsic() {
        let add = SpecialIntrinsic::from_symbol("llvm.nvvm.add.rm.ftz.f").unwrap();
        assert_eq!(add.modifiers, PtxModifiers::DOWNWARD | PtxModifiers::FLUSH);
        assert_eq!(kind("llvm.nvvm.div.approx.f"), None);
    }
}
