//! Takes constants from a pool to a clone of it, or back, once the two have grown apart.

use std::sync::Arc;

use super::{Const, ConstId, Expr, Id, Pool, Type, TypeId};

/// A constant with more leaves than this does not cross.
const MAX_WEIGHT: u32 = 1 << 10;

/// How many types, constants and globals a pool has. Up to there, its clones have the same ids.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    types: usize,
    constants: usize,
    globals: usize,
}

impl Extent {
    pub(crate) fn of(pool: &Pool) -> Self {
        let (types, constants) = (pool.types.layouts.len(), pool.constants.len());
        Self { types, constants, globals: pool.globals().len() }
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.types >= other.types
            && self.constants >= other.constants
            && self.globals >= other.globals
    }

    pub(crate) fn has(self, constant: ConstId) -> bool {
        constant.index() < self.constants
    }

    /// What a clone costs, in entries.
    pub(crate) fn size(self) -> usize {
        self.types + self.constants + self.globals
    }
}

/// The way from one pool to another, with which it has `shared` in common.
pub(crate) struct Crossing<'a> {
    pub(crate) from: &'a Pool,
    pub(crate) to: &'a mut Pool,
    pub(crate) shared: Extent,
}

impl Crossing<'_> {
    /// `None` if the constant is very large, or names a global or a struct that only `from` has.
    pub(crate) fn constant(&mut self, id: ConstId) -> Option<ConstId> {
        let from = self.from;
        if self.shared.has(id) {
            return Some(id);
        } else if from.summary(id).weight > MAX_WEIGHT {
            return None;
        }
        let ty = self.ty(from.type_of(id))?;
        let value = match from.get(id) {
            &Const::Splat(lane) => Const::Splat(self.constant(lane)?),
            Const::Aggregate(_) => {
                let elements = self.constants(from.elements(id)?)?;
                return Some(self.to.aggregate(ty, &elements));
            }
            Const::PtrAuth(operands) => {
                Const::PtrAuth(self.constants(operands.iter().copied())?.into())
            }
            Const::Expr(expr) => Const::Expr(Arc::new(Expr {
                operands: self.constants(expr.operands.iter().copied())?.into(),
                source: expr.source.map_or(Some(None), |source| self.ty(source).map(Some))?,
                ..**expr
            })),
            Const::Global(global)
            | Const::DsoLocalEquivalent(global)
            | Const::NoCfi(global)
            | Const::BlockAddress { function: global, .. }
                if global.index() >= self.shared.globals =>
            {
                return None;
            }
            plain => plain.clone(),
        };
        Some(self.to.intern(ty, value))
    }

    fn constants(&mut self, ids: impl Iterator<Item = ConstId>) -> Option<Vec<ConstId>> {
        ids.map(|id| self.constant(id)).collect()
    }

    fn ty(&mut self, ty: TypeId) -> Option<TypeId> {
        if ty.index() < self.shared.types {
            return Some(ty);
        }
        let types = &self.from.types;
        let same = match types.get(ty) {
            Type::Vector { element, lanes } => Type::Vector { element: self.ty(element)?, lanes },
            Type::Array { element, len } => Type::Array { element: self.ty(element)?, len },
            Type::Pointer { space, pointee: Some(pointee) } => {
                Type::Pointer { space, pointee: Some(self.ty(pointee)?) }
            }
            Type::Struct(_) | Type::Function(_) | Type::Target(_) => return None,
            plain => plain,
        };
        Some(self.to.types.intern(same))
    }
}
