//! The records of `call`, `invoke` and `callbr`, and of their bundles.

use super::body::Body;
use super::instruction::flags;
use super::records::{Opaque, Statement};
use crate::bitcode::codes::{BUNDLE_METADATA, call};
use crate::bitcode::fault::Checked;
use crate::bitcode::stream::Fields;
use crate::ir::{
    Bundle, Call, Const, Detail, Flags, FunctionAttrs, FunctionFlags, Op, Opcode, Run, Tail,
    TypeId, Typed, Value, ValueAttrs,
};

impl Body<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, mut opcode: Opcode, fields: &mut Fields<'_>) -> Checked<()> {
        let (index, attributes) = (self.index, fields.small()?);
        let (convention, tail, flags) = self.call_markers(opcode, fields)?;
        let signature = index.types.next(fields)?;
        let callee_number = self.relative(&mut fields.clone())?;
        let callee = self.typed_value(fields)?;
        self.check_address(callee, Some(signature), fields)?;
        let constant = callee.value.as_const();
        let global = constant.and_then(|callee| self.pool.as_global(callee));
        let fitting = global
            .filter(|&id| opcode == Opcode::Call && self.pool.global(id).value_type == signature);
        let mut statement = Statement { attributes, convention, tail, ..Statement::default() };
        let list = index.attributes.list(attributes, fields.at)?;
        if let Some((kind, callee)) =
            fitting.and_then(|id| index.symbols[id].debug_kind).zip(constant)
        {
            self.set_statement(statement);
            return self.debug_call(kind, callee, fields);
        }

        let first_opaque = self.records.opaques.len();
        let result = self.arguments(signature, fields)?;
        self.check_fast_math(!flags.is_empty(), result, fields)?;
        self.bundles()?;
        if global.is_none()
            && constant.is_some_and(|callee| *self.pool.get(callee) == Const::Opaque)
        {
            self.opaque(Opaque::Assembly(callee_number));
        }
        statement.arguments = self.scratch.parts.values.len() as u32;
        statement.opaques = Run::since(first_opaque, &self.records.opaques);
        self.set_statement(statement);

        let (function, parts, pool) = (&mut *self.function, &mut self.scratch.parts, &*self.pool);
        parts.hidden.push(callee.value);
        parts.attrs.clear();
        list.describe_arguments(parts.values.len(), &mut parts.attrs);
        let mut described = parts.attrs.iter().zip(parts.typed.iter().map(|argument| argument.ty));
        let is_mistyped = |(attrs, ty)| pool.mistyped_range(attrs, ty).is_some();
        if is_mistyped((&list.result, result)) || described.any(is_mistyped) {
            return Err(fields.fault("a range is not of its value's type"));
        }
        let (mut attrs, mut result_attrs) = (list.function, list.result);
        if list.has_unknown || global.is_some_and(|id| pool.global(id).attrs.has_unknown()) {
            // Such a call may do anything.
            parts.attrs.iter_mut().for_each(|attrs| *attrs = attrs.distrusted());
            (attrs, result_attrs) = (FunctionAttrs::distrusted(), ValueAttrs::default());
        } else {
            opcode =
                fitting.and_then(|id| pool.global(id).intrinsic).map_or(opcode, Opcode::Intrinsic);
            if convention != 0 {
                attrs.flags |= FunctionFlags::FOREIGN_CONVENTION;
            }
        }
        let call = Call {
            signature,
            attrs,
            result_attrs,
            arg_attrs: function.add_attrs(&parts.attrs),
            bundles: function.add_bundles(&parts.bundles),
            successors: function.add_blocks(&parts.blocks),
            must_tail: tail == Tail::MustTail,
        };
        let detail = Detail::Call(function.add_call(call));
        let op = Op { opcode, flags, ty: result, operands: &parts.values, source: None };
        function.push(self.block, op, &parts.hidden, detail);
        Ok(())
    }

    #[inline(always)]
    fn set_statement(&mut self, statement: Statement) {
        self.records.statements.last_mut().into_iter().for_each(|last| *last = statement);
    }

    /// Takes the fields between the attributes and the type: the convention, and a call's flags or
    /// a terminator's successors.
    #[inline(always)]
    fn call_markers(
        &mut self,
        opcode: Opcode,
        fields: &mut Fields<'_>,
    ) -> Checked<(u16, Tail, Flags)> {
        self.scratch.parts.blocks.clear();
        let field = fields.next()?;
        let markers = match (opcode, field & !call::CONVENTION) {
            (Opcode::Invoke, call::INVOKE_EXPLICIT_TYPE) => {
                Some(((field & call::CONVENTION) as u16, Tail::Unmarked))
            }
            (Opcode::Invoke, _) => None,
            _ => call::split(field)
                .filter(|_| opcode == Opcode::Call || field & call::HAS_FLAGS == 0),
        };
        let (convention, tail) = markers.ok_or_else(|| fields.unknown("a call of this kind"))?;
        if opcode != Opcode::Call {
            self.successor(fields)?;
            for _ in 0..if opcode == Opcode::Invoke { 1 } else { fields.next()? } {
                self.successor(fields)?;
            }
        }
        let fast_math = (field & call::HAS_FLAGS != 0).then(|| fields.next()).transpose()?;
        Ok((convention, tail, flags(opcode, fast_math, fields.at)?))
    }

    /// Gives the type of the result.
    #[inline(always)]
    fn arguments(&mut self, signature: TypeId, fields: &mut Fields<'_>) -> Checked<TypeId> {
        self.scratch.parts.typed.clear();
        self.scratch.parts.hidden.clear();
        loop {
            let own = self.pool.types.signature(signature);
            let own = own.ok_or_else(|| fields.fault("the type of a call is not a function's"))?;
            let argument = match own.params.get(self.scratch.parts.typed.len()) {
                Some(&ty @ (TypeId::METADATA | TypeId::LABEL)) => {
                    let value = self.special_argument(ty, fields)?;
                    self.scratch.parts.values.push(value);
                    Typed { ty, value }
                }
                Some(&ty) => self.operand_of(ty, fields)?,
                None if own.variadic && !fields.is_empty() => self.operand(fields)?,
                None if fields.is_empty() => return Ok(own.result),
                None => return Err(fields.fault("a call has too many arguments")),
            };
            self.scratch.parts.typed.push(argument);
        }
    }

    /// Notes what the use that comes next stands for.
    pub(super) fn opaque(&mut self, opaque: Opaque) {
        let parts = &self.scratch.parts;
        self.records.opaques.push((parts.values.len() + parts.hidden.len(), opaque));
    }

    /// Metadata, or a label.
    #[inline(never)]
    fn special_argument(&mut self, ty: TypeId, fields: &mut Fields<'_>) -> Checked<Value> {
        if ty == TypeId::METADATA {
            return self.metadata_argument(self.relative(fields)?, fields.at).map(Value::from);
        }
        let block = self.block_numbered(fields.next()?, fields.at)?;
        self.scratch.labels.push(block);
        self.opaque(Opaque::Label(block));
        Ok(self.pool.intern(ty, Const::Opaque).into())
    }

    #[inline(always)]
    fn bundles(&mut self) -> Checked<()> {
        self.scratch.parts.bundles.clear();
        if self.scratch.parts.bundle_records.is_empty() {
            return Ok(());
        }
        let records = std::mem::take(&mut self.scratch.parts.bundle_records);
        records.iter().try_for_each(|(at, record)| self.bundle(Fields::new(record, *at)))
    }

    fn bundle(&mut self, mut fields: Fields<'_>) -> Checked<()> {
        let tag = self.index.tags.get(fields.small()? as usize).copied();
        let tag = tag.ok_or_else(|| fields.fault("a bundle's tag is not defined"))?;
        let mut bundle = Bundle { tag, operand_count: 0 };
        while let Some(&first) = fields.rest.first() {
            let value = if first == BUNDLE_METADATA {
                fields.next().and_then(|_| self.special_argument(TypeId::METADATA, &mut fields))?
            } else {
                self.typed_value(&mut fields)?.value
            };
            self.scratch.parts.hidden.push(value);
            bundle.operand_count += 1;
        }
        self.scratch.parts.bundles.push(bundle);
        Ok(())
    }
}
