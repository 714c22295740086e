//! Applies an operation to each arm of a select, or each incoming value of a phi, to see whether
//! the results agree: LLVM's `threadBinOpOverSelect` and `threadBinOpOverPHI`.

use smallvec::SmallVec;

use super::{Query, reason};
use crate::analysis::Asker;
use crate::ir::{InstId, Op, Opcode, Value};

/// A phi with more incoming values than this is charged to the budget.
const FREE_INCOMING: usize = 8;
/// How many of them can be glanced at for one step of the budget.
const INCOMING_PER_GLANCE: usize = 64;

impl Query<'_> {
    #[inline(always)]
    pub(super) fn thread(&mut self, op: Op<'_>) -> Option<Value> {
        use Opcode::{Add, Phi, Select, Sub, Xor};
        let is_choice = |&operand: &Value| matches!(self.opcode(operand), Some(Select | Phi));
        // Unequal arms stay unequal under an invertible operator.
        let applies = (op.opcode.is_compare() || op.opcode.is_int_binary())
            && !matches!(op.opcode, Add | Sub | Xor)
            && op.operands.iter().any(is_choice);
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
                    self.supposing(condition, chosen, |this| {
                        this.analysis.op_facts(op.on(&operands(arm)), None)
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
        // Even a glance at the incoming values, made for each user, would be quadratic.
        if !self.analysis.spend(count / INCOMING_PER_GLANCE) {
            return None;
        }
        let partner = self.as_phi(other).filter(|&partner| {
            function[partner].block == block
                && function.blocks_of(partner) == function.blocks_of(phi)
        });
        // Anything defined later may be a different value each time that the phi is.
        if partner.is_none() && !self.analysis.is_available_in(other, block)
            || !self.analysis.flow().is_reachable(block)
        {
            return None;
        }
        if count > FREE_INCOMING && !self.analysis.spend(count) {
            return None;
        }
        // One incoming value that does not simplify ends the search, so the cheapest come first.
        let rank = |(entry, &value): (usize, &Value)| {
            let cost: u8 = match self.opcode(value) {
                None => 0,
                Some(Opcode::Parameter | Opcode::Load | Opcode::Call) => 1,
                Some(Opcode::Phi | Opcode::Select) => 3,
                Some(_) => 2,
            };
            let comes_round = cost > 0
                && self.analysis.flow().is_back_edge(function.blocks_of(phi)[entry], block);
            (cost + 4 * u8::from(comes_round), entry)
        };
        let mut entries: SmallVec<[_; FREE_INCOMING]> =
            function.operands(phi).iter().enumerate().map(rank).collect();
        entries.sort_by_key(|entry| entry.0);
        let mut common = None;
        for (_, entry) in entries {
            let (value, from) = (function.operands(phi)[entry], function.blocks_of(phi)[entry]);
            if value == phi.into() && partner.is_none() || !self.analysis.takes_edge(from, block) {
                continue;
            }
            let other = partner.map_or(other, |partner| function.operands(partner)[entry]);
            let operands = if position == 0 { [value, other] } else { [other, value] };
            let Some(answer) = self.on_arrival(phi, entry, op.on(&operands)) else { continue };
            if *common.get_or_insert(answer?) != answer?
                || !self.analysis.is_available_in(answer?, block)
            {
                return None;
            }
        }
        common
    }

    /// What `op` simplifies to as control arrives by `phi`'s `entry`, or `None` if it never does.
    fn on_arrival(&mut self, phi: InstId, entry: usize, op: Op<'_>) -> Option<Option<Value>> {
        let (from, to) = (self.function.blocks_of(phi)[entry], self.function[phi].block);
        let tested = if op.opcode.is_compare() { op.operands } else { &[] };
        self.on_edge(from, to, tested, |this| this.made_up(op))
    }
}
