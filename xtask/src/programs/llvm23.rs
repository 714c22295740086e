//! Checks LLVM 23's text: what clang-23 writes goes through irfold without a warning, is valid
//! afterwards, and behaves the same.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::output;
use crate::{corpus, workspace};

/// Has clang write the IR that its front end makes for an optimised build.
const FRONT_END: [&str; 7] =
    ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-w", "-g"];

/// Options under which `numbers.c` is only compiled. Each brings spellings of its own.
const TARGETS: [&str; 9] = [
    "--target=x86_64-linux-gnu -ffast-math -fdenormal-fp-math=preserve-sign,dynamic",
    "--target=x86_64-pc-windows-msvc -ffp-model=strict",
    "--target=aarch64-linux-gnu -fsanitize=address",
    "--target=arm64-apple-macos -falign-functions=32",
    "--target=powerpc64le-linux-gnu",
    "--target=riscv32-none-elf",
    "--target=wasm32",
    "--target=nvptx64-nvidia-cuda -nogpulib",
    "--target=amdgpu9.00-amd-amdhsa -nogpulib",
];

struct Tools<'a> {
    irfold: &'a Path,
    clang: &'a Path,
    scratch: &'a Path,
}

pub fn run(irfold: &Path, clang: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let tools = Tools { irfold, clang, scratch: scratch.path() };
    let sources = workspace::root().join("xtask/src/programs");
    let numbers = sources.join("numbers.c");

    for options in TARGETS {
        let [_, after] = tools.modules(&numbers, options)?;
        let target = options.split(' ').filter(|o| o.starts_with("--target") || *o == "-nogpulib");
        // An installed clang verifies a module only when asked to.
        let verify = ["-fverify-intermediate-code", "-w", "-S", "-emit-llvm", "-o", "-"];
        output(Command::new(clang).args(target).args(verify).arg(after))?;
    }
    println!("LLVM 23: valid for {} targets", TARGETS.len());

    corpus::fetch(scratch.path())?;
    let lua = corpus::lua_unit(scratch.path())?;
    let script = fs::read_to_string(sources.join("script.lua"))?;
    tools.compare("numbers", &numbers, None, "")?;
    tools.compare("lua", &lua, Some(&sources.join("lua.c")), &script)
}

impl Tools<'_> {
    /// The IR of `source`, before and after irfold.
    fn modules(&self, source: &Path, options: &str) -> Result<[PathBuf; 2]> {
        let [before, after] = ["before.ll", "after.ll"].map(|name| self.scratch.join(name));
        let mut clang = Command::new(self.clang);
        output(
            clang
                .args(FRONT_END)
                .args(options.split_whitespace())
                .arg(source)
                .arg("-o")
                .arg(&before),
        )?;
        let run = Command::new(self.irfold).arg(&before).arg("-o").arg(&after).output()?;
        let (said, source) = (String::from_utf8_lossy(&run.stderr), source.display());
        ensure!(
            run.status.success() && said.is_empty(),
            "on {source} {options}, irfold said:\n{said}"
        );
        ensure!(
            fs::read(&before)? != fs::read(&after)?,
            "nothing in {source} {options} was folded"
        );
        Ok([before, after])
    }

    /// Checks that a program prints the same once `source` has been through irfold.
    fn compare(
        &self,
        name: &str,
        source: &Path,
        driver: Option<&Path>,
        argument: &str,
    ) -> Result<()> {
        let behaviour = |module: &Path| {
            let program = self.scratch.join(name);
            let mut clang = Command::new(self.clang);
            clang.args(["-fverify-intermediate-code", "-O0", "-w"]).arg(module).args(driver);
            output(clang.args(["-lm", "-o"]).arg(&program))?;
            output(Command::new(program).arg(argument))
        };
        let [before, after] = self.modules(source, "")?;
        let (before, after) = (behaviour(&before)?, behaviour(&after)?);
        ensure!(
            !before.is_empty() && before == after,
            "{name} from clang-23 prints something else once simplified"
        );
        println!("LLVM 23: {name} prints the same {} bytes", after.len());
        Ok(())
    }
}
