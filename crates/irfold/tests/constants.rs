//! The public API for constants.

use irfold::{
    Constant, Flags, FloatPredicate, IntPredicate, Misuse, Module, Opcode, Relocation, Signedness,
};

const TEXT: &str = "
@shared = global [4 x i32] zeroinitializer, align 8
@own = internal global i32 0
@distance = global i64 sub (i64 ptrtoint (ptr blockaddress(@jump, %a) to i64), i64 ptrtoint (ptr blockaddress(@jump, %b) to i64))
define void @jump(ptr %to) {
  indirectbr ptr %to, [label %a, label %b]
a:
  ret void
b:
  ret void
}";

fn module() -> Module {
    Module::parse(TEXT).unwrap()
}

/// `ptrtoint (ptr @name to ty)`
fn address<'m>(module: &'m Module, name: &str, ty: &str) -> Constant<'m> {
    let pointer = module.global(name).unwrap().address();
    module.folder().pointer_cast(pointer, module.parse_type(ty).unwrap()).unwrap()
}

#[test]
fn symbolic_operands_fold_as_far_as_they_can() -> Result<(), Misuse> {
    let module = module();
    let fold = module.folder().without_layout();
    let short = address(&module, "shared", "i16");
    let long = module.parse_type("i64").unwrap();
    let wide = fold.int_cast(short, long, Signedness::Unsigned)?;
    let on = |opcode, a, b| fold.binary(opcode, Flags::NONE, a, b);
    assert_eq!(wide.opcode(), Some(Opcode::ZExt));
    assert_eq!(fold.int_cast(wide, short.ty(), Signedness::Signed)?, short);
    assert_eq!(on(Opcode::And, wide, long.int(1 << 16)?)?, long.int(0)?);
    assert_eq!(on(Opcode::And, short, short.ty().int(7)?)?, short.ty().int(0)?);
    let times_three = on(Opcode::Mul, long.int(3)?, wide)?;
    assert_eq!(on(Opcode::Mul, times_three, long.int(5)?)?, on(Opcode::Mul, wide, long.int(15)?)?);
    let below = fold.icmp(IntPredicate::Ult, wide, long.int(99)?)?;
    assert_eq!(below.operands(), [short, short.ty().int(99)?]);
    assert_eq!(fold.not(below)?.opcode(), Some(Opcode::ICmp(IntPredicate::Uge)));
    let real = fold.cast(Opcode::SIToFP, wide, module.parse_type("float").unwrap())?;
    assert_eq!((real.opcode(), real.operands()), (Some(Opcode::UIToFP), vec![short]));
    assert_eq!(fold.fcmp(FloatPredicate::Olt, real, real)?, module.bool(false));
    assert!(short.is_writable() && !times_three.is_writable());
    Ok(())
}

#[test]
fn only_a_division_that_may_fail_can_trap() -> Result<(), Misuse> {
    let module = module();
    let symbol = address(&module, "own", "i64");
    let number = |value| symbol.ty().int(value).unwrap();
    for (opcode, divisor, traps) in [
        (Opcode::UDiv, number(-1), false),
        (Opcode::SDiv, number(-1), true),
        (Opcode::SRem, number(3), false),
        (Opcode::URem, address(&module, "shared", "i64"), true),
        (Opcode::Mul, symbol, false),
    ] {
        let inner = module.folder().binary(opcode, Flags::NONE, symbol, divisor)?;
        assert_eq!(module.folder().neg(Flags::NSW, inner)?.can_trap(), traps, "{inner}");
    }
    Ok(())
}

#[test]
fn relocations() {
    let module = module();
    assert_eq!(module.bool(true).relocation(), Relocation::None);
    assert_eq!(address(&module, "own", "i64").relocation(), Relocation::Local);
    assert_eq!(address(&module, "shared", "i64").relocation(), Relocation::Global);
    let distance = module.global("distance").unwrap().initializer().unwrap();
    assert_eq!(distance.relocation(), Relocation::None);
    assert_eq!(distance.operands()[0].relocation(), Relocation::Global);
}

#[test]
fn expressions_can_be_edited() -> Result<(), Misuse> {
    let module = module();
    let (fold, array) = (module.folder().without_layout(), module.global("shared").unwrap());
    let index = |value| module.parse_type("i64").unwrap().int(value).unwrap();
    let last =
        fold.gep(Flags::INBOUNDS, array.value_type(), array.address(), &[index(0), index(3)])?;
    assert!(last.is_gep_without_over_indexing());
    assert!(!fold.with_operand(last, 2, index(4))?.is_gep_without_over_indexing());
    assert_eq!(fold.with_operand(last, 2, index(0))?, array.address());
    assert!(matches!(
        fold.with_operand(last, 3, index(0)),
        Err(Misuse::Mistyped { operand: 3, .. })
    ));
    let moved = module.folder().replace_global(last, array, module.pointer_type().zero()?)?;
    assert_eq!(moved.to_string(), "ptr inttoptr (i64 12 to ptr)");

    let unknown =
        fold.cast(Opcode::Trunc, address(&module, "own", "i8"), module.bool(true).ty())?;
    let either = fold.select(unknown, module.bytes(b"no"), module.bytes(b"ok"))?;
    assert_eq!(fold.extract_value(either, &[1])?.indices(), Some(vec![1]));
    Ok(())
}

#[test]
fn sizes_follow_the_layout() -> Result<(), Misuse> {
    for (layout, expected) in [("i64:32", [12, 4, 4]), ("i64:64", [16, 8, 8])] {
        let module = Module::for_target("", layout)?;
        let (fold, pair) = (module.folder(), module.parse_type("{ i8, i64 }").unwrap());
        let found = [fold.size_of(pair)?, fold.align_of(pair)?, fold.offset_of(pair, 1)?];
        assert_eq!(found.map(|size| size.as_int().unwrap().to_u64().unwrap()), expected);
    }
    Ok(())
}

#[test]
fn the_greater_half_of_a_double_double_is_stored_first() -> Result<(), Misuse> {
    for layout in ["e", "E"] {
        let module = Module::for_target("", layout)?;
        let one = module.float(irfold::Float::one(irfold::FloatFormat::DoubleDouble));
        let halves = module.folder().cast(
            Opcode::BitCast,
            one,
            module.parse_type("<2 x double>").unwrap(),
        )?;
        assert_eq!(halves.element(0), Some(module.float(1.0.into())));
    }
    Ok(())
}

#[test]
fn misuse_is_an_error() {
    let (module, other) = (module(), Module::new());
    let (fold, yes) = (module.folder(), module.bool(true));
    assert_eq!(fold.not(other.bool(true)), Err(Misuse::Foreign));
    assert_eq!(fold.binary(Opcode::Load, Flags::NONE, yes, yes), Err(Misuse::WrongOperation));
    assert_eq!(fold.binary(Opcode::Xor, Flags::NSW, yes, yes), Err(Misuse::WrongOperation));
    for result in [
        fold.fneg(yes),
        fold.extract_value(yes, &[0]),
        fold.cast(Opcode::ZExt, yes, yes.ty()),
        module.void_type().zero(),
    ] {
        assert!(matches!(result, Err(Misuse::Mistyped { .. })), "{result:?}");
    }
}

#[test]
fn shared_subexpressions_are_visited_once_and_depth_is_bounded() -> Result<(), Misuse> {
    let module = module();
    let (fold, mut tower) = (module.folder(), address(&module, "own", "i64"));
    let error = loop {
        match fold.binary(Opcode::Shl, Flags::NONE, tower, tower) {
            Ok(taller) => tower = taller,
            Err(error) => break error,
        }
    };
    assert_eq!(error, Misuse::TooDeep);
    assert!(!tower.can_trap());
    let null = module.pointer_type().zero()?;
    assert_eq!(
        fold.replace_global(tower, module.global("own").unwrap(), null)?,
        tower.ty().zero()?
    );
    Ok(())
}
