//! The solver as a pass, in the manner of Souper: finds the instructions that a constant or a
//! dominating value provably refines.

mod question;
mod samples;
mod slicer;

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use irfold::{Constant, Function, Instruction, Int, Type, TypeKind, Value};

pub use self::question::Condition;
use self::question::{Candidate, Meaning, Proposal, Question};
use self::samples::Samples;
pub use self::slicer::Slicer;
use super::types;
use crate::model::{Machine, Side, Undef, decide, parts};
use crate::smt::{Answer, Effort, Program, Solver, Terms};
use crate::{Error, Prover, Verdict};

/// How many samples are tried before the solver is asked, and after each of its counterexamples.
const FIRST_SAMPLES: usize = 1000;
const LATER_SAMPLES: usize = 200;
/// How many times the solver is asked for a counterexample, for one instruction.
const MAX_QUERIES: usize = 8;

/// Finds the folds that z3 can prove, of instructions on integers. One finder can serve many
/// threads, functions and modules. What it finds does not depend on their order.
///
/// ```
/// use irfold_prove::{FoldFinder, Prover};
///
/// let module = irfold::Module::parse(
///     "define i1 @f(i4 %x) { %n = add i4 %x, 1  %p = mul i4 %x, %n  %odd = trunc i4 %p to i1  ret i1 %odd }",
/// )?;
/// let folds = FoldFinder::default().find_all(&mut Prover::default(), module.function("f").unwrap())?;
/// assert_eq!(folds[0].instruction().to_string(), "%odd = trunc i4 %p to i1");
/// assert_eq!(folds[0].replacement(), module.bool(false).into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FoldFinder {
    effort: Effort,
    /// What the solver said, by the shape of the question, which alone decides that.
    answers: Mutex<HashMap<String, Option<Candidate>>>,
}

impl Default for FoldFinder {
    fn default() -> Self {
        Self::with_budget(Self::DEFAULT_BUDGET)
    }
}

impl FoldFinder {
    /// The limit on each query, in z3's resource units, unless another is given.
    pub const DEFAULT_BUDGET: u32 = 2_000_000;

    /// A finder that gives each query about `budget` of z3's resource units.
    pub fn with_budget(budget: u32) -> Self {
        // To z3, zero means no limit, and later rounds of a proof get a quarter.
        Self { effort: Effort(budget.max(4)), answers: Mutex::default() }
    }

    /// Asks whether a constant or a dominating value can stand for `instruction`, which is one of
    /// [`Slicer::instructions`]. For any other, there is no fold.
    ///
    /// # Errors
    ///
    /// A proof needs z3, which cannot be run.
    pub fn find<'m>(
        &self,
        prover: &mut Prover,
        slicer: &Slicer<'m>,
        instruction: Instruction<'m>,
    ) -> Result<Option<ProvedFold<'m>>, Error> {
        let Some(mut question) = slicer.question(instruction) else { return Ok(None) };
        let answer = self.answer(&mut prover.solver, &mut question, None)?;
        Ok(answer.map(|answer| {
            question.trim(&answer);
            ProvedFold { question, answer }
        }))
    }

    /// The proved folds of `function`, each after those that dominate it. The function is not
    /// changed: see [`ProvedFold::make_all`].
    ///
    /// # Errors
    ///
    /// A proof needs z3, which cannot be run.
    pub fn find_all<'m>(
        &self,
        prover: &mut Prover,
        function: Function<'m>,
    ) -> Result<Vec<ProvedFold<'m>>, Error> {
        let slicer = Slicer::new(function);
        let found = slicer.instructions().iter().map(|&own| self.find(prover, &slicer, own));
        found.filter_map(Result::transpose).collect()
    }

    /// The same fold, without the conditions and instructions that its proof can do without. This
    /// is for people to read, and takes a proof for each one that goes.
    ///
    /// # Errors
    ///
    /// A proof needs z3, which cannot be run.
    pub fn reduce<'m>(
        &self,
        prover: &mut Prover,
        fold: &ProvedFold<'m>,
    ) -> Result<ProvedFold<'m>, Error> {
        let ProvedFold { mut question, answer } = fold.clone();
        let mut try_smaller = |question: &mut Question<'m>, mut smaller: Question<'m>| {
            smaller.trim(&answer);
            if self.answer(&mut prover.solver, &mut smaller, Some(&answer))?.is_some() {
                *question = smaller;
            }
            Ok(())
        };
        let unconditional = Question { conditions: Vec::new(), ..question.clone() };
        if question.conditions.len() > 1 {
            try_smaller(&mut question, unconditional)?;
        }
        for condition in (0..question.conditions.len()).rev() {
            let mut smaller = question.clone();
            smaller.conditions.remove(condition);
            try_smaller(&mut question, smaller)?;
        }
        for node in (0..question.root()).rev() {
            let mut smaller = question.clone();
            if smaller.nodes[node].operands.take().is_some() {
                try_smaller(&mut question, smaller)?;
            }
        }
        Ok(ProvedFold { question, answer })
    }

    /// What provably refines the instruction of `question`; with `only`, that or nothing.
    fn answer(
        &self,
        solver: &mut Solver,
        question: &mut Question<'_>,
        only: Option<&Candidate>,
    ) -> Result<Option<Candidate>, Error> {
        let terms = Terms::default();
        let mut machine = Machine::new(&terms, Undef::Never);
        let Ok(meaning) = question.encode(&mut machine, Side::Source) else { return Ok(None) };
        let samples = Samples::new(question, &meaning, only).filter(|_| !machine.has_choices());
        let Some(mut samples) = samples else {
            // What has no formula that samples can run, or is undef in part, becomes an input.
            let is_opaque = |value: &Vec<_>| {
                let parts = parts(value);
                Program::new(&parts).is_none()
                    || parts.iter().any(|&own| machine.source_chooses(own))
            };
            let node = meaning.values[..question.root()].iter().position(is_opaque);
            let is_cut = node.is_some_and(|node| question.nodes[node].operands.take().is_some());
            return if is_cut { self.answer(solver, question, only) } else { Ok(None) };
        };
        samples.walk(FIRST_SAMPLES);
        if samples.are_exhausted() {
            return Ok(None);
        }
        let shape = format!("{only:?} {}", question.shape());
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers().get(&shape) {
            return Ok(known.clone());
        }
        let answer = self.prove_best(solver, question, &meaning, samples)?;
        answers().insert(shape, answer.clone());
        Ok(answer)
    }

    /// Asks for an input on which the best candidate fails, and takes that as a sample, until there is none.
    fn prove_best<'t>(
        &self,
        solver: &mut Solver,
        question: &Question<'_>,
        meaning: &Meaning<'t>,
        mut samples: Samples<'_, 't>,
    ) -> Result<Option<Candidate>, Error> {
        let (root, terms) = (meaning.root(), meaning.root()[0].bits.terms);
        let premise = terms.all(meaning.premises.iter().copied());
        for _ in 0..MAX_QUERIES {
            let best = samples.best();
            let fails = match &best {
                Some(best) => !terms
                    .all(meaning.of(best).iter().zip(root).map(|(new, &old)| new.refines(old))),
                None => !terms.all(root.iter().map(|lane| lane.poison)),
            };
            match (solver.satisfy(premise & fails, &[], &samples.vars, self.effort)?, best) {
                (Answer::Satisfied(values), _) => {
                    samples.jump(&values);
                    samples.walk(LATER_SAMPLES);
                }
                // If it never runs, or is always poison, no value suggests itself.
                (Answer::Unknown, _) | (_, None) => break,
                (Answer::Unsatisfiable, Some(best)) => {
                    if self.holds_with_undef(solver, question, &best)? {
                        return Ok(Some(best));
                    }
                    samples.drop_best();
                }
            }
            if samples.are_exhausted() {
                break;
            }
        }
        Ok(None)
    }

    /// Whether `answer`, which is right if no input is undef, is always right.
    fn holds_with_undef(
        &self,
        solver: &mut Solver,
        question: &Question<'_>,
        answer: &Candidate,
    ) -> Result<bool, Error> {
        if !matches!(*answer, Candidate::Node(node) if question.may_see_undef_twice(node)) {
            return Ok(true);
        }
        let mut question = question.clone();
        question.trim(answer);
        let proposal = Proposal { question: &question, answer };
        Ok(decide(solver, self.effort, &proposal, Undef::Possible)? == Verdict::Proved)
    }
}

/// An instruction, and a value that has been proved to refine it wherever it runs.
#[derive(Clone, Debug)]
pub struct ProvedFold<'m> {
    question: Question<'m>,
    answer: Candidate,
}

impl<'m> ProvedFold<'m> {
    /// The instruction that can go.
    pub fn instruction(&self) -> Instruction<'m> {
        self.question.instruction
    }

    /// A constant, or a value that dominates the instruction.
    pub fn replacement(&self) -> Value<'m> {
        match &self.answer {
            Candidate::Node(node) => self.question.nodes[*node].value,
            Candidate::Constant(lanes) => {
                constant(self.instruction(), lanes).expect("a question is about integers").into()
            }
        }
    }

    /// The instructions that the proof looked into, in the order that they run.
    pub fn slice(&self) -> impl Iterator<Item = Instruction<'m>> {
        let opened = self.question.nodes.iter().filter(|node| node.operands.is_some());
        opened.filter_map(|node| node.value.as_instruction())
    }

    /// What the proof was given from dominating branches, switches and assumes.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition<'m>> {
        self.question.conditions.iter().map(|condition| &condition.1)
    }

    /// Replaces the uses of each fold's instruction, which [`Function::simplify`] can then remove.
    /// The folds may be any of those that were found, in the order of [`Slicer::instructions`].
    ///
    /// Gives whether each was made. One is not if LLVM's verifier would reject a use of its replacement.
    pub fn make_all(folds: &[Self]) -> Vec<bool> {
        // A proof rests only on what dominates its instruction, so the last fold is made first.
        let make = |fold: &Self| {
            Value::from(fold.instruction()).replace_all_uses_with(fold.replacement()).is_ok()
        };
        let mut made: Vec<_> = folds.iter().rev().map(make).collect();
        made.reverse();
        made
    }
}

/// The constant with these lanes, of the type of `instruction`.
fn constant<'m>(instruction: Instruction<'m>, lanes: &[u128]) -> Option<Constant<'m>> {
    let (ty, module) = (instruction.ty(), instruction.block().function().module());
    let int = |(ty, &bits): (Type<'m>, &u128)| match ty.kind() {
        TypeKind::Int(width) => Some(module.int(Int::from_u128(width, bits))),
        _ => None,
    };
    let Some(members) = types::members(ty).ok()? else { return int((ty, &lanes[0])) };
    ty.aggregate(&members.into_iter().zip(lanes).map(int).collect::<Option<Vec<_>>>()?).ok()
}
