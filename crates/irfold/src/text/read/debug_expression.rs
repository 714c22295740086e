//! The grammar of `!DIExpression`. One is parsed only when its record must be rewritten.

use super::Index;
use super::lexer::Lexer;
use super::list::List;
use crate::ir::{Dwarf, Expression, Operation};
use crate::text::Span;

/// Many records may share a node, so no more than this is read of it. That is ample for
/// [`Expression::MAX_ELEMENTS`].
const MAX_BYTES: usize = 64 * Expression::MAX_ELEMENTS;

impl Index<'_> {
    /// The expression that is written or referred to at `span`. `None` if it is too long to add
    /// to, or has an operator that irfold does not know.
    pub(super) fn debug_expression(&self, span: Span) -> Option<Expression> {
        let start = match Lexer::new(self.text, span.start as usize).node_number().ok()? {
            Some(number) => self.symbols.metadata.get(number)?.get() as usize,
            None => span.start as usize,
        };
        let mut lexer = Lexer::new(&self.text[..self.text.len().min(start + MAX_BYTES)], start);
        lexer.expect_word("!DIExpression").and_then(|()| lexer.expect(b'(')).ok()?;
        let (mut list, mut operations) = (List::until(b')'), Vec::new());
        while list.next(&mut lexer).ok()? {
            let name = lexer.take_word("an operator").ok()?.strip_prefix(b"DW_OP_")?;
            let mut operation = Operation::from(Dwarf::from_name(name)?);
            for argument in &mut operation.1[..operation.0.argument_count()] {
                lexer.expect(b',').ok()?;
                *argument = match () {
                    () if lexer.eat_word("DW_ATE_signed") => Operation::SIGNED,
                    () if lexer.eat_word("DW_ATE_unsigned") => Operation::UNSIGNED,
                    () => lexer.number().ok()?,
                };
            }
            operations.push(operation);
        }
        Some(Expression(operations))
    }
}
