//! Whether a function is in valid SSA form, which the readers do not check and the clean-up relies on.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::SharedFlow;
use crate::analysis::Site;
use crate::ir::{BlockId, Function, Inst, Opcode, Table};

/// Whether each definition dominates its uses, and each phi lists its block's predecessors.
pub(super) fn is_valid(function: &Function, flow: &mut SharedFlow) -> bool {
    let mut sources = None;
    for block in function.blocks() {
        for user in function.insts(block) {
            let is_phi = matches!(function[user].opcode, Opcode::Phi);
            if is_phi {
                let sources = sources.get_or_insert_with(|| edge_sources(function));
                if function.blocks_of(user).iter().fold(0, add_source) != sources[block] {
                    return false;
                }
            }
            for (slot, &used) in function.uses(user).iter().enumerate() {
                let Some(definition) = used.as_inst() else { continue };
                // A front end defines most values in the entry or where they are used, which takes
                // no dominator tree to see.
                let Inst { block: home, opcode, .. } = function[definition];
                let is_plain = match is_phi {
                    true => home == function.blocks_of(user)[slot] && !opcode.is_terminator(),
                    _ if home == block => function.position(definition) < function.position(user),
                    _ => home == Function::ENTRY && !opcode.is_terminator(),
                };
                if !is_plain
                    && !Site::of_use(function, user, slot).has(function, flow.of(function), used)
                {
                    return false;
                }
            }
        }
    }
    true
}

/// A sum of hashes stands for a list of blocks, in any order.
fn add_source(sum: u64, from: &BlockId) -> u64 {
    sum.wrapping_add(FixedState::default().hash_one(from))
}

/// For each block, that sum of the sources of the edges into it.
fn edge_sources(function: &Function) -> Table<BlockId, u64> {
    let mut sources = Table::default();
    sources.reset(function.block_count(), 0);
    for from in function.blocks() {
        for &to in function.successors(from) {
            sources[to] = add_source(sources[to], &from);
        }
    }
    sources
}
