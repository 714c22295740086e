//! Runs one function along one path, with its memory modelled.

use foldhash::{HashMap, HashSet};
use irfold::{Block, Function, Instruction, Intrinsic, Opcode, TypeKind};

use super::bytes::Byte;
use super::contents::{Contents, Reach, Slot, is_overaligned, private_address};
use super::encoder::{is_pure, uses};
use super::escape::{
    is_lifetime_marker, is_plain_access, private_slots, transfer_length, unborn_slots,
};
use super::interface::Interface;
use super::public::Public;
use super::run::{Run, Walk};
use super::trail::Decisions;
use super::types;
use crate::model::{
    Encoded, Lane, Machine, Object, Pointer, Scalar, Side, Unsupported, Value, parts, unsupported,
};
use crate::smt::Term;

/// A path is given up when the old code would enter one block more often than this.
pub(super) const LOOP_BOUND: u32 = 3;
/// A turn in which no new condition was decided makes no new paths, so only this bounds those.
const MAX_TURNS: u32 = 130;

/// A function, with what all its paths need to know of it.
pub(super) struct Subject<'m> {
    function: Function<'m>,
    private: HashSet<Instruction<'m>>,
    unborn: HashSet<Instruction<'m>>,
    // What its attributes and metadata say that the model does not read. These only bear on counterexamples.
    has_alias_facts: bool,
    hides_memory_from_calls: bool,
    has_dying_arguments: bool,
}

impl<'m> Subject<'m> {
    pub(super) fn new(function: Function<'m>) -> Encoded<Self> {
        if function.instructions().any(|call| Interface::of(call).has("returns_twice")) {
            return unsupported("a call that returns twice");
        }
        let text = function.text();
        let says = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let hides_memory_from_calls = says(&["noalias", "byval", "!invariant", "readonly"]);
        Ok(Self {
            function,
            private: private_slots(function),
            unborn: unborn_slots(function),
            has_alias_facts: hides_memory_from_calls || says(&["!tbaa"]),
            hides_memory_from_calls,
            has_dying_arguments: says(&["byval", "dead_on_return"]),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// It returns, or an event does not come back.
    Leaves,
    /// Nothing is defined after the last event.
    Undefined,
    PastBound,
}

/// What one function does on one path.
pub(super) struct Trace<'t> {
    pub(super) run: Run<'t>,
    pub(super) end: End,
    /// Whether control gets to that end, and no event has kept it from doing so.
    pub(super) gets_to_end: Term<'t>,
    /// One before each event, and then the last.
    pub(super) epochs: Vec<Epoch<'t>>,
    pub(super) hazards: Vec<Hazard<'t>>,
    pub(super) slots: Vec<Slot<'t>>,
    /// Whether two slots that are not private have one size and alignment.
    pub(super) has_twin_slots: bool,
    /// The objects that the function makes, and constants.
    pub(super) closed: Vec<Object<'t>>,
    pub(super) has_alias_facts: bool,
    /// Whether the caller cannot see what is written through some argument.
    pub(super) has_dying_arguments: bool,
    /// The poison flags of the conditions that it branched on, each with the number of events before.
    tested: HashMap<Term<'t>, usize>,
}

/// The time from the entry or an event to the next event or the end.
pub(super) struct Epoch<'t> {
    /// That of the code that ran before it.
    pub(super) reach: Reach<'t>,
    /// As it ends.
    pub(super) memory: Public<'t>,
    /// The keys of the slots that are dead as it ends.
    pub(super) dead_slots: Vec<String>,
}

/// An instruction has undefined behaviour if `condition` holds and it is `reached`.
pub(super) struct Hazard<'t> {
    pub(super) condition: Term<'t>,
    pub(super) reached: Term<'t>,
    pub(super) events_before: usize,
}

struct Tracer<'a, 'd, 'm, 't> {
    walk: Walk<'a, 'm, 't>,
    subject: &'a Subject<'m>,
    decisions: &'a mut Decisions<'d, 't>,
    /// The old code's trace, if this is the new code.
    source: Option<&'a Trace<'t>>,
    contents: Contents<'t>,
    epochs: Vec<Epoch<'t>>,
    hazards: Vec<Hazard<'t>>,
    has_twin_slots: bool,
    /// The slots that an opaque call has been given.
    given: Vec<Object<'t>>,
    tested: HashMap<Term<'t>, usize>,
    /// The operands of the freezes so far.
    frozen: Vec<Vec<Term<'t>>>,
}

impl<'t> Trace<'t> {
    /// Traces the old code, or with its trace as `source` the new code.
    pub(super) fn of(
        machine: &mut Machine<'t>,
        subject: &Subject<'_>,
        decisions: &mut Decisions<'_, 't>,
        source: Option<&Self>,
    ) -> Encoded<Self> {
        let side = if source.is_some() { Side::Target } else { Side::Source };
        machine.reached = machine.terms.bool(true);
        let mut tracer = Tracer {
            walk: Walk::start(machine, subject.function, side)?,
            subject,
            decisions,
            source,
            contents: Contents::default(),
            epochs: Vec::new(),
            hazards: Vec::new(),
            has_twin_slots: false,
            given: Vec::new(),
            tested: HashMap::default(),
            frozen: Vec::new(),
        };
        tracer.contents.has_alias_facts = subject.has_alias_facts;
        tracer.contents.reach.is_wide = true;
        let params = subject.function.params();
        let lanes = params.iter().flat_map(|param| &tracer.walk.values[param]);
        let objects = lanes.filter_map(|&lane| Some(Pointer::of(lane)?.object));
        tracer.contents.arguments = objects.collect();
        tracer.hazard(tracer.walk.run.ub);

        let end = tracer.follow()?;
        tracer.end_epoch();
        let Tracer { walk, contents, epochs, hazards, has_twin_slots, tested, .. } = tracer;
        Ok(Self {
            gets_to_end: walk.point.reached,
            closed: walk.encoder.closed_objects(),
            run: walk.finish()?,
            slots: contents.slots,
            has_alias_facts: contents.has_alias_facts,
            has_dying_arguments: subject.has_dying_arguments,
            end,
            epochs,
            hazards,
            has_twin_slots,
            tested,
        })
    }

    /// The names of the slots that are not private.
    pub(super) fn slot_keys(&self) -> HashSet<&str> {
        self.slots.iter().filter_map(|slot| slot.key.as_deref()).collect()
    }
}

/// How often a path has entered one block.
#[derive(Default)]
struct Visits {
    all: u32,
    /// Those that came after a decision that the last did not.
    deciding: u32,
    /// How many decisions came before the last.
    decisions: Option<usize>,
}

impl<'m, 't> Tracer<'_, '_, 'm, 't> {
    fn follow(&mut self) -> Encoded<End> {
        let (mut block, mut visits) = (self.subject.function.entry(), HashMap::default());
        let excused_after = (self.source.filter(|source| source.end != End::Leaves))
            .map(|source| source.run.events.len());
        let mut has_unwound = false;
        // The new code may have merged the blocks of two turns.
        let slack = if self.source.is_some() { 2 } else { 1 };
        loop {
            let own: &mut Visits = visits.entry(block).or_default();
            let decisions = Some(self.decisions.count());
            own.all += 1;
            own.deciding +=
                u32::from(std::mem::replace(&mut own.decisions, decisions) != decisions);
            if own.deciding > slack * LOOP_BOUND || own.all > slack * MAX_TURNS {
                return Ok(End::PastBound);
            }
            let mut next = None;
            for instruction in block.instructions().filter(|own| own.opcode() != Opcode::Phi) {
                let (reached, events_before) =
                    (self.walk.point.reached, self.walk.run.events.len());
                // The old code's last event may have unwound, which excuses nothing.
                let is_pad = matches!(
                    instruction.opcode(),
                    Opcode::LandingPad | Opcode::CatchSwitch | Opcode::CleanupPad
                );
                has_unwound |= is_pad && Some(events_before) == excused_after;
                if Some(events_before) == excused_after && !has_unwound {
                    return Ok(End::Undefined);
                }
                self.walk.encoder.machine.reached = reached;
                let writes_before = self.contents.public.writes.len();
                match instruction.opcode() {
                    Opcode::Br | Opcode::Switch => next = Some(self.branch(instruction)?),
                    _ => {
                        self.walk.edges.clear();
                        let value = self.instruction(instruction)?;
                        self.walk.values.insert(instruction.into(), value);
                    }
                }
                let condition = self.walk.encoder.machine.take_ub();
                self.hazards.push(Hazard { condition, reached, events_before });
                self.take_in_writes(writes_before);
                if self.walk.run.events.len() > events_before {
                    self.end_epoch();
                }
                if instruction.opcode() == Opcode::Unreachable {
                    return Ok(End::Undefined);
                }
            }
            let next = if next.is_some() { next } else { self.successor_after_event(block)? };
            let Some(next) = next else { return Ok(End::Leaves) };
            self.enter(block, next)?;
            block = next;
        }
    }

    /// Adds undefined behaviour as a hazard of its own, which the other side can meet by itself.
    fn hazard(&mut self, condition: Term<'t>) {
        let (reached, events_before) = (self.walk.point.reached, self.walk.run.events.len());
        self.hazards.push(Hazard { condition, reached, events_before });
    }

    /// A call that only reads is a function of one term for memory, which so must change with each write.
    fn take_in_writes(&mut self, from: usize) {
        let version = &mut self.walk.point.memory;
        for write in &self.contents.public.writes[from..] {
            let args = [write.parts(), vec![*version]].concat();
            *version = version.terms.apply("memory after a write", &args, version.width());
        }
    }

    /// Starts afresh with public memory, which the last event may have changed.
    fn end_epoch(&mut self) {
        let Contents { public, reach, slots, .. } = &mut self.contents;
        let mut next_reach = Reach::default();
        if let Some(call) = self.walk.run.events.last().filter(|event| event.is_opaque) {
            let passed = call.args.iter().filter_map(|&lane| Some(Pointer::of(lane)?.object));
            self.given.extend(passed.filter(|&own| slots.iter().any(|slot| slot.object == own)));
            let is_wide = !self.subject.hides_memory_from_calls;
            next_reach = Reach { is_wide, slots: self.given.clone() };
        }
        let next = Public { epoch: public.epoch + 1, writes: Vec::new() };
        let dead = slots.iter().filter(|slot| !slot.is_alive);
        self.epochs.push(Epoch {
            reach: std::mem::replace(reach, next_reach),
            memory: std::mem::replace(public, next),
            dead_slots: dead.filter_map(|slot| slot.key.clone()).collect(),
        });
    }

    fn decide(&mut self, condition: Term<'t>) -> Encoded<bool> {
        // The old code may choose as suits the proof, and would choose to leave this path.
        if self.walk.encoder.machine.source_chooses(condition) {
            return unsupported("a branch on undef, in a function with memory or a loop,");
        }
        Ok(self.decisions.decide(condition, self.source.is_some()))
    }

    fn branch(&mut self, terminator: Instruction<'m>) -> Encoded<Block<'m>> {
        let successors = terminator.block().successors();
        let Some(&tested) = terminator.operands().first() else { return Ok(successors[0]) };
        let value = self.walk.sample(tested)?;
        self.tested.entry(value[0].poison).or_insert(self.walk.run.events.len());
        let taken = self.walk.encoder.branch(terminator, &value)?;
        for (&successor, &taken) in successors.iter().zip(&taken).skip(1) {
            if self.decide(taken)? {
                return Ok(successor);
            }
        }
        Ok(successors[0])
    }

    /// Where an `invoke` or its like, which ends `block`, goes on to.
    fn successor_after_event(&mut self, block: Block<'m>) -> Encoded<Option<Block<'m>>> {
        for successor in block.successors() {
            let Some(&point) = self.walk.edges.get(&(block, successor)) else {
                return unsupported("this terminator");
            };
            if self.decide(point.reached)? {
                self.walk.point = point;
                return Ok(Some(successor));
            }
        }
        Ok(None)
    }

    /// Sets the phis of `block`, all at once.
    fn enter(&mut self, from: Block<'m>, block: Block<'m>) -> Encoded<()> {
        let mut values = Vec::new();
        for phi in block.instructions().take_while(|phi| phi.opcode() == Opcode::Phi) {
            let Some(&(value, _)) = phi.incoming().iter().find(|way| way.1 == from) else {
                return Err(Unsupported("a phi has no value".into()));
            };
            let value = self.walk.sample(value)?;
            self.walk.encoder.machine.at(parts(&value));
            values.push((irfold::Value::from(phi), self.walk.encoder.fast_math(phi, value)));
        }
        self.walk.values.extend(values);
        Ok(())
    }

    fn args(&mut self, instruction: Instruction<'m>) -> Encoded<Vec<Value<'t>>> {
        uses(instruction).into_iter().map(|operand| self.walk.sample(operand)).collect()
    }

    fn instruction(&mut self, instruction: Instruction<'m>) -> Encoded<Value<'t>> {
        if is_pure(instruction) {
            return self.pure(instruction);
        } else if instruction.opcode() == Opcode::Alloca {
            return self.alloca(instruction);
        } else if is_plain_access(instruction) {
            return self.access(instruction);
        } else if let Some(length) = transfer_length(instruction) {
            self.transfer(instruction, length)?;
        } else if is_lifetime_marker(instruction) {
            let args = self.args(instruction)?.concat();
            // On poison, a marker does nothing.
            let slot = args.last().copied().filter(|lane| !lane.poison.is_true());
            let slot = slot.and_then(Pointer::of);
            let is_start = instruction.opcode() == Opcode::Intrinsic(Intrinsic::LifetimeStart);
            slot.map_or(Ok(()), |slot| self.contents.mark(slot, is_start))?;
        } else {
            return self.walk.instruction(instruction);
        }
        Ok(Vec::new())
    }

    fn pure(&mut self, instruction: Instruction<'m>) -> Encoded<Value<'t>> {
        let (opcode, mut args) = (instruction.opcode(), self.args(instruction)?);
        // A select that stands for a branch of the old code then gives the very term that the branch did.
        if let (Opcode::Select, Some(source), [condition]) = (opcode, self.source, &mut args[0][..])
            && let Some(holds) = self.decisions.known(condition.bits)
        {
            condition.bits = condition.bits.like(holds.into());
            // By now the old code has had undefined behaviour, if the condition is poison.
            let events = self.walk.run.events.len();
            if source.tested.get(&condition.poison).is_some_and(|&before| before <= events) {
                condition.poison = condition.poison.like(0);
            }
        }
        let operands = parts(&args.concat());
        let mut earlier = 0;
        if opcode == Opcode::Freeze {
            earlier = self.frozen.iter().filter(|&other| *other == operands).count();
            self.frozen.push(operands.clone());
        }
        self.walk.encoder.machine.at((opcode, operands, earlier));
        self.walk.encoder.pure(instruction, &args)
    }

    fn alloca(&mut self, alloca: Instruction<'m>) -> Encoded<Value<'t>> {
        let encoder = &mut self.walk.encoder;
        let (Some(size), Scalar::Pointer(ty)) =
            (types::alloca_size(alloca), encoder.lanes(alloca.ty())?[0])
        else {
            return unsupported("an alloca of no fixed size");
        };
        // With none stated it is the type's preferred alignment, which this is taken to cover. Too
        // little would make good accesses undefined, and so excuse anything.
        let preferred = || {
            let least = alloca.source_type().and_then(|ty| ty.align()).unwrap_or(1);
            size.min(64).next_power_of_two().max(least)
        };
        let align = alloca.align().unwrap_or_else(preferred);
        let (pointer, key) = if self.subject.private.contains(&alloca) {
            (self.contents.allocate(encoder.machine.terms, ty, size, align)?, None)
        } else {
            let class = format!("slot of {size} at {align}, ");
            let keys = self.contents.slots.iter().filter_map(|slot| slot.key.as_ref());
            let earlier = keys.filter(|key| key.starts_with(&class)).count();
            let key = format!("{class}{earlier}");
            self.has_twin_slots |= earlier > 0;
            // Few pointers can be into it.
            self.contents.has_alias_facts = true;
            (Self::pointer(alloca.into(), encoder.alloca(&key, alloca)?[0])?, Some(key))
        };
        self.contents.add_slot(pointer.object, key);
        if self.subject.unborn.contains(&alloca) {
            self.contents.mark(pointer, false)?;
        }
        Ok(vec![pointer.lane()])
    }

    /// The pointer in `lane`, which is the value of `operand`.
    fn pointer(operand: irfold::Value<'m>, lane: Lane<'t>) -> Encoded<Pointer<'t>> {
        let is_flat = matches!(operand.ty().kind(), TypeKind::Pointer { address_space: 0, .. });
        let pointer = Pointer::of(lane).filter(|&own| is_flat || private_address(own).is_some());
        pointer.map_or_else(|| unsupported("memory in another address space"), Ok)
    }

    /// The pointer in `lane`, through which `instruction` accesses memory as its operand `index`.
    fn accessed(
        &mut self,
        instruction: Instruction<'m>,
        index: usize,
        lane: Lane<'t>,
    ) -> Encoded<Pointer<'t>> {
        let pointer = Self::pointer(instruction.operands()[index], lane)?;
        let align = match instruction.opcode() {
            Opcode::Load => types::access_align(instruction, instruction.ty()),
            Opcode::Store => types::access_align(instruction, instruction.operands()[0].ty()),
            _ => instruction.argument_attributes(index).align(),
        };
        let terms = self.walk.encoder.machine.terms;
        self.walk.encoder.machine.ub |= terms.bool(is_overaligned(pointer, align));
        let epoch = terms.int(32, self.contents.public.epoch as u128);
        let is_freed = self.walk.encoder.is_freed(pointer, epoch);
        self.hazard(is_freed);
        Ok(pointer)
    }

    fn access(&mut self, instruction: Instruction<'m>) -> Encoded<Value<'t>> {
        let args = self.args(instruction)?;
        let args = self.walk.encoder.execute(instruction, &args)?;
        if instruction.opcode() == Opcode::Store {
            let bytes = self.walk.encoder.disassemble(&args[0], instruction.operands()[0].ty())?;
            let pointer = self.accessed(instruction, 1, args[1][0])?;
            self.write(pointer, bytes)?;
            return Ok(Vec::new());
        }
        let (result, ty) = (irfold::Value::from(instruction), instruction.ty());
        let value = match self.walk.encoder.load_constant(instruction, args[0][0]) {
            Some(value) => value,
            None => {
                let pointer = self.accessed(instruction, 0, args[0][0])?;
                let encoder = &mut self.walk.encoder;
                let size = encoder.size_in_memory(ty)?;
                let bytes = self.contents.read(encoder, pointer, size)?;
                let value = encoder.assemble(&bytes, ty)?;
                if private_address(pointer).is_none() {
                    encoder.machine.show(format!("%{}", result.name().unwrap_or("?")), &value);
                }
                value
            }
        };
        self.walk.encoder.loaded(&result.attributes(), value)
    }

    /// A `memcpy`, `memmove` or `memset` of `length` bytes.
    fn transfer(&mut self, call: Instruction<'m>, length: u64) -> Encoded<()> {
        let args = self.args(call)?;
        let args = self.walk.encoder.arguments(call, &args)?;
        if length == 0 {
            return Ok(());
        }
        let mut accessed = |index: usize| {
            let lane = self.walk.encoder.machine.well_defined(&args[index])?[0];
            let pointer = self.accessed(call, index, lane)?;
            self.walk.encoder.machine.ub |= !pointer.is_dereferenceable(length);
            Ok(pointer)
        };
        let to = accessed(0)?;
        if call.opcode() == Opcode::Intrinsic(Intrinsic::MemSet) {
            return self.write(to, vec![Some(Byte::Of(args[1][0], 0)); length as usize]);
        }
        let from = accessed(1)?;
        let encoder = &mut self.walk.encoder;
        if call.opcode() == Opcode::Intrinsic(Intrinsic::MemCpy)
            && from.ty == to.ty
            && private_address(from).is_some() == private_address(to).is_some()
        {
            let (gap, length) = (to.address - from.address, to.address.like(length.into()));
            encoder.machine.ub |= !gap.is(0) & (gap.ult(length) | (-gap).ult(length));
        }
        let mut bytes = Vec::new();
        for offset in 0..length {
            match encoder.constant_byte(from, offset) {
                Some(byte) => bytes.push(Some(byte)),
                None => break,
            }
        }
        if bytes.len() < length as usize {
            bytes = self.contents.read(encoder, from, length)?;
        }
        // LLVM's own passes copy bytes as numbers, which spreads poison and loses a pointer's object.
        encoder.doubt("bytes that are copied with no type");
        self.write(to, bytes)
    }

    fn write(&mut self, pointer: Pointer<'t>, bytes: Vec<Option<Byte<'t>>>) -> Encoded<()> {
        let deaths: Vec<_> = self.contents.deaths(&self.walk.encoder, pointer).collect();
        deaths.into_iter().for_each(|is_dead| self.hazard(is_dead));
        self.contents.write(&mut self.walk.encoder, pointer, bytes)
    }
}
