//! The fact about each value at the current place, and the scopes that take facts back.
//!
//! A condition overwrites the entry of the value that it tests, and advances a clock. The entry of
//! any other value is then stale until [`Analysis::refresh`] has looked at what it is computed
//! from. Such writes are logged, so leaving a scope restores what held before it. What is known of
//! a value at its definition holds wherever it is used, so that is kept.

use super::facts::{Fact, FactId};
use super::{Analysis, Place, State};
use crate::ir::{InstId, Opcode, Table, Value};

/// A reading of the clock. Zero is before anything was computed.
type Time = u32;

/// When a fact that no condition can sharpen by way of an operand was checked.
const ALWAYS: Time = Time::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    fact: FactId,
    /// When the fact last took in everything known.
    checked: Time,
    changed: Time,
    /// A condition in force depends on the value, which is therefore not poison.
    tested: bool,
}

impl Slot {
    fn unchanging(fact: FactId) -> Self {
        Self { fact, checked: ALWAYS, ..Self::default() }
    }
}

/// What to restore on leaving a scope.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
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
    pub(super) fn peek(&self, inst: InstId) -> FactId {
        let slot = self.slots[inst];
        if slot.checked < self.floor { FactId::NOTHING } else { slot.fact }
    }

    #[inline]
    fn write(&mut self, inst: InstId, slot: Slot) {
        self.log.push((inst, std::mem::replace(&mut self.slots[inst], slot)));
    }

    #[inline]
    pub(super) fn set(&mut self, inst: InstId, fact: FactId) {
        let tested = self.is_tested(inst);
        self.write(inst, Slot { fact, checked: self.now, changed: self.now, tested });
    }

    /// As [`Self::set`], for a fact that holds wherever `inst` is defined.
    #[inline]
    fn set_for_good(&mut self, inst: InstId, fact: FactId, checked: Time) {
        match &mut self.slots[inst] {
            unwritten @ Slot { checked: 0, .. } => {
                *unwritten = Slot { fact, checked, changed: self.now, tested: false }
            }
            _ => self.set(inst, fact),
        }
    }

    /// Narrows a value that would make a condition in force poison if it were.
    #[inline]
    pub(super) fn narrow(&mut self, inst: InstId, fact: FactId) {
        self.tick();
        self.write(inst, Slot { fact, checked: self.now, changed: self.now, tested: true });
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

    #[inline]
    pub(crate) fn open_scope(&self) -> Scope {
        let Cache { log, newest, floor, .. } = &self.state.cache;
        let (relations, place) = (self.state.relations.len(), self.state.place);
        Scope {
            log: log.len(),
            accesses: self.state.accesses.len(),
            relations,
            newest: *newest,
            floor: *floor,
            place,
        }
    }

    #[inline]
    pub(crate) fn close_scope(&mut self, scope: Scope) {
        let State { cache, relations, accesses, marks, place, .. } = &mut *self.state;
        for &(inst, slot) in cache.log.iter().skip(scope.log).rev() {
            cache.slots[inst] = slot;
        }
        cache.log.truncate(scope.log);
        (cache.newest, cache.floor) = (scope.newest, scope.floor);
        if relations.len() > scope.relations {
            relations.truncate(scope.relations);
        }
        for &pointer in accesses.iter().skip(scope.accesses) {
            marks[pointer].accessed = false;
        }
        accesses.truncate(scope.accesses);
        *place = scope.place;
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
    #[inline(always)]
    pub(super) fn fact(&mut self, inst: InstId) -> FactId {
        let cache = &self.state.cache;
        let slot = &cache.slots[inst];
        if slot.checked >= cache.newest { slot.fact } else { self.older_fact(inst) }
    }

    fn older_fact(&mut self, inst: InstId) -> FactId {
        if self.needs_refresh(inst) {
            self.nested(|this| this.refresh(inst));
        }
        self.state.cache.peek(inst)
    }

    /// Whether the entry may lack something. That of a value with no inputs is filled in at once.
    #[inline(always)]
    fn needs_refresh(&mut self, inst: InstId) -> bool {
        let cache = &self.state.cache;
        let checked = cache.slots[inst].checked;
        if checked >= cache.newest {
            return false;
        }
        if checked >= cache.floor {
            return !self.inputs(inst).is_empty();
        }
        let Some(fact) = (checked == 0).then(|| self.declared_fact(inst)).flatten() else {
            return true;
        };
        self.state.cache.slots[inst] = Slot::unchanging(fact);
        false
    }

    /// Brings `root` up to date, and before it each stale value that it is computed from.
    fn refresh(&mut self, root: InstId) {
        let base = self.state.cache.stack.len();
        let (mut frame, mut inputs) = (self.state.cache.claim(root), self.inputs(root));
        loop {
            let Some(&input) = inputs.get(frame.next_input as usize) else {
                self.recompute(frame);
                let stack = &mut self.state.cache.stack;
                let Some(parent) = (stack.len() > base).then(|| stack.pop()).flatten() else {
                    return;
                };
                (frame, inputs) = (parent, self.inputs(parent.inst));
                continue;
            };
            if let Some(input) = input.as_inst() {
                if self.needs_refresh(input) {
                    let child = self.state.cache.claim(input);
                    if self.state.cache.stack.len() - base < FREE_DEPTH || self.spend(1) {
                        self.state.cache.stack.push(std::mem::replace(&mut frame, child));
                        inputs = self.inputs(input);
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
            let (computed, old) = (self.transfer(inst), self.state.cache.peek(inst));
            let fact = self.state.facts.meet(old, computed);
            if fact != old {
                self.state.cache.set(inst, fact);
            }
        }
    }

    /// Whether a relation between its operands can sharpen `inst` when their own facts are the same.
    fn reads_relations(&self, inst: InstId) -> bool {
        let opcode = self.function[inst].opcode;
        (opcode.is_compare() || opcode == Opcode::Sub) && self.state.relations.len() > 0
    }

    /// As [`Self::define`], for an `inst` of which only its type is known.
    #[inline]
    pub(crate) fn note_opaque(&mut self, inst: InstId) {
        if self.is_ever_read(inst) && self.state.cache.slots[inst].checked == 0 {
            let fact = self.unknown_fact(inst.into());
            self.state.cache.slots[inst] = Slot::unchanging(fact);
        }
    }

    /// Computes the fact about `inst` at its definition.
    #[inline(always)]
    pub(super) fn define(&mut self, inst: InstId) -> FactId {
        let fact = self.transfer(inst);
        let is_final = self.function[inst].opcode == Opcode::Phi && self.state.marks[inst].settled;
        let cache = &mut self.state.cache;
        cache.set_for_good(inst, fact, if is_final { ALWAYS } else { cache.now });
        fact
    }

    /// Whatever is known of `value`, if it is an integer, a pointer or a float.
    #[inline(always)]
    pub(super) fn any_fact(&mut self, value: Value) -> FactId {
        let ty = self.type_of(value);
        if self.fact_width(ty).is_some() {
            return self.int_fact(value);
        }
        let float = self.types().float_format(ty).map(|_| self.float_facts(value));
        self.state.facts.of(float.map_or(Fact::Unknown, Fact::from))
    }

    /// As [`Self::fact`], spelled out.
    pub(super) fn spelled_fact(&mut self, inst: InstId) -> &Fact {
        let fact = self.fact(inst);
        self.state.facts.get(fact)
    }

    /// As [`Self::any_fact`], spelled out.
    pub(super) fn value_fact(&mut self, value: Value) -> Fact {
        let fact = self.any_fact(value);
        if self.state.facts.is_unknown(fact) {
            Fact::Unknown
        } else {
            self.state.facts.get(fact).clone()
        }
    }
}
