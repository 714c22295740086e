//! Checks each function of the files in `modules/` against the verdict written above it.
//!
//! In `pairs.ll`, `memory.ll` and `effects.ll`, `@NAME` must be refined by `@NAME.new`. In `folds.ll`, `%old` is replaced by the
//! argument of the last call to `@new`.

use irfold::{LlvmVersion, Module, Options};
use irfold_prove::{FoldChecker, FoldFinder, ProvedFold, Prover, Slicer, Verdict};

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

fn check_pairs(text: &str) {
    check(text, |prover, module, name| {
        let [old, new] = [name, &format!("{name}.new")].map(|name| module.function(name).unwrap());
        prover.verify(old, new).unwrap()
    });
}

#[test]
fn whole_functions() {
    check_pairs(include_str!("modules/pairs.ll"));
}

#[test]
fn memory_loops_and_a_fault_in_each_pass() {
    check_pairs(include_str!("modules/memory.ll"));
}

#[test]
fn effects_are_paired_and_told_apart() {
    check_pairs(include_str!("modules/effects.ll"));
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

#[test]
fn a_gep_may_be_folded_by_what_its_index_was() {
    let module = Module::parse(
        "define ptr @f(ptr %p, i64 %n) {
           %end = getelementptr inbounds i8, ptr %p, i64 %n
           %to = ptrtoint ptr %end to i64
           %from = ptrtoint ptr %p to i64
           %length = sub i64 %to, %from
           %r = getelementptr i8, ptr %p, i64 %length
           ret ptr %r
         }",
    );
    let (module, mut prover) = (module.unwrap(), Prover::default());
    let function = module.function("f").unwrap();
    let (folds, mut checker) =
        (function.folds(&Options::new()).unwrap(), FoldChecker::new(function));
    assert_eq!(folds.len(), 2);
    for fold in folds {
        let verdict = checker.check(&mut prover, fold.instruction(), fold.replacement());
        assert_eq!(verdict.unwrap(), Verdict::Proved);
    }
}

/// In `solve.ll`, the line above a function gives what is found for its `%old`.
#[test]
fn the_solver_finds_what_it_can_prove_and_no_more() {
    let text = include_str!("modules/solve.ll");
    let (module, mut prover) = (Module::parse(text).unwrap(), Prover::start().unwrap());
    let finder = FoldFinder::default();
    for (name, expected) in expectations(text) {
        let folds = finder.find_all(&mut prover, module.function(name).unwrap()).unwrap();
        let old =
            folds.iter().find(|fold| irfold::Value::from(fold.instruction()).name() == Some("old"));
        let found = old.map_or("none".into(), |fold| fold.replacement().to_string());
        assert_eq!(found, expected, "@{name}");
    }
    let hard = module.function("sum_spelled_with_logic").unwrap();
    assert!(FoldFinder::with_budget(0).find_all(&mut prover, hard).unwrap().is_empty());
}

#[test]
fn a_counterexample_can_be_read() {
    let module = Module::parse("define i8 @f(i8 noundef %x) { %y = and i8 %x, 127  ret i8 %y }  define i8 @g(i8 %x) { ret i8 %x }").unwrap();
    let [f, g] = ["f", "g"].map(|name| module.function(name).unwrap());
    let Verdict::Refuted(found) = Prover::default().verify(f, g).unwrap() else { panic!() };
    let [input] = found.inputs().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((input.name(), &*input.to_string()), ("%x", "-128"));
    assert_eq!(input.lanes().map(|lane| lane?.to_u64()).collect::<Vec<_>>(), [Some(128)]);
    assert_eq!(found.difference(), "0 becomes -128");
}

#[test]
fn a_reduced_fold_has_only_what_its_proof_needs() {
    let module = Module::parse(
        "define i8 @f(i8 %a, i8 %b) {
           %x = mul i8 %a, %b
           %odd = trunc i8 %a to i1
           call void @llvm.assume(i1 %odd)
           %small = icmp ult i8 %x, 8
           call void @llvm.assume(i1 %small)
           %r = urem i8 %x, 9
           ret i8 %r
         }",
    );
    let (module, finder, mut prover) = (module.unwrap(), FoldFinder::default(), Prover::default());
    let slicer = Slicer::new(module.function("f").unwrap());
    let last = *slicer.instructions().last().unwrap();
    let fold = finder.find(&mut prover, &slicer, last).unwrap().unwrap();
    assert_eq!(fold.conditions().count(), 2);
    let fold = finder.reduce(&mut prover, &fold).unwrap();
    let slice: Vec<_> = fold.slice().map(|own| own.to_string()).collect();
    assert_eq!(slice, ["%small = icmp ult i8 %x, 8", "%r = urem i8 %x, 9"]);
    assert_eq!(fold.conditions().map(ToString::to_string).collect::<Vec<_>>(), ["%small is true"]);
    assert_eq!(ProvedFold::make_all(&[fold]), [true]);
    assert!(module.to_string().contains("ret i8 %x"));
}
