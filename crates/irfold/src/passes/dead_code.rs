//! Removes what nothing needs, and folds nothing: LLVM's `DCE` and `ADCE`.

use super::Pass;
use super::journal::{Journal, reasons};
use crate::ir::Editor;
use crate::simplify::Simplifier;

reasons! {
    Pass::Dce;
    DEAD_CODE "dead_code": "It has no effect, and nothing that has one needs its result.";
}

pub(super) fn run(simplifier: &mut Simplifier, editor: &mut Editor<'_>, journal: &mut Journal<'_>) {
    // Dead instructions may use each other in a cycle, so all go or none.
    let dead = simplifier.find_dead(editor, journal.settings);
    if journal.admits_all(&DEAD_CODE, dead.iter().rev().copied()) {
        dead.into_iter().for_each(|inst| editor.erase(inst));
    }
}
