//! The catalogue of reasons for a fold.

use crate::simplify::Reason;

/// A named reason for a fold: an algebraic rule, or a mechanism such as constant folding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule(pub(crate) &'static Reason);

/// The simplifier's mechanisms, its algebraic rules, and then the changes of the other passes.
///
/// ```
/// assert!(irfold::rules().any(|rule| rule.name() == "constant_fold"));
/// ```
pub fn rules() -> impl Iterator<Item = Rule> {
    crate::passes::reasons().map(Rule)
}

impl Rule {
    /// What [`Options::disable_rule`](crate::Options::disable_rule) calls it.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The pattern and its result, in the rule language. A mechanism has none.
    pub fn text(self) -> Option<&'static str> {
        Some(self.0.text).filter(|text| !text.is_empty())
    }

    /// Why it holds, in prose, unless the text says all.
    pub fn description(self) -> Option<&'static str> {
        Some(self.0.doc).filter(|doc| !doc.is_empty())
    }

    /// The group that it belongs to, such as `shift`, or `mechanism`.
    pub fn topic(self) -> &'static str {
        self.0.topic
    }
}
