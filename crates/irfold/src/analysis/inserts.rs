//! Finds a member in a long chain of `insertvalue` or `insertelement`, without walking the whole
//! chain for each member that is taken out.

use hashbrown::HashMap;

use super::Analysis;
use crate::ir::{Opcode, Value};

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

impl Analysis<'_> {
    /// What `link` inserts into, and the first index at which it does.
    fn insertion(&self, link: Value) -> Option<(Value, u32)> {
        let op = self.def(link)?;
        match (op.opcode, op.operands) {
            (Opcode::InsertValue | Opcode::InsertElement, &[base, _, at, ..]) => {
                Some((base, self.lane_index(at)?))
            }
            _ => None,
        }
    }

    /// A value with the same member `index` as `whole`: `whole` less the inserts elsewhere.
    pub(crate) fn skip_inserts(&mut self, whole: Value, index: u32) -> Value {
        let mut link = whole;
        for _ in 0..SHORT_CHAIN {
            match self.insertion(link) {
                Some((base, at)) if at != index => link = base,
                _ => return link,
            }
        }
        if let Some(&found) = self.state.inserts.found.get(&(whole, index)) {
            return found;
        }
        link = self.state.inserts.unread.get(&whole).copied().unwrap_or(whole);
        let found = loop {
            if let Some(&found) = self.state.inserts.found.get(&(link, index)) {
                break found;
            }
            // Fuel also ends a cycle in unreachable code.
            match self.insertion(link) {
                Some((base, at)) if at != index && self.spend(1) => {
                    self.state.inserts.found.entry((whole, at)).or_insert(link);
                    link = base;
                }
                _ => break link,
            }
        };
        self.state.inserts.unread.insert(whole, link);
        self.state.inserts.found.insert((whole, index), found);
        found
    }
}
