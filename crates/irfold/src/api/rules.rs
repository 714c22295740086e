//! The rules of LLVM's `Verifier` on single operands and places, beyond types and dominance.
//!
//! Where irfold does not model what a rule needs, as for tokens and for most intrinsics, it refuses
//! any change that might break one.

use hashbrown::HashSet;

use super::editing::Editing;
use super::{Misuse, Module, Type, Value};
use crate::ir::{
    self, Const, Contents, Detail, Flags, GlobalFlags, GlobalId, GlobalKind, InstId, Intrinsic,
    Opcode, Pool, SlotRole, TypeId, Typed, ValueFlags,
};
use crate::num::Width;

impl Module {
    /// Fails unless `ty` belongs to this module and can be written in it.
    pub(super) fn usable(&self, ty: Type<'_>, operand: usize) -> Result<TypeId, Misuse> {
        self.owns(ty.module)?;
        let clashes =
            self.format.has_typed_pointers() && has_opaque_pointer(&self.read().pool, [ty.id]);
        Misuse::unless(!clashes, operand, "free of `ptr`, in a module with typed pointers")?;
        Ok(ty.id)
    }

    /// Fails unless `value` belongs to this module and can be written in it.
    pub(super) fn operand(&self, value: Value<'_>, operand: usize) -> Result<(), Misuse> {
        self.owns(value.module)?;
        let is_value = value.ty != TypeId::VOID;
        Misuse::unless(is_value, operand, "a value, which a void call does not give")?;
        let is_data = !matches!(value.ty, TypeId::TOKEN | TypeId::LABEL);
        Misuse::unless(is_data, operand, "other than a token or a label")?;
        let Some(id) = value.raw.as_const() else { return Ok(()) };
        let writable =
            self.folding(|folder| folder.is_writable(id) && folder.has_only_current_kinds(id));
        Misuse::unless(writable, operand, "a constant that LLVM 22 can read")?;

        let (pool, mut parts) = (&self.read().pool, Vec::new());
        pool.for_each_part_with(Contents::SYMBOL, id, |part| parts.push(part));
        let all = |test: &dyn Fn(&Const) -> bool| parts.iter().all(|&part| test(pool.get(part)));
        let has_address =
            all(&|part| !matches!(part, &Const::Global(id) if is_intrinsic(pool, id)));
        Misuse::unless(has_address, operand, "free of intrinsics, which have no address")?;
        let is_modelled = all(&|part| *part != Const::Opaque);
        Misuse::unless(is_modelled, operand, "other than inline assembly or a metadata node")?;
        Misuse::unless(
            !has_numbered_block(pool, id),
            operand,
            "free of addresses of unnamed blocks",
        )?;
        let expressions = || parts.iter().filter_map(|&part| pool.as_expr(part));
        let is_known = expressions().all(|expr| release_has(pool, expr.opcode, Flags::NONE));
        Misuse::unless(is_known, operand, "a constant that the module's release of LLVM can read")?;
        let inner = expressions().flat_map(|expr| {
            expr.operands.iter().map(|&operand| pool.type_of(operand)).chain(expr.source)
        });
        let clashes =
            self.format.has_typed_pointers() && has_opaque_pointer(pool, inner.chain([value.ty]));
        Misuse::unless(!clashes, operand, "free of `ptr`, in a module with typed pointers")
    }
}

/// Whether `constant` has the address of a block with no name. Text can take that only before the
/// block's function, and what is added to a module comes last.
pub(super) fn has_numbered_block(pool: &Pool, constant: ir::ConstId) -> bool {
    let mut found = false;
    pool.for_each_part_with(Contents::SYMBOL, constant, |part| {
        found |= matches!(pool.get(part), Const::BlockAddress { numbered: true, .. });
    });
    found
}

fn has_opaque_pointer(pool: &Pool, types: impl IntoIterator<Item = TypeId>) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(types), HashSet::new());
    while let Some(ty) = pending.pop() {
        match pool.types.get(ty) {
            _ if !seen.insert(ty) => {}
            ir::Type::Pointer { pointee: None, .. } => return true,
            ir::Type::Pointer { pointee: Some(inner), .. }
            | ir::Type::Vector { element: inner, .. }
            | ir::Type::Array { element: inner, .. } => pending.push(inner),
            // The fields of a named struct were checked when it was made.
            ir::Type::Struct(id) if pool.types.struct_type(id).name.is_some() => {}
            _ => {
                pending.extend(pool.types.fields(ty).unwrap_or_default());
                let signature = pool.types.signature(ty).into_iter();
                pending.extend(signature.flat_map(|own| own.params.iter().chain([&own.result])));
            }
        }
    }
    false
}

/// Whether `global` is one of LLVM's intrinsics, whether or not irfold knows it.
pub(super) fn is_intrinsic(pool: &Pool, global: GlobalId) -> bool {
    let global = pool.global(global);
    global.kind == GlobalKind::Function && global.name.starts_with(b"llvm.")
}

/// Whether the module's release of LLVM has this opcode, with these flags.
fn release_has(pool: &Pool, opcode: Opcode, flags: Flags) -> bool {
    use Opcode::*;
    let first = match opcode {
        PtrToAddr => 22,
        _ if flags.is_empty() => 14,
        Or | ZExt => 18,
        Trunc | UIToFP => 19,
        GetElementPtr if flags != Flags::INBOUNDS => 19,
        ICmp(_) | FPTrunc | FPExt => 20,
        _ => 14,
    };
    pool.version.major() >= first
}

pub(super) fn is_pad(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, LandingPad | CatchPad | CleanupPad | CatchSwitch)
}

/// What starts `block` after its phis, if that is an exception pad.
pub(super) fn pad_of(function: &ir::Function, block: ir::BlockId) -> Option<Opcode> {
    let mut opcodes = function.insts(block).map(|inst| function[inst].opcode);
    opcodes.find(|&opcode| opcode != Opcode::Phi).filter(|&opcode| is_pad(opcode))
}

impl Editing<'_> {
    /// Whether the module shows itself to be LLVM 23's. Finding out may take a look at all its text.
    fn is_llvm_23(&self) -> bool {
        self.function.module.source().llvm_version(&self.state.pool).major() >= 23
    }

    /// Checks that an operation with a result of type `ty` can have `flags`.
    pub(super) fn check_flags(
        &self,
        opcode: Opcode,
        flags: Flags,
        ty: TypeId,
    ) -> Result<(), Misuse> {
        let pool = &self.state.pool;
        let needs_float = matches!(opcode, Opcode::Select | Opcode::Phi) || opcode.is_call();
        let is_from_int = matches!(opcode, Opcode::SIToFP | Opcode::UIToFP);
        let has_newer = is_from_int && flags.intersects(Flags::FAST) && self.is_llvm_23();
        let flags = if has_newer { flags.without(Flags::FAST) } else { flags };
        let fits = opcode.allowed_flags().contains(flags)
            && (flags.is_empty() || !needs_float || pool.types.float_format(ty).is_some())
            && release_has(pool, opcode, flags);
        if fits { Ok(()) } else { Err(Misuse::WrongOperation) }
    }

    fn callee_is(&self, inst: InstId, prefix: &[u8]) -> bool {
        let pool = &self.state.pool;
        let callee = self.body.ir.named_callee(pool, inst);
        callee.is_some_and(|callee| pool.global(callee).name.starts_with(prefix))
    }

    /// Fails if `inst` is the `ret` after a `musttail` call, or a cast between the two. Nothing may
    /// come before it, and it must keep its operand.
    pub(super) fn check_free_of_tail_call(&self, inst: InstId) -> Result<(), Misuse> {
        let function = &self.body.ir;
        let mut previous = function.previous(inst);
        if previous.is_some_and(|previous| function[previous].opcode == Opcode::BitCast) {
            previous = previous.and_then(|cast| function.previous(cast));
        }
        let is_tail = |call| {
            function.call(call).is_some_and(|call| call.must_tail)
                || self.callee_is(call, b"llvm.experimental.deoptimize")
        };
        Misuse::refuse(previous.is_some_and(is_tail), "a change between a tail call and its `ret`")
    }

    /// Checks that an instruction other than a phi may stand just before `next`.
    pub(super) fn check_gap_before(&self, next: InstId) -> Result<(), Misuse> {
        let opcode = self.body.ir[next].opcode;
        if opcode == Opcode::Phi {
            return Err(Misuse::MisplacedPhi);
        }
        Misuse::refuse(is_pad(opcode), "an instruction before an exception pad")?;
        self.check_free_of_intrinsic_branch()?;
        self.check_free_of_tail_call(next)
    }

    /// An intrinsic may demand certain instructions in the blocks that its `callbr` leads to.
    pub(super) fn check_free_of_intrinsic_branch(&self) -> Result<(), Misuse> {
        let function = &self.body.ir;
        let is_one =
            |inst| function[inst].opcode == Opcode::CallBr && self.callee_is(inst, b"llvm.");
        let has_one = self.body.has_intrinsic_branch.get_or_init(|| function.ids().any(is_one));
        Misuse::refuse(
            *has_one,
            "adding or erasing an instruction beside a `callbr` of an intrinsic",
        )
    }

    /// Tokens tie instructions to each other and to the control flow, by rules that irfold does not check.
    pub(super) fn check_free_of_tokens(&self, change: &'static str) -> Result<(), Misuse> {
        let function = &self.body.ir;
        let search = || function.ids().any(|inst| function[inst].ty == TypeId::TOKEN);
        Misuse::refuse(*self.body.has_tokens.get_or_init(search), change)
    }

    fn slot_role(&self, value: ir::Value) -> Option<SlotRole> {
        match self.body.ir[value.as_inst()?].detail {
            Detail::Alloca { role, .. } => Some(role),
            _ => None,
        }
    }

    /// Such a value may only be loaded from, stored to, and passed as `swifterror`.
    pub(super) fn check_swift_error(
        &self,
        value: ir::Value,
        is_wanted: bool,
        operand: usize,
    ) -> Result<(), Misuse> {
        let attrs = value.as_inst().map(|inst| self.body.ir.result_attrs(&self.state.pool, inst));
        let is_one = attrs.is_some_and(|attrs| attrs.flags.contains(ValueFlags::SWIFT_ERROR))
            || self.slot_role(value) == Some(SlotRole::SwiftError);
        let expected =
            if is_wanted { "a `swifterror` slot" } else { "other than a `swifterror` slot" };
        Misuse::unless(is_one == is_wanted, operand, expected)
    }

    /// Checks an argument against what is declared of its parameter.
    pub(super) fn check_argument(
        &self,
        value: ir::Value,
        declared: ValueFlags,
        operand: usize,
    ) -> Result<(), Misuse> {
        let is_in_place = declared.contains(ValueFlags::CALLER_COPY);
        Misuse::refuse(is_in_place, "an `inalloca` or `preallocated` argument")?;
        self.check_swift_error(value, declared.contains(ValueFlags::SWIFT_ERROR), operand)
    }

    /// Checks that `new` may be the use at `slot` of `user`, in all but dominance.
    pub(super) fn check_use(
        &mut self,
        user: InstId,
        slot: usize,
        new: ir::Value,
    ) -> Result<(), Misuse> {
        use Opcode::*;
        let function = &self.body.ir;
        let (opcode, old) = (function[user].opcode, function.uses(user)[slot]);
        let fits = self.type_of(new) == self.type_of(old);
        Misuse::unless(fits, slot, "of the type of the operand that it replaces")?;
        if new == old {
            return Ok(());
        } else if new == user.into() && opcode != Phi {
            return Err(Misuse::NotDominated(self.block_name(function[user].block)));
        }
        self.check_free_of_tail_call(user)?;
        Misuse::refuse(is_pad(opcode), "a change to an exception pad")?;
        let mut operands = function.operands(user).to_vec();
        match (opcode, operands.get_mut(slot)) {
            (Load, _) => return Ok(()),
            (Store, _) if slot == 1 => return Ok(()),
            (_, Some(operand)) => *operand = new,
            (_, None) if slot + 1 == function.uses(user).len() => {
                return self.check_callee(user, new);
            }
            (_, None) => return self.check_swift_error(new, false, slot),
        }
        if opcode.is_call() {
            return self.check_new_argument(user, &operands, slot);
        }
        self.check_swift_error(new, false, slot)?;
        if opcode == Switch && slot > 0 {
            let is_number = new.as_const().is_some_and(|id| self.state.pool.as_int(id).is_some());
            let is_free = !function.operands(user)[1..].contains(&new);
            return Misuse::unless(is_number && is_free, slot, "a number that no other case has");
        }
        if opcode == Phi {
            return Ok(());
        }
        Misuse::refuse(slot == 0 && self.leads_to_caller_copy(user), "an `inalloca` argument")?;
        let typed: Vec<_> =
            operands.iter().map(|&value| Typed { ty: self.type_of(value), value }).collect();
        self.state.pool.check_indices(self.body.ir.op(user), &typed).map_err(Misuse::mistyped)
    }

    /// Whether an `inalloca` argument is an address that is computed from `inst`.
    fn leads_to_caller_copy(&self, inst: InstId) -> bool {
        use Opcode::{AddrSpaceCast, BitCast, GetElementPtr};
        let (function, mut pending, mut seen) = (&self.body.ir, vec![inst], HashSet::new());
        while let Some(inst) = pending.pop() {
            if matches!(function[inst].opcode, GetElementPtr | BitCast | AddrSpaceCast)
                && seen.insert(inst)
            {
                for user in function.users(inst) {
                    let last = function.operands(user).len().saturating_sub(1);
                    let attrs = function.arg_attrs(&self.state.pool, user, last);
                    if attrs.flags.contains(ValueFlags::CALLER_COPY) {
                        return true;
                    }
                    pending.push(user);
                }
            }
        }
        false
    }

    fn check_callee(&self, call: InstId, new: ir::Value) -> Result<(), Misuse> {
        let (function, pool) = (&self.body.ir, &self.state.pool);
        let slot = function.uses(call).len() - 1;
        Misuse::refuse(
            self.calls_primitive(call),
            "another callee for an intrinsic or inline assembly",
        )?;
        self.check_swift_error(new, false, slot)?;
        let Some(callee) = new.as_const().and_then(|new| pool.as_global(new)) else {
            return Ok(());
        };
        let mut tags = function.bundles(call).map(|(tag, _)| pool.as_string(tag));
        Misuse::refuse(
            tags.any(|tag| tag == Some(b"ptrauth")),
            "a direct call with a `ptrauth` bundle",
        )?;
        self.check_free_of_tokens("a new direct call in a function with tokens")?;
        let (arguments, callee) = (function.operands(call).iter().enumerate(), pool.global(callee));
        let demanding = ValueFlags::SWIFT_ERROR | ValueFlags::CALLER_COPY;
        arguments
            .filter(|&(index, _)| callee.param(index).flags.intersects(demanding))
            .try_for_each(|(index, &value)| {
                self.check_argument(value, callee.param(index).flags, index)
            })
    }

    /// Whether `call` is of an intrinsic or of inline assembly.
    pub(super) fn calls_primitive(&self, call: InstId) -> bool {
        let pool = &self.state.pool;
        let callee = self.body.ir.uses(call).last().and_then(|callee| callee.as_const());
        callee.is_some_and(|callee| match *pool.get(callee) {
            Const::Global(global) => is_intrinsic(pool, global),
            ref other => *other == Const::Opaque,
        })
    }

    fn check_new_argument(
        &self,
        call: InstId,
        arguments: &[ir::Value],
        slot: usize,
    ) -> Result<(), Misuse> {
        let (function, pool) = (&self.body.ir, &self.state.pool);
        self.check_argument(arguments[slot], function.arg_attrs(pool, call, slot).flags, slot)?;
        if let Opcode::Intrinsic(intrinsic) = function[call].opcode {
            let has_bundles = function.bundles(call).next().is_some();
            let is_fixed = intrinsic == Intrinsic::Assume && has_bundles;
            Misuse::refuse(is_fixed, "another condition for an assume with bundles")?;
            let is_text = self.type_of(arguments[slot]) == TypeId::METADATA;
            Misuse::refuse(is_text, "another metadata argument")?;
            return self.check_intrinsic_argument(intrinsic, function[call].ty, arguments, slot);
        }
        // Such a callee may demand a constant, a stack slot or a `callbr` where it has one. A
        // matrix's stride has a lower limit once it is a constant.
        let old = function.operands(call)[slot];
        let may_be_demanded = old
            .as_inst()
            .is_none_or(|old| matches!(function[old].opcode, Opcode::Alloca | Opcode::CallBr));
        let is_delicate = may_be_demanded || self.callee_is(call, b"llvm.matrix.");
        let is_plain = self.callee_is(call, b"llvm.va_") || !self.calls_primitive(call);
        Misuse::refuse(
            is_delicate && !is_plain,
            "a change to this argument of an intrinsic or inline assembly",
        )
    }

    /// Checks argument `slot` of a call to `intrinsic`, whose result has the type `ty`.
    pub(super) fn check_intrinsic_argument(
        &self,
        intrinsic: Intrinsic,
        ty: TypeId,
        arguments: &[ir::Value],
        slot: usize,
    ) -> Result<(), Misuse> {
        use Intrinsic::*;
        let (pool, value, last) = (&self.state.pool, arguments[slot], arguments.len() - 1);
        let is_immediate = match intrinsic {
            VectorSpliceLeft | VectorSpliceRight if slot == last && self.is_llvm_23() => false,
            // Up to LLVM 21 these also took a size or an alignment.
            LifetimeStart | LifetimeEnd => slot < last,
            MaskedLoad | MaskedGather => slot == 1 && last == 3,
            _ => intrinsic.is_immediate(slot),
        };
        let (holds, expected) = match (intrinsic, value.as_const()) {
            _ if is_immediate => {
                let number = value.as_const().and_then(|id| pool.as_int(id));
                let number =
                    number.ok_or(Misuse::Mistyped { operand: slot, expected: "a number" })?;
                let types: Vec<_> = arguments.iter().map(|&value| self.type_of(value)).collect();
                (allows(pool, intrinsic, ty, &types, number), "a number that the intrinsic allows")
            }
            (LifetimeStart | LifetimeEnd, constant) if pool.version.major() >= 22 => {
                let is_poison = constant.is_some_and(|id| pool.is_poison(id));
                (is_poison || self.slot_role(value).is_some(), "an `alloca`")
            }
            (ThreadLocalAddress, constant) => {
                let flags =
                    constant.and_then(|id| pool.as_global(id)).map(|id| pool.global(id).flags);
                let is_own = flags.is_some_and(|flags| flags.contains(GlobalFlags::THREAD_LOCAL));
                (is_own, "a thread-local variable")
            }
            (ExpectWithProbability, constant) if slot == 2 => {
                (constant.and_then(|id| pool.as_float(id)).is_some(), "a number")
            }
            _ => return Ok(()),
        };
        Misuse::unless(holds, slot, expected)
    }
}

/// Whether `number` is within the limits on the immediate argument of `intrinsic`.
fn allows(
    pool: &Pool,
    intrinsic: Intrinsic,
    result: TypeId,
    types: &[TypeId],
    number: &crate::Int,
) -> bool {
    use Intrinsic::*;
    let lanes = |ty| pool.types.lanes(ty).map_or(0, |lanes| i64::from(lanes.count));
    let width = pool.types.int_width(result).map_or(0, |width| i64::from(width.bits()));
    let number_is_flag = number.width() == Width::BOOL;
    let number = number.to_i64().unwrap_or(i64::MIN);
    let holds_part = |whole: TypeId, part: TypeId| {
        let is_scalable = |ty| pool.types.lanes(ty).is_some_and(|lanes| lanes.scalable);
        let is_bounded = is_scalable(whole) == is_scalable(part);
        number >= 0
            && number % lanes(part).max(1) == 0
            && (!is_bounded || number <= lanes(whole) - lanes(part))
    };
    match intrinsic {
        SMulFix | SMulFixSat => (0..width).contains(&number),
        UMulFix | UMulFixSat => (0..=width).contains(&number),
        GetVectorLength => number > 0 || number_is_flag,
        IsFpClass => (0..1 << 10).contains(&number),
        VectorSplice => (-lanes(result)..lanes(result)).contains(&number),
        VectorSpliceLeft => (0..lanes(result)).contains(&number),
        VectorSpliceRight => (0..=lanes(result)).contains(&number),
        VectorExtract => holds_part(types[0], result),
        VectorInsert => holds_part(result, types[1]),
        MaskedLoad | MaskedGather => number > 0 && number.count_ones() == 1,
        _ => true,
    }
}
