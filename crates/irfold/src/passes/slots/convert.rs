//! Plans the instructions that give a value another type, take it apart, or put it together, just as
//! a store and a load would.

use smallvec::SmallVec;

use super::script::{Action, Script, Term};
use crate::fold::{FoldCache, Folder, LibraryOptions};
use crate::ir::{
    ByteOrder, ConstId, Contents, Function, FunctionAttrs, InstId, Op, Opcode, Pool, Source, TypeId,
};
use crate::num::{Int, Width};

/// Adds steps before one access.
pub(super) struct Converter<'a> {
    pub(super) script: &'a mut Script,
    pub(super) pool: &'a mut Pool,
    pub(super) function: &'a Function,
    pub(super) source: &'a dyn Source,
    pub(super) cache: &'a mut FoldCache,
    pub(super) before: InstId,
}

impl From<ConstId> for Term {
    fn from(constant: ConstId) -> Self {
        Self::Value(constant.into())
    }
}

impl Term {
    pub(super) fn as_const(self) -> Option<ConstId> {
        if let Self::Value(value) = self { value.as_const() } else { None }
    }
}

impl Converter<'_> {
    #[inline]
    pub(super) fn type_of(&self, term: Term) -> TypeId {
        match term {
            Term::Value(value) => self.function.type_of(self.pool, value),
            Term::Step(step) => self.script.steps[step].ty,
        }
    }

    pub(super) fn add(&mut self, action: Action, ty: TypeId, operands: &[Term]) -> Term {
        Term::Step(self.script.add(action, ty, operands, self.before))
    }

    /// The result of an operation: a constant, if that is plain.
    pub(super) fn compute(&mut self, opcode: Opcode, ty: TypeId, operands: &[Term]) -> Term {
        let constants: Option<SmallVec<[ConstId; 4]>> =
            operands.iter().map(|term| term.as_const()).collect();
        let folded = constants.and_then(|constants| {
            let (library, caller) = (&LibraryOptions::default(), FunctionAttrs::default());
            let mut folder = Folder {
                pool: self.pool,
                cache: self.cache,
                deferred: self.source,
                library,
                caller,
            };
            folder.build(Op::new(opcode, ty, &constants)).filter(|&built| !folder.is_odd_x87(built))
        });
        match folded.filter(|&folded| !self.pool.holds(folded, Contents::EXPR)) {
            Some(folded) => folded.into(),
            None => self.add(Action::Compute(opcode), ty, operands),
        }
    }

    pub(super) fn number(&mut self, width: Width, number: u32) -> Term {
        self.pool.scalar_int(Int::from_u64(width, number.into())).into()
    }

    /// The integer type of this many bytes.
    pub(super) fn integer(&mut self, bytes: u32) -> TypeId {
        self.pool.types.int(Width::of(8 * bytes))
    }

    fn cast(&mut self, opcode: Opcode, term: Term, to: TypeId) -> Term {
        if self.type_of(term) == to { term } else { self.compute(opcode, to, &[term]) }
    }

    /// What a load of type `to` gives where `term`, which is as large, was stored.
    #[inline]
    pub(super) fn convert(&mut self, term: Term, to: TypeId) -> Term {
        if self.type_of(term) == to { term } else { self.reinterpret(term, to) }
    }

    fn reinterpret(&mut self, term: Term, to: TypeId) -> Term {
        let (from, types) = (self.type_of(term), &self.pool.types);
        let is_pointer = |ty| types.address_space(ty).is_some();
        if is_pointer(from) == is_pointer(to)
            && types.primitive_bits(from) == types.primitive_bits(to)
        {
            return self.cast(Opcode::BitCast, term, to);
        }
        let bits = self.bits_of(term);
        let opcode = match self.pool.types.int_width(to) {
            Some(_) if !self.pool.types.is_vector(to) => Opcode::Trunc,
            _ if self.pool.types.address_space(to).is_some() => Opcode::IntToPtr,
            _ => Opcode::BitCast,
        };
        self.cast(opcode, bits, to)
    }

    /// The integer that takes up the same bytes.
    pub(super) fn bits_of(&mut self, term: Term) -> Term {
        let from = self.type_of(term);
        let opcode = match self.pool.types.int_width(from) {
            Some(_) if !self.pool.types.is_vector(from) => Opcode::ZExt,
            _ if self.pool.types.address_space(from).is_some() => Opcode::PtrToInt,
            _ => Opcode::BitCast,
        };
        let bytes = self.pool.layout_of(from).map_or(0, |layout| layout.store_size());
        let to = self.integer(bytes as u32);
        self.cast(opcode, term, to)
    }

    /// Shifts `bits` by as much as the `len` bytes at `offset` lie above its lowest.
    fn shift(&mut self, opcode: Opcode, bits: Term, offset: u32, len: u32) -> Term {
        let ty = self.type_of(bits);
        let width = self.pool.types.int_width(ty).expect("bits are an integer");
        let bytes = match self.pool.layout.byte_order {
            ByteOrder::Little => offset,
            ByteOrder::Big => width.bytes() - offset - len,
        };
        if bytes == 0 {
            return bits;
        }
        let amount = self.number(width, 8 * bytes);
        self.compute(opcode, ty, &[bits, amount])
    }

    /// The `len` bytes that `bits` puts at `offset`.
    pub(super) fn part_of(&mut self, bits: Term, offset: u32, len: u32) -> Term {
        let (low, ty) = (self.shift(Opcode::LShr, bits, offset, len), self.integer(len));
        self.cast(Opcode::Trunc, low, ty)
    }

    /// `bits`, whose `len` bytes at `offset` are zero, with `part` there.
    pub(super) fn with_part(&mut self, bits: Term, part: Term, offset: u32, len: u32) -> Term {
        let ty = self.type_of(bits);
        let wide = self.cast(Opcode::ZExt, part, ty);
        let placed = self.shift(Opcode::Shl, wide, offset, len);
        let is_zero = |term: Term| term.as_const().is_some_and(|id| self.pool.is_zero(id));
        match (is_zero(bits), is_zero(placed)) {
            (true, _) => placed,
            (_, true) => bits,
            _ => self.compute(Opcode::Or, ty, &[bits, placed]),
        }
    }

    /// The value of type `ty` whose `len` bytes are each `byte`.
    pub(super) fn repeat(&mut self, byte: Term, len: u32, ty: TypeId) -> Term {
        if byte.as_const().is_some_and(|byte| self.pool.is_zero(byte)) {
            return self.pool.zero(ty).into();
        }
        let integer = self.integer(len);
        let mut bits = self.cast(Opcode::ZExt, byte, integer);
        if len > 1 {
            let ones = Int::from_le_bytes(Width::of(8 * len), &vec![1; len as usize]);
            let ones = self.pool.scalar_int(ones).into();
            bits = self.compute(Opcode::Mul, integer, &[bits, ones]);
        }
        self.convert(bits, ty)
    }

    /// A pointer to the `pointee` that lies `offset` bytes from `base`, which a copy takes.
    pub(super) fn pointer(&mut self, base: Term, offset: u32, pointee: TypeId) -> Term {
        let (ty, mut pointer) = (self.type_of(base), base);
        let width = self.pool.pointer_layout(ty).map(|layout| layout.index_width);
        if let Some(width) = width.filter(|_| offset > 0) {
            let bytes = self.pool.types.pointer_like(ty, TypeId::I8);
            let operands = [self.cast(Opcode::BitCast, base, bytes), self.number(width, offset)];
            pointer = self.add(Action::Offset, bytes, &operands);
        }
        let to = self.pool.types.pointer_like(ty, pointee);
        self.cast(Opcode::BitCast, pointer, to)
    }
}
