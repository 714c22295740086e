//! The decision tree for one root opcode, and its code.

use irfold_ops::Opcode;

use super::checklist::{Path, Test};
use super::{Code, spell};
use crate::{Kinds, Literal};

/// Things to try in order, until one gives a result.
#[derive(Default)]
pub(super) struct Tree(Vec<Branch>);

enum Branch {
    /// A call that checks a rule's guard and gives its result.
    Attempt(String),
    If(Test, Tree),
    /// The opcode of one value, with the number of its operands.
    Switch(Path, Vec<(Opcode, usize, Tree)>),
}

/// The variable that holds the value at `path`.
pub(super) fn variable(path: &[usize]) -> String {
    path.iter().fold("v".into(), |name, index| format!("{name}{index}"))
}

pub(super) fn operand_variables(path: &[usize], count: usize) -> Vec<String> {
    (0..count).map(|index| variable(&[path, &[index]].concat())).collect()
}

/// The first item that `is_it`, made if there is none.
pub(super) fn find_or_push<T>(
    items: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> &mut T {
    match items.iter().position(is_it) {
        Some(index) => &mut items[index],
        None => items.push_mut(make()),
    }
}

impl Tree {
    pub(super) fn insert(&mut self, tests: &[Test], attempt: String) {
        let tree = tests.iter().fold(self, Self::below);
        let is_it = |branch: &Branch| matches!(branch, Branch::Attempt(other) if *other == attempt);
        find_or_push(&mut tree.0, is_it, || Branch::Attempt(attempt.clone()));
    }

    /// The subtree for what passes `test`.
    fn below(&mut self, test: &Test) -> &mut Self {
        let is_it = |branch: &Branch| match (branch, test) {
            (Branch::Switch(path, _), Test::Op(wanted, ..)) => path == wanted,
            (Branch::If(other, _), _) => other == test,
            _ => false,
        };
        let make = || match test {
            Test::Op(path, ..) => Branch::Switch(path.clone(), Vec::new()),
            _ => Branch::If(test.clone(), Self::default()),
        };
        match (find_or_push(&mut self.0, is_it, make), test) {
            (Branch::Switch(_, arms), &Test::Op(_, opcode, count)) => {
                &mut find_or_push(arms, |arm| arm.0 == opcode, || (opcode, count, Self::default()))
                    .2
            }
            (Branch::If(_, tree), _) => tree,
            _ => unreachable!("the branch was chosen to fit the test"),
        }
    }

    pub(super) fn write(&self, code: &mut Code) {
        for branch in &self.0 {
            match branch {
                Branch::Attempt(call) => code.line(format!("{call}?;")),
                Branch::If(test, tree) => {
                    let (mut conditions, mut tree) = (vec![condition(test)], tree);
                    while let [Branch::If(test, inner)] = &tree.0[..] {
                        conditions.push(condition(test));
                        tree = inner;
                    }
                    code.block(format!("if {}", conditions.join(" && ")), |code| tree.write(code));
                }
                Branch::Switch(path, arms) => write_switch(path, arms, code),
            }
        }
    }
}

/// Opcodes that lead to the same code share an arm.
fn write_switch(path: &Path, arms: &[(Opcode, usize, Tree)], code: &mut Code) {
    let value = variable(path);
    let mut merged: Vec<(Vec<String>, Code)> = Vec::new();
    for (opcode, count, tree) in arms {
        let mut body = Code::default();
        body.line(format!(
            "let [{}] = self.operands({value});",
            operand_variables(path, *count).join(", ")
        ));
        tree.write(&mut body);
        let arm = find_or_push(&mut merged, |arm| arm.1 == body, || (Vec::new(), body.clone()));
        arm.0.push(spell::opcode(*opcode));
    }
    code.block(format!("match self.operator({value})"), |code| {
        for (opcodes, body) in merged {
            code.block(format!("{} =>", opcodes.join(" | ")), |code| code.append(body));
        }
        code.line("_ => {}");
    });
}

fn condition(test: &Test) -> String {
    let of = |path: &Path, field: &str, method: &str| match path[..] {
        [] => format!("it.{field}"),
        _ => format!("self.{method}({})", variable(path)),
    };
    let ty = |path| of(path, "ty", "type_of");
    match test {
        Test::Op(..) => unreachable!("opcodes are switched on"),
        Test::Literal(path, literal, lanes) => {
            let value = variable(path);
            let is =
                |literal: String| format!("self.is_literal({value}, {literal}, Lanes::{lanes:?})");
            match literal {
                Literal::Poison => format!("self.is_poison({value})"),
                _ => is(spell::literal(*literal)),
            }
        }
        Test::Arity(path, count) => {
            format!("{} == {count}", of(path, "operands.len()", "operand_count"))
        }
        &Test::Indices(literal, lanes) => {
            let is_literal = condition(&Test::Literal(vec![1], literal, lanes));
            format!("it.operands[1..].iter().all(|&{}| {is_literal})", variable(&[1]))
        }
        Test::SameWidth(a, b) => {
            format!("self.fact_width({}) == self.fact_width({})", ty(a), ty(b))
        }
        Test::Constant(path, kinds, lanes) => {
            let kind = if *kinds == Kinds::FLOAT { "float" } else { "int" };
            format!("self.is_{kind}_constant({}, Lanes::{lanes:?})", variable(path))
        }
        Test::Same(a, b) => format!("{} == {}", variable(a), variable(b)),
        Test::Flags { path, required, forbidden } => {
            let flags = of(path, "flags", "flags");
            let present = (!required.is_empty())
                .then(|| format!("{flags}.contains({})", spell::flags(*required)));
            let absent = (!forbidden.is_empty())
                .then(|| format!("!{flags}.intersects({})", spell::flags(*forbidden)));
            present.into_iter().chain(absent).collect::<Vec<_>>().join(" && ")
        }
        Test::PlainCall(path) => format!("self.is_plain_call({})", variable(path)),
        Test::Unseen(path) => format!("self.shows_no_choice(it, {})", variable(path)),
        Test::SameType(a, b) => format!("{} == {}", ty(a), ty(b)),
        Test::Bits(path, bits) => {
            format!("self.types().int_width({}) == Width::new({bits})", ty(path))
        }
        Test::Kinds(path, kinds) => {
            let methods = [
                (Kinds::INT, "int_width"),
                (Kinds::FLOAT, "float_format"),
                (Kinds::POINTER, "address_space"),
            ];
            let methods = methods.iter().filter(|(kind, _)| kinds.contains(*kind));
            let tests: Vec<_> = methods
                .map(|(_, method)| format!("self.types().{method}({}).is_some()", ty(path)))
                .collect();
            format!("({})", tests.join(" || "))
        }
    }
}
