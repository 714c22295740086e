//! What it says of the values tested on the way that control takes an edge, or a path of them.

use smallvec::SmallVec;

use super::cache::Scope;
use super::domain::IntFacts;
use super::facts::FactId;
use super::readers::Moment;
use super::{Analysis, Contradiction, Learnt};
use crate::ir::{BlockId, InstId, IntPredicate, Opcode, Signedness, Value};
use crate::num::Int;

/// How many blocks up from an edge its conditions are gathered.
const MAX_PATH: usize = 8;
/// A `switch` with more cases than this burns fuel.
const FREE_CASES: usize = 12;

impl Analysis<'_> {
    /// Whether the condition at the end of `block` could change an answer at `moment` or later.
    #[inline(always)]
    pub(super) fn branch_matters_from(&self, block: BlockId, moment: Moment) -> bool {
        self.tested_by(block).is_some_and(|tested| self.matters_from(tested, moment))
    }

    /// The value that the `br` or `switch` at the end of `block` tests.
    #[inline]
    pub(crate) fn tested_by(&self, block: BlockId) -> Option<Value> {
        let test = self
            .function
            .terminator(block)
            .filter(|&test| matches!(self.function[test].opcode, Opcode::Br | Opcode::Switch))?;
        self.function.operands(test).first().copied()
    }

    /// As [`Self::assume_edge`], in a new scope. If the edge cannot be taken, nothing is assumed.
    pub(super) fn try_edge(&mut self, from: BlockId, to: BlockId) -> Option<Scope> {
        let scope = self.open_scope();
        self.assume_edge(from, to).inspect_err(|_| self.close_scope(scope)).ok().map(|()| scope)
    }

    /// Takes control to pass from `from` to `to`.
    fn assume_edge(&mut self, from: BlockId, to: BlockId) -> Learnt {
        let Some(terminator) = self.function.terminator(from) else { return Ok(()) };
        let op = self.function.op(terminator);
        match (op.opcode, op.operands, self.function.blocks_of(terminator)) {
            (Opcode::Br, &[condition], &[yes, no]) if yes != no => {
                self.assume(condition, to == yes)
            }
            (Opcode::Switch, &[value, ..], &[default, ..]) if default == to => {
                self.assume_default(value, terminator)
            }
            (Opcode::Switch, &[value, ..], _) => {
                let cases = self.flow().edges_between(from, to);
                if cases.len() > FREE_CASES && !self.spend(cases.len()) {
                    return Ok(());
                }
                let (known, mut possible) = (self.int_fact(value), None);
                for edge in cases {
                    let case = self
                        .int_fact(op.operands[self.flow().edges(edge..edge + 1)[0].slot as usize]);
                    let case = self.state.facts.meet(case, known);
                    possible = Some(self.state.facts.join(possible.unwrap_or(case), case));
                }
                possible.map_or(Ok(()), |possible| self.learn(value, possible))
            }
            _ => Ok(()),
        }
    }

    /// Takes `value` to be none of the cases that `switch` sends elsewhere than its default.
    fn assume_default(&mut self, value: Value, switch: InstId) -> Learnt {
        let (operands, targets) = (self.function.operands(switch), self.function.blocks_of(switch));
        if value.is_const() || operands.len() > FREE_CASES && !self.spend(operands.len()) {
            return Ok(());
        }
        let mut excluded = Vec::new();
        for (&case, _) in operands.iter().zip(targets).filter(|(_, target)| **target != targets[0])
        {
            self.relate(IntPredicate::Ne, value, case)?;
            excluded.extend(self.as_int(case).cloned());
        }
        // A range loses only its ends, so the cases are taken off in both directions.
        excluded.sort_by(|a, b| a.compare(b, Signedness::Unsigned));
        let without = |facts: IntFacts, case: &Int| {
            facts.satisfying(IntPredicate::Ne, &IntFacts::constant(case.clone()))
        };
        let facts =
            excluded.iter().chain(excluded.iter().rev()).fold(self.int_facts(value), without);
        let fact = self.state.facts.of_int(facts);
        self.learn(value, fact)
    }

    /// As [`Self::assume_path_where`], for the conditions that test one of `values` directly.
    pub(crate) fn assume_path_on(
        &mut self,
        from: BlockId,
        to: BlockId,
        values: &[Value],
    ) -> Learnt {
        let is_named = |value: &Value| !value.is_const() && values.contains(value);
        if !values.iter().any(is_named) {
            return Ok(());
        }
        self.assume_path_where(from, to, |this, tested| {
            is_named(&tested)
                || this.def(tested).is_some_and(|test| test.operands.iter().any(is_named))
        })
    }

    /// Takes control to have come to `to` by way of `from`: the edge's own condition, and those that
    /// hold in `from` but not already in the immediate dominator of `to`, if they are `wanted`.
    pub(super) fn assume_path_where(
        &mut self,
        from: BlockId,
        to: BlockId,
        wanted: impl Fn(&Self, Value) -> bool,
    ) -> Learnt {
        let mut path = SmallVec::<[(BlockId, BlockId); MAX_PATH]>::new();
        path.push((from, to));
        let mut block = Some(from);
        for _ in 1..MAX_PATH {
            let Some(at) = block.filter(|&at| !self.flow().dominates(at, to)) else { break };
            path.extend(self.flow().only_entry(at).map(|entry| (entry, at)));
            block = self.flow().dominator(at);
        }
        path.into_iter().rev().try_for_each(|(from, to)| match self.tested_by(from) {
            Some(tested) if wanted(self, tested) => self.assume_edge(from, to),
            _ => Ok(()),
        })
    }

    /// Moves to the end of the edge from `from` to `to`, a block that dominates the current place,
    /// until the scope closes. The arms of its phis may be asked about there.
    pub(crate) fn step_back(&mut self, from: BlockId, to: BlockId) {
        if self.flow().is_back_edge(from, to) {
            self.isolate();
        }
    }

    /// Whether the value of `phi` may tell which way control came: at most one arm is variable.
    pub(super) fn may_tell_path(&self, phi: InstId) -> bool {
        let arms = self.function.operands(phi);
        arms.len() <= MAX_PATH && arms.iter().filter(|arm| !arm.is_const()).count() <= 1
    }

    /// If only one arm of `phi` can give `result`, control came by that arm's edge.
    pub(super) fn learn_arrival(&mut self, phi: InstId, result: FactId) -> Learnt {
        let (function, block) = (self.function, self.function[phi].block);
        let arms = function.operands(phi);
        // In a loop's header, the arms and their conditions may belong to an earlier trip.
        if arms.len() > MAX_PATH
            || self.state.place.some_lanes
            || !self.flow().is_reachable(block)
            || self.flow().has_back_edge(block)
        {
            return Ok(());
        }
        let mut only = None;
        for (&arm, &from) in arms.iter().zip(function.blocks_of(phi)) {
            let excluded = arm.is_const() && self.excludes(arm, result);
            if !excluded && self.takes_edge(from, block) && only.replace((arm, from)).is_some() {
                return Ok(());
            }
        }
        let (arm, from) = only.ok_or(Contradiction)?;
        let arrive = |this: &mut Self| {
            let now = this.now();
            this.assume_path_where(from, block, |this, tested| this.matters_from(tested, now))?;
            this.int_fact(arm);
            this.learn(arm, result)
        };
        self.nested(arrive).unwrap_or(Ok(()))
    }
}
