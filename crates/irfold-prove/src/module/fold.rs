//! Checks the folds of a run one by one, each on a slice that grows until it decides.

use foldhash::{HashMap, HashSet};
use irfold::{Block, Function, Instruction, Opcode, Value};

use super::flow::Flow;
use super::outline::{BlockOutline, Outline};
use super::plan::REACHES;
use super::slice::Slice;
use crate::model::{Undef, decide};
use crate::{Error, Prover, Verdict};

/// Finding the flow afresh for each branch that becomes constant would be quadratic. So a function
/// may visit only this many blocks and edges for that, and so many more for each of its folds.
const PRUNING_STEPS: usize = 1 << 19;
const PRUNING_STEPS_PER_FOLD: usize = 64;

/// Checks the folds of one function, in the order that they were made.
pub struct FoldChecker<'m> {
    pub(super) function: Function<'m>,
    replacements: HashMap<Value<'m>, Value<'m>>,
    pub(super) outline: Outline<'m>,
    /// Without the edges that constant branches never take, as of the last pruning. An edge too
    /// many can only make a proof fail.
    pub(super) flow: Flow<'m>,
    /// Whether a branch has become constant since then.
    is_pruning_due: bool,
    /// The steps that one pruning takes, and those that are left for it.
    pruning_cost: usize,
    pruning_steps: usize,
    /// The values that branches test.
    tested: HashSet<Value<'m>>,
}

impl std::fmt::Debug for FoldChecker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FoldChecker").field("function", &self.function).finish_non_exhaustive()
    }
}

impl<'m> FoldChecker<'m> {
    /// A checker for `function`, with no fold made yet.
    pub fn new(function: Function<'m>) -> Self {
        let outline = Outline::new(function);
        Self {
            function,
            replacements: HashMap::default(),
            flow: Flow::new(function, Block::successors),
            is_pruning_due: true,
            pruning_cost: function.blocks().map(|block| 1 + block.successors().len()).sum(),
            pruning_steps: PRUNING_STEPS,
            tested: outline.blocks.values().filter_map(|block| block.tested).collect(),
            outline,
        }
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
        let is_own = match replacement.as_instruction() {
            Some(definition) => definition.block().function() == self.function,
            None => {
                replacement.as_constant().is_some() || self.outline.params.contains(&replacement)
            }
        };
        if !is_own
            || instruction.block().function() != self.function
            || instruction.ty() != replacement.ty()
        {
            return Ok(Verdict::Unknown("this is not a fold of this function".into()));
        }
        self.pruning_steps += PRUNING_STEPS_PER_FOLD;
        self.prune();
        let mut verdict = self.decide(prover, instruction, replacement)?;
        // A GEP may be folded by what its index was. That it refines the input is all that counts.
        if verdict != Verdict::Proved
            && instruction.opcode() == irfold::Opcode::GetElementPtr
            && let [_, index] = instruction.operands()[..]
            && let Some(new_index) = self.replacements.remove(&index)
        {
            let with_old_index = self.decide(prover, instruction, replacement);
            self.replacements.insert(index, new_index);
            if with_old_index? == Verdict::Proved {
                verdict = Verdict::Proved;
            }
        }
        if replacement != instruction.into() {
            self.replacements.insert(instruction.into(), replacement);
        }
        if self.tested.contains(&instruction.into()) {
            self.tested.insert(replacement);
            self.is_pruning_due |= replacement.as_constant().is_some();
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
        let index = |instruction| self.outline.positions[&instruction].index;
        definition.opcode() == Opcode::Phi || index(definition) < index(instruction)
    }

    /// What `value` has become.
    pub(super) fn resolve(&self, mut value: Value<'m>) -> Value<'m> {
        while let Some(&next) = self.replacements.get(&value) {
            value = next;
        }
        value
    }

    /// Takes the edges that are never taken out of the flow, if that is due and can be afforded.
    fn prune(&mut self) {
        if !self.is_pruning_due || self.pruning_steps < self.pruning_cost {
            return;
        }
        self.pruning_steps -= self.pruning_cost;
        self.is_pruning_due = false;
        self.flow = Flow::new(self.function, |block| {
            let BlockOutline { terminator, tested, .. } = self.outline.blocks[&block];
            let known = tested.and_then(|value| self.resolve(value).as_constant()?.as_int());
            let successors = block.successors();
            let Some(known) = known else { return successors };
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
}
