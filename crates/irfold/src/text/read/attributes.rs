//! The attributes of values, and what all attributes have in common.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::constant::starts_constant;
use super::lexer::{Fault, Parsed};
use super::parser::Parser;
use super::scan::{self, is};
use super::types::starts_type;
use super::unknown::{Release, first_release};
use crate::ir::{Align, ConstId, FloatClass, Measure, Type, TypeId, ValueAttrs, ValueFlags};
use crate::text::Span;

/// The most bytes in a list of attributes that is remembered.
const LONGEST_REMEMBERED: usize = 256;

/// An attribute that no fold reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Other {
    /// It is known not to bear on any fold.
    Carried,
    Unknown,
}

/// How a list of attributes ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// More of the same construct must follow.
    Closed,
    /// The next statement may follow, so an unknown word that starts a line is a misspelling of that.
    Open,
}

/// Whether `word` goes on with what a list of attributes is part of, or starts the next thing.
fn follows_attributes(word: &[u8]) -> bool {
    matches!(
        word,
        b"addrspace"
            | b"section"
            | b"partition"
            | b"comdat"
            | b"gc"
            | b"prefalign"
            | b"prefix"
            | b"prologue"
            | b"personality"
            | b"to"
            | b"define"
            | b"declare"
            | b"attributes"
            | b"module"
            | b"source_filename"
            | b"uselistorder"
            | b"uselistorder_bb"
    )
}

impl<'a> Parser<'a, '_> {
    /// `align 8` or `align(8)`, after the keyword.
    #[inline]
    pub(super) fn alignment(&mut self) -> Parsed<Align> {
        let start = self.at;
        let bytes = if self.peek() == b'(' { self.number_in_parentheses() } else { self.number() }?;
        let align = Align::new(bytes).filter(|align| align.log2() <= 32);
        align.ok_or_else(|| Fault::new(start, "an alignment is a power of two, up to 2^32"))
    }

    /// Passes `word` and its arguments.
    pub(super) fn skip_attribute(&mut self, word: &[u8]) -> Parsed<()> {
        self.pass(word.len());
        if self.peek() == b'(' { self.skip_group() } else { Ok(()) }
    }

    /// Passes `word`, which comes next and has no meaning here, if it is an attribute. Any word that
    /// cannot be what follows the list is taken for one, from a later LLVM.
    pub(super) fn other_attribute(&mut self, word: &[u8], list: Ending) -> Parsed<Option<Other>> {
        let ends_list = !self.peek().is_ascii_lowercase()
            || self.keyword().0.starts_instruction()
            || starts_type(word)
            || starts_constant(word)
            || follows_attributes(word);
        if ends_list {
            return Ok(None);
        }
        let kind = match first_release(word) {
            Some(release) => {
                // Up to LLVM 22 this one has no argument.
                let counts = word == b"dead_on_return" && self.byte(self.at + word.len()) == b'(';
                self.caches.notes.saw_llvm_23 |= counts || release == Release::Llvm23;
                Other::Carried
            }
            None if list == Ending::Open && self.starts_line() => return Ok(None),
            None => {
                self.caches.notes.unknown_attributes.push(self.lexer.at);
                Other::Unknown
            }
        };
        self.skip_attribute(word).map(|()| Some(kind))
    }

    /// `"key"` or `"key"="value"`.
    pub(super) fn string_attribute(&mut self) -> Parsed<(&'a [u8], &'a [u8])> {
        let key = self.string()?;
        Ok((key, if self.eat(b'=') { self.string()? } else { &[] }))
    }

    /// The attributes of a parameter, an argument or a result.
    #[inline]
    pub(super) fn value_attrs(&mut self) -> Parsed<ValueAttrs> {
        let flags = if self.eat_word("noundef") { ValueFlags::NOUNDEF } else { ValueFlags::NONE };
        let attrs = match scan::window(self.text, self.at) {
            [b'n', b'u', b'l', b'l']
            | [b'v', b'o', b'i', b'd']
            | [b'p', b't', b'r', _]
            | [b'i', b'0'..=b'9', ..] => ValueAttrs::default(),
            [b'a'..=b'z' | b'"', ..] => self.recurring_value_attrs()?,
            _ => ValueAttrs::default(),
        };
        Ok(ValueAttrs { flags: attrs.flags | flags, ..attrs })
    }

    /// A module has few distinct lists of attributes, so each is remembered by its spelling.
    #[inline(never)]
    fn recurring_value_attrs(&mut self) -> Parsed<ValueAttrs> {
        let (text, start) = (self.text, self.at);
        let nearby = &text[..text.len().min(start + LONGEST_REMEMBERED)];
        let stop =
            scan::find(nearby, start, |bytes| is(bytes, b'%') | is(bytes, b'@') | is(bytes, b'\n'));
        // Where a list ends depends on the token after it.
        let spelling = stop.map(|stop| &text[start..=stop]);
        let digest = spelling.map_or(0, |spelling| FixedState::default().hash_one(spelling));
        if let Some((known, length, attrs)) = self.caches.value_attrs.get(digest, digest)
            && spelling == Some(&text[known.range()])
        {
            if length > 0 {
                self.finish(start + length as usize);
            }
            return Ok(attrs);
        }
        let mut attrs = ValueAttrs::default();
        while matches!(self.peek(), b'a'..=b'z' | b'"') && self.value_attribute(&mut attrs)? {}
        if let Some(spelling) = spelling.filter(|spelling| self.at < start + spelling.len())
            && !attrs.flags.contains(ValueFlags::UNKNOWN)
        {
            let entry = (
                Span::new(start, start + spelling.len()),
                self.end.saturating_sub(start) as u32,
                attrs,
            );
            self.caches.value_attrs.set(digest, digest, entry);
        }
        Ok(attrs)
    }

    /// Reads one attribute, if one comes next.
    fn value_attribute(&mut self, attrs: &mut ValueAttrs) -> Parsed<bool> {
        let word = self.word();
        if word.is_empty() {
            return self.string_attribute().map(|_| true);
        }
        let (flags, measure) = (ValueFlags::of_keyword(word), Measure::named(word));
        if flags.is_none() && measure.is_none() && !matches!(word, b"range" | b"captures") {
            let other = self.other_attribute(word, Ending::Closed)?;
            if other == Some(Other::Unknown) {
                attrs.flags |= ValueFlags::UNKNOWN;
            }
            return Ok(other.is_some());
        }
        attrs.flags |= flags.unwrap_or_default();
        self.pass(word.len());
        match (measure, word) {
            (Some(Measure::Align), _) => attrs.align = self.alignment()?,
            (Some(Measure::NoFpClass), _) => attrs.never = self.float_classes()?,
            (Some(measure), _) => measure.set(attrs, self.number_in_parentheses()?),
            (_, b"range") => attrs.range = self.range_attribute()?,
            (_, b"captures") => attrs.flags |= self.captures()?,
            _ if flags.is_some_and(ValueFlags::names_pointee) => {
                self.expect(b'(')?;
                attrs.pointee = Some(self.any_type()?);
                self.expect(b')')?;
            }
            _ => {}
        }
        Ok(true)
    }

    fn float_classes(&mut self) -> Parsed<FloatClass> {
        self.expect(b'(')?;
        let mut classes = FloatClass::NONE;
        while !self.eat(b')') {
            let word = self.word();
            classes |= match str::from_utf8(word).ok().and_then(FloatClass::from_keyword) {
                Some(class) => {
                    self.pass(word.len());
                    class
                }
                None if self.peek().is_ascii_digit() => FloatClass::from_mask(self.number()?),
                None => return Err(self.expected("a class of floats, such as `nan`")),
            };
        }
        Ok(classes)
    }

    fn range_attribute(&mut self) -> Parsed<Option<ConstId>> {
        self.expect(b'(')?;
        let (start, ty) = (self.at, self.value_type()?);
        if !matches!(self.pool.types.get(ty), Type::Int(_)) {
            return Err(self.wrong_type(start, ty, "an integer"));
        }
        let low = self.literal(ty)?;
        self.expect(b',')?;
        let high = self.literal(ty)?;
        self.expect(b')')?;
        Ok(self.pool.range(&[low, high]))
    }

    /// Checks that `attrs`, which start at `offset`, can describe a value of type `ty`.
    #[inline(always)]
    pub(super) fn check_attrs(&self, offset: usize, attrs: &ValueAttrs, ty: TypeId) -> Parsed<()> {
        match self.pool.mistyped_range(attrs, ty) {
            Some(bound) => Err(Fault::new(
                offset,
                format!("a range of {} cannot describe {}", self.show(bound), self.show(ty)),
            )),
            _ => Ok(()),
        }
    }

    fn captures(&mut self) -> Parsed<ValueFlags> {
        self.expect(b'(')?;
        let mut flags = ValueFlags::despite_capture(b"none");
        loop {
            let word = self.take_word("what is captured")?;
            if !self.eat(b':') {
                flags &= ValueFlags::despite_capture(word);
                if !self.continues(b')')? {
                    return Ok(flags);
                }
            }
        }
    }
}
