//! Edits of a parsed module.

use expect_test::expect;
use irfold::{
    AttributePlace, Builder, Flags, Linkage, Misuse, Module, Opcode, RunError, SourceLocation,
    Value,
};

use crate::{Result, instruction, value, written};

const DIAMOND: &str = "\
define i32 @f(i32 %x, i1 %c) {
entry:
  %a = add nsw i32 %x, 1 ; Keeps its comment.
  br i1 %c, label %left, label %join

left:
  %b = mul i32 %a, %a
  br label %join

join:
  %p = phi i32 [ %a, %entry ], [ %b, %left ]
  ret i32 %p
}
";

#[test]
fn uses_are_replaced_and_instructions_inserted_and_erased() -> Result {
    let module = Module::parse(DIAMOND)?;
    let f = module.function("f").unwrap();
    let [a, b, p] = ["a", "b", "p"].map(|name| instruction(f, name));
    let x = value(f, "x");

    let shifted = Builder::before(b)?.binary(Opcode::Shl, Flags::NUW, a, x)?;
    shifted.set_name("b")?;
    assert_eq!(shifted.name(), Some("b.8"));
    Value::from(b).replace_all_uses_with(shifted)?;
    b.erase()?;
    shifted.set_name("b")?;
    a.set_operand(1, x.ty().int(2)?)?;
    a.set_flags(Flags::NUW)?;
    let flipped = Builder::after(p)?.binary(Opcode::Xor, Flags::NONE, p, x)?;
    p.block().terminator().unwrap().set_operand(0, flipped)?;
    assert!(b.is_erased());
    assert_eq!(b.erase(), Err(Misuse::Erased));
    expect![[r#"
        define i32 @f(i32 %x, i1 %c) {
        entry:
          %a = add nuw i32 %x, 2 ; Keeps its comment.
          br i1 %c, label %left, label %join

        left:
          %b = shl nuw i32 %a, %x
          br label %join

        join:
          %p = phi i32 [ %a, %entry ], [ %b, %left ]
          %0 = xor i32 %p, %x
          ret i32 %0
        }
    "#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn an_edit_that_would_be_invalid_changes_nothing() -> Result {
    let module = Module::parse(DIAMOND)?;
    let f = module.function("f").unwrap();
    let [a, b, p] = ["a", "b", "p"].map(|name| instruction(f, name));
    assert_eq!(a.erase(), Err(Misuse::StillUsed));
    assert_eq!(b.block().erase(), Err(Misuse::StillUsed));
    assert_eq!(p.set_operand(0, b), Err(Misuse::NotDominated("join".into())));
    assert_eq!(Value::from(a).replace_all_uses_with(b), Err(Misuse::NotDominated("left".into())));
    assert!(matches!(a.set_operand(0, value(f, "c")), Err(Misuse::Mistyped { .. })));
    assert!(matches!(a.set_operand(2, a.operands()[0]), Err(Misuse::Mistyped { .. })));
    assert_eq!(a.set_flags(Flags::EXACT), Err(Misuse::WrongOperation));
    assert_eq!(Builder::before(p)?.alloca(a.ty()), Err(Misuse::MisplacedPhi));
    assert_eq!(
        f.entry().terminator().unwrap().set_successor(0, f.entry()),
        Err(Misuse::BranchToEntry)
    );
    assert_eq!(written(&module), DIAMOND);
    Ok(())
}

#[test]
fn edges_change_and_phis_follow() -> Result {
    let module = Module::parse(DIAMOND)?;
    let f = module.function("f").unwrap();
    let (branch, left) = (f.entry().terminator().unwrap(), instruction(f, "b").block());
    let tail = branch.split_block("tail")?;
    assert_eq!(instruction(f, "p").block().predecessors(), [tail, left]);
    branch.set_successor(0, instruction(f, "p").block())?;
    assert!(!left.is_reachable());
    left.erase()?;
    expect![[r#"
        define i32 @f(i32 %x, i1 %c) {
        entry:
          %a = add nsw i32 %x, 1 ; Keeps its comment.
          br label %tail

        tail:
          br i1 %c, label %join, label %join

        join:
          %p = phi i32 [ %a, %tail ], [ %a, %tail ]
          ret i32 %p
        }
    "#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn a_module_is_not_written_while_a_block_has_no_terminator() -> Result {
    let module = Module::parse(DIAMOND)?;
    let f = module.function("f").unwrap();
    f.entry().terminator().unwrap().erase()?;
    let mut bytes = Vec::new();
    assert!(matches!(module.write(&mut bytes), Err(RunError::Misuse(Misuse::BlockNotEnded(_)))));
    assert!(bytes.is_empty());
    Builder::at_end(f.entry())?.jump(instruction(f, "b").block().into())?;
    assert!(written(&module).contains("%p = phi i32 [ %b, %left ]\n"));
    Ok(())
}

#[test]
fn a_global_gets_an_initializer_and_a_declaration_a_body() -> Result {
    let module = Module::parse(
        "@mode = external thread_local global i32, section \".state\", align 4\n\
         declare fastcc i32 @get(i32 signext) #0\n\
         attributes #0 = { nounwind \"key\"=\"value\" }\n",
    )?;
    let mode = module.global("mode").unwrap();
    assert!(mode.set_initializer(module.bool(true)).is_err());
    mode.set_initializer(mode.value_type().int(7)?)?;
    assert_eq!(mode.initializer(), Some(mode.value_type().int(7)?));

    let mut builder = Builder::new(module.global("get").unwrap(), Linkage::Internal)?;
    let loaded = builder.load(mode.value_type(), mode)?;
    builder.ret(loaded)?;
    assert_eq!(builder.finish()?, module.function("get").unwrap());
    expect![[r#"
        @mode = thread_local global i32 7, section ".state", align 4
        define internal fastcc i32 @get(i32 signext %0) nounwind "key"="value" {
        entry:
          %1 = load i32, ptr @mode, align 4
          ret i32 %1
        }
        attributes #0 = { nounwind "key"="value" }
    "#]]
    .assert_eq(&written(&module));
    Ok(())
}

#[test]
fn a_clone_has_its_bound_parameters_replaced() -> Result {
    let module = Module::parse(DIAMOND)?;
    let f = module.function("f").unwrap();
    let one = value(f, "x").ty().int(1)?;
    assert_eq!(f.clone_as("f", Linkage::Internal, &[]), Err(Misuse::BadName("f".into())));
    assert!(f.clone_as("g", Linkage::Internal, &[(1, one)]).is_err());
    assert!(f.clone_as("g", Linkage::Internal, &[(0, one), (0, one)]).is_err());
    let copy = f.clone_as("g", Linkage::Internal, &[(0, one)])?;
    expect![[r#"
        define internal i32 @g(i1 %c) {
        entry:
          %a = add nsw i32 1, 1
          br i1 %c, label %left, label %join

        left:
          %b = mul i32 %a, %a
          br label %join

        join:
          %p = phi i32 [ %a, %entry ], [ %b, %left ]
          ret i32 %p
        }"#]]
    .assert_eq(&copy.text());
    assert!(written(&module).starts_with(DIAMOND));
    Ok(())
}

#[test]
fn debug_records_follow_a_replaced_value_and_new_code_has_a_location() -> Result {
    let module = Module::parse(
        r#"define i32 @f(i32 %x) !dbg !1 {
  %a = add i32 %x, 1, !dbg !2
    #dbg_value(i32 %a, !3, !DIExpression(), !2)
  ret i32 %a, !dbg !2
}
!0 = !DIFile(filename: "a.c", directory: "")
!1 = distinct !DISubprogram(name: "f", file: !0)
!2 = !DILocation(line: 4, column: 2, scope: !1)
!3 = !DILocalVariable(name: "a", scope: !1)
"#,
    )?;
    let f = module.function("f").unwrap();
    let (a, x) = (instruction(f, "a"), value(f, "x"));
    let square = Builder::before(a)?.binary(Opcode::Mul, Flags::NONE, x, x)?;
    Value::from(a).replace_all_uses_with(square)?;
    a.erase()?;
    assert!(written(&module).contains("#dbg_value(i32 %1, !3,"), "{module}");

    let place = Some(SourceLocation::new("a.c", 4, 2));
    assert_eq!(square.as_instruction().unwrap().source_location(), place);
    let copy = f.clone_as("g", Linkage::Internal, &[])?;
    assert!(copy.instructions().all(|it| it.source_location() == place));
    Ok(())
}

#[test]
fn an_assume_with_a_bundle_keeps_its_condition() -> Result {
    let module = Module::parse(
        r#"define void @f(i1 %c, ptr %p) { call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]  ret void }"#,
    )?;
    let f = module.function("f").unwrap();
    let assume = f.instructions().next().unwrap();
    assert!(matches!(assume.set_operand(0, value(f, "c")), Err(Misuse::Unsupported(_))));
    Ok(())
}

#[test]
fn a_function_with_a_convergence_token_stays_convergent() -> Result {
    let module = Module::parse(
        "declare token @llvm.experimental.convergence.entry()
         define void @f() convergent { %t = call token @llvm.experimental.convergence.entry()  ret void }",
    )?;
    let removed =
        module.global("f").unwrap().remove_attribute(AttributePlace::Function, "convergent");
    assert_eq!(removed, Err(Misuse::BadAttribute("convergent".into())));
    Ok(())
}

#[test]
fn a_comdat_s_global_keeps_its_symbol_on_windows() -> Result {
    for (triple, is_allowed) in [("x86_64-pc-windows-msvc", false), ("x86_64-pc-linux", true)] {
        let text = format!("target triple = {triple:?}  $g = comdat any  @g = global i8 0, comdat");
        let linked = Module::parse(text)?.global("g").unwrap().set_linkage(Linkage::Private);
        assert_eq!(linked.is_ok(), is_allowed);
    }
    Ok(())
}

#[test]
fn an_addition_drops_the_summary() -> Result {
    let module = Module::parse(format!("{DIAMOND}^0 = blockcount: 3\n"))?;
    module.function("f").unwrap().clone_as("g", Linkage::Internal, &[])?;
    assert!(written(&module).ends_with("  ret i32 %p\n}\n"));
    Ok(())
}

#[test]
fn a_location_in_a_file_with_no_name_still_has_a_named_unit() -> Result {
    let module = Module::parse(DIAMOND)?;
    let (a, place) =
        (instruction(module.function("f").unwrap(), "a"), SourceLocation::new("", 1, 1));
    a.set_source_location(Some(&place))?;
    assert_eq!(a.source_location(), Some(place));
    assert!(written(&module).contains("!0 = !DIFile(filename: \"<unknown>\""));
    Ok(())
}

#[test]
fn bytes_that_are_not_utf_8_survive_an_edit() -> Result {
    let module = Module::parse(b"; \xff\n@s = constant [1 x i8] c\"\xe9\", section \"\xe9\"\n")?;
    module.global("s").unwrap().set_align(2)?;
    let mut bytes = Vec::new();
    module.write(&mut bytes)?;
    assert_eq!(bytes, b"; \xff\n@s = constant [1 x i8] c\"\xe9\", section \"\xe9\", align 2\n");
    Ok(())
}

#[test]
fn what_the_verifier_ties_to_a_place_stays_there() -> Result {
    let module = Module::parse(
        "@table = global ptr blockaddress(@jumps, %1)
         declare void @llvm.localescape(...)
         define void @jumps() { br label %1
           ret void }
         define void @escapes() { %a = alloca i8
           call void (...) @llvm.localescape(ptr %a)
           ret void }
         define i8 @bare(i8 %x) naked { ret i8 0 }
         define void @far() addrspace(1) { ret void }",
    )?;
    let function = |name| module.function(name).unwrap();
    let address = module.global("table").unwrap().initializer().unwrap();
    assert!(module.define_constant("copy", address, Linkage::External).is_err());
    assert!(function("escapes").instructions().nth(1).unwrap().split_block("rest").is_err());
    let ret = function("bare").instructions().next().unwrap();
    assert!(ret.set_operand(0, function("bare").params()[0]).is_err());
    assert!(function("far").clone_as("near", Linkage::Internal, &[]).is_err());
    Ok(())
}

#[test]
fn the_users_of_a_global_follow_edits() -> Result {
    let module = Module::parse(
        r#"@0 = global i8 0
           @"0" = global i16 0
           define void @f() { store i16 1, ptr @"0"
             ret void }"#,
    )?;
    let (global, f) = (module.global("0").unwrap(), module.function("f").unwrap());
    assert_eq!(global.users().len(), 1);
    f.clone_as("g", Linkage::Internal, &[])?;
    assert_eq!(global.users().len(), 2);
    global.users()[0].erase()?;
    assert_eq!(global.users().len(), 1);
    Ok(())
}
