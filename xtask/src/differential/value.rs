//! Random types and constants, with edge values favoured.

use std::fmt;

use irfold::{FloatFormat, Int, Width};

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Int(u32),
    Float(FloatFormat),
}

/// A scalar, or a fixed vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: Option<u32>,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(format) => format.width().bits(),
        }
    }

    pub fn times(self, lanes: Option<u32>) -> Type {
        Type { scalar: self, lanes }
    }
}

impl Type {
    pub fn bits(self) -> u32 {
        self.scalar.bits() * self.lanes.unwrap_or(1)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(format) => f.write_str(format.name()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "<{lanes} x {}>", self.scalar),
            None => self.scalar.fmt(f),
        }
    }
}

pub struct Random(pub fastrand::Rng);

impl Random {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.0.u32(..n) == 0
    }

    pub fn int(&mut self) -> Scalar {
        let odd = self.0.u32(1..=200);
        Scalar::Int(self.pick(&[1, 2, 3, 7, 8, 16, 17, 32, 33, 63, 64, 65, 128, 129, odd, odd]))
    }

    pub fn float(&mut self) -> Scalar {
        Scalar::Float(self.pick(FloatFormat::ALL))
    }

    pub fn number(&mut self) -> Scalar {
        if self.one_in(3) { self.float() } else { self.int() }
    }

    pub fn lanes(&mut self) -> Option<u32> {
        self.one_in(3).then(|| self.length())
    }

    pub fn length(&mut self) -> u32 {
        self.pick(&[1, 2, 2, 3, 4, 5, 8])
    }

    /// A constant with its type. It, or any lane, may be undef or poison.
    pub fn operand(&mut self, ty: Type) -> String {
        format!("{ty} {}", self.value(ty))
    }

    pub fn value(&mut self, ty: Type) -> String {
        match ty.lanes {
            _ if self.one_in(16) => self.pick(&["undef", "poison"]).into(),
            None => self.scalar(ty.scalar),
            Some(_) if self.one_in(5) => {
                format!("splat ({} {})", ty.scalar, self.scalar(ty.scalar))
            }
            Some(lanes) => format!("<{}>", list(lanes, || self.operand(ty.scalar.times(None)))),
        }
    }

    /// As [`Self::operand`], with no undef or poison.
    pub fn defined(&mut self, ty: Type) -> String {
        match ty.lanes {
            None => format!("{ty} {}", self.scalar(ty.scalar)),
            Some(lanes) => {
                format!("{ty} <{}>", list(lanes, || self.defined(ty.scalar.times(None))))
            }
        }
    }

    fn scalar(&mut self, scalar: Scalar) -> String {
        match scalar {
            Scalar::Int(bits) => self.bits(bits).to_string(),
            Scalar::Float(format) => self.float_literal(format),
        }
    }

    fn bits(&mut self, bits: u32) -> Int {
        let width = Width::new(bits).expect("widths are small");
        let near = Int::from_i64(width, self.0.i64(-2..=2));
        match self.0.u32(..8) {
            0 | 1 => near,
            2 => near + Int::signed_min(width),
            3 => near + Int::one_bit(width, self.0.u32(..bits)),
            4 => Int::from_u64(width, self.0.u32(..=bits).into()),
            _ => {
                let bytes: Vec<_> = (0..width.bytes()).map(|_| self.0.u8(..)).collect();
                Int::from_le_bytes(width, &bytes).ashr(if self.0.bool() {
                    0
                } else {
                    self.0.u32(..bits)
                })
            }
        }
    }

    /// An IEEE encoding with fields of these widths.
    pub fn encoding(&mut self, exponent: u32, fraction: u32) -> u128 {
        let top = (1u128 << exponent) - 1;
        let (any, modest) =
            (self.0.u128(..=top), (top / 2 + self.0.u128(..70)).saturating_sub(4).min(top));
        let biased = self.pick(&[0, 1, top / 2, top - 1, top, any, any, modest, modest, modest]);
        let low = if self.one_in(4) { 0 } else { self.bits(fraction).to_u128().unwrap_or(0) };
        (u128::from(self.0.bool()) << exponent | biased) << fraction | low
    }

    fn float_literal(&mut self, format: FloatFormat) -> String {
        match format {
            FloatFormat::Half => format!("0xH{:04X}", self.encoding(5, 10)),
            FloatFormat::BFloat => format!("0xR{:04X}", self.encoding(8, 7)),
            FloatFormat::Single => {
                // IR spells a float as the equal double. The host's conversion would quiet a NaN.
                let bits = self.encoding(8, 23) as u32;
                let value = f32::from_bits(bits);
                let nan = u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits << 9) << 20;
                format!("0x{:016X}", if value.is_nan() { nan } else { f64::from(value).to_bits() })
            }
            FloatFormat::X87 => {
                let bits = self.encoding(15, 63);
                let leading = u128::from(bits >> 63 & 0x7fff != 0);
                format!(
                    "0xK{:020X}",
                    (bits >> 63 << 1 | leading) << 63 | bits & u128::from(u64::MAX >> 1)
                )
            }
            FloatFormat::Quad => format!("0xL{:032X}", self.encoding(15, 112).rotate_left(64)),
            FloatFormat::DoubleDouble => super::pair::literal(self.pair()),
            _ => format!("0x{:016X}", self.encoding(11, 52)),
        }
    }
}

/// `count` items, separated by commas.
pub fn list(count: u32, mut item: impl FnMut() -> String) -> String {
    (0..count).map(|_| item()).collect::<Vec<_>>().join(", ")
}
