//! All that a fold may ask: LLVM's `SimplifyQuery` and the functions of `ValueTracking`.
//!
//! A question may fill a cache and spend some of the budget. It cannot move the walk, and whatever
//! it supposes is forgotten before it returns. To offer another, export it from its component and
//! add it here.

use std::ops::{Deref, DerefMut};

use super::code::{Code, Lane};
use super::conditions::Learnt;
use super::context::Context;
use super::domain::{FloatFacts, IntFacts};
use super::flow::Flow;
use super::incoming::IncomingLists;
use super::pointer::{Distance, Reach};
use super::premises::{self, Premise};
use super::{
    conditions, edges, facts, lanes, linear, pointer, poison, readers, relations, undef, uses,
};
use crate::ir::{BlockId, ConstId, InstId, IntPredicate, Op, Value};

/// Answers questions about the values of one function, at the current place of a walk. It
/// dereferences to the [`Code`].
pub(crate) struct Analysis<'a> {
    pub(super) cx: Context<'a>,
}

impl<'a> Deref for Analysis<'a> {
    type Target = Code<'a>;

    #[inline(always)]
    fn deref(&self) -> &Code<'a> {
        &self.cx.code
    }
}

impl DerefMut for Analysis<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cx.code
    }
}

/// Something that has an [`Analysis`], and can be run under a supposition.
pub(crate) trait Asker<'a>: Sized {
    fn analysis(&mut self) -> &mut Analysis<'a>;

    /// Runs `body` as if `condition` had the value `holds`, which means not poison either. Gives
    /// `None` if it cannot. For a vector, results are valid only in the lanes where it does.
    fn supposing<T>(
        &mut self,
        condition: Value,
        holds: bool,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        given(self, |cx| conditions::suppose(cx, condition, holds), body)
    }

    /// Runs `body` at the end of the edge from `from` to `to`, a block that dominates the current
    /// place. The branches on the way there count if they test one of `values`. Gives `None` if
    /// they show that control never comes that way.
    fn on_edge<T>(
        &mut self,
        from: BlockId,
        to: BlockId,
        values: &[Value],
        body: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let arrive = |cx: &mut Context<'a>| {
            conditions::step_back(cx, from, to);
            conditions::assume_path_on(cx, from, to, values)
        };
        given(self, arrive, body)
    }
}

/// Runs `body` once `premise` has been learnt, and then forgets that.
#[inline]
fn given<'a, A: Asker<'a>, T>(
    asker: &mut A,
    premise: impl FnOnce(&mut Context<'a>) -> Learnt,
    body: impl FnOnce(&mut A) -> T,
) -> Option<T> {
    let cx = &mut asker.analysis().cx;
    let scope = cx.open_scope();
    let result = premise(cx).ok().map(|()| body(asker));
    asker.analysis().cx.close_scope(scope);
    result
}

/// Control flow.
impl Analysis<'_> {
    #[inline]
    pub(crate) fn flow(&self) -> &Flow {
        self.cx.flow()
    }

    #[inline]
    pub(crate) fn incoming(&self) -> &IncomingLists {
        &self.cx.state.incoming
    }

    /// Whether control may pass from `from` to `to`, as far as is known.
    #[inline]
    pub(crate) fn takes_edge(&self, from: BlockId, to: BlockId) -> bool {
        edges::takes_edge(&self.cx, from, to)
    }

    /// Whether `value` is defined on every path to the top of `block`.
    pub(crate) fn is_available_in(&self, value: Value, block: BlockId) -> bool {
        self.flow().is_available_in(self.function, value, block)
    }
}

/// The cost of asking.
impl Analysis<'_> {
    /// Takes `steps` from the budget that keeps the work on a function linear in its size.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.cx.spend(steps)
    }

    /// Whether a fold may be skipped where a glance shows that it would find nothing.
    #[inline]
    pub(crate) fn takes_shortcuts(&self) -> bool {
        self.cx.state.shortcuts.are_taken()
    }

    /// Whether any fold but that of `inst` itself may ask for its facts.
    #[inline]
    pub(crate) fn is_ever_read(&self, inst: InstId) -> bool {
        readers::is_ever_read(&self.cx, inst)
    }

    /// Says that nothing is known of `inst` but its type, which spares later questions a search.
    #[inline]
    pub(crate) fn note_opaque(&mut self, inst: InstId) {
        facts::note_opaque(&mut self.cx, inst);
    }
}

/// Facts. Each holds in every lane, unless the value is poison.
impl Analysis<'_> {
    /// What is known here of an integer, or of a pointer's address, unless it is poison.
    #[inline(always)]
    pub(crate) fn int_facts(&mut self, value: Value) -> &IntFacts {
        facts::int_facts(&mut self.cx, value)
    }

    /// What is known here of a float, unless it is poison.
    #[inline(always)]
    pub(crate) fn float_facts(&mut self, value: Value) -> FloatFacts {
        facts::float_facts(&mut self.cx, value)
    }

    /// The value of an `i1`, in every lane, if it is known here.
    #[inline(always)]
    pub(crate) fn known_truth(&mut self, condition: Value) -> Option<bool> {
        facts::known_truth(&mut self.cx, condition)
    }

    /// Whether an integer or a pointer has at most one possible value here.
    #[inline(always)]
    pub(crate) fn is_determined(&mut self, value: Value) -> bool {
        facts::is_determined(&mut self.cx, value)
    }

    /// The facts about the integer result of `op`, if they leave it at most one value. It is the
    /// instruction `own` at the current place, for which they are kept, or else one that is made
    /// up.
    #[inline(always)]
    pub(crate) fn determined_result(
        &mut self,
        op: Op<'_>,
        own: Option<InstId>,
    ) -> Option<&IntFacts> {
        facts::determined_result(&mut self.cx, op, own)
    }

    /// The facts about the result of `op`, an integer or a pointer. `origin` is the instruction,
    /// unless the operation is made up.
    #[inline(always)]
    pub(crate) fn op_facts(&mut self, op: Op<'_>, origin: Option<InstId>) -> IntFacts {
        facts::op_facts(&mut self.cx, op, origin)
    }

    /// The facts about the result of `op`, a float; not of a phi. `origin` is the instruction,
    /// unless the operation is made up.
    #[inline(always)]
    pub(crate) fn float_op_facts(&mut self, op: Op<'_>, origin: Option<InstId>) -> FloatFacts {
        facts::float_op_facts(&mut self.cx, op, origin)
    }

    /// Whether a condition in force has narrowed `value`, and so shows that it is not poison.
    /// Under a vector condition, that goes for the lanes where the condition holds.
    #[inline(always)]
    pub(crate) fn is_tested(&self, value: Value) -> bool {
        facts::is_tested(&self.cx, value)
    }
}

/// Comparisons.
impl Analysis<'_> {
    /// The value of `a predicate b` here, in every lane, unless an operand is poison. An undef
    /// that both operands depend on is taken to be the same in both.
    #[inline(always)]
    pub(crate) fn decide(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        relations::decide(&mut self.cx, predicate, a, b)
    }

    /// As [`Self::decide`], by slower means that reach further. Only what that leaves open is worth
    /// asking.
    #[inline(always)]
    pub(crate) fn prove(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        conditions::decide_by_operand(&mut self.cx, predicate, a, b)
            .or_else(|| linear::decide(&mut self.cx, predicate, a, b))
    }

    /// As [`Self::prove`], for whether `call` overflows, if it is a `with.overflow` intrinsic.
    #[inline(always)]
    pub(crate) fn prove_overflow(&mut self, call: Op<'_>) -> Option<bool> {
        linear::overflows(&mut self.cx, call)
    }

    /// What is known here that bears on `comparison`, which has just been decided.
    pub(crate) fn premises(&self, comparison: InstId) -> Vec<Premise> {
        premises::of(&self.cx, comparison)
    }

    /// Whether a condition on these very integers or pointers decides `a predicate b`.
    #[inline(always)]
    pub(crate) fn decide_by_pair(
        &self,
        predicate: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<bool> {
        relations::decide_by_pair(&self.cx, predicate, a, b)
    }

    /// The value that `consequence` has, unless it is poison, in each lane where `condition` has
    /// the value `holds`. Both are `i1`, or vectors of it.
    #[inline(always)]
    pub(crate) fn implies(
        &mut self,
        condition: Value,
        holds: bool,
        consequence: Value,
    ) -> Option<bool> {
        relations::implies(&mut self.cx, condition, holds, consequence)
    }

    /// Whether `a` and `b` share a value that they are computed from, or either has one that a
    /// condition relates to another. If not, they are not searched for a common term.
    #[inline(always)]
    pub(crate) fn may_be_linked(&self, a: Value, b: Value) -> bool {
        relations::may_be_linked(&self.cx, a, b)
    }
}

/// Undef and poison.
impl Analysis<'_> {
    /// Whether no bit of `value` is undef here. It may be poison.
    #[inline(always)]
    pub(crate) fn is_never_undef(&mut self, value: Value) -> bool {
        poison::is_never_undef(&mut self.cx, value)
    }

    /// Whether no lane of `value` is poison here. It may be undef.
    #[inline(always)]
    pub(crate) fn is_never_poison(&mut self, value: Value) -> bool {
        poison::is_never_poison(&mut self.cx, value)
    }

    /// Whether `value` is neither undef nor poison here.
    #[inline(always)]
    pub(crate) fn is_well_defined(&mut self, value: Value) -> bool {
        poison::is_well_defined(&mut self.cx, value)
    }

    /// Whether `consequence` is poison in each lane where `cause` is.
    #[inline(always)]
    pub(crate) fn poison_implies_poison(&mut self, cause: Value, consequence: Value) -> bool {
        poison::poison_implies_poison(&mut self.cx, cause, consequence)
    }

    /// Whether `value` uses twice something that may be undef, other than through those that are
    /// `settled`. Reasoning takes such uses to agree, so `value` may not be kept for what follows.
    #[inline(always)]
    pub(crate) fn may_disagree_with_itself(
        &mut self,
        value: Value,
        settled: impl Fn(Value) -> bool,
    ) -> bool {
        undef::may_disagree_with_itself(&mut self.cx, value, settled)
    }
}

/// Pointers.
impl Analysis<'_> {
    /// The pointer whose provenance `pointer` has.
    #[inline(always)]
    pub(crate) fn object_of(&mut self, pointer: Value) -> Value {
        pointer::object_of(&mut self.cx, pointer)
    }

    /// `a - b` in bytes, if the two pointers are derived from one.
    #[inline(always)]
    pub(crate) fn pointer_distance(
        &mut self,
        a: Value,
        b: Value,
        reach: Reach,
    ) -> Option<Distance> {
        pointer::pointer_distance(&mut self.cx, a, b, reach)
    }

    /// The one value that a load from `address` can give.
    #[inline(always)]
    pub(crate) fn loaded_constant(&mut self, load: InstId, address: Value) -> Option<ConstId> {
        pointer::loaded_constant(&mut self.cx, load, address)
    }
}

/// Lanes, members and uses.
impl Analysis<'_> {
    /// Follows `lane` back through inserts and shuffles, for `limit` steps at most.
    #[inline(always)]
    pub(crate) fn trace(&mut self, lane: Lane, limit: usize) -> Lane {
        lanes::trace(&mut self.cx, lane, limit)
    }

    /// The constant that lane `index` of `op` is known to be, or poison.
    #[inline(always)]
    pub(crate) fn known_lane(&mut self, op: Op<'_>, index: u32) -> Option<ConstId> {
        facts::known_lane(&mut self.cx, op, index)
    }

    /// A value with the same member `index` as `whole`: `whole` less the inserts elsewhere.
    #[inline(always)]
    pub(crate) fn skip_inserts(&mut self, whole: Value, index: u32) -> Value {
        lanes::skip_inserts(&mut self.cx, whole, index)
    }

    /// Whether just one operand in the function is `inst`. Replaced instructions count as users,
    /// since their own users may come to use it.
    #[inline(always)]
    pub(crate) fn has_one_use(&mut self, inst: InstId) -> bool {
        uses::has_one_use(&mut self.cx, inst)
    }
}
