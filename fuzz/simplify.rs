//! No input makes irfold panic or hang, whichever passes run. It can read whatever it writes,
//! no function grows, and no shortcut changes what is refused.

#![no_main]

mod mutate;

use std::{env, io, panic};

use irfold::{Analyzer, Module, Options, Pass, Report};
use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

/// About a third of mutations keep a module well typed.
const TRIES: usize = 8;

fuzz_target!(|input: &[u8]| -> Corpus {
    // The length picks the settings, so that an input stays a module that the command can run.
    let one_in = |count: usize| input.len().is_multiple_of(count);
    let options = Options::new().threads(1).explain(one_in(3)).keep_numbers(one_in(5));
    let options = options.keep_going(one_in(11));
    let mut output = Vec::new();
    let Some(report) = run_both_ways(&options, input, &mut output) else {
        // What grows from a refused input is mostly refused too, so few are kept.
        return if one_in(16) { Corpus::Keep } else { Corpus::Reject };
    };
    // A function that was copied unread would be refused when the output is read.
    let check = |output: &[u8], most: usize| {
        if output != input && report.skipped().is_empty() {
            assert!(read_again(output) <= most, "the output has more instructions");
        }
    };
    check(&output, report.instructions());

    let alone = Pass::ALL[input.len() / 2 % Pass::ALL.len()];
    let options = if one_in(2) { options.passes(Pass::ALL) } else { options.passes(&[alone]) };
    let options = if one_in(13) { options.fuel(input.len() as u64 % 17) } else { options };
    output.clear();
    run_both_ways(&options, input, &mut output).expect("the passes do not change what can be read");
    // A run that stops half way may leave the jumps that would pay for a select.
    check(&output, if one_in(13) { usize::MAX } else { report.instructions() });
    if one_in(7) {
        evaluate_lines(input);
    }
    if one_in(4) {
        use_handles(input);
    }
    Corpus::Keep
});

/// Runs with the shortcuts and without them. Gives the report, unless the input is refused.
fn run_both_ways(options: &Options, input: &[u8], output: &mut Vec<u8>) -> Option<Report> {
    let mut thorough = Vec::new();
    let is_read = options.clone().without_shortcuts().run(input, &mut thorough).is_ok();
    let report = options.run(input, &mut *output).ok();
    assert_eq!(report.is_some(), is_read, "a shortcut changes what is refused");
    if is_read && *output != thorough {
        // Shortcuts are known to miss a rare fold, which would end each run early.
        assert!(env::var_os("EXACT_SHORTCUTS").is_none(), "a shortcut changes the output");
    }
    report
}

/// Gives the number of instructions.
fn read_again(output: &[u8]) -> usize {
    match Options::new().check_only(true).run(output, io::sink()) {
        Ok(report) => report.instructions(),
        Err(error) => {
            panic!("the output cannot be read: {error}\n{}", String::from_utf8_lossy(output))
        }
    }
}

/// Each instruction alone, where every kind of constant expression may be made.
fn evaluate_lines(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    for (_, instruction) in text.lines().filter_map(|line| line.split_once(" = ")) {
        let _ = Options::new().eval(instruction);
    }
}

/// The library's other way in, where instructions are asked about one at a time.
fn use_handles(input: &[u8]) {
    let Ok(module) = Module::parse(input) else { return };
    read_again(module.to_string().as_bytes());
    for function in module.functions() {
        let mut analyzer = Analyzer::new(function);
        for instruction in function.instructions() {
            let _ = analyzer.simplify(instruction);
        }
    }
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| rng.u8(..8) != 0);
    match text.and_then(|text| readable(|| mutate::edit(text, &mut rng))) {
        Some(edited) if edited.len() <= most => write(&edited, data),
        _ => fuzzer_mutate(data, size, most),
    }
});

fuzz_crossover!(|host: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    let (Ok(host), Ok(donor)) = (str::from_utf8(host), str::from_utf8(donor)) else { return 0 };
    let mut rng = fastrand::Rng::with_seed(seed.into());
    match readable(|| mutate::graft(host, donor, &mut rng)) {
        Some(grafted) if grafted.len() <= out.len() => write(&grafted, out),
        _ => 0,
    }
});

/// The first of a few mutations that the reader does not refuse, or else one more.
fn readable(mut mutation: impl FnMut() -> Option<String>) -> Option<String> {
    // libFuzzer saves an input only if the target panics on it, so a panic here must not abort.
    let hook = panic::take_hook();
    let check = |text: &str| Options::new().check_only(true).run(text.as_bytes(), io::sink());
    let is_read = |text: &String| panic::catch_unwind(|| check(text).is_ok()).unwrap_or(true);
    let found = (0..TRIES).filter_map(|_| mutation()).find(is_read);
    panic::set_hook(hook);
    found.or_else(mutation)
}

fn write(text: &str, buffer: &mut [u8]) -> usize {
    buffer[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}
