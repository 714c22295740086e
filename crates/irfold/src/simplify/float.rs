//! Folds on floats that are not patterns.

use super::{Query, reason};
use crate::analysis::{FloatFacts, FloatOps, unconstrained};
use crate::ir::{ConstId, Flags, FloatClass, InstId, Intrinsic, Op, Opcode, Value};
use crate::num::FloatEnv;

impl Query<'_> {
    /// Simplifies an operation whose result or first operand is a float.
    /// `origin` is the instruction, unless the operation is made up.
    #[cold]
    pub(super) fn simplify_float(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        let Some(ops) = self.float_ops(op.ty) else { return self.test_of_bound(op, origin?) };
        if let Some(opcode) = unconstrained(op.opcode) {
            let (operands, env) = self.split_environment(op, ops.env);
            return self.simplify_constrained(Op { opcode, operands, ..op }, env);
        }
        // Facts cover all the lanes at once, so they would lose which are poison.
        if matches!(op.opcode, Opcode::ShuffleVector | Opcode::InsertElement) {
            return None;
        }
        self.signalling_bound(op)
            .or_else(|| self.decided_bound(op, ops))
            .or_else(|| self.known_lanes(op))
            .or_else(|| self.known_float(op, origin, ops))
    }

    /// Simplifies the constrained form of `plain`.
    fn simplify_constrained(&mut self, plain: Op<'_>, env: FloatEnv) -> Option<Value> {
        if env == FloatEnv::DEFAULT.with_denormals(env.denormals) {
            // These arguments "mark constrained intrinsics as having LLVM's default behavior".
            let answer = self.made_up(plain)?;
            return self.because(&reason::DEFAULT_ENVIRONMENT, answer);
        }
        plain.operands.iter().find(|&&operand| self.is_poison(operand))?;
        let poison = self.pool_mut().poison(plain.ty);
        self.because(&reason::POISON_OPERAND, poison)
    }

    /// `constant`, with each signalling NaN made quiet.
    pub(super) fn quieted(&mut self, constant: ConstId) -> ConstId {
        let (ty, pool) = (self.pool().type_of(constant), self.pool_mut());
        if let Some(value) = pool.as_float(constant) {
            return if value.is_signaling() { pool.float(ty, value.quieted()) } else { constant };
        }
        let Some(lanes) = pool.elements(constant).map(Vec::from_iter) else { return constant };
        let lanes: Vec<_> = lanes.into_iter().map(|lane| self.quieted(lane)).collect();
        self.pool_mut().aggregate(ty, &lanes)
    }

    /// A `minnum` or `maxnum` of a signalling NaN gives that NaN, made quiet, where the release
    /// allows.
    fn signalling_bound(&mut self, op: Op<'_>) -> Option<Value> {
        if !matches!(op.opcode, Opcode::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum))
            || !self.pool().version.minnum_may_give_nan_for_signalling()
        {
            return None;
        }
        let mut constants = op.operands.iter().filter_map(|operand| operand.as_const());
        let nan = constants
            .find(|&each| self.analysis.float_facts(each.into()).classes() == FloatClass::SNAN)?;
        let answer = self.quieted(nan);
        self.because(&reason::NAN_OPERAND, answer)
    }

    /// Whether `answer` can stand for a `minnum` or `maxnum` as far as signalling NaNs go.
    pub(super) fn is_quiet_enough_for_minnum(&mut self, call: Op<'_>, answer: Value) -> bool {
        self.pool().version.minnum_may_keep_signalling()
            || !self.analysis.float_facts(answer).under(call.flags).can_be(FloatClass::SNAN)
    }

    /// The operand that a minimum or maximum always gives.
    fn decided_bound(&mut self, op: Op<'_>, ops: FloatOps) -> Option<Value> {
        let (Opcode::Intrinsic(function), &[a, b]) = (op.opcode, op.operands) else { return None };
        let orders = if a.is_const() { [(b, a), (a, b)] } else { [(a, b), (b, a)] };
        let mut choice = |ignores_signalling: bool| {
            let found = orders.into_iter().find(|&(chosen, other)| {
                let [chosen, other] =
                    [chosen, other].map(|operand| self.analysis.float_facts(operand));
                let other = if ignores_signalling { other.quieted() } else { other };
                ops.always_chooses(function, op.flags, chosen, other)
            });
            found.map(|(chosen, _)| chosen)
        };
        let strict = choice(false);
        let lenient = if matches!(function, Intrinsic::MinNum | Intrinsic::MaxNum) {
            choice(true)
        } else {
            strict
        };
        // Finding the release may take a pass over the module, so it is asked only where it
        // decides.
        let is_lenient = lenient != strict
            && self.folder.deferred.llvm_version(self.pool()).minnum_may_ignore_signalling();
        let chosen = if is_lenient { lenient } else { strict }?;
        let answer = chosen.as_const().map_or(chosen, |constant| self.quieted(constant).into());
        self.because(&reason::DECIDED_BOUND, answer)
    }

    /// Decides an `fcmp` of a `minnum` or `maxnum` that may treat a signalling NaN as a quiet one.
    /// That choice can be made for it only if nothing else sees its result.
    fn test_of_bound(&mut self, op: Op<'_>, test: InstId) -> Option<Value> {
        let (Opcode::FCmp(predicate), &[a, b]) = (op.opcode, op.operands) else { return None };
        let (predicate, bound, other) =
            if a.is_const() { (predicate.swapped(), b, a) } else { (predicate, a, b) };
        let call = self.def(bound).filter(|_| op.operands == self.function.operands(test))?;
        let (Opcode::Intrinsic(function @ (Intrinsic::MinNum | Intrinsic::MaxNum)), &[x, y]) =
            (call.opcode, call.operands)
        else {
            return None;
        };
        let ops = self.float_ops(call.ty)?;
        let [x, y] =
            [x, y].map(|operand| self.analysis.float_facts(operand).under(call.flags).quieted());
        let result = ops.binary(function, x, y).under(call.flags);
        let holds = ops.compare(predicate, result, self.analysis.float_facts(other))?;
        let answer = self.pool_mut().bool(op.ty, holds);
        self.analysis
            .has_one_use(bound.as_inst()?)
            .then(|| self.because(&reason::QUIET_BOUND, answer))?
    }

    /// The constant that the analyses show the result to be.
    fn known_float(&mut self, op: Op<'_>, origin: Option<InstId>, ops: FloatOps) -> Option<Value> {
        let mut facts = match origin {
            Some(inst) if op.operands == self.function.operands(inst) => {
                self.analysis.float_facts(inst.into())
            }
            _ => self.analysis.float_op_facts(op, None),
        };
        if facts.is_empty() {
            let poison = self.pool_mut().poison(op.ty);
            return self.because(&reason::ALWAYS_POISON, poison);
        }
        if op.flags.contains(Flags::NSZ) && facts.classes() == FloatClass::ZERO {
            facts = FloatFacts::of(FloatClass::POS_ZERO);
        }
        let value = facts.as_constant(ops.format)?;
        let constant = self.pool_mut().float(op.ty, value);
        self.because(&reason::KNOWN_FLOAT, constant)
    }
}
