//! The incoming values of phis, by the block that they come from.

use crate::ir::{BlockId, Function, InstId, Table, Value};

/// Incoming value number `index` of `phi`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Incoming {
    pub(crate) phi: InstId,
    pub(crate) index: u32,
    next: Option<u32>,
}

impl Incoming {
    #[inline]
    pub(crate) fn value(self, function: &Function) -> Value {
        function.operands(self.phi)[self.index as usize]
    }
}

/// The incoming values that come from each block, in one list per block.
#[derive(Debug, Default)]
pub(crate) struct IncomingLists {
    first: Table<BlockId, Option<u32>>,
    entries: Vec<Incoming>,
}

impl IncomingLists {
    pub(crate) fn compute(&mut self, function: &Function) {
        self.first.reset(function.block_count(), None);
        self.entries.clear();
        for phi in function.blocks().flat_map(|block| function.phis(block)) {
            for (index, &from) in (0..).zip(function.blocks_of(phi)) {
                let next = self.first[from].replace(self.entries.len() as u32);
                self.entries.push(Incoming { phi, index, next });
            }
        }
    }

    /// The incoming values that come from `block`. Those of one successor are together.
    #[inline]
    pub(crate) fn from(&self, block: BlockId) -> impl Iterator<Item = Incoming> + '_ {
        std::iter::successors(self.first(block), |&incoming| self.after(incoming))
    }

    #[inline]
    pub(crate) fn first(&self, block: BlockId) -> Option<Incoming> {
        Some(self.entries[self.first[block]? as usize])
    }

    #[inline]
    pub(crate) fn after(&self, incoming: Incoming) -> Option<Incoming> {
        Some(self.entries[incoming.next? as usize])
    }
}
