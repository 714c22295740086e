//! The facts about phis, which join what is known at the end of each edge.

use super::Analysis;
use super::arms::{Arm, phis};
use super::facts::FactId;
use super::readers::on_edges;
use crate::ir::{BlockId, Flags, InstId, Opcode, Value};

/// A phi with more arms than this is unknown until the walk reaches it.
const MAX_UNVISITED_ARMS: usize = 8;

impl Analysis<'_> {
    pub(crate) fn as_phi(&self, value: Value) -> Option<InstId> {
        value.as_inst().filter(|&inst| self.function[inst].opcode == Opcode::Phi)
    }

    /// The value that `phi` takes when control comes from `from`.
    pub(crate) fn arm_from(&self, phi: InstId, from: BlockId) -> Option<Value> {
        let index = self.function.blocks_of(phi).iter().position(|&block| block == from)?;
        Some(self.function.operands(phi)[index])
    }

    /// The fact that the walk found for `phi` on reaching its block.
    pub(super) fn merged_fact(&self, phi: InstId) -> FactId {
        let marks = self.state.marks[phi];
        marks.merged.filter(|_| marks.settled).unwrap_or_default()
    }

    /// Merges what is known at the end of `from` into the phis that it leads forward to.
    #[inline(always)]
    pub(super) fn feed_phis(&mut self, from: BlockId) {
        let mut next = self.state.arms.first(from);
        while let Some(first) = next {
            next = self.feed_successor(from, first);
        }
    }

    /// Merges `first`, and the arms after it that lead to the same block. Gives the next one.
    #[inline(always)]
    fn feed_successor(&mut self, from: BlockId, first: Arm) -> Option<Arm> {
        let function = self.function;
        let to = function[first.phi].block;
        let is_fed = !self.flow().is_back_edge(from, to) && self.takes_edge(from, to);
        let (mut next, mut informed, mut scope) = (Some(first), false, None);
        while let Some(arm) = next.filter(|arm| function[arm.phi].block == to) {
            next = self.state.arms.after(arm);
            if !is_fed || !self.wants_arms(arm.phi) {
                continue;
            }
            let value = arm.value(function);
            if !value.is_const()
                && !std::mem::replace(&mut informed, true)
                && self.branch_matters_from(from, on_edges(self.flow(), from))
            {
                scope = self.try_edge(from, to);
            }
            self.merge(arm.phi, value);
        }
        if let Some(scope) = scope {
            self.close_scope(scope);
        }
        next
    }

    /// Whether something may yet be learnt of `phi` that is of use.
    #[inline]
    fn wants_arms(&self, phi: InstId) -> bool {
        match self.state.marks[phi].merged {
            Some(fact) => !self.state.facts.is_unknown(fact),
            None => {
                self.is_ever_read(phi) || self.types().int_width(self.function[phi].ty).is_some()
            }
        }
    }

    /// What is known of `phi` if it takes `arm`. With `nsz`, it may change the sign of a zero.
    #[inline(always)]
    pub(super) fn arm_fact(&mut self, phi: InstId, arm: Value) -> FactId {
        if !self.function[phi].flags.contains(Flags::NSZ) {
            return self.any_fact(arm);
        }
        let facts = self.float_facts(arm).under(Flags::NSZ);
        self.state.facts.of(facts.into())
    }

    fn merge(&mut self, phi: InstId, arm: Value) {
        if self.is_poison(arm) {
            return;
        }
        let fact = self.arm_fact(phi, arm);
        let joined = self.state.facts.join(self.state.marks[phi].merged.unwrap_or(fact), fact);
        let is_of_use = self.is_ever_read(phi) || self.state.facts.is_determined(joined);
        self.state.marks[phi].merged = Some(if is_of_use { joined } else { FactId::NOTHING });
    }

    /// Finishes the facts about the phis of `block`, whose forward edges have all been merged.
    #[inline]
    pub(super) fn settle_phis(&mut self, block: BlockId) {
        let mut phis = phis(self.function, block).peekable();
        if phis.peek().is_none_or(|&first| self.state.marks[first].settled) {
            return;
        }
        for phi in phis {
            self.state.marks[phi].settled = true;
        }
        if self.flow().has_back_edge(block) {
            self.open_loop(block);
        }
    }

    /// Whether a phi that the walk has not merged can be had from its arms, with no cycle.
    #[inline(always)]
    pub(super) fn joins_on_demand(&self, phi: InstId) -> bool {
        let block = self.function[phi].block;
        !self.state.marks[phi].settled
            && self.function.operands(phi).len() <= MAX_UNVISITED_ARMS
            && self.flow().is_reachable(block)
            && !self.flow().has_back_edge(block)
    }

    /// The fact about `phi`, whether or not the walk has reached it.
    pub(super) fn phi_fact(&mut self, phi: InstId) -> FactId {
        if !self.joins_on_demand(phi) {
            return self.merged_fact(phi);
        }
        let mut joined = None;
        for (&arm, &from) in self.function.operands(phi).iter().zip(self.function.blocks_of(phi)) {
            if !self.is_poison(arm) && self.flow().is_reachable(from) {
                let fact = self.arm_fact(phi, arm);
                joined = Some(self.state.facts.join(joined.unwrap_or(fact), fact));
            }
        }
        joined.unwrap_or_default()
    }
}
