//! Checks that one function refines another, path by path.
//!
//! The old code runs first, and decides each new condition as the trail says. The new code then runs
//! under those decisions. With no branches to merge, a value that has only moved between a slot and a
//! register is the same term on both sides, so most paths need no solver.

use irfold::Function;

use super::compare::compare;
use super::trace::{End, LOOP_BOUND, Subject, Trace};
use super::trail::{Decisions, Trail};
use crate::model::{Claim, Encoded, Goal, Machine, Undef, Unsupported, decide};
use crate::smt::{Solver, Terms};
use crate::{Error, Verdict};

/// Limits on one function: its paths, and the terms in all their formulas.
const MAX_PATHS: usize = 512;
const MAX_TERMS: usize = 1_000_000;
/// The search for a counterexample ends once this many paths are undecided.
const MAX_UNDECIDED: usize = 2;

pub(super) fn verify(
    solver: &mut Solver,
    before: Function<'_>,
    after: Function<'_>,
    has_loop: bool,
) -> Result<Verdict, Error> {
    let mut path = match (Subject::new(before), Subject::new(after)) {
        (Ok(before), Ok(after)) => Path { before, after, trail: Trail::default(), terms: 0 },
        (Err(Unsupported(reason)), _) | (_, Err(Unsupported(reason))) => {
            return Ok(Verdict::Unknown(reason));
        }
    };
    let (mut undecided, mut checked) = (Vec::new(), 0);
    for count in 1.. {
        match path.check(solver, has_loop && checked == 0)? {
            None => {}
            Some(Verdict::Unknown(reason)) => undecided.push(reason),
            Some(Verdict::Proved) => checked += 1,
            Some(verdict) => return Ok(verdict),
        }
        if undecided.len() == MAX_UNDECIDED || !path.trail.advance() {
            break;
        } else if count == MAX_PATHS || path.terms > MAX_TERMS {
            undecided.push("it has too many paths".into());
            break;
        }
    }
    Ok(match undecided.into_iter().next() {
        Some(reason) if has_loop => Verdict::Unknown(format!("it has a loop, and {reason}")),
        Some(reason) => Verdict::Unknown(reason),
        None if checked == 0 => Verdict::Unknown(format!(
            "it has a loop, and every run enters some block more than {LOOP_BOUND} times"
        )),
        None if has_loop => Verdict::Bounded { visits: LOOP_BOUND },
        None => Verdict::Proved,
    })
}

/// That `after` refines `before`, on the inputs that take both along `trail`.
struct Path<'a, 'b> {
    before: Subject<'a>,
    after: Subject<'b>,
    trail: Trail,
    /// How many terms the paths so far have taken.
    terms: usize,
}

impl Claim for Path<'_, '_> {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>> {
        let mut trail = self.trail.clone();
        let mut decisions = Decisions::new(machine.terms, &mut trail, None);
        let goal = self.goal(machine, &mut decisions)?;
        goal.ok_or_else(|| Unsupported("a path is past the bound".into()))
    }
}

impl Path<'_, '_> {
    /// Completes the trail, and decides its path. `None` if that goes past the bound on loops, or
    /// would be the first to count in a function with a loop though no input takes it.
    fn check(
        &mut self,
        solver: &mut Solver,
        is_first_of_loop: bool,
    ) -> Result<Option<Verdict>, Error> {
        let (terms, mut trail) = (Terms::default(), std::mem::take(&mut self.trail));
        let mut decisions = Decisions::new(&terms, &mut trail, Some(solver));
        let goal = self.goal(&mut Machine::new(&terms, Undef::Never), &mut decisions);
        // The old code's undefined behaviour is most of the formula, and is seldom needed.
        let is_plain = matches!(&goal, Ok(Some(goal)) if {
            let lanes = goal.target.iter().zip(&goal.source).map(|(new, &old)| !new.refines(old));
            let ways = goal.effects_differ.iter().copied().chain(lanes);
            decisions.is_impossible(terms.any(ways) | goal.target_ub)
        });
        // A path that no input takes does not show that any run stays within the bound.
        let is_vacuous = is_first_of_loop && decisions.is_impossible(terms.bool(true));
        decisions.error.map_or(Ok(()), Err)?;
        self.trail = trail;
        self.terms += terms.count();
        Ok(match goal {
            Err(Unsupported(reason)) => Some(Verdict::Unknown(reason)),
            Ok(None) => None,
            Ok(Some(_)) if is_vacuous => None,
            Ok(Some(_)) if is_plain => Some(Verdict::Proved),
            Ok(Some(_)) => Some(decide(solver, super::EFFORT, self, Undef::Never)?),
        })
    }

    fn goal<'t>(
        &self,
        machine: &mut Machine<'t>,
        decisions: &mut Decisions<'_, 't>,
    ) -> Encoded<Option<Goal<'t>>> {
        machine.shares_choices = true;
        let source = Trace::of(machine, &self.before, decisions, None)?;
        if source.end == End::PastBound && source.run.events.is_empty() {
            return Ok(None);
        }
        let target = Trace::of(machine, &self.after, decisions, Some(&source))?;
        if target.end == End::PastBound && source.end == End::PastBound {
            return Ok(None);
        } else if target.end == End::PastBound {
            let is_impossible = decisions.is_impossible(machine.terms.bool(true));
            let overrun = Unsupported("the new code goes on where the old code ends".into());
            return if is_impossible { Ok(None) } else { Err(overrun) };
        }
        let mut goal = compare(machine, &source, &target)?;
        goal.source_ub |= !decisions.condition;
        if source.end == End::PastBound {
            // The runs that count are those that an event ends early.
            goal.source_ub |= source.gets_to_end;
        }
        Ok(Some(goal))
    }
}
