//! Whether a question is worth a system of inequalities. Nearly all the comparisons of a real program
//! go both ways, so this must say no at a glance. It limits the prover's reach, and is no shortcut.

use super::induction::Loop;
use super::{MAX_INCOMING, Question};
use crate::analysis::context::Context;
use crate::analysis::relations::{self, Sources};
use crate::ir::{BlockId, InstId, Opcode, Value};

/// In a larger function, only checks are searched.
const MAX_FULLY_SEARCHED: usize = 200;

pub(super) struct Promise {
    /// Whether lemmas about loops may help.
    pub(super) by_induction: bool,
}

/// What the sources of one side of a question have to offer.
#[derive(Default)]
struct Traits {
    /// An operation that the order prover only bounds, or cannot see into.
    is_compound: bool,
    /// One that has two variable operands.
    is_mixed: bool,
    is_related: bool,
    /// A condition is about something compound that is computed from a source.
    is_part: bool,
    /// The nearest two.
    phis: [Option<InstId>; 2],
}

#[inline]
fn traits(cx: &Context<'_>, sources: &Sources) -> Traits {
    let mut traits = Traits::default();
    for &source in sources.iter() {
        let Some(inst) = source.as_inst() else { continue };
        traits.is_part |= relations::is_part(cx, inst);
        traits.is_related |= traits.is_part || relations::has_relations(cx, source);
        let op = cx.function.op(inst);
        if op.opcode == Opcode::Phi {
            let free = traits.phis.iter_mut().find(|phi| phi.is_none_or(|phi| phi == inst));
            free.into_iter().for_each(|phi| *phi = Some(inst));
        } else if relations::is_compound(op) {
            traits.is_compound = true;
            traits.is_mixed |= op.operands.iter().filter(|operand| !operand.is_const()).count() > 1;
        }
    }
    traits
}

/// Whether the current block ends in a check: a branch with a side that panics or aborts. Those are
/// meant to go one way, unlike the branches that steer a program.
#[inline]
fn ends_in_check(cx: &Context<'_>) -> bool {
    let function = cx.function;
    let opcode = |block| function.terminator(block).map(|end| function[end].opcode);
    let traps = |&block: &BlockId| match (opcode(block), function.successors(block)) {
        (Some(Opcode::Invoke), &[next, _]) | (Some(Opcode::Br), &[next]) => {
            opcode(next) == Some(Opcode::Unreachable)
        }
        (opcode, _) => opcode == Some(Opcode::Unreachable),
    };
    matches!(function.successors(cx.block()), sides @ [_, _] if sides.iter().any(traps))
}

#[inline]
pub(super) fn assess(cx: &Context<'_>, question: Question) -> Option<Promise> {
    if cx.function.len() > MAX_FULLY_SEARCHED && !ends_in_check(cx) {
        return None;
    }
    let [a, b] = question.operands();
    let (a, b) = if a.is_const() { (b, a) } else { (a, b) };
    let (left, right) = (Sources::of(cx, a), Sources::of(cx, b));
    let (first, second) = (traits(cx, &left), traits(cx, &right));
    let is_sum = matches!(question, Question::Overflows(..));
    let is_direct = if b.is_const() {
        first.is_part
            || first.is_related && (first.is_mixed || is_sum)
            || first.is_compound && left.has_repeats()
    } else {
        (first.is_compound || second.is_compound || first.is_part || second.is_part || is_sum)
            && (first.is_related && second.is_related || left.meets(&right))
    };
    let by_induction = [(first.phis, b, &right, &second), (second.phis, a, &left, &first)]
        .into_iter()
        .any(|(phis, other, sources, traits)| {
            phis.into_iter()
                .flatten()
                .any(|phi| may_be_bounded(cx, phi, question, other, sources, traits))
        });
    (is_direct || by_induction).then_some(Promise { by_induction })
}

/// Whether `phi` comes from a loop that starts or ends at something linked to the `other` side.
fn may_be_bounded(
    cx: &Context<'_>,
    phi: InstId,
    question: Question,
    other: Value,
    sources: &Sources,
    traits: &Traits,
) -> bool {
    let Some((phi, cycle)) = loop_behind(cx, phi, !other.is_const()) else { return false };
    let is_linked = |value: Value| {
        let own = Sources::of(cx, value);
        let is_related = |&source: &Value| {
            relations::has_relations(cx, source)
                || source.as_inst().is_some_and(|inst| relations::is_part(cx, inst))
        };
        own.iter()
            .filter(|&&source| !source.is_const() && cycle.is_invariant(cx, source))
            .any(|source| sources.contains(source) || traits.is_related && is_related(source))
    };
    let [a, b] = question.operands();
    let counter = cycle.unit_counter_beside(cx, phi).map(|counter| Value::from(counter.0));
    let bears = |&test: &InstId| match cx.function.op(test) {
        // A test that a trip must pass says nothing of itself.
        op if op.operands == [a, b] || op.operands == [b, a] => false,
        // The loop is ended by another counter, which this phi may keep pace with.
        op if counter.is_some()
            && op.operands.iter().any(|&operand| cycle.subject(cx, operand) == counter) =>
        {
            true
        }
        // The facts about the phi already have what an ordering says of it.
        op if other.is_const() => {
            matches!(op.opcode, Opcode::ICmp(predicate) if predicate.is_equality())
                && !op.operands.iter().any(|operand| operand.is_const())
                && op.operands.iter().any(|&operand| cycle.is_invariant(cx, operand))
                && op.operands.iter().any(|&operand| {
                    operand == phi.into() || cx.function.operands(phi).contains(&operand)
                })
        }
        _ => is_linked(test.into()),
    };
    let start = cycle.start_of(cx, phi.into());
    !other.is_const() && is_linked(start) || cycle.tests(cx).iter().any(bears)
}

/// The loop that has `phi` in its header, or else, if `or_after`, one that `phi` is a result of.
fn loop_behind(cx: &Context<'_>, phi: InstId, or_after: bool) -> Option<(InstId, Loop)> {
    let with_loop = |inst| Some((inst, Loop::of(cx, inst)?));
    let incoming = cx.function.operands(phi);
    with_loop(phi).or_else(|| {
        let results = incoming.iter().filter(|_| or_after && incoming.len() <= MAX_INCOMING);
        results.filter_map(|result| result.as_inst()).find_map(|result| {
            match cx.function.op(result) {
                op if op.opcode == Opcode::Add => with_loop(op.operands[0].as_inst()?),
                _ => with_loop(result),
            }
        })
    })
}
