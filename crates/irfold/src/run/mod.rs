//! Simplifies a module from text to text: index, then parse, simplify and write each function.

mod batch;
mod eval;
mod explain;
mod options;
mod output;
mod report;
mod rule;
mod worker;

use std::io::Write;
use std::sync::Mutex;

pub use eval::Evaluation;
pub use explain::Fold;
pub use options::Options;
pub use report::{Phase, Report, RunError};
pub use rule::{Rule, rules};

use crate::text::{Error, Index, decode};
use crate::threads::Threads;
use batch::{BATCH_BYTES, Plan};
use output::Output;
use report::Stopwatch;
use worker::Worker;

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
    ///
    /// # Errors
    ///
    /// After an error, `output` may hold the first part of the module.
    pub fn run(&self, input: &[u8], mut output: impl Write) -> Result<Report, RunError> {
        self.run_into(input, &mut output)
    }

    fn run_into(&self, input: &[u8], sink: &mut dyn Write) -> Result<Report, RunError> {
        let settings = self.settings()?;
        let mut stopwatch = Stopwatch::start(self);
        let text = decode(input)?;
        // Fuel is counted in the order of the text.
        let useful = if self.fuel.is_some() { 1 } else { text.len() / BATCH_BYTES };
        let threads = Threads::new(self.threads, useful, self.thread_setup);
        let (index, pool) = Index::read_on(threads, &text, self.target())?;
        let plan = Plan::new(&index);
        let missing_functions = self.missing_functions(&index, &pool);
        let mut report = Report::new(missing_functions);
        stopwatch.lap(Phase::Index, &mut report);

        let spare = Mutex::default();
        let mut output = Output::new(self, &index, &plan, &spare, sink, report);
        threads.run(
            &plan.schedule(threads.count()),
            || Worker::new(self, settings.clone(), &index, &pool, &spare),
            |worker, &batch| worker.run(&plan.batches[batch]),
            |&batch, result| output.accept(batch, result),
        )?;
        let mut report = output.finish(&pool)?;
        report.warnings = index.warnings(&pool, &std::mem::take(&mut report.unknown_attributes));
        Ok(report)
    }
}
