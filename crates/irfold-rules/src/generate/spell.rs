//! Values as Rust spells them in the matcher.

use irfold_ops::{Flags, Opcode};

use crate::Literal;

pub(super) fn opcode(opcode: Opcode) -> String {
    match opcode {
        Opcode::ICmp(predicate) => format!("ICmp(IntPredicate::{predicate:?})"),
        Opcode::FCmp(predicate) => format!("FCmp(FloatPredicate::{predicate:?})"),
        Opcode::Intrinsic(intrinsic) => format!("Opcode::Intrinsic(Intrinsic::{intrinsic:?})"),
        _ => format!("{opcode:?}"),
    }
}

/// Part of a function's name.
pub(super) fn identifier(opcode: Opcode) -> String {
    let prefix = if matches!(opcode, Opcode::Intrinsic(_)) { "llvm_" } else { "" };
    format!("{prefix}{}", crate::display::spelling(opcode).replace([' ', '.'], "_"))
}

pub(super) fn flags(flags: Flags) -> String {
    let names: Vec<_> =
        flags.keywords().map(|flag| format!("Flags::{}", flag.to_uppercase())).collect();
    names.join(" | ")
}

pub(super) fn literal(literal: Literal) -> String {
    match literal {
        Literal::Float(value) if value.is_nan() => "Literal::Nan".into(),
        Literal::Float(f64::INFINITY) => "Literal::Float(f64::INFINITY)".into(),
        Literal::Float(f64::NEG_INFINITY) => "Literal::Float(f64::NEG_INFINITY)".into(),
        _ => format!("Literal::{literal:?}"),
    }
}
