//! Simplifies what `llvm-stress` writes, and has LLVM verify the output.

use std::ops::Range;
use std::process::Command;

use anyhow::Result;
use irfold::Options;
use rayon::prelude::*;

use super::shrink::shrink;
use super::{Failures, Fault, simplify};
use crate::process::{output, piped};

/// Starting LLVM costs more than verifying a module, so this many are verified as one.
const BATCH: usize = 50;

fn verify(text: &str) -> Result<()> {
    piped(Command::new("llvm-as-22").arg("-disable-output"), text).map(drop)
}

/// The output and the number of instructions removed, if a second run leaves the output alone.
fn settled(text: &str) -> Result<(String, usize), Fault> {
    let (simplified, report) = simplify(&Options::new(), text)?;
    match simplify(&Options::new(), &simplified) {
        Ok((again, _)) if again == simplified => Ok((simplified, report.removed_instructions())),
        Ok(_) => Err(Fault::Unfinished),
        Err(Fault::Input(why)) => Err(Fault::Output(why)),
        Err(fault) => Err(fault),
    }
}

fn check(text: &str) -> Result<usize, Fault> {
    let (simplified, removed) = settled(text)?;
    verify(&simplified).map_err(|error| Fault::Output(error.to_string()))?;
    Ok(removed)
}

fn batch(seeds: &[u64], failures: &Failures) -> Result<usize> {
    let generate = |&seed: &u64| {
        let options = [format!("-seed={seed}"), format!("-size={}", 50 + seed % 8 * 50)];
        Ok(String::from_utf8(output(Command::new("llvm-stress-22").args(options))?)?)
    };
    let modules: Vec<_> = seeds.iter().map(generate).collect::<Result<_>>()?;
    if let Ok(removed) = check(&modules.concat()) {
        return Ok(removed);
    }
    let mut total = 0;
    for (seed, module) in seeds.iter().zip(modules) {
        match check(&module) {
            Ok(removed) => total += removed,
            Err(fault) if failures.admit(&fault) => {
                let small = shrink(module, |text| {
                    check(text).is_err_and(|other| other.is_like(&fault)) && verify(text).is_ok()
                });
                failures.save(&format!("module-{seed}"), &fault, &small);
            }
            Err(_) => {}
        }
    }
    Ok(total)
}

pub fn run(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    let seeds: Vec<_> = seeds.collect();
    let removed =
        seeds.par_chunks(BATCH).map(|seeds| batch(seeds, failures)).sum::<Result<usize>>()?;
    println!("{} llvm-stress modules, {removed} instructions removed", seeds.len());
    Ok(())
}
