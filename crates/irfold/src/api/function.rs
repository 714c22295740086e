//! Functions.

use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{PoisonError, RwLockReadGuard, RwLockWriteGuard};

use super::body::{Body, Slot};
use super::{Attributes, Block, Global, Instruction, Misuse, Module, Value, handle};
use crate::ir::{self, BlockId, FunctionFlags, InstId, Local, Pool};
use crate::num::{DenormalMode, FloatFormat};

/// A function with a body.
///
/// Its lists are as they were when they were asked for, so it can be edited while one is walked.
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(super) module: &'m Module,
    /// In `Module::slots`.
    pub(super) position: usize,
}

handle!(Function, |this| this.module, this.position);

impl<'m> Function<'m> {
    fn slot(self) -> &'m Slot {
        &self.module.slots[self.position]
    }

    /// The body. Nothing may lock it again while the guard lives.
    pub(super) fn read(self) -> RwLockReadGuard<'m, Body> {
        loop {
            let body = self.peek();
            if body.loose_ends.as_ref().is_none_or(|loose_ends| loose_ends.incoming.is_empty()) {
                return body;
            }
            drop(body);
            drop(self.edit());
        }
    }

    /// As [`Self::read`], but phis may lack their latest values.
    pub(super) fn peek(self) -> RwLockReadGuard<'m, Body> {
        self.slot().body.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn lock(self) -> RwLockWriteGuard<'m, Body> {
        self.module.edits.fetch_add(1, Ordering::Relaxed);
        self.slot().body.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// A handle for `raw`, a value of this function, whose body is `function`.
    pub(super) fn value(self, function: &ir::Function, pool: &Pool, raw: ir::Value) -> Value<'m> {
        let body = raw.as_inst().map(|_| self.position);
        Value { module: self.module, raw, ty: function.type_of(pool, raw), body }
    }

    pub(super) fn values(self, function: &ir::Function, raw: &[ir::Value]) -> Vec<Value<'m>> {
        let pool = &self.module.read().pool;
        raw.iter().map(|&raw| self.value(function, pool, raw)).collect()
    }

    pub(super) fn instruction(self, id: InstId) -> Instruction<'m> {
        Instruction { function: self, id }
    }

    pub(super) fn block(self, id: BlockId) -> Block<'m> {
        Block { function: self, id }
    }

    pub(super) fn local_name(self, local: Local, is_spelled: bool) -> Option<String> {
        self.peek().name(&*self.module.format, &self.module.read().pool, local, is_spelled)
    }

    /// Whether `value` is a constant of this module, or is defined in this function.
    pub(super) fn has(self, value: Value<'_>) -> bool {
        std::ptr::eq(value.module, self.module)
            && value.body.is_none_or(|body| body == self.position)
    }

    /// Fails unless `value` can be written in this function.
    pub(super) fn operand(self, value: Value<'_>, operand: usize) -> Result<ir::Value, Misuse> {
        self.module.operand(value, operand)?;
        if !self.has(value) {
            return Err(Misuse::Foreign);
        }
        let pool = &self.module.read().pool;
        let global = pool.global(self.slot().global);
        let count = || pool.types.signature(global.value_type).map_or(0, |own| own.params.len());
        let is_hidden = global.attrs.flags.contains(ir::FunctionFlags::NAKED)
            && value.raw.as_inst().is_some_and(|inst| ir::Id::index(inst) < count());
        Misuse::unless(!is_hidden, operand, "other than a parameter of a `naked` function")?;
        Ok(value.raw)
    }

    pub(super) fn own_block(self, block: Block<'m>) -> Result<BlockId, Misuse> {
        if block.function == self { Ok(block.id) } else { Err(Misuse::Foreign) }
    }

    /// The module that holds it.
    pub fn module(self) -> &'m Module {
        self.module
    }

    /// The name, without `@` or quotes.
    pub fn name(self) -> &'m str {
        &self.slot().name
    }

    /// The function as a symbol, which has its linkage, calling convention and attributes.
    pub fn global(self) -> Global<'m> {
        Global { module: self.module, id: self.slot().global }
    }

    /// The parameters.
    pub fn params(self) -> Vec<Value<'m>> {
        let function = &self.peek().ir;
        self.values(function, &function.params().map(Into::into).collect::<Vec<_>>())
    }

    /// What is declared of the value that it returns.
    pub fn result_attributes(self) -> Attributes<'m> {
        Attributes { module: self.module, attrs: self.global().read(|global| global.result_attrs) }
    }

    /// How its arithmetic treats subnormal numbers of `format`.
    pub fn denormal_mode(self, format: FloatFormat) -> DenormalMode {
        self.global().read(|global| global.attrs.denormal_mode(format))
    }

    /// `null_pointer_is_valid`
    pub fn null_pointer_is_valid(self) -> bool {
        self.global()
            .read(|global| global.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID))
    }

    /// The block that it starts in.
    pub fn entry(self) -> Block<'m> {
        self.block(ir::Function::ENTRY)
    }

    /// The blocks in order, the entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> + 'm {
        let ids: Vec<_> = self.peek().ir.blocks().collect();
        ids.into_iter().map(move |id| self.block(id))
    }

    /// The instructions of all the blocks, in order. Debug records are not among them.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + 'm {
        let ids: Vec<_> = self.peek().ir.instructions().collect();
        ids.into_iter().map(move |id| self.instruction(id))
    }
}

/// As IR spells its name: `@name`. For the whole of it, see [`Function::text`].
impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.global().fmt(f)
    }
}
