//! Types: looking inside them.

use std::fmt;

use super::{Module, handle};
use crate::ir::{self, Signature, TypeId};
use crate::num::{FloatFormat, Width};
use crate::text::unquote;

/// A type of one [`Module`]. Equal types compare equal.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(super) module: &'m Module,
    pub(super) id: TypeId,
}

handle!(Type, |this| this.module, this.id);

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind<'m> {
    /// `void`
    Void,
    /// An integer.
    Int(Width),
    /// A float.
    Float(FloatFormat),
    /// A pointer.
    #[non_exhaustive]
    Pointer {
        /// Its address space.
        address_space: u32,
    },
    /// A vector.
    #[non_exhaustive]
    Vector {
        /// The type of each lane.
        element: Type<'m>,
        /// The number of lanes; for a scalable vector, the least.
        lanes: u32,
        /// Whether the number of lanes is multiplied by `vscale`.
        scalable: bool,
    },
    /// An array.
    #[non_exhaustive]
    Array {
        /// The type of each element.
        element: Type<'m>,
        /// The number of elements.
        len: u64,
    },
    /// A struct that is not opaque.
    #[non_exhaustive]
    Struct {
        /// The types of its fields.
        fields: Vec<Type<'m>>,
        /// Whether there is no padding between them.
        packed: bool,
    },
    /// The type of a function.
    #[non_exhaustive]
    Function {
        /// What it returns.
        result: Type<'m>,
        /// Its fixed parameters.
        params: Vec<Type<'m>>,
        /// Whether it takes more arguments than those.
        variadic: bool,
    },
    /// A label, token, metadata, opaque struct or target type.
    Other,
    /// One of LLVM 23's byte types, such as `b8`. It holds what memory can: parts of pointers
    /// too, and poison bit by bit.
    Byte(Width),
}

impl<'m> Type<'m> {
    fn sibling(self, id: TypeId) -> Self {
        Self { id, ..self }
    }

    /// What the type is made of.
    pub fn kind(self) -> TypeKind<'m> {
        let types = &self.module.read().pool.types;
        let all = |ids: &[TypeId]| ids.iter().map(|&id| self.sibling(id)).collect();
        match (types.get(self.id), types.fields(self.id), types.signature(self.id)) {
            (ir::Type::Void, ..) => TypeKind::Void,
            (ir::Type::Int(width), ..) => TypeKind::Int(width),
            (ir::Type::Byte(width), ..) => TypeKind::Byte(width),
            (ir::Type::Float(format), ..) => TypeKind::Float(format),
            (ir::Type::Pointer { space, .. }, ..) => TypeKind::Pointer { address_space: space.0 },
            (ir::Type::Vector { element, lanes }, ..) => TypeKind::Vector {
                element: self.sibling(element),
                lanes: lanes.count,
                scalable: lanes.scalable,
            },
            (ir::Type::Array { element, len }, ..) => {
                TypeKind::Array { element: self.sibling(element), len }
            }
            (ir::Type::Struct(id), Some(fields), _) => {
                TypeKind::Struct { fields: all(fields), packed: types.struct_type(id).packed }
            }
            (_, _, Some(Signature { result, params, variadic })) => TypeKind::Function {
                result: self.sibling(*result),
                params: all(params),
                variadic: *variadic,
            },
            _ => TypeKind::Other,
        }
    }

    /// The name of a named struct, without `%` or quotes.
    pub fn name(self) -> Option<&'m str> {
        let types = &self.module.read().pool.types;
        let ir::Type::Struct(id) = types.get(self.id) else { return None };
        Some(self.module.lend(unquote(&types.struct_type(id).name.as_ref()?[1..])))
    }

    /// The type of a vector's lanes, or else the type itself.
    #[must_use]
    pub fn scalar(self) -> Self {
        self.sibling(self.module.read().pool.types.scalar(self.id))
    }

    /// The width of an integer or a pointer, or of the lanes of a vector of them.
    pub fn width(self) -> Option<Width> {
        self.module.read().pool.scalar_width(self.id)
    }

    /// The width of a pointer's offsets and of its address.
    pub fn index_width(self) -> Option<Width> {
        self.module.read().pool.pointer_layout(self.id).map(|layout| layout.index_width)
    }

    /// Whether this is a pointer, or a vector of them, that is more than a stable address.
    pub fn is_non_integral(self) -> bool {
        self.module
            .read()
            .pool
            .pointer_layout(self.id)
            .is_some_and(|layout| layout.is_non_integral())
    }

    /// Whether this is a pointer, or a vector of them, whose null the data layout makes all ones.
    pub fn null_is_all_ones(self) -> bool {
        self.module.read().pool.pointer_layout(self.id).is_some_and(|layout| layout.null_is_ones)
    }

    /// The bytes from one array element to the next, unless the type is unsized or scalable.
    pub fn size(self) -> Option<u64> {
        self.module.read().pool.fixed_size(self.id)
    }

    /// The alignment in bytes that the ABI demands, unless the type is unsized.
    pub fn align(self) -> Option<u64> {
        self.module.read().pool.layout_of(self.id).map(|layout| layout.align.abi.bytes())
    }

    /// The offset in bytes of a struct's field.
    pub fn field_offset(self, field: usize) -> Option<u64> {
        self.module
            .read()
            .pool
            .layout_of(self.id)
            .filter(|layout| !layout.scalable)?
            .offsets
            .get(field)
            .copied()
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.module.read().pool.type_text(self.id);
        f.write_str(&text)
    }
}
