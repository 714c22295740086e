//! Lemmas that compare a loop's phi with another, or with a value that the loop does not change: that
//! an index only shrinks, or stays below the limit that ends the loop.
//!
//! The candidates come from the phi's first value, the loop's tests and the question. Those that hold
//! on entry are all supposed, and each that a trip round the loop does not keep is dropped, until the
//! rest keep each other.

use smallvec::SmallVec;

use super::model::{Model, modelled_width};
use super::system::ordered;
use super::{NO, Order, Question, Search};
use crate::analysis::context::Context;
use crate::analysis::{conditions, edges, facts, loops, poison, relations};
use crate::ir::{BlockId, InstId, Opcode, Value};

/// How many of a block's phis are looked through.
pub(super) const MAX_PHIS: usize = 16;
/// How many loops are studied for one case, and how many edges may lead to the header of each.
const MAX_LOOPS: usize = 2;
const MAX_EDGES: usize = 4;
/// How many pairs of values are compared in one loop.
const MAX_PAIRS: usize = 8;

/// An order that holds on each trip, unless one of its values is poison.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lemma {
    order: Order,
    /// A phi of the loop, which is one side of the order.
    phi: Value,
    /// Whether the other side is poison only if the phi is.
    is_anchored: bool,
}

/// A loop with one way in, whose header dominates it.
pub(super) struct Loop {
    header: BlockId,
    entry: BlockId,
    latches: SmallVec<[BlockId; MAX_EDGES]>,
}

impl Loop {
    /// The loop in whose header `inst` is a phi.
    pub(super) fn of(cx: &Context<'_>, inst: InstId) -> Option<Self> {
        let (function, header) = (cx.function, cx.function[inst].block);
        if function[inst].opcode != Opcode::Phi || !cx.flow().has_back_edge(header) {
            return None;
        }
        let sources = Some(function.blocks_of(inst)).filter(|edges| edges.len() <= MAX_EDGES)?;
        let entry = cx.flow().only_entry(header)?;
        let is_latch = |&from: &BlockId| from != entry && edges::takes_edge(cx, from, header);
        Some(Self { header, entry, latches: sources.iter().copied().filter(is_latch).collect() })
    }

    fn own_phi(&self, cx: &Context<'_>, value: Value) -> Option<InstId> {
        cx.as_phi(value).filter(|&phi| cx.function[phi].block == self.header)
    }

    pub(super) fn is_invariant(&self, cx: &Context<'_>, value: Value) -> bool {
        cx.flow().is_available_in(cx.function, value, self.header)
    }

    /// What `value`, a phi or an invariant, is as control arrives from `from`.
    fn arriving(&self, cx: &Context<'_>, value: Value, from: BlockId) -> Value {
        self.own_phi(cx, value).and_then(|phi| cx.incoming_from(phi, from)).unwrap_or(value)
    }

    pub(super) fn start_of(&self, cx: &Context<'_>, phi: Value) -> Value {
        self.arriving(cx, phi, self.entry)
    }

    /// The constant that each trip adds to `phi`.
    pub(super) fn step_of(&self, cx: &Context<'_>, phi: InstId) -> Option<i128> {
        let mut nexts = self.latches.iter().map(|&latch| cx.incoming_from(phi, latch));
        let next = nexts.next()??;
        let step =
            loops::step_to(cx, phi.into(), next).filter(|_| nexts.all(|own| own == Some(next)));
        step?.to_i64().map(i128::from)
    }

    /// The other phis of the header that have the type of `phi`.
    fn phis_beside<'a>(
        &self,
        cx: &Context<'a>,
        phi: InstId,
    ) -> impl Iterator<Item = InstId> + use<'a> {
        let function = cx.function;
        let phis = function.phis(self.header).take(MAX_PHIS);
        phis.filter(move |&other| other != phi && function[other].ty == function[phi].ty)
    }

    /// One of those that moves by one on each trip, and which way.
    pub(super) fn unit_counter_beside(
        &self,
        cx: &Context<'_>,
        phi: InstId,
    ) -> Option<(InstId, i128)> {
        let steps =
            self.phis_beside(cx, phi).filter_map(|other| Some((other, self.step_of(cx, other)?)));
        steps.into_iter().find(|(_, step)| step.abs() == 1)
    }

    /// The comparisons that a trip must pass to go round again.
    pub(super) fn tests(&self, cx: &Context<'_>) -> SmallVec<[InstId; 8]> {
        let paths =
            self.latches.iter().flat_map(|&latch| conditions::path_to(cx, latch, self.header));
        let mut tests = SmallVec::new();
        for tested in paths.filter_map(|(from, _)| cx.tested_by(from)) {
            let parts = match cx.def(tested) {
                Some(op) if matches!(op.opcode, Opcode::And | Opcode::Or | Opcode::Select) => {
                    op.operands
                }
                _ => std::slice::from_ref(&tested),
            };
            let comparisons =
                parts.iter().filter(|&&part| matches!(cx.opcode(part), Some(Opcode::ICmp(_))));
            tests.extend(comparisons.filter_map(|part| part.as_inst()));
        }
        tests
    }

    /// The phi or the invariant that `value` stands for in a test: itself, or the phi that it feeds.
    pub(super) fn subject(&self, cx: &Context<'_>, value: Value) -> Option<Value> {
        if self.own_phi(cx, value).is_some() || self.is_invariant(cx, value) {
            return Some(value);
        }
        let mut phis = cx.function.phis(self.header).take(MAX_PHIS);
        phis.find(|&phi| cx.function.operands(phi).contains(&value)).map(Value::from)
    }

    /// Each phi that may bear on `question`, with each value that is worth comparing it with.
    fn pairs(
        &self,
        cx: &Context<'_>,
        question: Question,
        members: &[InstId],
    ) -> Vec<(Value, Value)> {
        let is_phi = |&value: &Value| self.own_phi(cx, value).is_some();
        let asked: SmallVec<[Value; 4]> =
            members.iter().map(|&inst| inst.into()).filter(is_phi).collect();
        let mut pairs = Vec::new();
        let mut add = |a: Value, b: Value| {
            let (phi, other) = if is_phi(&a) { (a, b) } else { (b, a) };
            let is_new = !pairs.contains(&(phi, other)) && !pairs.contains(&(other, phi));
            let is_comparable = cx.type_of(a) == cx.type_of(b) && modelled_width(cx, a).is_some();
            if is_phi(&phi) && a != b && is_new && is_comparable && pairs.len() < MAX_PAIRS {
                pairs.push((phi, other));
            }
        };
        for &phi in &asked {
            let limits = question.operands().into_iter().chain([self.start_of(cx, phi)]);
            limits
                .filter(|&limit| !limit.is_const() && self.is_invariant(cx, limit))
                .for_each(|limit| add(phi, limit));
        }
        for test in self.tests(cx) {
            let subjects = [0, 1].map(|index| self.subject(cx, cx.function.operands(test)[index]));
            let [Some(a), Some(b)] = subjects else { continue };
            if !a.is_const() && !b.is_const() {
                add(a, b);
            }
            for tested in [a, b].into_iter().filter(is_phi) {
                asked.iter().for_each(|&phi| add(phi, tested));
                Some(self.start_of(cx, tested))
                    .into_iter()
                    .filter(|start| !start.is_const())
                    .for_each(|start| add(tested, start));
            }
        }
        pairs
    }
}

impl Search {
    /// Seeks lemmas for the loops of `members` that have none yet. Says whether it found any.
    pub(super) fn study_loop(
        &mut self,
        cx: &mut Context<'_>,
        question: Question,
        members: &[InstId],
    ) -> bool {
        members.iter().any(|&inst| {
            let is_new =
                self.studied.len() < MAX_LOOPS && !self.studied.contains(&cx.function[inst].block);
            let Some(cycle) = Loop::of(cx, inst).filter(|_| is_new) else { return false };
            self.studied.push(cycle.header);
            let pairs = cycle.pairs(cx, question, members);
            let mut inner = Search { eliminations: self.eliminations, ..Search::default() };
            cx.scoped(|cx| inner.suppose_true_on_entry(cx, &cycle, question, &pairs));
            inner.keep_inductive(cx, &cycle);
            self.eliminations = inner.eliminations;
            self.lemmas.extend(&inner.lemmas);
            !inner.lemmas.is_empty()
        })
    }

    /// Whether `order` holds as control arrives from `from`.
    fn holds_on_arrival(
        &mut self,
        cx: &mut Context<'_>,
        cycle: &Loop,
        order: Order,
        from: BlockId,
    ) -> bool {
        let [low, high] = [order.low, order.high].map(|value| cycle.arriving(cx, value, from));
        if low == high {
            return order.gap <= 0;
        }
        self.rule_out(cx, Question::Order(Order { low, high, ..order }), NO) == NO
    }

    /// Takes as lemmas the orders between `pairs` that hold on entering the loop.
    fn suppose_true_on_entry(
        &mut self,
        cx: &mut Context<'_>,
        cycle: &Loop,
        question: Question,
        pairs: &[(Value, Value)],
    ) {
        if conditions::assume_path_where(cx, cycle.entry, cycle.header, |_, _| true).is_err() {
            return;
        }
        let (reading, mut lemmas) = (question.reading(), Vec::new());
        // The question may be a lemma itself, once its constant offsets are gathered in the gap.
        let asked = match question {
            Question::Order(Order { low, gap, high, .. }) => {
                let [low, high] = [low, high].map(|value| relations::term_of(cx, value, reading));
                let gap = gap + low.offset - high.offset;
                vec![(low.value, gap, high.value), (high.value, 1 - gap, low.value)]
            }
            _ => Vec::new(),
        };
        for &(phi, other) in pairs {
            let is_anchored = other == cycle.start_of(cx, phi)
                && cycle
                    .latches
                    .iter()
                    .all(|&latch| poison::passes_poison(cx, phi, cycle.arriving(cx, phi, latch)));
            for (low, high) in [(phi, other), (other, phi)] {
                let wider =
                    asked.iter().find(|asked| (asked.0, asked.2) == (low, high) && asked.1 > 1);
                for gap in [0, 1].into_iter().chain(wider.map(|asked| asked.1)) {
                    let order = Order { low, gap, high, reading };
                    if !self.holds_on_arrival(cx, cycle, order, cycle.entry) {
                        break;
                    }
                    lemmas.push(Lemma { order, phi, is_anchored });
                }
            }
        }
        self.lemmas = lemmas;
    }

    /// Drops lemmas until each trip keeps all that are left.
    fn keep_inductive(&mut self, cx: &mut Context<'_>, cycle: &Loop) {
        let mut supposed = 0;
        while !self.lemmas.is_empty()
            && std::mem::replace(&mut supposed, self.lemmas.len()) != supposed
        {
            for &latch in &cycle.latches {
                cx.scoped(|cx| {
                    conditions::step_back(cx, latch, cycle.header);
                    if conditions::assume_path_where(cx, latch, cycle.header, |_, _| true).is_err()
                    {
                        return;
                    }
                    for index in (0..self.lemmas.len()).rev() {
                        if !self.holds_on_arrival(cx, cycle, self.lemmas[index].order, latch) {
                            self.lemmas.remove(index);
                        }
                    }
                });
            }
        }
    }
}

/// Adds each lemma about a phi of the model, if its other side is not poison either.
pub(super) fn add_lemmas(model: &mut Model<'_, '_>, lemmas: &[Lemma]) {
    let mut waiting: SmallVec<[&Lemma; 8]> = lemmas.iter().collect();
    loop {
        let is_about = |lemma: &Lemma| {
            let Order { low, high, .. } = lemma.order;
            model.has(low) && model.has(high)
        };
        let ready = waiting.iter().position(|lemma| is_about(lemma)).or_else(|| {
            waiting.iter().position(
                |&&Lemma { order: Order { low, high, .. }, phi, is_anchored }| {
                    let other = if low == phi { high } else { low };
                    model.has(phi)
                        && (is_anchored
                            || facts::is_tested(model.cx, other)
                            || poison::is_never_poison(model.cx, other))
                },
            )
        });
        let Some(ready) = ready else { return };
        let Order { low, gap, high, reading } = waiting.remove(ready).order;
        if let Some((low, high)) = model.number(low, reading).zip(model.number(high, reading)) {
            model.system.require(ordered(&low, gap, &high));
        }
        model.add_conditions();
    }
}
