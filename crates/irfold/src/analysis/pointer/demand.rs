//! The pointers whose addresses are worth knowing about.
//!
//! Alignment and not being null decide a test for equality or against a constant, and what a mask
//! leaves. A pointer that reaches none of these needs no facts, and finding them for its phis would
//! cost a trip round each loop. This limits the analysis's reach, and is no shortcut.

use crate::analysis::context::Context;
use crate::ir::{Function, InstId, Intrinsic, Opcode, Table, Value};

#[derive(Debug, Default)]
pub(crate) struct Demand {
    /// If not, every address is wanted.
    is_limited: bool,
    /// Empty until the first question.
    wanted: Table<InstId, bool>,
    pending: Vec<Value>,
}

impl Demand {
    pub(crate) fn reset(&mut self) {
        self.is_limited = false;
        self.wanted.clear();
    }

    /// Promises that only the function's own instructions are asked about.
    pub(crate) fn limit(&mut self) {
        self.is_limited = true;
    }

    #[cold]
    fn compute(&mut self, function: &Function) {
        use Opcode::*;
        self.wanted.reset(function.len(), false);
        for inst in function.ids() {
            let has_constant = || function.operands(inst).iter().any(|operand| operand.is_const());
            let reads_address = match function[inst].opcode {
                ICmp(predicate) => predicate.is_equality() || has_constant(),
                And | Trunc | URem | Intrinsic(self::Intrinsic::PtrMask) => true,
                _ => false,
            };
            if reads_address {
                self.want(function, function.operands(inst));
            }
        }
        while let Some(inst) = self.pending.pop().and_then(Value::as_inst) {
            self.want(function, function.operands(inst));
        }
    }

    /// Marks those of `values` that pass an address on.
    #[inline(always)]
    fn want(&mut self, function: &Function, values: &[Value]) {
        use Opcode::*;
        for inst in values.iter().filter_map(|value| value.as_inst()) {
            let passes_on = matches!(
                function[inst].opcode,
                Phi | Select
                    | Freeze
                    | GetElementPtr
                    | BitCast
                    | PtrToInt
                    | PtrToAddr
                    | Intrinsic(_)
            );
            if passes_on && !std::mem::replace(&mut self.wanted[inst], true) {
                self.pending.push(inst.into());
            }
        }
    }
}

/// Whether a fold may have a use for the facts about `phi`, which is a pointer.
#[inline]
pub(crate) fn is_address_wanted(cx: &mut Context<'_>, phi: InstId) -> bool {
    let demand = &mut cx.state.demand;
    if demand.is_limited && demand.wanted.len() == 0 {
        demand.compute(cx.code.function);
    }
    !demand.is_limited || demand.wanted[phi]
}
