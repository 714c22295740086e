//! What the phis of one block take from each predecessor, found without a search.

use hashbrown::HashMap;

use crate::ir::{BlockId, Function, InstId, Value};

/// A table with a column for each phi and a row for each predecessor.
#[derive(Debug, Default)]
pub(super) struct Incoming {
    phis: Vec<InstId>,
    rows: HashMap<BlockId, usize>,
    /// Each value, and which operand of its phi it is.
    cells: Vec<(Value, usize)>,
}

impl Incoming {
    /// Reads the phis of `block`. `None` if they do not list the same predecessors, as only invalid
    /// IR can have it.
    pub(super) fn load(&mut self, function: &Function, block: BlockId) -> Option<()> {
        self.phis.clear();
        self.phis.extend(function.phis(block));
        self.cells.clear();
        // Clearing costs the capacity, which one huge block would leave to all the rest.
        if self.rows.capacity() > 64 {
            self.rows = HashMap::new();
        }
        self.rows.clear();
        let Some(&first) = self.phis.first() else { return Some(()) };
        for &from in function.blocks_of(first) {
            let row = self.rows.len();
            self.rows.entry(from).or_insert(row);
        }
        self.cells.resize(self.rows.len() * self.phis.len(), (first.into(), usize::MAX));
        for (column, &phi) in self.phis.iter().enumerate() {
            let entries = function.operands(phi).iter().zip(function.blocks_of(phi));
            for (index, (&value, from)) in entries.enumerate() {
                self.cells[self.rows.get(from)? * self.phis.len() + column] = (value, index);
            }
        }
        self.cells.iter().all(|cell| cell.1 != usize::MAX).then_some(())
    }

    pub(super) fn phis(&self) -> &[InstId] {
        &self.phis
    }

    /// For each phi, the value that it takes from `from`, and which operand that is.
    pub(super) fn row(&self, from: BlockId) -> Option<&[(Value, usize)]> {
        if self.phis.is_empty() {
            return Some(&[]);
        }
        self.rows.get(&from).map(|row| &self.cells[row * self.phis.len()..][..self.phis.len()])
    }

    /// Notes the values that the phis are about to take from a new predecessor.
    pub(super) fn add_row(&mut self, from: BlockId, values: &[Value]) {
        if !self.phis.is_empty() {
            self.rows.insert(from, self.cells.len() / self.phis.len());
            self.cells.extend(values.iter().map(|&value| (value, usize::MAX)));
        }
    }
}
