//! Gives unnamed values and blocks their numbers in the output.

use super::Simplified;
use crate::ir::{BlockId, Fate, InstId, Table};
use crate::text::{Local, Name, Spans};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// From zero with no gaps, as LLVM before 18 demands.
    #[default]
    Consecutive,
    /// As in the input.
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
    Same,
    Renumbered(u32),
    /// It keeps its name, if it stays, but its uses name something else.
    Unused,
    UnusedAndRenumbered(u32),
}

#[derive(Debug, Default)]
pub(super) struct Numbers {
    insts: Table<InstId, Spelling>,
    blocks: Table<BlockId, Spelling>,
    implied: Vec<(Local, u32)>,
    /// In the order of the text.
    pub(super) gone: Vec<InstId>,
}

impl Numbers {
    pub(super) fn assign(&mut self, simplified: Simplified<'_>, numbering: Numbering) {
        let Simplified { index, function, spans, changes, .. } = simplified;
        self.insts.reset(function.len(), Spelling::Same);
        self.blocks.reset(function.blocks().len(), Spelling::Same);
        self.implied.clear();
        self.gone.clear();

        let mut next = 0_u32;
        // The number that follows the last one, if `name` is some other number.
        let mut follow = |name| {
            let Name::Number(old) = name else { return None };
            let expected = next;
            next = if numbering == Numbering::Kept { old } else { expected }.saturating_add(1);
            (old != expected).then_some((old, expected))
        };
        let kept = numbering == Numbering::Kept;
        for param in function.params() {
            if let Some((_, new)) = follow(spans.insts[param].name).filter(|_| !kept) {
                self.insts[param] = Spelling::Renumbered(new);
            }
        }
        for &block in &spans.block_order {
            match follow(spans.blocks[block].name) {
                Some((_, new)) if !kept => self.blocks[block] = Spelling::Renumbered(new),
                Some((old, _)) if spans.blocks[block].label.is_none() => {
                    self.implied.push((Local::Block(block), old));
                }
                _ => {}
            }
            for inst in function.insts(block) {
                let is_used = changes.fate(inst) == Fate::Kept;
                if !is_used {
                    self.insts[inst] = Spelling::Unused;
                    if changes.is_gone(inst) {
                        self.gone.push(inst);
                        continue;
                    }
                }
                let text = &spans.insts[inst];
                match follow(text.name) {
                    Some((_, new)) if !kept => {
                        self.insts[inst] = if is_used {
                            Spelling::Renumbered(new)
                        } else {
                            Spelling::UnusedAndRenumbered(new)
                        };
                    }
                    Some((old, _)) if index.text[text.span.start as usize] != b'%' => {
                        self.implied.push((Local::Inst(inst), old));
                    }
                    _ => {}
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn spelling(&self, local: Local) -> Spelling {
        match local {
            Local::Inst(inst) => self.insts[inst],
            Local::Block(block) => self.blocks[block],
        }
    }

    /// The new number, if it differs from the old.
    pub(super) fn number(&self, local: Local) -> Option<u32> {
        match self.spelling(local) {
            Spelling::Same | Spelling::Unused => None,
            Spelling::Renumbered(number) | Spelling::UnusedAndRenumbered(number) => Some(number),
        }
    }

    /// What follows a gap and leaves its number unsaid, so that a reader would count wrongly.
    pub(super) fn implied(&self) -> &[(Local, u32)] {
        &self.implied
    }

    pub(super) fn of_blocks(&self, spans: &Spans) -> BlockNumbers {
        let pair = |&block| match spans.blocks[block].name {
            Name::Number(old) => Some((old, self.number(Local::Block(block))?)),
            _ => None,
        };
        BlockNumbers(spans.block_order.iter().filter_map(pair).collect())
    }
}
