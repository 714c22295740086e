//! The facts about phis: merged edge by edge, and round loops by trial.

use smallvec::SmallVec;

use super::Analysis;
use super::cache::Scope;
use super::facts::FactId;
use super::readers::on_edges;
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
        self.first.reset(function.blocks().len(), None);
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
    fn first(&self, block: BlockId) -> Option<Arm> {
        Some(self.arms[self.first[block]? as usize])
    }

    #[inline]
    fn after(&self, arm: Arm) -> Option<Arm> {
        Some(self.arms[arm.next? as usize])
    }
}

pub(crate) fn phis(
    function: &Function,
    block: BlockId,
) -> impl Iterator<Item = InstId> + Clone + '_ {
    function.insts(block).take_while(|&inst| function[inst].opcode == Opcode::Phi)
}

/// How often a guess about a loop is widened before it is given up.
const MAX_WIDENINGS: usize = 5;
/// Giving one guess up may unsettle another; after this many rounds all are given up.
const MAX_ROUNDS: usize = 9;
/// A test in a loop bears on a phi if it is this few operations from it, or from its next value.
const MAX_TEST_DEPTH: u32 = 4;

/// A loop that the walk is inside, and what is needed to try its phis again.
#[derive(Debug)]
pub(super) struct OpenLoop {
    pub(super) header: BlockId,
    /// What held at the top of the header.
    scope: Scope,
    revisions: u32,
    trials: Vec<Trial>,
}

/// A phi in a loop's header, during the search for a fact that every trip keeps.
#[derive(Clone, Copy, Debug)]
struct Trial {
    phi: InstId,
    /// What holds on entering the loop.
    start: FactId,
    guess: FactId,
    /// What holds on entering it or after a trip, if `guess` held before the trip.
    outcome: FactId,
}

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
    #[inline]
    pub(super) fn feed_phis(&mut self, from: BlockId) {
        let mut next = self.state.arms.first(from);
        while let Some(first) = next {
            next = self.feed_successor(from, first);
        }
    }

    /// Merges `first`, and the arms after it that lead to the same block. Gives the next one.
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

    fn merge(&mut self, phi: InstId, arm: Value) {
        if self.is_poison(arm) {
            return;
        }
        let fact = self.any_fact(arm);
        let joined = self.state.facts.join(self.state.marks[phi].merged.unwrap_or(fact), fact);
        let is_of_use = self.is_ever_read(phi) || self.state.facts.is_determined(joined);
        self.state.marks[phi].merged = Some(if is_of_use { joined } else { FactId::NOTHING });
    }

    /// Finishes the facts about the phis of `block`, whose forward edges have all been merged.
    pub(super) fn settle_phis(&mut self, block: BlockId) {
        let phis = phis(self.function, block);
        if phis.clone().next().is_none_or(|first| self.state.marks[first].settled) {
            return;
        }
        let mut trials = Vec::new();
        if self.flow().has_back_edge(block) {
            for phi in phis.clone() {
                let start = self.state.marks[phi].merged.take().unwrap_or_default();
                if !self.state.facts.is_unknown(start) {
                    trials.push(Trial { phi, start, guess: start, outcome: start });
                }
            }
        }
        for phi in phis {
            self.state.marks[phi].settled = true;
        }
        if trials.is_empty() {
            return;
        }
        for Trial { phi, outcome, .. } in self.invariants(block, &trials) {
            self.state.marks[phi].merged = Some(outcome);
        }
        let (scope, revisions) = (self.open_scope(), self.state.revisions);
        self.state.open_loops.push(OpenLoop { header: block, scope, revisions, trials });
    }

    /// At the end of a loop in which something was folded, sees whether another sweep would know more.
    pub(super) fn retry_loop(&mut self, ended: OpenLoop) {
        if ended.revisions == self.state.revisions || self.state.loop_improved {
            return;
        }
        self.close_scope(ended.scope);
        for Trial { phi, outcome, .. } in self.invariants(ended.header, &ended.trials) {
            let known = self.merged_fact(phi);
            self.state.loop_improved |= self.state.facts.meet(known, outcome) != known;
        }
    }

    /// The guesses lean on each other, so none is kept unless all that are left hold.
    fn invariants(&mut self, header: BlockId, trials: &[Trial]) -> Vec<Trial> {
        let mut trials = trials.to_vec();
        if self.find_invariants(header, &mut trials) { trials } else { Vec::new() }
    }

    fn find_invariants(&mut self, header: BlockId, trials: &mut Vec<Trial>) -> bool {
        let edges = self.flow().edges(self.flow().edges_into(header)).iter().map(|edge| edge.from);
        let mut latches: SmallVec<[BlockId; 4]> = edges
            .filter(|&from| self.flow().is_back_edge(from, header) && self.takes_edge(from, header))
            .collect();
        latches.dedup();
        // A loop with a second way in can be entered with none of its phis defined.
        if !latches.iter().all(|&latch| self.flow().dominates(header, latch)) {
            return false;
        }
        for round in 0..MAX_ROUNDS {
            if trials.is_empty()
                || !self.spend(trials.len() * latches.len() * latches.len().div_ceil(16))
            {
                return false;
            }
            for trial in trials.iter_mut() {
                trial.outcome = trial.start;
            }
            for &latch in &latches {
                // The first round only shows which way the values move, so conditions would be wasted.
                self.scoped(|this| this.try_trip(header, latch, trials, round > 0));
            }
            let mut stable = true;
            let facts = &mut self.state.facts;
            for trial in trials.iter_mut() {
                // Widening covers both its operands, so a guess that it leaves alone has held.
                let widened = facts.widen(trial.guess, trial.outcome);
                if widened != trial.guess && facts.join(trial.guess, trial.outcome) != trial.guess {
                    trial.guess = if round < MAX_WIDENINGS { widened } else { FactId::NOTHING };
                    stable = false;
                }
            }
            if stable {
                return true;
            }
            trials
                .retain(|trial| !facts.is_unknown(trial.outcome) && trial.guess != FactId::NOTHING);
        }
        false
    }

    /// Whether `value` is at most `depth` operations away from one of `sources`.
    fn is_computed_from(&self, value: Value, sources: &[Option<Value>], depth: u32) -> bool {
        !value.is_const() && sources.contains(&Some(value))
            || self.def(value).is_some_and(|op| {
                depth > 0
                    && op.operands.len() <= 3
                    && !matches!(op.opcode, Opcode::Load | Opcode::Call)
                    && op
                        .operands
                        .iter()
                        .any(|&used| self.is_computed_from(used, sources, depth - 1))
            })
    }

    /// Supposes each guess, and adds what then comes back from `latch` to each outcome.
    fn try_trip(&mut self, header: BlockId, latch: BlockId, trials: &mut [Trial], informed: bool) {
        self.state.place.in_trial_loop = true;
        self.state.cache.tick();
        for trial in trials.iter() {
            self.state.cache.set(trial.phi, trial.guess);
        }
        let bears = |this: &Self, tested| {
            trials.iter().any(|trial| {
                let sources = [Some(trial.phi.into()), this.arm_from(trial.phi, latch)];
                this.is_computed_from(tested, &sources, MAX_TEST_DEPTH)
            })
        };
        if informed && self.assume_path_where(latch, header, bears).is_err() {
            return;
        }
        for trial in trials {
            trial.outcome = match self.arm_from(trial.phi, latch) {
                Some(arm) if self.is_poison(arm) => continue,
                Some(arm) => {
                    let fact = self.any_fact(arm);
                    self.state.facts.join(trial.outcome, fact)
                }
                None => FactId::NOTHING,
            };
        }
    }
}
