//! Simplifies one file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use irfold::{LlvmVersion, Options, Report, RunError};

use crate::args::Simplify;
use crate::diagnostic::{self, Failure};
use crate::input::Source;
use crate::output::Output;
use crate::{bitcode, diff, explain, input, verify};

pub struct Job {
    pub input: PathBuf,
    pub output: Option<PathBuf>,
}

/// What a job has to show. It waits, so that jobs that run together do not mix their lines.
pub struct Outcome {
    pub report: Report,
    pub warnings: String,
    pub explanation: String,
    pub diff: String,
}

impl Job {
    pub fn run(&self, args: &Simplify, options: &Options) -> Result<Outcome, Failure> {
        let name = input::name(&self.input);
        let llvm_bin = args.llvm_bin.as_deref();
        let Source { text: before, origin, mut warnings } = input::read(&self.input, llvm_bin)?;
        let options = &args.target.adapt(options, origin);
        let proofs = args.verify.then(|| verify::run(&name, &before, args, options)).transpose()?;
        let unwritable = |error| self.unwritable(&error);
        let mut output = self.open_output(args).map_err(unwritable)?;

        // The module streams to its file, unless something needs it whole.
        let is_bitcode =
            !args.text && self.output.as_deref().and_then(Path::extension) == Some("bc".as_ref());
        let mut after = (is_bitcode || args.diff).then(Vec::new);
        let result = match &mut after {
            Some(after) => options.run(&before, after),
            None => options.run(&before, &mut output),
        };
        let report = result.map_err(|error| match error {
            RunError::Input(error) => Failure::input(&name, &error),
            RunError::Output(error) => unwritable(error),
            other => Failure::new(other),
        })?;
        if args.is_one_file()
            && let Some(function) = report.missing_functions().next()
        {
            return Err(Failure::new(format_args!("{name} defines no function @{function}")));
        }
        let written = match &after {
            Some(text) if is_bitcode => {
                let release = origin.release.max(args.target.llvm_version.map(LlvmVersion::major));
                bitcode::assemble(text, release, llvm_bin).and_then(|bits| {
                    warnings.extend(bits.warnings);
                    output.write_all(&bits.bytes)
                })
            }
            Some(text) => output.write_all(text),
            None => Ok(()),
        };
        written.and_then(|()| output.commit()).map_err(unwritable)?;

        let diff = after
            .filter(|_| args.diff)
            .map(|after| diff::unified(&name, &before, &after, !args.keep_numbers));
        let explanation = args.explain.map(|format| explain::folds(format, &name, report.folds()));
        warnings.dedup();
        let warn =
            |warning| diagnostic::unlocated(Level::WARNING, format_args!("{name}: {warning}"));
        Ok(Outcome {
            warnings: (warnings.iter().map(warn))
                .chain(report.warnings().iter().map(|warning| unknown(&name, warning)))
                .chain(report.skipped().iter().map(|error| skipped(&name, error)))
                .chain(optnone_note(&name, &report))
                .chain(proofs)
                .collect(),
            explanation: explanation.unwrap_or_default(),
            diff: diff.unwrap_or_default(),
            report,
        })
    }

    fn open_output(&self, args: &Simplify) -> io::Result<Output> {
        let Some(path) = &self.output else { return Ok(Output::Nowhere) };
        if let Some(folder) = path.parent().filter(|_| args.out_dir.is_some()) {
            std::fs::create_dir_all(folder)?;
        }
        Output::open(path)
    }

    fn unwritable(&self, error: &io::Error) -> Failure {
        match self.output.as_deref().filter(|path| !input::is_dash(path)) {
            Some(path) => Failure::write(path.display(), error),
            None => Failure::write("standard output", error),
        }
    }
}

fn unknown(file: &str, warning: &irfold::Warning) -> String {
    let line = warning.line().map(|line| format!(":{line}")).unwrap_or_default();
    diagnostic::unlocated(Level::WARNING, format_args!("{file}{line}: {}", warning.message()))
}

fn skipped(file: &str, error: &irfold::Error) -> String {
    diagnostic::located(Level::WARNING, file, error)
        + &diagnostic::unlocated(Level::NOTE, "this function was copied as it is")
}

/// Says why a run changed nothing, if it met functions that ask to be left alone.
fn optnone_note(file: &str, report: &Report) -> Option<String> {
    let (optnone, all) = (report.optnone_functions(), report.functions());
    (optnone > 0 && report.changed_functions() == 0).then(|| {
        let message = format_args!(
            "nothing changed in {file}, where `optnone` marks {optnone} of {all} functions; \
             `--ignore-optnone` simplifies those too"
        );
        diagnostic::unlocated(Level::NOTE, message)
    })
}
