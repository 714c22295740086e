//! Lists with commas.

use super::lexer::{Fault, Lexer, Parsed};

/// A list that is being read, after its opening bracket.
pub(super) struct List {
    close: u8,
    started: bool,
    /// Whether it ended in `...`.
    pub(super) variadic: bool,
}

impl List {
    #[inline(always)]
    pub(super) fn until(close: u8) -> Self {
        Self { close, started: false, variadic: false }
    }

    /// Passes the comma before the next item, or else the closing bracket. Says whether an item follows.
    #[inline(always)]
    pub(super) fn next(&mut self, lexer: &mut Lexer<'_>) -> Parsed<bool> {
        if std::mem::replace(&mut self.started, true) {
            lexer.continues(self.close)
        } else {
            Ok(!lexer.eat(self.close))
        }
    }

    /// As [`Self::next`], in a list that may end in `...`.
    #[inline]
    pub(super) fn next_param(&mut self, lexer: &mut Lexer<'_>) -> Parsed<bool> {
        let more = self.next(lexer)?;
        self.variadic = more && lexer.sees(b"...");
        if self.variadic {
            lexer.pass(3);
            lexer.expect(self.close)?;
        }
        Ok(more && !self.variadic)
    }
}

impl Lexer<'_> {
    /// After an item, passes a comma or else `close`. Says whether it was a comma.
    #[inline(always)]
    pub(super) fn continues(&mut self, close: u8) -> Parsed<bool> {
        let mark = self.peek();
        if mark != b',' && mark != close {
            return Err(self.expected_comma_or(close));
        }
        self.pass(1);
        Ok(mark == b',')
    }

    #[cold]
    fn expected_comma_or(&self, close: u8) -> Fault {
        self.expected(&format!("`,` or `{}`", char::from(close)))
    }
}
