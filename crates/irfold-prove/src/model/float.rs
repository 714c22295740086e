//! Operations on one lane of floats.

use irfold_ops::Signedness::{self, Signed, Unsigned};
use irfold_ops::{Flags, FloatPredicate, Intrinsic, Opcode};

use super::{Float, Lane, Machine, OldMeaning, Operation, Scalar, Value};
use crate::smt::{FloatFn, Format, Term, Terms};

/// What becomes of a subnormal.
#[derive(Clone, Copy)]
pub(crate) struct Subnormals<'t> {
    pub(crate) flushed: Term<'t>,
    pub(crate) keep_sign: Term<'t>,
}

impl<'t> Subnormals<'t> {
    fn apply(self, x: Float<'t>, now: Term<'t>) -> Float<'t> {
        let zero = x.like(0.0).with_sign(self.keep_sign & x.sign());
        zero.when(self.flushed & now & x.is_subnormal(), x)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FloatEnv<'t> {
    /// Three bits, numbered as by `llvm.get.rounding`.
    pub(crate) rounding: Term<'t>,
    pub(crate) ignores_exceptions: Term<'t>,
    pub(crate) inputs: Subnormals<'t>,
    pub(crate) outputs: Subnormals<'t>,
}

impl<'t> FloatEnv<'t> {
    pub(crate) const TO_ZERO: u128 = 0;
    pub(crate) const NEAREST: u128 = 1;
    pub(crate) const UP: u128 = 2;
    pub(crate) const DOWN: u128 = 3;
    pub(crate) const AWAY: u128 = 4;

    pub(crate) fn standard(terms: &'t Terms) -> Self {
        let kept = Subnormals { flushed: terms.bool(false), keep_sign: terms.bool(true) };
        let rounding = terms.int(3, Self::NEAREST);
        Self { rounding, ignores_exceptions: terms.bool(true), inputs: kept, outputs: kept }
    }
}

impl<'t> Machine<'t> {
    /// One lane of each field of a float operation's result, leaving out the poison of its
    /// operands and its flags.
    pub(super) fn float_operation(
        &mut self,
        op: &Operation<'t>,
        args: &[Lane<'t>],
        ty: Scalar,
    ) -> Option<Value<'t>> {
        use Intrinsic as I;
        let (opcode, env) = (op.unconstrained(), op.env);
        let (first, last) = (*args.first()?, *args.last()?);
        if let (Opcode::SIToFP | Opcode::UIToFP, Scalar::Float(format)) = (opcode, ty) {
            let function = match opcode {
                Opcode::SIToFP => FloatFn::FromSigned(format),
                _ => FloatFn::FromUnsigned(format),
            };
            let bits = self.terms.float(function, &[env.rounding, first.bits], format.width());
            let negative = op.flags.has(Flags::NNEG) & first.bits.sign();
            return Some(vec![Lane::new(ty, bits).poison_if(negative)]);
        }
        let (x, always) = (Float::of(first)?, self.terms.bool(true));
        let mode = |mode| env.rounding.like(mode);
        let lane = match opcode {
            Opcode::FNeg => x.negated().lane(),
            Opcode::Intrinsic(I::FAbs) => x.with_sign(!always).lane(),
            Opcode::Intrinsic(I::CopySign) => x.with_sign(last.bits.sign()).lane(),
            Opcode::Intrinsic(I::ArithmeticFence) => x.lane(),
            Opcode::Intrinsic(I::IsFpClass) => Lane::int(x.is_in_mask(last.bits.zext(10))),
            Opcode::FCmp(predicate) => {
                let y = env.inputs.apply(Float::of(last)?, always);
                Lane::int(env.inputs.apply(x, always).compare(predicate, y))
            }
            Opcode::FPToSI => to_int(x, mode(FloatEnv::TO_ZERO), ty.width(), Signed),
            Opcode::FPToUI => to_int(x, mode(FloatEnv::TO_ZERO), ty.width(), Unsigned),
            Opcode::Intrinsic(intrinsic @ (I::FPToSISat | I::FPToUISat)) => {
                let signedness = if intrinsic == I::FPToSISat { Signed } else { Unsigned };
                let Lane { bits, poison, .. } =
                    to_int(x, mode(FloatEnv::TO_ZERO), ty.width(), signedness);
                let limit = x.sign().pick(bits.least(signedness), bits.greatest(signedness));
                Lane::int(x.is_nan().pick(bits.like(0), poison.pick(limit, bits)))
            }
            Opcode::Intrinsic(intrinsic @ (I::LRound | I::LLRound | I::LRint | I::LLRint)) => {
                let away = matches!(intrinsic, I::LRound | I::LLRound);
                let rounding = if away { mode(FloatEnv::AWAY) } else { env.rounding };
                let Lane { bits, poison, .. } = to_int(x, rounding, ty.width(), Signed);
                Lane::int(poison.pick(self.choose(ty.width()), bits))
            }
            _ => {
                let Scalar::Float(format) = ty else { return None };
                self.math(op, args, format)?.lane()
            }
        };
        Some(vec![lane])
    }

    /// A "floating-point math operation": one that may flush subnormals and choose its NaN.
    fn math(&mut self, op: &Operation<'t>, args: &[Lane<'t>], format: Format) -> Option<Float<'t>> {
        let canonicalizes = op.opcode == Opcode::Intrinsic(Intrinsic::Canonicalize);
        let mut now = || if canonicalizes { self.terms.bool(true) } else { self.choose(1) };
        let (flush_inputs, flush_output) = (now(), now());
        let floats = args.iter().filter_map(|&arg| Float::of(arg));
        let floats: Vec<_> = floats.map(|x| op.env.inputs.apply(x, flush_inputs)).collect();
        let result = self.number(op, &floats, args.last()?.bits, format)?;
        let result = op.env.outputs.apply(result, flush_output);

        let wish = result.with(self.wish(format.width()));
        let mut nan = result.like(f64::NAN);
        let mut may_signal = op.env.ignores_exceptions & self.terms.bool(!canonicalizes);
        if let Opcode::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum) = op.opcode {
            may_signal &= !self.has(OldMeaning::MinNumIsQuiet);
        }
        let unchanged = self.choose_towards(wish.is_signalling()) & may_signal;
        for x in floats {
            let copy = x.payload_in(format);
            let is_wished = copy.quieted().magnitude().equals(wish.quieted().magnitude());
            let quiet = copy.with(copy.bits | result.like(f64::NAN).bits);
            let copy = copy.when(unchanged & copy.is_nan(), quiet);
            nan = copy.when(x.is_nan() & self.choose_towards(is_wished), nan);
        }
        Some(nan.with_sign(self.choose_towards(wish.sign())).when(result.is_nan(), result))
    }

    /// The result that IEEE 754 gives, with any NaN standing for all. `int` is the last operand.
    fn number(
        &mut self,
        op: &Operation<'t>,
        floats: &[Float<'t>],
        int: Term<'t>,
        format: Format,
    ) -> Option<Float<'t>> {
        use Intrinsic::*;
        let (&x, others) = floats.split_first()?;
        let (y, rounding) = (others.first().copied().unwrap_or(x), op.env.rounding);
        let intrinsic = match op.unconstrained() {
            Opcode::FAdd => return Some(x.apply("fp.add", rounding, others)),
            Opcode::FSub => return Some(x.apply("fp.add", rounding, &[y.negated()])),
            Opcode::FMul => return Some(x.apply("fp.mul", rounding, others)),
            Opcode::FDiv => return Some(x.apply("fp.div", rounding, others)),
            Opcode::FRem => return Some(self.remainder(x, y)),
            Opcode::FPExt | Opcode::FPTrunc => return Some(x.convert(format, rounding)),
            Opcode::Intrinsic(intrinsic) => intrinsic,
            _ => return None,
        };
        let integral = |mode| x.apply("fp.roundToIntegral", rounding.like(mode), &[]);
        Some(match intrinsic {
            Canonicalize => x,
            Sqrt => x.apply("fp.sqrt", rounding, &[]),
            Fma => x.apply("fp.fma", rounding, others),
            FMulAdd => {
                let split =
                    x.apply("fp.mul", rounding, &[y]).apply("fp.add", rounding, &others[1..]);
                split.when(self.choose(1), x.apply("fp.fma", rounding, others))
            }
            Floor => integral(FloatEnv::DOWN),
            Ceil => integral(FloatEnv::UP),
            Trunc => integral(FloatEnv::TO_ZERO),
            Round => integral(FloatEnv::AWAY),
            RoundEven => integral(FloatEnv::NEAREST),
            Rint | NearbyInt => x.apply("fp.roundToIntegral", rounding, &[]),
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => {
                let is_min = matches!(intrinsic, MinNum | Minimum | MinimumNum);
                let mut best = x.when(if is_min { x.precedes(y) } else { y.precedes(x) }, y);
                let gives_nan = match intrinsic {
                    Minimum | Maximum => x.is_nan() | y.is_nan(),
                    // Any operation may treat a signalling NaN as a quiet one.
                    MinNum | MaxNum => {
                        let wish = x.with(self.wish(format.width()));
                        let is_libm = self.has(OldMeaning::MinNumIsLibm);
                        if !is_libm.is_false() {
                            let either = x.when(self.choose_towards(!(wish.sign() ^ x.sign())), y);
                            best = either.when(is_libm & x.is_zero() & y.is_zero(), best);
                        }
                        let signals = !is_libm & (x.is_signalling() | y.is_signalling());
                        signals & self.choose_towards(wish.is_nan())
                    }
                    _ => self.terms.bool(false),
                };
                x.like(f64::NAN).when(gives_nan, y.when(x.is_nan(), x.when(y.is_nan(), best)))
            }
            Ldexp => ldexp(x, int, rounding),
            _ => self.elementary(intrinsic, x, y, int)?,
        })
    }

    /// `frem`. Solvers cannot divide at these sizes, so most remainders are only bounded.
    fn remainder(&mut self, x: Float<'t>, y: Float<'t>) -> Float<'t> {
        let (a, b) = (x.magnitude(), y.magnitude());
        let exact = a.value().zip(b.value()).and_then(|(a, b)| match x.format {
            Format::SINGLE => {
                Some((f32::from_bits(a as u32) % f32::from_bits(b as u32)).to_bits().into())
            }
            Format::DOUBLE => {
                Some((f64::from_bits(a as u64) % f64::from_bits(b as u64)).to_bits().into())
            }
            _ => None,
        });
        let rest =
            exact.map_or_else(|| self.unknown("frem", &[a, b], a.width()), |rest| a.like(rest));
        let rest = a.ult(b).pick(a, (rest.ult(b) & !a.equals(b)).pick(rest, a.like(0)));
        let invalid = x.is_nan() | y.is_nan() | x.is_infinite() | y.is_zero();
        x.like(f64::NAN).when(invalid, x.with(x.sign().concat(rest)))
    }

    /// A function of libm: unknown, but for the special cases that C fixes.
    fn elementary(
        &mut self,
        intrinsic: Intrinsic,
        x: Float<'t>,
        y: Float<'t>,
        last: Term<'t>,
    ) -> Option<Float<'t>> {
        use Intrinsic::*;
        let name = format!("llvm.{}", intrinsic.name());
        let any = x.with(self.unknown(&name, &[x.bits, last], x.bits.width()));
        let (nan, one, zero) = (x.like(f64::NAN), x.like(1.0), x.like(0.0));
        let number = one.when(any.is_nan(), any);
        let is = |x: Float<'t>, value| x.compare(FloatPredicate::Oeq, x.like(value));
        let result = match intrinsic {
            Pow => {
                return Some(one.when(
                    y.is_zero() | is(x, 1.0),
                    x.when(is(y, 1.0), nan.when(x.is_nan() | y.is_nan(), any)),
                ));
            }
            PowI => return Some(one.when(last.is(0), x.when(last.is(1) | x.is_nan(), number))),
            Exp | Exp2 | Exp10 => {
                let finite = one.when(x.is_zero(), number.with_sign(zero.sign()));
                zero.when(x.sign(), x).when(x.is_infinite(), finite)
            }
            Log | Log2 | Log10 => {
                let positive = x.when(x.is_infinite(), zero.when(is(x, 1.0), number));
                x.like(f64::NEG_INFINITY).when(x.is_zero(), nan.when(x.sign(), positive))
            }
            Sin | Tan => nan.when(x.is_infinite(), x.when(x.is_zero(), number)),
            Cos => nan.when(x.is_infinite(), one.when(x.is_zero(), number)),
            Sinh | Tanh | Atan => x.when(x.is_zero(), number),
            Cosh => one.when(x.is_zero(), number),
            Asin | Acos | Atan2 => any,
            _ => return None,
        };
        Some(nan.when(x.is_nan() | y.is_nan(), result))
    }
}

/// `x` rounded to an integer; poison if that does not fit.
fn to_int<'t>(x: Float<'t>, rounding: Term<'t>, width: u32, signedness: Signedness) -> Lane<'t> {
    let whole = x.apply("fp.roundToIntegral", rounding, &[]);
    let (function, high) = match signedness {
        Signed => (FloatFn::ToSigned(x.format), x.power_of_two(width - 1)),
        Unsigned => (FloatFn::ToUnsigned(x.format), x.power_of_two(width)),
    };
    let low = if signedness == Signed { high.negated() } else { x.like(0.0) };
    let fits = whole.compare(FloatPredicate::Oge, low) & whole.compare(FloatPredicate::Olt, high);
    let bits = rounding.terms.float(function, &[rounding, x.bits], width);
    Lane::int(bits).poison_if(!fits | x.is_infinite())
}

/// Multiplies exactly, in a format with more range, and then rounds once.
fn ldexp<'t>(x: Float<'t>, exponent: Term<'t>, rounding: Term<'t>) -> Float<'t> {
    let format = Format { exponent: x.format.exponent + 4, ..x.format };
    let exponent = exponent.resize(exponent.width().max(32), Signed);
    let limit = exponent.like(2 << x.format.exponent);
    let clamped = limit.less(exponent, Signed).pick(limit, exponent);
    let clamped = clamped.less(-limit, Signed).pick(-limit, clamped);
    let biased = (clamped + limit.like(format.bias().into())).zext(format.exponent + 1);
    let scale = Float { format, bits: biased.concat(rounding.terms.int(format.fraction, 0)) };
    x.convert(format, rounding).apply("fp.mul", rounding, &[scale]).convert(x.format, rounding)
}
