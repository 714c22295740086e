//! Numbers constants, and writes a block of those that have no number yet.

use std::num::NonZeroU32;

use hashbrown::HashMap;

use super::Rewrite;
use super::draft::{Draft, Emitter};
use super::wants::Wants;
use crate::bitcode::codes::{self, constant as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::numbers;
use crate::bitcode::stream::{Style, signed_field};
use crate::ir::{
    Const, ConstId, Contents, Expr, Flags, GlobalId, Id, InRange, Op, Opcode, Pool, Table, Type,
    TypeId,
};
use crate::num::{Int, Width};

/// The first release that reads a number with a vector's type as a splat.
const FIRST_WITH_SPLATS: u32 = 19;
/// A splat with more lanes than this is written so, where it can be.
const LONG_SPLAT: u64 = 1 << 10;

/// The constants of one block. The storage is reused for the next.
#[derive(Debug, Default)]
pub(super) struct ConstantList {
    pub(super) block: Emitter,
    /// Each number plus one.
    numbers: Table<ConstId, Option<NonZeroU32>>,
    /// Those that have one, be they in the block or not.
    pub(super) numbered: Vec<ConstId>,
    /// The number that the next one gets.
    pub(super) next: u32,
    ty: Option<TypeId>,
    pub(super) has_block_addresses: bool,
}

impl ConstantList {
    pub(super) fn reset(&mut self, first: u32) {
        self.block.clear();
        self.numbered.drain(..).for_each(|id| self.numbers[id] = None);
        (self.next, self.ty, self.has_block_addresses) = (first, None, false);
    }

    #[inline(always)]
    pub(super) fn get(&self, id: ConstId) -> Option<u32> {
        self.numbers.get(id).copied().flatten().map(|number| number.get() - 1)
    }

    pub(super) fn set(&mut self, id: ConstId, number: u32) {
        self.numbers.grow(id.index() + 1, None);
        self.numbers[id] = NonZeroU32::new(number.wrapping_add(1));
        self.numbered.push(id);
    }
}

/// What the records of a function, or those that a module gains, are made with.
pub(super) struct Encoder<'w> {
    pub(super) module: &'w Rewrite<'w>,
    pub(super) pool: &'w mut Pool,
    pub(super) wants: &'w mut Wants,
    pub(super) constants: &'w mut ConstantList,
    /// The record that is being made.
    pub(super) draft: &'w mut Draft,
    /// Where in the file a fault is reported.
    pub(super) at: usize,
}

impl Encoder<'_> {
    #[cold]
    pub(super) fn unwritable(&self, what: impl std::fmt::Display) -> Fault {
        Fault::unwritable(self.at, what)
    }

    #[inline(always)]
    pub(super) fn push_type(&mut self, ty: TypeId) {
        self.draft.push_number(self.wants.ty(self.module.index, &self.pool.types, ty));
    }

    /// The number of a constant, which is added to the block if it has none. No record may be
    /// in the making.
    #[inline(always)]
    pub(super) fn constant(&mut self, id: ConstId) -> Checked<u32> {
        self.constants.get(id).map_or_else(|| self.new_constant(id), Ok)
    }

    #[inline(never)]
    fn new_constant(&mut self, id: ConstId) -> Checked<u32> {
        let ty = self.pool.type_of(id);
        let number = match *self.pool.get(id) {
            Const::Global(global) => self.global(global)?,
            Const::Splat(lane)
                if self.pool.types.element_count(ty).is_none() && !self.pool.is_zero(id) =>
            {
                let shuffle = splat_by_shuffle(self.pool, ty, lane);
                self.constant(shuffle)?
            }
            _ => {
                let code = self.draft_constant(id)?;
                self.emit_constant(ty, code)
            }
        };
        self.constants.set(id, number);
        Ok(number)
    }

    pub(super) fn global(&self, global: GlobalId) -> Checked<u32> {
        self.module
            .number(global)
            .ok_or_else(|| self.unwritable("a global that is not in the module"))
    }

    /// Adds the record that has been made to the block, and gives its number.
    pub(super) fn emit_constant(&mut self, ty: TypeId, code: u32) -> u32 {
        let (module, list) = (self.module, &mut *self.constants);
        let style = Style::fitting(&module.constant_choices);
        if list.ty.replace(ty) != Some(ty) {
            list.block.record_of_number(
                style,
                code::SET_TYPE,
                self.wants.ty(module.index, &self.pool.types, ty),
            );
        }
        list.block.record(style, code, self.draft);
        list.next += 1;
        list.next - 1
    }

    /// Makes the record of a constant, and gives its code.
    fn draft_constant(&mut self, id: ConstId) -> Checked<u32> {
        let (ty, fields) = (self.pool.type_of(id), &mut self.draft.fields);
        Ok(match self.pool.get(id) {
            _ if self.pool.is_zero(id) => code::NULL,
            Const::Undef => code::UNDEF,
            Const::Poison => code::POISON,
            Const::Int(int) => push_int(int, fields, [code::INTEGER, code::WIDE_INTEGER]),
            Const::Byte(int) => push_int(int, fields, [code::BYTE, code::WIDE_BYTE]),
            &Const::Float(float) => {
                numbers::push_float(float, fields);
                code::FLOAT
            }
            &Const::Splat(lane) => self.draft_splat(ty, lane)?,
            Const::Aggregate(_) => self.draft_aggregate(id)?,
            &Const::DsoLocalEquivalent(global) => {
                self.push_global(global).map(|()| code::DSO_LOCAL_EQUIVALENT)?
            }
            &Const::NoCfi(global) => self.push_global(global).map(|()| code::NO_CFI)?,
            // The block has the number that it had in the file, until the module is put together.
            &Const::BlockAddress { function, ref block, numbered: true }
                if let Some(block) =
                    str::from_utf8(block).ok().and_then(|text| text.parse::<u32>().ok()) =>
            {
                self.push_global(function)?;
                self.draft.push(block);
                self.constants.has_block_addresses = true;
                code::BLOCK_ADDRESS
            }
            Const::PtrAuth(operands) if operands.len() >= 4 => {
                let numbers = self.numbers(&operands.clone())?;
                self.draft.fields.extend(&numbers);
                if numbers.len() == 4 { code::PTRAUTH } else { code::PTRAUTH_WITH_SYMBOL }
            }
            Const::Expr(expr) => self.draft_expression(ty, &expr.clone())?,
            _ => return Err(self.unwritable("a constant of this kind")),
        })
    }

    fn numbers(&mut self, constants: &[ConstId]) -> Checked<Vec<u64>> {
        constants.iter().map(|&id| self.constant(id).map(u64::from)).collect()
    }

    fn push_global(&mut self, global: GlobalId) -> Checked<()> {
        let address = self.pool.address(global);
        let number = self.constant(address)?;
        self.push_type(self.pool.type_of(address));
        self.draft.push(number);
        Ok(())
    }

    fn draft_splat(&mut self, ty: TypeId, lane: ConstId) -> Checked<u32> {
        let (count, index) = (self.pool.types.element_count(ty).unwrap_or(0), self.module.index);
        let is_number =
            matches!(self.pool.get(lane), Const::Int(_) | Const::Byte(_) | Const::Float(_));
        if count > LONG_SPLAT && is_number && index.version.major() >= FIRST_WITH_SPLATS {
            return self.draft_constant(lane);
        } else if count > (8 * index.bytes.len() as u64).max(1 << 20) {
            return Err(self.unwritable("a splat of so many lanes"));
        }
        let lane = self.constant(lane)?;
        self.draft.fields.resize(count as usize, lane.into());
        Ok(code::AGGREGATE)
    }

    fn draft_aggregate(&mut self, id: ConstId) -> Checked<u32> {
        let (pool, ty) = (&*self.pool, self.pool.type_of(id));
        let elements: Vec<_> = pool.elements(id).into_iter().flatten().collect();
        let bytes =
            || elements.iter().map(|&byte| pool.as_int(byte)?.to_u64()).collect::<Option<Vec<_>>>();
        let is_string = matches!(pool.types.get(ty), Type::Array { element: TypeId::I8, .. });
        let (code, fields) = match is_string.then(bytes).flatten() {
            Some(bytes) => (code::STRING, bytes),
            None => (code::AGGREGATE, self.numbers(&elements)?),
        };
        self.draft.fields.extend(fields);
        Ok(code)
    }

    fn draft_expression(&mut self, ty: TypeId, expr: &Expr) -> Checked<u32> {
        use Opcode::*;
        let (opcode, numbers) = (expr.opcode, self.numbers(&expr.operands)?);
        let flags = codes::flags_field(opcode, expr.flags);
        let is_resizing = self.pool.type_of(expr.operands[0]) != ty;
        // What comes before the operands, which of those have their types, and what follows.
        let (code, before, typed, after): (_, _, fn(usize) -> bool, _) = match opcode {
            GetElementPtr => (self.draft_gep_head(ty, expr, flags), None, |_| true, None),
            FNeg => (code::UNARY, Some(0), |_| false, None),
            Select => (code::SELECT, None, |_| false, None),
            ExtractElement => (code::EXTRACT_ELEMENT, None, |_| true, None),
            InsertElement => (code::INSERT_ELEMENT, None, |position| position == 2, None),
            ShuffleVector if is_resizing => {
                (code::RESIZING_SHUFFLE, None, |position| position == 0, None)
            }
            ShuffleVector => (code::SHUFFLE, None, |_| false, None),
            ICmp(_) | FCmp(_) => {
                (code::COMPARE, None, |position| position == 0, codes::comparison_code(opcode))
            }
            _ if opcode.is_cast() => (code::CAST, codes::cast_code(opcode), |_| true, None),
            _ if opcode.is_binary() => (
                code::BINARY,
                codes::binary_code(opcode),
                |_| false,
                Some(flags).filter(|&flags| flags != 0),
            ),
            _ => return Err(self.unwritable(format_args!("a constant `{}`", opcode.name()))),
        };
        self.draft.fields.extend(before);
        for (position, (&operand, number)) in expr.operands.iter().zip(numbers).enumerate() {
            if typed(position) {
                self.push_type(self.pool.type_of(operand));
            }
            self.draft.push(number);
        }
        self.draft.fields.extend(after);
        Ok(code)
    }

    /// Uses the oldest kind of record that can say it.
    fn draft_gep_head(&mut self, ty: TypeId, expr: &Expr, flags: u64) -> u32 {
        self.push_type(expr.source.unwrap_or(TypeId::I8));
        match expr.in_range {
            None if flags <= 1 => {
                return if flags == 0 { code::PLAIN_GEP } else { code::INBOUNDS_GEP };
            }
            None => self.draft.push(flags),
            Some(InRange::Operand(position)) => {
                self.draft.push(u64::from(position.saturating_sub(1)) << 1 | flags & 1);
                return code::GEP_WITH_MARKED_INDEX;
            }
            Some(InRange::Bytes(start, end)) => {
                let width =
                    self.pool.pointer_layout(ty).map_or(Width::I64, |layout| layout.index_width);
                self.draft.fields.extend([flags, width.bits().into()]);
                numbers::push_bounds(
                    &[start, end].map(|bound| Int::from_i64(width, bound)),
                    &mut self.draft.fields,
                );
                return code::GEP_WITH_RANGE;
            }
        }
        code::GEP
    }
}

/// Gives the code for a narrow integer, or that for a wide one.
fn push_int(int: &Int, fields: &mut Vec<u64>, [narrow, wide]: [u32; 2]) -> u32 {
    if let Some(number) = int.to_i64().filter(|_| int.width() <= Width::I64) {
        fields.push(signed_field(number));
        return narrow;
    }
    fields.extend(numbers::wide_fields(int));
    wide
}

/// The expression that LLVM has for a scalable vector with `lane` in every lane.
fn splat_by_shuffle(pool: &mut Pool, ty: TypeId, lane: ConstId) -> ConstId {
    let (poison, position) = (pool.poison(ty), pool.zero(TypeId::I64));
    let first = pool.expr(Op::new(Opcode::InsertElement, ty, &[poison, lane, position]), None);
    let mask_type = pool.types.shaped_like(TypeId::I32, ty);
    let mask = pool.zero(mask_type);
    pool.expr(Op::new(Opcode::ShuffleVector, ty, &[first, poison, mask]), None)
}

/// `id` without the `nuw` that folding infers beside `inbounds`, which LLVM before 19 cannot read.
/// Text spells every new constant so. `done` has the parts that have been seen.
pub(super) fn portable(
    pool: &mut Pool,
    id: ConstId,
    done: &mut HashMap<ConstId, ConstId>,
) -> ConstId {
    if !pool.holds(id, Contents::EXPR) {
        return id;
    } else if let Some(&known) = done.get(&id) {
        return known;
    }
    let ty = pool.type_of(id);
    let mut all = |pool: &mut Pool, parts: &[ConstId]| -> Vec<_> {
        parts.iter().map(|&part| portable(pool, part, done)).collect()
    };
    let result = match pool.get(id).clone() {
        Const::Expr(expr) => {
            let (operands, mut op) = (all(pool, &expr.operands), expr.op(ty));
            if op.flags.contains(Flags::INBOUNDS) {
                op.flags = op.flags.without(Flags::NUW);
            }
            pool.expr(op.on(&operands), expr.in_range)
        }
        Const::Splat(lane) => {
            let lane = all(pool, &[lane])[0];
            pool.splat(ty, lane)
        }
        Const::PtrAuth(operands) => {
            let operands = all(pool, &operands);
            pool.intern(ty, Const::PtrAuth(operands.into()))
        }
        _ => {
            let elements: Vec<_> = pool.elements(id).into_iter().flatten().collect();
            let elements = all(pool, &elements);
            pool.aggregate(ty, &elements)
        }
    };
    *done.entry(id).or_insert(result)
}
