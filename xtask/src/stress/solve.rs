//! The campaigns with `--solve`.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use fastrand::Rng;
use irfold::Options;
use irfold_prove::{FoldFinder, ProvedFold, Prover};
use irfold_reference::refines;
use rayon::prelude::*;

use super::generate::{self, Inputs};
use super::{Failures, Fault, load::load, shrink::shrink, simplify};
use crate::workspace;

/// How many inputs a function is run on, if it has too many to try them all.
const SAMPLES: usize = 100;

static FINDER: LazyLock<FoldFinder> = LazyLock::new(FoldFinder::default);

thread_local! {
    static PROVER: RefCell<Prover> = RefCell::default();
}

/// `text` after the solver and then the passes of `options`, and how many folds the solver made.
pub fn solve(options: &Options, text: &str) -> Result<(String, usize), Fault> {
    let module = options.parse(text).map_err(|error| Fault::Input(error.to_string()))?;
    let mut count = 0;
    for function in module.functions() {
        let folds = PROVER.with_borrow_mut(|prover| FINDER.find_all(prover, function));
        let folds = folds.map_err(|error| Fault::Input(error.to_string()))?;
        count += ProvedFold::make_all(&folds).into_iter().filter(|&made| made).count();
    }
    Ok((simplify(options, &module.to_string())?.0, count))
}

/// The simplifier does not run first, so that the solver has more to find.
fn check(text: &str) -> Result<usize, Fault> {
    let (_, before) = load(text).map_err(|error| Fault::Input(error.to_string()))?;
    let (output, folds) = solve(&Options::new().check_only(true), text)?;
    if folds > 0 {
        let (_, after) = load(&output).map_err(|error| Fault::Output(error.to_string()))?;
        refines(&before, &after, SAMPLES).map_err(Fault::Miscompile)?;
    }
    Ok(folds)
}

/// Runs random functions before and after the solver alone.
pub fn functions(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    let rules: Vec<_> = workspace::rules()?.into_iter().map(|rule| rule.cases).collect();
    let count = seeds.end - seeds.start;
    let one = |seed| {
        let text = generate::module(Rng::with_seed(seed), Inputs::Few, &rules);
        check(&text).unwrap_or_else(|fault| {
            if failures.admit(&fault) {
                let small = shrink(text, |text| check(text).is_err_and(|own| own.is_like(&fault)));
                let (name, options) = (format!("solved-{seed}"), Options::new().check_only(true));
                failures.save(&name, &check(&small).err().unwrap_or(fault), &options, &small);
            }
            0
        })
    };
    let folds: usize = seeds.into_par_iter().map(one).sum();
    println!("{count} functions, in which the solver made {folds} folds");
    Ok(())
}
