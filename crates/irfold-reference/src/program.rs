//! A function in the form that is run: steps on a flat row of lanes.

use std::ops::Range;

use irfold_ops::{Flags, FloatClass, Intrinsic, Opcode};
use irfold_rules::Scalar;

use crate::lane::Lane;
use crate::pointer;
use crate::world::{self, Callee, FIRST_SLOT, Object};

/// The slots `%s0` to `%s7` have the same address in each version of a function.
const NAMED_SLOTS: usize = 8;
/// A set of objects is a `u64`.
const MAX_OBJECTS: usize = 64;
/// The greatest size or alignment of a slot.
const MAX_SLOT_BYTES: u64 = 64;

/// Where a value's lanes are. An aggregate's follow each other, and `scalar` is the first's type.
#[derive(Clone, Copy)]
pub struct Register {
    pub start: usize,
    pub len: usize,
    pub scalar: Scalar,
}

impl Register {
    pub fn lanes(self) -> Range<usize> {
        self.start..self.start + self.len
    }
}

/// What attributes or metadata say of a value.
#[derive(Default, PartialEq)]
pub struct Promise {
    pub defined: bool,
    pub non_null: bool,
    pub align: u64,
    pub dereferenceable: u64,
    pub no_alias: bool,
    pub excluded: FloatClass,
    /// The first value and the last of each range, if there are any.
    pub ranges: Vec<(u64, u64)>,
}

/// How a load, a store, an atomic operation or a memory intrinsic touches memory.
#[derive(Default)]
pub struct Access {
    /// The alignment of the pointer; for a copy, of its destination and then of its source.
    pub aligns: [u64; 2],
    pub volatile: bool,
    /// Whether it is atomic, and stronger than `unordered`.
    pub ordered: bool,
    pub acquires: bool,
    pub releases: bool,
    /// How many bytes the value takes, and where among them each of its lanes is.
    pub size: u64,
    pub offsets: Vec<u64>,
}

#[derive(Default)]
pub enum Detail {
    #[default]
    None,
    /// The bytes that each index of a GEP counts in.
    Strides(Vec<u64>),
    /// The first lane of the member that `extractvalue` or `insertvalue` names.
    Member(usize),
    Access(Access),
    Call(Callee),
}

pub struct Step {
    pub opcode: Opcode,
    pub flags: Flags,
    pub result: Register,
    pub operands: Vec<Register>,
    /// The blocks that a phi's values come from, or that a terminator goes to.
    pub blocks: Vec<usize>,
    pub detail: Detail,
    pub promise: Option<Promise>,
    /// The same in each version of the function, so that both tend to make the same choices.
    pub identity: u64,
}

pub struct Parameter {
    pub name: String,
    pub register: Register,
    pub promise: Option<Promise>,
}

/// A function that can be run.
pub struct Program {
    pub parameters: Vec<Parameter>,
    /// The first block starts with the constant expressions.
    pub blocks: Vec<Vec<Step>>,
    pub(crate) is_big_endian: bool,
    /// The lanes before a run, with the constants in place.
    pub(crate) lanes: Vec<Lane>,
    pub(crate) scalars: Vec<Scalar>,
    /// The constants that it mentions, which make telling inputs.
    pub(crate) constants: Vec<(Scalar, u64)>,
    pub(crate) objects: Vec<Object>,
}

impl Program {
    pub fn new(is_big_endian: bool) -> Self {
        let outside = |start| Object { start, size: world::SIZE, starts_dead: false };
        let mut objects = Vec::from(world::STARTS.map(outside));
        objects.resize(FIRST_SLOT + NAMED_SLOTS, Object::default());
        Self {
            parameters: Vec::new(),
            blocks: Vec::new(),
            is_big_endian,
            lanes: Vec::new(),
            scalars: Vec::new(),
            constants: Vec::new(),
            objects,
        }
    }

    /// A new register with lanes of these types.
    pub fn register(&mut self, scalars: &[Scalar]) -> Register {
        let (start, scalar) = (self.lanes.len(), *scalars.first().unwrap_or(&Scalar::Int(1)));
        self.lanes.resize(start + scalars.len(), Lane::Unknown);
        self.scalars.extend(scalars);
        Register { start, len: scalars.len(), scalar }
    }

    /// Puts a constant in the lane `at`.
    pub fn set(&mut self, at: usize, lane: Lane) {
        if let (Lane::One(value), Scalar::Int(_) | Scalar::Float(_)) = (&lane, self.scalars[at]) {
            self.constants.push((self.scalars[at], *value));
        }
        self.lanes[at] = lane;
    }

    /// The address of a new stack slot, unless there is no room for it. It has the alignment that
    /// is asked for and no more, so an access that claims more is undefined behaviour.
    pub fn slot(&mut self, name: &str, size: u64, align: u64, starts_dead: bool) -> Option<Lane> {
        let number = name.strip_prefix('s').and_then(|number| number.parse::<usize>().ok());
        let index = match number {
            Some(number @ ..NAMED_SLOTS) => FIRST_SLOT + number,
            _ => {
                self.objects.push(Object::default());
                self.objects.len() - 1
            }
        };
        let start = 0x2000 + 4 * MAX_SLOT_BYTES * index as u64 + align;
        self.objects[index] = Object { start, size, starts_dead };
        (index < MAX_OBJECTS && size.max(align) <= MAX_SLOT_BYTES)
            .then(|| Lane::One(pointer::to(index, start)))
    }

    /// Whether what the objects hold can matter to a run.
    pub(crate) fn uses_memory(&self) -> bool {
        self.blocks.iter().flatten().any(|step| match step.detail {
            Detail::Access(_) | Detail::Call(Callee::Peek | Callee::Scan) => true,
            _ => matches!(
                step.opcode,
                Opcode::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
            ),
        })
    }
}
