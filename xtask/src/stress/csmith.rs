//! Runs Csmith's programs before and after simplifying, and compares their checksums.

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use irfold::Options;
use rayon::prelude::*;
use wait_timeout::ChildExt;

use super::{Failures, Fault, simplify};
use crate::workspace::output;

const SHAPE: &str = "--max-funcs 4 --max-block-depth 4 --max-array-dim 2 --max-array-len-per-dim 4 \
    --no-argc --concise";
/// The front end alone, with the attributes and lifetimes of an optimised build.
const FRONT_END: &str = "-O1 -Xclang -disable-llvm-passes -w -S -emit-llvm -I/usr/include/csmith";
/// Puts values in registers and calls in line, and leaves the folding to irfold.
const PASSES: &str = "-passes=function(sroa),cgscc(inline),function(sroa)";
/// Nearly all of Csmith's programs end at once or never. This includes compiling.
const PATIENCE: Duration = Duration::from_secs(1);

/// What `module` prints and how it exits, unless it runs for longer than `patience`.
fn behaviour(module: &str, folder: &Path, patience: Duration) -> Result<Option<String>> {
    let (path, printed) = (folder.join("run.ll"), folder.join("printed"));
    fs::write(&path, module)?;
    let mut lli = Command::new("lli-22");
    lli.args(["-O0", "-jit-kind=mcjit"]).arg(path).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let mut child = lli.stdout(File::create(&printed)?).stderr(Stdio::null()).spawn()?;
    let Some(status) = child.wait_timeout(patience)? else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    Ok(Some(format!("{} ({status})", fs::read_to_string(printed)?.trim_end())))
}

/// The function in which a fold first changes the behaviour, and how many folds that takes.
fn culprit(module: &str, expected: &str, folder: &Path) -> Result<(String, usize)> {
    let run =
        |options: Options| simplify(&options, module).map_err(|fault| anyhow::anyhow!("{fault}"));
    let (_, report) = run(Options::new().explain(true))?;
    let (mut good, mut bad) = (0, report.folds().len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        let (partly, _) = run(Options::new().fuel(middle as u64))?;
        let same = behaviour(&partly, folder, 10 * PATIENCE)?.as_deref() == Some(expected);
        *(if same { &mut good } else { &mut bad }) = middle;
    }
    let Some(fold) = report.folds().get(good) else { return Ok((module.into(), 0)) };
    let name = fold.function().trim_start_matches('@');
    let mut extract = Command::new("llvm-extract-22");
    let function = output(extract.args(["-S", "-func", name]).arg(folder.join("before.ll")))?;
    let earlier = report.folds()[..bad].iter().filter(|other| other.function() == fold.function());
    Ok((String::from_utf8(function)?, earlier.count()))
}

/// How many instructions were removed, unless the program does not end.
fn check(seed: u64, failures: &Failures) -> Result<Option<usize>> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let tool = |name: &str, options: &str, files: &str| {
        let arguments = options.split(' ').chain(files.split(' '));
        output(Command::new(name).args(arguments).current_dir(folder))
    };
    tool("csmith", SHAPE, &format!("--seed {seed} -o program.c"))?;
    tool("clang-22", FRONT_END, "program.c -o program.ll")?;
    tool("opt-22", PASSES, "-S program.ll -o before.ll")?;
    let module = fs::read_to_string(folder.join("before.ll"))?;
    let Some(expected) = behaviour(&module, folder, PATIENCE)? else { return Ok(None) };
    anyhow::ensure!(expected.starts_with("checksum"), "program {seed} gives `{expected}`");

    let (fault, saved) = match simplify(&Options::new(), &module) {
        Err(fault) => (fault, module),
        Ok((simplified, report)) => match behaviour(&simplified, folder, 10 * PATIENCE)? {
            Some(found) if found == expected => return Ok(Some(report.removed_instructions())),
            found => {
                let (function, fold) = culprit(&module, &expected, folder)?;
                let found = found.as_deref().unwrap_or("an endless run");
                (
                    Fault::Miscompile(format!("`{expected}` becomes `{found}` at fold {fold}")),
                    function,
                )
            }
        },
    };
    if failures.admit(&fault) {
        failures.save(&format!("program-{seed}"), &fault, &saved);
    }
    Ok(Some(0))
}

/// Takes further seeds in place of those whose programs do not end.
pub fn run(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    let (count, mut pending) = (seeds.end - seeds.start, seeds.clone());
    let mut removed = 0;
    while !pending.is_empty() {
        let results = pending.clone().into_par_iter().map(|seed| check(seed, failures));
        let results: Vec<_> = results.collect::<Result<_>>()?;
        removed += results.iter().flatten().sum::<usize>();
        let endless = results.iter().filter(|result| result.is_none()).count();
        pending = pending.end..pending.end + endless as u64;
    }
    let skipped = pending.end - seeds.end;
    println!("{count} Csmith programs, {removed} instructions removed; {skipped} more did not end");
    Ok(())
}
