//! Reads a global's statement again, for the parts that the index only passed over. A writer copies
//! those into a header that it has to spell anew.

use super::index::Index;
use super::lexer::Parsed;
use super::names::unescape;
use super::parser::{Caches, Parser};
use crate::ir::{Attachment, Attachments, GlobalId, GlobalKind, Pool, Span};

/// The parts of a variable or a function that the IR does not model, and where the others lie.
#[derive(Default)]
pub(crate) struct GlobalText<'a> {
    /// A function's whole header, or a variable up to the end of its type.
    pub(crate) head: Span,
    /// Empty, at the end of the head, if there is none.
    pub(crate) initializer: Span,
    /// A variable's properties and attachments.
    pub(crate) tail: Span,
    /// `dllimport` or `dllexport`
    pub(crate) dll_storage: Option<&'a [u8]>,
    /// With its model.
    pub(crate) thread_local: Option<&'a [u8]>,
    /// The text of each property but `align`, such as `section ".init"`.
    pub(crate) properties: Vec<&'a [u8]>,
    pub(crate) attachments: Attachments,
}

impl<'a> Index<'a> {
    /// `None` for an alias, an ifunc, and a global that the text does not declare.
    pub(crate) fn global_text(&self, pool: &mut Pool, global: GlobalId) -> Option<GlobalText<'a>> {
        let (statement, kind) = (*self.statements.get(global)?, pool.global(global).kind);
        let mut caches = Caches::default();
        let mut parser = self.parser(pool, &mut caches, statement.range().start);
        let text = match kind {
            GlobalKind::Function => parser.function_text(statement),
            GlobalKind::Variable => parser.variable_text(statement, self.has_initializer(global)),
            GlobalKind::Alias | GlobalKind::IFunc => return None,
        };
        Some(text.expect("the reader has accepted this text"))
    }
}

impl<'a> Parser<'a, '_> {
    fn function_text(&mut self, statement: Span) -> Parsed<GlobalText<'a>> {
        let mut text = GlobalText::default();
        self.take_word("`define` or `declare`")?;
        while self.sees_metadata_name() {
            self.global_property(&mut text)?;
        }
        self.linking_words(&mut text)?;
        self.carried_header()?;
        while self.at < statement.range().end && self.peek() != b'{' {
            self.global_property(&mut text)?;
        }
        Ok(GlobalText { head: Span::new(statement.range().start, self.end), ..text })
    }

    fn variable_text(&mut self, statement: Span, is_defined: bool) -> Parsed<GlobalText<'a>> {
        let mut text = GlobalText::default();
        self.ident()?;
        self.expect(b'=')?;
        self.linking_words(&mut text)?;
        self.address_space()?;
        self.eat_word("externally_initialized");
        self.take_word("`global` or `constant`")?;
        self.stored_type()?;
        let type_end = self.end;
        if is_defined {
            self.skip_value()?;
        }
        let value_end = self.end;
        while self.at < statement.range().end && self.eat(b',') {
            self.global_property(&mut text)?;
        }
        Ok(GlobalText {
            head: Span::new(statement.range().start, type_end),
            initializer: Span::new(type_end, value_end),
            tail: Span::new(value_end, self.end),
            ..text
        })
    }

    fn linking_words(&mut self, text: &mut GlobalText<'a>) -> Parsed<()> {
        loop {
            let (start, word) = (self.at, self.word());
            let kept = match word {
                b"dllimport" | b"dllexport" => Some(&mut text.dll_storage),
                b"thread_local" => Some(&mut text.thread_local),
                b"dso_local" | b"dso_preemptable" | b"default" | b"hidden" | b"protected" => None,
                b"unnamed_addr" | b"local_unnamed_addr" => None,
                _ if crate::ir::Linkage::from_keyword(word).is_some() => None,
                _ => return Ok(()),
            };
            self.skip_attribute(word)?;
            if let Some(kept) = kept {
                *kept = Some(&self.text[start..self.end]);
            }
        }
    }

    fn global_property(&mut self, text: &mut GlobalText<'a>) -> Parsed<()> {
        if self.sees_metadata_name() {
            let kind = unescape(self.metadata_name()?).into_owned().into();
            text.attachments.push(Attachment { kind, node: self.unchecked_node()? });
            return Ok(());
        }
        let start = self.at;
        match self.take_word("a property")? {
            b"align" => return self.alignment().map(drop),
            b"prefalign" => self.alignment().map(drop)?,
            b"section" | b"partition" | b"code_model" | b"gc" => self.string().map(drop)?,
            b"prefix" | b"prologue" | b"personality" => {
                self.value_type().and_then(|_| self.skip_value())?;
            }
            b"comdat" if self.peek() == b'(' => self.skip_group()?,
            _ => {}
        }
        text.properties.push(&self.text[start..self.end]);
        Ok(())
    }
}
