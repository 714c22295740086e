//! The calls that a campaign makes.

use irfold::{
    Analyzer, AtomicOperation, Builder, Constant, ConstantKind, FloatPredicate, IntPredicate,
    Intrinsic, Misuse, Opcode, Options, Pass, RunError, TypeKind, Value,
};

use super::session::{Refusal, Session};

/// A name, a weight, and what makes the call. Of the calls in one, only the last may change the module.
type Action = (&'static str, u32, for<'m> fn(&mut Session<'m>) -> Result<(), Refusal>);

const BINARY: &str = "add sub mul udiv srem shl ashr and or xor fadd fdiv";
const CASTS: &str = "trunc zext sext fpext fptrunc fptosi uitofp sitofp ptrtoint ptrtoaddr \
    inttoptr bitcast addrspacecast";
const OTHERS: &str = "fneg freeze select extractelement insertelement shufflevector extractvalue \
    insertvalue getelementptr phi load call ret";
/// Each with its result and its parameters.
const INTRINSICS: [(&str, &str); 9] = [
    ("llvm.abs.i32", "i32;i32;i1"),
    ("llvm.smul.fix.i32", "i32;i32;i32;i32"),
    ("llvm.uadd.with.overflow.i32", "{ i32, i1 };i32;i32"),
    ("llvm.is.fpclass.f32", "i1;float;i32"),
    ("llvm.assume", "void;i1"),
    ("llvm.umin.i8", "i8;i8;i8"),
    ("llvm.memset.p0.i64", "void;ptr;i8;i64;i1"),
    ("llvm.lifetime.start.p0", "void;ptr"),
    ("sqrtf", "float;float"),
];

/// Drops a call's result.
fn done<T>(result: Result<T, Misuse>) -> Result<(), Refusal> {
    result.map(drop).map_err(Some)
}

/// Of an intrinsic that irfold does not know, it can check only what the declaration says.
fn avoid_unknown_intrinsic(callee: Value<'_>) -> Result<(), Refusal> {
    let Some(ConstantKind::Global(callee)) = callee.as_constant().map(Constant::kind) else {
        return Ok(());
    };
    let name = callee.name();
    if name.starts_with("llvm.") && Intrinsic::from_symbol(&name).is_none() {
        Err(None)
    } else {
        Ok(())
    }
}

pub const ACTIONS: &[Action] = &[
    // Where edits go.
    ("another function", 2, |s| s.move_on()),
    ("Builder::new", 2, |s| {
        let (global, linkage) = (s.global(), s.linkage());
        let builder = Builder::new(global, linkage)?;
        s.close();
        s.builder = builder;
        Ok(())
    }),
    ("Builder::before", 8, |s| {
        let (place, is_before) = (s.instruction()?, s.rng.bool());
        let builder = if is_before { Builder::before(place) } else { Builder::after(place) }?;
        if builder.function() != s.function() {
            s.close();
        }
        s.builder = builder;
        Ok(())
    }),
    ("switch_to", 5, |s| {
        let open = s.function().blocks().find(|block| block.terminator().is_none());
        let block = open.map_or_else(|| s.block(), Ok)?;
        done(s.builder.switch_to(block.into()))
    }),
    ("finish", 4, |s| {
        s.close();
        Ok(())
    }),
    // Values.
    ("binary", 10, |s| {
        let ((opcode, flags), a) = (s.opcode(BINARY), s.any_value());
        let b = s.value(a.ty());
        done(s.builder.binary(opcode, flags, a, b))
    }),
    ("compare", 4, |s| {
        let opcode = s.among(&[Opcode::ICmp(IntPredicate::Ult), Opcode::FCmp(FloatPredicate::Une)]);
        let (flags, a) = (s.flags(opcode), s.any_value());
        let b = s.value(a.ty());
        done(s.builder.operation(opcode, flags, &[a, b]))
    }),
    ("cast", 10, |s| {
        let ((opcode, flags), value, ty) = (s.opcode(CASTS), s.any_value(), s.ty());
        done(s.builder.cast(opcode, flags, value, ty))
    }),
    ("operation", 10, |s| {
        let ((opcode, flags), first) = (s.opcode(OTHERS), s.any_value());
        let (mut operands, mut like) = (vec![first], first.ty());
        for _ in 0..s.rng.usize(..3) {
            let other = s.ty();
            like = s.among(&[like, like, like.scalar(), other]);
            operands.push(s.value(like));
        }
        done(s.builder.operation(opcode, flags, &operands))
    }),
    ("gep", 5, |s| {
        let (ty, flags, index) = (s.ty(), s.flags(Opcode::GetElementPtr), s.ty());
        let base = s.pointer(ty);
        let indices: Vec<_> = (0..s.rng.usize(..3)).map(|_| s.value(index)).collect();
        done(s.builder.gep(flags, ty, base, &indices))
    }),
    // Memory.
    ("alloca", 3, |s| {
        let (ty, count) = (s.ty(), s.any_value());
        done(if s.rng.bool() { s.builder.alloca(ty) } else { s.builder.alloca_array(ty, count) })
    }),
    ("load", 5, |s| {
        let (ty, is_atomic) = (s.ty(), s.rng.bool());
        let (pointer, access) = (s.pointer(ty), s.access(is_atomic));
        done(s.builder.load_with(ty, pointer, access))
    }),
    ("store", 6, |s| {
        let (value, is_atomic) = (s.any_value(), s.rng.bool());
        let (pointer, access) = (s.pointer(value.ty()), s.access(is_atomic));
        done(s.builder.store_with(value, pointer, access))
    }),
    ("fence", 1, |s| {
        let access = s.access(true);
        done(s.builder.fence(access))
    }),
    ("atomic_rmw", 3, |s| {
        use AtomicOperation::*;
        let (operation, value) = (s.among(&[Xchg, Add, UIncWrap, FAdd, FMinimum]), s.any_value());
        let (pointer, access) = (s.pointer(value.ty()), s.access(true));
        done(s.builder.atomic_rmw(operation, pointer, value, access))
    }),
    ("cmpxchg", 3, |s| {
        let old = s.any_value();
        let (pointer, new, access) = (s.pointer(old.ty()), s.value(old.ty()), s.access(true));
        done(s.builder.cmpxchg(pointer, old, new, access))
    }),
    // Calls.
    ("call", 12, |s| {
        let callee = s.global();
        avoid_unknown_intrinsic(callee.into())?;
        let arguments = s.arguments(callee.value_type());
        done(s.builder.call(callee, &arguments))
    }),
    ("call_pointer", 3, |s| {
        let signature = s.global().value_type();
        let (callee, arguments) = (s.pointer(signature), s.arguments(signature));
        avoid_unknown_intrinsic(callee)?;
        done(s.builder.call_pointer(signature, callee, &arguments))
    }),
    // Control flow.
    ("add_block", 3, |s| {
        let name = s.name();
        s.builder.add_block(&name);
        Ok(())
    }),
    ("branch", 8, |s| {
        let (condition, yes, no) = (s.value(s.module.bool(true).ty()), s.block()?, s.block()?);
        match s.rng.bool() {
            true => done(s.builder.jump(yes.into())),
            false => done(s.builder.branch(condition, yes.into(), no.into())),
        }
    }),
    ("switch", 3, |s| {
        let (value, default) = (s.any_value(), s.block()?);
        let cases = (0..s.rng.usize(..3)).map(|_| Ok((s.constant(value.ty()), s.block()?.into())));
        let cases = cases.collect::<Result<Vec<_>, Refusal>>()?;
        done(s.builder.switch(value, default.into(), &cases))
    }),
    ("ret", 1, |s| {
        let signature = s.function().global().value_type().kind();
        let TypeKind::Function { result, .. } = signature else { unreachable!() };
        let value = s.value(result);
        done(s.builder.ret(value).or_else(|_| s.builder.ret_void()))
    }),
    ("phi", 4, |s| {
        let (ty, first) = (s.ty(), s.block()?.instructions().next());
        match first.filter(|first| first.block().function() == s.function()) {
            Some(first) => done(Builder::before(first)?.phi(ty)),
            None => done(s.builder.phi(ty)),
        }
    }),
    ("add_incoming", 4, |s| {
        let phi = s.instruction_that(|phi| phi.opcode() == Opcode::Phi)?;
        let (value, from) = (s.value(phi.ty()), s.block()?.into());
        match s.rarely() {
            true => done(s.builder.remove_incoming(phi.into(), from)),
            false => done(s.builder.add_incoming(phi.into(), value, from)),
        }
    }),
    // Edits of instructions.
    ("replace_all_uses_with", 6, |s| {
        let old = s.local(|ty| ty.kind() != TypeKind::Void)?;
        done(old.replace_all_uses_with(s.value(old.ty())))
    }),
    ("replace_and_simplify", 3, |s| {
        let old = s.local(|ty| ty.kind() != TypeKind::Void)?;
        done(old.replace_and_simplify(s.value(old.ty())))
    }),
    ("set_operand", 12, |s| {
        let user = s.instruction()?;
        let (index, old) = s.pick(user.operands().into_iter().enumerate())?;
        done(user.set_operand(index + usize::from(s.rarely()), s.value(old.ty())))
    }),
    ("set_called_value", 3, |s| {
        let call = s.instruction_that(|call| call.opcode().is_call())?;
        let ty = call.called_value().map_or(call.ty(), Value::ty);
        done(call.set_called_value(s.value(ty)))
    }),
    ("set_flags", 2, |s| s.instruction().and_then(|it| done(it.set_flags(s.flags(it.opcode()))))),
    ("set_align", 2, |s| done(s.instruction()?.set_align(s.alignment()))),
    ("set_name", 3, |s| done(s.any_value().set_name(&s.name()))),
    ("set_successor", 5, |s| {
        let terminator = s.instruction_that(|it| it.opcode().is_terminator())?;
        done(terminator.set_successor(s.rng.usize(..2), s.block()?))
    }),
    ("Instruction::erase", 6, |s| done(s.instruction()?.erase())),
    ("split_block", 3, |s| done(s.instruction()?.split_block(&s.name()))),
    ("Block::erase", 3, |s| done(s.block()?.erase())),
    ("set_source_location", 2, |s| {
        let location = s.location();
        match s.rng.bool() {
            true => done(s.builder.set_source_location(location.as_ref())),
            false => done(s.instruction()?.set_source_location(location.as_ref())),
        }
    }),
    ("a call's attributes", 8, |s| {
        let (call, place) = (s.instruction_that(|it| it.opcode().is_call())?, s.attribute_place());
        done(match s.rng.u8(..6) {
            0 => call.set_calling_convention(s.convention()),
            1 => call.remove_attribute(place, s.pick(call.attributes(place))?.name()),
            _ => call.add_attribute(place, s.attribute()),
        })
    }),
    // Globals.
    ("a function's attributes", 10, |s| {
        let (global, place) = (s.global(), s.attribute_place());
        done(match s.rng.u8(..6) {
            0 => global.set_calling_convention(s.convention()),
            1 => global.remove_attribute(place, s.pick(global.attributes(place))?.name()),
            _ => global.add_attribute(place, s.attribute()),
        })
    }),
    ("declare_function", 3, |s| {
        let (result, params) = (s.ty(), s.some_types());
        let signature = match s.rarely() {
            true => s.module.variadic_function_type(result, &params),
            false => s.module.function_type(result, &params),
        };
        done(s.module.declare_function(&s.name(), signature?))
    }),
    ("declare an intrinsic", 2, |s| {
        let (name, types) = s.among(&INTRINSICS);
        let types = types.split(';').map(|ty| s.module.parse_type(ty).map_err(|_| None));
        let types = types.collect::<Result<Vec<_>, _>>()?;
        done(s.module.declare_function(name, s.module.function_type(types[0], &types[1..])?))
    }),
    ("add a variable", 2, |s| {
        let (name, ty, linkage) = (s.name(), s.ty(), s.linkage());
        done(match s.rng.u8(..3) {
            0 => s.module.declare_variable(&name, ty),
            1 => s.module.define_variable(&name, s.constant(ty), linkage),
            _ => s.module.define_constant(&name, s.constant(ty), linkage),
        })
    }),
    ("set_initializer", 3, |s| {
        let global = s.global();
        done(global.set_initializer(s.constant(global.value_type())))
    }),
    ("set_constant", 1, |s| done(s.global().set_constant(s.rng.bool()))),
    ("set_linkage", 2, |s| done(s.global().set_linkage(s.linkage()))),
    ("Global::set_align", 1, |s| done(s.global().set_align(s.alignment()))),
    ("define_struct", 1, |s| {
        let ty = s.module.define_struct(&s.name(), &s.some_types())?;
        s.types.push(ty);
        Ok(())
    }),
    ("make a constant", 4, |s| {
        let (fold, ty, global) = (s.module.folder(), s.ty(), s.global());
        let (a, b) = (s.constant(ty), s.constant(ty));
        let made = match s.rng.u8(..4) {
            0 => fold.cast(s.opcode("ptrtoint bitcast addrspacecast").0, global.address(), ty),
            1 => fold.gep(s.flags(Opcode::GetElementPtr), ty, global.address(), &[a]),
            2 => ty.aggregate(&[a, b]).or_else(|_| ty.splat(s.constant(ty.scalar()))),
            _ => fold.binary(s.opcode(BINARY).0, irfold::Flags::NONE, a, b),
        };
        s.constants.push(made?);
        Ok(())
    }),
    // Whole functions.
    ("clone_as", 2, |s| {
        let mut params: Vec<_> = s.builder.params().into_iter().enumerate().collect();
        params.retain(|_| s.rng.bool());
        let bound: Vec<_> = params.iter().map(|&(at, own)| (at, s.constant(own.ty()))).collect();
        done(s.function().clone_as(&s.name(), s.linkage(), &bound))
    }),
    ("simplify", 2, |s| {
        let passes: Vec<_> = Pass::ALL.iter().copied().filter(|_| s.rng.bool()).collect();
        match s.function().simplify(&Options::new().passes(&passes).ignore_optnone(true)) {
            Err(RunError::Misuse(misuse)) => Err(Some(misuse)),
            other => other.map(|_| Ok(())).expect("no rule is disabled"),
        }
    }),
    // The answers are not judged, but no question may panic.
    ("ask", 4, |s| {
        let (place, value, block) = (s.instruction()?, s.any_value(), s.block()?);
        _ = (place.to_string(), value.to_string(), value.users(), value.dominates(place));
        _ = (place.attachments(), place.source_location(), place.access(), place.incoming());
        _ = (block.name(), block.predecessors(), block.successors(), block.terminator());
        _ = (block.immediate_dominator(), block.instructions().count(), s.builder.range(value));
        let mut analyzer = Analyzer::new(s.function());
        _ = (analyzer.simplify(place), s.function().folds(&Options::new()));
        done(analyzer.known_bits(value, place))
    }),
];
