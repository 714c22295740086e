//! Random edits and builder calls through the library. Each must give a `Misuse` and change
//! nothing, or else leave a module that LLVM verifies.

mod actions;
mod mend;
mod session;

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use irfold::{Module, RunError};
use rayon::prelude::*;
use similar::TextDiff;
use walkdir::WalkDir;

use crate::workspace;
use actions::ACTIONS;
use session::Session;

/// The calls that are made on each module.
const STEPS: usize = 150;
/// A larger file takes longer, and finds no more.
const MAX_INPUT_BYTES: usize = 30_000;
/// A module to build from nothing, and two that between them have most of what an edit must respect.
const SAMPLES: [(&str, &str); 3] = [
    ("an empty module", ""),
    ("typed.ll", include_str!("typed.ll")),
    ("opaque.ll", include_str!("opaque.ll")),
];

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of IR to edit [default: built-in samples and the library's tests]
    inputs: Vec<PathBuf>,
    /// How many modules are edited
    #[arg(long, default_value_t = 10_000, default_value_if("quick", "true", "600"))]
    count: u64,
    /// Run a slice that takes less than a minute
    #[arg(long)]
    quick: bool,
    /// The first module's seed; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// LLVM 22's opt
    #[arg(long, default_value = "opt-22")]
    opt: PathBuf,
    /// LLVM 14's opt, which then verifies the modules with typed pointers too
    #[arg(long)]
    opt_14: Option<PathBuf>,
}

/// What one seed's calls left.
struct Edited {
    /// `None` if a function is incomplete, so that the module refused to be written.
    text: Option<Vec<u8>>,
    /// Each call's action, and whether it was accepted.
    calls: Vec<(&'static str, bool)>,
}

enum Verdict {
    Passed(Edited),
    /// irfold or LLVM does not read the input.
    Skipped,
    Failed(String),
}

pub fn run(args: &Args) -> Result<()> {
    let files = files(args)?;
    let judge = |seed: u64| {
        let (name, input) = &files[seed as usize % files.len()];
        let verdict = args.judge(input, seed)?;
        if let Verdict::Failed(report) = &verdict {
            println!("seed {seed}, on {name}: {report}\n");
        }
        Ok(verdict)
    };
    let seeds = (args.seed..args.seed + args.count).into_par_iter();
    let verdicts: Vec<_> = seeds.map(judge).collect::<Result<_>>()?;

    let (mut modules, mut calls) = (BTreeMap::new(), BTreeMap::<_, [usize; 2]>::new());
    for verdict in &verdicts {
        let kind = match verdict {
            Verdict::Passed(edited) => {
                for &(action, accepted) in &edited.calls {
                    calls.entry(action).or_default()[usize::from(accepted)] += 1;
                }
                if edited.text.is_some() { "verified" } else { "left incomplete" }
            }
            Verdict::Skipped => "not read",
            Verdict::Failed(_) => "failed",
        };
        *modules.entry(kind).or_insert(0) += 1;
    }
    let [refused, accepted] = [0, 1].map(|at| calls.values().map(|both| both[at]).sum::<usize>());
    println!("modules: {modules:?}; calls: {accepted} accepted, {refused} refused");
    ensure!(!modules.contains_key("failed"), "some edits gave invalid IR");
    if args.count >= 500 {
        let idle = ACTIONS.iter().find(|action| calls.get(action.0).is_none_or(|n| n[1] == 0));
        ensure!(idle.is_none(), "no call of `{}` was accepted", idle.map_or("", |idle| idle.0));
        ensure!(modules.get("verified") > Some(&(args.count / 2)), "too few modules were verified");
    }
    Ok(())
}

/// The name and the text of each input, in an order that a short run samples evenly. By default,
/// half are samples.
fn files(args: &Args) -> Result<Vec<(String, String)>> {
    let own = [workspace::root().join("crates/irfold/tests")];
    let mut files = Vec::new();
    for root in if args.inputs.is_empty() { &own[..] } else { &args.inputs } {
        for entry in WalkDir::new(root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "ll") {
                // One of the library's tests may hold several modules.
                for text in String::from_utf8_lossy(&std::fs::read(&path)?).split("; ---\n") {
                    files.push((path.display().to_string(), text.to_owned()));
                }
            }
        }
    }
    files.retain(|(_, text)| text.len() <= MAX_INPUT_BYTES);
    ensure!(!files.is_empty(), "there is no .ll file of at most {MAX_INPUT_BYTES} bytes");
    if args.inputs.is_empty() {
        let samples = SAMPLES.iter().cycle().take(files.len());
        files.extend(samples.map(|&(name, text)| (name.to_owned(), text.to_owned())));
    }
    fastrand::Rng::with_seed(0).shuffle(&mut files);
    Ok(files)
}

/// Makes the first `steps` calls of `seed` on `input`. The error is a panic's message.
fn edit(input: &str, seed: u64, steps: usize) -> Result<Edited, String> {
    let edited = catch_unwind(|| {
        let module = Module::parse(input).expect("it has been read before");
        let mut session = Session::new(&module, seed);
        let calls = (0..steps).filter_map(|_| session.step()).collect();
        session.close();
        let mut text = Vec::new();
        let text = match module.write(&mut text) {
            Err(RunError::Misuse(_)) => None,
            written => written.map(|()| Some(text)).expect("a vector takes any bytes"),
        };
        Edited { text, calls }
    });
    edited.map_err(|panic| panic.downcast_ref::<String>().cloned().unwrap_or("a panic".into()))
}

impl Args {
    fn judge(&self, input: &str, seed: u64) -> Result<Verdict> {
        if Module::parse(input).is_err() {
            return Ok(Verdict::Skipped);
        }
        let attempt = |steps| -> Result<Result<Edited, String>> {
            let edited = edit(input, seed, steps);
            let text = edited.as_ref().ok().and_then(|edited| edited.text.as_deref());
            Ok(text.map(|text| self.complaint(text)).transpose()?.flatten().map_or(edited, Err))
        };
        let mut complaint = match attempt(STEPS)? {
            Ok(edited) => return Ok(Verdict::Passed(edited)),
            Err(_) if self.complaint(input.as_bytes())?.is_some() => return Ok(Verdict::Skipped),
            Err(complaint) => complaint,
        };
        let (mut good, mut bad) = (0, STEPS);
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            match attempt(middle)? {
                Ok(_) => good = middle,
                Err(earlier) => (bad, complaint) = (middle, earlier),
            }
        }
        let [before, after] = [good, bad].map(|steps| edit(input, seed, steps).ok());
        let action = after.as_ref().and_then(|after| after.calls.last()).map_or("?", |call| call.0);
        let mut report = format!("call {bad}, `{action}`\n{complaint}");
        if let [Some(before), Some(after)] = [before, after].map(|edited| edited?.text) {
            let path = workspace::target().join(format!("edits/{seed}.ll"));
            std::fs::create_dir_all(workspace::target().join("edits"))?;
            std::fs::write(&path, &after)?;
            let [before, after] = [&before, &after].map(|text| String::from_utf8_lossy(text));
            let diff = TextDiff::from_lines(&before, &after);
            let diff = diff.unified_diff().context_radius(1).to_string();
            report.extend(diff.lines().take(20).map(|line| format!("\n{line}")));
            report += &format!("\nThe module is in {}.", path.display());
        }
        Ok(Verdict::Failed(report))
    }

    /// What irfold's reader or LLVM has against `text`. LLVM only warns of invalid debug info.
    fn complaint(&self, text: &[u8]) -> Result<Option<String>> {
        let is_typed = match Module::parse(text) {
            Ok(module) => module.llvm_version().major() == 14,
            Err(error) => return Ok(Some(format!("irfold cannot read it: {error}"))),
        };
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        for opt in [&self.opt].into_iter().chain(self.opt_14.iter().filter(|_| is_typed)) {
            let output = Command::new(opt).arg("-disable-output").arg(file.path()).output();
            let output = output.with_context(|| format!("cannot run {}", opt.display()))?;
            let said = String::from_utf8_lossy(&output.stderr);
            // irfold adds the version of the debug info, but leaves one that the input has.
            let lacks_version = said.contains("invalid version")
                && !String::from_utf8_lossy(text).contains("Debug Info Version");
            if !output.status.success() || said.contains("invalid debug info") || lacks_version {
                return Ok(Some(said.lines().take(3).collect::<Vec<_>>().join("\n")));
            }
        }
        Ok(None)
    }
}
