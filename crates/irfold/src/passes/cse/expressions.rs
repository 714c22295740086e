//! The expressions that have been computed on the way to the current block: value numbering.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::memory::Version;
use crate::analysis::Flow;
use crate::ir::{Function, InstId, Opcode};

#[derive(Clone, Copy, Debug)]
struct Expression {
    inst: InstId,
    /// The version of memory that it read, if it reads any.
    version: Option<Version>,
    hash: u64,
}

/// Each expression's latest instruction. The walk never comes back into a subtree that it has left,
/// so one that no longer dominates is simply overwritten.
#[derive(Debug, Default)]
pub(super) struct Expressions {
    table: HashTable<Expression>,
    hasher: RandomState,
}

impl Expressions {
    pub(super) fn reset(&mut self, function: &Function) {
        // Clearing would cost a small function the capacity that a large one left.
        if self.table.capacity() > 64 * function.len() {
            self.table = HashTable::new();
        }
        self.table.clear();
    }

    /// An instruction that dominates `inst` and computes the same, flags aside. If there is none,
    /// `inst` stands for that expression from here on.
    #[inline]
    pub(super) fn find_or_add(
        &mut self,
        function: &Function,
        flow: &Flow,
        inst: InstId,
        version: Option<Version>,
    ) -> Option<InstId> {
        let new = Expression { inst, version, hash: self.hash(function, inst, version) };
        let is_same = |old: &Expression| {
            old.hash == new.hash && old.version == version && are_equal(function, old.inst, inst)
        };
        match self.table.entry(new.hash, is_same, |old| old.hash) {
            Entry::Occupied(mut entry) => {
                let earlier = entry.get().inst;
                if flow.dominates(function[earlier].block, function[inst].block) {
                    return Some(earlier);
                }
                *entry.get_mut() = new;
            }
            Entry::Vacant(entry) => drop(entry.insert(new)),
        }
        None
    }

    /// Equal for an operation and its commuted form.
    #[inline]
    fn hash(&self, function: &Function, inst: InstId, version: Option<Version>) -> u64 {
        let (op, mut uses) = (function.op(inst), function.uses(inst));
        let mut hasher = self.hasher.build_hasher();
        let mut code = op.opcode.code();
        if let (Some(commuted), &[a, b, ref rest @ ..]) = (op.opcode.commuted(), uses) {
            code = code.min(commuted.code());
            self.hasher.hash_one(a).wrapping_add(self.hasher.hash_one(b)).hash(&mut hasher);
            uses = rest;
        } else if op.opcode == Opcode::Phi {
            function[inst].block.hash(&mut hasher);
        }
        (code, op.source.unwrap_or(op.ty)).hash(&mut hasher);
        version.iter().for_each(|version| version.hash(&mut hasher));
        uses.iter().for_each(|used| used.hash(&mut hasher));
        hasher.finish()
    }
}

fn are_equal(function: &Function, a: InstId, b: InstId) -> bool {
    let (first, second) = (function.op(a), function.op(b));
    let signature = |call| function.call(call).map(|call| call.signature);
    let is_commuted = || match (function.uses(a), function.uses(b)) {
        ([x, y, ours @ ..], [other_y, other_x, theirs @ ..]) => {
            first.opcode.commuted() == Some(second.opcode)
                && (x, y, ours) == (other_x, other_y, theirs)
        }
        _ => false,
    };
    (first.ty, first.source, signature(a)) == (second.ty, second.source, signature(b))
        && (first.opcode == second.opcode && function.uses(a) == function.uses(b) || is_commuted())
        && (first.opcode != Opcode::Phi
            || function[a].block == function[b].block
                && function.blocks_of(a) == function.blocks_of(b))
}
