//! The functions of C's math library, correctly rounded and the same on every host.

mod precise;
mod special;

use super::{Float, FloatFormat, Int, Rounding};

macro_rules! math_functions {
    ($($variant:ident $name:ident($($argument:tt),*) $doc:literal;)*) => {
        /// A function of C's math library.
        ///
        /// ```
        /// use irfold::{Float, MathFunction};
        ///
        /// let root = MathFunction::Cbrt.evaluate(&[Float::from(27.0)]);
        /// assert_eq!(root, Some(Float::from(3.0)));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum MathFunction {
            $(#[doc = $doc] $variant,)*
        }

        impl MathFunction {
            /// Every function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the function on `double` in C.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($name),)*
                }
            }

            /// The function with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The number of arguments.
            pub const fn arity(self) -> usize {
                match self {
                    $(Self::$variant => [$($argument),*].len(),)*
                }
            }

            /// The correctly rounded result on doubles.
            fn on_doubles(self, arguments: [f64; 2]) -> f64 {
                match self {
                    $(Self::$variant => metallic::$name($(arguments[$argument]),*),)*
                }
            }
        }
    };
}

math_functions! {
    Acos acos(0) "The inverse cosine.";
    Acosh acosh(0) "The inverse hyperbolic cosine.";
    Asin asin(0) "The inverse sine.";
    Asinh asinh(0) "The inverse hyperbolic sine.";
    Atan atan(0) "The inverse tangent.";
    Atan2 atan2(0, 1) "The angle of a point, given as y and x.";
    Atanh atanh(0) "The inverse hyperbolic tangent.";
    Cbrt cbrt(0) "The cube root.";
    Cos cos(0) "The cosine.";
    Cosh cosh(0) "The hyperbolic cosine.";
    Erf erf(0) "The error function.";
    Exp exp(0) "A power of e.";
    Exp2 exp2(0) "A power of two.";
    Exp10 exp10(0) "A power of ten.";
    Expm1 expm1(0) "A power of e, less one.";
    Hypot hypot(0, 1) "The distance of a point from the origin.";
    Log log(0) "The natural logarithm.";
    Log2 log2(0) "The logarithm to base two.";
    Log10 log10(0) "The logarithm to base ten.";
    Log1p log1p(0) "The natural logarithm of one more than the argument.";
    Pow pow(0, 1) "The first argument to the power of the second.";
    Sin sin(0) "The sine.";
    Sinh sinh(0) "The hyperbolic sine.";
    Tan tan(0) "The tangent.";
    Tanh tanh(0) "The hyperbolic tangent.";
}

impl MathFunction {
    /// The exact result, rounded to nearest with ties to even. Special cases follow C's Annex F.
    ///
    /// Returns `None` unless there are [`arity`](Self::arity) arguments of one format, and for
    /// `ppc_fp128`, in which no rounding is defined.
    pub fn evaluate(self, arguments: &[Float]) -> Option<Float> {
        let (&x, &y) = (arguments.first()?, arguments.last()?);
        let fits = arguments.len() == self.arity() && x.format() == y.format();
        fits.then(|| self.evaluate_in(x.format(), x, y))?
    }

    /// A function of one argument is given it twice.
    fn evaluate_in(self, format: FloatFormat, x: Float, y: Float) -> Option<Float> {
        if format == FloatFormat::DoubleDouble {
            return None;
        }
        special::value(self, x, y)
            .map(|value| value.nearest(format))
            .or_else(|| self.through_double(format, x, y))
            .or_else(|| precise::value(self, format, x, y))
    }

    /// The result by way of the one on doubles, unless rounding twice could change it.
    fn through_double(self, format: FloatFormat, x: Float, y: Float) -> Option<Float> {
        if x.format().precision() > FloatFormat::Double.precision() {
            return None;
        }
        let result = self.on_doubles([x.to_f64(), y.to_f64()]);
        // The library's thresholds for the ends of the range are not all exact: see `expm1`.
        if !result.is_normal() {
            return None;
        }
        let rounded = |double| Float::from_f64(format, double);
        let is_clear = format == FloatFormat::Double
            || rounded(result.next_down()).abs() == rounded(result.next_up()).abs();
        is_clear.then(|| rounded(result))
    }

    /// Whether a call that returns `result` may set `errno`: on a domain error, a pole, an overflow
    /// or an underflow. Libraries differ on which subnormal results they count as underflows.
    pub(crate) fn sets_errno(self, arguments: &[Float], result: Float) -> bool {
        let all = |test: fn(Float) -> bool| arguments.iter().copied().all(test);
        match self {
            _ if result.is_nan() => all(|x| !x.is_nan()),
            _ if result.is_infinite() => all(Float::is_finite),
            _ if result.is_subnormal() => true,
            // C allows a domain error at the origin.
            Self::Atan2 if all(Float::is_zero) => true,
            Self::Exp | Self::Exp2 | Self::Exp10 | Self::Pow | Self::Atan2 => {
                result.is_zero() && all(|x| x.ilogb().is_some())
            }
            _ => false,
        }
    }
}

impl Float {
    /// `llvm.powi`: this value to a whole power, correctly rounded.
    pub(crate) fn powi(self, power: &Int) -> Option<Self> {
        let format = self.format();
        let wide = if format.precision() > 53 { FloatFormat::Quad } else { FloatFormat::Double };
        let signed = irfold_ops::Signedness::Signed;
        let (power, status) = Self::from_int(wide, power, signed, Rounding::NearestEven);
        status
            .is_empty()
            .then(|| MathFunction::Pow.evaluate_in(format, self.nearest(wide), power))?
    }
}
