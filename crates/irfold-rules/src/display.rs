//! Patterns, types and literals as text.

use std::fmt::{self, Display, Formatter};

use irfold_ops::Opcode;

use crate::{Case, Kinds, Literal, NodeId, NodeKind, PoisonLanes, Scalar, Type};

/// How a rule spells `opcode`.
pub(crate) fn spelling(opcode: Opcode) -> String {
    match opcode {
        Opcode::ICmp(predicate) => format!("icmp {}", predicate.name()),
        Opcode::FCmp(predicate) => format!("fcmp {}", predicate.name()),
        Opcode::Intrinsic(intrinsic) => intrinsic.name().trim_start_matches("experimental.").into(),
        _ => opcode.name().into(),
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value) => write!(f, "{value}"),
            Self::SignedMin => f.write_str("SMIN"),
            Self::SignedMax => f.write_str("SMAX"),
            Self::Float(value) => f.write_str(&format!("{value:?}").to_lowercase()),
            Self::Largest { negative } => {
                f.write_str(if negative { "-largest" } else { "largest" })
            }
            Self::Undef => f.write_str("undef"),
            Self::Poison => f.write_str("poison"),
        }
    }
}

impl Literal {
    /// As IR spells it at the type `scalar`: an integer of up to 64 bits, a `float`, a `double` or
    /// a pointer.
    pub fn to_ir(self, scalar: Scalar) -> String {
        let unused = 64 - scalar.bits();
        match (self, scalar) {
            (Self::Undef | Self::Poison, _) => self.to_string(),
            (_, Scalar::Pointer(_)) => "null".into(),
            (Self::Int(value), _) => (value << unused >> unused).to_string(),
            (Self::SignedMin, _) => (i64::MIN >> unused).to_string(),
            (Self::SignedMax, _) => (i64::MAX >> unused).to_string(),
            (Self::Float(value), _) => format!("0x{:016X}", value.to_bits()),
            (Self::Largest { negative }, _) => {
                let largest = if scalar.bits() == 32 { f32::MAX.into() } else { f64::MAX };
                Self::Float(if negative { -largest } else { largest }).to_ir(scalar)
            }
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(bits) = self.bits {
            return write!(f, "i{bits}");
        }
        let names = [(Kinds::INT, "int"), (Kinds::FLOAT, "float"), (Kinds::POINTER, "ptr")];
        let names =
            names.iter().filter(|(kind, _)| self.kinds.contains(*kind)).map(|(_, name)| *name);
        f.write_str(&names.collect::<Vec<_>>().join(" or "))
    }
}

/// As IR spells it.
impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(64) => f.write_str("double"),
            Self::Float(bits) => write!(f, "fp{bits}"),
            Self::Pointer(_) => f.write_str("ptr"),
        }
    }
}

/// The pattern alone.
impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_node(self.root(), &mut Vec::new(), f)
    }
}

impl Case {
    fn write_node(
        &self,
        id: NodeId,
        shown: &mut Vec<NodeId>,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        let name = self[id].name.as_deref().unwrap_or("_");
        let is_variable = matches!(self[id].kind, NodeKind::Any | NodeKind::Constant(_));
        if is_variable || shown.contains(&id) {
            return f.write_str(name);
        }
        shown.push(id);
        if self[id].name.is_some() {
            write!(f, "{name} @ ")?;
        }
        match &self[id].kind {
            NodeKind::Literal(literal, _) if self[id].repeated => write!(f, "{literal}..."),
            NodeKind::Literal(literal, PoisonLanes::Forbidden) => write!(f, "{literal}!"),
            NodeKind::Literal(literal, PoisonLanes::Allowed) => write!(f, "{literal}"),
            NodeKind::Op { opcode, required, forbidden, operands } => {
                let (open, close) = if id == self.root() { ("", "") } else { ("(", ")") };
                write!(f, "{open}{}", spelling(*opcode))?;
                required.keywords().try_for_each(|flag| write!(f, " {flag}"))?;
                forbidden.keywords().try_for_each(|flag| write!(f, " !{flag}"))?;
                for (index, &operand) in operands.iter().enumerate() {
                    f.write_str(if index == 0 { " " } else { ", " })?;
                    self.write_node(operand, shown, f)?;
                }
                f.write_str(close)
            }
            NodeKind::Any | NodeKind::Constant(_) => Ok(()),
        }
    }
}
