//! Checks the folds of a run one by one, each on a slice that grows until it decides.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use irfold::{Block, Function, Instruction, Intrinsic, Opcode, Value};

use super::encoder::{is_pure, returned, uses};
use super::flow::Flow;
use super::slice::Slice;
use crate::model::{Undef, decide};
use crate::{Error, Prover, Verdict};

/// How much of the function a slice takes in.
#[derive(Clone, Copy)]
struct Reach {
    /// How many operands deep it goes from the fold, and from each fact.
    depth: usize,
    fact_depth: usize,
    /// How many times it looks for facts about the values that it has so far.
    rounds: usize,
    /// Whether it takes in every fact and every path, relevant or not.
    everything: bool,
}

const REACHES: [Reach; 7] = {
    const fn reach(depth: usize, fact_depth: usize, rounds: usize) -> Reach {
        Reach { depth, fact_depth, rounds, everything: false }
    }
    [
        reach(1, 0, 0),
        reach(2, 0, 0),
        reach(2, 2, 1),
        reach(4, 3, 1),
        reach(7, 4, 2),
        reach(16, 6, 3),
        Reach { everything: true, ..reach(MAX_VALUES, MAX_VALUES, 1) },
    ]
};

/// Limits on one slice: its instructions, its facts, and the blocks searched for facts.
const MAX_VALUES: usize = 160;
const MAX_FACTS: usize = 48;
const MAX_BLOCKS: usize = 600;

/// Checks the folds of one function, in the order that they were made.
pub struct FoldChecker<'m> {
    pub(super) function: Function<'m>,
    replacements: HashMap<Value<'m>, Value<'m>>,
    /// Without the edges that a constant branch never takes.
    pub(super) flow: Flow<'m>,
    /// The values that branches test.
    tested: HashSet<Value<'m>>,
    pub(super) terminators: HashMap<Block<'m>, Instruction<'m>>,
}

/// The part of a function that a proof looks at.
#[derive(Default, PartialEq)]
pub(super) struct Plan<'m> {
    /// The instructions whose definitions count. Other values are unknown.
    pub(super) open: HashSet<Value<'m>>,
    /// Those, and their operands.
    mentioned: HashSet<Value<'m>>,
    /// The blocks with several predecessors whose way in counts.
    pub(super) joins: Vec<usize>,
    /// The branches whose conditions count, and the instructions known to have run without
    /// undefined behaviour.
    pub(super) facts: Vec<Instruction<'m>>,
    /// Whether no fact was left out.
    pub(super) is_complete: bool,
}

impl std::fmt::Debug for FoldChecker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FoldChecker").field("function", &self.function).finish_non_exhaustive()
    }
}

impl<'m> FoldChecker<'m> {
    /// A checker for `function`, with no fold made yet.
    pub fn new(function: Function<'m>) -> Self {
        let last = |block: Block<'m>| Some((block, block.instructions().last()?));
        let terminators: HashMap<_, _> = function.blocks().filter_map(last).collect();
        let tested = terminators.values().filter_map(|&terminator| tested(terminator)).collect();
        let flow = Flow::new(function, Block::successors);
        let mut checker =
            Self { function, replacements: HashMap::default(), flow, tested, terminators };
        checker.prune();
        checker
    }

    /// Checks that `replacement` refines `instruction` wherever that runs, and then takes the fold
    /// as made. [`Function::folds`] lists the folds of a run.
    ///
    /// # Errors
    ///
    /// The proof needs z3, which cannot be run.
    pub fn check(
        &mut self,
        prover: &mut Prover,
        instruction: Instruction<'m>,
        replacement: Value<'m>,
    ) -> Result<Verdict, Error> {
        let replacement = self.resolve(replacement);
        if instruction.block().function() != self.function || instruction.ty() != replacement.ty() {
            return Ok(Verdict::Unknown("this is not a fold of this function".into()));
        }
        let verdict = self.decide(prover, instruction, replacement)?;
        if replacement != instruction.into() {
            self.replacements.insert(instruction.into(), replacement);
        }
        if self.tested.contains(&instruction.into()) {
            self.tested.insert(replacement);
            if replacement.as_constant().is_some() {
                self.prune();
            }
        }
        Ok(verdict)
    }

    fn decide(
        &self,
        prover: &mut Prover,
        instruction: Instruction<'m>,
        replacement: Value<'m>,
    ) -> Result<Verdict, Error> {
        let Some(block) = self.flow.number(instruction.block()) else { return Ok(Verdict::Proved) };
        if !self.is_available(replacement, instruction, block) {
            let difference = format!("{replacement} is not defined on every path to the fold");
            return Ok(Verdict::Refuted(crate::Counterexample { inputs: Vec::new(), difference }));
        }
        let (mut verdict, mut last, mut timeouts) = (Verdict::Proved, None, 0);
        for reach in REACHES {
            let plan = self.plan(instruction, replacement, block, reach);
            // A slice that takes in everything serves to refute, which only a complete one can.
            if last.as_ref() == Some(&plan) || reach.everything && !plan.is_complete {
                continue;
            }
            let slice = Slice { checker: self, plan: &plan, instruction, replacement, block };
            verdict = decide(&mut prover.solver, super::EFFORT, &slice, Undef::Possible)?;
            match &verdict {
                Verdict::Unknown(reason) => {
                    timeouts += usize::from(reason == Verdict::OUT_OF_EFFORT)
                }
                _ => break,
            }
            if timeouts == 2 {
                break;
            }
            last = Some(plan);
        }
        Ok(verdict)
    }

    /// Whether `value` is defined before `instruction`, which is in `block`.
    fn is_available(&self, value: Value<'m>, instruction: Instruction<'m>, block: usize) -> bool {
        let Some(definition) = value.as_instruction() else { return true };
        if definition.block() != instruction.block() {
            return self
                .flow
                .number(definition.block())
                .is_some_and(|above| self.flow.dominates(above, block));
        }
        let mut earlier =
            instruction.block().instructions().take_while(|&other| other != instruction);
        definition.opcode() == Opcode::Phi || earlier.any(|other| other == definition)
    }

    /// What `value` has become.
    pub(super) fn resolve(&self, mut value: Value<'m>) -> Value<'m> {
        while let Some(&next) = self.replacements.get(&value) {
            value = next;
        }
        value
    }

    fn prune(&mut self) {
        self.flow = Flow::new(self.function, |block| {
            let (successors, terminator) =
                (block.successors(), self.terminators.get(&block).copied());
            let known = terminator
                .and_then(tested)
                .and_then(|value| self.resolve(value).as_constant()?.as_int());
            let (Some(terminator), Some(known)) = (terminator, known) else { return successors };
            let is_known = |case: &Value<'m>| {
                case.as_constant().and_then(|case| case.as_int()).as_ref() == Some(&known)
            };
            let taken = match terminator.opcode() {
                Opcode::Br => usize::from(known.is_zero()),
                _ => {
                    terminator.operands()[1..].iter().position(is_known).map_or(0, |case| case + 1)
                }
            };
            vec![successors[taken]]
        });
    }

    fn plan(
        &self,
        instruction: Instruction<'m>,
        replacement: Value<'m>,
        block: usize,
        reach: Reach,
    ) -> Plan<'m> {
        let mut plan = Plan { is_complete: reach.everything, ..Plan::default() };
        // A replacement is most often best left unknown, and it may be costly to look into.
        let hidden = (reach.depth <= 2).then_some(replacement);
        self.open(&mut plan, vec![instruction.into(), replacement], reach.depth, hidden);
        if reach.everything {
            plan.joins = (0..self.flow.blocks.len())
                .filter(|&join| self.flow.predecessors[join].len() > 1)
                .collect();
        }
        for _ in 0..reach.rounds {
            let mut found = Vec::new();
            for fact in self.facts_in_reach(&mut plan, instruction, block) {
                let operands = tested(fact).map_or_else(|| uses(fact), |value| vec![value]);
                let leads_to_join = || {
                    fact.opcode().is_terminator()
                        && (fact
                            .block()
                            .successors()
                            .into_iter()
                            .filter_map(|next| self.flow.number(next)))
                        .any(|next| plan.joins.contains(&next))
                };
                let depth =
                    if tested(fact).is_some() || is_assume(fact) { reach.fact_depth } else { 0 };
                let relevant = reach.everything
                    || operands.iter().any(|&operand| self.mentions(&plan, operand, depth))
                    || reach.depth > 2 && leads_to_join();
                // Only the deeper slices ask what loads, stores and calls imply.
                if !relevant || plan.facts.contains(&fact) || depth == 0 && reach.depth < 4 {
                    continue;
                } else if plan.facts.len() == MAX_FACTS {
                    plan.is_complete = false;
                    break;
                }
                plan.facts.push(fact);
                found.push((operands, depth));
            }
            for (operands, depth) in found {
                self.open(&mut plan, operands, depth, None);
            }
        }
        plan
    }

    /// Takes in the definitions of `roots`, to `depth`.
    fn open(
        &self,
        plan: &mut Plan<'m>,
        roots: Vec<Value<'m>>,
        depth: usize,
        hidden: Option<Value<'m>>,
    ) {
        let mut queue: VecDeque<_> = roots.into_iter().map(|root| (root, depth)).collect();
        let mut seen = HashSet::default();
        while let Some((value, depth)) = queue.pop_front() {
            let value = self.resolve(value);
            if value.as_constant().is_some() || !seen.insert(value) {
                continue;
            }
            plan.mentioned.insert(value);
            let is_wanted = depth > 0 && Some(value) != hidden && plan.open.len() < MAX_VALUES;
            let Some(instruction) = value.as_instruction().filter(|_| is_wanted) else { continue };
            let block = self.flow.number(instruction.block());
            match instruction.opcode() {
                Opcode::Phi => plan.joins.extend(block.filter(|block| !plan.joins.contains(block))),
                Opcode::Load if self.is_into_constant(instruction.operands()[0]) => {}
                Opcode::Call if returned(instruction).is_some() => {}
                _ if is_pure(instruction) => {}
                _ => continue,
            }
            plan.open.insert(value);
            queue.extend(uses(instruction).into_iter().map(|operand| (operand, depth - 1)));
        }
    }

    fn is_into_constant(&self, pointer: Value<'m>) -> bool {
        let base = |pointer: &Value<'m>| {
            let step = pointer
                .as_instruction()
                .filter(|step| matches!(step.opcode(), Opcode::GetElementPtr | Opcode::BitCast))?;
            Some(self.resolve(step.operands()[0]))
        };
        std::iter::successors(Some(self.resolve(pointer)), base)
            .take(16)
            .any(|base| base.as_constant().is_some())
    }

    /// Whether `value` is computed, in at most `depth` steps, from a value that `plan` mentions.
    fn mentions(&self, plan: &Plan<'m>, value: Value<'m>, depth: usize) -> bool {
        let value = self.resolve(value);
        let definition =
            value.as_instruction().filter(|&definition| depth > 0 && is_pure(definition));
        plan.mentioned.contains(&value)
            || definition.is_some_and(|definition| {
                definition
                    .operands()
                    .into_iter()
                    .take(3)
                    .any(|operand| self.mentions(plan, operand, depth - 1))
            })
    }

    /// The branches, assumes, accesses and calls on the way to `instruction` and to each join.
    fn facts_in_reach(
        &self,
        plan: &mut Plan<'m>,
        instruction: Instruction<'m>,
        block: usize,
    ) -> Vec<Instruction<'m>> {
        let flow = &self.flow;
        let ways = plan.joins.iter().flat_map(|&join| {
            let way = move |&from| {
                flow.chain(from).take_while(move |&above| above >= flow.dominator[join])
            };
            flow.predecessors[join].iter().flat_map(way)
        });
        let mut seen = HashSet::default();
        let blocks = flow.chain(block).take(MAX_BLOCKS).chain(ways.take(MAX_BLOCKS));
        let blocks: Vec<_> = blocks.filter(|&block| seen.insert(block)).collect();
        plan.is_complete &= blocks.len() < MAX_BLOCKS;
        let says_something = |fact: &Instruction<'m>| {
            let opcode = fact.opcode();
            *fact != instruction
                && (tested(*fact).is_some()
                    || is_assume(*fact)
                    || opcode.is_int_division()
                    || matches!(opcode, Opcode::Load | Opcode::Store | Opcode::Call))
        };
        blocks
            .into_iter()
            .flat_map(|block| flow.blocks[block].instructions().filter(says_something))
            .collect()
    }
}

/// The value that a conditional `br` or a `switch` tests.
pub(super) fn tested(terminator: Instruction<'_>) -> Option<Value<'_>> {
    matches!(terminator.opcode(), Opcode::Br | Opcode::Switch)
        .then(|| terminator.operands().first().copied())?
}

fn is_assume(instruction: Instruction<'_>) -> bool {
    instruction.opcode() == Opcode::Intrinsic(Intrinsic::Assume)
}
