//! Benchmarks, conformance checks, proofs and random testing: `cargo xtask --help`.
//!
//! Each task is one module with an `Args` and a `run`.

mod workspace;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Build the release binary and print its path
    Build,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Build => workspace::irfold(None).map(|path| println!("{}", path.display())),
    }
}
