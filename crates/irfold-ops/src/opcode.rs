//! The operations of LLVM IR.

use crate::{Flags, FloatPredicate, IntPredicate, Intrinsic};

macro_rules! opcodes {
    ($($variant:ident $keyword:literal),* $(,)?) => {
        /// What an instruction or constant expression does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
            /// `icmp`
            ICmp(IntPredicate),
            /// `fcmp`
            FCmp(FloatPredicate),
            /// A `call` to an intrinsic that irfold knows. Any other call is [`Opcode::Call`].
            /// A later release may know more, so test [`Opcode::is_call`] to find every call.
            Intrinsic(Intrinsic),
            /// Not an instruction: the definition of a function's parameter.
            #[doc(hidden)]
            Parameter,
            /// A `bitcast` to or from one of LLVM 23's byte types. It is no [`Opcode::BitCast`],
            /// since it may join or split pointers, and is not undone by the opposite cast.
            ByteCast,
        }

        impl Opcode {
            /// The keyword in IR, without a predicate or callee.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                    Self::ICmp(_) => "icmp",
                    Self::FCmp(_) => "fcmp",
                    Self::Intrinsic(_) => "call",
                    Self::Parameter => "parameter",
                    Self::ByteCast => "bitcast",
                }
            }

            /// A number that no other opcode has, for keys. It may change between versions.
            #[doc(hidden)]
            #[inline(always)]
            pub const fn code(self) -> u16 {
                enum Plain {
                    $($variant,)*
                    Parameter,
                    ByteCast,
                }
                match self {
                    $(Self::$variant => Plain::$variant as u16,)*
                    Self::Parameter => Plain::Parameter as u16,
                    Self::ByteCast => Plain::ByteCast as u16,
                    Self::ICmp(predicate) => 0x100 + predicate as u16,
                    Self::FCmp(predicate) => 0x200 + predicate as u16,
                    Self::Intrinsic(intrinsic) => 0x300 + intrinsic as u16,
                }
            }

            /// The opcode that IR spells with the one word `keyword`; so not a comparison.
            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    Ret "ret", Br "br", Switch "switch", IndirectBr "indirectbr", Invoke "invoke",
    CallBr "callbr", Resume "resume", CatchSwitch "catchswitch", CatchRet "catchret",
    CleanupRet "cleanupret", Unreachable "unreachable",

    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    FNeg "fneg", FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",

    Trunc "trunc", ZExt "zext", SExt "sext", FPTrunc "fptrunc", FPExt "fpext", FPToUI "fptoui",
    FPToSI "fptosi", UIToFP "uitofp", SIToFP "sitofp", PtrToInt "ptrtoint",
    PtrToAddr "ptrtoaddr", IntToPtr "inttoptr", BitCast "bitcast", AddrSpaceCast "addrspacecast",

    ExtractElement "extractelement", InsertElement "insertelement", ShuffleVector "shufflevector",
    ExtractValue "extractvalue", InsertValue "insertvalue",

    Alloca "alloca", Load "load", Store "store", Fence "fence", CmpXchg "cmpxchg",
    AtomicRmw "atomicrmw", GetElementPtr "getelementptr",

    Phi "phi", Select "select", Freeze "freeze", Call "call", VaArg "va_arg",
    LandingPad "landingpad", CatchPad "catchpad", CleanupPad "cleanuppad",
}

impl Opcode {
    /// Whether the instruction ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Ret | Br
                | Switch
                | IndirectBr
                | Invoke
                | CallBr
                | Resume
                | CatchSwitch
                | CatchRet
                | CleanupRet
                | Unreachable
        )
    }

    /// Whether this is one of the thirteen binary operators on integers.
    #[inline]
    pub const fn is_int_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | Shl | LShr | AShr | And | Or | Xor)
            || self.is_int_division()
    }

    /// Whether this is an integer division or remainder, which can be undefined behaviour.
    #[doc(hidden)]
    #[inline]
    pub const fn is_int_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether this is one of the five binary operators on floats.
    #[inline]
    pub const fn is_float_binary(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }

    /// Whether this is a binary operator on integers or floats.
    #[inline]
    pub const fn is_binary(self) -> bool {
        self.is_int_binary() || self.is_float_binary()
    }

    /// Whether this is a conversion.
    #[inline]
    pub const fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | ByteCast | AddrSpaceCast)
    }

    /// Whether this is `icmp` or `fcmp`.
    #[inline]
    pub const fn is_compare(self) -> bool {
        matches!(self, Self::ICmp(_) | Self::FCmp(_))
    }

    /// Whether this is `call`, `invoke` or `callbr`.
    #[inline]
    pub const fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Intrinsic(_) | Self::Invoke | Self::CallBr)
    }

    /// The opcode that gives the same result with the first two operands swapped, if any.
    #[doc(hidden)]
    #[inline]
    pub const fn commuted(self) -> Option<Self> {
        match self {
            Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul => {
                Some(self)
            }
            Self::ICmp(predicate) => Some(Self::ICmp(predicate.swapped())),
            Self::FCmp(predicate) => Some(Self::FCmp(predicate.swapped())),
            Self::Intrinsic(intrinsic) if intrinsic.is_commutative() => Some(self),
            _ => None,
        }
    }

    /// Whether `(a op b) op c` is `a op (b op c)`, flags aside.
    #[doc(hidden)]
    #[inline]
    pub const fn is_associative(self) -> bool {
        use Intrinsic::{SMax, SMin, UMax, UMin};
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
            || matches!(self, Self::Intrinsic(UMin | UMax | SMin | SMax))
    }

    /// Whether each lane of a vector result depends on the same lane of the operands alone.
    /// A `bitcast` does not count, since it may regroup lanes.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn is_lanewise(self) -> bool {
        match self {
            Self::Intrinsic(intrinsic) => intrinsic.is_lanewise(),
            Self::FNeg | Self::Select | Self::Freeze | Self::GetElementPtr => true,
            Self::BitCast | Self::ByteCast => false,
            _ => self.is_binary() || self.is_cast() || self.is_compare(),
        }
    }

    /// Whether poison in any operand makes the result poison, or the behaviour undefined.
    #[doc(hidden)]
    #[inline]
    pub const fn propagates_poison(self) -> bool {
        match self {
            Self::Intrinsic(intrinsic) => intrinsic.propagates_poison(),
            Self::FNeg | Self::GetElementPtr => true,
            // A byte is poison bit by bit, so a part of the result may have none.
            Self::ByteCast => false,
            _ => self.is_binary() || self.is_cast() || self.is_compare(),
        }
    }

    /// The flags that the operation may carry. Fast-math flags also need a float type.
    #[inline]
    pub const fn allowed_flags(self) -> Flags {
        use Opcode::*;
        match self {
            Add | Sub | Mul | Shl | Trunc => Flags::NUW.union(Flags::NSW),
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            ZExt | UIToFP => Flags::NNEG,
            ICmp(_) => Flags::SAMESIGN,
            GetElementPtr => Flags::INBOUNDS.union(Flags::NUW),
            FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp(_) | FPTrunc | FPExt => Flags::FAST,
            Phi | Select | Call | Intrinsic(_) => Flags::FAST,
            _ => Flags::NONE,
        }
    }
}
