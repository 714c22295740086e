//! What was known when a comparison was decided, for `--explain`.
//!
//! This only reads the state, so asking for an explanation cannot change a result.

use smallvec::SmallVec;

use super::context::Context;
use super::facts::Fact;
use super::relations::Sources;
use crate::ir::{FloatClass, InstId, Value};

/// How far back the conditions in force are searched, and how many are given.
const MAX_SEARCHED: usize = 256;
const MAX_CONDITIONS: usize = 6;
/// The classes of floats, as `nofpclass` spells them.
const CLASSES: [&str; 9] =
    ["nan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];

/// Something that is known of `value`.
#[derive(Clone, Debug)]
pub(crate) struct Premise {
    pub(crate) value: InstId,
    /// The rest of a sentence that starts with the value's name.
    pub(crate) claim: String,
}

/// The facts about the operands of `comparison`, and the conditions in force that bear on them.
#[cold]
pub(super) fn of(cx: &Context<'_>, comparison: InstId) -> Vec<Premise> {
    let operands = cx.function.operands(comparison);
    let facts = operands.iter().filter_map(|operand| fact(cx, operand.as_inst()?));
    let (mut known, mut conditions) = (sources(cx, operands), Vec::new());
    let mut left: Vec<_> = cx.state.cache.decided_conditions(MAX_SEARCHED).collect();
    left.retain(|&(inst, _)| cx.function[inst].opcode.is_compare());
    // A condition that links the operands to other values makes those bear on the comparison too.
    while conditions.len() < MAX_CONDITIONS
        && let Some((value, holds)) = left.iter().copied().find(|&(inst, _)| {
            sources(cx, cx.function.operands(inst)).iter().any(|source| known.contains(source))
        })
    {
        left.retain(|&(inst, _)| inst != value);
        known.extend(sources(cx, cx.function.operands(value)));
        conditions.push(Premise { value, claim: format!("is {holds}") });
    }
    facts.chain(conditions).collect()
}

fn fact(cx: &Context<'_>, value: InstId) -> Option<Premise> {
    let known = Some(cx.state.cache.peek(value)).filter(|&id| !cx.state.facts.is_unknown(id))?;
    let claim = match cx.state.facts.get(known) {
        Fact::Int(facts) => format!("has {facts}"),
        Fact::Float(facts) => {
            let is_possible = |keyword: &&str| {
                FloatClass::from_keyword(keyword).is_some_and(|own| facts.classes().intersects(own))
            };
            format!(
                "has classes {}",
                CLASSES.into_iter().filter(is_possible).collect::<Vec<_>>().join(" ")
            )
        }
        Fact::Unknown => return None,
    };
    Some(Premise { value, claim })
}

/// The variables among `operands`, and those that they are computed from.
fn sources(cx: &Context<'_>, operands: &[Value]) -> SmallVec<[Value; 32]> {
    let mut all = SmallVec::new();
    for &operand in operands.iter().filter(|operand| !operand.is_const()) {
        all.extend_from_slice(&Sources::of(cx, operand));
    }
    all
}
