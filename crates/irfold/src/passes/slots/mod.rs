//! Turns stack slots into values: LLVM's `mem2reg` and `SROA`.
//!
//! A round surveys the uses of each `alloca` in the entry block. A slot that is only loaded and stored
//! whole is one piece, and `sroa` cuts the others into several. Each piece then goes straight to SSA
//! form, with no smaller `alloca` on the way. Removing one slot may free another whose address it
//! held, so rounds repeat while they may find more.

mod convert;
mod frontiers;
mod grain;
mod pieces;
mod plan;
mod promote;
mod script;
mod speculate;
mod ssa;
mod survey;
mod variables;

use super::journal::{Journal, reasons};
use super::{Pass, Passes, SharedFlow, round_limit};
use crate::ir::{Editor, Function, Replacements};
use survey::Survey;
use variables::Variables;

reasons! {
    Pass::Mem2Reg;
    PROMOTED_SLOT "promoted_slot": "The slot is only loaded and stored whole, so each load gives what was last stored.";
    SPLIT_SLOT "split_slot": "Each access is to known bytes of the slot, so its pieces can be values.";
    SPECULATED_LOAD "speculated_load": "Each slot that it may choose can be loaded, and the choice made among the values.";
}

/// The storage of the pass, reused from one function to the next.
#[derive(Debug, Default)]
pub(super) struct Slots {
    /// Whether it is `sroa`, and not `mem2reg` alone.
    splits: bool,
    survey: Survey,
    work: Workspace,
}

#[derive(Debug, Default)]
struct Workspace {
    budget: Budget,
    /// How many instructions the function had before the first pass.
    size_limit: usize,
    variables: Variables,
    promotion: promote::Storage,
    replacements: Replacements,
}

/// One round on one function.
struct Round<'a, 'e, 'j> {
    survey: &'a mut Survey,
    own: &'a mut Workspace,
    editor: &'a mut Editor<'e>,
    journal: &'a mut Journal<'j>,
}

/// The steps that a function may still take, of those whose number its size does not bound: a
/// thousand slots can each need a phi in a thousand loops. A slot that it does not cover stays.
#[derive(Debug, Default)]
struct Budget(usize);

impl Budget {
    fn of(function: &Function) -> Self {
        Self((1 << 18) + 64 * function.len())
    }

    fn half(&self) -> Self {
        Self(self.0 / 2)
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

impl Slots {
    /// Must come before the first run on a function.
    pub(super) fn begin(&mut self, function: &Function, passes: Passes) {
        self.splits = passes.has(Pass::Sroa);
        self.work.size_limit = function.instruction_count();
        self.work.budget = Budget::of(function);
        self.work.variables.begin(function);
    }

    pub(super) fn run(
        &mut self,
        flow: &mut SharedFlow,
        editor: &mut Editor<'_>,
        journal: &mut Journal<'_>,
    ) {
        let Self { splits, survey, work: own } = self;
        own.promotion.ssa.forget_graph();
        std::mem::swap(flow, &mut own.promotion.ssa.flow);
        for _ in 0..round_limit(editor) {
            if !survey.take(editor, editor.pool) {
                break;
            }
            own.replacements.reset(editor);
            own.variables.forget();
            let revision = editor.revision();
            let mut round = Round { survey, own, editor, journal };
            round.promote_slots(*splits);
            // What a phi or a select chooses among is only plain once nothing waits to be replaced.
            if *splits && !round.survey.merges.is_empty() && round.editor.revision() == revision {
                round.speculate_loads();
            }
            editor.replace_all(&mut own.replacements);
            let may_find_more = |(_, slot): (_, &survey::Slot)| {
                slot.may_be_freed()
                    || *splits && slot.is_candidate() && !editor[slot.alloca].is_erased
            };
            if editor.revision() == revision || !survey.slots.iter().any(may_find_more) {
                break;
            }
        }
        std::mem::swap(flow, &mut own.promotion.ssa.flow);
    }
}
