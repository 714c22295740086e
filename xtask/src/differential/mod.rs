//! Compares random constant operations with `opt`.

mod operation;
mod pair;
mod value;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::operation::Operation;
use self::value::Random;
use crate::process::piped;
use crate::workspace;

/// Operations per module: enough to hide the tools' start-up.
const BATCH: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// How many operations to compare
    #[arg(long, default_value_t = 1_000_000)]
    count: usize,
    /// The seed of the operations
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// LLVM 22's opt
    #[arg(long, default_value = "opt-22")]
    opt: PathBuf,
    /// The binary to test [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
    /// Write the operations and their checked results to this file, as a test for tests/folds
    #[arg(long)]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Same,
    /// The same as opt's result in two steps, where its one step gives a wrong or invalid constant.
    SameInSteps,
    /// Lanes differ only where opt's is undef or poison, or is an equivalent `ppc_fp128`.
    Refines,
    /// Bits are not made an `x86_fp80`, since LLVM would read some back as others.
    KeptAsBits,
    Unexplained,
}

pub fn run(args: Args) -> Result<()> {
    let irfold = workspace::irfold(args.irfold)?;
    let mut random = Random(fastrand::Rng::with_seed(args.seed));
    let mut tally = BTreeMap::new();
    let mut recorded = Vec::new();
    // An even number of batches, so that the byte orders get equal shares.
    let batch = args.count.div_ceil(args.count.div_ceil(2 * BATCH).max(1) * 2).max(1);
    for (start, layout) in (0..args.count).step_by(batch).zip(["e", "E"].iter().cycle()) {
        let operations: Vec<_> =
            (start..args.count.min(start + batch)).map(|id| random.operation(id)).collect();
        let input = module(layout, &operations, |operation| Some(operation.text.clone()));
        let for_opt = module(layout, &operations, |operation| {
            operation.in_steps.clone().or_else(|| Some(operation.text.clone()))
        });
        let theirs = tool(&args.opt, "instsimplify", &for_opt)?;
        let output = tool(&irfold, "instsimplify", &input)?;
        // opt verifies irfold's output, and evens out its spelling.
        let ours = tool(&args.opt, "verify", &output)?;
        ensure!(stored(&ours).count() == operations.len(), "irfold lost a store");

        for ((operation, ours), theirs) in operations.iter().zip(stored(&ours)).zip(stored(&theirs))
        {
            let verdict = judge(operation, ours, theirs);
            let seen = tally.entry(verdict).or_insert(0);
            *seen += 1;
            if verdict >= Verdict::Refines
                && *seen <= if verdict == Verdict::Unexplained { 40 } else { 2 }
            {
                let Operation { global, text, .. } = operation;
                println!(
                    "{verdict:?} ({layout}): {global} {text}\n  opt:    {theirs}\n  irfold: {ours}"
                );
            }
        }
        if args.record.is_some() {
            let mut results = stored(&output);
            recorded.push(module(layout, &operations, |operation| {
                let result = &results.next()?[operation.ty.len() + 1..];
                let text = &operation.text;
                let rule =
                    if text.contains(" = load ") { "constant_memory" } else { "constant_fold" };
                (!result.contains('%')).then(|| format!("{text}  ; => {result} by {rule}"))
            }));
        }
    }
    println!("{} operations: {tally:?}", args.count);
    ensure!(!tally.contains_key(&Verdict::Unexplained), "some differences are unexplained");
    if let Some(path) = args.record {
        let command =
            format!("cargo xtask differential --count {} --seed {}", args.count, args.seed);
        let text = format!(
            "; Checked against opt and written by `{command} --record FILE`.\n{}",
            recorded.join("; ---\n")
        );
        std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// A module that stores the result of each operation for which `text` gives instructions.
fn module(
    layout: &str,
    operations: &[Operation],
    mut text: impl FnMut(&Operation) -> Option<String>,
) -> String {
    let mut module = format!("target datalayout = \"{layout}\"\n");
    for (index, chunk) in operations.chunks(100).enumerate() {
        let globals =
            chunk.iter().map(|operation| &*operation.global).filter(|global| !global.is_empty());
        module.extend(globals.flat_map(|global| [global, "\n"]));
        module += &format!("define void @f{index}(ptr %out) {{\n");
        for (operation, text) in chunk.iter().filter_map(|each| Some((each, text(each)?))) {
            module += &format!(
                "  {text}\n  store {} %v{}, ptr %out, align 1\n",
                operation.ty, operation.id
            );
        }
        module += "  ret void\n}\n";
    }
    module
}

fn tool(program: &Path, pass: &str, module: &str) -> Result<String> {
    piped(Command::new(program).arg("-S").arg(format!("-passes={pass}")), module)
}

/// Each stored value, with its type.
fn stored(module: &str) -> impl Iterator<Item = &str> {
    module
        .lines()
        .filter_map(|line| line.strip_prefix("  store ")?.strip_suffix(", ptr %out, align 1"))
}

fn judge(operation: &Operation, ours: &str, theirs: &str) -> Verdict {
    let [ours, theirs] = [ours, theirs].map(|stored| &stored[operation.ty.len() + 1..]);
    if ours == theirs {
        if operation.in_steps.is_some() { Verdict::SameInSteps } else { Verdict::Same }
    } else if !ours.contains('%') && refines(ours, theirs) {
        Verdict::Refines
    } else if ours.contains('%')
        && operation.ty.contains("x86_fp80")
        && [" = bitcast ", " = load "].iter().any(|kind| operation.text.contains(kind))
    {
        Verdict::KeptAsBits
    } else {
        Verdict::Unexplained
    }
}

fn refines(ours: &str, theirs: &str) -> bool {
    let (ours, theirs) = (lanes(ours), lanes(theirs));
    let mut pairs =
        ours.iter().cycle().zip(theirs.iter().cycle()).take(ours.len().max(theirs.len()));
    pairs.all(|(&ours, &theirs)| {
        ours == theirs
            || pair::canonical(ours).is_some_and(|ours| Some(ours) == pair::canonical(theirs))
            || theirs == "poison"
            || theirs == "undef" && ours != "poison"
    })
}

/// The lanes of a constant without their types; one alone if they are all alike.
fn lanes(constant: &str) -> Vec<&str> {
    let listed =
        constant.strip_prefix("splat ").unwrap_or(constant).trim_matches(['<', '>', '(', ')']);
    let values = listed.split(", ").filter_map(|lane| lane.split(' ').next_back());
    values
        .map(
            |lane| {
                if matches!(lane, "zeroinitializer" | "false" | "0.000000e+00") {
                    "0"
                } else {
                    lane
                }
            },
        )
        .collect()
}

#[cfg(test)]
mod tests {
    use super::refines;

    #[test]
    fn only_undefined_lanes_may_differ() {
        assert!(refines("zeroinitializer", "<i8 0, i8 undef>"));
        assert!(refines("<i8 undef, i8 3>", "poison"));
        assert!(!refines("poison", "undef"));
        assert!(!refines("<i8 1, i8 2>", "splat (i8 1)"));
    }
}
