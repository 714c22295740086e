//! A condition that holds in one of two ways: one on a select, an `or` that is true, or an `and` that
//! is false.

use smallvec::SmallVec;

use super::{Contradiction, Learnt, learn, learn_operands, peek_fact, queue};
use crate::analysis::context::Context;
use crate::analysis::facts::FactId;
use crate::analysis::poison;
use crate::analysis::relations::{self, Sources};
use crate::ir::{InstId, Opcode, TypeId, Value};

/// Two values, each with what it is within.
pub(super) type Case = [(Value, FactId); 2];

/// Takes one of the two `cases` of `whole` to hold. Learns what they agree on, and has `whole` looked
/// at again if a later condition tells which it is.
#[cold]
pub(super) fn learn_either(cx: &mut Context<'_>, whole: InstId, cases: [Case; 2]) -> Learnt {
    let op = cx.function.op(whole);
    if cx.state.place.some_lanes || cx.types().is_vector(op.ty) {
        return Ok(());
    }
    relations::note_parts(cx, whole);
    if !Sources::of(cx, whole.into()).has_repeats()
        || cx.state.place.supposing && !poison::is_never_undef(cx, whole.into())
        || !cx.spend(2 * cases.len())
    {
        return Ok(());
    }
    let Some(outcomes) = cx.nested(|cx| cases.map(|case| narrowed_by(cx, case))) else {
        return Ok(());
    };
    match outcomes {
        [Err(_), Err(_)] => return Err(Contradiction),
        [Ok(first), Ok(second)] => {
            for (inst, fact) in first {
                if let Some(&(_, other)) = second.iter().find(|narrowed| narrowed.0 == inst) {
                    let either = cx.state.facts.join(fact, other);
                    queue(cx, inst.into(), either);
                }
            }
        }
        [first, _] => cases[usize::from(first.is_err())]
            .into_iter()
            .for_each(|(value, fact)| queue(cx, value, fact)),
    }
    Ok(())
}

/// The values that `case` would narrow, and their facts.
fn narrowed_by(
    cx: &mut Context<'_>,
    case: Case,
) -> Result<SmallVec<[(InstId, FactId); 8]>, Contradiction> {
    cx.scoped(|cx| {
        let start = cx.state.cache.checkpoint();
        cx.state.place.supposing = true;
        case.into_iter().try_for_each(|(value, fact)| learn(cx, value, fact))?;
        Ok(cx.state.cache.tested_since(start).take(8).collect())
    })
}

/// Looks again at the conditions that `part`, whose value has just been learnt, is an operand of.
#[cold]
pub(super) fn revisit_wholes(cx: &mut Context<'_>, part: InstId) -> Learnt {
    for whole in relations::wholes_of(cx, part).collect::<SmallVec<[_; 4]>>() {
        let op = cx.function.op(whole);
        if (op.opcode == Opcode::Select || op.ty == TypeId::BOOL)
            && op.operands.contains(&part.into())
        {
            let fact = peek_fact(cx, whole.into());
            cx.nested(|cx| learn_operands(cx, whole, fact)).unwrap_or(Ok(()))?;
        }
    }
    Ok(())
}
