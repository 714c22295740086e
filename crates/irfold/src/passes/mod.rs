//! Runs the chosen passes on one function, to a fixed point: LLVM's `FunctionPassManager`.
//!
//! The command's streaming run and the library's `Module` both come through [`Pipeline::run`].

mod cfg;
mod dead_code;
mod journal;
mod pass;
mod slots;

use crate::ir::{Editor, Function, Pool, Source};
use crate::simplify::{Reason, Settings, Simplifier};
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
    let of_passes = [slots::REASONS, cfg::REASONS, dead_code::REASONS];
    Reason::all().chain(of_passes.into_iter().flatten().copied())
}

/// The passes that share one traversal of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Slots,
    ControlFlow,
    /// The walk of the dominator tree, which ends by removing dead code.
    Walk,
    DeadCode,
}

impl Stage {
    const ALL: [Self; 4] = [Self::Slots, Self::ControlFlow, Self::Walk, Self::DeadCode];

    fn is_chosen(self, passes: Passes) -> bool {
        match self {
            Self::Slots => passes.has(Pass::Mem2Reg) || passes.has(Pass::Sroa),
            Self::ControlFlow => passes.has(Pass::SimplifyCfg),
            Self::Walk => passes.has(Pass::InstSimplify),
            Self::DeadCode => {
                (passes.has(Pass::Dce) || passes.has(Pass::Adce)) && !Self::Walk.is_chosen(passes)
            }
        }
    }
}

/// Transforms the functions of one pool, one after another, in storage that it reuses.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    stages: Stages,
    changes: Vec<Change>,
}

#[derive(Debug, Default)]
struct Stages {
    slots: slots::Slots,
    simplifier: Simplifier,
    control_flow: cfg::ControlFlow,
}

impl Pipeline {
    /// Runs `passes` on `function`, which was read from `source`. Gives their changes, in order.
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        pool: &mut Pool,
        source: &dyn Source,
        passes: Passes,
        settings: &Settings,
    ) -> &[Change] {
        let mut journal = Journal::new(settings, &mut self.changes);
        if !settings.obeys_optnone(pool, function) && function.is_understood(pool) {
            function.edit(pool, source, |editor| self.stages.settle(editor, passes, &mut journal));
        }
        &self.changes
    }
}

impl Stages {
    /// Runs each stage again until the function is as that stage last left it.
    fn settle(&mut self, editor: &mut Editor<'_>, passes: Passes, journal: &mut Journal<'_>) {
        self.slots.begin(editor);
        let mut left_at = [None; Stage::ALL.len()];
        for _ in 0..round_limit(editor) {
            let revision = editor.revision();
            for (stage, left_at) in Stage::ALL.into_iter().zip(&mut left_at) {
                if stage.is_chosen(passes) && *left_at != Some(editor.revision()) {
                    self.run(stage, editor, journal);
                    *left_at = Some(editor.revision());
                }
            }
            if editor.revision() == revision {
                break;
            }
        }
    }

    fn run(&mut self, stage: Stage, editor: &mut Editor<'_>, journal: &mut Journal<'_>) {
        match stage {
            Stage::Slots => self.slots.run(editor, journal),
            Stage::ControlFlow => self.control_flow.run(editor, journal),
            Stage::Walk => {
                self.simplifier.run(editor, journal.settings, journal.limit());
                journal.add_folds(self.simplifier.folds());
            }
            Stage::DeadCode => dead_code::run(&mut self.simplifier, editor, journal),
        }
    }
}
