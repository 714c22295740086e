//! Applies an operation to each arm of a select or phi, in the hope that the results agree.

use smallvec::SmallVec;

use super::{Query, reason};
use crate::ir::{InstId, Op, Opcode, Value};

/// A phi with more arms than this burns fuel.
const FREE_ARMS: usize = 8;
/// How many arms can be glanced at for one step of fuel.
const ARMS_PER_GLANCE: usize = 64;

impl Query<'_> {
    #[inline(always)]
    pub(super) fn thread(&mut self, op: Op<'_>) -> Option<Value> {
        use Opcode::{Add, Phi, Select, Sub, Xor};
        let has_arms = |&operand: &Value| matches!(self.opcode(operand), Some(Select | Phi));
        // Unequal arms stay unequal under an invertible operator.
        let applies = (op.opcode.is_compare() || op.opcode.is_int_binary())
            && !matches!(op.opcode, Add | Sub | Xor)
            && op.operands.iter().any(has_arms);
        if applies { self.thread_either_operand(op) } else { None }
    }

    fn thread_either_operand(&mut self, op: Op<'_>) -> Option<Value> {
        (0..2).find_map(|position| match self.opcode(op.operands[position])? {
            Opcode::Select => {
                let answer = self.thread_over_select(op, position)?;
                self.because(&reason::OVER_SELECT, answer)
            }
            // Each further phi would multiply the work.
            Opcode::Phi if !self.is_threading_deeply() => {
                let answer = self.thread_over_phi(op, position)?;
                self.because(&reason::OVER_PHI, answer)
            }
            _ => None,
        })
    }

    fn thread_over_select(&mut self, op: Op<'_>, position: usize) -> Option<Value> {
        let select = op.operands[position];
        let &[condition, yes, no] = self.def(select)?.operands else { return None };
        let operands =
            |arm| if position == 0 { [arm, op.operands[1]] } else { [op.operands[0], arm] };
        let mut supposed = false;
        let mut on_arm = |arm, chosen| {
            self.made_up(op.on(&operands(arm))).or_else(|| {
                // Only a constant is taken from under the condition: that picks one value for any
                // undef, which the select and its condition would share.
                let known = op.opcode.is_compare().then(|| {
                    self.supposing(condition, chosen, |analysis| {
                        analysis.op_facts(op.on(&operands(arm)), None)
                    })
                })??;
                let known = known.as_constant()?.clone();
                supposed = true;
                Some(self.pool_mut().int(op.ty, known).into())
            })
        };
        let first = on_arm(yes, true);
        if first.is_none() && op.opcode.is_compare() {
            return None;
        }
        let answer = match (first, on_arm(no, false)) {
            (Some(a), Some(b)) if (a, b) == (yes, no) && op.ty == self.type_of(select) => {
                Some(select)
            }
            (Some(a), Some(b)) if a == b => Some(a),
            (Some(a), Some(b)) => self.made_up(Op::new(Opcode::Select, op.ty, &[condition, a, b])),
            // One arm may simplify to the very operation that the other would need.
            (Some(answer), None) => {
                self.is_instance(answer, op.on(&operands(no))).then_some(answer)
            }
            (None, Some(answer)) => {
                self.is_instance(answer, op.on(&operands(yes))).then_some(answer)
            }
            (None, None) => None,
        };
        answer.filter(|&answer| !supposed || self.stands_on(condition, answer))
    }

    /// Whether `value` is defined as `op`, with no flag that `op` lacks.
    fn is_instance(&self, value: Value, op: Op<'_>) -> bool {
        self.def(value).is_some_and(|def| {
            let swapped = op.opcode.commuted() == Some(def.opcode)
                && def.operands.iter().rev().eq(op.operands);
            op.flags.contains(def.flags)
                && (swapped || def.opcode == op.opcode && def.operands == op.operands)
        })
    }

    fn thread_over_phi(&mut self, op: Op<'_>, position: usize) -> Option<Value> {
        let (function, other) = (self.function, op.operands[1 - position]);
        let phi = self.as_phi(op.operands[position])?;
        let (block, count) = (function[phi].block, function.operands(phi).len());
        // Even a glance at the arms, made for each user, would be quadratic.
        if !self.spend(count / ARMS_PER_GLANCE) {
            return None;
        }
        let partner = self.as_phi(other).filter(|&partner| {
            function[partner].block == block
                && function.blocks_of(partner) == function.blocks_of(phi)
        });
        // Anything defined later may be a different value each time that the phi is.
        if partner.is_none() && !self.is_available_in(other, block)
            || !self.flow().is_reachable(block)
        {
            return None;
        }
        if self.facts_say_all(op, phi, other) {
            return None;
        }
        if count > FREE_ARMS && !self.spend(count) {
            return None;
        }
        // One arm that does not simplify ends the search, so the cheapest come first.
        let mut arms: SmallVec<[usize; FREE_ARMS]> = (0..count).collect();
        arms.sort_by_key(|&arm| {
            let cost = match self.opcode(function.operands(phi)[arm]) {
                None => 0,
                Some(Opcode::Parameter | Opcode::Load | Opcode::Call) => 1,
                Some(Opcode::Phi | Opcode::Select) => 3,
                Some(_) => 2,
            };
            (cost > 0 && self.flow().is_back_edge(function.blocks_of(phi)[arm], block), cost)
        });
        let mut common = None;
        for arm in arms {
            let (value, from) = (function.operands(phi)[arm], function.blocks_of(phi)[arm]);
            if value == phi.into() && partner.is_none() || !self.takes_edge(from, block) {
                continue;
            }
            let other = partner.map_or(other, |partner| function.operands(partner)[arm]);
            let operands = if position == 0 { [value, other] } else { [other, value] };
            let Some(answer) = self.on_arrival(phi, arm, op.on(&operands)) else { continue };
            if *common.get_or_insert(answer?) != answer? || !self.is_available_in(answer?, block) {
                return None;
            }
        }
        common
    }

    /// Whether the facts about `phi`, which join those of its arms, have already shown all that
    /// the arms could about `op` on it and `other`.
    fn facts_say_all(&mut self, op: Op<'_>, phi: InstId, other: Value) -> bool {
        let is_number = self.as_int(other).is_some() || self.is_zero(other);
        let is_ordering = matches!(op.opcode, Opcode::ICmp(predicate) if !predicate.is_equality());
        is_number
            && !matches!(op.opcode, Opcode::FCmp(_))
            && self.function.operands(phi).iter().any(|arm| !arm.is_const())
            && (is_ordering || self.facts(phi.into()).is_unknown())
    }

    /// What `op` simplifies to as control arrives by `phi`'s `arm`, or `None` if it never does.
    fn on_arrival(&mut self, phi: InstId, arm: usize, op: Op<'_>) -> Option<Option<Value>> {
        let (from, to) = (self.function.blocks_of(phi)[arm], self.function[phi].block);
        self.scoped(|this| {
            this.step_back(from, to);
            if op.opcode.is_compare() {
                this.assume_path_on(from, to, op.operands).ok()?;
            }
            Some(this.made_up(op))
        })
    }
}
