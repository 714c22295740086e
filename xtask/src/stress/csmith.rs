//! Runs Csmith's programs before and after irfold, and compares their checksums.

use std::ops::Range;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use irfold::{Options, Pass};
use rayon::prelude::*;

use super::{Failures, Fault, simplify, solve::solve, verify};
use crate::process::{filter_within, output, piped};

const SHAPE: &str = "--max-funcs 4 --max-block-depth 4 --max-array-dim 2 --max-array-len-per-dim 4 \
    --no-argc --concise";
/// The front end alone, with the attributes and lifetimes of an optimised build.
const FRONT_END: &str = "-O1 -Xclang -disable-llvm-passes -w -S -emit-llvm -I/usr/include/csmith";
/// Puts values in registers and calls in line, and leaves the folding to irfold.
const PASSES: &str = "-passes=function(sroa),cgscc(inline),function(sroa)";
/// Nearly all of Csmith's programs end at once or never. This includes compiling.
const PATIENCE: Duration = Duration::from_secs(1);

/// The form in which irfold gets each program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// After [`PASSES`], to be simplified.
    Inlined,
    /// As the front end wrote it, to be cleaned up. One in four has debug info.
    Raw,
}

/// What `module` prints, unless it fails or runs for longer than `patience`.
fn behaviour(module: &str, patience: Duration) -> Result<Option<String>> {
    let mut lli = Command::new("lli-22");
    lli.args(["-O0", "-jit-kind=mcjit"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let (status, printed) = filter_within(patience, &mut lli, module.as_bytes())?;
    Ok((status == Some(0)).then(|| String::from_utf8_lossy(&printed).trim_end().into()))
}

/// The function in which a fold first changes the behaviour, and how many folds that takes.
fn culprit(options: &Options, module: &str, expected: &str) -> Result<(String, usize)> {
    let run =
        |options: Options| simplify(&options, module).map_err(|fault| anyhow::anyhow!("{fault}"));
    let (_, report) = run(options.clone().explain(true))?;
    let (mut good, mut bad) = (0, report.folds().len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        let (partly, _) = run(options.clone().fuel(middle as u64))?;
        let same = behaviour(&partly, 10 * PATIENCE)?.as_deref() == Some(expected);
        *(if same { &mut good } else { &mut bad }) = middle;
    }
    let Some(fold) = report.folds().get(good) else { return Ok((module.into(), 0)) };
    let name = fold.function().trim_start_matches('@');
    let mut extract = Command::new("llvm-extract-22");
    let function = piped(extract.args(["-S", "-func", name]), module)?;
    let earlier = report.folds()[..bad].iter().filter(|other| other.function() == fold.function());
    Ok((function, earlier.count()))
}

#[derive(Default)]
struct Changes {
    removed_instructions: usize,
    solver_folds: usize,
}

/// How many folds the solver makes in `simplified`, unless that then fails to print `expected`.
fn check_solver(options: &Options, simplified: &str, expected: &str) -> Result<usize, Fault> {
    let (solved, folds) = solve(options, simplified)?;
    verify(&solved).map_err(|error| Fault::Rejected(error.to_string()))?;
    match behaviour(&solved, 10 * PATIENCE).map_err(|error| Fault::Input(error.to_string()))? {
        Some(found) if found == expected => Ok(folds),
        found => Err(Fault::Miscompile(format!("the solver turns `{expected}` into {found:?}"))),
    }
}

/// What was changed, unless the program does not end.
fn check(seed: u64, form: Form, solves: bool, failures: &Failures) -> Result<Option<Changes>> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let tool = |name: &str, options: &str, files: &str| {
        let arguments = options.split(' ').chain(files.split(' '));
        output(Command::new(name).args(arguments).current_dir(folder))
    };
    tool("csmith", SHAPE, &format!("--seed {seed} -o program.c"))?;
    let (module, options) = if form == Form::Raw {
        let debug = if seed.is_multiple_of(4) { "-g" } else { "-g0" };
        (
            tool("clang-22", FRONT_END, &format!("{debug} program.c -o -"))?,
            Options::new().passes(Pass::ALL),
        )
    } else {
        tool("clang-22", FRONT_END, "program.c -o program.ll")?;
        (tool("opt-22", PASSES, "-S program.ll")?, Options::new())
    };
    let module = String::from_utf8(module)?;
    let Some(expected) = behaviour(&module, PATIENCE)? else { return Ok(None) };
    ensure!(expected.starts_with("checksum"), "program {seed} gives `{expected}`");

    let (fault, saved) = match simplify(&options, &module) {
        Err(fault) => (fault, module),
        Ok((simplified, _)) if let Err(error) = verify(&simplified) => {
            (Fault::Rejected(error.to_string()), module)
        }
        Ok((simplified, report)) => match behaviour(&simplified, 10 * PATIENCE)? {
            Some(found) if found == expected => {
                let removed_instructions = report.removed_instructions();
                match if solves { check_solver(&options, &simplified, &expected) } else { Ok(0) } {
                    Ok(solver_folds) => {
                        return Ok(Some(Changes { removed_instructions, solver_folds }));
                    }
                    Err(fault) => (fault, simplified),
                }
            }
            found => {
                let (function, fold) = culprit(&options, &module, &expected)?;
                let found = found.as_deref().unwrap_or("a crash or an endless run");
                (
                    Fault::Miscompile(format!("`{expected}` becomes `{found}` at fold {fold}")),
                    function,
                )
            }
        },
    };
    if failures.admit(&fault) {
        failures.save(&format!("program-{seed}"), &fault, &options, &saved);
    }
    Ok(Some(Changes::default()))
}

/// Takes further seeds in place of those whose programs do not end.
pub fn run(seeds: Range<u64>, form: Form, solves: bool, failures: &Failures) -> Result<()> {
    let (count, mut pending) = (seeds.end - seeds.start, seeds.clone());
    let (mut removed, mut solved) = (0, 0);
    while !pending.is_empty() {
        let results =
            pending.clone().into_par_iter().map(|seed| check(seed, form, solves, failures));
        let results: Vec<_> = results.collect::<Result<_>>()?;
        for changes in results.iter().flatten() {
            removed += changes.removed_instructions;
            solved += changes.solver_folds;
        }
        let endless = results.iter().filter(|result| result.is_none()).count();
        pending = pending.end..pending.end + endless as u64;
        ensure!(pending.end - seeds.end <= count + 10, "lli runs too few of the programs");
    }
    let skipped = pending.end - seeds.end;
    println!("{count} Csmith programs, {removed} instructions removed; {skipped} more did not end");
    if solves {
        println!("the solver made {solved} more folds");
    }
    Ok(())
}
