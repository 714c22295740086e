//! Runs the chosen passes on one function, to a fixed point: LLVM's `FunctionPassManager`.
//!
//! The command's streaming run and the library's `Module` both come through [`Pipeline::run`].

mod cfg;
mod cse;
mod dead_code;
mod journal;
mod pass;
mod sccp;
mod slots;
mod ssa_form;

use std::ops::Deref;

use crate::analysis::Flow;
use crate::ir::{Editor, Function, Pool, Source};
use crate::simplify::{Branches, Premises, Reason, Settings, Simplifier};
pub(crate) use journal::Change;
use journal::Journal;
pub use pass::Pass;
pub(crate) use pass::Passes;

/// The passes go round again while they have visited fewer instructions than this, and in any case
/// this many times. So only a long chain in which each pass enables another stops short.
const ROUND_WORK: usize = 1 << 20;
const LEAST_ROUNDS: usize = 8;

/// How many rounds, each linear in the size of `function`, it may have.
fn round_limit(function: &Function) -> usize {
    LEAST_ROUNDS.max(ROUND_WORK / function.len().max(1))
}

/// Every reason for a change: the simplifier's, and then those of the other passes.
pub(crate) fn reasons() -> impl Iterator<Item = &'static Reason> {
    let of_passes = [slots::REASONS, cse::REASONS, sccp::REASONS, cfg::REASONS, dead_code::REASONS];
    Reason::all().chain(of_passes.into_iter().flatten().copied())
}

/// The passes that share one traversal of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Slots,
    ControlFlow,
    EarlyCse,
    /// The simplifier's walk of the dominator tree, which ends by removing dead code.
    Walk,
    Sccp,
    DeadCode,
}

impl Stage {
    const ALL: [Self; 6] =
        [Self::Slots, Self::ControlFlow, Self::EarlyCse, Self::Walk, Self::Sccp, Self::DeadCode];

    /// The simplifier copes with any function that can be read.
    fn needs_ssa_form(self) -> bool {
        !matches!(self, Self::Walk | Self::DeadCode)
    }

    fn is_chosen(self, passes: Passes) -> bool {
        let has_any = |any: &[Pass]| any.iter().any(|&pass| passes.has(pass));
        match self {
            Self::Slots => has_any(&[Pass::Mem2Reg, Pass::Sroa]),
            Self::ControlFlow => passes.has(Pass::SimplifyCfg),
            Self::EarlyCse => passes.has(Pass::EarlyCse),
            Self::Walk => has_any(&[Pass::InstSimplify, Pass::EarlyCse, Pass::Sccp]),
            Self::Sccp => passes.has(Pass::Sccp),
            Self::DeadCode => has_any(&[Pass::Dce, Pass::Adce]) && !Self::Walk.is_chosen(passes),
        }
    }
}

/// Transforms the functions of one pool, one after another, in storage that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    stages: Stages,
    changes: Vec<Change>,
}

/// What the passes did to one function.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    /// In order.
    pub(crate) changes: &'a [Change],
    pub(crate) premises: &'a Premises,
    /// Whether they left it alone because it is not in valid SSA form.
    pub(crate) is_invalid: bool,
}

#[derive(Debug, Default)]
struct Stages {
    slots: slots::Slots,
    simplifier: Simplifier,
    control_flow: cfg::ControlFlow,
    early_cse: cse::EarlyCse,
    sccp: sccp::Sccp,
    flow: SharedFlow,
}

/// The dominator tree, which the stages share for as long as no edge changes.
#[derive(Debug, Default)]
struct SharedFlow {
    flow: Flow,
    edge_revision: Option<u64>,
}

impl SharedFlow {
    fn of(&mut self, function: &Function) -> &mut Flow {
        let now = function.edge_revision();
        if self.edge_revision.replace(now) != Some(now) {
            self.flow.compute(function);
        }
        &mut self.flow
    }
}

/// The tree as [`SharedFlow::of`] last gave it.
impl Deref for SharedFlow {
    type Target = Flow;

    fn deref(&self) -> &Flow {
        &self.flow
    }
}

impl Pipeline {
    /// Runs `passes` on `function`, which was read from `source`.
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        pool: &mut Pool,
        source: &dyn Source,
        passes: Passes,
        settings: &Settings,
    ) -> History<'_> {
        self.stages.simplifier.premises.clear();
        let mut journal = Journal::new(settings, &mut self.changes);
        self.stages.flow.edge_revision = None;
        let is_open = !settings.obeys_optnone(pool, function) && function.is_understood(pool);
        let needs_ssa_form =
            Stage::ALL.iter().any(|stage| stage.needs_ssa_form() && stage.is_chosen(passes));
        let is_invalid =
            is_open && needs_ssa_form && !ssa_form::is_valid(function, &mut self.stages.flow);
        if is_open && !is_invalid {
            function.edit(pool, source, |editor| self.stages.settle(editor, passes, &mut journal));
        }
        History { changes: &self.changes, premises: &self.stages.simplifier.premises, is_invalid }
    }
}

impl Stages {
    /// Runs each stage again until the function is as that stage last left it.
    fn settle(&mut self, editor: &mut Editor<'_>, passes: Passes, journal: &mut Journal<'_>) {
        self.slots.begin(editor, passes);
        let mut left_at = [None; Stage::ALL.len()];
        for _ in 0..round_limit(editor) {
            let revision = editor.revision();
            for (stage, left_at) in Stage::ALL.into_iter().zip(&mut left_at) {
                // It seldom finds what the others do not, so it waits until they are done.
                let waits = stage == Stage::Sccp && editor.revision() != revision;
                if stage.is_chosen(passes) && *left_at != Some(editor.revision()) && !waits {
                    *left_at = self.run(stage, editor, passes, journal);
                }
            }
            if editor.revision() == revision {
                break;
            }
        }
        editor.erase_emptied_phis();
    }

    /// Gives the revision of the function in which the stage would find nothing more, if it knows one.
    fn run(
        &mut self,
        stage: Stage,
        editor: &mut Editor<'_>,
        passes: Passes,
        journal: &mut Journal<'_>,
    ) -> Option<u64> {
        let Self { slots, simplifier, control_flow, early_cse, sccp, flow } = self;
        match stage {
            Stage::Slots => slots.run(flow, editor, journal),
            Stage::ControlFlow => control_flow.run(editor, journal),
            _ if !simplifier.admits(editor) => {}
            Stage::EarlyCse => {
                if early_cse.run(flow.of(editor), simplifier, editor, journal) {
                    return None;
                }
            }
            Stage::Walk => {
                let decides = passes.has(Pass::SimplifyCfg) || passes.has(Pass::Sccp);
                let branches = if decides { Branches::Decided } else { Branches::Open };
                let flow = flow.of(editor);
                simplifier.run(editor, flow, journal.settings, branches, journal.limit());
                journal.add_folds(simplifier.folds());
                let settled = editor.revision();
                if decides {
                    let is_taken = |from, to| simplifier.may_take_edge(flow, from, to);
                    control_flow.drop_untaken_edges(editor, journal, is_taken);
                }
                return Some(settled);
            }
            Stage::Sccp => sccp.run(flow.of(editor), simplifier, editor, journal),
            Stage::DeadCode => dead_code::run(simplifier, editor, journal),
        }
        Some(editor.revision())
    }
}
