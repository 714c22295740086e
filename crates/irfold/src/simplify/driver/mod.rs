//! Simplifies one function to a fixed point.

mod pins;
mod removal;

use hashbrown::HashMap;
use smallvec::SmallVec;

pub(crate) use self::pins::Pins;
use super::schedule::{Event, Schedule};
use super::{Oracle, Query, Reason, reason};
use crate::analysis::{Code, Flow, Premise, UndefUses, Walk, Walker};
use crate::fold::{FoldCache, Folder, LibraryOptions};
use crate::ir::{
    BlockId, ConstId, Editor, Function, FunctionFlags, InstId, Op, Opcode, PerValue, Pool,
    Replacements, Value,
};
use crate::shortcuts::Shortcuts;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) library: LibraryOptions,
    /// The names of the rules and mechanisms that may not fire.
    pub(crate) disabled_rules: Vec<String>,
    /// How many folds the function may have.
    pub(crate) fuel: Option<u64>,
    pub(crate) ignore_optnone: bool,
    pub(crate) shortcuts: Shortcuts,
    /// Whether to keep the [`Premises`].
    pub(crate) explains: bool,
}

/// What was known of each comparison that a mechanism decided.
pub(crate) type Premises = HashMap<InstId, Vec<Premise>>;

impl Settings {
    /// Whether `function` is left as it is because it asks not to be optimised.
    pub(crate) fn obeys_optnone(&self, pool: &Pool, function: &Function) -> bool {
        pool.global(function.global()).attrs.flags.contains(FunctionFlags::OPTNONE)
            && !self.ignore_optnone
    }
}

/// What a run makes of a branch whose condition is known where it stands, but does not fold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branches {
    /// It may go either way, as InstSimplify has it.
    Open,
    Decided,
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
struct Unwritten {
    constant: ConstId,
    /// Whether the instruction can give no other float. If it can, later folds may not rely on this
    /// one.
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
    replacements: Replacements,
    folds: Vec<Fold>,
    /// Those of every run on the function.
    pub(crate) premises: Premises,
    /// Instructions whose value is a constant that cannot be written, or is too large to write
    /// lightly.
    unwritten: HashMap<InstId, Unwritten>,
    pins: Pins,
    live: PerValue<bool>,
    /// The phis that have had an incoming value replaced since the sweep went past them.
    revised_phis: Vec<InstId>,
    /// The instructions of the block that were visited ahead of an assume which no longer needs
    /// them.
    overtaken: Vec<InstId>,
    /// Confirms the folds that may rest on an undef-dependent fact. Few sweeps need one.
    second_opinion: Option<Oracle>,
    /// Whether the sweep changed something that it had already relied on.
    unsettled: bool,
}

/// A [`Simplifier`] at work on one function.
struct Run<'a, 'e> {
    own: &'a mut Simplifier,
    editor: &'a mut Editor<'e>,
    settings: &'a Settings,
    limit: Option<u64>,
}

impl Simplifier {
    /// Gives the function its allowance for folding constants. Says whether it may be worked on.
    pub(crate) fn admits(&mut self, editor: &Editor<'_>) -> bool {
        self.tools.fold_cache.admits(editor.pool, editor)
    }

    /// Simplifies a function that it [admits](Self::admits), with at most `limit` folds.
    pub(crate) fn run(
        &mut self,
        editor: &mut Editor<'_>,
        flow: &mut Flow,
        settings: &Settings,
        branches: Branches,
        limit: Option<u64>,
    ) {
        self.replacements.reset(editor);
        self.folds.clear();
        // Clearing would cost a small function the capacity that a large one left.
        self.unwritten = HashMap::new();
        self.pins = Pins::default();
        self.tools.walk.begin(editor, std::mem::take(flow), settings.shortcuts);
        if branches == Branches::Decided {
            self.tools.walk.decide_branches();
        }
        let mut run = Run { own: self, editor, settings, limit };
        let expressions = run.refold_expressions();
        run.sweep_until_settled();
        for dead in run.find_dead() {
            run.editor.erase(dead);
        }
        run.restore_expressions(expressions);
        *flow = self.tools.walk.end();
    }

    /// Whether control may take this edge of `flow`, for all that the last run found.
    pub(crate) fn may_take_edge(&self, flow: &Flow, from: BlockId, to: BlockId) -> bool {
        self.tools.walk.may_take_edge(flow, from, to)
    }

    /// The function with a folder, for another pass to read it by.
    #[inline]
    pub(crate) fn code<'a>(
        &'a mut self,
        editor: &'a mut Editor<'_>,
        settings: &'a Settings,
    ) -> Code<'a> {
        code(&mut self.tools.fold_cache, editor, settings)
    }

    /// The instructions that have no effect and that nothing with an effect needs, the last first.
    pub(crate) fn find_dead(
        &mut self,
        editor: &mut Editor<'_>,
        settings: &Settings,
    ) -> Vec<InstId> {
        self.replacements.reset(editor);
        self.unwritten.clear();
        Run { own: self, editor, settings, limit: None }.find_dead()
    }

    /// The folds of the last run, in order.
    pub(crate) fn folds(&self) -> &[Fold] {
        &self.folds
    }
}

/// What ends a run of instructions that stay as they are.
enum Stop {
    /// An operand of this instruction must first be brought up to date.
    Outdated(InstId),
    /// So must an incoming value that comes from this block.
    OutdatedPhis(BlockId),
    Folded(Fold),
}

/// The storage that queries work in.
#[derive(Debug, Default)]
struct Tools {
    walk: Walk,
    fold_cache: FoldCache,
}

impl Tools {
    #[inline]
    fn query<'a>(&'a mut self, editor: &'a mut Editor<'_>, settings: &'a Settings) -> Query<'a> {
        self.resume(editor, settings).1
    }

    #[inline]
    fn resume<'a>(
        &'a mut self,
        editor: &'a mut Editor<'_>,
        settings: &'a Settings,
    ) -> (Walker<'a>, Query<'a>) {
        let Code { folder, function } = code(&mut self.fold_cache, editor, settings);
        let (walker, analysis) = self.walk.resume(folder, function);
        (walker, Query::new(analysis, &settings.disabled_rules))
    }
}

#[inline]
fn code<'a>(
    cache: &'a mut FoldCache,
    editor: &'a mut Editor<'_>,
    settings: &'a Settings,
) -> Code<'a> {
    let deferred = editor.source;
    let (pool, function) = editor.split();
    let caller = pool.global(function.global()).attrs;
    Code { folder: Folder { pool, cache, deferred, library: &settings.library, caller }, function }
}

/// Folds the instruction at the query's place, or else goes past it.
#[inline(always)]
fn visit(walker: &mut Walker<'_>, query: &mut Query<'_>, inst: InstId) -> Option<Fold> {
    let Some(replacement) = query.instruction(inst) else {
        walker.pass(&mut query.analysis, inst);
        return None;
    };
    Some(Fold { inst, replacement, reason: query.reason() })
}

impl Run<'_, '_> {
    #[inline]
    fn query(&mut self) -> Query<'_> {
        self.own.tools.query(self.editor, self.settings)
    }

    /// Has the folds see each constant expression among the operands as far folded as the data
    /// layout allows. Gives each such use, and what it was.
    fn refold_expressions(&mut self) -> Vec<(InstId, usize, ConstId)> {
        let (pool, function) = self.editor.split();
        if !function.all_uses().iter().any(|&used| pool.is_expression(used)) {
            return Vec::new();
        }
        let mut expressions = Vec::new();
        for user in function.ids() {
            let uses = function.uses(user).iter().enumerate();
            let uses = uses.filter(|&(_, &used)| pool.is_expression(used));
            expressions.extend(uses.filter_map(|(at, used)| Some((user, at, used.as_const()?))));
        }
        for &(user, at, expression) in &expressions {
            let folded = self.query().folder.refold(expression);
            self.editor.show_constant_as(user, at, folded.into());
        }
        expressions
    }

    /// An instruction that stays keeps the spelling of its constants.
    fn restore_expressions(&mut self, expressions: Vec<(InstId, usize, ConstId)>) {
        for (user, at, expression) in expressions {
            if !self.editor[user].is_erased {
                self.editor.show_constant_as(user, at, expression.into());
            }
        }
    }

    fn sweep_until_settled(&mut self) {
        let mut idle = 0;
        for _ in 0..LEAST_SWEEPS.max(SWEEP_WORK / self.editor.len().max(1)) {
            let earlier = self.own.folds.len();
            let mut again = self.sweep(UndefUses::Agree);
            if self.own.tools.walk.has_deferred_folds() {
                let folds = self.own.folds.len();
                again |= self.sweep(UndefUses::MayDiffer) || self.own.folds.len() > folds;
            }
            idle = if self.own.folds.len() == earlier { idle + 1 } else { 0 };
            if !again || idle == LEAST_SWEEPS {
                break;
            }
        }
    }

    /// Visits every instruction once. Says whether another sweep might find more.
    fn sweep(&mut self, undef_uses: UndefUses) -> bool {
        let Simplifier { tools: Tools { walk, .. }, schedule, folds, .. } = &mut *self.own;
        let earlier_folds = folds.len();
        walk.rewind(self.editor, undef_uses);
        schedule.plan(self.editor, self.editor.pool, walk.flow());
        walk.skip_unread(self.editor, &self.editor.pool.types, schedule.reachable_insts());

        self.own.unsettled = false;
        self.own.overtaken.clear();
        self.own.second_opinion = None;
        let mut position = 0;
        while let Some(stop) = self.walk_until_change(&mut position) {
            match stop {
                Stop::Outdated(inst) => {
                    let earlier = self.fold_with_old_index(inst);
                    self.update_operands(inst);
                    match earlier {
                        Some(fold) => self.replace(fold),
                        None => self.visit_updated(inst),
                    }
                }
                Stop::OutdatedPhis(block) => {
                    self.update_phis(block);
                    let (mut walker, mut query) = self.own.tools.resume(self.editor, self.settings);
                    self.own.unsettled |= walker.leave(&mut query.analysis, block);
                }
                Stop::Folded(fold) => self.replace_or_defer(fold),
            }
        }
        self.may_find_more(earlier_folds)
    }

    /// Ends a sweep, and says whether its folds told more of a value that it had already passed.
    fn may_find_more(&mut self, earlier_folds: usize) -> bool {
        let Simplifier { tools, replacements, folds, revised_phis, unsettled, .. } = &mut *self.own;
        let (mut walker, mut query) = tools.resume(self.editor, self.settings);
        revised_phis.sort_unstable();
        revised_phis.dedup();
        let mut phis = revised_phis.drain(..).filter(|&phi| !replacements.contains(phi));
        let made = folds[earlier_folds..].iter().map(|fold| (fold.inst, fold.replacement));
        *unsettled
            || walker.finish(&mut query.analysis)
            || phis.any(|phi| query.only_arrival(phi).is_some())
            || walker.settles_a_doubt(&mut query.analysis, made)
    }

    /// Follows the schedule from `position` on, with one query, until the function must change.
    fn walk_until_change(&mut self, position: &mut usize) -> Option<Stop> {
        let Self { own, editor, settings, limit } = self;
        let Simplifier {
            tools,
            schedule,
            replacements,
            folds,
            unwritten,
            overtaken,
            unsettled,
            ..
        } = own;
        if limit.is_some_and(|limit| folds.len() as u64 >= limit) {
            return None;
        }
        let (mut walker, mut query) = tools.resume(editor, settings);
        let function = query.function;
        let is_replaced = |&value: &Value| replacements.contains(value);
        let is_touched = !folds.is_empty() || !unwritten.is_empty();
        let mut events = schedule.events()[*position..].iter();
        let stop = loop {
            match *events.next()? {
                Event::Enter(block) => walker.enter(&mut query.analysis, block),
                Event::Visit(inst) => {
                    if is_touched {
                        if replacements.contains(inst) {
                            continue;
                        }
                        if (function.uses(inst).iter().any(is_replaced) || !unwritten.is_empty())
                            && function[inst].opcode != Opcode::Phi
                        {
                            break Stop::Outdated(inst);
                        }
                    }
                    if let Some(fold) = visit(&mut walker, &mut query, inst) {
                        break Stop::Folded(fold);
                    }
                }
                Event::Leave(block) => {
                    while let Some(inst) = overtaken.pop() {
                        *unsettled |= query.analysis.is_determined(inst.into());
                    }
                    if is_touched
                        && query
                            .analysis
                            .incoming()
                            .from(block)
                            .any(|incoming| is_replaced(&incoming.value(function)))
                    {
                        break Stop::OutdatedPhis(block);
                    }
                    *unsettled |= walker.leave(&mut query.analysis, block);
                }
            }
        };
        *position = schedule.events().len() - events.len();
        Some(stop)
    }

    /// Folds a GEP by what its index was, before a variable replaced that. A difference of two
    /// addresses leads from one pointer to the other, which its replacement no longer shows. The
    /// result refines the GEP as it was, and perhaps not as it would be with the new index.
    fn fold_with_old_index(&mut self, inst: InstId) -> Option<Fold> {
        let Op { opcode: Opcode::GetElementPtr, operands: &[base, index], .. } =
            self.editor.op(inst)
        else {
            return None;
        };
        let replacements = &mut self.own.replacements;
        if !replacements.contains(index) || replacements.resolve(index).is_const() {
            return None;
        }
        let operands = [replacements.resolve(base), index];
        let mut query = self.query();
        let replacement = query.operation(query.function.op(inst).on(&operands), None)?;
        let fold = Fold { inst, replacement, reason: query.reason() };
        (!self.defers(fold)).then_some(fold)
    }

    fn visit_updated(&mut self, inst: InstId) {
        let operands = self.with_unwritten_operands(inst);
        let (mut walker, mut query) = self.own.tools.resume(self.editor, self.settings);
        let folded = operands.filter(|_| !query.is_must_tail(inst)).and_then(|operands| {
            query.fold_constants(query.function.op(inst).on(&operands), Some(inst))
        });
        let folded = folded.map(|replacement| Fold { inst, replacement, reason: query.reason() });
        if let Some(fold) = folded.or_else(|| visit(&mut walker, &mut query, inst)) {
            self.replace_or_defer(fold);
        }
    }

    fn replace_or_defer(&mut self, fold: Fold) {
        if self.defers(fold) {
            let (mut walker, mut query) = self.own.tools.resume(self.editor, self.settings);
            walker.pass(&mut query.analysis, fold.inst);
        } else {
            self.replace(fold);
        }
    }

    /// Whether `fold` may rest on an undef-dependent fact, and so waits for a sweep that has none.
    fn defers(&mut self, fold: Fold) -> bool {
        // A trivial phi is found without facts.
        let is_safe = fold.replacement.is_const()
            || !self.own.tools.walk.has_undef_dependent_facts()
            || std::ptr::eq(fold.reason, &reason::TRIVIAL_PHI)
            || self.holds_anywhere(fold);
        !is_safe && {
            let (mut walker, mut query) = self.own.tools.resume(self.editor, self.settings);
            walker.defers(&mut query.analysis, fold.replacement)
        }
    }

    /// Whether `fold` follows from the definitions of its operands alone, for every choice of undef.
    #[cold]
    fn holds_anywhere(&mut self, fold: Fold) -> bool {
        let Simplifier { tools, second_opinion, .. } = &mut *self.own;
        let Code { folder, function } = code(&mut tools.fold_cache, self.editor, self.settings);
        let op = function.op(fold.inst);
        !matches!(op.opcode, Opcode::Phi | Opcode::Load) && !op.opcode.is_call() && {
            let oracle = second_opinion.get_or_insert_with(|| Oracle::without_flow(function));
            oracle.anywhere(folder, function).operation(op) == Some(fold.replacement)
        }
    }

    fn with_unwritten_operands(&self, inst: InstId) -> Option<SmallVec<[Value; 4]>> {
        let (unwritten, opcode) = (&self.own.unwritten, self.editor[inst].opcode);
        let value = |&operand: &Value| {
            operand
                .as_inst()
                .and_then(|inst| unwritten.get(&inst).filter(|known| known.is_certain))
                .map_or(operand, |known| known.constant.into())
        };
        // An unwritten constant may have picked a value for undef, and a `freeze` that stays picks
        // its own.
        let computes =
            !matches!(opcode, Opcode::Load | Opcode::Store | Opcode::Alloca | Opcode::Freeze)
                && !opcode.is_terminator();
        (computes && !unwritten.is_empty())
            .then(|| self.editor.operands(inst).iter().map(value).collect())
    }

    fn replace(&mut self, mut fold: Fold) {
        fold.replacement = self.own.replacements.resolve(fold.replacement);
        if fold.replacement == fold.inst.into() {
            let ty = self.editor[fold.inst].ty;
            let poison = self.editor.pool.poison(ty);
            let Some(poison) = self.query().because(&reason::CYCLE, poison) else { return };
            (fold.replacement, fold.reason) = (poison, &reason::CYCLE);
        }
        if let Some(constant) = fold.replacement.as_const()
            && !self.query().folder.is_cheap_to_write(constant)
        {
            let mut query = self.query();
            let is_certain = query.makes_no_choice(query.function.op(fold.inst), fold.replacement);
            self.own.unwritten.insert(fold.inst, Unwritten { constant, is_certain });
            return;
        }
        if !self.own.pins.admit(self.editor, self.editor.pool, fold.inst, fold.replacement) {
            return;
        }
        if self.settings.explains
            && self.editor[fold.inst].opcode.is_compare()
            && fold.replacement.is_const()
            && fold.reason.text.is_empty()
        {
            let premises = self.query().analysis.premises(fold.inst);
            self.own.premises.insert(fold.inst, premises);
        }
        let Simplifier { tools: Tools { walk, .. }, schedule, overtaken, .. } = &mut *self.own;
        walk.note_replacement(fold.inst, fold.replacement);
        if !fold.replacement.is_const() && schedule.is_early(fold.inst) {
            let dropped = self.editor.operands(fold.inst).iter();
            let dropped = dropped.filter(|&&used| used != fold.replacement);
            overtaken.extend(
                dropped.filter_map(|used| used.as_inst()).filter(|&used| schedule.is_early(used)),
            );
        }
        // Unreachable code comes in no useful order.
        self.own.unsettled |= !walk.flow().is_reachable(self.editor[fold.inst].block);
        self.own.replacements.insert(fold.inst, fold.replacement);
        self.own.folds.push(fold);
    }

    fn update_operands(&mut self, inst: InstId) {
        for index in 0..self.editor.uses(inst).len() {
            if update(self.editor, &mut self.own.replacements, inst, index) {
                self.own.tools.walk.note_change(inst);
            }
        }
    }

    /// Updates the incoming values that come from `block`.
    fn update_phis(&mut self, block: BlockId) {
        let Simplifier { tools: Tools { walk, .. }, replacements, revised_phis, .. } =
            &mut *self.own;
        for incoming in walk.incoming().from(block) {
            if update(self.editor, replacements, incoming.phi, incoming.index as usize)
                && walk.flow().is_back_edge(block, self.editor[incoming.phi].block)
            {
                revised_phis.push(incoming.phi);
            }
        }
    }
}

/// Brings one use up to date, and says whether it changed.
fn update(
    editor: &mut Editor<'_>,
    replacements: &mut Replacements,
    user: InstId,
    index: usize,
) -> bool {
    let used = editor.uses(user)[index];
    let is_outdated = replacements.contains(used);
    if is_outdated {
        editor.set_use(user, index, replacements.resolve(used));
    }
    is_outdated
}
