//! Converts between bitcode and text with LLVM's own tools.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// The bare format, and Darwin's wrapper around it.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

pub fn disassemble(bitcode: &[u8], llvm_bin: Option<&Path>) -> io::Result<Vec<u8>> {
    convert("llvm-dis", bitcode, llvm_bin)
}

pub fn assemble(text: &[u8], llvm_bin: Option<&Path>) -> io::Result<Vec<u8>> {
    convert("llvm-as", text, llvm_bin)
}

fn convert(tool: &str, input: &[u8], llvm_bin: Option<&Path>) -> io::Result<Vec<u8>> {
    let (program, mut child) = start(tool, llvm_bin)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If the tool stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(io::Error::other(format!(
        "{} failed (`--llvm-bin DIR` picks another LLVM): {}",
        program.display(),
        String::from_utf8_lossy(&output.stderr).trim_end(),
    )))
}

/// Debian and its kin install the tools only with a version, as in `llvm-dis-22`.
fn start(tool: &str, llvm_bin: Option<&Path>) -> io::Result<(PathBuf, Child)> {
    let versioned = (14..=22).rev().map(|version| format!("{tool}-{version}"));
    for name in [tool.to_owned()].into_iter().chain(versioned) {
        let program = llvm_bin.unwrap_or(Path::new("")).join(name);
        let mut command = Command::new(&program);
        command.args(["-", "-o", "-"]);
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
            Ok(child) => return Ok((program, child)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                return Err(io::Error::other(format!("cannot run {}: {error}", program.display())));
            }
        }
    }
    let place = llvm_bin.map_or("on PATH".to_owned(), |folder| format!("in {}", folder.display()));
    Err(io::Error::other(format!(
        "bitcode needs {tool}, which is not {place}; install LLVM, or name its folder with `--llvm-bin DIR`"
    )))
}
