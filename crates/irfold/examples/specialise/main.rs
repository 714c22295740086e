//! Specialises an interpreter on a program, which in effect compiles that program.
//!
//! The interpreter reads its program from a global, and takes the program counter as a parameter.
//! With both bound, its loads and its dispatch fold away.
//!
//! ```text
//! cargo run --example specialise > factorial.ll && clang factorial.ll && ./a.out
//! ```

use std::error::Error;

use irfold::{Builder, Linkage, Module, Options, Pass, Value, Width};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HALT: i64 = 0;
const ADD: i64 = 1;
const MULTIPLY: i64 = 2;
const COUNT_DOWN: i64 = 3;
const JUMP_UNLESS_ZERO: i64 = 4;

/// Computes the factorial of the counter. Each step is an opcode and an argument.
const FACTORIAL: [(i64, i64); 5] =
    [(ADD, 1), (MULTIPLY, 0), (COUNT_DOWN, 0), (JUMP_UNLESS_ZERO, 1), (HALT, 0)];

fn main() -> Result<()> {
    Ok(specialised()?.write(std::io::stdout().lock())?)
}

fn specialised() -> Result<Module> {
    let module = Module::parse(include_str!("interpreter.ll"))?;
    bind_program(&module, &FACTORIAL)?;
    bind_program_counter(&module)?;
    Ok(module)
}

/// Makes `@program` a constant of this module.
fn bind_program(module: &Module, steps: &[(i64, i64)]) -> Result<()> {
    let program = module.global("program").ok_or("there is no @program")?;
    let step = module.named_struct("step").ok_or("there is no %step")?;
    let (i8, i32) = (module.int_type(Width::I8), module.int_type(Width::I32));
    let mut elements = Vec::new();
    for &(opcode, argument) in steps {
        elements.push(step.aggregate(&[i8.int(opcode)?, i32.int(argument)?])?);
    }
    program.set_initializer(program.value_type().aggregate(&elements)?)?;
    program.set_constant(true)?;
    Ok(program.set_linkage(Linkage::Internal)?)
}

/// Turns each call of `@run` at a known step into one of a copy that is made for that step.
/// Simplifying the copy shows which steps come next.
fn bind_program_counter(module: &Module) -> Result<()> {
    let run = module.function("run").ok_or("there is no @run")?;
    let clean_up = Options::new().passes(Pass::ALL);
    let mut pending = run.global().users();
    while let Some(call) = pending.pop() {
        let arguments = call.operands();
        let Some(pc) = arguments[0].as_constant() else { continue };
        let name = format!("run.{}", pc.as_int().ok_or("the program counter is no number")?);
        let copy = match module.function(&name) {
            Some(copy) => copy,
            None => {
                let copy = run.clone_as(&name, Linkage::Internal, &[(0, pc)])?;
                copy.simplify(&clean_up)?;
                pending.extend(copy.instructions().filter(|it| it.callee() == Some(run.global())));
                copy
            }
        };
        let result = Builder::before(call)?.call(copy.global(), &arguments[1..])?;
        Value::from(call).replace_all_uses_with(result)?;
        call.erase()?;
    }
    Ok(())
}

#[test]
fn only_the_program_s_own_work_is_left() -> Result<()> {
    let mut text = Vec::new();
    specialised()?.write(&mut text)?;
    let module = Module::parse(text)?;
    for global in ["program", "run"] {
        let users = module.global(global).unwrap().users();
        assert!(users.iter().all(|user| user.block().function().name() == "run"), "{users:?}");
    }
    let work = |step: usize| {
        let instructions = module.function(&format!("run.{step}")).unwrap().instructions();
        instructions.map(|it| it.opcode().name()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([0, 1, 2, 4].map(work), ["add call ret", "mul call ret", "sub call ret", "ret"]);
    assert!(work(3).starts_with("icmp br"));
    Ok(())
}
