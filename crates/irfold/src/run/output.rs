//! Writes the batches in the order of the text, with the edits that cross functions.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use hashbrown::HashMap;

use super::batch::Plan;
use super::explain::locate;
use super::report::Stopwatch;
use super::text::{Done, Spare};
use super::{Options, Phase, Report, RunError};
use crate::ir::{DebugIntrinsic, GlobalId, Pool};
use crate::text::{BlockNumbers, Cursor, Error, Index, Span, Text};

pub(super) struct Output<'a> {
    options: &'a Options,
    index: &'a Index<'a>,
    plan: &'a Plan,
    spare: &'a Spare,
    sink: &'a mut dyn Write,
    report: Report,
    /// The results that have arrived and are not written yet.
    ready: Vec<Option<Result<Done, Error>>>,
    written: usize,
    /// How many results must still arrive before anything can be written.
    awaited: usize,
    changed: bool,
    block_numbers: HashMap<GlobalId, BlockNumbers>,
    callees: BTreeSet<DebugIntrinsic>,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        options: &'a Options,
        index: &'a Index<'a>,
        plan: &'a Plan,
        spare: &'a Spare,
        sink: &'a mut dyn Write,
        report: Report,
    ) -> Self {
        Self {
            options,
            index,
            plan,
            spare,
            sink,
            report,
            ready: plan.batches.iter().map(|_| None).collect(),
            written: 0,
            awaited: plan.batches.iter().filter(|batch| batch.is_awaited).count(),
            changed: false,
            block_numbers: HashMap::new(),
            callees: BTreeSet::new(),
        }
    }

    /// Takes the result of one batch, and writes all that no other result holds up. An error in
    /// the input waits its turn too, so that the one reported is the first.
    pub(super) fn accept(
        &mut self,
        batch: usize,
        mut result: Result<Done, Error>,
    ) -> Result<(), RunError> {
        if let Ok(done) = &mut result {
            self.changed |= done.text.is_some();
            self.block_numbers.extend(done.block_numbers.drain(..));
            self.callees.append(&mut done.callees);
        }
        self.awaited -= usize::from(self.plan.batches[batch].is_awaited);
        self.ready[batch] = Some(result);

        let mut stopwatch = Stopwatch::start(self.options);
        while self.awaited == 0
            && let Some(result) = self.ready.get_mut(self.written).and_then(Option::take)
        {
            let Done { text, report, .. } = result?;
            self.write(self.plan.batches[self.written].text.clone(), text)
                .map_err(RunError::Output)?;
            self.report.absorb(report);
            self.written += 1;
        }
        stopwatch.lap(Phase::Write, &mut self.report);
        Ok(())
    }

    pub(super) fn finish(mut self, pool: &Pool) -> Result<Report, RunError> {
        let mut declarations = Text { crlf: self.index.has_crlf, ..Text::default() };
        declarations.declare_missing(pool, self.callees);
        if !declarations.bytes.is_empty() && !self.index.text.ends_with(b"\n") {
            self.sink.write_all(b"\n").map_err(RunError::Output)?;
        }
        self.sink.write_all(&declarations.bytes).map_err(RunError::Output)?;
        self.sink.flush().map_err(RunError::Output)?;
        locate(&mut self.report.folds, self.index);
        Ok(self.report)
    }

    fn write(&mut self, source: Range<usize>, text: Option<Text>) -> io::Result<()> {
        if source.start == 0 {
            self.add_target_lines()?;
        }
        let Some(text) = text.or_else(|| self.edited(source.clone())) else {
            return self.sink.write_all(&self.index.text[source]);
        };
        let bytes = text.renumbered(&self.block_numbers);
        self.sink.write_all(&bytes)?;
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(bytes);
        }
        Ok(())
    }

    /// What the options set of the target: the keyword, the value, and where the text has its own.
    fn overrides(&self) -> impl Iterator<Item = (&'static str, &'a str, Option<Span>)> + use<'a> {
        let target = self.options.target();
        let (layout, triple) = (self.index.layout_span, self.index.triple_span);
        [("datalayout", target.data_layout, layout), ("triple", target.triple, triple)]
            .into_iter()
            .filter_map(|(keyword, value, span)| Some((keyword, value?, span)))
    }

    fn add_target_lines(&mut self) -> io::Result<()> {
        let mut text = Text { crlf: self.index.has_crlf, ..Text::default() };
        for (keyword, value, _) in self.overrides().filter(|(.., span)| span.is_none()) {
            text.target_line(keyword, value);
        }
        self.sink.write_all(&text.bytes)
    }

    /// The text of a batch in which no function changed, if it needs edits all the same.
    fn edited(&self, source: Range<usize>) -> Option<Text> {
        let mut targets: Vec<_> =
            self.overrides().filter_map(|(_, value, span)| Some((span?, value))).collect();
        targets.retain(|(span, _)| source.contains(&span.range().start));
        targets.sort_by_key(|(span, _)| span.start);
        let mut cursor = Cursor::new(self.index, source.start, Vec::new());
        if !self.changed {
            cursor.keep_perishables();
        }
        if targets.is_empty() && !cursor.has_stop_before(source.end) {
            return None;
        }
        for (span, value) in targets {
            cursor.replace(span, |out| out.string(value.as_bytes()));
        }
        Some(cursor.finish(source.end))
    }
}
