//! Values as the bytes that memory holds.

use irfold::Type;

use super::encoder::Encoder;
use super::types;
use crate::model::{Encoded, Lane, Object, Pointer, Scalar, Value, unsupported};
use crate::smt::{Term, Terms};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Byte<'t> {
    /// A byte of a lane, counted from the least significant. A load of all of them gives that lane.
    Of(Lane<'t>, u32),
    /// From bit 0 up: eight bits of data, the same eight of the start and of the end of a pointer's
    /// object, and the poison flag.
    Packed(Term<'t>),
}

impl<'t> Byte<'t> {
    pub(super) const WIDTH: u32 = 25;

    pub(super) fn poison(terms: &'t Terms) -> Self {
        Self::Of(Lane::int(terms.int(8, 0)).poison_if(terms.bool(true)), 0)
    }

    pub(super) fn packed(self) -> Term<'t> {
        let (lane, index) = match self {
            Self::Of(lane, index) => (lane, index),
            Self::Packed(term) => return term,
        };
        let part = |whole: Term<'t>| whole.zext(8 * index + 8).extract(8 * index, 8);
        let data = part(lane.number());
        // A number that is read as a pointer may access any object, as after `inttoptr`.
        let (start, end) = Pointer::of(lane).map_or((data.like(0), !data.like(0)), |pointer| {
            (part(pointer.object.start), part(pointer.object.end))
        });
        lane.poison.concat(end.concat(start).concat(data))
    }
}

impl<'m, 't> Encoder<'_, 'm, 't> {
    /// Each lane of `ty`, with its offset in memory.
    fn layout(&self, ty: Type<'m>, offset: u64) -> Encoded<Vec<(Scalar, usize)>> {
        let lanes = self.lanes(ty)?;
        let Some(members) = types::members(ty)? else {
            return Ok(vec![(lanes[0], offset as usize)]);
        };
        let mut layout = Vec::new();
        for (member, index) in members.into_iter().zip(0..) {
            let Some(at) = types::member_offset(ty, index) else {
                return unsupported(format_args!("the layout of {ty}"));
            };
            layout.extend(self.layout(member, offset + at)?);
        }
        Ok(layout)
    }

    /// The place of each byte of a lane at `offset`, from the least significant.
    fn places(&self, ty: Scalar, offset: usize) -> Vec<usize> {
        let places = offset..offset + ty.width().div_ceil(8) as usize;
        if self.function.module().is_big_endian() {
            places.rev().collect()
        } else {
            places.collect()
        }
    }

    pub(super) fn size_in_memory(&self, ty: Type<'m>) -> Encoded<u64> {
        // This refuses the types that are too large to take apart.
        self.lanes(ty)?;
        types::store_size(ty).map_or_else(|| unsupported(format_args!("the size of {ty}")), Ok)
    }

    pub(super) fn undef_byte(&mut self) -> Byte<'t> {
        Byte::Of(self.machine.undef(Scalar::Int(8)), 0)
    }

    /// What a store of `value` writes. Padding is `None`.
    pub(super) fn disassemble(
        &mut self,
        value: &[Lane<'t>],
        ty: Type<'m>,
    ) -> Encoded<Vec<Option<Byte<'t>>>> {
        let mut bytes = vec![None; self.size_in_memory(ty)? as usize];
        for (&lane, (_, offset)) in value.iter().zip(self.layout(ty, 0)?) {
            for (place, index) in self.places(lane.ty, offset).into_iter().zip(0..) {
                bytes[place] = Some(Byte::Of(lane, index));
            }
        }
        Ok(bytes)
    }

    /// What a load of `ty` makes of `bytes`, where `None` is a byte that was never written.
    pub(super) fn assemble(
        &mut self,
        bytes: &[Option<Byte<'t>>],
        ty: Type<'m>,
    ) -> Encoded<Value<'t>> {
        let mut value = Vec::new();
        for (ty, offset) in self.layout(ty, 0)? {
            let own: Vec<_> = self.places(ty, offset).into_iter().map(|at| bytes[at]).collect();
            value.push(self.assemble_lane(&own, ty));
        }
        Ok(value)
    }

    fn assemble_lane(&mut self, bytes: &[Option<Byte<'t>>], ty: Scalar) -> Lane<'t> {
        if bytes.iter().all(Option::is_none) {
            return self.machine.undef(ty);
        }
        if let Some(Byte::Of(lane, _)) = bytes[0]
            && lane.ty == ty
            && bytes.iter().zip(0..).all(|(&byte, index)| byte == Some(Byte::Of(lane, index)))
        {
            return lane;
        }
        // LLVM's own passes spread poison and lose a pointer's object when they split or join bytes.
        let is_plain = |byte: &Option<Byte<'t>>| match byte {
            Some(Byte::Of(lane, _)) => [lane.ty, ty]
                .iter()
                .all(|ty| !matches!(ty, Scalar::Pointer(_)) && ty.width() % 8 == 0),
            Some(Byte::Packed(_)) => ty.width().is_multiple_of(8),
            None => false,
        };
        if !bytes.iter().all(is_plain) {
            self.doubt("bytes that are read as another type");
        }
        let bytes: Vec<_> =
            bytes.iter().map(|byte| byte.unwrap_or_else(|| self.undef_byte()).packed()).collect();
        let field = |low: u32| {
            let parts = bytes[1..].iter().map(|byte| byte.extract(low, 8));
            parts.fold(bytes[0].extract(low, 8), |low, high| high.concat(low)).zext(ty.width())
        };
        let lane = match ty {
            Scalar::Pointer(ty) => {
                let object = Object { start: field(8), end: field(16) };
                Pointer { ty, address: field(0), object }.lane()
            }
            _ => Lane::new(ty, field(0)),
        };
        let terms = self.machine.terms;
        let poison = terms.any(bytes.iter().map(|byte| byte.sign()));
        let is_partial = poison & !terms.all(bytes.iter().map(|byte| byte.sign()));
        self.machine.doubt(None, is_partial, "a value that is poison in part".into());
        lane.poison_if(poison)
    }
}
