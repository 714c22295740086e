//! Measures how time and memory grow with the size of inputs that invite quadratic work.

mod raw;
mod reports;
mod shapes;
mod shared;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::{process, workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Only the shapes whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// The irfold binary [default: build it in release mode]
    #[arg(long)]
    irfold: Option<PathBuf>,
    /// Divide each size by this, for a quick look
    #[arg(long, default_value = "1")]
    divide: NonZeroUsize,
}

/// Ten times the input may take this many times as long. Caches make it more than ten.
const MOST_GROWTH: f64 = 25.0;
/// A shorter run is mostly start-up and noise, and counts as this long.
const FLOOR: Duration = Duration::from_millis(30);
/// Runs its arguments in 2 GiB of address space.
const CAPPED: &str = r#"ulimit -v 2097152 && exec "$@""#;

pub fn run(args: Args) -> Result<()> {
    let irfold = workspace::irfold(args.irfold)?;
    let folder = tempfile::tempdir()?;
    let [input, output, peak] = ["in.ll", "out.ll", "peak"].map(|name| folder.path().join(name));
    let measure = |text: String, option: Option<&str>| -> Result<(Duration, u64)> {
        fs::write(&input, text)?;
        let mut command = Command::new("sh");
        command.args(["-c", CAPPED, "sh", "time", "-f", "%M", "-o"]).arg(&peak);
        command.arg(&irfold).args(option).arg(&input).arg("-o").arg(&output);
        let start = Instant::now();
        process::output(&mut command)?;
        let elapsed = start.elapsed();
        let kib: u64 =
            fs::read_to_string(&peak)?.trim().parse().context("`time` is not GNU time")?;
        Ok((elapsed, kib >> 10))
    };
    let mut steep = Vec::new();
    println!("| Shape | N | Seconds at N / 10 | Seconds at N | MiB at N |\n|---|---|---|---|---|");
    let plain = shapes::ALL.iter().chain(shared::ALL).map(|shape| (None, shape));
    let cleaned = raw::ALL.iter().map(|shape| (Some("--clean"), shape));
    let reported = reports::ALL
        .iter()
        .flat_map(|&(option, shapes)| shapes.iter().map(move |shape| (Some(option), shape)));
    for (option, &(name, size, module)) in plain.chain(cleaned).chain(reported) {
        let name = option.map_or(name.into(), |option| format!("{name}, with `{option}`"));
        if !name.contains(&args.filter) {
            continue;
        }
        let size = size / args.divide;
        let (small, _) = measure(module(size / 10), option)?;
        let (large, mib) = measure(module(size), option)?;
        let seconds = [small, large].map(|time| time.as_secs_f64());
        println!("| {name} | {size} | {:.3} | {:.3} | {mib} |", seconds[0], seconds[1]);
        if large.div_duration_f64(small.max(FLOOR)) > MOST_GROWTH {
            steep.push(name);
        }
    }
    ensure!(steep.is_empty(), "far from linear: {}", steep.join(", "));
    Ok(())
}
