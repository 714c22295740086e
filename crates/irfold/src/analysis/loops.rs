//! The facts about the phis in a loop's header: a guess is widened until a trip round the loop
//! keeps it.

use smallvec::SmallVec;

use super::context::{Context, Scope};
use super::facts::{FactId, Facts};
use super::phis::Phis;
use super::{conditions, edges, phis};
use crate::ir::{BlockId, InstId, IntPredicate, Op, Opcode, Table, Value};
use crate::num::Int;

/// How often a guess about a loop is widened before it is given up.
const MAX_WIDENINGS: usize = 5;

/// Giving one guess up may unsettle another; after this many rounds all are given up.
const MAX_ROUNDS: usize = 9;

/// A test in a loop bears on a phi if it is this few operations from it, or from its next value.
const MAX_TEST_DEPTH: u32 = 4;

/// A loop that the walk is inside, and what is needed to try its phis again.
#[derive(Debug)]
struct OpenLoop {
    header: BlockId,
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

#[derive(Clone, Copy, Debug, Default)]
struct Marks {
    /// The facts about a loop's phis were derived from this instruction, ahead of the walk.
    speculated: bool,
    /// For a loop's phi, whether its fact was derived from instructions that have changed since.
    revised: bool,
}

#[derive(Debug, Default)]
pub(super) struct Loops {
    /// The loops round the current place about which something was tried.
    open: Vec<OpenLoop>,
    /// Empty until the first of them.
    marks: Table<InstId, Marks>,
    /// Whether a change to a speculated instruction lets another sweep know more of a loop's phis.
    improved: bool,
}

impl Loops {
    pub(super) fn reset(&mut self) {
        self.open.clear();
        self.marks.clear();
        self.improved = false;
    }

    /// Notes that the fact about `inst` was computed from a guess.
    pub(super) fn note_speculation(&mut self, inst: InstId) {
        self.marks[inst].speculated = true;
    }

    /// Notes that `inst` has changed, and so perhaps the code that the open loops were tried on.
    #[inline]
    pub(super) fn note_change(&mut self, inst: InstId, phis: &Phis, facts: &Facts) {
        if !self.marks.get(inst).is_some_and(|marks| marks.speculated) {
            return;
        }
        for open in self.open.iter_mut().rev().take_while(|open| !open.revised) {
            open.revised = true;
            for trial in &open.trials {
                self.marks[trial.phi].revised = !facts.is_unknown(phis.fact(trial.phi));
            }
        }
    }

    /// Whether the fact about `phi` was derived from instructions that have changed since. If so,
    /// this asks for another sweep, which will find it afresh.
    pub(super) fn awaits_revision(&mut self, phi: InstId) -> bool {
        let revised = self.marks.get(phi).is_some_and(|marks| marks.revised);
        self.improved |= revised;
        revised
    }

    pub(super) fn is_improved(&self) -> bool {
        self.improved
    }
}

/// Turns what holds of the phis of `header` on entering the loop into what holds on every trip.
pub(super) fn open_loop(cx: &mut Context<'_>, header: BlockId) {
    let mut trials = Vec::new();
    for phi in cx.function.phis(header) {
        let start = cx.state.phis.replace(phi, FactId::NOTHING);
        if !cx.state.facts.is_unknown(start) {
            trials.push(Trial { phi, start, guess: start, outcome: start });
        }
    }
    if trials.is_empty() {
        return;
    }
    cx.state.loops.marks.grow(cx.function.len(), Marks::default());
    for Trial { phi, outcome, .. } in invariants(cx, header, &trials) {
        cx.state.phis.replace(phi, outcome);
    }
    let scope = cx.open_scope();
    cx.state.loops.open.push(OpenLoop { header, scope, revised: false, trials });
}

/// Leaves the blocks that `block` dominates, and so its loop, if it heads one.
#[inline]
pub(super) fn close_loop(cx: &mut Context<'_>, block: BlockId) {
    if let Some(ended) = cx.state.loops.open.pop_if(|ended| ended.header == block) {
        retry_loop(cx, ended);
    }
}

/// At the end of a loop in which something was folded, sees whether another sweep would know more.
#[cold]
fn retry_loop(cx: &mut Context<'_>, ended: OpenLoop) {
    if !ended.revised || cx.state.loops.improved {
        return;
    }
    cx.close_scope(ended.scope);
    let improves = |cx: &mut Context<'_>| {
        invariants(cx, ended.header, &ended.trials).into_iter().any(|trial| {
            let known = cx.state.phis.fact(trial.phi);
            cx.state.facts.meet(known, trial.outcome) != known
        })
    };
    // The walk has learnt things inside the loop that the next sweep would not yet know at its top.
    let improved = improves(cx) && as_if_unvisited(cx, ended.header, improves).unwrap_or(true);
    cx.state.loops.improved |= improved;
}

/// Runs `body` without what the walk has found in `header` and the blocks that it dominates, but for
/// the facts about its own phis. `None` if the budget does not cover that.
fn as_if_unvisited<T>(
    cx: &mut Context<'_>,
    header: BlockId,
    body: impl FnOnce(&mut Context<'_>) -> T,
) -> Option<T> {
    let (function, mut unsettled) = (cx.function, Vec::new());
    let result = cx.scoped(|cx| {
        for position in cx.flow().subtree(header) {
            let block = cx.flow().order()[position as usize];
            for inst in function.insts(block) {
                cx.spend(1).then(|| cx.state.cache.forget(inst))?;
                if block != header && cx.state.phis.is_settled(inst) {
                    cx.state.phis.set_settled(inst, false);
                    unsettled.push(inst);
                }
            }
        }
        Some(body(cx))
    });
    unsettled.into_iter().for_each(|phi| cx.state.phis.set_settled(phi, true));
    result
}

/// The guesses lean on each other, so none is kept unless all that are left hold.
fn invariants(cx: &mut Context<'_>, header: BlockId, trials: &[Trial]) -> Vec<Trial> {
    let mut trials = trials.to_vec();
    if find_invariants(cx, header, &mut trials) { trials } else { Vec::new() }
}

fn find_invariants(cx: &mut Context<'_>, header: BlockId, trials: &mut Vec<Trial>) -> bool {
    let edges = cx.flow().edges(cx.flow().edges_into(header)).iter().map(|edge| edge.from);
    let mut latches: SmallVec<[BlockId; 4]> = edges
        .filter(|&from| cx.flow().is_back_edge(from, header) && edges::takes_edge(cx, from, header))
        .collect();
    latches.dedup();
    // A loop with a second way in can be entered with none of its phis defined.
    if !latches.iter().all(|&latch| cx.flow().dominates(header, latch)) {
        return false;
    }
    for round in 0..MAX_ROUNDS {
        if trials.is_empty() || !cx.spend(trials.len() * latches.len() * latches.len().div_ceil(16))
        {
            return false;
        }
        for trial in trials.iter_mut() {
            trial.outcome = trial.start;
        }
        for &latch in &latches {
            // The first round only shows which way the values move, so conditions would be wasted.
            cx.scoped(|cx| try_trip(cx, header, latch, trials, round > 0));
        }
        let mut stable = true;
        for trial in trials.iter_mut() {
            let facts = &mut cx.state.facts;
            // Widening covers both its operands, so a guess that it leaves alone has held.
            let widened = facts.widen(trial.guess, trial.outcome);
            if widened != trial.guess && facts.join(trial.guess, trial.outcome) != trial.guess {
                trial.guess = if round < MAX_WIDENINGS { widened } else { FactId::NOTHING };
                if round == 0
                    && let Some(counted) = counted_fact(cx, trial, latches[0])
                {
                    (trial.guess, trial.outcome) = (counted, counted);
                }
                stable = false;
            }
        }
        if stable {
            return true;
        }
        let facts = &cx.state.facts;
        trials.retain(|trial| !facts.is_unknown(trial.outcome) && trial.guess != FactId::NOTHING);
    }
    false
}

/// The constant that is added to `counter` to give `next`.
pub(super) fn step_to(cx: &Context<'_>, counter: Value, next: Value) -> Option<Int> {
    match cx.def(next)? {
        Op { opcode: Opcode::Add, operands: &[a, b], .. } if a == counter => cx.as_int(b).cloned(),
        Op { opcode: Opcode::Add, operands: &[a, b], .. } if b == counter => cx.as_int(a).cloned(),
        Op { opcode: Opcode::Sub, operands: &[a, b], .. } if a == counter => {
            cx.as_int(b).map(|step| -step)
        }
        _ => None,
    }
}

/// A guess for a counter that a test for equality stops: all from its start to there. Widening would
/// go past that value, and the test could not bring it back.
fn counted_fact(cx: &mut Context<'_>, trial: &Trial, latch: BlockId) -> Option<FactId> {
    let (phi, next) = (Value::from(trial.phi), cx.incoming_from(trial.phi, latch)?);
    let step = step_to(cx, phi, next)?;
    let path = conditions::path_to(cx, latch, cx.function[trial.phi].block);
    let last = path.into_iter().find_map(|(from, _)| {
        let test = cx.def(cx.tested_by(from)?)?;
        let (Opcode::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[a, b]) =
            (test.opcode, test.operands)
        else {
            return None;
        };
        let (tested, end) = if a.is_const() { (b, cx.as_int(a)?) } else { (a, cx.as_int(b)?) };
        if tested == next { Some(end - &step) } else { (tested == phi).then(|| end.clone()) }
    })?;
    let counted = cx.state.facts.int(trial.start).counted_to(&step, last)?;
    let counted = cx.state.facts.of_int(counted);
    Some(cx.state.facts.join(counted, trial.start))
}

/// Whether learning about `value` may tell of one of `sources`, within `depth` operations.
fn may_tell_of(cx: &Context<'_>, value: Value, sources: &[Option<Value>], depth: u32) -> bool {
    let Some(inst) = value.as_inst() else { return false };
    sources.contains(&Some(value))
        || match cx.function[inst].opcode {
            Opcode::Phi => conditions::may_tell_path(cx, inst),
            _ if depth == 0 || !cx.is_arithmetic(value) => false,
            _ => cx
                .function
                .operands(inst)
                .iter()
                .any(|&used| may_tell_of(cx, used, sources, depth - 1)),
        }
}

/// Supposes each guess, and adds what then comes back from `latch` to each outcome.
fn try_trip(
    cx: &mut Context<'_>,
    header: BlockId,
    latch: BlockId,
    trials: &mut [Trial],
    informed: bool,
) {
    cx.state.place.in_trial_loop = true;
    cx.state.cache.tick();
    for trial in trials.iter() {
        cx.state.cache.set(trial.phi, trial.guess);
    }
    let bears = |cx: &Context<'_>, tested| {
        trials.iter().any(|trial| {
            let sources = [Some(trial.phi.into()), cx.incoming_from(trial.phi, latch)];
            may_tell_of(cx, tested, &sources, MAX_TEST_DEPTH)
        })
    };
    if informed && conditions::assume_path_where(cx, latch, header, bears).is_err() {
        return;
    }
    for trial in trials {
        trial.outcome = match cx.incoming_from(trial.phi, latch) {
            Some(incoming) if cx.is_poison(incoming) => continue,
            Some(incoming) => {
                let fact = phis::incoming_fact(cx, trial.phi, incoming);
                cx.state.facts.join(trial.outcome, fact)
            }
            None => FactId::NOTHING,
        };
    }
}
