//! Simplifies random functions, and runs each before and after.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::process::Command;

use anyhow::{Result, anyhow};
use fastrand::Rng;
use irfold::{Module, Options};
use irfold_prove::{Prover, Verdict};
use rayon::prelude::*;

use super::interpret::{Coverage, Program, refines};
use super::{Failures, Fault, generate, shrink::shrink, simplify};
use crate::workspace;

#[derive(Default)]
struct Tally {
    unchanged: usize,
    /// By [`Coverage`].
    run: [usize; 3],
    proved: usize,
    folds: usize,
    fired: BTreeSet<String>,
}

impl Tally {
    fn decided(&self) -> usize {
        self.run[Coverage::Exhaustive as usize] + self.run[Coverage::Sampled as usize]
    }

    fn add(mut self, other: Self) -> Self {
        self.unchanged += other.unchanged;
        self.run = [0, 1, 2].map(|index| self.run[index] + other.run[index]);
        self.proved += other.proved;
        self.folds += other.folds;
        self.fired.extend(other.fired);
        self
    }
}

fn load(text: &str) -> Result<(Module, Program)> {
    let module = Module::parse(text)?;
    let program = Program::new(module.functions().next().ok_or(anyhow!("no function"))?)?;
    Ok((module, program))
}

fn check(text: &str, prover: Option<&mut Prover>, tally: &mut Tally) -> Result<(), Fault> {
    let (old, before) = load(text).map_err(|error| Fault::Input(error.to_string()))?;
    let (output, report) = simplify(&Options::new(), text)?;
    if output == text {
        tally.unchanged += 1;
        return Ok(());
    }
    for (name, count) in report.rule_counts() {
        tally.folds += count;
        if !tally.fired.contains(name) {
            tally.fired.insert(name.into());
        }
    }
    let (new, after) = load(&output).map_err(|error| Fault::Output(error.to_string()))?;
    let coverage =
        refines(&before, &after).map_err(|found| Fault::Miscompile(found.description))?;
    tally.run[coverage as usize] += 1;
    if let Some(prover) = prover.filter(|_| coverage != Coverage::Exhaustive)
        && let Some((old, new)) = old.functions().zip(new.functions()).next()
    {
        match prover.verify(old, new).map_err(|error| Fault::Input(error.to_string()))? {
            Verdict::Proved => tally.proved += 1,
            Verdict::Refuted(inputs) => return Err(Fault::Miscompile(inputs.to_string())),
            _ => {}
        }
    }
    if simplify(&Options::new(), &output)?.0 != output {
        return Err(Fault::Unfinished);
    }
    Ok(())
}

/// Tells a miscompile of irfold's own from one that it makes in order to match `opt`.
fn blame(small: &str, why: String) -> Fault {
    let opt_is_wrong = || -> Result<bool> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, small)?;
        let mut opt = Command::new("opt-22");
        let output = workspace::output(opt.args(["-S", "-passes=instsimplify"]).arg(file.path()))?;
        Ok(refines(&load(small)?.1, &load(&String::from_utf8(output)?)?.1)
            .is_err_and(|found| found.open))
    };
    if opt_is_wrong().unwrap_or(false) { Fault::SharedWithOpt(why) } else { Fault::Miscompile(why) }
}

/// With `prove`, what could not be run on all its inputs also goes to the prover.
pub fn run(seeds: Range<u64>, prove: bool, failures: &Failures) -> Result<()> {
    let sources = irfold_rules::read_folder(&workspace::root().join("crates/irfold/rules"))?;
    let rules = irfold_rules::parse(&sources).map_err(|error| anyhow!("{error}"))?;
    let rules: Vec<_> = rules.into_iter().map(|rule| rule.cases).collect();
    if prove {
        Prover::start()?;
    }
    let start = || (Tally::default(), prove.then(Prover::default));
    let one = |(mut tally, mut prover): (Tally, Option<Prover>), seed| {
        let mut fault = |text: &str, tally: &mut Tally| check(text, prover.as_mut(), tally).err();
        // A function that does not change, or that shows nothing when run, is not counted.
        let (mut rng, decided) = (Rng::with_seed(seed), tally.decided());
        let (text, found) = loop {
            let text = generate::module(rng.fork(), &rules);
            let found = fault(&text, &mut tally);
            if found.is_some() || tally.decided() > decided {
                break (text, found);
            }
        };
        // Whether opt shares a miscompile shows only once it is shrunk.
        if let Some(found) = found
            && (matches!(found, Fault::Miscompile(_)) || failures.admit(&found))
        {
            let small = shrink(text, |text| {
                fault(text, &mut Tally::default()).is_some_and(|other| other.is_like(&found))
            });
            let (admitted, found) = match fault(&small, &mut Tally::default()).unwrap_or(found) {
                Fault::Miscompile(why) => {
                    let found = blame(&small, why);
                    (failures.admit(&found), found)
                }
                found => (true, found),
            };
            if admitted {
                failures.save(&format!("function-{seed}"), &found, &small);
            }
        }
        (tally, prover)
    };
    let count = seeds.end - seeds.start;
    let tallies = seeds.into_par_iter().fold(start, one).map(|(tally, _)| tally);
    let Tally { unchanged, run: [exhaustive, sampled, undecided], proved, folds, fired } =
        tallies.reduce(Tally::default, Tally::add);
    println!(
        "{count} functions: {exhaustive} run on every input, {sampled} on a sample; \
         also {undecided} undecided and {unchanged} unchanged; {folds} folds"
    );
    if prove {
        println!("of those sampled or undecided, {proved} proved");
    }
    let idle: Vec<_> =
        irfold::rules().map(|rule| rule.name()).filter(|&name| !fired.contains(name)).collect();
    println!("{} rules and mechanisms fired; these never did: {}", fired.len(), idle.join(" "));
    Ok(())
}
