//! Passing over text without parsing it. Strings, comments and one kind of bracket are all that count.

use wide::u8x16;

use super::lexer::{Fault, Lexer, Parsed};
use super::scan::{self, is, within};

impl Lexer<'_> {
    /// The end of the string or comment that the `"`, `;` or `*` at `offset` starts. `from` is the
    /// end of the one before.
    #[inline(always)]
    fn end_of_mark(&mut self, from: usize, offset: usize) -> Parsed<usize> {
        match self.byte(offset) {
            b'"' => self.string_end(offset),
            b';' => Ok(self.line_end(offset)),
            _ if offset > from && self.byte(offset - 1) == b'/' => self
                .block_comment_end(offset - 1)
                .ok_or_else(|| Fault::new(offset - 1, "this comment does not end")),
            _ => {
                self.saw_star = true;
                Ok(offset + 1)
            }
        }
    }

    /// Passes the bracket that comes next, and all up to its partner.
    #[inline]
    pub(super) fn skip_group(&mut self) -> Parsed<()> {
        let end = match self.peek() {
            b'(' => self.group_end::<b'(', b')'>(),
            b'[' => self.group_end::<b'[', b']'>(),
            b'{' => self.group_end::<b'{', b'}'>(),
            b'<' => self.group_end::<b'<', b'>'>(),
            _ => Err(self.expected("an opening bracket")),
        };
        end.map(|end| self.finish_line(end))
    }

    fn group_end<const OPEN: u8, const CLOSE: u8>(&mut self) -> Parsed<usize> {
        let marks = |bytes| {
            is(bytes, OPEN) | is(bytes, CLOSE) | is(bytes, b'"') | is(bytes, b';') | is(bytes, b'*')
        };
        let (mut from, mut depth) = (self.at + 1, 1_usize);
        while let Some(mark) = scan::find(self.text, from, marks).filter(|&at| at < self.horizon) {
            from = match self.byte(mark) {
                byte if byte == CLOSE && depth == 1 => return Ok(mark + 1),
                byte if byte == CLOSE || byte == OPEN => {
                    depth = if byte == OPEN { depth + 1 } else { depth - 1 };
                    mark + 1
                }
                _ => self.end_of_mark(from, mark)?,
            };
        }
        Err(self.unclosed())
    }

    /// As [`Self::skip_group`], for a function's body. That has a comment at each label and few other
    /// marks, so it is quicker to look back from each of those than to stop at each comment.
    pub(super) fn skip_body(&mut self) -> Parsed<()> {
        // The braces and the `|` between them; and `"` and `*`, which differ in one bit.
        let marks = |bytes| within(bytes, b'{', b'}') | is(bytes | u8x16::splat(b'"' ^ b'*'), b'*');
        let bounds_comment = |bytes| is(bytes, b';') | is(bytes, b'\n') | is(bytes, b'\r');
        let (mut from, mut depth) = (self.at + 1, 1_usize);
        while depth > 0 {
            let offset = scan::find_far(self.text, from, marks).ok_or_else(|| self.unclosed())?;
            let earlier = scan::find_last(self.text, from, offset, bounds_comment);
            from = match self.byte(offset) {
                _ if earlier.is_some_and(|earlier| self.byte(earlier) == b';') => {
                    self.line_end(offset)
                }
                mark @ (b'{' | b'}') => {
                    depth = if mark == b'{' { depth + 1 } else { depth - 1 };
                    offset + 1
                }
                b'|' => offset + 1,
                _ => self.end_of_mark(from, offset)?,
            };
        }
        self.finish(from);
        Ok(())
    }

    /// The bracket that comes next has no partner. If no function follows, the file is likely cut short.
    #[cold]
    fn unclosed(&self) -> Fault {
        let rest = &self.text[self.at..];
        if self.horizon < self.text.len() || memchr::memmem::find(rest, b"\ndefine ").is_some() {
            return Fault::new(self.at, format!("this {} is never closed", self.quote(self.at)));
        }
        let line = 1 + memchr::memchr_iter(b'\n', &self.text[..self.at]).count();
        let message =
            format!("the input ends before the {} in line {line} is closed", self.quote(self.at));
        Fault::new(self.at + rest.trim_ascii_end().len(), message)
    }

    /// Moves to `offset`, or past the string or comment that holds it. Says whether it is in neither.
    pub(super) fn skip_to(&mut self, offset: usize) -> Parsed<bool> {
        let marks = |bytes| is(bytes, b'"') | is(bytes, b';') | is(bytes, b'*');
        while let Some(mark) = scan::find(&self.text[..offset], self.at, marks) {
            self.at = self.end_of_mark(self.at, mark)?;
        }
        self.at = self.at.max(offset);
        Ok(self.at == offset)
    }

    /// Passes a constant or a local name, whose type has been passed.
    pub(super) fn skip_value(&mut self) -> Parsed<()> {
        match self.peek() {
            b'[' | b'{' | b'<' => return self.skip_group(),
            b'@' | b'%' => return self.ident().map(drop),
            b'0'..=b'9' | b'-' | b'+' => {
                self.finish(self.number_end());
                return Ok(());
            }
            _ => {}
        }
        let start = *self;
        match self.take_word("a constant")? {
            b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer" | b"true" | b"false" => {
                Ok(())
            }
            [b'u' | b's' | b'f', b'0', b'x', _, ..] => Ok(()),
            b"c" => self.string().map(drop),
            b"dso_local_equivalent" | b"no_cfi" => self.ident_with(b'@', "a global").map(drop),
            _ => {
                // An operator, then its flags or predicate, then its operands.
                while self.peek() != b'(' {
                    if self.take_word("").map_err(|_| start.expected("a constant"))? == b"inrange" {
                        self.skip_group()?;
                    }
                }
                self.skip_group()
            }
        }
    }
}
