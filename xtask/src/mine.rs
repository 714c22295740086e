//! Lists what the solver folds and the simplifier misses, by shape and ranked by count.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use irfold::{Module, Opcode, Options, Value};
use irfold_prove::{FoldFinder, ProvedFold, Prover, Slicer};
use rayon::prelude::*;

use crate::conformance::modules;

/// The shape of every fold that only finds the same computation earlier on.
const REPEAT: &str = "a repeat of a dominating computation, which is work for early-cse";

#[derive(clap::Args)]
pub struct Args {
    /// .ll files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How many operands deep a shape goes
    #[arg(long, default_value_t = 3)]
    depth: usize,
    /// How many shapes to list
    #[arg(long, default_value_t = 30)]
    top: usize,
    /// The limit on each query, in z3's resource units
    #[arg(long, default_value_t = FoldFinder::DEFAULT_BUDGET)]
    budget: u32,
}

pub fn run(args: &Args) -> Result<()> {
    Prover::start()?;
    let finder = FoldFinder::with_budget(args.budget);
    // The count of each shape, and its first example.
    let mut shapes: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for path in modules(&args.paths)? {
        let name = path.display().to_string();
        let module = Module::parse(fs::read(&path)?).with_context(|| name.clone())?;
        module.simplify(&Options::new())?;
        let slicers: Vec<_> = module.functions().map(Slicer::new).collect();
        let work =
            slicers.iter().flat_map(|all| all.instructions().iter().map(move |&own| (all, own)));
        let classify = |prover: &mut Prover, (index, (slicer, instruction))| -> Result<_> {
            let Some(fold) = finder.find(prover, slicer, instruction)? else { return Ok(None) };
            if is_repeat(&fold, instruction.into(), fold.replacement()) {
                return Ok(Some((index, REPEAT.into(), example(&name, &fold))));
            }
            let fold = finder.reduce(prover, &fold)?;
            Ok(Some((index, shape(&fold, args.depth), example(&name, &fold))))
        };
        let found = work.enumerate().par_bridge().map_init(Prover::default, classify);
        let mut found = found.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        found.sort();
        eprintln!("{name}: {} folds", found.len());
        for (_, shape, example) in found {
            shapes.entry(shape).or_insert((0, example)).0 += 1;
        }
    }
    let mut ranked: Vec<_> = shapes.iter().collect();
    ranked.sort_by_key(|(_, (count, _))| Reverse(count));
    for (shape, (count, example)) in ranked.iter().take(args.top) {
        println!("{count:6}  {shape}\n{:8}as in {example}", "");
    }
    let total: usize = shapes.values().map(|shape| shape.0).sum();
    let repeats = shapes.get(REPEAT).map_or(0, |shape| shape.0);
    println!("{total} folds of {} shapes; {} are no repeats", shapes.len(), total - repeats);
    Ok(())
}

fn example(file: &str, fold: &ProvedFold<'_>) -> String {
    let lines = (fold.slice().map(|own| own.to_string()))
        .chain([format!("=> {}", fold.replacement())])
        .chain(fold.conditions().map(|condition| format!("where {condition}")));
    let lines: String = lines.map(|line| format!("\n{:10}{line}", "")).collect();
    format!("{file}: {}{lines}", fold.instruction().block().function())
}

/// Whether the slice computes the two values with the same operations, flags aside.
fn is_repeat<'m>(fold: &ProvedFold<'m>, old: Value<'m>, new: Value<'m>) -> bool {
    let definition = |value: Value<'m>| fold.slice().find(|&own| Value::from(own) == value);
    old == new
        || definition(old).zip(definition(new)).is_some_and(|(old, new)| {
            let mut operands = old.operands().into_iter().zip(new.operands());
            (old.opcode(), old.ty()) == (new.opcode(), new.ty())
                && operands.all(|(old, new)| is_repeat(fold, old, new))
        })
}

/// The fold and the values that its conditions test, without their names, types and constants.
fn shape(fold: &ProvedFold<'_>, depth: usize) -> String {
    let mut inputs = Vec::new();
    let mut pattern = |value| pattern(fold, value, depth, &mut inputs);
    let mut shape =
        format!("{} => {}", pattern(fold.instruction().into()), pattern(fold.replacement()));
    for (index, condition) in fold.conditions().enumerate() {
        shape += if index == 0 { ", after a test of " } else { " and of " };
        shape += &pattern(condition.value());
    }
    shape
}

fn pattern<'m>(
    fold: &ProvedFold<'m>,
    value: Value<'m>,
    depth: usize,
    inputs: &mut Vec<Value<'m>>,
) -> String {
    if value.as_constant().is_some() {
        return "C".into();
    }
    let definition = fold.slice().find(|&own| depth > 0 && Value::from(own) == value);
    let known = inputs.iter().position(|&input| input == value);
    let (Some(definition), None) = (definition, known) else {
        inputs.extend(known.is_none().then_some(value));
        return format!("x{}", known.unwrap_or(inputs.len() - 1));
    };
    let name = match definition.opcode() {
        Opcode::ICmp(predicate) => format!("icmp {}", predicate.name()),
        Opcode::Intrinsic(intrinsic) => intrinsic.name().into(),
        opcode => opcode.name().into(),
    };
    let operands = definition.operands().into_iter();
    let operands: Vec<_> = operands.map(|own| pattern(fold, own, depth - 1, inputs)).collect();
    format!("({name} {})", operands.join(", "))
}
