//! The runtime of the matcher that `build.rs` generates from the rules.

use std::ops::ControlFlow;

use super::{Query, Reason};
use crate::analysis::IntFacts;
use crate::ir::{
    Const, ConstId, Contents, Flags, FloatClass, Inst, IntPredicate, Intrinsic, Op, Opcode,
    Signedness, TypeId, Value,
};
use crate::num::{DenormalMode, Exceptions, Float, FloatEnv, FloatFormat, Int, Rounding, Width};

// Every rule is compiled alike, whichever of these names and parentheses it needs.
#[allow(non_snake_case, unused_imports, unused_parens, unused_variables, clippy::all)]
mod generated {
    use super::*;
    use crate::ir::Opcode::*;
    use crate::ir::Signedness::{Signed, Unsigned};
    use crate::ir::{FloatPredicate, Intrinsic};

    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

/// Every rule.
pub(super) fn catalogue() -> impl Iterator<Item = &'static Reason> {
    generated::RULES.iter()
}

/// The names of the rules that `mechanism` stands for too.
pub(super) fn rules_in(mechanism: &str) -> impl Iterator<Item = &'static str> {
    let pairs = generated::RULES_IN_MECHANISMS.iter();
    pairs.filter_map(move |&(rule, owner)| (owner == mechanism).then_some(rule))
}

/// The longest vector that matches a constant variable although its lanes differ.
const MAX_DISTINCT_LANES: u64 = 256;

/// Breaks with the result of the first rule that fires.
type Search = ControlFlow<Value>;

#[inline]
fn stop_at(result: Option<Value>) -> Search {
    result.map_or(Search::Continue(()), Search::Break)
}

#[inline]
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether a constant in a pattern may have poison lanes.
#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Allowed,
    Forbidden,
}

/// A constant that a rule spells out, at any type.
#[derive(Clone, Copy)]
enum Literal {
    Int(i64),
    SignedMin,
    SignedMax,
    Float(f64),
    #[allow(dead_code, reason = "made only if some rule says `largest`")]
    Largest {
        negative: bool,
    },
    Nan,
    Undef,
}

impl Literal {
    #[inline]
    fn int(self, width: Width) -> Option<Int> {
        match self {
            Self::Int(value) => Some(Int::from_i64(width, value)),
            Self::SignedMin => Some(Int::signed_min(width)),
            Self::SignedMax => Some(Int::signed_max(width)),
            _ => None,
        }
    }

    #[inline]
    fn float(self, format: FloatFormat) -> Option<Float> {
        match self {
            Self::Float(value) => Some(Float::from_f64(format, value)),
            Self::Largest { negative } => Some(Float::largest(format).with_sign(negative)),
            Self::Nan => Some(Float::nan(format)),
            _ => None,
        }
    }
}

/// Whether `bound predicate x` holds for each `x` within `facts`.
#[inline]
fn bounds(bound: Int, predicate: IntPredicate, facts: &IntFacts) -> bool {
    use IntPredicate::{Sge, Sgt, Uge, Ugt};
    match predicate.signedness() {
        Some(reading) if matches!(predicate, Ugt | Uge | Sgt | Sge) => {
            bound.holds(predicate, &facts.max(reading))
        }
        Some(reading) => bound.holds(predicate, &facts.min(reading)),
        None if predicate == IntPredicate::Eq => facts.as_constant() == Some(&bound),
        None => !facts.contains(&bound),
    }
}

fn count(value: Int, bits: fn(&Int) -> u32) -> Int {
    Int::from_u64(value.width(), bits(&value).into())
}

fn shift(value: Int, amount: Int, direction: fn(&Int, u32) -> Int) -> Int {
    direction(&value, amount.limited(value.width().bits()))
}

#[allow(dead_code, reason = "called only if some rule says `udiv(a, b)`")]
fn quotient(dividend: Int, divisor: Int) -> Int {
    dividend.checked_div(&divisor, Signedness::Unsigned).unwrap_or_else(|| !divisor)
}

fn remainder(dividend: Int, divisor: Int, signedness: Signedness) -> Int {
    let undefined =
        || if divisor.is_zero() { dividend.clone() } else { Int::zero(divisor.width()) };
    dividend.checked_rem(&divisor, signedness).unwrap_or_else(undefined)
}

impl Query<'_> {
    /// The result of the first rule that matches `op` and that the query's mode allows.
    #[inline]
    pub(super) fn match_rules(&mut self, op: &Op<'_>) -> Option<Value> {
        self.search_rules(op).break_value()
    }

    /// The opcode of an instruction or a constant expression. No rule matches that of the rest.
    #[inline]
    fn operator(&self, value: Value) -> Opcode {
        match self.written_opcode(value) {
            opcode @ (Opcode::ICmp(_) | Opcode::FCmp(_)) => self.comparison(opcode, value),
            opcode => opcode,
        }
    }

    fn comparison(&self, written: Opcode, value: Value) -> Opcode {
        self.commuted(written, &self.written_operands::<2>(value)).unwrap_or(written)
    }

    /// The first `N` operands that go with [`Self::operator`].
    fn operands<const N: usize>(&self, value: Value) -> [Value; N] {
        let mut operands = self.written_operands(value);
        if self.commuted(self.written_opcode(value), &operands).is_some() {
            operands.swap(0, 1);
        }
        operands
    }

    /// The opcode with which a leading constant takes second place, where patterns look for it.
    #[inline]
    fn commuted(&self, opcode: Opcode, operands: &[Value]) -> Option<Opcode> {
        let is_literal = |value: Value| {
            value.as_const().is_some_and(|id| !self.pool().holds(id, Contents::SYMBOL))
        };
        matches!(*operands, [first, second, ..] if is_literal(first) && !is_literal(second))
            .then(|| opcode.commuted())?
    }

    #[inline]
    fn written_opcode(&self, value: Value) -> Opcode {
        let of_constant = || Some(self.pool().as_expr(value.as_const()?)?.opcode);
        self.opcode(value).or_else(of_constant).unwrap_or(Opcode::Parameter)
    }

    #[inline]
    fn written_operands<const N: usize>(&self, value: Value) -> [Value; N] {
        let mut first = [value; N];
        if let Some(inst) = value.as_inst() {
            first.copy_from_slice(&self.function.operands(inst)[..N]);
        } else if let Some(expr) = value.as_const().and_then(|id| self.pool().as_expr(id)) {
            first = std::array::from_fn(|index| expr.operands[index].into());
        }
        first
    }

    fn operand_count(&self, value: Value) -> usize {
        let of_constant = || Some(self.pool().as_expr(value.as_const()?)?.operands.len());
        self.def(value).map(|op| op.operands.len()).or_else(of_constant).unwrap_or(0)
    }

    fn flags(&self, value: Value) -> Flags {
        let of_constant = || Some(self.pool().as_expr(value.as_const()?)?.flags);
        value
            .as_inst()
            .map(|inst| self.function[inst].flags)
            .or_else(of_constant)
            .unwrap_or_default()
    }

    fn is_plain_call(&self, call: Value) -> bool {
        call.as_inst().is_none_or(|inst| !self.has_poisoning_attrs(inst))
    }

    /// Whether a fold of `root` may look through the float `inner`. If that picks a zero's sign or
    /// a NaN's bits, the result may be that of another pick, so no other use may see this one.
    pub(super) fn shows_no_choice(&mut self, root: &Op<'_>, inner: Value) -> bool {
        use Intrinsic::{CopySign, FAbs};
        use Opcode::{FNeg, Intrinsic as Call, Select};
        let Some(inst) = inner.as_inst() else { return true };
        let Inst { opcode, flags, .. } = self.function[inst];
        let keeps_bits = matches!(opcode, FNeg | Select | Call(FAbs | CopySign))
            || matches!(opcode, Call(call) if call.only_moves_lanes());
        let mut open = FloatClass::NONE;
        if flags.contains(Flags::NSZ) && !root.flags.contains(Flags::NSZ) {
            open |= FloatClass::ZERO;
        }
        if !keeps_bits && !root.flags.contains(Flags::NNAN) {
            open |= FloatClass::NAN;
        }
        open.is_empty()
            || self.analysis.has_one_use(inst)
            || !self.analysis.float_facts(inner).can_be(open)
    }

    /// To overlook a poison lane is to refine.
    fn tolerates(&self, lanes: Lanes) -> bool {
        lanes == Lanes::Allowed && self.mode.refine
    }

    /// What a constant has in every lane, or else the whole of it.
    fn lane(&self, constant: ConstId, lanes: Lanes) -> &Const {
        let pool = self.pool();
        pool.get(if self.tolerates(lanes) {
            pool.unsplat_allowing_poison(constant)
        } else {
            pool.unsplat(constant)
        })
    }

    #[inline(always)]
    fn is_literal(&self, value: Value, literal: Literal, lanes: Lanes) -> bool {
        let Some(constant) = value.as_const() else { return false };
        match (self.pool().get(constant), literal) {
            (Const::Int(int), Literal::Int(0)) => int.is_zero(),
            (Const::Int(int), Literal::Int(-1)) => int.is_all_ones(),
            (Const::Int(_) | Const::Null, Literal::Undef) => false,
            (Const::Null, Literal::Int(0)) => true,
            _ => self.constant_is(constant, literal, lanes),
        }
    }

    fn constant_is(&self, constant: ConstId, literal: Literal, lanes: Lanes) -> bool {
        match (self.lane(constant, lanes), literal) {
            (Const::Int(int), _) => literal.int(int.width()).as_ref() == Some(int),
            (&Const::Float(float), _) => literal.float(float.format()) == Some(float),
            (Const::Null, Literal::Int(0)) | (Const::Undef, Literal::Undef) => true,
            _ => false,
        }
    }

    #[inline]
    fn is_int_constant(&self, value: Value, lanes: Lanes) -> bool {
        value.as_const().is_some_and(|constant| {
            matches!(self.pool().get(constant), Const::Int(_))
                || self.has_int_lanes(constant, lanes)
        })
    }

    fn has_int_lanes(&self, constant: ConstId, lanes: Lanes) -> bool {
        let (pool, ty) = (self.pool(), self.pool().type_of(constant));
        match self.lane(constant, lanes) {
            Const::Int(_) => true,
            Const::Aggregate(_) => {
                self.types().int_width(ty).is_some()
                    && self.types().element_count(ty) <= Some(MAX_DISTINCT_LANES)
                    && !pool.holds(constant, Contents::UNDEF | Contents::SYMBOL)
                    && (self.tolerates(lanes) || !pool.holds(constant, Contents::POISON))
            }
            _ => false,
        }
    }

    #[inline]
    #[allow(dead_code, reason = "called only if some rule names a float constant")]
    fn is_float_constant(&self, value: Value, lanes: Lanes) -> bool {
        value
            .as_const()
            .is_some_and(|constant| matches!(self.lane(constant, lanes), Const::Float(_)))
    }

    /// How many lanes a guard on these integer constants must be checked in.
    fn distinct_lanes(&self, constants: &[Value]) -> usize {
        let pool = self.pool();
        let lanes = |value: &Value| {
            Some(pool.elements(pool.unsplat_allowing_poison(value.as_const()?))?.count())
        };
        constants.iter().filter_map(lanes).max().unwrap_or(1)
    }

    /// A rule holds for any number in place of a poison lane, so another lane's will do.
    fn int_constant(&self, value: Value, lane: usize) -> Option<Int> {
        let pool = self.pool();
        let constant = pool.unsplat_allowing_poison(value.as_const()?);
        let from_lane =
            || pool.elements(constant)?.cycle().skip(lane).find_map(|lane| pool.as_int(lane));
        pool.as_int(constant).or_else(from_lane).cloned()
    }

    #[allow(dead_code, reason = "called only if some rule names a float constant")]
    fn float_constant(&self, value: Value) -> Option<Float> {
        self.pool().as_float(self.pool().unsplat_allowing_poison(value.as_const()?))
    }

    /// Looks only where equality can come from, and spends nothing on showing that they differ.
    #[inline]
    fn are_known_equal(&mut self, a: Value, b: Value) -> bool {
        a == b
            || self.analysis.decide_by_pair(IntPredicate::Eq, a, b) == Some(true)
            || self.analysis.is_determined(a)
                && self.analysis.is_determined(b)
                && self.analysis.decide(IntPredicate::Eq, a, b) == Some(true)
    }

    fn is_sufficient_for(&mut self, premise: Value, conclusion: Value) -> bool {
        self.analysis.implies(premise, true, conclusion) == Some(true)
            || self.analysis.implies(conclusion, false, premise) == Some(false)
    }

    fn lane_bits(&self, ty: TypeId) -> Option<u64> {
        let of_pointer = || Some(self.pool().pointer_layout(ty)?.width.bits().into());
        self.types().primitive_bits(self.types().scalar(ty)).or_else(of_pointer)
    }

    /// The result of a `with.overflow` call, whose type is `ty`.
    fn pair(&mut self, ty: TypeId, [value, overflow]: [Int; 2]) -> Option<ConstId> {
        let &[value_type, overflow_type] = self.types().fields(ty)? else { return None };
        let pool = self.pool_mut();
        let fields = [pool.int(value_type, value), pool.int(overflow_type, overflow)];
        Some(pool.aggregate(ty, &fields))
    }

    pub(super) fn has_ieee_subnormals(&self, value: Value) -> bool {
        let format = self.types().float_format(self.type_of(value));
        format.is_some_and(|format| self.folder.caller.denormal_mode(format) == DenormalMode::IEEE)
    }

    pub(super) fn has_unique_encodings(&self, value: Value) -> bool {
        match self.types().float_format(self.type_of(value)) {
            Some(FloatFormat::DoubleDouble) => false,
            // A pseudo-denormal equals a normal number that has the least exponent.
            Some(format @ FloatFormat::X87) => {
                let number = value.as_const().and_then(|constant| self.pool().as_float(constant));
                number.is_some_and(|number| number.ilogb() != Some(format.min_exponent()))
            }
            _ => true,
        }
    }

    /// The rounding mode and exception behaviour that `op` runs under.
    fn environment(&self, op: &Op<'_>) -> FloatEnv {
        let is_constrained = matches!(op.opcode, Opcode::Intrinsic(call) if call.is_constrained());
        if is_constrained {
            self.split_environment(*op, FloatEnv::DEFAULT).1
        } else {
            FloatEnv::DEFAULT
        }
    }
}
