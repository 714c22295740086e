//! Moves the current place through a function, in an order in which each block follows its
//! dominators, and keeps in force the conditions that hold there.
//!
//! A function gets one [`Walk::begin`], and then any number of sweeps. A sweep is
//! [`Walk::rewind`]; for each block [`Walker::enter`], [`Walker::pass`] for each instruction that
//! stays, and [`Walker::leave`]; and last [`Walker::finish`]. The function may be edited between
//! two calls of [`Walk::resume`], if no edge changes and the walk is told of each replacement.

mod seek;

use super::code::Code;
use super::context::{Context, Scope, State};
use super::flow::Flow;
use super::incoming::IncomingLists;
use super::questions::Analysis;
use super::undef::UndefUses;
use super::{conditions, edges, loops, phis, poison, readers, undef};
use crate::fold::Folder;
use crate::ir::{BlockId, Function, InstId, Types, Value};
use crate::shortcuts::Shortcuts;

/// The storage of the analysis, reused from one function to the next.
#[derive(Debug, Default)]
pub(crate) struct Walk {
    state: State,
    open_blocks: Vec<(BlockId, Scope)>,
}

/// The right to move the current place of an [`Analysis`].
pub(crate) struct Walker<'a> {
    /// The current block and its dominators, each with what held before it.
    open_blocks: &'a mut Vec<(BlockId, Scope)>,
}

impl Walk {
    /// Prepares for sweeps over `function`, whose graph is `flow`.
    pub(crate) fn begin(&mut self, function: &Function, flow: Flow, shortcuts: Shortcuts) {
        self.state.shortcuts = shortcuts;
        self.state.flow = flow;
        self.state.incoming.compute(function);
        self.state.edges.begin(function, &self.state.flow);
    }

    /// Has the sweeps over this function rule out the edges of a `br` whose condition is known only
    /// where the branch stands.
    pub(crate) fn decide_branches(&mut self) {
        self.state.edges.decide_branches();
    }

    /// Ends the sweeps, and gives the graph back.
    pub(crate) fn end(&mut self) -> Flow {
        std::mem::take(&mut self.state.flow)
    }

    /// Whether control may take this edge of `flow`, for all that the sweeps have found.
    pub(crate) fn may_take_edge(&self, flow: &Flow, from: BlockId, to: BlockId) -> bool {
        self.state.edges.is_open(flow, from, to)
    }

    /// Forgets every fact about values, and starts a sweep.
    pub(crate) fn rewind(&mut self, function: &Function, undef_uses: UndefUses) {
        self.open_blocks.clear();
        self.state.reset(function.len(), undef_uses);
    }

    /// Promises that the sweep just started visits `insts` and asks only about their own operands,
    /// so that conditions on values which nothing reads again can be skipped.
    pub(crate) fn skip_unread(
        &mut self,
        function: &Function,
        types: &Types,
        insts: impl DoubleEndedIterator<Item = InstId>,
    ) {
        self.state.demand.limit();
        if self.state.shortcuts.are_taken() {
            self.state.readers.compute(function, types, &self.state.flow, insts);
        }
    }

    /// Takes in the instructions added to a function that is being built. With no [`Self::begin`]
    /// there is no control flow, so only what holds everywhere is known.
    pub(crate) fn grow(&mut self, function: &Function) {
        self.state.grow(function.len());
    }

    /// Goes on from the current place.
    #[inline]
    pub(crate) fn resume<'a>(
        &'a mut self,
        folder: Folder<'a>,
        function: &'a Function,
    ) -> (Walker<'a>, Analysis<'a>) {
        let cx = Context { code: Code { folder, function }, state: &mut self.state };
        (Walker { open_blocks: &mut self.open_blocks }, Analysis { cx })
    }

    /// Notes that the users of `old` will use `new`.
    pub(crate) fn note_replacement(&mut self, old: InstId, new: Value) {
        self.state.readers.inherit(old, new);
        self.state.use_counts.note_new_users(new);
        self.note_change(old);
    }

    /// Notes that `inst` is replaced, or has new operands.
    #[inline]
    pub(crate) fn note_change(&mut self, inst: InstId) {
        self.state.loops.note_change(inst, &self.state.phis, &self.state.facts);
    }

    /// Whether any fact of this sweep holds only if the uses of an undef agree.
    pub(crate) fn has_undef_dependent_facts(&self) -> bool {
        self.state.undef.has_dependent_facts()
    }

    /// Whether a sweep with [`UndefUses::MayDiffer`] might make a fold that this one has not.
    pub(crate) fn has_deferred_folds(&self) -> bool {
        self.state.undef.has_deferred_folds()
    }

    pub(crate) fn flow(&self) -> &Flow {
        &self.state.flow
    }

    pub(crate) fn incoming(&self) -> &IncomingLists {
        &self.state.incoming
    }
}

impl Walker<'_> {
    /// Goes to the top of `block`. Blocks come in the flow's order, and then the unreachable ones.
    pub(crate) fn enter(&mut self, Analysis { cx }: &mut Analysis<'_>, block: BlockId) {
        self.close_blocks(cx, |flow, open| flow.dominates(open, block));
        self.open_blocks.push((block, cx.open_scope()));
        (cx.state.place.block, cx.state.place.passed) = (block, None);
        let mut live = edges::may_enter(cx, block);
        if let Some(from) = cx.flow().only_entry(block)
            && conditions::branch_matters_from(cx, from, readers::in_body(cx.flow(), block))
        {
            live &= conditions::try_edge(cx, from, block).is_some();
        }
        cx.state.edges.set_live(block, live);
        if live {
            phis::settle_phis(cx, block);
        }
    }

    /// Goes past `inst`, and takes in what its having run says of its operands.
    #[inline(always)]
    pub(crate) fn pass(&mut self, Analysis { cx }: &mut Analysis<'_>, inst: InstId) {
        cx.state.place.passed = Some(inst);
        conditions::assume_executed(cx, inst);
    }

    /// Goes past the end of `block`. Says whether that showed a back edge never to be taken, which
    /// the phis at its end were simplified without knowing.
    #[inline(always)]
    pub(crate) fn leave(&mut self, Analysis { cx }: &mut Analysis<'_>, block: BlockId) -> bool {
        if !cx.flow().is_reachable(block) {
            return false;
        }
        let live = cx.state.edges.is_live(block) && cx.state.place.unreachable_end != Some(block);
        let test = cx.function.terminator(block);
        let test = test.filter(|&test| cx.state.edges.may_be_decided(cx.function.op(test)));
        let cut_back_edge = (!live || test.is_some()) && edges::cut_exits(cx, block, live, test);
        phis::feed_phis(cx, block);
        cut_back_edge
    }

    /// Leaves every block. Says whether folds inside a loop have let more be known of its phis.
    pub(crate) fn finish(&mut self, Analysis { cx }: &mut Analysis<'_>) -> bool {
        self.close_blocks(cx, |_, _| false);
        cx.state.loops.is_improved()
    }

    /// Whether a fold that keeps `value` must wait for a sweep with [`UndefUses::MayDiffer`].
    pub(crate) fn defers(&mut self, Analysis { cx }: &mut Analysis<'_>, value: Value) -> bool {
        undef::defers(cx, value)
    }

    /// After [`Self::finish`], whether another sweep would show a value to be free of undef or
    /// poison where this one could not, thanks to the `replacements` that this one made.
    pub(crate) fn settles_a_doubt(
        &mut self,
        Analysis { cx }: &mut Analysis<'_>,
        mut replacements: impl Iterator<Item = (InstId, Value)>,
    ) -> bool {
        replacements.any(|(old, new)| poison::may_settle_doubt(cx, old, new))
            && (poison::settles_a_doubt(cx) || cx.state.loops.is_improved())
    }

    /// Leaves the open blocks, innermost first, until one is to `stay`.
    #[inline]
    fn close_blocks(&mut self, cx: &mut Context<'_>, stay: impl Fn(&Flow, BlockId) -> bool) {
        while let Some(&(open, scope)) = self.open_blocks.last()
            && !stay(cx.flow(), open)
        {
            loops::close_loop(cx, open);
            cx.close_scope(scope);
            self.open_blocks.pop();
        }
    }
}
