//! Finds rules that add nothing to earlier ones.

use std::collections::HashMap;

use super::checklist::Checklist;
use crate::{Case, Error, Marks, Rule};

/// Whether a rule with the `general` marks serves every query that one with `specific` does.
fn serves(general: Marks, specific: Marks) -> bool {
    general.exact >= specific.exact && general.chooses_undef <= specific.chooses_undef
}

/// Whether `form` fires wherever `case` does. Guards are compared only for equality.
fn covers(form: &Case, checklist: &Checklist, case: &Case) -> bool {
    let same_nodes =
        || form.nodes.iter().map(|node| &node.kind).eq(case.nodes.iter().map(|node| &node.kind));
    (form.guards.is_empty() || form.guards == case.guards && same_nodes())
        && checklist.tests.iter().all(|test| test.follows_from(case))
}

/// Fails at the first rule whose every case an earlier rule covers.
pub(crate) fn check(rules: &[Rule]) -> Result<(), Error> {
    let root = |case: &Case| case[case.root()].opcode();
    let mut earlier: HashMap<_, Vec<(&Rule, Case, Checklist)>> = HashMap::new();
    for rule in rules {
        let shadows = rule.cases.iter().map(|case| {
            let mut forms = earlier.get(&root(case))?.iter();
            forms.find(|(other, form, checklist)| {
                serves(other.marks, rule.marks) && covers(form, checklist, case)
            })
        });
        if let Some([(other, ..), ..]) = shadows.collect::<Option<Vec<_>>>().as_deref() {
            let message = format!(
                "`{}` is shadowed by `{}` at {}:{}",
                rule.name, other.name, other.file, other.line
            );
            return Err(Error { file: rule.file.clone(), line: rule.line, message });
        }
        for form in rule.cases.iter().flat_map(Case::forms) {
            let checklist = Checklist::of(&form);
            earlier.entry(root(&form)).or_default().push((rule, form, checklist));
        }
    }
    Ok(())
}
