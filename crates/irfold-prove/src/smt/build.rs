//! Makes terms. Constants fold and trivial operations vanish, so easy queries need no solver.

use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Mul, Neg, Not, Shl, Sub};

use irfold_ops::Signedness;

use super::eval::{self, mask};
use super::term::{FloatFn, Op, Term, Terms};

impl Terms {
    /// `value`, truncated or zero-extended to `width` bits.
    pub(crate) fn int(&self, width: u32, value: u128) -> Term<'_> {
        if width > 128 {
            let low = self.int(128, value);
            let high = (128..width).step_by(128).map(|from| self.int((width - from).min(128), 0));
            return high.fold(low, |low, high| high.concat(low));
        }
        self.intern(Op::Const(value & mask(width)), width, &[])
    }

    pub(crate) fn bool(&self, value: bool) -> Term<'_> {
        self.int(1, value.into())
    }

    pub(crate) fn any<'t>(&'t self, terms: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        terms.into_iter().fold(self.bool(false), BitOr::bitor)
    }

    pub(crate) fn all<'t>(&'t self, terms: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        terms.into_iter().fold(self.bool(true), BitAnd::bitand)
    }

    pub(crate) fn float<'t>(
        &'t self,
        function: FloatFn,
        args: &[Term<'t>],
        width: u32,
    ) -> Term<'t> {
        self.intern(Op::Float(function), width, args)
    }

    pub(super) fn make<'t>(&'t self, op: Op, width: u32, args: &[Term<'t>]) -> Term<'t> {
        let values: Option<Vec<_>> = args.iter().map(|arg| arg.value()).collect();
        let folded = values.and_then(|values| eval::apply(&op, width, args[0].width(), &values));
        if let Some(value) = folded {
            return self.int(width, value);
        }
        let mut args = args.to_vec();
        if matches!(op, Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Eq) {
            args.sort_by_key(|arg| (arg.value().is_some(), arg.id));
        }
        self.simplify(&op, width, &args).unwrap_or_else(|| self.intern(op, width, &args))
    }

    fn simplify<'t>(&'t self, op: &Op, width: u32, args: &[Term<'t>]) -> Option<Term<'t>> {
        let (a, b) = (args[0], args[args.len() - 1]);
        let zero = b.value() == Some(0);
        let ones = b.value() == Some(mask(b.width()));
        Some(match *op {
            Op::Not if a.node().op == Op::Not => a.arg(0),
            Op::And | Op::Or if a == b => a,
            Op::Xor | Op::Sub | Op::Ult | Op::Slt if a == b => self.int(width, 0),
            Op::Eq if a == b => self.bool(true),
            Op::And | Op::Mul if zero => b,
            Op::Or if ones => b,
            Op::And if ones => a,
            Op::Or | Op::Xor | Op::Add | Op::Sub | Op::Shl | Op::LShr | Op::AShr if zero => a,
            Op::Mul if b.value() == Some(1) => a,
            Op::Add
                if b.value().is_some() && a.node().op == Op::Add && a.arg(1).value().is_some() =>
            {
                a.arg(0) + (a.arg(1) + b)
            }
            Op::Sub if a.node().op == Op::Add && a.arg(0) == b => a.arg(1),
            Op::Eq if a.width() == 1 && ones => a,
            Op::Eq if a.width() == 1 && zero => !a,
            Op::Ite if a.is_true() || args[1] == b => args[1],
            Op::Ite if a.is_false() => b,
            Op::Ite if width == 1 && zero => a & args[1],
            Op::Extract(_) | Op::SExt if width == a.width() => a,
            Op::Extract(low) => return a.extract_from_parts(low, width),
            _ => return None,
        })
    }
}

macro_rules! binary {
    ($($name:ident $op:ident),*) => {$(
        pub(crate) fn $name(self, other: Self) -> Self {
            self.terms.make(Op::$op, self.width(), &[self, other])
        }
    )*};
}

impl<'t> Term<'t> {
    binary!(udiv UDiv, urem URem, sdiv SDiv, srem SRem, lshr LShr, ashr AShr);

    /// `value` at this term's width.
    pub(crate) fn like(self, value: u128) -> Self {
        self.terms.int(self.width(), value)
    }

    pub(crate) fn least(self, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => self.like(0),
            Signedness::Signed => self.like(1) << self.like(u128::from(self.width()) - 1),
        }
    }

    pub(crate) fn greatest(self, signedness: Signedness) -> Self {
        !self.least(signedness)
    }

    pub(crate) fn equals(self, other: Self) -> Self {
        self.terms.make(Op::Eq, 1, &[self, other])
    }

    pub(crate) fn is(self, value: u128) -> Self {
        self.equals(self.like(value))
    }

    pub(crate) fn ult(self, other: Self) -> Self {
        self.terms.make(Op::Ult, 1, &[self, other])
    }

    pub(crate) fn ule(self, other: Self) -> Self {
        !other.ult(self)
    }

    pub(crate) fn less(self, other: Self, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => self.ult(other),
            Signedness::Signed => self.terms.make(Op::Slt, 1, &[self, other]),
        }
    }

    pub(crate) fn implies(self, other: Self) -> Self {
        !self | other
    }

    /// `yes` if this is true, else `no`.
    pub(crate) fn pick(self, yes: Self, no: Self) -> Self {
        self.terms.make(Op::Ite, yes.width(), &[self, yes, no])
    }

    /// This term's bits above those of `low`.
    pub(crate) fn concat(self, low: Self) -> Self {
        self.terms.make(Op::Concat, self.width() + low.width(), &[self, low])
    }

    pub(crate) fn extract(self, low: u32, width: u32) -> Self {
        self.terms.make(Op::Extract(low), width, &[self])
    }

    /// The field, if it lies within one part of a concatenation or another field.
    fn extract_from_parts(self, mut low: u32, width: u32) -> Option<Self> {
        let mut whole = self;
        loop {
            match whole.node().op {
                Op::Extract(from) => (whole, low) = (whole.arg(0), low + from),
                Op::Concat if low + width <= whole.arg(1).width() => whole = whole.arg(1),
                Op::Concat if low >= whole.arg(1).width() => {
                    (whole, low) = (whole.arg(0), low - whole.arg(1).width());
                }
                _ => return (whole != self).then(|| whole.extract(low, width)),
            }
        }
    }

    pub(crate) fn bit(self, index: u32) -> Self {
        self.extract(index, 1)
    }

    pub(crate) fn sign(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// Extends or truncates.
    pub(crate) fn resize(self, width: u32, signedness: Signedness) -> Self {
        match signedness {
            _ if width <= self.width() => self.extract(0, width),
            Signedness::Unsigned => self.terms.int(width - self.width(), 0).concat(self),
            Signedness::Signed => self.terms.make(Op::SExt, width, &[self]),
        }
    }

    /// Zero-extends or truncates.
    pub(crate) fn zext(self, width: u32) -> Self {
        self.resize(width, Signedness::Unsigned)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl $name for Term<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.terms.make(Op::$op, self.width(), &[self, other])
            }
        }
    )*};
}

operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Shl shl Shl);

impl Not for Term<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.terms.make(Op::Not, self.width(), &[self])
    }
}

impl Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.like(0) - self
    }
}

impl BitOrAssign for Term<'_> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for Term<'_> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}
