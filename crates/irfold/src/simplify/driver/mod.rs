//! Simplifies one function to a fixed point.

mod removal;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::schedule::Schedule;
use super::{Query, Reason, reason};
use crate::analysis::{self, Analysis};
use crate::fold::{FoldCache, Folder, LibraryOptions};
use crate::ir::{
    BlockId, Changes, ConstId, Contents, Deferred, Fate, Function, FunctionFlags, InstId, Opcode,
    Pool, Table, Value, ValueKind,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) library: LibraryOptions,
    /// The names of the rules and mechanisms that may not fire.
    pub(crate) disabled_rules: Vec<String>,
    /// How many folds the function may have.
    pub(crate) fuel: Option<u64>,
}

/// One replacement, as it was made: `replacement` may itself have been replaced later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fold {
    pub(crate) inst: InstId,
    pub(crate) replacement: Value,
    pub(crate) reason: &'static Reason,
}

/// A function is swept again while its sweeps have visited fewer instructions than this, and in any
/// case this many times.
const SWEEP_WORK: usize = 1 << 20;
const LEAST_SWEEPS: usize = 6;

/// Simplifies the functions of one pool, one after another, in storage that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Simplifier {
    tools: Tools,
    schedule: Schedule,
    changes: Changes,
    folds: Vec<Fold>,
    /// Instructions whose value is a constant that cannot be written, or is too large to write lightly.
    held: HashMap<InstId, ConstId>,
    live: Table<InstId, bool>,
    pending: Vec<InstId>,
    /// The phis that have had an arm replaced since the sweep went past them.
    revised_phis: Vec<InstId>,
    /// Whether the sweep changed something that it had already relied on.
    unsettled: bool,
}

/// A [`Simplifier`] at work on one function.
struct Run<'a> {
    own: &'a mut Simplifier,
    pool: &'a mut Pool,
    deferred: &'a dyn Deferred,
    function: &'a mut Function,
    settings: &'a Settings,
}

impl Simplifier {
    /// Simplifies `function`. Its operands are rewritten in place; instructions are only marked.
    pub(crate) fn run(
        &mut self,
        pool: &mut Pool,
        deferred: &dyn Deferred,
        function: &mut Function,
        settings: &Settings,
    ) -> &Changes {
        self.changes.reset(function);
        self.folds.clear();
        self.held.clear();
        if !pool.global(function.global()).attrs.flags.contains(FunctionFlags::OPTNONE) {
            self.tools.analysis.begin(function);
            let sweeps = LEAST_SWEEPS.max(SWEEP_WORK / function.len().max(1));
            let mut run = Run { own: self, pool, deferred, function, settings };
            for _ in 0..sweeps {
                let mut again = run.sweep(Hopes::Allowed);
                if run.own.tools.analysis.has_put_off_folds() {
                    let folds = run.own.folds.len();
                    again |= run.sweep(Hopes::Forbidden) || run.own.folds.len() > folds;
                }
                if !again {
                    break;
                }
            }
            run.remove_dead();
        }
        &self.changes
    }

    /// What the last run did.
    pub(crate) fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The folds of the last run, in order.
    pub(crate) fn folds(&self) -> &[Fold] {
        &self.folds
    }
}

/// The one rule that keeps a value on a hope, because `opt` does: see `docs/differences.md`.
const HOPEFUL_RULE: &str = "and_lowest_bit";

/// Whether a sweep may take the uses of an undef to agree.
#[derive(PartialEq)]
enum Hopes {
    Allowed,
    Forbidden,
}

/// What ends a run of instructions that stay as they are.
enum Stop {
    /// An operand of this instruction must first be brought up to date.
    Outdated(InstId),
    Folded(Fold),
}

/// The storage that queries work in.
#[derive(Debug, Default)]
struct Tools {
    analysis: analysis::State,
    fold_cache: FoldCache,
}

impl Tools {
    #[inline]
    fn query<'a>(
        &'a mut self,
        pool: &'a mut Pool,
        deferred: &'a dyn Deferred,
        function: &'a Function,
        settings: &'a Settings,
    ) -> Query<'a> {
        let caller = pool.global(function.global()).attrs;
        let folder = Folder {
            pool,
            cache: &mut self.fold_cache,
            deferred,
            library: &settings.library,
            caller,
        };
        Query::new(Analysis::new(folder, function, &mut self.analysis), &settings.disabled_rules)
    }
}

/// Folds the instruction at the query's place, or else goes past it.
#[inline]
fn visit(query: &mut Query<'_>, inst: InstId) -> Option<Fold> {
    let found = query.instruction(inst);
    let stands = |&value: &Value| query.reason().name == HOPEFUL_RULE || !query.puts_off(value);
    let Some(replacement) = found.filter(stands) else {
        query.pass(inst);
        return None;
    };
    Some(Fold { inst, replacement, reason: query.reason() })
}

impl Run<'_> {
    #[inline]
    fn query(&mut self) -> Query<'_> {
        self.own.tools.query(self.pool, self.deferred, self.function, self.settings)
    }

    /// Visits every instruction once. Says whether another sweep might find more.
    fn sweep(&mut self, hopes: Hopes) -> bool {
        self.own.unsettled = false;
        self.own.tools.analysis.rewind(self.function);
        if hopes == Hopes::Forbidden {
            self.own.tools.analysis.forbid_hopes();
        }
        let earlier_folds = self.own.folds.len();
        self.own.tools.analysis.skip_unread(self.function, &self.pool.types);
        let reachable = self.own.tools.analysis.flow().order().len();
        for position in 0..reachable {
            self.visit_block(self.own.tools.analysis.flow().order()[position]);
        }
        self.own.unsettled |= self.query().finish_walk();
        if reachable < self.function.blocks().len() {
            let folds = self.own.folds.len();
            for block in self.function.blocks() {
                if !self.own.tools.analysis.flow().is_reachable(block) {
                    self.visit_block(block);
                }
            }
            // Unreachable code comes in no useful order.
            self.own.unsettled |= self.own.folds.len() > folds;
        }
        self.own.unsettled |=
            self.own.folds.len() > earlier_folds && self.own.tools.analysis.has_used_demands();
        let mut phis = std::mem::take(&mut self.own.revised_phis);
        phis.retain(|&phi| self.own.changes.fate(phi) == Fate::Kept);
        phis.sort_unstable();
        phis.dedup();
        self.own.unsettled || phis.into_iter().any(|phi| self.query().may_be_trivial(phi))
    }

    fn visit_block(&mut self, block: BlockId) {
        self.own.schedule.plan(self.function, self.pool, block);
        self.query().enter(block);
        let mut position = 0;
        while let Some(stop) = self.visit_until_change(&mut position) {
            match stop {
                Stop::Outdated(inst) => {
                    if self.update_operands(inst) {
                        self.own.tools.analysis.note_change(inst);
                    }
                    self.visit_updated(inst);
                }
                Stop::Folded(fold) => self.replace(fold),
            }
        }
        self.update_arms(block);
        self.own.unsettled |= self.query().leave(block);
    }

    /// Visits the block's instructions from `position` on, with one query, until one must change.
    #[inline]
    fn visit_until_change(&mut self, position: &mut usize) -> Option<Stop> {
        let Self { own, pool, deferred, function, settings } = self;
        if settings.fuel.is_some_and(|fuel| own.folds.len() as u64 >= fuel) {
            return None;
        }
        let mut query = own.tools.query(pool, *deferred, function, settings);
        for &inst in &own.schedule.order()[*position..] {
            *position += 1;
            if own.changes.fate(inst) != Fate::Kept {
                continue;
            }
            let outdated = |used: &Value| match used.kind() {
                ValueKind::Inst(used) => own.changes.fate(used) != Fate::Kept,
                ValueKind::Const(constant) => query.pool().holds(constant, Contents::EXPR),
            };
            if function[inst].opcode != Opcode::Phi
                && (function.uses(inst).iter().any(outdated) || !own.held.is_empty())
            {
                return Some(Stop::Outdated(inst));
            }
            if let Some(fold) = visit(&mut query, inst) {
                return Some(Stop::Folded(fold));
            }
        }
        None
    }

    fn visit_updated(&mut self, inst: InstId) {
        let held = self.with_held_operands(inst);
        let mut query = self.query();
        let folded = held.and_then(|operands| {
            query.fold_constants(query.function.op(inst).on(&operands), Some(inst))
        });
        let folded = folded.map(|replacement| Fold { inst, replacement, reason: query.reason() });
        if let Some(fold) = folded.or_else(|| visit(&mut query, inst)) {
            self.replace(fold);
        }
    }

    fn with_held_operands(&self, inst: InstId) -> Option<SmallVec<[Value; 4]>> {
        let (held, opcode) = (&self.own.held, self.function[inst].opcode);
        let value = |&operand: &Value| {
            operand
                .as_inst()
                .and_then(|inst| held.get(&inst))
                .map_or(operand, |&constant| constant.into())
        };
        let computes = !matches!(opcode, Opcode::Load | Opcode::Store | Opcode::Alloca)
            && !opcode.is_terminator();
        (computes && !held.is_empty())
            .then(|| self.function.operands(inst).iter().map(value).collect())
    }

    fn replace(&mut self, mut fold: Fold) {
        fold.replacement = self.resolve(fold.replacement);
        if fold.replacement == fold.inst.into() {
            fold.replacement = self.pool.poison(self.function[fold.inst].ty).into();
            fold.reason = &reason::CYCLE;
        }
        if let Some(constant) = fold.replacement.as_const()
            && !self.query().is_cheap_to_write(constant)
        {
            self.own.held.insert(fold.inst, constant);
            return;
        }
        self.own.changes.set(fold.inst, Fate::Replaced(fold.replacement));

        self.own.tools.analysis.note_replacement(fold.inst, fold.replacement);
        // An assume that now tests an earlier value may say something of that value's other users.
        self.own.unsettled |= !fold.replacement.is_const() && self.own.schedule.is_early(fold.inst);
        self.own.folds.push(fold);
    }

    /// The value that stands for `value` now. Shortens the chain of replacements that leads there.
    #[inline]
    fn resolve(&mut self, value: Value) -> Value {
        let changes = &mut self.own.changes;
        let mut end = value;
        while changes.resolve(end) != end {
            end = changes.resolve(end);
        }
        let mut link = value;
        while let Some(inst) = link.as_inst().filter(|_| link != end) {
            link = changes.resolve(link);
            changes.set(inst, Fate::Replaced(end));
        }
        end
    }

    /// Brings one use up to date, and says whether it changed.
    #[inline]
    fn update_use(&mut self, user: InstId, index: usize) -> bool {
        let old = self.function.uses(user)[index];
        let new = match old.kind() {
            ValueKind::Inst(inst) if self.own.changes.fate(inst) != Fate::Kept => self.resolve(old),
            ValueKind::Const(constant) if self.pool.holds(constant, Contents::EXPR) => {
                self.query().folder.refold(constant).into()
            }
            _ => return false,
        };
        self.function.uses_mut(user)[index] = new;
        !old.is_const()
    }

    #[inline]
    fn update_operands(&mut self, inst: InstId) -> bool {
        (0..self.function.uses(inst).len())
            .fold(false, |changed, index| self.update_use(inst, index) | changed)
    }

    /// Updates the phi arms that come from `block`.
    fn update_arms(&mut self, block: BlockId) {
        let mut next = self.own.tools.analysis.arms().first(block);
        while let Some(arm) = next {
            next = self.own.tools.analysis.arms().after(arm);
            if self.update_use(arm.phi, arm.index as usize)
                && self.own.tools.analysis.flow().is_back_edge(block, self.function[arm.phi].block)
            {
                self.own.revised_phis.push(arm.phi);
            }
        }
    }
}
