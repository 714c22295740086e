//! The type rules of operations, shared by the reader, the builder and the constant API.

use super::{
    Const, ConstId, GlobalId, Intrinsic, Lanes, Op, Opcode, Pool, Type, TypeId, Types, Value,
};

/// A broken type rule: which operand breaks it, and what was needed there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mistyped {
    pub(crate) operand: usize,
    pub(crate) expected: &'static str,
}

/// An operand as the type rules see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Typed {
    pub(crate) ty: TypeId,
    pub(crate) value: Value,
}

#[inline]
fn require(holds: bool, operand: usize, expected: &'static str) -> Result<(), Mistyped> {
    if holds { Ok(()) } else { Err(Mistyped { operand, expected }) }
}

const SAME_TYPE: &str = "the type of the operand before it";

impl Pool {
    /// Checks that `op` keeps its type with other `operands` of the same types. It may not where an
    /// operand's value takes part in the typing, as a field's index does.
    pub(crate) fn check_indices<T>(
        &mut self,
        op: Op<'_, T>,
        operands: &[Typed],
    ) -> Result<(), Mistyped> {
        use Opcode::{ExtractValue, GetElementPtr, InsertValue, ShuffleVector};
        if !matches!(op.opcode, GetElementPtr | ShuffleVector | ExtractValue | InsertValue) {
            return Ok(());
        }
        let ty = self.result_type(op.opcode, op.source, operands)?;
        require(ty == op.ty, operands.len() - 1, "an index that gives the instruction's type")
    }

    /// Checks an operation that computes a value from its operands alone, and gives its type.
    /// `given` is a cast's destination or a GEP's source element type.
    #[inline]
    pub(crate) fn result_type(
        &mut self,
        opcode: Opcode,
        given: Option<TypeId>,
        operands: &[Typed],
    ) -> Result<TypeId, Mistyped> {
        let types = &mut self.types;
        match (opcode, operands, given) {
            (Opcode::GetElementPtr, [_, ..], Some(source)) => self.gep_type(source, operands),
            (_, [a], Some(to)) if opcode.is_cast() => {
                require(
                    self.can_cast(opcode, a.ty, to),
                    0,
                    "a type that this cast can convert to its destination",
                )?;
                Ok(to)
            }
            (Opcode::Freeze, [a], _) => Ok(a.ty),
            (Opcode::FNeg, [a], _) => {
                require(types.float_format(a.ty).is_some(), 0, "a float").map(|()| a.ty)
            }
            (_, [a, b], _) if opcode.is_binary() || opcode.is_compare() => {
                let int = types.int_width(a.ty).is_some();
                match opcode {
                    Opcode::ICmp(_) => require(
                        int || types.address_space(a.ty).is_some(),
                        0,
                        "an integer or a pointer",
                    ),
                    _ if opcode.is_int_binary() => require(int, 0, "an integer"),
                    _ => require(types.float_format(a.ty).is_some(), 0, "a float"),
                }?;
                require(a.ty == b.ty, 1, SAME_TYPE)?;
                Ok(if opcode.is_compare() { types.shaped_like(TypeId::BOOL, a.ty) } else { a.ty })
            }
            (Opcode::Select, [condition, a, b], _) => {
                let fits = condition.ty == TypeId::BOOL
                    || condition.ty == types.shaped_like(TypeId::BOOL, a.ty);
                require(fits, 0, "i1, or a vector of i1 as long as the choices")?;
                require(a.ty != TypeId::TOKEN, 1, "a type other than token")?;
                require(a.ty == b.ty, 2, SAME_TYPE).map(|()| a.ty)
            }
            (Opcode::ExtractElement, [vector, index], _) => {
                require(types.is_vector(vector.ty), 0, "a vector")?;
                require(matches!(types.get(index.ty), Type::Int(_)), 1, "an integer")?;
                Ok(types.scalar(vector.ty))
            }
            (Opcode::InsertElement, [vector, element, index], _) => {
                require(types.is_vector(vector.ty), 0, "a vector")?;
                require(element.ty == types.scalar(vector.ty), 1, "the vector's element type")?;
                require(matches!(types.get(index.ty), Type::Int(_)), 2, "an integer")
                    .map(|()| vector.ty)
            }
            (Opcode::ShuffleVector, [a, b, mask], _) => {
                let lanes =
                    types.lanes(a.ty).ok_or(Mistyped { operand: 0, expected: "a vector" })?;
                require(a.ty == b.ty, 1, SAME_TYPE)?;
                let expected = "a constant vector of i32 that picks lanes of the operands";
                let picked = mask.value.as_const().and_then(|mask| self.mask_lanes(mask, lanes));
                let picked = picked.ok_or(Mistyped { operand: 2, expected })?;
                Ok(self.types.vector(self.types.scalar(a.ty), picked))
            }
            (Opcode::ExtractValue, [_, _, ..], _) => self.member_type(operands, 1),
            (Opcode::InsertValue, [aggregate, member, _, ..], _) => {
                require(
                    member.ty == self.member_type(operands, 2)?,
                    1,
                    "the type of the member it replaces",
                )?;
                Ok(aggregate.ty)
            }
            _ => Err(Mistyped { operand: 0, expected: "the operands that this operation takes" }),
        }
    }

    /// `llvm.ctlz` and `llvm.cttz` once took one argument. For such a call this gives the intrinsic,
    /// and the `i1 false` that LLVM adds.
    #[inline]
    pub(crate) fn upgrade_bit_count(
        &mut self,
        callee: GlobalId,
        arguments: &[Typed],
        result: TypeId,
    ) -> Option<(Intrinsic, ConstId)> {
        let [argument] = arguments else { return None };
        if argument.ty != result || self.types.int_width(result).is_none() {
            return None;
        }
        let intrinsic = Intrinsic::from_symbol(str::from_utf8(&self.global(callee).name).ok()?)?;
        matches!(intrinsic, Intrinsic::Ctlz | Intrinsic::Cttz)
            .then(|| (intrinsic, self.bool(TypeId::BOOL, false)))
    }

    fn constant_index(&self, index: Typed) -> Option<u64> {
        self.as_int(index.value.as_const()?)?.to_u64()
    }

    /// The type that `operands[first..]`, as indices, select from `operands[0]`.
    fn member_type(&self, operands: &[Typed], first: usize) -> Result<TypeId, Mistyped> {
        (first..operands.len()).try_fold(operands[0].ty, |ty, operand| {
            let index =
                self.constant_index(operands[operand]).filter(|_| self.types.is_aggregate(ty));
            let member = index.and_then(|index| self.types.element(ty, index));
            member
                .ok_or(Mistyped { operand, expected: "the index of a member of a struct or array" })
        })
    }

    fn mask_lanes(&self, mask: ConstId, source: Lanes) -> Option<Lanes> {
        let lanes = self.types.lanes(self.type_of(mask))?;
        let limit = if source.scalable { 1 } else { 2 * u64::from(source.count) };
        let picks = |lane| match self.get(lane) {
            Const::Int(index) => index.to_u64().is_some_and(|index| index < limit),
            other => matches!(other, Const::Undef | Const::Poison),
        };
        let valid =
            self.elements(mask).map_or_else(|| picks(self.unsplat(mask)), |mut all| all.all(picks));
        (valid
            && self.types.scalar(self.type_of(mask)) == TypeId::I32
            && lanes.scalable == source.scalable)
            .then_some(lanes)
    }

    #[inline]
    fn gep_type(&mut self, source: TypeId, operands: &[Typed]) -> Result<TypeId, Mistyped> {
        let base = operands[0].ty;
        let Type::Pointer { space, pointee } = self.types.get(self.types.scalar(base)) else {
            return Err(Mistyped { operand: 0, expected: "a pointer" });
        };
        require(
            pointee.is_none_or(|pointee| pointee == source),
            0,
            "a pointer to the source element type",
        )?;
        let (mut ty, mut lanes) = (source, self.types.lanes(base));
        for (operand, &index) in operands.iter().enumerate().skip(1) {
            require(self.types.int_width(index.ty).is_some(), operand, "an integer")?;
            if let Some(own) = self.types.lanes(index.ty) {
                require(
                    *lanes.get_or_insert(own) == own,
                    operand,
                    "as many lanes as the other operands",
                )?;
            }
            if operand == 1 {
                continue;
            }
            ty = match self.types.get(ty) {
                Type::Array { element, .. } | Type::Vector { element, .. } => element,
                _ => {
                    let field = self
                        .constant_index(index)
                        .filter(|_| self.types.scalar(index.ty) == TypeId::I32);
                    let expected =
                        "an index into an array or vector, or a constant i32 that names a field";
                    field
                        .and_then(|field| self.types.element(ty, field))
                        .ok_or(Mistyped { operand, expected })?
                }
            };
        }
        let pointer = match pointee {
            Some(_) => self.types.intern(Type::Pointer { space, pointee: Some(ty) }),
            None => self.types.scalar(base),
        };
        Ok(lanes.map_or(pointer, |lanes| self.types.vector(pointer, lanes)))
    }

    /// Whether the cast `opcode` converts `from` to `to`.
    pub(crate) fn can_cast(&self, opcode: Opcode, from: TypeId, to: TypeId) -> bool {
        let types = &self.types;
        let int = |ty| types.int_width(ty).map(|width| width.bits());
        let float = |ty| types.float_format(ty).map(|format| format.width().bits());
        let space = |ty| types.address_space(ty);
        let narrows =
            |from: Option<u32>, to: Option<u32>| from.zip(to).is_some_and(|(from, to)| from > to);
        if opcode == Opcode::ByteCast {
            return self.can_cast_bytes(from, to);
        }
        if opcode == Opcode::BitCast {
            let lanes = |ty| types.lanes(ty).unwrap_or(Lanes::fixed(1));
            return match space(from) {
                Some(_) => space(from) == space(to) && lanes(from) == lanes(to),
                None => {
                    let bits = types.primitive_bits(from);
                    bits.is_some()
                        && bits == types.primitive_bits(to)
                        && lanes(from).scalable == lanes(to).scalable
                }
            };
        }
        types.lanes(from) == types.lanes(to)
            && match opcode {
                Opcode::Trunc => narrows(int(from), int(to)),
                Opcode::ZExt | Opcode::SExt => narrows(int(to), int(from)),
                Opcode::FPTrunc => narrows(float(from), float(to)),
                Opcode::FPExt => narrows(float(to), float(from)),
                Opcode::FPToUI | Opcode::FPToSI => float(from).is_some() && int(to).is_some(),
                Opcode::UIToFP | Opcode::SIToFP => int(from).is_some() && float(to).is_some(),
                Opcode::PtrToInt => space(from).is_some() && int(to).is_some(),
                Opcode::PtrToAddr => self
                    .pointer_layout(from)
                    .is_some_and(|p| Some(p.index_width) == types.int_width(to)),
                Opcode::IntToPtr => int(from).is_some() && space(to).is_some(),
                Opcode::AddrSpaceCast => {
                    space(from).zip(space(to)).is_some_and(|(from, to)| from != to)
                }
                _ => false,
            }
    }

    /// Whether a `bitcast` to or from a byte type is valid. LLVM does not compare a pointer's size.
    fn can_cast_bytes(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.types;
        let size = |ty| {
            let lanes = types.lanes(ty).unwrap_or(Lanes::fixed(1));
            let bytes = types.byte_width(ty).map(|lane| u64::from(lane.bits()));
            let bits = bytes.map(|bits| bits * u64::from(lanes.count));
            Some((bits.or(types.primitive_bits(ty))?, lanes.scalable))
        };
        [(from, to), (to, from)].into_iter().any(|(bytes, other)| {
            types.byte_width(bytes).is_some()
                && (types.address_space(other).is_some() || size(bytes) == size(other))
        })
    }
}

impl Types {
    /// Whether a `select`, a `phi` or a call with this result may have fast-math flags.
    pub(crate) fn takes_fast_math(&self, mut ty: TypeId) -> bool {
        if let Some(&[first, ..]) = self.fields(ty) {
            ty = first;
        }
        while let Type::Array { element, .. } = self.get(ty) {
            ty = element;
        }
        self.float_format(ty).is_some()
    }

    /// Whether `pointer` is a pointer, through which a value of type `accessed` can be reached.
    #[inline(always)]
    pub(crate) fn can_point_to(&self, pointer: TypeId, accessed: Option<TypeId>) -> bool {
        pointer == TypeId::PTR
            || matches!(self.get(pointer), Type::Pointer { pointee, .. }
                if pointee.zip(accessed).is_none_or(|(a, b)| a == b))
    }

    /// Checks the value of `cmpxchg`, or of the `atomicrmw` with this keyword. The error says what
    /// was needed.
    pub(crate) fn check_atomic_operand(
        &self,
        operation: &[u8],
        ty: TypeId,
    ) -> Result<(), &'static str> {
        let (int, float) = (self.int_width(ty).is_some(), self.float_format(ty).is_some());
        let (fits, wanted) = match operation {
            b"xchg" | b"cmpxchg" => {
                (int || float || self.address_space(ty).is_some(), "a number or a pointer")
            }
            [b'f', ..] => (float, "a float"),
            _ => (int, "an integer"),
        };
        if fits { Ok(()) } else { Err(wanted) }
    }

    /// The opcode of the cast that IR spells as `written`.
    #[inline]
    pub(crate) fn cast_opcode(&self, written: Opcode, from: TypeId, to: TypeId) -> Opcode {
        let has_bytes = || self.byte_width(from).or(self.byte_width(to)).is_some();
        if written == Opcode::BitCast && has_bytes() { Opcode::ByteCast } else { written }
    }

    /// Whether a function of type `ty` can be `intrinsic`.
    pub(crate) fn fits_intrinsic(&self, intrinsic: Intrinsic, ty: TypeId) -> bool {
        let older = match intrinsic {
            // LLVM still reads the bit counts without their flag, which it takes to be false.
            Intrinsic::Ctlz | Intrinsic::Cttz => Some("I:I"),
            // Up to LLVM 21, an alignment came before the mask.
            Intrinsic::MaskedLoad | Intrinsic::MaskedGather => Some("V:pnBV"),
            _ => None,
        };
        let fits = |pattern| self.fits(pattern, ty);
        fits(intrinsic.signature()) || older.is_some_and(fits)
    }

    /// See [`Intrinsic::signature`] for the letters.
    pub(super) fn fits(&self, pattern: &str, ty: TypeId) -> bool {
        let Some(signature) = self.signature(ty) else { return false };
        let letters = pattern.bytes().filter(|letter| !b":*".contains(letter));
        let (wanted, found) = (letters.clone().count(), signature.params.len() + 1);
        let mut slots =
            letters.zip([signature.result].into_iter().chain(signature.params.iter().copied()));
        let overloaded = slots.clone().find(|(letter, _)| b"IFPNVT".contains(letter));
        let overloaded = overloaded.map_or(TypeId::VOID, |(_, ty)| ty);
        (found == wanted || found > wanted && pattern.ends_with('*'))
            && slots.all(|(letter, ty)| self.fits_letter(letter, ty, overloaded))
    }

    fn fits_letter(&self, letter: u8, ty: TypeId, overloaded: TypeId) -> bool {
        let (same, same_shape) = (ty == overloaded, self.lanes(ty) == self.lanes(overloaded));
        let paired = |with| matches!(self.fields(ty), Some(&[a, b]) if a == overloaded && self.fits_letter(with, b, overloaded));
        match letter {
            b'I' => same && self.int_width(ty).is_some(),
            b'F' => same && self.float_format(ty).is_some(),
            b'P' => same && self.address_space(ty).is_some(),
            b'N' => same && matches!(self.get(ty), Type::Int(_)),
            b'V' => same && self.is_vector(ty),
            b'T' => same,
            b'B' => same_shape && self.scalar(ty) == TypeId::BOOL,
            b'j' => same_shape && self.int_width(ty).is_some(),
            b'g' => same_shape && self.float_format(ty).is_some(),
            b'e' => !same && ty == self.scalar(overloaded),
            b'O' => paired(b'B'),
            b'X' => paired(b'j'),
            b'D' => paired(b'T'),
            b'b' => ty == TypeId::BOOL,
            b'i' => ty == TypeId::I32,
            b'n' => matches!(self.get(ty), Type::Int(_)),
            b'p' => self.address_space(ty).is_some(),
            b'v' => self.is_vector(ty),
            b'w' => self.is_vector(ty) && self.scalar(ty) == TypeId::BOOL,
            b'm' => ty == TypeId::METADATA,
            b'-' => ty == TypeId::VOID,
            _ => true,
        }
    }
}
