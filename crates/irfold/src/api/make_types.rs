//! Types: making them.

use super::module::State;
use super::{Misuse, Module, Type, TypeKind};
use crate::ir::{self, AddressSpace, Lanes, Signature, TypeId};
use crate::num::{FloatFormat, Width};
use crate::text::{Error, parse_type};

/// Types are printed and read by recursion.
const MAX_DEPTH: u32 = 200;

impl State {
    /// How many arrays and literal structs lie one inside another in `ty`.
    fn depth(&mut self, ty: TypeId) -> u32 {
        if let Some(&depth) = self.type_depths.get(&ty) {
            return depth;
        }
        let types = &self.pool.types;
        let members = match types.get(ty) {
            ir::Type::Array { element, .. } => vec![element],
            ir::Type::Struct(id) if types.struct_type(id).name.is_none() => {
                types.fields(ty).unwrap_or_default().to_vec()
            }
            _ => return 0,
        };
        let depth = 1 + members.into_iter().map(|member| self.depth(member)).max().unwrap_or(0);
        self.type_depths.insert(ty, depth);
        depth
    }
}

/// Types.
impl Module {
    fn intern(&self, ty: ir::Type) -> Type<'_> {
        Type { module: self, id: self.lock().pool.types.intern(ty) }
    }

    /// The ids of `types`, each of which must be fit to be a member of an array or a struct.
    fn members(&self, types: &[Type<'_>]) -> Result<Vec<TypeId>, Misuse> {
        let check = |(operand, ty): (usize, &Type<'_>)| {
            self.owns(ty.module)?;
            Misuse::unless(ty.size().is_some(), operand, "a type of fixed size")?;
            if self.lock().depth(ty.id) < MAX_DEPTH { Ok(ty.id) } else { Err(Misuse::TooDeep) }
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
    /// `element` has no fixed size, or nests too deeply.
    pub fn array_type(&self, element: Type<'_>, len: u64) -> Result<Type<'_>, Misuse> {
        self.members(&[element])?;
        Ok(self.intern(ir::Type::Array { element: element.id, len }))
    }

    /// `{ fields... }`
    ///
    /// # Errors
    ///
    /// A field has no fixed size, or nests too deeply.
    pub fn struct_type(&self, fields: &[Type<'_>]) -> Result<Type<'_>, Misuse> {
        let fields = self.members(fields)?;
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
