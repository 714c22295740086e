//! Converts between bitcode and text with LLVM's own tools.

mod header;
mod tools;

use std::io;
use std::path::Path;

pub use header::is_bitcode;

use irfold::LlvmVersion;

use header::Header;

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

/// The text of the one module in `bitcode`.
pub fn disassemble(bitcode: &[u8], llvm_bin: Option<&Path>) -> io::Result<(Converted, Origin)> {
    let Header { modules, release } = Header::of(bitcode);
    if modules > 1 {
        return Err(io::Error::other(format!(
            "it holds {modules} modules, and irfold takes one a file; `llvm-modextract` parts them"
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
