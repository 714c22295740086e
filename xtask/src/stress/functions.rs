//! Simplifies random functions, and runs each before and after.

use std::collections::BTreeMap;
use std::mem::replace;
use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use irfold::{Options, Pass};
use irfold_prove::{Prover, Verdict};
use irfold_reference::{Coverage, refines};
use rayon::prelude::*;

use super::generate::{self, Inputs};
use super::{Failures, Fault, load::load, shrink::shrink, simplify};
use crate::workspace;

/// How many inputs a function is run on, if it has too many to try them all.
const SAMPLES: usize = 100;

#[derive(Default)]
struct Tally {
    exhaustive: usize,
    proved: usize,
    sampled: usize,
    undecided: usize,
    unchanged: usize,
    fired: BTreeMap<String, usize>,
}

impl Tally {
    /// The functions that count towards a campaign's size.
    fn checked(&self) -> usize {
        self.exhaustive + self.proved
    }

    fn add(mut self, other: Self) -> Self {
        self.exhaustive += other.exhaustive;
        self.proved += other.proved;
        self.sampled += other.sampled;
        self.undecided += other.undecided;
        self.unchanged += other.unchanged;
        for (name, count) in other.fired {
            *self.fired.entry(name).or_default() += count;
        }
        self
    }
}

fn check(text: &str, prover: Option<&mut Prover>, tally: &mut Tally) -> Result<(), Fault> {
    let (old, before) = load(text).map_err(|error| Fault::Input(error.to_string()))?;
    let (output, report) = simplify(&Options::new(), text)?;
    let is_same = simplify(&Options::new().without_shortcuts(), text)?.0 == output;
    // This is tolerated now and then, so it must hide no other fault.
    let verdict = if is_same { Ok(()) } else { Err(Fault::Shortcut) };
    if output == text {
        tally.unchanged += 1;
        return verdict;
    }
    for (name, count) in report.rule_counts() {
        *tally.fired.entry(name.into()).or_default() += count;
    }
    let (new, after) = load(&output).map_err(|error| Fault::Output(error.to_string()))?;
    let coverage = refines(&before, &after, SAMPLES).map_err(Fault::Miscompile)?;
    let mut is_proved = false;
    if let Some(prover) = prover.filter(|_| coverage != Coverage::Exhaustive)
        && let Some((old, new)) = old.functions().zip(new.functions()).next()
    {
        match prover.verify(old, new).map_err(|error| Fault::Input(error.to_string()))? {
            Verdict::Refuted(inputs) => return Err(Fault::Miscompile(inputs.to_string())),
            verdict => is_proved = matches!(verdict, Verdict::Proved),
        }
    }
    *match coverage {
        Coverage::Exhaustive => &mut tally.exhaustive,
        _ if is_proved => &mut tally.proved,
        Coverage::Sampled => &mut tally.sampled,
        Coverage::Undecided => &mut tally.undecided,
    } += 1;
    if simplify(&Options::new(), &output)?.0 != output {
        return Err(Fault::Unfinished);
    }
    verdict
}

/// Counts `found`, and shrinks and saves it if it is among the first of its kind.
fn record(
    seed: u64,
    text: String,
    found: Fault,
    mut prover: Option<&mut Prover>,
    failures: &Failures,
) {
    if failures.admit(&found) {
        let mut fault =
            |text: &str| check(text, prover.as_deref_mut(), &mut Tally::default()).err();
        let small = shrink(text, |text| fault(text).is_some_and(|other| other.is_like(&found)));
        failures.save(
            &format!("function-{seed}"),
            &fault(&small).unwrap_or(found),
            &Options::new(),
            &small,
        );
    }
}

/// Each seed gives functions until one that changes is checked in full, or one fails. The
/// first of them may have any inputs. With `prove`, what could not be run on all
/// its inputs goes to the prover.
pub fn run(seeds: Range<u64>, prove: bool, failures: &Failures) -> Result<()> {
    let rules: Vec<_> = workspace::rules()?.into_iter().map(|rule| rule.cases).collect();
    let fired =
        run_on(|rng, inputs| generate::module(rng, inputs, &rules), seeds, prove, failures)?;
    let idle: Vec<_> = irfold::rules()
        .filter(|rule| Pass::from_name(rule.topic()).is_none())
        .map(|rule| rule.name())
        .filter(|&name| !fired.contains_key(name))
        .collect();
    println!("{} rules and mechanisms fired; these never did: {}", fired.len(), idle.join(" "));
    Ok(())
}

/// As [`run`], on functions that are all comparisons and counters.
pub fn run_inequalities(seeds: Range<u64>, prove: bool, failures: &Failures) -> Result<()> {
    let fired = run_on(|rng, _| generate::inequalities::module(rng), seeds, prove, failures)?;
    println!("{} folds by proved_inequality", fired.get("proved_inequality").unwrap_or(&0));
    Ok(())
}

/// Gives how often each rule fired.
fn run_on(
    generate: impl Fn(Rng, Inputs) -> String + Sync,
    seeds: Range<u64>,
    prove: bool,
    failures: &Failures,
) -> Result<BTreeMap<String, usize>> {
    if prove {
        Prover::start()?;
    }
    let start = || (Tally::default(), prove.then(Prover::default));
    let one = |(mut tally, mut prover): (Tally, Option<Prover>), seed| {
        let (mut rng, checked) = (Rng::with_seed(seed), tally.checked());
        let mut inputs = Inputs::Any;
        while tally.checked() == checked {
            let text = generate(rng.fork(), replace(&mut inputs, Inputs::Few));
            if let Err(found) = check(&text, prover.as_mut(), &mut tally) {
                let is_missed_fold = matches!(found, Fault::Unfinished);
                record(seed, text, found, prover.as_mut(), failures);
                if !is_missed_fold {
                    break;
                }
            }
        }
        (tally, prover)
    };
    let tallies = seeds.into_par_iter().fold(start, one).map(|(tally, _)| tally);
    let tally = tallies.reduce(Tally::default, Tally::add);
    let checked = tally.checked();
    let Tally { exhaustive, proved, sampled, undecided, unchanged, fired } = tally;
    let folds: usize = fired.values().sum();
    println!("{checked} functions checked: {exhaustive} run on every input, {proved} proved");
    println!(
        "not counted: {sampled} run on a sample, {undecided} undecided, {unchanged} unchanged; \
         {folds} folds in all"
    );
    Ok(fired)
}
