//! LLVM's intrinsics: the table, and the questions that it answers about the general ones.

mod special;
mod table;

pub use special::{PtxModifiers, SpecialIntrinsic};
use table::{ARITH, GENERAL, LANES, MOVES, PURE, READS, STRICT, SWAP, WRITES};
pub use table::{Intrinsic, Special};

impl Intrinsic {
    /// The name, without `llvm.` and without type suffixes.
    pub const fn name(self) -> &'static str {
        GENERAL[self as usize].0
    }

    /// The intrinsic that a function called `symbol`, such as `llvm.umax.i32`, stands for.
    /// The names that LLVM 14 to 21 used are understood too.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let mut name = symbol.strip_prefix("llvm.")?;
        loop {
            let promoted = || {
                let rest = name.strip_prefix("experimental.")?;
                (rest.starts_with("vector.") || rest == "stepvector")
                    .then(|| Self::from_name(rest))?
            };
            if let Some(found) = Self::from_name(name).or_else(promoted) {
                return Some(found);
            }
            name = name.rsplit_once('.')?.0;
        }
    }

    /// The types of the result and the arguments, as `result:arguments` with one letter each.
    ///
    /// A capital from `IFPNVT` is the overloaded type, the same wherever it occurs: integer, float
    /// or pointer (or a vector of them), scalar integer, vector, and any type. In its shape, `B` is
    /// `i1`, `j` an integer and `g` a float; `e` is its element; `O`, `X` and `D` pair it in a struct
    /// with `B`, `j` and itself. The rest stand alone: `b` is `i1`, `i` is `i32`, `n` a scalar
    /// integer, `p` a pointer or a vector of them, `v` a vector, `w` a vector of `i1`, `m` metadata,
    /// `-` void, `_` any type and `*` any arguments.
    #[doc(hidden)]
    pub const fn signature(self) -> &'static str {
        GENERAL[self as usize].1
    }

    #[inline]
    const fn has(self, properties: u16) -> bool {
        GENERAL[self as usize].2 & properties == properties
    }

    /// Whether the argument at `index` must be a number, which LLVM marks `immarg`.
    #[doc(hidden)]
    pub const fn is_immediate(self, index: usize) -> bool {
        use Intrinsic::*;
        let first = match self {
            AllowUbsanCheck => 0,
            Abs | Ctlz | Cttz | IsFpClass | GetVectorLength | CttzElts | VectorExtract => 1,
            ObjectSize | GcRelocate => 1,
            SMulFix | UMulFix | SMulFixSat | UMulFixSat | VectorInsert => 2,
            VectorSplice | VectorSpliceLeft | VectorSpliceRight => 2,
            MemCpy | MemMove | MemSet => 3,
            _ => return false,
        };
        index >= first
    }

    /// Whether control always passes to the next instruction.
    #[doc(hidden)]
    #[inline]
    pub const fn always_returns(self) -> bool {
        self.has(WRITES)
    }

    /// Whether any call whose result is unused can be deleted.
    #[doc(hidden)]
    #[inline]
    pub const fn is_removable(self) -> bool {
        self.has(READS)
    }

    /// Whether the result depends on the arguments alone, and nothing else is affected.
    #[doc(hidden)]
    #[inline]
    pub const fn is_pure(self) -> bool {
        self.has(PURE)
    }

    /// Whether each lane of the result depends on the same lane of the arguments alone.
    #[doc(hidden)]
    #[inline]
    pub const fn is_lanewise(self) -> bool {
        self.has(LANES)
    }

    /// Whether a poison argument gives a poison result.
    #[doc(hidden)]
    #[inline]
    pub const fn propagates_poison(self) -> bool {
        self.has(LANES)
    }

    /// Whether, flags aside, only a poison argument gives a poison result.
    #[doc(hidden)]
    #[inline]
    pub const fn never_makes_poison(self) -> bool {
        self.has(ARITH)
    }

    /// Whether it copies lanes of vectors to other places, and computes nothing.
    #[doc(hidden)]
    #[inline]
    pub const fn only_moves_lanes(self) -> bool {
        self.has(MOVES)
    }

    /// Whether the first two arguments commute.
    #[inline]
    pub const fn is_commutative(self) -> bool {
        self.has(SWAP)
    }

    /// Whether this is an `llvm.experimental.constrained.*` operation.
    #[inline]
    pub const fn is_constrained(self) -> bool {
        self.has(STRICT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_name_wins() {
        assert_eq!(Intrinsic::from_symbol("llvm.smul.fix.sat.i8"), Some(Intrinsic::SMulFixSat));
        assert_eq!(Intrinsic::from_symbol("llvm.smul.fix.i8"), Some(Intrinsic::SMulFix));
        assert_eq!(Intrinsic::from_symbol("llvm.x86.sse.sqrt.ss"), None);
        assert_eq!(Intrinsic::from_symbol("umax"), None);
    }

    #[test]
    fn older_names_are_understood() {
        let reverse = Intrinsic::from_symbol("llvm.experimental.vector.reverse.v4i8");
        assert_eq!(reverse, Some(Intrinsic::VectorReverse));
    }
}
