//! The outcomes of a proof.

use std::fmt;

use irfold::Int;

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
    /// There is a loop, and it does in each short run. Longer runs may not have been checked.
    #[non_exhaustive]
    Bounded {
        /// How many times the old code may enter one block in a short run.
        visits: u32,
    },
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
            Self::Bounded { visits } => {
                write!(f, "bounded: holds in runs that enter no block more than {visits} times")
            }
        }
    }
}

/// Inputs on which new code does what the old code cannot. It displays as one line of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    pub(crate) inputs: Vec<Input>,
    pub(crate) difference: String,
}

impl Counterexample {
    /// The inputs that matter.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter()
    }

    /// What goes wrong on those inputs, such as `0 becomes -128`.
    pub fn difference(&self) -> &str {
        &self.difference
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, input) in self.inputs.iter().enumerate() {
            write!(f, "{}{} = {input}, ", if index == 0 { "with " } else { "" }, input.name)?;
        }
        f.write_str(&self.difference)
    }
}

/// A parameter, or the result of a load or a call, in a [`Counterexample`]. It displays as its value,
/// such as `-128`, `poison` or `undef (3 or 5)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) lanes: Vec<Option<Int>>,
}

impl Input {
    /// Its name in the old code, such as `%x`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bits of each lane or member: one for a scalar, and of a pointer its address. `None` where
    /// it is poison, or has to be undef.
    pub fn lanes(&self) -> impl Iterator<Item = Option<&Int>> {
        self.lanes.iter().map(Option::as_ref)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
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
