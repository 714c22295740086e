//! Which math functions a target's C library has: LLVM's `TargetLibraryInfo`.
//!
//! Where the library lacks a function, a program may use the name for one of its own.

use super::library::Function;
use crate::num::{FloatFormat, Width};

/// The C type that a function works on, as its suffix tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    Float,
    Double,
    LongDouble,
    /// `_Float128`
    Quad,
}

impl Precision {
    pub(super) fn admits(self, format: FloatFormat) -> bool {
        match self {
            Self::Float => format == FloatFormat::Single,
            Self::Double => format == FloatFormat::Double,
            // Compiler options choose among these. No rounding is defined for `ppc_fp128`.
            Self::LongDouble => {
                matches!(format, FloatFormat::Double | FloatFormat::X87 | FloatFormat::Quad)
            }
            Self::Quad => format == FloatFormat::Quad,
        }
    }
}

/// The name of a math function, taken apart.
pub(super) struct Symbol<'a> {
    pub(super) function: Function,
    pub(super) precision: Precision,
    /// The name of the version on `double`.
    pub(super) stem: &'a str,
    /// It is one of glibc's old entry points for `-ffinite-math-only`, such as `__expf_finite`.
    finite: bool,
}

impl<'a> Symbol<'a> {
    pub(super) fn parse(name: &'a str) -> Option<Self> {
        const SUFFIXES: [(&str, Precision); 4] = [
            ("", Precision::Double),
            ("f", Precision::Float),
            ("l", Precision::LongDouble),
            ("f128", Precision::Quad),
        ];
        let inner = name.strip_prefix("__").and_then(|name| name.strip_suffix("_finite"));
        SUFFIXES.into_iter().find_map(|(suffix, precision)| {
            let stem = inner.unwrap_or(name).strip_suffix(suffix)?;
            let function = Function::from_name(stem)?;
            Some(Self { function, precision, stem, finite: inner.is_some() })
        })
    }

    fn is_among(&self, stems: &str) -> bool {
        stems.split(' ').any(|stem| stem == self.stem)
    }
}

const C89: &str = "acos asin atan atan2 ceil cos cosh exp fabs floor fmod ldexp log log10 pow sin sinh sqrt tan tanh";
const FINITE_ENTRY_POINTS: &str =
    "acos acosh asin atan2 atanh cosh exp exp10 exp2 log log10 log2 pow sinh sqrt";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    Glibc,
    Musl,
    /// FreeBSD's, which the PlayStations use too.
    FreeBsd,
    Microsoft {
        /// Visual Studio 2015 or later.
        has_c99: bool,
        /// The `float` versions of C89's functions are real functions, and not only macros.
        has_floats: bool,
    },
    /// C99, with a 16-bit `int`.
    Small,
    /// C99.
    Other,
}

impl Library {
    /// The library of a target, or `None` if it has none that can be relied on.
    pub(super) fn of(triple: &str) -> Option<Self> {
        let (architecture, rest) = triple.split_once('-').unwrap_or((triple, ""));
        let part = |prefix: &str| rest.split('-').find_map(|part| part.strip_prefix(prefix));
        let has = |prefixes: &[&str]| prefixes.iter().any(|prefix| part(prefix).is_some());
        let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| architecture.starts_with(prefix));
        Some(if is(&["amdgcn", "amdgpu", "r600", "nvptx", "dxil", "avr"]) {
            return None;
        } else if is(&["msp430"]) {
            Self::Small
        } else if has(&["linux"]) && has(&["gnu"]) {
            Self::Glibc
        } else if has(&["linux"]) && has(&["musl"]) {
            Self::Musl
        } else if has(&["freebsd", "ps4", "ps5"]) {
            Self::FreeBsd
        } else if has(&["windows", "win32"]) && !has(&["gnu", "cygnus"]) {
            let version = part("msvc").and_then(|v| v.split('.').next()?.parse::<u32>().ok());
            Self::Microsoft {
                has_c99: !matches!(version, Some(1..19)),
                has_floats: is(&["x86_64", "amd64", "aarch64", "arm"]),
            }
        } else {
            Self::Other
        })
    }

    pub(super) fn int_width(self) -> Width {
        if self == Self::Small { Width::I16 } else { Width::I32 }
    }

    pub(super) fn has(self, symbol: &Symbol<'_>) -> bool {
        if symbol.finite {
            return self == Self::Glibc && symbol.is_among(FINITE_ENTRY_POINTS);
        }
        match (self, symbol.precision) {
            (Self::Glibc, _) => true,
            (_, Precision::Quad) => false,
            _ if symbol.stem == "exp10" => self == Self::Musl,
            (Self::FreeBsd, _) => symbol.stem != "roundeven",
            (Self::Microsoft { .. }, Precision::LongDouble) => false,
            (Self::Microsoft { has_c99: false, .. }, _) if !symbol.is_among(C89) => false,
            (Self::Microsoft { has_floats, .. }, Precision::Float) => {
                !symbol.is_among("fabs hypot ldexp") && (has_floats || !symbol.is_among(C89))
            }
            _ => true,
        }
    }
}
