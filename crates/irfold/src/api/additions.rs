//! What the API has added to a module, or changed in it, outside the bodies and beyond the pool.
//! It is all data, for whichever format writes the module.

use hashbrown::{HashMap, HashSet};

use super::debug_info::DebugNodes;
use crate::ir::{Attribute, ConstId, GlobalId, Interface, Pool, Source, TypeId};

#[derive(Default)]
pub(super) struct Additions {
    /// The globals that the file does not have, in order.
    pub(super) globals: Vec<GlobalId>,
    /// The globals whose linkage, flags, alignment, interface or initializer has been set.
    pub(super) changed: HashSet<GlobalId>,
    pub(super) interfaces: HashMap<GlobalId, Interface>,
    pub(super) initializers: HashMap<GlobalId, ConstId>,
    /// For each clone, the function whose personality, section and the like it has in the file.
    /// It is in no comdat.
    pub(super) originals: HashMap<GlobalId, GlobalId>,
    /// The named structs that the file does not have, each after those in it.
    pub(super) structs: Vec<TypeId>,
    pub(super) debug: DebugNodes,
}

impl Additions {
    /// How `function` is called now. Its alignment, which text may spell as an attribute, is the
    /// pool's to keep.
    pub(super) fn interface(
        &self,
        pool: &mut Pool,
        source: &dyn Source,
        function: GlobalId,
    ) -> Interface {
        self.interfaces.get(&function).cloned().unwrap_or_else(|| {
            let mut interface = source.header(pool, function).unwrap_or_default();
            let is_align =
                |one: &Attribute| matches!(one, Attribute::Keyword(name, _) if &**name == "align");
            interface.function.retain(|attribute| !is_align(attribute));
            interface
        })
    }
}
