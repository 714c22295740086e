//! Simplifies the control-flow graph: LLVM's `SimplifyCFG`.
//!
//! A round takes each kind of change in turn through the whole function, in linear time. Rounds
//! repeat while one finds something. No change adds to the number of instructions, once the blocks
//! that it leaves unreachable or mergeable are gone.

mod bypass;
mod graph;
mod incoming;
mod merge;
mod select;
mod terminator;
mod undefined;

use super::journal::{Journal, reasons};
use super::{Pass, round_limit};
use crate::ir::{BlockId, Editor, Function, InstId, Op, Opcode, Replacements, TypeId};
use graph::Graph;
use incoming::Incoming;

reasons! {
    Pass::SimplifyCfg;
    DECIDED_BRANCH "decided_branch": "The branch or switch can only go to one block.";
    UNTAKEN_EDGE "untaken_edge": "What is known at the branch or switch rules out some of its edges.";
    NEEDLESS_CASE "needless_case": "A case of the switch goes where the default does, or where nothing is defined.";
    NO_UNWINDING "no_unwinding": "The callee cannot unwind, or the landing pad only passes the exception on.";
    NO_RETURN "no_return": "Control cannot get past this instruction, so what follows it is dropped.";
    BEFORE_UNREACHABLE "before_unreachable": "Control would go on from here to `unreachable`, so it never gets here.";
    UNREACHABLE_BLOCK "unreachable_block": "No path from the entry leads to the block that this ends.";
    ONLY_PREDECESSOR "only_predecessor": "The phi's block has one edge into it.";
    MERGED_BLOCKS "merged_blocks": "The jump is the only way into its target, so the two blocks are one.";
    BYPASSED_BLOCK "bypassed_block": "The branch leads to a block that only passes control on, to a target that is known.";
    BRANCH_TO_SELECT "branch_to_select": "Both sides of the branch are cheap and harmless, so selects can choose between their results.";
}

/// The storage of the pass, reused from one function to the next.
#[derive(Debug, Default)]
pub(super) struct ControlFlow {
    graph: Graph,
    incoming: Incoming,
    replacements: Replacements,
    bypass: bypass::Storage,
}

/// The pass at work on one function.
struct Run<'a, 'e, 'j> {
    own: &'a mut ControlFlow,
    editor: &'a mut Editor<'e>,
    journal: &'a mut Journal<'j>,
    /// Whether code that has become unreachable uses values that are gone, and so must go too.
    has_dangling_uses: bool,
    /// Whether edges have gone since the graph was searched.
    has_stale_graph: bool,
}

impl ControlFlow {
    /// Drops the edges for which `is_taken` is false. The blocks that this leaves unreachable are for
    /// [`Self::run`] to remove.
    pub(super) fn drop_untaken_edges(
        &mut self,
        editor: &mut Editor<'_>,
        journal: &mut Journal<'_>,
        is_taken: impl Fn(BlockId, BlockId) -> bool,
    ) {
        let mut run =
            Run { own: self, editor, journal, has_dangling_uses: false, has_stale_graph: false };
        let mut next = Some(Function::ENTRY);
        while let Some(block) = next {
            let end = run.terminator(block);
            // A test of a constant is for `fold_terminators`, which can say so.
            if matches!(run.editor[end].opcode, Opcode::Br | Opcode::Switch)
                && run.editor.operands(end).first().is_some_and(|tested| !tested.is_const())
            {
                run.drop_untaken_edges(end, |to| is_taken(block, to));
            }
            next = run.editor.next_block(block);
        }
        run.editor.settle_phis();
    }

    pub(super) fn run(&mut self, editor: &mut Editor<'_>, journal: &mut Journal<'_>) {
        let mut run =
            Run { own: self, editor, journal, has_dangling_uses: false, has_stale_graph: false };
        run.cut_at_undefined_behaviour();
        for _ in 0..round_limit(run.editor) {
            run.editor.settle_phis();
            let emptied = run.fold_terminators();
            // The other changes take every block to be reachable.
            if !run.remove_unreachable_blocks() {
                break;
            }
            let merged = run.merge_blocks();
            let is_stale = std::mem::take(&mut run.has_stale_graph);
            if !is_stale && !run.bypass_blocks() && !run.make_selects() && !merged && !emptied {
                break;
            }
        }
        run.editor.settle_phis();
    }
}

impl Run<'_, '_, '_> {
    fn terminator(&self, block: BlockId) -> InstId {
        self.editor.terminator(block).expect("every block has a terminator")
    }

    /// The target of `block`, if it ends in a plain jump.
    fn jump_target(&self, block: BlockId) -> Option<BlockId> {
        let terminator = self.terminator(block);
        match (self.editor[terminator].opcode, self.editor.blocks_of(terminator)) {
            (Opcode::Br, &[target]) => Some(target),
            _ => None,
        }
    }

    /// Ends `block` with a jump to one of its successors. Weights no longer fit, but the jump may
    /// still be the back edge of a loop.
    fn jump(&mut self, block: BlockId, target: BlockId) {
        let old = self.terminator(block);
        let jump = self.editor.terminate(block, Op::new(Opcode::Br, TypeId::VOID, &[]), &[target]);
        self.editor.copy_attachments(old, jump, &[b"dbg", b"llvm.loop", b"annotation"]);
    }

    /// Ends `block` with `unreachable`, at the place in the program of `like`.
    fn end_unreachable(&mut self, block: BlockId, like: InstId) {
        let end =
            self.editor.terminate(block, Op::new(Opcode::Unreachable, TypeId::VOID, &[]), &[]);
        self.editor.copy_attachments(like, end, &[b"dbg"]);
    }
}
