//! The module's table of types.

use crate::bitcode::codes::{SIMPLE_TYPES, types as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::numbers;
use crate::bitcode::stream::{Cursor, Fields};
use crate::ir::{AddressSpace, Id, Lanes, Signature, Table, TargetType, Type, TypeId, Types};
use crate::text::{MAX_NESTING, Text};

#[derive(Debug, Default)]
pub(crate) struct TypeTable {
    by_number: Vec<TypeId>,
    numbers: Table<TypeId, Option<u32>>,
    /// Whether pointers have a pointee, as in LLVM 14.
    pub(crate) has_typed_pointers: bool,
}

/// How a type nests once it is spelled out. The name of a struct counts as one part.
#[derive(Clone, Copy, Default)]
struct Bulk {
    depth: u32,
    parts: usize,
}

/// Turns the records of the table into types, in order.
struct TypeReader<'p> {
    types: &'p mut Types,
    /// The named structs are here from the start, since earlier records may refer to them.
    known: Vec<Option<(TypeId, Bulk)>>,
    /// That of the type which is being read.
    bulk: Bulk,
}

impl TypeTable {
    pub(super) fn read(mut cursor: Cursor<'_>, types: &mut Types) -> Checked<Self> {
        // Records can share types that text would have to spell each time.
        let most_parts = cursor.remaining().max(1 << 16);
        let mut reader = TypeReader { types, known: Vec::new(), bulk: Bulk::default() };
        let (mut records, mut all_fields, mut fields) = (Vec::new(), Vec::new(), Vec::new());
        let (mut name, mut unnamed) = (Vec::new(), 0..);
        while let Some(code) = cursor.next_record(&mut fields)? {
            cursor.keep(&fields)?;
            let (mut own_name, mut named) = (Vec::new(), None);
            match code {
                code::COUNT => continue,
                code::NAME => {
                    name = Fields::new(&fields, cursor.entry).text();
                    continue;
                }
                code::TARGET => own_name = std::mem::take(&mut name),
                code::NAMED_STRUCT | code::OPAQUE => {
                    let mut spelled = Text::default();
                    spelled.push("%");
                    match &std::mem::take(&mut name)[..] {
                        [] => spelled.number(unnamed.next().unwrap_or_default()),
                        name => spelled.name(name),
                    }
                    let bulk = Bulk { depth: 0, parts: 1 };
                    named = Some((reader.types.named_struct(&spelled.bytes), bulk));
                }
                _ => {}
            }
            reader.known.push(named);
            records.push((code, cursor.entry, own_name, fields.len()));
            all_fields.extend_from_slice(&fields);
        }

        let (mut table, mut all_fields) = (Self::default(), Fields::new(&all_fields, 0));
        for (number, (code, at, name, length)) in records.into_iter().enumerate() {
            let fields = Fields::new(all_fields.take(length as u64)?, at);
            reader.bulk = Bulk { depth: 0, parts: 1 };
            let ty = reader.record(number, code, &name, fields)?;
            let (_, bulk) = *reader.known[number].get_or_insert((ty, reader.bulk));
            if bulk.depth > MAX_NESTING || bulk.parts > most_parts {
                return Err(Fault::new(at, "a type nests deeper or has more parts than the limit"));
            }
            table.has_typed_pointers |= code == code::TYPED_POINTER;
            table.by_number.push(ty);
            table.numbers.grow(ty.index() + 1, None);
            table.numbers[ty].get_or_insert(number as u32);
        }
        Ok(table)
    }

    pub(crate) fn len(&self) -> usize {
        self.by_number.len()
    }

    #[inline(always)]
    pub(crate) fn number(&self, ty: TypeId) -> Option<u32> {
        *self.numbers.get(ty)?
    }

    /// The type whose number is the next field.
    #[inline(always)]
    pub(crate) fn next(&self, fields: &mut Fields<'_>) -> Checked<TypeId> {
        let ty = usize::try_from(fields.next()?).ok().and_then(|at| self.by_number.get(at));
        ty.copied().ok_or_else(|| fields.fault("a type that is not defined"))
    }

    /// As [`Self::next`], for a type that a value can have.
    #[inline(always)]
    pub(super) fn value_type(&self, types: &Types, fields: &mut Fields<'_>) -> Checked<TypeId> {
        let ty = self.next(fields)?;
        if is_stored(types, ty) { Ok(ty) } else { Err(fields.fault("no value can have this type")) }
    }

    pub(crate) fn pointer_to(&self, types: &mut Types, to: TypeId, space: AddressSpace) -> TypeId {
        match (self.has_typed_pointers, space) {
            (false, AddressSpace(0)) => TypeId::PTR,
            (typed, _) => types.intern(Type::Pointer { space, pointee: typed.then_some(to) }),
        }
    }
}

#[inline(always)]
pub(super) fn is_stored(types: &Types, ty: TypeId) -> bool {
    !matches!(types.get(ty), Type::Void | Type::Label | Type::Metadata | Type::Function(_))
}

pub(super) fn address_space(field: u64, at: usize) -> Checked<AddressSpace> {
    let space = (field < 1 << 24).then_some(AddressSpace(field as u32));
    space.ok_or_else(|| Fault::new(at, "an address space has more than 24 bits"))
}

impl TypeReader<'_> {
    fn record(
        &mut self,
        number: usize,
        code: u32,
        name: &[u8],
        mut fields: Fields<'_>,
    ) -> Checked<TypeId> {
        let fields = &mut fields;
        let ty = match code {
            code::INTEGER => Type::Int(numbers::width(fields)?),
            code::BYTE => Type::Byte(numbers::width(fields)?),
            code::POINTER | code::TYPED_POINTER => {
                let pointee = (code != code::POINTER).then(|| self.part(fields, |_, _| true));
                let space = address_space(fields.optional().unwrap_or(0), fields.at)?;
                Type::Pointer { space, pointee: pointee.transpose()? }
            }
            code::ARRAY => {
                Type::Array { len: fields.next()?, element: self.part(fields, is_stored)? }
            }
            code::VECTOR => self.vector(fields)?,
            code::OPAQUE | code::NAMED_STRUCT | code::LITERAL_STRUCT => {
                let packed = fields.next()? != 0;
                let members = self.parts(fields, is_stored)?;
                let Some((ty, _)) = self.known[number] else {
                    return Ok(self.types.literal_struct(&members, packed));
                };
                if let (code::NAMED_STRUCT, Type::Struct(id)) = (code, self.types.get(ty)) {
                    self.types.define_struct(id, &members, packed);
                }
                return Ok(ty);
            }
            code::FUNCTION => {
                let variadic = fields.next()? != 0;
                let result =
                    self.part(fields, |types, ty| ty == TypeId::VOID || is_stored(types, ty))?;
                let is_passed =
                    |types: &Types, ty| !matches!(types.get(ty), Type::Void | Type::Function(_));
                let params = self.parts(fields, is_passed)?.into();
                return Ok(self.types.function(Signature { result, params, variadic }));
            }
            code::TARGET => {
                let count = fields.next()?;
                let types =
                    self.parts(&mut Fields::new(fields.take(count)?, fields.at), |_, _| true)?;
                let numbers = fields.rest.iter().map(|&number| number as u32).collect();
                return Ok(self.types.target(TargetType {
                    name: name.into(),
                    types: types.into(),
                    numbers,
                }));
            }
            _ => {
                let simple = SIMPLE_TYPES.iter().find(|simple| simple.0 == code);
                simple.ok_or_else(|| fields.unknown(format_args!("a type of kind {code}")))?.1
            }
        };
        fields.finish().map(|()| self.types.intern(ty))
    }

    fn vector(&mut self, fields: &mut Fields<'_>) -> Checked<Type> {
        let is_lane = |types: &Types, ty| {
            use Type::{Byte, Float, Int, Pointer, Target};
            matches!(types.get(ty), Int(_) | Byte(_) | Float(_) | Pointer { .. } | Target(_))
        };
        let (count, element) = (fields.small()?, self.part(fields, is_lane)?);
        if count == 0 {
            return Err(fields.fault("a vector has no lanes"));
        }
        let scalable = fields.optional().is_some_and(|scalable| scalable != 0);
        Ok(Type::Vector { element, lanes: Lanes { count, scalable } })
    }

    /// The type that the next field names, which must be one that `fits`.
    fn part(
        &mut self,
        fields: &mut Fields<'_>,
        fits: fn(&Types, TypeId) -> bool,
    ) -> Checked<TypeId> {
        let known = self.known.get(fields.small()? as usize).copied().flatten();
        let (ty, bulk) = known
            .filter(|&(ty, _)| fits(self.types, ty))
            .ok_or_else(|| fields.fault("a type has a part that it cannot have"))?;
        self.bulk.depth = self.bulk.depth.max(bulk.depth + 1);
        self.bulk.parts = self.bulk.parts.saturating_add(bulk.parts);
        Ok(ty)
    }

    fn parts(
        &mut self,
        fields: &mut Fields<'_>,
        fits: fn(&Types, TypeId) -> bool,
    ) -> Checked<Vec<TypeId>> {
        (0..fields.rest.len()).map(|_| self.part(fields, fits)).collect()
    }
}
