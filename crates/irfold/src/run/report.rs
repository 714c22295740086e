//! What a run did, or why it failed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::{Fold, Options};
use crate::Misuse;
use crate::text::{Error, Warning};

/// Why a run failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum RunError {
    /// The input is not valid IR.
    Input(Error),
    /// The output could not be written.
    Output(io::Error),
    /// [`Options::disable_rule`] was given this name, which no rule has.
    UnknownRule(String),
    /// A function of a [`Module`](crate::Module) is not complete, for this reason.
    Misuse(Misuse),
}

impl From<Misuse> for RunError {
    fn from(misuse: Misuse) -> Self {
        Self::Misuse(misuse)
    }
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Misuse(misuse) => misuse.fmt(f),
            Self::Output(error) => write!(f, "cannot write the output: {error}"),
            Self::UnknownRule(name) => write!(f, "no rule is named `{name}`"),
        }
    }
}

impl std::error::Error for RunError {}

/// A stage of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Finding the functions, and reading the types, globals and attributes.
    Index,
    /// Reading and checking the functions' bodies.
    Parse,
    /// Folding.
    Simplify,
    /// Editing the text, or encoding bitcode.
    Splice,
    /// Handing the text to the output.
    Write,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[Self::Index, Self::Parse, Self::Simplify, Self::Splice, Self::Write];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["index", "parse", "simplify", "splice", "write"][self as usize]
    }
}

/// What a run did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub(super) functions: usize,
    pub(super) changed_functions: usize,
    pub(super) optnone_functions: usize,
    pub(super) instructions: usize,
    pub(super) removed_instructions: usize,
    pub(super) folds: Vec<Fold>,
    pub(super) skipped: Vec<Error>,
    /// Where each unknown attribute in a body starts, until the run makes warnings of them.
    pub(super) unknown_attributes: Vec<usize>,
    pub(super) warnings: Vec<Warning>,
    missing_functions: Vec<String>,
    pub(super) rule_counts: BTreeMap<&'static str, usize>,
    times: [Duration; Phase::ALL.len()],
}

impl Report {
    pub(super) fn new(missing_functions: Vec<String>) -> Self {
        Self { missing_functions, ..Self::default() }
    }

    /// How many function bodies were read.
    pub fn functions(&self) -> usize {
        self.functions
    }

    /// How many of those changed.
    pub fn changed_functions(&self) -> usize {
        self.changed_functions
    }

    /// How many were left as they are for being `optnone`: see [`Options::ignore_optnone`].
    pub fn optnone_functions(&self) -> usize {
        self.optnone_functions
    }

    /// How many instructions those bodies had, debug intrinsics aside.
    pub fn instructions(&self) -> usize {
        self.instructions
    }

    /// How many of those were folded away or dead.
    pub fn removed_instructions(&self) -> usize {
        self.removed_instructions
    }

    /// With [`Options::explain`], the folds: function by function, in the order they were made.
    pub fn folds(&self) -> &[Fold] {
        &self.folds
    }

    /// With [`Options::keep_going`], the error of each function that was copied unread.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }

    /// One for each attribute or architecture in the module that no LLVM up to 23 has, and one for
    /// each function of bitcode that was copied because it has a record of that sort.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The names given to [`Options::function`] that the module does not define.
    pub fn missing_functions(&self) -> impl Iterator<Item = &str> {
        self.missing_functions.iter().map(String::as_str)
    }

    /// With [`Options::measure`], each rule that fired and how often, sorted by name.
    pub fn rule_counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.rule_counts.iter().map(|(&name, &count)| (name, count))
    }

    /// With [`Options::measure`], the time spent in `phase`, summed over the threads.
    pub fn time(&self, phase: Phase) -> Duration {
        self.times[phase as usize]
    }

    /// Adds the report on a later part of the module.
    pub(super) fn absorb(&mut self, later: Self) {
        self.functions += later.functions;
        self.changed_functions += later.changed_functions;
        self.optnone_functions += later.optnone_functions;
        self.instructions += later.instructions;
        self.removed_instructions += later.removed_instructions;
        self.folds.extend(later.folds);
        self.skipped.extend(later.skipped);
        self.warnings.extend(later.warnings);
        self.unknown_attributes.extend(later.unknown_attributes);
        for (rule, count) in later.rule_counts {
            *self.rule_counts.entry(rule).or_default() += count;
        }
        for (total, time) in self.times.iter_mut().zip(later.times) {
            *total += time;
        }
    }
}

/// Reads the clock only when asked to: some hosts have none.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(super) fn start(options: &Options) -> Self {
        Self(options.measure.then(Instant::now))
    }

    /// Charges `phase` with the time since the last lap.
    #[inline]
    pub(super) fn lap(&mut self, phase: Phase, report: &mut Report) {
        if let Some(last) = &mut self.0 {
            let now = Instant::now();
            report.times[phase as usize] += now - std::mem::replace(last, now);
        }
    }
}
