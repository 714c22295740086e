//! The target-independent intrinsics that irfold knows.

const NONE: u8 = 0;
/// Returns, does not unwind, and may write memory.
const WRITES: u8 = 1;
/// As `WRITES`, but an unused call can go.
const READS: u8 = WRITES | 1 << 1;
/// As `READS`, and the result depends on the arguments alone.
const PURE: u8 = READS | 1 << 2;
/// As `PURE`, works lane by lane, and gives poison for a poison argument.
const LANES: u8 = PURE | 1 << 3;
/// As `LANES`, and gives poison for nothing else.
const ARITH: u8 = LANES | 1 << 4;
/// As `PURE`, and each lane of the result is poison or a copy of some lane of an argument.
const MOVES: u8 = PURE | 1 << 7;
/// The first two arguments commute.
const SWAP: u8 = 1 << 5;
/// A constrained float operation: its last argument says whether exceptions are observed.
const STRICT: u8 = WRITES | 1 << 6;

macro_rules! intrinsics {
    ($($variant:ident $name:literal $signature:literal $properties:expr;)*) => {
        /// A target-independent intrinsic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, ".*`")] $variant,)*
        }

        const TABLE: &[(&str, &str, u8)] = &[$(($name, $signature, $properties)),*];

        impl Intrinsic {
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The intrinsic whose [`name`](Self::name) is exactly `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

intrinsics! {
    // Integers
    Abs "abs" "I:Ib" LANES;
    SMax "smax" "I:II" ARITH | SWAP;
    SMin "smin" "I:II" ARITH | SWAP;
    UMax "umax" "I:II" ARITH | SWAP;
    UMin "umin" "I:II" ARITH | SWAP;
    SCmp "scmp" "j:II" ARITH;
    UCmp "ucmp" "j:II" ARITH;
    BitReverse "bitreverse" "I:I" ARITH;
    BSwap "bswap" "I:I" ARITH;
    CtPop "ctpop" "I:I" ARITH;
    Ctlz "ctlz" "I:Ib" LANES;
    Cttz "cttz" "I:Ib" LANES;
    FShl "fshl" "I:III" ARITH;
    FShr "fshr" "I:III" ARITH;
    ClMul "clmul" "I:II" ARITH | SWAP;
    PDep "pdep" "I:II" ARITH;
    PExt "pext" "I:II" ARITH;
    SAddWithOverflow "sadd.with.overflow" "O:II" ARITH | SWAP;
    UAddWithOverflow "uadd.with.overflow" "O:II" ARITH | SWAP;
    SSubWithOverflow "ssub.with.overflow" "O:II" ARITH;
    USubWithOverflow "usub.with.overflow" "O:II" ARITH;
    SMulWithOverflow "smul.with.overflow" "O:II" ARITH | SWAP;
    UMulWithOverflow "umul.with.overflow" "O:II" ARITH | SWAP;
    SAddSat "sadd.sat" "I:II" ARITH | SWAP;
    UAddSat "uadd.sat" "I:II" ARITH | SWAP;
    SSubSat "ssub.sat" "I:II" ARITH;
    USubSat "usub.sat" "I:II" ARITH;
    SShlSat "sshl.sat" "I:II" LANES;
    UShlSat "ushl.sat" "I:II" LANES;
    SMulFix "smul.fix" "I:IIi" LANES | SWAP;
    UMulFix "umul.fix" "I:IIi" LANES | SWAP;
    SMulFixSat "smul.fix.sat" "I:IIi" ARITH | SWAP;
    UMulFixSat "umul.fix.sat" "I:IIi" ARITH | SWAP;

    // Floats
    FAbs "fabs" "F:F" ARITH;
    CopySign "copysign" "F:FF" ARITH;
    Canonicalize "canonicalize" "F:F" ARITH;
    ArithmeticFence "arithmetic.fence" "F:F" LANES;
    Sqrt "sqrt" "F:F" ARITH;
    Fma "fma" "F:FFF" ARITH | SWAP;
    FMulAdd "fmuladd" "F:FFF" ARITH | SWAP;
    MinNum "minnum" "F:FF" ARITH | SWAP;
    MaxNum "maxnum" "F:FF" ARITH | SWAP;
    Minimum "minimum" "F:FF" ARITH | SWAP;
    Maximum "maximum" "F:FF" ARITH | SWAP;
    MinimumNum "minimumnum" "F:FF" ARITH | SWAP;
    MaximumNum "maximumnum" "F:FF" ARITH | SWAP;
    Floor "floor" "F:F" ARITH;
    Ceil "ceil" "F:F" ARITH;
    Trunc "trunc" "F:F" ARITH;
    Rint "rint" "F:F" ARITH;
    NearbyInt "nearbyint" "F:F" ARITH;
    Round "round" "F:F" ARITH;
    RoundEven "roundeven" "F:F" ARITH;
    LRound "lround" "j:F" LANES;
    LLRound "llround" "j:F" LANES;
    LRint "lrint" "j:F" LANES;
    LLRint "llrint" "j:F" LANES;
    FPToSISat "fptosi.sat" "j:F" ARITH;
    FPToUISat "fptoui.sat" "j:F" ARITH;
    FPTruncRound "fptrunc.round" "g:Fm" ARITH;
    ConvertToFp16 "convert.to.fp16" "n:F" ARITH;
    ConvertFromFp16 "convert.from.fp16" "F:n" ARITH;
    IsFpClass "is.fpclass" "B:Fi" ARITH;
    Ldexp "ldexp" "F:Fj" ARITH;
    Frexp "frexp" "X:F" ARITH;
    Modf "modf" "D:F" ARITH;
    SinCos "sincos" "D:F" ARITH;
    SinCosPi "sincospi" "D:F" ARITH;
    PowI "powi" "F:Fn" ARITH;
    Pow "pow" "F:FF" ARITH;
    Exp "exp" "F:F" ARITH;
    Exp2 "exp2" "F:F" ARITH;
    Exp10 "exp10" "F:F" ARITH;
    Log "log" "F:F" ARITH;
    Log2 "log2" "F:F" ARITH;
    Log10 "log10" "F:F" ARITH;
    Sin "sin" "F:F" ARITH;
    Cos "cos" "F:F" ARITH;
    Tan "tan" "F:F" ARITH;
    Asin "asin" "F:F" ARITH;
    Acos "acos" "F:F" ARITH;
    Atan "atan" "F:F" ARITH;
    Atan2 "atan2" "F:FF" ARITH;
    Sinh "sinh" "F:F" ARITH;
    Cosh "cosh" "F:F" ARITH;
    Tanh "tanh" "F:F" ARITH;

    // Floats in an explicit environment
    ConstrainedFAdd "experimental.constrained.fadd" "F:FFmm" STRICT;
    ConstrainedFSub "experimental.constrained.fsub" "F:FFmm" STRICT;
    ConstrainedFMul "experimental.constrained.fmul" "F:FFmm" STRICT;
    ConstrainedFDiv "experimental.constrained.fdiv" "F:FFmm" STRICT;
    ConstrainedFRem "experimental.constrained.frem" "F:FFmm" STRICT;
    ConstrainedFma "experimental.constrained.fma" "F:FFFmm" STRICT;
    ConstrainedFMulAdd "experimental.constrained.fmuladd" "F:FFFmm" STRICT;
    ConstrainedFCmp "experimental.constrained.fcmp" "B:FFmm" STRICT;
    ConstrainedFCmpS "experimental.constrained.fcmps" "B:FFmm" STRICT;
    ConstrainedSqrt "experimental.constrained.sqrt" "F:Fmm" STRICT;
    ConstrainedRint "experimental.constrained.rint" "F:Fmm" STRICT;
    ConstrainedNearbyInt "experimental.constrained.nearbyint" "F:Fmm" STRICT;
    ConstrainedFloor "experimental.constrained.floor" "F:Fm" STRICT;
    ConstrainedCeil "experimental.constrained.ceil" "F:Fm" STRICT;
    ConstrainedTrunc "experimental.constrained.trunc" "F:Fm" STRICT;
    ConstrainedRound "experimental.constrained.round" "F:Fm" STRICT;
    ConstrainedRoundEven "experimental.constrained.roundeven" "F:Fm" STRICT;
    ConstrainedSIToFP "experimental.constrained.sitofp" "F:jmm" STRICT;
    ConstrainedUIToFP "experimental.constrained.uitofp" "F:jmm" STRICT;
    ConstrainedLdexp "experimental.constrained.ldexp" "F:Fjmm" STRICT;
    ConstrainedOther "experimental.constrained" "_:*" STRICT;

    // Vectors
    VScale "vscale" "n:" PURE;
    StepVector "stepvector" "I:" PURE;
    ActiveLaneMask "get.active.lane.mask" "w:NN" PURE;
    GetVectorLength "experimental.get.vector.length" "n:nnb" PURE;
    CttzElts "experimental.cttz.elts" "n:vb" PURE;
    VectorReverse "vector.reverse" "V:V" MOVES;
    VectorSplice "vector.splice" "V:VVn" MOVES;
    VectorSpliceLeft "vector.splice.left" "V:VVn" MOVES;
    VectorSpliceRight "vector.splice.right" "V:VVn" MOVES;
    VectorExtract "vector.extract" "v:vn" MOVES;
    VectorInsert "vector.insert" "V:Vvn" MOVES;
    VectorExtractLastActive "experimental.vector.extract.last.active" "e:VBe" PURE;
    VectorInterleave2 "vector.interleave2" "v:VV" MOVES;
    VectorInterleave3 "vector.interleave3" "v:VVV" MOVES;
    VectorInterleave4 "vector.interleave4" "v:VVVV" MOVES;
    VectorInterleave5 "vector.interleave5" "v:VVVVV" MOVES;
    VectorInterleave6 "vector.interleave6" "v:VVVVVV" MOVES;
    VectorInterleave7 "vector.interleave7" "v:VVVVVVV" MOVES;
    VectorInterleave8 "vector.interleave8" "v:VVVVVVVV" MOVES;
    VectorDeinterleave2 "vector.deinterleave2" "_:V" MOVES;
    VectorDeinterleave3 "vector.deinterleave3" "_:V" MOVES;
    VectorDeinterleave4 "vector.deinterleave4" "_:V" MOVES;
    VectorDeinterleave5 "vector.deinterleave5" "_:V" MOVES;
    VectorDeinterleave6 "vector.deinterleave6" "_:V" MOVES;
    VectorDeinterleave7 "vector.deinterleave7" "_:V" MOVES;
    VectorDeinterleave8 "vector.deinterleave8" "_:V" MOVES;
    ReduceAdd "vector.reduce.add" "e:I" PURE;
    ReduceMul "vector.reduce.mul" "e:I" PURE;
    ReduceAnd "vector.reduce.and" "e:I" PURE;
    ReduceOr "vector.reduce.or" "e:I" PURE;
    ReduceXor "vector.reduce.xor" "e:I" PURE;
    ReduceSMax "vector.reduce.smax" "e:I" PURE;
    ReduceSMin "vector.reduce.smin" "e:I" PURE;
    ReduceUMax "vector.reduce.umax" "e:I" PURE;
    ReduceUMin "vector.reduce.umin" "e:I" PURE;
    ReduceFAdd "vector.reduce.fadd" "e:eF" PURE;
    ReduceFMul "vector.reduce.fmul" "e:eF" PURE;
    ReduceFMax "vector.reduce.fmax" "e:F" PURE;
    ReduceFMin "vector.reduce.fmin" "e:F" PURE;
    ReduceFMaximum "vector.reduce.fmaximum" "e:F" PURE;
    ReduceFMinimum "vector.reduce.fminimum" "e:F" PURE;
    VpReverse "experimental.vp.reverse" "V:VBn" MOVES;

    // Memory and pointers
    MaskedLoad "masked.load" "V:pBV" READS;
    MaskedGather "masked.gather" "V:pBV" READS;
    MaskedExpandLoad "masked.expandload" "V:pBV" READS;
    LoadRelative "load.relative" "p:pn" READS;
    MemCpy "memcpy" "-:ppnb" WRITES;
    MemMove "memmove" "-:ppnb" WRITES;
    MemSet "memset" "-:pnnb" WRITES;
    LifetimeStart "lifetime.start" "-:_*" WRITES;
    LifetimeEnd "lifetime.end" "-:_*" WRITES;
    StackSave "stacksave" "p:" READS;
    PtrMask "ptrmask" "P:Pj" ARITH;
    LaunderInvariantGroup "launder.invariant.group" "P:P" READS;
    StripInvariantGroup "strip.invariant.group" "P:P" PURE;
    ThreadLocalAddress "threadlocal.address" "P:P" PURE;
    StructuredGep "structured.gep" "P:P*" PURE;
    ObjectSize "objectsize" "n:pb*" PURE;
    GcRelocate "experimental.gc.relocate" "p:_nn" PURE;
    GcResult "experimental.gc.result" "_:_" PURE;

    // Hints
    Assume "assume" "-:b" WRITES;
    Guard "experimental.guard" "-:b*" NONE;
    Expect "expect" "I:II" PURE;
    ExpectWithProbability "expect.with.probability" "I:II_" PURE;
    IsConstant "is.constant" "b:_" PURE;
    SsaCopy "ssa.copy" "T:T" PURE;
    DoNothing "donothing" "-:" PURE;
    SideEffect "sideeffect" "-:" WRITES;
    NoAliasScopeDecl "experimental.noalias.scope.decl" "-:m" WRITES;
    AllowRuntimeCheck "allow.runtime.check" "b:m" READS;
    AllowUbsanCheck "allow.ubsan.check" "b:n" READS;
}

impl Intrinsic {
    /// The name, without `llvm.` and without type suffixes.
    pub const fn name(self) -> &'static str {
        TABLE[self as usize].0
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
        TABLE[self as usize].1
    }

    #[inline]
    const fn has(self, properties: u8) -> bool {
        TABLE[self as usize].2 & properties == properties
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
