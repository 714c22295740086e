//! Follows an instruction's `!dbg` to a place in the program's source.

use std::fmt;

use memchr::memmem;

use super::{Index, Span};

/// A place in the source of the program that the IR was compiled from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLocation {
    file: String,
    line: u32,
    column: u32,
}

impl SourceLocation {
    /// Where the instruction at `span` came from. Metadata is only checked lexically, so whatever
    /// is malformed counts as absent.
    pub(crate) fn of(index: &Index<'_>, span: Span) -> Option<Self> {
        let instruction = &index.text[span.range()];
        let attachment = memmem::rfind(instruction, b"!dbg")? + "!dbg".len();
        let location = index.node_text(instruction[attachment..].trim_ascii_start())?;
        let scope = index.node_text(field(location, "scope")?)?;
        let file = index.node_text(field(scope, "file")?)?;
        let name =
            field(file, "filename")?.strip_prefix(b"\"")?.split(|&byte| byte == b'"').next()?;
        Some(Self {
            file: String::from_utf8_lossy(&super::unescape(name)).into_owned(),
            // Line 0 marks code that the compiler made up.
            line: number(field(location, "line")?).filter(|&line| line > 0)?,
            column: field(location, "column").and_then(number).unwrap_or(0),
        })
    }

    /// The file's name, as the compiler was given it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line as usize
    }

    /// The column, from 1, if the compiler recorded one.
    pub fn column(&self) -> Option<usize> {
        (self.column > 0).then_some(self.column as usize)
    }
}

/// `file:line:column`
impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.column().map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}

impl<'a> Index<'a> {
    /// The text of the node that `text` starts with: `text` itself, unless that is a reference.
    pub(crate) fn node_text(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        match number(text.strip_prefix(b"!")?) {
            Some(number) => Some(&self.text[self.metadata_text(number)?.range()]),
            None => Some(text),
        }
    }
}

/// The text from the value of a node's field onwards.
fn field<'a>(node: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut in_string = false;
    (0..node.len()).find_map(|at| {
        in_string ^= node[at] == b'"';
        let rest =
            Some(&node[at + 1..]).filter(|_| !in_string && matches!(node[at], b'(' | b','))?;
        Some(
            rest.trim_ascii_start()
                .strip_prefix(name.as_bytes())?
                .strip_prefix(b":")?
                .trim_ascii_start(),
        )
    })
}

fn number(text: &[u8]) -> Option<u32> {
    let digits = text.split(|byte| !byte.is_ascii_digit()).next()?;
    str::from_utf8(digits).ok()?.parse().ok()
}
