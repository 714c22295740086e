//! Whether a function is in valid SSA form, which the readers do not check and the clean-up relies on.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::SharedFlow;
use crate::analysis::Site;
use crate::ir::{BlockId, Function, InstId, Opcode, Table};

/// Whether each definition dominates its uses, and each phi lists its block's predecessors.
pub(super) fn is_valid(function: &Function, flow: &mut SharedFlow) -> bool {
    // A sum of hashes stands for the sources of a block's edges, in any order.
    let add = |sum: u64, from: &BlockId| sum.wrapping_add(FixedState::default().hash_one(from));
    let mut sources = Table::<BlockId, u64>::default();
    for user in function.instructions() {
        if function[user].opcode == Opcode::Phi {
            if sources.len() == 0 {
                sources.reset(function.block_count(), 0);
                for from in function.blocks() {
                    for &to in function.successors(from) {
                        sources[to] = add(sources[to], &from);
                    }
                }
            }
            if function.blocks_of(user).iter().fold(0, add) != sources[function[user].block] {
                return false;
            }
        }
        for (slot, &used) in function.uses(user).iter().enumerate() {
            if let Some(definition) = used.as_inst()
                && let site = Site::of_use(function, user, slot)
                && !plainly_dominates(function, definition, site)
                && !site.has(function, flow.of(function), used)
            {
                return false;
            }
        }
    }
    true
}

/// Most of what a front end uses is defined in the same block or in the entry, which takes no
/// dominator tree to see.
#[inline]
fn plainly_dominates(function: &Function, definition: InstId, site: Site) -> bool {
    let home = function[definition].block;
    !function[definition].opcode.is_terminator()
        && match site {
            Site::Before(user) if function[user].block == home => {
                function.position(definition) < function.position(user)
            }
            Site::Before(_) => home == Function::ENTRY,
            Site::End(block) | Site::Edge(block, _) => home == block || home == Function::ENTRY,
        }
}
