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
use crate::ir::{Attachment, BlockId, Editor, Function, InstId, Op, Opcode, Replacements, TypeId};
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
    /// Whether the graph has been searched in this run. It still tells which edges close a cycle.
    has_graph: bool,
    /// Whether an `invoke` has been seen in this run.
    has_invokes: bool,
}

impl ControlFlow {
    fn start<'a, 'e, 'j>(
        &'a mut self,
        editor: &'a mut Editor<'e>,
        journal: &'a mut Journal<'j>,
    ) -> Run<'a, 'e, 'j> {
        Run {
            own: self,
            editor,
            journal,
            has_dangling_uses: false,
            has_graph: false,
            has_invokes: false,
        }
    }

    /// Drops the edges for which `is_taken` is false, and the blocks that only they led to.
    pub(super) fn drop_untaken_edges(
        &mut self,
        editor: &mut Editor<'_>,
        journal: &mut Journal<'_>,
        is_taken: impl Fn(BlockId, BlockId) -> bool,
    ) {
        let mut run = self.start(editor, journal);
        let (revision, mut next) = (run.editor.revision(), Some(Function::ENTRY));
        while let Some(block) = next {
            let end = run.terminator(block);
            if matches!(run.editor[end].opcode, Opcode::Br | Opcode::Switch)
                && run.editor[end].has_uses()
            {
                run.drop_untaken_edges(end, |to| is_taken(block, to));
            }
            next = run.editor.next_block(block);
        }
        if run.editor.revision() != revision {
            run.editor.settle_phis();
            run.remove_unreachable_blocks();
        }
    }

    pub(super) fn run(&mut self, editor: &mut Editor<'_>, journal: &mut Journal<'_>) {
        let mut run = self.start(editor, journal);
        run.cut_at_undefined_behaviour();
        for _ in 0..round_limit(run.editor) {
            run.editor.settle_phis();
            let emptied = run.fold_terminators();
            // The other changes take every block to be reachable.
            if !run.remove_unreachable_blocks() {
                break;
            }
            let demoted = run.has_invokes && run.demote_invokes();
            let merged = run.merge_blocks();
            if demoted {
                // One of the new calls may not return. The graph still has their landing pads.
                run.cut_at_undefined_behaviour();
            } else if !run.bypass_blocks() && !run.make_selects() && !merged && !emptied {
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

    /// Ends `block` with a jump to one of its successors. Weights no longer fit. A hint about a loop
    /// stays if the jump is the one back edge that the block had.
    fn jump(&mut self, block: BlockId, target: BlockId) {
        let old = self.terminator(block);
        let keeps_hint = self.loop_hint(old).is_some() && {
            if !std::mem::replace(&mut self.has_graph, true) {
                self.own.graph.search(self.editor);
            }
            let mut successors = self.editor.blocks_of(old).iter();
            successors.all(|&to| self.own.graph.retreats(block, to) == (to == target))
        };
        let jump = self.editor.terminate(block, Op::new(Opcode::Br, TypeId::VOID, &[]), &[target]);
        let kinds: &[&[u8]] = &[b"llvm.loop", b"dbg", b"annotation"];
        self.editor.copy_attachments(old, jump, &kinds[usize::from(!keeps_hint)..]);
    }

    /// The `!llvm.loop` of `terminator`. It is about whichever loop that closes, and may promise that
    /// the loop ends, so it must never come to close another.
    fn loop_hint(&self, terminator: InstId) -> Option<Attachment> {
        let attachments = self.editor.attachments(self.editor.source, terminator);
        attachments.into_iter().find(|attachment| *attachment.kind == *b"llvm.loop")
    }

    /// Ends `block` with `unreachable`, at the place in the program of `like`.
    fn end_unreachable(&mut self, block: BlockId, like: InstId) {
        let end =
            self.editor.terminate(block, Op::new(Opcode::Unreachable, TypeId::VOID, &[]), &[]);
        self.editor.copy_attachments(like, end, &[b"dbg"]);
    }
}
