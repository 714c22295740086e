//! Reads the parts of an instruction or a header that the first reading only passed over.
//!
//! The text has been checked by then, so a rule here cannot fail, and needs no local names.

use super::attributes::Ending;
use super::index::Index;
use super::lexer::{Lexer, Parsed};
use super::list::List;
use super::names::unescape;
use super::parser::{Caches, Parser};
use crate::ir::{
    Attachment, Attachments, Attribute, AttributeArgument, CarriedCall, Expression, GlobalId,
    Interface, Node, Opcode, Pool, Source, Span, Tail, TypeId,
};

const CHECKED: &str = "the reader has accepted this text";

impl Source for Index<'_> {
    fn attachments(&self, origin: Span) -> Attachments {
        if memchr::memchr(b'!', &self.text[origin.range()]).is_none() {
            return Attachments::new();
        }
        self.lexer_in(origin).listed_attachments().expect(CHECKED)
    }

    fn call(&self, pool: &mut Pool, origin: Span) -> CarriedCall {
        let mut caches = Caches::default();
        self.parser(pool, &mut caches, origin.start as usize).carried_call(origin).expect(CHECKED)
    }

    fn header(&self, pool: &mut Pool, function: GlobalId) -> Option<Interface> {
        let offset = (*self.headers.get(function)?)? as usize;
        Some(self.parser(pool, &mut Caches::default(), offset).carried_header().expect(CHECKED))
    }

    fn expression(&self, origin: Span) -> Option<Expression> {
        self.debug_expression(origin)
    }

    fn variable_bits(&self, _: &mut Pool, variable: Node) -> Option<u64> {
        self.variable_size(variable)
    }
}

impl<'a> Index<'a> {
    fn lexer_in(&self, origin: Span) -> Lexer<'a> {
        Lexer::new(&self.text[..origin.end as usize], origin.start as usize)
    }
}

impl Lexer<'_> {
    /// Passes a node or a reference to one.
    pub(super) fn unchecked_node(&mut self) -> Parsed<Node> {
        let start = self.at;
        match self.node_number()? {
            Some(number) => Ok(Node::Numbered(number)),
            None => self.skip_inline_node().map(|()| Node::Inline(Span::new(start, self.end))),
        }
    }

    /// The attachments of the instruction that is all the rest of the text.
    fn listed_attachments(&mut self) -> Parsed<Attachments> {
        let mut attachments = Attachments::new();
        while self.at < self.text.len() {
            match self.peek() {
                b'(' | b'[' | b'{' | b'<' => self.skip_group()?,
                b'"' => self.string().map(drop)?,
                b',' => {
                    self.pass(1);
                    if self.sees_metadata_name() {
                        let kind = Attachment::kind_named(&unescape(self.metadata_name()?));
                        attachments.push(Attachment { kind, node: self.unchecked_node()? });
                    }
                }
                _ => self.pass(self.word().len().max(1)),
            }
        }
        Ok(attachments)
    }

    /// Passes all up to the next comma or closing bracket that is not inside other brackets.
    pub(super) fn skip_item(&mut self) -> Parsed<Span> {
        let start = self.at;
        loop {
            match self.peek() {
                b',' | b')' | b']' | 0 => return Ok(Span::new(start, self.end)),
                b'(' | b'[' | b'{' | b'<' => self.skip_group()?,
                b'"' => self.string().map(drop)?,
                _ => self.pass(self.word().len().max(1)),
            }
        }
    }
}

impl Parser<'_, '_> {
    pub(super) fn carried_header(&mut self) -> Parsed<Interface> {
        let mut interface = self.convention_and_result()?;
        self.any_type()?;
        self.ident()?;
        self.carried_arguments(b')', &mut interface, &mut Vec::new())?;
        while self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr") {}
        self.address_space()?;
        interface.function = self.carried_function_attributes()?;
        Ok(interface)
    }

    fn carried_call(&mut self, origin: Span) -> Parsed<CarriedCall> {
        if self.peek() == b'%' {
            self.ident()?;
            self.expect(b'=')?;
        }
        let mut call = CarriedCall::default();
        let markers =
            [("tail", Tail::Tail), ("musttail", Tail::MustTail), ("notail", Tail::NoTail)];
        if let Some((_, tail)) = markers.into_iter().find(|(word, _)| self.eat_word(word)) {
            call.tail = tail;
        }
        if self.take_word("an opcode")?.ends_with(b"pad") {
            self.expect_word("within")?;
            let parent = self.at;
            self.skip_value()?;
            call.uses.push(Span::new(parent, self.end));
            return self
                .carried_arguments(b']', &mut call.interface, &mut call.uses)
                .map(|()| call);
        }
        self.flags(Opcode::Call.allowed_flags());
        call.interface = self.convention_and_result()?;
        self.address_space()?;
        self.any_type()?;
        let callee = self.carried_callee()?;
        self.carried_arguments(b')', &mut call.interface, &mut call.uses)?;
        if self.end < origin.end as usize {
            call.interface.function = self.carried_function_attributes()?;
        }
        if self.end < origin.end as usize && self.eat(b'[') {
            let mut bundles = List::until(b']');
            while bundles.next(self)? {
                self.string()?;
                self.carried_arguments(b')', &mut Interface::default(), &mut call.uses)?;
            }
        }
        call.uses.push(callee);
        Ok(call)
    }

    fn carried_callee(&mut self) -> Parsed<Span> {
        let start = self.at;
        if self.eat_word("asm") {
            while self.peek() != b'"' {
                self.take_word("a string")?;
            }
            self.string()?;
            self.expect(b',')?;
            self.string()?;
        } else {
            self.skip_value()?;
        }
        Ok(Span::new(start, self.end))
    }

    fn convention_and_result(&mut self) -> Parsed<Interface> {
        let start = self.at;
        let is_foreign = !self.calling_convention()?.is_empty();
        let convention =
            is_foreign.then(|| String::from_utf8_lossy(&self.text[start..self.end]).into());
        Ok(Interface {
            convention,
            result: self.carried_value_attributes()?,
            ..Interface::default()
        })
    }

    /// A list of arguments or parameters, from its opening bracket to `close`.
    fn carried_arguments(
        &mut self,
        close: u8,
        interface: &mut Interface,
        values: &mut Vec<Span>,
    ) -> Parsed<()> {
        self.pass(1);
        let mut list = List::until(close);
        while list.next_param(self)? {
            let is_metadata = self.value_type()? == TypeId::METADATA;
            let attributes =
                if is_metadata { Vec::new() } else { self.carried_value_attributes()? };
            interface.arguments.push(attributes);
            values.push(self.skip_item()?);
        }
        Ok(())
    }

    fn carried_value_attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let (start, mut attributes) = (self.at, Vec::new());
        self.value_attrs()?;
        let end = self.end;
        self.elsewhere(start, |this| this.spelled_attributes(end, &mut attributes))?;
        Ok(attributes)
    }

    fn carried_function_attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let (start, mut attributes) = (self.at, Vec::new());
        self.function_attributes(&mut Default::default(), &mut Default::default(), Ending::Open)?;
        let end = self.end;
        self.elsewhere(start, |this| this.spelled_attributes(end, &mut attributes))?;
        Ok(attributes)
    }

    /// The attributes from here to `end`, or to the end of their group.
    fn spelled_attributes(&mut self, end: usize, into: &mut Vec<Attribute>) -> Parsed<()> {
        while self.at < end && self.peek() != b'}' {
            match self.peek() {
                b'#' => {
                    let group = self.group_number()?;
                    let offsets = self.symbols().group_offsets.get(&group).cloned();
                    for offset in offsets.unwrap_or_default() {
                        self.elsewhere(offset as usize, |this| {
                            this.spelled_attributes(usize::MAX, into)
                        })?;
                    }
                }
                b'"' => {
                    let (key, value) = self.string_attribute()?;
                    into.push(Attribute::String(unescape(key).into(), unescape(value).into()));
                }
                _ => {
                    let name = self.take_word("an attribute")?;
                    let argument = self.attribute_argument(name)?;
                    into.push(Attribute::Keyword(String::from_utf8_lossy(name).into(), argument));
                }
            }
        }
        Ok(())
    }

    fn attribute_argument(&mut self, name: &[u8]) -> Parsed<AttributeArgument> {
        Ok(match name {
            b"align" | b"alignstack" => {
                self.eat(b'=');
                AttributeArgument::Number(self.alignment()?.bytes())
            }
            _ if self.peek() != b'(' => AttributeArgument::None,
            b"dereferenceable" | b"dereferenceable_or_null" => {
                AttributeArgument::Number(self.number_in_parentheses()?)
            }
            b"byref" | b"byval" | b"elementtype" | b"inalloca" | b"preallocated" | b"sret" => {
                self.pass(1);
                let ty = self.any_type()?;
                self.expect(b')').map(|()| AttributeArgument::Type(ty))?
            }
            _ => {
                let open = self.at;
                self.skip_group()?;
                AttributeArgument::Spelled(self.text[open + 1..self.end - 1].into())
            }
        })
    }
}
