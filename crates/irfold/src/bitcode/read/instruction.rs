//! The records of all instructions but calls.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::body::Body;
use super::types::address_space;
use crate::bitcode::codes::{self, alloca, function as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::{Fields, signed};
use crate::ir::{
    Access, Align, Atomic, AtomicOrdering, Const, ConstId, Detail, Flags, Op, Opcode, SlotRole,
    Type, TypeId, Typed, Update,
};
use crate::num::{Int, Width};

/// The flags of `opcode` in `field`, which is absent if there are none.
#[inline(always)]
pub(super) fn flags(opcode: Opcode, field: Option<u64>, at: usize) -> Checked<Flags> {
    codes::flags(opcode, field.unwrap_or(0)).ok_or_else(|| Fault::unknown(at, "a flag"))
}

#[inline(always)]
fn known<T>(found: Option<T>, fields: &Fields<'_>, what: &str) -> Checked<T> {
    found.ok_or_else(|| fields.unknown(what))
}

#[inline(always)]
fn alignment(field: u64, at: usize) -> Checked<Option<Align>> {
    codes::alignment(field).ok_or_else(|| Fault::new(at, "an alignment is too large"))
}

/// Those that compute a value from their operands alone.
impl Body<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u32, fields: &mut Fields<'_>) -> Checked<()> {
        match code {
            code::BINARY | code::COMPARE => {
                let first = self.operand(fields)?;
                let (second, operator) = (self.operand_of(first.ty, fields)?, fields.next()?);
                let opcode = match code {
                    code::COMPARE => codes::comparison(operator),
                    _ => codes::binary(operator, self.pool.types.int_width(first.ty).is_none()),
                };
                self.compute(known(opcode, fields, "an operator")?, None, &[first, second], fields)
            }
            code::CAST => {
                let (from, to) = (self.operand(fields)?, self.index.types.next(fields)?);
                let opcode = known(codes::cast(fields.next()?), fields, "a cast")?;
                self.compute(
                    self.pool.types.cast_opcode(opcode, from.ty, to),
                    Some(to),
                    &[from],
                    fields,
                )
            }
            code::GEP => self.gep(fields),
            code::LOAD | code::ATOMIC_LOAD => {
                let (address, ty) = (self.operand(fields)?, self.value_type(fields)?);
                let access = self.access(address, ty, code == code::ATOMIC_LOAD, fields)?;
                self.add(Opcode::Load, Flags::NONE, ty, access)
            }
            code::STORE | code::ATOMIC_STORE => {
                let (address, value) = (self.typed_value(fields)?, self.operand(fields)?);
                self.scratch.parts.values.push(address.value);
                let access = self.access(address, value.ty, code == code::ATOMIC_STORE, fields)?;
                self.add(Opcode::Store, Flags::NONE, TypeId::VOID, access)
            }
            code::BR => {
                self.scratch.parts.blocks.clear();
                self.successor(fields)?;
                if !fields.is_empty() {
                    self.successor(fields)?;
                    self.operand_of(TypeId::BOOL, fields)?;
                }
                self.add_with_blocks(Opcode::Br, Flags::NONE, TypeId::VOID)
            }
            code::CALL => self.call(Opcode::Call, fields),
            code::PHI => self.phi(fields),
            code::ALLOCA => self.alloca(fields),
            _ => self.uncommon_instruction(code, fields),
        }
    }

    #[inline(never)]
    fn uncommon_instruction(&mut self, code: u32, fields: &mut Fields<'_>) -> Checked<()> {
        use Opcode::*;
        self.scratch.parts.blocks.clear();
        match code {
            code::SELECT => {
                let first = self.operand(fields)?;
                let (second, condition) =
                    (self.operand_of(first.ty, fields)?, self.operand(fields)?);
                self.scratch.parts.values.rotate_right(1);
                self.check_fast_math(
                    fields.rest.first().is_some_and(|&flags| flags != 0),
                    first.ty,
                    fields,
                )?;
                self.compute(Select, None, &[condition, first, second], fields)
            }
            code::UNARY | code::FREEZE => {
                let operand = self.operand(fields)?;
                let opcode = if code == code::FREEZE {
                    Some(Freeze)
                } else {
                    (fields.next()? == 0).then_some(FNeg)
                };
                self.compute(known(opcode, fields, "an operator")?, None, &[operand], fields)
            }
            code::EXTRACT_ELEMENT => {
                let operands = [self.operand(fields)?, self.operand(fields)?];
                self.compute(ExtractElement, None, &operands, fields)
            }
            code::INSERT_ELEMENT | code::SHUFFLE => {
                let (vector, inserts) = (self.operand(fields)?, code == code::INSERT_ELEMENT);
                let second = if inserts { self.pool.types.scalar(vector.ty) } else { vector.ty };
                let operands = [vector, self.operand_of(second, fields)?, self.operand(fields)?];
                self.compute(
                    if inserts { InsertElement } else { ShuffleVector },
                    None,
                    &operands,
                    fields,
                )
            }
            code::EXTRACT_VALUE => self.member_access(ExtractValue, 1, fields),
            code::INSERT_VALUE => self.member_access(InsertValue, 2, fields),
            code::VA_ARG => {
                self.operand_of(self.value_type(fields)?, fields)?;
                self.add(VaArg, Flags::NONE, self.value_type(fields)?, Detail::None)
            }
            code::FENCE => {
                let atomic = self.atomic(fields)?;
                let detail = Detail::Fence(self.function.add_atomic(atomic));
                self.add(Fence, Flags::NONE, TypeId::VOID, detail)
            }
            code::CMPXCHG | code::ATOMIC_RMW => self.atomic_update(code == code::CMPXCHG, fields),
            code::RET => self.ret(fields),
            code::SWITCH => self.switch(fields),
            code::INDIRECT_BR => {
                let address = self.operand_of(self.value_type(fields)?, fields)?;
                self.check_address(address, None, fields)?;
                self.exit(IndirectBr, TypeId::VOID, 0..=usize::MAX, fields)
            }
            code::UNREACHABLE => self.add(Unreachable, Flags::NONE, TypeId::VOID, Detail::None),
            code::RESUME => self
                .operand(fields)
                .and_then(|_| self.add(Resume, Flags::NONE, TypeId::VOID, Detail::None)),
            code::INVOKE => self.call(Invoke, fields),
            code::CALL_BR => self.call(CallBr, fields),
            code::LANDING_PAD => self.landing_pad(fields),
            code::CLEANUP_RET..=code::CATCH_SWITCH => self.funclet(code, fields),
            _ => Err(fields.unknown(format_args!("a record of kind {code}"))),
        }
    }

    #[inline(always)]
    fn value_type(&self, fields: &mut Fields<'_>) -> Checked<TypeId> {
        self.index.types.value_type(&self.pool.types, fields)
    }

    /// Adds an instruction with the operands read so far.
    #[inline(always)]
    fn add(&mut self, opcode: Opcode, flags: Flags, ty: TypeId, detail: Detail) -> Checked<()> {
        let op = Op { opcode, flags, ty, operands: &self.scratch.parts.values, source: None };
        self.function.push(self.block, op, &[], detail);
        Ok(())
    }

    /// Adds an instruction whose type follows from its operands and from the type `given`. Any field
    /// that is left has its flags.
    #[inline(always)]
    fn compute(
        &mut self,
        opcode: Opcode,
        given: Option<TypeId>,
        operands: &[Typed],
        fields: &mut Fields<'_>,
    ) -> Checked<()> {
        let ty = self
            .pool
            .result_type(opcode, given, operands)
            .map_err(|rule| Fault::mistyped(fields.at, rule))?;
        self.add(opcode, flags(opcode, fields.optional(), fields.at)?, ty, Detail::None)
    }

    #[inline(always)]
    pub(super) fn check_fast_math(
        &self,
        has_flags: bool,
        ty: TypeId,
        fields: &Fields<'_>,
    ) -> Checked<()> {
        if has_flags && !self.pool.types.takes_fast_math(ty) {
            return Err(fields.fault("fast-math flags need a result that is a float"));
        }
        Ok(())
    }

    #[inline(always)]
    fn gep(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let opcode = Opcode::GetElementPtr;
        let (flags, source) =
            (flags(opcode, fields.optional(), fields.at)?, self.value_type(fields)?);
        self.scratch.parts.typed.clear();
        while !fields.is_empty() {
            let operand = self.operand(fields)?;
            self.scratch.parts.typed.push(operand);
        }
        let ty = self.pool.result_type(opcode, Some(source), &self.scratch.parts.typed);
        self.add(
            opcode,
            flags,
            ty.map_err(|rule| Fault::mistyped(fields.at, rule))?,
            Detail::Gep(source),
        )
    }

    /// `extractvalue` or `insertvalue`, which has so many operands before its indices.
    fn member_access(
        &mut self,
        opcode: Opcode,
        count: usize,
        fields: &mut Fields<'_>,
    ) -> Checked<()> {
        let operands = (0..count).map(|_| self.operand(fields));
        let mut operands = operands.collect::<Checked<SmallVec<[_; 4]>>>()?;
        while !fields.is_empty() {
            let value =
                self.pool.scalar_int(Int::from_u64(Width::I32, fields.small()?.into())).into();
            self.scratch.parts.values.push(value);
            operands.push(Typed { ty: TypeId::I32, value });
        }
        self.compute(opcode, None, &operands, fields)
    }
}

/// Those that allocate and access memory.
impl Body<'_> {
    fn alloca(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let (allocated, count_type) = (self.value_type(fields)?, self.value_type(fields)?);
        let count = self.value_of(count_type, fields.small()?, fields.at)?;
        if !matches!(self.pool.types.get(count_type), Type::Int(_)) {
            return Err(fields.fault("the count of an `alloca` is not an integer"));
        }
        // Text leaves this count out.
        let is_one = count.as_const().and_then(|id| self.pool.as_int(id)).is_some_and(Int::is_one);
        if !(is_one && count_type == TypeId::I32) {
            self.scratch.parts.values.push(count);
        }
        let field = fields.next()?;
        let role = match (field & alloca::MARKS) ^ alloca::EXPLICIT_TYPE {
            0 => SlotRole::Ordinary,
            alloca::IN_ALLOCA => SlotRole::InAlloca,
            alloca::SWIFT_ERROR => SlotRole::SwiftError,
            _ => return Err(fields.unknown("an `alloca` of this kind")),
        };
        let align = alignment(alloca::alignment(field), fields.at)?;
        let space = fields.optional().map(|space| address_space(space, fields.at)).transpose()?;
        let ty = self.index.types.pointer_to(
            &mut self.pool.types,
            allocated,
            space.unwrap_or(self.index.alloca_space),
        );
        self.add(Opcode::Alloca, Flags::NONE, ty, Detail::Alloca { allocated, align, role })
    }

    #[inline(always)]
    pub(super) fn check_address(
        &self,
        address: Typed,
        accessed: Option<TypeId>,
        fields: &Fields<'_>,
    ) -> Checked<()> {
        if self.pool.types.can_point_to(address.ty, accessed) {
            return Ok(());
        }
        Err(fields.fault("an address is not a pointer to the value"))
    }

    /// What follows the operands of a load or a store of a `ty`.
    #[inline(always)]
    fn access(
        &mut self,
        address: Typed,
        ty: TypeId,
        is_atomic: bool,
        fields: &mut Fields<'_>,
    ) -> Checked<Detail> {
        self.check_address(address, Some(ty), fields)?;
        let [align, volatile] = fields.array()?;
        let mut access = Access {
            align: alignment(align, fields.at)?,
            volatile: volatile != 0,
            ..Access::default()
        };
        if is_atomic {
            let atomic = self.atomic(fields)?;
            access.ordered = atomic.ordering != AtomicOrdering::Unordered;
            access.atomic = Some(self.function.add_atomic(atomic));
        }
        known((volatile <= 1).then_some(Detail::Access(access)), fields, "an access of this kind")
    }

    /// An ordering and a scope.
    #[inline(never)]
    fn atomic(&self, fields: &mut Fields<'_>) -> Checked<Atomic> {
        let ordering = known(codes::ordering(fields.next()?), fields, "an ordering")?;
        let name = self.index.scopes.get(fields.small()? as usize).copied();
        let name = name.ok_or_else(|| fields.fault("a sync scope that is not defined"))?;
        // The scope with no name is the whole system.
        let scope = Some(name).filter(|&name| self.pool.as_string(name) != Some(b""));
        Ok(Atomic { ordering, scope, update: Update::None })
    }

    /// `cmpxchg` or `atomicrmw`.
    fn atomic_update(&mut self, compares: bool, fields: &mut Fields<'_>) -> Checked<()> {
        let (address, mut ty) = (self.operand(fields)?, self.operand(fields)?.ty);
        self.check_address(address, None, fields)?;
        let (keyword, elementwise) = if compares {
            self.operand_of(ty, fields).map(|_| (&b"cmpxchg"[..], false))?
        } else {
            known(codes::update(fields.next()?), fields, "an atomic operation")?
        };
        let checked = self.pool.types.check_atomic_operand(keyword, ty);
        checked.map_err(|wanted| fields.fault(format!("an atomic operand is not {wanted}")))?;
        let (volatile, mut atomic) = (fields.next()? != 0, self.atomic(fields)?);
        atomic.update = if compares {
            ty = self.pool.types.literal_struct(&[ty, TypeId::BOOL], false);
            let failure = known(codes::ordering(fields.next()?), fields, "an ordering")?;
            Update::Exchange { failure, weak: fields.next()? != 0 }
        } else {
            Update::Modify { operation: self.string(keyword), elementwise }
        };
        let (align, atomic) =
            (alignment(fields.next()?, fields.at)?, Some(self.function.add_atomic(atomic)));
        let access = Access { align, volatile, ordered: true, atomic, attrs: None };
        let opcode = if compares { Opcode::CmpXchg } else { Opcode::AtomicRmw };
        self.add(opcode, Flags::NONE, ty, Detail::Access(access))
    }

    pub(super) fn string(&mut self, text: &[u8]) -> ConstId {
        self.pool.intern(TypeId::METADATA, Const::String(text.into()))
    }
}

/// Terminators, phis and exception handling.
impl Body<'_> {
    /// Adds an instruction with the operands and blocks read so far.
    #[inline(always)]
    fn add_with_blocks(&mut self, opcode: Opcode, flags: Flags, ty: TypeId) -> Checked<()> {
        let blocks = self.function.add_blocks(&self.scratch.parts.blocks);
        self.add(opcode, flags, ty, Detail::Blocks(blocks))
    }

    /// Adds a terminator whose successors are all the fields that are left.
    fn exit(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        count: RangeInclusive<usize>,
        fields: &mut Fields<'_>,
    ) -> Checked<()> {
        if !count.contains(&fields.rest.len()) {
            return Err(fields.fault("a terminator has the wrong number of successors"));
        }
        while !fields.is_empty() {
            self.successor(fields)?;
        }
        self.add_with_blocks(opcode, Flags::NONE, ty)
    }

    fn ret(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let ty = if fields.is_empty() { TypeId::VOID } else { self.operand(fields)?.ty };
        let signature =
            self.pool.types.signature(self.pool.global(self.function.global()).value_type);
        if signature.is_none_or(|signature| signature.result != ty) {
            return Err(fields.fault("a `ret` is not of the function's result type"));
        }
        self.add(Opcode::Ret, Flags::NONE, TypeId::VOID, Detail::None)
    }

    fn switch(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let ty = self.operand_of(self.value_type(fields)?, fields)?.ty;
        if !matches!(self.pool.types.get(ty), Type::Int(_)) {
            return Err(fields.fault("a `switch` is not on an integer"));
        }
        self.successor(fields)?;
        while !fields.is_empty() {
            let case = self.value_of(ty, fields.small()?, fields.at)?;
            if !case.as_const().is_some_and(|case| matches!(self.pool.get(case), Const::Int(_))) {
                return Err(fields.fault("a case is not a plain number"));
            }
            self.scratch.parts.values.push(case);
            self.successor(fields)?;
        }
        self.add_with_blocks(Opcode::Switch, Flags::NONE, TypeId::VOID)
    }

    fn phi(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        if self
            .function
            .last(self.block)
            .is_some_and(|last| self.function[last].opcode != Opcode::Phi)
        {
            return Err(fields.fault("a phi must come before the other instructions of its block"));
        }
        let ty = self.value_type(fields)?;
        self.scratch.parts.blocks.clear();
        while fields.rest.len() >= 2 {
            let [distance, block] = fields.array()?;
            let number = self.next_number().wrapping_sub(signed(distance) as u32);
            let (value, block) =
                (self.value_of(ty, number, fields.at)?, self.block_numbered(block, fields.at)?);
            self.scratch.parts.values.push(value);
            self.scratch.parts.blocks.push(block);
        }
        let flags = flags(Opcode::Phi, fields.optional(), fields.at)?;
        self.check_fast_math(!flags.is_empty(), ty, fields)?;
        self.add_with_blocks(Opcode::Phi, flags, ty)
    }

    fn landing_pad(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let (ty, [is_cleanup, clauses]) = (self.value_type(fields)?, fields.array()?);
        for _ in 0..clauses {
            // Its type tells a filter from a catch.
            let _kind = fields.next()?;
            self.operand(fields)?;
        }
        self.add(
            Opcode::LandingPad,
            Flags::NONE,
            ty,
            if is_cleanup == 0 { Detail::None } else { Detail::Cleanup },
        )
    }

    fn funclet(&mut self, code: u32, fields: &mut Fields<'_>) -> Checked<()> {
        self.operand_of(TypeId::TOKEN, fields)?;
        match code {
            code::CLEANUP_RET => self.exit(Opcode::CleanupRet, TypeId::VOID, 0..=1, fields),
            code::CATCH_RET => self.exit(Opcode::CatchRet, TypeId::VOID, 1..=1, fields),
            code::CATCH_SWITCH => {
                let handlers = fields.small()? as usize;
                self.exit(
                    Opcode::CatchSwitch,
                    TypeId::TOKEN,
                    handlers..=handlers.saturating_add(1),
                    fields,
                )
            }
            _ => {
                for _ in 0..fields.next()? {
                    self.operand(fields)?;
                }
                let opcode =
                    if code == code::CATCH_PAD { Opcode::CatchPad } else { Opcode::CleanupPad };
                self.add(opcode, Flags::NONE, TypeId::TOKEN, Detail::None)
            }
        }
    }
}
