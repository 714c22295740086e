//! Simplifying in place.

use std::fs;

use irfold::{Builder, Flags, Module, Opcode, Options, Pass};

use crate::{Result, instruction, value, written};

#[test]
fn a_module_gets_just_what_a_run_gives_its_text() -> Result {
    let mut changed = 0;
    for (folder, passes) in [("folds", &[Pass::InstSimplify][..]), ("clean", Pass::ALL)] {
        for entry in fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR")))? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "ll") {
                continue;
            }
            let options = Options::new().passes(passes);
            for text in fs::read_to_string(&path)?.split("; ---\n") {
                let (mut streamed, module) = (Vec::new(), Module::parse(text)?);
                options.run(text.as_bytes(), &mut streamed)?;
                changed += module.simplify(&options)?;
                assert!(written(&module).as_bytes() == streamed, "{}", path.display());
            }
        }
    }
    assert!(changed > 500, "only {changed} changes were compared");
    Ok(())
}

#[test]
fn a_promoted_variable_s_intrinsic_is_declared() -> Result {
    let text = "define i8 @f(i8 %x) {
  %slot = alloca i8
  call void @llvm.dbg.declare(metadata i8* %slot, metadata !1, metadata !DIExpression()), !dbg !2
  store i8 %x, i8* %slot
  %v = load i8, i8* %slot
  ret i8 %v
}
declare void @llvm.dbg.declare(metadata, metadata, metadata)
!0 = distinct !DISubprogram(name: \"f\")
!1 = !DILocalVariable(name: \"v\", scope: !0, type: !DIBasicType(size: 8))
!2 = !DILocation(line: 1, scope: !0)";
    let (module, options) = (Module::parse(text)?, Options::new().passes(&[Pass::Mem2Reg]));
    module.simplify(&options)?;
    let mut streamed = Vec::new();
    options.run(text.as_bytes(), &mut streamed)?;
    assert_eq!(written(&module), String::from_utf8(streamed)?);
    assert!(written(&module).contains("\ndeclare void @llvm.dbg.value("));
    Ok(())
}

#[test]
fn each_call_obeys_its_own_options() -> Result {
    let body = "{ %r = call double @exp2(double 3.0)  ret double %r }";
    let module = Module::parse(format!(
        "target triple = \"x86_64-unknown-linux-gnu\"  declare double @exp2(double)
         define double @f() {body}  define double @g() {body}"
    ))?;
    let [f, g] = ["f", "g"].map(|name| module.function(name).unwrap());
    assert_eq!(module.simplify(&Options::new().disable_builtin("exp2"))?, 0);
    assert_eq!(module.simplify(&Options::new().function("f"))?, 1);
    assert_eq!(g.simplify(&Options::new().disable_builtin("exp2"))?, 0);
    assert_eq!(g.simplify(&Options::new().fuel(0))?, 0);
    assert_eq!([f, g].map(|function| function.instructions().count()), [1, 2]);
    Ok(())
}

#[test]
fn folds_see_a_global_as_it_is_now() -> Result {
    let module = Module::parse(
        "@k = constant i8 1
         define i8 @f() { %v = load i8, ptr @k  ret i8 %v }
         define i8 @g() { %v = load i8, ptr @k  ret i8 %v }",
    )?;
    let ([f, g], k) = (["f", "g"].map(|name| module.function(name).unwrap()), module.global("k"));
    f.simplify(&Options::new())?;
    k.unwrap().set_initializer(k.unwrap().value_type().int(2)?)?;
    g.simplify(&Options::new())?;
    assert!(f.text().contains("ret i8 1") && g.text().contains("ret i8 2"), "{module}");
    Ok(())
}

#[test]
fn a_replacement_is_followed_through_its_users_and_no_further() -> Result {
    let module = Module::parse(
        "define i8 @f(i8 %x, i8 %k, i1 %c, ptr %p) {
         entry:
           %unrelated = add i8 %x, 0
           %scaled = mul i8 %x, %k
           br i1 %c, label %more, label %join
         more:
           %least = call i8 @llvm.umin.i8(i8 %scaled, i8 %x)
           br label %join
         join:
           %either = phi i8 [ %scaled, %entry ], [ %least, %more ]
           store volatile i8 %either, ptr %p
           ret i8 %unrelated
         }",
    )?;
    let f = module.function("f").unwrap();
    let (k, either) = (value(f, "k"), instruction(f, "either"));
    assert_eq!(k.replace_and_simplify(k.ty().int(0)?)?, 3);
    assert!(either.is_erased() && !instruction(f, "unrelated").is_erased());
    assert!(written(&module).contains("store volatile i8 0, ptr %p"));
    Ok(())
}

#[test]
fn editing_goes_on_after_the_passes() -> Result {
    let module = Module::parse(
        "define i8 @f(i8 %x) {
           br i1 false, label %never, label %always
         never:
           ret i8 0
         always:
           %sum = add i8 %x, %x
           ret i8 %sum
         }",
    )?;
    let f = module.function("f").unwrap();
    let (sum, never) = (instruction(f, "sum"), f.blocks().nth(1).unwrap());
    f.simplify(&Options::new().passes(&[Pass::SimplifyCfg]))?;
    assert!(never.is_erased());
    assert_eq!(sum.block(), f.entry());
    let square = Builder::after(sum)?.binary(Opcode::Mul, Flags::NONE, sum, sum)?;
    f.entry().terminator().unwrap().set_operand(0, square)?;
    assert_eq!(square.users(), [f.entry().terminator().unwrap()]);
    assert!(written(&module).contains("%1 = mul i8 %sum, %sum"));
    Ok(())
}

#[test]
fn the_clean_up_leaves_a_function_that_is_not_in_ssa_form() -> Result {
    for body in [
        "ret i8 %late never: %late = add i8 %x, 1 ret i8 %x",
        "store i8 %late, ptr %p %late = load i8, ptr %p ret i8 %late",
        "br i1 %c, label %a, label %b a: %y = add i8 %x, 1 br label %b b: ret i8 %y",
        "br label %b a: ret i8 0 b: %y = phi i8 [ 1, %top ], [ 2, %a ] ret i8 %y",
        "br i1 %c, label %b, label %b b: %y = phi i8 [ 1, %top ] ret i8 %y",
    ] {
        let text = format!("define i8 @f(i8 %x, ptr %p, i1 %c) {{ top: {body} }}");
        let (options, mut output) = (Options::new().passes(Pass::ALL), Vec::new());
        let report = options.run(text.as_bytes(), &mut output)?;
        assert_eq!(output, text.as_bytes());
        let [warning] = report.warnings() else { panic!("{body}: {:?}", report.warnings()) };
        assert!(warning.message().starts_with("in @f: a definition does not"), "{warning}");

        let module = Module::parse(&text)?;
        module.simplify(&options)?;
        assert_eq!(module.to_string(), text);
    }
    Ok(())
}
