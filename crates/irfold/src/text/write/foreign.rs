//! Spells the parts of a function that lie in a file which is not text.

use super::Writer;
use crate::ir::{
    BlockId, Carried, DebugForm, DebugKind, DebugLocation, DebugRecord, Expression, Local, Node,
    RecordId, Span,
};
use crate::text::Text;

/// What an operand stands for that the IR has as opaque.
pub(crate) enum ForeignOperand {
    /// As IR spells it.
    Assembly(Text),
    Node(Node),
    /// Metadata that wraps the operands of this record.
    Values(RecordId),
    Label(BlockId),
}

/// The file that the origins of a function refer to. Its nodes are spelled by the numbers that it
/// gives them.
pub(crate) trait Foreign {
    /// Of the instruction at `origin`.
    fn carried(&self, origin: Span) -> Carried;

    /// `origin` is one of [`CarriedCall::uses`](crate::ir::CarriedCall::uses).
    fn operand(&self, origin: Span) -> ForeignOperand;

    /// Spells a [`Node::Inline`].
    fn inline_node(&self, origin: Span, out: &mut Text);

    /// The node that an origin in a [`DebugLocation`] stands for, and its expression if it is one.
    fn debug_node(&self, origin: Span) -> (Node, Option<Expression>);

    /// The node that ties the assignment at `origin` to its store.
    fn assignment(&self, origin: Span) -> Node;
}

impl Writer<'_> {
    pub(super) fn foreign_operand(self, operand: ForeignOperand, out: &mut Text) {
        match operand {
            ForeignOperand::Assembly(text) => out.push(text.bytes),
            ForeignOperand::Node(node) => self.node(node, out),
            ForeignOperand::Values(record) => {
                self.function.debug[record].location.inspect(|own| self.debug_operands(own, out));
            }
            ForeignOperand::Label(block) => self.local(Local::Block(block), out),
        }
    }

    /// Spells a call to a debug intrinsic as a record too.
    pub(super) fn foreign_record(self, file: &dyn Foreign, record: &DebugRecord, out: &mut Text) {
        out.push(if record.form == DebugForm::Intrinsic { "  #dbg_" } else { "#dbg_" });
        out.push(match record.kind {
            DebugKind::Value | DebugKind::Argument => "value(",
            DebugKind::Declare => "declare(",
            DebugKind::DeclareValue => "declare_value(",
            DebugKind::Assign => "assign(",
            DebugKind::Label => "label(",
        });
        let mut before = "";
        let mut argument = |write: &dyn Fn(&mut Text)| {
            out.push(std::mem::replace(&mut before, ", "));
            write(out);
        };
        record.location.inspect(|own| argument(&|out| self.foreign_values(file, own, out)));
        record.variable.inspect(|&node| argument(&|out| self.node(node, out)));
        record.location.inspect(|own| argument(&|out| self.foreign_expression(file, own, out)));
        if let Some(address) = &record.address {
            argument(&|out| self.node(file.assignment(record.origin), out));
            argument(&|out| self.foreign_values(file, address, out));
            argument(&|out| self.foreign_expression(file, address, out));
        }
        record.source_location.inspect(|&node| argument(&|out| self.node(node, out)));
        out.push(")");
    }

    fn foreign_values(self, file: &dyn Foreign, location: &DebugLocation, out: &mut Text) {
        if location.is_list || !location.operands.range().is_empty() {
            self.debug_operands(location, out);
        } else {
            self.node(file.debug_node(location.origin).0, out);
        }
    }

    fn foreign_expression(self, file: &dyn Foreign, location: &DebugLocation, out: &mut Text) {
        match location.computed.ok_or_else(|| file.debug_node(location.expression)) {
            Ok(computed) => out.debug_expression(&self.function.debug.expressions[computed]),
            Err((_, Some(expression))) => out.debug_expression(&expression),
            Err((node, None)) => self.node(node, out),
        }
    }
}
