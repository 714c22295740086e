//! Turns stack slots into values: LLVM's `mem2reg` and `SROA`.
//!
//! A round surveys the uses of each `alloca` in the entry block. A slot that is only loaded and stored
//! whole is promoted. Promoting one may free another whose address it held, so rounds repeat while
//! they may find more.

mod frontiers;
mod promote;
mod ssa;
mod survey;
mod variables;

use super::journal::{Journal, reasons};
use super::{Pass, round_limit};
use crate::ir::{Editor, Function, Replacements};
use ssa::Ssa;
use survey::{Standing, Survey};
use variables::Variables;

reasons! {
    Pass::Mem2Reg;
    PROMOTED_SLOT "promoted_slot": "The slot is only loaded and stored whole, so each load gives what was last stored.";
}

/// The storage of the pass, reused from one function to the next.
#[derive(Debug, Default)]
pub(super) struct Slots {
    survey: Survey,
    work: Workspace,
}

#[derive(Debug, Default)]
struct Workspace {
    budget: Budget,
    variables: Variables,
    ssa: Ssa,
    promotion: promote::Storage,
    replacements: Replacements,
}

/// One round on one function.
struct Round<'a, 'e, 'j> {
    survey: &'a Survey,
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

    #[inline]
    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

impl Slots {
    /// Must come before the first run on a function.
    pub(super) fn begin(&mut self, function: &Function) {
        self.work.budget = Budget::of(function);
        self.work.variables.begin(function);
    }

    pub(super) fn run(&mut self, editor: &mut Editor<'_>, journal: &mut Journal<'_>) {
        let Self { survey, work: own, .. } = self;
        own.ssa.forget_graph();
        for _ in 0..round_limit(editor) {
            if !survey.take(editor, editor.pool) {
                break;
            }
            own.replacements.reset(editor);
            own.variables.forget();
            let revision = editor.revision();
            Round { survey, own, editor, journal }.promote_slots();
            editor.replace_all(&mut own.replacements);
            if editor.revision() == revision || survey.with(Standing::Escapes).next().is_none() {
                break;
            }
        }
    }
}
