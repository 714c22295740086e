//! What the components share: the code, each other, the current place, and the scopes that take
//! back what was learnt there.

use std::ops::{Deref, DerefMut};

use super::budget::Budget;
use super::code::Code;
use super::conditions::Conditions;
use super::edges::Edges;
use super::facts::{Cache, Checkpoint, Facts, Subtrees};
use super::flow::Flow;
use super::incoming::IncomingLists;
use super::lanes::Inserts;
use super::loops::Loops;
use super::phis::Phis;
use super::pointer::{Accesses, Demand, Pointers};
use super::poison::Defects;
use super::readers::Readers;
use super::relations::Relations;
use super::undef::{UndefDependence, UndefUses};
use super::uses::UseCounts;
use crate::ir::{BlockId, Function, InstId};
use crate::shortcuts::Shortcuts;

/// Where the analysis stands, and how it is to read what it knows there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) block: BlockId,
    /// The last instruction of the block that the walk has gone past.
    pub(super) passed: Option<InstId>,
    /// A block whose end cannot be reached, since something in it is undefined behaviour.
    pub(super) unreachable_end: Option<BlockId>,
    /// The relations before this one do not count.
    pub(super) first_relation: usize,
    /// The conditions of the walk are set aside.
    pub(super) isolated: bool,
    /// Those on the values that are defined before this loop's header are not.
    pub(super) outside_of: Option<BlockId>,
    /// A condition is supposed that no branch has tested.
    pub(super) supposing: bool,
    /// A vector condition is supposed, so facts hold only in the lanes where it does.
    pub(super) some_lanes: bool,
    /// A guess about a loop's phis is supposed.
    pub(super) in_trial_loop: bool,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            block: Function::ENTRY,
            passed: None,
            unreachable_end: None,
            first_relation: 0,
            isolated: false,
            outside_of: None,
            supposing: false,
            some_lanes: false,
            in_trial_loop: false,
        }
    }
}

/// The state of each component, reused from one function to the next. What they remember across
/// functions depends on constants alone, and finding it there saves none of the budget.
#[derive(Debug, Default)]
pub(super) struct State {
    pub(super) flow: Flow,
    pub(super) incoming: IncomingLists,
    pub(super) place: Place,
    pub(super) shortcuts: Shortcuts,
    pub(super) budget: Budget,
    pub(super) facts: Facts,
    pub(super) cache: Cache,
    pub(super) subtrees: Subtrees,
    pub(super) conditions: Conditions,
    pub(super) relations: Relations,
    pub(super) edges: Edges,
    pub(super) phis: Phis,
    pub(super) loops: Loops,
    pub(super) defects: Defects,
    pub(super) undef: UndefDependence,
    pub(super) pointers: Pointers,
    pub(super) accesses: Accesses,
    pub(super) demand: Demand,
    pub(super) inserts: Inserts,
    pub(super) readers: Readers,
    pub(super) use_counts: UseCounts,
}

impl State {
    /// Forgets every fact about the values of a function that has `len` of them.
    pub(super) fn reset(&mut self, len: usize, undef_uses: UndefUses) {
        self.place = Place::default();
        self.budget.refill(len);
        self.facts.trim();
        self.cache.reset(len);
        self.relations.reset(len);
        self.edges.rewind();
        self.phis.reset(len);
        self.loops.reset();
        self.defects.reset();
        self.undef.reset(undef_uses);
        self.pointers.reset();
        self.accesses.reset(len);
        self.demand.reset();
        self.inserts.clear();
        self.readers.clear();
        self.use_counts.clear();
    }

    /// Makes room for the values that a function has gained.
    pub(super) fn grow(&mut self, len: usize) {
        self.budget.grow(len);
        self.cache.grow(len);
        self.relations.grow(len);
        self.phis.grow(len);
        self.accesses.grow(len);
    }
}

/// What to restore on leaving a scope.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    cache: Checkpoint,
    relations: usize,
    accesses: usize,
    place: Place,
}

/// What each function of a component is given. It dereferences to the [`Code`].
pub(super) struct Context<'a> {
    pub(super) code: Code<'a>,
    pub(super) state: &'a mut State,
}

impl<'a> Deref for Context<'a> {
    type Target = Code<'a>;

    #[inline(always)]
    fn deref(&self) -> &Code<'a> {
        &self.code
    }
}

impl DerefMut for Context<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.code
    }
}

impl Context<'_> {
    #[inline]
    pub(super) fn flow(&self) -> &Flow {
        &self.state.flow
    }

    /// The block of the current place.
    #[inline]
    pub(super) fn block(&self) -> BlockId {
        self.state.place.block
    }

    #[inline]
    pub(super) fn open_scope(&self) -> Scope {
        let State { cache, relations, accesses, place, .. } = &*self.state;
        Scope {
            cache: cache.checkpoint(),
            relations: relations.len(),
            accesses: accesses.len(),
            place: *place,
        }
    }

    /// Forgets what has been learnt since `scope` was opened, and goes back to its place.
    #[inline]
    pub(super) fn close_scope(&mut self, scope: Scope) {
        let State { cache, relations, accesses, place, .. } = &mut *self.state;
        cache.roll_back(scope.cache);
        if relations.len() > scope.relations {
            relations.truncate(scope.relations);
        }
        accesses.truncate(scope.accesses);
        *place = scope.place;
    }

    /// Runs `body`, and then forgets what it learnt.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.open_scope();
        let result = body(self);
        self.close_scope(scope);
        result
    }

    /// Sets the conditions aside until the scope closes. A value that comes round to `header` belongs
    /// to an earlier trip, of which they say nothing. One that is defined before the loop is the same
    /// on each trip, and keeps its fact.
    pub(super) fn isolate(&mut self, header: BlockId) {
        self.state.place.outside_of = Some(header).filter(|_| !self.state.place.isolated);
        self.state.cache.set_aside();
        self.state.place.first_relation = self.state.relations.len();
        self.state.place.isolated = true;
    }
}
