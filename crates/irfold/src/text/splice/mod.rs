//! Writes a simplified function by editing its text: what no change touches is copied as it is.

mod cursor;
mod numbers;
mod salvage;

use super::{Index, Local, Mention, Name, Printer, Role, Span, Spans, Text};
use crate::ir::{BlockId, Changes, Function, InstId, Pool, Value, ValueKind};
pub(crate) use cursor::Cursor;
pub(crate) use numbers::{BlockNumbers, Numbering};
use numbers::{Numbers, Spelling};

/// A function, where it came from, and what became of it.
#[derive(Clone, Copy)]
pub(crate) struct Simplified<'a> {
    pub(crate) index: &'a Index<'a>,
    pub(crate) pool: &'a Pool,
    pub(crate) function: &'a Function,
    pub(crate) spans: &'a Spans,
    pub(crate) changes: &'a Changes,
}

/// A change to more than one name.
#[derive(Clone, Copy, Debug)]
enum Edit {
    Delete,
    /// Puts this range of [`Splicer::rewritten`] in the span's place.
    Rewrite(Span),
    /// Spells out a number that the text only implies.
    Define(u32),
    Label(u32),
}

/// Scratch space for one thread.
#[derive(Default)]
pub(crate) struct Splicer {
    numbers: Numbers,
    edits: Vec<(Span, Edit)>,
    rewritten: Text,
}

impl Splicer {
    /// Moves `cursor` through the function, as far as its last change. Returns how many
    /// instructions it left out.
    pub(crate) fn splice(
        &mut self,
        simplified: Simplified<'_>,
        numbering: Numbering,
        cursor: &mut Cursor<'_>,
    ) -> usize {
        self.numbers.assign(simplified, numbering);
        self.plan(simplified);
        let speller = Speller { simplified, numbers: &self.numbers };
        let mut mentions = &simplified.spans.mentions[..];
        for &(span, edit) in &self.edits {
            mentions = speller.respell_before(span.start, mentions, cursor);
            self.apply(span, edit, cursor);
        }
        speller.respell_before(u32::MAX, mentions, cursor);
        self.numbers.gone.len()
    }

    /// The new numbers of the blocks of the function last spliced.
    pub(crate) fn block_numbers(&self, spans: &Spans) -> BlockNumbers {
        self.numbers.of_blocks(spans)
    }

    /// Lists the edits, in the order of the text.
    fn plan(&mut self, simplified: Simplified<'_>) {
        let spans = simplified.spans;
        self.edits.clear();
        self.edits.extend(self.numbers.implied().iter().map(|&(local, number)| {
            let (first, edit) = match local {
                Local::Inst(inst) => (spans.insts[inst].span.start, Edit::Define(number)),
                Local::Block(block) => (block_start(simplified, block), Edit::Label(number)),
            };
            (Span { start: first, end: first }, edit)
        }));
        let gone = self.numbers.gone.iter();
        self.edits.extend(gone.map(|&inst| (spans.insts[inst].span, Edit::Delete)));

        self.rewritten.bytes.clear();
        self.rewritten.numbered_blocks.clear();
        let speller = Speller { simplified, numbers: &self.numbers };
        for record in &spans.debug_records {
            salvage::record(speller, record, &mut self.rewritten, &mut |old, new| {
                self.edits.push((old, Edit::Rewrite(new)));
            });
        }
        // Stable, and quick on these few sorted runs.
        self.edits.sort_by_key(|edit| edit.0.start);
    }

    fn apply(&self, span: Span, edit: Edit, cursor: &mut Cursor<'_>) {
        match edit {
            Edit::Delete => cursor.delete(span),
            Edit::Rewrite(new) => {
                cursor.replace(span, |out| out.append(&self.rewritten, new.range()))
            }
            Edit::Define(number) => {
                cursor.replace(span, |out| out.show(format_args!("%{number} = ")))
            }
            Edit::Label(number) => cursor.replace(span, |out| out.show(format_args!("{number}: "))),
        }
    }
}

/// Where a block with no label starts.
fn block_start(simplified: Simplified<'_>, block: BlockId) -> u32 {
    let Simplified { function, spans, .. } = simplified;
    let Some(first) = function.first(block) else { return 0 };
    let records = &spans.debug_records;
    let record = records.get(records.partition_point(|record| record.before < first));
    let record = record.filter(|record| record.before == first);
    record.map_or(spans.insts[first].span, |record| record.span).start
}

/// Spells values as the output names them.
#[derive(Clone, Copy)]
struct Speller<'a> {
    simplified: Simplified<'a>,
    numbers: &'a Numbers,
}

impl Speller<'_> {
    /// Respells those of `mentions` that start before `end` and are not yet passed. Gives the rest.
    #[inline(never)]
    fn respell_before<'m>(
        &self,
        end: u32,
        mut mentions: &'m [Mention],
        cursor: &mut Cursor<'_>,
    ) -> &'m [Mention] {
        while let [mention, rest @ ..] = mentions
            && mention.span.start < end
        {
            mentions = rest;
            match self.numbers.spelling(mention.target) {
                Spelling::Same => {}
                _ if cursor.is_past(mention.span) => {}
                Spelling::Renumbered(number) if mention.role != Role::Label => {
                    cursor.renumber(mention.span, number);
                }
                _ => self.respell(mention, cursor),
            }
        }
        mentions
    }

    #[inline(never)]
    fn respell(&self, mention: &Mention, cursor: &mut Cursor<'_>) {
        let Simplified { spans, changes, .. } = self.simplified;
        match (mention.target, self.numbers.number(mention.target)) {
            (Local::Block(block), Some(number)) => {
                cursor.relabel(mention.span, number, spans.blocks[block].comment);
            }
            (Local::Block(_), None) => {}
            (Local::Inst(inst), _) => {
                let is_definition = mention.role == Role::Definition;
                let value = if is_definition { inst.into() } else { changes.resolve(inst.into()) };
                cursor.replace_token(mention.span, |out| self.value(value, out));
            }
        }
    }

    fn value(&self, value: Value, out: &mut Text) {
        match value.kind() {
            ValueKind::Const(id) => Printer::new(self.simplified.pool, out).constant(id),
            // Only metadata can still name it.
            ValueKind::Inst(inst) if self.simplified.changes.is_gone(inst) => out.push("undef"),
            ValueKind::Inst(inst) => self.name(inst, out),
        }
    }

    fn name(&self, inst: InstId, out: &mut Text) {
        out.push("%");
        match self.simplified.spans.insts[inst].name {
            Name::Text(span) => out.push(&self.simplified.index.text[span.range()]),
            Name::Number(old) => out.number(self.numbers.number(Local::Inst(inst)).unwrap_or(old)),
            Name::None => {}
        }
    }
}
