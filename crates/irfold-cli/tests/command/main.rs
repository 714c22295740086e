//! Runs the binary as a user would. `UPDATE_EXPECT=1 cargo test --test command` rewrites the
//! expected text.

#[cfg(unix)]
mod bitcode;
mod files;
mod folders;
mod options;
mod proofs;
mod reports;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

const BEFORE: &str = "define i8 @f() {\n  %a = add i8 1, 2\n  ret i8 %a\n}\n";
const AFTER: &str = "define i8 @f() {\n  ret i8 3\n}\n";
const BROKEN: &str = "define i8 @g() {\n  ret i8 %missing\n}\n";

/// A folder to work in, which starts with [`BEFORE`] as `in.ll`.
struct Sandbox(TempDir);

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("in.ll", BEFORE);
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irfold"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::from(&mut self.command(arguments))
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    /// The output of a run that succeeded with nothing to say.
    #[track_caller]
    fn quiet(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    /// The message of a run that failed with no output.
    #[track_caller]
    fn failure(self, status: i32) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{}", self.stderr);
        self.stderr
    }
}
