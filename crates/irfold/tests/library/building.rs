//! What a front end needs of the builder beyond arithmetic and branches.

use expect_test::expect;
use irfold::{
    Access, AtomicOperation, AtomicOrdering, Attribute, AttributePlace, Builder, Flags, Linkage,
    LlvmVersion, Misuse, Module, Opcode, Options, SourceLocation,
};

use crate::{Result, written};

fn start<'m>(module: &'m Module, name: &str) -> Result<Builder<'m>> {
    Ok(Builder::new(module.global(name).unwrap(), Linkage::External)?)
}

#[test]
fn accesses_are_aligned_volatile_and_atomic() -> Result {
    use AtomicOrdering::*;
    let module = Module::parse("declare void @f(ptr, i32)")?;
    let mut builder = start(&module, "f")?;
    let [p, n] = builder.params()[..] else { panic!() };
    let slots = builder.alloca_array(n.ty(), n)?;
    slots.set_name("slots")?;
    slots.as_instruction().unwrap().set_align(32)?;
    builder.store_with(n, slots, Access::new().with_align(1).with_volatile(true))?;
    let atomic = |ordering| Access::new().with_ordering(ordering);
    let seen = builder.load_with(n.ty(), p, atomic(Acquire))?;
    let old = builder.atomic_rmw(AtomicOperation::Nand, p, seen, atomic(Release))?;
    builder.cmpxchg(p, old, n, atomic(AcquireRelease).with_weak(true))?;
    builder.fence(atomic(SequentiallyConsistent).with_scope("singlethread"))?;
    assert_eq!(builder.store_with(n, p, atomic(Acquire)), Err(Misuse::WrongOperation));
    assert!(builder.load_with(n.ty(), p, Access::new().with_align(3)).is_err());
    builder.ret_void()?;
    builder.finish()?;
    expect![[r#"
        define void @f(ptr %0, i32 %1) {
        entry:
          %slots = alloca i32, i32 %1, align 32
          store volatile i32 %1, ptr %slots, align 1
          %2 = load atomic i32, ptr %0 acquire, align 4
          %3 = atomicrmw nand ptr %0, i32 %2 release, align 4
          %4 = cmpxchg weak ptr %0, i32 %3, i32 %1 acq_rel acquire, align 4
          fence syncscope("singlethread") seq_cst
          ret void
        }"#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn a_call_has_its_callee_s_convention_and_passing_attributes() -> Result {
    let module =
        Module::parse("declare fastcc signext i8 @parsed(i8 zeroext) cold\ndeclare void @f(ptr)")?;
    let parsed = module.global("parsed").unwrap();
    let built = module.declare_function("built", parsed.value_type())?;
    built.set_calling_convention("coldcc")?;
    built.add_attribute(AttributePlace::Argument(0), Attribute::Keyword("inreg"))?;
    built.add_attribute(AttributePlace::Function, Attribute::String("frame-pointer", "all"))?;
    for (key, value) in [("frame-pointer", "true"), ("warn-stack-size", "+1"), ("cold", "")] {
        let added = built.add_attribute(AttributePlace::Function, Attribute::String(key, value));
        assert_eq!(added, Err(Misuse::BadAttribute(key.into())));
    }

    let mut builder = start(&module, "f")?;
    let first = builder.call(parsed, &[module.parse_type("i8")?.int(1)?.into()])?;
    let second = builder.call(built, &[first])?;
    let third = builder.call_pointer(parsed.value_type(), builder.params()[0], &[second])?;
    let third = third.as_instruction().unwrap();
    third.set_calling_convention("tailcc")?;
    third.add_attribute(AttributePlace::Function, Attribute::Keyword("nounwind"))?;
    assert!(third.add_attribute(AttributePlace::Result, Attribute::Keyword("nonnull")).is_err());
    builder.ret_void()?;
    builder.finish()?;
    expect![[r#"
        declare fastcc signext i8 @parsed(i8 zeroext) cold
        define void @f(ptr %0) {
        entry:
          %1 = call fastcc signext i8 @parsed(i8 zeroext 1)
          %2 = call coldcc i8 @built(i8 inreg %1)
          %3 = call tailcc i8 %0(i8 %2) nounwind
          ret void
        }
        declare coldcc i8 @built(i8 inreg) "frame-pointer"="all"
    "#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn a_call_to_a_library_name_is_kept_for_a_body_that_comes_later() -> Result {
    let module = Module::parse(
        "target triple = \"x86_64-unknown-linux-gnu\"
         declare double @log(double)  declare double @f()  @one = constant double 1.0",
    )?;
    let (log, one) = (module.global("log").unwrap(), module.global("one").unwrap().initializer());
    let mut builder = start(&module, "f")?;
    let result = builder.call(log, &[one.unwrap().into()])?;
    builder.ret(result)?;
    builder.finish()?;

    let mut builder = Builder::new(log, Linkage::Internal)?;
    builder.ret(builder.params()[0])?;
    builder.finish()?;
    module.simplify(&Options::new())?;
    assert_eq!(log.users(), [result.as_instruction().unwrap()]);
    Ok(())
}

#[test]
fn only_a_variadic_function_starts_a_list_of_arguments() -> Result {
    let module = Module::parse(
        "declare void @llvm.va_start.p0(ptr)  declare void @fixed(ptr)  declare void @open(ptr, ...)",
    )?;
    for (name, is_allowed) in [("fixed", false), ("open", true)] {
        let mut builder = start(&module, name)?;
        let call = builder.call(module.global("llvm.va_start.p0").unwrap(), &builder.params());
        assert_eq!(call.is_ok(), is_allowed);
    }
    Ok(())
}

#[test]
fn a_vector_length_needs_a_positive_factor() -> Result {
    let name = "llvm.experimental.get.vector.length.i32";
    let module = Module::parse(format!("declare i32 @{name}(i32, i32, i1)  declare void @f(i32)"))?;
    let mut builder = start(&module, "f")?;
    let count = builder.params()[0];
    for factor in [-1, 0, 4] {
        let arguments = [count, count.ty().int(factor)?.into(), module.bool(true).into()];
        assert_eq!(builder.call(module.global(name).unwrap(), &arguments).is_ok(), factor > 0);
    }
    Ok(())
}

#[test]
fn structs_have_names_and_a_global_may_hold_its_own_address() -> Result {
    let module = Module::new();
    let i32 = module.parse_type("i32")?;
    let node = module.define_struct("list node", &[i32, module.pointer_type()])?;
    assert_eq!(module.define_struct("list node", &[]), Err(Misuse::BadName("list node".into())));
    let ring = module.declare_variable("ring", node)?;
    ring.set_initializer(node.aggregate(&[i32.int(1)?, ring.address()])?)?;
    expect![[r#"
        %"list node" = type { i32, ptr }

        @ring = global %"list node" { i32 1, ptr @ring }
    "#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn source_locations_bring_their_line_table() -> Result {
    let module = Module::parse("declare void @f()\n")?;
    let mut builder = start(&module, "f")?;
    let places = [SourceLocation::new("a.c", 3, 7), SourceLocation::new("a.h", 1, 0)];
    builder.set_source_location(Some(&places[0]))?;
    builder.call(module.global("f").unwrap(), &[])?;
    builder.set_source_location(Some(&places[1]))?;
    builder.ret_void()?;
    builder.finish()?;
    expect![[r#"
        define void @f() !dbg !3 {
        entry:
          call void @f(), !dbg !4
          ret void, !dbg !7
        }

        !0 = !DIFile(filename: "a.c", directory: "")
        !llvm.module.flags = !{!1}
        !1 = !{i32 2, !"Debug Info Version", i32 3}
        !llvm.dbg.cu = !{!2}
        !2 = distinct !DICompileUnit(language: DW_LANG_C, file: !0, emissionKind: LineTablesOnly)
        !3 = distinct !DISubprogram(name: "f", scope: !0, file: !0, line: 3, type: !DISubroutineType(types: !{}), scopeLine: 3, spFlags: DISPFlagDefinition, unit: !2)
        !4 = !DILocation(line: 3, column: 7, scope: !3)
        !5 = !DIFile(filename: "a.h", directory: "")
        !6 = !DILexicalBlockFile(scope: !3, file: !5, discriminator: 0)
        !7 = !DILocation(line: 1, column: 0, scope: !6)
    "#]].assert_eq(&written(&module));
    let again = Module::parse(written(&module))?;
    let read = again.function("f").unwrap().instructions().flat_map(|it| it.source_location());
    assert_eq!(read.collect::<Vec<_>>(), places);
    Ok(())
}

#[test]
fn values_are_printed_and_analysed_while_they_are_built() -> Result {
    let module = Module::parse("declare i8 @f(i8)")?;
    let mut builder = start(&module, "f")?;
    let x = builder.params()[0];
    x.set_name("x")?;
    let low = builder.binary(Opcode::And, Flags::NONE, x, x.ty().int(7)?)?;
    let even = builder.binary(Opcode::Shl, Flags::NONE, low, x.ty().int(1)?)?;
    assert_eq!(low.to_string(), "i8 %0");
    assert_eq!(low.as_instruction().unwrap().to_string(), "%0 = and i8 %x, 7");
    assert_eq!(builder.known_bits(even)?.to_string(), "0000???0");
    assert_eq!(builder.range(even)?.bounds().unwrap().1.to_u64(), Some(14));
    Ok(())
}

#[test]
fn a_function_that_fails_to_finish_can_be_printed_and_mended() -> Result {
    let module = Module::parse("declare i8 @f(i8)")?;
    let mut builder = start(&module, "f")?;
    let (f, x, entry) = (builder.function(), builder.params()[0], builder.current_block());
    let next = builder.add_block("next");
    builder.jump(next)?;
    builder.switch_to(next)?;
    let phi = builder.phi(x.ty())?;
    builder.ret(phi)?;
    assert_eq!(builder.finish(), Err(Misuse::PhiMismatch("next".into())));
    assert!(f.text().contains("%1 = phi i8"));
    assert_eq!(written(&module), "declare i8 @f(i8)");

    let mut builder = Builder::at_end(next)?;
    builder.add_incoming(phi, x, entry)?;
    assert_eq!(builder.finish()?, f);
    assert!(written(&module).contains("%1 = phi i8 [ %0, %entry ]"));
    Ok(())
}

#[test]
fn a_conversion_from_an_integer_has_fast_math_flags_from_llvm_23_on() -> Result {
    for (release, expected) in [(22, None), (23, Some("%1 = sitofp nsz i8 %0 to float"))] {
        let options = Options::new().llvm_version(LlvmVersion::new(release).unwrap());
        let module = options.parse("declare float @f(i8)")?;
        let mut builder = start(&module, "f")?;
        let (x, float) = (builder.params()[0], module.parse_type("float")?);
        let made = builder.cast(Opcode::SIToFP, Flags::NSZ, x, float).ok();
        assert_eq!(
            made.map(|made| made.as_instruction().unwrap().to_string()).as_deref(),
            expected
        );
    }
    Ok(())
}
