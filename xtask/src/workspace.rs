//! Finds the workspace's folders, rules and binary.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::output;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

pub fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from)
}

/// The rules of the crate `irfold`.
pub fn rules() -> Result<Vec<irfold_rules::Rule>> {
    Ok(irfold_rules::parse(&irfold_rules::read_folder(&root().join("crates/irfold/rules"))?)?)
}

/// The `irfold` binary: `given`, or else a fresh release build.
pub fn irfold(given: Option<PathBuf>) -> Result<PathBuf> {
    if let Some(path) = given {
        return Ok(path);
    }
    let build = ["build", "--quiet", "--release", "--package", "irfold-cli"];
    output(Command::new(env!("CARGO")).args(build).current_dir(root()))?;
    Ok(target().join("release/irfold"))
}
