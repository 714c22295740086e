//! Turns a branch round a few cheap instructions into selects: LLVM's `foldTwoEntryPHINode` and
//! `speculativelyExecuteBB`.
//!
//! The branch has two sides, each of which is a block that jumps to the join, or else the edge to
//! the join itself. One side's block takes the other's instructions and the selects, and the branch
//! becomes a jump to it.

use smallvec::SmallVec;

use super::{BRANCH_TO_SELECT, Run};
use crate::ir::{
    BlockId, Detail, FunctionFlags, InstId, LlvmVersion, Op, Opcode, Place, TypeId, Value,
};

/// How many instructions may come to run although their side is not taken.
const MAX_SPECULATED: usize = 4;
const MAX_SELECTS: usize = 3;
/// The attachments that promise nothing.
const HINTS: [&[u8]; 5] = [b"fpmath", b"prof", b"unpredictable", b"annotation", b"nosanitize"];

impl Run<'_, '_, '_> {
    /// Says whether any branch went.
    pub(super) fn make_selects(&mut self) -> bool {
        let revision = self.editor.revision();
        for position in 0..self.own.graph.postorder().len() {
            let (join, mut is_loaded) = (self.own.graph.postorder()[position], false);
            if self.editor.phis(join).next().is_none() {
                continue;
            }
            for position in 0..self.own.graph.edge_count(join) {
                let side = self.own.graph.edges_into(join)[position].from;
                let Some((branch, other)) = self.branch_round(side, join) else { continue };
                if !std::mem::replace(&mut is_loaded, true)
                    && self.own.incoming.load(self.editor, join).is_none()
                {
                    break;
                }
                self.flatten(branch, side, other, join);
            }
        }
        self.editor.revision() != revision
    }

    /// The branch of which `side` is one side, and the block from which the other enters `join`.
    fn branch_round(&self, side: BlockId, join: BlockId) -> Option<(InstId, BlockId)> {
        let is_side = |block| {
            self.own.graph.edge_count(block) == 1
                && self.jump_target(block) == Some(join)
                && !self.editor.is_address_taken(block)
        };
        let head = is_side(side).then(|| self.own.graph.edges_into(side)[0].from)?;
        let branch = self.terminator(head);
        let other = match (self.editor[branch].opcode, self.editor.blocks_of(branch)) {
            (Opcode::Br, &[yes, no]) if yes == side => no,
            (Opcode::Br, &[yes, _]) => yes,
            _ => return None,
        };
        let other = if other == join { head } else { is_side(other).then_some(other)? };
        let work =
            || self.speculated(side).chain(self.speculated(other).take_while(|_| other != head));
        // Back edges carry hints about their loop, and a select would hide its induction variables.
        (!self.own.graph.retreats(side, join)
            && work().all(|inst| self.is_harmless(inst))
            && work().count() <= MAX_SPECULATED)
            .then_some((branch, other))
    }

    fn speculated(&self, side: BlockId) -> impl Iterator<Item = InstId> {
        self.editor
            .insts(side)
            .take(MAX_SPECULATED + 1)
            .filter(|&inst| !self.editor[inst].opcode.is_terminator())
    }

    /// Whether `inst` is cheap, and has no effect and no undefined behaviour for any operands.
    fn is_harmless(&self, inst: InstId) -> bool {
        use Opcode::*;
        let (pool, op) = (&*self.editor.pool, self.editor.op(inst));
        let is_strict =
            pool.global(self.editor.global()).attrs.flags.contains(FunctionFlags::STRICTFP);
        let is_cheap = match op.opcode {
            FDiv | FRem => false,
            opcode if opcode.is_int_division() => {
                let is_signed = matches!(opcode, SDiv | SRem);
                let divisor = op.operands[1].as_const().and_then(|divisor| pool.as_int(divisor));
                divisor.is_some_and(|by| !(by.is_zero() || is_signed && by.is_all_ones()))
            }
            GetElementPtr | Select | Freeze | FNeg | ExtractValue | InsertValue => true,
            opcode => opcode.is_binary() || opcode.is_compare() || opcode.is_cast(),
        };
        is_cheap && !is_strict && !op.operands.iter().any(|&operand| self.may_trap(operand))
    }

    /// LLVM 14 has constant expressions that divide.
    fn may_trap(&self, value: Value) -> bool {
        self.editor.pool.version == LlvmVersion::V14 && self.editor.pool.is_expression(value)
    }

    fn flatten(
        &mut self,
        branch: InstId,
        side: BlockId,
        other: BlockId,
        join: BlockId,
    ) -> Option<()> {
        let (head, incoming) = (self.editor[branch].block, &self.own.incoming);
        let cells = incoming.row(side)?.iter().zip(incoming.row(other)?);
        let differing: SmallVec<[_; MAX_SELECTS]> = (incoming.phis().iter().zip(cells))
            .filter(|(_, (ours, theirs))| ours.0 != theirs.0)
            .map(|(&phi, (&ours, theirs))| (phi, ours, theirs.0))
            .take(MAX_SELECTS + 1)
            .collect();
        // Where the phis stay for other edges, only the jumps that go pay for the selects.
        let most = match self.own.graph.edge_count(join) {
            2 if !self.editor.is_address_taken(join) => MAX_SELECTS,
            _ => 1 + usize::from(other != head),
        };
        let is_unfit = |&(phi, (ours, _), theirs): &(InstId, (_, _), _)| {
            matches!(self.editor[phi].ty, TypeId::TOKEN | TypeId::LABEL)
                || self.may_trap(ours)
                || self.may_trap(theirs)
        };
        if differing.len() > most || differing.iter().any(is_unfit) {
            return None;
        }
        self.journal.admits(&BRANCH_TO_SELECT, branch).then_some(())?;

        let jump = self.terminator(side);
        self.editor.forget_debug_values(side);
        if other != head {
            self.editor.pass_on_records(other, side);
            for inst in self.speculated(other).collect::<SmallVec<[_; MAX_SPECULATED]>>() {
                self.editor.move_to(inst, Place::Before(jump));
            }
        }
        // A debugger must not stop at a line that the program does not run, and what metadata promises
        // may hold on this side alone.
        let mut next = self.editor.first(side);
        while let Some(inst) = next.filter(|&inst| inst != jump) {
            self.editor.retain_attachments(inst, |attachment| HINTS.contains(&&*attachment.kind));
            next = self.editor.next(inst);
        }
        let (condition, side_is_yes) =
            (self.editor.operands(branch)[0], self.editor.blocks_of(branch)[0] == side);
        for (phi, (ours, index), theirs) in differing {
            let operands =
                if side_is_yes { [condition, ours, theirs] } else { [condition, theirs, ours] };
            let op = Op::new(Opcode::Select, self.editor[phi].ty, &operands);
            let select = self.editor.insert(Place::Before(jump), op, &[], Detail::None);
            self.editor.copy_attachments(branch, select, &[b"dbg", b"prof", b"unpredictable"]);
            self.editor.set_use(phi, index, select.into());
        }
        self.jump(head, side);
        Some(())
    }
}
