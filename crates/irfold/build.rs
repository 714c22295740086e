//! Compiles `rules/*.rules` to the matcher.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

fn compile() -> Result<(), Box<dyn Error>> {
    let rules = irfold_rules::parse(&irfold_rules::read_folder(Path::new("rules"))?)?;
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(fs::write(folder.join("rules.rs"), irfold_rules::generate(&rules)?)?)
}

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=rules");
    match compile() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
