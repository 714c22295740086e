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

/// The message, `file:line:column`, the line, and a caret.
pub fn located(level: Level<'_>, file: &str, error: &irfold::Error) -> String {
    // The place is given apart from the snippet, since a very long line comes clipped.
    let file = terminal::plain(file).to_string();
    let place = Origin::path(file).line(error.line()).char_column(error.column());
    let caret = AnnotationKind::Primary.span(error.caret());
    let snippet = Snippet::source(error.source_line()).line_start(error.line()).annotation(caret);
    let group = level.primary_title(error.message()).element(place).element(snippet);
    Renderer::styled().render(&[group]) + "\n"
}
