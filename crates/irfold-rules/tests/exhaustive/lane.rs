//! One value that a node can have, with its width. The reference interpreter does the arithmetic.

use irfold_ops::{Flags, IntPredicate, Opcode};
use irfold_reference::{self as reference, int};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub bits: u32,
    pub value: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Number(Number),
    /// A result and whether it overflowed.
    Pair(Number, bool),
    Poison,
    Undefined,
}

impl Number {
    pub fn new(bits: u32, value: i128) -> Self {
        Self { bits, value: value as u64 & int::mask(bits) }
    }

    pub fn all(bits: u32) -> impl Iterator<Item = Self> {
        (0..1 << bits).map(move |value| Self { bits, value })
    }

    pub fn unsigned(self) -> i128 {
        self.value.into()
    }

    pub fn signed(self) -> i128 {
        int::signed(self.value, self.bits)
    }

    pub fn holds(self, predicate: IntPredicate, other: Self) -> bool {
        int::compare(predicate, self.bits, self.value, other.value)
    }

    pub fn leading_zeros(self) -> u32 {
        self.value.leading_zeros() - (64 - self.bits)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.value.trailing_zeros().min(self.bits)
    }
}

/// The result of an operation, which has `bits` bits.
pub fn apply(opcode: Opcode, flags: Flags, bits: u32, operands: &[Lane]) -> Lane {
    match (opcode, operands) {
        _ if operands.contains(&Lane::Undefined) => Lane::Undefined,
        (Opcode::Select, &[Lane::Number(condition), yes, no]) => {
            if condition.value == 1 {
                yes
            } else {
                no
            }
        }
        (Opcode::ExtractValue, &[Lane::Pair(value, overflow), Lane::Number(field)]) => {
            Lane::Number(if field.value == 0 { value } else { Number::new(1, overflow.into()) })
        }
        (Opcode::Intrinsic(intrinsic), &[Lane::Number(a), Lane::Number(b)])
            if let Some([value, overflow]) = int::checked(intrinsic, bits, a.value, b.value) =>
        {
            Lane::Pair(Number { bits, value }, overflow == 1)
        }
        _ => {
            let from = if let Lane::Number(first) = operands[0] { first.bits } else { bits };
            let [a, b, c] = [0, 1, 2].map(|index| match operands.get(index) {
                Some(Lane::Number(number)) => reference::Lane::One(number.value),
                Some(_) => reference::Lane::Poison,
                None => reference::Lane::One(0),
            });
            match int::evaluate(opcode, flags, (from, bits), [&a, &b, &c]) {
                Ok(reference::Lane::One(value)) => Lane::Number(Number { bits, value }),
                Ok(reference::Lane::Poison) => Lane::Poison,
                Ok(_) => panic!("no model of {opcode:?}"),
                Err(_) => Lane::Undefined,
            }
        }
    }
}
