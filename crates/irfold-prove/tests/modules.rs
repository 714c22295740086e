//! Checks each function of the files in `modules/` against the verdict written above it.
//!
//! In `pairs.ll`, `@NAME` must be refined by `@NAME.new`. In `folds.ll`, `%old` is replaced by the
//! argument of the last call to `@new`.

use irfold::{LlvmVersion, Module, Options};
use irfold_prove::{FoldChecker, Prover, Verdict};

/// Each `; => start of a verdict`, with the name of the function under it.
fn expectations(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("; => ").skip(1).map(|case| {
        let (expected, rest) = case.split_once('\n').unwrap();
        (rest.split(['@', '(']).nth(1).unwrap(), expected)
    })
}

fn check(text: &str, mut verdict: impl FnMut(&mut Prover, &Module, &str) -> Verdict) {
    let (module, mut prover) = (Module::parse(text).unwrap(), Prover::start().unwrap());
    let wrong = expectations(text).filter_map(|(name, expected)| {
        let found = verdict(&mut prover, &module, name).to_string();
        (!found.starts_with(expected)).then(|| format!("@{name}: {found}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty() && expectations(text).count() > 0, "{wrong}");
}

#[test]
fn whole_functions() {
    check(include_str!("modules/pairs.ll"), |prover, module, name| {
        let [old, new] = [name, &format!("{name}.new")].map(|name| module.function(name).unwrap());
        prover.verify(old, new).unwrap()
    });
}

/// In `versions.ll`, the line above a pair gives a verdict for each of some releases.
#[test]
fn each_release_has_its_own_meaning() {
    let (text, mut prover) = (include_str!("modules/versions.ll"), Prover::start().unwrap());
    let mut wrong = String::new();
    for (name, verdicts) in expectations(text) {
        for (major, expected) in verdicts.split(", ").map(|each| each.split_once(' ').unwrap()) {
            let version = LlvmVersion::new(major.parse().unwrap()).unwrap();
            let module = Options::new().llvm_version(version).parse(text).unwrap();
            let [old, new] =
                [name, &format!("{name}.new")].map(|name| module.function(name).unwrap());
            let found = prover.verify(old, new).unwrap().to_string();
            if !found.starts_with(expected) {
                wrong += &format!("@{name} in LLVM {major}: {found}\n");
            }
        }
    }
    assert!(wrong.is_empty() && expectations(text).count() > 0, "{wrong}");
}

#[test]
fn a_namesake_from_another_function_is_no_replacement() {
    let module = Module::parse(
        "define i8 @f(i8 %x) { %y = or i8 %x, 0  ret i8 %y }  define i8 @g(i8 %x) { ret i8 %x }",
    );
    let module = module.unwrap();
    let [f, g] = ["f", "g"].map(|name| module.function(name).unwrap());
    let (mut prover, old) = (Prover::default(), f.instructions().next().unwrap());
    let mut verdict = |new| FoldChecker::new(f).check(&mut prover, old, new).unwrap();
    assert_eq!(verdict(f.params()[0]), Verdict::Proved);
    assert!(matches!(verdict(g.params()[0]), Verdict::Unknown(_)));
}

#[test]
fn single_folds() {
    check(include_str!("modules/folds.ll"), |prover, module, name| {
        let function = module.function(name).unwrap();
        let old =
            function.instructions().find(|&old| irfold::Value::from(old).name() == Some("old"));
        let marker =
            function.instructions().filter(|call| call.callee() == module.global("new")).last();
        FoldChecker::new(function)
            .check(prover, old.unwrap(), marker.unwrap().operands()[0])
            .unwrap()
    });
}
