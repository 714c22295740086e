//! Measures what cleaning up Lua's raw IR does to the rest of a build, beside what opt's passes do.

use std::path::{Path, PathBuf};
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
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The binary to run [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let (irfold, scratch) = (workspace::irfold(args.irfold)?, tempfile::tempdir()?);
    let raw = corpus::folder(args.corpus)?.join("raw/lua.ll");
    let [by_opt, by_irfold] = ["opt.ll", "irfold.ll"].map(|name| scratch.path().join(name));
    let passes = format!("-passes={CLEAN}");
    output(Command::new("opt-22").args(["-S", &passes]).arg(&raw).arg("-o").arg(&by_opt))?;
    output(Command::new(irfold).arg("--clean").arg(&raw).arg("-o").arg(&by_irfold))?;

    println!("| llc | IR | llc's time, s | Code, kB | Run time, s |\n|---|---|--:|--:|--:|");
    let mut expected = None;
    for level in ["-O0", "-O1"] {
        let mut rows = [("raw", &raw), ("after `opt`", &by_opt), ("after irfold", &by_irfold)]
            .map(|(name, module)| (name, module, Vec::new()));
        // The modules take turns, so that a noisy machine slows them all.
        for _ in 0..args.runs {
            for (name, module, builds) in &mut rows {
                let build = Build::measure(module, level, scratch.path())?;
                let expected = expected.get_or_insert_with(|| build.printed.clone());
                ensure!(build.printed == *expected, "Lua {name} prints something else");
                builds.push(build);
            }
        }
        for (name, _, builds) in rows {
            let compiling = median(builds.iter().map(|build| build.compile_seconds));
            let running = median(builds.iter().map(|build| build.run_seconds));
            let code = builds[0].code_bytes / 1e3;
            println!("| `{level}` | {name} | {compiling:.2} | {code:.0} | {running:.2} |");
        }
    }
    Ok(())
}

struct Build {
    compile_seconds: f64,
    code_bytes: f64,
    run_seconds: f64,
    printed: Vec<u8>,
}

impl Build {
    /// Compiles Lua's `module` at llc's `level`, and runs the workload.
    fn measure(module: &Path, level: &str, scratch: &Path) -> Result<Self> {
        let [object, program] = ["lua.o", "lua"].map(|name| scratch.join(name));
        let mut llc = Command::new("llc-22");
        llc.args([level, "-filetype=obj", "-relocation-model=pic"]);
        let compile_seconds = seconds(llc.arg(module).arg("-o").arg(&object))?;
        let driver = workspace::root().join("xtask/src/programs/lua.c");
        output(
            Command::new("clang-22").arg(driver).arg(&object).args(["-lm", "-o"]).arg(&program),
        )?;
        Ok(Self {
            compile_seconds,
            code_bytes: code_bytes(Command::new("llvm-size-22").arg("-A").arg(&object))?,
            printed: output(Command::new(&program).arg(WORKLOAD))?,
            run_seconds: seconds(Command::new(&program).arg(WORKLOAD))?,
        })
    }
}

fn code_bytes(size: &mut Command) -> Result<f64> {
    let sections = String::from_utf8(output(size)?)?;
    let bytes =
        sections.lines().find_map(|line| line.strip_prefix(".text ")?.split_whitespace().next());
    Ok(bytes.context("the object has no code")?.parse()?)
}
