//! The run over text, which streams: each batch is written as soon as those before it have been.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::sync::Mutex;

use super::batch::{BATCH_BYTES, Batch, Plan};
use super::output::Output;
use super::report::Stopwatch;
use super::worker::{Codec, Worker};
use super::{Fold, Options, Phase, Report, RunError};
use crate::ir::{DebugIntrinsic, Function, GlobalId, Pool, Source};
use crate::passes::History;
use crate::simplify::Settings;
use crate::text::{
    BlockNumbers, BodyReader, Cursor, Error, Index, Names, Sourced, Text, Writer, decode,
};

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

pub(super) fn run(
    options: &Options,
    settings: &Settings,
    input: &[u8],
    sink: &mut dyn Write,
) -> Result<Report, RunError> {
    let mut stopwatch = Stopwatch::start(options);
    let text = decode(input)?;
    let threads = options.threads_for(text.len() / BATCH_BYTES);
    let (index, pool) = Index::read_on(threads, &text, options.target())?;
    let plan = Plan::new(&index);
    let defined = index.definitions.iter().map(|definition| definition.global);
    let mut report = Report::new(options.missing_functions(defined, &pool));
    stopwatch.lap(Phase::Index, &mut report);

    let spare = Mutex::default();
    let mut output = Output::new(options, &index, &plan, &spare, sink, report);
    threads.run(
        &plan.schedule(threads.count()),
        || Worker::new(options, settings, &pool, Splicer::new(options, settings, &index, &spare)),
        |worker, &batch| worker.run_batch(&plan.batches[batch]),
        |&batch, result| output.accept(batch, result),
    )?;
    let mut report = output.finish(&pool)?;
    let unknown = index.warnings(&pool, &std::mem::take(&mut report.unknown_attributes));
    report.warnings.splice(..0, unknown);
    Ok(report)
}

/// Parses functions, and splices those that change into a copy of their batch.
struct Splicer<'a> {
    options: &'a Options,
    settings: &'a Settings,
    index: &'a Index<'a>,
    spare: &'a Spare,
    reader: BodyReader<'a>,
    names: Names,
    /// The text of the batch at hand, and whether it is awaited.
    batch: (Range<usize>, bool),
    /// `None` until something in it changes.
    cursor: Option<Cursor<'a>>,
    done: Done,
}

impl<'a> Splicer<'a> {
    fn new(
        options: &'a Options,
        settings: &'a Settings,
        index: &'a Index<'a>,
        spare: &'a Spare,
    ) -> Self {
        let mut reader = BodyReader::new(index);
        reader.set_shortcuts(settings.shortcuts);
        let (names, batch, cursor, done) = Default::default();
        Self { options, settings, index, spare, reader, names, batch, cursor, done }
    }
}

impl Worker<'_, Splicer<'_>> {
    fn run_batch(&mut self, batch: &Batch) -> Result<Done, Error> {
        self.codec.batch = (batch.text.clone(), batch.is_awaited);
        let report = self.run(batch.definitions.clone());
        let text = self.codec.cursor.take().map(|cursor| cursor.finish(batch.text.end));
        let mut done = Done { text, report: report?, ..std::mem::take(&mut self.codec.done) };
        done.report.unknown_attributes.extend(self.codec.reader.take_unknown_attributes());
        Ok(done)
    }
}

impl Codec for Splicer<'_> {
    type Stop = Error;

    fn global(&self, position: usize) -> GlobalId {
        self.index.definitions[position].global
    }

    #[cold]
    fn restart(&mut self, report: &mut Report) {
        report.unknown_attributes.extend(self.reader.take_unknown_attributes());
        self.reader = Self::new(self.options, self.settings, self.index, self.spare).reader;
    }

    fn read(&mut self, pool: &mut Pool, position: usize, _: &mut Report) -> Result<bool, Error> {
        self.reader.read(pool, &self.index.definitions[position]).map(|_| true)
    }

    fn with_body<T>(&mut self, work: impl FnOnce(&mut Function, &dyn Source) -> T) -> T {
        work(self.reader.last().0, self.index)
    }

    fn write(&mut self, pool: &mut Pool, _: &mut Report) -> Result<bool, Error> {
        let ((function, spans), (text, is_awaited)) = (self.reader.last(), &self.batch);
        let sourced = Sourced::new(self.index, pool, function, spans);
        let cursor = self.cursor.get_or_insert_with(|| {
            Cursor::new(self.index, text.start, buffer(self.spare, text.len()))
        });
        self.names.assign(sourced, self.options.numbering);
        Writer::new(sourced, &self.names).write_in_place(cursor);
        self.done.callees.extend(function.debug.new_callees());
        if *is_awaited {
            self.done.block_numbers.push((function.global(), self.names.block_numbers(spans)));
        }
        Ok(true)
    }

    fn explain(&mut self, pool: &mut Pool, history: History<'_>, folds: &mut Vec<Fold>) {
        let (function, spans) = self.reader.last();
        let sourced = Sourced::new(self.index, pool, function, spans);
        folds.extend(history.changes.iter().map(|change| Fold::in_text(sourced, history, change)));
    }
}

/// For the new text of a batch of this length.
fn buffer(spare: &Spare, length: usize) -> Vec<u8> {
    let mut buffer = spare.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
    buffer.clear();
    buffer.reserve(length + length / 16);
    buffer
}
