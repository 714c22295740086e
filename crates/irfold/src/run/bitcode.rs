//! The run over bitcode. A module's tables come before its bodies and depend on them, so nothing is
//! written until all have been encoded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::Range;

use hashbrown::HashMap;

use super::report::Stopwatch;
use super::worker::{Codec, Worker};
use super::{Fold, Options, Phase, Report, RunError};
use crate::bitcode::{
    BodyReader, BodyWriter, Encoded, Fault, File, GlobalChange, Index, Recorded, Rewrite, Rewritten,
};
use crate::ir::{DebugIntrinsic, Function, GlobalId, Local, Pool, Source};
use crate::passes::History;
use crate::simplify::Settings;
use crate::text::{Error, Names, NoText, Numbering, Text, Writer};

/// Large enough that handing a batch to a thread costs little beside its work.
const BATCH_BYTES: usize = 16 << 10;

type Bodies = HashMap<GlobalId, Encoded>;

enum Stop {
    Error(Error),
    /// A body has gained a call to this, which the module does not declare. A declaration changes
    /// the numbers in every body, so the run starts again with one.
    Undeclared(DebugIntrinsic),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub(super) fn run(
    options: &Options,
    settings: &Settings,
    input: &[u8],
    sink: &mut dyn Write,
) -> Result<Report, RunError> {
    let file = File::read(input)?;
    let (mut report, mut rewritten) = (Report::default(), Vec::new());
    let mut missing = options.missing_functions(std::iter::empty(), &Pool::default());
    for module in &file.modules {
        let mut stopwatch = Stopwatch::start(options);
        let (index, pool) = match Index::read(&file, module, options.target()) {
            Err(fault) if fault.is_unknown() && !options.target().overrides() => {
                report.warnings.push(fault.into_warning("module"));
                rewritten.push(None);
                continue;
            }
            read => read?,
        };
        let absent =
            options.missing_functions(index.definitions.iter().map(|own| own.global), &pool);
        missing.retain(|name| absent.contains(name));
        report.warnings.extend(index.warnings(&pool));
        stopwatch.lap(Phase::Index, &mut report);

        let run = ModuleRun {
            options,
            settings,
            index: &index,
            strings: file.strings_length(&rewritten),
        };
        rewritten.push(run.run(&pool, &mut report)?);
    }
    let mut stopwatch = Stopwatch::start(options);
    file.write(&rewritten, sink).and_then(|()| sink.flush()).map_err(RunError::Output)?;
    stopwatch.lap(Phase::Write, &mut report);
    let mut whole = Report::new(missing);
    whole.absorb(report);
    Ok(whole)
}

struct ModuleRun<'r, 'a> {
    options: &'r Options,
    settings: &'r Settings,
    index: &'r Index<'a>,
    /// The length of its string table.
    strings: usize,
}

impl<'a> ModuleRun<'_, 'a> {
    /// `None` if the module is as it was.
    fn run(&self, original: &Pool, report: &mut Report) -> Result<Option<Rewritten<'a>>, Error> {
        let mut declared = BTreeSet::new();
        loop {
            let mut pool = original.clone();
            let declare = |&intrinsic| GlobalChange::declare(self.index, &mut pool, intrinsic);
            let changes: Vec<_> = declared.iter().map(declare).collect();
            let mut module = Rewrite::new(self.index, &pool);
            let (appendix, _) = module.append(&mut pool, &changes, &[], self.strings)?;
            match self.bodies(&module, &pool, report) {
                Ok(bodies) => {
                    let mut stopwatch = Stopwatch::start(self.options);
                    let rewritten = module.assemble(
                        self.index,
                        &pool,
                        (appendix, bodies),
                        self.options.target(),
                    );
                    stopwatch.lap(Phase::Splice, report);
                    return Ok(rewritten?);
                }
                Err(Stop::Error(error)) => return Err(error),
                Err(Stop::Undeclared(intrinsic)) => _ = declared.insert(intrinsic),
            }
        }
    }

    /// Runs the passes, and gives the bodies that cannot be copied.
    fn bodies(
        &self,
        module: &Rewrite<'_>,
        pool: &Pool,
        report: &mut Report,
    ) -> Result<Bodies, Stop> {
        let (options, index, mut batches) = (self.options, self.index, batches(self.index));
        let threads = options.threads_for(batches.len());
        if threads.count() > 1 {
            // The large ones start first, so that the threads finish together.
            batches.sort_by_key(|batch| Reverse(batch.1));
        }
        let (mut reports, mut bodies) = (BTreeMap::new(), Bodies::new());
        threads.run(
            &batches,
            || Worker::new(options, self.settings, pool, Transcoder::new(index, module)),
            |worker, (batch, _)| {
                (worker.run(batch.clone()), std::mem::take(&mut worker.codec.encoded))
            },
            |(batch, _), (result, encoded)| match result {
                Err(stop @ Stop::Undeclared(_)) => Err(stop),
                _ => {
                    reports.insert(batch.start, result);
                    bodies.extend(encoded);
                    Ok(())
                }
            },
        )?;
        // The error that is reported is the first in the file.
        reports.into_values().try_for_each(|later| later.map(|later| report.absorb(later)))?;
        if module.renumbers_bodies() {
            let (mut codec, mut pool) = (Transcoder::new(index, module), pool.clone());
            for position in (0..index.definitions.len())
                .filter(|&at| !bodies.contains_key(&index.definitions[at].global))
            {
                // One that cannot be read is reported when the module is put together.
                if codec.reader.read(&mut pool, position).is_ok() {
                    codec.encode(&mut pool)?;
                }
            }
            bodies.extend(codec.encoded);
        }
        Ok(bodies)
    }
}

/// Runs of positions, each with its size.
fn batches(index: &Index<'_>) -> Vec<(Range<usize>, usize)> {
    let mut batches = Vec::<(Range<usize>, usize)>::new();
    for (position, definition) in index.definitions.iter().enumerate() {
        let bytes = definition.block.contents(index.bytes).len();
        match batches.last_mut() {
            Some((positions, size)) if *size + bytes <= BATCH_BYTES => {
                (positions.end, *size) = (position + 1, *size + bytes)
            }
            _ => batches.push((position..position + 1, bytes)),
        }
    }
    batches
}

/// Decodes functions, and encodes those that change.
struct Transcoder<'a> {
    index: &'a Index<'a>,
    module: &'a Rewrite<'a>,
    reader: BodyReader<'a>,
    writer: BodyWriter,
    encoded: Vec<(GlobalId, Encoded)>,
    /// For explanations, which show a body as it was read.
    second_reader: Option<BodyReader<'a>>,
}

impl<'a> Transcoder<'a> {
    fn new(index: &'a Index<'a>, module: &'a Rewrite<'a>) -> Self {
        let (writer, encoded, second_reader) = Default::default();
        Self { index, module, reader: BodyReader::new(index), writer, encoded, second_reader }
    }

    fn encode(&mut self, pool: &mut Pool) -> Result<(), Fault> {
        let (function, records) = self.reader.last();
        let encoded = self.writer.write(self.module, pool, (function, records), None)?;
        self.encoded.push((function.global(), encoded));
        Ok(())
    }
}

/// Whether `result` is a success. What irfold does not know makes a warning, and any other fault an error.
fn is_done(result: Result<(), Fault>, report: &mut Report) -> Result<bool, Error> {
    match result {
        Ok(()) => Ok(true),
        Err(fault) if fault.is_unknown() => {
            report.warnings.push(fault.into_warning("function"));
            Ok(false)
        }
        Err(fault) => Err(fault.into()),
    }
}

impl Codec for Transcoder<'_> {
    type Stop = Stop;

    fn global(&self, position: usize) -> GlobalId {
        self.index.definitions[position].global
    }

    #[cold]
    fn restart(&mut self, _: &mut Report) {
        *self = Self {
            encoded: std::mem::take(&mut self.encoded),
            ..Self::new(self.index, self.module)
        };
    }

    fn read(
        &mut self,
        pool: &mut Pool,
        position: usize,
        report: &mut Report,
    ) -> Result<bool, Error> {
        is_done(self.reader.read(pool, position).map(drop), report)
    }

    fn with_body<T>(&mut self, work: impl FnOnce(&mut Function, &dyn Source) -> T) -> T {
        let (function, records) = self.reader.last();
        work(function, &Recorded { index: self.index, tables: std::slice::from_ref(records) })
    }

    fn write(&mut self, pool: &mut Pool, report: &mut Report) -> Result<bool, Stop> {
        let mut callees = self.reader.last().0.debug.new_callees();
        if let Some(undeclared) = callees.find(|&callee| self.module.debug_callee(callee).is_none())
        {
            return Err(Stop::Undeclared(undeclared));
        }
        drop(callees);
        Ok(is_done(self.encode(pool), report)?)
    }

    fn explain(&mut self, pool: &mut Pool, history: History<'_>, folds: &mut Vec<Fold>) {
        let (index, (function, records)) = (self.index, self.reader.last());
        let reader = self.second_reader.get_or_insert_with(|| BodyReader::new(index));
        let Ok((read, records)) = reader.read(pool, records.position as usize) else { return };
        read.name_as_read(records.read_names(index).unwrap_or_default());
        let (file, no_text) =
            (Recorded { index, tables: std::slice::from_ref(records) }, NoText::default());
        let (sourced, mut names) = (no_text.sourced(pool, read, &file), Names::default());
        names.assign(sourced, Numbering::Consecutive);
        let spell = |inst, write: fn(Writer<'_>, _, &mut Text)| {
            let mut text = Text::default();
            read.get(inst).map(|_| write(Writer::new(sourced, &names), inst, &mut text))?;
            Some(text.into_string())
        };
        for change in history.changes {
            let instruction = spell(change.inst, |writer, inst, out| writer.instruction(inst, out));
            let name = |inst| spell(inst, |writer, inst, out| writer.name(Local::Inst(inst), out));
            let place = read.get(change.inst).and_then(|own| file.source_location(own.origin));
            folds.push(Fold::new(pool, function, history, change, instruction, name).at(place));
        }
    }
}
