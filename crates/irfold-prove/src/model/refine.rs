//! Decides whether a target refines its source.
//!
//! A counterexample is a set of inputs and of the target's choices that *no* choice of the
//! source's can answer. Solvers are slow with such a quantifier, so it is first replaced by a few
//! likely answers, and then by those that defeat each false counterexample in turn.

use foldhash::{HashMap, HashSet};

use super::{Encoded, Lane, Machine, Side, Undef, Unsupported, Value, show};
use crate::smt::{Answer, Effort, Solver, Term, Terms};
use crate::{Counterexample, Error, Verdict};

/// How many false counterexamples are answered before the solver is given the quantifier.
const ROUNDS: usize = 16;

/// What two pieces of code do, on the same inputs.
pub(crate) struct Goal<'t> {
    pub(crate) source: Value<'t>,
    pub(crate) target: Value<'t>,
    /// The source's undefined behaviour, or a broken precondition: either excuses anything.
    pub(crate) source_ub: Term<'t>,
    pub(crate) target_ub: Term<'t>,
    /// The side effects differ.
    pub(crate) effects_differ: Term<'t>,
}

/// That one piece of code refines another.
pub(crate) trait Claim {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>>;
}

/// Decides `claim`, first with no undef input, since counterexamples are plainer so.
pub(crate) fn decide(
    solver: &mut Solver,
    effort: Effort,
    claim: &impl Claim,
    inputs: Undef,
) -> Result<Verdict, Error> {
    for undef in [Undef::Never, Undef::Possible] {
        let terms = Terms::default();
        let mut machine = Machine::new(&terms, undef);
        let goal = match claim.encode(&mut machine) {
            Ok(goal) => goal,
            Err(Unsupported(reason)) => return Ok(Verdict::Unknown(reason)),
        };
        let search = Search::new(&machine, &goal, effort);
        // An input of which the target sees one value might as well have no other.
        if undef == Undef::Possible && search.seen.values().all(|values| values.len() < 2) {
            break;
        }
        let verdict = search.verdict(solver)?;
        if verdict != Verdict::Proved || inputs == Undef::Never {
            return Ok(verdict);
        }
    }
    Ok(Verdict::Proved)
}

type Binding<'t> = HashMap<Term<'t>, Term<'t>>;

enum Found<'t> {
    Nothing,
    /// The values of all but the source's choices.
    Counterexample(Binding<'t>),
    Undecided,
}

struct Search<'a, 't> {
    machine: &'a Machine<'t>,
    goal: &'a Goal<'t>,
    effort: Effort,
    /// The target does something that the source does not.
    failure: Term<'t>,
    /// The source's choices in `failure`, and the target's.
    answers: Vec<Term<'t>>,
    challenges: Vec<Term<'t>>,
    /// The values that the target sees of each input. The hardest case for the source is an input
    /// that has no others.
    seen: HashMap<Term<'t>, Vec<Term<'t>>>,
}

impl<'a, 't> Search<'a, 't> {
    fn new(machine: &'a Machine<'t>, goal: &'a Goal<'t>, effort: Effort) -> Self {
        let lanes = goal.target.iter().zip(&goal.source);
        let refines = machine.terms.all(lanes.map(|(target, &source)| target.refines(source)));
        let failure = !goal.source_ub & (goal.target_ub | goal.effects_differ | !refines);
        let failure = machine.axioms & failure;
        let choices = failure.vars().into_iter().filter(|var| machine.choices.contains_key(var));
        let (answers, challenges): (Vec<_>, Vec<_>) =
            choices.partition(|var| machine.choices[var].side == Side::Source);
        let mut seen: HashMap<_, Vec<_>> = HashMap::default();
        for var in &challenges {
            if let Some(input) = machine.choices[var].input {
                seen.entry(input).or_default().push(*var);
            }
        }
        Self { machine, goal, effort, failure, answers, challenges, seen }
    }

    fn verdict(&self, solver: &mut Solver) -> Result<Verdict, Error> {
        let binding = match self.find(solver, self.failure)? {
            Found::Nothing => return Ok(Verdict::Proved),
            Found::Undecided => return Ok(Verdict::Unknown(Verdict::OUT_OF_EFFORT.into())),
            Found::Counterexample(binding) => binding,
        };
        let terms = self.machine.terms;
        let present = terms.under(&[self.failure]);
        let is_present = |term| present.iter().any(|other| other.is_like(term));
        let doubts = self.machine.doubts.iter();
        let doubts =
            doubts.filter(|doubt| !doubt.condition.is_false() && doubt.term.is_none_or(is_present));
        let Some(first) = doubts.clone().next() else {
            return Ok(Verdict::Refuted(self.describe(solver, self.failure, &binding)?));
        };
        let certain = self.failure & !terms.any(doubts.map(|doubt| doubt.condition));
        Ok(match self.find(solver, certain)? {
            Found::Counterexample(binding) => {
                Verdict::Refuted(self.describe(solver, certain, &binding)?)
            }
            _ => Verdict::Unknown(format!("a counterexample rests on {}", first.reason)),
        })
    }

    /// The values that the source may give `answer`, if it is a use of an input.
    fn options(&self, answer: Term<'t>) -> Option<Vec<Term<'t>>> {
        let input = self.machine.choices[&answer].input?;
        Some(self.seen.get(&input).cloned().unwrap_or_else(|| vec![input]))
    }

    /// The source does as the target did at the same place.
    fn imitation(&self) -> Binding<'t> {
        let key = |var: &Term<'t>| {
            let choice = self.machine.choices[var];
            (choice.origin, choice.input, var.width())
        };
        let mut peers: HashMap<_, Vec<_>> = HashMap::default();
        for challenge in self.challenges.iter().rev() {
            peers.entry(key(challenge)).or_default().push(*challenge);
        }
        let imitate = |answer: &Term<'t>| {
            let peer = peers.get_mut(&key(answer)).and_then(|peers| match peers[..] {
                [last] => Some(last),
                _ => peers.pop(),
            });
            let plain = || self.options(*answer).map_or(answer.like(0), |options| options[0]);
            (*answer, peer.unwrap_or_else(plain))
        };
        self.answers.iter().map(imitate).collect()
    }

    fn find(&self, solver: &mut Solver, failure: Term<'t>) -> Result<Found<'t>, Error> {
        let bind = |formula: Term<'t>, binding: &Binding<'t>| {
            formula.substitute(|var| binding.get(&var).copied())
        };
        // A use of an input becomes a choice among its options, by new variables.
        let (mut free, mut selections) = (Vec::new(), Binding::default());
        for &answer in &self.answers {
            let Some(options) = self.options(answer) else {
                free.push(answer);
                continue;
            };
            let selected = options.into_iter().reduce(|others, option| {
                free.push(self.machine.terms.var(1));
                free[free.len() - 1].pick(option, others)
            });
            selections.extend(selected.map(|selected| (answer, selected)));
        }
        let general = bind(failure, &selections);
        let is_free: HashSet<_> = free.iter().copied().collect();
        let mut instances = bind(failure, &self.imitation());
        let mut given = (general & instances).vars();
        given.retain(|var| !is_free.contains(var));

        for round in 0..=ROUNDS {
            let (formula, universal) = match round {
                ROUNDS => (instances & general, &free[..]),
                _ => (instances, &[][..]),
            };
            let binding: Binding<'t> =
                match solver.satisfy(formula, universal, &given, self.effort)? {
                    Answer::Unsatisfiable => return Ok(Found::Nothing),
                    Answer::Unknown => break,
                    Answer::Satisfied(values) => given.iter().copied().zip(values).collect(),
                };
            if free.is_empty() || round == ROUNDS {
                return Ok(Found::Counterexample(binding));
            }
            let answer = match solver.satisfy(!bind(general, &binding), &[], &free, self.effort)? {
                Answer::Unsatisfiable => return Ok(Found::Counterexample(binding)),
                Answer::Unknown => break,
                Answer::Satisfied(values) => values,
            };
            let mut answer: Binding<'t> = free.iter().copied().zip(answer).collect();
            instances &= bind(general, &answer);
            // There are too many wide values to try each, so explain this one by the inputs.
            if self.generalise(&mut answer, &given, &binding) {
                instances &= bind(general, &answer);
            }
        }
        Ok(Found::Undecided)
    }

    /// Replaces wide numbers in `answer` by terms over `given` that `binding` makes equal to them.
    fn generalise(
        &self,
        answer: &mut Binding<'t>,
        given: &[Term<'t>],
        binding: &Binding<'t>,
    ) -> bool {
        let results = self.goal.target.iter().map(|lane| lane.bits);
        let atoms: Vec<_> =
            results.chain(given.iter().copied()).filter(|atom| atom.width() > 1).collect();
        let mut candidates = atoms.clone();
        for &a in atoms.iter().take(6) {
            let peers = atoms.iter().take(6).filter(|b| b.width() == a.width());
            candidates.extend(peers.flat_map(|&b| [a - b, a + b, a ^ b]).chain([-a, !a]));
        }
        let values = self.machine.terms.substitute(&candidates, |var| binding.get(&var).copied());
        let mut changed = false;
        for value in answer.values_mut() {
            if let Some(at) = values.iter().position(|candidate| candidate == value) {
                *value = candidates[at];
                changed = true;
            }
        }
        changed
    }

    fn describe(
        &self,
        solver: &mut Solver,
        failure: Term<'t>,
        binding: &Binding<'t>,
    ) -> Result<Counterexample, Error> {
        let (machine, goal) = (self.machine, self.goal);
        let values_of = |bits: Term<'t>| {
            machine
                .choices
                .get(&bits)
                .and_then(|_| self.options(bits))
                .unwrap_or_else(|| vec![bits])
        };
        let present: HashSet<_> = machine.terms.under(&[failure]).into_iter().collect();
        let matters = |lane: &Lane<'t>| {
            present.contains(&lane.poison) && lane.poison.value().is_none()
                || values_of(lane.bits).iter().any(|bits| present.contains(bits))
        };
        let inputs: Vec<_> =
            machine.shown.iter().filter(|input| input.1.iter().any(matters)).collect();
        let lanes =
            inputs.iter().flat_map(|input| &input.1).chain(&goal.source).chain(&goal.target);
        let mut wanted = vec![failure, goal.target_ub, goal.effects_differ];
        wanted.extend(lanes.flat_map(|lane| values_of(lane.bits).into_iter().chain([lane.poison])));

        let imitation = self.imitation();
        let bound = machine.terms.substitute(&wanted, |var| imitation.get(&var).copied());
        let bound = machine.terms.substitute(&bound, |var| binding.get(&var).copied());
        let Answer::Satisfied(values) = solver.satisfy(bound[0], &[], &bound, self.effort)? else {
            return Ok(Counterexample::default());
        };
        let values: Binding<'t> = wanted.into_iter().zip(values).collect();
        let spell = |lanes: &[Lane<'t>]| {
            let lane = |lane: &Lane<'t>| {
                let all: Vec<_> = values_of(lane.bits).iter().map(|bits| values[bits]).collect();
                (Lane { ty: lane.ty, bits: all[0], poison: values[&lane.poison] }, all)
            };
            show::value(&lanes.iter().map(lane).collect::<Vec<_>>())
        };
        let difference = if values[&goal.target_ub].is_true() {
            "the new code has undefined behaviour".into()
        } else if values[&goal.effects_differ].is_true() {
            "the side effects differ".into()
        } else {
            let uses = if machine.freezes { " in two uses" } else { "" };
            format!("{} becomes {}{uses}", spell(&goal.source), spell(&goal.target))
        };
        let inputs = inputs.iter().map(|(name, value)| (name.clone(), spell(value))).collect();
        Ok(Counterexample { inputs, difference })
    }
}
