//! Makes the record of one instruction from the IR, and from what that carries.

use super::body::Body;
use super::draft::Number;
use crate::bitcode::codes::{self, BUNDLE_METADATA, alloca, call, function as code};
use crate::bitcode::fault::Checked;
use crate::bitcode::read::{Opaque, Statement};
use crate::bitcode::stream::signed_field;
use crate::ir::{
    Access, Atomic, BlockId, Const, Detail, Inst, InstId, Opcode, SlotRole, Tail, Type, TypeId,
    Update, Value,
};

/// How a call is made, as its record says it.
#[derive(Clone, Copy)]
pub(super) struct Markers {
    pub(super) attributes: Number,
    pub(super) convention: u16,
    pub(super) tail: Tail,
}

impl Markers {
    pub(super) const PLAIN: Self =
        Self { attributes: Number::Known(0), convention: 0, tail: Tail::Unmarked };
}

/// Fields.
impl Body<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, field: impl Into<u64>) {
        self.out.draft.push(field);
    }

    /// Counts back to `number` from the instruction.
    #[inline(always)]
    pub(super) fn push_relative(&mut self, number: u32) {
        self.push(self.state.next.wrapping_sub(number));
    }

    /// The use in this slot of the function, where the record implies its type.
    #[inline(always)]
    fn push_use(&mut self, slot: usize) -> Checked<()> {
        self.number(self.state.uses[slot]).map(|number| self.push_relative(number))
    }

    /// As [`Self::push_use`], and the type too if the value is yet to come.
    #[inline(always)]
    fn push_typed_use(&mut self, slot: usize) -> Checked<()> {
        let number = self.number(self.state.uses[slot])?;
        self.push_relative(number);
        if number >= self.state.next {
            self.push_type_of(slot);
        }
        Ok(())
    }

    #[inline(always)]
    fn type_of(&self, slot: usize) -> TypeId {
        self.function.type_of(self.out.pool, self.state.uses[slot])
    }

    #[inline(always)]
    fn push_type_of(&mut self, slot: usize) {
        self.out.push_type(self.type_of(slot));
    }

    #[inline(always)]
    fn push_blocks(&mut self, blocks: &[BlockId]) {
        blocks.iter().for_each(|&block| self.push(self.state.block_numbers[block]));
    }

    /// Writes the record that has been made.
    #[inline(always)]
    pub(super) fn emit(&mut self, code: u32) {
        self.state.code.record(self.style, code, self.out.draft);
    }
}

/// Records.
impl Body<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, inst: InstId) -> Checked<()> {
        use Opcode::*;
        let (function, slots) = (self.function, self.function.use_slots(inst));
        let (Inst { opcode, flags, ty, detail, .. }, first) = (function[inst], slots.start);
        // Most records end in their flags, if they have any.
        let mut flags = codes::flags_field(opcode, flags);
        let code = match (opcode, detail) {
            (GetElementPtr, Detail::Gep(source)) => {
                self.push(std::mem::take(&mut flags));
                self.out.push_type(source);
                slots.into_iter().try_for_each(|slot| self.push_typed_use(slot))?;
                code::GEP
            }
            (Load, Detail::Access(access)) => {
                self.push_typed_use(first)?;
                self.out.push_type(ty);
                self.access(inst, access, [code::LOAD, code::ATOMIC_LOAD])
            }
            (Store, Detail::Access(access)) => {
                self.push_typed_use(first + 1)?;
                self.push_typed_use(first)?;
                self.access(inst, access, [code::STORE, code::ATOMIC_STORE])
            }
            (Br, _) => {
                self.push_blocks(function.blocks_of(inst));
                slots.into_iter().try_for_each(|slot| self.push_use(slot))?;
                code::BR
            }
            (Phi, _) => {
                self.out.push_type(ty);
                for (slot, &block) in slots.zip(function.blocks_of(inst)) {
                    let distance =
                        self.state.next.wrapping_sub(self.number(self.state.uses[slot])?);
                    self.push(signed_field((distance as i32).into()));
                    self.push_blocks(&[block]);
                }
                code::PHI
            }
            (_, Detail::Call(_)) => self.call(inst, std::mem::take(&mut flags))?,
            _ if opcode.is_compare() || opcode.is_binary() => {
                self.push_typed_use(first)?;
                self.push_use(first + 1)?;
                let comparison = codes::comparison_code(opcode);
                self.out.draft.fields.extend(comparison.or_else(|| codes::binary_code(opcode)));
                if comparison.is_some() { code::COMPARE } else { code::BINARY }
            }
            _ if opcode.is_cast() => {
                self.push_typed_use(first)?;
                self.out.push_type(ty);
                self.out.draft.fields.extend(codes::cast_code(opcode));
                code::CAST
            }
            _ => self.uncommon_instruction(inst)?,
        };
        if flags != 0 {
            self.push(flags);
        }
        self.emit(code);
        Ok(())
    }

    #[inline(never)]
    fn uncommon_instruction(&mut self, inst: InstId) -> Checked<u32> {
        use Opcode::*;
        let (function, slots) = (self.function, self.function.use_slots(inst));
        let (Inst { opcode, ty, .. }, first, blocks) =
            (function[inst], slots.start, function.blocks_of(inst));
        // The operands in the order of the record, each with whether it has its type.
        let (code, operands): (_, &[(usize, bool)]) = match opcode {
            Alloca => return self.alloca(inst),
            LandingPad => return self.landing_pad(inst),
            Ret if slots.is_empty() => (code::RET, &[]),
            Ret => (code::RET, &[(0, true)]),
            Resume => (code::RESUME, &[(0, true)]),
            Unreachable => (code::UNREACHABLE, &[]),
            Select => (code::SELECT, &[(1, true), (2, false), (0, true)]),
            FNeg => (code::UNARY, &[(0, true)]),
            Freeze => (code::FREEZE, &[(0, true)]),
            ExtractElement => (code::EXTRACT_ELEMENT, &[(0, true), (1, true)]),
            InsertElement => (code::INSERT_ELEMENT, &[(0, true), (1, false), (2, true)]),
            ShuffleVector => (code::SHUFFLE, &[(0, true), (1, false), (2, true)]),
            ExtractValue => (code::EXTRACT_VALUE, &[(0, true)]),
            InsertValue => (code::INSERT_VALUE, &[(0, true), (1, true)]),
            Fence => (code::FENCE, &[]),
            CmpXchg => (code::CMPXCHG, &[(0, true), (1, true), (2, false)]),
            AtomicRmw => (code::ATOMIC_RMW, &[(0, true), (1, true)]),
            VaArg => (code::VA_ARG, &[(0, false)]),
            Switch => (code::SWITCH, &[(0, false)]),
            IndirectBr => (code::INDIRECT_BR, &[(0, false)]),
            CleanupRet => (code::CLEANUP_RET, &[(0, false)]),
            CatchRet => (code::CATCH_RET, &[(0, false)]),
            CatchSwitch => (code::CATCH_SWITCH, &[(0, false)]),
            CatchPad => (code::CATCH_PAD, &[(0, false)]),
            CleanupPad => (code::CLEANUP_PAD, &[(0, false)]),
            _ => return Err(self.out.unwritable(format_args!("`{}`", opcode.name()))),
        };
        if matches!(opcode, VaArg | Switch | IndirectBr) {
            self.push_type_of(first);
        }
        for &(position, is_typed) in operands {
            if is_typed {
                self.push_typed_use(first + position)
            } else {
                self.push_use(first + position)
            }?;
        }
        let others = first + operands.len()..slots.end;
        match opcode {
            FNeg => self.push(0_u32),
            VaArg => self.out.push_type(ty),
            ExtractValue | InsertValue => {
                let index = |slot: usize| {
                    self.out.pool.as_int(function.all_uses()[slot].as_const()?)?.to_u64()
                };
                self.out.draft.fields.extend(others.filter_map(index));
            }
            Fence | CmpXchg | AtomicRmw => self.atomic_update(inst)?,
            Switch => {
                self.push_blocks(&blocks[..1]);
                for (slot, &block) in others.zip(&blocks[1..]) {
                    self.push(self.number(self.state.uses[slot])?);
                    self.push_blocks(&[block]);
                }
            }
            CatchPad | CleanupPad => {
                self.push(others.len() as u64);
                others.into_iter().try_for_each(|slot| self.push_typed_use(slot))?;
            }
            CatchSwitch => {
                self.push(function.handler_count(inst) as u64);
                self.push_blocks(blocks);
            }
            _ => self.push_blocks(blocks),
        }
        Ok(code)
    }

    fn alloca(&mut self, inst: InstId) -> Checked<u32> {
        let (Inst { ty, detail, .. }, slot) =
            (self.function[inst], self.function.use_slots(inst).next());
        let Detail::Alloca { allocated, align, role } = detail else {
            unreachable!("it is an `alloca`")
        };
        let (count_type, count) = match slot {
            Some(slot) => (self.type_of(slot), self.number(self.state.uses[slot])?),
            None => (TypeId::I32, self.one()?),
        };
        self.out.push_type(allocated);
        self.out.push_type(count_type);
        self.push(count);
        let role = match role {
            SlotRole::Ordinary => 0,
            SlotRole::InAlloca => alloca::IN_ALLOCA,
            SlotRole::SwiftError => alloca::SWIFT_ERROR,
        };
        self.push(
            alloca::with_alignment(codes::alignment_field(align)) | alloca::EXPLICIT_TYPE | role,
        );
        let space = self.out.pool.types.address_space(ty);
        space
            .filter(|&space| space != self.out.module.index.alloca_space)
            .inspect(|space| self.push(space.0));
        Ok(code::ALLOCA)
    }

    /// Adds what follows the operands of a load or a store, and gives the code for a plain or an
    /// atomic one.
    #[inline(always)]
    fn access(&mut self, inst: InstId, access: Access, [plain, atomic]: [u32; 2]) -> u32 {
        self.push(codes::alignment_field(access.align));
        self.push(access.volatile);
        match access.atomic.and_then(|_| self.function.atomic(inst)) {
            Some(own) => self.ordering(own),
            None => return plain,
        }
        atomic
    }

    fn ordering(&mut self, atomic: &Atomic) {
        self.push(codes::ordering_code(atomic.ordering));
        self.out.draft.push_number(self.out.wants.scope(
            self.out.module.index,
            self.out.pool,
            atomic.scope,
        ));
    }

    /// What follows the operands of `fence`, `cmpxchg` or `atomicrmw`.
    fn atomic_update(&mut self, inst: InstId) -> Checked<()> {
        let atomic = self.function.atomic(inst).expect("it is atomic");
        if let Update::Modify { operation, elementwise } = atomic.update {
            let field = self
                .out
                .pool
                .as_string(operation)
                .and_then(|word| codes::update_field(word, elementwise));
            self.push(field.ok_or_else(|| self.out.unwritable("this atomic operation"))?);
        }
        let access = if let Detail::Access(access) = self.function[inst].detail {
            Some(access)
        } else {
            None
        };
        access.inspect(|access| self.push(access.volatile));
        self.ordering(atomic);
        if let Update::Exchange { failure, weak } = atomic.update {
            self.push(codes::ordering_code(failure));
            self.push(weak);
        }
        access.inspect(|access| self.push(codes::alignment_field(access.align)));
        Ok(())
    }

    fn landing_pad(&mut self, inst: InstId) -> Checked<u32> {
        let clauses = self.function.use_slots(inst);
        self.out.push_type(self.function[inst].ty);
        self.push(self.function[inst].detail == Detail::Cleanup);
        self.push(clauses.len() as u64);
        for slot in clauses {
            self.push(matches!(self.out.pool.types.get(self.type_of(slot)), Type::Array { .. }));
            self.push_typed_use(slot)?;
        }
        Ok(code::LANDING_PAD)
    }
}

/// Calls.
impl Body<'_> {
    #[inline(never)]
    fn call(&mut self, inst: InstId, flags: u64) -> Checked<u32> {
        let (function, slots) = (self.function, self.function.use_slots(inst));
        let signature = function.call(inst).expect("it is a call").signature;
        let arguments = slots.start..slots.start + function.operands(inst).len();
        if function.bundles(inst).next().is_some() {
            self.bundles(inst, arguments.end)?;
        }
        let (markers, successors) = (self.markers(inst)?, function.blocks_of(inst));
        self.out.draft.push_number(markers.attributes);
        let code = match function[inst].opcode {
            Opcode::Invoke => {
                self.push(u64::from(markers.convention) | call::INVOKE_EXPLICIT_TYPE);
                self.push_blocks(successors);
                code::INVOKE
            }
            Opcode::CallBr => {
                self.push(call::join(markers.convention, Tail::Unmarked));
                self.push_blocks(&successors[..1]);
                self.push(successors.len() as u64 - 1);
                self.push_blocks(&successors[1..]);
                code::CALL_BR
            }
            _ => {
                self.push(
                    call::join(markers.convention, markers.tail)
                        | if flags == 0 { 0 } else { call::HAS_FLAGS },
                );
                self.out.draft.fields.extend((flags != 0).then_some(flags));
                code::CALL
            }
        };
        self.out.push_type(signature);
        let fixed = self.out.pool.types.signature(signature).map_or(0, |own| own.params.len());
        for slot in [slots.end - 1].into_iter().chain(arguments) {
            if self.is_special(self.state.uses[slot]) {
                self.push_special(inst, slot)?;
            } else if slot - slots.start < fixed {
                self.push_use(slot)?;
            } else {
                self.push_typed_use(slot)?;
            }
        }
        Ok(code)
    }

    fn markers(&mut self, inst: InstId) -> Checked<Markers> {
        let (index, read) =
            (self.out.module.index, self.records.statement(self.function[inst].origin));
        let mut markers = read.map_or(Markers::PLAIN, |statement| statement.markers());
        let Some(call) = self.function.carried(inst).and_then(|carried| carried.call.as_ref())
        else {
            return Ok(markers);
        };
        let old =
            read.map(|old| index.interface(old.convention, old.attributes, old.arguments as usize));
        if old.transpose()?.as_ref() != Some(&call.interface) {
            (markers.convention, markers.attributes) = self.out.interface(&call.interface)?;
        }
        Ok(Markers { tail: call.tail, ..markers })
    }

    /// `slot` has the first of their operands.
    #[cold]
    fn bundles(&mut self, inst: InstId, mut slot: usize) -> Checked<()> {
        for (tag, operands) in self.function.bundles(inst) {
            self.out.draft.push_number(self.out.wants.tag(
                self.out.module.index,
                self.out.pool,
                tag,
            ));
            for _ in operands {
                if self.type_of(slot) == TypeId::METADATA {
                    self.push(BUNDLE_METADATA);
                    self.push_special(inst, slot)?;
                } else {
                    self.push_typed_use(slot)?;
                }
                slot += 1;
            }
            self.emit(code::BUNDLE);
        }
        Ok(())
    }

    /// Whether `value` is metadata, a label or assembly: the constants that get no number.
    #[inline(always)]
    fn is_special(&self, value: Value) -> bool {
        value.as_const().is_some_and(|id| self.out.constants.get(id).is_none())
    }

    #[inline(never)]
    fn push_special(&mut self, inst: InstId, slot: usize) -> Checked<()> {
        let string = self.state.uses[slot]
            .as_const()
            .filter(|&id| matches!(self.out.pool.get(id), Const::String(_)));
        let number = match string {
            Some(string) => self.string_node(string),
            None => match self.opaque(inst, slot - self.function.use_slots(inst).start)? {
                Opaque::Assembly(old) => self.state.assembly[&old],
                Opaque::Node(old) => self.kept_node(old)?,
                Opaque::Values(record) => self.argument_node(record)?,
                Opaque::Label(block) => {
                    self.push_blocks(&[block]);
                    return Ok(());
                }
            },
        };
        self.push_relative(number);
        Ok(())
    }
}

impl Statement {
    pub(super) fn markers(&self) -> Markers {
        Markers {
            attributes: Number::Known(self.attributes),
            convention: self.convention,
            tail: self.tail,
        }
    }
}
