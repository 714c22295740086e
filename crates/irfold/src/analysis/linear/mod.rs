//! Decides comparisons by linear arithmetic: LLVM's `ConstraintElimination`, with divisions, masks,
//! products, selects and induction.
//!
//! The facts and the order prover answer most questions for far less. This is for what they leave,
//! such as a bounds check on a scaled index, and is asked only where a glance finds promise
//! (`promise.rs`). The values of the question and the conditions on them become a `System` of
//! inequalities (`model.rs`), and an answer is ruled out if it leaves that no solution. Failing
//! that, the search adds lemmas about loops (`induction.rs`), or takes a select or a phi case by case.
//!
//! All uses of an undef are taken to agree, so an answer may give a constant, but keep no value that
//! may be undef.

mod induction;
mod model;
mod operations;
mod promise;
mod sum;
mod system;

use smallvec::SmallVec;

use super::context::Context;
use super::{conditions, edges, facts, relations};
use crate::ir::{BlockId, InstId, IntPredicate, Op, Opcode, Signedness, TypeId, Value};
use induction::Lemma;
use model::{Choice, Model, modelled_width, type_interval};
use system::{Case, beyond, equal, ordered, unequal};

/// How many selects and phis are taken apart, one within another.
const MAX_SPLITS: usize = 3;
/// A phi with more incoming values than this is not.
const MAX_INCOMING: usize = 4;
/// How many systems may be solved for one question, and the steps of the budget that each takes.
const MAX_ELIMINATIONS: usize = 256;
const STEPS_PER_ELIMINATION: usize = 4;

/// `low + gap <= high`, on numbers that do not wrap.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Order {
    low: Value,
    gap: i128,
    high: Value,
    reading: Signedness,
}

#[derive(Clone, Copy, Debug)]
enum Question {
    Order(Order),
    Equal(Value, Value),
    Overflows(Opcode, Signedness, [Value; 2]),
}

/// For the answers no and yes, whether each is meant.
type Answers = [bool; 2];
const NO: Answers = [true, false];
const NEITHER: Answers = [false; 2];

impl Question {
    fn operands(self) -> [Value; 2] {
        match self {
            Self::Order(Order { low: a, high: b, .. }) | Self::Equal(a, b) => [a, b],
            Self::Overflows(_, _, operands) => operands,
        }
    }

    fn reading(self) -> Signedness {
        match self {
            Self::Order(Order { reading, .. }) | Self::Overflows(_, reading, _) => reading,
            Self::Equal(..) => Signedness::Unsigned,
        }
    }

    /// The cases in which the answer is no, and those in which it is yes.
    fn cases(self, model: &mut Model<'_, '_>) -> Option<[Vec<Case>; 2]> {
        let ([a, b], reading) = (self.operands(), self.reading());
        let (left, right) = (model.number(a, reading)?, model.number(b, reading)?);
        Some(match self {
            Self::Order(Order { gap, .. }) => {
                [vec![ordered(&right, 1 - gap, &left)], vec![ordered(&left, gap, &right)]]
            }
            Self::Equal(..) => [unequal(&left, &right).into(), vec![equal(&left, &right)]],
            Self::Overflows(operator, ..) => {
                let exact = model.arithmetic(operator, &left, &right)?;
                let limits = type_interval(model.cx.width_of(a), reading);
                let fits = ordered(&limits.least.into(), 0, &exact);
                [
                    vec![fits.and(ordered(&exact, 0, &limits.most.into()))],
                    beyond(&exact, limits).into(),
                ]
            }
        })
    }
}

/// The value of `a predicate b` here, unless an operand is poison.
pub(super) fn decide(
    cx: &mut Context<'_>,
    predicate: IntPredicate,
    a: Value,
    b: Value,
) -> Option<bool> {
    let Some(reading) = predicate.signedness() else {
        let equal = answer(cx, Question::Equal(a, b))?;
        return Some(equal == (predicate == IntPredicate::Eq));
    };
    let (low, high, gap) = relations::ascending(predicate, a, b);
    answer(cx, Question::Order(Order { low, gap, high, reading }))
}

/// Whether a `with.overflow` call overflows here, unless it is poison.
pub(super) fn overflows(cx: &mut Context<'_>, call: Op<'_>) -> Option<bool> {
    let (operator, reading) = facts::checked_operator(call.opcode)?;
    answer(cx, Question::Overflows(operator, reading, call.operands.try_into().ok()?))
}

#[inline]
fn answer(cx: &mut Context<'_>, question: Question) -> Option<bool> {
    modelled_width(cx, question.operands()[0])?;
    let place = cx.state.place;
    if place.isolated
        || place.some_lanes
        || !cx.flow().is_reachable(place.block)
        || !cx.has_steps_to_spare()
    {
        return None;
    }
    let promise = promise::assess(cx, question)?;
    let mut search = Search { may_induce: promise.by_induction, ..Search::default() };
    match search.rule_out(cx, question, [true; 2]) {
        [true, _] => Some(true),
        [_, yes] => yes.then_some(false),
    }
}

/// The cases that are open, and what is known in them.
#[derive(Default)]
struct Search {
    choices: Vec<Choice>,
    /// The selects, phis and conditions that have been taken apart.
    split: SmallVec<[InstId; MAX_SPLITS]>,
    lemmas: Vec<Lemma>,
    /// The headers of the loops that lemmas have been sought for.
    studied: SmallVec<[BlockId; 2]>,
    may_induce: bool,
    eliminations: usize,
}

impl Search {
    /// Those of the `wanted` answers that `question` surely does not have.
    fn rule_out(&mut self, cx: &mut Context<'_>, question: Question, wanted: Answers) -> Answers {
        let mut model = Model::new(cx, &self.choices);
        let Some(cases) = question.cases(&mut model) else { return NEITHER };
        model.add_conditions();
        induction::add_lemmas(&mut model, &self.lemmas);
        let Model { system, members, .. } = model;
        let mut paid = || {
            self.eliminations += 1;
            self.eliminations <= MAX_ELIMINATIONS && cx.spend(STEPS_PER_ELIMINATION)
        };
        let ruled_out = [0, 1].map(|answer| {
            wanted[answer] && cases[answer].iter().all(|case| system.rules_out(case, &mut paid))
        });
        if ruled_out != NEITHER || self.eliminations > MAX_ELIMINATIONS {
            return ruled_out;
        }
        let members: SmallVec<[InstId; 16]> =
            members.iter().filter_map(|member| member.value.as_inst()).collect();
        let known = (self.lemmas.len(), self.studied.len());
        let ruled_out = if self.may_induce && self.study_loop(cx, question, &members) {
            self.rule_out(cx, question, wanted)
        } else {
            self.rule_out_by_cases(cx, question, wanted, &members)
        };
        self.lemmas.truncate(known.0);
        self.studied.truncate(known.1);
        ruled_out
    }

    /// Takes the first of `members` that has cases apart.
    fn rule_out_by_cases(
        &mut self,
        cx: &mut Context<'_>,
        question: Question,
        mut wanted: Answers,
        members: &[InstId],
    ) -> Answers {
        let is_open = |&&inst: &&InstId| {
            !self.split.contains(&inst) && !self.choices.iter().any(|choice| choice.0 == inst)
        };
        let found =
            members.iter().filter(is_open).find_map(|&inst| Some((inst, case_count(cx, inst)?)));
        let Some((inst, count)) = found.filter(|_| self.split.len() < MAX_SPLITS) else {
            return NEITHER;
        };
        self.split.push(inst);
        for case in 0..count {
            let chosen = self.choices.len();
            wanted = cx.scoped(|cx| match self.enter_case(cx, inst, case) {
                Ok(()) => self.rule_out(cx, question, wanted),
                Err(conditions::Contradiction) => wanted,
            });
            self.choices.truncate(chosen);
            if wanted == NEITHER {
                break;
            }
        }
        self.split.pop();
        wanted
    }

    /// Supposes case number `case` of `inst`. The phis of one block all take the same edge.
    fn enter_case(
        &mut self,
        cx: &mut Context<'_>,
        inst: InstId,
        case: usize,
    ) -> conditions::Learnt {
        let (function, op) = (cx.function, cx.function.op(inst));
        match op.opcode {
            Opcode::Select => {
                self.choices.push((inst, op.operands[1 + case]));
                conditions::suppose(cx, op.operands[0], case == 0)
            }
            Opcode::Phi => {
                let (from, to) = (function.blocks_of(inst)[case], function[inst].block);
                if !edges::takes_edge(cx, from, to) {
                    return Err(conditions::Contradiction);
                }
                self.choices.push((inst, op.operands[case]));
                let others = function.phis(to).take(induction::MAX_PHIS).filter(|&phi| phi != inst);
                self.choices
                    .extend(others.filter_map(|phi| Some((phi, cx.incoming_from(phi, from)?))));
                conditions::assume_path_where(cx, from, to, |_, _| true)
            }
            _ => conditions::suppose(cx, inst.into(), case == 0),
        }
    }
}

/// How many cases `inst` has, if it is a select, a comparison, or a phi outside a loop's header.
fn case_count(cx: &Context<'_>, inst: InstId) -> Option<usize> {
    let (op, block) = (cx.function.op(inst), cx.function[inst].block);
    match op.opcode {
        Opcode::Select => Some(2),
        Opcode::ICmp(_) if op.ty == TypeId::BOOL => Some(2),
        Opcode::Phi if cx.flow().is_reachable(block) && !cx.flow().has_back_edge(block) => {
            Some(op.operands.len()).filter(|count| (1..=MAX_INCOMING).contains(count))
        }
        _ => None,
    }
}
