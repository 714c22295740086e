//! After the last sweep, decides which instructions stay, and which heavy constants are written.

use hashbrown::HashMap;

use super::{Fold, Run, Simplifier};
use crate::ir::{Fate, InstId};
use crate::simplify::dead::Anchor;
use crate::simplify::reason;

/// The leaves of heavy constants that any function may gain, and those it may gain per instruction.
const BASE_ALLOWANCE: u64 = 1 << 13;
const ALLOWANCE_PER_INST: u64 = 4;

impl Run<'_> {
    /// Keeps what has an effect and what that uses, so that unused cycles go too.
    pub(super) fn remove_dead(&mut self) {
        self.own.live.reset(self.function.len(), false);
        let mut markers = Vec::new();
        let mut roots = std::mem::take(&mut self.own.pending);
        self.finalise_replacements();
        let mut live = std::mem::take(&mut self.own.live);
        let mut query = self.query();
        for inst in query.function.ids().skip(query.function.params().len()) {
            match query.anchor(inst) {
                Anchor::None => {}
                Anchor::Effect => {
                    live[inst] = true;
                    roots.push(inst);
                }
                Anchor::Object(object) => markers.push((inst, object)),
            }
        }
        (self.own.live, self.own.pending) = (live, roots);
        self.mark_used();
        for (marker, object) in markers {
            self.own.live[marker] = self.own.live[object];
        }
        for inst in self.function.ids().skip(self.function.params().len()) {
            match (self.own.changes.fate(inst), self.own.live[inst]) {
                (Fate::Kept, false) => self.own.changes.set(inst, Fate::Deleted),
                (Fate::Replaced(value), true) => self.own.changes.set(inst, Fate::Bypassed(value)),
                _ => {}
            }
        }
    }

    /// Points each replaced instruction at the end of its chain of replacements.
    fn finalise_replacements(&mut self) {
        for index in 0..self.own.folds.len() {
            self.resolve(self.own.folds[index].inst.into());
        }
    }

    /// Marks all that the pending instructions use as live.
    fn mark_used(&mut self) {
        let mut allowance = BASE_ALLOWANCE + ALLOWANCE_PER_INST * self.function.len() as u64;
        let use_counts = self.held_use_counts();
        while let Some(user) = self.own.pending.pop() {
            if use_counts.is_empty() {
                let Simplifier { changes, live, pending, .. } = &mut *self.own;
                let used = self
                    .function
                    .uses(user)
                    .iter()
                    .filter_map(|&used| changes.resolve(used).as_inst());
                used.filter(|&used| !std::mem::replace(&mut live[used], true))
                    .for_each(|used| pending.push(used));
                continue;
            }
            for index in 0..self.function.uses(user).len() {
                let Some(used) =
                    self.own.changes.resolve(self.function.uses(user)[index]).as_inst()
                else {
                    continue;
                };
                if self.own.live[used] || self.release(used, &use_counts, &mut allowance) {
                    continue;
                }
                self.own.live[used] = true;
                self.own.pending.push(used);
            }
        }
        if !use_counts.is_empty() {
            self.finalise_replacements();
        }
    }

    fn held_use_counts(&self) -> HashMap<InstId, u64> {
        let mut counts = HashMap::new();
        if !self.own.held.is_empty() {
            let users = self.function.ids().filter(|&user| !self.own.changes.is_gone(user));
            let used = users
                .flat_map(|user| self.function.uses(user))
                .filter_map(|&used| self.own.changes.resolve(used).as_inst());
            used.filter(|used| self.own.held.contains_key(used))
                .for_each(|used| *counts.entry(used).or_default() += 1);
        }
        counts
    }

    /// Replaces a held instruction by its constant after all, if the allowance covers every use.
    fn release(
        &mut self,
        inst: InstId,
        use_counts: &HashMap<InstId, u64>,
        allowance: &mut u64,
    ) -> bool {
        let Some((&constant, uses)) = self.own.held.get(&inst).zip(use_counts.get(&inst)) else {
            return false;
        };
        let Some(left) =
            allowance.checked_sub(u64::from(self.pool.summary(constant).weight) * uses)
        else {
            return false;
        };
        if !self.query().folder.is_writable(constant) {
            return false;
        }
        *allowance = left;
        self.own.changes.set(inst, Fate::Replaced(constant.into()));
        self.own.folds.push(Fold { inst, replacement: constant.into(), reason: &reason::CONSTANT });
        true
    }
}
