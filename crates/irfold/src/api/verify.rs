//! The rules that only a whole function shows: the part of LLVM's `Verifier` that is about blocks,
//! phis and dominance. Each instruction was checked when it was made.

use std::sync::RwLockReadGuard;

use hashbrown::HashMap;

use super::body::{self, Body, LooseEnds};
use super::editing::Editing;
use super::{Function, Misuse};
use crate::analysis::{Flow, Site};
use crate::ir::{self, BlockId, InstId};

/// What is wrong with a block.
pub(super) enum Flaw {
    NotEnded(BlockId),
    Phi(BlockId),
    NotDominated(BlockId),
}

/// The incoming values that a phi is to have: one for each edge.
pub(super) struct Mend {
    phi: InstId,
    values: Vec<ir::Value>,
    blocks: Vec<BlockId>,
}

/// Checks `function`, and gives the phis that have the right values but not yet one for each edge.
pub(super) fn check(function: &ir::Function, loose_ends: &LooseEnds) -> Result<Vec<Mend>, Flaw> {
    if let Some(open) = function.blocks().find(|&block| function.terminator(block).is_none()) {
        return Err(Flaw::NotEnded(open));
    }
    let (predecessors, mut mends) = (body::predecessors(function), Vec::new());
    for block in function.blocks() {
        for phi in function.phis(block) {
            let mend = mend(function, phi, &predecessors[block], loose_ends);
            mends.extend(mend.ok_or(Flaw::Phi(block))?);
        }
    }
    let flow = Flow::new(function);
    for user in function.instructions() {
        let is_dominated =
            |(slot, &used): (usize, &ir::Value)| match Site::of_use(function, user, slot) {
                Site::Edge(from, to)
                    if loose_ends.reopened.contains(&from)
                        && !function.successors(from).contains(&to) =>
                {
                    true
                }
                site => site.has(function, &flow, used),
            };
        if !function.uses(user).iter().enumerate().all(is_dominated) {
            return Err(Flaw::NotDominated(function[user].block));
        }
    }
    Ok(mends)
}

/// `None` if `phi` does not have one value for each of `sources`, and none for another block.
fn mend(
    function: &ir::Function,
    phi: InstId,
    sources: &[BlockId],
    loose_ends: &LooseEnds,
) -> Option<Option<Mend>> {
    let (blocks, mut given) = (function.blocks_of(phi), HashMap::new());
    for (&from, &value) in blocks.iter().zip(function.operands(phi)) {
        (given.entry(from).or_insert((value, 0_isize)).0 == value).then_some(())?;
        given.entry(from).and_modify(|(_, surplus)| *surplus += 1);
    }
    let mut values = Vec::with_capacity(sources.len());
    for from in sources {
        let (value, surplus) = given.get_mut(from)?;
        values.push(*value);
        *surplus -= 1;
    }
    let is_expected = |from: &BlockId| loose_ends.reopened.contains(from);
    let distinct = sources.chunk_by(|a, b| a == b);
    let expected = distinct.filter(|edges| !is_expected(&edges[0])).count();
    let is_new = loose_ends.new_phis.contains(&phi);
    if given.keys().filter(|from| !is_expected(from)).count() != expected
        || is_new && sources.is_empty()
    {
        return None;
    }
    let is_exact = !is_new && !sources.is_empty() && given.values().all(|entry| entry.1 == 0);
    Some((!is_exact).then(|| Mend { phi, values, blocks: sources.to_vec() }))
}

impl Editing<'_> {
    /// Checks a function that may be incomplete, and gives each phi one value for each edge.
    pub(super) fn complete(&mut self) -> Result<(), Misuse> {
        let Some(loose_ends) = &self.body.loose_ends else { return Ok(()) };
        let mends = check(&self.body.ir, loose_ends).map_err(|flaw| self.misuse(flaw))?;
        self.body.loose_ends = None;
        self.mend(mends);
        Ok(())
    }

    pub(super) fn mend(&mut self, mends: Vec<Mend>) {
        let (empty, others): (Vec<_>, Vec<_>) =
            mends.into_iter().partition(|mend| mend.blocks.is_empty());
        self.rewrite(|editor| {
            for Mend { phi, values, blocks } in others {
                editor.set_incoming(phi, &values, &blocks);
            }
            // LLVM 14 cannot read a phi with no values.
            for Mend { phi, .. } in empty {
                let poison = editor.pool.poison(editor[phi].ty);
                editor.replace_all_uses(phi, poison.into());
                editor.erase(phi);
            }
        });
    }

    pub(super) fn misuse(&self, flaw: Flaw) -> Misuse {
        match flaw {
            Flaw::NotEnded(block) => Misuse::BlockNotEnded(self.block_name(block)),
            Flaw::Phi(block) => Misuse::PhiMismatch(self.block_name(block)),
            Flaw::NotDominated(block) => Misuse::NotDominated(self.block_name(block)),
        }
    }
}

impl<'m> Function<'m> {
    /// Checks that the function is complete. It may not be while a [`Builder`](crate::Builder) adds
    /// blocks, branches or phis to it, or after a terminator is erased. Writing, simplifying,
    /// cloning and analysing a function all check this first.
    ///
    /// # Errors
    ///
    /// A block has no terminator, a phi does not match its predecessors, or a value is used where
    /// it may not be defined. The function stays as it is, to be printed or mended.
    pub fn verify(self) -> Result<(), Misuse> {
        self.read_complete().map(drop)
    }

    pub(super) fn read_complete(self) -> Result<RwLockReadGuard<'m, Body>, Misuse> {
        loop {
            let body = self.peek();
            if body.loose_ends.is_none() {
                return Ok(body);
            }
            drop(body);
            self.edit().complete()?;
        }
    }
}
