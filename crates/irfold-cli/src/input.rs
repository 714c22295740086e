//! Reads a module's bytes.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use irfold::MAX_MODULE_BYTES;
use memmap2::Mmap;

use crate::bitcode::{self, Converted, Origin};
use crate::diagnostic::Failure;

/// Below this, a copy costs less than a mapping.
const MAP_FROM: u64 = 64 << 10;

pub enum Input {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the input at `path`.
pub fn name(path: &Path) -> String {
    if is_dash(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// A module to work on.
pub struct Source {
    pub text: Input,
    pub origin: Origin,
    /// What there is to say of its conversion from bitcode.
    pub warnings: Vec<String>,
}

/// The module at `path`, disassembled if it is bitcode.
pub fn read(path: &Path, llvm_bin: Option<&Path>) -> Result<Source, Failure> {
    let bytes = if is_dash(path) { copy(io::stdin().lock(), 0) } else { open(path) };
    let source = bytes.and_then(|bytes| {
        if !bitcode::is_bitcode(&bytes) {
            return Ok(Source { text: bytes, origin: Origin::default(), warnings: Vec::new() });
        }
        let (Converted { bytes, warnings, .. }, origin) = bitcode::disassemble(&bytes, llvm_bin)?;
        Ok(Source { text: Input::Owned(bytes), origin, warnings })
    });
    source.map_err(|error| Failure::new(format_args!("cannot read {}: {error}", name(path))))
}

fn open(path: &Path) -> io::Result<Input> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    check_size(len)?;
    // SAFETY: the mapping is only read, and irfold replaces a file without writing to it. If
    // another program cuts the file short during the run, irfold dies of SIGBUS, as opt does.
    let map = || unsafe { Mmap::map(&file) }.ok();
    match (len >= MAP_FROM).then(map).flatten() {
        Some(map) => Ok(Input::Mapped(map)),
        None => copy(&file, len),
    }
}

fn copy(mut source: impl Read, expected: u64) -> io::Result<Input> {
    let (mut bytes, mut room) = (Vec::new(), expected as usize + 1);
    // Left to double by itself, the vector would ask for twice the limit.
    while room > 0 {
        bytes.try_reserve_exact(room)?;
        if source.by_ref().take(room as u64).read_to_end(&mut bytes)? < room {
            break;
        }
        room = bytes.len().max(MAP_FROM as usize).min(MAX_MODULE_BYTES + 1 - bytes.len());
    }
    check_size(bytes.len() as u64).map(|()| Input::Owned(bytes))
}

fn check_size(len: u64) -> io::Result<()> {
    if len > MAX_MODULE_BYTES as u64 {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MiB",
            MAX_MODULE_BYTES >> 20
        )));
    }
    Ok(())
}
