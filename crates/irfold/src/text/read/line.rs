//! A cursor for text that is spaced exactly as LLVM prints it.
//!
//! It never looks for blanks or comments, matches several tokens at once, and lives in registers.
//! Each step gives `None` for any other spelling, which is no error: the lexer then reads that.

use wide::u8x16;

use super::names::Ident;
use super::scan::{self, is};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// All the text from here on.
    rest: &'a [u8],
    text_length: usize,
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub(super) fn new(text: &'a [u8], offset: usize) -> Option<Self> {
        Some(Self { rest: text.get(offset..)?, text_length: text.len() })
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        self.text_length - self.rest.len()
    }

    #[inline(always)]
    pub(super) fn peek(self) -> Option<u8> {
        self.rest.first().copied()
    }

    #[inline(always)]
    pub(super) fn window<const N: usize>(self) -> Option<[u8; N]> {
        self.rest.first_chunk().copied()
    }

    #[inline(always)]
    pub(super) fn pass(&mut self, length: usize) -> Option<&'a [u8]> {
        let passed;
        (passed, self.rest) = self.rest.split_at_checked(length)?;
        Some(passed)
    }

    #[inline(always)]
    pub(super) fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        let (first, rest) = self.rest.split_first_chunk::<N>()?;
        (first == bytes).then(|| self.rest = rest)
    }

    #[inline(always)]
    pub(super) fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        self.expect(bytes).is_some()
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

    /// Passes a name or a number, and gives it and its end to `take`. Only the copy of `take` for
    /// numbers is inlined, which keeps the hot code small and free of any choice among kinds of name.
    #[inline(always)]
    pub(super) fn take_ident<T>(
        &mut self,
        take: impl FnOnce(Ident<'a>, usize) -> Option<T>,
    ) -> Option<T> {
        if self.peek()?.is_ascii_digit() {
            let number = self.number()?;
            return take(Ident::Number(number), self.offset());
        }
        let (taken, length) = take_name(self.rest, self.text_length, take)?;
        self.pass(length as usize).map(|_| taken)
    }

    /// A name or a number, within this line.
    #[inline(always)]
    pub(super) fn ident(&mut self) -> Option<Ident<'a>> {
        if self.peek()?.is_ascii_digit() {
            return self.number().map(Ident::Number);
        }
        if self.eat(b"\"") {
            let raw =
                self.pass_to(|bytes| is(bytes, b'"') | is(bytes, b'\n') | is(bytes, b'\r'))?;
            return self.expect(b"\"").map(|()| Ident::Quoted(raw));
        }
        let (ident, length) = Ident::unquoted(self.rest, self.window()?)?;
        self.pass(length).map(|_| ident)
    }
}

#[inline(never)]
fn rare_number(bytes: [u8; 8]) -> Option<(u32, usize)> {
    scan::short_decimal(bytes)
}

#[inline(never)]
fn take_name<'a, T>(
    rest: &'a [u8],
    text_length: usize,
    take: impl FnOnce(Ident<'a>, usize) -> Option<T>,
) -> Option<(T, u32)> {
    let mut line = Line { rest, text_length };
    let ident = line.ident()?;
    Some((take(ident, line.offset())?, (rest.len() - line.rest.len()) as u32))
}
