//! Where the parts of one function lie in the text, so that an edit never lexes it again.

use std::ops::Range;

use crate::ir::{BlockId, InstId, Table, Value};

/// A range of bytes in the module's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The size limit on input keeps every offset within 32 bits.
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a parameter, an instruction or a block is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Name {
    /// An instruction with no result.
    #[default]
    None,
    /// The text may leave the number implied, and then no mention defines it.
    Number(u32),
    /// As spelled at the definition: with any quotes, and without `%` or `:`.
    Text(Span),
}

/// What a local name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Local {
    Inst(InstId),
    Block(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A parameter, or the `%x` of `%x = ...`.
    Definition,
    /// The `x` of `x:`.
    Label,
    /// An operand, a successor or an incoming block.
    Use,
    /// A value inside metadata, as in a debug record or `metadata i32 %x`. The IR lacks this use.
    Metadata,
    /// A numbered block in a `; preds` comment.
    Comment,
}

/// One place where the text names a local value or block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention {
    /// With the `%` and any quotes. A label's has neither `%` nor `:`.
    pub(crate) span: Span,
    pub(crate) target: Local,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InstText {
    /// From the first token to the last, attachments included.
    pub(crate) span: Span,
    pub(crate) name: Name,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockText {
    pub(crate) name: Name,
    /// With the `:`.
    pub(crate) label: Option<Span>,
    /// The offset of the `;` of a `; preds = ...` or `; No predecessors!` on the label's line.
    pub(crate) comment: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DebugKind {
    Value,
    /// `#dbg_declare`, or the old `llvm.dbg.addr`: the location is the variable's address.
    Declare,
    DeclareValue,
    Assign,
    Label,
}

/// A debug record, or a call to an `llvm.dbg.*` intrinsic. The IR holds neither.
#[derive(Clone, Debug)]
pub(crate) struct DebugRecord {
    pub(crate) span: Span,
    pub(crate) kind: DebugKind,
    /// The instruction that follows it.
    pub(crate) before: InstId,
    /// `None` for a label.
    pub(crate) location: Option<DebugLocation>,
    /// The second location of an assignment.
    pub(crate) address: Option<DebugLocation>,
}

/// Values, and the expression that computes a variable from them.
#[derive(Clone, Debug)]
pub(crate) struct DebugLocation {
    /// `i32 %x`, `!DIArgList(...)` or a node such as `!{}`, without an intrinsic's `metadata`.
    pub(crate) span: Span,
    /// Whether it is a `!DIArgList`.
    pub(crate) list: bool,
    /// Positions in [`Spans::debug_operands`].
    pub(crate) operands: Range<u32>,
    /// `!DIExpression(...)`, or a reference such as `!7`.
    pub(crate) expression: Span,
}

/// The side table of one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    /// Parameters too. Ids rise in the order of the text.
    pub(crate) insts: Table<InstId, InstText>,
    pub(crate) blocks: Table<BlockId, BlockText>,
    /// The blocks in the order of the text.
    pub(crate) block_order: Vec<BlockId>,
    /// In the order of the text, the parameter list included. Names in `blockaddress` and
    /// `uselistorder` are not here: the index lists those.
    pub(crate) mentions: Vec<Mention>,
    /// In the order of the text.
    pub(crate) debug_records: Vec<DebugRecord>,
    pub(crate) debug_operands: Vec<Value>,
}

impl Spans {
    pub(crate) fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.block_order.clear();
        self.mentions.clear();
        self.debug_records.clear();
        self.debug_operands.clear();
    }
}
