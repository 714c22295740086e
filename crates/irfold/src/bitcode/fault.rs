//! Why some bitcode cannot be read or written, and where.

use crate::ir::Mistyped;
use crate::{Error, RunError, Warning};

pub(super) type Checked<T> = Result<T, Fault>;

/// It is boxed so that the results of the hot paths stay small.
#[derive(Debug)]
pub(crate) struct Fault(Box<Particulars>);

#[derive(Debug)]
struct Particulars {
    bit: usize,
    message: String,
    is_unknown: bool,
}

impl Fault {
    /// Something at this bit of the file that no LLVM accepts, or that is past a limit.
    #[cold]
    #[inline(never)]
    pub(super) fn new(bit: usize, message: impl Into<String>) -> Self {
        Self(Box::new(Particulars { bit, message: message.into(), is_unknown: false }))
    }

    /// Something that irfold does not know, and that a later LLVM may.
    #[cold]
    #[inline(never)]
    pub(super) fn unknown(bit: usize, what: impl std::fmt::Display) -> Self {
        let message = format!("{what}, which irfold does not know");
        Self(Box::new(Particulars { bit, message, is_unknown: true }))
    }

    #[cold]
    pub(super) fn mistyped(bit: usize, rule: Mistyped) -> Self {
        Self::new(bit, format!("operand {} is not {}", rule.operand + 1, rule.expected))
    }

    /// Something in the IR for which irfold has no encoding.
    #[cold]
    pub(super) fn unwritable(bit: usize, what: impl std::fmt::Display) -> Self {
        let message = format!("{what} cannot be written as bitcode");
        Self(Box::new(Particulars { bit, message, is_unknown: true }))
    }

    /// Whether the bits may well be valid. A function that has them is copied as it is.
    pub(crate) fn is_unknown(&self) -> bool {
        self.0.is_unknown
    }

    /// Says that this `part` of the file, in which the fault is, is left alone.
    pub(crate) fn into_warning(self, part: &str) -> Warning {
        Warning {
            message: format!("{}; the {part} is copied as it is", Error::from(self)),
            line: None,
        }
    }

    /// The same fault, said of the function of this name.
    #[cold]
    pub(crate) fn in_function(mut self, name: &[u8]) -> Self {
        let name = String::from_utf8_lossy(&name[..name.len().min(200)]);
        self.0.message = format!("in @{}: {}", name.escape_debug(), self.0.message);
        self
    }
}

impl From<Fault> for RunError {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::in_bitcode(fault.0.bit / 8, fault.0.message)
    }
}
