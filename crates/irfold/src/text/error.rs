//! Errors in IR, with their location.

use std::fmt;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::read::token_length;

/// The most bytes of the source line to keep on each side of an error.
const CONTEXT: usize = 400;

/// What is wrong with some IR, and where: at a line and column of text, or at an offset in bitcode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Located>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Located {
    complaint: Complaint,
    line: usize,
    column: usize,
    source_line: String,
    caret: Range<usize>,
    offset: Option<usize>,
}

/// What is wrong, wherever that is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Complaint {
    pub(super) message: String,
    /// The grammar has no such spelling, though a later LLVM's may.
    pub(super) is_syntax: bool,
}

impl From<String> for Complaint {
    fn from(message: String) -> Self {
        Self { message, is_syntax: false }
    }
}

/// A count of the lines and columns in the text before `offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    offset: usize,
    line: usize,
    column: usize,
}

impl Position {
    /// Counts on as far as `offset`.
    pub(super) fn advance(self, text: &[u8], offset: usize) -> Self {
        let passed = &text[self.offset..offset];
        let line = self.line + memchr_iter(b'\n', passed).count();
        let (column, rest) =
            memrchr(b'\n', passed).map_or((self.column, passed), |at| (0, &passed[at + 1..]));
        let characters = rest.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        Self { offset, line, column: column + characters }
    }
}

impl Error {
    /// An error about the token at `offset`.
    pub(crate) fn new(text: &[u8], offset: usize, message: impl Into<String>) -> Self {
        Self::at(text, Position::default().advance(text, offset), message.into().into())
    }

    pub(super) fn at(text: &[u8], position: Position, complaint: Complaint) -> Self {
        let Position { offset, line, column } = position;
        let before = &text[offset.saturating_sub(CONTEXT)..offset];
        let before = memrchr(b'\n', before).map_or(before, |at| &before[at + 1..]);
        let after = &text[offset..text.len().min(offset + CONTEXT)];
        let after = memchr(b'\n', after).map_or(after, |at| &after[..at]);
        let after = after.strip_suffix(b"\r").unwrap_or(after);
        let (token, after) = after.split_at(token_length(after));
        let [before, token, after] = [before, token, after].map(String::from_utf8_lossy);
        Self(Box::new(Located {
            complaint,
            line: line + 1,
            column: column + 1,
            caret: before.len()..before.len() + token.len(),
            source_line: [before, token, after].concat(),
            offset: None,
        }))
    }

    pub(crate) fn in_bitcode(offset: usize, message: String) -> Self {
        Self(Box::new(Located {
            complaint: message.into(),
            line: 0,
            column: 0,
            source_line: String::new(),
            caret: 0..0,
            offset: Some(offset),
        }))
    }

    /// For an error in bitcode, the byte of the file at which the faulty record or block starts.
    /// There is then no source line, and the line and column are 0.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// What is wrong, without the location.
    pub fn message(&self) -> &str {
        &self.0.complaint.message
    }

    /// What may explain the error. For a syntax error, that the text may be from a newer LLVM.
    pub fn note(&self) -> Option<&str> {
        let newer = "the text may be from a newer LLVM; irfold reads LLVM 14 to 23";
        self.0.complaint.is_syntax.then_some(newer)
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The text of the line, or of the part around the error if the line is very long.
    pub fn source_line(&self) -> &str {
        &self.0.source_line
    }

    /// The bytes of [`Self::source_line`] that the error is about. Empty at the end of the input.
    pub fn caret(&self) -> Range<usize> {
        self.0.caret.clone()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(offset) = self.offset() {
            return write!(f, "at byte {offset}: {}", self.message());
        }
        write!(f, "{}:{}: {}", self.line(), self.column(), self.message())?;
        self.note().map_or(Ok(()), |note| write!(f, " ({note})"))
    }
}

impl std::error::Error for Error {}
