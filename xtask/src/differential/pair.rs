//! Random operations on `ppc_fp128`, a pair of doubles.
//!
//! opt gets the sign of a zero or infinite result wrong, and mishandles the lesser half in
//! conversions. So for those it is given the same operation in an IEEE format.

use super::operation::Typed;
use super::value::Random;

/// The greater half, and the lesser.
pub type Pair = [f64; 2];

pub fn literal([high, low]: Pair) -> String {
    format!("0xM{:016X}{:016X}", high.to_bits(), low.to_bits())
}

fn double(value: f64) -> String {
    format!("0x{:016X}", value.to_bits())
}

fn is_modest(value: f64) -> bool {
    (1e-100..1e100).contains(&value.abs())
}

/// One spelling for all NaNs, which LangRef lets a fold choose among, and for a lesser half of
/// either zero, which adds nothing to the value.
pub fn canonical(literal: &str) -> Option<String> {
    let bits = u128::from_str_radix(literal.strip_prefix("0xM")?, 16).ok()?;
    let [high, low] = [bits >> 64, bits].map(|half| f64::from_bits(half as u64));
    Some(self::literal(if high.is_nan() { [f64::NAN, 0.0] } else { [high, low + 0.0] }))
}

impl Random {
    /// A canonical pair, whose sum fits the 113 bits of an `fp128`.
    pub fn pair(&mut self) -> Pair {
        let high = f64::from_bits(self.encoding(11, 52) as u64);
        if !is_modest(high) || self.0.bool() {
            return [high, 0.0];
        }
        let scaled = high.to_bits() - (self.0.u64(55..60) << 52);
        [high, f64::from_bits(scaled >> 24 << 24 ^ u64::from(self.0.bool()) << 63)]
    }

    pub fn pair_operation(&mut self, id: usize, in_steps: &mut Option<String>) -> Typed {
        let operator =
            self.pick(&["fadd", "fsub", "fmul", "fdiv", "frem", "fptrunc", "fptosi", "fptoui"]);
        let (mut a, mut b) = (self.pair(), self.pair());
        if operator.starts_with("fpt") {
            let to = match operator {
                "fptrunc" => self.pick(&["half", "bfloat", "float", "double", "x86_fp80"]).into(),
                _ => self.int().to_string(),
            };
            // Adding -0 changes nothing, not even the sign of a zero.
            let [high, low] = [a[0], if a[1] == 0.0 { -0.0 } else { a[1] }].map(double);
            *in_steps = Some(format!(
                "%h{id} = fpext double {high} to fp128 %l{id} = fpext double {low} to fp128 \
                 %w{id} = fadd fp128 %h{id}, %l{id} %v{id} = {operator} fp128 %w{id} to {to}"
            ));
            let text = format!("{operator} ppc_fp128 {} to {to}", literal(a));
            return (to, text);
        }
        if !is_modest(a[0]) || !is_modest(b[0]) || a[0].abs() == b[0].abs() {
            // With such an operand, the result is exact in a double.
            let special =
                [self.pick(&[0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]), 0.0];
            let other = [a[0], 0.0];
            let twin = if operator == "fsub" { other } else { special };
            (a, b) = self.pick(&[(special, other), (other, special), (other, twin)]);
            let [x, y] = [a[0], b[0]].map(double);
            *in_steps = Some(format!(
                "%w{id} = {operator} double {x}, {y} %v{id} = fpext double %w{id} to ppc_fp128"
            ));
        }
        ("ppc_fp128".into(), format!("{operator} ppc_fp128 {}, {}", literal(a), literal(b)))
    }
}
