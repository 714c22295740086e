//! Decides whether a target refines its source.

use foldhash::HashSet;

use super::search::{Binding, Found, Search};
use super::{Encoded, Lane, Machine, Side, Undef, Unsupported, Value, show};
use crate::smt::{Answer, Effort, Solver, Term, Terms};
use crate::{Counterexample, Error, Input, Verdict};

/// What two pieces of code do, on the same inputs.
pub(crate) struct Goal<'t> {
    pub(crate) source: Value<'t>,
    pub(crate) target: Value<'t>,
    /// The source's undefined behaviour, or a broken precondition: either excuses anything.
    pub(crate) source_ub: Term<'t>,
    pub(crate) target_ub: Term<'t>,
    /// The ways in which the side effects can differ.
    pub(crate) effects_differ: Vec<Term<'t>>,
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
        let judge = Judge { machine: &machine, goal: &goal, effort };
        for search in judge.searches() {
            if undef == Undef::Never || search.sees_an_input_twice() {
                match judge.verdict(solver, &search)? {
                    Verdict::Proved => {}
                    verdict => return Ok(verdict),
                }
            }
        }
        if inputs == Undef::Never {
            break;
        }
    }
    Ok(Verdict::Proved)
}

struct Judge<'a, 't> {
    machine: &'a Machine<'t>,
    goal: &'a Goal<'t>,
    effort: Effort,
}

impl<'a, 't> Judge<'a, 't> {
    /// The ways to fail. A lane in which the source has choices of its own is a search of its own.
    fn searches(&self) -> Vec<Search<'a, 't>> {
        let Self { machine, goal, .. } = *self;
        let premise = machine.axioms & !goal.source_ub;
        let lanes = goal.target.iter().zip(&goal.source);
        let effects = goal.effects_differ.iter().chain([&goal.target_ub]);
        let mut ways: Vec<_> = effects.map(|&fails| (fails, Vec::new())).collect();
        ways.extend(lanes.map(|(target, &source)| (!target.refines(source), vec![target.bits])));

        let (mut taken, mut are_apart) =
            (HashSet::default(), machine.choices_in(premise, Side::Source).is_empty());
        let (own, mut rest): (Vec<_>, Vec<_>) = ways.into_iter().partition(|&(fails, _)| {
            let answers = machine.choices_in(fails, Side::Source);
            // Uses of one input range over what the target saw of it in every lane.
            are_apart &= answers
                .iter()
                .all(|&answer| machine.choices[&answer].input.is_none() && taken.insert(answer));
            !answers.is_empty()
        });
        let mut searches = Vec::new();
        if are_apart {
            searches = own;
        } else {
            rest.extend(own);
        }
        let fails = machine.terms.any(rest.iter().map(|way| way.0));
        searches.insert(0, (fails, rest.into_iter().flat_map(|way| way.1).collect()));
        searches
            .into_iter()
            .map(|(fails, results)| Search::new(machine, premise & fails, results))
            .collect()
    }

    fn verdict(&self, solver: &mut Solver, search: &Search<'a, 't>) -> Result<Verdict, Error> {
        let terms = self.machine.terms;
        let binding = match search.find(solver, self.effort, terms.bool(true))? {
            Found::Nothing => return Ok(Verdict::Proved),
            Found::Undecided => return Ok(Verdict::Unknown(Verdict::OUT_OF_EFFORT.into())),
            Found::Counterexample(binding) => binding,
        };
        let present = terms.under(&[search.failure]);
        let is_present = |term| present.iter().any(|other| other.is_like(term));
        let doubts = self.machine.doubts.iter();
        let doubts: Vec<_> = doubts
            .filter(|doubt| !doubt.condition.is_false() && doubt.term.is_none_or(is_present))
            .collect();
        let exact = !terms.any(doubts.iter().map(|doubt| doubt.condition));
        let found = if doubts.is_empty() {
            Found::Counterexample(binding)
        } else {
            search.find(solver, self.effort, exact)?
        };
        Ok(match found {
            Found::Counterexample(binding) => {
                Verdict::Refuted(self.describe(solver, search, exact, &binding)?)
            }
            _ => Verdict::Unknown(format!("a counterexample rests on {}", doubts[0].reason)),
        })
    }

    fn describe(
        &self,
        solver: &mut Solver,
        search: &Search<'a, 't>,
        exact: Term<'t>,
        binding: &Binding<'t>,
    ) -> Result<Counterexample, Error> {
        let Self { machine, goal, effort } = *self;
        let values_of = |bits: Term<'t>| search.options(bits).unwrap_or_else(|| vec![bits]);
        let present: HashSet<_> = machine.terms.under(&[search.failure]).into_iter().collect();
        let is_used = |term: &Term<'t>| {
            term.value().is_none()
                && (present.contains(term) || term.vars().iter().any(|var| present.contains(var)))
        };
        let matters =
            |lane: &Lane<'t>| is_used(&lane.poison) || values_of(lane.bits).iter().any(is_used);
        let inputs: Vec<_> =
            machine.shown.iter().filter(|input| input.1.iter().any(matters)).collect();
        let lanes =
            inputs.iter().flat_map(|input| &input.1).chain(&goal.source).chain(&goal.target);
        let effects_differ = machine.terms.any(goal.effects_differ.iter().copied());
        let mut wanted = vec![search.failure & exact, goal.target_ub, effects_differ];
        wanted.extend(lanes.flat_map(|lane| values_of(lane.bits).into_iter().chain([lane.poison])));

        let imitation = search.imitation(true);
        let bound = machine.terms.substitute(&wanted, |var| imitation.get(&var).copied());
        let bound = machine.terms.substitute(&bound, |var| binding.get(&var).copied());
        let Answer::Satisfied(values) = solver.satisfy(bound[0], &[], &bound, effort)? else {
            return Ok(Counterexample {
                inputs: Vec::new(),
                difference: "the solver gave no values".into(),
            });
        };
        let values: Binding<'t> = wanted.into_iter().zip(values).collect();
        let found = |lane: &Lane<'t>| {
            let all: Vec<_> = values_of(lane.bits).iter().map(|bits| values[bits]).collect();
            (Lane { ty: lane.ty, bits: all[0], poison: values[&lane.poison] }, all)
        };
        let spell = |lanes: &[Lane<'t>]| show::value(&lanes.iter().map(found).collect::<Vec<_>>());
        let difference = if values[&goal.target_ub].is_true() {
            "the new code has undefined behaviour".into()
        } else if values[&effects_differ].is_true() {
            "the side effects differ".into()
        } else {
            let uses = if machine.freezes { " in two uses" } else { "" };
            format!("{} becomes {}{uses}", spell(&goal.source), spell(&goal.target))
        };
        let inputs = inputs.iter().map(|(name, value)| Input {
            name: name.clone(),
            text: spell(value),
            lanes: value.iter().map(found).map(|(lane, all)| show::bits(lane, &all)).collect(),
        });
        Ok(Counterexample { inputs: inputs.collect(), difference })
    }
}
