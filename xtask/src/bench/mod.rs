//! Times irfold against `opt` on the same passes: whole process, file to file.

mod chart;
pub mod effect;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::conformance::instructions_after;
use crate::corpus;
use crate::process::output;
use crate::workspace;

/// opt's counterpart of `--clean`.
const CLEAN: &str = "sroa,early-cse,sccp,simplifycfg,instsimplify,adce";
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
    /// Time the clean-up, by default on the corpus's raw modules, and not instsimplify
    #[arg(long)]
    clean: bool,
    /// Read and write bitcode, and not text
    #[arg(long)]
    bitcode: bool,
    /// Take the median of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Also count the machine instructions executed per IR instruction, on one thread. Needs valgrind
    #[arg(long)]
    instructions: bool,
    /// Draw the speed-ups in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The opt pipeline whose removals are counted [default: the one that is timed]
    #[arg(long, value_name = "PASSES")]
    against: Option<String>,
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
    let part = if args.clean && args.corpus.is_none() { "raw" } else { "" };
    let modules = corpus::files(&corpus::folder(args.corpus)?.join(part), "ll")?;
    ensure!(!modules.is_empty(), "the corpus holds no .ll file");
    let scratch = tempfile::tempdir()?;
    let passes = if args.clean { CLEAN } else { "instsimplify" };
    let out = scratch.path().join(if args.bitcode { "out.bc" } else { "out.ll" });
    let task = Task { passes, is_bitcode: args.bitcode, out: &out };
    let in_format = |text: &Path| -> Result<PathBuf> {
        if !args.bitcode {
            return Ok(text.to_owned());
        }
        let bitcode = scratch.path().join("in.bc");
        output(Command::new(&args.opt).arg(text).arg("-o").arg(&bitcode))?;
        Ok(bitcode)
    };

    let [heading, rule, blank] =
        if args.instructions { [" Executed per IR instruction |", "--:|", " |"] } else { [""; 3] };
    println!(
        "| Module | MB | opt, ms | 1 thread | 2 threads | Memory | Removed | opt removes |{heading}"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|{rule}");
    let mut rows = Vec::new();
    for text in &modules {
        let module = &in_format(text)?;
        let round = |_| {
            let theirs = task.measure(&args.opt, &[], module)?;
            Ok([
                theirs,
                task.measure(&irfold, &["-j1"], module)?,
                task.measure(&irfold, &["-j2"], module)?,
            ])
        };
        let rounds: Vec<_> = (0..args.runs).map(round).collect::<Result<_>>()?;
        let speedups = [1, 2].map(|threads| {
            median(rounds.iter().map(|costs| costs[0].seconds / costs[threads].seconds))
        });
        let total = instructions_after(&args.opt, "verify", module)?;
        let row =
            Row { name: text.file_stem().unwrap_or_default().display().to_string(), speedups };
        print!(
            "| {} | {:.1} | {:.0} | {:.1}x | {:.1}x | {:.2} | {} | {} |",
            row.name,
            fs::metadata(module)?.len() as f64 / 1e6,
            median(rounds.iter().map(|costs| costs[0].seconds * 1e3)),
            speedups[0],
            speedups[1],
            median(rounds.iter().map(|costs| costs[2].peak_kib / costs[0].peak_kib)),
            total - instructions_after(&args.opt, "verify", &out)?,
            total
                - instructions_after(&args.opt, args.against.as_deref().unwrap_or(passes), module)?,
        );
        if args.instructions {
            print!(" {:.0} |", task.executed(&irfold, module)? / total as f64);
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
    let small = in_format(&small)?;
    // A test suite starts one program again and again, so here they take turns in longer runs.
    let in_a_row = |program: &Path| -> Result<f64> {
        let runs = (0..RUNS_IN_A_ROW).map(|_| task.time(&mut Command::new(program), &small));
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

    args.chart.map_or(Ok(()), |path| Ok(fs::write(path, chart::svg(passes, &rows))?))
}

/// What each program is asked to do.
struct Task<'a> {
    passes: &'a str,
    is_bitcode: bool,
    out: &'a Path,
}

impl Task<'_> {
    /// The seconds that `command` takes on `module`.
    fn time(&self, command: &mut Command, module: &Path) -> Result<f64> {
        if self.out.exists() {
            fs::remove_file(self.out)?;
        }
        command.arg(format!("-passes={}", self.passes)).args((!self.is_bitcode).then_some("-S"));
        seconds(command.arg(module).arg("-o").arg(self.out))
    }

    fn measure(&self, program: &Path, flags: &[&str], module: &Path) -> Result<Cost> {
        let peak = self.out.with_extension("peak");
        let mut timed = Command::new("time");
        let seconds =
            self.time(timed.args(["-f", "%M", "-o"]).arg(&peak).arg(program).args(flags), module)?;
        let peak_kib =
            fs::read_to_string(peak)?.trim().parse().context("`time` is not GNU time")?;
        Ok(Cost { seconds, peak_kib })
    }

    /// How many machine instructions `irfold` executes on one thread. Valgrind's count needs no
    /// hardware counter, and does not depend on what else the machine is doing.
    fn executed(&self, irfold: &Path, module: &Path) -> Result<f64> {
        let counts = self.out.with_extension("counts");
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=cachegrind", "--cache-sim=no"]);
        valgrind.arg(format!("--cachegrind-out-file={}", counts.display()));
        self.time(valgrind.arg(irfold).arg("-j1"), module)?;
        let counts = fs::read_to_string(counts)?;
        let summary = counts.lines().find_map(|line| line.strip_prefix("summary: "));
        Ok(summary.context("cachegrind gave no summary")?.trim().parse()?)
    }
}

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    output(command)?;
    Ok(start.elapsed().as_secs_f64())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
