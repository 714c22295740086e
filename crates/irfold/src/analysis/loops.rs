//! The facts about the phis in a loop's header: a guess is widened until a trip round the loop keeps it.

use smallvec::SmallVec;

use super::arms::phis;
use super::cache::Scope;
use super::facts::FactId;
use super::{Analysis, State};
use crate::ir::{BlockId, InstId, Opcode, Value};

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
    /// Whether a speculated instruction has changed since its phis were tried.
    revised: bool,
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

impl State {
    /// Notes that the phis of the loops round the current place were tried on code that has changed.
    pub(super) fn revise_open_loops(&mut self) {
        for open in self.open_loops.iter_mut().rev().take_while(|open| !open.revised) {
            open.revised = true;
            for trial in &open.trials {
                let marks = &mut self.marks[trial.phi];
                marks.revised = marks.merged.is_some_and(|fact| !self.facts.is_unknown(fact));
            }
        }
    }
}

impl Analysis<'_> {
    /// Turns what holds of the phis of `header` on entering the loop into what holds on every trip.
    pub(super) fn open_loop(&mut self, header: BlockId) {
        let mut trials = Vec::new();
        for phi in phis(self.function, header) {
            let start = self.state.marks[phi].merged.take().unwrap_or_default();
            if !self.state.facts.is_unknown(start) {
                trials.push(Trial { phi, start, guess: start, outcome: start });
            }
        }
        if trials.is_empty() {
            return;
        }
        for Trial { phi, outcome, .. } in self.invariants(header, &trials) {
            self.state.marks[phi].merged = Some(outcome);
        }
        let scope = self.open_scope();
        self.state.open_loops.push(OpenLoop { header, scope, revised: false, trials });
    }

    /// At the end of a loop in which something was folded, sees whether another sweep would know more.
    #[cold]
    pub(super) fn retry_loop(&mut self, ended: OpenLoop) {
        if !ended.revised || self.state.loop_improved {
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

    /// Whether learning about `value` may tell of one of `sources`, within `depth` operations.
    fn may_tell_of(&self, value: Value, sources: &[Option<Value>], depth: u32) -> bool {
        let Some(inst) = value.as_inst() else { return false };
        sources.contains(&Some(value))
            || match self.function[inst].opcode {
                Opcode::Phi => self.may_tell_path(inst),
                _ if depth == 0 || !self.is_arithmetic(value) => false,
                _ => self
                    .function
                    .operands(inst)
                    .iter()
                    .any(|&used| self.may_tell_of(used, sources, depth - 1)),
            }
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
                this.may_tell_of(tested, &sources, MAX_TEST_DEPTH)
            })
        };
        if informed && self.assume_path_where(latch, header, bears).is_err() {
            return;
        }
        for trial in trials {
            trial.outcome = match self.arm_from(trial.phi, latch) {
                Some(arm) if self.is_poison(arm) => continue,
                Some(arm) => {
                    let fact = self.arm_fact(trial.phi, arm);
                    self.state.facts.join(trial.outcome, fact)
                }
                None => FactId::NOTHING,
            };
        }
    }
}
