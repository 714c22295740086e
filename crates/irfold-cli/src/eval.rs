//! `irfold eval`: folds one instruction or constant expression.

use std::process::ExitCode;

use annotate_snippets::Level;
use irfold::RunError;

use crate::args::Target;
use crate::diagnostic::{self, Failure};
use crate::terminal::{self, plain};

pub fn run(text: &str, target: &Target) -> Result<ExitCode, Failure> {
    let folded = target.options().eval(text).map_err(|error| match error {
        RunError::Input(error) => Failure::input("<argument>", &error),
        other => Failure::new(other),
    })?;
    let line = match folded {
        Some(value) if value.refines_poison() => format!("{value}  ; refines poison"),
        Some(value) => value.to_string(),
        None => {
            terminal::eprint(&diagnostic::unlocated(Level::NOTE, "it does not fold"));
            text.to_owned()
        }
    };
    terminal::print(&format!("{}\n", plain(line)))?;
    Ok(ExitCode::SUCCESS)
}
