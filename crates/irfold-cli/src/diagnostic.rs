//! Errors and warnings, as they are shown.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::terminal;

#[derive(Debug)]
pub enum Failure {
    /// Rendered, in colour.
    Message(String),
    /// Whoever read the output has seen enough, which is no error.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(unlocated(Level::ERROR, message))
    }

    pub fn input(file: &str, error: &irfold::Error) -> Self {
        Self::Message(located(Level::ERROR, file, error))
    }

    pub fn write(destination: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format_args!("cannot write {destination}: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Message(message) => {
                terminal::eprint(&message);
                ExitCode::FAILURE
            }
            Self::ClosedPipe => ExitCode::SUCCESS,
        }
    }
}

pub fn unlocated(level: Level<'_>, message: impl Display) -> String {
    Renderer::styled().render(&[Group::with_title(level.primary_title(message.to_string()))]) + "\n"
}

/// The message, `file:line:column`, the line, and a caret. Bitcode has only an offset.
pub fn located(level: Level<'_>, file: &str, error: &irfold::Error) -> String {
    if error.offset().is_some() {
        return unlocated(level, format_args!("{file}: {error}"));
    }
    let (file, line) = (terminal::plain(file).to_string(), error.source_line());
    let caret = AnnotationKind::Primary.span(error.caret());
    let snippet = Snippet::source(line).line_start(error.line()).annotation(caret);
    let title = level.primary_title(error.message());
    // A snippet counts its own column, which is wrong if a very long line came clipped.
    let group = if line[..error.caret().start].chars().count() + 1 == error.column() {
        title.element(snippet.path(file))
    } else {
        let place = Origin::path(file).line(error.line()).char_column(error.column());
        title.element(place).element(snippet)
    };
    let group = group.elements(error.note().map(|note| Level::NOTE.message(note)));
    Renderer::styled().render(&[group]) + "\n"
}
