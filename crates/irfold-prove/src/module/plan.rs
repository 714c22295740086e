//! Chooses the part of a function that the proof of one fold looks at.

use std::collections::VecDeque;

use foldhash::HashSet;
use irfold::{Instruction, Intrinsic, Opcode, Value};

use super::encoder::{is_pure, returned, uses};
use super::fold::FoldChecker;
use super::outline::FactKind;

/// How much of the function a slice takes in.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// How many operands deep it goes from the fold, and from each condition.
    depth: usize,
    condition_depth: usize,
    /// The same from each precondition. Only the deeper slices ask what loads, stores and calls imply.
    precondition_depth: Option<usize>,
    /// How many times it looks for facts about the values that it has so far.
    rounds: usize,
    /// Whether it takes in every fact and every path, relevant or not.
    pub(super) everything: bool,
}

pub(super) const REACHES: [Reach; 7] = {
    const fn reach(
        depth: usize,
        condition_depth: usize,
        precondition_depth: Option<usize>,
        rounds: usize,
    ) -> Reach {
        Reach { depth, condition_depth, precondition_depth, rounds, everything: false }
    }
    [
        reach(1, 0, None, 0),
        reach(2, 0, None, 0),
        reach(2, 2, None, 1),
        reach(4, 3, Some(0), 1),
        reach(7, 4, Some(0), 2),
        reach(16, 6, Some(3), 3),
        Reach { everything: true, ..reach(MAX_VALUES, MAX_VALUES, Some(MAX_VALUES), 1) },
    ]
};

/// Limits on one slice: its instructions, its facts, and the blocks searched for facts.
const MAX_VALUES: usize = 160;
const MAX_FACTS: usize = 48;
pub(super) const MAX_BLOCKS: usize = 600;
/// How many facts of one kind are considered in each direction from the fold.
const MAX_CANDIDATES: usize = 1024;

/// The part of a function that a proof looks at.
#[derive(Default, PartialEq)]
pub(super) struct Plan<'m> {
    /// The instructions whose definitions count. Other values are unknown.
    pub(super) open: HashSet<Value<'m>>,
    /// Those, and their operands.
    mentioned: HashSet<Value<'m>>,
    /// The blocks with several predecessors whose way in counts.
    pub(super) joins: Vec<usize>,
    /// The later blocks that control surely goes on to from the fold, in order.
    pub(super) ahead: Vec<usize>,
    /// The branches whose conditions count, and the instructions that have run without undefined
    /// behaviour, or surely will run.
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
            // Every way to the fold goes through earlier blocks, or else round a loop.
            let joins = (0..=block).take(MAX_BLOCKS).filter(|&join| {
                self.flow.predecessors[join].len() > 1 && !plan.joins.contains(&join)
            });
            plan.joins.extend(joins.collect::<Vec<_>>());
            plan.is_complete &= block < MAX_BLOCKS;
        }
        if reach.rounds > 0 {
            plan.ahead = self.blocks_ahead(instruction, block).take(MAX_BLOCKS).collect();
            plan.is_complete &= plan.ahead.len() < MAX_BLOCKS;
        }
        for _ in 0..reach.rounds {
            self.add_facts(&mut plan, instruction, block, reach);
        }
        plan
    }

    /// Takes in the facts that bear on what `plan` has so far, and the definitions behind them.
    fn add_facts(&self, plan: &mut Plan<'m>, folded: Instruction<'m>, block: usize, reach: Reach) {
        let behind = self.blocks_behind(plan, block);
        let mut found = Vec::new();
        let kinds = [
            (FactKind::Condition, Some(reach.condition_depth)),
            (FactKind::Precondition, reach.precondition_depth),
        ];
        for (kind, depth) in kinds {
            let Some(depth) = depth else { continue };
            for fact in self.facts_near(folded, &behind, &plan.ahead, kind) {
                let Some(subjects) = self.outline.subjects(fact) else {
                    plan.is_complete = false;
                    continue;
                };
                let relevant = reach.everything
                    || subjects.iter().any(|&subject| self.mentions(plan, subject, depth))
                    || reach.depth > 2 && self.leads_to_join(plan, fact);
                if !relevant || plan.facts.contains(&fact) {
                    continue;
                } else if plan.facts.len() == MAX_FACTS {
                    plan.is_complete = false;
                    break;
                }
                plan.facts.push(fact);
                found.push((subjects, depth));
            }
        }
        for (subjects, depth) in found {
            self.open(plan, subjects, depth, None);
        }
    }

    /// Whether `fact` is a branch straight to one of the plan's joins.
    fn leads_to_join(&self, plan: &Plan<'m>, fact: Instruction<'m>) -> bool {
        let from = self.outline.tested_by(fact).and_then(|_| self.flow.number(fact.block()));
        from.is_some_and(|from| {
            plan.joins.iter().any(|&join| self.flow.predecessors[join].binary_search(&from).is_ok())
        })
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
            // The first value to be opened is the fold's own.
            if self.outline.wide.contains(&instruction) && !plan.open.is_empty() {
                continue;
            }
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
            let step = pointer.as_instruction().filter(|step| {
                matches!(step.opcode(), Opcode::GetElementPtr | Opcode::BitCast)
                    && !self.outline.wide.contains(step)
            })?;
            Some(self.resolve(step.operands()[0]))
        };
        std::iter::successors(Some(self.resolve(pointer)), base)
            .take(16)
            .any(|base| base.as_constant().is_some())
    }

    /// Whether `value` is computed, in at most `depth` steps, from a value that `plan` mentions.
    fn mentions(&self, plan: &Plan<'m>, value: Value<'m>, depth: usize) -> bool {
        let value = self.resolve(value);
        let definition = value.as_instruction().filter(|&definition| {
            depth > 0 && is_pure(definition) && !self.outline.wide.contains(&definition)
        });
        plan.mentioned.contains(&value)
            || definition.is_some_and(|definition| {
                definition
                    .operands()
                    .into_iter()
                    .take(3)
                    .any(|operand| self.mentions(plan, operand, depth - 1))
            })
    }

    /// The other blocks on the way to `block` and to each join, nearest first.
    fn blocks_behind(&self, plan: &mut Plan<'m>, block: usize) -> Vec<usize> {
        let flow = &self.flow;
        let ways = plan.joins.iter().flat_map(|&join| {
            let way = move |&from| {
                flow.chain(from).take_while(move |&above| above >= flow.dominator[join])
            };
            flow.predecessors[join].iter().flat_map(way)
        });
        let mut blocks: Vec<_> =
            flow.chain(block).take(MAX_BLOCKS).chain(ways.take(MAX_BLOCKS)).collect();
        plan.is_complete &= blocks.len() < MAX_BLOCKS;
        let mut seen = HashSet::from_iter([block]);
        blocks.retain(|&block| seen.insert(block));
        blocks
    }

    /// The blocks that control surely enters after `folded`, which is in `block`, up to a back edge.
    fn blocks_ahead(&self, folded: Instruction<'m>, block: usize) -> impl Iterator<Item = usize> {
        let next = move |&from: &usize| {
            let outline = &self.outline.blocks[&self.flow.blocks[from]];
            let stops = |instruction| self.outline.positions[&instruction].stops;
            let jumps = outline.terminator.opcode() == Opcode::Br && outline.tested.is_none();
            let passed = if from == block { stops(folded) } else { 0 };
            (jumps && stops(outline.terminator) == passed).then_some(())?;
            self.flow.number(self.flow.blocks[from].successors()[0]).filter(|&to| to > from)
        };
        std::iter::successors(Some(block), next).skip(1)
    }

    /// The facts of one kind that come before `folded` and then those after it, nearest first.
    fn facts_near(
        &self,
        folded: Instruction<'m>,
        behind: &[usize],
        ahead: &[usize],
        kind: FactKind,
    ) -> Vec<Instruction<'m>> {
        let index = |instruction| self.outline.positions[&instruction].index;
        let own = self.outline.facts(folded.block(), kind);
        let (before, after) =
            own.split_at(own.partition_point(|&fact| index(fact) < index(folded)));
        let facts = |&block: &usize| self.outline.facts(self.flow.blocks[block], kind);
        let earlier =
            before.iter().rev().chain(behind.iter().flat_map(|block| facts(block).iter().rev()));
        // A guard that is yet to run may fail, which is no undefined behaviour.
        let later = (after.iter().chain(ahead.iter().flat_map(facts)).take(MAX_CANDIDATES)).filter(
            |fact| **fact != folded && fact.opcode() != Opcode::Intrinsic(Intrinsic::Guard),
        );
        earlier.take(MAX_CANDIDATES).chain(later).copied().collect()
    }
}
