//! The meaning of each word that a guard or a computed result can use.
//!
//! A guard is part of the source, whose choices all count. So a fact about one use of a value is
//! a fact about every choice of undef in it.

use irfold_ops::Signedness::Signed;
use irfold_ops::{FloatPredicate, IntPredicate};
use irfold_rules::{
    self as ast, Binary, Bound, Environment, Expr, ExprKind, Fact, Guard, NodeId, Unary,
};

use super::instance::Match;
use crate::model::{Encoded, Float, FloatEnv, Lane, Value, compare, unsupported};
use crate::model::{OldMeaning, Pointer, Scalar, count_ones, leading_zeros, trailing_zeros};
use crate::smt::Term;

pub(super) fn float(lane: Lane<'_>) -> Encoded<Float<'_>> {
    Float::of(lane).map_or_else(|| unsupported("a float's guard on another type"), Ok)
}

impl<'t> Match<'_, '_, 't> {
    pub(super) fn guard(&mut self, guard: &Guard) -> Encoded<Term<'t>> {
        let (terms, env) = (self.machine.terms, self.env);
        let mut each = |guards: &[Guard]| {
            guards.iter().map(|guard| self.guard(guard)).collect::<Encoded<Vec<_>>>()
        };
        Ok(match guard {
            Guard::All(guards) => terms.all(each(guards)?),
            Guard::Any(guards) => terms.any(each(guards)?),
            Guard::Compare(predicate, a, b) => {
                compare(*predicate, self.expr(a)?.number(), self.expr(b)?.number())
            }
            Guard::CompareFloats(predicate, a, b) => {
                float(self.expr(a)?)?.compare(*predicate, float(self.expr(b)?)?)
            }
            Guard::Decide(predicate, a, b) => {
                let a = self.sample(*a)?;
                let b = match b {
                    ast::Term::Node(id) => self.sample(*id)?,
                    ast::Term::Expr(expr) => self.splat(expr, a.len())?,
                };
                let holds = |(a, b): (&Lane<'t>, &Lane<'t>)| {
                    a.poison | b.poison | compare(*predicate, a.number(), b.number())
                };
                terms.all(a.iter().zip(&b).map(holds))
            }
            Guard::Fact(fact, id) => self.fact(*fact, *id)?,
            Guard::PoisonImplies(a, b) => {
                let (a, b) = (self.sample(*a)?, self.sample(*b)?);
                terms.all(a.iter().zip(&b).map(|(a, b)| a.poison.implies(b.poison)))
            }
            Guard::HasFlags(id, flags) => self.describe(*id)?.flags.has(*flags),
            Guard::Environment(Environment::IgnoresExceptions) => env.ignores_exceptions,
            Guard::Environment(Environment::RoundsToNearest) => env.rounding.is(FloatEnv::NEAREST),
            Guard::Environment(Environment::NeverRoundsDown) => !env.rounding.is(FloatEnv::DOWN),
            // Exception flags are outside the model.
            Guard::Environment(Environment::MayDropExceptions) => terms.bool(true),
            Guard::Environment(Environment::ZeroOffsetIsInBounds) => {
                !self.machine.has(OldMeaning::ZeroOffsetNeedsBounds)
            }
        })
    }

    /// Whether `holds` is true of each lane of the node that is not poison.
    fn in_each_lane(
        &mut self,
        id: NodeId,
        holds: impl Fn(Lane<'t>) -> Encoded<Term<'t>>,
    ) -> Encoded<Term<'t>> {
        let all = self.machine.terms.bool(true);
        self.sample(id)?
            .into_iter()
            .try_fold(all, |all, lane| Ok(all & (lane.poison | holds(lane)?)))
    }

    fn fact(&mut self, fact: Fact, id: NodeId) -> Encoded<Term<'t>> {
        let (terms, env) = (self.machine.terms, self.env);
        let at_most_one_bit = |x: Term<'t>| (x & (x - x.like(1))).is(0);
        match fact {
            Fact::PowerOfTwo => {
                self.in_each_lane(id, |x| Ok(at_most_one_bit(x.number()) & !x.number().is(0)))
            }
            Fact::PowerOfTwoOrZero => self.in_each_lane(id, |x| Ok(at_most_one_bit(x.number()))),
            Fact::NotUndef => self.is_steady(id),
            Fact::NotPoison => Ok(!terms.any(self.sample(id)?.iter().map(|lane| lane.poison))),
            Fact::Class(classes) => self.in_each_lane(id, |x| Ok(float(x)?.is_in(classes))),
            Fact::SignClear => self.in_each_lane(id, |x| Ok(!x.bits.sign())),
            Fact::SignSet => self.in_each_lane(id, |x| Ok(x.bits.sign())),
            Fact::Integral => self.in_each_lane(id, |x| {
                let x = float(x)?;
                let whole =
                    x.apply("fp.roundToIntegral", env.rounding.like(FloatEnv::TO_ZERO), &[]);
                Ok(x.compare(FloatPredicate::Ueq, whole))
            }),
            Fact::IeeeSubnormals => Ok(!env.inputs.flushed & !env.outputs.flushed),
            Fact::KeepsHighBits => match Pointer::of(self.sample(id)?[0]) {
                Some(pointer) => Ok(!self.machine.has_for(pointer, OldMeaning::WholePointerMoved)),
                None => unsupported("a pointer's guard on another type"),
            },
            Fact::Constant => Ok(terms.bool(true)),
            // The types that lack these are outside the model.
            Fact::UniqueEncodings | Fact::StableAddress | Fact::SelfContained => {
                Ok(terms.bool(true))
            }
        }
    }

    pub(super) fn splat(&mut self, expr: &Expr, lanes: usize) -> Encoded<Value<'t>> {
        (0..lanes).map(|_| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> Encoded<Lane<'t>> {
        let ty = self.instance.scalar(expr.ty);
        let bits = match &expr.kind {
            ExprKind::Literal(literal) => return self.literal(*literal, ty),
            ExprKind::Constant(id) => {
                let lanes = self.sample(*id)?;
                lanes.get(self.lane).unwrap_or(&lanes[0]).bits
            }
            ExprKind::Width(id) => {
                let width = self.instance.scalar(self.instance.case[*id].ty).width();
                self.machine.terms.int(ty.width(), width.into())
            }
            ExprKind::Parts(id) => {
                self.machine.terms.int(ty.width(), self.instance.lanes_of(*id) as u128)
            }
            ExprKind::Bound(bound, id) => match self.instance.scalar(self.instance.case[*id].ty) {
                Scalar::Pointer(pointer) => self.bound(*bound, *id, pointer.index_width)?,
                _ => self.bound(*bound, *id, ty.width())?,
            },
            ExprKind::Unary(unary, operand) => {
                let lane = self.expr(operand)?;
                let a = lane.number();
                match unary {
                    Unary::Not => !a,
                    Unary::Neg => -a,
                    Unary::LeadingZeros => leading_zeros(a),
                    Unary::TrailingZeros => trailing_zeros(a),
                    Unary::CountOnes => count_ones(a),
                    Unary::ZExt => a.zext(ty.width()),
                    Unary::SExt => a.resize(ty.width(), Signed),
                    Unary::Quiet => float(lane)?.quieted().bits,
                }
            }
            ExprKind::Binary(binary, a, b) => {
                let (a, b) = (self.expr(a)?.number(), self.expr(b)?.number());
                match binary {
                    Binary::Add => a + b,
                    Binary::Sub => a - b,
                    Binary::Mul => a * b,
                    Binary::And => a & b,
                    Binary::Or => a | b,
                    Binary::Xor => a ^ b,
                    Binary::Shl => a << b,
                    Binary::LShr => a.lshr(b),
                    Binary::AShr => a.ashr(b),
                    Binary::UDiv => a.udiv(b),
                    Binary::URem => a.urem(b),
                    Binary::SRem => a.srem(b),
                }
            }
        };
        Ok(Lane::new(ty, bits.zext(ty.model_width())))
    }

    /// Any number that an analysis could soundly give.
    fn bound(&mut self, bound: Bound, id: NodeId, width: u32) -> Encoded<Term<'t>> {
        let b = self.machine.shared((bound, id), width);
        let name = self.instance.case[id].name.as_deref().unwrap_or("_");
        self.machine.show(format!("{bound:?}({name})"), &[Lane::int(b)]);
        let promise = self.in_each_lane(id, |lane| {
            let x = Pointer::of(lane).map_or(lane.number(), Pointer::low);
            Ok(match bound {
                Bound::MaybeOne => (x & !b).is(0),
                Bound::KnownOne => (!x & b).is(0),
                Bound::UnsignedMin => b.ule(x),
                Bound::UnsignedMax => x.ule(b),
                Bound::SignedMin => compare(IntPredicate::Sle, b, x),
                Bound::SignedMax => compare(IntPredicate::Sle, x, b),
                Bound::SignBits => !b.is(0) & b.ule(leading_zeros(x.sign().pick(!x, x))),
                Bound::Classes => float(lane)?.is_in_mask(b),
            })
        })?;
        self.promises &= promise;
        Ok(b)
    }
}
