//! Where the parts of one function lie in the text, so that an edit never lexes it again.

pub(crate) use crate::ir::Span;
use crate::ir::{BlockId, InstId, Local, Table, Value};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A parameter, or the `%x` of `%x = ...`.
    Definition,
    /// The `x` of `x:`.
    Label,
    /// An operand, a successor or an incoming block.
    Use,
    /// A value inside metadata, as in a debug record or `metadata i32 %x`: this one of the
    /// function's debug operands.
    Metadata(u32),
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

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockText {
    pub(crate) name: Name,
    /// With the `:`, and with the comment. Without a label it is empty, where the block starts.
    pub(crate) label: Span,
    /// Whether a `; preds = ...` or a `; No predecessors!` follows the label.
    pub(crate) has_comment: bool,
}

/// A label, an instruction or a debug record. All between two of them is spacing and comments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub(crate) span: Span,
    pub(crate) is_label: bool,
}

/// The side table of one function. It has what was read, and no edit changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    /// From `{` to `}`.
    pub(crate) body: Span,
    /// Parameters too.
    pub(crate) names: Table<InstId, Name>,
    pub(crate) blocks: Table<BlockId, BlockText>,
    /// In the order of the text.
    pub(crate) statements: Vec<Statement>,
    /// In the order of the text, the parameter list included. Names in `blockaddress` and
    /// `uselistorder` are not here: the index lists those.
    pub(crate) mentions: Vec<Mention>,
    /// [`Function::all_uses`](crate::ir::Function::all_uses), as it was read.
    pub(crate) uses: Vec<Value>,
}

impl Spans {
    pub(crate) fn clear(&mut self) {
        self.names.clear();
        self.blocks.clear();
        self.statements.clear();
        self.mentions.clear();
        self.uses.clear();
    }

    /// What the text calls a value or a block.
    pub(crate) fn name(&self, local: Local) -> Name {
        match local {
            Local::Inst(inst) => self.names.get(inst).copied(),
            Local::Block(block) => self.blocks.get(block).map(|text| text.name),
        }
        .unwrap_or_default()
    }

    pub(crate) fn mentions_in(&self, span: Span) -> &[Mention] {
        let before = |offset| self.mentions.partition_point(|mention| mention.span.start < offset);
        &self.mentions[before(span.start)..before(span.end)]
    }
}
