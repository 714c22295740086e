//! A floating-point operation by MPFR's name. `cargo xtask libm` uses this module too.

use std::fmt;

use irfold::{Float, MathFunction, Rounding};

pub struct Question<'a> {
    pub name: &'a str,
    pub rounding: Rounding,
    pub operands: Vec<Float>,
}

impl Question<'_> {
    /// irfold's answer, spelled as MPFR's is: the bits in hexadecimal, or `nan`.
    pub fn answer(&self) -> Option<String> {
        let rounding = self.rounding;
        let result = match (self.name, &self.operands[..]) {
            ("add", &[a, b]) => a.add(b, rounding).0,
            ("sub", &[a, b]) => a.sub(b, rounding).0,
            ("mul", &[a, b]) => a.mul(b, rounding).0,
            ("div", &[a, b]) => a.div(b, rounding).0,
            ("fma", &[a, b, c]) => a.fma(b, c, rounding).0,
            ("sqrt", &[a]) => a.sqrt(rounding).0,
            ("fmod", &[a, b]) => a.fmod(b).0,
            ("remainder", &[a, b]) => a.remainder(b).0,
            (name, operands) => MathFunction::from_name(name)?.evaluate(operands)?,
        };
        Some(if result.is_nan() { "nan".into() } else { format!("{:x}", result.to_bits()) })
    }
}

/// `OPERATION FORMAT ROUNDING BITS...`
impl fmt::Display for Question<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {:?}", self.name, self.operands[0].format().name(), self.rounding)?;
        self.operands.iter().try_for_each(|operand| write!(f, " {:x}", operand.to_bits()))
    }
}
