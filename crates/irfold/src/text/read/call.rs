//! The grammar of `call`, `invoke` and `callbr`.

use super::attributes::Ending;
use super::body::Body;
use super::function_attributes::{FunctionAttributes, Groups};
use super::lexer::{Fault, Parsed};
use super::list::List;
use super::names::{Ident, unescape};
use super::types::TypeList;
use crate::ir::{
    AddressSpace, Bundle, Call, Const, ConstId, Detail, Flags, FunctionAttrs, FunctionFlags,
    Global, GlobalId, GlobalKind, InstId, Op, Opcode, Type, TypeId, Typed, Value, ValueAttrs,
    ValueFlags,
};
use crate::text::Role;

/// What is called. Its type may depend on the arguments, so it is checked after them.
#[derive(Clone, Copy)]
enum Callee<'a> {
    Global(GlobalId),
    /// An intrinsic with no declaration.
    Undeclared(Ident<'a>),
    Local(InstId),
    Constant(ConstId),
}

/// What the text of a call says before its arguments, and what follows from that.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub(super) opcode: Opcode,
    flags: Flags,
    must_tail: bool,
    pub(super) convention: FunctionFlags,
    pub(super) result: TypeId,
    pub(super) result_attrs: ValueAttrs,
    pub(super) signature: TypeId,
    callee: Value,
}

impl<'a> Body<'a, '_> {
    /// Reads on from the opcode. `start` is the offset of that, or of a `tail` before it.
    pub(super) fn call(&mut self, start: usize, opcode: Opcode, must_tail: bool) -> Parsed<()> {
        let (flags, convention) = (self.flags(opcode.allowed_flags()), self.calling_convention()?);
        let (result_start, result_attrs) = (self.at, self.value_attrs()?);
        let space = self.address_space()?.unwrap_or(self.pool.layout.program_space);
        let written = self.any_type()?;
        if opcode == Opcode::Call && self.debug_intrinsic()? {
            return Ok(());
        }
        let (callee_start, named) = (self.at, self.callee(space)?);
        let spelling = &self.text[start..self.end];
        self.arguments()?;
        let signature = self.call_signature(written, named)?;
        let result =
            self.pool.types.signature(signature).map_or(written, |signature| signature.result);
        let callee = self.callee_value(callee_start, named, signature, space)?;
        self.check_attrs(result_start, &result_attrs, result)?;
        self.check_fast_math(flags, result)?;
        let global = callee.as_const().and_then(|callee| self.pool.as_global(callee));
        let is_unknown = |attrs: &ValueAttrs| attrs.flags.contains(ValueFlags::UNKNOWN);
        let has_unknown = is_unknown(&result_attrs)
            || self.state.parts.attrs.iter().any(is_unknown)
            || global.is_some_and(|id| self.pool.global(id).attrs.has_unknown());
        let global = global
            .filter(|&id| opcode == Opcode::Call && self.pool.global(id).value_type == signature);
        let upgraded = global.and_then(|id| {
            let parts = &mut self.state.parts;
            let (intrinsic, flag) = self.parser.pool.upgrade_bit_count(id, &parts.typed, result)?;
            parts.values.push(flag.into());
            Some(intrinsic)
        });
        let intrinsic = upgraded.or(global.and_then(|id| self.pool.global(id).intrinsic));
        let opcode = intrinsic.map_or(opcode, Opcode::Intrinsic);
        let mut head =
            Head { opcode, flags, must_tail, convention, result, result_attrs, signature, callee };
        if upgraded.is_none()
            && !has_unknown
            && matches!(named, Callee::Global(_) | Callee::Undeclared(_))
        {
            self.state.heads.insert(spelling, head);
        }

        let mut attributes = FunctionAttributes::default();
        attributes.attrs.flags = if has_unknown { FunctionFlags::UNKNOWN } else { convention };
        self.call_attributes(&mut attributes)?;
        self.bundles()?;
        self.call_successors(opcode)?;
        // Of the attachments that describe a value, only `!range` applies to a call.
        head.result_attrs.range = result_attrs.range.or(self.value_attachments(result)?.range);
        self.add_call(&head, attributes.attrs);
        Ok(())
    }

    /// Adds a call with the arguments, bundles and successors read so far.
    #[inline(always)]
    pub(super) fn add_call(&mut self, head: &Head, attrs: FunctionAttrs) {
        if attrs.has_unknown() { self.add_opaque_call(head) } else { self.push_call(head, attrs) }
    }

    /// Adds a call that an unknown attribute bears on, as one that may do anything.
    #[cold]
    #[inline(never)]
    fn add_opaque_call(&mut self, head: &Head) {
        self.state.parts.attrs.iter_mut().for_each(|attrs| *attrs = attrs.distrusted());
        let opcode = if head.opcode.is_terminator() { head.opcode } else { Opcode::Call };
        let head = Head { opcode, result_attrs: ValueAttrs::default(), ..*head };
        self.push_call(&head, FunctionAttrs::distrusted());
    }

    #[inline(always)]
    fn push_call(&mut self, head: &Head, attrs: FunctionAttrs) {
        let Head { opcode, flags, must_tail, result, result_attrs, signature, callee, .. } = *head;
        let (function, parts) = (&mut self.state.function, &mut self.state.parts);
        parts.hidden.push(callee);
        let call = Call {
            signature,
            attrs,
            result_attrs,
            arg_attrs: function.add_attrs(&parts.attrs),
            bundles: function.add_bundles(&parts.bundles),
            successors: function.add_blocks(&parts.blocks),
            must_tail,
        };
        let detail = Detail::Call(function.add_call(call));
        let op = Op { opcode, flags, ty: result, operands: &parts.values, source: None };
        function.push(self.block, op, &parts.hidden, detail);
    }

    fn callee(&mut self, space: AddressSpace) -> Parsed<Callee<'a>> {
        let start = self.at;
        match self.peek() {
            b'%' => self.local(Role::Use).map(Callee::Local),
            b'@' => {
                let ident = self.ident()?;
                match self.symbols().globals.get(ident) {
                    Some(global) => Ok(Callee::Global(global)),
                    None if ident.bytes().starts_with(b"llvm.") => Ok(Callee::Undeclared(ident)),
                    None => Err(self.undefined("global", start)),
                }
            }
            _ => {
                let pointer = self.pool.types.intern(Type::Pointer { space, pointee: None });
                self.constant_like(pointer).map(Callee::Constant)
            }
        }
    }

    /// A value of type `ty`, which may be `metadata`.
    #[inline]
    pub(super) fn argument(&mut self, ty: TypeId) -> Parsed<Value> {
        if ty == TypeId::METADATA {
            self.metadata_argument().map(Value::from)
        } else {
            self.value_as(ty, Role::Use)
        }
    }

    fn arguments(&mut self) -> Parsed<()> {
        self.expect(b'(')?;
        self.state.parts.attrs.clear();
        // A `musttail` call passes on its caller's extra arguments with `...`.
        let mut list = List::until(b')');
        while list.next_param(self)? {
            let (start, ty) = (self.at, self.value_type()?);
            let attrs =
                if ty == TypeId::METADATA { ValueAttrs::default() } else { self.value_attrs()? };
            self.check_attrs(start, &attrs, ty)?;
            let value = self.argument(ty)?;
            self.state.parts.describe_argument(attrs);
            self.add_operand(Typed { ty, value }, start);
        }
        Ok(())
    }

    /// The function type of a call. `written` is that type, or just the result's.
    fn call_signature(&mut self, written: TypeId, callee: Callee<'_>) -> Parsed<TypeId> {
        let (types, parts) = (&self.pool.types, &self.state.parts);
        let arguments = parts.typed.iter().map(|argument| argument.ty);
        if let Some(signature) = types.signature(written) {
            for ((found, &wanted), &start) in arguments.zip(&*signature.params).zip(&parts.starts) {
                self.require_type(start, found, wanted)?;
            }
            let (found, wanted) = (parts.typed.len(), signature.params.len());
            if found < wanted || found > wanted && !signature.variadic {
                let message = format!(
                    "wrong number of arguments: {found}, but {} takes {wanted}",
                    self.show(written)
                );
                return Err(Fault::new(self.end - 1, message));
            }
            return Ok(written);
        }
        if let Callee::Global(global) = callee
            && let declared = self.pool.global(global).value_type
            && let Some(signature) = types.signature(declared)
            && signature.result == written
            && !signature.variadic
            && arguments.clone().eq(signature.params.iter().copied())
        {
            return Ok(declared);
        }
        let params: TypeList = arguments.collect();
        self.signature(written, &params, false)
    }

    /// Checks the callee at `offset`.
    fn callee_value(
        &mut self,
        offset: usize,
        callee: Callee<'_>,
        signature: TypeId,
        space: AddressSpace,
    ) -> Parsed<Value> {
        let ty = self.pointer_to(signature, space);
        let constant = match callee {
            Callee::Local(id) => return self.check_local(offset, id, ty).map(|()| id.into()),
            Callee::Global(global) => self.pool.address(global),
            Callee::Undeclared(ident) => {
                let (pool, key) =
                    (&mut *self.parser.pool, (ident.bytes().into_owned(), ty, signature));
                let global = *self.state.undeclared.entry(key).or_insert_with_key(|(name, ..)| {
                    let mut global = Global::new(name, GlobalKind::Function, ty, signature);
                    global.resolve_intrinsic(name, &pool.types);
                    pool.globals_mut().push(global)
                });
                pool.address(global)
            }
            // These were read before their type was known.
            Callee::Constant(constant) => match self.pool.get(constant) {
                value @ (Const::Null | Const::Undef | Const::Poison | Const::Opaque) => {
                    let value = value.clone();
                    self.pool.intern(ty, value)
                }
                _ => constant,
            },
        };
        match self.pool.type_of(constant) {
            found if found == ty => Ok(constant.into()),
            found => Err(self.mismatch(offset, found, ty)),
        }
    }

    pub(super) fn call_attributes(&mut self, attributes: &mut FunctionAttributes) -> Parsed<()> {
        let mut groups = Groups::new();
        self.function_attributes(attributes, &mut groups, Ending::Open)?;
        for group in groups.iter().filter_map(|number| self.symbols().attribute_groups.get(number))
        {
            attributes.merge(group);
        }
        Ok(())
    }

    fn bundles(&mut self) -> Parsed<()> {
        self.state.parts.hidden.clear();
        self.state.parts.bundles.clear();
        if !self.eat(b'[') {
            return Ok(());
        }
        let mut list = List::until(b']');
        while list.next(self)? {
            let tag = Const::String(unescape(self.string()?).into());
            let mut bundle =
                Bundle { tag: self.pool.intern(TypeId::METADATA, tag), operand_count: 0 };
            self.expect(b'(')?;
            let mut list = List::until(b')');
            while list.next(self)? {
                let ty = self.value_type()?;
                let value = self.argument(ty)?;
                self.state.parts.hidden.push(value);
                bundle.operand_count += 1;
            }
            self.state.parts.bundles.push(bundle);
        }
        Ok(())
    }

    fn call_successors(&mut self, opcode: Opcode) -> Parsed<()> {
        self.state.parts.blocks.clear();
        if !opcode.is_terminator() {
            return Ok(());
        }
        self.expect_word("to")?;
        self.successor()?;
        if opcode == Opcode::CallBr {
            return self.successor_list();
        }
        self.expect_word("unwind")?;
        self.successor()
    }
}
