//! Runs opt, and remembers its answers under `target/`, since it takes most of the time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

use crate::workspace;

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Opt {
    program: PathBuf,
    version: Vec<u8>,
    cache: PathBuf,
}

impl Opt {
    pub fn new(program: PathBuf) -> Result<Self> {
        let version = workspace::output(Command::new(&program).arg("--version"))?;
        let cache = workspace::target().join("opt-cache");
        fs::create_dir_all(&cache)?;
        Ok(Self { program, version, cache })
    }

    /// What `opt -S` prints, or `None` if it rejects `input`.
    pub fn run(
        &self,
        flags: &[String],
        pass: Option<&str>,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let mut hasher = DefaultHasher::new();
        (&self.version, flags, pass, input).hash(&mut hasher);
        let path = self.cache.join(format!("{:016x}", hasher.finish()));
        // opt always prints a header, so an empty file can stand for a rejection.
        let printed = match fs::read(&path) {
            Ok(printed) => printed,
            Err(_) => {
                let (status, printed) =
                    filter(Command::new(&self.program).arg("-S").args(flags).args(pass), input)?;
                let printed = if status == Some(0) { printed } else { Vec::new() };
                if status.is_some() {
                    let mut entry = tempfile::NamedTempFile::new_in(&self.cache)?;
                    entry.write_all(&printed)?;
                    entry.persist(path)?;
                }
                printed
            }
        };
        Ok(Some(printed).filter(|printed| !printed.is_empty()))
    }
}

/// The exit code and output of `command` on `input`. There is no code after a signal or a hang.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<(Option<i32>, Vec<u8>)> {
    let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let started = command.stdin(stdin).stdout(stdout.try_clone()?).stderr(Stdio::null()).spawn();
    let mut child =
        started.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let status = child.wait_timeout(TIME_LIMIT)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.read_to_end(&mut output)?;
    Ok((status.and_then(|status| status.code()), output))
}
