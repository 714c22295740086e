//! Benchmarks, conformance checks, proofs and random testing: `cargo xtask --help`.
//!
//! Each task is one module with an `Args` and a `run`.

mod bench;
mod conformance;
mod corpus;
mod differential;
mod edits;
mod growth;
mod libm;
mod mine;
mod process;
mod programs;
mod prove;
mod seeds;
mod stress;
mod verify;
mod workspace;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Task {
    /// Compare random constant operations with opt
    Differential(differential::Args),
    /// Measure speed, memory and removed instructions against opt
    Bench(bench::Args),
    /// Measure what the clean-up does to llc's time, and to Lua's size and speed
    Effect(bench::effect::Args),
    /// Compare the results with opt's, function by function
    Conformance(conformance::Args),
    /// Run real programs built from irfold's output, and check the output for other releases of LLVM
    Programs(programs::Args),
    /// Make random edits and builder calls, whose results opt must verify
    Edits(edits::Args),
    /// Measure how time grows on inputs that invite quadratic work
    Growth(growth::Args),
    /// Compare the math library and float arithmetic with MPFR
    Libm(libm::Args),
    /// List what the solver folds and the simplifier misses, by shape
    Mine(mine::Args),
    /// Prove the rules with z3
    Prove(prove::Args),
    /// Write small modules for the fuzzer to start from
    Seeds(seeds::Args),
    /// Look for miscompiles in random functions and programs
    Stress(stress::Args),
    /// Prove opt's or irfold's output on LLVM's tests against the input
    Verify(verify::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Differential(args) => differential::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Effect(args) => bench::effect::run(args),
        Task::Conformance(args) => conformance::run(args),
        Task::Programs(args) => programs::run(args),
        Task::Growth(args) => growth::run(args),
        Task::Libm(args) => libm::run(args),
        Task::Edits(args) => edits::run(&args),
        Task::Verify(args) => verify::run(&args),
        Task::Mine(args) => mine::run(&args),
        Task::Prove(args) => prove::run(&args),
        Task::Seeds(args) => seeds::run(&args),
        Task::Stress(args) => stress::run(&args),
    }
}
