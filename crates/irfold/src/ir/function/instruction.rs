//! One instruction, and the particulars that some kinds have.

use crate::ir::{
    Align, BlockId, ConstId, Flags, FunctionAttrs, Opcode, Run, Span, TypeId, ValueAttrs, id,
};

id! {
    /// The particulars of one call.
    CallId
}
id! {
    /// What the metadata on one load says.
    AttrsId
}
id! {
    /// The particulars of one atomic instruction.
    AtomicId
}
id! {
    /// What one instruction carries, once an edit has taken that out of its origin.
    CarriedId
}

/// What an instruction has besides its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// A GEP's source element type.
    Gep(TypeId),
    Alloca {
        allocated: TypeId,
        align: Option<Align>,
        role: SlotRole,
    },
    /// A load, store or atomic update.
    Access(Access),
    Fence(AtomicId),
    /// A `landingpad` that is entered whatever is thrown.
    Cleanup,
    Call(CallId),
    /// A terminator's successors, or a phi's incoming blocks. A `switch` lists its default first.
    Blocks(Run),
}

/// What an `alloca` is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotRole {
    Ordinary,
    /// It holds the arguments of a call.
    InAlloca,
    /// It stands for the register that Swift passes errors in.
    SwiftError,
}

impl SlotRole {
    pub(crate) fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Ordinary => None,
            Self::InAlloca => Some("inalloca"),
            Self::SwiftError => Some("swifterror"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub(crate) align: Option<Align>,
    pub(crate) volatile: bool,
    /// Atomic, and stronger than `unordered`.
    pub(crate) ordered: bool,
    pub(crate) atomic: Option<AtomicId>,
    pub(crate) attrs: Option<AttrsId>,
}

/// What is said at a call itself. The callee may add to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// The function type that the call uses.
    pub(crate) signature: TypeId,
    pub(crate) attrs: FunctionAttrs,
    /// From attributes, and from metadata such as `!range`.
    pub(crate) result_attrs: ValueAttrs,
    /// From [`Function::add_attrs`](super::Function::add_attrs). May be shorter than the list of arguments.
    pub(crate) arg_attrs: Run,
    /// From [`Function::add_bundles`](super::Function::add_bundles).
    pub(crate) bundles: Run,
    /// From [`Function::add_blocks`](super::Function::add_blocks): the successors of an `invoke` or `callbr`, the normal one first.
    pub(crate) successors: Run,
    pub(crate) must_tail: bool,
}

/// An operand bundle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bundle {
    /// A [`Const::String`](crate::ir::Const::String).
    pub(crate) tag: ConstId,
    pub(crate) operand_count: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub(crate) opcode: Opcode,
    pub(crate) flags: Flags,
    /// The type of the result.
    pub(crate) ty: TypeId,
    pub(crate) block: BlockId,
    pub(crate) detail: Detail,
    /// Where the source has it. Empty if an edit made it.
    pub(crate) origin: Span,
    /// It is in no block any more. Its operands stay, for debug records to be salvaged with.
    pub(crate) is_erased: bool,
    /// The operands, and after them a call's bundle operands and its callee.
    pub(super) uses: Run,
    pub(super) operand_count: u32,
    pub(super) carried: Option<CarriedId>,
}

impl Inst {
    #[inline]
    pub(crate) fn has_uses(&self) -> bool {
        !self.uses.range().is_empty()
    }
}
