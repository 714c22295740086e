//! Whether a definition dominates a use: LLVM's `DominatorTree::dominates` on a `Use`.

use super::Flow;
use crate::ir::{BlockId, Function, InstId, Opcode, Value};

/// Where a value is needed.
#[derive(Clone, Copy)]
pub(crate) enum Site {
    Before(InstId),
    End(BlockId),
    /// On the way from the first block to the second.
    Edge(BlockId, BlockId),
}

impl Site {
    /// Where `user` needs its use at `slot`.
    pub(crate) fn of_use(function: &Function, user: InstId, slot: usize) -> Self {
        match function[user].opcode {
            Opcode::Phi => Self::Edge(function.blocks_of(user)[slot], function[user].block),
            _ => Self::Before(user),
        }
    }

    /// Whether `value` is defined on every path here. That holds of any where no path leads.
    pub(crate) fn has(self, function: &Function, flow: &Flow, value: Value) -> bool {
        let Some(inst) = value.as_inst() else { return true };
        let block = match self {
            Self::Before(user) => function[user].block,
            Self::End(block) | Self::Edge(block, _) => block,
        };
        let home = function[inst].block;
        match (function[inst].opcode, self) {
            _ if !flow.is_reachable(block) => true,
            (Opcode::Parameter, _) => true,
            // The result exists only if the callee returns.
            (Opcode::Invoke, Self::Edge(from, to)) if from == home => {
                to == function.blocks_of(inst)[0]
            }
            (Opcode::Invoke, _) => {
                let normal = function.blocks_of(inst)[0];
                flow.only_entry(normal) == Some(home) && flow.dominates(normal, block)
            }
            (_, Self::Before(user)) if home == block => {
                function.position(inst) < function.position(user)
            }
            _ => flow.dominates(home, block),
        }
    }
}
