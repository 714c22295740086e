//! The builder and the analyzer, through the public API.

use expect_test::expect;
use irfold::{
    Analyzer, Builder, Constant, Flags, FloatClass, Function, Global, Instruction, IntPredicate,
    Label, Linkage, Misuse, Module, Opcode, Type, Value, Width,
};

/// A builder for `i32 @name(i32, i1)`, and those parameters.
fn start<'m>(module: &'m Module, name: &str) -> (Builder<'m>, Value<'m>, Value<'m>) {
    let (i32, i1) = (module.int_type(Width::I32), module.int_type(Width::BOOL));
    let function = module.declare_function(name, module.function_type(i32, &[i32, i1]).unwrap());
    let builder = Builder::new(function.unwrap(), Linkage::External).unwrap();
    let params = builder.params();
    (builder, params[0], params[1])
}

#[test]
fn the_types_cross_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Module, Builder, Analyzer, Label, Misuse)>();
    shared::<(Type, Value, Constant, Global, Function, Instruction)>();
}

#[test]
fn builds_a_loop_over_a_table() -> Result<(), Misuse> {
    let module = Module::for_target("x86_64-unknown-linux-gnu", "")?;
    let (mut builder, limit, _) = start(&module, "sum");
    let i32 = limit.ty();
    let entries = module.array_type(i32, 2)?.aggregate(&[i32.int(5)?, i32.int(9)?])?;
    let table = module.define_constant("table", entries, Linkage::Internal)?;
    let umin = module.declare_function("llvm.umin.i32", module.function_type(i32, &[i32, i32])?)?;

    let second = builder.gep(Flags::INBOUNDS, i32, table, &[i32.int(1)?.into()])?;
    let step = builder.load(i32, second)?;
    let step = builder.call(umin, &[step, i32.int(7)?.into()])?;
    let (entry, body, done) =
        (builder.current_block(), builder.add_block("loop"), builder.add_block("loop"));
    let slot = builder.alloca(i32)?;
    builder.jump(body)?;

    builder.switch_to(body)?;
    let total = builder.phi(i32)?;
    builder.add_incoming(total, i32.int(0)?, entry)?;
    let next = builder.binary(Opcode::Add, Flags::NONE, total, step)?;
    builder.add_incoming(total, next, body)?;
    builder.store(next, slot)?;
    let more = builder.icmp(IntPredicate::Ult, next, limit)?;
    builder.branch(more, body, done)?;

    builder.switch_to(done)?;
    builder.ret(total)?;
    builder.finish()?;
    expect![[r#"
        target triple = "x86_64-unknown-linux-gnu"

        define i32 @sum(i32 %0, i1 %1) {
        entry:
          %2 = alloca i32, align 4
          br label %loop

        loop:
          %3 = phi i32 [ 0, %entry ], [ %4, %loop ]
          %4 = add i32 %3, 7
          store i32 %4, ptr %2, align 4
          %5 = icmp ult i32 %4, %0
          br i1 %5, label %loop, label %loop.2

        loop.2:
          ret i32 %3
        }

        @table = internal constant [2 x i32] [i32 5, i32 9]

        declare i32 @llvm.umin.i32(i32, i32)
    "#]]
    .assert_eq(&module.to_string());
    Ok(())
}

#[test]
fn a_bad_operand_is_refused_and_changes_nothing() -> Result<(), Misuse> {
    let (module, other) = (Module::new(), Module::new());
    let ((mut builder, x, flag), (mut sibling, y, _)) = (start(&module, "f"), start(&module, "g"));
    assert!(matches!(
        builder.binary(Opcode::Add, Flags::NONE, x, flag),
        Err(Misuse::Mistyped { operand: 1, .. })
    ));
    assert!(matches!(builder.ret(flag), Err(Misuse::Mistyped { .. })));
    assert_eq!(builder.operation(Opcode::And, Flags::NSW, &[x, x]), Err(Misuse::WrongOperation));
    assert_eq!(builder.binary(Opcode::Add, Flags::NONE, x, y), Err(Misuse::Foreign));
    assert_eq!(builder.ret(other.int_type(Width::I32).int(1)?), Err(Misuse::Foreign));
    assert_eq!(builder.jump(sibling.add_block("elsewhere")), Err(Misuse::Foreign));
    assert_eq!(builder.jump(builder.current_block()), Err(Misuse::BranchToEntry));
    assert_eq!(builder.phi(x.ty()), Err(Misuse::MisplacedPhi));
    builder.ret(x)?;
    assert_eq!(builder.ret(x), Err(Misuse::BlockEnded));
    assert_eq!(builder.finish()?.instructions().count(), 1);
    assert_eq!(module.declare_variable("f", x.ty()), Err(Misuse::BadName("f".into())));
    Ok(())
}

#[test]
fn a_constant_that_llvm_no_longer_reads_is_refused() -> Result<(), Misuse> {
    let module = Module::new();
    let (mut builder, x, _) = start(&module, "f");
    let (fold, global) = (module.folder(), module.declare_variable("g", x.ty())?);
    let address = fold.cast(Opcode::PtrToInt, global.address(), x.ty())?;
    let product = fold.binary(Opcode::Mul, Flags::NONE, address, address)?;
    let nested = module.array_type(x.ty(), 2)?.aggregate(&[address, product])?;
    let refused = |result| matches!(result, Err(Misuse::Mistyped { .. }));
    assert!(refused(builder.ret(product)));
    assert!(refused(builder.extract_value(nested, &[0]).map(drop)));
    assert!(refused(module.define_variable("v", nested, Linkage::External).map(drop)));
    assert_eq!(module.global("v"), None);

    let product = builder.binary(Opcode::Mul, Flags::NONE, address, address)?;
    assert_eq!(product.as_constant(), None);
    builder.ret(address)
}

#[test]
fn an_intrinsic_s_immediate_argument_must_be_a_number() -> Result<(), Misuse> {
    let module = Module::new();
    let (mut builder, x, flag) = start(&module, "f");
    let signature = module.function_type(x.ty(), &[x.ty(), flag.ty()])?;
    let abs = module.declare_function("llvm.abs.i32", signature)?;
    assert!(matches!(builder.call(abs, &[x, flag]), Err(Misuse::Mistyped { operand: 1, .. })));
    builder.call(abs, &[x, module.bool(false).into()]).map(drop)
}

#[test]
fn an_intrinsic_has_no_address() -> Result<(), Misuse> {
    let module = Module::new();
    let (mut builder, x, _) = start(&module, "f");
    let count =
        module.declare_function("llvm.ctpop.i32", module.function_type(x.ty(), &[x.ty()])?)?;
    let number = module.folder().cast(Opcode::PtrToInt, count.address(), x.ty())?;
    let table = module.array_type(x.ty(), 2)?.aggregate(&[x.ty().int(1)?, number])?;
    assert!(matches!(builder.store(x, count), Err(Misuse::Mistyped { operand: 1, .. })));
    assert!(builder.call_pointer(module.function_type(x.ty(), &[])?, count, &[]).is_err());
    assert!(module.define_constant("table", table, Linkage::Internal).is_err());
    builder.call(count, &[x]).map(drop)
}

#[test]
fn members_are_reached_by_a_path() -> Result<(), Misuse> {
    let module = Module::new();
    let (mut builder, x, _) = start(&module, "f");
    let empty = module.parse_type("{ i8, [2 x i32] }").unwrap().poison()?;
    let filled = builder.insert_value(empty, x, &[1, 0])?;
    assert_eq!(builder.extract_value(filled, &[1, 0])?, x);
    for path in [&[][..], &[1, 2], &[0, 0]] {
        assert!(builder.extract_value(filled, path).is_err(), "{path:?}");
    }
    Ok(())
}

/// Builds a diamond whose left side computes a value, and lets `join` end its last block.
fn diamond(
    join: impl for<'m> FnOnce(&mut Builder<'m>, Value<'m>, Label<'m>) -> Result<(), Misuse>,
) -> Result<(), Misuse> {
    let module = Module::new();
    let (mut builder, x, flag) = start(&module, "f");
    let (left, last) = (builder.add_block("left"), builder.add_block("last"));
    builder.branch(flag, left, last)?;
    builder.switch_to(left)?;
    let square = builder.binary(Opcode::Mul, Flags::NONE, x, x)?;
    builder.jump(last)?;
    builder.switch_to(last)?;
    join(&mut builder, square, left)?;
    builder.finish().map(drop)
}

#[test]
fn finishing_checks_the_control_flow() {
    assert_eq!(diamond(|_, _, _| Ok(())), Err(Misuse::BlockNotEnded("last".into())));
    assert_eq!(
        diamond(|builder, square, _| builder.ret(square)),
        Err(Misuse::NotDominated("last".into()))
    );
    let one_arm = diamond(|builder, square, left| {
        let phi = builder.phi(square.ty())?;
        builder.add_incoming(phi, square, left)?;
        builder.ret(phi)
    });
    assert_eq!(one_arm, Err(Misuse::PhiMismatch("last".into())));
}

#[test]
fn no_value_is_kept_because_two_uses_of_an_undef_might_agree() -> Result<(), Misuse> {
    for (attribute, folds) in [("", false), ("noundef", true)] {
        let module = Module::parse(format!(
            "define i8 @f(i8 {attribute} %x) {{
               %less = add i8 %x, -1
               %even = and i8 %x, %less
               %masked = and i8 %even, -2
               ret i8 %masked
             }}"
        ));
        let module = module.unwrap();
        let function = module.function("f").unwrap();
        let lines: Vec<_> = function.instructions().collect();
        assert_eq!(Analyzer::new(function).simplify(lines[2])?, folds.then(|| lines[1].into()));
    }
    let module = Module::new();
    let (mut builder, x, _) = start(&module, "f");
    let less = builder.binary(Opcode::Add, Flags::NONE, x, x.ty().int(-1)?)?;
    let even = builder.binary(Opcode::And, Flags::NONE, x, less)?;
    assert_ne!(builder.binary(Opcode::And, Flags::NONE, even, x.ty().int(-2)?)?, even);
    Ok(())
}

const BRANCHES: &str = "
define i8 @f(i8 %x, i8 %y, ptr %p, float %f) {
  %size = call float @llvm.fabs.f32(float %f)
  %before = icmp eq ptr %p, null
  %less = icmp ult i8 %x, %y
  store i8 0, ptr %p
  br i1 %less, label %then, label %else
then:
  %sum = add i8 %x, %y
  ret i8 %sum
else:
  ret i8 %x
}";

#[test]
fn answers_depend_on_the_place_and_not_on_earlier_questions() -> Result<(), Misuse> {
    let module = Module::parse(BRANCHES).unwrap();
    let function = module.function("f").unwrap();
    let (&[x, y, ..], lines) =
        (&function.params()[..], function.instructions().collect::<Vec<_>>())
    else {
        panic!()
    };
    let (p, mut analyzer) = (function.params()[2], Analyzer::new(function));
    for (line, less, non_null) in [
        (7, Some(false), true),
        (5, Some(true), true),
        (1, None, false),
        (4, None, true),
        (1, None, false),
    ] {
        assert_eq!(analyzer.compare(IntPredicate::Ult, x, y, lines[line])?, less);
        assert_eq!(
            analyzer.compare(IntPredicate::Ne, p, p.ty().zero()?, lines[line])?,
            non_null.then_some(true)
        );
    }
    assert_eq!(analyzer.float_classes(lines[0], lines[1])?, FloatClass::POSITIVE | FloatClass::NAN);
    assert_eq!(analyzer.range(lines[5], lines[7]), Err(Misuse::NotDominated("else".into())));
    Ok(())
}

#[test]
fn an_instruction_can_be_tried_with_other_operands() -> Result<(), Misuse> {
    let module = Module::parse(BRANCHES).unwrap();
    let function = module.function("f").unwrap();
    let (params, sum) = (function.params(), function.instructions().nth(5).unwrap());
    let mut analyzer = Analyzer::new(function);
    assert_eq!(analyzer.simplify(sum)?, None);
    assert_eq!(
        analyzer.simplify_with(sum, &[params[0].ty().int(0)?.into(), params[1]])?,
        Some(params[1])
    );
    assert!(matches!(
        analyzer.simplify_with(sum, &[params[0], params[2]]),
        Err(Misuse::Mistyped { operand: 1, .. })
    ));
    assert_eq!(module.to_string(), BRANCHES);
    Ok(())
}
