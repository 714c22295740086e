//! Constants: looking inside them.

use std::fmt;

use super::{Global, Module, Type, handle};
use crate::ir::{Const, ConstId, Flags, Opcode};
use crate::num::{Float, Int};

/// A constant of one [`Module`]. Constants are uniqued, so equal ones compare equal.
#[derive(Clone, Copy)]
pub struct Constant<'m> {
    pub(super) module: &'m Module,
    pub(super) id: ConstId,
}

handle!(Constant, |this| this.module, this.id);

/// What a [`Constant`] is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstantKind<'m> {
    /// A scalar integer.
    Int(Int),
    /// A scalar float.
    Float(Float),
    /// A null pointer, or a struct or array of zeros.
    Null,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// A vector with this in every lane.
    Splat(Constant<'m>),
    /// Any other struct, array or vector: see [`Constant::element`].
    Aggregate,
    /// The address of a global.
    Global(Global<'m>),
    /// A constant expression.
    #[non_exhaustive]
    Expression {
        /// Its operation.
        opcode: Opcode,
        /// Its flags.
        flags: Flags,
        /// Its operands, as [`Instruction::operands`](crate::Instruction::operands) has them.
        operands: Vec<Constant<'m>>,
        /// A GEP's source element type.
        source_type: Option<Type<'m>>,
    },
    /// A metadata string, such as the rounding mode that a constrained intrinsic takes.
    MetadataString(String),
    /// A block address, a signed pointer, inline assembly or other metadata.
    Other,
    /// A scalar of a byte type, whose bits are those of this integer.
    Byte(Int),
}

impl<'m> Constant<'m> {
    pub(super) fn sibling(self, id: ConstId) -> Self {
        Self { id, ..self }
    }

    /// The constant's type.
    pub fn ty(self) -> Type<'m> {
        Type { module: self.module, id: self.module.read().pool.type_of(self.id) }
    }

    /// What the constant is made of.
    pub fn kind(self) -> ConstantKind<'m> {
        let module = self.module;
        match module.read().pool.get(self.id) {
            Const::Int(int) => ConstantKind::Int(int.clone()),
            Const::Byte(bits) => ConstantKind::Byte(bits.clone()),
            Const::Float(float) => ConstantKind::Float(*float),
            Const::Null => ConstantKind::Null,
            Const::Undef => ConstantKind::Undef,
            Const::Poison => ConstantKind::Poison,
            Const::Splat(lane) => ConstantKind::Splat(self.sibling(*lane)),
            Const::Aggregate(_) => ConstantKind::Aggregate,
            Const::Global(id) => ConstantKind::Global(Global { module, id: *id }),
            Const::Expr(expr) => ConstantKind::Expression {
                opcode: expr.opcode,
                flags: expr.flags,
                operands: expr.operands.iter().map(|&id| self.sibling(id)).collect(),
                source_type: expr.source.map(|id| Type { module, id }),
            },
            Const::String(text) => {
                ConstantKind::MetadataString(String::from_utf8_lossy(text).into_owned())
            }
            _ => ConstantKind::Other,
        }
    }

    /// The value of an integer, or of a vector that has it in every lane.
    pub fn as_int(self) -> Option<Int> {
        self.module.read().pool.as_int(self.id).cloned()
    }

    /// The value of a float, or of a vector that has it in every lane.
    pub fn as_float(self) -> Option<Float> {
        self.module.read().pool.as_float(self.id)
    }

    /// Element `index` of a struct, an array or a vector that is not an expression.
    pub fn element(self, index: u64) -> Option<Self> {
        self.module.lock().pool.element(self.id, index).map(|id| self.sibling(id))
    }
}

/// As IR spells it, with its type: `i32 7`.
impl fmt::Display for Constant<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.module.read().pool.constant_text(self.id);
        f.write_str(&text)
    }
}
