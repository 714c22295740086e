//! Finds the size of a source variable, which only the splitting of its stack slot needs.

use super::Index;
use super::lexer::Lexer;
use super::list::List;
use crate::ir::{MAX_TYPE_DEPTH, Node};

/// Many variables may share a node, so no more than this is read of it.
const MAX_BYTES: usize = 1 << 14;

/// The fields of a variable or a type that lead to its size.
#[derive(Default)]
struct Sizing {
    bits: u64,
    base: Option<Node>,
}

impl Index<'_> {
    /// LLVM's `DIVariable::getSizeInBits`.
    pub(super) fn variable_size(&self, variable: Node) -> Option<u64> {
        let first = self.sizing(variable);
        let chain = std::iter::successors(first, |node| self.sizing(node.base?));
        chain.take(1 + MAX_TYPE_DEPTH).map(|node| node.bits).find(|&bits| bits > 0)
    }

    fn sizing(&self, node: Node) -> Option<Sizing> {
        let start = match node {
            Node::Numbered(number) => self.symbols.metadata.get(number)?.get() as usize,
            Node::Inline(span) => span.start as usize,
        };
        let mut lexer = Lexer::new(&self.text[..self.text.len().min(start + MAX_BYTES)], start);
        lexer.eat_word("distinct");
        lexer.expect(b'!').ok()?;
        let base: &[u8] = match lexer.take_word("a node").ok()? {
            b"DILocalVariable" => b"type",
            b"DIDerivedType" => b"baseType",
            b"DIBasicType" | b"DICompositeType" => b"",
            _ => return None,
        };
        lexer.expect(b'(').ok()?;
        let (mut list, mut sizing) = (List::until(b')'), Sizing::default());
        while list.next(&mut lexer).ok()? {
            let name = lexer.take_word("a field").ok()?;
            lexer.expect(b':').ok()?;
            if name == b"size" {
                sizing.bits = lexer.number().ok()?;
                if sizing.bits > 0 {
                    break;
                }
            } else if name == base && lexer.peek() == b'!' {
                sizing.base = Some(lexer.unchecked_node().ok()?);
            } else {
                lexer.skip_item().ok()?;
            }
        }
        Some(sizing)
    }
}
