//! Builds real IR from SQLite, Lua, zstd, nlohmann/json and regex-syntax.
//!
//! Each module is a front end's output after SROA and inlining, the stage at which a simplifier
//! has work to do, and `raw/` has that output as it was. It takes cargo, LLVM and clang 22, and nlohmann/json's headers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::output;
use crate::workspace;

const MANIFEST: &str = r#"
[package]
name = "corpus"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
libsqlite3-sys = "=0.41.0"
lua-src = "=551.1.1"
regex-syntax = "=0.8.12"
zstd-sys = "=2.2.1"
[workspace]
"#;

const JSON_PROGRAM: &str = r#"
#include <iostream>
#include <nlohmann/json.hpp>
#include <regex>
int main() {
  auto doc = nlohmann::json::parse(std::cin);
  auto copy = nlohmann::json::from_cbor(nlohmann::json::to_cbor(doc));
  std::cout << std::regex_replace(copy.flatten().dump(1), std::regex("[0-9]+"), "<$&>") << "\n";
}
"#;

pub const SQLITE: &str = "vendor/libsqlite3-sys/sqlite3/sqlite3.c";
const LUA: &str = "vendor/lua-src/lua-5.4.9";
const ZSTD: [&str; 2] = ["vendor/zstd-sys/zstd/lib/common", "vendor/zstd-sys/zstd/lib/decompress"];

/// The LLVM versions that `older/` has a part of Lua from, where they are installed.
pub const OLDER: [u32; 3] = [14, 15, 19];

/// `given`, or else `target/corpus`, which is built on first use.
pub fn folder(given: Option<PathBuf>) -> Result<PathBuf> {
    let built = workspace::target().join("corpus");
    if given.is_none() && !built.exists() {
        eprintln!("Building the corpus in {}", built.display());
        let (sources, out) = (tempfile::tempdir()?, tempfile::tempdir_in(workspace::target())?);
        Builder { sources: sources.path(), out: &out.path().canonicalize()? }.build()?;
        fs::rename(out.keep(), &built)?;
    }
    Ok(given.unwrap_or(built))
}

/// The files in `folder` that end in `.extension`, sorted.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension() == Some(extension.as_ref()));
    paths.sort();
    Ok(paths)
}

/// Puts the sources of the corpus in `folder`.
pub fn fetch(folder: &Path) -> Result<()> {
    Builder { sources: folder, out: folder }.fetch()
}

/// Joins the Lua that was fetched into `folder` in one C file, as its own `onelua.c` does.
pub fn lua_unit(folder: &Path) -> Result<PathBuf> {
    let include = |file: &PathBuf| format!("#include \"{}\"\n", file.display());
    let parts: String = files(&folder.join(LUA), "c")?.iter().map(include).collect();
    let unit = folder.join("lua.c");
    fs::write(
        &unit,
        format!("#define LUA_CORE\n#define LUA_LIB\n#define ltable_c\n#define lvm_c\n{parts}"),
    )?;
    Ok(unit)
}

struct Builder<'a> {
    sources: &'a Path,
    out: &'a Path,
}

impl Builder<'_> {
    fn fetch(&self) -> Result<()> {
        fs::write(self.sources.join("Cargo.toml"), MANIFEST)?;
        fs::write(self.sources.join("lib.rs"), "")?;
        output(&mut self.command(env!("CARGO"), "vendor --quiet vendor")).map(drop)
    }

    fn build(&self) -> Result<()> {
        self.fetch()?;
        fs::create_dir(self.out.join("raw"))?;
        for (name, flags) in [("sqlite", ""), ("sqlite-g", "-g")] {
            output(self.clang("clang-22", flags).args([SQLITE, "-o", "m.bc"]))?;
            self.stage(22, name)?;
        }
        self.link("lua", &[LUA])?;
        self.link("zstd", &ZSTD)?;
        fs::write(self.sources.join("json.cpp"), JSON_PROGRAM)?;
        output(&mut self.clang("clang++-22", "-std=c++20 json.cpp -o m.bc"))?;
        self.stage(22, "json-cpp")?;
        for (name, debug_info) in [("regex-rs", 0), ("regex-rs-g", 2)] {
            let arguments = format!(
                "--edition 2021 --crate-type lib --crate-name regex_syntax --cap-lints allow -O \
                 --cfg feature=\"std\" --cfg feature=\"unicode-gencat\" -C codegen-units=1 \
                 -C no-prepopulate-passes -C debuginfo={debug_info} --emit llvm-bc \
                 vendor/regex-syntax/src/lib.rs -o m.bc"
            );
            output(&mut self.command("rustc", &arguments))?;
            self.stage(22, name)?;
        }

        fs::create_dir(self.out.join("older"))?;
        fs::create_dir(self.out.join("raw/older"))?;
        let include = |name| format!("#include \"{LUA}/{name}.c\"\n");
        fs::write(
            self.sources.join("part.c"),
            ["lvm", "lstrlib", "lcode", "lobject"].map(include).concat(),
        )?;
        for version in OLDER {
            let clang = format!("clang-{version}");
            if output(&mut self.command(&clang, "--version")).is_ok() {
                output(&mut self.clang(&clang, "-g part.c -o m.bc"))?;
                self.stage(version, &format!("older/lua-{version}"))?;
            }
        }
        Ok(())
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.sources);
        command
    }

    fn clang(&self, program: &str, arguments: &str) -> Command {
        self.command(
            program,
            &format!("-O2 -Xclang -disable-llvm-passes -emit-llvm -c -w {arguments}"),
        )
    }

    fn link(&self, name: &str, folders: &[&str]) -> Result<()> {
        let mut link = self.command("llvm-link-22", "-o m.bc");
        for folder in folders {
            for source in files(&self.sources.join(folder), "c")? {
                let source = source.strip_prefix(self.sources)?;
                let bitcode = source.with_extension("bc");
                output(self.clang("clang-22", "-o").arg(&bitcode).arg(source))?;
                link.arg(bitcode);
            }
        }
        output(&mut link)?;
        self.stage(22, name)
    }

    /// Turns `m.bc` into a module of the corpus, and a raw one.
    fn stage(&self, version: u32, name: &str) -> Result<()> {
        let raw = self.out.join(format!("raw/{name}.ll"));
        output(self.command(&format!("opt-{version}"), "-S m.bc -o").arg(raw))?;
        let arguments = "-passes=function(sroa),cgscc(inline,function(sroa)) -S m.bc -o";
        let module = self.out.join(format!("{name}.ll"));
        output(self.command(&format!("opt-{version}"), arguments).arg(module)).map(drop)
    }
}
