//! What is known of pointers: their addresses, the distances between them, the objects that they
//! point into, and the constant tables that they read.

mod distance;
mod facts;
mod lifetime;
mod objects;
mod origin;
mod table;

use hashbrown::HashMap;

use crate::ir::InstId;
use lifetime::Lifetimes;
use origin::Origin;
pub(crate) use origin::Reach;
use table::Tables;

/// What the pointer analyses remember. Most functions need none of it.
#[derive(Debug, Default)]
pub(super) struct Memory {
    /// The ends of long chains of pointers.
    origins: HashMap<(InstId, Reach), Origin>,
    lifetimes: Option<Lifetimes>,
    tables: Tables,
}

impl Memory {
    /// Forgets what depends on a function's instructions.
    pub(super) fn reset(&mut self) {
        if !self.origins.is_empty() {
            self.origins = HashMap::new();
        }
        self.lifetimes = None;
        self.tables.reset();
    }
}
