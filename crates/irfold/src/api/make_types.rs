//! Types: making them.

use hashbrown::HashMap;

use super::module::State;
use super::{Misuse, Module, Type, TypeKind};
use crate::ir::{self, AddressSpace, Lanes, Signature, TypeId};
use crate::num::{FloatFormat, Width};
use crate::text::{Error, Text, parse_type, unquote};

/// Types are printed and read by recursion.
const MAX_DEPTH: u32 = 200;

impl State {
    fn struct_names(&mut self) -> &mut HashMap<Box<[u8]>, TypeId> {
        let types = &self.pool.types;
        let named = |ty| match types.get(ty) {
            ir::Type::Struct(id) => {
                Some((unquote(&types.struct_type(id).name.as_ref()?[1..]).into(), ty))
            }
            _ => None,
        };
        self.struct_names.get_or_insert_with(|| types.ids().filter_map(named).collect())
    }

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
        parse_type(&mut self.lock().pool, text, self.format.has_typed_pointers())
            .map(|id| Type { module: self, id })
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

    /// `ptr`, or `i8*` in a module with LLVM 14's typed pointers. For another address space, see
    /// [`Self::parse_type`].
    pub fn pointer_type(&self) -> Type<'_> {
        self.intern(self.pointer(TypeId::I8, AddressSpace(0)))
    }

    /// The type of the address of a `pointee`: `ptr`, unless the module has typed pointers.
    ///
    /// # Errors
    ///
    /// `pointee` is `void`, a label, a token or metadata.
    pub fn pointer_to(&self, pointee: Type<'_>) -> Result<Type<'_>, Misuse> {
        self.owns(pointee.module)?;
        let is_special =
            matches!(pointee.id, TypeId::VOID | TypeId::LABEL | TypeId::TOKEN | TypeId::METADATA);
        Misuse::unless(!is_special, 0, "a type that can have an address")?;
        Ok(self.intern(self.pointer(pointee.id, AddressSpace(0))))
    }

    pub(super) fn pointer(&self, pointee: TypeId, space: AddressSpace) -> ir::Type {
        ir::Type::Pointer { space, pointee: self.format.has_typed_pointers().then_some(pointee) }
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

    /// Defines `%name = type { fields... }`, which is distinct from every other struct.
    ///
    /// ```
    /// let module = irfold::Module::new();
    /// let node = module.define_struct("node", &[module.parse_type("i32")?, module.pointer_type()])?;
    /// assert_eq!(module.named_struct("node"), Some(node));
    /// assert_eq!(module.to_string(), "%node = type { i32, ptr }\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The name is empty or taken, or a field has no fixed size.
    pub fn define_struct(&self, name: &str, fields: &[Type<'_>]) -> Result<Type<'_>, Misuse> {
        let ids = self.members(fields)?;
        fields.iter().enumerate().try_for_each(|(at, &field)| self.usable(field, at).map(drop))?;
        let mut state = self.lock();
        if name.is_empty()
            || name.contains('\0')
            || state.struct_names().contains_key(name.as_bytes())
        {
            return Err(Misuse::BadName(name.to_owned()));
        }
        let mut spelling = Text::default();
        spelling.push("%");
        spelling.name(name.as_bytes());
        let id = state.pool.types.named_struct(&spelling.bytes);
        if let ir::Type::Struct(body) = state.pool.types.get(id) {
            state.pool.types.define_struct(body, &ids, false);
        }
        state.struct_names().insert(name.as_bytes().into(), id);
        state.additions.structs.push(id);
        Ok(Type { module: self, id })
    }

    /// The struct that has this name, without its `%`.
    pub fn named_struct(&self, name: &str) -> Option<Type<'_>> {
        self.lock().struct_names().get(name.as_bytes()).map(|&id| Type { module: self, id })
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
