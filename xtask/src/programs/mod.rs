//! Checks that real programs survive: they behave the same when built from simplified or
//! cleaned IR, and what older and newer LLVM wrote comes out valid for it.

mod llvm23;
mod raw;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::conformance::instructions_after;
use crate::corpus;
use crate::process::output;
use crate::workspace;

/// A module of the corpus, and the files beside this one that drive it.
const PROGRAMS: [(&str, &str, &str); 2] =
    [("lua", "lua.c", "script.lua"), ("sqlite", "sqlite.c", "queries.sql")];

/// The least share of an older opt's removals.
const REMOVED: f64 = 0.9;

#[derive(clap::Args)]
pub struct Args {
    /// A folder as `cargo xtask bench` builds it [default: target/corpus, built on first use]
    corpus: Option<PathBuf>,
    /// The binary to test [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
    /// The clang of LLVM 23 [default: `clang-23` on PATH; if there is none, its checks are skipped]
    #[arg(long, value_name = "PROGRAM")]
    clang_23: Option<PathBuf>,
    /// Run only the checks of LLVM 23, which need no corpus
    #[arg(long, requires = "clang_23")]
    only_llvm_23: bool,
    /// Only build these from cleaned raw IR, which needs no corpus [default: all]
    #[arg(long, value_name = "PROGRAM", num_args = 0.., conflicts_with = "only_llvm_23")]
    only_raw: Option<Vec<raw::Program>>,
    /// Give irfold `--solve` for the programs that are run, which needs z3
    #[arg(long)]
    solve: bool,
}

pub fn run(args: Args) -> Result<()> {
    let irfold = workspace::irfold(args.irfold)?;
    let flags: &[&str] = if args.solve { &["--solve"] } else { &[] };
    let all = raw::Program::value_variants();
    if let Some(chosen) = &args.only_raw {
        return raw::run(&irfold, flags, if chosen.is_empty() { all } else { chosen });
    }
    let installed =
        || output(Command::new("clang-23").arg("--version")).ok().map(|_| "clang-23".into());
    match args.clang_23.or_else(installed) {
        Some(clang) => llvm23::run(&irfold, &clang)?,
        None => println!("LLVM 23: skipped, as there is no clang-23"),
    }
    if args.only_llvm_23 {
        return Ok(());
    }

    raw::run(&irfold, flags, all)?;

    let corpus = corpus::folder(args.corpus)?;
    let scratch = tempfile::tempdir()?;
    let simplified = scratch.path().join("simplified.ll");
    let simplify = |module: &Path, flags: &[&str]| {
        output(Command::new(&irfold).args(flags).arg(module).arg("-o").arg(&simplified))
    };

    for version in corpus::OLDER {
        let module = corpus.join(format!("older/lua-{version}.ll"));
        if !module.exists() {
            println!("LLVM {version}: skipped, as the corpus has no module from it");
            continue;
        }
        simplify(&module, &[])?;
        let opt = PathBuf::from(format!("opt-{version}"));
        let total = instructions_after(&opt, "verify", &module)?;
        let ours = total - instructions_after(&opt, "verify", &simplified)?;
        let theirs = total - instructions_after(&opt, "instsimplify", &module)?;
        println!(
            "LLVM {version}: valid, with {ours} instructions removed; its opt removes {theirs}"
        );
        ensure!(ours as f64 >= REMOVED * theirs as f64, "too few were removed");
    }

    let sources = workspace::root().join("xtask/src/programs");
    for (name, driver, script) in PROGRAMS {
        let module = corpus.join(format!("{name}.ll"));
        simplify(&module, flags)?;
        let behaviour = |module: &Path| {
            let program = scratch.path().join(name);
            let mut clang = Command::new("clang-22");
            output(
                clang
                    .args(["-O0", "-w"])
                    .arg(module)
                    .arg(sources.join(driver))
                    .args(["-lm", "-o"])
                    .arg(&program),
            )?;
            output(Command::new(program).arg(fs::read_to_string(sources.join(script))?))
        };
        let (before, after) = (behaviour(&module)?, behaviour(&simplified)?);
        ensure!(
            !before.is_empty() && before == after,
            "{name} prints something else once simplified"
        );
        println!("{name}: the same {} bytes of output", after.len());
    }
    Ok(())
}
