//! Proves the rules in `crates/irfold/rules`.

use std::time::Instant;

use anyhow::{Result, ensure};
use irfold_prove::Prover;
use irfold_prove::rules::{self, Report, SCALARS, Shape};
use irfold_rules::Rule;
use rayon::prelude::*;

use crate::workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Prove only these rules, or the rules of these files (`shift` or `shift.rules`)
    names: Vec<String>,
    /// Leave out the widest types: integers past 16 bits and double
    #[arg(long)]
    quick: bool,
    /// Print each rule with its time, and the types at which it is unproved
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rules = workspace::rules()?;
    for name in &args.names {
        ensure!(
            rules.iter().any(|rule| is_named(rule, name)),
            "no rule or file is called `{name}`"
        );
    }
    rules
        .retain(|rule| args.names.is_empty() || args.names.iter().any(|name| is_named(rule, name)));
    let mut scalars = SCALARS.to_vec();
    scalars.retain(|&scalar| {
        !args.quick || scalar.bits() <= 16 || scalar == irfold_rules::Scalar::Float(32)
    });

    Prover::start()?;
    let prove = |prover: &mut Prover, rule: &Rule| {
        let start = Instant::now();
        let report = rules::prove(prover, rule, &scalars)?;
        if let Some(fault) = &report.fault {
            println!("{}:{}: {}: {fault}", rule.file, rule.line, rule.name);
        } else if args.verbose {
            let unproved = report.shapes.iter().filter(|shape| !shape.1);
            let unproved: String =
                unproved.map(|(shape, _)| format!(", unproved at {shape}")).collect();
            println!("{:6.2} s {}{unproved}", start.elapsed().as_secs_f64(), rule.name);
        }
        Ok(report)
    };
    let reports: Vec<_> =
        rules.iter().par_bridge().map_init(Prover::default, prove).collect::<Result<_>>()?;

    print_counts(&reports);
    let faulty = reports.iter().filter(|report| report.fault.is_some()).count();
    let cases: usize = rules.iter().map(|rule| rule.cases.len()).sum();
    println!("{} rules with {cases} cases; {faulty} rules failed", rules.len());
    ensure!(faulty == 0, "some rules are refuted or unproved");
    Ok(())
}

fn is_named(rule: &Rule, name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    rule.name == name || rule.file == file || rule.file.strip_suffix(".rules") == Some(file)
}

fn print_counts(reports: &[Report]) {
    println!("| Widest type | Rules proved | Out of resources |\n|---|--:|--:|");
    for shape in SCALARS.map(Shape::Scalar).into_iter().chain([
        Shape::FatPointer,
        Shape::Vector,
        Shape::Reals,
    ]) {
        let sound = reports.iter().filter(|report| report.fault.is_none());
        let count = |proved| {
            sound.clone().filter(|report| report.shapes.contains(&(shape, proved))).count()
        };
        if count(true) + count(false) > 0 {
            println!("| {shape} | {} | {} |", count(true), count(false));
        }
    }
}
