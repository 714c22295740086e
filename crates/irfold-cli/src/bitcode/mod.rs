//! Converts between bitcode and text with LLVM's own tools.

mod header;
mod tools;

use std::io;
use std::path::Path;

pub use header::is_bitcode;

use header::Header;

/// What a tool made.
pub struct Converted {
    pub bytes: Vec<u8>,
    /// What the user should know of it, such as that the tool dropped debug info that was not valid.
    pub warnings: Vec<String>,
}

/// The text of the one module in `bitcode`, and the major release of LLVM that wrote it, if it says.
pub fn disassemble(
    bitcode: &[u8],
    llvm_bin: Option<&Path>,
) -> io::Result<(Converted, Option<u32>)> {
    let Header { modules, release } = Header::of(bitcode);
    if modules > 1 {
        return Err(io::Error::other(format!(
            "it holds {modules} modules, and irfold takes one a file; `llvm-modextract` parts them"
        )));
    }
    Ok((tools::convert("llvm-dis", release, llvm_bin, bitcode)?, release))
}

/// `text` as the bitcode of this major release of LLVM, if one is wanted.
pub fn assemble(
    text: &[u8],
    release: Option<u32>,
    llvm_bin: Option<&Path>,
) -> io::Result<Converted> {
    tools::convert("llvm-as", release, llvm_bin, text)
}
