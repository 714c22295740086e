//! Looks for inputs, and choices of the target's, that *no* choice of the source's can answer.
//!
//! Solvers are slow with such a quantifier. So it is first replaced by a few likely answers, and
//! then by those that defeat each false counterexample in turn. Any set of answers is enough for
//! a proof; a counterexample stands only once no answer to it exists.

use foldhash::{HashMap, HashSet};

use super::{Machine, Side};
use crate::Error;
use crate::smt::{Answer, Effort, Solver, Term};

/// How many false counterexamples are answered before the solver is given the quantifier. Wide
/// choices have too many values to be tried one by one.
const NARROW_ROUNDS: usize = 16;
const WIDE_ROUNDS: usize = 5;

pub(super) type Binding<'t> = HashMap<Term<'t>, Term<'t>>;

pub(super) enum Found<'t> {
    Nothing,
    /// The values of all but the source's choices.
    Counterexample(Binding<'t>),
    Undecided,
}

fn bind<'t>(formula: Term<'t>, binding: &Binding<'t>) -> Term<'t> {
    formula.substitute(|var| binding.get(&var).copied())
}

pub(super) struct Search<'a, 't> {
    machine: &'a Machine<'t>,
    /// The target does something that the source does not.
    pub(super) failure: Term<'t>,
    /// The lanes of the target's result that `failure` compares.
    results: Vec<Term<'t>>,
    /// The source's choices in `failure`, and the target's.
    answers: Vec<Term<'t>>,
    challenges: Vec<Term<'t>>,
    /// The values that the target sees of each input. The hardest case for the source is an input
    /// that has no others.
    seen: HashMap<Term<'t>, Vec<Term<'t>>>,
}

impl<'a, 't> Search<'a, 't> {
    pub(super) fn new(machine: &'a Machine<'t>, failure: Term<'t>, results: Vec<Term<'t>>) -> Self {
        let (answers, challenges) =
            (machine.choices_in(failure, Side::Source), machine.choices_in(failure, Side::Target));
        let mut seen: HashMap<_, Vec<_>> = HashMap::default();
        for var in &challenges {
            if let Some(input) = machine.choices[var].input {
                seen.entry(input).or_default().push(*var);
            }
        }
        Self { machine, failure, results, answers, challenges, seen }
    }

    /// Whether the target can see two values of one input. If not, undef inputs change nothing.
    pub(super) fn sees_an_input_twice(&self) -> bool {
        self.seen.values().any(|values| values.len() > 1)
    }

    /// The values that `choice` can take, if it is a use of an input.
    pub(super) fn options(&self, choice: Term<'t>) -> Option<Vec<Term<'t>>> {
        let input = self.machine.choices.get(&choice)?.input?;
        Some(self.seen.get(&input).cloned().unwrap_or_else(|| vec![input]))
    }

    /// The source does as the target did: `by_origin` at the same place, or else in the same order.
    pub(super) fn imitation(&self, by_origin: bool) -> Binding<'t> {
        let key = |var: &Term<'t>| {
            let choice = self.machine.choices[var];
            (by_origin.then_some(choice.origin), choice.input, var.width())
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
            (*answer, peer.unwrap_or_else(plain), peer.is_none())
        };
        let guesses: Vec<_> = self.answers.iter().map(imitate).collect();
        let mut binding: Binding<'t> = guesses.iter().map(|guess| (guess.0, guess.1)).collect();
        for &wish in &self.machine.wishes {
            let result = self.results.iter().find(|result| result.width() == wish.width());
            binding.insert(wish, result.copied().unwrap_or(wish.like(0)));
        }
        // With nothing to imitate, the source aims at the target's result.
        for (answer, _, is_alone) in guesses {
            if let Some(hint) = self.machine.choices[&answer].hint.filter(|_| is_alone) {
                binding.insert(answer, bind(hint, &binding));
            }
        }
        binding
    }

    /// `failure` with each use of an input as a selection among its options, and the variables
    /// that the source is then free to set.
    fn with_selections(&self, failure: Term<'t>) -> (Term<'t>, Vec<Term<'t>>) {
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
        (bind(failure, &selections), free)
    }

    /// Looks for a counterexample that also meets `condition`.
    pub(super) fn find(
        &self,
        solver: &mut Solver,
        effort: Effort,
        condition: Term<'t>,
    ) -> Result<Found<'t>, Error> {
        let failure = self.failure & condition;
        let (general, free) = self.with_selections(failure);
        let is_free: HashSet<_> = free.iter().copied().collect();
        let mut instances = bind(failure, &self.imitation(true));
        let mut given = self.machine.terms.under(&[general, instances]);
        given.retain(|term| term.is_var() && !is_free.contains(term));

        let rounds =
            if free.iter().any(|var| var.width() > 4) { WIDE_ROUNDS } else { NARROW_ROUNDS };
        for round in 0..=rounds {
            let (formula, universal) = if round == rounds {
                (instances & general, &free[..])
            } else {
                (instances, &[][..])
            };
            let effort = if round == 0 { effort } else { Effort(effort.0 / 4) };
            let binding: Binding<'t> = match solver.satisfy(formula, universal, &given, effort)? {
                Answer::Unsatisfiable => return Ok(Found::Nothing),
                Answer::Unknown => break,
                Answer::Satisfied(values) => given.iter().copied().zip(values).collect(),
            };
            if free.is_empty() || round == rounds {
                return Ok(Found::Counterexample(binding));
            }
            let answer = match solver.satisfy(!bind(general, &binding), &[], &free, effort)? {
                Answer::Unsatisfiable => return Ok(Found::Counterexample(binding)),
                Answer::Unknown => break,
                Answer::Satisfied(values) => free.iter().copied().zip(values).collect(),
            };
            if round == 0 && !self.challenges.is_empty() {
                instances &= bind(failure, &self.imitation(false));
            }
            for answer in self.generalisations(answer, &given, &binding) {
                instances &= bind(general, &answer);
            }
        }
        Ok(Found::Undecided)
    }

    /// `answer`, and guesses at the rule behind it: its wide numbers as terms over `given` that
    /// `binding` makes equal to them.
    fn generalisations(
        &self,
        answer: Binding<'t>,
        given: &[Term<'t>],
        binding: &Binding<'t>,
    ) -> Vec<Binding<'t>> {
        let mut atoms: Vec<_> = self.results.iter().chain(given).copied().collect();
        atoms.retain(|atom| atom.width() > 1 && atom.value().is_none());
        let mut candidates = atoms.clone();
        for &a in atoms.iter().take(6) {
            let peers = atoms.iter().take(6).filter(|&&b| b != a && b.width() == a.width());
            let sign = a.least(irfold_ops::Signedness::Signed);
            candidates.extend([-a, !a, a ^ sign]);
            candidates.extend(peers.flat_map(|&b| [a - b, a + b, a ^ b]));
        }
        let values = self.machine.terms.substitute(&candidates, |var| binding.get(&var).copied());
        let explained = |value: Term<'t>| {
            values.iter().position(|&other| other == value).map(|at| candidates[at])
        };
        let shifted = |value: Term<'t>| {
            let at = atoms.iter().position(|atom| atom.width() == value.width())?;
            Some(atoms[at] + (value - values[at]))
        };
        let all = answer.iter().map(|(&var, &value)| {
            (var, explained(value).or_else(|| shifted(value)).unwrap_or(value))
        });
        let mut guesses = vec![all.collect::<Binding<'t>>()];
        // With several choices, one may follow the result while the others stay neutral.
        let wide = self.answers.iter().filter(|var| var.width() > 1 && answer.contains_key(var));
        let wide_count = wide.clone().count();
        if let Some(&first) = wide.clone().next().filter(|_| wide_count > 1)
            && let Some(&result) = atoms.iter().find(|atom| atom.width() == first.width())
        {
            guesses.push(
                answer
                    .keys()
                    .map(|&var| (var, if var == first { result } else { var.like(0) }))
                    .collect(),
            );
        }
        // A funnel shift of two free values gives any result, if both are that result turned back.
        if let [result, ..] = atoms[..]
            && let Some(&amount) = atoms.iter().find(|&&atom| atom != result)
            && result.width() == amount.width()
            && wide_count == 2
        {
            let width = amount.like(amount.width().into());
            let by = amount.urem(width);
            for turned in
                [result.lshr(by) | result << (width - by), result << by | result.lshr(width - by)]
            {
                let guess = |(&var, &value): (&Term<'t>, &Term<'t>)| {
                    (var, if var.width() == turned.width() { turned } else { value })
                };
                guesses.push(answer.iter().map(guess).collect());
            }
        }
        guesses.push(answer);
        guesses
    }
}
