//! Compares the math library and float arithmetic with MPFR, through Python's `gmpy2`.

mod inputs;
#[path = "../../../crates/irfold/tests/mpfr/question.rs"]
mod question;

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use irfold::{FloatFormat, MathFunction, Rounding};
use question::Question;

use crate::process::piped;

/// The operations that IEEE 754 requires, by MPFR's names, and how many operands each takes.
const ARITHMETIC: [(&str, usize); 8] = [
    ("add", 2),
    ("sub", 2),
    ("mul", 2),
    ("div", 2),
    ("fma", 3),
    ("sqrt", 1),
    ("fmod", 2),
    ("remainder", 2),
];

/// The modes that MPFR has too.
const ROUNDINGS: [Rounding; 4] =
    [Rounding::NearestEven, Rounding::TowardZero, Rounding::Upward, Rounding::Downward];

#[derive(clap::Args)]
pub struct Args {
    /// Functions and types to check, such as `pow fp128`; all by default
    only: Vec<String>,
    /// Inputs for each function and type
    #[arg(long, default_value_t = 20_000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write each question with MPFR's answer to this file, as test vectors
    #[arg(long)]
    vectors: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let library = MathFunction::ALL.iter().map(|f| (f.name(), f.arity()));
    let operations = chosen(library.chain(ARITHMETIC).collect(), |op| op.0, &args.only);
    let formats = FloatFormat::ALL.iter().copied().filter(|&f| f != FloatFormat::DoubleDouble);
    let formats = chosen(formats.collect(), |format| format.name(), &args.only);
    for word in &args.only {
        let known =
            operations.iter().any(|op| op.0 == word) || formats.iter().any(|f| f.name() == word);
        ensure!(known, "`{word}` is no function or type");
    }
    let (mut vectors, mut mismatches) = (String::new(), 0);
    for &(name, arity) in &operations {
        let mut slowest = Duration::ZERO;
        for &format in &formats {
            let mut rng = Rng::with_seed(args.seed);
            // Each function gets inputs of its own, whichever others are checked.
            name.bytes().for_each(|byte| rng = Rng::with_seed(rng.u64(..) ^ u64::from(byte)));
            let cases: Vec<_> =
                (0..args.count).map(|_| random_question(&mut rng, name, arity, format)).collect();
            for (case, expected) in cases.iter().zip(ask_mpfr(&cases)?) {
                let start = Instant::now();
                let actual = case.answer().context("no result")?;
                slowest = slowest.max(start.elapsed());
                if actual != expected {
                    mismatches += 1;
                    println!("{case}: irfold gives {actual}, MPFR {expected}");
                }
                if args.vectors.is_some() {
                    vectors += &format!("{case} = {expected}\n");
                }
            }
        }
        println!("{name:10} slowest call {slowest:.1?}");
    }
    if let Some(path) = &args.vectors {
        std::fs::write(path, vectors)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let total = operations.len() * formats.len() * args.count;
    println!("{total} results compared with MPFR, {mismatches} mismatches");
    ensure!(mismatches == 0, "some results are not correctly rounded");
    Ok(())
}

/// The `items` that `words` name, or all if they name none.
fn chosen<T>(mut items: Vec<T>, name: fn(&T) -> &str, words: &[String]) -> Vec<T> {
    let is_named = |item: &T| words.iter().any(|word| word == name(item));
    if items.iter().any(is_named) {
        items.retain(is_named);
    }
    items
}

fn random_question<'a>(
    rng: &mut Rng,
    name: &'a str,
    arity: usize,
    format: FloatFormat,
) -> Question<'a> {
    let modes = if MathFunction::from_name(name).is_some() { 1 } else { ROUNDINGS.len() };
    let operands = (0..arity).map(|_| inputs::operand(rng, format)).collect();
    Question { name, rounding: ROUNDINGS[rng.usize(..modes)], operands }
}

fn ask_mpfr(cases: &[Question<'_>]) -> Result<Vec<String>> {
    let questions: String = cases.iter().map(|case| format!("{case}\n")).collect();
    let answers =
        piped(Command::new("python3").args(["-c", include_str!("oracle.py")]), &questions);
    let answers = answers.context("the oracle needs python3 and `pip install gmpy2`")?;
    let answers: Vec<_> = answers.lines().map(String::from).collect();
    ensure!(answers.len() == cases.len(), "the oracle left questions unanswered");
    Ok(answers)
}
