//! Simplifies a module from file to file: index, then read, simplify and write each function.
//!
//! `worker` takes a function through those steps in either format. `text` and `bitcode` cut the
//! module into batches for it, and put the results together.

mod batch;
mod bitcode;
mod eval;
mod explain;
mod options;
mod output;
mod report;
mod rule;
mod text;
mod worker;

use std::io::Write;

pub use eval::Evaluation;
pub use explain::Fold;
pub use options::Options;
pub use report::{Phase, Report, RunError};
pub use rule::{Rule, rules};

use crate::{Bitcode, Error};

/// Simplifies every function of a module, as `opt -passes=instsimplify -S` does.
///
/// ```
/// let before = "
/// define i32 @f(i32 %x) {
///   %six = mul i32 2, 3
///   ret i32 %six
/// }";
/// let after = "
/// define i32 @f(i32 %x) {
///   ret i32 6
/// }";
/// assert_eq!(irfold::simplify(before)?, after);
/// # Ok::<(), irfold::Error>(())
/// ```
///
/// [`Options`] takes settings, reads bytes, and streams its output.
///
/// # Errors
///
/// The first place at which `text` is not valid IR.
pub fn simplify(text: &str) -> Result<String, Error> {
    let mut output = Vec::with_capacity(text.len());
    match Options::new().run(text.as_bytes(), &mut output) {
        Ok(_) => Ok(String::from_utf8(output).expect("edits join UTF-8 at token boundaries")),
        Err(RunError::Input(error)) => Err(error),
        Err(error) => unreachable!("default options and a vector cannot fail: {error}"),
    }
}

impl Options {
    /// Simplifies the module in `input`, and writes it to `output` in large pieces as they become
    /// ready. The input may have a byte order mark, for UTF-8 or UTF-16; the output has none.
    /// [`Bitcode`] gives bitcode, for the release that wrote it, and may hold several modules.
    ///
    /// # Errors
    ///
    /// After an error, `output` may hold the first part of the module.
    pub fn run(&self, input: &[u8], mut output: impl Write) -> Result<Report, RunError> {
        self.run_into(input, &mut output)
    }

    fn run_into(&self, input: &[u8], sink: &mut dyn Write) -> Result<Report, RunError> {
        let settings = self.settings()?;
        let run = if Bitcode::is(input) { bitcode::run } else { text::run };
        run(self, &settings, input, sink)
    }
}
