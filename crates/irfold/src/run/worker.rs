//! Parses, simplifies and writes the functions of a batch.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::batch::Batch;
use super::report::Stopwatch;
use super::{Fold, Options, Phase, Report};
use crate::ir::{DebugIntrinsic, GlobalId, Pool};
use crate::passes::Pipeline;
use crate::simplify::Settings;
use crate::text::{BlockNumbers, BodyReader, Cursor, Error, Index, Names, Sourced, Text, Writer};

/// Buffers that have been written out. Using them again saves a page fault for each page.
pub(super) type Spare = Mutex<Vec<Vec<u8>>>;

/// The result of a batch.
#[derive(Default)]
pub(super) struct Done {
    /// `None` if nothing changed.
    pub(super) text: Option<Text>,
    /// For each function that changed, if the batch is awaited.
    pub(super) block_numbers: Vec<(GlobalId, BlockNumbers)>,
    /// The intrinsics that it has gained calls to.
    pub(super) callees: BTreeSet<DebugIntrinsic>,
    pub(super) report: Report,
}

/// What one thread keeps from function to function.
pub(super) struct Worker<'a> {
    options: &'a Options,
    settings: Settings,
    index: &'a Index<'a>,
    /// The pool as the index left it.
    module_pool: &'a Pool,
    pool: Pool,
    reader: BodyReader<'a>,
    pipeline: Pipeline,
    names: Names,
    spare: &'a Spare,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        options: &'a Options,
        settings: Settings,
        index: &'a Index<'a>,
        module_pool: &'a Pool,
        spare: &'a Spare,
    ) -> Self {
        let ((pool, reader, pipeline), names) =
            (afresh(index, module_pool, &settings), Names::default());
        Self { options, settings, index, module_pool, pool, reader, pipeline, names, spare }
    }

    pub(super) fn run(&mut self, batch: &Batch) -> Result<Done, Error> {
        let Self { options, settings, index, module_pool, pool, reader, pipeline, names, spare } =
            self;
        let Done { mut block_numbers, mut callees, mut report, .. } = Done::default();
        let mut stopwatch = Stopwatch::start(options);
        let mut cursor = None;
        for definition in &index.definitions[batch.definitions.clone()] {
            if !options.selects(&pool.global(definition.global).name) {
                continue;
            }
            if pool.has_outgrown(module_pool) {
                report.unknown_attributes.extend(reader.take_unknown_attributes());
                (*pool, *reader, *pipeline) = afresh(index, module_pool, settings);
            }
            let (function, spans) = match reader.read(pool, definition) {
                Ok(body) => body,
                Err(error) if options.keep_going => {
                    report.skipped.push(error);
                    continue;
                }
                Err(error) => return Err(error),
            };
            report.functions += 1;
            let instructions = function.instruction_count();
            report.instructions += instructions;
            stopwatch.lap(Phase::Parse, &mut report);
            if options.check_only {
                continue;
            }

            let changes = pipeline.run(function, pool, *index, options.passes, settings);
            stopwatch.lap(Phase::Simplify, &mut report);
            if function.revision() == 0 {
                report.optnone_functions += usize::from(settings.obeys_optnone(pool, function));
                continue;
            }

            let sourced = Sourced { index, pool, function, spans };
            let cursor = cursor
                .get_or_insert_with(|| Cursor::new(index, batch.text.start, buffer(spare, batch)));
            names.assign(sourced, options.numbering);
            Writer::new(sourced, names).write_in_place(cursor);
            report.removed_instructions +=
                instructions.saturating_sub(function.instruction_count());
            report.changed_functions += 1;
            callees.extend(function.debug.new_callees());
            if batch.is_awaited {
                block_numbers.push((definition.global, names.block_numbers(spans)));
            }
            for fold in changes {
                settings.fuel = settings.fuel.map(|fuel| fuel.saturating_sub(1));
                if options.measure {
                    *report.rule_counts.entry(fold.reason.name).or_default() += 1;
                }
                if options.explain {
                    report.folds.push(Fold::new(sourced, fold));
                }
            }
            stopwatch.lap(Phase::Splice, &mut report);
        }
        report.unknown_attributes.extend(reader.take_unknown_attributes());
        Ok(Done {
            text: cursor.map(|cursor| cursor.finish(batch.text.end)),
            block_numbers,
            callees,
            report,
        })
    }
}

/// A thread's own pool, and all that remembers ids from it. Constants are freed only with their pool.
#[cold]
fn afresh<'a>(
    index: &'a Index<'a>,
    module_pool: &Pool,
    settings: &Settings,
) -> (Pool, BodyReader<'a>, Pipeline) {
    let mut reader = BodyReader::new(index);
    reader.set_shortcuts(settings.shortcuts);
    (module_pool.clone(), reader, Pipeline::default())
}

fn buffer(spare: &Spare, batch: &Batch) -> Vec<u8> {
    let mut buffer = spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
    buffer.clear();
    buffer.reserve(batch.text.len() + batch.text.len() / 16);
    buffer
}
