//! The fact about each value at the current place, and the scopes that take facts back.
//!
//! A condition overwrites the entry of the value that it tests, and advances a clock. The entry of
//! any other value is then stale until [`refresh`] has looked at what it is computed
//! from. Such writes are logged, so leaving a scope restores what held before it. What is known of
//! a value at its definition holds wherever it is used, so that is kept.

use super::float::float_facts;
use super::table::{Fact, FactId};
use super::transfer::{declared_fact, inputs_of, transfer};
use super::values::{int_fact, unknown_fact};
use crate::analysis::context::Context;
use crate::analysis::readers;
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

/// What [`Cache::roll_back`] restores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checkpoint {
    log: usize,
    newest: Time,
    floor: Time,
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
pub(crate) struct Cache {
    slots: Table<InstId, Slot>,
    log: Vec<(InstId, Slot)>,
    stack: Vec<Frame>,
    now: Time,
    /// When the newest condition in force was learnt.
    newest: Time,
    /// Entries from before this time do not count.
    floor: Time,
}

/// A refresh may always go this far; beyond it, it is charged to the budget.
const FREE_DEPTH: usize = 3;

impl Cache {
    pub(crate) fn reset(&mut self, len: usize) {
        self.slots.reset(len, Slot::default());
        self.log.clear();
        (self.now, self.newest, self.floor) = (1, 1, 1);
    }

    #[inline]
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { log: self.log.len(), newest: self.newest, floor: self.floor }
    }

    #[inline]
    pub(crate) fn roll_back(&mut self, to: Checkpoint) {
        for &(inst, slot) in self.log.iter().skip(to.log).rev() {
            self.slots[inst] = slot;
        }
        self.log.truncate(to.log);
        (self.newest, self.floor) = (to.newest, to.floor);
    }

    /// The values that conditions have narrowed since `start`, with their facts.
    pub(crate) fn tested_since(&self, start: Checkpoint) -> impl Iterator<Item = (InstId, FactId)> {
        let written = self.log[start.log..].iter().map(|entry| entry.0);
        written.filter(|&inst| self.is_tested(inst)).map(|inst| (inst, self.slots[inst].fact))
    }

    /// The `i1` values that conditions have decided, newest first, among the last `limit` writes.
    pub(crate) fn decided_conditions(&self, limit: usize) -> impl Iterator<Item = (InstId, bool)> {
        let written = self.log.iter().rev().take(limit).map(|entry| entry.0);
        let tested = written.filter(|&inst| self.is_tested(inst));
        tested.filter_map(|inst| Some((inst, self.slots[inst].fact.truth()?)))
    }

    /// Makes every entry so far count for nothing, until it is rolled back.
    pub(crate) fn set_aside(&mut self) {
        self.tick();
        self.floor = self.now;
    }

    pub(crate) fn grow(&mut self, len: usize) {
        self.slots.grow(len, Slot::default());
    }

    /// The entry as it stands: true, but perhaps not all that could be known.
    #[inline]
    pub(crate) fn peek(&self, inst: InstId) -> FactId {
        let slot = self.slots[inst];
        if slot.checked < self.floor { FactId::NOTHING } else { slot.fact }
    }

    #[inline]
    fn write(&mut self, inst: InstId, slot: Slot) {
        self.log.push((inst, std::mem::replace(&mut self.slots[inst], slot)));
    }

    #[inline]
    pub(crate) fn set(&mut self, inst: InstId, fact: FactId) {
        let tested = self.is_tested(inst);
        self.write(inst, Slot { fact, checked: self.now, changed: self.now, tested });
    }

    /// Empties the entry, until it is rolled back.
    pub(crate) fn forget(&mut self, inst: InstId) {
        self.write(inst, Slot::default());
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
    pub(crate) fn narrow(&mut self, inst: InstId, fact: FactId) {
        self.tick();
        self.write(inst, Slot { fact, checked: self.now, changed: self.now, tested: true });
    }

    #[inline]
    fn is_tested(&self, inst: InstId) -> bool {
        self.slots[inst].tested && self.slots[inst].checked >= self.floor
    }

    /// Notes that something new is about to be learnt, so that every entry is stale.
    #[inline]
    pub(crate) fn tick(&mut self) {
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

/// Whether a condition in force has narrowed `value`, and so shows that it is not poison.
/// Under a vector condition, that goes for the lanes where the condition holds.
pub(crate) fn is_tested(cx: &Context<'_>, value: Value) -> bool {
    value.as_inst().is_some_and(|inst| cx.state.cache.is_tested(inst))
}

/// All that is known of `inst` at the current place.
#[inline(always)]
pub(crate) fn inst_fact(cx: &mut Context<'_>, inst: InstId) -> FactId {
    let cache = &cx.state.cache;
    let slot = &cache.slots[inst];
    if slot.checked >= cache.newest { slot.fact } else { older_fact(cx, inst) }
}

fn older_fact(cx: &mut Context<'_>, inst: InstId) -> FactId {
    if needs_refresh(cx, inst) {
        cx.nested(|cx| refresh(cx, inst));
    }
    cx.state.cache.peek(inst)
}

/// Whether the entry may lack something. That of a value with no inputs is filled in at once.
#[inline(always)]
fn needs_refresh(cx: &mut Context<'_>, inst: InstId) -> bool {
    let cache = &cx.state.cache;
    let checked = cache.slots[inst].checked;
    if checked >= cache.newest {
        return false;
    }
    if checked >= cache.floor {
        return !inputs_of(cx, inst).is_empty();
    }
    if checked != 0 {
        return !keep_invariant(cx, inst);
    }
    let Some(fact) = declared_fact(cx, inst) else { return true };
    cx.state.cache.slots[inst] = Slot::unchanging(fact);
    false
}

/// Has an entry that was set aside count again, if its value is the same on each trip round the loop.
fn keep_invariant(cx: &mut Context<'_>, inst: InstId) -> bool {
    let is_outside = |header| cx.flow().is_available_in(cx.function, inst.into(), header);
    let is_invariant = cx.state.place.outside_of.is_some_and(is_outside);
    if is_invariant {
        let cache = &mut cx.state.cache;
        cache.write(inst, Slot { checked: cache.now, changed: cache.now, ..cache.slots[inst] });
    }
    is_invariant
}

/// Brings `root` up to date, and before it each stale value that it is computed from.
fn refresh(cx: &mut Context<'_>, root: InstId) {
    let base = cx.state.cache.stack.len();
    let (mut frame, mut inputs) = (cx.state.cache.claim(root), inputs_of(cx, root));
    loop {
        let Some(&input) = inputs.get(frame.next_input as usize) else {
            recompute(cx, frame);
            let stack = &mut cx.state.cache.stack;
            let Some(parent) = (stack.len() > base).then(|| stack.pop()).flatten() else {
                return;
            };
            (frame, inputs) = (parent, inputs_of(cx, parent.inst));
            continue;
        };
        if let Some(input) = input.as_inst() {
            if needs_refresh(cx, input) {
                let child = cx.state.cache.claim(input);
                if cx.state.cache.stack.len() - base < FREE_DEPTH || cx.spend(1) {
                    cx.state.cache.stack.push(std::mem::replace(&mut frame, child));
                    inputs = inputs_of(cx, input);
                    continue;
                }
            }
            frame.outdated |= cx.state.cache.slots[input].changed > frame.checked;
            if is_lost_through(cx, frame, input) {
                (frame.outdated, inputs) = (false, &[]);
            }
        }
        frame.next_input += 1;
    }
}

/// Whether the frame is that of a phi, of which nothing can be known since nothing is of `input`. Its
/// other incoming values are then not worth following, which in a loop would lead through all of it.
#[inline(always)]
fn is_lost_through(cx: &Context<'_>, frame: Frame, input: InstId) -> bool {
    matches!(cx.function[frame.inst].opcode, Opcode::Phi)
        && cx.state.facts.is_unknown(cx.state.cache.peek(input))
        && !cx.state.accesses.contains(input)
        && cx.flow().is_reachable(cx.function.blocks_of(frame.inst)[frame.next_input as usize])
}

fn recompute(cx: &mut Context<'_>, frame: Frame) {
    let inst = frame.inst;
    if cx.state.place.in_trial_loop {
        cx.state.loops.note_speculation(inst);
    }
    if frame.outdated || reads_relations(cx, inst) {
        let (computed, old) = (transfer(cx, inst), cx.state.cache.peek(inst));
        let fact = cx.state.facts.meet(old, computed);
        if fact != old {
            cx.state.cache.set(inst, fact);
        }
    }
}

/// Whether a relation between its operands can sharpen `inst` when their own facts are the same.
fn reads_relations(cx: &Context<'_>, inst: InstId) -> bool {
    let opcode = cx.function[inst].opcode;
    (opcode.is_compare() || opcode == Opcode::Sub) && cx.state.relations.len() > 0
}

/// As [`define`], for an `inst` of which only its type is known.
#[inline]
pub(crate) fn note_opaque(cx: &mut Context<'_>, inst: InstId) {
    if readers::is_ever_read(cx, inst) && cx.state.cache.slots[inst].checked == 0 {
        let fact = unknown_fact(cx, inst.into());
        cx.state.cache.slots[inst] = Slot::unchanging(fact);
    }
}

/// Computes the fact about `inst` at its definition.
#[inline(always)]
pub(crate) fn define(cx: &mut Context<'_>, inst: InstId) -> FactId {
    let fact = transfer(cx, inst);
    let is_final = cx.function[inst].opcode == Opcode::Phi && cx.state.phis.is_settled(inst);
    let cache = &mut cx.state.cache;
    cache.set_for_good(inst, fact, if is_final { ALWAYS } else { cache.now });
    fact
}

/// Whatever is known of `value`, if it is an integer, a pointer or a float.
#[inline(always)]
pub(crate) fn any_fact(cx: &mut Context<'_>, value: Value) -> FactId {
    let ty = cx.type_of(value);
    if cx.fact_width(ty).is_some() {
        return int_fact(cx, value);
    }
    let float = cx.types().float_format(ty).map(|_| float_facts(cx, value));
    cx.state.facts.of(float.map_or(Fact::Unknown, Fact::from))
}

/// As [`inst_fact`], spelled out.
pub(super) fn spelled_fact<'c>(cx: &'c mut Context<'_>, inst: InstId) -> &'c Fact {
    let fact = inst_fact(cx, inst);
    cx.state.facts.get(fact)
}

/// As [`any_fact`], spelled out.
pub(super) fn value_fact(cx: &mut Context<'_>, value: Value) -> Fact {
    let fact = any_fact(cx, value);
    if cx.state.facts.is_unknown(fact) { Fact::Unknown } else { cx.state.facts.get(fact).clone() }
}
