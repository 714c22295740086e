//! Writes bitcode: LLVM's `BitcodeWriter`, for a module that mostly has its bits already.

mod appendix;
mod blocks;
mod body;
mod constants;
mod debug;
mod draft;
mod file;
mod instruction;
mod module;
mod nodes;
mod pieces;
mod summary;
#[cfg(test)]
mod tests;
mod wants;

use hashbrown::HashMap;

use super::codes::block;
use super::read::Index;
use super::stream::Choices;
use crate::ir::{DebugIntrinsic, Global, GlobalId, GlobalKind, Id, Pool, Signature, TypeId};
pub(crate) use appendix::{GlobalChange, ListedNode};
pub(crate) use body::{BodyWriter, Encoded};
pub(crate) use module::Rewritten;
pub(crate) use nodes::{AddedNode, NodeField};

/// How the module that is being written numbers things. Threads share it as they encode bodies.
#[derive(Debug)]
pub(crate) struct Rewrite<'a> {
    index: &'a Index<'a>,
    function_choices: Choices,
    constant_choices: Choices,
    has_summary: bool,
    /// Whether each new body does no more than the old one did, which keeps a summary nearly true.
    pub(crate) only_refines: bool,
    /// The number of a function's first parameter.
    first_local: u32,
    /// The globals that the module gains, in order, with their numbers.
    added_globals: Vec<(GlobalId, u32)>,
    /// How many nodes the module gains.
    added_nodes: u32,
    /// The nodes that bodies may refer to, and the file does not have.
    pub(crate) nodes: HashMap<u32, AddedNode>,
    debug_callees: Vec<(DebugIntrinsic, GlobalId)>,
}

impl<'a> Rewrite<'a> {
    pub(crate) fn new(index: &'a Index<'a>, pool: &Pool) -> Self {
        let declared = |intrinsic: DebugIntrinsic| {
            let is_it = |global: &Global| *global.name == *intrinsic.name().as_bytes();
            Some((intrinsic, pool.globals().iter().find(|(_, global)| is_it(global))?.0))
        };
        Self {
            index,
            function_choices: Choices::new(index.info.of(block::FUNCTION)),
            constant_choices: Choices::new(index.info.of(block::CONSTANTS)),
            has_summary: index
                .blocks()
                .any(|own| matches!(own.id, block::THIN_SUMMARY | block::FULL_SUMMARY)),
            only_refines: true,
            first_local: index.first_local(),
            added_globals: Vec::new(),
            added_nodes: 0,
            nodes: HashMap::new(),
            debug_callees: [DebugIntrinsic::Declare, DebugIntrinsic::Value]
                .into_iter()
                .filter_map(declared)
                .collect(),
        }
    }

    /// The declaration of `intrinsic`, if the module has one.
    pub(crate) fn debug_callee(&self, intrinsic: DebugIntrinsic) -> Option<GlobalId> {
        self.debug_callees
            .iter()
            .find(|declared| declared.0 == intrinsic)
            .map(|declared| declared.1)
    }

    /// Whether the module gains values or nodes, so that no body can be copied.
    pub(crate) fn renumbers_bodies(&self) -> bool {
        self.first_local != self.index.first_local() || self.added_nodes > 0
    }

    fn number(&self, global: GlobalId) -> Option<u32> {
        let added = || {
            let found =
                self.added_globals.binary_search_by_key(&global.index(), |added| added.0.index());
            Some(self.added_globals[found.ok()?].1)
        };
        self.index.symbols.get(global).map(|symbol| symbol.number).or_else(added)
    }
}

impl GlobalChange {
    /// Adds a declaration of `intrinsic` to `pool`. LLVM knows its attributes.
    pub(crate) fn declare(index: &Index<'_>, pool: &mut Pool, intrinsic: DebugIntrinsic) -> Self {
        let signature = Signature {
            result: TypeId::VOID,
            params: [TypeId::METADATA; 3].into(),
            variadic: false,
        };
        let signature = pool.types.function(signature);
        let ty = index.types.pointer_to(&mut pool.types, signature, pool.layout.program_space);
        let global = Global::new(intrinsic.name().as_bytes(), GlobalKind::Function, ty, signature);
        Self {
            id: pool.globals_mut().push(global),
            interface: None,
            initializer: None,
            original: None,
        }
    }
}
