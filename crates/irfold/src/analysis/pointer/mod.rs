//! What is known of pointers: their addresses, the distances between them, the objects that they
//! point into, and the constant tables that they read.

mod accesses;
mod alias;
mod demand;
mod distance;
mod facts;
mod lifetime;
mod objects;
mod origin;
mod table;

pub(super) use accesses::{Accesses, mark_accessed, may_need_access, with_accesses};
pub(crate) use alias::{Aliases, Location};
pub(super) use demand::{Demand, is_address_wanted};
pub(crate) use distance::Distance;
pub(super) use distance::{decide_addresses, pointer_distance};
pub(super) use facts::{pointer_fact, symbol_facts};
pub(crate) use origin::Reach;
pub(super) use origin::object_of;
pub(super) use table::loaded_constant;

use lifetime::Lifetimes;
use origin::Origins;
use table::Tables;

/// What the pointer analyses remember. Most functions need none of it.
#[derive(Debug, Default)]
pub(super) struct Pointers {
    origins: Origins,
    lifetimes: Option<Lifetimes>,
    tables: Tables,
}

impl Pointers {
    /// Forgets what depends on a function's instructions.
    pub(super) fn reset(&mut self) {
        self.origins.reset();
        self.lifetimes = None;
        self.tables.reset();
    }
}
