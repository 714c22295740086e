//! Reading one type, constant or instruction, with no module around it.

use std::collections::BTreeMap;

use super::body::{Body, BodyReader, State};
use super::index::Definition;
use super::lexer::{Lexer, Parsed};
use super::names::Ident;
use super::parser::{Caches, Parser, Pointers, Scope, Symbols};
use crate::ir::{ConstId, GlobalId, Pool, TypeId};
use crate::text::Error;
use crate::text::source::check_size;

pub(crate) fn parse_type(pool: &mut Pool, text: &str) -> Result<TypeId, Error> {
    let text = text.as_bytes();
    check_size(text)?;
    let (symbols, mut caches) = (Symbols::new(0, Pointers::Opaque), Caches::default());
    let mut parser = Parser::new(Lexer::new(text, 0), pool, Scope::Closed(&symbols), &mut caches);
    let ty = parser.any_type();
    let whole =
        |ty| if parser.at < text.len() { Err(parser.expected("nothing more")) } else { Ok(ty) };
    ty.and_then(whole).map_err(|fault| fault.locate(text))
}

/// What a module must have around an instruction or constant that stands alone.
pub(crate) enum Needs {
    Nothing(ConstId),
    Function {
        result: TypeId,
        /// A type and a name for each value that the instruction uses.
        parameters: Vec<String>,
        /// With the type that it is called with.
        callee: Option<(GlobalId, TypeId)>,
    },
}

impl BodyReader<'_> {
    /// Reads a body that holds just one instruction, on values that are not defined, or a constant.
    pub(crate) fn read_lone(
        &mut self,
        pool: &mut Pool,
        definition: &Definition,
    ) -> Result<Needs, Error> {
        let index = self.index;
        let mut attempt = |rule: fn(&mut Body<'_, '_>) -> Parsed<Needs>| {
            let mut body = self.start(pool, definition);
            body.lexer = Lexer::new(index.text, definition.body as usize + 1);
            let needs = rule(&mut body)?;
            if body.peek() == b'}' { Ok(needs) } else { Err(body.expected("nothing more")) }
        };
        let as_instruction = match attempt(|body| body.lone_instruction()) {
            Ok(needs) => return Ok(needs),
            Err(fault) => fault.into_parts(),
        };
        attempt(|body| body.lone_constant().map(Needs::Nothing)).map_err(|fault| {
            // The reading that got further is the one that was meant.
            let (offset, message) =
                std::cmp::max_by_key(fault.into_parts(), as_instruction, |fault| fault.0);
            index.error(offset, message)
        })
    }
}

impl Body<'_, '_> {
    fn lone_instruction(&mut self) -> Parsed<Needs> {
        self.instruction(self.at)?;

        let State { function, spans, locals, .. } = &*self.state;
        let mut parameters = BTreeMap::new();
        for (ident, mention, ty) in locals.undefined() {
            let name = String::from_utf8_lossy(&self.text[spans.mentions[mention].span.range()]);
            // Numbers must rise.
            let number = if let Ident::Number(number) = ident { Some(number) } else { None };
            let parameter = format!("{} {name}", self.pool.type_text(ty));
            parameters.entry((number, name)).or_insert(parameter);
        }
        let inst = function.ids().next();
        let callee = |inst| {
            let global = self.pool.as_global(function.uses(inst).last()?.as_const()?)?;
            Some((global, function.call(inst)?.signature))
        };
        Ok(Needs::Function {
            result: inst.map_or(TypeId::VOID, |inst| function[inst].ty),
            parameters: parameters.into_values().collect(),
            callee: inst.and_then(callee),
        })
    }
}

impl Parser<'_, '_> {
    fn lone_constant(&mut self) -> Parsed<ConstId> {
        if self.keyword().0.starts_instruction() {
            self.expression(TypeId::VOID)
        } else {
            self.typed_constant()
        }
    }
}
