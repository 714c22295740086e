//! A cursor for text that is spaced exactly as LLVM prints it.
//!
//! It never looks for blanks or comments, matches several tokens at once, and lives in registers.
//! Each step gives `None` for any other spelling, which is no error: the lexer then reads that.

use wide::u8x16;

use super::scan::{self, likely};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// All the text from here on.
    rest: &'a [u8],
    text_length: usize,
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub(super) fn new(text: &'a [u8], offset: usize) -> Option<Self> {
        Some(Self { rest: likely(text.get(offset..))?, text_length: text.len() })
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        self.text_length - self.rest.len()
    }

    #[inline(always)]
    pub(super) fn peek(self) -> Option<u8> {
        likely(self.rest.first()).copied()
    }

    #[inline(always)]
    pub(super) fn window<const N: usize>(self) -> Option<[u8; N]> {
        likely(self.rest.first_chunk()).copied()
    }

    #[inline(always)]
    pub(super) fn pass(&mut self, length: usize) -> Option<&'a [u8]> {
        let passed;
        (passed, self.rest) = likely(self.rest.split_at_checked(length))?;
        Some(passed)
    }

    #[inline(always)]
    pub(super) fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        likely(self.eat(bytes).then_some(()))
    }

    #[inline(always)]
    pub(super) fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let Some((first, rest)) = likely(self.rest.split_first_chunk::<N>()) else { return false };
        (first == bytes).then(|| self.rest = rest).is_some()
    }

    /// Passes all before the next byte in `class`, unless that is far: a line may be the whole module.
    #[inline(always)]
    pub(super) fn pass_to(&mut self, class: impl Fn(u8x16) -> u8x16) -> Option<&'a [u8]> {
        const FAR: usize = 1024;
        self.pass(scan::find(&self.rest[..self.rest.len().min(FAR)], 0, class)?)
    }

    /// A number of up to seven digits, and likely four or fewer.
    #[inline(always)]
    pub(super) fn number(&mut self) -> Option<u32> {
        match scan::tiny_decimal(self.window()?) {
            Some((value, length)) => self.pass(length).map(|_| value),
            None => {
                let (value, length) = rare_number(self.window()?)?;
                self.pass(length).map(|_| value)
            }
        }
    }

    /// A number of up to seven digits.
    #[inline(always)]
    pub(super) fn large_number(&mut self) -> Option<u32> {
        let (value, length) = scan::short_decimal(self.window()?)?;
        self.pass(length).map(|_| value)
    }

    /// A number of up to four digits. Passes nothing if none comes next.
    #[inline(always)]
    pub(super) fn small_number(&mut self) -> Option<u32> {
        let (value, length) = scan::tiny_decimal(self.window()?)?;
        self.pass(length).map(|_| value)
    }

    /// Moves on to `offset`.
    #[inline(always)]
    pub(super) fn pass_until(&mut self, offset: usize) -> Option<()> {
        self.pass(offset.wrapping_sub(self.offset())).map(drop)
    }
}

#[inline(never)]
fn rare_number(bytes: [u8; 8]) -> Option<(u32, usize)> {
    scan::short_decimal(bytes)
}
