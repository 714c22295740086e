//! Simplifies and cleans up what `llvm-stress` writes, and has LLVM verify the output.

use std::ops::Range;
use std::process::Command;

use anyhow::Result;
use irfold::{Options, Pass};
use rayon::prelude::*;

use super::shrink::shrink;
use super::{Failures, Fault, simplify, verify};
use crate::process::output;

/// Starting LLVM costs more than verifying a module, so this many are verified as one.
const BATCH: usize = 50;

/// The output and the number of instructions removed, if a second run leaves the output alone.
fn settled(options: &Options, text: &str) -> Result<(String, usize), Fault> {
    let (simplified, report) = simplify(options, text)?;
    match simplify(options, &simplified) {
        Ok((again, _)) if again == simplified => Ok((simplified, report.removed_instructions())),
        Ok(_) => Err(Fault::Unfinished),
        Err(Fault::Input(why)) => Err(Fault::Output(why)),
        Err(fault) => Err(fault),
    }
}

fn check(options: &Options, text: &str) -> Result<usize, Fault> {
    let (simplified, removed) = settled(options, text)?;
    verify(&simplified).map_err(|error| Fault::Rejected(error.to_string()))?;
    Ok(removed)
}

fn generate(&seed: &u64) -> Result<String> {
    let options = [format!("-seed={seed}"), format!("-size={}", 50 + seed % 8 * 50)];
    Ok(String::from_utf8(output(Command::new("llvm-stress-22").args(options))?)?)
}

/// Gives the number of instructions removed.
fn batch(options: &Options, seeds: &[u64], modules: &[String], failures: &Failures) -> usize {
    let check = |text: &str| check(options, text);
    if let Ok(removed) = check(&modules.concat()) {
        return removed;
    }
    let mut total = 0;
    for (seed, module) in seeds.iter().zip(modules) {
        match check(module) {
            Ok(removed) => total += removed,
            Err(fault) if failures.admit(&fault) => {
                let small = shrink(module.clone(), |text| {
                    check(text).is_err_and(|other| other.is_like(&fault)) && verify(text).is_ok()
                });
                failures.save(&format!("module-{seed}"), &fault, options, &small);
            }
            Err(_) => {}
        }
    }
    total
}

pub fn run(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    let seeds: Vec<_> = seeds.collect();
    let both = |seeds: &[u64]| {
        let modules: Vec<_> = seeds.iter().map(generate).collect::<Result<_>>()?;
        let choices = [Options::new(), Options::new().passes(Pass::ALL)];
        Ok(choices.map(|options| batch(&options, seeds, &modules, failures)))
    };
    let removed: Vec<_> = seeds.par_chunks(BATCH).map(both).collect::<Result<_>>()?;
    let [simplified, cleaned] = [0, 1].map(|at| removed.iter().map(|both| both[at]).sum::<usize>());
    let count = seeds.len();
    println!(
        "{count} llvm-stress modules, {simplified} instructions removed, {cleaned} by the clean-up"
    );
    Ok(())
}
