//! Seeded campaigns that look for miscompiles, invalid output and panics: see `docs/testing.md`.

mod csmith;
mod debug_info;
mod failures;
mod functions;
pub mod generate;
mod graph;
mod load;
mod modules;
mod passes;
mod shrink;
mod solve;

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace;
use csmith::Form;
use failures::{Failures, Fault, simplify, verify};

/// Optimised, with debug assertions and overflow checks.
const PROFILE: &str = "checked";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Campaign {
    /// Random functions, each run before and after
    Functions,
    /// The same, for functions that are all comparisons and counters
    Inequalities,
    /// Random functions with memory, each run before and after each pass
    Passes,
    /// The same, for functions whose blocks branch anywhere
    Tangles,
    /// Csmith's programs after inlining, whose checksums the simplifier must not change
    Csmith,
    /// Csmith's programs as the front end writes them, whose checksums the clean-up must not change
    RawCsmith,
    /// llvm-stress's modules, whose output must verify
    Modules,
}

#[derive(clap::Args)]
pub struct Args {
    /// The campaigns to run
    #[arg(default_values = ["functions", "inequalities", "passes", "tangles", "csmith", "raw-csmith", "modules"])]
    campaigns: Vec<Campaign>,
    /// How many inputs each gets [default: 200,000 functions, 50,000 for the other random functions,
    /// 1,000 programs, 2,000 modules]
    #[arg(long)]
    count: Option<u64>,
    /// Run a slice that takes about a minute
    #[arg(long)]
    quick: bool,
    /// The first input's seed; the others count up from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Give z3 the functions that have too many inputs to run
    #[arg(long)]
    prove: bool,
    /// Run the solver too, as `irfold --solve` does, on the random functions and Csmith's programs
    #[arg(long)]
    solve: bool,
    /// How many failures of each kind are shrunk and written to target/stress
    #[arg(long, default_value_t = 5)]
    keep: usize,
}

pub fn run(args: &Args) -> Result<()> {
    if !env::current_exe()?.parent().is_some_and(|folder| folder.ends_with(PROFILE)) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--package", "xtask", "--profile", PROFILE, "--"]);
        let status = cargo.args(env::args_os().skip(1)).current_dir(workspace::root()).status()?;
        ensure!(status.success(), "the campaigns did not run clean");
        return Ok(());
    }
    for campaign in &args.campaigns {
        let (full, quick) = match campaign {
            Campaign::Functions => (200_000, 10_000),
            Campaign::Inequalities | Campaign::Passes | Campaign::Tangles => (50_000, 2_000),
            Campaign::Csmith | Campaign::RawCsmith => (1_000, 15),
            Campaign::Modules => (2_000, 100),
        };
        let count = args.count.unwrap_or(if args.quick { quick } else { full });
        let seeds = args.seed..args.seed + count;
        let failures = Failures::new(workspace::target().join("stress"), args.keep)?;
        match campaign {
            Campaign::Functions if args.solve => solve::functions(seeds, &failures)?,
            Campaign::Functions => functions::run(seeds, args.prove, &failures)?,
            Campaign::Inequalities => functions::run_inequalities(seeds, args.prove, &failures)?,
            Campaign::Passes => passes::run(seeds, &failures)?,
            Campaign::Tangles => passes::run_tangles(seeds, &failures)?,
            Campaign::Csmith => csmith::run(seeds, Form::Inlined, args.solve, &failures)?,
            Campaign::RawCsmith => csmith::run(seeds, Form::Raw, args.solve, &failures)?,
            Campaign::Modules => modules::run(seeds, &failures)?,
        }
        failures.finish(count)?;
    }
    Ok(())
}
