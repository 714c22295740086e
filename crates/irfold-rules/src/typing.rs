//! The concrete types at which a case is valid IR.

use irfold_ops::{Intrinsic, Opcode};

use crate::{Case, Kinds, Node, Type};

/// The type of one lane, with its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u32),
    /// The IEEE format of this width.
    Float(u32),
    /// A pointer whose address has this width.
    Pointer(u32),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Float(bits) | Self::Pointer(bits)) = self;
        bits
    }

    fn kind(self) -> Kinds {
        match self {
            Self::Int(_) => Kinds::INT,
            Self::Float(_) => Kinds::FLOAT,
            Self::Pointer(_) => Kinds::POINTER,
        }
    }
}

impl Case {
    /// Each valid way to give the type variables types from `scalars`, indexed as [`Case::types`].
    /// A variable of fixed width has that width, whether `scalars` lists it or not.
    pub fn typings(&self, scalars: &[Scalar]) -> Vec<Vec<Scalar>> {
        let mut typings = vec![Vec::new()];
        for &Type { kinds, bits } in &self.types {
            let choices: Vec<_> = match bits {
                Some(bits) => vec![Scalar::Int(bits)],
                None => {
                    scalars.iter().copied().filter(|scalar| kinds.contains(scalar.kind())).collect()
                }
            };
            let longer = |typing: Vec<Scalar>| {
                choices.iter().map(move |&choice| [&typing[..], &[choice]].concat())
            };
            typings = typings.into_iter().flat_map(longer).collect();
        }
        typings.retain(|typing| self.nodes.iter().all(|node| self.is_valid(node, typing)));
        typings
    }

    fn is_valid(&self, node: &Node, typing: &[Scalar]) -> bool {
        let (Some(opcode), Some(&first)) = (node.opcode(), node.operands().first()) else {
            return true;
        };
        let (from, to) = (typing[self[first].ty.0], typing[node.ty.0]);
        let last = node.operands().last().map_or(from, |&last| typing[self[last].ty.0]);
        let is_pointer = |scalar: Scalar| scalar.kind() == Kinds::POINTER;
        match opcode {
            _ if node.is_insert() => to == typing[self[node.operands()[1]].ty.0],
            _ if self.whole_of(node).is_some() => from == to,
            Opcode::GetElementPtr => from == to,
            Opcode::Trunc | Opcode::FPTrunc => from.bits() > to.bits(),
            Opcode::ZExt | Opcode::SExt | Opcode::FPExt => from.bits() < to.bits(),
            Opcode::BitCast => from.bits() == to.bits() && is_pointer(from) == is_pointer(to),
            Opcode::PtrToAddr => from.bits() == to.bits(),
            Opcode::Intrinsic(Intrinsic::PtrMask) => from.bits() == last.bits(),
            Opcode::Intrinsic(Intrinsic::BSwap) => to.bits() % 16 == 0,
            Opcode::Intrinsic(Intrinsic::SCmp | Intrinsic::UCmp) => to.bits() >= 2,
            _ => true,
        }
    }
}
