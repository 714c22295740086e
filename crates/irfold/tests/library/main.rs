//! Parses, queries, edits, builds and writes modules, through the public API.

mod building;
mod domains;
mod editing;
mod queries;
mod simplifying;

use irfold::{Function, Instruction, Module, Value};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The parameter or the result that has this name.
fn value<'m>(function: Function<'m>, name: &str) -> Value<'m> {
    let mut values = function.params().into_iter().chain(function.instructions().map(Value::from));
    values.find(|value| value.name() == Some(name)).unwrap_or_else(|| panic!("there is no %{name}"))
}

fn instruction<'m>(function: Function<'m>, name: &str) -> Instruction<'m> {
    value(function, name).as_instruction().unwrap()
}

/// What `module` writes, which must be read again.
fn written(module: &Module) -> String {
    let mut bytes = Vec::new();
    module.write(&mut bytes).unwrap();
    Module::parse(&bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
