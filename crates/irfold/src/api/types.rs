//! Types: making them, and looking inside them.

use std::fmt;

use super::{Misuse, Module, handle};
use crate::ir::{self, AddressSpace, Lanes, Signature, TypeId};
use crate::num::{FloatFormat, Width};
use crate::text::{Error, parse_type};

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
}

impl<'m> Type<'m> {
    fn sibling(self, id: TypeId) -> Self {
        Self { id, ..self }
    }

    /// What the type is made of.
    pub fn kind(self) -> TypeKind<'m> {
        let types = &self.module.lock().pool.types;
        let all = |ids: &[TypeId]| ids.iter().map(|&id| self.sibling(id)).collect();
        match (types.get(self.id), types.fields(self.id), types.signature(self.id)) {
            (ir::Type::Void, ..) => TypeKind::Void,
            (ir::Type::Int(width), ..) => TypeKind::Int(width),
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

    /// The type of a vector's lanes, or else the type itself.
    #[must_use]
    pub fn scalar(self) -> Self {
        self.sibling(self.module.lock().pool.types.scalar(self.id))
    }

    /// The width of an integer or a pointer, or of the lanes of a vector of them.
    pub fn width(self) -> Option<Width> {
        self.module.lock().pool.scalar_width(self.id)
    }

    /// The width of a pointer's offsets and of its address.
    pub fn index_width(self) -> Option<Width> {
        self.module.lock().pool.pointer_layout(self.id).map(|layout| layout.index_width)
    }

    /// Whether this is a pointer, or a vector of them, that is more than a stable address.
    pub fn is_non_integral(self) -> bool {
        self.module
            .lock()
            .pool
            .pointer_layout(self.id)
            .is_some_and(|layout| layout.is_non_integral())
    }

    /// The bytes from one array element to the next, unless the type is unsized or scalable.
    pub fn size(self) -> Option<u64> {
        self.module.lock().pool.fixed_size(self.id)
    }

    /// The alignment in bytes that the ABI demands, unless the type is unsized.
    pub fn align(self) -> Option<u64> {
        self.module.lock().pool.layout_of(self.id).map(|layout| layout.align.abi.bytes())
    }

    /// The offset in bytes of a struct's field.
    pub fn field_offset(self, field: usize) -> Option<u64> {
        self.module
            .lock()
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
        let text = self.module.lock().pool.type_text(self.id);
        f.write_str(&text)
    }
}

/// Types.
impl Module {
    fn intern(&self, ty: ir::Type) -> Type<'_> {
        Type { module: self, id: self.lock().pool.types.intern(ty) }
    }

    /// The ids of `types`, each of which must have a size that is not scalable.
    fn sized(&self, types: &[Type<'_>]) -> Result<Vec<TypeId>, Misuse> {
        let check = |(operand, ty): (usize, &Type<'_>)| {
            self.owns(ty.module)?;
            Misuse::unless(ty.size().is_some(), operand, "a type of fixed size").map(|()| ty.id)
        };
        types.iter().enumerate().map(check).collect()
    }

    /// The type that IR spells `text`, such as `<4 x float>`.
    ///
    /// # Errors
    ///
    /// `text` is not a type, or names a struct.
    pub fn parse_type(&self, text: &str) -> Result<Type<'_>, Error> {
        parse_type(&mut self.lock().pool, text).map(|id| Type { module: self, id })
    }

    /// `void`
    pub fn void_type(&self) -> Type<'_> {
        self.intern(ir::Type::Void)
    }

    /// The integer type of this width.
    pub fn int_type(&self, width: Width) -> Type<'_> {
        self.intern(ir::Type::Int(width))
    }

    /// The float type of this format.
    pub fn float_type(&self, format: FloatFormat) -> Type<'_> {
        self.intern(ir::Type::Float(format))
    }

    /// `ptr`. For another address space, see [`Self::parse_type`].
    pub fn pointer_type(&self) -> Type<'_> {
        self.intern(ir::Type::Pointer { space: AddressSpace(0), pointee: None })
    }

    /// `<lanes x element>`. For a scalable vector, see [`Self::parse_type`].
    ///
    /// # Errors
    ///
    /// `element` is not an integer, a float or a pointer, or `lanes` is zero.
    pub fn vector_type(&self, element: Type<'_>, lanes: u32) -> Result<Type<'_>, Misuse> {
        self.owns(element.module)?;
        let scalar = matches!(
            element.kind(),
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer { .. }
        );
        Misuse::unless(scalar, 0, "an integer, a float or a pointer")?;
        Misuse::unless(lanes > 0, 1, "at least one lane")?;
        Ok(self.intern(ir::Type::Vector { element: element.id, lanes: Lanes::fixed(lanes) }))
    }

    /// `[len x element]`
    ///
    /// # Errors
    ///
    /// `element` has no fixed size.
    pub fn array_type(&self, element: Type<'_>, len: u64) -> Result<Type<'_>, Misuse> {
        self.sized(&[element])?;
        Ok(self.intern(ir::Type::Array { element: element.id, len }))
    }

    /// `{ fields... }`
    ///
    /// # Errors
    ///
    /// A field has no fixed size.
    pub fn struct_type(&self, fields: &[Type<'_>]) -> Result<Type<'_>, Misuse> {
        let fields = self.sized(fields)?;
        Ok(Type { module: self, id: self.lock().pool.types.literal_struct(&fields, false) })
    }

    /// `result (params...)`
    ///
    /// # Errors
    ///
    /// A parameter, or a result other than `void`, has no size.
    pub fn function_type(&self, result: Type<'_>, params: &[Type<'_>]) -> Result<Type<'_>, Misuse> {
        self.signature(result, params, false)
    }

    /// `result (params..., ...)`
    ///
    /// # Errors
    ///
    /// As for [`Self::function_type`].
    pub fn variadic_function_type(
        &self,
        result: Type<'_>,
        params: &[Type<'_>],
    ) -> Result<Type<'_>, Misuse> {
        self.signature(result, params, true)
    }

    fn signature(
        &self,
        result: Type<'_>,
        params: &[Type<'_>],
        variadic: bool,
    ) -> Result<Type<'_>, Misuse> {
        for (operand, ty) in [&result].into_iter().chain(params).enumerate() {
            self.owns(ty.module)?;
            Misuse::unless(
                ty.align().is_some() || operand == 0 && ty.id == TypeId::VOID,
                operand,
                "a sized type",
            )?;
        }
        let signature = Signature {
            result: result.id,
            params: params.iter().map(|param| param.id).collect(),
            variadic,
        };
        Ok(Type { module: self, id: self.lock().pool.types.function(signature) })
    }
}
