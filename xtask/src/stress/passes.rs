//! Runs each pass, and then all of them, on random functions with slots, memory and calls.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;

use anyhow::Result;
use fastrand::Rng;
use irfold::{Module, Options, Pass};
use irfold_reference::{Coverage, Program, refines};
use irfold_rules::Case;
use rayon::prelude::*;

use super::debug_info::{self, OWN_NODE, with_debug_info};
use super::generate::{self, Inputs};
use super::load::{TooWide, load};
use super::{Failures, Fault, shrink::shrink, simplify, verify};
use crate::workspace;

/// How many inputs each pair of functions is run on.
const SAMPLES: usize = 24;
/// Starting LLVM costs more than verifying a function, so this many seeds' are verified as one.
const BATCH: usize = 50;

/// The passes to run, and how many changes they may make.
struct Choice {
    passes: Vec<Pass>,
    fuel: Option<u64>,
}

impl Choice {
    /// Each pass alone, some together that stop half way, and all.
    fn all(rng: &mut Rng) -> Vec<Self> {
        let alone = Pass::ALL.iter().map(|&pass| Self { passes: vec![pass], fuel: None });
        let some = Pass::ALL.iter().copied().filter(|_| rng.u8(..3) > 0).collect();
        let some = Self { passes: some, fuel: rng.bool().then(|| rng.u64(1..30)) };
        alone.chain([some, Self { passes: Pass::ALL.into(), fuel: None }]).collect()
    }

    fn options(&self) -> Options {
        self.fuel.into_iter().fold(Options::new().passes(&self.passes), Options::fuel)
    }

    fn flags(&self) -> String {
        let names: Vec<_> = self.passes.iter().map(|pass| pass.name()).collect();
        let fuel = self.fuel.map(|fuel| format!(" --fuel {fuel}")).unwrap_or_default();
        format!("-passes={}{fuel}", names.join(","))
    }

    fn label(&self) -> &'static str {
        match self.passes[..] {
            [pass] if self.fuel.is_none() => pass.name(),
            _ if self.passes == Pass::ALL && self.fuel.is_none() => "all",
            _ => "some",
        }
    }
}

#[derive(Default)]
struct Tally {
    /// How many outputs were compared with their inputs, for each label of a choice.
    compared: BTreeMap<&'static str, usize>,
    undecided: usize,
    fired: BTreeSet<String>,
}

/// One input, in each form that the checks need.
struct Input<'t> {
    text: &'t str,
    with_debug_info: String,
    program: Program,
    size: usize,
    /// The outputs that have passed so far, and each one's twin with debug info.
    outputs: Vec<(String, String)>,
}

fn size(module: &Module) -> usize {
    module.functions().flat_map(|function| function.instructions()).count()
}

impl<'t> Input<'t> {
    fn new(text: &'t str) -> Result<Self, Fault> {
        let (module, program) = load(text).map_err(|error| Fault::Input(error.to_string()))?;
        let with_debug_info =
            module.functions().map(|function| with_debug_info(text, function)).collect();
        Ok(Self { text, with_debug_info, program, size: size(&module), outputs: Vec::new() })
    }

    fn check(&mut self, choice: &Choice, tally: &Mutex<Tally>) -> Result<(), Fault> {
        let options = choice.options();
        let (output, report) = simplify(&options, self.text)?;
        let (twin, _) = simplify(&options, &self.with_debug_info)?;
        if !debug_info::has_same_code(&twin, &output) {
            return Err(Fault::DebugInfo);
        } else if output == self.text || self.outputs.iter().any(|earlier| earlier.0 == output) {
            return Ok(());
        }
        let (module, program) = match load(&output) {
            // A piece of a slot can be an integer that is too wide to run. LLVM still verifies it.
            Err(error) if error.is::<TooWide>() => {
                self.outputs.push((output, twin));
                tally.lock().expect("counting does not panic").undecided += 1;
                return Ok(());
            }
            loaded => loaded.map_err(|error| Fault::Output(error.to_string()))?,
        };
        let coverage = refines(&self.program, &program, SAMPLES).map_err(Fault::Miscompile)?;
        // A run that stops half way may leave the jumps that would pay for a select.
        if size(&module) > self.size && choice.fuel.is_none() {
            return Err(Fault::Growth(self.size, size(&module)));
        }
        let is_settled = choice.label() != "all" || simplify(&options, &output)?.0 == output;
        self.outputs.push((output, twin));

        let mut tally = tally.lock().expect("counting does not panic");
        match coverage {
            Coverage::Undecided => tally.undecided += 1,
            _ => *tally.compared.entry(choice.label()).or_default() += 1,
        }
        tally.fired.extend(report.rule_counts().map(|(name, _)| name.into()));
        if is_settled { Ok(()) } else { Err(Fault::Unfinished) }
    }
}

/// One module with the function of each of `modules`, which have debug info. Each gets a name and
/// nodes of its own.
fn joined<'t>(modules: impl Iterator<Item = &'t str>) -> String {
    let (mut shared, mut own) = (BTreeSet::new(), String::new());
    for (index, module) in modules.enumerate() {
        let (head, rest) = module.split_at(module.find("define ").unwrap_or_default());
        shared.extend(head.lines().filter(|line| !line.starts_with("target")));
        let rest = rest.replace(debug_info::UNIT, "").replacen("@f(", &format!("@f{index}("), 1);
        own += &OWN_NODE.replace_all(&rest, format!("!{index}$1"));
    }
    let shared: String = shared.into_iter().flat_map(|line| [line, "\n"]).collect();
    format!("target datalayout = \"p:16:16\"\n{shared}{own}{}", debug_info::UNIT)
}

/// As [`Input::check`] on an input of its own. With `by_llvm`, LLVM verifies the output too.
fn fault(text: &str, choice: &Choice, by_llvm: bool) -> Result<(), Fault> {
    let mut input = Input::new(text)?;
    let checked = input.check(choice, &Mutex::default());
    if by_llvm {
        verify(&input.with_debug_info).map_err(|error| Fault::Input(error.to_string()))?;
        for (_, twin) in &input.outputs {
            verify(twin).map_err(|error| Fault::Rejected(error.to_string()))?;
        }
    }
    checked
}

fn record(seed: u64, text: &str, choice: &Choice, found: Fault, failures: &Failures) {
    if failures.admit(&found) {
        let fault = |text: &str| fault(text, choice, matches!(found, Fault::Rejected(_))).err();
        let small =
            shrink(text.into(), |text| fault(text).is_some_and(|other| other.is_like(&found)));
        let found = fault(&small).unwrap_or(found);
        let needs_debug_info = matches!(found, Fault::DebugInfo | Fault::Rejected(_));
        let twin =
            Input::new(&small).ok().filter(|_| needs_debug_info).map(|input| input.with_debug_info);
        let module = format!("; irfold {}\n{}", choice.flags(), twin.unwrap_or(small));
        failures.save(&format!("passes-{seed}"), &found, &choice.options(), &module);
    }
}

/// One seed's input, the choices that it gets, and its outputs with debug info.
struct Trial {
    seed: u64,
    text: String,
    choices: Vec<Choice>,
    twins: Vec<String>,
}

impl Trial {
    fn run(
        seed: u64,
        generate: impl Fn(&mut Rng) -> String,
        tally: &Mutex<Tally>,
        failures: &Failures,
    ) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (text, choices) = (generate(&mut rng), Choice::all(&mut rng));
        let mut twins = Vec::new();
        let checked =
            Input::new(&text).map_err(|found| (&choices[0], found)).and_then(|mut input| {
                let check = |choice| input.check(choice, tally).map_err(|found| (choice, found));
                let checked = choices.iter().try_for_each(check);
                twins.extend(input.outputs.into_iter().map(|(_, twin)| twin));
                checked
            });
        if let Err((choice, found)) = checked {
            record(seed, &text, choice, found, failures);
        }
        Self { seed, text, choices, twins }
    }
}

/// Has LLVM verify the outputs of `trials`, and records those that it rejects.
fn verify_all(trials: &[Trial], failures: &Failures) {
    let twins = trials.iter().flat_map(|trial| &trial.twins).map(String::as_str);
    let Err(error) = verify(&joined(twins)) else { return };
    let [Trial { seed, text, choices, .. }] = trials else {
        return trials.chunks(trials.len().div_ceil(2)).for_each(|half| verify_all(half, failures));
    };
    let rejection = choices.iter().find_map(|choice| match fault(text, choice, true) {
        Err(found @ (Fault::Rejected(_) | Fault::Input(_))) => Some((choice, found)),
        _ => None,
    });
    let (choice, found) = rejection.unwrap_or((&choices[0], Fault::Input(error.to_string())));
    record(*seed, text, choice, found, failures);
}

pub fn run(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    let mut rules: Vec<_> = workspace::rules()?.into_iter().map(|rule| rule.cases).collect();
    // LLVM 22, which verifies the outputs, lacks the first two and limits the scale of the third.
    let is_rejected =
        |case: &Case| ["pdep", "pext", ".fix"].iter().any(|name| case.to_string().contains(name));
    rules.retain(|cases| !cases.iter().any(is_rejected));
    let generate = |rng: &mut Rng| {
        let inputs = *[Inputs::Few, Inputs::Any].get(rng.usize(..8)).unwrap_or(&Inputs::Memory);
        generate::module(rng.fork(), inputs, &rules)
    };
    run_on(generate, seeds, failures)
}

pub fn run_tangles(seeds: Range<u64>, failures: &Failures) -> Result<()> {
    run_on(|rng| generate::tangle::module(rng.fork()), seeds, failures)
}

fn run_on(
    generate: impl Fn(&mut Rng) -> String + Sync,
    seeds: Range<u64>,
    failures: &Failures,
) -> Result<()> {
    let (seeds, tally) = (Vec::from_iter(seeds), Mutex::default());
    seeds.par_chunks(BATCH).for_each(|seeds| {
        let trials: Vec<_> =
            seeds.iter().map(|&seed| Trial::run(seed, &generate, &tally, failures)).collect();
        verify_all(&trials, failures);
    });
    let Tally { compared, undecided, fired } = tally.into_inner()?;
    let counts: Vec<_> = compared.iter().map(|(label, count)| format!("{label} {count}")).collect();
    println!(
        "{} functions; outputs run beside them: {}; {undecided} undecided",
        seeds.len(),
        counts.join(", ")
    );
    let of_passes = irfold::rules().filter(|rule| Pass::from_name(rule.topic()).is_some());
    let idle: Vec<_> =
        of_passes.map(|rule| rule.name()).filter(|&name| !fired.contains(name)).collect();
    println!("changes that the passes never made: {}", idle.join(" "));
    Ok(())
}
