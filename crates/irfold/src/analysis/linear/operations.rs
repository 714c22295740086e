//! What each operation is as arithmetic on the mathematical integers.

use super::induction::Loop;
use super::model::{Auxiliary, Model, as_number, interval_of, modelled_width, type_interval};
use super::sum::{Sum, Unknown};
use super::system::{Interval, equal, ordered};
use crate::analysis::domain::{IntFacts, no_wrap};
use crate::analysis::{facts, poison, relations};
use crate::ir::Signedness::{self, Signed, Unsigned};
use crate::ir::{Flags, InstId, Intrinsic, Op, Opcode, Value};
use crate::num::{Int, Width};

/// How many low bits a mask may change, and still leave a quotient that is worth having.
const MAX_MASKED_BITS: u32 = 30;
/// How many terms a factor may have, if the other is not a constant.
const MAX_FACTOR_TERMS: usize = 2;

/// The reading in which `op` is plain arithmetic. It is `wanted` if either will do.
fn natural_reading(op: Op<'_>, wanted: Signedness) -> Signedness {
    use Intrinsic::{Abs, SMax, SMin, UAddSat, UMax, UMin, USubSat};
    use Opcode::{AShr, LShr, SDiv, SExt, SRem, UDiv, URem, ZExt};
    match op.opcode {
        LShr | UDiv | URem | Opcode::Intrinsic(UMin | UMax | USubSat | UAddSat) => Unsigned,
        AShr | SDiv | SRem | SExt | Opcode::Intrinsic(SMin | SMax | Abs) => Signed,
        ZExt => wanted,
        _ => [wanted, Unsigned, Signed]
            .into_iter()
            .find(|&reading| op.flags.contains(no_wrap(reading)))
            .unwrap_or(wanted),
    }
}

impl Model<'_, '_> {
    /// `value` as its definition gives it, and the reading in which that is so.
    pub(super) fn defined(
        &mut self,
        value: Value,
        wanted: Signedness,
    ) -> Option<(Sum, Signedness)> {
        use Opcode::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
        if let Some(&(_, chosen)) = self.choices.iter().find(|choice| value == choice.0.into()) {
            return Some((self.number(chosen, wanted)?, wanted));
        }
        if let Some(phi) = self.cx.as_phi(value) {
            return Some((self.in_lockstep(phi, wanted)?, wanted));
        }
        let (op, width) = (relations::arithmetic_def(self.cx, value)?, self.cx.width_of(value));
        let reading = natural_reading(op, wanted);
        let sum = match (op.opcode, op.operands) {
            (Opcode::ZExt, &[a]) => self.number(a, Unsigned)?,
            (Opcode::SExt, &[a]) => self.number(a, Signed)?,
            (Opcode::Trunc | Add | Sub | Mul | Shl, _) => {
                let exact = self.exact_result(op, reading)?;
                if op.flags.contains(no_wrap(reading)) {
                    exact
                } else {
                    self.wrapped(&exact, value, width, reading)?
                }
            }
            (UDiv | SDiv | URem | SRem | LShr | AShr, &[a, b]) => {
                self.divided(op, a, b, reading)?
            }
            (And | Or | Xor, &[a, b]) if a.is_const() || b.is_const() => {
                let (a, mask) = if a.is_const() { (b, a) } else { (a, b) };
                let mask = self.cx.as_int(mask)?.clone();
                self.masked(op.opcode, a, mask, reading)?
            }
            (Opcode::Intrinsic(kind), &[a, b]) => self.piecewise(kind, value, a, b, reading)?,
            _ => return None,
        };
        Some((sum, reading))
    }

    /// Requires the result of `call` to fit its type, if it is an unsigned `with.overflow` call that
    /// is known not to overflow.
    pub(super) fn add_checked(&mut self, call: Value) -> Option<()> {
        let op = facts::checked_result(self.cx, call).filter(|op| op.flags.contains(Flags::NUW))?;
        let limits = type_interval(modelled_width(self.cx, op.operands[0])?, Unsigned);
        let exact = self.exact_result(op, Unsigned)?;
        self.system.require_within(&exact, limits);
        Some(())
    }

    /// A loop's counter, as it follows from another that moves by one on each trip. That holds modulo
    /// their width, whether or not either wraps.
    fn in_lockstep(&mut self, phi: InstId, reading: Signedness) -> Option<Sum> {
        let cycle = Loop::of(self.cx, phi).filter(|_| !self.is_relating_counters)?;
        let step = cycle.step_of(self.cx, phi)?;
        let (other, direction) = cycle.unit_counter_beside(self.cx, phi)?;
        let other = Value::from(other);
        (facts::is_tested(self.cx, other) || poison::is_never_poison(self.cx, other))
            .then_some(())?;
        // A counter would be poison if its start were.
        let starts = [phi.into(), other].map(|counter| cycle.start_of(self.cx, counter));
        self.is_relating_counters = true;
        let numbers = [starts[0], starts[1], other].map(|value| self.number(value, reading));
        self.is_relating_counters = false;
        let [start, other_start, other] = numbers;
        let exact = start?.plus_times(&other?.minus(&other_start?)?, step * direction)?;
        self.wrapped(&exact, phi.into(), self.cx.width_of(phi.into()), reading)
    }

    /// The result of an operation that may wrap, before it does.
    fn exact_result(&mut self, op: Op<'_>, reading: Signedness) -> Option<Sum> {
        let is_flagged = op.flags.contains(no_wrap(reading));
        // Where the result wraps, a constant may be read either way. Near zero, it seldom makes it.
        let mut operand = |value: Value| {
            self.number(value, if value.is_const() && !is_flagged { Signed } else { reading })
        };
        let a = operand(op.operands[0])?;
        let (operator, b) = match (op.opcode, op.operands) {
            (Opcode::Shl, &[_, amount]) => (Opcode::Mul, self.power(amount)?),
            (operator, &[_, b]) => (operator, operand(b)?),
            _ => return Some(a),
        };
        self.arithmetic(operator, &a, &b)
    }

    /// The sum, difference or product of two numbers.
    pub(super) fn arithmetic(&mut self, operator: Opcode, a: &Sum, b: &Sum) -> Option<Sum> {
        match operator {
            Opcode::Add => a.plus(b),
            Opcode::Sub => a.minus(b),
            _ => self.product(a, b),
        }
    }

    fn auxiliary(&self, wanted: &Auxiliary) -> Option<Sum> {
        self.auxiliaries.iter().find(|known| known.0 == *wanted).map(|known| Sum::of(known.1))
    }

    fn new_auxiliary(&mut self, auxiliary: Auxiliary, interval: Interval) -> Option<Sum> {
        let unknown = self.system.new_unknown(interval)?;
        self.auxiliaries.push((auxiliary, unknown));
        Some(Sum::of(unknown))
    }

    /// Two to the power of the `amount` of a shift that is not poison.
    fn power(&mut self, amount: Value) -> Option<Sum> {
        let widest = i128::from(modelled_width(self.cx, amount)?.bits() - 1);
        let known = interval_of(facts::int_facts(self.cx, amount), Unsigned)?;
        let [least, most] = [known.least, known.most].map(|end| 1 << end.min(widest));
        if least == most {
            return Some(least.into());
        }
        let power = Auxiliary::Power(amount);
        self.auxiliary(&power).or_else(|| self.new_auxiliary(power, Interval { least, most }))
    }

    /// `a * b`, multiplied out.
    fn product(&mut self, a: &Sum, b: &Sum) -> Option<Sum> {
        let mut total = a.times(b.constant)?.plus_times(&b.offset(-b.constant)?, a.constant)?;
        for (x, first) in a.terms() {
            for (y, second) in b.terms() {
                if a.terms().count().max(b.terms().count()) > MAX_FACTOR_TERMS {
                    return None;
                }
                total = total.plus_times(&self.monomial(x.min(y), x.max(y))?, first * second)?;
            }
        }
        Some(total)
    }

    /// The product of two unknowns that are not negative. It is known to grow with each.
    fn monomial(&mut self, x: Unknown, y: Unknown) -> Option<Sum> {
        if let Some(known) = self.auxiliary(&Auxiliary::Product(x, y)) {
            return Some(known);
        }
        let [a, b] = [x, y].map(|factor| self.system.interval(&Sum::of(factor)));
        let least = a.least.checked_mul(b.least).filter(|_| a.least >= 0 && b.least >= 0)?;
        let (interval, earlier) =
            (Interval { least, most: a.most.saturating_mul(b.most) }, self.auxiliaries.len());
        let product = self.new_auxiliary(Auxiliary::Product(x, y), interval)?;
        for (common, own, least) in [(x, y, b.least), (y, x, a.least)] {
            let (step, own) = (Sum::of(common), Sum::of(own));
            if least > 0 {
                self.system.require(ordered(&step, 0, &product));
            }
            for index in 0..earlier {
                let (Auxiliary::Product(p, q), known) = self.auxiliaries[index] else { continue };
                if p != common && q != common {
                    continue;
                }
                let (other, known) = (Sum::of(if p == common { q } else { p }), Sum::of(known));
                let ascends = |low, high, lower: &Sum, higher| {
                    Some(ordered(low, 1, high).and(ordered(&lower.plus(&step)?, 0, higher)))
                };
                self.system.require_any([
                    ascends(&own, &other, &product, &known)?,
                    ascends(&other, &own, &known, &product)?,
                    equal(&own, &other).and(equal(&product, &known)),
                ]);
            }
        }
        Some(product)
    }

    /// The quotient, rounded down, and the remainder. The divisor must be positive.
    fn floor_division(&mut self, dividend: Sum, divisor: Sum) -> Option<(Sum, Sum)> {
        let wanted = Auxiliary::Quotient { dividend, divisor };
        let known = self.auxiliary(&wanted);
        let quotient = known.or_else(|| {
            let Interval { least, most } = self.system.interval(&dividend);
            let interval = match divisor.as_constant() {
                _ if least == i128::MIN || most == i128::MAX => return None,
                Some(by) => Interval { least: least.div_euclid(by), most: most.div_euclid(by) },
                None => Interval { least: least.min(0), most: most.max(0) },
            };
            self.new_auxiliary(wanted, interval)
        })?;
        let remainder = dividend.minus(&self.product(&quotient, &divisor)?)?;
        if known.is_none() {
            self.system
                .require(ordered(&0.into(), 0, &remainder).and(ordered(&remainder, 1, &divisor)));
        }
        Some((quotient, remainder))
    }

    /// The quotient, rounded towards zero, and the remainder. The divisor must be positive.
    fn signed_division(&mut self, dividend: Sum, divisor: Sum) -> Option<(Option<Sum>, Sum)> {
        let zero = Sum::default();
        let unknown = Sum::of(self.system.new_unknown(type_interval(Width::I64, Signed))?);
        let (quotient, remainder) = match divisor.as_constant() {
            Some(by) => (Some(unknown), dividend.plus_times(&unknown, -by)?),
            None => (None, unknown),
        };
        let negated = zero.minus(&remainder)?;
        self.system.require(ordered(&remainder, 1, &divisor).and(ordered(&negated, 1, &divisor)));
        self.system.require_any([
            ordered(&zero, 0, &dividend).and(ordered(&zero, 0, &remainder)),
            ordered(&dividend, 1, &zero).and(ordered(&remainder, 0, &zero)),
        ]);
        Some((quotient, remainder))
    }

    fn divided(&mut self, op: Op<'_>, a: Value, b: Value, reading: Signedness) -> Option<Sum> {
        use Opcode::{AShr, LShr, SDiv, SRem, URem};
        let divisor = match op.opcode {
            LShr | AShr => self.power(b)?,
            _ => self.number(b, reading)?,
        };
        let dividend = self.number(a, reading)?;
        // Dividing by zero is undefined behaviour.
        let is_positive = reading == Unsigned || self.system.interval(&divisor).least >= 0;
        if !is_positive || divisor.as_constant() == Some(0) {
            return None;
        }
        self.system.require(ordered(&1.into(), 0, &divisor));
        let may_be_negative = self.system.interval(&dividend).least < 0;
        let (quotient, remainder) = if may_be_negative && matches!(op.opcode, SDiv | SRem) {
            self.signed_division(dividend, divisor)?
        } else {
            self.floor_division(dividend, divisor).map(|(quotient, rest)| (Some(quotient), rest))?
        };
        if op.flags.contains(Flags::EXACT) {
            self.system.require(equal(&remainder, &Sum::default()));
        }
        if matches!(op.opcode, URem | SRem) { Some(remainder) } else { quotient }
    }

    /// A bitwise operation with a mask that keeps only the low bits, or changes only those.
    fn masked(&mut self, opcode: Opcode, a: Value, mask: Int, reading: Signedness) -> Option<Sum> {
        let (width, known) = (mask.width(), facts::int_facts(self.cx, a).clone());
        let limits = type_interval(width, reading);
        if opcode == Opcode::Xor && mask.is_all_ones() {
            return Sum::from(limits.least + limits.most).minus(&self.number(a, reading)?);
        }
        // Every bit is a copy of the sign.
        if opcode == Opcode::And && known.sign_bits() == width.bits() {
            return self.number(a, Signed)?.times(-as_number(&mask, reading)?);
        }
        let changed =
            if opcode == Opcode::And { !(&mask | known.bits().zeros()) } else { mask.clone() };
        let keeps_low_bits = opcode == Opcode::And && mask.increment().is_power_of_two();
        let count = if keeps_low_bits { mask.active_bits() } else { changed.active_bits() };
        if count > MAX_MASKED_BITS || count >= width.bits() {
            return None;
        }
        let whole = self.number(a, reading)?;
        let (_, low) = self.floor_division(whole, (1 << count).into())?;
        let low_mask = IntFacts::constant(Int::low_bits(width, count));
        let apply = |opcode, a: &_, b: &_| IntFacts::apply(opcode, Flags::NONE, width, &[a, b]);
        let before = apply(Opcode::And, &known, &low_mask);
        self.system.require_within(&low, interval_of(&before, Unsigned)?);
        if keeps_low_bits {
            return Some(low);
        }
        let after = apply(opcode, &before, &IntFacts::constant(mask));
        let after = match interval_of(&after, Unsigned)? {
            Interval { least, most } if least == most => least.into(),
            interval => Sum::of(self.system.new_unknown(interval)?),
        };
        match opcode {
            Opcode::And => self.system.require(ordered(&after, 0, &low)),
            Opcode::Or => self.system.require(ordered(&low, 0, &after)),
            _ => {}
        }
        whole.minus(&low)?.plus(&after)
    }

    /// An intrinsic that is one sum or another, as two others compare.
    fn piecewise(
        &mut self,
        kind: Intrinsic,
        value: Value,
        a: Value,
        b: Value,
        reading: Signedness,
    ) -> Option<Sum> {
        use Intrinsic::{SMax, SMin, UAddSat, UMax, UMin, USubSat};
        if !matches!(kind, UMin | SMin | UMax | SMax | USubSat | UAddSat) {
            return None;
        }
        let (a, b) = (self.number(a, reading)?, self.number(b, reading)?);
        let greatest = type_interval(self.cx.width_of(value), reading).most;
        let (first, second) = match kind {
            USubSat => (a.minus(&b)?, Sum::default()),
            UAddSat => (a.plus(&b)?, greatest.into()),
            _ => (a, b),
        };
        let sum = self.opaque(value, reading)?;
        let is_least = matches!(kind, UMin | SMin | UAddSat);
        for bound in [&first, &second] {
            let (low, high) = if is_least { (&sum, bound) } else { (bound, &sum) };
            self.system.require(ordered(low, 0, high));
        }
        self.system.require_any([equal(&sum, &first), equal(&sum, &second)]);
        Some(sum)
    }
}
