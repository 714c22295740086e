//! Writes a function as text: LLVM's `AsmWriter`, for a function that mostly has text already.
//!
//! The writer walks the layout. It copies each statement that is still what the source says, with
//! the comments and spacing around it, and patches only the names in it. It prints the rest.

mod cursor;
mod foreign;
mod instruction;
mod names;
mod patch;
#[cfg(test)]
mod tests;
mod walk;

use super::{Index, Spans, Text};
use crate::ir::{Function, Pool};
pub(crate) use cursor::Cursor;
pub(crate) use foreign::{Foreign, ForeignOperand};
pub(crate) use names::{BlockNumbers, Names, Numbering, unquote};
use walk::Walk;

/// A function, and the text that it was read from. One that was built has empty `spans`.
#[derive(Clone, Copy)]
pub(crate) struct Sourced<'a> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) pool: &'a Pool,
    pub(crate) function: &'a Function,
    pub(crate) spans: &'a Spans,
    /// The file that it was read from, if that is not text.
    foreign: Option<&'a dyn Foreign>,
}

impl<'a> Sourced<'a> {
    pub(crate) fn new(
        index: &'a Index<'a>,
        pool: &'a Pool,
        function: &'a Function,
        spans: &'a Spans,
    ) -> Self {
        Self { index, pool, function, spans, foreign: None }
    }
}

/// Stands for the text of a module that has none.
pub(crate) struct NoText(Index<'static>, Spans);

impl Default for NoText {
    fn default() -> Self {
        let (index, _) = Index::read(b"", Default::default()).expect("an empty text is a module");
        Self(index, Spans::default())
    }
}

impl NoText {
    pub(crate) fn sourced<'a>(
        &'a self,
        pool: &'a Pool,
        function: &'a Function,
        file: &'a dyn Foreign,
    ) -> Sourced<'a> {
        Sourced { foreign: Some(file), ..Sourced::new(&self.0, pool, function, &self.1) }
    }
}

/// Spells a function, or any part of it.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    index: &'a Index<'a>,
    pool: &'a Pool,
    pub(crate) function: &'a Function,
    spans: &'a Spans,
    foreign: Option<&'a dyn Foreign>,
    names: &'a Names,
}

impl<'a> Writer<'a> {
    /// `names` must have been assigned to the function as it is now.
    pub(crate) fn new(sourced: Sourced<'a>, names: &'a Names) -> Self {
        let Sourced { index, pool, function, spans, foreign } = sourced;
        Self { index, pool, function, spans, foreign, names }
    }

    /// Moves `cursor`, which is copying the module, through the function: its header too.
    pub(crate) fn write_in_place(self, cursor: &mut Cursor<'_>) {
        let parameters = self.spans.mentions_in(super::Span::new(0, self.spans.body.range().start));
        self.patch_names(parameters, cursor);
        self.write_body_in_place(cursor);
    }

    /// As [`Self::write_in_place`], once the caller has dealt with the header.
    pub(crate) fn write_body_in_place(self, cursor: &mut Cursor<'_>) {
        Walk::new(self, cursor).run();
    }

    /// Appends the body alone, from `{` to `}`, to a header that the caller has written.
    pub(crate) fn write_body(self, out: &mut Text) {
        if self.spans.body.is_empty() {
            let nowhere = super::Span::new(self.index.text.len(), self.index.text.len());
            out.push("{");
            self.copy(nowhere, out, |cursor| Walk::new(self, cursor).run());
            out.new_line();
            out.push("}");
        } else {
            self.copy(self.spans.body, out, |cursor| Walk::new(self, cursor).run());
        }
    }
}
