//! The keywords that spell an operation: opcodes, flags and predicates.

use super::lexer::Parsed;
use super::line::Line;
use super::parser::Parser;
use super::scan::{self, WINDOW, in_word, is, within};
use crate::ir::{Flags, FloatPredicate, IntPredicate, Opcode, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Opcode(Opcode),
    ICmp,
    FCmp,
    /// `tail` or `notail`.
    Tail,
    MustTail,
    Flag(Flags),
    Predicate(Option<IntPredicate>, Option<FloatPredicate>),
    /// A type that memory can hold, spelled without a space. Only shortcuts look for one.
    Type(TypeId),
    Other,
}

impl Keyword {
    #[cold]
    fn from_word(word: &[u8]) -> Self {
        match str::from_utf8(word).unwrap_or_default() {
            "icmp" => Self::ICmp,
            "fcmp" => Self::FCmp,
            "tail" | "notail" => Self::Tail,
            "musttail" => Self::MustTail,
            word if let Some(opcode) = Opcode::from_keyword(word) => Self::Opcode(opcode),
            word if let Some(flag) = Flags::from_keyword(word) => Self::Flag(flag),
            word => match (IntPredicate::from_keyword(word), FloatPredicate::from_keyword(word)) {
                (None, None) => Self::Other,
                (int, float) => Self::Predicate(int, float),
            },
        }
    }

    pub(super) fn starts_instruction(self) -> bool {
        matches!(self, Self::Opcode(_) | Self::ICmp | Self::FCmp | Self::Tail | Self::MustTail)
    }
}

impl<'a> Parser<'a, '_> {
    /// The word that comes next, and its length. All of these keywords fit one window.
    #[inline]
    pub(super) fn keyword(&mut self) -> (Keyword, usize) {
        let bytes = scan::window(self.text, self.at);
        let length = scan::leading(bytes, in_word).min(WINDOW - 1);
        (self.classify(bytes, length, self.at), length)
    }

    /// Passes all up to the next blank or comma, unless that is far.
    #[inline(always)]
    pub(super) fn line_word(&mut self, line: &mut Line<'a>) -> Option<Keyword> {
        let (start, bytes) = (line.offset(), line.window()?);
        let length = scan::leading(bytes, |bytes| !(within(bytes, 0, b' ') | is(bytes, b',')));
        (length < WINDOW).then(|| line.pass(length))?.map(|_| self.classify(bytes, length, start))
    }

    /// What the first `length` of `bytes`, which are at `offset`, spell.
    #[inline(always)]
    fn classify(&mut self, bytes: [u8; WINDOW], length: usize, offset: usize) -> Keyword {
        let key = scan::packed(bytes, length);
        match self.caches.keywords.get(key[0] ^ key[1], key) {
            Some(keyword) => keyword,
            None => self.classify_anew(offset, length),
        }
    }

    #[cold]
    fn classify_anew(&mut self, offset: usize, length: usize) -> Keyword {
        let text = &self.text[..offset + length];
        let keyword = match Keyword::from_word(&text[offset..]) {
            Keyword::Other => self.lone_type(text, offset).map_or(Keyword::Other, Keyword::Type),
            keyword => keyword,
        };
        let key = scan::packed(scan::window(text, offset), length);
        self.caches.keywords.set(key[0] ^ key[1], key, keyword)
    }

    /// Reads flags, as long as they are among those `allowed`.
    #[inline]
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::NONE;
        while !allowed.is_empty()
            && let (Keyword::Flag(flag), length) = self.keyword()
            && allowed.contains(flag)
        {
            flags |= flag;
            self.pass(length);
        }
        flags
    }

    /// Reads what follows `icmp` or `fcmp`.
    #[inline]
    pub(super) fn comparison(&mut self, kind: Keyword) -> Parsed<(Opcode, Flags)> {
        let allowed = if kind == Keyword::ICmp { Flags::SAMESIGN } else { Flags::FAST };
        let mut flags = Flags::NONE;
        loop {
            let (keyword, length) = self.keyword();
            let opcode = match (kind, keyword) {
                (Keyword::ICmp, Keyword::Predicate(Some(predicate), _)) => {
                    Some(Opcode::ICmp(predicate))
                }
                (Keyword::FCmp, Keyword::Predicate(_, Some(predicate))) => {
                    Some(Opcode::FCmp(predicate))
                }
                (_, Keyword::Flag(flag)) if allowed.contains(flag) => {
                    flags |= flag;
                    None
                }
                (Keyword::ICmp, _) => {
                    return Err(self.expected("an integer predicate, such as `eq`"));
                }
                _ => return Err(self.expected("a float predicate, such as `oeq`")),
            };
            self.pass(length);
            if let Some(opcode) = opcode {
                return Ok((opcode, flags));
            }
        }
    }
}
