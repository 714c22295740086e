//! The facts about floats, and about the integers that are computed from them.

use super::facts::Fact;
use super::transfer::truth;
use super::{Analysis, Contradiction, FloatFacts, FloatOps, IntFacts, KnownBits, Learnt};
use super::{Operands, Range};
use crate::ir::{
    ConstId, Flags, FloatClass, FloatPredicate, FunctionFlags, InstId, Intrinsic, Op, Opcode,
    Signedness, TypeId, Value, ValueKind,
};
use crate::num::{Exceptions, FloatEnv, FloatFormat, Int, Rounding, Width};

/// The flags that let an operation be computed in another way, with another result.
const REWRITES: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// How many sign operations a condition is followed back through.
const MAX_SIGN_CHANGES: usize = 8;
/// No rounding mode or exception behaviour has a longer name.
const MAX_MODE_BYTES: usize = 32;

/// The plain operation that a constrained intrinsic performs.
pub(crate) fn unconstrained(opcode: Opcode) -> Option<Opcode> {
    use Intrinsic::*;
    let Opcode::Intrinsic(intrinsic) = opcode else { return None };
    Some(Opcode::Intrinsic(match intrinsic {
        ConstrainedFAdd => return Some(Opcode::FAdd),
        ConstrainedFSub => return Some(Opcode::FSub),
        ConstrainedFMul => return Some(Opcode::FMul),
        ConstrainedFDiv => return Some(Opcode::FDiv),
        ConstrainedFRem => return Some(Opcode::FRem),
        ConstrainedSIToFP => return Some(Opcode::SIToFP),
        ConstrainedUIToFP => return Some(Opcode::UIToFP),
        ConstrainedFma => Fma,
        ConstrainedFMulAdd => FMulAdd,
        ConstrainedSqrt => Sqrt,
        ConstrainedRint => Rint,
        ConstrainedNearbyInt => NearbyInt,
        ConstrainedFloor => Floor,
        ConstrainedCeil => Ceil,
        ConstrainedTrunc => Trunc,
        ConstrainedRound => Round,
        ConstrainedRoundEven => RoundEven,
        ConstrainedLdexp => Ldexp,
        _ => return None,
    }))
}

impl Analysis<'_> {
    /// What is known here of a float, unless it is poison.
    pub(crate) fn float_facts(&mut self, value: Value) -> FloatFacts {
        match value.kind() {
            ValueKind::Const(constant) => self.float_constant_facts(constant),
            ValueKind::Inst(inst) => match self.spelled_fact(inst) {
                Fact::Float(facts) => *facts,
                _ => FloatFacts::UNKNOWN,
            },
        }
    }

    fn float_constant_facts(&mut self, constant: ConstId) -> FloatFacts {
        match self.pool().as_float(constant) {
            Some(value) => FloatFacts::constant(value),
            None => match self.constant_lanes_fact(constant) {
                Fact::Float(facts) => facts,
                _ => FloatFacts::UNKNOWN,
            },
        }
    }

    /// The transfer functions for a float of type `ty`, in the function's environment.
    pub(crate) fn float_ops(&self, ty: TypeId) -> Option<FloatOps> {
        let format = self.types().float_format(ty)?;
        let mut env = FloatEnv::DEFAULT.with_denormals(self.folder.caller.denormal_mode(format));
        if self.folder.caller.flags.contains(FunctionFlags::STRICTFP) {
            env.rounding = None;
        }
        Some(FloatOps { format, env })
    }

    /// The facts about the result of `op`, a float; not of a phi. `origin` is the instruction,
    /// unless the operation is made up.
    #[cold]
    pub(crate) fn float_op_facts(&mut self, op: Op<'_>, origin: Option<InstId>) -> FloatFacts {
        let facts = match (op.opcode, op.operands) {
            (Opcode::Parameter | Opcode::Load, _) => FloatFacts::UNKNOWN,
            (Opcode::Select, &[condition, a, b]) => self
                .chosen_arms(condition, a, b, Self::float_facts)
                .fold(FloatFacts::EMPTY, FloatFacts::join),
            (Opcode::Freeze, &[a]) => {
                let facts = self.float_facts(a);
                if self.freeze_keeps_facts(a) { facts } else { FloatFacts::UNKNOWN }
            }
            (Opcode::Call | Opcode::Invoke, _) => match origin {
                Some(call) => self.float_call_facts(op, call),
                None => FloatFacts::UNKNOWN,
            },
            (Opcode::ExtractValue, &[aggregate, field]) => self.float_field_facts(aggregate, field),
            (Opcode::BitCast, &[a]) => self.facts_of_float_bits(a, op.ty),
            (opcode, _) if opcode.is_lanewise() || unconstrained(opcode).is_some() => {
                self.float_arithmetic_facts(op, &mut Self::float_facts)
            }
            _ => self.float_lane_facts(op),
        };
        let never = origin.map(|inst| self.function.result_attrs(self.pool(), inst).never);
        facts.under(op.flags).without(never.unwrap_or_default())
    }

    fn float_call_facts(&mut self, op: Op<'_>, call: InstId) -> FloatFacts {
        if let Some(argument) = self.returned_argument(call) {
            return self.float_facts(argument);
        }
        match self.libm_operation(call) {
            Some(opcode) => {
                self.float_arithmetic_facts(Op { opcode, ..op }, &mut Self::float_facts)
            }
            None => FloatFacts::UNKNOWN,
        }
    }

    /// The operation that has the result of `call`, if that is to a function of the C library.
    fn libm_operation(&self, call: InstId) -> Option<Opcode> {
        self.folder.library_operation(self.call_site(call)?)
    }

    /// The facts about an operation that works lane by lane, given `facts_of` a float operand.
    pub(super) fn float_arithmetic_facts(
        &mut self,
        op: Op<'_>,
        facts_of: &mut dyn FnMut(&mut Self, Value) -> FloatFacts,
    ) -> FloatFacts {
        use Intrinsic::*;
        let Some(mut ops) = self.float_ops(op.ty) else { return FloatFacts::UNKNOWN };
        let mut operands = op.operands;
        let plain = unconstrained(op.opcode);
        if plain.is_some() || op.opcode == Opcode::Intrinsic(FPTruncRound) {
            (operands, ops.env) = self.split_environment(op, ops.env);
        }
        let mut poisoned = false;
        let mut read = |this: &mut Self, value| {
            let facts = facts_of(this, value).under(op.flags);
            poisoned |= facts.is_empty();
            facts
        };
        let mut pair = |this: &mut Self, a, b| match a == b && this.is_never_undef(a) {
            true => Operands::Same(read(this, a)),
            false => Operands::Distinct(read(this, a), read(this, b)),
        };
        let facts = match (plain.unwrap_or(op.opcode), operands) {
            (Opcode::FAdd, &[a, b]) => ops.add(pair(self, a, b)),
            (Opcode::FSub, &[a, b]) => ops.sub(pair(self, a, b)),
            (Opcode::FMul, &[a, b]) => ops.mul(pair(self, a, b)),
            (Opcode::FDiv, &[a, b]) => ops.div(pair(self, a, b)),
            (Opcode::FRem, &[a, b]) => ops.rem(pair(self, a, b)),
            (Opcode::Intrinsic(function @ (Fma | FMulAdd)), &[a, b, c]) => {
                let (factors, addend) = (pair(self, a, b), read(self, c));
                let fused = ops.fma(factors, addend);
                let unfused = || ops.add(Operands::Distinct(ops.mul(factors), addend));
                if function == Fma { fused } else { fused.join(unfused()) }
            }
            (Opcode::FNeg, &[a]) => read(self, a).negated(),
            (Opcode::FPExt | Opcode::FPTrunc | Opcode::Intrinsic(FPTruncRound), &[a]) => {
                let source = self.float_ops(self.type_of(a));
                source.map_or(FloatFacts::UNKNOWN, |source| ops.convert(read(self, a), source))
            }
            (opcode @ (Opcode::SIToFP | Opcode::UIToFP), &[a]) => {
                let signed = opcode == Opcode::SIToFP || op.flags.contains(Flags::NNEG);
                let sign = if signed { Signedness::Signed } else { Signedness::Unsigned };
                let int = self.int_facts(a);
                let mut facts = ops.of_int(&int.min(sign), &int.max(sign), sign);
                if int.is_non_zero() {
                    facts = facts.without(FloatClass::ZERO);
                }
                if opcode == Opcode::UIToFP { facts.only(FloatClass::POSITIVE) } else { facts }
            }
            (Opcode::Intrinsic(Ldexp), &[a, power]) => {
                let power = self.int_facts(power);
                let least = power.min(Signedness::Signed).to_i64().unwrap_or(i64::MIN);
                let greatest = power.max(Signedness::Signed).to_i64().unwrap_or(i64::MAX);
                ops.ldexp(read(self, a), least, greatest)
            }
            (Opcode::Intrinsic(PowI), &[a, power]) => {
                let maybe_odd = !self.int_facts(power).bits().zeros().bit(0);
                ops.powi(read(self, a), maybe_odd)
            }
            (Opcode::Intrinsic(function), &[a]) if self.type_of(a) == op.ty => {
                ops.unary(function, read(self, a))
            }
            (Opcode::Intrinsic(function), &[a, b]) if self.type_of(b) == op.ty => {
                ops.binary(function, read(self, a), read(self, b))
            }
            _ => FloatFacts::UNKNOWN,
        };
        if poisoned {
            return FloatFacts::EMPTY;
        }
        let is_approximate = op.flags.intersects(REWRITES) || self.function.has_loose_floats;
        if is_approximate { facts.approximate() } else { facts }.under(op.flags)
    }

    /// The operands of `op` that are not metadata, and `env` as the others change it.
    pub(crate) fn split_environment<'o>(
        &self,
        op: Op<'o>,
        mut env: FloatEnv,
    ) -> (&'o [Value], FloatEnv) {
        let is_metadata = |&operand: &Value| self.type_of(operand) == TypeId::METADATA;
        let count = op.operands.iter().position(is_metadata).unwrap_or(op.operands.len());
        let (operands, metadata) = op.operands.split_at(count);
        let text = |operand: Option<&Value>| {
            let word = self.pool().as_string(operand?.as_const()?)?;
            (word.len() <= MAX_MODE_BYTES).then(|| str::from_utf8(word).ok())?
        };
        env.rounding = text(metadata.first()).and_then(Rounding::parse);
        env.exceptions =
            text(metadata.last()).and_then(Exceptions::parse).unwrap_or(Exceptions::Strict);
        (operands, env)
    }

    /// The facts about a field of what `frexp` or another call returns.
    fn float_field_facts(&mut self, aggregate: Value, field: Value) -> FloatFacts {
        let Some((inst, op)) = aggregate.as_inst().zip(self.def(aggregate)) else {
            return FloatFacts::UNKNOWN;
        };
        let first = self.is_zero(field);
        let mut facts = FloatFacts::UNKNOWN;
        if let (Opcode::Intrinsic(function), &[a]) = (op.opcode, op.operands)
            && let Some(ops) = self.float_ops(self.type_of(a))
        {
            let a = self.float_facts(a).under(op.flags);
            facts = match (function, first) {
                (Intrinsic::Frexp, true) => ops.mantissa(a),
                (Intrinsic::Modf, false) => ops.unary(Intrinsic::Trunc, a),
                (Intrinsic::SinCos, true) => ops.unary(Intrinsic::Sin, a).approximate(),
                (Intrinsic::SinCos, false) => ops.unary(Intrinsic::Cos, a).approximate(),
                _ => facts,
            };
        }
        facts.under(op.flags).without(self.function.result_attrs(self.pool(), inst).never)
    }

    /// The facts about a `bitcast` of `source` to the float type `ty`.
    fn facts_of_float_bits(&mut self, source: Value, ty: TypeId) -> FloatFacts {
        let (format, from) = (self.types().float_format(ty), self.type_of(source));
        match format {
            Some(format) if self.types().int_width(from) == Some(format.width()) => {
                float_with_bits(format, &self.int_facts(source))
            }
            _ if format == self.types().float_format(from) => self.float_facts(source),
            _ => FloatFacts::UNKNOWN,
        }
    }

    /// The facts about an integer computed from a float: `fcmp`, a cast or an intrinsic.
    #[cold]
    pub(super) fn facts_from_float(&mut self, op: Op<'_>, width: Width) -> IntFacts {
        let source = op.operands[0];
        let Some(ops) = self.float_ops(self.type_of(source)) else {
            return IntFacts::unknown(width);
        };
        let facts = self.float_facts(source);
        match (op.opcode, op.operands) {
            (Opcode::FCmp(predicate), &[a, b]) => {
                let other = self.float_facts(b).under(op.flags);
                let known = match a == b && self.is_never_undef(a) {
                    true => test_classes(facts.under(op.flags), reflexive_classes(predicate)),
                    false => ops.compare(predicate, facts.under(op.flags), other),
                };
                truth(known.or_else(|| self.decide_by_float_pair(predicate, a, b)))
            }
            (Opcode::Intrinsic(Intrinsic::IsFpClass), &[_, mask]) => {
                truth(self.class_mask(mask).and_then(|classes| test_classes(facts, classes)))
            }
            (Opcode::BitCast, _) if width == ops.format.width() => {
                let (zeros, ones) = facts.known_bits(ops.format);
                let [zeros, ones] = [zeros, ones].map(|bits| Int::from_u128(width, bits));
                let bits = IntFacts::from_bits(KnownBits::from_masks(zeros, ones));
                if facts.can_be(FloatClass::POS_ZERO) { bits } else { bits.without_zero() }
            }
            (Opcode::FPToSI, _) => truncated(facts, ops.format, width, Signedness::Signed),
            (Opcode::FPToUI, _) => truncated(facts, ops.format, width, Signedness::Unsigned),
            _ => IntFacts::unknown(width),
        }
    }

    /// The classes that `is.fpclass` tests for.
    fn class_mask(&self, mask: Value) -> Option<FloatClass> {
        self.as_int(mask).map(|mask| FloatClass::from_mask(mask.low_u64() as u16))
    }

    /// Takes an `fcmp` or `is.fpclass` to give `holds`.
    #[cold]
    pub(super) fn assume_float_test(&mut self, test: Op<'_>, holds: bool) -> Learnt {
        let (&[a, b], Some(ops)) = (test.operands, self.float_ops(self.type_of(test.operands[0])))
        else {
            return Ok(());
        };
        let Opcode::FCmp(predicate) = test.opcode else {
            let Some(classes) = self.class_mask(b) else { return Ok(()) };
            let classes = if holds { classes } else { classes.complement() };
            return self.learn_float(a, FloatFacts::of(classes));
        };
        let predicate = if holds { predicate } else { predicate.inverse() };
        let [left, right] = [a, b].map(|operand| self.float_facts(operand).under(test.flags));
        if a == b {
            return self.learn_float(a, left.only(reflexive_classes(predicate)));
        }
        self.relate_floats(predicate, a, b)?;
        self.learn_float(a, ops.satisfying(predicate, left, right))?;
        self.learn_float(b, ops.satisfying(predicate.swapped(), right, left))
    }

    /// Takes `cast`, a `bitcast` of a float, to give an integer within `bits`.
    pub(super) fn assume_float_bits(&mut self, cast: Op<'_>, bits: &IntFacts) -> Learnt {
        let source = cast.operands[0];
        match self.types().float_format(self.type_of(source)) {
            Some(format) if self.types().int_width(cast.ty) == Some(format.width()) => {
                self.learn_float(source, float_with_bits(format, bits))
            }
            _ => Ok(()),
        }
    }

    /// Takes `value` to be within `facts`, and follows that back through changes of sign.
    fn learn_float(&mut self, mut value: Value, mut facts: FloatFacts) -> Learnt {
        for _ in 0..MAX_SIGN_CHANGES {
            let old = self.float_facts(value);
            let new = old.meet(facts);
            if new.is_empty() {
                return Err(Contradiction);
            }
            let Some(inst) = value.as_inst().filter(|_| new != old) else { break };
            let fact = self.state.facts.of(Fact::Float(new));
            self.state.cache.narrow(inst, fact);
            let op = self.function.op(inst);
            facts = match op.opcode {
                Opcode::FNeg => new.negated(),
                Opcode::Intrinsic(Intrinsic::FAbs) => new.before_abs(),
                Opcode::Intrinsic(Intrinsic::CopySign) => new.abs().before_abs(),
                _ => break,
            }
            .under(op.flags);
            value = op.operands[0];
        }
        Ok(())
    }
}

/// The classes whose members `predicate` relates to themselves.
fn reflexive_classes(predicate: FloatPredicate) -> FloatClass {
    let when =
        |ordering, classes| if predicate.holds(ordering) { classes } else { FloatClass::NONE };
    when(None, FloatClass::NAN)
        | when(Some(std::cmp::Ordering::Equal), FloatClass::NAN.complement())
}

/// Whether a float within `facts` is in `classes`, if that is known.
fn test_classes(facts: FloatFacts, classes: FloatClass) -> Option<bool> {
    if facts.can_be(classes) {
        classes.contains(facts.classes()).then_some(true)
    } else {
        Some(false)
    }
}

fn float_with_bits(format: FloatFormat, int: &IntFacts) -> FloatFacts {
    let mask = |bits: &Int| bits.to_u128().unwrap_or(0);
    FloatFacts::of_bits(format, mask(int.bits().zeros()), mask(int.bits().ones()))
}

/// The facts about `fptosi` or `fptoui`, which give poison for a number out of range.
fn truncated(facts: FloatFacts, format: FloatFormat, width: Width, sign: Signedness) -> IntFacts {
    let fitting = |bound: Option<i128>| {
        let int = Int::from_i128(width, bound?);
        let back = match sign {
            Signedness::Signed => int.to_i128(),
            Signedness::Unsigned => int.to_u128().and_then(|int| int.try_into().ok()),
        };
        (back == bound).then_some(int)
    };
    let [least, greatest] = facts.integer_bounds(format).map(fitting);
    let least = least.unwrap_or_else(|| Int::min_value(width, sign));
    let greatest = greatest.unwrap_or_else(|| Int::max_value(width, sign));
    IntFacts::from_range(Range::between(least, greatest, sign))
}
