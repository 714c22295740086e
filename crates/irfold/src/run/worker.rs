//! Reads, simplifies and writes functions, whatever the format of their module.

use std::ops::Range;

use super::report::Stopwatch;
use super::{Fold, Options, Phase, Report};
use crate::ir::{Function, GlobalId, Pool, Source};
use crate::passes::{History, Pipeline};
use crate::simplify::Settings;
use crate::text::{Error, Warning};

/// One thread's reader and writer of a format. A position is that of a function with a body.
pub(super) trait Codec {
    /// Why a run cannot go on.
    type Stop: From<Error>;

    fn global(&self, position: usize) -> GlobalId;

    /// Forgets every id, since the pool is a new one.
    fn restart(&mut self, report: &mut Report);

    /// Reads a body, and says whether it could. If not, it has added a warning, and the body is copied.
    fn read(
        &mut self,
        pool: &mut Pool,
        position: usize,
        report: &mut Report,
    ) -> Result<bool, Error>;

    /// Gives `work` the body that was read last.
    fn with_body<T>(&mut self, work: impl FnOnce(&mut Function, &dyn Source) -> T) -> T;

    /// Writes that body, which has changed. The result is as for [`Self::read`].
    fn write(&mut self, pool: &mut Pool, report: &mut Report) -> Result<bool, Self::Stop>;

    /// Describes the changes to that body.
    fn explain(&mut self, pool: &mut Pool, history: History<'_>, folds: &mut Vec<Fold>);
}

/// What one thread keeps from function to function.
pub(super) struct Worker<'a, C> {
    options: &'a Options,
    settings: Settings,
    /// The pool as the index left it.
    module_pool: &'a Pool,
    pub(super) pool: Pool,
    pipeline: Pipeline,
    pub(super) codec: C,
}

impl<'a, C: Codec> Worker<'a, C> {
    pub(super) fn new(
        options: &'a Options,
        settings: &Settings,
        module_pool: &'a Pool,
        codec: C,
    ) -> Self {
        let (settings, pool, pipeline) =
            (settings.clone(), module_pool.clone(), Pipeline::default());
        Self { options, settings, module_pool, pool, pipeline, codec }
    }

    pub(super) fn run(&mut self, positions: Range<usize>) -> Result<Report, C::Stop> {
        let Self { options, settings, module_pool, pool, pipeline, codec } = self;
        let (mut report, mut stopwatch) = (Report::default(), Stopwatch::start(options));
        for position in positions {
            if !options.selects(&pool.global(codec.global(position)).name) {
                continue;
            }
            // Constants are freed only with their pool.
            if pool.has_outgrown(module_pool) {
                codec.restart(&mut report);
                (*pool, *pipeline) = (module_pool.clone(), Pipeline::default());
            }
            match codec.read(pool, position, &mut report) {
                Ok(true) => {}
                Ok(false) => continue,
                Err(error) if options.keep_going => {
                    report.skipped.push(error);
                    continue;
                }
                Err(error) => return Err(error.into()),
            }
            let before = codec.with_body(|function, _| function.instruction_count());
            report.functions += 1;
            report.instructions += before;
            stopwatch.lap(Phase::Parse, &mut report);
            if options.check_only {
                continue;
            }

            let (history, after) = codec.with_body(|function, source| {
                let history = pipeline.run(function, pool, source, options.passes, settings);
                report.optnone_functions += usize::from(settings.obeys_optnone(pool, function));
                (history, (function.revision() > 0).then(|| function.instruction_count()))
            });
            stopwatch.lap(Phase::Simplify, &mut report);
            if history.is_invalid {
                let name = &pool.global(codec.global(position)).name;
                report.warnings.push(Warning::invalid_ssa_form(name));
            }
            let Some(after) = after else { continue };

            if codec.write(pool, &mut report)? {
                report.removed_instructions += before.saturating_sub(after);
                report.changed_functions += 1;
                let changes = history.changes;
                settings.fuel = settings.fuel.map(|fuel| fuel.saturating_sub(changes.len() as u64));
                for change in changes.iter().filter(|_| options.measure) {
                    *report.rule_counts.entry(change.reason.name).or_default() += 1;
                }
                if options.explain {
                    codec.explain(pool, history, &mut report.folds);
                }
            }
            stopwatch.lap(Phase::Splice, &mut report);
        }
        Ok(report)
    }
}
