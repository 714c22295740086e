//! Modules large enough for many batches, and the options that limit a run.

use std::io::{self, Write};

use irfold::{Options, RunError};

use crate::run;

const FUNCTIONS: usize = 3000;

/// Each function takes the address of a numbered block of the one at the other end.
fn large_module() -> String {
    let function = |n| {
        let (other, padding) =
            (FUNCTIONS - 1 - n, "x".repeat(if n == 2500 { 500_000 } else { 200 }));
        let unused = if n % 3 == 0 { "load volatile i32, ptr null" } else { "add i32 1, 2" };
        format!(
            "define ptr @f{n}() {{ ; {padding}\n  %1 = {unused}\n  br label %2\n2:\n  \
             ret ptr blockaddress(@f{other}, %2)\n}}\n"
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let input = large_module();
    let serial = String::from_utf8(run(&Options::new().threads(1), &input)).unwrap();
    for n in (0..FUNCTIONS).step_by(50) {
        let label = if n % 3 == 0 { 2 } else { 1 };
        assert!(serial.contains(&format!("blockaddress(@f{n}, %{label})")));
    }
    for threads in [2, 5] {
        assert!(run(&Options::new().threads(threads), &input) == serial.as_bytes());
    }
}

#[test]
fn the_first_error_is_the_one_reported() {
    let broken = |n| format!("ret ptr blockaddress(@f{n}, %2)");
    let input = large_module()
        .replace(&broken(2000), "ret ptr %early")
        .replace(&broken(499), "ret ptr %late");
    for threads in [1, 4] {
        let error = Options::new().threads(threads).run(input.as_bytes(), io::sink()).unwrap_err();
        assert!(matches!(error, RunError::Input(error) if error.line() == 999 * 6 + 5));

        let report = Options::new()
            .threads(threads)
            .keep_going(true)
            .run(input.as_bytes(), io::sink())
            .unwrap();
        let lines: Vec<_> = report.skipped().iter().map(|error| error.line()).collect();
        assert_eq!(lines, [999 * 6 + 5, 2500 * 6 + 5]);
        assert_eq!(report.functions(), FUNCTIONS - 2);
    }
}

#[test]
fn a_failed_write_ends_the_run() {
    let mut small = [0; 1000];
    let sink: &mut dyn Write = &mut &mut small[..];
    let error = Options::new().threads(3).run(large_module().as_bytes(), sink).unwrap_err();
    assert!(matches!(error, RunError::Output(error) if error.kind() == io::ErrorKind::WriteZero));
}

#[test]
fn fuel_counts_folds_through_the_module() {
    let input = large_module();
    let folds = |options: Options| {
        let report = options.explain(true).run(input.as_bytes(), io::sink()).unwrap();
        report
            .folds()
            .iter()
            .map(|fold| (fold.function().to_owned(), fold.line()))
            .collect::<Vec<_>>()
    };
    let all = folds(Options::new());
    assert_eq!((all.len(), &all[2]), (2000, &("f4".to_owned(), 26)));
    for fuel in [0, 1, 1500] {
        assert_eq!(folds(Options::new().threads(4).fuel(fuel)), all[..fuel as usize]);
    }
}

#[test]
fn an_unknown_rule_is_an_error() {
    let error = Options::new().disable_rule("no_such").run(b"", io::sink()).unwrap_err();
    assert_eq!(error.to_string(), "no rule is named `no_such`");
}
