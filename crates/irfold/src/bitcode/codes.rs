//! The numbers by which bitcode names blocks, records, operations and attributes. They are those
//! of LLVM's `LLVMBitCodes.h`, and the few that LLVM 23 adds.

use crate::ir::{
    Align, AtomicOrdering, Flags, FloatPredicate, GlobalKind, IntPredicate, Linkage, Opcode, Tail,
    Type,
};
use crate::num::FloatFormat;

macro_rules! codes {
    ($($(#[$doc:meta])* $group:ident { $($name:ident = $code:literal,)* })*) => {
        $($(#[$doc])* pub(super) mod $group { $(pub(crate) const $name: u32 = $code;)* })*
    };
}

codes! {
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11,
        FUNCTION = 12, IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16,
        TYPES = 17, USE_LISTS = 18, THIN_SUMMARY = 20, BUNDLE_TAGS = 21, METADATA_KINDS = 22,
        STRINGS = 23, FULL_SUMMARY = 24, SYMBOLS = 25, SYNC_SCOPES = 26,
    }
    identification { PRODUCER = 1, EPOCH = 2, }
    strings { BLOB = 1, }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, VARIABLE = 7, FUNCTION = 8, OLD_ALIAS = 9,
        NAMES_OFFSET = 13, ALIAS = 14, HASH = 17, IFUNC = 18,
    }
    attribute { LIST = 2, GROUP = 3, }
    types {
        COUNT = 1, OPAQUE = 6, INTEGER = 7, TYPED_POINTER = 8, ARRAY = 11, VECTOR = 12,
        LITERAL_STRUCT = 18, NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21, POINTER = 25,
        TARGET = 26, BYTE = 27,
    }
    /// The records of a value symbol table.
    name { VALUE = 1, BLOCK = 2, FUNCTION_OFFSET = 3, }
    metadata {
        OLD_STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, LOCATION = 7,
        SUBROUTINE_TYPE = 19, COMPILE_UNIT = 20, ASSIGN_ID = 47,
        BASIC_TYPE = 15, DERIVED_TYPE = 17, COMPOSITE_TYPE = 18, LOCAL_VARIABLE = 28,
        NAMED_NODE = 10, ATTACHMENT = 11, FILE = 16, SUBPROGRAM = 21, LEXICAL_BLOCK = 22,
        LEXICAL_BLOCK_FILE = 23, EXPRESSION = 29, STRINGS = 35, GLOBAL_ATTACHMENT = 36,
        INDEX_OFFSET = 38, INDEX = 39, ARG_LIST = 46,
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7,
        STRING = 8, C_STRING = 9, BINARY = 10, CAST = 11, PLAIN_GEP = 12, SELECT = 13,
        EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15, SHUFFLE = 16, COMPARE = 17,
        RESIZING_SHUFFLE = 19, INBOUNDS_GEP = 20, BLOCK_ADDRESS = 21, DATA = 22,
        GEP_WITH_MARKED_INDEX = 24, UNARY = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27,
        OLD_ASSEMBLY = 28, NO_CFI = 29, ASSEMBLY = 30, GEP_WITH_RANGE = 31, GEP = 32,
        PTRAUTH = 33, PTRAUTH_WITH_SYMBOL = 34, BYTE = 35, WIDE_BYTE = 36,
    }
    function {
        DECLARE_BLOCKS = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7,
        SHUFFLE = 8, RET = 10, BR = 11, SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16,
        ALLOCA = 19, LOAD = 20, VA_ARG = 23, EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28,
        SELECT = 29, INDIRECT_BR = 31, LOCATION_AGAIN = 33, CALL = 34, LOCATION = 35, FENCE = 36,
        RESUME = 39, ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46,
        LANDING_PAD = 47, CLEANUP_RET = 48, CATCH_RET = 49, CATCH_PAD = 50, CLEANUP_PAD = 51,
        CATCH_SWITCH = 52, BUNDLE = 55, UNARY = 56, CALL_BR = 57, FREEZE = 58, ATOMIC_RMW = 59,
        BLOCK_ADDRESS_USERS = 60, DEBUG_VALUE = 61, DEBUG_DECLARE = 62, DEBUG_ASSIGN = 63,
        DEBUG_SIMPLE_VALUE = 64, DEBUG_LABEL = 65, DEBUG_DECLARE_VALUE = 66,
    }
    summary {
        FUNCTION = 1, FUNCTION_WITH_PROFILE = 2, FUNCTION_WITH_FREQUENCIES = 19, CALL_SITE = 26,
        ALLOCATION = 27, ALLOCATION_CONTEXTS = 31,
    }
}

/// Where the record of a global has each of its fields. All start with the offset and the length of
/// their name, and their type.
pub(super) struct GlobalFields {
    pub(super) linkage: usize,
    pub(super) visibility: usize,
    pub(super) is_local: usize,
    pub(super) unnamed_address: usize,
    pub(super) thread_local: usize,
    pub(super) alignment: usize,
    pub(super) section: usize,
    pub(super) storage: usize,
    pub(super) comdat: usize,
    pub(super) attributes: usize,
    /// A variable's initializer plus one, or an alias's target.
    pub(super) definition: usize,
    /// A variable has two flags below it: that it is constant, and that its type is the value's.
    pub(super) address_space: usize,
}

impl GlobalFields {
    /// The place of a field that some kind of global does not have.
    const NONE: usize = usize::MAX;
    pub(super) const CONVENTION: usize = 3;
    pub(super) const IS_DECLARATION: usize = 4;
    pub(super) const EXTERNALLY_INITIALIZED: usize = 11;

    #[rustfmt::skip]
    pub(super) fn of(kind: GlobalKind) -> Self {
        const NO: usize = GlobalFields::NONE;
        let [
            linkage, visibility, is_local, unnamed_address, thread_local, alignment, section,
            storage, comdat, attributes, definition, address_space,
        ] = match kind {
            GlobalKind::Variable => [5, 8, 15, 10,  9,  6,  7, 12, 13, 14,  4,  3],
            GlobalKind::Function => [5, 9, 17, 11, NO,  7,  8, 13, 14,  6, NO, 18],
            GlobalKind::Alias    => [5, 6, 10,  9,  8, NO, NO,  7, NO, NO,  4,  3],
            GlobalKind::IFunc    => [5, 6,  7, NO, NO, NO, NO, NO, NO, NO,  4,  3],
        };
        Self {
            linkage, visibility, is_local, unnamed_address, thread_local, alignment, section,
            storage, comdat, attributes, definition, address_space,
        }
    }
}

/// How an attribute group encodes one attribute.
pub(super) mod attribute_form {
    pub(crate) const KEYWORD: u64 = 0;
    pub(crate) const NUMBER: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
    pub(crate) const NO_TYPE: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const RANGE: u64 = 7;
    pub(crate) const RANGES: u64 = 8;
}

/// The place that an attribute group describes, if that is the function. Otherwise 0 is the
/// result, and the arguments follow.
pub(super) const FUNCTION_PLACE: u64 = u32::MAX as u64;

/// In a bundle, this stands before an operand that is metadata.
pub(super) const BUNDLE_METADATA: u64 = 1 << 31;

/// The first field of an expression, which is its version and says that it is not distinct.
pub(super) const EXPRESSION_HEAD: u64 = 3 << 1;

/// The sync scopes that every module has. The one with no name is the whole system.
pub(super) const FIRST_SCOPES: [&[u8]; 2] = [b"singlethread", b""];

/// The fields of a record that is a string.
pub(super) fn characters(text: &[u8]) -> Vec<u64> {
    text.iter().map(|&byte| byte.into()).collect()
}

/// The code of `item` in a table that codes index.
fn position<T: PartialEq>(table: &[T], item: &T) -> Option<u64> {
    table.iter().position(|known| known == item).map(|code| code as u64)
}

/// What `code` stands for in a table that codes index.
#[inline(always)]
fn entry<T: Copy>(table: &[T], code: u64) -> Option<T> {
    table.get(usize::try_from(code).ok()?).copied()
}

/// The types whose records have no fields.
#[rustfmt::skip]
pub(super) const SIMPLE_TYPES: [(u32, Type); 13] = [
    (2, Type::Void), (5, Type::Label), (16, Type::Metadata), (22, Type::Token),
    (17, Type::X86Mmx), (24, Type::X86Amx),
    (3, Type::Float(FloatFormat::Single)), (4, Type::Float(FloatFormat::Double)),
    (10, Type::Float(FloatFormat::Half)), (23, Type::Float(FloatFormat::BFloat)),
    (13, Type::Float(FloatFormat::X87)), (14, Type::Float(FloatFormat::Quad)),
    (15, Type::Float(FloatFormat::DoubleDouble)),
];

const INT_OPERATORS: [Opcode; 13] = {
    use Opcode::*;
    [Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]
};

/// Each float operator shares its code with this integer one.
const FLOAT_OPERATORS: [(Opcode, Opcode); 5] = {
    use Opcode::*;
    [(FAdd, Add), (FSub, Sub), (FMul, Mul), (FDiv, SDiv), (FRem, SRem)]
};

#[inline]
pub(super) fn binary(code: u64, on_floats: bool) -> Option<Opcode> {
    let int = entry(&INT_OPERATORS, code)?;
    if on_floats { Some(FLOAT_OPERATORS.iter().find(|pair| pair.1 == int)?.0) } else { Some(int) }
}

pub(super) fn binary_code(opcode: Opcode) -> Option<u64> {
    let float = FLOAT_OPERATORS.iter().find(|pair| pair.0 == opcode);
    position(&INT_OPERATORS, &float.map_or(opcode, |pair| pair.1))
}

#[rustfmt::skip]
const CASTS: [Opcode; 14] = {
    use Opcode::*;
    [
        Trunc, ZExt, SExt, FPToUI, FPToSI, UIToFP, SIToFP, FPTrunc, FPExt, PtrToInt, IntToPtr,
        BitCast, AddrSpaceCast, PtrToAddr,
    ]
};

#[inline]
pub(super) fn cast(code: u64) -> Option<Opcode> {
    entry(&CASTS, code)
}

pub(super) fn cast_code(opcode: Opcode) -> Option<u64> {
    position(&CASTS, &if opcode == Opcode::ByteCast { Opcode::BitCast } else { opcode })
}

const FIRST_INT_PREDICATE: u64 = 32;

#[inline]
pub(super) fn comparison(code: u64) -> Option<Opcode> {
    match code.checked_sub(FIRST_INT_PREDICATE) {
        Some(code) => entry(IntPredicate::ALL, code).map(Opcode::ICmp),
        None => entry(FloatPredicate::ALL, code).map(Opcode::FCmp),
    }
}

pub(super) fn comparison_code(opcode: Opcode) -> Option<u64> {
    match opcode {
        Opcode::ICmp(predicate) => Some(FIRST_INT_PREDICATE + predicate as u64),
        Opcode::FCmp(predicate) => Some(predicate as u64),
        _ => None,
    }
}

/// The flags that the bits of an operation's field stand for, lowest first.
fn flag_bits(opcode: Opcode) -> &'static [Flags] {
    use Flags as F;
    use Opcode::*;
    /// The bit of the old `fast` comes after one for a conversion's `nneg`.
    #[rustfmt::skip]
    const FLOAT: [Flags; 9] =
        [F::NNEG, F::FAST, F::NNAN, F::NINF, F::NSZ, F::ARCP, F::CONTRACT, F::AFN, F::REASSOC];
    match opcode {
        Add | Sub | Mul | Shl | Trunc => &[F::NUW, F::NSW],
        GetElementPtr => &[F::INBOUNDS, F::NUSW, F::NUW],
        UIToFP => &FLOAT,
        UDiv | SDiv | LShr | AShr => &[F::EXACT],
        Or => &[F::DISJOINT],
        ZExt => &[F::NNEG],
        ICmp(_) => &[F::SAMESIGN],
        _ if opcode == SIToFP || opcode.allowed_flags() == F::FAST => &FLOAT[1..],
        _ => &[],
    }
}

/// `None` if the field has a bit that no LLVM up to 23 sets.
#[inline]
pub(super) fn flags(opcode: Opcode, mut field: u64) -> Option<Flags> {
    let mut flags = Flags::NONE;
    while field != 0 {
        flags |= *flag_bits(opcode).get(field.trailing_zeros() as usize)?;
        field &= field - 1;
    }
    Some(flags)
}

/// `inbounds` is written without the `nusw` that it implies, as LLVM before 19 needs it.
#[inline]
pub(super) fn flags_field(opcode: Opcode, mut flags: Flags) -> u64 {
    let mut field = 0;
    let bits = if flags.is_empty() { &[] } else { flag_bits(opcode) };
    for (bit, &flag) in bits.iter().enumerate() {
        if flags.contains(flag) && flag != Flags::FAST {
            (field, flags) = (field | 1 << bit, flags.without(flag));
        }
    }
    field
}

/// An alignment is one more than its logarithm, or 0 if there is none.
#[inline(always)]
pub(super) fn alignment(field: u64) -> Option<Option<Align>> {
    match field {
        0 => Some(None),
        1..=33 => Some(Align::new(1 << (field - 1))),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn alignment_field(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.log2()) + 1)
}

/// The bits of an `alloca`'s last field but one. Its alignment is split around them.
pub(super) mod alloca {
    pub(crate) const IN_ALLOCA: u64 = 1 << 5;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 6;
    pub(crate) const SWIFT_ERROR: u64 = 1 << 7;
    pub(crate) const MARKS: u64 = IN_ALLOCA | EXPLICIT_TYPE | SWIFT_ERROR;

    pub(crate) fn alignment(field: u64) -> u64 {
        field & 31 | field >> 8 << 5
    }

    pub(crate) fn with_alignment(alignment: u64) -> u64 {
        alignment & 31 | alignment >> 5 << 8
    }
}

/// The field of a call that has its convention and its markers.
pub(super) mod call {
    use super::Tail;

    const TAIL: u64 = 1;
    const MUST_TAIL: u64 = 1 << 14;
    const NO_TAIL: u64 = 1 << 16;
    pub(crate) const CONVENTION: u64 = 1023;
    pub(crate) const EXPLICIT_TYPE: u64 = 1 << 15;
    pub(crate) const HAS_FLAGS: u64 = 1 << 17;
    /// That of an `invoke` has only this, and the convention in its lowest bits.
    pub(crate) const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;

    /// The convention and the marker. `None` if the field has other bits, or no explicit type.
    #[inline]
    pub(crate) fn split(field: u64) -> Option<(u16, Tail)> {
        let tail = match (field & !(CONVENTION << 1 | HAS_FLAGS)) ^ EXPLICIT_TYPE {
            0 => Tail::Unmarked,
            TAIL => Tail::Tail,
            NO_TAIL => Tail::NoTail,
            bits if bits & !TAIL == MUST_TAIL => Tail::MustTail,
            _ => return None,
        };
        Some(((field >> 1 & CONVENTION) as u16, tail))
    }

    #[inline]
    pub(crate) fn join(convention: u16, tail: Tail) -> u64 {
        let marker = match tail {
            Tail::Unmarked => 0,
            Tail::Tail => TAIL,
            Tail::MustTail => TAIL | MUST_TAIL,
            Tail::NoTail => NO_TAIL,
        };
        u64::from(convention) << 1 | marker | EXPLICIT_TYPE
    }
}

/// The conventions that are known by name. Any other is `cc N`, which every LLVM reads.
#[rustfmt::skip]
const CONVENTIONS: &[(u16, &str)] = &[
    (8, "fastcc"), (9, "coldcc"), (10, "ghccc"), (13, "anyregcc"), (14, "preserve_mostcc"),
    (15, "preserve_allcc"), (16, "swiftcc"), (17, "cxx_fast_tlscc"), (18, "tailcc"),
    (19, "cfguard_checkcc"), (20, "swifttailcc"), (21, "preserve_nonecc"), (64, "x86_stdcallcc"),
    (65, "x86_fastcallcc"), (66, "arm_apcscc"), (67, "arm_aapcscc"), (68, "arm_aapcs_vfpcc"),
    (69, "msp430_intrcc"), (70, "x86_thiscallcc"), (71, "ptx_kernel"), (72, "ptx_device"),
    (75, "spir_func"), (76, "spir_kernel"), (77, "intel_ocl_bicc"), (78, "x86_64_sysvcc"),
    (79, "win64cc"), (80, "x86_vectorcallcc"), (83, "x86_intrcc"), (84, "avr_intrcc"),
    (85, "avr_signalcc"), (87, "amdgpu_vs"), (88, "amdgpu_gs"), (89, "amdgpu_ps"),
    (90, "amdgpu_cs"), (91, "amdgpu_kernel"), (92, "x86_regcallcc"), (93, "amdgpu_hs"),
    (95, "amdgpu_ls"), (96, "amdgpu_es"), (97, "aarch64_vector_pcs"),
    (98, "aarch64_sve_vector_pcs"), (100, "amdgpu_gfx"), (106, "m68k_rtdcc"), (107, "graalcc"),
    (110, "riscv_vector_cc"),
];

/// As [`Interface::convention`](crate::ir::Interface::convention) has it.
pub(super) fn convention(code: u16) -> Option<Box<str>> {
    let name = CONVENTIONS.iter().find(|known| known.0 == code).map(|known| known.1.into());
    (code != 0).then(|| name.unwrap_or_else(|| format!("cc {code}").into()))
}

pub(super) fn convention_code(name: Option<&str>) -> Option<u16> {
    let Some(name) = name else { return Some(0) };
    let named = CONVENTIONS.iter().find(|known| known.1 == name).map(|known| known.0);
    named.or_else(|| name.strip_prefix("cc")?.trim_start().parse().ok())
}

/// From code 1 on.
const ORDERINGS: [AtomicOrdering; 6] = {
    use AtomicOrdering::*;
    [Unordered, Monotonic, Acquire, Release, AcquireRelease, SequentiallyConsistent]
};

pub(super) fn ordering(code: u64) -> Option<AtomicOrdering> {
    entry(&ORDERINGS, code.checked_sub(1)?)
}

pub(super) fn ordering_code(ordering: AtomicOrdering) -> u64 {
    position(&ORDERINGS, &ordering).map_or(0, |position| position + 1)
}

/// The operations of `atomicrmw`.
#[rustfmt::skip]
const UPDATES: [&[u8]; 23] = [
    b"xchg", b"add", b"sub", b"and", b"nand", b"or", b"xor", b"max", b"min", b"umax", b"umin",
    b"fadd", b"fsub", b"fmax", b"fmin", b"uinc_wrap", b"udec_wrap", b"usub_cond", b"usub_sat",
    b"fmaximum", b"fminimum", b"fmaximumnum", b"fminimumnum",
];
const ELEMENTWISE: u64 = 1 << 5;

/// The operation's keyword, and whether it is `elementwise`.
pub(super) fn update(field: u64) -> Option<(&'static [u8], bool)> {
    Some((entry(&UPDATES, field & !ELEMENTWISE)?, field & ELEMENTWISE != 0))
}

pub(super) fn update_field(keyword: &[u8], elementwise: bool) -> Option<u64> {
    Some(position(&UPDATES, &keyword)? | if elementwise { ELEMENTWISE } else { 0 })
}

pub(super) fn linkage(code: u64) -> Option<Linkage> {
    Some(match code {
        0 => Linkage::External,
        1 | 16 => Linkage::Weak,
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        4 | 18 => Linkage::LinkOnce,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 => Linkage::Private,
        10 | 17 => Linkage::WeakOdr,
        11 | 19 => Linkage::LinkOnceOdr,
        12 => Linkage::AvailableExternally,
        _ => return None,
    })
}

pub(super) fn linkage_code(wanted: Linkage) -> u64 {
    // The higher of two codes is the one that implies no comdat.
    (0..20).rfind(|&code| linkage(code) == Some(wanted)).unwrap_or(0)
}

/// The keyword of each attribute, from code 1 on.
#[rustfmt::skip]
const ATTRIBUTES: [&str; 109] = [
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
    "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind",
    "noredzone", "noreturn", "nounwind", "optsize", "readnone", "readonly", "returned",
    "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
    "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable",
    "dereferenceable_or_null", "convergent", "safestack", "argmemonly", "swiftself", "swifterror",
    "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "allocsize", "writeonly",
    "speculatable", "strictfp", "sanitize_hwaddress", "nocf_check", "optforfuzzing",
    "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree", "nosync",
    "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync",
    "nosanitize_coverage", "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds",
    "allocalign", "allocptr", "allockind", "presplitcoroutine", "fn_ret_thunk_extern",
    "skipprofile", "memory", "nofpclass", "optdebug", "writable", "coro_only_destroy_when_complete",
    "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes", "hybrid_patchable",
    "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext",
    "nodivergencesource", "sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token",
    "nocreateundeforpoison", "denormal_fpenv", "nooutline", "flatten", "noipa",
];

pub(super) fn attribute_name(code: u64) -> Option<&'static str> {
    entry(&ATTRIBUTES, code.checked_sub(1)?)
}

pub(super) fn attribute_code(name: &str) -> Option<u64> {
    position(&ATTRIBUTES, &name).map(|position| position + 1)
}
