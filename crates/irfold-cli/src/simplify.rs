//! The main command: finds the modules, runs them in parallel, and shows the results in order.

use std::collections::{BTreeMap, HashMap};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use indicatif::ProgressBar;
use walkdir::WalkDir;

use crate::args::{Simplify, usage_error};
use crate::diagnostic::Failure;
use crate::input::{self, is_dash};
use crate::job::{Job, OBJECTS, Outcome, has_extension};
use crate::output::is_stdout;
use crate::stats::Stats;
use crate::terminal;

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

pub fn run(args: &Simplify) -> Result<ExitCode, Failure> {
    args.check_solve();
    let mut stats = Stats::start();
    let failures = if args.is_one_file() {
        show(args, only_job(args).run(args, &args.options())?, &mut stats)?;
        0
    } else {
        run_many(args, &mut stats)?
    };
    if args.stats {
        terminal::eprint(&stats.to_string());
    }
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Simplify {
    pub fn is_one_file(&self) -> bool {
        self.out_dir.is_none()
            && self.inputs.len() <= 1
            && !self.inputs.iter().any(|path| path.is_dir())
    }

    /// Where the module goes, without `--out-dir`.
    fn destination(&self) -> Option<PathBuf> {
        let stdout = (!self.diff && self.out_dir.is_none()).then(|| "-".into());
        self.output.clone().or(stdout).filter(|_| !self.disable_output)
    }
}

fn only_job(args: &Simplify) -> Job {
    if args.inputs.is_empty() && std::io::stdin().is_terminal() {
        usage_error("no input: name a module, or give `-` to type one");
    }
    if args.bitcode
        && args.destination().as_deref().is_some_and(is_stdout)
        && std::io::stdout().is_terminal()
    {
        usage_error("bitcode is not for a terminal: name a file with -o, or use a pipe");
    }
    Job { input: args.inputs.first().cloned().unwrap_or("-".into()), output: args.destination() }
}

fn show(args: &Simplify, outcome: Outcome, stats: &mut Stats) -> Result<(), Failure> {
    stats.add(&outcome.report);
    if let Some((counts, sequel)) = &outcome.solving {
        stats.add_solving(counts, sequel);
    }
    if !outcome.warnings.is_empty() {
        terminal::eprint(&outcome.warnings);
    }
    if args.explain.is_some() {
        if args.diff || args.destination().as_deref().is_some_and(is_stdout) {
            terminal::eprint(&outcome.explanation);
        } else {
            terminal::print(&outcome.explanation)?;
        }
    }
    if args.diff { terminal::print(&outcome.diff) } else { Ok(()) }
}

/// Returns how many inputs failed.
fn run_many(args: &Simplify, stats: &mut Stats) -> Result<usize, Failure> {
    let (jobs, unreadable) = find_jobs(args);
    let (total, mut failures) = (jobs.len() + unreadable.len(), unreadable.len());
    unreadable.into_iter().for_each(|failure| _ = failure.report());
    let threads = args.jobs().min(jobs.len()).max(1);
    let options = args.options().threads(args.jobs() / threads);
    let progress = ProgressBar::new(jobs.len() as u64);
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let work = |sender: mpsc::Sender<_>| loop {
        let position = next.fetch_add(1, Ordering::Relaxed);
        let Some(job) = jobs.get(position) else { break };
        if sender.send((position, job.run(args, &options))).is_err() {
            break;
        }
    };
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            (thread.spawn_scoped(scope, || work(sender)))
                .map_err(|error| Failure::new(format_args!("cannot start a thread: {error}")))?;
        }
        let (mut waiting, mut shown) = (BTreeMap::new(), 0);
        for (position, result) in receiver {
            progress.inc(1);
            waiting.insert(position, result);
            while let Some(result) = waiting.remove(&shown) {
                shown += 1;
                match progress.suspend(|| show(args, result?, stats)) {
                    // The files are still wanted when the reader of the reports has gone.
                    Ok(()) | Err(Failure::ClosedPipe) => {}
                    Err(failure) => {
                        progress.suspend(|| failure.report());
                        failures += 1;
                    }
                }
            }
        }
        Ok(())
    })?;
    progress.finish_and_clear();
    if failures > 0 {
        Failure::new(format_args!("{failures} of {total} inputs failed")).report();
    }
    Ok(failures)
}

/// A job for each file named, and for each `.ll` file, `.bc` file and bitcode object under each folder named.
fn find_jobs(args: &Simplify) -> (Vec<Job>, Vec<Failure>) {
    if args.destination().is_some() {
        usage_error("more than one module needs --out-dir DIR, --diff or --disable-output");
    } else if args.inputs.is_empty() || args.inputs.iter().any(|input| is_dash(input)) {
        usage_error("standard input must be the only input, and has no name for --out-dir");
    }
    let out_dir = args.out_dir.as_deref().filter(|_| !args.disable_output);
    let (mut jobs, mut failures) = (Vec::new(), Vec::new());
    for input in &args.inputs {
        match modules(input, out_dir) {
            Ok(found) => jobs.extend(found.into_iter().map(|(input, name)| {
                let is_bitcode = || has_extension(&name, &["bc"]) || is_bitcode_object(&input);
                let name = match () {
                    () if args.text && is_bitcode() => name.with_extension("ll"),
                    () if args.bitcode && has_extension(&name, &["ll"]) => {
                        name.with_extension("bc")
                    }
                    () => name,
                };
                Job { input, output: out_dir.map(|folder| folder.join(name)) }
            })),
            Err(failure) => failures.push(failure),
        }
    }
    let mut writers = HashMap::new();
    for job in &jobs {
        if let Some(output) = &job.output
            && let Some(other) = writers.insert(output, &job.input)
        {
            let [first, second, output] = [other, &job.input, output].map(|path| path.display());
            usage_error(format_args!("{first} and {second} would both be written to {output}"));
        }
    }
    (jobs, failures)
}

fn is_bitcode_object(path: &Path) -> bool {
    has_extension(path, OBJECTS) && input::is_bitcode(path)
}

/// Each module at or under `input`, with its name below it.
fn modules(input: &Path, out_dir: Option<&Path>) -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
    if !input.is_dir() {
        return Ok(vec![(input.to_owned(), input.file_name().unwrap_or_default().into())]);
    }
    let out_dir = out_dir.and_then(|folder| folder.canonicalize().ok());
    let is_output = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && entry.path().canonicalize().ok() == out_dir
    };
    let mut found = Vec::new();
    for entry in
        WalkDir::new(input).sort_by_file_name().into_iter().filter_entry(|entry| !is_output(entry))
    {
        // A folder that cannot be listed becomes a job, which fails and says why.
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry)
                if !has_extension(entry.path(), &["ll", "bc"])
                    && !is_bitcode_object(entry.path()) =>
            {
                continue;
            }
            Ok(entry) => entry.into_path(),
            Err(error) => error.path().unwrap_or(input).to_owned(),
        };
        let name = path.strip_prefix(input).unwrap_or(&path).to_owned();
        found.push((path, name));
    }
    if found.is_empty() {
        return Err(Failure::new(format_args!(
            "{} holds no .ll or .bc file, and no bitcode object",
            input.display()
        )));
    }
    Ok(found)
}
