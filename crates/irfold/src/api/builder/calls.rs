//! Calls.

use super::Builder;
use crate::api::interface::Model;
use crate::api::rules::is_intrinsic;
use crate::api::{AttributePlace, Global, Misuse, Type, TypeKind, Value};
use crate::fold::CallSite;
use crate::ir::{Attribute, Call, Detail, Interface, Intrinsic, Op, Opcode, TypeId};

const VA_START: &str = "`llvm.va_start` in a function that is not variadic";

/// Calls. Each method fails if an operand has the wrong type or belongs elsewhere, or if the
/// current block is ended.
impl<'m> Builder<'m> {
    /// Calls a function or an intrinsic, with its calling convention and the attributes that decide
    /// how values are passed. The result of a `void` call cannot be an operand.
    pub fn call(
        &mut self,
        callee: Global<'m>,
        arguments: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        self.call_pointer(callee.value_type(), callee, arguments)
    }

    /// Calls the function of type `signature` that `callee` points to. Unless that is a function's
    /// own address, the call has C's convention and no attributes: see
    /// [`Instruction::set_calling_convention`](crate::Instruction::set_calling_convention).
    pub fn call_pointer(
        &mut self,
        signature: Type<'m>,
        callee: impl Into<Value<'m>>,
        arguments: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        let (module, callee, mut uses) = (self.module(), callee.into(), self.operands(arguments)?);
        let count = arguments.len();
        module.usable(signature, count).and(module.owns(callee.module))?;
        let named = callee.raw.as_const().and_then(|id| module.read().pool.as_global(id));
        let named = named.filter(|&id| Global { module, id }.value_type() == signature);
        let is_primitive = named.is_some_and(|named| is_intrinsic(&module.read().pool, named));
        // Only a call may name an intrinsic.
        if !is_primitive {
            self.function.operand(callee, count)?;
        }
        let result = check_arguments(signature, arguments, is_primitive)?;
        self.check_address(callee, signature, count)?;
        uses.push(callee.raw);

        let mut editing = self.open(&uses, |operand| operand < count)?;
        let state = &mut *editing.state;
        let header =
            named.map(|named| state.additions.interface(&mut state.pool, module.source(), named));
        let (header, operands) = (header.unwrap_or_default(), &uses[..count]);
        let declared = named.map(|named| editing.state.pool.global(named));
        let intrinsic = declared.and_then(|global| global.intrinsic);
        if declared.is_some_and(|global| global.name.starts_with(b"llvm.va_start")) {
            let pool = &editing.state.pool;
            let own = pool.types.signature(pool.global(editing.body.ir.global()).value_type);
            Misuse::refuse(own.is_some_and(|own| !own.variadic), VA_START)?;
        }
        check_callable(&header, intrinsic, result)?;
        for (index, &argument) in operands.iter().enumerate() {
            let flags = declared.map(|global| global.param(index).flags).unwrap_or_default();
            editing.check_argument(argument, flags, index)?;
            if let Some(intrinsic) = intrinsic {
                editing.check_intrinsic_argument(intrinsic, result, operands, index)?;
            } else if header.at(AttributePlace::Argument(index)).iter().any(is_immediate) {
                let pool = &editing.state.pool;
                let is_number = |id| pool.as_int(id).is_some() || pool.as_float(id).is_some();
                Misuse::unless(argument.as_const().is_some_and(is_number), index, "a number")?;
            }
        }
        if intrinsic.is_none() {
            // Inside a funclet, or beside convergence tokens, a call needs a bundle.
            editing.check_free_of_tokens("a new call in a function with tokens")?;
        }

        let op = Op::new(intrinsic.map_or(Opcode::Call, Opcode::Intrinsic), result, operands);
        // Any other function may yet get a body in this module, whatever its name says.
        let site = named
            .filter(|_| is_primitive)
            .map(|callee| CallSite { callee, attrs: Default::default() });
        if let Some(folded) = site.and_then(|_| self.sketch.fold(&mut editing, op, site)) {
            return Ok(editing.value(folded));
        }
        let interface = header.for_call();
        let model = Model::of(&mut editing.state.pool, &interface)
            .expect("the callee has these attributes");
        let call = editing.body.ir.add_call(Call {
            signature: signature.id,
            attrs: Default::default(),
            result_attrs: Default::default(),
            arg_attrs: Default::default(),
            bundles: Default::default(),
            successors: Default::default(),
            must_tail: false,
        });
        let inst = self.insert(&mut editing, op, &[callee.raw], Detail::Call(call));
        editing.set_interface(inst, interface, model);
        Ok(editing.value(inst.into()))
    }
}

fn is_immediate(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Keyword(name, _) if &**name == "immarg")
}

/// Checks the types of a call, and gives that of its result.
fn check_arguments(
    signature: Type<'_>,
    arguments: &[Value<'_>],
    is_intrinsic: bool,
) -> Result<TypeId, Misuse> {
    let TypeKind::Function { result, params, variadic } = signature.kind() else {
        return Err(Misuse::Mistyped { operand: arguments.len(), expected: "a function" });
    };
    let counted = arguments.len() == params.len() || variadic && arguments.len() > params.len();
    Misuse::unless(counted, arguments.len().min(params.len()), "one argument for each parameter")?;
    for (operand, argument) in arguments.iter().enumerate() {
        let fits = params.get(operand).is_none_or(|param| argument.ty == param.id);
        Misuse::unless(fits, operand, "of the parameter's type")?;
        let is_allowed = argument.ty != TypeId::METADATA || is_intrinsic && operand < params.len();
        Misuse::unless(is_allowed, operand, "other than metadata")?;
    }
    Ok(result.id)
}

fn check_callable(
    header: &Interface,
    intrinsic: Option<Intrinsic>,
    result: TypeId,
) -> Result<(), Misuse> {
    let convention = &header.convention;
    let is_entry_point = |name: &str| {
        name == "spir_kernel" || name.starts_with("amdgpu_") && !name.starts_with("amdgpu_gfx")
    };
    Misuse::refuse(
        convention.as_deref().is_some_and(is_entry_point),
        "a call to a kernel or a shader",
    )?;
    let needs_more = result == TypeId::TOKEN || intrinsic == Some(Intrinsic::Guard);
    Misuse::refuse(needs_more, "a call that makes a token or needs a bundle")
}
