//! Instructions that allocate and access memory.

use super::Builder;
use crate::api::edit::alignment;
use crate::api::editing::Editing;
use crate::api::{Access, AtomicOperation, Misuse, Type, TypeKind, Value};
use crate::ir::{
    self, Atomic, AtomicOrdering, Const, Detail, Op, Opcode, SlotRole, TypeId, Update,
};

/// Memory. An access has its type's ABI alignment unless it is given another, and an atomic one is
/// aligned to its size. Each method fails if an operand has the wrong type or belongs elsewhere, if
/// the instruction cannot have that [`Access`], or if the current block is ended.
impl<'m> Builder<'m> {
    /// Fails unless `pointer` can be the address of a `pointee`.
    pub(super) fn check_address(
        &self,
        pointer: Value<'m>,
        pointee: Type<'m>,
        operand: usize,
    ) -> Result<(), Misuse> {
        match self.module().read().pool.types.get(pointer.ty) {
            ir::Type::Pointer { pointee: own, .. } => Misuse::unless(
                own.is_none_or(|own| own == pointee.id),
                operand,
                "a pointer to that type",
            ),
            _ => Err(Misuse::Mistyped { operand, expected: "a pointer" }),
        }
    }

    /// The alignment of an `access` to a value of type `ty`.
    fn alignment(&self, ty: Type<'m>, access: Access<'_>) -> Result<ir::Align, Misuse> {
        self.module().usable(ty, 0)?;
        let mut own =
            ty.align().ok_or(Misuse::Mistyped { operand: 0, expected: "of a sized type" })?;
        if access.ordering().is_some() {
            let bits = match ty.kind() {
                TypeKind::Float(format) => Some(format.width()),
                TypeKind::Int(_) | TypeKind::Pointer { .. } => ty.width(),
                _ => None,
            };
            let bits =
                bits.map(|width| width.bits()).filter(|&bits| bits >= 8 && bits.is_power_of_two());
            let expected = "a scalar whose size is a power of two bytes, to be accessed atomically";
            own = u64::from(bits.ok_or(Misuse::Mistyped { operand: 0, expected })? / 8);
        }
        alignment(access.align().unwrap_or(own), 0)
    }

    /// `alloca`: a slot on the stack for one value of type `ty`. For another alignment, see
    /// [`Instruction::set_align`](crate::Instruction::set_align).
    pub fn alloca(&mut self, ty: Type<'m>) -> Result<Value<'m>, Misuse> {
        self.allocate(ty, &[])
    }

    /// `alloca` of `count` values of type `ty`, which need not be a constant.
    pub fn alloca_array(
        &mut self,
        ty: Type<'m>,
        count: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        let count = count.into();
        Misuse::unless(matches!(count.ty().kind(), TypeKind::Int(_)), 0, "an integer")?;
        self.allocate(ty, &[count])
    }

    fn allocate(&mut self, ty: Type<'m>, count: &[Value<'m>]) -> Result<Value<'m>, Misuse> {
        let (operands, align) = (self.operands(count)?, Some(self.alignment(ty, Access::new())?));
        let mut editing = self.open(&operands, |_| false)?;
        let pool = &mut editing.state.pool;
        let pointer = pool.types.intern(self.module().pointer(ty.id, pool.layout.alloca_space));
        let detail = Detail::Alloca { allocated: ty.id, align, role: SlotRole::Ordinary };
        let inst =
            self.insert(&mut editing, Op::new(Opcode::Alloca, pointer, &operands), &[], detail);
        Ok(editing.value(inst.into()))
    }

    /// A plain `load`, which folds if it reads a constant global.
    pub fn load(
        &mut self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.load_with(ty, pointer, Access::new())
    }

    /// Any `load`.
    pub fn load_with(
        &mut self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
        access: Access<'_>,
    ) -> Result<Value<'m>, Misuse> {
        let pointer = pointer.into();
        let (operands, align) = (self.operands(&[pointer])?, self.alignment(ty, access)?);
        self.check_address(pointer, ty, 0)?;
        check_access(Opcode::Load, access)?;
        let mut editing = self.open(&operands, |_| true)?;
        let (op, detail) =
            (Op::new(Opcode::Load, ty.id, &operands), editing.detail(access, align, Update::None));
        if access.is_volatile() || access.ordering().is_some() {
            let inst = self.insert(&mut editing, op, &[], detail);
            return Ok(editing.value(inst.into()));
        }
        Ok(self.fold_or_insert(editing, op, detail))
    }

    /// A plain `store`.
    pub fn store(
        &mut self,
        value: impl Into<Value<'m>>,
        pointer: impl Into<Value<'m>>,
    ) -> Result<(), Misuse> {
        self.store_with(value, pointer, Access::new())
    }

    /// Any `store`.
    pub fn store_with(
        &mut self,
        value: impl Into<Value<'m>>,
        pointer: impl Into<Value<'m>>,
        access: Access<'_>,
    ) -> Result<(), Misuse> {
        let (value, pointer) = (value.into(), pointer.into());
        let (operands, align) =
            (self.operands(&[value, pointer])?, self.alignment(value.ty(), access)?);
        self.check_address(pointer, value.ty(), 1)?;
        check_access(Opcode::Store, access)?;
        let mut editing = self.open(&operands, |operand| operand == 1)?;
        let detail = editing.detail(access, align, Update::None);
        self.insert(&mut editing, Op::new(Opcode::Store, TypeId::VOID, &operands), &[], detail);
        Ok(())
    }

    /// `fence`, with the ordering and the scope of `access`.
    pub fn fence(&mut self, access: Access<'_>) -> Result<(), Misuse> {
        check_access(Opcode::Fence, access)?;
        let mut editing = self.open(&[], |_| false)?;
        let atomic = editing.atomic(access, Update::None).expect("a fence has an ordering");
        self.insert(
            &mut editing,
            Op::new(Opcode::Fence, TypeId::VOID, &[]),
            &[],
            Detail::Fence(atomic),
        );
        Ok(())
    }

    /// `atomicrmw`, which gives the old value. `access` must have an ordering.
    pub fn atomic_rmw(
        &mut self,
        operation: AtomicOperation,
        pointer: impl Into<Value<'m>>,
        value: impl Into<Value<'m>>,
        access: Access<'_>,
    ) -> Result<Value<'m>, Misuse> {
        let (pointer, value) = (pointer.into(), value.into());
        let (operands, align) =
            (self.operands(&[pointer, value])?, self.alignment(value.ty(), access)?);
        self.check_address(pointer, value.ty(), 0)?;
        check_access(Opcode::AtomicRmw, access)?;
        let release = self.module().read().pool.version.major();
        if release < operation.first_release() {
            return Err(Misuse::WrongOperation);
        }
        let (is_exchange, on_floats) =
            (operation == AtomicOperation::Xchg, operation.name().starts_with('f'));
        let fits = match value.ty().kind() {
            TypeKind::Int(_) => !on_floats,
            TypeKind::Float(_) => on_floats || is_exchange,
            _ => is_exchange && release >= 15,
        };
        Misuse::unless(fits, 1, "of a type that the operation takes")?;
        let mut editing = self.open(&operands, |_| false)?;
        let operation = editing.string(operation.name());
        let detail =
            editing.detail(access, align, Update::Modify { operation, elementwise: false });
        let inst =
            self.insert(&mut editing, Op::new(Opcode::AtomicRmw, value.ty, &operands), &[], detail);
        Ok(editing.value(inst.into()))
    }

    /// `cmpxchg`, which gives a struct of the old value and whether that was `expected`. `access`
    /// must have an ordering.
    pub fn cmpxchg(
        &mut self,
        pointer: impl Into<Value<'m>>,
        expected: impl Into<Value<'m>>,
        new: impl Into<Value<'m>>,
        access: Access<'_>,
    ) -> Result<Value<'m>, Misuse> {
        use AtomicOrdering::*;
        let (pointer, expected, new) = (pointer.into(), expected.into(), new.into());
        let (operands, align) =
            (self.operands(&[pointer, expected, new])?, self.alignment(expected.ty(), access)?);
        self.check_address(pointer, expected.ty(), 0)?;
        check_access(Opcode::CmpXchg, access)?;
        Misuse::unless(expected.ty().width().is_some(), 1, "an integer or a pointer")?;
        Misuse::unless(new.ty == expected.ty, 2, "the type of the operand before it")?;
        let failure = access.failure_ordering().unwrap_or(match access.ordering() {
            Some(SequentiallyConsistent) => SequentiallyConsistent,
            Some(Acquire | AcquireRelease) => Acquire,
            _ => Monotonic,
        });
        let mut editing = self.open(&operands, |_| false)?;
        let ty = editing.state.pool.types.literal_struct(&[new.ty, TypeId::BOOL], false);
        let detail =
            editing.detail(access, align, Update::Exchange { failure, weak: access.is_weak() });
        let inst = self.insert(&mut editing, Op::new(Opcode::CmpXchg, ty, &operands), &[], detail);
        Ok(editing.value(inst.into()))
    }
}

/// Fails if `opcode` cannot have `access`.
fn check_access(opcode: Opcode, access: Access<'_>) -> Result<(), Misuse> {
    use AtomicOrdering::*;
    let is_ordered = match (opcode, access.ordering()) {
        (Opcode::Load | Opcode::Store, None) => access.scope().is_none(),
        (Opcode::Load, Some(ordering)) => !matches!(ordering, Release | AcquireRelease),
        (Opcode::Store, Some(ordering)) => !matches!(ordering, Acquire | AcquireRelease),
        (Opcode::Fence, Some(ordering)) => {
            !matches!(ordering, Unordered | Monotonic)
                && !access.is_volatile()
                && access.align().is_none()
        }
        (_, ordering) => ordering.is_some_and(|ordering| ordering != Unordered),
    };
    let compares = match (opcode, access.failure_ordering()) {
        (Opcode::CmpXchg, failure) => {
            !matches!(failure, Some(Unordered | Release | AcquireRelease))
        }
        (_, failure) => failure.is_none() && !access.is_weak(),
    };
    if is_ordered && compares { Ok(()) } else { Err(Misuse::WrongOperation) }
}

impl Editing<'_> {
    fn string(&mut self, text: &str) -> ir::ConstId {
        self.state.pool.intern(TypeId::METADATA, Const::String(text.as_bytes().into()))
    }

    fn atomic(&mut self, access: Access<'_>, update: Update) -> Option<ir::AtomicId> {
        let (ordering, scope) =
            (access.ordering()?, access.scope().map(|scope| self.string(scope)));
        Some(self.body.ir.add_atomic(Atomic { ordering, scope, update }))
    }

    fn detail(&mut self, access: Access<'_>, align: ir::Align, update: Update) -> Detail {
        Detail::Access(ir::Access {
            align: Some(align),
            volatile: access.is_volatile(),
            ordered: access
                .ordering()
                .is_some_and(|ordering| ordering != AtomicOrdering::Unordered),
            atomic: self.atomic(access, update),
            attrs: None,
        })
    }
}
