//! Follows a lane or a member back through inserts and shuffles: LLVM's `findScalarElement` and
//! `FindInsertedValue`. A long chain is not walked anew for each member that is taken out of it.

use hashbrown::HashMap;

use super::code::Lane;
use super::context::Context;
use crate::ir::{Opcode, Value};

/// A lane is always traced this far; beyond it, tracing is charged to the budget.
const FREE_STEPS: usize = 16;
/// A chain is walked this far with no record kept.
const SHORT_CHAIN: usize = 16;

/// What earlier searches found, by the link that each started from.
#[derive(Debug, Default)]
pub(super) struct Inserts {
    /// The last insert at an index, or the value under all the inserts.
    found: HashMap<(Value, u32), Value>,
    /// The first link whose index is not yet in `found`.
    unread: HashMap<Value, Value>,
}

impl Inserts {
    pub(super) fn clear(&mut self) {
        if !self.found.is_empty() {
            *self = Self::default();
        }
    }
}

/// Follows `lane` back through inserts and shuffles, for `limit` steps at most.
pub(super) fn trace(cx: &mut Context<'_>, mut lane: Lane, limit: usize) -> Lane {
    let mut steps = 0;
    while let Lane::Of(vector, index) = lane
        && steps < limit
        && (steps < FREE_STEPS || cx.spend(1))
        && let Some(before) = cx.lane_before(vector, index)
    {
        (lane, steps) = (before, steps + 1);
    }
    lane
}

/// What `link` inserts into, and the first index at which it does.
fn insertion(cx: &Context<'_>, link: Value) -> Option<(Value, u32)> {
    let op = cx.def(link)?;
    match (op.opcode, op.operands) {
        (Opcode::InsertValue | Opcode::InsertElement, &[base, _, at, ..]) => {
            Some((base, cx.lane_index(at)?))
        }
        _ => None,
    }
}

/// A value with the same member `index` as `whole`: `whole` less the inserts elsewhere.
pub(super) fn skip_inserts(cx: &mut Context<'_>, whole: Value, index: u32) -> Value {
    let mut link = whole;
    for _ in 0..SHORT_CHAIN {
        match insertion(cx, link) {
            Some((base, at)) if at != index => link = base,
            _ => return link,
        }
    }
    if let Some(&found) = cx.state.inserts.found.get(&(whole, index)) {
        return found;
    }
    link = cx.state.inserts.unread.get(&whole).copied().unwrap_or(whole);
    let found = loop {
        if let Some(&found) = cx.state.inserts.found.get(&(link, index)) {
            break found;
        }
        // The budget also ends a cycle in unreachable code.
        match insertion(cx, link) {
            Some((base, at)) if at != index && cx.spend(1) => {
                cx.state.inserts.found.entry((whole, at)).or_insert(link);
                link = base;
            }
            _ => break link,
        }
    };
    cx.state.inserts.unread.insert(whole, link);
    cx.state.inserts.found.insert((whole, index), found);
    found
}
