//! Measures what cleaning up Lua's raw IR does to the rest of a build, beside what opt's passes do.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{CLEAN, median, seconds};
use crate::process::output;
use crate::{corpus, workspace};

const WORKLOAD: &str = include_str!("workload.lua");

/// Needs LLVM and clang 22.
#[derive(clap::Args)]
pub struct Args {
    /// A folder that has raw/lua.ll [default: target/corpus, built on first use]
    corpus: Option<PathBuf>,
    /// Take the median of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The binary to run [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let (irfold, scratch) = (workspace::irfold(args.irfold)?, tempfile::tempdir()?);
    let raw = corpus::folder(args.corpus)?.join("raw/lua.ll");
    let [by_opt, by_irfold, object, program] =
        ["opt.ll", "irfold.ll", "lua.o", "lua"].map(|name| scratch.path().join(name));
    let passes = format!("-passes={CLEAN}");
    output(Command::new("opt-22").args(["-S", &passes]).arg(&raw).arg("-o").arg(&by_opt))?;
    output(Command::new(irfold).arg("--clean").arg(&raw).arg("-o").arg(&by_irfold))?;

    let time = |command: &mut Command| -> Result<f64> {
        let runs = (0..args.runs).map(|_| seconds(command)).collect::<Result<Vec<_>>>()?;
        Ok(median(runs.into_iter()))
    };
    println!("| llc | IR | llc's time, s | Code, kB | Run time, s |\n|---|---|--:|--:|--:|");
    let mut expected = None;
    for level in ["-O0", "-O1"] {
        for (name, module) in
            [("raw", &raw), ("after `opt`", &by_opt), ("after irfold", &by_irfold)]
        {
            let mut llc = Command::new("llc-22");
            llc.args([level, "-filetype=obj", "-relocation-model=pic"]);
            let compiling = time(llc.arg(module).arg("-o").arg(&object))?;
            let driver = workspace::root().join("xtask/src/programs/lua.c");
            output(
                Command::new("clang-22").arg(driver).arg(&object).args(["-lm", "-o"]).arg(&program),
            )?;
            let printed = output(Command::new(&program).arg(WORKLOAD))?;
            ensure!(
                printed == *expected.get_or_insert(printed.clone()),
                "Lua {name} prints something else"
            );
            let running = time(Command::new(&program).arg(WORKLOAD))?;
            let code = code_bytes(Command::new("llvm-size-22").arg("-A").arg(&object))? / 1e3;
            println!("| `{level}` | {name} | {compiling:.2} | {code:.0} | {running:.2} |");
            fs::remove_file(&program)?;
        }
    }
    Ok(())
}

fn code_bytes(size: &mut Command) -> Result<f64> {
    let sections = String::from_utf8(output(size)?)?;
    let bytes =
        sections.lines().find_map(|line| line.strip_prefix(".text ")?.split_whitespace().next());
    Ok(bytes.context("the object has no code")?.parse()?)
}
