//! Writes a function as text: LLVM's `AsmWriter`, for a function that mostly has text already.
//!
//! The writer walks the layout. It copies each statement that is still what the source says, with
//! the comments and spacing around it, and patches only the names in it. It prints the rest.

mod cursor;
mod instruction;
mod names;
mod patch;
#[cfg(test)]
mod tests;
mod walk;

use super::{Index, Spans, Text};
use crate::ir::{Function, Pool};
pub(crate) use cursor::Cursor;
pub(crate) use names::{BlockNumbers, Names, Numbering, unquote};
use walk::Walk;

/// A function, and the text that it was read from. One that was built has empty `spans`.
#[derive(Clone, Copy)]
pub(crate) struct Sourced<'a> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) pool: &'a Pool,
    pub(crate) function: &'a Function,
    pub(crate) spans: &'a Spans,
}

/// Spells a function, or any part of it.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    index: &'a Index<'a>,
    pool: &'a Pool,
    pub(crate) function: &'a Function,
    spans: &'a Spans,
    names: &'a Names,
}

impl<'a> Writer<'a> {
    /// `names` must have been assigned to the function as it is now.
    pub(crate) fn new(sourced: Sourced<'a>, names: &'a Names) -> Self {
        let Sourced { index, pool, function, spans } = sourced;
        Self { index, pool, function, spans, names }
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
