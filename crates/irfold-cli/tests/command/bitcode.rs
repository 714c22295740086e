//! Bitcode goes through LLVM's tools. Scripts stand in for them, with a format that is the magic
//! number and then the text.

use std::fs;
use std::process::Command;

use crate::{AFTER, BEFORE, Ran, Sandbox};

const MAGIC: &[u8] = b"BC\xC0\xDE";

fn with_tools(disassembler: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.bc", [MAGIC, BEFORE.as_bytes()].concat());
    sandbox.write("scripts/llvm-dis", format!("#!/bin/sh\n{disassembler}\n"));
    sandbox.write("scripts/llvm-as-19", "#!/bin/sh\nprintf 'BC\\300\\336'; cat\n");
    // A file that this process wrote may still be open in another test's fork, and so not run.
    let install = ["-c", "cp -r scripts bin && chmod +x bin/*"];
    Ran::from(Command::new("sh").args(install).current_dir(sandbox.path(""))).quiet();
    sandbox
}

#[test]
fn bitcode_is_read_and_written() {
    let sandbox = with_tools("tail -c +5");
    assert_eq!(sandbox.run("in.bc --llvm-bin bin").quiet(), AFTER);
    sandbox.run("in.ll -o out.bc --llvm-bin bin").quiet();
    assert_eq!(fs::read(sandbox.path("out.bc")).unwrap(), [MAGIC, AFTER.as_bytes()].concat());
    sandbox.run("in.ll -S -o out.bc").quiet();
    assert_eq!(sandbox.read("out.bc"), AFTER);
}

#[test]
fn a_tool_that_fails_or_is_missing_is_named() {
    let sandbox = with_tools("echo too new >&2; exit 1");
    let message = sandbox.run("in.bc --llvm-bin bin").failure(1);
    assert!(message.contains("bin/llvm-dis failed") && message.contains("too new"), "{message}");
    for (arguments, tool) in [("in.bc", "llvm-dis"), ("in.ll -o out.bc", "llvm-as")] {
        let message =
            Ran::from(sandbox.command(arguments).env("PATH", sandbox.path(""))).failure(1);
        assert!(
            message.contains(&format!("bitcode needs {tool}, which is not on PATH")),
            "{message}"
        );
    }
    assert!(!sandbox.path("out.bc").exists());
}
