//! Compares irfold with `opt -passes=instsimplify`, function by function.

mod functions;
mod known;
mod opt;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use similar::TextDiff;
use walkdir::WalkDir;

use crate::process::{filter, output};
use crate::workspace;
use functions::size;
pub use functions::{Functions, targets};
use known::{Difference, Known};
pub use opt::Opt;

pub const SIMPLIFY: &str = "-passes=instsimplify";

/// Parity is the share of the functions that opt changes which come out `same` or `ahead`. This
/// does not judge soundness: `ahead`, `extra` and `other` are where a wrong fold would show.
///
/// It fails if anything is `broken`, or unless xtask/known-differences.txt lists just the functions
/// that are `behind` or `other`.
#[derive(clap::Args)]
pub struct Args {
    /// .ll files, or folders of them, such as LLVM's test/Transforms/InstSimplify
    #[arg(required_unless_present = "show")]
    paths: Vec<PathBuf>,
    /// Name each function with one of these verdicts
    #[arg(long, value_delimiter = ',', value_name = "VERDICTS")]
    list: Vec<Verdict>,
    /// Print the input and both results of each function listed
    #[arg(long, short)]
    verbose: bool,
    /// Print the input and both results of one function
    #[arg(long, value_name = "FILE:FUNCTION")]
    show: Option<String>,
    /// Rewrite the list of known differences. New entries then need a reason
    #[arg(long)]
    update: bool,
    /// Ignore the list of known differences, as for other tests or another opt
    #[arg(long, conflicts_with = "update")]
    no_known: bool,
    /// The binary to test [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
    #[arg(long, default_value = "opt-22")]
    opt: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
enum Verdict {
    /// opt changes it, and irfold gives the same result
    Same,
    /// Fewer instructions than opt leaves, and opt finds nothing more
    Ahead,
    /// Another result, no shorter, in which opt finds nothing more
    Other,
    /// opt still simplifies irfold's result
    Behind,
    /// irfold fails, hangs, writes what opt rejects, or changes the file under -passes=verify
    Broken,
    /// As ahead, where opt changes nothing
    Extra,
    /// Neither changes it
    Idle,
}

impl Verdict {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

struct Row {
    verdict: Verdict,
    function: String,
    before: String,
    theirs: String,
    ours: String,
}

impl Row {
    fn broken(why: &str) -> Self {
        let [before, theirs, ours] = Default::default();
        Self { verdict: Verdict::Broken, function: format!("({why})"), before, theirs, ours }
    }

    fn print(&self, path: &Path, verbose: bool) {
        println!("{}\t{}:{}", self.verdict.name(), path.display(), self.function);
        if verbose {
            let diff = TextDiff::from_lines(&self.theirs, &self.ours);
            println!("{}{}", self.before, diff.unified_diff().header("opt", "irfold"));
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let judge = Judge { irfold: workspace::irfold(args.irfold)?, opt: Opt::new(args.opt)? };
    if let Some(place) = &args.show {
        let (path, function) = place.rsplit_once(':').context("--show takes FILE:FUNCTION")?;
        let rows = judge.file(path.as_ref())?;
        let rows: Vec<_> = rows.iter().filter(|row| row.function == function).collect();
        ensure!(!rows.is_empty(), "opt finds no function {function} in {path}");
        rows.iter().for_each(|row| row.print(path.as_ref(), true));
        return Ok(());
    }

    let files = modules(&args.paths)?;
    let results: Vec<_> = files.par_iter().map(|path| judge.file(path)).collect::<Result<_>>()?;
    let (mut counts, mut wanted) = (HashMap::<_, usize>::new(), 0);
    for (path, rows) in files.iter().zip(&results) {
        for row in rows {
            *counts.entry(row.verdict).or_default() += 1;
            wanted += usize::from(row.theirs != row.before);
            if args.list.contains(&row.verdict) {
                row.print(path, args.verbose);
            }
        }
    }
    let count = |verdict| counts.get(&verdict).copied().unwrap_or(0);
    let credited = count(Verdict::Same) + count(Verdict::Ahead);
    let parity = if wanted == 0 { 0.0 } else { 100.0 * credited as f64 / wanted as f64 };
    let shown = Verdict::value_variants().iter().filter(|&&verdict| verdict != Verdict::Idle);
    let tally: Vec<_> =
        shown.map(|&verdict| format!("{} {}", count(verdict), verdict.name())).collect();
    println!(
        "parity {parity:.2}% of {wanted} functions in {} files: {}",
        files.len(),
        tally.join(", ")
    );
    ensure!(count(Verdict::Broken) == 0, "something is broken: see `--list broken`");
    if args.no_known { Ok(()) } else { check_known(&args.paths, &files, &results, args.update) }
}

/// Holds the `results` of `files` against the list of known differences.
fn check_known(
    folders: &[PathBuf],
    files: &[PathBuf],
    results: &[Vec<Row>],
    update: bool,
) -> Result<()> {
    // The list names a file from the folder on the command line, wherever that folder lies.
    let listed_name = |file: &Path| {
        let root = folders.iter().find(|root| file.starts_with(root))?;
        let name = Path::new(root.file_name()?).join(file.strip_prefix(root).ok()?);
        root.is_dir().then(|| name.to_string_lossy().into_owned())
    };
    let mut found = BTreeSet::new();
    for (path, rows) in files.iter().zip(results) {
        let file = listed_name(path).context("name whole folders of tests, or pass --no-known")?;
        let differs = |row: &&Row| matches!(row.verdict, Verdict::Behind | Verdict::Other);
        found.extend(rows.iter().filter(differs).map(|row| Difference {
            file: file.clone(),
            function: row.function.clone(),
            verdict: row.verdict.name(),
        }));
    }
    let names: Vec<_> = folders.iter().filter_map(|root| root.file_name()).collect();
    let was_run = |file: &str| names.iter().any(|name| Path::new(file).starts_with(name));

    let path = workspace::root().join("xtask/known-differences.txt");
    let mut known = Known::parse(&fs::read_to_string(&path)?)
        .with_context(|| format!("in {}", path.display()))?;
    let faults = known.reconcile(&found, was_run);
    faults.iter().for_each(|fault| println!("{fault}"));
    if update {
        fs::write(&path, known.to_string())?;
    }
    ensure!(update || faults.is_empty(), "{} is out of date: see --update", path.display());
    let unexplained = known.unexplained();
    ensure!(unexplained == 0, "{unexplained} entries in {} need a reason", path.display());
    Ok(())
}

/// How many instructions `module` has after `passes`. It is an error if `opt` rejects it.
pub fn instructions_after(opt: &Path, passes: &str, module: &Path) -> Result<i64> {
    let text = output(Command::new(opt).args(["-S", &format!("-passes={passes}")]).arg(module))?;
    Ok(size(&String::from_utf8_lossy(&text)).try_into()?)
}

pub fn modules(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry = entry?;
        if entry.path().is_file()
            && (entry.depth() == 0 || entry.path().extension() == Some("ll".as_ref()))
        {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "these paths hold no .ll file");
    Ok(files)
}

struct Judge {
    irfold: PathBuf,
    opt: Opt,
}

impl Judge {
    fn file(&self, path: &Path) -> Result<Vec<Row>> {
        let source = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut rows = Vec::new();
        let (status, copy) = filter(Command::new(&self.irfold).arg("-passes=verify"), &source)?;
        if self.opt.run(&[], None, &source)?.is_some() {
            rows.extend((status != Some(0) || copy != source).then(|| Row::broken("round trip")));
        } else {
            rows.extend((!matches!(status, Some(0 | 1))).then(|| Row::broken("crash")));
        }
        for flags in targets(&source) {
            self.module(&source, &flags, &mut rows)?;
        }
        Ok(rows)
    }

    fn module(&self, source: &[u8], flags: &[String], rows: &mut Vec<Row>) -> Result<()> {
        let (Some(before), Some(theirs)) =
            (self.opt.run(flags, None, source)?, self.opt.run(flags, Some(SIMPLIFY), source)?)
        else {
            return Ok(());
        };
        let (status, output) =
            filter(Command::new(&self.irfold).args(["-S", SIMPLIFY]).args(flags), source)?;
        // opt verifies the output, and evens out its spelling.
        let respelled = if status == Some(0) { self.opt.run(flags, None, &output)? } else { None };
        rows.extend(respelled.is_none().then(|| Row::broken("module")));
        let respelled = respelled.unwrap_or_default();

        let [before, theirs, ours] = [&before, &theirs, &respelled].map(|text| Functions::of(text));
        let again =
            if ours == theirs { None } else { self.opt.run(flags, Some(SIMPLIFY), &respelled)? };
        let again = Functions::of(&again.unwrap_or_default());
        for (name, before) in before.iter() {
            let (theirs, result) = (theirs.get(name).unwrap_or_default(), ours.get(name));
            let verdict = match result {
                None => Verdict::Broken,
                Some(ours) if ours == theirs && ours == before => Verdict::Idle,
                Some(ours) if ours == theirs => Verdict::Same,
                Some(_) if again.get(name) != result => Verdict::Behind,
                Some(ours) if size(ours) >= size(theirs) => Verdict::Other,
                Some(_) if theirs == before => Verdict::Extra,
                Some(_) => Verdict::Ahead,
            };
            let [function, before, theirs, ours] =
                [name, before, theirs, result.unwrap_or_default()].map(str::to_owned);
            rows.push(Row { verdict, function, before, theirs, ours });
        }
        Ok(())
    }
}
