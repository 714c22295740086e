//! The types of what memory holds, and where their members are.

use std::fmt;

use irfold_rules::Scalar;

use super::{Generator, POINTER, Ty};

#[derive(Clone, PartialEq)]
pub enum Shape {
    Leaf(Ty),
    Array(u32, Box<Self>),
    Struct { fields: Vec<Self>, is_packed: bool },
}

/// A shape inside another, or the whole of it.
#[derive(Clone)]
pub struct Member {
    pub path: Vec<usize>,
    pub offset: u32,
    pub shape: Shape,
}

impl Shape {
    pub fn align(&self) -> u32 {
        match self {
            // The default data layout aligns `i64` to four bytes.
            Self::Leaf(_) => self.stored_size().next_power_of_two().min(4),
            Self::Array(_, element) => element.align(),
            Self::Struct { is_packed: true, .. } => 1,
            Self::Struct { fields, .. } => fields.iter().map(Self::align).max().unwrap_or(1),
        }
    }

    /// How many bytes a store writes.
    pub fn stored_size(&self) -> u32 {
        match self {
            Self::Leaf(ty) => ty.bits().div_ceil(8),
            _ => self.size(),
        }
    }

    pub fn size(&self) -> u32 {
        let end = self.children().last().map(|&(offset, last)| offset + last.size());
        end.unwrap_or_else(|| self.stored_size()).next_multiple_of(self.align())
    }

    fn children(&self) -> Vec<(u32, &Self)> {
        let (children, is_packed) = match self {
            Self::Leaf(_) => return Vec::new(),
            Self::Array(len, element) => (vec![&**element; *len as usize], false),
            Self::Struct { fields, is_packed } => (fields.iter().collect(), *is_packed),
        };
        let mut end = 0u32;
        let placed = children.into_iter().map(|child| {
            let offset = end.next_multiple_of(if is_packed { 1 } else { child.align() });
            end = offset + child.size();
            (offset, child)
        });
        placed.collect()
    }

    /// Itself, and then its members at every depth.
    pub fn members(&self) -> Vec<Member> {
        let mut all = vec![Member { path: Vec::new(), offset: 0, shape: self.clone() }];
        for (index, (start, child)) in self.children().into_iter().enumerate() {
            all.extend(child.members().into_iter().map(|Member { path, offset, shape }| Member {
                path: [vec![index], path].concat(),
                offset: start + offset,
                shape,
            }));
        }
        all
    }

    pub fn leaves(&self) -> Vec<(Member, Ty)> {
        let leaf = |member: Member| {
            if let Self::Leaf(ty) = member.shape { Some((member, ty)) } else { None }
        };
        self.members().into_iter().filter_map(leaf).collect()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(ty) => ty.fmt(f),
            Self::Array(len, element) => write!(f, "[{len} x {element}]"),
            Self::Struct { fields, is_packed } => {
                let fields = fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
                if *is_packed { write!(f, "<{{ {fields} }}>") } else { write!(f, "{{ {fields} }}") }
            }
        }
    }
}

impl Generator<'_> {
    fn leaf(&mut self) -> Ty {
        let (scalar, lanes) = match self.rng.u8(..20) {
            0..9 => (self.style.scalars[0], 0),
            9..14 => (Scalar::Int(self.pick(&[8, 8, 16, 16, 32])), 0),
            14..16 => (POINTER, 0),
            16 => (Scalar::Int(self.pick(&[8, 16])), 2),
            17 => (Scalar::Float(32), 0),
            _ => (Scalar::Int(self.pick(&[1, 3, 12, 24, 64])), 0),
        };
        Ty::new(scalar, lanes)
    }

    /// A shape of at most `room` bytes, with aggregates up to `depth` deep.
    pub(super) fn shape(&mut self, room: u32, depth: u32) -> Shape {
        let shape = match self.rng.u8(..10) {
            _ if depth == 0 => Shape::Leaf(self.leaf()),
            0..2 => Shape::Leaf(self.leaf()),
            2..4 => Shape::Array(self.rng.u32(1..4), self.shape(room, depth - 1).into()),
            // Rust's slots have no other type.
            4 => {
                Shape::Array(self.rng.u32(1..=room), Shape::Leaf(Ty::new(Scalar::Int(8), 0)).into())
            }
            _ => {
                let fields = (0..self.rng.u8(2..4)).map(|_| self.shape(room, depth - 1)).collect();
                Shape::Struct { fields, is_packed: self.chance(10) }
            }
        };
        if shape.size() <= room { shape } else { self.shape(room, depth) }
    }
}
