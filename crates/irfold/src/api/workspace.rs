//! Where questions about a function are worked out.
//!
//! Analysis makes constants and types as it goes, so in the module's own pool it would hold up every
//! other thread. It works in a copy of the pool, which serves for one function after another.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};

use super::Module;
use super::body::Body;
use crate::fold::{FoldCache, Folder, LibraryOptions};
use crate::ir::{self, Crossing, Extent, Pool};
use crate::passes::Pipeline;

/// Copying this many entries of a pool costs about as much as analysing one instruction.
const ENTRIES_PER_INSTRUCTION: usize = 8;

/// What remembers ids from one pool.
#[derive(Default)]
pub(super) struct Caches {
    folds: FoldCache,
    library: LibraryOptions,
    pub(super) pipeline: Pipeline,
}

impl Caches {
    /// A folder for the constants in `function`.
    pub(super) fn folder<'a>(
        &'a mut self,
        module: &'a Module,
        pool: &'a mut Pool,
        function: &ir::Function,
    ) -> Folder<'a> {
        let caller = pool.global(function.global()).attrs;
        Folder {
            pool,
            cache: &mut self.folds,
            deferred: module.source(),
            library: &self.library,
            caller,
        }
    }
}

pub(super) struct PoolCopy {
    /// What it has in common with the module's pool.
    shared: Extent,
    generation: u64,
    work: Mutex<(Pool, Caches)>,
}

/// The copies of a module's pool. There are as many as threads have needed at once.
#[derive(Default)]
pub(super) struct Copies {
    /// Each with the thread that took it last.
    all: Vec<(ThreadId, Arc<PoolCopy>)>,
    /// How many instructions have been analysed in the module's own pool for want of a fresh copy.
    waited: usize,
}

pub(super) enum Workspace {
    Copy(Arc<PoolCopy>),
    /// The module's own pool.
    Module,
}

impl Workspace {
    /// A place to analyse `body` as it is now.
    pub(super) fn for_body(module: &Module, body: &Body) -> Self {
        let copies = &mut *module.copies.lock().unwrap_or_else(PoisonError::into_inner);
        let (state, here) = (module.read(), thread::current().id());
        let is_free =
            |(taker, copy): &(ThreadId, Arc<_>)| *taker == here || Arc::strong_count(copy) == 1;
        let is_fresh = |copy: &PoolCopy| {
            copy.generation == state.generation && copy.shared.covers(body.extent)
        };
        if let Some(found) =
            copies.all.iter_mut().find(|entry| is_free(entry) && is_fresh(&entry.1))
        {
            found.0 = here;
            return Self::Copy(Arc::clone(&found.1));
        }
        // A program that edits between its questions must not pay for a copy each time.
        let shared = Extent::of(&state.pool);
        if let Some(stale) = copies.all.iter().position(is_free) {
            copies.waited += body.ir.len();
            if copies.waited * ENTRIES_PER_INSTRUCTION < shared.size() {
                return Self::Module;
            }
            copies.waited = 0;
            copies.all.swap_remove(stale);
        }
        let work = Mutex::new((state.pool.clone(), Caches::default()));
        let copy = Arc::new(PoolCopy { shared, generation: state.generation, work });
        copies.all.push((here, Arc::clone(&copy)));
        Self::Copy(copy)
    }

    pub(super) fn run<T>(
        &self,
        module: &Module,
        work: impl FnOnce(&mut Pool, &mut Caches) -> T,
    ) -> T {
        match self {
            Self::Copy(copy) => {
                let (pool, caches) = &mut *copy.work.lock().unwrap_or_else(PoisonError::into_inner);
                work(pool, caches)
            }
            Self::Module => {
                let state = &mut *module.lock();
                work(&mut state.pool, &mut state.caches)
            }
        }
    }

    /// What the module's `value` is here. `None` if it cannot cross, and only the module's own pool will do.
    pub(super) fn import(&self, module: &Module, value: ir::Value) -> Option<ir::Value> {
        self.cross(module, value, |own, shared, id| {
            Crossing { from: &module.read().pool, to: own, shared }.constant(id)
        })
    }

    /// The reverse of [`Self::import`].
    pub(super) fn export(&self, module: &Module, value: ir::Value) -> Option<ir::Value> {
        self.cross(module, value, |own, shared, id| {
            Crossing { from: own, to: &mut module.lock().pool, shared }.constant(id)
        })
    }

    fn cross(
        &self,
        module: &Module,
        value: ir::Value,
        cross: impl FnOnce(&mut Pool, Extent, ir::ConstId) -> Option<ir::ConstId>,
    ) -> Option<ir::Value> {
        match (self, value.as_const()) {
            (Self::Copy(copy), Some(id)) if !copy.shared.has(id) => {
                self.run(module, |own, _| cross(own, copy.shared, id)).map(Into::into)
            }
            _ => Some(value),
        }
    }
}
