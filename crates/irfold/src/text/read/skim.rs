//! Passing over text without parsing it. Strings, comments and one kind of bracket are all that count.

use super::lexer::{Fault, Lexer, Parsed};
use super::scan::{self, is};

impl Lexer<'_> {
    /// The end of the string or comment that the `"`, `;` or `*` at `offset` starts. `from` is the
    /// end of the one before.
    #[inline]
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
    pub(super) fn skip_group(&mut self) -> Parsed<()> {
        let (open, close) = match self.peek() {
            b'(' => (b'(', b')'),
            b'[' => (b'[', b']'),
            b'{' => (b'{', b'}'),
            b'<' => (b'<', b'>'),
            _ => return Err(self.expected("an opening bracket")),
        };
        let marks = |bytes| {
            is(bytes, open) | is(bytes, close) | is(bytes, b'"') | is(bytes, b';') | is(bytes, b'*')
        };
        let (mut from, mut depth) = (self.at + 1, 1_usize);
        while depth > 0 {
            let Some(offset) = scan::find(self.text, from, marks) else {
                let message =
                    format!("the input ends before this {} is closed", self.quote(self.at));
                return Err(Fault::new(self.at, message));
            };
            let mark = self.byte(offset);
            from = if mark == open || mark == close {
                depth = if mark == open { depth + 1 } else { depth - 1 };
                offset + 1
            } else {
                self.end_of_mark(from, offset)?
            };
        }
        self.finish(from);
        Ok(())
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
            [b'u' | b's', b'0', b'x', _, ..] => Ok(()),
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
