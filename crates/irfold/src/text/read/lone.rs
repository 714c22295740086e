//! Reading one type, constant or instruction, with no module around it.

use std::collections::BTreeMap;

use super::attributes::Ending;
use super::body::{Body, BodyReader, State};
use super::function_attributes::FunctionAttributes;
use super::index::Definition;
use super::lexer::{Lexer, Parsed};
use super::names::Ident;
use super::parser::{Caches, Parser, Pointers, Scope, Symbols};
use crate::ir::{
    Attribute, AttributeArgument, ConstId, FunctionAttrs, GlobalId, Pool, TypeId, ValueAttrs,
};
use crate::text::source::check_size;
use crate::text::{Error, Printer};

/// What `rule` reads from `text`, which must have nothing more.
fn parse_whole<T>(
    pool: &mut Pool,
    text: &str,
    pointers: Pointers,
    rule: impl FnOnce(&mut Parser<'_, '_>) -> Parsed<T>,
) -> Result<T, Error> {
    let text = text.as_bytes();
    check_size(text)?;
    let (symbols, mut caches) = (Symbols::new(0, pointers), Caches::default());
    let mut parser = Parser::new(Lexer::new(text, 0), pool, Scope::Closed(&symbols), &mut caches);
    let read = rule(&mut parser);
    let whole =
        |read| if parser.at < text.len() { Err(parser.expected("nothing more")) } else { Ok(read) };
    read.and_then(whole).map_err(|fault| fault.locate(text))
}

pub(crate) fn parse_type(pool: &mut Pool, text: &str, is_typed: bool) -> Result<TypeId, Error> {
    let pointers = if is_typed { Pointers::Typed } else { Pointers::Opaque };
    parse_whole(pool, text, pointers, |parser| parser.any_type())
}

/// What folds read in these attributes of a value. `None` if one is malformed.
pub(crate) fn model_value_attributes(pool: &mut Pool, list: &[Attribute]) -> Option<ValueAttrs> {
    // The type that `byval` or its kin names may be a struct that only the module knows.
    let (mut list, mut pointee) = (list.to_vec(), None);
    for attribute in &mut list {
        if let Attribute::Keyword(_, AttributeArgument::Type(ty)) = attribute {
            pointee = Some(std::mem::replace(ty, TypeId::I8));
        }
    }
    let text = Printer::to_string(pool, |printer| printer.attributes(&list));
    let attrs = parse_whole(pool, &text, Pointers::Opaque, |parser| parser.value_attrs()).ok()?;
    Some(ValueAttrs { pointee: attrs.pointee.and(pointee), ..attrs })
}

/// As [`model_value_attributes`], for a function or a call.
pub(crate) fn model_function_attributes(
    pool: &mut Pool,
    list: &[Attribute],
) -> Option<FunctionAttrs> {
    let text = Printer::to_string(pool, |printer| printer.attributes(list));
    let mut read = FunctionAttributes::default();
    parse_whole(pool, &text, Pointers::Opaque, |parser| {
        parser.function_attributes(&mut read, &mut Default::default(), Ending::Closed)
    })
    .ok()?;
    Some(read.attrs)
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
