//! Runs the prover over a folder of LLVM's tests: each function against what opt makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use irfold::{ConstantKind, Function, Module, Opcode, Type, TypeKind, Value};
use irfold_prove::{Prover, Verdict};
use rayon::prelude::*;
use similar::TextDiff;

use crate::conformance::{Functions, Opt, SIMPLIFY, modules, targets};
use crate::process::filter;
use crate::workspace;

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
    /// The binary that `--ours` checks [default: a release build]
    #[arg(long, requires = "ours")]
    irfold: Option<PathBuf>,
    /// Turn each `ret i1 true` in opt's output to false, and count the functions that this changes
    #[arg(long)]
    flip: bool,
    /// List the unknown functions as well as the refuted ones, each with its change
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
    let irfold = args.ours.then(|| workspace::irfold(args.irfold.clone())).transpose()?;
    let checker = Checker { args, opt, irfold };
    let check = |prover: &mut Prover, path: &PathBuf| checker.file(prover, path);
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

struct Checker<'a> {
    args: &'a Args,
    opt: Opt,
    irfold: Option<PathBuf>,
}

impl Checker<'_> {
    /// For each function that counts: whether it is plain, and its column of [`Counts`].
    fn file(&self, prover: &mut Prover, path: &Path) -> Result<Vec<(bool, usize)>> {
        let (source, mut rows) = (fs::read(path)?, Vec::new());
        for flags in targets(&source) {
            // opt spells the input, so that a function which does not change compares equal.
            let input = self.opt.run(&flags, None, &source)?;
            if let Some((input, theirs)) =
                input.zip(self.opt.run(&flags, Some(SIMPLIFY), &source)?)
            {
                rows.extend(self.module(prover, path, input, &theirs)?);
            }
        }
        Ok(rows)
    }

    fn output(&self, path: &Path, input: &[u8], theirs: &[u8]) -> Result<Vec<u8>> {
        Ok(if let Some(irfold) = &self.irfold {
            let (status, output) = filter(&mut Command::new(irfold), input)?;
            ensure!(status == Some(0), "irfold fails on {}", path.display());
            // opt evens out the spelling.
            let respelled = self.opt.run(&[], None, &output)?;
            respelled.with_context(|| format!("opt rejects the output for {}", path.display()))?
        } else if self.args.flip {
            String::from_utf8_lossy(theirs).replace("ret i1 true", "ret i1 false").into()
        } else {
            theirs.to_vec()
        })
    }

    fn module(
        &self,
        prover: &mut Prover,
        path: &Path,
        input: Vec<u8>,
        theirs: &[u8],
    ) -> Result<Vec<(bool, usize)>> {
        let Args { ours, flip, verbose, .. } = *self.args;
        let output = self.output(path, &input, theirs)?;
        if output == input {
            return Ok(Vec::new());
        }
        let [old, theirs, new] = [&input, theirs, &output].map(Functions::of);
        let changed = old.iter().filter_map(|(name, old)| {
            let new = new.get(name)?;
            let counts = new != old && !((ours || flip) && theirs.get(name) == Some(new));
            counts.then_some((name, old, new))
        });
        let changed: Vec<_> = changed.collect();
        if changed.is_empty() {
            return Ok(Vec::new());
        }
        let (before, after) = (Module::parse(input)?, Module::parse(output)?);
        let mut rows = Vec::new();
        for (old, new) in before.functions().zip(after.functions()) {
            let spelled = old.to_string();
            let Some(&(_, old_text, new_text)) =
                changed.iter().find(|entry| spelled.strip_prefix('@') == Some(entry.0))
            else {
                continue;
            };
            let start = Instant::now();
            let verdict = prover.verify(old, new)?;
            let column = match verdict {
                Verdict::Proved => 0,
                Verdict::Refuted(_) => 1,
                _ => 2,
            };
            let (path, seconds) = (path.display(), start.elapsed().as_secs_f64());
            if column != usize::from(flip) && verbose {
                let diff = TextDiff::from_lines(old_text, new_text);
                let mut diff = diff.unified_diff();
                print!("{path}: {old}: {verdict} ({seconds:.1} s)\n{}", diff.context_radius(40));
            } else if column != usize::from(flip) && column != 2 {
                println!("{path}: {old}: {verdict}");
            }
            rows.push((is_plain(old), column));
        }
        Ok(rows)
    }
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
