//! What the passes do to one function, and whether they may: `--explain`, `--fuel` and
//! `--disable-rule` all act here.

use crate::ir::{InstId, Value};
use crate::simplify::{Fold, Reason, Settings};

/// One step of a pass. The function is valid after each, so a run can stop after any.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    /// The instruction that went or changed. For a block, its terminator or the branch into it.
    pub(crate) inst: InstId,
    /// The value that took its place, if one did.
    pub(crate) replacement: Option<Value>,
    pub(crate) reason: &'static Reason,
}

/// Defines the reasons that a pass gives, and their list, `REASONS`.
macro_rules! reasons {
    ($pass:expr; $($constant:ident $name:literal: $doc:literal;)*) => {
        $(static $constant: $crate::simplify::Reason =
            $crate::simplify::Reason { name: $name, text: "", doc: $doc, topic: $pass.name() };)*
        pub(super) static REASONS: &[&$crate::simplify::Reason] = &[$(&$constant),*];
    };
}
pub(super) use reasons;

pub(crate) struct Journal<'a> {
    pub(super) settings: &'a Settings,
    changes: &'a mut Vec<Change>,
    /// How many more changes there may be.
    limit: Option<u64>,
}

impl<'a> Journal<'a> {
    pub(super) fn new(settings: &'a Settings, changes: &'a mut Vec<Change>) -> Self {
        changes.clear();
        Self { settings, changes, limit: settings.fuel }
    }

    pub(super) fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// Whether `inst` may change for `reason`. If so, the caller must make that change.
    #[inline]
    pub(super) fn admits(&mut self, reason: &'static Reason, inst: InstId) -> bool {
        self.admits_all(reason, [inst].into_iter())
    }

    /// As [`Self::admits`], for changes that are only valid together.
    #[inline]
    pub(super) fn admits_all(
        &mut self,
        reason: &'static Reason,
        insts: impl ExactSizeIterator<Item = InstId>,
    ) -> bool {
        if self.settings.disabled_rules.iter().any(|name| name == reason.name) {
            return false;
        }
        if let Some(limit) = &mut self.limit {
            // Nothing may overtake the changes that do not fit, or a higher limit could lose one.
            let left = limit.checked_sub(insts.len() as u64);
            *limit = left.unwrap_or(0);
            if left.is_none() {
                return false;
            }
        }
        self.changes.extend(insts.map(|inst| Change { inst, replacement: None, reason }));
        true
    }

    /// As [`Self::admits`], for an instruction that `replacement` stands for.
    #[inline]
    pub(super) fn admits_replacement(
        &mut self,
        reason: &'static Reason,
        inst: InstId,
        replacement: Value,
    ) -> bool {
        let admitted = self.admits(reason, inst);
        if let Some(change) = self.changes.last_mut().filter(|_| admitted) {
            change.replacement = Some(replacement);
        }
        admitted
    }

    /// As [`Self::admits_all`], for instructions that each have a replacement.
    pub(super) fn admits_replacements(
        &mut self,
        reason: &'static Reason,
        replacements: &[(InstId, Value)],
    ) -> bool {
        let first = self.changes.len();
        let admitted = self.admits_all(reason, replacements.iter().map(|&(inst, _)| inst));
        for (change, &(_, value)) in self.changes[first..].iter_mut().zip(replacements) {
            change.replacement = Some(value);
        }
        admitted
    }

    /// Notes folds that the simplifier has made within the limit.
    pub(super) fn add_folds(&mut self, folds: &[Fold]) {
        self.limit = self.limit.map(|limit| limit.saturating_sub(folds.len() as u64));
        self.changes.extend(folds.iter().map(|&Fold { inst, replacement, reason }| Change {
            inst,
            replacement: Some(replacement),
            reason,
        }));
    }
}
