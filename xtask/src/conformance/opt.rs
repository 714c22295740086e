//! Runs opt, and remembers its answers under `target/`, since it takes most of the time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::{filter, output};
use crate::workspace;

pub struct Opt {
    program: PathBuf,
    version: Vec<u8>,
    cache: PathBuf,
}

impl Opt {
    pub fn new(program: PathBuf) -> Result<Self> {
        let version = output(Command::new(&program).arg("--version"))?;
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
