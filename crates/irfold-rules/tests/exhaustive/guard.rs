//! What guards and expressions mean.

use irfold_rules::{Binary, Bound, Expr, ExprKind, Fact, Guard, Literal, NodeId, Term, Unary};

use crate::Trial;
use crate::lane::{Lane, Number};

pub fn literal(literal: Literal, bits: u32) -> Number {
    let value = match literal {
        Literal::Int(value) => value.into(),
        Literal::SignedMin => 1 << (bits - 1),
        Literal::SignedMax => (1 << (bits - 1)) - 1,
        _ => panic!("{literal} is not an integer"),
    };
    Number::new(bits, value)
}

/// Whether an analysis may give `limit` for a value that can be `x`.
fn admits(bound: Bound, limit: Number, x: Number) -> bool {
    match bound {
        Bound::MaybeOne => x.value & !limit.value == 0,
        Bound::KnownOne => limit.value & !x.value == 0,
        Bound::UnsignedMin => limit.value <= x.value,
        Bound::UnsignedMax => limit.value >= x.value,
        Bound::SignedMin => limit.signed() <= x.signed(),
        Bound::SignedMax => limit.signed() >= x.signed(),
        Bound::SignBits => {
            let magnitude = Number::new(x.bits, x.signed().max(!x.signed()));
            (1..=magnitude.leading_zeros().into()).contains(&limit.value)
        }
        Bound::Classes => panic!("integers have no classes"),
    }
}

impl Trial<'_> {
    /// The numbers that a node can be.
    fn numbers(&self, id: NodeId) -> impl Iterator<Item = Number> {
        self.lanes[id.0]
            .iter()
            .filter_map(|&lane| if let Lane::Number(x) = lane { Some(x) } else { None })
    }

    /// Whether some answers from the analyses make the guards hold.
    pub fn is_enabled(&mut self) -> bool {
        let missing = match self.all(&self.case.guards) {
            Ok(enabled) => return enabled,
            Err(missing) => missing,
        };
        let Unasked(bound, id) = missing;
        Number::all(self.bits(self.case[id].ty)).any(|limit| {
            self.bounds.push((missing, limit));
            let enabled = self.numbers(id).all(|x| admits(bound, limit, x)) && self.is_enabled();
            self.bounds.pop();
            enabled
        })
    }

    fn all(&self, guards: &[Guard]) -> Result<bool, Unasked> {
        guards.iter().try_fold(true, |so_far, guard| Ok(so_far && self.holds(guard)?))
    }

    fn holds(&self, guard: &Guard) -> Result<bool, Unasked> {
        let is_poison = |id: NodeId| self.lanes[id.0].contains(&Lane::Poison);
        Ok(match *guard {
            Guard::All(ref guards) => self.all(guards)?,
            Guard::Any(ref guards) => {
                guards.iter().try_fold(false, |so_far, guard| Ok(so_far || self.holds(guard)?))?
            }
            Guard::Compare(predicate, ref a, ref b) => {
                self.compute(a)?.holds(predicate, self.compute(b)?)
            }
            Guard::Decide(predicate, a, Term::Node(b)) => {
                self.numbers(a).all(|a| self.numbers(b).all(|b| a.holds(predicate, b)))
            }
            Guard::Decide(predicate, a, Term::Expr(ref b)) => {
                let b = self.compute(b)?;
                self.numbers(a).all(|a| a.holds(predicate, b))
            }
            Guard::Fact(Fact::PowerOfTwo, id) => {
                self.numbers(id).all(|x| x.value.count_ones() == 1)
            }
            Guard::Fact(Fact::PowerOfTwoOrZero, id) => {
                self.numbers(id).all(|x| x.value.count_ones() <= 1)
            }
            Guard::Fact(Fact::NotUndef, id) => self.numbers(id).count() <= 1,
            Guard::Fact(Fact::NotPoison, id) => !is_poison(id),
            Guard::Fact(Fact::Constant, _) => true,
            Guard::PoisonImplies(cause, effect) => !is_poison(cause) || is_poison(effect),
            Guard::HasFlags(id, flags) => self.inputs[id.0].flags.contains(flags),
            _ => panic!("{guard:?} is about floats"),
        })
    }

    pub fn compute(&self, expr: &Expr) -> Result<Number, Unasked> {
        let bits = self.bits(expr.ty);
        let value = match expr.kind {
            ExprKind::Literal(value) => literal(value, bits).unsigned(),
            ExprKind::Constant(id) => self.inputs[id.0].number.unsigned(),
            ExprKind::Width(id) => self.bits(self.case[id].ty).into(),
            ExprKind::Parts(_) => panic!("an integer has no parts"),
            ExprKind::Bound(bound, id) => {
                let known = self.bounds.iter().find(|known| known.0 == Unasked(bound, id));
                known.ok_or(Unasked(bound, id))?.1.unsigned()
            }
            ExprKind::Unary(op, ref operand) => unary(op, self.compute(operand)?),
            ExprKind::Binary(op, ref a, ref b) => binary(op, self.compute(a)?, self.compute(b)?),
        };
        Ok(Number::new(bits, value))
    }
}

/// A bound that has no value yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unasked(Bound, NodeId);

fn unary(op: Unary, x: Number) -> i128 {
    match op {
        Unary::Not => !x.unsigned(),
        Unary::Neg => -x.unsigned(),
        Unary::LeadingZeros => x.leading_zeros().into(),
        Unary::TrailingZeros => x.trailing_zeros().into(),
        Unary::CountOnes => x.value.count_ones().into(),
        Unary::ZExt => x.unsigned(),
        Unary::SExt => x.signed(),
        Unary::Quiet => panic!("integers are not quieted"),
    }
}

fn binary(op: Binary, a: Number, b: Number) -> i128 {
    let (x, y, amount) = (a.unsigned(), b.unsigned(), b.value.min(64));
    match op {
        Binary::Add => x + y,
        Binary::Sub => x - y,
        Binary::Mul => x.wrapping_mul(y),
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::Shl => x << amount,
        Binary::LShr => x >> amount,
        Binary::AShr => a.signed() >> amount,
        Binary::UDiv => x.checked_div(y).unwrap_or(-1),
        Binary::URem => x.checked_rem(y).unwrap_or(x),
        Binary::SRem => a.signed().checked_rem(b.signed()).unwrap_or(x),
    }
}
