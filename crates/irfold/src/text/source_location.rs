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
    /// Where the instruction at `span` came from. For many, use one [`SourceLocator`].
    pub(crate) fn of(index: &Index<'_>, span: Span) -> Option<Self> {
        SourceLocator::new(index).locate(span)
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
        let location = instruction[attachment..].trim_ascii_start();
        let path = ["scope", "file", "filename"];
        let name = path.into_iter().try_fold(location, |node, name| self.field(node, name))?;
        let name = name.strip_prefix(b"\"")?.split(|&byte| byte == b'"').next()?;
        Some(SourceLocation {
            file: String::from_utf8_lossy(&super::unescape(name)).into_owned(),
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
