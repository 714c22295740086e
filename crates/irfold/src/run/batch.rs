//! Cuts a module into batches of work, and orders them.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashSet;

use crate::text::{Index, Span};

/// Large enough that handing a batch over and writing it cost little, and small enough that its
/// output is still in the cache when it is written.
pub(super) const BATCH_BYTES: usize = 192 << 10;
/// Batches shrink to this towards the last function, so that the threads finish together.
const LAST_BATCH_BYTES: usize = 24 << 10;

/// A stretch of the text. The batches of a module cover it without gaps.
#[derive(Debug)]
pub(super) struct Batch {
    pub(super) text: Range<usize>,
    /// Positions in [`Index::definitions`].
    pub(super) definitions: Range<usize>,
    /// Whether text anywhere in the module depends on its result, so that writing has to wait.
    pub(super) is_awaited: bool,
}

pub(super) struct Plan {
    pub(super) batches: Vec<Batch>,
}

impl Plan {
    pub(super) fn new(index: &Index<'_>) -> Self {
        let addressed: HashSet<_> =
            index.block_addresses.iter().map(|site| site.function).collect();
        let batch =
            |text, position| Batch { text, definitions: position..position, is_awaited: false };
        // Text outside functions goes to the output without a copy, in a batch of its own. So do
        // the `target` lines, which only the output edits.
        let stands_alone = |gap: &Range<usize>| {
            let holds =
                |span: Option<Span>| span.is_some_and(|span| gap.contains(&span.range().start));
            gap.len() > BATCH_BYTES / 4 || holds(index.triple_span) || holds(index.layout_span)
        };
        let end = index.definitions.last().map_or(0, |last| last.span.range().end);
        let mut batches = Vec::new();
        let mut open = batch(0..0, 0);
        for (position, definition) in index.definitions.iter().enumerate() {
            let span = definition.span.range();
            let gap = open.text.end..span.start;
            let limit = ((end - gap.start) / 8).clamp(LAST_BATCH_BYTES, BATCH_BYTES);
            if stands_alone(&gap) {
                batches.push(std::mem::replace(&mut open, batch(gap.end..gap.end, position)));
                batches.push(batch(gap, position));
            } else if span.end - open.text.start > limit {
                batches.push(std::mem::replace(&mut open, batch(gap, position)));
            }
            open.text.end = span.end;
            open.definitions.end += 1;
            open.is_awaited |=
                !index.perishables.is_empty() || addressed.contains(&definition.global);
        }
        let rest = batch(open.text.end..index.text.len(), 0);
        batches.extend([open, rest]);
        batches.retain(|batch| !batch.text.is_empty());
        Self { batches }
    }

    /// The order in which to start the batches. It is that of the text, so that output flows,
    /// except for those that writing waits for and those that one thread might finish alone.
    pub(super) fn schedule(&self, threads: usize) -> Vec<usize> {
        let work = |batch: &Batch| if batch.definitions.is_empty() { 0 } else { batch.text.len() };
        let mut order: Vec<_> = (0..self.batches.len()).collect();
        if threads > 1 {
            let mut remaining: usize = self.batches.iter().map(work).sum();
            let priority = |batch: &Batch| {
                remaining -= work(batch);
                let is_oversized = batch.definitions.len() == 1 && work(batch) > LAST_BATCH_BYTES;
                let straggles = is_oversized && work(batch) * threads > remaining;
                Reverse((batch.is_awaited, if straggles { work(batch) } else { 0 }))
            };
            let priorities: Vec<_> = self.batches.iter().map(priority).collect();
            order.sort_by_key(|&batch| priorities[batch]);
        }
        order
    }
}
