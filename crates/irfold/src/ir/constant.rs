//! Uniqued constants. Each value has one representation, so equal constants have equal ids.
//! Nothing here folds: that is `fold`'s job.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::elements::{NodeId, Nodes};
use super::{Flags, GlobalId, Op, Opcode, Pool, Table, Type, TypeId, Value, bit_set, id};
use crate::num::{Float, Int};

id! {
    /// A constant of some type.
    ConstId from super::value::FIRST_CONSTANT
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Const {
    /// A scalar integer.
    Int(Int),
    /// A scalar of a byte type, whose bits are those of this integer.
    Byte(Int),
    /// A scalar float.
    Float(Float),
    /// `null`, `none`, or the `zeroinitializer` of anything but a number or a vector.
    Null,
    Undef,
    Poison,
    /// A vector of equal lanes that are neither undef nor poison.
    Splat(ConstId),
    /// Any other struct, array or vector. [`Pool::element`] and [`Pool::elements`] read it.
    Aggregate(NodeId),
    /// The address of a global.
    Global(GlobalId),
    /// `block` is the label's name, without `%`, quotes or escapes.
    BlockAddress {
        function: GlobalId,
        block: Arc<[u8]>,
        numbered: bool,
    },
    DsoLocalEquivalent(GlobalId),
    NoCfi(GlobalId),
    /// The operands of `ptrauth (...)`.
    PtrAuth(Arc<[ConstId]>),
    Expr(Arc<Expr>),
    /// A metadata string, such as the `!"round.dynamic"` that an intrinsic takes.
    String(Arc<[u8]>),
    /// Inline assembly, or any other metadata operand. Nothing is known of it, not even that it
    /// equals itself.
    Opaque,
}

/// A constant expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Expr {
    pub(crate) opcode: Opcode,
    pub(crate) flags: Flags,
    pub(crate) operands: Box<[ConstId]>,
    /// A GEP's source element type.
    pub(crate) source: Option<TypeId>,
    pub(crate) in_range: Option<InRange>,
}

impl Expr {
    pub(crate) fn op(&self, ty: TypeId) -> Op<'_, ConstId> {
        Op {
            opcode: self.opcode,
            flags: self.flags,
            ty,
            operands: &self.operands,
            source: self.source,
        }
    }
}

/// The `inrange` of a constant GEP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InRange {
    /// `inrange(start, end)`: byte offsets from the result.
    Bytes(i64, i64),
    /// Before LLVM 19: the operand at this position is marked.
    Operand(u32),
}

bit_set! {
    /// What a constant holds, at any depth.
    pub(crate) struct Contents(u8) {
        UNDEF = 1;
        POISON = 1 << 1;
        /// A number, or a null pointer.
        NUMBER = 1 << 2;
        /// A number with a bit set.
        NONZERO = 1 << 3;
        /// An address, or anything else with no numeric value yet.
        SYMBOL = 1 << 4;
        /// A constant expression.
        EXPR = 1 << 5;
        /// A `blockaddress`, which is a symbol too.
        BLOCK = 1 << 6;
    }
}

/// Facts about a whole constant, kept so that no question walks it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub(crate) contents: Contents,
    /// How deep it nests; saturated.
    pub(crate) depth: u16,
    /// How many leaves its spelling has, where a number is one for each 128 bits; saturated.
    /// Sharing can make this exponential.
    pub(crate) weight: u32,
}

impl Summary {
    fn leaf(contents: Contents) -> Self {
        Self { contents, depth: 0, weight: 1 }
    }

    /// The summary of two siblings.
    pub(super) fn beside(self, other: Self) -> Self {
        Self {
            contents: self.contents | other.contents,
            depth: self.depth.max(other.depth),
            weight: self.weight.saturating_add(other.weight),
        }
    }

    /// The summary of a constant with these members, and `own` besides.
    fn nested(self, own: Contents) -> Self {
        Self {
            contents: self.contents | own,
            depth: self.depth.saturating_add(1),
            weight: self.weight.saturating_add(1),
        }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    value: Const,
    ty: TypeId,
    summary: Summary,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Constants {
    entries: Table<ConstId, Entry>,
    ids: HashTable<ConstId>,
    hasher: RandomState,
    pub(super) nodes: Nodes,
    /// The weight of the integers beyond their first 128 bits.
    wide_weight: usize,
}

impl Constants {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Roughly the bytes that they take.
    pub(super) fn bulk(&self) -> usize {
        self.entries.len() * size_of::<Entry>()
            + self.wide_weight * size_of::<u128>()
            + self.nodes.bulk()
    }
}

impl Pool {
    /// Uniques `value`. Vectors and aggregates go through [`Self::splat`] and [`Self::aggregate`],
    /// and zeros through [`Self::zero`], which pick the one representation.
    pub(crate) fn intern(&mut self, ty: TypeId, value: Const) -> ConstId {
        let Constants { entries, ids, hasher, .. } = &self.constants;
        let hash = hasher.hash_one((ty, &value));
        if let Some(&id) = ids.find(hash, |&id| entries[id].ty == ty && entries[id].value == value)
        {
            return id;
        }
        let summary = self.summarise(ty, &value);
        let Constants { entries, ids, hasher, wide_weight, .. } = &mut self.constants;
        if matches!(value, Const::Int(_) | Const::Byte(_)) {
            *wide_weight += summary.weight.saturating_sub(1) as usize;
        }
        let id = entries.push(Entry { value, ty, summary });
        ids.insert_unique(hash, id, |&id| hasher.hash_one((entries[id].ty, &entries[id].value)));
        id
    }

    fn summarise(&self, ty: TypeId, value: &Const) -> Summary {
        let number = |zero| {
            Summary::leaf(if zero {
                Contents::NUMBER
            } else {
                Contents::NUMBER | Contents::NONZERO
            })
        };
        let all = |members: &[ConstId]| {
            members.iter().map(|&c| self.summary(c)).fold(Summary::default(), Summary::beside)
        };
        match value {
            Const::Int(int) | Const::Byte(int) => {
                Summary { weight: int.significant_bits().div_ceil(128), ..number(int.is_zero()) }
            }
            Const::Float(float) => number(float.to_bits() == 0),
            Const::Null => number(true),
            Const::Undef => Summary::leaf(Contents::UNDEF),
            Const::Poison => Summary::leaf(Contents::POISON),
            Const::Splat(lane) if self.is_zero(*lane) => number(true),
            Const::Splat(lane) => {
                let lane = self.summary(*lane);
                let spelled = self.types.element_count(ty).unwrap_or(1) as u32;
                Summary { weight: lane.weight.saturating_mul(spelled), ..lane }
                    .nested(Contents::NONE)
            }
            Const::Aggregate(root) => self.constants.nodes.summary(*root).nested(Contents::NONE),
            Const::PtrAuth(operands) => all(operands).nested(Contents::SYMBOL),
            Const::Expr(expr) => all(&expr.operands).nested(Contents::SYMBOL | Contents::EXPR),
            Const::BlockAddress { .. } => Summary::leaf(Contents::SYMBOL | Contents::BLOCK),
            _ => Summary::leaf(Contents::SYMBOL),
        }
    }

    /// `value` in each lane of `ty`, an integer type of its width or a vector of one.
    #[inline]
    pub(crate) fn int(&mut self, ty: TypeId, value: Int) -> ConstId {
        debug_assert_eq!(self.types.int_width(ty), Some(value.width()));
        let scalar = self.intern(self.types.scalar(ty), Const::Int(value));
        self.splat(ty, scalar)
    }

    /// `value` as a scalar of its own width.
    pub(crate) fn scalar_int(&mut self, value: Int) -> ConstId {
        let ty = self.types.int(value.width());
        self.intern(ty, Const::Int(value))
    }

    /// `value` in each lane of `ty`, which is `i1` or a vector of it.
    pub(crate) fn bool(&mut self, ty: TypeId, value: bool) -> ConstId {
        self.int(ty, Int::from_bool(value))
    }

    /// `value` in each lane of `ty`, a float type of its format or a vector of one.
    pub(crate) fn float(&mut self, ty: TypeId, value: Float) -> ConstId {
        debug_assert_eq!(self.types.float_format(ty), Some(value.format()));
        let scalar = self.intern(self.types.scalar(ty), Const::Float(value));
        self.splat(ty, scalar)
    }

    /// `lane` in each lane of `ty`, or `lane` itself if `ty` is its scalar type.
    #[inline]
    pub(crate) fn splat(&mut self, ty: TypeId, lane: ConstId) -> ConstId {
        if !self.types.is_vector(ty) {
            return lane;
        }
        match self.get(lane) {
            Const::Undef => self.undef(ty),
            Const::Poison => self.poison(ty),
            _ => self.intern(ty, Const::Splat(lane)),
        }
    }

    /// The value of `ty` whose bits are all zero.
    pub(crate) fn zero(&mut self, ty: TypeId) -> ConstId {
        let scalar = self.types.scalar(ty);
        let value = match self.types.get(scalar) {
            Type::Int(width) => Const::Int(Int::zero(width)),
            Type::Byte(width) => Const::Byte(Int::zero(width)),
            Type::Float(format) => Const::Float(Float::from_bits(format, 0)),
            _ => Const::Null,
        };
        let lane = self.intern(scalar, value);
        self.splat(ty, lane)
    }

    pub(crate) fn undef(&mut self, ty: TypeId) -> ConstId {
        self.intern(ty, Const::Undef)
    }

    pub(crate) fn poison(&mut self, ty: TypeId) -> ConstId {
        self.intern(ty, Const::Poison)
    }

    pub(crate) fn address(&mut self, global: GlobalId) -> ConstId {
        self.intern(self.global(global).ty, Const::Global(global))
    }

    /// `op` as a constant expression, unfolded.
    pub(crate) fn expr(&mut self, op: Op<'_, ConstId>, in_range: Option<InRange>) -> ConstId {
        let Op { opcode, flags, ty, operands, source } = op;
        self.intern(
            ty,
            Const::Expr(Arc::new(Expr {
                opcode,
                flags,
                operands: operands.into(),
                source,
                in_range,
            })),
        )
    }

    #[inline]
    pub(crate) fn get(&self, id: ConstId) -> &Const {
        &self.constants.entries[id].value
    }

    #[inline]
    pub(crate) fn type_of(&self, id: ConstId) -> TypeId {
        self.constants.entries[id].ty
    }

    #[inline]
    pub(crate) fn summary(&self, id: ConstId) -> Summary {
        self.constants.entries[id].summary
    }

    /// Whether the constant holds any of `contents`, at any depth.
    #[inline]
    pub(crate) fn holds(&self, id: ConstId, contents: Contents) -> bool {
        self.summary(id).contents.intersects(contents)
    }

    /// Visits each distinct part of `root` that holds `contents`, itself included.
    #[inline]
    pub(crate) fn for_each_part_with(
        &self,
        contents: Contents,
        root: ConstId,
        mut visit: impl FnMut(ConstId),
    ) {
        if !self.holds(root, contents) {
            return;
        }
        let (mut seen, mut pending) = (hashbrown::HashSet::new(), vec![root]);
        while let Some(part) = pending.pop() {
            if self.holds(part, contents) && seen.insert(part) {
                visit(part);
                match self.get(part) {
                    Const::Expr(expr) => pending.extend(&expr.operands),
                    Const::PtrAuth(operands) => pending.extend(&**operands),
                    Const::Splat(lane) => pending.push(*lane),
                    _ => pending.extend(self.elements(part).into_iter().flatten()),
                }
            }
        }
    }

    /// Whether `value` is a constant that holds an expression. It is asked of every operand, so an
    /// instruction is answered for by the first constant, which cannot hold one, and not by a branch.
    #[inline]
    pub(crate) fn is_expression(&self, value: Value) -> bool {
        let entry = self.constants.entries.get(value.or_first_constant());
        entry.is_some_and(|entry| entry.summary.contents.intersects(Contents::EXPR))
    }

    /// Whether every bit is zero.
    #[inline]
    pub(crate) fn is_zero(&self, id: ConstId) -> bool {
        self.summary(id).contents == Contents::NUMBER
    }

    #[inline]
    pub(crate) fn is_poison(&self, id: ConstId) -> bool {
        matches!(self.get(id), Const::Poison)
    }

    /// Whether the whole constant is `undef`, which `poison` is not.
    #[inline]
    pub(crate) fn is_undef(&self, id: ConstId) -> bool {
        matches!(self.get(id), Const::Undef)
    }

    /// The lane of a splat, or else the constant itself.
    #[inline]
    pub(crate) fn unsplat(&self, id: ConstId) -> ConstId {
        if let Const::Splat(lane) = self.get(id) { *lane } else { id }
    }

    /// The value of an integer, or of a vector that has it in every lane.
    #[inline]
    pub(crate) fn as_int(&self, id: ConstId) -> Option<&Int> {
        if let Const::Int(int) = self.get(self.unsplat(id)) { Some(int) } else { None }
    }

    /// The value of a float, or of a vector that has it in every lane.
    #[inline]
    pub(crate) fn as_float(&self, id: ConstId) -> Option<Float> {
        if let Const::Float(float) = self.get(self.unsplat(id)) { Some(*float) } else { None }
    }

    #[inline]
    pub(crate) fn as_expr(&self, id: ConstId) -> Option<&Arc<Expr>> {
        if let Const::Expr(expr) = self.get(id) { Some(expr) } else { None }
    }

    /// The text of a metadata string, or of a bundle's tag.
    pub(crate) fn as_string(&self, id: ConstId) -> Option<&[u8]> {
        if let Const::String(text) = self.get(id) { Some(text) } else { None }
    }

    #[inline]
    pub(crate) fn as_global(&self, id: ConstId) -> Option<GlobalId> {
        if let Const::Global(global) = self.get(id) { Some(*global) } else { None }
    }
}
