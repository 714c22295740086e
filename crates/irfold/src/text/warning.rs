//! Warnings about IR that was read, but not fully understood.

use std::fmt;

use crate::ir::Pool;

/// Something in a module that irfold does not know. It is carried unchanged, and no fold is made
/// that it could bear on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) message: String,
    pub(crate) line: Option<usize>,
}

impl Warning {
    pub(crate) fn unknown_attribute(name: impl fmt::Display, line: Option<usize>) -> Self {
        let message = format!(
            "unknown attribute {name}, perhaps from a newer LLVM: whatever has it is left as it is"
        );
        Self { message, line }
    }

    pub(crate) fn invalid_ssa_form(function: &[u8]) -> Self {
        let name = String::from_utf8_lossy(&function[..function.len().min(200)]);
        let message = format!(
            "in @{}: a definition does not dominate a use, or a phi does not list its block's predecessors; \
             the function is copied as it is",
            name.escape_debug()
        );
        Self { message, line: None }
    }

    /// `None` if the architecture is known.
    pub(crate) fn unknown_architecture(pool: &Pool, line: Option<usize>) -> Option<Self> {
        let architecture = pool.triple.split('-').next().filter(|_| pool.unknown_architecture)?;
        let name: String = architecture.chars().take(200).flat_map(char::escape_debug).collect();
        let mut message = format!(
            "unknown architecture `{name}`, perhaps from a newer LLVM: library calls are left as they are"
        );
        if pool.layout.is_guessed {
            message += ", and so is each function that needs the data layout, since none is given";
        }
        Some(Self { message, line })
    }

    /// What is unknown, and what is left alone because of it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of its first mention, counted from 1. `None` if it came from an option or from
    /// bitcode, or is about a whole function.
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
