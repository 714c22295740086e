//! What each value and block is called in the output: LLVM's `SlotTracker`.

use std::borrow::Cow;

use super::cursor::COMMENT_COLUMN;
use super::{Sourced, Writer};
use crate::ir::{BlockId, Function, InstId, Local, Table, TypeId, Value, ValueKind};
use crate::text::{Name, Printer, Spans, Text, unescape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// From zero with no gaps, as LLVM before 18 demands.
    #[default]
    Consecutive,
    /// As in the input, as far as the numbers can still rise.
    Kept,
}

/// The old and new numbers of those blocks of a function whose number changed, sorted.
#[derive(Debug, Default)]
pub(crate) struct BlockNumbers(Vec<(u32, u32)>);

impl BlockNumbers {
    pub(crate) fn get(&self, old: u32) -> Option<u32> {
        self.0.binary_search_by_key(&old, |pair| pair.0).ok().map(|position| self.0[position].1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Spelling {
    /// As in the source.
    Same,
    Number(u32),
    /// A number that the source leaves implied, and that a reader could no longer count up to.
    AfterGap(u32),
    /// The name that an edit gave it.
    Given,
}

/// The names in one function. The storage is reused for the next.
#[derive(Debug, Default)]
pub(crate) struct Names {
    insts: Table<InstId, Spelling>,
    blocks: Table<BlockId, Spelling>,
    /// Each edge's target and source, sorted by target. Empty unless the `; preds` comments are stale.
    edges: Vec<(BlockId, BlockId)>,
    lists_predecessors: bool,
}

/// Hands out numbers in the order of the layout.
struct Counter<'a> {
    function: &'a Function,
    numbering: Numbering,
    next: u32,
}

impl Counter<'_> {
    /// `source` is what the source calls `local`, if it has it.
    #[inline(always)]
    fn spell(
        &mut self,
        local: Local,
        source: Option<Name>,
        is_implied: impl Fn() -> bool,
    ) -> Spelling {
        let old = match source {
            _ if self.function.given_name(local).is_some() => return Spelling::Given,
            Some(Name::None | Name::Text(_)) => return Spelling::Same,
            Some(Name::Number(old)) => Some(old),
            None => None,
        };
        let expected = self.next;
        let number = match (self.numbering, old) {
            (Numbering::Kept, Some(old)) => old.max(expected),
            _ => expected,
        };
        self.next = number.saturating_add(1);
        if number != expected && is_implied() {
            Spelling::AfterGap(number)
        } else if old == Some(number) {
            Spelling::Same
        } else {
            Spelling::Number(number)
        }
    }
}

impl Names {
    pub(crate) fn assign(&mut self, sourced: Sourced<'_>, numbering: Numbering) {
        let Sourced { index, function, spans, .. } = sourced;
        self.insts.reset(function.len(), Spelling::Same);
        self.blocks.reset(function.block_count(), Spelling::Same);
        let mut counter = Counter { function, numbering, next: 0 };
        for param in function.params() {
            let name = spans.names.get(param).copied();
            self.insts[param] = counter.spell(Local::Inst(param), name, || false);
        }
        for block in function.blocks() {
            let text = spans.blocks.get(block);
            let is_implied = || text.is_some_and(|text| text.label.is_empty());
            self.blocks[block] =
                counter.spell(Local::Block(block), text.map(|text| text.name), is_implied);
            for inst in function.insts(block).filter(|&inst| function[inst].ty != TypeId::VOID) {
                let is_implied = || index.text[function[inst].origin.range().start] != b'%';
                self.insts[inst] =
                    counter.spell(Local::Inst(inst), spans.names.get(inst).copied(), is_implied);
            }
        }
        self.list_predecessors(function, spans);
    }

    fn list_predecessors(&mut self, function: &Function, spans: &Spans) {
        self.edges.clear();
        self.lists_predecessors =
            function.edge_revision() > 0 && spans.blocks.iter().any(|(_, text)| text.has_comment);
        if self.lists_predecessors {
            for from in function.blocks() {
                self.edges.extend(function.successors(from).iter().map(|&to| (to, from)));
            }
            // LLVM lists the latest first.
            self.edges.reverse();
            self.edges.sort_by_key(|edge| edge.0);
        }
    }

    /// Whether the writer makes the `; preds` comments itself.
    pub(super) fn lists_predecessors(&self) -> bool {
        self.lists_predecessors
    }

    #[inline(always)]
    pub(super) fn spelling(&self, local: Local) -> Spelling {
        match local {
            Local::Inst(inst) => self.insts[inst],
            Local::Block(block) => self.blocks[block],
        }
    }

    /// The new numbers of the blocks that the source numbers.
    pub(crate) fn block_numbers(&self, spans: &Spans) -> BlockNumbers {
        let pairs =
            spans.blocks.iter().filter_map(|(block, text)| match (text.name, self.blocks[block]) {
                (Name::Number(old), Spelling::Number(new)) => Some((old, new)),
                _ => None,
            });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable();
        BlockNumbers(pairs)
    }
}

impl<'a> Sourced<'a> {
    /// The name of a value or block, without quotes or escapes, unless it has only a number.
    pub(crate) fn name(self, local: Local) -> Option<Cow<'a, [u8]>> {
        match (self.function.given_name(local), self.spans.name(local)) {
            (Some(given), _) => Some(given.into()),
            (None, Name::Text(span)) => Some(unquote(&self.index.text[span.range()])),
            _ => None,
        }
    }
}

/// The name that IR spells `spelling` after a `%`.
pub(crate) fn unquote(spelling: &[u8]) -> Cow<'_, [u8]> {
    match spelling {
        [b'"', name @ .., b'"'] => unescape(name),
        name => name.into(),
    }
}

impl Writer<'_> {
    /// The name of a value or block, without its `%`.
    pub(crate) fn name(self, local: Local, out: &mut Text) {
        match (self.names.spelling(local), self.spans.name(local)) {
            (Spelling::Given, _) => out.name(self.function.given_name(local).unwrap_or_default()),
            (Spelling::Number(number) | Spelling::AfterGap(number), _)
            | (Spelling::Same, Name::Number(number)) => out.number(number),
            (Spelling::Same, Name::Text(span)) => match &self.index.text[span.range()] {
                // Only a label may start with a digit and have no quotes.
                name @ [b'0'..=b'9', ..] => out.string(name),
                spelled => out.push(spelled),
            },
            (Spelling::Same, Name::None) => {}
        }
    }

    /// The name of a value or block, with its `%`.
    pub(crate) fn local(self, local: Local, out: &mut Text) {
        out.push("%");
        self.name(local, out);
    }

    pub(crate) fn value(self, value: Value, out: &mut Text) {
        match value.kind() {
            ValueKind::Const(id) => Printer::new(self.pool, out).constant(id),
            ValueKind::Inst(inst) => self.local(Local::Inst(inst), out),
        }
    }

    /// A block's label and, if the source has such comments, its predecessors as LLVM lists them.
    pub(super) fn label(self, block: BlockId, out: &mut Text) {
        let start = out.bytes.len();
        self.name(Local::Block(block), out);
        out.push(":");
        if !self.names.lists_predecessors || block == Function::ENTRY {
            return;
        }
        out.bytes.resize((out.bytes.len() + 1).max(start + COMMENT_COLUMN), b' ');
        let edges = &self.names.edges;
        let edges = edges[edges.partition_point(|edge| edge.0 < block)..].iter();
        let mut separator = "; preds = ";
        for &(_, from) in edges.take_while(|edge| edge.0 == block) {
            out.push(std::mem::replace(&mut separator, ", "));
            self.local(Local::Block(from), out);
        }
        if separator != ", " {
            out.push("; No predecessors!");
        }
    }
}
