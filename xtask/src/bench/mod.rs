//! Times irfold against `opt -passes=instsimplify -S`: whole process, file to file.

mod chart;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::conformance::instructions_after;
use crate::corpus;
use crate::process::output;
use crate::workspace;

const RUNS_IN_A_ROW: usize = 20;
const TEN_LINES: &str = "\
define i32 @clamp(i32 %x) {
entry:
  %low = and i32 %x, 255
  %big = icmp ugt i32 %low, 255
  br i1 %big, label %cap, label %done
cap:
  ret i32 255
done:
  ret i32 %low
}
";

/// The programs take turns, so that a noisy machine slows both. Needs GNU time.
#[derive(clap::Args)]
pub struct Args {
    /// A folder of .ll files [default: target/corpus, built on first use]
    corpus: Option<PathBuf>,
    /// Take the median of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Also count the machine instructions executed per IR instruction, on one thread. Needs valgrind
    #[arg(long)]
    instructions: bool,
    /// Draw the speed-ups in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The opt pipeline whose removals are counted
    #[arg(long, value_name = "PASSES", default_value = "instsimplify")]
    against: String,
    /// The binary to time [default: a release build]
    #[arg(long)]
    irfold: Option<PathBuf>,
    #[arg(long, default_value = "opt-22")]
    opt: PathBuf,
}

struct Row {
    name: String,
    /// opt's time over irfold's, on one thread and on two.
    speedups: [f64; 2],
}

struct Cost {
    seconds: f64,
    peak_kib: f64,
}

pub fn run(args: Args) -> Result<()> {
    let irfold = workspace::irfold(args.irfold)?;
    let modules = corpus::files(&corpus::folder(args.corpus)?, "ll")?;
    ensure!(!modules.is_empty(), "the corpus holds no .ll file");
    let scratch = tempfile::tempdir()?;
    let out = scratch.path().join("out.ll");

    let [heading, rule, blank] =
        if args.instructions { [" Executed per IR instruction |", "--:|", " |"] } else { [""; 3] };
    println!(
        "| Module | MB | opt, ms | 1 thread | 2 threads | Memory | Removed | opt removes |{heading}"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|{rule}");
    let mut rows = Vec::new();
    for module in &modules {
        let round = |_| {
            let theirs = measure(&args.opt, &[], module, &out)?;
            Ok([
                theirs,
                measure(&irfold, &["-j1"], module, &out)?,
                measure(&irfold, &["-j2"], module, &out)?,
            ])
        };
        let rounds: Vec<_> = (0..args.runs).map(round).collect::<Result<_>>()?;
        let speedups = [1, 2].map(|threads| {
            median(rounds.iter().map(|costs| costs[0].seconds / costs[threads].seconds))
        });
        let total = instructions_after(&args.opt, "verify", module)?;
        let row =
            Row { name: module.file_stem().unwrap_or_default().display().to_string(), speedups };
        print!(
            "| {} | {:.1} | {:.0} | {:.1}x | {:.1}x | {:.2} | {} | {} |",
            row.name,
            fs::metadata(module)?.len() as f64 / 1e6,
            median(rounds.iter().map(|costs| costs[0].seconds * 1e3)),
            speedups[0],
            speedups[1],
            median(rounds.iter().map(|costs| costs[2].peak_kib / costs[0].peak_kib)),
            total - instructions_after(&args.opt, "verify", &out)?,
            total - instructions_after(&args.opt, &args.against, module)?,
        );
        if args.instructions {
            print!(" {:.0} |", executed(&irfold, module, &out)? / total as f64);
        }
        println!();
        rows.push(row);
    }
    let mean = |column: usize| {
        (rows.iter().map(|row| row.speedups[column].ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    println!("| Geometric mean | | | {:.1}x | {:.1}x | | | |{blank}", mean(0), mean(1));

    let small = scratch.path().join("small.ll");
    fs::write(&small, TEN_LINES)?;
    // A test suite starts one program again and again, so here they take turns in longer runs.
    let in_a_row = |program: &Path| -> Result<f64> {
        let runs = (0..RUNS_IN_A_ROW).map(|_| time(&mut Command::new(program), &small, &out));
        Ok(median(runs.collect::<Result<Vec<_>>>()?.into_iter()))
    };
    let round = |_| Ok([in_a_row(&args.opt)?, in_a_row(&irfold)?]);
    let rounds: Vec<_> = (0..args.runs).map(round).collect::<Result<_>>()?;
    let [theirs, ours] =
        [0, 1].map(|program| median(rounds.iter().map(|seconds| seconds[program] * 1e3)));
    println!(
        "\nA ten-line module takes {ours:.2} ms: {:.3} of opt's {theirs:.1} ms.",
        ours / theirs
    );

    args.chart.map_or(Ok(()), |path| Ok(fs::write(path, chart::svg(&rows))?))
}

/// The seconds that `command` takes to simplify `module` into `out`.
fn time(command: &mut Command, module: &Path, out: &Path) -> Result<f64> {
    if out.exists() {
        fs::remove_file(out)?;
    }
    command.args(["-passes=instsimplify", "-S"]).arg(module).arg("-o").arg(out);
    let start = Instant::now();
    output(command)?;
    Ok(start.elapsed().as_secs_f64())
}

fn measure(program: &Path, flags: &[&str], module: &Path, out: &Path) -> Result<Cost> {
    let peak = out.with_extension("peak");
    let seconds = time(
        Command::new("time").args(["-f", "%M", "-o"]).arg(&peak).arg(program).args(flags),
        module,
        out,
    )?;
    let peak_kib = fs::read_to_string(peak)?.trim().parse().context("`time` is not GNU time")?;
    Ok(Cost { seconds, peak_kib })
}

/// How many machine instructions `irfold` executes on one thread. Valgrind's count needs no
/// hardware counter, and does not depend on what else the machine is doing.
fn executed(irfold: &Path, module: &Path, out: &Path) -> Result<f64> {
    let counts = out.with_extension("counts");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=cachegrind", "--cache-sim=no"]);
    valgrind.arg(format!("--cachegrind-out-file={}", counts.display()));
    time(valgrind.arg(irfold).arg("-j1"), module, out)?;
    let counts = fs::read_to_string(counts)?;
    let summary = counts.lines().find_map(|line| line.strip_prefix("summary: "));
    Ok(summary.context("cachegrind gave no summary")?.trim().parse()?)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
