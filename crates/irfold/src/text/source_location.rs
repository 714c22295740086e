//! Follows an instruction's `!dbg` to a place in the program's source.

use std::fmt;

use hashbrown::HashMap;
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
    /// A place in `file`. Lines and columns count from 1, and a `column` of 0 stands for none.
    pub fn new(file: impl Into<String>, line: u32, column: u32) -> Self {
        Self { file: file.into(), line, column }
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

/// Finds source locations. It reads each node once, since a shared one may hold a whole source file.
pub(crate) struct SourceLocator<'a> {
    index: &'a Index<'a>,
    fields: HashMap<(Node, &'static str), Option<&'a [u8]>>,
}

/// What tells one metadata node from another.
#[derive(PartialEq, Eq, Hash)]
enum Node {
    Numbered(u32),
    SpelledAt(*const u8),
}

impl<'a> SourceLocator<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        Self { index, fields: HashMap::new() }
    }

    /// Where the instruction at `span` came from. Metadata is only checked lexically, so whatever
    /// is malformed counts as absent.
    pub(crate) fn locate(&mut self, span: Span) -> Option<SourceLocation> {
        let instruction = &self.index.text[span.range()];
        let attachment = memmem::rfind(instruction, b"!dbg")? + "!dbg".len();
        self.location(instruction[attachment..].trim_ascii_start())
    }

    /// The name of the file of the scope that `scope` starts with.
    pub(crate) fn file(&mut self, scope: &'a [u8]) -> Option<String> {
        let file = self.field(scope, "file")?;
        let name = self.field(file, "filename")?.strip_prefix(b"\"")?;
        let name = name.split(|&byte| byte == b'"').next()?;
        Some(String::from_utf8_lossy(&super::unescape(name)).into_owned())
    }

    /// What the `DILocation` says that `location` starts with.
    pub(crate) fn location(&mut self, location: &'a [u8]) -> Option<SourceLocation> {
        let scope = self.field(location, "scope")?;
        Some(SourceLocation {
            file: self.file(scope)?,
            // Line 0 marks code that the compiler made up.
            line: number(self.field(location, "line")?).filter(|&line| line > 0)?,
            column: self.field(location, "column").and_then(number).unwrap_or(0),
        })
    }

    /// As [`field`], of the node or reference that `text` starts with.
    fn field(&mut self, text: &'a [u8], name: &'static str) -> Option<&'a [u8]> {
        let node =
            number(text.strip_prefix(b"!")?).map_or(Node::SpelledAt(text.as_ptr()), Node::Numbered);
        *self.fields.entry((node, name)).or_insert_with(|| field(self.index.node_text(text)?, name))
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
