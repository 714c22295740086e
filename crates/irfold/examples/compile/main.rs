//! Compiles a small language to LLVM IR, with the builder folding as it goes.
//!
//! ```text
//! cargo run --example compile crates/irfold/examples/compile/sample.lisp > sample.ll
//! clang sample.ll -o sample && ./sample
//! ```

mod syntax;

use std::collections::HashMap;
use std::error::Error;

use irfold::{Builder, Flags, Global, IntPredicate, Linkage, Module, Opcode, Type, Value, Width};
use syntax::Expr::{self, List, Name, Number};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("usage: compile FILE")?;
    print!("{}", compile(&std::fs::read_to_string(path)?)?);
    Ok(())
}

fn compile(source: &str) -> Result<Module> {
    let (program, module) = (syntax::parse(source)?, Module::new());
    let int = module.int_type(Width::I64);
    define_print(&module, int)?;

    // Every function is declared before any is defined, so that they can call each other.
    let mut definitions = Vec::new();
    for definition in &program {
        let (name, params, body) =
            split_definition(definition).ok_or("expected (define (name ...) ...)")?;
        let ty = module.function_type(int, &vec![int; params.len()])?;
        definitions.push((module.declare_function(name, ty)?, params, body));
    }
    for (function, params, body) in definitions {
        let builder = Builder::new(function, Linkage::Internal)?;
        let variables = params.into_iter().zip(builder.params()).collect();
        let mut compiler = Compiler { builder, variables, int };
        let result = compiler.all(body)?.pop().ok_or("a function has no body")?;
        compiler.builder.ret(result)?;
        compiler.builder.finish()?;
    }

    define_main(&module, module.global("start").ok_or("there is no function `start`")?)?;
    Ok(module)
}

fn split_definition(definition: &Expr) -> Option<(&str, Vec<&str>, &[Expr])> {
    let List(items) = definition else { return None };
    let [Name(keyword), List(header), body @ ..] = &items[..] else { return None };
    let names = header.iter().map(|name| if let Name(name) = name { Some(&**name) } else { None });
    let names: Vec<&str> = names.collect::<Option<_>>()?;
    let (name, params) = names.split_first().filter(|_| keyword == "define")?;
    Some((name, params.to_vec(), body))
}

fn define_print<'m>(module: &'m Module, int: Type<'m>) -> Result<()> {
    let printf =
        module.variadic_function_type(module.int_type(Width::I32), &[module.pointer_type()])?;
    let printf = module.declare_function("printf", printf)?;
    let format =
        module.define_constant("print.format", module.bytes(b"%lld\n\0"), Linkage::Private)?;

    let print = module.declare_function("print", module.function_type(int, &[int])?)?;
    let mut builder = Builder::new(print, Linkage::Internal)?;
    let number = builder.params()[0];
    builder.call(printf, &[format.into(), number])?;
    builder.ret(number)?;
    builder.finish()?;
    Ok(())
}

fn define_main<'m>(module: &'m Module, start: Global<'m>) -> Result<()> {
    let status = module.int_type(Width::I32);
    let main = module.declare_function("main", module.function_type(status, &[])?)?;
    let mut builder = Builder::new(main, Linkage::External)?;
    builder.call(start, &[])?;
    builder.ret(status.int(0)?)?;
    builder.finish()?;
    Ok(())
}

struct Compiler<'m, 's> {
    builder: Builder<'m>,
    variables: HashMap<&'s str, Value<'m>>,
    int: Type<'m>,
}

impl<'m> Compiler<'m, '_> {
    fn all(&mut self, exprs: &[Expr]) -> Result<Vec<Value<'m>>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> Result<Value<'m>> {
        match expr {
            Number(number) => Ok(self.int.int(*number)?.into()),
            Name(name) => {
                Ok(*self.variables.get(&**name).ok_or(format!("no variable is named `{name}`"))?)
            }
            List(items) => match &items[..] {
                [Name(head), condition, yes, no] if head == "if" => {
                    self.choose(condition, [yes, no])
                }
                [Name(head), arguments @ ..] => {
                    let arguments = self.all(arguments)?;
                    self.apply(head, &arguments)
                }
                _ => Err("a list must start with a name".into()),
            },
        }
    }

    fn apply(&mut self, head: &str, arguments: &[Value<'m>]) -> Result<Value<'m>> {
        let opcode = match head {
            "+" => Opcode::Add,
            "-" => Opcode::Sub,
            "*" => Opcode::Mul,
            "/" => Opcode::SDiv,
            "%" => Opcode::SRem,
            "=" => Opcode::ICmp(IntPredicate::Eq),
            "<" => Opcode::ICmp(IntPredicate::Slt),
            _ => {
                let function = self
                    .builder
                    .module()
                    .global(head)
                    .ok_or(format!("no function is named `{head}`"))?;
                return Ok(self.builder.call(function, arguments)?);
            }
        };
        let result = self.builder.operation(opcode, Flags::NONE, arguments)?;
        Ok(if opcode.is_compare() {
            self.builder.cast(Opcode::ZExt, Flags::NONE, result, self.int)?
        } else {
            result
        })
    }

    fn choose(&mut self, condition: &Expr, arms: [&Expr; 2]) -> Result<Value<'m>> {
        let condition = self.expr(condition)?;
        let condition = self.builder.icmp(IntPredicate::Ne, condition, self.int.int(0)?)?;
        let [yes, no, done] = ["then", "else", "done"].map(|name| self.builder.add_block(name));
        self.builder.branch(condition, yes, no)?;

        self.builder.switch_to(done)?;
        let result = self.builder.phi(self.int)?;
        for (block, arm) in [yes, no].into_iter().zip(arms) {
            self.builder.switch_to(block)?;
            let value = self.expr(arm)?;
            self.builder.add_incoming(result, value, self.builder.current_block())?;
            self.builder.jump(done)?;
        }
        self.builder.switch_to(done)?;
        Ok(result)
    }
}

#[test]
fn the_sample_compiles_to_folded_ir() {
    let text = compile(include_str!("sample.lisp")).unwrap().to_string();
    let module = Module::parse(text).unwrap();
    let lines = |name| {
        module
            .function(name)
            .unwrap()
            .instructions()
            .map(|line| line.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines("second").last().unwrap(), "ret i64 %1");
    assert_eq!(lines("start")[2], "%2 = call i64 @factorial(i64 10)");
    assert_eq!(lines("gcd")[2], "br i1 %2, label %then, label %else");
}
