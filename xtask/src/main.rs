//! Benchmarks, conformance checks, proofs and random testing: `cargo xtask --help`.
//!
//! Each task is one module with an `Args` and a `run`.

mod differential;
mod libm;
mod workspace;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Compare random constant operations with opt
    Differential(differential::Args),
    /// Compare the math library and float arithmetic with MPFR
    Libm(libm::Args),
    /// Build the release binary and print its path
    Build,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Differential(args) => differential::run(args),
        Task::Libm(args) => libm::run(args),
        Task::Build => workspace::irfold(None).map(|path| println!("{}", path.display())),
    }
}
