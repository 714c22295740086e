//! Turns a function into steps on a flat row of lanes, and checks that it is well formed.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use irfold::{
    Attributes, Constant, ConstantKind, Flags, FloatClass, Function, Instruction, Opcode, Type,
    TypeKind, Value,
};
use irfold_rules::Scalar;

use super::choices::hash;
use super::lane::Lane;
use super::pointer;
use crate::stress::graph::dominators;

/// Where a value's lanes are. The fields of a struct follow each other, and `scalar` is the first's.
#[derive(Clone, Copy)]
pub struct Slot {
    pub start: usize,
    pub len: usize,
    pub scalar: Scalar,
}

impl Slot {
    pub fn lanes(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

/// What attributes say of a value.
pub struct Promise {
    pub defined: bool,
    pub non_null: bool,
    pub align: u64,
    pub excluded: FloatClass,
    /// The first value and the last.
    pub range: Option<(u64, u64)>,
}

impl Promise {
    fn of(attributes: Attributes) -> Option<Self> {
        let range = attributes.ranges().and_then(|ranges| {
            let (first, last) = ranges.first()?.bounds()?;
            first.to_u64().zip(last.to_u64())
        });
        let (defined, non_null) = (attributes.is_noundef(), attributes.is_nonnull());
        let (align, excluded) = (attributes.align(), attributes.excluded_classes());
        (defined || non_null || align > 1 || !excluded.is_empty() || range.is_some())
            .then_some(Self { defined, non_null, align, excluded, range })
    }
}

pub struct Step {
    pub opcode: Opcode,
    pub flags: Flags,
    pub result: Slot,
    pub operands: Vec<Slot>,
    /// The blocks that a phi's arms come from, or that a terminator goes to.
    pub blocks: Vec<usize>,
    /// A GEP's element size.
    pub stride: u64,
    pub promise: Option<Promise>,
    /// Whether it is a call that may not return.
    pub barrier: bool,
    /// The same in each version of the function.
    pub identity: u64,
}

pub struct Parameter {
    pub name: String,
    pub slot: Slot,
    pub promise: Option<Promise>,
}

/// A function that can be run.
#[derive(Default)]
pub struct Program {
    pub(super) parameters: Vec<Parameter>,
    /// The first block starts with the constant expressions.
    pub(super) blocks: Vec<Vec<Step>>,
    /// The lanes before a run, with the constants in place.
    pub(super) lanes: Vec<Lane>,
    /// The constants that it mentions, which make telling inputs.
    pub(super) constants: Vec<(Scalar, u64)>,
}

/// The first lane's type, and the number of lanes.
fn shape(ty: Type) -> Result<(Scalar, usize)> {
    Ok(match ty.kind() {
        TypeKind::Int(width) if width.bits() <= 64 => (Scalar::Int(width.bits()), 1),
        TypeKind::Float(_) if matches!(ty.size(), Some(4 | 8)) => {
            (Scalar::Float(8 * ty.size().unwrap_or_default() as u32), 1)
        }
        TypeKind::Pointer { .. } => (Scalar::Pointer(pointer::WIDTH), 1),
        TypeKind::Vector { element, lanes, .. } => (shape(element)?.0, lanes as usize),
        TypeKind::Struct { fields, .. } if fields.len() == 2 => {
            let (scalar, lanes) = shape(fields[0])?;
            (scalar, 2 * lanes)
        }
        TypeKind::Void | TypeKind::Other => (Scalar::Int(1), 0),
        _ => bail!("cannot run the type {ty}"),
    })
}

#[derive(Default)]
struct Compiler<'m> {
    program: Program,
    slots: HashMap<Value<'m>, Slot>,
    expressions: Vec<Step>,
}

impl<'m> Compiler<'m> {
    fn slot(&mut self, value: Value<'m>) -> Result<Slot> {
        if let Some(&slot) = self.slots.get(&value) {
            return Ok(slot);
        }
        let (scalar, len) = shape(value.ty())?;
        let slot = Slot { start: self.program.lanes.len(), len, scalar };
        self.program.lanes.resize(slot.start + len, Lane::Unknown);
        self.slots.insert(value, slot);
        if let Some(constant) = value.as_constant().filter(|_| len > 0) {
            self.fill(slot.start, constant)?;
        }
        Ok(slot)
    }

    fn fill(&mut self, start: usize, constant: Constant<'m>) -> Result<()> {
        let (scalar, len) = shape(constant.ty())?;
        let parts = match constant.ty().kind() {
            TypeKind::Vector { .. } => len,
            TypeKind::Struct { .. } => 2,
            _ => 0,
        };
        let lane = match constant.kind() {
            ConstantKind::Expression { opcode, flags, operands, source_type, .. } => {
                let operands = operands.into_iter().map(Value::from).collect();
                let result = Slot { start, len, scalar };
                let step = self.step(opcode, flags, result, operands, source_type)?;
                self.expressions.push(step);
                return Ok(());
            }
            _ if parts > 0 => {
                return (0..parts).try_for_each(|index| {
                    let part = constant.element(index as u64).context("a part is missing")?;
                    self.fill(start + index * len / parts, part)
                });
            }
            ConstantKind::Int(int) => int.to_u64().into(),
            ConstantKind::Float(float) => Lane::One(float.to_bits() as u64),
            ConstantKind::Null => Lane::One(0),
            ConstantKind::Undef => Lane::undef(scalar),
            ConstantKind::Poison => Lane::Poison,
            ConstantKind::Global(global) => {
                pointer::object(&global.name()).map_or(Lane::Unknown, Lane::One)
            }
            _ => Lane::Unknown,
        };
        if let Lane::One(value) = lane {
            self.program.constants.push((scalar, value));
        }
        self.program.lanes[start] = lane;
        Ok(())
    }

    fn step(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        result: Slot,
        operands: Vec<Value<'m>>,
        element: Option<Type>,
    ) -> Result<Step> {
        Ok(Step {
            opcode,
            flags,
            result,
            operands: operands.into_iter().map(|value| self.slot(value)).collect::<Result<_>>()?,
            blocks: Vec::new(),
            stride: element.and_then(Type::size).unwrap_or_default(),
            promise: None,
            barrier: false,
            identity: 0,
        })
    }

    fn instruction(&mut self, inst: Instruction<'m>, blocks: Vec<usize>) -> Result<Step> {
        let (value, opcode) = (Value::from(inst), inst.opcode());
        let result = self.slot(value)?;
        if opcode == Opcode::Alloca {
            let address = value.name().and_then(pointer::object);
            self.program.lanes[result.start] = address.map_or(Lane::Unknown, Lane::One);
        }
        Ok(Step {
            blocks,
            promise: opcode.is_call().then(|| Promise::of(value.attributes())).flatten(),
            barrier: opcode == Opcode::Call && !inst.always_continues(),
            identity: hash(value.name()),
            ..self.step(opcode, inst.flags(), result, inst.operands(), inst.source_type())?
        })
    }
}

impl Program {
    /// Fails if the function breaks the rules of SSA form, or has a type that cannot be run.
    pub fn new(function: Function) -> Result<Self> {
        let numbers: HashMap<_, _> = function.blocks().zip(0..).collect();
        let successors: Vec<Vec<usize>> = (function.blocks())
            .map(|block| block.successors().iter().map(|to| numbers[to]).collect())
            .collect();
        ensure!(successors.len() < 64, "too many blocks");
        let dominators = dominators(&successors);
        let mut compiler = Compiler::default();
        for value in function.params() {
            let (name, slot) = (value.name().unwrap_or_default().into(), compiler.slot(value)?);
            let promise = Promise::of(value.attributes());
            compiler.program.parameters.push(Parameter { name, slot, promise });
        }
        for (here, block) in function.blocks().enumerate() {
            let (mut steps, mut earlier) = (Vec::new(), Vec::new());
            for inst in block.instructions() {
                let reaches = |value: Value, end_of: Option<usize>| {
                    value.as_instruction().is_none_or(|def| match numbers[&def.block()] {
                        _ if dominators[end_of.unwrap_or(here)] == u64::MAX => true,
                        home if home == here && end_of.is_none() => earlier.contains(&def),
                        home => dominators[end_of.unwrap_or(here)] >> home & 1 == 1,
                    })
                };
                let mut blocks = Vec::new();
                if inst.opcode() == Opcode::Phi {
                    for (arm, from) in inst.incoming() {
                        ensure!(
                            reaches(arm, Some(numbers[&from])),
                            "{arm} does not reach `{inst}`"
                        );
                        blocks.push(numbers[&from]);
                    }
                    let edges = |from: usize| successors[from].iter().filter(|&&to| to == here);
                    let arms = |from| blocks.iter().filter(|&&block| block == from).count();
                    let agree = (0..successors.len()).all(|from| edges(from).count() == arms(from));
                    ensure!(agree, "`{inst}` does not have an arm for each edge");
                } else if let Some(value) = inst.operands().into_iter().find(|&v| !reaches(v, None))
                {
                    bail!("{value} does not reach `{inst}`");
                } else if inst.opcode().is_terminator() {
                    blocks.clone_from(&successors[here]);
                }
                steps.push(compiler.instruction(inst, blocks)?);
                earlier.push(inst);
            }
            compiler.program.blocks.push(steps);
        }
        compiler.program.blocks[0].splice(..0, compiler.expressions);
        Ok(compiler.program)
    }
}
