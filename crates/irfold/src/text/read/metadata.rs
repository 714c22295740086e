//! Metadata. Nodes are skimmed, but for the few kinds that folding reads.

use super::lexer::{Fault, Lexer, Parsed};
use super::list::List;
use super::names::unescape;
use super::parser::{Parser, Scope};
use super::scan::{self, in_name, in_word, is};
use crate::ir::{ConstId, Promise, TypeId, ValueAttrs};
use crate::num::Int;

impl<'a> Lexer<'a> {
    /// Whether `!name` comes next.
    #[inline]
    pub(super) fn sees_metadata_name(&self) -> bool {
        let first = self.byte(self.at + 1);
        self.peek() == b'!' && (first.is_ascii_alphabetic() || b"-$._\\".contains(&first))
    }

    /// `!name`, without the `!`.
    #[inline]
    pub(super) fn metadata_name(&mut self) -> Parsed<&'a [u8]> {
        if !self.sees_metadata_name() {
            return Err(self.expected("an attachment, such as `!dbg`"));
        }
        let start = self.at + 1;
        let end = scan::run_end(self.text, start, |bytes| in_name(bytes) | is(bytes, b'\\'));
        self.finish(end);
        Ok(&self.text[start..end])
    }

    /// The number in `!7` and how many digits it has, if that comes next and is not long.
    #[inline(always)]
    fn short_node_number(&self) -> Option<(u32, usize)> {
        (self.peek() == b'!').then(|| scan::short_decimal(scan::window(self.text, self.at + 1)))?
    }

    /// Passes `!7 = ` and any `distinct `, if they are spaced so.
    #[inline(always)]
    pub(super) fn common_node_start(&mut self) -> Option<u32> {
        for i in 0..3 {
            scan::fetch_ahead(self.text, self.at + 64 * i);
        }
        let (number, length) = self.short_node_number()?;
        let rest = self.text[self.at + 1 + length..].strip_prefix(b" = ")?;
        let rest = rest.strip_prefix(b"distinct ").unwrap_or(rest);
        rest.starts_with(b"!").then(|| {
            self.at = self.text.len() - rest.len();
            number
        })
    }

    /// Passes `!{...}` or `!Kind(...)`.
    #[inline]
    pub(super) fn skip_inline_node(&mut self) -> Parsed<()> {
        if self.sees(b"!DI")
            && let end = scan::run_end(self.text, self.at + 3, in_word)
            && self.byte(end) == b'('
        {
            self.at = end;
            return self.skip_group();
        }
        self.skip_uncommon_node()
    }

    #[inline(never)]
    fn skip_uncommon_node(&mut self) -> Parsed<()> {
        let start = *self;
        let open = if self.sees_metadata_name() {
            self.metadata_name().map(|_| b'(')?
        } else {
            self.expect(b'!').map(|()| b'{').map_err(|_| start.expected("a metadata node"))?
        };
        if self.peek() != open {
            return Err(if self.peek() == 0 { *self } else { start }.expected("a metadata node"));
        }
        self.skip_group()
    }

    /// The number in `!7`, if that comes next.
    #[inline(always)]
    pub(super) fn node_number(&mut self) -> Parsed<Option<u32>> {
        if let Some((number, length)) = self.short_node_number() {
            self.pass(1 + length);
            return Ok(Some(number));
        }
        if self.sees_metadata_name() { Ok(None) } else { self.uncommon_node_number() }
    }

    #[inline(never)]
    fn uncommon_node_number(&mut self) -> Parsed<Option<u32>> {
        let mut after = *self;
        if !after.eat(b'!') || !after.peek().is_ascii_digit() {
            return Ok(None);
        }
        *self = after;
        self.number().map(Some)
    }
}

impl Parser<'_, '_> {
    /// Passes a node or a reference to one, and gives the offset of the node itself. That is not
    /// known of a reference while the index is being built.
    #[inline]
    pub(super) fn node(&mut self) -> Parsed<Option<usize>> {
        let start = self.at;
        let Some(number) = self.node_number()? else {
            return self.skip_inline_node().map(|()| Some(start));
        };
        match self.scope {
            Scope::Open { .. } => Ok(None),
            Scope::Closed(symbols) => match symbols.metadata.get(number) {
                Some(offset) => Ok(Some(offset.get() as usize)),
                None => Err(self.undefined("metadata", start)),
            },
        }
    }

    /// `!name !node`: the name, and the node's offset.
    #[inline]
    pub(super) fn attachment(&mut self) -> Parsed<(&[u8], Option<usize>)> {
        Ok((self.metadata_name()?, self.node()?))
    }

    /// Passes the attachments at the end of an instruction.
    pub(super) fn attachments(&mut self) -> Parsed<()> {
        while self.eat(b',') {
            self.saw_fpmath |= self.attachment()?.0 == b"fpmath";
        }
        Ok(())
    }

    /// Reads the attachments at the end of an instruction, and gives what they say of a loaded `ty`.
    #[inline]
    pub(super) fn value_attachments(&mut self, ty: TypeId) -> Parsed<ValueAttrs> {
        let mut attrs = ValueAttrs::default();
        while self.eat(b',') {
            let start = self.at;
            let (name, node) = (self.metadata_name()?, self.node()?);
            if let (false, Some(node)) =
                (matches!(name, b"dbg" | b"tbaa" | b"noalias" | b"alias.scope"), node)
            {
                self.apply_attachment(&mut attrs, &unescape(name), node)?;
                self.check_attrs(start, &attrs, ty)?;
            }
        }
        Ok(attrs)
    }

    fn apply_attachment(&mut self, attrs: &mut ValueAttrs, name: &[u8], node: usize) -> Parsed<()> {
        match Promise::of_attachment(name) {
            Some(Promise::LooseFloats) => self.saw_fpmath = true,
            Some(Promise::Flag(flag)) => attrs.flags |= flag,
            Some(Promise::Range) => attrs.range = Some(self.range_node(node)?),
            Some(Promise::Measure(measure)) => measure.set(attrs, self.number_node(node)?),
            None => {}
        }
        Ok(())
    }

    /// Passes `!{`.
    fn open_tuple(&mut self) -> Parsed<()> {
        self.expect(b'!')?;
        self.expect(b'{')
    }

    /// The integer that the node at `offset` starts with.
    fn number_node(&mut self, offset: usize) -> Parsed<u64> {
        if let Some(&known) = self.caches.numbers.get(&offset) {
            return Ok(known);
        }
        let constant =
            self.elsewhere(offset, |this| this.open_tuple().and_then(|()| this.typed_constant()))?;
        let number = self.pool.as_int(constant).and_then(Int::to_u64);
        let number =
            number.ok_or_else(|| Fault::new(offset, "expected a node that holds one integer"))?;
        self.caches.numbers.insert(offset, number);
        Ok(number)
    }

    fn range_node(&mut self, offset: usize) -> Parsed<ConstId> {
        if let Some(&known) = self.caches.ranges.get(&offset) {
            return Ok(known);
        }
        let mut bounds = Vec::new();
        self.elsewhere(offset, |this| {
            this.open_tuple()?;
            let mut list = List::until(b'}');
            while list.next(this)? {
                bounds.push(this.typed_constant()?);
            }
            Ok(())
        })?;
        let range = self.pool.range(&bounds);
        let range =
            range.ok_or_else(|| Fault::new(offset, "a range is pairs of integers of one type"))?;
        self.caches.ranges.insert(offset, range);
        Ok(range)
    }

    /// Whether the list of module flags that comes next sets the flag `name`.
    pub(super) fn has_module_flag(&mut self, name: &[u8]) -> Parsed<bool> {
        self.open_tuple()?;
        let mut set = false;
        let mut list = List::until(b'}');
        while list.next(self)? {
            let Some(flag) = self.node()? else { continue };
            // A malformed flag is the verifier's to report.
            set |= self.elsewhere(flag, |this| this.sets_flag(name)).unwrap_or(false);
        }
        Ok(set)
    }

    fn sets_flag(&mut self, name: &[u8]) -> Parsed<bool> {
        self.open_tuple()?;
        let _behaviour = self.typed_constant()?;
        self.expect(b',')?;
        self.expect(b'!')?;
        if self.string()? != name {
            return Ok(false);
        }
        self.expect(b',')?;
        self.typed_constant().map(|value| !self.pool.is_zero(value))
    }
}
