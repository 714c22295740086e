//! Instructions that use memory, and calls.

use super::Builder;
use crate::api::{Constant, Global, Misuse, Type, TypeKind, Value};
use crate::fold::CallSite;
use crate::ir::{self, Access, Call, Detail, FunctionAttrs, Op, Opcode, Run, ValueAttrs};

fn require_pointer(value: Value<'_>, operand: usize) -> Result<(), Misuse> {
    Misuse::unless(matches!(value.ty().kind(), TypeKind::Pointer { .. }), operand, "a pointer")
}

/// Memory and calls. Accesses have their type's ABI alignment. Each method fails if an operand has
/// the wrong type or belongs elsewhere, or if the current block is ended.
impl<'m> Builder<'m> {
    fn alignment(&self, ty: Type<'m>) -> Result<Option<ir::Align>, Misuse> {
        self.module.owns(ty.module)?;
        let align = ty.align().and_then(ir::Align::new);
        Misuse::unless(align.is_some(), 0, "of a sized type").map(|()| align)
    }

    /// `alloca`: a slot on the stack for one value of type `ty`.
    pub fn alloca(&mut self, ty: Type<'m>) -> Result<Value<'m>, Misuse> {
        let (operands, align) = (self.operands(&[])?, self.alignment(ty)?);
        let mut state = self.module.lock();
        let space = state.pool.layout.alloca_space;
        let pointer = state.pool.types.intern(ir::Type::Pointer { space, pointee: None });
        drop(state);
        Ok(self.append(
            Op::new(Opcode::Alloca, pointer, &operands),
            &[],
            Detail::Alloca { allocated: ty.id, align, role: ir::SlotRole::Ordinary },
        ))
    }

    /// `load`, which folds if it reads a constant global.
    pub fn load(
        &mut self,
        ty: Type<'m>,
        pointer: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        let pointer = pointer.into();
        let (operands, align) = (self.operands(&[pointer])?, self.alignment(ty)?);
        require_pointer(pointer, 0)?;
        let folded =
            self.fold(|query| Some(query.folder().load(ty.id, pointer.raw.as_const()?)?.into()));
        let detail = Detail::Access(Access { align, ..Access::default() });
        Ok(folded
            .unwrap_or_else(|| self.append(Op::new(Opcode::Load, ty.id, &operands), &[], detail)))
    }

    /// `store`
    pub fn store(
        &mut self,
        value: impl Into<Value<'m>>,
        pointer: impl Into<Value<'m>>,
    ) -> Result<(), Misuse> {
        let (value, pointer) = (value.into(), pointer.into());
        let (operands, align) = (self.operands(&[value, pointer])?, self.alignment(value.ty())?);
        require_pointer(pointer, 1)?;
        self.append_void(
            Opcode::Store,
            &operands,
            Detail::Access(Access { align, ..Access::default() }),
        );
        Ok(())
    }

    /// Calls a function or an intrinsic. The result of a `void` call cannot be an operand.
    pub fn call(
        &mut self,
        callee: Global<'m>,
        arguments: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        self.call_pointer(callee.value_type(), callee, arguments)
    }

    /// Calls the function of type `signature` that `callee` points to.
    pub fn call_pointer(
        &mut self,
        signature: Type<'m>,
        callee: impl Into<Value<'m>>,
        arguments: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        let (callee, operands) = (callee.into(), self.operands(arguments)?);
        self.module.owns(signature.module).and(self.module.owns(callee.module))?;
        let named = callee.raw.as_const().and_then(|id| self.module.lock().pool.as_global(id));
        let named = named
            .map(|id| Global { module: self.module, id })
            .filter(|named| named.value_type() == signature);
        // Only a call may name an intrinsic.
        if named.is_none() {
            self.own_value(callee, arguments.len())?;
        }
        require_pointer(callee, arguments.len())?;
        let TypeKind::Function { result, params, variadic } = signature.kind() else {
            return Err(Misuse::Mistyped { operand: arguments.len(), expected: "a function" });
        };
        let counted = arguments.len() == params.len() || variadic && arguments.len() > params.len();
        Misuse::unless(
            counted,
            arguments.len().min(params.len()),
            "one argument for each parameter",
        )?;
        for (operand, (argument, param)) in arguments.iter().zip(params).enumerate() {
            Misuse::unless(argument.ty() == param, operand, "of the parameter's type")?;
        }

        let intrinsic = named.and_then(|named| named.read(|global| global.intrinsic));
        for (operand, argument) in arguments.iter().enumerate() {
            if intrinsic.is_some_and(|intrinsic| intrinsic.is_immediate(operand)) {
                let number = argument.as_constant().and_then(Constant::as_int);
                Misuse::unless(number.is_some(), operand, "a number")?;
            }
        }
        let is_intrinsic = named.is_some_and(Global::is_intrinsic);
        let op = Op::new(intrinsic.map_or(Opcode::Call, Opcode::Intrinsic), result.id, &operands);
        let folded = self.fold(|query| {
            if intrinsic.is_some_and(|intrinsic| intrinsic.is_pure()) {
                return query.operation(op);
            }
            // Any other function may yet get a body in this module, whatever its name says.
            let site = CallSite {
                callee: named.filter(|_| is_intrinsic)?.id,
                attrs: FunctionAttrs::default(),
            };
            let constants =
                operands.iter().map(|operand| operand.as_const()).collect::<Option<Vec<_>>>()?;
            let value = query.folder().call(site, op.on(&constants))?;
            query.folder().call_is_noop(site, op.on(&constants)).then_some(value.into())
        });
        Ok(folded.unwrap_or_else(|| {
            let call = self.function.add_call(Call {
                signature: signature.id,
                attrs: FunctionAttrs::default(),
                result_attrs: ValueAttrs::default(),
                arg_attrs: Run::default(),
                bundles: Run::default(),
                successors: Run::default(),
                must_tail: false,
            });
            let result = self.append(op, &[callee.raw], Detail::Call(call));
            if let Some((inst, named)) = result.raw.as_inst().zip(named) {
                self.call_as_declared(inst, named);
            }
            result
        }))
    }

    /// Gives `call` the calling convention of `callee`, and its ways of passing values.
    fn call_as_declared(&mut self, call: ir::InstId, callee: Global<'m>) {
        self.function.edit(&mut self.module.lock().pool, self.module.index(), |editor| {
            if let Some(header) = editor.source.header(editor.pool, callee.id) {
                let carried =
                    ir::CarriedCall { interface: header.for_call(), ..Default::default() };
                editor.carried_mut(call).call = Some(carried.into());
            }
        });
    }
}
