//! The owner of a module's types, constants and symbols.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{
    ConstId, Constants, DataLayout, Deferred, Global, GlobalFlags, GlobalId, Linkage, LlvmVersion,
    Table, Types,
};

/// The bytes of constants that a pool may gather before [`Pool::has_outgrown`] holds.
const SPARE_BULK: usize = 16 << 20;

/// Everything that functions share. A clone shares the globals until it changes them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pool {
    pub(crate) types: Types,
    /// Must be final before the first question about a type's size.
    pub(crate) layout: DataLayout,
    /// The target triple, or empty.
    pub(crate) triple: Arc<str>,
    /// The triple names an architecture that no LLVM up to 23 has.
    pub(crate) unknown_architecture: bool,
    /// The release whose language reference says what the module means. It is 22 where only a body or
    /// an initializer shows 23: a fold that differs between those two asks [`Deferred::llvm_version`].
    pub(crate) version: LlvmVersion,
    /// The module flag `SemanticInterposition`.
    pub(crate) semantic_interposition: bool,
    pub(super) constants: Constants,
    globals: Arc<Table<GlobalId, Global>>,
    definitions: HashMap<GlobalId, Option<ConstId>>,
    /// The bytes of constants that came of reading definitions on demand.
    deferred_bulk: usize,
}

impl Pool {
    #[inline]
    pub(crate) fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }

    pub(crate) fn globals(&self) -> &Table<GlobalId, Global> {
        &self.globals
    }

    pub(crate) fn globals_mut(&mut self) -> &mut Table<GlobalId, Global> {
        Arc::make_mut(&mut self.globals)
    }

    /// Sets a variable's initializer or an alias's target.
    pub(crate) fn define(&mut self, global: GlobalId, definition: ConstId) {
        self.definitions.insert(global, Some(definition));
    }

    /// A variable's initializer or an alias's target, whether or not the linker may replace it.
    pub(crate) fn definition(
        &mut self,
        global: GlobalId,
        deferred: &dyn Deferred,
    ) -> Option<ConstId> {
        if let Some(&known) = self.definitions.get(&global) {
            return known;
        }
        let others = self.constants.bulk() - self.deferred_bulk;
        let definition = deferred.definition(self, global);
        self.deferred_bulk = self.constants.bulk() - others;
        self.definitions.insert(global, definition);
        definition
    }

    /// Whether this clone of `original` has gathered so many constants that a new clone is worth its
    /// cost, which includes reading the same definitions again.
    pub(crate) fn has_outgrown(&self, original: &Self) -> bool {
        self.constants.bulk() > 2 * (original.constants.bulk() + self.deferred_bulk) + SPARE_BULK
    }

    /// Whether the linker or loader may put a different definition in this one's place. An
    /// unknown attribute might allow that.
    pub(crate) fn is_interposable(&self, id: GlobalId) -> bool {
        let global = self.global(id);
        matches!(
            global.linkage,
            Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak
        ) || self.semantic_interposition && !global.flags.contains(GlobalFlags::DSO_LOCAL)
            || global.attrs.has_unknown()
    }
}
