//! Warnings about IR text that was read, but not fully understood.

use std::fmt;

/// Something in a module that irfold does not know. It is carried unchanged, and no fold is made
/// that it could bear on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) message: String,
    pub(super) line: Option<usize>,
}

impl Warning {
    /// What is unknown, and what is left alone because of it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of its first mention, counted from 1. `None` if it came from an option.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "{line}: "))?;
        f.write_str(&self.message)
    }
}
