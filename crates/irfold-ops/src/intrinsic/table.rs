//! Every intrinsic that irfold knows: its name, its [shape](Intrinsic::signature) and its effects.
//!
//! The general ones come first, and are opcodes. Those after `special` stay ordinary calls.

pub(super) const NONE: u16 = 0;
/// Returns, does not unwind, and may write memory.
pub(super) const WRITES: u16 = 1;
/// As `WRITES`, but an unused call can go.
pub(super) const READS: u16 = WRITES | 1 << 1;
/// As `READS`, and the result depends on the arguments alone.
pub(super) const PURE: u16 = READS | 1 << 2;
/// As `PURE`, works lane by lane, and gives poison for a poison argument.
pub(super) const LANES: u16 = PURE | 1 << 3;
/// As `LANES`, and gives poison for nothing else.
pub(super) const ARITH: u16 = LANES | 1 << 4;
/// As `PURE`, and each lane of the result is poison or a copy of some lane of an argument.
pub(super) const MOVES: u16 = PURE | 1 << 7;
/// The first two arguments commute.
pub(super) const SWAP: u16 = 1 << 5;
/// A constrained float operation: its last argument says whether exceptions are observed.
pub(super) const STRICT: u16 = WRITES | 1 << 6;
/// A call that gives a value and takes no pointer has no effect, whatever its declaration says.
pub(super) const COMPUTES: u16 = 1 << 8;

macro_rules! intrinsics {
    (
        general { $($variant:ident $name:literal $signature:literal $properties:expr;)* }
        special { $($special:ident $names:tt $shape:literal $effects:expr;)* }
    ) => {
        /// A target-independent intrinsic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, ".*`")] $variant,)*
        }

        /// An intrinsic, or a family of them, that serves one target or one special purpose.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Special {
            $($special,)*
        }

        pub(super) const GENERAL: &[(&str, &str, u16)] = &[$(($name, $signature, $properties)),*];
        pub(super) const SPECIAL: &[(Special, &[&str], &str, u16)] =
            &[$((Special::$special, &$names, $shape, $effects)),*];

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
    general {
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

    // A name that ends in `*` stands for all that start that way, and have no longer entry.
    special {
        MemSetPattern ["experimental.memset.pattern"] "-:p_nb" NONE;
        MatrixLoad ["matrix.column.major.load"] "v:pnb*" NONE;
        MatrixStore ["matrix.column.major.store"] "-:vpnb*" NONE;
        ConvergenceToken ["experimental.convergence"] "_:" NONE;
        TargetArithmetic [
            "aarch64.neon.*", "aarch64.sve.*", "arm.neon.*", "x86.avx*", "x86.bmi.*", "x86.fma.*",
            "x86.pclmulqdq*", "x86.sse*", "x86.ssse3.*", "x86.xop.*",
        ] "_:*" COMPUTES;

        // AArch64. Loads and `rdffr` use the first-fault register.
        SveFirstFault ["aarch64.sve.ld*", "aarch64.sve.rdffr*"] "_:*" NONE;
        SveFromSvbool ["aarch64.sve.convert.from.svbool"] "_:w" COMPUTES;
        SveReduceAdd ["aarch64.sve.saddv", "aarch64.sve.uaddv"] "n:wI" COMPUTES;
        SveReduceAnd ["aarch64.sve.andv"] "n:wI" COMPUTES;
        SveReduceOr ["aarch64.sve.orv"] "n:wI" COMPUTES;
        SveReduceXor ["aarch64.sve.eorv"] "n:wI" COMPUTES;
        SveReduceSMax ["aarch64.sve.smaxv"] "n:wI" COMPUTES;
        SveReduceSMin ["aarch64.sve.sminv"] "n:wI" COMPUTES;
        SveReduceUMax ["aarch64.sve.umaxv"] "n:wI" COMPUTES;
        SveReduceUMin ["aarch64.sve.uminv"] "n:wI" COMPUTES;

        // AMDGPU
        AmdgpuPerm ["amdgcn.perm"] "i:iii" NONE;
        AmdgpuWholeQuadMode ["amdgcn.s.wqm"] "N:N" NONE;
        AmdgpuQuadMask ["amdgcn.s.quadmask"] "N:N" NONE;
        AmdgpuBitReplicate ["amdgcn.s.bitreplicate"] "n:i" NONE;
        AmdgpuWaveReduce ["amdgcn.wave.reduce"] "T:Ti" NONE;
        AmdgpuWaveReduceIdempotent [
            "amdgcn.wave.reduce.and", "amdgcn.wave.reduce.or", "amdgcn.wave.reduce.max",
            "amdgcn.wave.reduce.min", "amdgcn.wave.reduce.umax", "amdgcn.wave.reduce.umin",
        ] "T:Ti" NONE;
        AmdgpuFMulLegacy ["amdgcn.fmul.legacy"] "F:FF" NONE;
        AmdgpuFmaLegacy ["amdgcn.fma.legacy"] "F:FFF" NONE;
        AmdgpuFract ["amdgcn.fract"] "F:F" NONE;
        AmdgpuSin ["amdgcn.sin"] "F:F" NONE;
        AmdgpuCos ["amdgcn.cos"] "F:F" NONE;
        AmdgpuCubeId ["amdgcn.cubeid"] "F:FFF" NONE;
        AmdgpuCubeS ["amdgcn.cubesc"] "F:FFF" NONE;
        AmdgpuCubeT ["amdgcn.cubetc"] "F:FFF" NONE;
        AmdgpuCubeMajor ["amdgcn.cubema"] "F:FFF" NONE;

        // Arm
        MveTailPredicate ["arm.mve.vctp8", "arm.mve.vctp16", "arm.mve.vctp32"] "w:i" NONE;
        MveTailPredicate64 ["arm.mve.vctp64"] "w:i" NONE;

        // NVIDIA. PTX's modifiers follow each name.
        NvvmToSigned ["nvvm.f2i", "nvvm.f2ll", "nvvm.d2i", "nvvm.d2ll"] "n:F" NONE;
        NvvmToUnsigned ["nvvm.f2ui", "nvvm.f2ull", "nvvm.d2ui", "nvvm.d2ull"] "n:F" NONE;
        NvvmFMin ["nvvm.fmin"] "F:FF" NONE;
        NvvmFMax ["nvvm.fmax"] "F:FF" NONE;
        NvvmAdd ["nvvm.add"] "F:FF" NONE;
        NvvmMul ["nvvm.mul"] "F:FF" NONE;
        NvvmDiv ["nvvm.div"] "F:FF" NONE;
        NvvmFma ["nvvm.fma"] "F:FFF" NONE;
        NvvmReciprocal ["nvvm.rcp"] "F:F" NONE;
        NvvmSqrt ["nvvm.sqrt"] "F:F" NONE;
        NvvmFAbs ["nvvm.fabs"] "F:F" NONE;
        NvvmCeil ["nvvm.ceil"] "F:F" NONE;
        NvvmFloor ["nvvm.floor"] "F:F" NONE;
        NvvmTrunc ["nvvm.trunc"] "F:F" NONE;
        NvvmRound ["nvvm.round"] "F:F" NONE;
        NvvmSaturate ["nvvm.saturate"] "F:F" NONE;

        // WebAssembly
        WasmAnyTrue ["wasm.anytrue"] "i:v" NONE;
        WasmAllTrue ["wasm.alltrue"] "i:v" NONE;
        WasmDot ["wasm.dot"] "v:VV" NONE;
        WasmTruncSigned ["wasm.trunc.signed"] "n:F" NONE;
        WasmTruncUnsigned ["wasm.trunc.unsigned"] "n:F" NONE;
        WasmSaturateSigned ["wasm.trunc.saturate.signed"] "n:F" NONE;
        WasmSaturateUnsigned ["wasm.trunc.saturate.unsigned"] "n:F" NONE;

        // x86's conversions of a vector's first lane. AVX-512's last argument names a rounding mode.
        SseRoundSigned [
            "x86.sse.cvtss2si", "x86.sse.cvtss2si64", "x86.sse2.cvtsd2si", "x86.sse2.cvtsd2si64",
        ] "n:F" COMPUTES;
        SseTruncSigned [
            "x86.sse.cvttss2si", "x86.sse.cvttss2si64", "x86.sse2.cvttsd2si", "x86.sse2.cvttsd2si64",
        ] "n:F" COMPUTES;
        Avx512RoundSigned [
            "x86.avx512.vcvtss2si32", "x86.avx512.vcvtss2si64",
            "x86.avx512.vcvtsd2si32", "x86.avx512.vcvtsd2si64",
        ] "n:Fi" COMPUTES;
        Avx512RoundUnsigned [
            "x86.avx512.vcvtss2usi32", "x86.avx512.vcvtss2usi64",
            "x86.avx512.vcvtsd2usi32", "x86.avx512.vcvtsd2usi64",
        ] "n:Fi" COMPUTES;
        Avx512TruncSigned [
            "x86.avx512.cvttss2si", "x86.avx512.cvttss2si64",
            "x86.avx512.cvttsd2si", "x86.avx512.cvttsd2si64",
        ] "n:Fi" COMPUTES;
        Avx512TruncUnsigned [
            "x86.avx512.cvttss2usi", "x86.avx512.cvttss2usi64",
            "x86.avx512.cvttsd2usi", "x86.avx512.cvttsd2usi64",
        ] "n:Fi" COMPUTES;
    }
}
