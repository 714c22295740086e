//! After the last sweep, decides which instructions stay, and which heavy constants are written.

use hashbrown::HashMap;

use super::{Fold, Run, Simplifier, Unwritten};
use crate::ir::{ConstId, Function, InstId, Opcode, PerValue, Replacements, Value};
use crate::simplify::dead::Liveness;
use crate::simplify::{Query, reason};

/// The leaves of heavy constants that any function may gain, and those it may gain per instruction.
const BASE_ALLOWANCE: u64 = 1 << 13;
const ALLOWANCE_PER_INST: u64 = 4;
/// The most that the first of those adds up to in a module. Each function might load one long
/// constant.
const MODULE_ALLOWANCE: u64 = 1 << 20;

/// The search for the instructions that stay.
struct Marker<'a> {
    query: Query<'a>,
    live: &'a mut PerValue<bool>,
    /// Live instructions that the scan has gone past, whose operands are yet to be marked.
    pending: Vec<InstId>,
    /// Each unwritten constant by its instruction, and how often it would be written.
    unwritten: HashMap<InstId, (ConstId, u64)>,
    allowance: u64,
    /// The instructions whose constants are written after all.
    released: Vec<(InstId, ConstId)>,
    /// Those of them that have no effect, and so go although a use names them.
    forwarded: Vec<InstId>,
    /// Those that were not live when the scan reached them.
    unused: Vec<InstId>,
}

impl Run<'_, '_> {
    /// Makes the replacements, and gives the instructions that can go. What has an effect stays,
    /// with all that it uses, so unused cycles go too.
    pub(super) fn find_dead(&mut self) -> Vec<InstId> {
        let Simplifier { tools, replacements, live, unwritten, folds, .. } = &mut *self.own;
        self.editor.replace_all(replacements);
        live.reset(self.editor, false, true);
        let base =
            tools.fold_cache.share_of(self.editor.pool, MODULE_ALLOWANCE).min(BASE_ALLOWANCE);
        let mut marker = Marker {
            unwritten: with_use_counts(unwritten, self.editor, replacements),
            allowance: base + ALLOWANCE_PER_INST * self.editor.len() as u64,
            unused: Vec::with_capacity(self.editor.len() / 4),
            query: tools.query(self.editor, self.settings),
            live,
            pending: Vec::new(),
            released: Vec::new(),
            forwarded: Vec::new(),
        };
        marker.mark_all();
        let Marker { released, forwarded, mut unused, .. } = marker;
        for &(inst, constant) in &released {
            replacements.insert(inst, constant.into());
            folds.push(Fold { inst, replacement: constant.into(), reason: &reason::CONSTANT });
        }
        if !released.is_empty() {
            self.editor.replace_all(replacements);
        }
        if !forwarded.is_empty() {
            unused.extend(forwarded);
            unused.sort_unstable_by(|a, b| b.cmp(a));
            unused.dedup();
        }
        unused.retain(|&inst| !live[inst]);
        unused
    }
}

fn with_use_counts(
    unwritten: &HashMap<InstId, Unwritten>,
    function: &Function,
    replacements: &Replacements,
) -> HashMap<InstId, (ConstId, u64)> {
    let mut counts = HashMap::new();
    if !unwritten.is_empty() {
        let users = function.ids().filter(|&user| !replacements.contains(user));
        let uses = users.flat_map(|user| function.uses(user));
        for used in uses.filter_map(|used| used.as_inst()) {
            if let Some(&Unwritten { constant, .. }) = unwritten.get(&used) {
                counts.entry(used).or_insert((constant, 0)).1 += 1;
            }
        }
    }
    counts
}

impl Marker<'_> {
    /// Scans backwards, since nearly every use comes after its definition.
    fn mark_all(&mut self) {
        let function = self.query.function;
        let mut lifetimes = Vec::new();
        for inst in function.ids().rev().take_while(|&id| function[id].opcode != Opcode::Parameter)
        {
            if !self.live[inst] {
                match self.query.liveness(inst) {
                    Liveness::IfUsed => {
                        self.unused.push(inst);
                        continue;
                    }
                    Liveness::Always => self.live[inst] = true,
                    Liveness::WithObject(object) => {
                        lifetimes.push((inst, object));
                        self.unused.push(inst);
                        continue;
                    }
                }
            }
            self.mark_operands(inst, inst);
            while let Some(passed) = self.pending.pop() {
                self.mark_operands(passed, inst);
            }
        }
        for (marker, object) in lifetimes {
            self.live[marker] = self.live[object];
        }
        for &inst in &self.forwarded {
            self.live[inst] = false;
        }
    }

    /// Marks what the live `user` uses. The scan has come as far as `scanned`.
    #[inline(always)]
    fn mark_operands(&mut self, user: InstId, scanned: InstId) {
        if !self.unwritten.is_empty() && self.gives_way(user) {
            return;
        }
        for &used in self.query.function.uses(user) {
            self.mark(used, scanned);
        }
    }

    #[inline(always)]
    fn mark(&mut self, value: Value, scanned: InstId) {
        let was_live = std::mem::replace(&mut self.live[value], true);
        if !was_live & !value.precedes(scanned) {
            self.pending.extend(value.as_inst());
        }
    }

    /// Whether `inst` can go although it is used, since its uses take another value.
    #[cold]
    fn gives_way(&mut self, inst: InstId) -> bool {
        let goes = self.release(inst) && self.query.liveness(inst) != Liveness::Always;
        self.forwarded.extend(goes.then_some(inst));
        goes
    }

    /// Replaces an instruction by its constant after all, if the allowance covers every use.
    fn release(&mut self, inst: InstId) -> bool {
        let Some(&(constant, uses)) = self.unwritten.get(&inst) else { return false };
        let cost = u64::from(self.query.pool().summary(constant).weight) * uses;
        if cost > self.allowance || !self.query.folder.is_writable(constant) {
            return false;
        }
        self.allowance -= cost;
        self.released.push((inst, constant));
        true
    }
}
