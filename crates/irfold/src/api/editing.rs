//! A function that is locked for a change, and the steps that all changes share.

use std::sync::RwLockWriteGuard;

use super::body::Body;
use super::module::State;
use super::{Function, Misuse, Value};
use crate::ir::{self, BlockId, Editor, Extent, Id, InstId, Local};

/// LLVM cuts longer names short, which could make two the same. This leaves room for a suffix.
const MAX_NAME_BYTES: usize = 960;

/// While it lives no handle may be asked anything, since it holds the locks that they need.
pub(super) struct Editing<'m> {
    pub(super) function: Function<'m>,
    pub(super) body: RwLockWriteGuard<'m, Body>,
    pub(super) state: RwLockWriteGuard<'m, State>,
}

impl<'m> Function<'m> {
    pub(super) fn edit(self) -> Editing<'m> {
        let mut editing = self.extend();
        editing.flush_incoming();
        editing
    }

    /// As [`Self::edit`], for a caller that only adds, and reads no phi.
    pub(super) fn extend(self) -> Editing<'m> {
        let body = self.lock();
        Editing { function: self, body, state: self.module.lock() }
    }
}

impl<'m> Editing<'m> {
    /// Makes a change that leaves each existing value what it was.
    pub(super) fn add<T>(&mut self, change: impl FnOnce(&mut Editor<'_>) -> T) -> T {
        let (body, pool) = (&mut *self.body, &mut self.state.pool);
        let result = body.ir.edit(pool, self.function.module.source(), change);
        (body.derived, body.extent, body.is_edited) = (Default::default(), Extent::of(pool), true);
        result
    }

    /// Makes any change.
    pub(super) fn rewrite<T>(&mut self, change: impl FnOnce(&mut Editor<'_>) -> T) -> T {
        self.body.rewrites += 1;
        self.add(change)
    }

    /// Notes that blocks or edges have changed.
    pub(super) fn forget_graph(&mut self) {
        self.body.graph = Default::default();
    }

    /// Puts the incoming values that builders have noted into their phis.
    fn flush_incoming(&mut self) {
        let Some(loose_ends) = &mut self.body.loose_ends else { return };
        let mut incoming = std::mem::take(&mut loose_ends.incoming);
        incoming.sort_by_key(|&(phi, ..)| phi.index());
        for added in incoming.chunk_by(|a, b| a.0 == b.0) {
            let phi = added[0].0;
            let mut values = self.body.ir.operands(phi).to_vec();
            let mut blocks = self.body.ir.blocks_of(phi).to_vec();
            values.extend(added.iter().map(|added| added.1));
            blocks.extend(added.iter().map(|added| added.2));
            self.add(|editor| editor.set_incoming(phi, &values, &blocks));
        }
    }

    pub(super) fn value(&self, raw: ir::Value) -> Value<'m> {
        self.function.value(&self.body.ir, &self.state.pool, raw)
    }

    pub(super) fn type_of(&self, value: ir::Value) -> ir::TypeId {
        self.body.ir.type_of(&self.state.pool, value)
    }

    /// Fails if `value` is an instruction that has been erased.
    pub(super) fn live(&self, value: impl Into<ir::Value>) -> Result<(), Misuse> {
        let is_erased = value.into().as_inst().is_some_and(|inst| self.body.ir[inst].is_erased);
        if is_erased { Err(Misuse::Erased) } else { Ok(()) }
    }

    pub(super) fn live_block(&self, block: BlockId) -> Result<(), Misuse> {
        if self.body.ir.has_block(block) { Ok(()) } else { Err(Misuse::Erased) }
    }

    pub(super) fn block_name(&self, block: BlockId) -> String {
        let format = &*self.function.module.format;
        self.body.name(format, &self.state.pool, Local::Block(block), false).unwrap_or_default()
    }

    /// Erases an instruction that is no terminator. Another may then have its name.
    pub(super) fn erase(&mut self, inst: InstId) {
        self.rewrite(|editor| editor.erase(inst));
        let Body { ir, taken_names, .. } = &mut *self.body;
        let sourced = self.function.module.format.sourced(&self.state.pool, ir);
        if let Some((taken, name)) = taken_names.as_mut().zip(sourced.name(Local::Inst(inst))) {
            taken.remove(&*name);
        }
    }

    /// Gives `local` this name, or one like it that is free.
    pub(super) fn name(&mut self, local: Local, name: &str) {
        let Body { ir, taken_names, .. } = &mut *self.body;
        let sourced = self.function.module.format.sourced(&self.state.pool, ir);
        let taken = taken_names.get_or_insert_with(|| {
            let values = ir.params().chain(ir.instructions()).map(Local::Inst);
            let locals = values.chain(ir.blocks().map(Local::Block));
            locals.filter_map(|local| Some(sourced.name(local)?.into())).collect()
        });
        sourced.name(local).map(|old| taken.remove(&*old));
        let mut name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace('\0', "");
        let index = match local {
            Local::Inst(inst) => inst.index(),
            Local::Block(block) => block.index(),
        };
        while name.is_empty() || !taken.insert(name.as_bytes().into()) {
            name = format!("{name}.{index}");
        }
        self.add(|editor| editor.set_name(local, name.as_bytes()));
    }
}
