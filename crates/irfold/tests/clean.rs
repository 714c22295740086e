//! Runs each module in `tests/clean/` through the passes that its `; PASSES:` line names, or else
//! through all. The file beside it, `NAME.out`, has the exact output and the reasons that were given.
//!
//! `UPDATE_EXPECT=1 cargo test --test clean` rewrites those files.

use std::path::{Path, PathBuf};

use irfold::{Options, Pass, Report};
use libtest_mimic::{Arguments, Trial};

/// Beyond this many changes, only some amounts of fuel are tried.
const FUEL_STEPS: usize = 60;

fn run(options: &Options, input: &str) -> (String, Report) {
    let mut output = Vec::new();
    let report = options.run(input.as_bytes(), &mut output).unwrap_or_else(|error| {
        panic!("{error} in\n{input}");
    });
    (String::from_utf8(output).unwrap(), report)
}

fn options_of(input: &str) -> Options {
    let named = input.lines().find_map(|line| line.strip_prefix("; PASSES: "));
    let pass = |name| Pass::from_name(name).unwrap_or_else(|| panic!("no pass is named {name}"));
    let passes = named.map_or(Pass::ALL.to_vec(), |names| names.split(',').map(pass).collect());
    Options::new().passes(&passes).measure(true)
}

fn without_debug_info(text: &str) -> String {
    let is_debug = |line: &str| line.contains("#dbg_") || line.contains("@llvm.dbg.");
    text.split_inclusive('\n').filter(|line| !is_debug(line)).collect()
}

fn check(path: &Path) {
    let input = std::fs::read_to_string(path).unwrap();
    let options = options_of(&input);
    let (output, report) = run(&options, &input);
    let reasons: Vec<_> = report.rule_counts().map(|(name, _)| name).collect();
    let expected = format!("{output}; REASONS: {}\n", reasons.join(" "));
    expect_test::expect_file![path.with_extension("out")].assert_eq(&expected);

    let (again, second) = run(&options, &output);
    assert_eq!(again, output, "a second run finds more");
    assert!(second.instructions() <= report.instructions(), "the module grew");
    let thorough = run(&options.clone().without_shortcuts(), &input).0;
    assert_eq!(thorough, output, "a shortcut changes the output");
    let plain = run(&options, &without_debug_info(&input)).0;
    assert_eq!(plain, without_debug_info(&output), "debug info changes the code");

    // Wherever a run stops, and whichever reason it may not give, what it writes is well formed.
    let reads_back = |options: Options| {
        let output = run(&options, &input).0;
        let is_empty_phi = |line: &str| line.contains(" = phi ") && !line.contains('[');
        assert!(!output.lines().any(is_empty_phi), "LLVM 14 cannot read\n{output}");
        run(&Options::new().check_only(true), &output)
    };
    let changes: usize = report.rule_counts().map(|(_, count)| count).sum();
    for fuel in (0..changes).step_by(1 + changes / FUEL_STEPS) {
        reads_back(options.clone().fuel(fuel as u64));
    }
    for &reason in &reasons {
        reads_back(options.clone().disable_rule(reason));
    }
}

fn every_reason_is_tested(inputs: &[PathBuf]) {
    let outputs =
        inputs.iter().filter_map(|path| std::fs::read_to_string(path.with_extension("out")).ok());
    let listed: String =
        outputs.filter_map(|text| Some(text.rsplit_once("; REASONS:")?.1.to_owned())).collect();
    let is_of_a_pass = |rule: &irfold::Rule| Pass::from_name(rule.topic()).is_some();
    let is_untested = |name: &&str| listed.split_whitespace().all(|given| given != *name);
    let untested: Vec<_> =
        irfold::rules().filter(is_of_a_pass).map(irfold::Rule::name).filter(is_untested).collect();
    assert!(untested.is_empty(), "no test gives {untested:?}");
}

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clean");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths.filter(|path| path.extension() == Some("ll".as_ref())).collect();
    inputs.sort();
    let trial = |path: PathBuf| {
        Trial::test(path.file_stem().unwrap().to_string_lossy().into_owned(), move || {
            check(&path);
            Ok(())
        })
    };
    let mut trials: Vec<_> = inputs.iter().cloned().map(trial).collect();
    trials.push(Trial::test("every_reason_is_tested", move || {
        every_reason_is_tested(&inputs);
        Ok(())
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
