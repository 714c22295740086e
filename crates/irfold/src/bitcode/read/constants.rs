//! Constants. A block of them is listed, and each is decoded when it is first asked for.
//! Expressions are kept as written: nothing here folds.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::index::{Index, ModuleValue};
use crate::bitcode::codes::{self, block, constant as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::numbers;
use crate::bitcode::stream::{Block, Bookmark, Cursor, Entry, Fields, signed};
use crate::ir::{
    Const, ConstId, Flags, GlobalId, GlobalKind, InRange, Op, Opcode, Pool, Type, TypeId, Typed,
    Types,
};
use crate::num::{Float, Int, Width};
use crate::text::MAX_NESTING;

/// The first release whose text spells a scalable splat as one, and not as a shuffle.
const FIRST_WITH_SCALABLE_SPLATS: u32 = 20;

/// Where the record of a constant is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listed {
    pub(super) at: usize,
    pub(super) ty: TypeId,
    /// Which of the module's blocks of constants it is in, unless it is a function's.
    pub(super) block: u32,
}

/// The constants of one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalConstants {
    pub(super) first: u32,
    pub(super) listed: Vec<Listed>,
    pub(super) block: Bookmark,
}

/// The constants that have been decoded, by number.
#[derive(Debug, Default)]
pub(super) struct Decoded {
    module: HashMap<u32, ConstId>,
    pub(super) local: HashMap<u32, ConstId>,
}

impl Index<'_> {
    pub(super) fn list_constants(&mut self, block: Block, types: &Types) -> Checked<()> {
        let (mut cursor, mut record) = (self.info.enter(self.bytes, block), Vec::new());
        let (mut ty, position) = (TypeId::I32, self.constant_blocks.len() as u32);
        while let Some(layout) = cursor.next_layout()? {
            if cursor.record_if(|code| code == code::SET_TYPE, layout, &mut record)?
                == code::SET_TYPE
            {
                ty = self.types.value_type(types, &mut Fields::new(&record, cursor.entry))?;
            } else {
                self.values.push(ModuleValue::Constant(Listed {
                    at: cursor.entry,
                    ty,
                    block: position,
                }));
            }
        }
        self.constant_blocks.push(cursor.bookmark(block));
        Ok(())
    }

    /// Any function may take the address of another's block, which must then stay.
    pub(super) fn find_block_addresses(&mut self) -> Checked<()> {
        let mut found = Vec::new();
        for mark in &self.constant_blocks {
            block_addresses(self.info.enter(self.bytes, mark.block), &mut found)?;
        }
        for definition in &mut self.definitions {
            let (mut cursor, before) = (self.info.enter(self.bytes, definition.block), found.len());
            // Its constants follow the count of its blocks. A fault is reported with its body.
            if let Ok(Entry::Record(layout)) = cursor.next()
                && cursor.skip(layout).is_ok()
                && let Ok(Entry::Block(constants @ Block { id: block::CONSTANTS, .. })) =
                    cursor.next()
            {
                _ = block_addresses(self.info.enter(self.bytes, constants), &mut found);
            }
            definition.has_block_addresses = found.len() > before;
        }
        found.sort_unstable();
        found.dedup();
        for (function, block) in found {
            if let Some(function) = self.global(function) {
                self.addressed_blocks.entry(function).or_default().push(block);
            }
        }
        Ok(())
    }

    /// Reads the record of the constant with this number into `fields`, and gives its code.
    pub(crate) fn constant_record(
        &self,
        local: &LocalConstants,
        number: u32,
        fields: &mut Vec<u64>,
    ) -> Option<Checked<(u32, Listed)>> {
        let (listed, mark) = match self.values.get(number as usize) {
            Some(ModuleValue::Constant(listed)) => {
                (listed, &self.constant_blocks[listed.block as usize])
            }
            _ => (local.listed.get(number.checked_sub(local.first)? as usize)?, &local.block),
        };
        Some(self.reread(mark, listed.at, fields).map(|code| (code, *listed)))
    }

    /// The module's value with this number. `at` is where it is asked for.
    pub(super) fn constant(&self, pool: &mut Pool, number: u32, at: usize) -> Checked<ConstId> {
        let (local, mut decoded) = Default::default();
        Constants { index: self, pool, local: &local, decoded: &mut decoded, depth: 0 }
            .get(number, at)
    }
}

/// Adds the numbers of the function and the block of each `blockaddress`.
fn block_addresses(mut cursor: Cursor<'_>, found: &mut Vec<(u32, u32)>) -> Checked<()> {
    let mut record = Vec::new();
    while let Some(layout) = cursor.next_layout()? {
        let is_address = |code| code == code::BLOCK_ADDRESS;
        if is_address(cursor.record_if(is_address, layout, &mut record)?) {
            let [_type, function, block] = Fields::new(&record, cursor.entry).array()?;
            found.push((function as u32, block as u32));
        }
    }
    Ok(())
}

/// Decodes a constant of type `ty` that refers to no other. `None` if it is not such a one.
#[inline]
pub(super) fn leaf(
    pool: &mut Pool,
    ty: TypeId,
    code: u32,
    mut fields: Fields<'_>,
) -> Checked<Option<ConstId>> {
    let (scalar, fields) = (pool.types.scalar(ty), &mut fields);
    let lane = match (code, pool.types.get(scalar)) {
        // Releases differ on how a negative word fills a wider type.
        (code::INTEGER, Type::Int(width))
            if width <= Width::I64 || fields.rest.first().is_some_and(|field| field & 1 == 0) =>
        {
            Const::Int(Int::from_i64(width, signed(fields.next()?)))
        }
        (code::NULL, _) => return Ok(Some(pool.zero(ty))),
        (code::UNDEF, _) => return Ok(Some(pool.undef(ty))),
        (code::POISON, _) => return Ok(Some(pool.poison(ty))),
        (code::BYTE, Type::Byte(width)) => {
            Const::Byte(Int::from_i64(width, signed(fields.next()?)))
        }
        (code::WIDE_INTEGER, Type::Int(width)) => Const::Int(numbers::wide_int(width, fields.rest)),
        (code::WIDE_BYTE, Type::Byte(width)) => Const::Byte(numbers::wide_int(width, fields.rest)),
        (code::FLOAT, Type::Float(format)) => Const::Float(numbers::float(format, fields)?),
        (code::ASSEMBLY | code::OLD_ASSEMBLY, Type::Pointer { .. }) if scalar == ty => {
            Const::Opaque
        }
        (code::STRING | code::C_STRING | code::DATA, _) => {
            return data(pool, ty, code, fields).map(Some);
        }
        _ => return Ok(None),
    };
    let lane = pool.intern(scalar, lane);
    Ok(Some(pool.splat(ty, lane)))
}

/// An array or a vector whose fields are the bits of its elements.
#[inline(never)]
fn data(pool: &mut Pool, ty: TypeId, code: u32, fields: &Fields<'_>) -> Checked<ConstId> {
    let terminator = (code == code::C_STRING).then_some(0);
    let elements = fields.rest.iter().copied().chain(terminator);
    let mistyped = || fields.fault("a constant's elements do not fit its type");
    if pool.types.element_count(ty) != Some((fields.rest.len() + terminator.iter().len()) as u64) {
        return Err(mistyped());
    }
    let element = match pool.types.get(ty) {
        Type::Array { element: TypeId::I8, .. } => {
            return Ok(pool.byte_array(&elements.map(|field| field as u8).collect::<Vec<_>>()));
        }
        Type::Array { element, .. } | Type::Vector { element, .. } => element,
        _ => return Err(mistyped()),
    };
    let constant = |field| {
        let value = match pool.types.get(element) {
            Type::Int(width) if width <= Width::I64 => Const::Int(Int::from_u64(width, field)),
            Type::Byte(width) if width <= Width::I64 => Const::Byte(Int::from_u64(width, field)),
            Type::Float(format) => Const::Float(Float::from_bits(format, field.into())),
            _ => return None,
        };
        Some(pool.intern(element, value))
    };
    let elements = elements.map(constant).collect::<Option<Vec<_>>>().ok_or_else(mistyped)?;
    Ok(pool.aggregate(ty, &elements))
}

/// Decodes constants, with all that they refer to.
pub(super) struct Constants<'r> {
    pub(super) index: &'r Index<'r>,
    pub(super) pool: &'r mut Pool,
    pub(super) local: &'r LocalConstants,
    pub(super) decoded: &'r mut Decoded,
    pub(super) depth: u32,
}

/// The parts of a constant expression.
struct Operation {
    opcode: Opcode,
    flags: Flags,
    /// A cast's destination, or a GEP's source element type.
    given: Option<TypeId>,
    in_range: Option<InRange>,
    operands: SmallVec<[ConstId; 4]>,
}

impl Constants<'_> {
    /// `at` is where it is asked for.
    pub(super) fn get(&mut self, number: u32, at: usize) -> Checked<ConstId> {
        if let Some(global) = self.index.global(number) {
            return Ok(self.pool.address(global));
        } else if let Some(&known) = self.memo(number).get(&number) {
            return Ok(known);
        }
        let too_deep = || Fault::new(at, format!("a constant nests more than {MAX_NESTING} deep"));
        if self.depth > MAX_NESTING {
            return Err(too_deep());
        }
        let mut record = Vec::new();
        let found = self.index.constant_record(self.local, number, &mut record);
        let (code, listed) =
            found.ok_or_else(|| Fault::new(at, "a constant that is not defined"))??;
        let fields = Fields::new(&record, listed.at);
        let constant = match leaf(self.pool, listed.ty, code, fields)? {
            Some(constant) => constant,
            None => {
                // What the module has cannot refer to what a function has.
                let none = LocalConstants::default();
                let local = if number < self.index.first_local() { &none } else { self.local };
                let (index, depth) = (self.index, self.depth + 1);
                Constants { index, pool: self.pool, local, decoded: self.decoded, depth }
                    .compound(listed.ty, code, fields)?
            }
        };
        if self.pool.type_of(constant) != listed.ty {
            return Err(fields.fault("a constant is not of the type that it is listed with"));
        } else if u32::from(self.pool.summary(constant).depth) > MAX_NESTING {
            return Err(too_deep());
        } else if self.pool.summary(constant).weight as usize > self.most_leaves() {
            return Err(fields.fault("a constant has more parts, spelled out, than the limit"));
        }
        self.memo(number).insert(number, constant);
        Ok(constant)
    }

    /// Records can share parts that a report would have to spell each time.
    fn most_leaves(&self) -> usize {
        (8 * self.index.bytes.len()).clamp(1 << 20, u32::MAX as usize - 1)
    }

    fn memo(&mut self, number: u32) -> &mut HashMap<u32, ConstId> {
        if number < self.index.first_local() {
            &mut self.decoded.module
        } else {
            &mut self.decoded.local
        }
    }

    fn next(&mut self, fields: &mut Fields<'_>) -> Checked<ConstId> {
        let constant = self.get(fields.small()?, fields.at)?;
        if *self.pool.get(constant) == Const::Opaque {
            return Err(fields.fault("inline assembly is part of a constant"));
        }
        Ok(constant)
    }

    fn rest(&mut self, fields: &mut Fields<'_>) -> Checked<Vec<ConstId>> {
        (0..fields.rest.len()).map(|_| self.next(fields)).collect()
    }

    /// A type, which the constant after it has anyway, and that constant.
    fn typed(&mut self, fields: &mut Fields<'_>) -> Checked<ConstId> {
        fields.next().and_then(|_| self.next(fields))
    }

    fn global(&mut self, fields: &mut Fields<'_>) -> Checked<GlobalId> {
        let _type = fields.next()?;
        self.index.global(fields.small()?).ok_or_else(|| fields.fault("expected a global"))
    }

    fn compound(&mut self, ty: TypeId, code: u32, mut fields: Fields<'_>) -> Checked<ConstId> {
        let fields = &mut fields;
        let is_pointer = matches!(self.pool.types.get(ty), Type::Pointer { .. });
        let value = match code {
            code::AGGREGATE => {
                let (elements, pool) = (self.rest(fields)?, &mut *self.pool);
                let fits = |(index, &element)| {
                    pool.types.element(ty, index) == Some(pool.type_of(element))
                };
                if pool.types.element_count(ty) != Some(elements.len() as u64)
                    || !(0..).zip(&elements).all(fits)
                {
                    return Err(fields.fault("a constant's elements do not fit its type"));
                }
                return Ok(pool.aggregate(ty, &elements));
            }
            code::BLOCK_ADDRESS if is_pointer => {
                let (function, block) = (self.global(fields)?, fields.small()?);
                if self.pool.global(function).kind != GlobalKind::Function {
                    return Err(fields.fault("only a function has blocks"));
                }
                Const::BlockAddress {
                    function,
                    block: block.to_string().as_bytes().into(),
                    numbered: true,
                }
            }
            code::DSO_LOCAL_EQUIVALENT if is_pointer => {
                Const::DsoLocalEquivalent(self.global(fields)?)
            }
            code::NO_CFI if is_pointer => Const::NoCfi(self.global(fields)?),
            code::PTRAUTH | code::PTRAUTH_WITH_SYMBOL if is_pointer => match self.rest(fields)? {
                operands
                    if matches!(operands.len(), 4 | 5) && self.pool.type_of(operands[0]) == ty =>
                {
                    Const::PtrAuth(operands.into())
                }
                _ => return Err(fields.unknown("a `ptrauth` with these operands")),
            },
            _ => {
                let operation = self.operation(ty, code, fields)?;
                return fields.finish().and_then(|()| self.expression(operation, fields));
            }
        };
        fields.finish().map(|()| self.pool.intern(ty, value))
    }

    fn operation(&mut self, ty: TypeId, code: u32, fields: &mut Fields<'_>) -> Checked<Operation> {
        let (mut operands, mut given, mut flags) = (SmallVec::new(), None, 0);
        let opcode = match code {
            code::BINARY | code::UNARY => {
                let operator = fields.next()?;
                operands.push(self.next(fields)?);
                if code == code::BINARY {
                    operands.push(self.next(fields)?);
                    flags = fields.optional().unwrap_or(0);
                    codes::binary(operator, self.pool.types.float_format(ty).is_some())
                } else {
                    (operator == 0).then_some(Opcode::FNeg)
                }
            }
            code::CAST => {
                let (cast, operand) = (codes::cast(fields.next()?), self.typed(fields)?);
                operands.push(operand);
                given = Some(ty);
                cast.map(|cast| self.pool.types.cast_opcode(cast, self.pool.type_of(operand), ty))
            }
            code::COMPARE => {
                operands.extend([self.typed(fields)?, self.next(fields)?]);
                codes::comparison(fields.next()?)
            }
            code::SELECT | code::SHUFFLE | code::RESIZING_SHUFFLE => {
                fields.take((code == code::RESIZING_SHUFFLE).into())?;
                operands.extend(self.rest(fields)?);
                Some(if code == code::SELECT { Opcode::Select } else { Opcode::ShuffleVector })
            }
            code::EXTRACT_ELEMENT => {
                operands.extend([self.typed(fields)?, self.typed(fields)?]);
                Some(Opcode::ExtractElement)
            }
            code::INSERT_ELEMENT => {
                operands.extend([self.next(fields)?, self.next(fields)?, self.typed(fields)?]);
                Some(Opcode::InsertElement)
            }
            code::PLAIN_GEP
            | code::INBOUNDS_GEP
            | code::GEP_WITH_MARKED_INDEX
            | code::GEP
            | code::GEP_WITH_RANGE => {
                return self.gep(code, fields);
            }
            _ => None,
        };
        let known = opcode.and_then(|opcode| Some((opcode, codes::flags(opcode, flags)?)));
        let (opcode, flags) =
            known.ok_or_else(|| fields.unknown(format_args!("a constant of kind {code}")))?;
        Ok(Operation { opcode, flags, given, in_range: None, operands })
    }

    fn gep(&mut self, code: u32, fields: &mut Fields<'_>) -> Checked<Operation> {
        let given = Some(self.index.types.value_type(&self.pool.types, fields)?);
        let (flags, in_range) = match code {
            code::PLAIN_GEP | code::INBOUNDS_GEP => ((code == code::INBOUNDS_GEP).into(), None),
            code::GEP => (fields.next()?, None),
            code::GEP_WITH_MARKED_INDEX => {
                let field = fields.small()?;
                (u64::from(field & 1), Some(InRange::Operand((field >> 1) + 1)))
            }
            _ => {
                let (flags, width) = (fields.next()?, numbers::width(fields)?);
                let [start, end] = numbers::bounds(width, fields)?.map(|bound| bound.to_i64());
                let (start, end) =
                    start.zip(end).ok_or_else(|| fields.unknown("so wide an `inrange`"))?;
                (flags, Some(InRange::Bytes(start, end)))
            }
        };
        let opcode = Opcode::GetElementPtr;
        let flags = codes::flags(opcode, flags).ok_or_else(|| fields.unknown("a flag"))?;
        let operands =
            (0..fields.rest.len() / 2).map(|_| self.typed(fields)).collect::<Checked<_>>()?;
        Ok(Operation { opcode, flags, given, in_range, operands })
    }

    fn expression(&mut self, operation: Operation, fields: &Fields<'_>) -> Checked<ConstId> {
        let (Operation { opcode, flags, given, in_range, operands }, pool) =
            (operation, &mut *self.pool);
        let typed: SmallVec<[_; 4]> =
            operands.iter().map(|&id| Typed { ty: pool.type_of(id), value: id.into() }).collect();
        let ty = pool
            .result_type(opcode, given, &typed)
            .map_err(|rule| Fault::mistyped(fields.at, rule))?;
        if self.index.version.major() >= FIRST_WITH_SCALABLE_SPLATS
            && opcode == Opcode::ShuffleVector
            && let Some(lane) = splat_lane(pool, &operands)
        {
            return Ok(pool.splat(ty, lane));
        }
        let source = given.filter(|_| opcode == Opcode::GetElementPtr);
        Ok(pool.expr(Op { opcode, flags, ty, operands: &operands, source }, in_range))
    }
}

/// The number that a shuffle with these operands puts in every lane.
fn splat_lane(pool: &Pool, operands: &[ConstId]) -> Option<ConstId> {
    let insert = pool.as_expr(operands[0]).filter(|expr| expr.opcode == Opcode::InsertElement)?;
    let (lane, position) = (insert.operands[1], insert.operands[2]);
    let is_number = matches!(pool.get(lane), Const::Int(_) | Const::Byte(_) | Const::Float(_));
    (is_number && pool.is_zero(position) && pool.is_zero(operands[2])).then_some(lane)
}
