//! Chooses the part of a function that the proof of one fold looks at.

use std::collections::VecDeque;

use foldhash::HashSet;
use irfold::{Instruction, Intrinsic, Opcode, Value};

use super::encoder::{is_pure, returned, uses};
use super::fold::{FoldChecker, tested};

/// How much of the function a slice takes in.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// How many operands deep it goes from the fold, and from each fact.
    depth: usize,
    fact_depth: usize,
    /// How many times it looks for facts about the values that it has so far.
    rounds: usize,
    /// Whether it takes in every fact and every path, relevant or not.
    pub(super) everything: bool,
}

pub(super) const REACHES: [Reach; 7] = {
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

impl<'m> FoldChecker<'m> {
    pub(super) fn plan(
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

fn is_assume(instruction: Instruction<'_>) -> bool {
    instruction.opcode() == Opcode::Intrinsic(Intrinsic::Assume)
}
