//! The walk over a function's layout, beside a cursor that moves through its source.
//!
//! A statement that lies ahead of the cursor is written where it is, and those that the cursor skips
//! to get there are left out. Any other statement gets a new line after the last one written.

use super::names::Spelling;
use super::{Cursor, Writer};
use crate::ir::{BlockId, DebugForm, Function, InstId, Local, RecordId};
use crate::text::{Mention, Span, Statement, Text};

pub(super) struct Walk<'a, 'c, 't> {
    writer: Writer<'a>,
    cursor: &'c mut Cursor<'t>,
    /// The statements of the source that lie ahead.
    statements: &'a [Statement],
    /// The mentions in those, and perhaps some earlier ones.
    mentions: &'a [Mention],
    /// The end of the last statement that was written in its place.
    reached: u32,
}

impl<'a, 'c, 't> Walk<'a, 'c, 't> {
    pub(super) fn new(writer: Writer<'a>, cursor: &'c mut Cursor<'t>) -> Self {
        let spans = writer.spans;
        let reached = if spans.body.is_empty() {
            writer.index.text.len() as u32
        } else {
            spans.body.start + 1
        };
        Self { writer, cursor, statements: &spans.statements, mentions: &spans.mentions, reached }
    }

    pub(super) fn run(mut self) {
        let function = self.writer.function;
        for block in function.blocks() {
            self.label(block);
            for inst in function.insts(block) {
                function.debug.before(inst).for_each(|record| self.record(record));
                self.instruction(inst);
            }
        }
        self.skip_to(u32::MAX);
    }

    /// Leaves out the statements that start before `offset`.
    #[inline(always)]
    fn skip_to(&mut self, offset: u32) {
        while let [skipped, rest @ ..] = self.statements
            && skipped.span.start < offset
        {
            self.statements = rest;
            self.cursor.delete(skipped);
        }
    }

    /// Goes to the statement at `span` if that lies ahead, and gives the mentions in it.
    #[inline(always)]
    fn reach(&mut self, span: Span) -> Option<&'a [Mention]> {
        if span.is_empty() || span.start < self.reached || self.statements.is_empty() {
            return None;
        }
        self.skip_to(span.start);
        self.statements = &self.statements[1..];
        self.reached = span.end;
        while let [skipped, rest @ ..] = self.mentions
            && skipped.span.start < span.start
        {
            self.mentions = rest;
        }
        let count =
            self.mentions.iter().take_while(|mention| mention.span.start < span.end).count();
        self.mentions.split_off(..count)
    }

    #[inline(never)]
    fn add_line(&mut self, indent: &str, write: impl FnOnce(&mut Text)) {
        self.cursor.add_line(self.reached as usize, |out| {
            out.push(indent);
            write(out);
        });
    }

    #[inline(always)]
    fn instruction(&mut self, inst: InstId) {
        let writer = self.writer;
        let origin = writer.function[inst].origin;
        match self.reach(origin) {
            Some(mentions) if writer.function.carried(inst).is_none() => {
                writer.patch_instruction(inst, mentions, self.cursor);
            }
            Some(_) => self.cursor.replace_token(origin, |out| writer.instruction(inst, out)),
            None => self.add_line("  ", |out| writer.instruction(inst, out)),
        }
    }

    #[inline]
    fn record(&mut self, id: RecordId) {
        let (writer, record) = (self.writer, &self.writer.function.debug[id]);
        match self.reach(record.origin) {
            Some(mentions) => writer.patch_record(record, mentions, self.cursor),
            None => {
                let indent = if record.form == DebugForm::Record { "    " } else { "  " };
                self.add_line(indent, |out| writer.record(record, out));
            }
        }
    }

    fn label(&mut self, block: BlockId) {
        let writer = self.writer;
        let text = writer.spans.blocks.get(block).copied().unwrap_or_default();
        let spelling = writer.names.spelling(Local::Block(block));
        if let Some(mentions) = self.reach(text.label) {
            if spelling == Spelling::Given || writer.names.lists_predecessors() && text.has_comment
            {
                self.cursor.replace_token(text.label, |out| writer.label(block, out));
            } else {
                writer.patch_label(text.label, mentions, self.cursor);
            }
        } else if text.label.is_empty() && text.label.start >= self.reached && text.label.start > 0
        {
            // The source leaves the block's number implied.
            self.skip_to(text.label.start);
            if matches!(spelling, Spelling::AfterGap(_) | Spelling::Given) {
                self.cursor.replace(text.label, |out| {
                    writer.name(Local::Block(block), out);
                    out.push(": ");
                });
            }
        } else if block != Function::ENTRY {
            self.add_line("", |out| {
                out.new_line();
                writer.label(block, out);
            });
        } else if spelling == Spelling::Given {
            self.add_line("", |out| writer.label(block, out));
        }
    }
}
