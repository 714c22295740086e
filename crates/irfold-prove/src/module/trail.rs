//! The way that the branches go on one path, and the order in which paths are visited.

use foldhash::HashMap;

use crate::Error;
use crate::smt::{Answer, Effort, Solver, Term, Terms};

/// The limit on asking whether a branch can be taken. If that is not found out, it is followed.
const EFFORT: Effort = Effort(100_000);

#[derive(Clone, Copy)]
struct Step {
    holds: bool,
    /// Whether the other way is yet to be visited.
    is_open: bool,
}

/// The value of each new condition on a path, in the order that they are met.
#[derive(Clone, Default)]
pub(super) struct Trail(Vec<Step>);

impl Trail {
    /// Moves to the start of the next path, depth first. Returns whether there is one.
    pub(super) fn advance(&mut self) -> bool {
        while let Some(step) = self.0.pop() {
            if step.is_open {
                self.0.push(Step { holds: !step.holds, is_open: false });
                return true;
            }
        }
        false
    }
}

/// Follows a trail, and extends it where it ends.
pub(super) struct Decisions<'a, 't> {
    trail: &'a mut Trail,
    /// With none, the trail is taken to be complete.
    solver: Option<&'a mut Solver>,
    pub(super) error: Option<Error>,
    followed: usize,
    atoms: HashMap<Term<'t>, bool>,
    /// The terms that were found equal to a constant.
    numbers: HashMap<Term<'t>, u128>,
    /// What holds on this path.
    pub(super) condition: Term<'t>,
}

impl<'a, 't> Decisions<'a, 't> {
    pub(super) fn new(
        terms: &'t Terms,
        trail: &'a mut Trail,
        solver: Option<&'a mut Solver>,
    ) -> Self {
        let (atoms, numbers, condition) =
            (HashMap::default(), HashMap::default(), terms.bool(true));
        Self { trail, solver, error: None, followed: 0, atoms, numbers, condition }
    }

    /// How many have been made.
    pub(super) fn count(&self) -> usize {
        self.followed
    }

    /// The value of `condition`, if the decisions so far plainly give it.
    pub(super) fn known(&self, condition: Term<'t>) -> Option<bool> {
        condition.truth(&|atom| {
            self.atoms.get(&atom).copied().or_else(|| {
                let (term, number) = atom.as_equality()?;
                Some(*self.numbers.get(&term)? == number)
            })
        })
    }

    /// The value of `condition` on this path. With `prune`, the solver is asked whether the other
    /// conditions leave it only one.
    pub(super) fn decide(&mut self, condition: Term<'t>, prune: bool) -> bool {
        if let Some(holds) = self.known(condition) {
            return holds;
        }
        // Both are made each time, since the order of terms decides how later ones are simplified.
        let ways = [self.condition & !condition, self.condition & condition];
        if self.followed == self.trail.0.len() {
            let forced = [true, false]
                .into_iter()
                .find(|&holds| prune && self.is_unsatisfiable(ways[usize::from(!holds)]));
            self.trail.0.push(Step { holds: forced.unwrap_or(true), is_open: forced.is_none() });
        }
        let holds = self.trail.0[self.followed].holds;
        self.followed += 1;
        self.condition = ways[usize::from(holds)];
        let (atom, is_positive) = condition.as_literal();
        self.atoms.insert(atom, holds == is_positive);
        self.numbers.extend(atom.as_equality().filter(|_| holds == is_positive));
        holds
    }

    /// Whether `condition` is found never to hold on this path.
    pub(super) fn is_impossible(&mut self, condition: Term<'t>) -> bool {
        self.is_unsatisfiable(self.condition & condition)
    }

    fn is_unsatisfiable(&mut self, formula: Term<'t>) -> bool {
        let Some(solver) = &mut self.solver else { return false };
        match solver.satisfy(formula, &[], &[], EFFORT) {
            Ok(answer) => matches!(answer, Answer::Unsatisfiable),
            Err(error) => {
                (self.error, self.solver) = (Some(error), None);
                false
            }
        }
    }
}
