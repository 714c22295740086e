//! Runs the prover over a folder of LLVM's tests: each function against what opt makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use irfold::{ConstantKind, Function, Module, Opcode, Options, Type, TypeKind, Value};
use irfold_prove::{Prover, Verdict};
use rayon::prelude::*;

use crate::conformance::{Opt, modules};

/// The functions that count are those that change. *Plain* ones use only integers, floats and
/// vectors of them, and call only target-independent intrinsics.
#[derive(clap::Args)]
pub struct Args {
    /// .ll files, or folders of them, such as LLVM's test/Transforms/InstSimplify
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Check irfold's output instead, where it differs from opt's, and fail on a refutation
    #[arg(long, conflicts_with = "flip")]
    ours: bool,
    /// Turn each `ret i1 true` in opt's output to false, and count the functions that this changes
    #[arg(long)]
    flip: bool,
    /// List the unknown functions as well as the refuted ones, and the time of each
    #[arg(long, short)]
    verbose: bool,
    #[arg(long, default_value = "opt-22")]
    opt: PathBuf,
}

/// Proved, refuted and unknown.
type Counts = [usize; 3];

pub fn run(args: &Args) -> Result<()> {
    Prover::start()?;
    let (opt, files) = (Opt::new(args.opt.clone())?, modules(&args.paths)?);
    let check = |prover: &mut Prover, path: &PathBuf| file(args, &opt, prover, path);
    let results: Vec<_> =
        files.iter().par_bridge().map_init(Prover::default, check).collect::<Result<_>>()?;
    let mut counts: BTreeMap<&str, Counts> = BTreeMap::new();
    for (is_plain, column) in results.into_iter().flatten() {
        counts.entry("all").or_default()[column] += 1;
        counts.entry("plain").or_default()[column] += usize::from(is_plain);
    }
    for (kind, &[proved, refuted, unknown]) in &counts {
        let total = proved + refuted + unknown;
        let share = |count: usize| 100.0 * count as f64 / total.max(1) as f64;
        println!(
            "{kind}: {total} functions: {proved} proved, {refuted} refuted ({:.1}%), {unknown} unknown; {:.1}% decided",
            share(refuted),
            share(proved + refuted)
        );
    }
    ensure!(
        !args.ours || counts.values().all(|counts| counts[1] == 0),
        "irfold's output is refuted"
    );
    Ok(())
}

/// For each function that counts: whether it is plain, and its column of [`Counts`].
fn file(args: &Args, opt: &Opt, prover: &mut Prover, path: &Path) -> Result<Vec<(bool, usize)>> {
    // Both sides are spelled by opt, so that a function which does not change compares equal.
    let Some(input) = opt.run(&[], None, &fs::read(path)?)? else { return Ok(Vec::new()) };
    let Some(theirs) = opt.run(&[], Some("-passes=instsimplify"), &input)? else {
        return Ok(Vec::new());
    };
    let mut output = Vec::new();
    if args.ours {
        Options::new().threads(1).run(&input, &mut output)?;
    } else if args.flip {
        output = String::from_utf8_lossy(&theirs).replace("ret i1 true", "ret i1 false").into();
    } else {
        output.clone_from(&theirs);
    }
    let (before, theirs, after) =
        (Module::parse(input)?, Module::parse(theirs)?, Module::parse(output)?);
    let mut rows = Vec::new();
    for old in before.functions() {
        let Some((theirs, new)) = theirs.function(old.name()).zip(after.function(old.name()))
        else {
            continue;
        };
        if code(new) == code(old) || (args.ours || args.flip) && code(new) == code(theirs) {
            continue;
        }
        let start = Instant::now();
        let verdict = prover.verify(old, new)?;
        let column = match verdict {
            Verdict::Proved => 0,
            Verdict::Refuted(_) => 1,
            _ => 2,
        };
        let (expected, seconds) = (usize::from(args.flip), start.elapsed().as_secs_f64());
        if column != expected && column != 2 {
            println!("{}: {old}: {verdict}", path.display());
        } else if args.verbose && (column == 2 || seconds > 1.0) {
            println!("{}: {old}: {verdict} ({seconds:.1} s)", path.display());
        }
        rows.push((is_plain(old), column));
    }
    Ok(rows)
}

/// The instructions, less the numbers of attribute groups and metadata.
fn code(function: Function<'_>) -> Vec<String> {
    let lines = function.instructions().map(|instruction| instruction.to_string());
    lines
        .map(|line| line.split(' ').filter(|word| !word.starts_with(['#', '!'])).collect())
        .collect()
}

fn is_plain(function: Function<'_>) -> bool {
    let is_number = |ty: Type<'_>| {
        matches!(ty.scalar().kind(), TypeKind::Void | TypeKind::Int(_) | TypeKind::Float(_))
    };
    let is_plain = |value: Value<'_>| match value.as_constant().map(|constant| constant.kind()) {
        Some(ConstantKind::MetadataString(_)) => true,
        Some(ConstantKind::Expression { .. }) => false,
        _ => is_number(value.ty()),
    };
    function.instructions().all(|instruction| {
        instruction.opcode() != Opcode::Call
            && is_number(instruction.ty())
            && instruction.operands().into_iter().all(is_plain)
    })
}
