//! Simplifies a value on the supposition that two others are equal, by putting one for the other.

use smallvec::SmallVec;

use super::query::Mode;
use super::{Query, reason};
use crate::analysis::IntFacts;
use crate::ir::{
    ConstId, Contents, Flags, FloatClass, FloatPredicate, IntPredicate, Intrinsic, Op, Opcode,
    Type, Value,
};

/// How many operations deep a value is rewritten.
const MAX_HEIGHT: u32 = 4;

/// `from` has the value of `to` wherever `condition` has the value supposed.
#[derive(Clone, Copy)]
struct Equality<'e> {
    pairs: &'e [(Value, Value)],
    condition: Value,
    /// The value being rewritten is still computed afterwards, so no choice can be made for it.
    stays: bool,
}

/// Each value to replace, with what takes its place.
type Replacements = SmallVec<[(Value, Value); 2]>;

impl Query<'_> {
    /// The two values that are equal when `condition` has the value `holds`.
    fn equated(&self, condition: Value, holds: bool) -> Option<(Value, Value)> {
        let op = self.def(condition)?;
        match (op.opcode, op.operands, holds) {
            (Opcode::ICmp(IntPredicate::Eq), &[a, b], true)
            | (Opcode::ICmp(IntPredicate::Ne), &[a, b], false) => Some((a, b)),
            (Opcode::FCmp(predicate), &[a, b], _) => {
                let predicate = if holds { predicate } else { predicate.inverse() };
                let equal = predicate == FloatPredicate::Oeq
                    || predicate == FloatPredicate::Ueq && op.flags.contains(Flags::NNAN);
                // Zeros of both signs are equal, and so are subnormals where they are flushed.
                let unique = |value: Value| {
                    let constant =
                        value.as_const().and_then(|constant| self.pool().as_float(constant));
                    constant.is_some_and(|constant| {
                        constant.class().intersects(FloatClass::NORMAL | FloatClass::INF)
                    })
                };
                let pins_bits = |value: Value| unique(value) && self.has_unique_encodings(value);
                (equal && (pins_bits(a) || pins_bits(b))).then_some((a, b))
            }
            _ => None,
        }
    }

    /// The sets of replacements that `condition` allows when it has the value `holds`.
    fn substitutions(&mut self, condition: Value, holds: bool) -> SmallVec<[Replacements; 3]> {
        let mut all = SmallVec::new();
        let Some((a, b)) = self.equated(condition, holds) else { return all };
        for (from, to) in [(a, b), (b, a)] {
            let vague = to.as_const().is_some_and(|to| self.pool().holds(to, Contents::UNDEF));
            if from.is_const() || vague || self.may_differ_beyond_address(from, to) {
                continue;
            }
            all.push([(from, to)].into_iter().collect());
            // If an `or` is zero then so are its operands; likewise an `and` that is all ones.
            if let Some(Op { opcode, operands: &[x, y], .. }) = self.def(from)
                && self.as_int(to).is_some_and(|to| {
                    opcode == Opcode::Or && to.is_zero()
                        || opcode == Opcode::And && to.is_all_ones()
                })
            {
                all.push([(x, to), (y, to)].into_iter().collect());
            }
        }
        all
    }

    /// Whether two pointers that compare equal may differ in bits that are not part of the address.
    fn may_differ_beyond_address(&mut self, a: Value, b: Value) -> bool {
        let layout = self.pool().pointer_layout(self.type_of(a));
        layout.is_some_and(|layout| layout.width != layout.index_width)
            && self.analysis.object_of(a) != self.analysis.object_of(b)
    }

    /// If the arms agree whenever the equality holds, the other arm serves for both cases.
    pub(super) fn substitute_in_select(
        &mut self,
        condition: Value,
        yes: Value,
        no: Value,
    ) -> Option<Value> {
        for (holds, equal_arm, other_arm) in [(true, yes, no), (false, no, yes)] {
            for pairs in self.substitutions(condition, holds) {
                let is_same = pairs.iter().all(|&(from, to)| self.has_same_provenance(from, to));
                let is_null =
                    |&(_, to): &(Value, Value)| self.is_zero(to) && !self.null_is_valid(to);
                if !is_same && !pairs.iter().all(is_null) {
                    continue;
                }
                // Null can access nothing. So a pointer that equals it may take its place in the
                // result, but null may not take the pointer's.
                let scalar = self.types().scalar(self.type_of(equal_arm));
                let is_number = matches!(self.types().get(scalar), Type::Int(_) | Type::Float(_));
                let equality = Equality { pairs: &pairs, condition, stays: false };
                // The arm that is dropped may be refined; the one that stays must be exactly
                // itself.
                let exactly = Equality { stays: true, ..equality };
                let kept =
                    self.rewritten(other_arm, exactly, false, MAX_HEIGHT).unwrap_or(other_arm);
                if kept == equal_arm
                    || (is_same || is_number)
                        && Some(kept) == self.rewritten(equal_arm, equality, true, MAX_HEIGHT)
                {
                    return self.because(&reason::SUBSTITUTION, other_arm);
                }
            }
        }
        None
    }

    /// `first and second` if `neutral` is true, and `first or second` if it is false.
    pub(super) fn substitute_in_connective(
        &mut self,
        neutral: bool,
        first: Value,
        second: Value,
    ) -> Option<Value> {
        if !self.may_recurse() {
            return None;
        }
        for holds in [neutral, !neutral] {
            for pairs in self.substitutions(first, holds) {
                let equality =
                    Equality { pairs: &pairs, condition: first, stays: holds != neutral };
                let rewritten = self.rewritten(second, equality, true, MAX_HEIGHT);
                let Some(value) =
                    rewritten.and_then(|value| self.as_int(value)).map(|value| value.is_one())
                else {
                    continue;
                };
                let is_equated =
                    |value| pairs.iter().any(|&(from, to)| value == from || value == to);
                let answer = match (holds == neutral, value == neutral) {
                    (true, true) => first,
                    (true, false) => self.boolean(first, !neutral),
                    // Wherever `first` would decide the result, `second` does so too. It is sure to
                    // only where the equal values each have one value, but other undefs stay free.
                    (false, false)
                        if !self.analysis.may_disagree_with_itself(second, is_equated) =>
                    {
                        second
                    }
                    (false, _) => continue,
                };
                return self.because(&reason::SUBSTITUTION, answer);
            }
        }
        None
    }

    /// Whether two values that compare equal can be used to access the same memory, as equal
    /// pointers need not.
    fn has_same_provenance(&mut self, a: Value, b: Value) -> bool {
        self.types().address_space(self.type_of(a)).is_none()
            || self.analysis.object_of(a) == self.analysis.object_of(b)
    }

    /// What `value` simplifies to under `equality`, if the replacements make it any simpler.
    fn rewritten(
        &mut self,
        value: Value,
        equality: Equality<'_>,
        refine: bool,
        height: u32,
    ) -> Option<Value> {
        if let Some(&(_, to)) = equality.pairs.iter().find(|pair| pair.0 == value) {
            return Some(to);
        }
        let (inst, op, height) = (value.as_inst()?, self.def(value)?, height.checked_sub(1)?);
        let pure = match op.opcode {
            // A phi's operand may be from another trip round a loop, and a freeze has already
            // chosen.
            Opcode::Freeze | Opcode::Intrinsic(Intrinsic::IsConstant) => false,
            Opcode::Intrinsic(intrinsic) => intrinsic.is_pure(),
            Opcode::ExtractValue | Opcode::InsertValue | Opcode::BitCast => true,
            Opcode::ExtractElement | Opcode::InsertElement | Opcode::ShuffleVector => true,
            opcode => opcode.is_lanewise(),
        };
        let lane_by_lane = self.types().is_vector(self.type_of(equality.condition));
        if !pure || lane_by_lane && !self.stays_in_lane(op) || op.operands.len() > 8 {
            return None;
        }
        // A value that cannot be poison here has no refinement but itself, if it makes no choice.
        let refine = refine || self.analysis.poison_implies_poison(value, equality.condition);
        let rewrite =
            |&operand| self.rewritten(operand, equality, refine, height).unwrap_or(operand);
        let operands: SmallVec<[Value; 4]> = op.operands.iter().map(rewrite).collect();
        if *operands == *op.operands || !refine && self.has_poisoning_attrs(inst) {
            return None;
        }
        let op = op.on(&operands);
        let refine = refine || self.cannot_be_poison(op, equality.condition);
        self.in_mode(Mode { refine, choose_undef: false }, |this| this.made_up(op))
            .filter(|&simpler| simpler != value)
            .filter(|&simpler| !equality.stays || self.makes_no_choice(op, simpler))
    }

    /// Whether `result` is the only float that `op` can give. Arithmetic picks among NaNs and may
    /// flush subnormals, and the target's libm may round otherwise than the folder does.
    pub(super) fn makes_no_choice(&mut self, op: Op<'_>, result: Value) -> bool {
        let is_float = |ty| self.types().float_format(ty).is_some();
        let reads_float = op.operands.iter().any(|&operand| is_float(self.type_of(operand)));
        if self.types().int_width(op.ty).is_some() || !(reads_float || is_float(op.ty)) {
            return true;
        }
        let rounds = match op.opcode {
            Opcode::Intrinsic(Intrinsic::FAbs | Intrinsic::CopySign) => false,
            Opcode::Intrinsic(_) => return false,
            opcode => opcode.is_float_binary() || matches!(opcode, Opcode::FPExt | Opcode::FPTrunc),
        };
        (Flags::NNAN | Flags::NINF).contains(op.flags & Flags::FAST)
            && (!rounds
                || !self.function.has_loose_floats
                    && self.has_ieee_subnormals(op.operands[0])
                    && self.has_ieee_subnormals(result)
                    && !self.analysis.float_facts(result).can_be(FloatClass::NAN))
    }

    /// Whether a made-up integer operation is free of poison wherever `condition` is.
    fn cannot_be_poison(&mut self, op: Op<'_>, condition: Value) -> bool {
        use Opcode::{Add, And, ICmp, Mul, Or, Sub, Xor};
        let &[a, b] = op.operands else { return false };
        let flags_hold = match op.opcode {
            Add | Sub | Mul | And | Or | Xor | ICmp(_) if op.flags.is_empty() => true,
            Sub => a == b,
            Mul => self.is_zero(a) || self.is_zero(b),
            _ => false,
        };
        flags_hold
            && self.analysis.poison_implies_poison(a, condition)
            && self.analysis.poison_implies_poison(b, condition)
    }

    /// Whether folding `op` gives its very value. The folder may ignore flags, and so give a
    /// number where the operation is poison.
    pub(super) fn folds_exactly(&mut self, op: Op<'_, ConstId>) -> bool {
        if op.operands.iter().any(|&operand| self.pool().holds(operand, Contents::POISON)) {
            return false;
        }
        if !op.flags.can_make_poison() {
            return true;
        }
        let facts = op
            .operands
            .iter()
            .map(|&operand| Some(IntFacts::constant(self.pool().as_int(operand)?.clone())));
        let (Some(facts), Some(width)) =
            (facts.collect::<Option<Vec<_>>>(), self.types().int_width(op.ty))
        else {
            return false;
        };
        !op.opcode.is_compare()
            && !IntFacts::apply(op.opcode, op.flags, width, &facts.iter().collect::<Vec<_>>())
                .is_empty()
    }
}
