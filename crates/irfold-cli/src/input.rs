//! Reads a module's bytes.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use irfold::{Bitcode, MAX_MODULE_BYTES};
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
    /// Its text, or bitcode that the library reads.
    pub bytes: Input,
    pub origin: Origin,
    /// What there is to say of its conversion from bitcode.
    pub warnings: Vec<String>,
}

fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::new(format_args!("cannot read {}: {error}", name(path)))
}

/// The bytes at `path`.
pub fn read(path: &Path) -> Result<Input, Failure> {
    let bytes = if is_dash(path) { copy(io::stdin().lock(), 0) } else { open(path) };
    bytes.map_err(|error| unreadable(path, &error))
}

/// Whether the file at `path` can be read, and starts as bitcode does.
pub fn is_bitcode(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && Bitcode::is(&magic)
}

impl Source {
    /// The module in `bytes`, which came from `path`. Bitcode is disassembled if `needs_text`, or if
    /// it is too old for the library.
    pub fn new(
        bytes: Input,
        path: &Path,
        needs_text: bool,
        llvm_bin: Option<&Path>,
    ) -> Result<Self, Failure> {
        let file = Bitcode::is(&bytes).then(|| Bitcode::identify(&bytes)).transpose();
        let file = file.map_err(|error| Failure::input(&name(path), &error))?;
        let Some(file) = file.filter(|&file| needs_text || !bitcode::is_native(file)) else {
            return Ok(Self { bytes, origin: Origin::default(), warnings: Vec::new() });
        };
        let (Converted { bytes, warnings, .. }, origin) =
            bitcode::disassemble(&bytes, file, llvm_bin)
                .map_err(|error| unreadable(path, &error))?;
        Ok(Self { bytes: Input::Owned(bytes), origin, warnings })
    }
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
