//! Values: bits and a poison flag in each lane.

use super::Pointer;
use crate::smt::{Format, Term};

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Int(u32),
    Float(Format),
    Pointer(PointerType),
    /// Bits that can be moved but not computed with, such as an `x86_fp80`.
    Opaque(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PointerType {
    pub(crate) width: u32,
    pub(crate) index_width: u32,
    /// Whether an object can lie at address zero.
    pub(crate) null_is_valid: bool,
}

impl Scalar {
    pub(crate) const BOOL: Self = Self::Int(1);

    /// The width in IR.
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Opaque(width) => width,
            Self::Float(format) => format.width(),
            Self::Pointer(pointer) => pointer.width,
        }
    }

    /// The width of [`Lane::bits`]: a pointer also holds the bounds of its object.
    pub(crate) fn model_width(self) -> u32 {
        if let Self::Pointer(pointer) = self { 3 * pointer.width } else { self.width() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lane<'t> {
    pub(crate) ty: Scalar,
    pub(crate) bits: Term<'t>,
    pub(crate) poison: Term<'t>,
}

/// The lanes of a vector, the leaves of an aggregate in order, or one scalar.
pub(crate) type Value<'t> = Vec<Lane<'t>>;

/// The bits and the poison flag of each lane.
pub(crate) fn parts<'t>(value: &[Lane<'t>]) -> Vec<Term<'t>> {
    value.iter().flat_map(|lane| [lane.bits, lane.poison]).collect()
}

impl<'t> Lane<'t> {
    /// A lane that is not poison.
    pub(crate) fn new(ty: Scalar, bits: Term<'t>) -> Self {
        Self { ty, bits, poison: bits.terms.bool(false) }
    }

    pub(crate) fn int(bits: Term<'t>) -> Self {
        Self::new(Scalar::Int(bits.width()), bits)
    }

    pub(crate) fn poison_if(self, condition: Term<'t>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    /// The bits that IR can see: for a pointer, its address.
    pub(crate) fn number(self) -> Term<'t> {
        self.bits.extract(0, self.ty.width())
    }

    /// This lane if `condition` holds, else `other`.
    pub(crate) fn when(self, condition: Term<'t>, other: Self) -> Self {
        Self {
            ty: self.ty,
            bits: condition.pick(self.bits, other.bits),
            poison: condition.pick(self.poison, other.poison),
        }
    }

    /// Whether this lane may stand for `source`.
    pub(crate) fn refines(self, source: Self) -> Term<'t> {
        if self == source {
            return self.poison.like(1);
        }
        let same = match (Pointer::of(self), Pointer::of(source)) {
            (Some(target), Some(source)) => target.refines(source),
            _ => self.bits.equals(source.bits),
        };
        source.poison | !self.poison & same
    }
}
