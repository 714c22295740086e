//! Encodes all that a caller can see of one loop-free function.

use foldhash::HashMap;
use irfold::{Block, ConstantKind, Function, Global, Instruction, Intrinsic, Opcode};

use super::encoder::{Encoder, has_writing_bundle, is_pure, returned, uses};
use super::escape::{is_atomic, is_plain_access};
use super::flow::Flow;
use super::interface::{Contract, Interface};
use super::types;
use crate::model::{Encoded, Lane, Machine, Pointer, Scalar, Side, Unsupported, Value, parts};
use crate::smt::Term;

/// An instruction with side effects.
pub(super) struct Event<'t> {
    pub(super) kind: String,
    pub(super) happens: Term<'t>,
    pub(super) args: Value<'t>,
    /// Whether it is a call of which nothing is known. It may use all memory that it can find, and
    /// nothing could show it to be needless.
    pub(super) is_opaque: bool,
    pub(super) is_indirect: bool,
    contract: Contract,
}

impl Event<'_> {
    pub(super) fn require_contract_of(&self, old: &Self) -> Encoded<()> {
        let refusal = || Unsupported("a call has another convention, or new attributes".into());
        self.contract.refines(&old.contract).then_some(()).ok_or_else(refusal)
    }
}

/// All that a caller can see of a function.
pub(super) struct Run<'t> {
    pub(super) events: Vec<Event<'t>>,
    pub(super) returns: Term<'t>,
    pub(super) result: Value<'t>,
    pub(super) ub: Term<'t>,
    pub(super) numbered_allocas: usize,
}

/// Where control is, between two instructions.
#[derive(Clone, Copy)]
pub(super) struct Point<'t> {
    pub(super) reached: Term<'t>,
    /// The number of the last event, which stands for the contents of memory.
    pub(super) memory: Term<'t>,
}

pub(super) struct Walk<'a, 'm, 't> {
    pub(super) encoder: Encoder<'a, 'm, 't>,
    pub(super) run: Run<'t>,
    pub(super) point: Point<'t>,
    pub(super) values: HashMap<irfold::Value<'m>, Value<'t>>,
    pub(super) edges: HashMap<(Block<'m>, Block<'m>), Point<'t>>,
    /// The address and the size of each load and store so far.
    accesses: Vec<(Term<'t>, u64)>,
}

impl<'t> Run<'t> {
    /// `function` must have no loop.
    pub(super) fn of(
        machine: &mut Machine<'t>,
        function: Function<'_>,
        side: Side,
    ) -> Encoded<Self> {
        let flow = Flow::new(function, Block::successors);
        let mut walk = Walk::start(machine, function, side)?;
        for (&block, predecessors) in flow.blocks.iter().zip(&flow.predecessors) {
            let edges = predecessors.iter().map(|&from| walk.edges[&(flow.blocks[from], block)]);
            let join = |a: Point<'t>, b: Point<'t>| Point {
                reached: a.reached | b.reached,
                memory: a.reached.pick(a.memory, b.memory),
            };
            walk.point = edges.reduce(join).unwrap_or(walk.point);
            for instruction in block.instructions() {
                let reached = walk.point.reached;
                let value = walk.instruction(instruction)?;
                walk.values.insert(instruction.into(), value);
                walk.run.ub |= reached & walk.encoder.machine.take_ub();
            }
        }
        walk.finish()
    }
}

impl<'a, 'm, 't> Walk<'a, 'm, 't> {
    /// A walk at the entry of `function`.
    pub(super) fn start(
        machine: &'a mut Machine<'t>,
        function: Function<'m>,
        side: Side,
    ) -> Encoded<Self> {
        machine.side = side;
        // Both sides must know this before their first event.
        machine.freezes |= side == Side::Source
            && function.instructions().any(|own| own.opcode() == Opcode::Freeze);
        let (terms, never) = (machine.terms, machine.terms.bool(false));
        let mut walk = Walk {
            encoder: Encoder::new(machine, function),
            run: Run {
                events: Vec::new(),
                returns: never,
                result: Vec::new(),
                ub: never,
                numbered_allocas: 0,
            },
            point: Point { reached: !never, memory: terms.int(32, 0) },
            values: HashMap::default(),
            edges: HashMap::default(),
            accesses: Vec::new(),
        };
        if let irfold::TypeKind::Function { result, .. } = function.global().value_type().kind() {
            let lanes = walk.encoder.lanes(result)?;
            walk.run.result = lanes.into_iter().map(|ty| walk.encoder.machine.poison(ty)).collect();
        }
        for (index, param) in function.params().into_iter().enumerate() {
            walk.encoder.machine.at(("parameter", index));
            let value = walk.encoder.input(&format!("parameter {index}"), param)?;
            walk.values.insert(param, value);
        }
        walk.run.ub = walk.encoder.machine.take_ub();
        Ok(walk)
    }

    pub(super) fn finish(mut self) -> Encoded<Run<'t>> {
        self.encoder.machine.at("result");
        self.run.result = self.encoder.machine.observe(&self.run.result)?;
        Ok(self.run)
    }

    pub(super) fn sample(&mut self, value: irfold::Value<'m>) -> Encoded<Value<'t>> {
        let lanes = match (value.as_constant(), self.values.get(&value)) {
            (Some(constant), _) => self.encoder.constant(constant)?,
            (_, Some(lanes)) => lanes.clone(),
            _ => return Err(Unsupported(format!("{value} is used where it is not defined"))),
        };
        self.encoder.machine.sample(&lanes)
    }

    pub(super) fn instruction(&mut self, instruction: Instruction<'m>) -> Encoded<Value<'t>> {
        use Intrinsic::{
            Assume, DoNothing, LifetimeEnd, LifetimeStart, NoAliasScopeDecl, SideEffect,
        };
        let (opcode, value) = (instruction.opcode(), irfold::Value::from(instruction));
        // Numbers change when instructions go, so they say nothing of what corresponds.
        let name =
            value.name().filter(|name| !name.starts_with(|first: char| first.is_ascii_digit()));
        self.encoder.machine.at((name, opcode, self.run.events.len()));
        match opcode {
            Opcode::Phi => return self.phi(instruction),
            Opcode::Intrinsic(NoAliasScopeDecl | SideEffect | DoNothing) => return Ok(Vec::new()),
            Opcode::Alloca => {
                self.run.numbered_allocas += usize::from(name.is_none());
                let key = name.map_or_else(
                    || format!("alloca {}", self.run.numbered_allocas),
                    |name| format!("%{name}"),
                );
                return self.encoder.alloca(&key, instruction);
            }
            _ => {}
        }
        let args = uses(instruction).into_iter().map(|operand| self.sample(operand));
        let args = args.collect::<Encoded<Vec<_>>>()?;
        if is_pure(instruction) {
            if has_writing_bundle(instruction) {
                self.call(instruction, args.clone(), false)?;
            }
            return self.encoder.pure(instruction, &args);
        }
        let args = self.encoder.execute(instruction, &args)?;
        let reads_only = instruction.is_read_only_call() && instruction.always_continues()
            || matches!(opcode, Opcode::Intrinsic(intrinsic) if intrinsic.is_removable())
                && !has_writing_bundle(instruction);
        match opcode {
            Opcode::Intrinsic(Assume) => {}
            Opcode::Unreachable => self.unreachable(),
            Opcode::Ret => self.ret(args.concat())?,
            Opcode::Br | Opcode::Switch => {
                let taken = match args.first() {
                    Some(value) => self.encoder.branch(instruction, value)?,
                    None => vec![self.point.reached],
                };
                self.leave(instruction.block(), &taken);
            }
            Opcode::Intrinsic(LifetimeStart | LifetimeEnd) => {
                return self.call(instruction, args, false);
            }
            Opcode::Load if is_plain_access(instruction) => {
                let loaded = self.load(instruction, args[0][0])?;
                return self.encoder.loaded(&value.attributes(), loaded);
            }
            _ => return self.call(instruction, args, reads_only),
        }
        Ok(Vec::new())
    }

    fn unreachable(&mut self) {
        let (machine, reached) = (&mut self.encoder.machine, self.point.reached);
        machine.ub |= reached;
        // An intrinsic, or a function with a body, may never return though no attribute says so.
        let follows_known = self.run.events.last().is_some_and(|event| !event.is_opaque);
        if machine.side == Side::Target && follows_known {
            machine.doubt(None, reached, "whether a call returns".into());
        }
    }

    fn phi(&mut self, phi: Instruction<'m>) -> Encoded<Value<'t>> {
        let mut result: Option<Value<'t>> = None;
        for (value, from) in phi.incoming() {
            let Some(&Point { reached, .. }) = self.edges.get(&(from, phi.block())) else {
                continue;
            };
            let value = self.sample(value)?;
            let others = result.unwrap_or_else(|| value.clone());
            result = Some(
                value.iter().zip(others).map(|(lane, other)| lane.when(reached, other)).collect(),
            );
        }
        let Some(result) = result else { return Err(Unsupported("a phi has no value".into())) };
        Ok(self.encoder.fast_math(phi, result))
    }

    fn ret(&mut self, value: Value<'t>) -> Encoded<()> {
        let value = self.encoder.declared(&self.encoder.function.result_attributes(), value)?;
        let (reached, is_first) = (self.point.reached, self.run.returns.is_false());
        for (result, lane) in self.run.result.iter_mut().zip(value) {
            // Where nothing is returned, the result is poison.
            *result = if is_first { lane.poison_if(!reached) } else { lane.when(reached, *result) };
        }
        self.run.returns |= reached;
        Ok(())
    }

    /// Ends `block`. Each successor is taken if its term in `taken` holds.
    fn leave(&mut self, block: Block<'m>, taken: &[Term<'t>]) {
        for (next, &taken) in block.successors().into_iter().zip(taken) {
            let never = Point { reached: taken.like(0), ..self.point };
            self.edges.entry((block, next)).or_insert(never).reached |= self.point.reached & taken;
        }
    }

    fn load(&mut self, load: Instruction<'m>, pointer: Lane<'t>) -> Encoded<Value<'t>> {
        if let Some(value) = self.encoder.load_constant(load, pointer) {
            return Ok(value);
        }
        let (terms, address) = (self.encoder.machine.terms, pointer.number());
        if let Some(pointer) = Pointer::of(pointer) {
            let is_freed = self.encoder.is_freed(pointer, self.point.memory);
            self.encoder.machine.ub |= is_freed;
        }
        let size = types::store_size(load.ty()).unwrap_or(1);
        // Memory is free to hold anything, unless this function has seen or set these bytes.
        let overlaps = self.accesses.iter().filter(|earlier| earlier.0.width() == address.width());
        let overlaps = overlaps.map(|&(other, length)| {
            (address - other).ult(address.like(length.into()))
                | (other - address).ult(address.like(size.into()))
        });
        let object = Pointer::of(pointer).map(|pointer| pointer.object.start);
        let named = self.encoder.allocations.iter().filter(|allocation| !allocation.is_open);
        let named = named.filter_map(|allocation| {
            object
                .filter(|start| start.width() == allocation.object.start.width())
                .map(|start| start.equals(allocation.object.start))
        });
        let seen = terms.any(overlaps.take(64).chain(named)) | terms.bool(self.accesses.len() > 64);
        self.accesses.push((address, size));
        let mut value = Vec::new();
        for (index, ty) in self.encoder.lanes(load.ty())?.into_iter().enumerate() {
            let name = format!("load {} {index}", load.ty());
            let both = terms.apply(&name, &[self.point.memory, address], ty.model_width() + 1);
            self.encoder.machine.doubt(Some(both), seen, "the contents of memory".into());
            value.push(Lane { ty, bits: both.extract(0, ty.model_width()), poison: both.sign() });
        }
        self.encoder
            .machine
            .show(format!("%{}", irfold::Value::from(load).name().unwrap_or("?")), &value);
        Ok(value)
    }

    /// Any other instruction: an event, or an unknown function of memory if it `reads_only`.
    fn call(
        &mut self,
        instruction: Instruction<'m>,
        mut args: Vec<Value<'t>>,
        reads_only: bool,
    ) -> Encoded<Value<'t>> {
        let (value, operands) = (irfold::Value::from(instruction), instruction.operands());
        let (mut kind, mut is_indirect) = (instruction.opcode().name().to_owned(), false);
        match instruction.called_value() {
            Some(callee) if callee.as_constant().is_some() && instruction.callee().is_some() => {
                kind = callee.to_string()
            }
            Some(callee)
                if callee
                    .as_constant()
                    .is_none_or(|callee| callee.kind() != ConstantKind::Other) =>
            {
                let callee = self.sample(callee)?;
                let callee = self.encoder.machine.well_defined(&callee)?;
                if let Some(pointer) =
                    Pointer::of(callee[0]).filter(|pointer| !pointer.ty.null_is_valid)
                {
                    let is_null = self.encoder.machine.is_null(pointer);
                    self.encoder.machine.ub |= is_null;
                }
                args.push(callee);
                (kind, is_indirect) = ("call".into(), true);
            }
            // The model does not read what these do, so they must stay as they are.
            _ if is_atomic(instruction) => {
                kind += &format!(" {:?} {:?}", instruction.access(), instruction.atomic_operation())
            }
            _ if instruction.opcode() == Opcode::IndirectBr => {
                kind.extend(instruction.block().successors().iter().map(ToString::to_string))
            }
            _ if !matches!(instruction.opcode(), Opcode::Store | Opcode::Load) => {
                kind = without_locals(&instruction.to_string());
            }
            _ => {}
        }
        // More may be known of a function with a body, an intrinsic, or what may be part of libm.
        let takes_floats = args
            .iter()
            .flatten()
            .any(|lane| matches!(lane.ty, Scalar::Float(_) | Scalar::Opaque(_)));
        let is_known = |callee: Global<'_>| {
            takes_floats || callee.as_function().is_some() || callee.name().starts_with("llvm.")
        };
        let has_known_callee = instruction.callee().is_some_and(is_known);
        let doubt_result = |machine: &mut Machine<'t>, kind: &str, returns: Term<'t>| {
            if has_known_callee && value.name().is_some() {
                machine.doubt(None, returns, format!("the result of {kind}"));
            }
        };
        let interface = Interface::of(instruction);
        let returned = returned(instruction).map(|index| args[index].clone());
        if reads_only {
            let always = self.encoder.machine.terms.bool(true);
            doubt_result(self.encoder.machine, &kind, always);
            args.push(vec![Lane::int(self.point.memory)]);
            kind += &interface.contract.to_string();
            let is_harmless = match instruction.opcode() {
                Opcode::Intrinsic(intrinsic) => !matches!(
                    intrinsic,
                    Intrinsic::MaskedLoad | Intrinsic::MaskedGather | Intrinsic::MaskedExpandLoad
                ),
                _ => interface.has("speculatable"),
            };
            if !is_harmless {
                self.may_be_undefined(&kind, &args.concat());
            }
            let result = returned
                .map_or_else(|| self.encoder.unknown(&kind, &operands, &args, value.ty()), Ok)?;
            let result = self.encoder.fast_math(instruction, result);
            return self.encoder.declared(&value.attributes(), result);
        }
        if instruction.opcode() == Opcode::Store {
            self.accesses
                .push((args[1][0].number(), types::store_size(operands[0].ty()).unwrap_or(1)));
        }
        let key = format!("event {}", self.run.events.len());
        let args = self.encoder.machine.observe(&args.concat())?;
        // The event picks a successor, or none: it may unwind, exit or never end.
        let next = self.encoder.machine.shared((&key, "next"), 16);
        let continues = next.is(0) | next.terms.bool(instruction.always_continues());
        doubt_result(self.encoder.machine, &kind, continues);
        let early_ub = self.encoder.machine.take_ub() | interface.forbids(instruction, next);

        let types: Vec<_> = args.iter().map(|lane| lane.ty).collect();
        kind += &format!(" {} {types:?} {}", value.ty(), instruction.is_volatile());
        let is_opaque =
            instruction.opcode().is_call() && !has_known_callee && !interface.is_limited;
        let (happens, contract) = (self.point.reached, interface.contract);
        self.run.events.push(Event { kind, happens, args, is_opaque, is_indirect, contract });
        self.point.memory = self.point.memory.like(self.run.events.len() as u128);

        let result = returned.map_or_else(|| self.encoder.input(&key, value), Ok)?;
        self.encoder.machine.ub = early_ub | continues & self.encoder.machine.ub;
        if instruction.opcode().is_terminator() {
            let taken: Vec<_> =
                (0..instruction.block().successors().len()).map(|at| next.is(at as u128)).collect();
            self.leave(instruction.block(), &taken);
        }
        self.point.reached &= continues;
        Ok(result)
    }

    /// A call that only reads may still have undefined behaviour, on arguments that only its callee knows.
    fn may_be_undefined(&mut self, kind: &str, args: &[Lane<'t>]) {
        let machine = &mut *self.encoder.machine;
        let fails = machine.terms.apply(&format!("{kind} fails"), &parts(args), 1);
        if machine.side == Side::Target {
            machine.doubt(None, fails, "whether a call has undefined behaviour".into());
        }
        machine.ub |= fails;
    }
}

/// An instruction's text less its operands' names and numbers, which folding may change.
fn without_locals(text: &str) -> String {
    let is_operand = |word: &&str| {
        word.starts_with(['%', '#', '!', '-'])
            || word.starts_with(|first: char| first.is_ascii_digit())
    };
    let (head, quoted) = text.split_at(text.find('"').unwrap_or(text.len()));
    let quoted = &quoted[..quoted.rfind('"').map_or(0, |end| end + 1)];
    head.split_whitespace()
        .filter(|word| !is_operand(word))
        .chain([quoted])
        .collect::<Vec<_>>()
        .join(" ")
}
