//! Reads the operands of a metadata node, for the library's callers.

use super::index::Index;
use super::lexer::Parsed;
use super::list::List;
use super::names::unescape;
use super::parser::{Caches, Parser};
use crate::ir::{ConstId, Node, Pool, Span};

/// An operand of a tuple, `!{...}`.
pub(crate) enum NodeOperand {
    Null,
    Node(Node),
    /// Without quotes or escapes.
    String(Vec<u8>),
    Constant(ConstId),
}

impl Index<'_> {
    /// Where `node` is spelled out.
    pub(crate) fn node_span(&self, node: Node) -> Option<Span> {
        match node {
            Node::Numbered(number) => self.metadata_text(number),
            Node::Inline(span) => Some(span),
        }
    }

    /// `None` unless `node` is a well-formed tuple.
    pub(crate) fn tuple(&self, pool: &mut Pool, node: Node) -> Option<Vec<NodeOperand>> {
        let start = self.node_span(node)?.range().start;
        self.parser(pool, &mut Caches::default(), start).tuple().ok()
    }

    /// A number above those of all the numbered nodes.
    pub(crate) fn first_free_node(&self) -> u32 {
        self.symbols.metadata.highest().map_or(0, |highest| highest.saturating_add(1))
    }
}

impl Parser<'_, '_> {
    fn tuple(&mut self) -> Parsed<Vec<NodeOperand>> {
        self.expect(b'!')?;
        self.expect(b'{')?;
        let (mut list, mut operands) = (List::until(b'}'), Vec::new());
        while list.next(self)? {
            operands.push(if self.eat_word("null") {
                NodeOperand::Null
            } else if self.sees(b"!\"") {
                self.pass(1);
                NodeOperand::String(unescape(self.string()?).into_owned())
            } else if self.peek() == b'!' {
                NodeOperand::Node(self.unchecked_node()?)
            } else {
                NodeOperand::Constant(self.typed_constant()?)
            });
        }
        Ok(operands)
    }
}
