//! The one switch for all that exists only for speed.

/// Whether the reader, the analysis and the simplifier may skip work that should not change the output.
///
/// Each shortcut rests on what today's grammar and folds need, so a new fold can silently outgrow
/// one. The tests, the fuzzer and the stress campaign therefore compare a run with one that takes
/// none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shortcuts {
    #[default]
    Taken,
    Avoided,
}

impl Shortcuts {
    #[inline(always)]
    pub(crate) fn are_taken(self) -> bool {
        self == Self::Taken
    }
}
