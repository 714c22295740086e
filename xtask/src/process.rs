//! Runs other programs.

use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

/// A program that takes longer than this on one module hangs.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Runs `command`, which must succeed, and returns its standard output.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

/// What `command`, which must succeed, prints of `input`.
pub fn piped(command: &mut Command, input: &str) -> Result<String> {
    Ok(String::from_utf8(output(command.stdin(holding(input.as_bytes())?))?)?)
}

fn holding(bytes: &[u8]) -> Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// The exit code and output of `command` on `input`. There is no code after a signal or a hang.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<(Option<i32>, Vec<u8>)> {
    filter_within(TIME_LIMIT, command, input)
}

/// As [`filter`], for a command that counts as hung after `limit`.
pub fn filter_within(
    limit: Duration,
    command: &mut Command,
    input: &[u8],
) -> Result<(Option<i32>, Vec<u8>)> {
    let (stdin, mut stdout) = (holding(input)?, tempfile::tempfile()?);
    let started = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(Stdio::null()).spawn();
    let mut child =
        started.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.read_to_end(&mut output)?;
    Ok((status.and_then(|status| status.code()), output))
}
