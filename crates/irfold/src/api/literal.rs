//! Constants: making those that are not expressions.

use super::{Constant, Misuse, Module, Type};
use crate::ir::{self, ConstId, Pool, TypeId};
use crate::num::{Float, Int, Width};

/// Constants. [`Type`] makes the others, and [`Module::folder`] computes with them.
impl Module {
    fn constant(&self, make: impl FnOnce(&mut Pool) -> ConstId) -> Constant<'_> {
        Constant { module: self, id: make(&mut self.lock().pool) }
    }

    /// Indices into an aggregate, as operands.
    pub(super) fn indices(&self, indices: &[u32]) -> Vec<Constant<'_>> {
        indices.iter().map(|&index| self.int(Int::from_u64(Width::I32, index.into()))).collect()
    }

    /// An integer of the value's own width.
    pub fn int(&self, value: Int) -> Constant<'_> {
        self.constant(|pool| pool.scalar_int(value))
    }

    /// `i1 true` or `i1 false`.
    pub fn bool(&self, value: bool) -> Constant<'_> {
        self.int(Int::from_bool(value))
    }

    /// A float of the value's own format.
    pub fn float(&self, value: Float) -> Constant<'_> {
        let ty = self.float_type(value.format());
        self.constant(|pool| pool.float(ty.id, value))
    }

    /// An array of `i8`, with no terminator added.
    pub fn bytes(&self, bytes: &[u8]) -> Constant<'_> {
        self.constant(|pool| {
            let ty =
                pool.types.intern(ir::Type::Array { element: TypeId::I8, len: bytes.len() as u64 });
            let byte = |&byte: &u8| pool.scalar_int(Int::from_u64(Width::I8, byte.into()));
            let elements: Vec<_> = bytes.iter().map(byte).collect();
            pool.aggregate(ty, &elements)
        })
    }
}

/// Constants of this type.
impl<'m> Type<'m> {
    fn sized_constant(
        self,
        make: fn(&mut Pool, TypeId) -> ConstId,
    ) -> Result<Constant<'m>, Misuse> {
        Misuse::unless(self.align().is_some(), 0, "a sized type")?;
        Ok(self.module.constant(|pool| make(pool, self.id)))
    }

    /// The value with no bit set: `0`, `null` or `zeroinitializer`.
    ///
    /// # Errors
    ///
    /// The type has no size.
    pub fn zero(self) -> Result<Constant<'m>, Misuse> {
        self.sized_constant(Pool::zero)
    }

    /// `undef`
    ///
    /// # Errors
    ///
    /// The type has no size.
    pub fn undef(self) -> Result<Constant<'m>, Misuse> {
        self.sized_constant(Pool::undef)
    }

    /// `poison`
    ///
    /// # Errors
    ///
    /// The type has no size.
    pub fn poison(self) -> Result<Constant<'m>, Misuse> {
        self.sized_constant(Pool::poison)
    }

    /// `value`, truncated or sign-extended, as an integer or in each lane of a vector of them.
    ///
    /// ```
    /// let module = irfold::Module::new();
    /// assert_eq!(module.parse_type("<2 x i8>")?.int(-3)?.to_string(), "<2 x i8> <i8 -3, i8 -3>");
    /// assert!(module.pointer_type().int(1).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The type is of another kind.
    pub fn int(self, value: i64) -> Result<Constant<'m>, Misuse> {
        let width = self.module.read().pool.types.int_width(self.id);
        let width = width.ok_or(Misuse::Mistyped { operand: 0, expected: "an integer type" })?;
        Ok(self.module.constant(|pool| pool.int(self.id, Int::from_i64(width, value))))
    }

    /// The vector with `lane` in every lane. For a scalar type, `lane` itself.
    ///
    /// # Errors
    ///
    /// `lane` has another type than the lanes.
    pub fn splat(self, lane: Constant<'_>) -> Result<Constant<'m>, Misuse> {
        self.module.owns(lane.module)?;
        Misuse::unless(lane.ty().id == self.scalar().id, 0, "of the lanes' type")?;
        Ok(self.module.constant(|pool| pool.splat(self.id, lane.id)))
    }

    /// The struct, array or fixed vector with these elements.
    ///
    /// # Errors
    ///
    /// The type has other elements, or another number of them, or the result would nest too deeply.
    pub fn aggregate(self, elements: &[Constant<'_>]) -> Result<Constant<'m>, Misuse> {
        let ids = self.module.ids_of(elements)?;
        self.module.folding(|folder| {
            let pool = &mut *folder.pool;
            for (index, &id) in ids.iter().enumerate() {
                let fits = pool.types.element(self.id, index as u64) == Some(pool.type_of(id));
                Misuse::unless(fits, index, "of the type that the aggregate has there")?;
            }
            let complete = pool.types.element_count(self.id) == Some(ids.len() as u64);
            Misuse::unless(complete, ids.len(), "given, as every element must be")?;
            let id = pool.aggregate(self.id, &ids);
            let constant = Constant { module: self.module, id };
            folder.is_shallow(id).then_some(constant).ok_or(Misuse::TooDeep)
        })
    }
}
