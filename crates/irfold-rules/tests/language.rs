//! The front end of the rule language.

use std::path::Path;

#[test]
fn the_shipped_rules_parse() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../irfold/rules");
    let rules = irfold_rules::parse(&irfold_rules::read_folder(&folder).unwrap()).unwrap();
    assert!(rules.iter().any(|rule| rule.name == "add_zero"));
}
