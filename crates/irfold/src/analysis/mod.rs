//! What is known of a function's values, at one place in it.
//!
//! An [`Analysis`] walks the function once, dominators first. It computes the facts about each
//! value from those of its operands, so nothing limits how far a fact travels, and it keeps in
//! force the branches, switches and assumes that dominate the current place.
//!
//! A fact about a value always means "unless it is poison".

mod arms;
mod cache;
mod compare;
mod conditions;
mod constant_lanes;
mod correlated;
mod demands;
mod domain;
mod edges;
mod facts;
mod float;
mod flow;
mod hopes;
mod idioms;
mod inserts;
mod lane_facts;
mod lanes;
mod loops;
mod memo;
mod order;
mod overflow;
mod passing;
mod phis;
mod pointer;
mod poison;
mod readers;
mod relations;
mod seek;
mod transfer;
mod values;
mod walk;

pub(crate) use arms::Arms;
pub(crate) use conditions::{Contradiction, Learnt};
pub(crate) use domain::{FloatFacts, FloatOps, IntFacts, Operands};
pub use domain::{KnownBits, Range};
pub(crate) use float::unconstrained;
pub(crate) use flow::Flow;
pub(crate) use lanes::Lane;
pub(crate) use overflow::checked_operator;
pub(crate) use pointer::Reach;

use crate::fold::{CallSite, Folder};
use crate::ir::{BlockId, Function, InstId, Op, Opcode, Pool, Table, TypeId, Types, Value};
use crate::num::{Int, Width};
use cache::{Cache, Scope};
use facts::{FactId, Facts};
use readers::Readers;
use relations::Relations;

/// Where the analysis stands, and how it is to read what it knows there.
#[derive(Clone, Copy, Debug)]
struct Place {
    block: BlockId,
    /// The last instruction of the block that the walk has gone past.
    passed: Option<InstId>,
    /// A block whose end cannot be reached, since something in it is undefined behaviour.
    doomed: Option<BlockId>,
    /// The relations before this one do not count.
    first_relation: usize,
    /// The conditions of the walk are set aside.
    isolated: bool,
    /// A condition is supposed that no branch has tested.
    supposing: bool,
    /// A vector condition is supposed, so facts hold only in the lanes where it does.
    some_lanes: bool,
    /// A guess about a loop's phis is supposed.
    in_trial_loop: bool,
}

impl Default for Place {
    fn default() -> Self {
        Self {
            block: Function::ENTRY,
            passed: None,
            doomed: None,
            first_relation: 0,
            isolated: false,
            supposing: false,
            some_lanes: false,
            in_trial_loop: false,
        }
    }
}

/// What is remembered of an instruction besides its fact.
#[derive(Clone, Copy, Debug, Default)]
struct Marks {
    /// Memory was read or written through this pointer on the way to the current place.
    accessed: bool,
    /// For a phi, the join of its arms so far.
    merged: Option<FactId>,
    /// For a phi, whether that join is complete.
    settled: bool,
    /// The facts about a loop's phis were derived from this instruction, ahead of the walk.
    speculated: bool,
    /// For a loop's phi, whether its fact was derived from instructions that have changed since.
    revised: bool,
    /// Its fact takes the uses of an undef to agree.
    hopeful: bool,
}

/// The storage of an [`Analysis`], reused from one function to the next. What it remembers across
/// them depends on constants alone, and finding it there saves no fuel.
#[derive(Debug, Default)]
pub(crate) struct State {
    flow: Flow,
    arms: Arms,
    /// For each edge of the flow, whether it is known never to be taken.
    cut: Vec<bool>,
    /// For each block, whether any edge into it is cut.
    loses_edge: Table<BlockId, bool>,
    /// For each block, whether it may be reached.
    live: Table<BlockId, bool>,
    /// The current block and its dominators.
    open_blocks: Vec<(BlockId, Scope)>,
    /// Those of them that head a loop about which something was tried.
    open_loops: Vec<loops::OpenLoop>,
    /// Whether a change to a speculated instruction lets another walk know more of a loop's phis.
    loop_improved: bool,
    place: Place,
    cache: Cache,
    relations: Relations,
    memory: pointer::Memory,
    defects: poison::Defects,
    hopes: hopes::Hopes,
    inserts: inserts::Inserts,
    marks: Table<InstId, Marks>,
    facts: Facts,
    subtrees: constant_lanes::Subtrees,
    readers: Readers,
    /// How often each instruction is used, saturated. Empty until it is asked for.
    use_counts: Table<InstId, u8>,
    /// The pointers that are marked as accessed.
    accesses: Vec<InstId>,
    /// What a condition is yet to be followed through.
    lessons: Vec<(Value, FactId)>,
}

impl State {
    /// Prepares for walks over `function`.
    pub(crate) fn begin(&mut self, function: &Function) {
        self.flow.compute(function);
        self.arms.compute(function);
        self.loses_edge.reset(function.block_count(), false);
        self.cut.clear();
        self.cut.resize(self.flow.edge_count(), false);
    }

    /// Forgets every fact about values, and starts a walk.
    pub(crate) fn rewind(&mut self, function: &Function) {
        self.live.reset(function.block_count(), true);
        self.open_blocks.clear();
        self.open_loops.clear();
        self.loop_improved = false;
        self.place = Place::default();
        self.cache.reset(function.len());
        self.relations.reset(function.len());
        self.marks.reset(function.len(), Marks::default());
        self.facts.trim();
        self.readers.clear();
        self.use_counts.clear();
        self.accesses.clear();
        self.memory.reset();
        self.defects.reset();
        self.hopes = hopes::Hopes::default();
        self.inserts.clear();
    }

    /// Promises that the walk just started visits `insts` and asks only about their own operands, so
    /// that conditions on values which nothing reads again can be skipped.
    pub(crate) fn skip_unread(
        &mut self,
        function: &Function,
        types: &Types,
        insts: impl DoubleEndedIterator<Item = InstId>,
    ) {
        self.readers.compute(function, types, &self.flow, insts);
    }

    /// Notes that the users of `old` will use `new`.
    pub(crate) fn note_replacement(&mut self, old: InstId, new: Value) {
        self.readers.inherit(old, new);
        if let Some(new) = new.as_inst().filter(|&new| self.use_counts.get(new).is_some()) {
            self.use_counts[new] = u8::MAX;
        }
        self.note_change(old);
    }

    /// Takes in the instructions added to a function that is being built. With no [`Self::begin`]
    /// there is no control flow, so only what holds everywhere is known.
    pub(crate) fn grow(&mut self, function: &Function) {
        self.cache.grow(function.len());
        self.relations.grow(function.len());
        self.marks.grow(function.len(), Marks::default());
    }

    pub(crate) fn flow(&self) -> &Flow {
        &self.flow
    }

    pub(crate) fn arms(&self) -> &Arms {
        &self.arms
    }

    /// Notes that `inst` is replaced, or has new operands.
    pub(crate) fn note_change(&mut self, inst: InstId) {
        if self.marks[inst].speculated {
            self.revise_open_loops();
        }
    }
}

/// Answers questions about the values of one function, at the current place.
pub(crate) struct Analysis<'a> {
    pub(crate) folder: Folder<'a>,
    pub(crate) function: &'a Function,
    state: &'a mut State,
}

impl<'a> Analysis<'a> {
    #[inline]
    pub(crate) fn new(folder: Folder<'a>, function: &'a Function, state: &'a mut State) -> Self {
        Self { folder, function, state }
    }

    #[inline]
    pub(crate) fn pool(&self) -> &Pool {
        self.folder.pool
    }

    #[inline]
    pub(crate) fn pool_mut(&mut self) -> &mut Pool {
        self.folder.pool
    }

    #[inline]
    pub(crate) fn types(&self) -> &Types {
        &self.folder.pool.types
    }

    #[inline]
    pub(crate) fn flow(&self) -> &Flow {
        &self.state.flow
    }

    #[inline]
    pub(crate) fn arms(&self) -> &Arms {
        &self.state.arms
    }

    /// The block of the current place.
    #[inline]
    pub(crate) fn block(&self) -> BlockId {
        self.state.place.block
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.function.type_of(self.pool(), value)
    }

    /// The operation that defines `value`, unless it is a constant.
    #[inline]
    pub(crate) fn def(&self, value: Value) -> Option<Op<'a>> {
        value.as_inst().map(|inst| self.function.op(inst))
    }

    #[inline]
    pub(crate) fn opcode(&self, value: Value) -> Option<Opcode> {
        value.as_inst().map(|inst| self.function[inst].opcode)
    }

    /// The value of a constant integer, or of a vector that has it in every lane.
    #[inline]
    pub(crate) fn as_int(&self, value: Value) -> Option<&Int> {
        self.pool().as_int(value.as_const()?)
    }

    /// Whether `value` is the constant whose bits are all zero.
    #[inline]
    pub(crate) fn is_zero(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.pool().is_zero(constant))
    }

    /// Whether `value` is the constant `poison`.
    #[inline]
    pub(crate) fn is_poison(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.pool().is_poison(constant))
    }

    /// The callee and attributes of `call`, if it names a function.
    pub(crate) fn call_site(&self, call: InstId) -> Option<CallSite> {
        Some(CallSite {
            callee: self.function.callee(self.pool(), call)?,
            attrs: self.function.call(call)?.attrs,
        })
    }

    /// `i1`, or a vector of it as long as `ty`.
    pub(crate) fn bool_type_like(&mut self, ty: TypeId) -> TypeId {
        self.folder.pool.types.shaped_like(TypeId::BOOL, ty)
    }

    /// The width of the [`IntFacts`] about a value of type `ty`: for a pointer, that of its address.
    #[inline]
    pub(crate) fn fact_width(&self, ty: TypeId) -> Option<Width> {
        self.types().int_width(ty).or_else(|| Some(self.pool().pointer_layout(ty)?.index_width))
    }

    /// As [`Self::fact_width`], for a value that is an integer or a pointer.
    #[inline]
    pub(crate) fn width_of(&self, value: Value) -> Width {
        self.fact_width(self.type_of(value)).unwrap_or(Width::BOOL)
    }

    /// Whether just one operand in the function is `inst`. Replaced instructions count as users,
    /// since their own users may come to use it.
    pub(crate) fn has_one_use(&mut self, inst: InstId) -> bool {
        let (function, counts) = (self.function, &mut self.state.use_counts);
        // A function that is being built has no flow, and can yet get more uses.
        if counts.len() == 0 && self.state.flow.is_reachable(Function::ENTRY) {
            counts.reset(function.len(), 0);
            for used in
                function.ids().flat_map(|id| function.uses(id)).filter_map(|used| used.as_inst())
            {
                counts[used] = counts[used].saturating_add(1);
            }
        }
        counts.get(inst) == Some(&1)
    }

    /// Whether `value` is defined on every path to the top of `block`.
    pub(crate) fn is_available_in(&self, value: Value, block: BlockId) -> bool {
        let Some(inst) = value.as_inst() else { return true };
        let (opcode, home) = (self.function[inst].opcode, self.function[inst].block);
        match opcode {
            Opcode::Parameter => true,
            // The result of a terminator exists only along its first edge.
            _ if opcode.is_terminator() => {
                self.function.blocks_of(inst).split_first().is_some_and(|(&normal, others)| {
                    !others.contains(&normal)
                        && self.flow().only_entry(normal) == Some(home)
                        && self.flow().dominates(normal, block)
                })
            }
            _ => home != block && (home == Function::ENTRY || self.flow().dominates(home, block)),
        }
    }
}
