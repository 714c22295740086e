//! `irfold verify` and `--verify`: proofs about the user's modules.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::ProgressBar;
use irfold::{Function, Module, Options, Pass};
use irfold_prove::{FoldChecker, Prover, Verdict};
use rayon::prelude::*;

use crate::args::{Simplify, Verify};
use crate::diagnostic::Failure;
use crate::input::{self, Source};
use crate::terminal::{self, ADDED, NOTE, REMOVED, plain, styled};

/// Slices are encoded by recursion, to a bounded depth.
const STACK_BYTES: usize = 8 << 20;

/// `irfold verify`: checks each function of one module against its namesake in another.
pub fn modules(args: &Verify) -> Result<ExitCode, Failure> {
    let options = args.target.options();
    let parse = |path: &Path| {
        let Source { bytes, origin, .. } =
            Source::new(input::read(path)?, path, false, args.llvm_bin.as_deref())?;
        let options = args.target.adapt(&options, origin);
        options.parse(&*bytes).map_err(|error| Failure::input(&input::name(path), &error))
    };
    let (before, after) = (parse(&args.before)?, parse(&args.after)?);
    let (functions, new_functions) = (before.functions().collect::<Vec<_>>(), by_spelling(&after));
    let progress = ProgressBar::new(functions.len() as u64);
    let verdicts = in_parallel(args.jobs.map_or(0, usize::from), &functions, |prover, &old| {
        progress.inc(1);
        match new_functions.get(&old.to_string()) {
            Some(&new) => prover.verify(old, new),
            None => Ok(Verdict::Unknown("the second module does not define it".into())),
        }
    });
    progress.finish_and_clear();
    let mut rows: Vec<_> = functions.iter().map(ToString::to_string).zip(verdicts?).collect();
    let old_functions = by_spelling(&before);
    let added = after.functions().filter(|new| !old_functions.contains_key(&new.to_string()));
    rows.extend(added.map(|new| {
        (new.to_string(), Verdict::Unknown("the first module does not define it".into()))
    }));

    let (mut text, mut tally) = (String::new(), Tally::default());
    for (name, verdict) in &rows {
        tally.add(verdict);
        let _ = writeln!(text, "{}: {}", plain(name), coloured(verdict));
    }
    let printed = terminal::print(&format!("{text}functions: {tally}\n"));
    if tally.fails(args.strict) {
        Ok(ExitCode::FAILURE)
    } else {
        printed.map(|()| ExitCode::SUCCESS)
    }
}

/// A name would not tell `@0` from `@"0"`, nor two apart that are not UTF-8.
fn by_spelling(module: &Module) -> HashMap<String, Function<'_>> {
    module.functions().map(|function| (function.to_string(), function)).collect()
}

/// `--verify`: checks what `options` does to `text`. Returns the report, which lists what is not
/// proved; anything refuted makes it a failure, and with `--strict` anything listed does.
pub fn run(name: &str, text: &[u8], args: &Simplify, options: &Options) -> Result<String, Failure> {
    let module = options.parse(text).map_err(|error| Failure::input(name, &error))?;
    if args.passes().iter().all(|&pass| pass == Pass::InstSimplify) {
        folds(name, &module, args, options)
    } else {
        changed_functions(name, text, &module, args, options)
    }
}

/// The other passes make changes that are right only together, so each function is checked whole.
fn changed_functions(
    name: &str,
    text: &[u8],
    before: &Module,
    args: &Simplify,
    options: &Options,
) -> Result<String, Failure> {
    let mut output = Vec::new();
    options.run(text, &mut output).map_err(Failure::new)?;
    let after = options.parse(output).map_err(Failure::new)?;
    let pairs = before.functions().zip(after.functions());
    let work: Vec<_> = pairs.filter(|(old, new)| old.text() != new.text()).collect();
    let (progress, threads) = progress_and_threads(args, work.len());
    let verdicts = in_parallel(threads, &work, |prover, &(old, new)| {
        progress.inc(1);
        prover.verify(old, new)
    });
    progress.finish_and_clear();

    let (mut report, mut tally) = (String::new(), Tally::default());
    for ((function, _), verdict) in work.iter().zip(verdicts?) {
        tally.add(&verdict);
        if verdict != Verdict::Proved {
            let _ = writeln!(
                report,
                "{}: {}",
                plain(format!("{name}: {function}")),
                coloured(&verdict)
            );
        }
    }
    let _ = write!(report, "{}: changed functions: {tally}", plain(name));
    report +=
        if tally.unknown > 0 { "; no change in the unknown ones was checked\n" } else { "\n" };
    if tally.fails(args.strict) { Err(Failure::Message(report)) } else { Ok(report) }
}

/// Many files have one bar between them, and a thread each.
pub fn progress_and_threads(args: &Simplify, total: usize) -> (ProgressBar, usize) {
    if args.is_one_file() {
        (ProgressBar::new(total as u64), args.jobs())
    } else {
        (ProgressBar::hidden(), 1)
    }
}

/// Checks the simplifier's folds one by one.
fn folds(
    name: &str,
    module: &Module,
    args: &Simplify,
    options: &Options,
) -> Result<String, Failure> {
    let mut fuel = args.fuel.and_then(|fuel| usize::try_from(fuel).ok()).unwrap_or(usize::MAX);
    let mut work = Vec::new();
    for function in module.functions() {
        let mut folds = function.folds(options).map_err(Failure::new)?;
        folds.truncate(fuel);
        fuel -= folds.len();
        work.extend((!folds.is_empty()).then_some((function, folds)));
    }
    let total = work.iter().map(|(_, folds)| folds.len()).sum();
    let (progress, threads) = progress_and_threads(args, total);
    let verdicts = in_parallel(threads, &work, |prover, (function, folds)| {
        let mut checker = FoldChecker::new(*function);
        let folds = folds.iter().inspect(|_| progress.inc(1));
        folds
            .map(|fold| checker.check(prover, fold.instruction(), fold.replacement()))
            .collect::<Result<Vec<_>, _>>()
    });
    progress.finish_and_clear();

    let (mut report, mut tally) = (String::new(), Tally::default());
    for ((function, folds), verdicts) in work.iter().zip(verdicts?) {
        for (fold, verdict) in folds.iter().zip(verdicts) {
            tally.add(&verdict);
            if verdict != Verdict::Proved {
                let (old, new, rule) = (fold.instruction(), fold.replacement(), fold.rule().name());
                let fold = format!("{name}: {function}: {old} => {new} ({rule})");
                let _ = writeln!(report, "{}\n  {}", plain(fold), coloured(&verdict));
            }
        }
    }
    let _ = writeln!(report, "{}: folds: {tally}", plain(name));
    if tally.fails(args.strict) { Err(Failure::Message(report)) } else { Ok(report) }
}

/// The results of `prove`, in order, with one solver for each thread.
pub fn in_parallel<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    prove: impl Fn(&mut Prover, &T) -> Result<R, irfold_prove::Error> + Sync,
) -> Result<Vec<R>, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let results: Result<Vec<_>, _> = pool.map_err(Failure::new)?.install(|| {
        let numbered = items.iter().enumerate().par_bridge();
        numbered
            .map_init(Prover::default, |prover, (at, item)| {
                prove(prover, item).map(|result| (at, result))
            })
            .collect()
    });
    let mut results = results.map_err(Failure::new)?;
    results.sort_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

fn coloured(verdict: &Verdict) -> impl Display {
    let style = match verdict {
        Verdict::Proved => ADDED,
        Verdict::Refuted(_) => REMOVED,
        _ => NOTE,
    };
    styled(style, verdict.to_string())
}

#[derive(Default)]
struct Tally {
    proved: usize,
    refuted: usize,
    unknown: usize,
    bounded: usize,
}

impl Tally {
    fn add(&mut self, verdict: &Verdict) {
        *match verdict {
            Verdict::Proved => &mut self.proved,
            Verdict::Refuted(_) => &mut self.refuted,
            Verdict::Bounded { .. } => &mut self.bounded,
            _ => &mut self.unknown,
        } += 1;
    }

    fn fails(&self, is_strict: bool) -> bool {
        self.refuted > 0 || is_strict && self.unknown + self.bounded > 0
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} proved, {} refuted, {} unknown", self.proved, self.refuted, self.unknown)?;
        if self.bounded > 0 { write!(f, ", {} bounded", self.bounded) } else { Ok(()) }
    }
}
