//! The outcomes of a proof.

use std::fmt;

/// What came of checking that new code refines old code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does, on every input.
    Proved,
    /// It does not, on these inputs.
    Refuted(Counterexample),
    /// Neither could be shown, for this reason.
    Unknown(String),
    /// There is a loop, and it does in each run where the old code enters no block more than this
    /// many times. Longer runs may not have been checked.
    Bounded(u32),
}

impl Verdict {
    pub(crate) const OUT_OF_EFFORT: &str = "the solver reached its resource limit";
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved => f.write_str("proved"),
            Self::Refuted(counterexample) => write!(f, "refuted: {counterexample}"),
            Self::Unknown(reason) => write!(f, "unknown: {reason}"),
            Self::Bounded(bound) => {
                write!(f, "bounded: holds in runs that enter no block more than {bound} times")
            }
        }
    }
}

/// Inputs on which new code does what the old code cannot. It displays as one line of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub(crate) inputs: Vec<(String, String)>,
    pub(crate) difference: String,
}

impl Counterexample {
    /// The name and the value of each input that matters, such as `("%x", "-128")`.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inputs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// What goes wrong on those inputs, such as `0 becomes -128`.
    pub fn difference(&self) -> &str {
        &self.difference
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.inputs.iter().enumerate() {
            write!(f, "{}{name} = {value}, ", if index == 0 { "with " } else { "" })?;
        }
        f.write_str(&self.difference)
    }
}

/// The solver is missing or misbehaves.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
