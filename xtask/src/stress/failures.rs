//! What can go wrong with a module, and the files that record it.

use std::fmt;
use std::fs;
use std::mem::{Discriminant, discriminant};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use foldhash::HashMap;
use irfold::{Options, Report};

use crate::process::piped;

pub enum Fault {
    /// The module was not accepted, or could not be checked.
    Input(String),
    Panic(String),
    Output(String),
    /// LLVM's verifier does not accept the output.
    Rejected(String),
    Miscompile(String),
    /// How many instructions the function had, and how many it has now.
    Growth(usize, usize),
    /// The code is different if the input has debug info.
    DebugInfo,
    /// The output is different if no shortcut is taken.
    Shortcut,
    /// A second run changes the output.
    Unfinished,
}

impl Fault {
    /// Whether a smaller module with this fault can stand for one with `other`. Anything is bad
    /// input once enough is cut from it.
    pub fn is_like(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && !matches!(self, Self::Input(_))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(why) => write!(f, "bad input: {why}"),
            Self::Panic(why) => write!(f, "panic: {why}"),
            Self::Output(why) => write!(f, "invalid output: {why}"),
            Self::Miscompile(why) => write!(f, "miscompile: {why}"),
            Self::Rejected(why) => write!(f, "LLVM rejects the output: {why}"),
            Self::Growth(old, new) => write!(f, "{old} instructions become {new}"),
            Self::DebugInfo => f.write_str("debug info changes the code"),
            Self::Shortcut => f.write_str("a shortcut changes the output"),
            Self::Unfinished => f.write_str("a second run changes the output"),
        }
    }
}

pub fn simplify(options: &Options, text: &str) -> Result<(String, Report), Fault> {
    let mut output = Vec::new();
    let run = || options.clone().threads(1).measure(true).run(text.as_bytes(), &mut output);
    let report = catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        let fixed = payload.downcast_ref::<&str>().map(|text| text.to_string());
        Fault::Panic(fixed.or(payload.downcast_ref::<String>().cloned()).unwrap_or_default())
    })?;
    let report = report.map_err(|error| Fault::Input(error.to_string()))?;
    if let Some(warning) = report.warnings().first() {
        return Err(Fault::Output(warning.to_string()));
    }
    Ok((String::from_utf8_lossy(&output).into(), report))
}

/// Has LLVM verify a module, its debug info included.
pub fn verify(text: &str) -> Result<()> {
    let options = ["-disable-output", "-disable-auto-upgrade-debug-info"];
    piped(Command::new("llvm-as-22").args(options), text).map(drop)
}

pub struct Failures {
    folder: PathBuf,
    /// How many of each kind are shrunk and saved.
    limit: usize,
    counts: Mutex<HashMap<Discriminant<Fault>, usize>>,
}

impl Failures {
    pub fn new(folder: PathBuf, limit: usize) -> Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, limit, counts: Mutex::default() })
    }

    /// Counts a fault, and says whether to shrink and save it.
    pub fn admit(&self, fault: &Fault) -> bool {
        let mut counts = self.counts.lock().expect("counting does not panic");
        let count = counts.entry(discriminant(fault)).or_default();
        *count += 1;
        *count <= self.limit
    }

    /// Writes `module` under comments that give the fault and the changes that `options` make.
    pub fn save(&self, name: &str, fault: &Fault, options: &Options, module: &str) {
        let mut notes = format!("{fault}\n");
        if let Ok((_, report)) = simplify(&options.clone().explain(true), module) {
            notes.extend(report.folds().iter().map(|fold| {
                format!(
                    "{} => {} by {}\n",
                    fold.instruction(),
                    fold.replacement(),
                    fold.rule().name()
                )
            }));
        }
        let comments: String = notes.lines().map(|line| format!("; {line}\n")).collect();
        let path = self.folder.join(name).with_extension("ll");
        match fs::write(&path, comments + module) {
            Ok(()) => println!("{}: {fault}", path.display()),
            Err(error) => println!("{fault}\ncannot write {}: {error}", path.display()),
        }
    }

    /// Fails on any fault, but for a missed fold in a few of the `inputs`.
    pub fn finish(self, inputs: u64) -> Result<()> {
        let mut counts = self.counts.into_inner()?;
        let unfinished = counts.remove(&discriminant(&Fault::Unfinished)).unwrap_or_default();
        let shortcut = counts.remove(&discriminant(&Fault::Shortcut)).unwrap_or_default();
        let (failed, folder) = (counts.values().sum::<usize>(), self.folder.display());
        println!("{failed} failed, {unfinished} changed by a second run, {shortcut} by a shortcut");
        ensure!(failed == 0, "see {folder}");
        ensure!(
            unfinished as u64 <= inputs.div_ceil(100),
            "too many need a second run: see {folder}"
        );
        ensure!(
            shortcut as u64 <= inputs.div_ceil(1000),
            "shortcuts change too many: see {folder}"
        );
        Ok(())
    }
}
