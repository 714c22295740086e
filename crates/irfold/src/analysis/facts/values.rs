//! What is known of a value at the current place, be it a constant or not.

use super::cache::{define, inst_fact};
use super::constant_lanes::constant_lanes_fact;
use super::table::{Fact, FactId};
use super::transfer::op_fact;
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::pointer;
use crate::ir::{Const, ConstId, Contents, InstId, Op, Value, ValueKind};
use crate::num::Int;

/// What is known here of an integer, or of a pointer's address, unless it is poison.
#[inline]
pub(crate) fn int_facts<'c>(cx: &'c mut Context<'_>, value: Value) -> &'c IntFacts {
    let fact = int_fact(cx, value);
    cx.state.facts.int(fact)
}

/// The id of [`int_facts`].
#[inline(always)]
pub(crate) fn int_fact(cx: &mut Context<'_>, value: Value) -> FactId {
    match value.kind() {
        ValueKind::Const(constant) => {
            cx.state.facts.of_constant(constant).unwrap_or_else(|| constant_fact(cx, constant))
        }
        ValueKind::Inst(inst) => {
            let fact = inst_fact(cx, inst);
            if fact == FactId::NOTHING || cx.state.accesses.contains(inst) {
                pointer::with_accesses(cx, inst, fact)
            } else {
                fact
            }
        }
    }
}

/// `fact`, which is about `value`, in the form that tells its width.
#[inline(always)]
pub(crate) fn with_width(cx: &mut Context<'_>, fact: FactId, value: Value) -> FactId {
    if fact == FactId::NOTHING { unknown_fact(cx, value) } else { fact }
}

pub(super) fn unknown_fact(cx: &mut Context<'_>, value: Value) -> FactId {
    let width = cx.fact_width(cx.type_of(value));
    width.map_or(FactId::NOTHING, |width| cx.state.facts.unknown(width))
}

/// The value of an `i1`, in every lane, if it is known here.
pub(crate) fn known_truth(cx: &mut Context<'_>, condition: Value) -> Option<bool> {
    int_fact(cx, condition).truth()
}

/// The facts about the integer result of `op`, if they leave it at most one value. It is the
/// instruction `own` at the current place, for which they are kept, or else one that is made up.
#[inline(always)]
pub(crate) fn determined_result<'c>(
    cx: &'c mut Context<'_>,
    op: Op<'_>,
    own: Option<InstId>,
) -> Option<&'c IntFacts> {
    let fact = match own {
        Some(inst) => define(cx, inst),
        None => op_fact(cx, op, None),
    };
    cx.state.facts.is_determined(fact).then(|| cx.state.facts.int(fact))
}

/// Whether an integer or a pointer has at most one possible value here.
#[inline(always)]
pub(crate) fn is_determined(cx: &mut Context<'_>, value: Value) -> bool {
    let fact = int_fact(cx, value);
    cx.state.facts.is_determined(fact)
}

#[cold]
fn constant_fact(cx: &mut Context<'_>, constant: ConstId) -> FactId {
    let facts = constant_facts(cx, constant);
    let fact = cx.state.facts.of_int(facts);
    // What is known of an address depends on the function, which may allow null to be valid.
    if !cx.pool().holds(constant, Contents::SYMBOL) {
        cx.state.facts.remember_constant(constant, fact);
    }
    fact
}

pub(crate) fn constant_facts(cx: &mut Context<'_>, constant: ConstId) -> IntFacts {
    match cx.pool().as_int(constant) {
        Some(value) => IntFacts::constant(value.clone()),
        None => compound_facts(cx, constant),
    }
}

fn compound_facts(cx: &mut Context<'_>, constant: ConstId) -> IntFacts {
    let width = cx.width_of(constant.into());
    let pool = cx.pool();
    let scalar = pool.unsplat(constant);
    match pool.get(scalar) {
        Const::Null => IntFacts::constant(Int::zero(width)),
        Const::Undef | Const::Poison => IntFacts::unknown(width),
        Const::Aggregate(_) => match constant_lanes_fact(cx, scalar) {
            Fact::Int(facts) => facts,
            _ => IntFacts::unknown(width),
        },
        _ => pointer::symbol_facts(cx, scalar, width),
    }
}
