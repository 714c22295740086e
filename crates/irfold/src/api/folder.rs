//! Computing with constants: the operations that always give one.

use super::{Constant, Misuse, Module, Type};
use crate::ir::{
    self, Flags, FloatPredicate, InRange, IntPredicate, Op, Opcode, Signedness, TypeId, Typed,
};
use crate::num::{Int, Width};

/// Folds operations on constants, with no function at hand.
///
/// The result is a number where there is one, and else a constant expression, of any kind that
/// LLVM 14 had: see [`Constant::is_writable`]. Flags are kept on expressions, but a broken promise
/// does not make a number poison: like LLVM, `add nsw` wraps.
///
/// ```
/// use irfold::{Flags, IntPredicate, Module, Opcode, Width};
///
/// let module = Module::new();
/// let (fold, byte) = (module.folder(), module.int_type(Width::I8));
/// let sum = fold.binary(Opcode::Add, Flags::NONE, byte.int(100)?, byte.int(100)?)?;
/// assert_eq!(sum.to_string(), "i8 -56");
/// assert_eq!(fold.icmp(IntPredicate::Ugt, sum, byte.int(100)?)?, module.bool(true));
/// assert!(fold.binary(Opcode::Add, Flags::NONE, sum, module.bool(true)).is_err());
/// # Ok::<(), irfold::Misuse>(())
/// ```
///
/// # Errors
///
/// Each method fails with [`Misuse::Mistyped`] if the instruction would not type-check,
/// [`Misuse::WrongOperation`] for an opcode or flag that does not belong, [`Misuse::Foreign`] for
/// another module's handle, and [`Misuse::TooDeep`] for an expression nested over 200 deep.
#[derive(Clone, Copy, Debug)]
pub struct Folder<'m> {
    pub(super) module: &'m Module,
    pub(super) uses_layout: bool,
}

/// An operation, apart from its operands.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub(super) opcode: Opcode,
    pub(super) flags: Flags,
    /// A cast's destination, or a GEP's source element type.
    pub(super) given: Option<TypeId>,
    pub(super) range: Option<InRange>,
}

impl From<Opcode> for Operation {
    fn from(opcode: Opcode) -> Self {
        Self { opcode, flags: Flags::NONE, given: None, range: None }
    }
}

impl Module {
    /// A folder of constants that uses this module's data layout.
    pub fn folder(&self) -> Folder<'_> {
        Folder { module: self, uses_layout: true }
    }
}

impl<'m> Folder<'m> {
    /// A folder whose operations do only what is right under every data layout.
    ///
    /// ```
    /// let module = irfold::Module::new();
    /// let pair = module.parse_type("{ i8, i32 }")?;
    /// let portable = module.folder().without_layout().size_of(pair)?;
    /// assert_eq!(portable.opcode(), Some(irfold::Opcode::PtrToInt));
    /// assert_eq!(module.folder().evaluate(portable)?.to_string(), "i64 8");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn without_layout(self) -> Self {
        Self { uses_layout: false, ..self }
    }

    pub(super) fn apply(
        self,
        operation: impl Into<Operation>,
        operands: &[Constant<'_>],
    ) -> Result<Constant<'m>, Misuse> {
        let Operation { opcode, flags, given, range } = operation.into();
        if !opcode.allowed_flags().contains(flags) {
            return Err(Misuse::WrongOperation);
        }
        let ids = self.module.ids_of(operands)?;
        let id = self.module.folding(|folder| {
            let ids: Vec<_> = ids.iter().map(|&id| folder.refold(id)).collect();
            let typed: Vec<_> = ids
                .iter()
                .map(|&id| Typed { ty: folder.pool.type_of(id), value: id.into() })
                .collect();
            let ty = folder.pool.result_type(opcode, given, &typed).map_err(Misuse::mistyped)?;
            let source = given.filter(|_| opcode == Opcode::GetElementPtr);
            let op = Op { opcode, flags, ty, operands: &ids, source };
            let folded = match (self.uses_layout, range) {
                (true, None) => folder.fold(op),
                (true, _) => folder.reduce_in_range(op, range).map(|gep| folder.evaluate(gep)),
                (false, None) => folder.build(op),
                (false, _) => folder.reduce_in_range(op, range),
            };
            let amx = folder.pool.types.get(ty) == ir::Type::X86Amx;
            folded.ok_or(if amx { Misuse::WrongOperation } else { Misuse::TooDeep })
        })?;
        Ok(Constant { module: self.module, id })
    }

    /// One of the eighteen binary operators on integers and floats.
    pub fn binary(
        self,
        opcode: Opcode,
        flags: Flags,
        a: Constant<'_>,
        b: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        if !opcode.is_binary() {
            return Err(Misuse::WrongOperation);
        }
        self.apply(Operation { flags, ..opcode.into() }, &[a, b])
    }

    /// `sub 0, value`, with `nuw` or `nsw` if `flags` has them.
    pub fn neg(self, flags: Flags, value: Constant<'_>) -> Result<Constant<'m>, Misuse> {
        self.binary(Opcode::Sub, flags, value.ty().int(0)?, value)
    }

    /// `xor value, -1`
    pub fn not(self, value: Constant<'_>) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::Xor, &[value, value.ty().int(-1)?])
    }

    /// `fneg`
    pub fn fneg(self, value: Constant<'_>) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::FNeg, &[value])
    }

    /// `icmp`
    pub fn icmp(
        self,
        predicate: IntPredicate,
        a: Constant<'_>,
        b: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::ICmp(predicate), &[a, b])
    }

    /// `fcmp`
    pub fn fcmp(
        self,
        predicate: FloatPredicate,
        a: Constant<'_>,
        b: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::FCmp(predicate), &[a, b])
    }

    /// `select`
    pub fn select(
        self,
        condition: Constant<'_>,
        a: Constant<'_>,
        b: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::Select, &[condition, a, b])
    }

    /// Any cast.
    ///
    /// ```
    /// let module = irfold::Module::for_target("", "E")?;
    /// let word = module.parse_type("i16")?.int(0x0102)?;
    /// let bytes = module.folder().cast(irfold::Opcode::BitCast, word, module.parse_type("<2 x i8>")?)?;
    /// assert_eq!(bytes.to_string(), "<2 x i8> <i8 1, i8 2>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast(
        self,
        opcode: Opcode,
        value: Constant<'_>,
        to: Type<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.module.owns(to.module)?;
        if !opcode.is_cast() {
            return Err(Misuse::WrongOperation);
        }
        self.apply(Operation { given: Some(to.id), ..opcode.into() }, &[value])
    }

    /// The first of `opcodes` that converts `value` to `to`.
    fn cast_by_any(
        self,
        opcodes: &[Opcode],
        value: Constant<'_>,
        to: Type<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.module.owns(value.module).and(self.module.owns(to.module))?;
        let from = value.ty().id;
        let fitting =
            opcodes.iter().find(|&&opcode| self.module.read().pool.can_cast(opcode, from, to.id));
        self.cast(*fitting.unwrap_or(&opcodes[0]), value, to)
    }

    /// `trunc`, an extension of this signedness, or `bitcast`, as the widths demand.
    pub fn int_cast(
        self,
        value: Constant<'_>,
        to: Type<'_>,
        signedness: Signedness,
    ) -> Result<Constant<'m>, Misuse> {
        let extend = if signedness == Signedness::Signed { Opcode::SExt } else { Opcode::ZExt };
        self.cast_by_any(&[Opcode::Trunc, extend, Opcode::BitCast], value, to)
    }

    /// `fptrunc`, `fpext` or `bitcast`, as the widths demand.
    pub fn float_cast(self, value: Constant<'_>, to: Type<'_>) -> Result<Constant<'m>, Misuse> {
        self.cast_by_any(&[Opcode::FPTrunc, Opcode::FPExt, Opcode::BitCast], value, to)
    }

    /// `ptrtoint`, `inttoptr`, `addrspacecast` or `bitcast`, as the types demand.
    pub fn pointer_cast(self, value: Constant<'_>, to: Type<'_>) -> Result<Constant<'m>, Misuse> {
        self.cast_by_any(
            &[Opcode::PtrToInt, Opcode::IntToPtr, Opcode::AddrSpaceCast, Opcode::BitCast],
            value,
            to,
        )
    }

    /// `value` as an integer or a pointer of type `ty`, or in each lane of a vector of them.
    pub fn integer_value(self, ty: Type<'_>, value: Int) -> Result<Constant<'m>, Misuse> {
        let lane = self.pointer_cast(self.module.int(value), ty.scalar())?;
        Type { module: self.module, id: ty.id }.splat(lane)
    }

    /// `getelementptr`, over the source element type `source`.
    pub fn gep(
        self,
        flags: Flags,
        source: Type<'_>,
        base: Constant<'_>,
        indices: &[Constant<'_>],
    ) -> Result<Constant<'m>, Misuse> {
        self.module.owns(source.module)?;
        Misuse::unless(source.align().is_some(), 0, "a pointer to a sized type")?;
        let operation = Operation { flags, given: Some(source.id), ..Opcode::GetElementPtr.into() };
        self.apply(operation, &[&[base], indices].concat())
    }

    /// `extractelement`
    pub fn extract_element(
        self,
        vector: Constant<'_>,
        index: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::ExtractElement, &[vector, index])
    }

    /// `insertelement`
    pub fn insert_element(
        self,
        vector: Constant<'_>,
        lane: Constant<'_>,
        index: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::InsertElement, &[vector, lane, index])
    }

    /// `shufflevector`
    pub fn shuffle_vector(
        self,
        a: Constant<'_>,
        b: Constant<'_>,
        mask: Constant<'_>,
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::ShuffleVector, &[a, b, mask])
    }

    /// `extractvalue`
    pub fn extract_value(
        self,
        aggregate: Constant<'_>,
        indices: &[u32],
    ) -> Result<Constant<'m>, Misuse> {
        self.apply(Opcode::ExtractValue, &[vec![aggregate], self.module.indices(indices)].concat())
    }

    /// `insertvalue`
    pub fn insert_value(
        self,
        aggregate: Constant<'_>,
        member: Constant<'_>,
        indices: &[u32],
    ) -> Result<Constant<'m>, Misuse> {
        let operands = [vec![aggregate, member], self.module.indices(indices)].concat();
        self.apply(Opcode::InsertValue, &operands)
    }

    /// How far a GEP from null goes, as an `i64`.
    fn offset(self, source: Type<'_>, indices: &[u32]) -> Result<Constant<'m>, Misuse> {
        let indices = self.module.indices(indices);
        let address =
            self.gep(Flags::NONE, source, self.module.pointer_to(source)?.zero()?, &indices)?;
        self.cast(Opcode::PtrToInt, address, self.module.int_type(Width::I64))
    }

    /// The bytes from one array element of type `ty` to the next, as an `i64`.
    pub fn size_of(self, ty: Type<'_>) -> Result<Constant<'m>, Misuse> {
        self.offset(ty, &[1])
    }

    /// The alignment of `ty` in bytes, as an `i64`.
    pub fn align_of(self, ty: Type<'_>) -> Result<Constant<'m>, Misuse> {
        self.offset_of(self.module.struct_type(&[self.module.int_type(Width::BOOL), ty])?, 1)
    }

    /// The offset in bytes of a struct's field or an array's element, as an `i64`.
    pub fn offset_of(self, ty: Type<'_>, member: u32) -> Result<Constant<'m>, Misuse> {
        self.offset(ty, &[0, member])
    }
}
