//! The settings of a run.

use super::RunError;
use crate::fold::LibraryOptions;
use crate::ir::{GlobalId, Pool};
use crate::passes::{Pass, Passes};
use crate::shortcuts::Shortcuts;
use crate::simplify::{Reason, Settings};
use crate::text::{Numbering, Target};
use crate::threads::{Setup, Threads};
use crate::{Error, LlvmVersion, Module};

/// How to simplify a module's text or bitcode.
///
/// ```
/// let input = b"define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n";
/// let mut output = Vec::new();
/// let report = irfold::Options::new().threads(1).explain(true).run(input, &mut output)?;
/// assert_eq!(output, b"define i8 @f() {\n  ret i8 3\n}\n");
/// assert_eq!(report.folds()[0].replacement(), "3");
/// # Ok::<(), irfold::RunError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) threads: usize,
    pub(super) thread_setup: Option<Setup>,
    pub(super) check_only: bool,
    pub(crate) passes: Passes,
    pub(super) numbering: Numbering,
    pub(super) keep_going: bool,
    functions: Vec<String>,
    ignore_optnone: bool,
    pub(super) fuel: Option<u64>,
    pub(super) explain: bool,
    pub(super) measure: bool,
    triple: Option<String>,
    data_layout: Option<String>,
    llvm_version: Option<LlvmVersion>,
    disabled_rules: Vec<String>,
    library: LibraryOptions,
    shortcuts: Shortcuts,
}

impl Options {
    /// Every fold, on every function, with a thread for each processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads to simplify; 0 means one for each processor. The output does
    /// not depend on it. A small module is always handled on the calling thread.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Has the calling thread call `setup` before it starts each helper thread, which then runs the
    /// result first. That is the place to set a thread's priority or its processor.
    pub fn thread_setup(self, setup: fn() -> Box<dyn FnOnce() + Send>) -> Self {
        Self { thread_setup: Some(setup), ..self }
    }

    /// Runs these passes, together and to a fixed point, in place of [`Pass::InstSimplify`] alone.
    /// [`Pass::ALL`] cleans up what a front end writes.
    pub fn passes(self, passes: &[Pass]) -> Self {
        Self { passes: passes.iter().copied().collect(), ..self }
    }

    /// Reads and checks the module, and folds nothing: `opt`'s `-passes=verify`.
    pub fn check_only(self, check_only: bool) -> Self {
        Self { check_only, ..self }
    }

    /// Leaves gaps in the numbers of unnamed values, for a small diff. LLVM 14 and 15 reject gaps.
    pub fn keep_numbers(self, keep: bool) -> Self {
        Self { numbering: if keep { Numbering::Kept } else { Numbering::Consecutive }, ..self }
    }

    /// Copies a function whose body cannot be read, and lists its error in
    /// [`Report::skipped`](super::Report::skipped).
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// Sets the module's target triple, in the output too.
    pub fn triple(self, triple: impl Into<String>) -> Self {
        Self { triple: Some(triple.into()), ..self }
    }

    /// Sets the module's data layout, in the output too.
    pub fn data_layout(self, layout: impl Into<String>) -> Self {
        Self { data_layout: Some(layout.into()), ..self }
    }

    /// Gives the module the meaning that this release of LLVM gives it. Without it, the text
    /// decides, as [`Module::llvm_version`] says. From LLVM 17 on, `i8*` means `ptr`.
    pub fn llvm_version(self, version: LlvmVersion) -> Self {
        Self { llvm_version: Some(version), ..self }
    }

    /// Limits the run to the function of this name, without its `@`, and to others named by more
    /// calls. The rest are copied unread.
    pub fn function(mut self, name: impl Into<String>) -> Self {
        self.functions.push(name.into());
        self
    }

    /// Simplifies functions that are marked `optnone` too, as `clang -O0` marks them all. They keep
    /// the attribute.
    pub fn ignore_optnone(self, ignore: bool) -> Self {
        Self { ignore_optnone: ignore, ..self }
    }

    /// Turns off one of [`rules`](crate::rules). A mechanism takes with it the rules that do a part
    /// of its work, as `unmoved_pointer` does `gep_zero`.
    pub fn disable_rule(mut self, name: impl Into<String>) -> Self {
        self.disabled_rules.push(name.into());
        self
    }

    /// Stops folding after this many folds, counted through the module on one thread.
    pub fn fuel(self, folds: u64) -> Self {
        Self { fuel: Some(folds), ..self }
    }

    /// Treats the library function of this name as unknown: `-disable-builtin`.
    pub fn disable_builtin(mut self, name: impl Into<String>) -> Self {
        self.library.disabled_builtins.push(name.into());
        self
    }

    /// Treats every library function as unknown: `-disable-simplify-libcalls`.
    pub fn disable_library_calls(mut self, disable: bool) -> Self {
        self.library.disable_library_calls = disable;
        self
    }

    /// Does not evaluate calls on floats, intrinsics included: `-disable-fp-call-folding`.
    pub fn disable_float_calls(mut self, disable: bool) -> Self {
        self.library.disable_float_calls = disable;
        self
    }

    /// Describes each fold in [`Report::folds`](super::Report::folds).
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// Fills in [`Report::rule_counts`](super::Report::rule_counts) and
    /// [`Report::time`](super::Report::time).
    pub fn measure(self, measure: bool) -> Self {
        Self { measure, ..self }
    }

    /// Does all the work that is skipped only for speed. Tests check that the output is the same.
    #[doc(hidden)]
    pub fn without_shortcuts(self) -> Self {
        Self { shortcuts: Shortcuts::Avoided, ..self }
    }

    /// As [`Module::parse`], with the triple, the data layout and the release that these options set.
    ///
    /// # Errors
    ///
    /// The first place at which `text` is not valid IR.
    pub fn parse(&self, text: impl AsRef<[u8]>) -> Result<Module, Error> {
        Module::parse_for(text.as_ref(), self.target())
    }

    /// Whether a run simplifies the function of this name.
    pub(crate) fn simplifies(&self, function: &str) -> bool {
        !self.check_only && self.selects(function.as_bytes())
    }

    pub(super) fn selects(&self, function: &[u8]) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|name| name.as_bytes() == function)
    }

    /// The names given to [`Self::function`] that none of `defined` has.
    pub(super) fn missing_functions(
        &self,
        defined: impl Iterator<Item = GlobalId> + Clone,
        pool: &Pool,
    ) -> Vec<String> {
        let is_missing =
            |name: &&String| defined.clone().all(|id| *pool.global(id).name != *name.as_bytes());
        self.functions.iter().filter(is_missing).cloned().collect()
    }

    /// For a module with so many batches of work.
    pub(super) fn threads_for(&self, batches: usize) -> Threads {
        // Fuel is counted in the order of the file.
        Threads::new(self.threads, if self.fuel.is_some() { 1 } else { batches }, self.thread_setup)
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target {
            triple: self.triple.as_deref(),
            data_layout: self.data_layout.as_deref(),
            version: self.llvm_version,
        }
    }

    pub(crate) fn settings(&self) -> Result<Settings, RunError> {
        let is_known = |name: &&String| crate::rules().any(|rule| rule.name() == *name);
        if let Some(unknown) = self.disabled_rules.iter().find(|name| !is_known(name)) {
            return Err(RunError::UnknownRule(unknown.clone()));
        }
        Ok(Settings {
            library: self.library.clone(),
            disabled_rules: self
                .disabled_rules
                .iter()
                .flat_map(|name| Reason::covered_by(name))
                .collect(),
            fuel: self.fuel,
            ignore_optnone: self.ignore_optnone,
            shortcuts: self.shortcuts,
            explains: self.explain,
        })
    }
}
