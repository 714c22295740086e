//! The keywords that spell an operation: opcodes, flags and predicates.

use super::lexer::Parsed;
use super::parser::Parser;
use super::scan::{self, WINDOW, in_word};
use crate::ir::{Flags, FloatPredicate, IntPredicate, Opcode};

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

impl Parser<'_, '_> {
    /// The word that comes next, and its length. All of these keywords fit one window.
    #[inline]
    pub(super) fn keyword(&mut self) -> (Keyword, usize) {
        let bytes = scan::window(self.text, self.at);
        let length = scan::leading(bytes, in_word).min(WINDOW - 1);
        let packed = u128::from_le_bytes(bytes) & ((1 << (8 * length)) - 1);
        let key = [packed as u64, (packed >> 64) as u64];
        let known = &mut self.caches.keywords;
        let keyword = known
            .get(key[0], key)
            .unwrap_or_else(|| known.set(key[0], key, Keyword::from_word(&bytes[..length])));
        (keyword, length)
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
