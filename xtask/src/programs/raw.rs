//! Builds real programs from a front end's raw output, with and without the clean-up, and compares
//! what they print. The back end does not optimise, so it neither hides a fault nor takes long.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use regex::Regex;

use crate::process::output;
use crate::{corpus, workspace};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Program {
    Lua,
    Sqlite,
    /// C++ with exceptions and coroutines
    Coroutines,
    /// The unit tests of the Rust crate regex-syntax
    RegexTests,
}

/// The front end alone, with the attributes and lifetimes of an optimised build.
const FRONT_END: &str = "-O2 -Xclang -disable-llvm-passes -S -emit-llvm -w -o raw.ll";
const RUST_FRONT_END: &str = "--test --edition 2021 --crate-name regex_syntax --cap-lints allow -O \
    --cfg feature=\"std\" --cfg feature=\"unicode-gencat\" --cfg feature=\"unicode-case\" \
    --cfg feature=\"unicode-perl\" -C codegen-units=1 -C no-prepopulate-passes -C prefer-dynamic \
    --emit llvm-ir vendor/regex-syntax/src/lib.rs -o raw.ll";

/// How to make a program of `raw.ll`, and to run it.
struct Recipe {
    linked: Vec<PathBuf>,
    argument: String,
}

fn command(program: &str, arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
}

/// What a Rust test harness needs beside its own code.
fn rust_libraries(folder: &Path) -> Result<Vec<PathBuf>> {
    let printed =
        String::from_utf8(output(&mut command("rustc", "--print target-libdir", folder))?)?;
    let libraries = Path::new(printed.trim_end());
    let mut linked = vec![PathBuf::from(format!("-Wl,-rpath,{}", libraries.display()))];
    let names =
        [("test", "rlib"), ("getopts", "rlib"), ("std", "so"), ("compiler_builtins", "rlib")];
    for (name, extension) in names {
        let prefix = libraries.join(format!("lib{name}-")).display().to_string();
        let files = corpus::files(libraries, extension)?.into_iter();
        linked.extend(files.filter(|file| file.display().to_string().starts_with(&prefix)));
    }
    Ok(linked)
}

/// Writes `raw.ll` in `folder`.
fn front_end(program: Program, folder: &Path) -> Result<Recipe> {
    let own = workspace::root().join("xtask/src/programs");
    let clang = |options: &str, source: &Path| {
        output(command("clang-22", &format!("{FRONT_END} {options}"), folder).arg(source))
    };
    let driven = |driver: &str, script: &str| {
        let argument = fs::read_to_string(own.join(script))?;
        Ok(Recipe { linked: vec![own.join(driver), "-lm".into()], argument })
    };
    match program {
        Program::Lua => {
            clang("-g", &corpus::lua_unit(folder)?)?;
            driven("lua.c", "script.lua")
        }
        Program::Sqlite => {
            clang("", Path::new(corpus::SQLITE))?;
            driven("sqlite.c", "queries.sql")
        }
        Program::Coroutines => {
            clang("-g -std=c++20", &own.join("coroutines.cpp"))?;
            Ok(Recipe { linked: vec!["-lstdc++".into()], argument: String::new() })
        }
        Program::RegexTests => {
            output(&mut command("rustc", RUST_FRONT_END, folder))?;
            Ok(Recipe { linked: rust_libraries(folder)?, argument: "--test-threads=1".into() })
        }
    }
}

pub fn run(irfold: &Path, flags: &[&str], programs: &[Program]) -> Result<()> {
    let (scratch, duration) = (tempfile::tempdir()?, Regex::new(r"finished in \S+")?);
    let folder = scratch.path();
    corpus::fetch(folder)?;
    for &program in programs {
        let name = program
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default();
        let Recipe { linked, argument } = front_end(program, folder)?;
        let [raw, clean] = ["raw.ll", "clean.ll"].map(|name| folder.join(name));
        output(Command::new(irfold).arg("--clean").args(flags).arg(&raw).arg("-o").arg(&clean))?;
        let [before, after] = [fs::metadata(&raw)?.len(), fs::metadata(&clean)?.len()];
        ensure!(fs::read(&raw)? != fs::read(&clean)?, "nothing in {name} was cleaned up");

        // A clang that is not asked to verify a module does not, and none fails on bad debug info.
        output(&mut command(
            "llvm-as-22",
            "-disable-output -disable-auto-upgrade-debug-info clean.ll",
            folder,
        ))?;
        let behaviour = |module: &Path| -> Result<String> {
            output(command("clang-22", "-O0 -w -o program", folder).arg(module).args(&linked))?;
            let printed = output(Command::new(folder.join("program")).arg(&argument))?;
            Ok(duration.replace(&String::from_utf8_lossy(&printed), "").into())
        };
        let (expected, found) = (behaviour(&raw)?, behaviour(&clean)?);
        ensure!(
            !expected.is_empty() && expected == found,
            "{name} prints something else once cleaned up"
        );
        let lines = found.lines().count();
        println!(
            "{name}: the same {lines} lines of output, from {before} bytes of raw IR cleaned up to {after}"
        );
    }
    Ok(())
}
