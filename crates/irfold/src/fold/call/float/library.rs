//! Calls to C's math library.

use std::cmp::Ordering;

use super::availability::{Library, Symbol};
use super::intrinsic::clamped_power;
use super::lane::{Answer, Lane};
use crate::fold::{CallSite, Folder};
use crate::ir::{
    Const, ConstId, FunctionFlags, GlobalFlags, Intrinsic, Linkage, Op, Opcode, Signedness, TypeId,
};
use crate::num::{DenormalMode, Float, FloatStatus, Int, MathFunction, Rounding, Width};

/// What a library function computes.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Math(MathFunction),
    Abs,
    Sqrt,
    /// A whole float.
    Whole(Rounding),
    /// A `long`.
    Long(Rounding),
    /// A `long long`.
    LongLong(Rounding),
    Logb,
    Ilogb,
    Fmod,
    Remainder,
    Fdim,
    Fmin,
    Fmax,
    CopySign,
    NextAfter,
    Ldexp,
    Fma,
}

impl Function {
    /// The function whose version on `double` is called `name`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "fabs" => Self::Abs,
            "sqrt" => Self::Sqrt,
            "floor" => Self::Whole(Rounding::Downward),
            "ceil" => Self::Whole(Rounding::Upward),
            "trunc" => Self::Whole(Rounding::TowardZero),
            "round" => Self::Whole(Rounding::NearestAway),
            "rint" | "nearbyint" | "roundeven" => Self::Whole(Rounding::NearestEven),
            "lrint" => Self::Long(Rounding::NearestEven),
            "lround" => Self::Long(Rounding::NearestAway),
            "llrint" => Self::LongLong(Rounding::NearestEven),
            "llround" => Self::LongLong(Rounding::NearestAway),
            "logb" => Self::Logb,
            "ilogb" => Self::Ilogb,
            "fmod" => Self::Fmod,
            "remainder" => Self::Remainder,
            "fdim" => Self::Fdim,
            "fmin" => Self::Fmin,
            "fmax" => Self::Fmax,
            "copysign" => Self::CopySign,
            "nextafter" => Self::NextAfter,
            "ldexp" | "scalbn" => Self::Ldexp,
            "fma" => Self::Fma,
            _ => Self::Math(MathFunction::from_name(name)?),
        })
    }

    /// How many floats it takes.
    fn arity(self) -> usize {
        match self {
            Self::Math(function) => function.arity(),
            Self::Fmod | Self::Remainder | Self::Fdim | Self::Fmin | Self::Fmax => 2,
            Self::CopySign | Self::NextAfter => 2,
            Self::Fma => 3,
            _ => 1,
        }
    }

    /// The result, where C defines it.
    fn evaluate(self, lane: &Lane) -> Option<Outcome> {
        const NEAREST: Rounding = Rounding::NearestEven;
        let x = lane.float(0)?;
        let pair = lane.floats::<2>();
        let (zero, format) = (Float::zero(x.format()), x.format());
        // Libraries differ on signalling NaNs, and on which zero `fmin` and `fmax` give.
        let ordinary = |[a, b]: &[Float; 2]| {
            !(a.is_signaling() || b.is_signaling() || a.is_zero() && b.is_zero() && a != b)
        };
        Some(match self {
            Self::Math(function) => {
                let arguments = &pair.unwrap_or([x; 2])[..function.arity()];
                let result = function.evaluate(arguments)?;
                Outcome { sets_errno: function.sets_errno(arguments, result), value: result.into() }
            }
            Self::Abs => Outcome::of(x.abs()),
            Self::CopySign => Outcome::of(x.with_sign(pair?[1].is_negative())),
            Self::Whole(rounding) => Outcome::of(x.round_to_integral(rounding).0),
            Self::Long(rounding) | Self::LongLong(rounding) => {
                Outcome::of(x.checked_to_int(lane.width?, Signedness::Signed, rounding)?)
            }
            Self::Ilogb => Outcome::of(Int::from_i64(lane.width?, x.ilogb()?.into())),
            Self::Logb => match x.ilogb() {
                Some(exponent) => Outcome::of(Float::from_f64(format, exponent.into())),
                None if x.is_zero() => {
                    (-Float::infinity(format), FloatStatus::DIVIDE_BY_ZERO).into()
                }
                None if x.is_nan() => Outcome::of(x.quieted()),
                None => Outcome::of(x.abs()),
            },
            Self::Sqrt => x.sqrt(NEAREST).into(),
            Self::Fmod => x.fmod(pair?[1]).into(),
            Self::Remainder => x.remainder(pair?[1]).into(),
            Self::Fdim if x.compare(pair?[1]).is_some_and(Ordering::is_le) => Outcome::of(zero),
            Self::Fdim => x.sub(pair?[1], NEAREST).into(),
            Self::Fmin => Outcome::of(x.min_num(pair.filter(ordinary)?[1])),
            Self::Fmax => Outcome::of(x.max_num(pair.filter(ordinary)?[1])),
            Self::NextAfter => next_after(x, pair?[1]).into(),
            Self::Ldexp => x.ldexp(clamped_power(lane.int(1)?), NEAREST).into(),
            Self::Fma => lane.floats().map(|[a, b, c]| a.fma(b, c, NEAREST))?.into(),
        })
    }
}

fn next_after(x: Float, toward: Float) -> (Float, FloatStatus) {
    let next = match x.compare(toward) {
        Some(Ordering::Less) => x.next_up(),
        Some(Ordering::Greater) => x.next_down(),
        Some(Ordering::Equal) => return (toward, FloatStatus::NONE),
        None => return x.add(toward, Rounding::NearestEven),
    };
    let status = match next {
        _ if next.is_infinite() => FloatStatus::OVERFLOW,
        _ if next.is_zero() || next.is_subnormal() => FloatStatus::UNDERFLOW,
        _ => FloatStatus::NONE,
    };
    (next, status)
}

struct Outcome {
    value: Answer,
    sets_errno: bool,
}

impl Outcome {
    fn of(value: impl Into<Answer>) -> Self {
        Self { value: value.into(), sets_errno: false }
    }
}

impl From<(Float, FloatStatus)> for Outcome {
    fn from((value, status): (Float, FloatStatus)) -> Self {
        Self { value: value.into(), sets_errno: !status.without(FloatStatus::INEXACT).is_empty() }
    }
}

impl Folder<'_> {
    /// The value of a call to the math library. If it sets `errno`, the call has to stay.
    pub(in crate::fold) fn library_call(
        &mut self,
        site: CallSite,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        let outcome = self.run_library_call(site, op)?;
        if let Answer::Float(result) = outcome.value
            // C leaves the value after a domain error to the library.
            && (result.is_nan() && outcome.sets_errno || self.may_be_flushed(result))
        {
            return None;
        }
        self.answer(op.ty, outcome.value)
    }

    /// Whether this is a call to the math library that leaves `errno` alone.
    pub(in crate::fold) fn is_quiet_library_call(
        &self,
        site: CallSite,
        op: Op<'_, ConstId>,
    ) -> bool {
        self.run_library_call(site, op).is_some_and(|outcome| !outcome.sets_errno)
    }

    fn run_library_call(&self, site: CallSite, op: Op<'_, ConstId>) -> Option<Outcome> {
        let function = self.library_symbol(site)?.function;
        let signature = self.pool.types.signature(self.pool.global(site.callee).value_type)?;
        let arguments = op.operands.iter().map(|&operand| self.pool.type_of(operand));
        if signature.result != op.ty || !arguments.eq(signature.params.iter().copied()) {
            return None;
        }
        let lane = self.float_lane(op.ty, op.operands)?;
        let mut floats = (0..op.operands.len()).filter_map(|index| lane.float(index));
        if floats.any(|x| self.may_be_flushed(x)) {
            return None;
        }
        function.evaluate(&lane)
    }

    /// Which steps of the library's code would flush a subnormal number is not known.
    fn may_be_flushed(&self, x: Float) -> bool {
        x.is_subnormal() && self.caller.denormal_mode(x.format()) != DenormalMode::IEEE
    }

    /// The instruction or intrinsic that gives the same result as a call to the math library.
    pub(crate) fn library_operation(&self, site: CallSite) -> Option<Opcode> {
        let symbol = self.library_symbol(site)?;
        Some(Opcode::Intrinsic(match symbol.function {
            Function::Fmod => return Some(Opcode::FRem),
            Function::Fmin => Intrinsic::MinNum,
            Function::Fmax => Intrinsic::MaxNum,
            Function::Ldexp => Intrinsic::Ldexp,
            _ => Intrinsic::from_name(symbol.stem)?,
        }))
    }

    /// The library function that a call reaches, if it may be treated as such.
    fn library_symbol(&self, site: CallSite) -> Option<Symbol<'_>> {
        let callee = self.pool.global(site.callee);
        self.pool
            .types
            .float_format(*self.pool.types.signature(callee.value_type)?.params.first()?)?;
        let name = str::from_utf8(&callee.name).ok()?;
        let symbol = Symbol::parse(name)?;
        let library = Library::of(&self.pool.triple).filter(|_| !self.pool.unknown_architecture)?;

        let flags = site.attrs.flags | callee.attrs.flags;
        let opted_out = flags.contains(FunctionFlags::NOBUILTIN)
            && !site.attrs.flags.contains(FunctionFlags::BUILTIN);
        // The module's own function may do anything, but an inlinable copy is of the library's.
        let is_own = callee.flags.contains(GlobalFlags::DEFINED)
            && callee.linkage != Linkage::AvailableExternally
            || callee.linkage.is_local();
        // An exponent that can be read off is exact in every mode, and raises nothing.
        let modes_matter = self.is_strict(site) && !matches!(symbol.function, Function::Ilogb);
        // On ARM, C's convention has other names too.
        let is_arm = ["arm", "thumb"].iter().any(|arch| self.pool.triple.starts_with(arch));
        let is_unlike_libm = flags.contains(FunctionFlags::NORETURN)
            || flags.contains(FunctionFlags::FOREIGN_CONVENTION) && !is_arm;
        let usable = !opted_out
            && !is_unlike_libm
            && !is_own
            && !modes_matter
            && !self.is_turned_off(name)
            && library.has(&symbol)
            && self.has_prototype(&symbol, library, callee.value_type);
        usable.then_some(symbol)
    }

    /// Whether the options or the caller's attributes turn the function called `name` off.
    fn is_turned_off(&self, name: &str) -> bool {
        let in_attribute = match self.caller.no_builtin.map(|list| self.pool.get(list)) {
            Some(Const::String(list)) => list.split(|&b| b == b',').any(|n| n == name.as_bytes()),
            _ => false,
        };
        in_attribute
            || self.caller.flags.contains(FunctionFlags::NO_BUILTINS)
            || self.library.disable_library_calls
            || self.library.disabled_builtins.iter().any(|disabled| disabled == name)
    }

    /// Whether the declaration has the function's type in C.
    fn has_prototype(&self, symbol: &Symbol<'_>, library: Library, declared: TypeId) -> bool {
        let types = &self.pool.types;
        let Some(signature) = types.signature(declared) else { return false };
        if signature.variadic {
            return false;
        }
        let Some((floats, rest)) = signature.params.split_at_checked(symbol.function.arity())
        else {
            return false;
        };
        let real = floats[0];
        let is_int = |ty| types.int_width(ty) == Some(library.int_width());
        let result_fits = match (symbol.function, types.int_width(signature.result)) {
            (Function::Ilogb, _) => is_int(signature.result),
            (Function::Long(_), width) => width == Some(Width::I32) || width == Some(Width::I64),
            (Function::LongLong(_), width) => width == Some(Width::I64),
            _ => signature.result == real,
        };
        let rest_fits = match symbol.function {
            Function::Ldexp => matches!(rest, &[power] if is_int(power)),
            _ => rest.is_empty(),
        };
        result_fits
            && rest_fits
            && floats.iter().all(|&ty| ty == real)
            && !types.is_vector(real)
            && !types.is_vector(signature.result)
            && types.float_format(real).is_some_and(|format| symbol.precision.admits(format))
    }
}
