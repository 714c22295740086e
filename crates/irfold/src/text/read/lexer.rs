//! Tokens. There is no token type: the parser says what it expects, and reads it in place.

use memchr::{memchr, memmem};

use super::names::Ident;
use super::scan::{self, in_name, in_word, is};
use crate::text::Error;
use crate::text::error::{Complaint, Position};

/// An error before its line is worked out. Boxed, so that a result fits in registers.
#[derive(Debug)]
pub(super) struct Fault(Box<(usize, Complaint)>);

pub(super) type Parsed<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self(Box::new((offset, message.into().into())))
    }

    /// An error about a spelling, which a later LLVM may allow.
    #[cold]
    pub(super) fn syntax(offset: usize, message: String) -> Self {
        Self(Box::new((offset, Complaint { message, is_syntax: true })))
    }

    pub(super) fn locate(self, text: &[u8]) -> Error {
        let (offset, complaint) = *self.0;
        Error::at(text, Position::default().advance(text, offset), complaint)
    }

    pub(super) fn into_parts(self) -> (usize, Complaint) {
        *self.0
    }
}

const BLANK: u8 = 1;
/// Blank, or perhaps the start of a comment.
const TRIVIA: u8 = 1 << 1;
const WORD: u8 = 1 << 2;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            0 | b' ' | b'\t' | b'\n' | b'\r' => BLANK | TRIVIA,
            b';' | b'/' => TRIVIA,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn has_class(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    has_class(byte, WORD)
}

#[inline(always)]
pub(super) fn is_trivia(byte: u8) -> bool {
    has_class(byte, TRIVIA)
}

/// The length of the token that starts `text`, as near as a caret or a message needs.
pub(in crate::text) fn token_length(text: &[u8]) -> usize {
    let sigil = usize::from(text.first().is_some_and(|first| b"%@!#^".contains(first)));
    let end = match text.get(sigil) {
        Some(b'"') => memchr(b'"', &text[sigil + 1..]).map_or(text.len(), |at| sigil + at + 2),
        _ => scan::run_end(text, sigil, in_name),
    };
    let continuation = text.iter().skip(1).take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    if end == 0 { text.len().min(1 + continuation) } else { end }
}

/// A position in the text, always at the start of a token or at the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexer<'a> {
    pub(super) text: &'a [u8],
    /// Where the next token starts.
    pub(super) at: usize,
    /// Where the last token ended.
    pub(super) end: usize,
    /// The end of the function that is being read, or else of the text. No bracket is sought past it.
    pub(super) horizon: usize,
    /// Whether a `*`, which only a typed pointer has, was passed.
    pub(super) saw_star: bool,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8], offset: usize) -> Self {
        let mut lexer =
            Self { text, at: offset, end: offset, horizon: text.len(), saw_star: false };
        lexer.skip_trivia();
        lexer
    }

    /// The byte at `offset`, or zero past the end.
    #[inline(always)]
    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or zero at the end.
    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    /// Ends the current token at `end`, and finds the next.
    #[inline(always)]
    pub(super) fn finish(&mut self, end: usize) {
        self.end = end;
        self.at = end + usize::from(self.byte(end) == b' ');
        if has_class(self.peek(), TRIVIA) {
            self.skip_trivia();
        }
    }

    /// As [`Self::finish`], for a token that is likely to end its line.
    #[inline(always)]
    pub(super) fn finish_line(&mut self, end: usize) {
        self.end = end;
        self.at = end
            + scan::leading(scan::window(self.text, end), |bytes| {
                is(bytes, b' ') | is(bytes, b'\n')
            });
        if is_trivia(self.peek()) {
            self.skip_trivia();
        }
    }

    /// Passes a token of `length` bytes.
    #[inline(always)]
    pub(super) fn pass(&mut self, length: usize) {
        self.finish(self.at + length);
    }

    #[inline(never)]
    pub(super) fn skip_trivia(&mut self) {
        let mut at = self.at;
        loop {
            at = scan::run_end(self.text, at, |bytes| is(bytes, b' ') | is(bytes, b'\n'));
            at = match self.text.get(at) {
                Some(&byte) if !has_class(byte, TRIVIA) => break,
                Some(&byte) if has_class(byte, BLANK) => at + 1,
                Some(b';') => self.line_end(at),
                Some(_) if let Some(end) = self.block_comment_end(at) => end,
                _ => break,
            };
        }
        self.at = at;
    }

    #[inline]
    pub(super) fn line_end(&self, offset: usize) -> usize {
        let breaks = |bytes| is(bytes, b'\n') | is(bytes, b'\r');
        scan::find(self.text, offset, breaks).unwrap_or(self.text.len())
    }

    /// The end of the `/* */` comment at `offset`, if one starts there and ends.
    pub(super) fn block_comment_end(&self, offset: usize) -> Option<usize> {
        Some(offset + 4 + memmem::find(self.text[offset..].strip_prefix(b"/*")?, b"*/")?)
    }

    /// Whether a line break lies between the last token and the next.
    pub(super) fn starts_line(&self) -> bool {
        self.text[self.end..self.at].contains(&b'\n')
    }

    /// The token at `offset`, for a message.
    #[cold]
    pub(super) fn quote(&self, offset: usize) -> String {
        let rest = &self.text[offset..self.text.len().min(offset + 200)];
        let token = String::from_utf8_lossy(&rest[..token_length(rest)]);
        let shown = |c: char| {
            if c.is_control() || c.is_whitespace() {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        };
        format!("`{}`", token.chars().map(shown).collect::<String>())
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Fault {
        match &self.text[self.at..] {
            [] => Fault::new(self.end, format!("expected {what}, but the input ends")),
            [b'/', b'*', ..] => Fault::new(self.at, "this comment does not end"),
            _ => Fault::syntax(self.at, format!("expected {what}, found {}", self.quote(self.at))),
        }
    }

    #[cold]
    fn expected_token(&self, token: &[u8]) -> Fault {
        self.expected(&format!("`{}`", token.escape_ascii()))
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, mark: u8) -> bool {
        let found = self.peek() == mark;
        if found {
            self.pass(1);
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected_token(&[mark])) }
    }

    #[inline(always)]
    pub(super) fn sees(&self, start: &[u8]) -> bool {
        self.text.get(self.at..).is_some_and(|rest| rest.starts_with(start))
    }

    /// The keyword or number that comes next; empty if none does.
    #[inline]
    pub(super) fn word(&self) -> &'a [u8] {
        &self.text[self.at..scan::run_end(self.text, self.at, in_word)]
    }

    pub(super) fn take_word(&mut self, what: &str) -> Parsed<&'a [u8]> {
        let word = self.word();
        if word.is_empty() {
            return Err(self.expected(what));
        }
        self.pass(word.len());
        Ok(word)
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.sees(word.as_bytes()) && !is_word_byte(self.byte(self.at + word.len()));
        if found {
            self.pass(word.len());
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word.as_bytes())) }
    }

    #[inline]
    pub(super) fn number<N: TryFrom<u64>>(&mut self) -> Parsed<N> {
        let Some((value, end)) = scan::decimal(self.text, self.at) else {
            return self.unusual_number();
        };
        let value = N::try_from(value).map_err(|_| self.too_large())?;
        self.finish(end);
        Ok(value)
    }

    #[cold]
    fn unusual_number<N: TryFrom<u64>>(&mut self) -> Parsed<N> {
        let word = self.word();
        let Some(digits) = word.strip_prefix(b"u0x") else {
            return Err(if self.peek().is_ascii_digit() {
                self.too_large()
            } else {
                self.expected("a number")
            });
        };
        let value =
            str::from_utf8(digits).ok().and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let value =
            value.and_then(|value| N::try_from(value).ok()).ok_or_else(|| self.too_large())?;
        self.pass(word.len());
        Ok(value)
    }

    #[cold]
    fn too_large(&self) -> Fault {
        Fault::new(self.at, format!("{} is too large", self.quote(self.at)))
    }

    /// `(number)`
    pub(super) fn number_in_parentheses<N: TryFrom<u64>>(&mut self) -> Parsed<N> {
        self.expect(b'(')?;
        let value = self.number()?;
        self.expect(b')').map(|()| value)
    }

    /// The end of the string whose quote is at `offset`.
    #[inline]
    pub(super) fn string_end(&self, offset: usize) -> Parsed<usize> {
        let close = scan::find(self.text, offset + 1, |bytes| is(bytes, b'"'));
        close.map(|close| close + 1).ok_or_else(|| Fault::new(offset, "this string does not end"))
    }

    /// What lies between the quotes, escapes and all.
    pub(super) fn string(&mut self) -> Parsed<&'a [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.at, self.string_end(self.at)?);
        self.finish(end);
        Ok(&self.text[start + 1..end - 1])
    }

    /// The name or number that starts at `offset`, and its end.
    #[inline(always)]
    pub(super) fn ident_at(&self, offset: usize) -> Option<(Ident<'a>, usize)> {
        match self.byte(offset) {
            b'0'..=b'9' => {
                let (number, end) = scan::decimal(self.text, offset)?;
                Some((Ident::Number(number.try_into().ok().filter(|&n| n < u32::MAX)?), end))
            }
            b'"' => {
                let end = self.string_end(offset).ok()?;
                Some((Ident::Quoted(&self.text[offset + 1..end - 1]), end))
            }
            _ => {
                let (ident, length) =
                    Ident::unquoted(self.text.get(offset..)?, scan::window(self.text, offset))?;
                Some((ident, offset + length))
            }
        }
    }

    /// The name after the sigil that comes next.
    #[inline(always)]
    pub(super) fn ident(&mut self) -> Parsed<Ident<'a>> {
        let Some((ident, end)) = self.ident_at(self.at + 1) else { return Err(self.bad_ident()) };
        self.finish(end);
        Ok(ident)
    }

    /// A name that must start with `sigil`.
    #[inline(always)]
    pub(super) fn ident_with(&mut self, sigil: u8, what: &str) -> Parsed<Ident<'a>> {
        if self.peek() == sigil { self.ident() } else { Err(self.expected(what)) }
    }

    #[cold]
    fn bad_ident(&self) -> Fault {
        match self.byte(self.at + 1) {
            b'0'..=b'9' => self.too_large(),
            b'"' => Fault::new(self.at, "this name's quotes do not end"),
            _ => Fault::new(self.at, format!("expected a name after {}", self.quote(self.at))),
        }
    }

    /// The label that comes next, and the offset of its `:`.
    #[inline]
    pub(super) fn label(&self) -> Option<(Ident<'a>, usize)> {
        let is_label = |&(_, end): &(Ident<'_>, usize)| self.byte(end) == b':';
        self.ident_at(self.at).filter(is_label).or_else(|| {
            // Unlike other names, a label's may start with a digit.
            let (ident, length) =
                Ident::unquoted(&self.text[self.at..], scan::window(self.text, self.at))?;
            let named = scan::digits_end(self.text, self.at) < self.at + length;
            Some((ident, self.at + length)).filter(|label| named && is_label(label))
        })
    }
}
