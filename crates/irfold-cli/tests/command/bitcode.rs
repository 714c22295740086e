//! Bitcode stays bitcode with no other tool. Conversions go through LLVM's, for which scripts stand in.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::{AFTER, Ran, Sandbox};

/// A file of LLVM 14, with one instruction that folds.
const REAL: &[u8] = include_bytes!("../../../irfold/tests/bitcode/darwin.bc");
/// The magic number, the block in which LLVM 14 names itself, and an empty module.
const HEAD: &[u8; 44] = b"BC\xC0\xDE\x35\x14\0\0\x05\0\0\0\x62\x0c\x30\x24\x4a\x59\xbe\x66\x8d\xfb\
                          \xb4\xaf\x0b\x51\x80\x4c\x01\0\0\0\x21\x0c\0\0\x01\0\0\0\0\0\0\0";
const DISASSEMBLE: &str = "cat in.ll";
/// Puts its own name first, so that a test can see which tool ran.
const ASSEMBLE: &str = r#"basename "$0"; cat"#;
const TOO_OLD: &str = "echo too new >&2; exit 1";

/// A module from before LLVM named itself, which only LLVM's tools read.
fn old() -> Vec<u8> {
    [&HEAD[..4], &HEAD[32..]].concat()
}

/// A sandbox with [`REAL`] as `in.bc`.
fn with_real_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.bc", REAL);
    sandbox
}

fn without_tools(sandbox: &Sandbox, arguments: &str) -> Ran {
    Ran::from(sandbox.command(arguments).env("PATH", sandbox.path("")))
}

#[test]
fn bitcode_stays_bitcode_where_a_build_expects_it() {
    let sandbox = with_real_file();
    sandbox.write("same.data", REAL);
    sandbox.write("build/part.o", REAL);
    sandbox.write("build/native.o", b"\x7fELF");
    let simplified = sandbox.command("in.bc --bitcode").env("PATH", "").output().unwrap().stdout;
    assert!(simplified.starts_with(&REAL[..4]) && simplified != REAL);
    for (arguments, output) in [
        ("in.bc -o out.bc", "out.bc"),
        ("in.bc -o out.o", "out.o"),
        ("in.bc -o out.obj", "out.obj"),
        ("in.bc --bitcode -o out.data", "out.data"),
        ("same.data --out-dir all", "all/same.data"),
        ("same.data -o ./same.data", "same.data"),
        ("build --out-dir built", "built/part.o"),
    ] {
        without_tools(&sandbox, arguments).quiet();
        assert_eq!(fs::read(sandbox.path(output)).unwrap(), simplified, "{arguments}");
    }
    assert_eq!(sandbox.names("built"), ["part.o"]);
}

#[test]
fn text_stays_text_and_any_other_name_gets_text() {
    let sandbox = with_tools(14, &[("llvm-dis", DISASSEMBLE)]);
    sandbox.write("part.o", HEAD);
    for (arguments, output) in [
        ("in.ll -o out.o", "out.o"),
        ("in.bc -o out.data", "out.data"),
        ("in.bc -S -o out.obj", "out.obj"),
        ("part.o -S --out-dir all", "all/part.ll"),
    ] {
        sandbox.run(&format!("{arguments} --llvm-bin bin")).quiet();
        assert_eq!(sandbox.read(output), AFTER, "{arguments}");
    }
}

#[test]
fn reports_need_no_tool() {
    let sandbox = with_real_file();
    let explanation = without_tools(&sandbox, "in.bc --explain -o out.bc").quiet();
    assert!(
        explanation
            .starts_with("in.bc: in @next, from next.c:1:14\n     %same = or i32 %old, %old")
    );
    let diff = without_tools(&sandbox, "in.bc --diff").quiet();
    assert!(
        diff.contains("\n-  %same = or") && diff.contains("\n+  %new = add i32 %old, 1"),
        "{diff}"
    );
    let stats = without_tools(&sandbox, "in.bc --stats -o /dev/null").stderr;
    assert!(stats.contains(" 1  instructions removed, of 9"), "{stats}");
}

#[test]
fn a_file_that_is_cut_short_gets_its_offset_and_leaves_the_old_output() {
    let sandbox = with_real_file();
    sandbox.write("cut.bc", &REAL[20..400]);
    sandbox.write("out.bc", "old");
    let message = without_tools(&sandbox, "cut.bc -o out.bc").failure(1);
    assert!(
        message.starts_with("error: cut.bc: at byte 32: ") && message.contains("cut short"),
        "{message}"
    );
    assert_eq!(sandbox.read("out.bc"), "old");
}

/// Puts each script in `bin`, under its name. Those with no number say that they are `release`.
fn with_tools(release: u32, tools: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.bc", HEAD);
    sandbox.write("old.bc", old());
    for (name, script) in tools {
        let version = format!(r#"[ "$1" = --version ] && exec echo LLVM version {release}.0.1"#);
        sandbox.write(&format!("scripts/{name}"), format!("#!/bin/sh\n{version}\n{script}\n"));
    }
    // A file that this process wrote may still be open in another test's fork, and so not run.
    let install = ["-c", "cp -r scripts bin && chmod +x bin/* && rm -r scripts"];
    Ran::from(Command::new("sh").args(install).current_dir(sandbox.path(""))).quiet();
    sandbox
}

/// The tool that assembled the simplified `input`, and the warnings.
#[track_caller]
fn assembler(sandbox: &Sandbox, input: &str) -> (String, String) {
    let Ran { status, stderr, .. } = sandbox.run(&format!("{input} -o out.bc --llvm-bin bin"));
    assert_eq!(status, Some(0), "{stderr}");
    (sandbox.read("out.bc").strip_suffix(AFTER).unwrap().trim().to_owned(), stderr)
}

#[test]
fn text_and_bitcode_are_converted_by_tools() {
    let sandbox = with_tools(14, &[("llvm-dis", DISASSEMBLE), ("llvm-as-19", ASSEMBLE)]);
    assert_eq!(sandbox.run("in.bc --llvm-bin bin").quiet(), AFTER);
    assert_eq!(assembler(&sandbox, "in.ll"), ("llvm-as-19".into(), String::new()));
    sandbox.run("in.ll -S -o out.bc").quiet();
    assert_eq!(sandbox.read("out.bc"), AFTER);
}

#[test]
fn the_producer_chooses_the_disassembler() {
    let run = |release, tools: &[_]| with_tools(release, tools).run("in.bc --llvm-bin bin").quiet();
    let newer = ("llvm-dis-22", "exit 1");
    assert_eq!(run(13, &[newer, ("llvm-dis", TOO_OLD), ("llvm-dis-14", DISASSEMBLE)]), AFTER);
    assert_eq!(run(14, &[newer, ("llvm-dis", DISASSEMBLE)]), AFTER);
}

#[test]
fn a_newer_tool_stands_in_with_a_warning_and_an_older_one_never() {
    let old = [("llvm-dis", DISASSEMBLE), ("llvm-as", ASSEMBLE)];
    let message = with_tools(13, &old).run("in.bc --llvm-bin bin").failure(1);
    assert!(
        message.contains("needs llvm-dis of LLVM 14 or newer, which is not in bin"),
        "{message}"
    );

    let new = [("llvm-dis-19", DISASSEMBLE), ("llvm-as-19", ASSEMBLE), ("llvm-as-22", ASSEMBLE)];
    let warning =
        "warning: old.bc: LLVM 19's tools stood in for LLVM 3's, which may not read the result\n";
    let sandbox = with_tools(13, &[&old[..], &new].concat());
    assert_eq!(assembler(&sandbox, "old.bc"), ("llvm-as-19".into(), warning.into()));
}

#[test]
fn text_goes_to_the_usual_tool_unless_that_fails() {
    for (usual, chosen) in [(ASSEMBLE, "llvm-as"), (TOO_OLD, "llvm-as-22")] {
        let tools = [("llvm-as", usual), ("llvm-as-15", ASSEMBLE), ("llvm-as-22", ASSEMBLE)];
        assert_eq!(assembler(&with_tools(14, &tools), "in.ll"), (chosen.into(), String::new()));
    }
}

#[test]
fn a_named_release_chooses_the_assembler_of_text() {
    let sandbox = with_tools(22, &[("llvm-as", ASSEMBLE), ("llvm-as-15", ASSEMBLE)]);
    assert_eq!(
        assembler(&sandbox, "in.ll --llvm-version 15"),
        ("llvm-as-15".into(), String::new())
    );
}

/// LLVM 14's `vscale_range` did not yet promise a power of two.
#[test]
fn the_producer_gives_the_module_its_meaning() {
    let sandbox = with_tools(14, &[("llvm-dis", DISASSEMBLE)]);
    let text = "define i1 @f() vscale_range(1,4) {\n  %v = call i32 @llvm.vscale.i32()\n  \
                %n = call i32 @llvm.ctpop.i32(i32 %v)\n  %r = icmp eq i32 %n, 1\n  ret i1 %r\n}\n";
    sandbox.write("in.ll", text);
    assert_eq!(sandbox.run("in.bc --llvm-bin bin").quiet(), text);
    assert!(sandbox.run("in.bc --llvm-bin bin --llvm-version 22").quiet().contains("ret i1 true"));
}

#[test]
fn a_tool_that_fails_or_is_missing_is_named() {
    let sandbox = with_tools(14, &[("llvm-dis", TOO_OLD)]);
    let message = sandbox.run("in.bc --llvm-bin bin").failure(1);
    assert!(message.contains("bin/llvm-dis failed") && message.contains("too new"), "{message}");
    for (arguments, tool) in [("in.bc", "llvm-dis"), ("in.ll -o out.bc", "llvm-as")] {
        let message =
            Ran::from(sandbox.command(arguments).env("PATH", sandbox.path(""))).failure(1);
        assert!(message.contains(&format!("needs {tool}")) && message.contains("not on PATH"));
    }
    assert!(!sandbox.path("out.bc").exists());
}

#[test]
fn what_a_tool_warns_of_is_passed_on() {
    let sandbox =
        with_tools(14, &[("llvm-dis", &format!("echo no debug info >&2; {DISASSEMBLE}"))]);
    let Ran { stdout, stderr, .. } = sandbox.run("in.bc --llvm-bin bin");
    assert_eq!((&*stdout, &*stderr), (AFTER, "warning: in.bc: bin/llvm-dis: no debug info\n"));
}

#[test]
fn no_module_is_lost() {
    for (file, disassemble, assemble, complaint) in [
        ([&old(), &HEAD[32..]].concat(), DISASSEMBLE, ASSEMBLE, "it holds 2 modules"),
        (old(), "true", ASSEMBLE, "it wrote nothing"),
        (old(), DISASSEMBLE, "true", "it wrote nothing"),
    ] {
        let sandbox = with_tools(14, &[("llvm-dis", disassemble), ("llvm-as", assemble)]);
        sandbox.write("in.bc", &file);
        let message = sandbox.run("in.bc -o in.bc --llvm-bin bin").failure(1);
        assert!(message.contains(complaint), "{message}");
        assert_eq!(fs::read(sandbox.path("in.bc")).unwrap(), file);
        assert_eq!(sandbox.names(""), ["bin", "in.bc", "in.ll", "old.bc"]);
    }
}

/// The assembler runs while the temporary file exists, so it is well placed to send the signal.
#[test]
fn a_request_to_stop_leaves_no_temporary_file() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let send = format!("test -f .irfold-*.tmp && kill -{signal} $PPID");
        let wait = "for _ in $(seq 500); do kill -0 $PPID && sleep 0.02; done";
        let sandbox = with_tools(22, &[("llvm-as", &format!("{send}; {wait}"))]);
        sandbox.write("out.bc", "old");
        let mut command = sandbox.command("in.ll -o out.bc --llvm-bin bin");
        // SAFETY: `signal` may be called between `fork` and `exec`. The tests may themselves run
        // with this signal ignored, as a shell's background jobs do.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, move || {
                libc::signal(signal, libc::SIG_DFL);
                Ok(())
            });
        }
        assert_eq!(command.status().unwrap().signal(), Some(signal));
        assert_eq!(sandbox.names(""), ["bin", "in.bc", "in.ll", "old.bc", "out.bc"]);
        assert_eq!(sandbox.read("out.bc"), "old");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = with_tools(22, &[("llvm-as", "kill -HUP $PPID; sleep 0.1; cat")]);
    let script = r#"trap '' HUP; exec "$0" in.ll -o out.bc --llvm-bin bin"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_irfold")]).current_dir(sandbox.path(""));
    Ran::from(&mut shell).quiet();
    assert_eq!(sandbox.read("out.bc"), AFTER);
}
