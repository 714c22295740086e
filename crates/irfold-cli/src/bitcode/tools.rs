//! Finds and runs `llvm-dis` or `llvm-as` of the right release.
//!
//! A tool reads the bitcode of its own release and of older ones, which it upgrades, and writes
//! only its own. Debian and its kin install the tools under names such as `llvm-dis-22`.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Converted, OLDEST};

/// The releases that are looked for by name: from the oldest whose text irfold reads, and on
/// beyond the newest that it knows, whose text it mostly reads too.
const RELEASES: RangeInclusive<u32> = OLDEST..=30;

/// Runs `tool` of `release` on `input`, or else the oldest newer one. With no release, any will do.
pub fn convert(
    tool: &str,
    release: Option<u32>,
    llvm_bin: Option<&Path>,
    input: &[u8],
) -> io::Result<Converted> {
    let program = |release: Option<u32>| {
        let name = release.map_or(tool.to_owned(), |release| format!("{tool}-{release}"));
        llvm_bin.unwrap_or(Path::new("")).join(name)
    };
    let converted = match release {
        Some(release) => with_nearest(program, release, input),
        None => with_any(program, input),
    };
    converted.unwrap_or_else(|| {
        let wanted = release.map(|release| format!(" of LLVM {release} or newer"));
        let place = llvm_bin.map_or("on PATH".into(), |folder| format!("in {}", folder.display()));
        Err(io::Error::other(format!(
            "converting between bitcode and text needs {tool}{}, which is not {place}; install LLVM, \
             or name its folder with `--llvm-bin DIR`",
            wanted.unwrap_or_default()
        )))
    })
}

/// Tries the tool with no number, which is the user's usual one. That may be too old, so the
/// newest comes next.
fn with_any(
    program: impl Fn(Option<u32>) -> PathBuf,
    input: &[u8],
) -> Option<io::Result<Converted>> {
    match run(&program(None), input) {
        Some(Ok(converted)) => Some(Ok(converted)),
        failed => RELEASES.rev().find_map(|release| run(&program(Some(release)), input)).or(failed),
    }
}

/// Tries `wanted` and each newer release in turn. The tool with no number is asked for its own,
/// and is the last resort if it does not tell.
fn with_nearest(
    program: impl Fn(Option<u32>) -> PathBuf,
    wanted: u32,
    input: &[u8],
) -> Option<io::Result<Converted>> {
    let plain = LazyCell::new(|| release_of(&program(None)));
    let run_plain = |release| (*plain == release).then(|| run(&program(None), input))?;
    let least = wanted.max(OLDEST);
    for release in least..=least.max(*RELEASES.end()) {
        let ran = run(&program(Some(release)), input).or_else(|| run_plain(Some(release)));
        let Some(result) = ran else { continue };
        return Some(result.map(|mut converted| {
            converted.release = Some(release);
            converted.warnings.extend((release > wanted).then(|| format!(
                "LLVM {release}'s tools stood in for LLVM {wanted}'s, which may not read the result"
            )));
            converted
        }));
    }
    run_plain(None)
}

/// The major release that `program` says it belongs to.
fn release_of(program: &Path) -> Option<u32> {
    let said = Command::new(program).arg("--version").output().ok()?.stdout;
    str::from_utf8(&said).ok()?.split_once("LLVM version ")?.1.split('.').next()?.parse().ok()
}

/// `None` if there is no such program.
fn run(program: &Path, input: &[u8]) -> Option<io::Result<Converted>> {
    let mut command = Command::new(program);
    command.args(["-", "-o", "-"]).stdin(Stdio::piped());
    let output = match command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
        started => started.and_then(|mut child| {
            let stdin = child.stdin.take();
            std::thread::scope(|scope| {
                // If the tool stops reading, its exit status says why.
                scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
                child.wait_with_output()
            })
        }),
    };
    let name = program.display();
    let output = output.map_err(|error| io::Error::other(format!("cannot run {name}: {error}")));
    Some(output.and_then(|output| {
        let said = String::from_utf8_lossy(&output.stderr);
        // Even a module with nothing in it has a first line, or a header.
        let failure = match (output.status.success(), output.stdout.is_empty()) {
            (false, _) => said.trim_end(),
            (true, true) => "it wrote nothing",
            (true, false) => {
                let warnings = said.lines().map(|line| format!("{name}: {line}")).collect();
                return Ok(Converted { bytes: output.stdout, release: None, warnings });
            }
        };
        Err(io::Error::other(format!(
            "{name} failed (`--llvm-bin DIR` picks another LLVM): {failure}"
        )))
    }))
}
