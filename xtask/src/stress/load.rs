//! Turns a function into a program for the reference interpreter.

use std::fmt;
use std::hash::BuildHasher;

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use foldhash::fast::FixedState;
use irfold::{
    Attributes, Constant, ConstantKind, Flags, Function, Instruction, Intrinsic, Module, Opcode,
    Type, TypeKind, Value,
};
use irfold_reference::program::{Access, Detail, Parameter, Promise, Register, Step};
use irfold_reference::world::{self, Callee, POINTER_WIDTH};
use irfold_reference::{Lane, Program};
use irfold_rules::Scalar;

use super::graph::check_ssa;

/// The bits of an integer that the interpreter cannot hold.
#[derive(Debug)]
pub struct TooWide(u32);

impl fmt::Display for TooWide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot run the type i{}", self.0)
    }
}

/// A module, and its first function as a program. Fails if that breaks the rules of SSA form, or
/// has something that cannot be run.
pub fn load(text: &str) -> Result<(Module, Program)> {
    let module = Module::parse(text)?;
    let function = module.functions().next().context("no function")?;
    check_ssa(function)?;
    let program = Loader::load(function)?;
    Ok((module, program))
}

/// The elements of a vector or an array, or the fields of a struct, each with its offset.
fn members(ty: Type<'_>) -> Vec<(Type<'_>, u64)> {
    let (element, len) = match ty.kind() {
        TypeKind::Vector { element, lanes, .. } => (element, lanes.into()),
        TypeKind::Array { element, len, .. } => (element, len),
        TypeKind::Struct { fields, .. } => {
            return fields.into_iter().zip((0..).map_while(|at| ty.field_offset(at))).collect();
        }
        _ => return Vec::new(),
    };
    (0..len).map(|index| (element, index * element.size().unwrap_or_default())).collect()
}

/// The type of each lane, and its offset in memory.
fn lanes(ty: Type) -> Result<Vec<(Scalar, u64)>> {
    let scalar = match (ty.kind(), ty.size()) {
        (TypeKind::Int(width), _) if width.bits() <= 64 => Scalar::Int(width.bits()),
        (TypeKind::Float(_), Some(size @ (4 | 8))) => Scalar::Float(8 * size as u32),
        (TypeKind::Pointer { .. }, _) => Scalar::Pointer(POINTER_WIDTH),
        (TypeKind::Int(width), _) => bail!(TooWide(width.bits())),
        (TypeKind::Float(_), _) => bail!("cannot run the type {ty}"),
        _ => {
            let mut all = Vec::new();
            for (member, start) in members(ty) {
                all.extend(lanes(member)?.into_iter().map(|(scalar, at)| (scalar, start + at)));
            }
            return Ok(all);
        }
    };
    Ok(vec![(scalar, 0)])
}

fn as_index(value: Value) -> Result<usize> {
    let number = value.as_constant().and_then(|constant| constant.as_int()?.to_u64());
    Ok(number.with_context(|| format!("{value} is no number"))? as usize)
}

/// The first lane of the member of a `ty` that `path` names.
fn first_lane(mut ty: Type, path: &[Value]) -> Result<usize> {
    let mut first = 0;
    for &index in path {
        let (members, index) = (members(ty), as_index(index)?);
        for &(earlier, _) in &members[..index] {
            first += lanes(earlier)?.len();
        }
        ty = members[index].0;
    }
    Ok(first)
}

fn promise(attributes: Attributes) -> Option<Promise> {
    let bounds = attributes.ranges().into_iter().flatten().filter_map(|range| {
        let (first, last) = range.bounds()?;
        first.to_u64().zip(last.to_u64())
    });
    let promise = Promise {
        defined: attributes.is_noundef(),
        non_null: attributes.is_nonnull(),
        align: attributes.align(),
        dereferenceable: attributes.dereferenceable(),
        no_alias: attributes.is_noalias(),
        excluded: attributes.excluded_classes(),
        ranges: bounds.collect(),
    };
    (promise != Promise { align: 1, ..Promise::default() }).then_some(promise)
}

/// How `inst` touches memory, where it loads or stores a value of type `ty`.
fn access(inst: Instruction, ty: Type) -> Result<Access> {
    let (text, lanes) = (inst.to_string(), lanes(ty)?);
    let has = |words: &[&str]| text.split([' ', ',']).any(|word| words.contains(&word));
    ensure!(inst.opcode() != Opcode::AtomicRmw || has(&["xchg"]), "cannot run `{inst}`");
    let size = match (ty.kind(), lanes.last()) {
        (TypeKind::Struct { .. } | TypeKind::Array { .. }, _) | (_, None) => ty.size(),
        (_, Some(&(last, offset))) => Some(offset + u64::from(last.bits().div_ceil(8))),
    };
    Ok(Access {
        aligns: [inst.align().or(ty.align()).unwrap_or(1), 1],
        volatile: inst.is_volatile(),
        ordered: inst.is_ordered(),
        acquires: inst.opcode() != Opcode::Store && has(&["acquire", "acq_rel", "seq_cst"]),
        releases: inst.opcode() != Opcode::Load && has(&["release", "acq_rel", "seq_cst"]),
        size: size.unwrap_or_default(),
        offsets: lanes.into_iter().map(|(_, offset)| offset).collect(),
    })
}

struct Loader<'m> {
    program: Program,
    registers: HashMap<Value<'m>, Register>,
    /// The steps that compute constant expressions.
    expressions: Vec<Step>,
}

impl<'m> Loader<'m> {
    fn load(function: Function<'m>) -> Result<Program> {
        let program = Program::new(function.module().is_big_endian());
        let mut loader = Self { program, registers: HashMap::default(), expressions: Vec::new() };
        for value in function.params() {
            let (name, register) =
                (value.name().unwrap_or_default().into(), loader.register(value)?);
            let promise = promise(value.attributes());
            loader.program.parameters.push(Parameter { name, register, promise });
        }
        let numbers: HashMap<_, _> = function.blocks().zip(0..).collect();
        for block in function.blocks() {
            let step = |inst: Instruction<'m>| {
                let blocks = match inst.opcode() {
                    opcode if opcode.is_terminator() => block.successors(),
                    _ => inst.incoming().into_iter().map(|(_, from)| from).collect(),
                };
                let blocks = blocks.iter().map(|block| numbers[block]).collect();
                Ok(Step { blocks, ..loader.instruction(inst)? })
            };
            let steps = block.instructions().map(step).collect::<Result<_>>()?;
            loader.program.blocks.push(steps);
        }
        loader.program.blocks[0].splice(..0, loader.expressions);
        Ok(loader.program)
    }

    fn register(&mut self, value: Value<'m>) -> Result<Register> {
        if let Some(&register) = self.registers.get(&value) {
            return Ok(register);
        }
        let scalars: Vec<_> = lanes(value.ty())?.into_iter().map(|(scalar, _)| scalar).collect();
        let register = self.program.register(&scalars);
        self.registers.insert(value, register);
        if let Some(constant) = value.as_constant() {
            self.fill(register.start, constant)?;
        }
        Ok(register)
    }

    /// Puts `constant` in the lanes from `start` on, and gives their number.
    fn fill(&mut self, start: usize, constant: Constant<'m>) -> Result<usize> {
        let lanes = lanes(constant.ty())?;
        let Some(&(scalar, _)) = lanes.first() else { return Ok(0) };
        let lane = match (constant.kind(), members(constant.ty()).len() as u64) {
            (ConstantKind::Expression { opcode, flags, operands, source_type, .. }, _) => {
                let operands = operands.into_iter().map(Value::from).collect();
                let result = Register { start, len: lanes.len(), scalar };
                let step = self.step(opcode, flags, result, operands, source_type)?;
                self.expressions.push(step);
                return Ok(result.len);
            }
            (_, members @ 1..) => {
                return (0..members).try_fold(0, |filled, index| {
                    let member = constant.element(index).context("a member is missing")?;
                    Ok(filled + self.fill(start + filled, member)?)
                });
            }
            (ConstantKind::Int(int), _) => int.to_u64().into(),
            (ConstantKind::Float(float), _) => Lane::One(float.to_bits() as u64),
            (ConstantKind::Null, _) => Lane::One(0),
            (ConstantKind::Undef, _) => Lane::undef(scalar),
            (ConstantKind::Poison, _) => Lane::Poison,
            (ConstantKind::Global(global), _) => {
                world::global(&global.name()).map_or(Lane::Unknown, Lane::One)
            }
            _ => Lane::Unknown,
        };
        self.program.set(start, lane);
        Ok(1)
    }

    fn step(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        result: Register,
        mut values: Vec<Value<'m>>,
        source: Option<Type>,
    ) -> Result<Step> {
        let mut detail = Detail::None;
        if let Opcode::ExtractValue | Opcode::InsertValue = opcode {
            let path = values.split_off(if opcode == Opcode::ExtractValue { 1 } else { 2 });
            detail = Detail::Member(first_lane(values[0].ty(), &path)?);
        }
        let mut operands: Vec<_> =
            values.iter().map(|&value| self.register(value)).collect::<Result<_>>()?;
        if let Some(source) = source.filter(|_| opcode == Opcode::GetElementPtr) {
            detail = Detail::Strides(self.strides(source, &values[1..], &mut operands[1..])?);
        }
        Ok(Step {
            opcode,
            flags,
            result,
            operands,
            blocks: Vec::new(),
            detail,
            promise: None,
            identity: 0,
        })
    }

    /// The strides of a GEP. Each index that names a field becomes the field's offset in bytes.
    fn strides(
        &mut self,
        mut ty: Type,
        indices: &[Value],
        registers: &mut [Register],
    ) -> Result<Vec<u64>> {
        let mut strides = vec![ty.size().unwrap_or_default()];
        for (&index, register) in indices.iter().zip(registers).skip(1) {
            if let TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } = ty.kind() {
                ty = element;
                strides.push(ty.size().unwrap_or_default());
            } else {
                let (field, offset) = members(ty)[as_index(index)?];
                *register = self.program.register(&[Scalar::Int(POINTER_WIDTH)]);
                self.program.set(register.start, Lane::One(offset));
                ty = field;
                strides.push(1);
            }
        }
        Ok(strides)
    }

    fn instruction(&mut self, inst: Instruction<'m>) -> Result<Step> {
        use Intrinsic::{MemCpy, MemMove, MemSet};
        let (value, opcode, operands) = (Value::from(inst), inst.opcode(), inst.operands());
        let result = self.register(value)?;
        let mut step =
            self.step(opcode, inst.flags(), result, operands.clone(), inst.source_type())?;
        step.identity = FixedState::default().hash_one(value.name());
        if opcode.is_call() || opcode == Opcode::Load {
            step.promise = promise(value.attributes());
        }
        step.detail = match (opcode, &operands[..]) {
            (Opcode::Alloca, _) => return self.allocate(inst, result).map(|()| step),
            (Opcode::Load | Opcode::Fence, _) => Detail::Access(access(inst, inst.ty())?),
            (Opcode::Store, [stored, _]) | (Opcode::AtomicRmw | Opcode::CmpXchg, [.., stored]) => {
                Detail::Access(access(inst, stored.ty())?)
            }
            (Opcode::Intrinsic(MemCpy | MemMove | MemSet), &[.., volatile]) => {
                Detail::Access(Access {
                    aligns: [0, 1].map(|index| inst.argument_attributes(index).align()),
                    volatile: as_index(volatile)? == 1,
                    ..Access::default()
                })
            }
            (Opcode::Call | Opcode::Invoke, _) => {
                let callee = inst.callee().and_then(|callee| Callee::named(&callee.name()));
                Detail::Call(callee.with_context(|| format!("cannot run `{inst}`"))?)
            }
            _ => return Ok(step),
        };
        Ok(step)
    }

    fn allocate(&mut self, alloca: Instruction<'m>, address: Register) -> Result<()> {
        let (value, ty) = (Value::from(alloca), alloca.source_type().context("no type")?);
        let count = alloca.operands().first().map_or(Ok(1), |&count| as_index(count))?;
        let size = ty.size().unwrap_or_default() * count as u64;
        let align = alloca.align().or(ty.align()).unwrap_or(1);
        let starts_dead = alloca.block().function().instructions().any(|inst| {
            inst.opcode() == Opcode::Intrinsic(Intrinsic::LifetimeStart)
                && inst.operands().contains(&value)
        });
        let slot = self.program.slot(value.name().unwrap_or_default(), size, align, starts_dead);
        self.program.set(address.start, slot.with_context(|| format!("no room for `{alloca}`"))?);
        Ok(())
    }
}
