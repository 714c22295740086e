//! An output file is replaced whole or not at all.

use std::fs::{self, File};
use std::process::Stdio;

use crate::{AFTER, BEFORE, BROKEN, Ran, Sandbox};

/// Enough that output is written before the end is read.
fn large(function: &str) -> String {
    (0..20_000).map(|n| function.replace("@f", &format!("@f{n}"))).collect()
}

#[test]
fn the_output_may_be_the_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", large(BEFORE));
    sandbox.run("in.ll -o in.ll").quiet();
    assert!(sandbox.read("in.ll") == large(AFTER));
}

#[test]
fn a_late_error_leaves_everything_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", large(BEFORE) + BROKEN);
    sandbox.write("out.ll", "old");
    for arguments in ["in.ll -o out.ll", "in.ll -o new.ll", "in.ll"] {
        sandbox.run(arguments).failure(1);
    }
    assert_eq!(sandbox.read("out.ll"), "old");
    assert_eq!(sandbox.names(""), ["in.ll", "out.ll"]);
}

#[test]
fn a_missing_folder_is_an_error() {
    let message = Sandbox::new().run("in.ll -o absent/out.ll").failure(1);
    assert!(
        message.starts_with("error: cannot write absent/out.ll: ") && !message.contains(".tmp"),
        "{message}"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for arguments in ["in.ll", "in.ll --diff", "in.ll --explain -disable-output", "rules"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(sandbox.command(arguments).stdout(writer).stdin(Stdio::null())).quiet();
    }
}

#[test]
fn input_over_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("huge.ll"))
        .unwrap()
        .set_len(irfold::MAX_MODULE_BYTES as u64 + 1)
        .unwrap();
    assert!(sandbox.run("huge.ll").failure(1).contains("over the limit"));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    fn shell(sandbox: &Sandbox, script: &str) -> Ran {
        let mut shell = Command::new("sh");
        Ran::from(
            shell.args(["-c", script, env!("CARGO_BIN_EXE_irfold")]).current_dir(sandbox.path("")),
        )
    }

    #[test]
    fn permissions_are_kept_or_follow_the_umask() {
        let sandbox = Sandbox::new();
        shell(&sandbox, r#"touch old.ll; chmod 604 old.ll; umask 027; "$0" in.ll -o old.ll; "$0" in.ll -o new.ll"#).quiet();
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode("old.ll"), mode("new.ll")), (0o604, 0o640));
        assert_eq!(sandbox.read("old.ll"), AFTER);
    }

    #[test]
    fn a_link_is_written_through() {
        let sandbox = Sandbox::new();
        sandbox.write("real/old.ll", "old");
        for name in ["old.ll", "new.ll"] {
            symlink(format!("real/{name}"), sandbox.path(name)).unwrap();
            sandbox.run(&format!("in.ll -o {name}")).quiet();
            assert!(sandbox.path(name).is_symlink());
            assert_eq!(sandbox.read(&format!("real/{name}")), AFTER);
        }
    }

    #[test]
    fn pipes_and_descriptors_are_not_replaced() {
        let sandbox = Sandbox::new();
        assert_eq!(
            shell(&sandbox, r#"mkfifo pipe; cat pipe & "$0" in.ll -o pipe; wait"#).quiet(),
            AFTER
        );
        assert!(fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo());
        assert_eq!(shell(&sandbox, r#""$0" in.ll -o /dev/fd/3 3>&1"#).quiet(), AFTER);
        shell(&sandbox, r#""$0" in.ll -o /dev/stdout >>in.ll"#).quiet();
        assert_eq!(sandbox.read("in.ll"), [BEFORE, AFTER].concat());
        assert_eq!(shell(&sandbox, r#"echo | "$0" -o /dev/null"#).quiet(), "");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_endless_pipe_is_refused_in_two_gibibytes() {
        let message = shell(&Sandbox::new(), r#"ulimit -v 2097152; "$0" </dev/zero"#).failure(1);
        assert!(message.contains("over the limit"), "{message}");
    }

    /// A limit on file size acts as a full disk if its signal is ignored, and else as a kill.
    #[test]
    fn a_full_disk_or_a_kill_leaves_the_old_file() {
        let sandbox = Sandbox::new();
        sandbox.write("in.ll", large(BEFORE));
        sandbox.write("out.ll", "old");
        let script = r#"ulimit -c 0; ulimit -f 100; exec "$0" in.ll -o out.ll"#;
        assert!(
            shell(&sandbox, &format!("trap '' XFSZ; {script}"))
                .failure(1)
                .contains("cannot write out.ll")
        );
        assert_eq!(sandbox.names(""), ["in.ll", "out.ll"]);
        assert_eq!(shell(&sandbox, script).status, None);
        assert_eq!(sandbox.read("out.ll"), "old");
    }
}
