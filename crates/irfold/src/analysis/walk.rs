//! Moves the current place through a function, in an order in which each block follows its
//! dominators, and keeps in force the conditions that hold there.

use super::Analysis;
use super::domain::IntFacts;
use super::facts::FactId;
use super::readers::in_body;
use crate::ir::{
    BlockId, Const, Detail, FunctionFlags, InstId, Intrinsic, Opcode, Value, ValueFlags,
};
use crate::num::Int;

/// How many GEPs are searched for a pointer that is asked about, before that is presumed.
const MAX_DERIVATIONS: usize = 4;

impl Analysis<'_> {
    /// Goes to the top of `block`. Blocks come in the flow's order, and then the unreachable ones.
    pub(crate) fn enter(&mut self, block: BlockId) {
        self.close_blocks(|flow, open| flow.dominates(open, block));
        self.state.open_blocks.push((block, self.open_scope()));
        (self.state.place.block, self.state.place.passed) = (block, None);
        let mut live = self.flow().is_reachable(block) && !self.state.loses_edge[block]
            || self.keeps_an_entry(block);
        if let Some(from) = self.flow().only_entry(block)
            && self.branch_matters_from(from, in_body(self.flow(), block))
        {
            live &= self.try_edge(from, block).is_some();
        }
        self.state.live[block] = live;
        if live {
            self.settle_phis(block);
        }
    }

    fn keeps_an_entry(&self, block: BlockId) -> bool {
        let range = self.flow().edges_into(block);
        let mut edges = self.flow().edges(range.clone()).iter().zip(&self.state.cut[range]);
        edges.any(|(edge, &cut)| !cut && !self.flow().dominates(block, edge.from))
    }

    /// Leaves every block. Says whether folds inside a loop have let more be known of its phis.
    pub(crate) fn finish_walk(&mut self) -> bool {
        self.close_blocks(|_, _| false);
        self.state.loop_improved
    }

    /// Leaves the open blocks, innermost first, until one is to `stay`.
    #[inline]
    pub(super) fn close_blocks(&mut self, stay: impl Fn(&super::Flow, BlockId) -> bool) {
        while let Some(&(open, scope)) = self.state.open_blocks.last()
            && !stay(self.flow(), open)
        {
            if let Some(ended) = self.state.open_loops.pop_if(|ended| ended.header == open) {
                self.retry_loop(ended);
            }
            self.close_scope(scope);
            self.state.open_blocks.pop();
        }
    }

    /// Whether control may pass from `from` to `to`, as far as is known. In a block that is never
    /// reached every edge counts, which keeps its phis meaningful.
    #[inline]
    pub(crate) fn takes_edge(&self, from: BlockId, to: BlockId) -> bool {
        !self.state.loses_edge.get(to).is_some_and(|&loses| loses) && self.flow().is_reachable(from)
            || self.takes_doubtful_edge(from, to)
    }

    fn takes_doubtful_edge(&self, from: BlockId, to: BlockId) -> bool {
        let edges = self.flow().edges_between(from, to);
        !self.flow().is_reachable(to)
            || !edges.is_empty() && (!self.state.live[to] || !self.state.cut[edges.start])
    }

    /// Goes past `inst`, and takes in what its having run says of its operands.
    #[inline(always)]
    pub(crate) fn pass(&mut self, inst: InstId) {
        use Intrinsic::{Assume, Guard};
        self.state.place.passed = Some(inst);
        let (function, data) = (self.function, &self.function[inst]);
        match (data.opcode, data.detail) {
            (Opcode::Load | Opcode::Store, Detail::Access(access)) if !access.volatile => {
                if let Some(&pointer) = function.operands(inst).last() {
                    self.note_access(pointer);
                }
            }
            (Opcode::Call, _) => self.pass_call(inst),
            (Opcode::Intrinsic(Assume | Guard), _) => self.pass_check(inst),
            (opcode, _) if opcode.is_int_division() => self.pass_check(inst),
            _ => {}
        }
    }

    fn pass_call(&mut self, call: InstId) {
        for (index, &argument) in self.function.operands(call).iter().enumerate() {
            if self.may_need_access(argument) {
                let attrs = self.function.arg_attrs(self.pool(), call, index);
                if attrs.dereferenceable > 0
                    || attrs.flags.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF)
                {
                    self.mark_accessed(argument);
                }
            }
        }
    }

    /// Goes past an assume, a guard or a division.
    fn pass_check(&mut self, inst: InstId) {
        let scope = self.open_scope();
        let outcome = match (self.function[inst].opcode, self.function.operands(inst)) {
            (Opcode::Intrinsic(Intrinsic::Assume), &[condition]) => {
                self.assume_bundles(inst).and_then(|()| self.assume(condition, true))
            }
            (Opcode::Intrinsic(_), &[condition, ..]) => self.assume(condition, true),
            (_, &[_, divisor]) if !divisor.is_const() => self.assume_non_zero(divisor),
            _ => Ok(()),
        };
        if outcome.is_err() {
            self.close_scope(scope);
            self.state.place.doomed = Some(self.state.place.block);
        }
    }

    fn assume_bundles(&mut self, assume: InstId) -> super::Learnt {
        for (tag, operands) in self.function.bundles(assume) {
            let Const::String(tag) = self.pool().get(tag).clone() else { continue };
            let Some((&pointer, arguments)) = operands.split_first() else { continue };
            let Some(width) =
                self.pool().pointer_layout(self.type_of(pointer)).map(|layout| layout.index_width)
            else {
                continue;
            };
            match (&*tag, arguments) {
                (b"nonnull", []) => self.assume_non_zero(pointer)?,
                (b"dereferenceable", &[size])
                    if self.as_int(size).is_some_and(|size| !size.is_zero()) =>
                {
                    self.note_access(pointer)
                }
                (b"align", &[align, ref offset @ ..]) => {
                    let offset = offset.first().map_or(Some(Int::zero(width)), |&offset| {
                        Some(self.as_int(offset)?.resize(width, crate::ir::Signedness::Signed))
                    });
                    let Some((align, offset)) =
                        self.as_int(align).filter(|align| align.is_power_of_two()).zip(offset)
                    else {
                        continue;
                    };
                    let mask = Int::low_bits(width, align.trailing_zeros().min(width.bits()));
                    let low = IntFacts::constant(&offset & &mask);
                    let operands = [&self.int_facts(pointer), &IntFacts::constant(mask)];
                    let aligned = IntFacts::operand_given(
                        Opcode::And,
                        crate::ir::Flags::NONE,
                        0,
                        &low,
                        &operands,
                    );
                    let aligned = self.state.facts.of_int(aligned);
                    self.learn(pointer, aligned)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the null pointer of `pointer`'s address space may be the address of an object.
    #[inline]
    pub(crate) fn null_is_valid(&self, pointer: Value) -> bool {
        self.folder.caller.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
            || self.types().address_space(self.type_of(pointer)).is_none_or(|space| space.0 != 0)
    }

    /// Notes that `pointer` is not null, and so neither is a pointer that it is in bounds of.
    /// Accesses are too common to put each in the cache: one is only marked until a fold asks.
    #[inline]
    fn note_access(&mut self, pointer: Value) {
        if self.may_need_access(pointer) {
            self.mark_accessed(pointer);
        }
    }

    /// Whether some fold may ask about `pointer`, or about one that it is derived from.
    #[inline]
    fn may_need_access(&self, mut pointer: Value) -> bool {
        for _ in 0..MAX_DERIVATIONS {
            let Some(inst) = pointer.as_inst() else { return false };
            if self.is_ever_read(inst) {
                return !self.state.marks[inst].accessed;
            }
            if !matches!(self.function[inst].opcode, Opcode::GetElementPtr | Opcode::BitCast) {
                return false;
            }
            pointer = self.function.operands(inst)[0];
        }
        true
    }

    fn mark_accessed(&mut self, mut pointer: Value) {
        if self.null_is_valid(pointer) {
            return;
        }
        while let Some(inst) = pointer.as_inst().filter(|&inst| !self.state.marks[inst].accessed) {
            self.state.marks[inst].accessed = true;
            self.state.accesses.push(inst);
            let data = &self.function[inst];
            let in_bounds = data.opcode == Opcode::GetElementPtr
                && data.flags.contains(crate::ir::Flags::INBOUNDS);
            if !(in_bounds || data.opcode == Opcode::BitCast)
                || !self.flow().is_reachable(data.block)
                || !self.spend(1)
            {
                break;
            }
            pointer = self.function.operands(inst)[0];
        }
    }

    /// `known`, with its width and with what [`Self::note_access`] marked, which moves into the cache.
    pub(super) fn with_accesses(&mut self, pointer: InstId, known: FactId) -> FactId {
        let known = self.with_width(known, pointer.into());
        if !self.state.marks[pointer].accessed
            || self.state.place.isolated
            || self.state.facts.int(known).is_non_zero()
        {
            return known;
        }
        let fact = self.state.facts.non_zero(known);
        if self.state.facts.is_empty(fact) {
            return known;
        }
        self.state.cache.narrow(pointer, fact);
        fact
    }

    /// Goes past the end of `block`. Says whether that showed a back edge never to be taken, which
    /// the phis at its end were simplified without knowing.
    #[inline]
    pub(crate) fn leave(&mut self, block: BlockId) -> bool {
        if !self.flow().is_reachable(block) {
            return false;
        }
        let live = self.state.live[block] && self.state.place.doomed != Some(block);
        // The condition of a `br` has been folded if it could be.
        let test =
            self.function.terminator(block).filter(|&test| match self.function[test].opcode {
                Opcode::Br => self.function.operands(test).first().is_some_and(|on| on.is_const()),
                opcode => opcode == Opcode::Switch,
            });
        let cut_back_edge = (!live || test.is_some()) && self.cut_edges(block, live, test);
        self.feed_phis(block);
        cut_back_edge
    }

    /// Cuts the edges out of `block` that its `test` cannot choose, or all unless its end is `live`.
    /// Says whether a back edge is among them.
    fn cut_edges(&mut self, block: BlockId, live: bool, test: Option<InstId>) -> bool {
        let mut cut_back_edge = false;
        let known = test.map(|test| self.function.op(test));
        let known = known
            .map(|op| (op, self.int_facts(op.operands[0])))
            .filter(|(_, facts)| !facts.is_unknown());
        for (slot, &to) in
            self.function.successors(block).iter().enumerate().filter(|_| !live || known.is_some())
        {
            let edges = self.flow().edges_between(block, to);
            if self.flow().edges(edges.clone())[0].slot as usize != slot
                || self.state.cut[edges.start]
            {
                continue;
            }
            let possible = |(op, facts): &(_, _)| {
                self.flow()
                    .edges(edges.clone())
                    .iter()
                    .any(|edge| self.may_choose(*op, facts, edge.slot as usize))
            };
            if !live || !known.as_ref().is_some_and(possible) {
                self.state.cut[edges].fill(true);
                self.state.loses_edge[to] = true;
                cut_back_edge |= self.flow().is_back_edge(block, to);
            }
        }
        cut_back_edge
    }

    /// Whether a `br` or `switch` on a value within `facts` may go to its successor `slot`.
    fn may_choose(&self, terminator: crate::ir::Op<'_>, facts: &IntFacts, slot: usize) -> bool {
        let case = |&case: &Value| self.as_int(case);
        match (terminator.opcode, slot) {
            (Opcode::Br, _) => facts.contains(&Int::from_bool(slot == 0)),
            (_, 0) => facts.as_constant().is_none_or(|value| {
                !terminator.operands[1..].iter().filter_map(case).any(|case| case == value)
            }),
            _ => case(&terminator.operands[slot]).is_none_or(|case| facts.contains(case)),
        }
    }
}
