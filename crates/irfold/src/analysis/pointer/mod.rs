//! What is known of pointers: their addresses, the distances between them, the objects that they
//! point into, and the constant tables that they read.

mod accesses;
mod distance;
mod facts;
mod lifetime;
mod objects;
mod origin;
mod table;

pub(super) use accesses::{Accesses, mark_accessed, may_need_access, with_accesses};
pub(crate) use distance::Distance;
pub(super) use distance::{decide_addresses, pointer_distance};
pub(super) use facts::{pointer_fact, symbol_facts};
pub(crate) use origin::Reach;
pub(super) use origin::object_of;
pub(super) use table::loaded_constant;

use hashbrown::HashMap;

use crate::ir::InstId;
use lifetime::Lifetimes;
use origin::Origin;
use table::Tables;

/// What the pointer analyses remember. Most functions need none of it.
#[derive(Debug, Default)]
pub(super) struct Pointers {
    /// The ends of long chains of pointers.
    origins: HashMap<(InstId, Reach), Origin>,
    lifetimes: Option<Lifetimes>,
    tables: Tables,
}

impl Pointers {
    /// Forgets what depends on a function's instructions.
    pub(super) fn reset(&mut self) {
        if !self.origins.is_empty() {
            self.origins = HashMap::new();
        }
        self.lifetimes = None;
        self.tables.reset();
    }
}
