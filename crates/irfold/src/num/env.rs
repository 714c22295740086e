//! The floating-point environment, and what it lets a fold assume.

use irfold_ops::{FloatPredicate, Opcode};

use super::Float;

/// How an inexact result is rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest value, and to the even one on a tie.
    #[default]
    NearestEven,
    /// To the nearest value, and away from zero on a tie.
    NearestAway,
    /// Toward zero.
    TowardZero,
    /// Toward positive infinity.
    Upward,
    /// Toward negative infinity.
    Downward,
}

impl Rounding {
    /// Every mode.
    pub const ALL: &[Self] =
        &[Self::NearestEven, Self::NearestAway, Self::TowardZero, Self::Upward, Self::Downward];

    /// The mode that a constrained intrinsic spells `text`. `round.dynamic` is no one mode.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "round.tonearest" => Self::NearestEven,
            "round.tonearestaway" => Self::NearestAway,
            "round.towardzero" => Self::TowardZero,
            "round.upward" => Self::Upward,
            "round.downward" => Self::Downward,
            _ => return None,
        })
    }
}

/// What becomes of a subnormal number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DenormalKind {
    /// It is kept.
    #[default]
    Ieee,
    /// It becomes the zero of its sign.
    PreserveSign,
    /// It becomes positive zero.
    PositiveZero,
    /// One of the above, chosen at run time.
    Dynamic,
}

impl DenormalKind {
    /// What becomes of `value`, or `None` if only the running program knows.
    pub fn flush(self, value: Float) -> Option<Float> {
        let zero = Float::zero(value.format());
        match self {
            _ if !value.is_subnormal() => Some(value),
            Self::Ieee => Some(value),
            Self::PreserveSign => Some(zero.with_sign(value.is_negative())),
            Self::PositiveZero => Some(zero),
            Self::Dynamic => None,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "" | "ieee" => Self::Ieee,
            "preserve-sign" => Self::PreserveSign,
            "positive-zero" => Self::PositiveZero,
            "dynamic" => Self::Dynamic,
            _ => return None,
        })
    }
}

/// The treatment of subnormal numbers, as in the `"denormal-fp-math"` attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DenormalMode {
    /// What becomes of a subnormal result.
    pub output: DenormalKind,
    /// What becomes of a subnormal operand.
    pub input: DenormalKind,
}

impl DenormalMode {
    /// Subnormal numbers are kept.
    pub const IEEE: Self = Self { output: DenormalKind::Ieee, input: DenormalKind::Ieee };

    /// Reads the attribute's value: `output,input`, or one word for both.
    pub fn parse(text: &str) -> Option<Self> {
        let (output, input) = text.split_once(',').unwrap_or((text, ""));
        let output = DenormalKind::parse(output)?;
        let input = if input.is_empty() { output } else { DenormalKind::parse(input)? };
        Some(Self { output, input })
    }
}

/// Whether a program may observe floating-point exceptions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exceptions {
    /// It does not.
    #[default]
    Ignore,
    /// None may be added, but one may be lost.
    MayTrap,
    /// Each must be raised.
    Strict,
}

impl Exceptions {
    /// The behaviour that a constrained intrinsic spells `text`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "fpexcept.ignore" => Self::Ignore,
            "fpexcept.maytrap" => Self::MayTrap,
            "fpexcept.strict" => Self::Strict,
            _ => return None,
        })
    }
}

irfold_ops::bit_set! {
    /// The IEEE 754 exceptions that an operation raised.
    pub struct FloatStatus(u8) {
        /// There is no useful result, or an operand was a signalling NaN.
        INVALID = 1;
        /// Finite operands gave an exact infinity.
        DIVIDE_BY_ZERO = 1 << 1;
        /// The result was too large for the format.
        OVERFLOW = 1 << 2;
        /// The result was inexact, and too small to be normal.
        UNDERFLOW = 1 << 3;
        /// The result was rounded.
        INEXACT = 1 << 4;
    }
}

/// What is known of the environment in which a floating-point operation runs.
///
/// The default is that of plain instructions: round to nearest, subnormals kept, exceptions
/// ignored. Start from it, and set the fields that differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FloatEnv {
    /// The rounding mode, or `None` if it is chosen at run time.
    pub rounding: Option<Rounding>,
    /// The treatment of subnormal numbers.
    pub denormals: DenormalMode,
    /// Whether exceptions are observed.
    pub exceptions: Exceptions,
}

impl FloatEnv {
    /// The default environment.
    pub const DEFAULT: Self = Self {
        rounding: Some(Rounding::NearestEven),
        denormals: DenormalMode::IEEE,
        exceptions: Exceptions::Ignore,
    };

    /// This environment with another treatment of subnormal numbers.
    #[must_use]
    pub const fn with_denormals(self, denormals: DenormalMode) -> Self {
        Self { denormals, ..self }
    }

    /// The constant that can stand for `operation` on `operands`, if there is one.
    ///
    /// There is none if the result depends on a mode chosen at run time, or if the operation
    /// raises an exception that must be kept.
    ///
    /// ```
    /// use irfold::{Float, FloatEnv};
    ///
    /// let mut env = FloatEnv::default();
    /// env.rounding = None;
    /// let root = |x: f64| env.evaluate([x.into()], |[x], rounding| x.sqrt(rounding));
    /// assert_eq!(root(6.25), Some(Float::from(2.5)));
    /// assert_eq!(root(2.0), None);
    /// ```
    pub fn evaluate<const N: usize>(
        self,
        mut operands: [Float; N],
        operation: impl Fn([Float; N], Rounding) -> (Float, FloatStatus),
    ) -> Option<Float> {
        for operand in &mut operands {
            *operand = self.denormals.input.flush(*operand)?;
        }
        // Every mode's result lies between those of the two infinite directions. They also
        // differ on an exact zero sum, whose sign depends on the mode.
        let (result, status) = operation(operands, self.rounding.unwrap_or(Rounding::Upward));
        if self.rounding.is_none() && operation(operands, Rounding::Downward).0 != result {
            return None;
        }
        let flushed = self.denormals.output.flush(result)?;
        self.may_hide(!status.is_empty() || flushed != result).then_some(flushed)
    }

    /// Whether an operation can go, given whether it raises an exception.
    pub(crate) fn may_hide(self, raises: bool) -> bool {
        !raises || self.exceptions != Exceptions::Strict
    }

    /// [`FloatEnv::evaluate`] for `fadd`, `fsub`, `fmul`, `fdiv` and `frem`.
    pub(crate) fn binary(self, opcode: Opcode, lhs: Float, rhs: Float) -> Option<Float> {
        let operation = match opcode {
            Opcode::FAdd => Float::add,
            Opcode::FSub => Float::sub,
            Opcode::FMul => Float::mul,
            Opcode::FDiv => Float::div,
            Opcode::FRem => |a: Float, b, _| a.fmod(b),
            _ => return None,
        };
        self.evaluate([lhs, rhs], |[a, b], rounding| operation(a, b, rounding))
    }

    /// The result of `fcmp`, unless it depends on a mode chosen at run time or must raise an
    /// exception.
    pub fn compare(self, predicate: FloatPredicate, lhs: Float, rhs: Float) -> Option<bool> {
        let under =
            |kind: DenormalKind| Some(predicate.holds(kind.flush(lhs)?.compare(kind.flush(rhs)?)));
        let result = under(self.denormals.input).or_else(|| {
            under(DenormalKind::Ieee)
                .filter(|&kept| under(DenormalKind::PositiveZero) == Some(kept))
        });
        result.filter(|_| self.may_hide(lhs.is_signaling() || rhs.is_signaling()))
    }
}

impl Default for FloatEnv {
    fn default() -> Self {
        Self::DEFAULT
    }
}
