//! Draws constants and attributes, mostly at the edges.

use fastrand::Rng;
use irfold_rules::{Literal, Scalar};

use super::{Generator, Ty, Value};

pub fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..8) {
        0 => 1 << rng.u32(..7),
        1 => (1 << rng.u32(..7)) - 1,
        2 => -1 << rng.u32(..7),
        3 => rng.i64(..),
        _ => rng.i64(-2..5),
    }
}

impl Generator<'_> {
    /// One lane that is neither undef nor poison.
    pub(super) fn plain_lane(&mut self, scalar: Scalar) -> String {
        let literal = match (scalar, self.rng.u8(..16)) {
            (Scalar::Pointer(_), _) => {
                return self.pick(&["null", "@table", "@table", "@data"]).into();
            }
            (Scalar::Float(_), 0) => Literal::Largest { negative: self.rng.bool() },
            (Scalar::Float(bits), _) => {
                let tiny = if bits == 32 { f32::from_bits(1).into() } else { f64::from_bits(1) };
                let (signalling, infinity) = (f64::from_bits(0x7ff4 << 48), f64::INFINITY);
                let magnitude = self.pick(&[
                    0.0,
                    0.0,
                    0.0,
                    0.5,
                    1.0,
                    1.0,
                    2.0,
                    2.5,
                    7.0,
                    16777216.0,
                    tiny,
                    infinity,
                    infinity,
                    f64::NAN,
                    signalling,
                ]);
                Literal::Float(if self.chance(40) { -magnitude } else { magnitude })
            }
            (_, 0) => Literal::SignedMin,
            (_, 1) => Literal::SignedMax,
            (_, 2) => Literal::Int(i64::from(scalar.bits()) - 1),
            (_, 3..5) => Literal::Int(0),
            (_, 5..9) => Literal::Int(number(&mut self.rng)),
            _ => {
                let known = self.style.numbers[self.rng.usize(..self.style.numbers.len())];
                let near =
                    [known.wrapping_add(1), known.wrapping_sub(1), !known, known.wrapping_neg()];
                Literal::Int(if self.chance(65) { known } else { self.pick(&near) })
            }
        };
        literal.to_ir(scalar)
    }

    /// `lane`, or now and then undef or poison.
    fn spoiled(&mut self, lane: String, factor: u8) -> String {
        match self.chance(self.style.undef_chance * factor) {
            true => self.pick(&["undef", "undef", "poison"]).into(),
            false => lane,
        }
    }

    /// A constant with `lane` in most lanes.
    pub(super) fn splat(&mut self, ty: Ty, lane: &str) -> Value {
        if ty.lanes == 0 {
            return Value { ty, text: lane.into() };
        }
        let lanes = (0..ty.lanes).map(|_| {
            let lane = if self.chance(15) { self.plain_lane(ty.scalar) } else { lane.into() };
            format!("{} {}", ty.scalar, self.spoiled(lane, 3))
        });
        Value { ty, text: format!("<{}>", lanes.collect::<Vec<_>>().join(", ")) }
    }

    pub(super) fn constant(&mut self, ty: Ty) -> Value {
        let lane = self.plain_lane(ty.scalar);
        let text = self.splat(ty, &lane).text;
        Value { ty, text: self.spoiled(text, 2) }
    }

    /// Attributes for a parameter or a call's result, each after a space.
    pub(super) fn attributes(&mut self, ty: Ty) -> String {
        let mut text = String::from(if self.chance(25) { " noundef" } else { "" });
        if self.chance(15) {
            text += &match ty.scalar {
                Scalar::Int(_) => match [(); 2].map(|()| self.plain_lane(ty.scalar)) {
                    [start, end] if start == end => String::new(),
                    [start, end] => format!(" range({} {start}, {end})", ty.scalar),
                },
                Scalar::Float(_) => format!(" nofpclass({})", self.rng.u16(1..1023)),
                Scalar::Pointer(_) if ty.lanes > 0 => " align 4".into(),
                Scalar::Pointer(_) => self.pick(&[" nonnull", " align 4"]).into(),
            };
        }
        text
    }
}
