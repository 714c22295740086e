//! Regroups integer operations, to see whether the parts simplify.

use super::query::Mode;
use super::{Query, reason};
use crate::ir::Opcode::{self, Add, And, Mul, Or, Sub, Xor};
use crate::ir::{Op, TypeId, Value};

fn distributes(outer: Opcode, inner: Opcode) -> bool {
    matches!((outer, inner), (Mul, Add) | (And, Or | Xor) | (Or, And))
}

impl Query<'_> {
    #[inline(always)]
    pub(super) fn regroup(&mut self, op: Op<'_>) -> Option<Value> {
        let &[a, b] = op.operands else { return None };
        let may_group = |inner: Opcode| match op.opcode {
            Sub => matches!(inner, Add | Sub | Opcode::Trunc),
            And | Or => matches!(inner, And | Or | Xor) || inner.is_cast(),
            outer => inner == outer || distributes(outer, inner),
        };
        let has_group = || {
            [a, b].iter().any(|&operand| self.opcode(operand).is_some_and(may_group))
                || self.types().scalar(op.ty) == TypeId::BOOL
        };
        let applies = (op.opcode.is_associative() || matches!(op.opcode, Sub)) && has_group();
        if applies { self.try_groupings(op, a, b) } else { None }
    }

    fn try_groupings(&mut self, op: Op<'_>, a: Value, b: Value) -> Option<Value> {
        if matches!(op.opcode, Add | Sub | Mul) && self.types().scalar(op.ty) == TypeId::BOOL {
            let answer = self.binary(if op.opcode == Mul { And } else { Xor }, a, b)?;
            return self.because(&reason::BOOLEAN_ARITHMETIC, answer);
        }
        let regrouped = match op.opcode {
            Sub => self.regroup_difference(a, b),
            opcode => self.reassociate(opcode, a, b).or_else(|| self.reassociate(opcode, b, a)),
        };
        if let Some(answer) = regrouped {
            return self.because(&reason::REASSOCIATION, answer);
        }
        let answer = (self.distribute(op.opcode, a, b))
            .or_else(|| self.distribute(op.opcode, b, a))
            .or_else(|| self.logic_before_cast(op, a, b))?;
        self.because(&reason::DISTRIBUTION, answer)
    }

    /// The operands of `value`, if `opcode` defines it.
    #[inline]
    fn operands_of(&self, opcode: Opcode, value: Value) -> Option<[Value; 2]> {
        self.def(value).filter(|op| op.opcode == opcode)?.operands.try_into().ok()
    }

    /// `(x op y) op other` as `x op (y op other)`, for an operator that also commutes.
    fn reassociate(&mut self, opcode: Opcode, group: Value, other: Value) -> Option<Value> {
        let [x, y] = self.operands_of(opcode, group)?;
        [(x, y), (y, x)].into_iter().find_map(|(outer, inner)| {
            // Terms cancel only if they have something in common.
            if opcode == Add
                && !(inner.is_const() && other.is_const()
                    || self.analysis.may_be_linked(inner, other))
            {
                return None;
            }
            match self.binary(opcode, inner, other)? {
                unchanged if unchanged == inner => Some(group),
                merged => self.binary(opcode, outer, merged),
            }
        })
    }

    fn regroup_difference(&mut self, a: Value, b: Value) -> Option<Value> {
        let two_steps = |this: &mut Self, (x, y), opcode, z| {
            let difference = this.binary(Sub, x, y)?;
            this.binary(opcode, difference, z)
        };
        let orders =
            |pair: Option<[Value; 2]>| pair.into_iter().flat_map(|[x, y]| [(y, x), (x, y)]);
        // (x + y) - b, then a - (x + y), then a - (x - y).
        (orders(self.operands_of(Add, a)).find_map(|(x, y)| two_steps(self, (x, b), Add, y)))
            .or_else(|| {
                orders(self.operands_of(Add, b)).find_map(|(x, y)| two_steps(self, (a, x), Sub, y))
            })
            .or_else(|| self.operands_of(Sub, b).and_then(|[x, y]| two_steps(self, (a, x), Add, y)))
            .or_else(|| self.difference_of_truncations(a, b))
    }

    fn difference_of_truncations(&mut self, a: Value, b: Value) -> Option<Value> {
        let source = |value| {
            self.def(value).filter(|op| op.opcode == Opcode::Trunc).map(|op| op.operands[0])
        };
        let (x, y) =
            source(a).zip(source(b)).filter(|&(x, y)| self.type_of(x) == self.type_of(y))?;
        let wide = self.binary(Sub, x, y)?;
        self.made_up(Op::new(Opcode::Trunc, self.type_of(a), &[wide]))
    }

    /// Logic on two conditions that were cast alike, as the cast of logic on the conditions.
    fn logic_before_cast(&mut self, op: Op<'_>, a: Value, b: Value) -> Option<Value> {
        let cast = self
            .opcode(a)
            .filter(|cast| matches!(cast, Opcode::ZExt | Opcode::SExt | Opcode::BitCast))?;
        let (x, y) = (
            self.def(a)?.operands[0],
            self.def(b).filter(|other| other.opcode == cast)?.operands[0],
        );
        let ty = self.type_of(x);
        if !matches!(op.opcode, And | Or)
            || ty != self.type_of(y)
            || self.types().scalar(ty) != TypeId::BOOL
        {
            return None;
        }
        match self.binary(op.opcode, x, y)? {
            same if same == x => Some(a),
            same if same == y => Some(b),
            other => self.made_up(Op::new(cast, op.ty, &[other])),
        }
    }

    /// `(x inner y) outer other` as `(x outer other) inner (y outer other)`.
    fn distribute(&mut self, outer: Opcode, group: Value, other: Value) -> Option<Value> {
        let inner = self.opcode(group).filter(|&inner| distributes(outer, inner))?;
        let [x, y] = self.operands_of(inner, group)?;
        let twice = Mode { choose_undef: false, ..self.mode };
        let parts = self.in_mode(twice, |this| {
            Some([this.binary(outer, x, other)?, this.binary(outer, y, other)?])
        })?;
        if parts == [x, y] || parts == [y, x] {
            Some(group)
        } else {
            // One part may rest on `other` agreeing with itself, while the answer keeps it.
            let keeps_other = parts.contains(&other);
            self.binary(inner, parts[0], parts[1])
                .filter(|&answer| !keeps_other || self.stands_on(other, answer))
        }
    }
}
