//! The fact about each value at the current place, and the scopes that take facts back.
//!
//! A condition overwrites the entry of the value that it tests, and advances a clock. The entry of
//! any other value is then stale until [`Analysis::refresh`] has looked at what it is computed
//! from. Every write is logged, so leaving a scope restores exactly what held before it.

use super::domain::{FloatFacts, IntFacts};
use super::{Analysis, Place};
use crate::ir::{InstId, Opcode, Table, Value};

/// What is known of a value unless it is poison. For a vector, it is known of every lane.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Unknown,
    /// Of an integer, of a pointer's address, or of whether a `with.overflow` call overflows.
    Int(IntFacts),
    Float(FloatFacts),
}

impl From<IntFacts> for Fact {
    #[inline]
    fn from(facts: IntFacts) -> Self {
        if facts.is_unknown() { Self::Unknown } else { Self::Int(facts) }
    }
}

impl From<FloatFacts> for Fact {
    #[inline]
    fn from(facts: FloatFacts) -> Self {
        if facts == FloatFacts::UNKNOWN { Self::Unknown } else { Self::Float(facts) }
    }
}

impl Fact {
    pub(super) fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// What is known if both hold.
    pub(super) fn meet(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Self::Int(a.meet(b)),
            (Self::Float(a), Self::Float(b)) => Self::Float(a.meet(*b)),
            (Self::Unknown, _) => other.clone(),
            (known, _) => known,
        }
    }

    /// What is known if either holds.
    pub(super) fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.join(b).into(),
            (Self::Float(a), Self::Float(b)) => a.join(*b).into(),
            _ => Self::Unknown,
        }
    }

    /// A join that reaches a fixed point in a few steps.
    pub(super) fn widen(&self, next: &Self) -> Self {
        match (self, next) {
            (Self::Int(a), Self::Int(b)) => a.widen(b).into(),
            (Self::Float(a), Self::Float(b)) => a.widen(*b).into(),
            _ => Self::Unknown,
        }
    }
}

/// A reading of the clock. Zero is before anything was computed.
type Time = u32;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// A position in `Cache::facts`, whose first entry is `Fact::Unknown`.
    fact: u32,
    /// When the fact last took in everything known.
    checked: Time,
    changed: Time,
    /// A condition in force depends on the value, which is therefore not poison.
    tested: bool,
}

/// What to restore on leaving a scope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    facts: usize,
    log: usize,
    relations: usize,
    accesses: usize,
    newest: Time,
    floor: Time,
    place: Place,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    inst: InstId,
    /// The entry's time before this walk claimed it.
    checked: Time,
    next_input: u32,
    outdated: bool,
}

#[derive(Debug, Default)]
pub(super) struct Cache {
    slots: Table<InstId, Slot>,
    facts: Vec<Fact>,
    log: Vec<(InstId, Slot)>,
    stack: Vec<Frame>,
    now: Time,
    /// When the newest condition in force was learnt.
    newest: Time,
    /// Entries from before this time do not count.
    floor: Time,
    /// How many more steps the long walks of this function may take.
    fuel: usize,
    nesting: u32,
}

/// A walk may always go this far; beyond it, it burns fuel.
const FREE_DEPTH: usize = 3;
/// Fuel per instruction, and for any function however small.
const FUEL_PER_INST: usize = 16;
const BASE_FUEL: usize = 20_000;
/// How often a transfer function may start a walk within a walk.
const MAX_NESTING: u32 = 4;

impl Cache {
    pub(super) fn reset(&mut self, len: usize) {
        self.slots.reset(len, Slot::default());
        self.facts.clear();
        self.facts.push(Fact::Unknown);
        self.log.clear();
        (self.now, self.newest, self.floor) = (1, 1, 1);
        self.refuel();
    }

    pub(super) fn refuel(&mut self) {
        self.fuel = BASE_FUEL + FUEL_PER_INST * self.slots.len();
    }

    pub(super) fn grow(&mut self, len: usize) {
        self.fuel += FUEL_PER_INST * len.saturating_sub(self.slots.len());
        self.slots.grow(len, Slot::default());
    }

    /// The entry as it stands: true, but perhaps not all that could be known.
    #[inline]
    pub(super) fn peek(&self, inst: InstId) -> &Fact {
        let slot = self.slots[inst];
        &self.facts[if slot.checked < self.floor { 0 } else { slot.fact as usize }]
    }

    #[inline]
    fn write(&mut self, inst: InstId, slot: Slot) {
        self.log.push((inst, std::mem::replace(&mut self.slots[inst], slot)));
    }

    #[inline]
    pub(super) fn set(&mut self, inst: InstId, fact: Fact) {
        let mut position = 0;
        if !fact.is_unknown() {
            position = self.facts.len() as u32;
            self.facts.push(fact);
        }
        let tested = self.is_tested(inst);
        self.write(inst, Slot { fact: position, checked: self.now, changed: self.now, tested });
    }

    /// As [`Self::set`], for a value that would make a condition in force poison if it were.
    pub(super) fn set_tested(&mut self, inst: InstId, fact: Fact) {
        self.set(inst, fact);
        self.slots[inst].tested = true;
    }

    #[inline]
    fn is_tested(&self, inst: InstId) -> bool {
        self.slots[inst].tested && self.slots[inst].checked >= self.floor
    }

    /// Notes that something new is about to be learnt, so that every entry is stale.
    #[inline]
    pub(super) fn tick(&mut self) {
        self.now += 1;
        self.newest = self.now;
    }

    /// Marks an entry fresh, so that a walk visits it once, even in a cycle.
    #[inline]
    fn claim(&mut self, inst: InstId) -> Frame {
        let slot = self.slots[inst];
        let outdated = slot.checked < self.floor;
        let fresh = if outdated {
            Slot { checked: self.now, changed: self.now, ..Slot::default() }
        } else {
            Slot { checked: self.now, ..slot }
        };
        self.write(inst, fresh);
        Frame { inst, checked: slot.checked, next_input: 0, outdated }
    }
}

impl Analysis<'_> {
    /// Takes `steps` from the budget that keeps the work on a function linear in its size.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        let fuel = &mut self.state.cache.fuel;
        fuel.checked_sub(steps).map(|left| *fuel = left).is_some()
    }

    /// Whether a condition in force has narrowed `value`, and so shows that it is not poison.
    /// Under a vector condition, that goes for the lanes where the condition holds.
    pub(crate) fn is_tested(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.state.cache.is_tested(inst))
    }

    pub(crate) fn open_scope(&self) -> Scope {
        let Cache { facts, log, newest, floor, .. } = &self.state.cache;
        let (relations, place) = (self.state.relations.len(), self.state.place);
        Scope {
            facts: facts.len(),
            log: log.len(),
            accesses: self.state.accesses.len(),
            relations,
            newest: *newest,
            floor: *floor,
            place,
        }
    }

    pub(crate) fn close_scope(&mut self, scope: Scope) {
        let cache = &mut self.state.cache;
        for (inst, slot) in cache.log.drain(scope.log..).rev() {
            cache.slots[inst] = slot;
        }
        cache.facts.truncate(scope.facts);
        (cache.newest, cache.floor) = (scope.newest, scope.floor);
        self.state.relations.truncate(scope.relations);
        for pointer in self.state.accesses.drain(scope.accesses..) {
            self.state.marks[pointer].accessed = false;
        }
        self.state.place = scope.place;
    }

    /// Runs `body`, and then forgets what it learnt.
    pub(crate) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.open_scope();
        let result = body(self);
        self.close_scope(scope);
        result
    }

    /// Sets aside every condition until the scope closes. A value that comes round a loop belongs
    /// to an earlier trip, of which they say nothing.
    pub(super) fn isolate(&mut self) {
        self.state.cache.tick();
        self.state.cache.floor = self.state.cache.now;
        self.state.place.first_relation = self.state.relations.len();
        self.state.place.isolated = true;
    }

    /// Runs `body` unless transfer functions are already nested deeply.
    #[inline]
    pub(super) fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.state.cache.nesting >= MAX_NESTING {
            return None;
        }
        self.state.cache.nesting += 1;
        let result = body(self);
        self.state.cache.nesting -= 1;
        Some(result)
    }

    /// Runs `body`, which looks at constants alone, as if nothing had called it.
    pub(super) fn unnested<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.state.cache.nesting);
        let result = body(self);
        self.state.cache.nesting = outer;
        result
    }

    /// All that is known of `inst` at the current place.
    #[inline]
    pub(super) fn fact(&mut self, inst: InstId) -> &Fact {
        if self.is_stale(inst) {
            self.nested(|this| this.refresh(inst));
        }
        self.state.cache.peek(inst)
    }

    #[inline]
    fn is_stale(&self, inst: InstId) -> bool {
        let cache = &self.state.cache;
        let checked = cache.slots[inst].checked;
        checked < cache.newest && (checked < cache.floor || !self.inputs(inst).is_empty())
    }

    /// Brings `root` up to date, and before it each stale value that it is computed from.
    fn refresh(&mut self, root: InstId) {
        let base = self.state.cache.stack.len();
        let mut frame = self.state.cache.claim(root);
        loop {
            let Some(&input) = self.inputs(frame.inst).get(frame.next_input as usize) else {
                self.recompute(frame);
                let stack = &mut self.state.cache.stack;
                let Some(parent) = (stack.len() > base).then(|| stack.pop()).flatten() else {
                    return;
                };
                frame = parent;
                continue;
            };
            if let Some(input) = input.as_inst() {
                if self.is_stale(input) {
                    let child = self.state.cache.claim(input);
                    if self.state.cache.stack.len() - base < FREE_DEPTH || self.spend(1) {
                        self.state.cache.stack.push(std::mem::replace(&mut frame, child));
                        continue;
                    }
                }
                frame.outdated |= self.state.cache.slots[input].changed > frame.checked;
            }
            frame.next_input += 1;
        }
    }

    fn recompute(&mut self, frame: Frame) {
        let inst = frame.inst;
        if self.state.place.in_trial_loop {
            self.state.marks[inst].speculated = true;
        }
        if frame.outdated || self.reads_relations(inst) {
            let fact = self.transfer(inst).meet(self.state.cache.peek(inst));
            if fact != *self.state.cache.peek(inst) {
                self.state.cache.set(inst, fact);
            }
        }
    }

    /// Whether a relation between its operands can sharpen `inst` when their own facts are the same.
    fn reads_relations(&self, inst: InstId) -> bool {
        let opcode = self.function[inst].opcode;
        (opcode.is_compare() || opcode == Opcode::Sub) && self.state.relations.len() > 0
    }

    /// Computes the fact about `inst` at its definition.
    pub(super) fn define(&mut self, inst: InstId) -> &Fact {
        let fact = self.transfer(inst);
        self.state.cache.set(inst, fact);
        self.state.cache.peek(inst)
    }

    /// Whatever is known of `value`, if it is an integer, a pointer or a float.
    pub(super) fn value_fact(&mut self, value: Value) -> Fact {
        let ty = self.type_of(value);
        if self.fact_width(ty).is_some() {
            self.int_facts(value).into()
        } else if self.types().float_format(ty).is_some() {
            self.float_facts(value).into()
        } else {
            Fact::Unknown
        }
    }
}
