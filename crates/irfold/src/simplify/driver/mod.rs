//! Simplifies one function to a fixed point.

mod pins;
mod removal;

use hashbrown::HashMap;
use smallvec::SmallVec;

use self::pins::Pins;
use super::schedule::{Schedule, Step};
use super::{Query, Reason, reason};
use crate::analysis::{self, Analysis};
use crate::fold::{FoldCache, Folder, LibraryOptions};
use crate::ir::{
    BlockId, Changes, ConstId, Deferred, Fate, Function, FunctionFlags, InstId, Opcode, PerValue,
    Pool, Value,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) library: LibraryOptions,
    /// The names of the rules and mechanisms that may not fire.
    pub(crate) disabled_rules: Vec<String>,
    /// How many folds the function may have.
    pub(crate) fuel: Option<u64>,
    pub(crate) ignore_optnone: bool,
}

impl Settings {
    /// Whether `function` is left as it is because it asks not to be optimised.
    pub(crate) fn obeys_optnone(&self, pool: &Pool, function: &Function) -> bool {
        pool.global(function.global()).attrs.flags.contains(FunctionFlags::OPTNONE)
            && !self.ignore_optnone
    }
}

/// One replacement, as it was made: `replacement` may itself have been replaced later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fold {
    pub(crate) inst: InstId,
    pub(crate) replacement: Value,
    pub(crate) reason: &'static Reason,
}

/// The constant that may replace an instruction, which stays for now.
#[derive(Clone, Copy, Debug)]
struct Held {
    constant: ConstId,
    /// Whether the instruction can give no other float. If it can, later folds may not rely on this one.
    is_certain: bool,
}

/// A function is swept again while its sweeps have visited fewer instructions than this, and in any
/// case this many times. That many in a row without a fold end it.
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
    held: HashMap<InstId, Held>,
    pins: Pins,
    /// Whether the fate of a value is other than to be kept.
    replaced: PerValue<bool>,
    live: PerValue<bool>,
    /// The phis that have had an arm replaced since the sweep went past them.
    revised_phis: Vec<InstId>,
    /// The instructions of the block that were visited ahead of an assume which no longer needs them.
    overtaken: Vec<InstId>,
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
        self.replaced.reset(function, false, false);
        self.folds.clear();
        self.held.clear();
        self.pins = Pins::default();
        if !settings.obeys_optnone(pool, function)
            && function.is_understood(pool)
            && self.tools.fold_cache.admits(pool, function)
        {
            self.tools.analysis.begin(function);
            let mut run = Run { own: self, pool, deferred, function, settings };
            run.refold_expressions();
            run.sweep_until_settled();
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
    /// So must a phi's arm that comes from this block.
    OutdatedArms(BlockId),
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
#[inline(always)]
fn visit(query: &mut Query<'_>, inst: InstId) -> Option<Fold> {
    let found = query.instruction(inst);
    let Some(replacement) = found.filter(|&value| !query.puts_off(value)) else {
        query.pass(inst);
        return None;
    };
    Some(Fold { inst, replacement, reason: query.reason() })
}

/// The value that stands for `value` now. Shortens the chain of replacements that leads there.
fn resolve(changes: &mut Changes, value: Value) -> Value {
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

impl Run<'_> {
    #[inline]
    fn query(&mut self) -> Query<'_> {
        self.own.tools.query(self.pool, self.deferred, self.function, self.settings)
    }

    /// Folds the constant expressions among the operands, as far as the data layout allows.
    fn refold_expressions(&mut self) {
        let (mut expressions, pool) = (Vec::new(), &*self.pool);
        for (at, used) in self.function.all_uses_mut().iter().enumerate() {
            if pool.is_expression(*used) {
                expressions.extend(used.as_const().map(|constant| (at, constant)));
            }
        }
        for (at, expression) in expressions {
            self.function.all_uses_mut()[at] = self.query().folder.refold(expression).into();
        }
    }

    fn sweep_until_settled(&mut self) {
        let mut idle = 0;
        for _ in 0..LEAST_SWEEPS.max(SWEEP_WORK / self.function.len().max(1)) {
            let earlier = self.own.folds.len();
            let mut again = self.sweep(Hopes::Allowed);
            if self.own.tools.analysis.has_put_off_folds() {
                let folds = self.own.folds.len();
                again |= self.sweep(Hopes::Forbidden) || self.own.folds.len() > folds;
            }
            idle = if self.own.folds.len() == earlier { idle + 1 } else { 0 };
            if !again || idle == LEAST_SWEEPS {
                break;
            }
        }
    }

    /// Visits every instruction once. Says whether another sweep might find more.
    fn sweep(&mut self, hopes: Hopes) -> bool {
        let Simplifier { tools: Tools { analysis, .. }, schedule, folds, .. } = &mut *self.own;
        let earlier_folds = folds.len();
        analysis.rewind(self.function);
        if hopes == Hopes::Forbidden {
            analysis.forbid_hopes();
        }
        schedule.plan(self.function, self.pool, analysis.flow());
        analysis.skip_unread(self.function, &self.pool.types, schedule.reachable_insts());

        self.own.unsettled = false;
        self.own.overtaken.clear();
        let mut position = 0;
        while let Some(stop) = self.walk_until_change(&mut position) {
            match stop {
                Stop::Outdated(inst) => {
                    self.update_operands(inst);
                    self.visit_updated(inst);
                }
                Stop::OutdatedArms(block) => {
                    self.update_arms(block);
                    self.own.unsettled |= self.query().leave(block);
                }
                Stop::Folded(fold) => self.replace(fold),
            }
        }
        self.may_find_more(earlier_folds)
    }

    /// Ends a sweep, and says whether its folds told more of a value that it had already passed.
    fn may_find_more(&mut self, earlier_folds: usize) -> bool {
        let Simplifier { tools, changes, folds, revised_phis, unsettled, .. } = &mut *self.own;
        let mut query = tools.query(self.pool, self.deferred, self.function, self.settings);
        revised_phis.sort_unstable();
        revised_phis.dedup();
        let mut phis = revised_phis.drain(..).filter(|&phi| changes.fate(phi) == Fate::Kept);
        *unsettled
            || query.finish_walk()
            || folds[earlier_folds..]
                .iter()
                .any(|fold| query.may_settle_doubt(fold.inst, fold.replacement))
            || phis.any(|phi| query.only_arrival(phi).is_some())
    }

    /// Follows the schedule from `position` on, with one query, until the function must change.
    fn walk_until_change(&mut self, position: &mut usize) -> Option<Stop> {
        let Self { own, pool, deferred, function, settings } = self;
        let Simplifier { tools, schedule, replaced, folds, held, overtaken, unsettled, .. } = own;
        if settings.fuel.is_some_and(|fuel| folds.len() as u64 >= fuel) {
            return None;
        }
        let mut query = tools.query(pool, *deferred, function, settings);
        let is_replaced = |&value: &Value| replaced[value];
        let is_touched = !folds.is_empty() || !held.is_empty();
        let mut steps = schedule.steps()[*position..].iter();
        let stop = loop {
            match *steps.next()? {
                Step::Enter(block) => query.enter(block),
                Step::Visit(inst) => {
                    if is_touched {
                        if replaced[inst] {
                            continue;
                        }
                        if (function.uses(inst).iter().any(is_replaced) || !held.is_empty())
                            && function[inst].opcode != Opcode::Phi
                        {
                            break Stop::Outdated(inst);
                        }
                    }
                    if let Some(fold) = visit(&mut query, inst) {
                        break Stop::Folded(fold);
                    }
                }
                Step::Leave(block) => {
                    while let Some(inst) = overtaken.pop() {
                        *unsettled |= query.is_determined(inst.into());
                    }
                    if is_touched
                        && query.arms().from(block).any(|arm| is_replaced(&arm.value(function)))
                    {
                        break Stop::OutdatedArms(block);
                    }
                    *unsettled |= query.leave(block);
                }
            }
        };
        *position = schedule.steps().len() - steps.len();
        Some(stop)
    }

    fn visit_updated(&mut self, inst: InstId) {
        let held = self.with_held_operands(inst);
        let mut query = self.query();
        let folded = held.filter(|_| !query.is_must_tail(inst)).and_then(|operands| {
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
                .and_then(|inst| held.get(&inst).filter(|held| held.is_certain))
                .map_or(operand, |held| held.constant.into())
        };
        // A held constant may have picked a value for undef, and a `freeze` that stays picks its own.
        let computes =
            !matches!(opcode, Opcode::Load | Opcode::Store | Opcode::Alloca | Opcode::Freeze)
                && !opcode.is_terminator();
        (computes && !held.is_empty())
            .then(|| self.function.operands(inst).iter().map(value).collect())
    }

    fn replace(&mut self, mut fold: Fold) {
        fold.replacement = resolve(&mut self.own.changes, fold.replacement);
        if fold.replacement == fold.inst.into() {
            fold.replacement = self.pool.poison(self.function[fold.inst].ty).into();
            fold.reason = &reason::CYCLE;
        }
        if let Some(constant) = fold.replacement.as_const()
            && !self.query().is_cheap_to_write(constant)
        {
            let mut query = self.query();
            let is_certain = query.makes_no_choice(query.function.op(fold.inst), fold.replacement);
            self.own.held.insert(fold.inst, Held { constant, is_certain });
            return;
        }
        if !self.own.pins.admit(self.function, self.pool, fold.inst, fold.replacement) {
            return;
        }
        let Simplifier { tools: Tools { analysis, .. }, schedule, overtaken, .. } = &mut *self.own;
        analysis.note_replacement(fold.inst, fold.replacement);
        if !fold.replacement.is_const() && schedule.is_early(fold.inst) {
            let dropped = self.function.operands(fold.inst).iter();
            let dropped = dropped.filter(|&&used| used != fold.replacement);
            overtaken.extend(
                dropped.filter_map(|used| used.as_inst()).filter(|&used| schedule.is_early(used)),
            );
        }
        // Unreachable code comes in no useful order.
        self.own.unsettled |= !analysis.flow().is_reachable(self.function[fold.inst].block);
        self.own.changes.set(fold.inst, Fate::Replaced(fold.replacement));
        self.own.replaced[fold.inst] = true;
        self.own.folds.push(fold);
    }

    fn update_operands(&mut self, inst: InstId) {
        for used in self.function.uses_mut(inst) {
            if update(&mut self.own.changes, used) {
                self.own.tools.analysis.note_change(inst);
            }
        }
    }

    /// Updates the phi arms that come from `block`.
    fn update_arms(&mut self, block: BlockId) {
        let Simplifier { tools: Tools { analysis, .. }, changes, revised_phis, .. } =
            &mut *self.own;
        for arm in analysis.arms().from(block) {
            if update(changes, &mut self.function.uses_mut(arm.phi)[arm.index as usize])
                && analysis.flow().is_back_edge(block, self.function[arm.phi].block)
            {
                revised_phis.push(arm.phi);
            }
        }
    }
}

/// Brings one use up to date, and says whether it changed.
fn update(changes: &mut Changes, used: &mut Value) -> bool {
    let new = resolve(changes, *used);
    std::mem::replace(used, new) != new
}
