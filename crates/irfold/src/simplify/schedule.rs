//! The order in which the instructions of a block are simplified.
//!
//! An assume holds for the instructions before it too, if nothing in between can stop control from
//! reaching it. But it must not be used on those that compute its own condition. So within each
//! such stretch, an assume and what it depends on come first, and the rest follows.

use crate::ir::{BlockId, Function, Id, InstId, Intrinsic, Opcode, Pool};

#[derive(Debug, Default)]
pub(super) struct Schedule {
    order: Vec<InstId>,
    /// The stretch at hand: each instruction, after the number of the first assume that needs it.
    stretch: Vec<(usize, InstId)>,
    /// The instructions of the block that an assume needs, in order.
    early: Vec<InstId>,
}

const UNNEEDED: usize = usize::MAX;

impl Schedule {
    pub(super) fn order(&self) -> &[InstId] {
        &self.order
    }

    pub(super) fn is_early(&self, inst: InstId) -> bool {
        self.early.binary_search(&inst).is_ok()
    }

    pub(super) fn plan(&mut self, function: &Function, pool: &Pool, block: BlockId) {
        let is_assume =
            |inst: InstId| function[inst].opcode == Opcode::Intrinsic(Intrinsic::Assume);
        self.order.clear();
        self.early.clear();
        let mut assumes = false;
        for inst in function.insts(block) {
            self.order.push(inst);
            assumes |= is_assume(inst);
        }
        if !assumes {
            return;
        }
        self.order.clear();
        for inst in function.insts(block) {
            let need = if is_assume(inst) { inst.index() } else { UNNEEDED };
            self.stretch.push((need, inst));
            if !function.always_continues(pool, inst) {
                self.flush(function);
            }
        }
        self.flush(function);
    }

    fn flush(&mut self, function: &Function) {
        for at in (0..self.stretch.len()).rev() {
            let (need, inst) = self.stretch[at];
            if need == UNNEEDED || function[inst].opcode == Opcode::Phi {
                continue;
            }
            for operand in function.uses(inst).iter().filter_map(|operand| operand.as_inst()) {
                if let Ok(position) = self.stretch.binary_search_by_key(&operand, |entry| entry.1) {
                    self.stretch[position].0 = self.stretch[position].0.min(need);
                }
            }
        }
        let needed = self.stretch.iter().filter(|entry| entry.0 != UNNEEDED);
        self.early.extend(needed.map(|entry| entry.1));
        self.stretch.sort_unstable();
        self.order.extend(self.stretch.drain(..).map(|entry| entry.1));
    }
}
