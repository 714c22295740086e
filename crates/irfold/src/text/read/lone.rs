//! Reading one type, constant or operation, with no module around it.

use super::lexer::{Lexer, Parsed};
use super::parser::{Caches, Parser, Pointers, Scope, Symbols};
use crate::ir::{ConstId, Pool, TypeId};
use crate::text::Error;
use crate::text::source::check_size;

pub(crate) fn parse_type(pool: &mut Pool, text: &str) -> Result<TypeId, Error> {
    read_all(pool, text, |parser| parser.any_type())
}

/// Reads a typed constant such as `i32 7`, or a constant expression with or without its type.
pub(crate) fn parse_constant(pool: &mut Pool, text: &str) -> Result<ConstId, Error> {
    read_all(pool, text, |parser| {
        if parser.keyword().0.starts_instruction() {
            parser.expression(TypeId::VOID)
        } else {
            parser.typed_constant()
        }
    })
}

/// Reads an instruction on constants, such as `add i8 1, 2`, as an unfolded expression.
pub(crate) fn parse_operation(pool: &mut Pool, text: &str) -> Result<ConstId, Error> {
    read_all(pool, text, |parser| {
        let (opcode, flags) =
            parser.operator()?.ok_or_else(|| parser.expected("an operation, such as `add`"))?;
        parser.expression_operands(opcode, flags, None, None)
    })
}

fn read_all<T>(
    pool: &mut Pool,
    text: &str,
    rule: impl FnOnce(&mut Parser<'_, '_>) -> Parsed<T>,
) -> Result<T, Error> {
    let text = text.as_bytes();
    check_size(text)?;
    let (symbols, mut caches) = (Symbols::new(0, Pointers::Opaque), Caches::default());
    let mut parser = Parser::new(Lexer::new(text, 0), pool, Scope::Closed(&symbols), &mut caches);
    let result = rule(&mut parser).and_then(|value| {
        if parser.at < text.len() { Err(parser.expected("nothing more")) } else { Ok(value) }
    });
    result.map_err(|fault| {
        let (offset, message) = fault.into_parts();
        Error::new(text, offset, message)
    })
}
