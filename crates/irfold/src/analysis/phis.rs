//! The facts about phis, which join what is known at the end of each edge.

use super::context::Context;
use super::facts::FactId;
use super::incoming::Incoming;
use super::{conditions, edges, facts, loops, pointer, readers};
use crate::ir::{BlockId, Flags, InstId, Table, Value};

/// A phi with more incoming values than this is unknown until the walk reaches it.
const MAX_UNVISITED_INCOMING: usize = 8;

/// How far the walk has come with one phi.
#[derive(Clone, Copy, Debug, Default)]
struct Join {
    /// The join of its incoming values so far.
    merged: Option<FactId>,
    /// Whether that is complete.
    settled: bool,
}

#[derive(Debug, Default)]
pub(super) struct Phis(Table<InstId, Join>);

impl Phis {
    pub(super) fn reset(&mut self, len: usize) {
        self.0.reset(len, Join::default());
    }

    pub(super) fn grow(&mut self, len: usize) {
        self.0.grow(len, Join::default());
    }

    #[inline]
    pub(super) fn is_settled(&self, phi: InstId) -> bool {
        self.0[phi].settled
    }

    pub(super) fn set_settled(&mut self, phi: InstId, settled: bool) {
        self.0[phi].settled = settled;
    }

    /// The fact that the walk found for `phi` on reaching its block.
    #[inline]
    pub(super) fn fact(&self, phi: InstId) -> FactId {
        self.0[phi].merged.filter(|_| self.0[phi].settled).unwrap_or_default()
    }

    /// Gives a settled `phi` another fact, and gives back the one that it had.
    pub(super) fn replace(&mut self, phi: InstId, fact: FactId) -> FactId {
        self.0[phi].merged.replace(fact).unwrap_or_default()
    }
}

/// Merges what is known at the end of `from` into the phis that it leads forward to.
#[inline(always)]
pub(super) fn feed_phis(cx: &mut Context<'_>, from: BlockId) {
    let mut next = cx.state.incoming.first(from);
    while let Some(first) = next {
        next = feed_successor(cx, from, first);
    }
}

/// Merges `first`, and the incoming values after it that lead to the same block. Gives the next
/// one.
#[inline(always)]
fn feed_successor(cx: &mut Context<'_>, from: BlockId, first: Incoming) -> Option<Incoming> {
    let function = cx.function;
    let to = function[first.phi].block;
    let is_fed = !cx.flow().is_back_edge(from, to) && edges::takes_edge(cx, from, to);
    let (mut next, mut informed, mut scope) = (Some(first), false, None);
    while let Some(incoming) = next.filter(|incoming| function[incoming.phi].block == to) {
        next = cx.state.incoming.after(incoming);
        if !is_fed || !wants_incoming(cx, incoming.phi) {
            continue;
        }
        let value = incoming.value(function);
        if !value.is_const()
            && !std::mem::replace(&mut informed, true)
            && conditions::branch_matters_from(cx, from, readers::on_edges(cx.flow(), from))
        {
            scope = conditions::try_edge(cx, from, to);
        }
        merge(cx, incoming.phi, value);
    }
    if let Some(scope) = scope {
        cx.close_scope(scope);
    }
    next
}

/// Whether something may yet be learnt of `phi` that is of use.
#[inline]
fn wants_incoming(cx: &mut Context<'_>, phi: InstId) -> bool {
    let ty = cx.function[phi].ty;
    match cx.state.phis.0[phi].merged {
        Some(fact) => !cx.state.facts.is_unknown(fact),
        None if cx.types().int_width(ty).is_some() => true,
        None => {
            readers::is_ever_read(cx, phi)
                && (cx.types().address_space(ty).is_none() || pointer::is_address_wanted(cx, phi))
        }
    }
}

/// What is known of `phi` if it takes `incoming`. With `nsz`, it may change the sign of a zero.
#[inline(always)]
pub(super) fn incoming_fact(cx: &mut Context<'_>, phi: InstId, incoming: Value) -> FactId {
    if !cx.function[phi].flags.contains(Flags::NSZ) {
        return facts::any_fact(cx, incoming);
    }
    let facts = facts::float_facts(cx, incoming).under(Flags::NSZ);
    cx.state.facts.of(facts.into())
}

fn merge(cx: &mut Context<'_>, phi: InstId, incoming: Value) {
    if cx.is_poison(incoming) {
        return;
    }
    let fact = incoming_fact(cx, phi, incoming);
    let joined = cx.state.facts.join(cx.state.phis.0[phi].merged.unwrap_or(fact), fact);
    let is_of_use = readers::is_ever_read(cx, phi) || cx.state.facts.is_determined(joined);
    cx.state.phis.0[phi].merged = Some(if is_of_use { joined } else { FactId::NOTHING });
}

/// Finishes the facts about the phis of `block`, whose forward edges have all been merged.
#[inline]
pub(super) fn settle_phis(cx: &mut Context<'_>, block: BlockId) {
    let mut phis = cx.function.phis(block).peekable();
    if phis.peek().is_none_or(|&first| cx.state.phis.0[first].settled) {
        return;
    }
    for phi in phis {
        cx.state.phis.set_settled(phi, true);
    }
    if cx.flow().has_back_edge(block) {
        loops::open_loop(cx, block);
    }
}

/// Whether a phi that the walk has not merged can be had from its incoming values, with no cycle.
#[inline(always)]
pub(super) fn joins_on_demand(cx: &Context<'_>, phi: InstId) -> bool {
    let block = cx.function[phi].block;
    !cx.state.phis.0[phi].settled
        && cx.function.operands(phi).len() <= MAX_UNVISITED_INCOMING
        && cx.flow().is_reachable(block)
        && !cx.flow().has_back_edge(block)
}

/// The fact about `phi`, whether or not the walk has reached it.
pub(super) fn phi_fact(cx: &mut Context<'_>, phi: InstId) -> FactId {
    if !joins_on_demand(cx, phi) {
        return cx.state.phis.fact(phi);
    }
    let mut joined = None;
    for (&incoming, &from) in cx.function.operands(phi).iter().zip(cx.function.blocks_of(phi)) {
        if !cx.is_poison(incoming) && cx.flow().is_reachable(from) {
            let fact = incoming_fact(cx, phi, incoming);
            joined = Some(cx.state.facts.join(joined.unwrap_or(fact), fact));
        }
    }
    joined.unwrap_or_default()
}
