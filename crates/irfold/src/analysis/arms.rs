//! The arms of phis, by the block that they come from.

use crate::ir::{BlockId, Function, InstId, Opcode, Table, Value};

/// Arm number `index` of `phi`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm {
    pub(crate) phi: InstId,
    pub(crate) index: u32,
    next: Option<u32>,
}

impl Arm {
    #[inline]
    pub(crate) fn value(self, function: &Function) -> Value {
        function.operands(self.phi)[self.index as usize]
    }
}

/// The phi arms that come from each block, in one list per block.
#[derive(Debug, Default)]
pub(crate) struct Arms {
    first: Table<BlockId, Option<u32>>,
    arms: Vec<Arm>,
}

impl Arms {
    pub(super) fn compute(&mut self, function: &Function) {
        self.first.reset(function.block_count(), None);
        self.arms.clear();
        for phi in function.blocks().flat_map(|block| phis(function, block)) {
            for (index, &from) in (0..).zip(function.blocks_of(phi)) {
                let next = self.first[from].replace(self.arms.len() as u32);
                self.arms.push(Arm { phi, index, next });
            }
        }
    }

    /// The arms that come from `block`. Those of one successor are together.
    #[inline]
    pub(crate) fn from(&self, block: BlockId) -> impl Iterator<Item = Arm> + '_ {
        std::iter::successors(self.first(block), |&arm| self.after(arm))
    }

    #[inline]
    pub(super) fn first(&self, block: BlockId) -> Option<Arm> {
        Some(self.arms[self.first[block]? as usize])
    }

    #[inline]
    pub(super) fn after(&self, arm: Arm) -> Option<Arm> {
        Some(self.arms[arm.next? as usize])
    }
}

pub(super) fn phis(
    function: &Function,
    block: BlockId,
) -> impl Iterator<Item = InstId> + Clone + '_ {
    function.insts(block).take_while(|&inst| function[inst].opcode == Opcode::Phi)
}
