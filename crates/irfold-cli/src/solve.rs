//! `--solve`: makes the folds that z3 proves and the simplifier has left.

use std::fmt::{self, Display};

use irfold::{Attribute, AttributePlace, Function, Module, Options};
use irfold_prove::{FoldFinder, ProvedFold, Slicer};
use serde_json::json;

use crate::args::{Format, Simplify};
use crate::diagnostic::Failure;
use crate::explain;
use crate::terminal::{ADDED, FAINT, NOTE, REMOVED, STRONG, plain, styled};
use crate::verify::{in_parallel, progress_and_threads};

/// The name of the solver's folds in reports, and what it stands for.
pub const RULE: &str = "solve";
const DESCRIPTION: &str = "The solver proves it from this slice.";

/// A module after the passes and the solver. The passes have yet to remove what that left unused.
pub struct Solved {
    pub bytes: Vec<u8>,
    /// How to run them again.
    pub options: Options,
    pub counts: Counts,
    pub explanation: String,
}

pub struct Counts {
    pub folds: usize,
    /// How many functions the solver changed, of those that the passes did not.
    pub further_functions: usize,
}

/// Runs the passes of `options`, and then the solver, on `bytes`, which the file `name` holds.
pub fn run(
    name: &str,
    bytes: &[u8],
    args: &Simplify,
    options: &Options,
) -> Result<Solved, Failure> {
    let module = options.parse(bytes).map_err(|error| Failure::input(name, &error))?;
    let functions: Vec<_> = module.functions().filter(|&own| is_selected(own, args)).collect();
    let texts: Vec<_> = functions.iter().map(|function| function.text()).collect();
    let changes = module.simplify(options).map_err(Failure::new)?;
    let fuel = args.fuel.map(|fuel| fuel.saturating_sub(changes as u64));

    let mut folds = find(&functions, args)?;
    folds.truncate(fuel.and_then(|fuel| fuel.try_into().ok()).unwrap_or(usize::MAX));
    let is_untouched = |(function, text): &(&Function<'_>, String)| function.text() == *text;
    let untouched: Vec<_> = functions.iter().zip(texts).filter(is_untouched).collect();
    // Once a fold is made, the slices of others no longer read as they were proved.
    let describe = |fold| match args.explain? {
        Format::Text => Some(text(name, fold).to_string()),
        Format::Json => Some(json(name, fold)),
    };
    let entries: Vec<_> = folds.iter().map(describe).collect();
    let made = ProvedFold::make_all(&folds);
    let entries =
        entries.into_iter().zip(&made).filter_map(|(entry, &made)| entry.filter(|_| made));
    let folds = made.iter().filter(|&&made| made).count();
    let further_functions = untouched.iter().filter(|own| !is_untouched(own)).count();
    Ok(Solved {
        explanation: entries.collect(),
        bytes: written(&module)?,
        // What showed the module's release may have been folded away.
        options: (fuel.map(|fuel| fuel - folds as u64).into_iter())
            .fold(options.clone().llvm_version(module.llvm_version()), Options::fuel),
        counts: Counts { folds, further_functions },
    })
}

/// The folds of each of `functions` in turn. Threads share out instructions, since one function
/// may be most of a module.
fn find<'m>(functions: &[Function<'m>], args: &Simplify) -> Result<Vec<ProvedFold<'m>>, Failure> {
    let slicers: Vec<_> = functions.iter().map(|&function| Slicer::new(function)).collect();
    let work: Vec<_> = (slicers.iter())
        .flat_map(|slicer| slicer.instructions().iter().map(move |&own| (slicer, own)))
        .collect();
    let finder = FoldFinder::with_budget(args.solve_budget);
    let (progress, threads) = progress_and_threads(args, work.len());
    let found = in_parallel(threads, &work, |prover, &(slicer, instruction)| {
        progress.inc(1);
        match finder.find(prover, slicer, instruction)? {
            Some(fold) if args.explain.is_some() => finder.reduce(prover, &fold).map(Some),
            found => Ok(found),
        }
    });
    progress.finish_and_clear();
    Ok(found?.into_iter().flatten().collect())
}

fn is_selected(function: Function<'_>, args: &Simplify) -> bool {
    let attributes = function.global().attributes(AttributePlace::Function);
    (args.functions().next().is_none() || args.functions().any(|name| name == function.name()))
        && (args.ignore_optnone || !attributes.contains(&Attribute::Keyword("optnone")))
}

fn written(module: &Module) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    module.write(&mut bytes).map_err(Failure::new)?;
    Ok(bytes)
}

fn text(file: &str, fold: &ProvedFold<'_>) -> impl Display {
    let instruction = fold.instruction();
    fmt::from_fn(move |f| {
        write!(
            f,
            "{}: in @{}",
            styled(STRONG, file),
            plain(instruction.block().function().name())
        )?;
        if let Some(source) = instruction.source_location() {
            write!(f, ", from {}", styled(STRONG, source.to_string()))?;
        }
        writeln!(f, "\n     {}", styled(REMOVED, instruction.to_string()))?;
        writeln!(f, "  => {}", styled(ADDED, fold.replacement().to_string()))?;
        writeln!(f, "  by {}: {}", styled(NOTE, RULE), styled(FAINT, DESCRIPTION))?;
        fold.slice().try_for_each(|own| writeln!(f, "       {}", plain(own.to_string())))?;
        fold.conditions().try_for_each(|own| writeln!(f, "       where {}", plain(own.to_string())))
    })
}

fn json(file: &str, fold: &ProvedFold<'_>) -> String {
    let instruction = fold.instruction();
    let (ty, replacement) = (instruction.ty().to_string(), fold.replacement().to_string());
    let object = json!({
        "file": file,
        "line": 0,
        "function": instruction.block().function().name(),
        "instruction": instruction.to_string(),
        "type": ty,
        "replacement": replacement.strip_prefix(&ty).unwrap_or(&replacement).trim_start(),
        "rule": RULE,
        "rule_text": null,
        "description": DESCRIPTION,
        "operands": [],
        "premises": fold.conditions().map(|own| own.to_string()).collect::<Vec<_>>(),
        "source": instruction.source_location().as_ref().map(explain::location),
        "slice": fold.slice().map(|own| own.to_string()).collect::<Vec<_>>(),
    });
    format!("{object}\n")
}
