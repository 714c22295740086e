//! The `irfold` command, for its executable, and the parts of it that the bindings share. These items are internal:
//! programs use the crate `irfold`.

#![doc(hidden)]

mod alignment;
mod args;
mod bitcode;
mod catalogue;
mod diagnostic;
mod diff;
mod eval;
mod explain;
mod input;
mod job;
mod memory;
mod output;
mod passes;
mod processors;
mod rounding;
mod simplify;
mod solve;
mod stats;
mod temporary;
mod terminal;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::CommandFactory;

use args::{Cli, Command};
use diagnostic::Failure;
pub use passes::Passes;
pub use processors::leave_this_one;
pub use rounding::rounding_to_nearest;

/// Runs the command line, whose first word is the program's name. It acts as a whole process: it
/// may handle signals, and it exits after help or a wrong command line.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    memory::keep_freed_memory();
    let cli = Cli::from_arguments(arguments);
    let result = match cli.command {
        None => simplify::run(&cli.simplify),
        Some(Command::Eval { text, target }) => eval::run(&text, &target),
        Some(Command::Verify(args)) => verify::modules(&args),
        Some(Command::Rules { word }) => catalogue::run(word.as_deref()),
        Some(Command::Completions { shell }) => completions(shell),
    };
    result.unwrap_or_else(Failure::report)
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "irfold", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
