//! Compiles rules to Rust, for `simplify/matcher.rs` in irfold to include.
//!
//! Each root opcode gets two decision trees: one for the rules that look only at the shape of the
//! IR, and one, tried later, for those that ask an analysis. Operands below the root are commuted
//! here; the root's own are swapped by walking its trees twice, which halves the code.

mod action;
mod checklist;
mod shadow;
mod spell;
mod tree;

use irfold_ops::Opcode;

use crate::{Case, Error, NodeId, NodeKind, Rule};
use action::Action;
use checklist::Checklist;
use tree::{Tree, operand_variables, variable};

/// Lines of Rust.
#[derive(Clone, Default, PartialEq)]
struct Code(Vec<String>);

impl Code {
    fn line(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()));
        let start = self.0.len();
        body(self);
        self.0[start..]
            .iter_mut()
            .filter(|line| !line.is_empty())
            .for_each(|line| line.insert_str(0, "    "));
        self.line("}");
    }
}

/// The names of a root's trees, in the order that they are tried.
const STAGES: [&str; 2] = ["by_shape", "by_facts"];

struct Root {
    opcode: Opcode,
    operands: usize,
    trees: [Option<Tree>; STAGES.len()],
}

/// The matcher and the catalogue for `rules`, unless one of them is shadowed.
pub fn generate(rules: &[Rule]) -> Result<String, Error> {
    shadow::check(rules)?;
    let mut roots = Vec::new();
    let mut actions = Code::default();
    for (index, rule) in rules.iter().enumerate() {
        add_rule(rule, index, &mut roots, &mut actions);
    }

    let mut code = Code::default();
    code.line("// Generated from rules/*.rules.\n");
    code.line(format!("pub(super) static RULES: [Reason; {}] = [", rules.len()));
    for Rule { name, text, doc, file, .. } in rules {
        let topic = file.trim_end_matches(".rules");
        code.line(format!(
            "    Reason {{ name: {name:?}, text: {text:?}, doc: {doc:?}, topic: {topic:?} }},"
        ));
    }
    code.line("];\n");
    code.line("pub(super) static RULES_IN_MECHANISMS: &[(&str, &str)] = &[");
    for Rule { name, mechanism, .. } in rules {
        if let Some(mechanism) = mechanism {
            code.line(format!("    ({name:?}, {mechanism:?}),"));
        }
    }
    code.line("];\n");
    code.block("impl Query<'_>", |code| {
        write_dispatch(&roots, code);
        roots.iter().for_each(|root| root.write(code));
        code.append(actions);
    });
    Ok(code.0.join("\n") + "\n")
}

/// Puts each form of `rule` in its tree. Cases with the same guard and result share a function.
fn add_rule(rule: &Rule, index: usize, roots: &mut Vec<Root>, actions: &mut Code) {
    let mut written = Vec::new();
    for case in &rule.cases {
        let Action { parameters, body, asks_analyses } = Action::of(rule, index, case);
        let declared: String =
            parameters.iter().map(|&id| format!(", {}: Value", action::name(case, id))).collect();
        let function = (declared, body);
        let number = written.iter().position(|other| *other == function).unwrap_or(written.len());
        let name = format!("rule_{}_{number}", rule.name);
        if number == written.len() {
            actions.line("");
            actions.line(format!("// {}:{}: {case}", rule.file, rule.line));
            if !asks_analyses {
                // Few operations have any rule's shape, so this code is kept out of the way.
                actions.line("#[cold]");
            }
            let head = format!("fn {name}(&mut self, it: &Op<'_>{}) -> Option<Value>", function.0);
            actions.block(head, |code| code.append(function.1.clone()));
            written.push(function);
        }

        let top = &case[case.root()];
        let opcode = top.opcode().expect("a root is an operation");
        let operands = top.operands().iter().filter(|&&id| !case[id].repeated).count();
        let make = || Root { opcode, operands, trees: Default::default() };
        let root = tree::find_or_push(roots, |root| root.opcode == opcode, make);
        let tree = root.trees[usize::from(asks_analyses)].get_or_insert_default();
        let forms = case.commute(case.ids().filter(|&id| id != case.root()));
        for form in forms.into_iter().filter(has_constants_last) {
            let Checklist { tests, paths } = Checklist::of(&form);
            let arguments: String =
                parameters.iter().map(|id| format!(", {}", variable(&paths[id.0]))).collect();
            tree.insert(&tests, format!("stop_at(self.{name}(it{arguments}))"));
        }
    }
}

/// Whether the form can match, given that the runtime moves a constant to the second place of any
/// commutative operation below the root.
fn has_constants_last(form: &Case) -> bool {
    let is_constant =
        |id: NodeId| matches!(form[id].kind, NodeKind::Literal(..) | NodeKind::Constant(_));
    form.nodes[..form.root().0].iter().all(|node| {
        match (node.opcode().and_then(Opcode::commuted), node.operands()) {
            (Some(_), &[first, second, ..]) => !is_constant(first) || is_constant(second),
            _ => true,
        }
    })
}

fn write_dispatch(roots: &[Root], code: &mut Code) {
    let mut opcodes = Vec::new();
    for root in roots {
        for opcode in std::iter::once(root.opcode).chain(root.opcode.commuted()) {
            tree::find_or_push(
                &mut opcodes,
                |&(other, _)| other == opcode,
                || (opcode, root.operands),
            );
        }
    }
    let write_arm = |code: &mut Code, (opcode, count): (Opcode, usize)| {
        let operands = operand_variables(&[], count);
        let mut orders = vec![(opcode, operands.clone())];
        if let Some(commuted) = opcode.commuted() {
            orders.push_mut((commuted, operands.clone())).1.swap(0, 1);
        }
        code.block(
            format!("({}, &[{}, ..]) =>", spell::opcode(opcode), operands.join(", ")),
            |code| {
                for (stage, name) in STAGES.iter().enumerate() {
                    for (opcode, operands) in &orders {
                        if roots
                            .iter()
                            .any(|root| root.opcode == *opcode && root.trees[stage].is_some())
                        {
                            code.line(format!(
                                "self.{}_{name}(it, {})?;",
                                spell::identifier(*opcode),
                                operands.join(", ")
                            ));
                        }
                    }
                }
            },
        );
    };
    code.block("pub(super) fn search_rules(&mut self, it: &Op<'_>) -> Search", |code| {
        code.block("match (it.opcode, it.operands)", |code| {
            opcodes.into_iter().for_each(|arm| write_arm(code, arm));
            code.line("_ => {}");
        });
        code.line("Search::Continue(())");
    });
}

impl Root {
    fn write(&self, code: &mut Code) {
        let declared: String = operand_variables(&[], self.operands)
            .iter()
            .map(|name| format!(", {name}: Value"))
            .collect();
        for (stage, tree) in STAGES.iter().zip(&self.trees) {
            let Some(tree) = tree else { continue };
            let name = spell::identifier(self.opcode);
            code.line("");
            code.block(
                format!("fn {name}_{stage}(&mut self, it: &Op<'_>{declared}) -> Search"),
                |code| {
                    tree.write(code);
                    code.line("Search::Continue(())");
                },
            );
        }
    }
}
