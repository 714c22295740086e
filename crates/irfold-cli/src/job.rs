//! Simplifies one file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use irfold::{Bitcode, Fold, LlvmVersion, Options, Report, RunError};

use crate::args::Simplify;
use crate::diagnostic::{self, Failure};
use crate::input::Source;
use crate::output::{self, Output};
use crate::{bitcode, diff, explain, input, solve, verify};

/// The extensions of object files, which hold bitcode in a build with link-time optimisation.
pub const OBJECTS: &[&str] = &["o", "obj"];

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileFormat {
    Text,
    Bitcode,
}

pub struct Job {
    pub input: PathBuf,
    pub output: Option<PathBuf>,
}

/// What a job has to show. It waits, so that jobs that run together do not mix their lines.
pub struct Outcome {
    pub report: Report,
    /// What the solver did, and what the passes did after it.
    pub solving: Option<(solve::Counts, Report)>,
    pub warnings: String,
    pub explanation: String,
    pub diff: String,
}

impl Job {
    pub fn run(&self, args: &Simplify, options: &Options) -> Result<Outcome, Failure> {
        let name = input::name(&self.input);
        let llvm_bin = args.llvm_bin.as_deref();
        let bytes = input::read(&self.input)?;
        let format = self.output_format(args, Bitcode::is(&bytes));
        let Source { bytes: before, origin, mut warnings } =
            Source::new(bytes, &self.input, format == Some(FileFormat::Text), llvm_bin)?;
        let is_native = Bitcode::is(&before);
        let options = &args.target.adapt(options, origin);
        let prove = |bytes: &[u8], options: &Options| {
            args.verify.then(|| verify::run(&name, bytes, args, options)).transpose()
        };
        let mut proofs = Vec::from_iter(prove(&before, options)?);
        let unwritable = |error| self.unwritable(&error);
        let mut output = self.open_output(args).map_err(unwritable)?;

        // The module streams to its file, unless something needs it whole.
        let is_assembled = format == Some(FileFormat::Bitcode) && !is_native;
        let mut after = (is_assembled || args.solves() || args.diff).then(Vec::new);
        let mut run = |bytes: &[u8], options: &Options| {
            let result = match &mut after {
                Some(after) => {
                    after.clear();
                    options.run(bytes, after)
                }
                None => options.run(bytes, &mut output),
            };
            result.map_err(|error| match error {
                RunError::Input(error) => Failure::input(&name, &error),
                RunError::Output(error) => unwritable(error),
                other => Failure::new(other),
            })
        };
        let report = run(&before, options)?;
        if args.is_one_file()
            && let Some(function) = report.missing_functions().next()
        {
            return Err(Failure::new(format_args!("{name} defines no function @{function}")));
        }
        let explained = |report: &Report, line| {
            let explain = |format| explain::folds(format, &name, report.folds(), line);
            args.explain.map(explain).unwrap_or_default()
        };
        let (mut explanation, mut solving) = (explained(&report, Fold::line), None);
        if args.solves() {
            // The passes run again, to remove what is now unused and to make the folds that follow.
            let solved = solve::run(&name, &before, args, options)?;
            proofs.extend(prove(&solved.bytes, &solved.options)?);
            let sequel = run(&solved.bytes, &solved.options)?;
            explanation += &(solved.explanation + &explained(&sequel, |_| 0));
            solving = Some((solved.counts, sequel));
        }
        let written = match &after {
            Some(text) if is_assembled => {
                let release = origin.release.max(args.target.llvm_version.map(LlvmVersion::major));
                bitcode::assemble(text, release, llvm_bin).and_then(|bits| {
                    warnings.extend(bits.warnings);
                    output.write_all(&bits.bytes)
                })
            }
            Some(text) => output.write_all(text),
            None => Ok(()),
        };
        let diff = match after.filter(|_| args.diff) {
            None => String::new(),
            Some(after) if is_native => diff::of_bitcode(&name, &before, &after, options)?,
            Some(after) => diff::unified(&name, &before, &after, !args.keep_numbers),
        };
        written.and_then(|()| output.commit()).map_err(unwritable)?;

        warnings.dedup();
        let warn =
            |warning| diagnostic::unlocated(Level::WARNING, format_args!("{name}: {warning}"));
        Ok(Outcome {
            warnings: (warnings.iter().map(warn))
                .chain(report.warnings().iter().map(|warning| unknown(&name, warning)))
                .chain(report.skipped().iter().map(|error| skipped(&name, error)))
                .chain(
                    optnone_note(&name, &report)
                        .filter(|_| solving.iter().all(|own| own.0.folds == 0)),
                )
                .chain(proofs)
                .collect(),
            explanation,
            solving,
            diff,
            report,
        })
    }

    /// `None` if no module is written.
    fn output_format(&self, args: &Simplify, is_from_bitcode: bool) -> Option<FileFormat> {
        let path = self.output.as_deref().filter(|path| !output::is_nowhere(path))?;
        let is_in_place = || {
            let [input, output] = [&*self.input, path].map(|path| path.canonicalize().ok());
            !input::is_dash(path) && input.is_some() && input == output
        };
        let stays_bitcode =
            || args.out_dir.is_some() || has_extension(path, OBJECTS) || is_in_place();
        let is_bitcode =
            args.bitcode || has_extension(path, &["bc"]) || is_from_bitcode && stays_bitcode();
        Some(if is_bitcode && !args.text { FileFormat::Bitcode } else { FileFormat::Text })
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
