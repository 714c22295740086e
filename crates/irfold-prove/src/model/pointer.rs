//! Pointers: an address, and the object that it was derived from.

use irfold_ops::Signedness::{Signed, Unsigned};
use irfold_ops::{Flags, Opcode};

use super::int::{fits, overflowing};
use super::{FlagTerms, Lane, PointerType, Scalar};
use crate::smt::Term;

/// The addresses from `start` up to `end`. Null's object is empty and lies at zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Object<'t> {
    pub(crate) start: Term<'t>,
    pub(crate) end: Term<'t>,
}

impl<'t> Object<'t> {
    pub(crate) fn is_apart_from(self, other: Self) -> Term<'t> {
        self.end.ule(other.start) | other.end.ule(self.start)
    }

    pub(crate) fn contains(self, address: Term<'t>) -> Term<'t> {
        if address.width() != self.start.width() {
            return address.terms.bool(false);
        }
        self.start.ule(address) & address.ult(self.end)
    }

    /// All of memory: the object of a pointer made from an integer.
    fn is_wild(self) -> Term<'t> {
        self.start.is(0) & (!self.end).is(0)
    }

    fn is_null(self) -> Term<'t> {
        self.start.is(0) & self.end.is(0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pointer<'t> {
    pub(crate) ty: PointerType,
    pub(crate) address: Term<'t>,
    pub(crate) object: Object<'t>,
}

impl<'t> Pointer<'t> {
    pub(crate) fn of(lane: Lane<'t>) -> Option<Self> {
        let Scalar::Pointer(ty) = lane.ty else { return None };
        let part = |index| lane.bits.extract(index * ty.width, ty.width);
        Some(Self { ty, address: part(0), object: Object { start: part(1), end: part(2) } })
    }

    pub(crate) fn from_int(ty: PointerType, int: Term<'t>) -> Self {
        let address = int.zext(ty.width);
        Self { ty, address, object: Object { start: address.like(0), end: !address.like(0) } }
    }

    pub(crate) fn lane(self) -> Lane<'t> {
        let Object { start, end } = self.object;
        Lane::new(Scalar::Pointer(self.ty), end.concat(start).concat(self.address))
    }

    /// Whether an allocation could have the bounds of this pointer's object.
    pub(crate) fn is_allocated(self) -> Term<'t> {
        let Object { start, end } = self.object;
        let placed = !start.is(0) | start.terms.bool(self.ty.null_is_valid);
        placed & start.ule(end) & !(end - start).sign()
    }

    /// Whether the address is in its object, or just past the end.
    fn is_in_bounds(self) -> Term<'t> {
        let Self { address, object, .. } = self;
        let null_is_valid = address.terms.bool(self.ty.null_is_valid);
        let within = self.is_allocated() & object.start.ule(address) & address.ule(object.end);
        within
            | object.is_wild() & !address.is(0)
            | null_is_valid & (object.is_wild() | object.is_null())
    }

    /// Whether `size` bytes from here lie in the object.
    pub(crate) fn is_dereferenceable(self, size: u64) -> Term<'t> {
        let (end, wraps) =
            overflowing(Opcode::Add, self.address, self.address.like(size.into()), Unsigned);
        self.is_in_bounds() & !wraps & Self { address: end, ..self }.is_in_bounds()
    }

    pub(crate) fn is_aligned(self, bytes: u64) -> Term<'t> {
        (self.address & self.address.like(u128::from(bytes) - 1)).is(0)
    }

    /// The same address, and no access that `source` allows is lost.
    pub(super) fn refines(self, source: Self) -> Term<'t> {
        let (own, other) = (self.object, source.object);
        let same = own.start.equals(other.start) & own.end.equals(other.end);
        let free = own.is_wild() | other.is_wild() | other.is_null() | source.address.is(0);
        self.address.equals(source.address) & (same | free)
    }

    /// The bits that name a place in memory.
    pub(crate) fn low(self) -> Term<'t> {
        self.address.extract(0, self.ty.index_width)
    }

    /// This pointer at `address`. Unless `whole` holds, the bits above the index width stay as they are.
    fn moved_to(self, address: Term<'t>, whole: Term<'t>) -> Self {
        let low = address.extract(0, self.ty.index_width);
        let address = match self.ty.width - self.ty.index_width {
            0 => address,
            high => {
                whole.pick(address, self.address.extract(self.ty.index_width, high).concat(low))
            }
        };
        Self { address, ..self }
    }

    pub(super) fn masked(self, mask: Term<'t>, whole: Term<'t>) -> Self {
        self.moved_to(self.address & mask.zext(self.ty.width), whole)
    }

    /// `getelementptr`, where each step is an index and the bytes that one unit of it moves. With
    /// `always_checked`, `inbounds` applies even if no step moves the pointer.
    pub(super) fn offset(
        self,
        flags: &FlagTerms<'t>,
        steps: &[(Term<'t>, Term<'t>)],
        whole: Term<'t>,
        always_checked: Term<'t>,
    ) -> Lane<'t> {
        let (terms, width) = (self.address.terms, self.ty.index_width);
        let (nusw, nuw) = (flags.has(Flags::NUSW), flags.has(Flags::NUW));
        let mut poison = terms.bool(false);
        let mut checked = |opcode, a, b| {
            let (result, unsigned) = overflowing(opcode, a, b, Unsigned);
            poison |= nuw & unsigned | nusw & overflowing(opcode, a, b, Signed).1;
            result
        };
        let (mut pointer, mut total) = (self, terms.int(width, 0));
        let (mut moves, mut stays_in, mut wraps) =
            (always_checked, self.is_in_bounds(), total.is(1));
        for &(index, stride) in steps {
            wraps |= nusw & !fits(index, width, Signed) | nuw & !fits(index, width, Unsigned);
            let index = index.resize(width, Signed);
            let offset = checked(Opcode::Mul, index, stride.zext(width));
            total = checked(Opcode::Add, total, offset);
            let (_, carry) = overflowing(Opcode::Add, pointer.low(), offset, Unsigned);
            wraps |= nuw & carry | nusw & (carry ^ offset.sign());
            pointer =
                pointer.moved_to(pointer.address + offset.resize(self.ty.width, Signed), whole);
            moves |= !offset.is(0);
            stays_in &= pointer.is_in_bounds();
        }
        pointer.lane().poison_if(poison | wraps | flags.has(Flags::INBOUNDS) & moves & !stays_in)
    }
}
