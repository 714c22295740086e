//! Converts between bitcode and text with LLVM's own tools. irfold reads and writes each by itself,
//! but does not turn one into the other.

mod tools;

use std::io;
use std::path::Path;

use irfold::{Bitcode, LlvmVersion};

/// The releases of LLVM whose text irfold knows.
const OLDEST: u32 = 14;
const NEWEST: u32 = 23;

/// What a tool made.
pub struct Converted {
    pub bytes: Vec<u8>,
    /// The tool's major release of LLVM, if it was chosen for that.
    pub release: Option<u32>,
    /// What the user should know of it, such as that the tool dropped debug info that was not valid.
    pub warnings: Vec<String>,
}

/// Which LLVM a module came from, as far as is known.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The major release that wrote its bitcode.
    pub release: Option<u32>,
    /// The release to read its text as.
    pub meaning: Option<LlvmVersion>,
}

/// Whether the library reads `file`, which it does not if an LLVM before 14 wrote it.
pub fn is_native(file: Bitcode) -> bool {
    file.release().is_none_or(|release| release >= OLDEST)
}

/// The text of the one module in `bitcode`, which `file` describes.
pub fn disassemble(
    bitcode: &[u8],
    file: Bitcode,
    llvm_bin: Option<&Path>,
) -> io::Result<(Converted, Origin)> {
    let (modules, release) = (file.modules(), file.release());
    if modules > 1 {
        return Err(io::Error::other(format!(
            "it holds {modules} modules, and text has room for one; `llvm-modextract` parts them"
        )));
    }
    let text = tools::convert("llvm-dis", release, llvm_bin, bitcode)?;
    // LLVM 23 respells what it upgrades, in ways that no older release reads alike.
    let meant = text.release.filter(|&tool| tool >= NEWEST).or(release);
    let meaning = meant.and_then(|meant| LlvmVersion::new(meant.clamp(OLDEST, NEWEST)));
    Ok((text, Origin { release, meaning }))
}

/// `text` as the bitcode of this major release of LLVM, if one is wanted.
pub fn assemble(
    text: &[u8],
    release: Option<u32>,
    llvm_bin: Option<&Path>,
) -> io::Result<Converted> {
    tools::convert("llvm-as", release, llvm_bin, text)
}
