//! Uniqued types.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::{Id, Table, TypeLayout, id};
use crate::num::{FloatFormat, Width};

id! {
    /// A type. Equal types have equal ids.
    TypeId
}
id! {
    /// The body of a struct type.
    StructId
}
id! {
    /// The result and parameters of a function type.
    SignatureId
}
id! {
    /// A target extension type.
    TargetTypeId
}

/// An address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AddressSpace(pub(crate) u32);

/// The length of a vector: `count`, times `vscale` if it is scalable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lanes {
    pub(crate) count: u32,
    pub(crate) scalable: bool,
}

impl Lanes {
    pub(crate) fn fixed(count: u32) -> Self {
        Self { count, scalable: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    X86Mmx,
    Int(Width),
    /// `b8`: what memory holds, which may be part of a pointer, and poison bit by bit. It is no
    /// number, so nothing that asks for an integer or for primitive bits accepts it.
    Byte(Width),
    Float(FloatFormat),
    /// `pointee` is there for the typed pointers of LLVM 14 to 16.
    Pointer {
        space: AddressSpace,
        pointee: Option<TypeId>,
    },
    Vector {
        element: TypeId,
        lanes: Lanes,
    },
    Array {
        element: TypeId,
        len: u64,
    },
    Struct(StructId),
    Function(SignatureId),
    Target(TargetTypeId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructType {
    /// As IR spells it, `%` and quotes included. A literal struct has none.
    pub(crate) name: Option<Arc<[u8]>>,
    /// `None` while the struct is opaque.
    pub(crate) fields: Option<Arc<[TypeId]>>,
    pub(crate) packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub(crate) result: TypeId,
    pub(crate) params: Arc<[TypeId]>,
    pub(crate) variadic: bool,
}

/// `target("name", types..., numbers...)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetType {
    pub(crate) name: Arc<[u8]>,
    pub(crate) types: Arc<[TypeId]>,
    pub(crate) numbers: Arc<[u32]>,
}

impl TypeId {
    pub(crate) const VOID: Self = Self::at(0);
    pub(crate) const LABEL: Self = Self::at(1);
    pub(crate) const METADATA: Self = Self::at(2);
    pub(crate) const TOKEN: Self = Self::at(3);
    /// The opaque pointer in address space 0.
    pub(crate) const PTR: Self = Self::at(4);
    pub(crate) const BOOL: Self = Self::at(5);
    pub(crate) const I8: Self = Self::at(6);
    pub(crate) const I16: Self = Self::at(7);
    pub(crate) const I32: Self = Self::at(8);
    pub(crate) const I64: Self = Self::at(9);
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    /// A vector's element, or the type itself.
    scalar: TypeId,
    /// The width of `scalar`, if it is an integer.
    int_width: Option<Width>,
}

/// Every type of a module.
#[derive(Clone, Debug)]
pub(crate) struct Types {
    entries: Table<TypeId, Entry>,
    pub(super) layouts: Table<TypeId, OnceLock<Option<TypeLayout>>>,
    ids: HashMap<Type, TypeId>,
    pub(super) widest_int: Width,
    structs: Table<StructId, StructType>,
    literal_structs: HashMap<StructType, StructId>,
    signatures: Table<SignatureId, Signature>,
    signature_ids: HashMap<Signature, SignatureId>,
    targets: Table<TargetTypeId, TargetType>,
    target_ids: HashMap<TargetType, TargetTypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self {
            entries: Table::default(),
            layouts: Table::default(),
            ids: HashMap::new(),
            widest_int: Width::BOOL,
            structs: Table::default(),
            literal_structs: HashMap::new(),
            signatures: Table::default(),
            signature_ids: HashMap::new(),
            targets: Table::default(),
            target_ids: HashMap::new(),
        };
        // In the order of `TypeId`'s constants.
        let ptr = Type::Pointer { space: AddressSpace(0), pointee: None };
        let ints = [1, 8, 16, 32, 64].into_iter().filter_map(Width::new).map(Type::Int);
        for ty in
            [Type::Void, Type::Label, Type::Metadata, Type::Token, ptr].into_iter().chain(ints)
        {
            types.intern(ty);
        }
        types
    }
}

fn unique<I: Id, T: Clone + Eq + std::hash::Hash>(
    table: &mut Table<I, T>,
    ids: &mut HashMap<T, I>,
    item: T,
) -> I {
    *ids.entry(item).or_insert_with_key(|item| table.push(item.clone()))
}

impl Types {
    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        *self.ids.entry(ty).or_insert_with(|| {
            let (scalar, int_width) = match ty {
                Type::Vector { element, .. } => (element, self.entries[element].int_width),
                Type::Int(width) => (self.entries.next_id(), Some(width)),
                _ => (self.entries.next_id(), None),
            };
            self.widest_int = self.widest_int.max(int_width.unwrap_or(Width::BOOL));
            self.layouts.push(OnceLock::new());
            self.entries.push(Entry { ty, scalar, int_width })
        })
    }

    #[inline]
    pub(crate) fn int(&mut self, width: Width) -> TypeId {
        match width.bits() {
            1 => TypeId::BOOL,
            8 => TypeId::I8,
            16 => TypeId::I16,
            32 => TypeId::I32,
            64 => TypeId::I64,
            _ => self.intern(Type::Int(width)),
        }
    }

    /// A pointer to `pointee` in the address space of `like`, and typed if that is.
    pub(crate) fn pointer_like(&mut self, like: TypeId, pointee: TypeId) -> TypeId {
        match self.get(like) {
            Type::Pointer { space, pointee: Some(_) } => {
                self.intern(Type::Pointer { space, pointee: Some(pointee) })
            }
            _ => like,
        }
    }

    pub(crate) fn vector(&mut self, element: TypeId, lanes: Lanes) -> TypeId {
        self.intern(Type::Vector { element, lanes })
    }

    pub(crate) fn literal_struct(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        let body = StructType { name: None, fields: Some(fields.into()), packed };
        let id = unique(&mut self.structs, &mut self.literal_structs, body);
        self.intern(Type::Struct(id))
    }

    /// A new opaque struct, distinct from all others.
    pub(crate) fn named_struct(&mut self, name: &[u8]) -> TypeId {
        let id =
            self.structs.push(StructType { name: Some(name.into()), fields: None, packed: false });
        self.intern(Type::Struct(id))
    }

    /// Gives a named struct its body. Layouts are cached, so none may have been asked for yet.
    pub(crate) fn define_struct(&mut self, id: StructId, fields: &[TypeId], packed: bool) {
        self.structs[id].fields = Some(fields.into());
        self.structs[id].packed = packed;
    }

    pub(crate) fn function(&mut self, signature: Signature) -> TypeId {
        let id = unique(&mut self.signatures, &mut self.signature_ids, signature);
        self.intern(Type::Function(id))
    }

    pub(crate) fn target(&mut self, target: TargetType) -> TypeId {
        let id = unique(&mut self.targets, &mut self.target_ids, target);
        self.intern(Type::Target(id))
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    #[inline]
    pub(crate) fn shaped_like(&mut self, scalar: TypeId, shape: TypeId) -> TypeId {
        self.lanes(shape).map_or(scalar, |lanes| self.vector(scalar, lanes))
    }

    #[inline]
    pub(crate) fn get(&self, ty: TypeId) -> Type {
        self.entries[ty].ty
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        self.entries.ids()
    }

    pub(crate) fn struct_type(&self, id: StructId) -> &StructType {
        &self.structs[id]
    }

    pub(crate) fn target_type(&self, id: TargetTypeId) -> &TargetType {
        &self.targets[id]
    }

    #[inline(always)]
    pub(crate) fn signature(&self, ty: TypeId) -> Option<&Signature> {
        match self.get(ty) {
            Type::Function(id) => Some(&self.signatures[id]),
            _ => None,
        }
    }

    /// A vector's element, or the type itself.
    #[inline]
    pub(crate) fn scalar(&self, ty: TypeId) -> TypeId {
        self.entries[ty].scalar
    }

    #[inline]
    pub(crate) fn is_vector(&self, ty: TypeId) -> bool {
        self.scalar(ty) != ty
    }

    #[inline]
    pub(crate) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.get(ty), Type::Array { .. } | Type::Struct(_))
    }

    #[inline]
    pub(crate) fn lanes(&self, ty: TypeId) -> Option<Lanes> {
        match self.get(ty) {
            Type::Vector { lanes, .. } => Some(lanes),
            _ => None,
        }
    }

    /// The width of an integer, or of the lanes of an integer vector.
    #[inline]
    pub(crate) fn int_width(&self, ty: TypeId) -> Option<Width> {
        self.entries[ty].int_width
    }

    /// The width of a byte type, or of the lanes of a vector of one.
    pub(crate) fn byte_width(&self, ty: TypeId) -> Option<Width> {
        match self.get(self.scalar(ty)) {
            Type::Byte(width) => Some(width),
            _ => None,
        }
    }

    /// The format of a float, or of the lanes of a float vector.
    #[inline]
    pub(crate) fn float_format(&self, ty: TypeId) -> Option<FloatFormat> {
        match self.get(self.scalar(ty)) {
            Type::Float(format) => Some(format),
            _ => None,
        }
    }

    /// The address space of a pointer, or of the lanes of a pointer vector.
    #[inline]
    pub(crate) fn address_space(&self, ty: TypeId) -> Option<AddressSpace> {
        match self.get(self.scalar(ty)) {
            Type::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// The fields of a struct that is not opaque.
    #[inline]
    pub(crate) fn fields(&self, ty: TypeId) -> Option<&[TypeId]> {
        match self.get(ty) {
            Type::Struct(id) => self.structs[id].fields.as_deref(),
            _ => None,
        }
    }

    /// How many elements a struct, an array or a fixed vector has.
    pub(crate) fn element_count(&self, ty: TypeId) -> Option<u64> {
        match self.get(ty) {
            Type::Vector { lanes, .. } => (!lanes.scalable).then_some(lanes.count.into()),
            Type::Array { len, .. } => Some(len),
            _ => self.fields(ty).map(|fields| fields.len() as u64),
        }
    }

    /// The type of element `index` of a struct, an array or a vector, if it surely has one.
    pub(crate) fn element(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self.get(ty) {
            Type::Vector { element, lanes } => (index < lanes.count.into()).then_some(element),
            Type::Array { element, len } => (index < len).then_some(element),
            _ => self.fields(ty)?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The bits of an integer, a float or a vector of them; the least, for a scalable vector.
    pub(crate) fn primitive_bits(&self, ty: TypeId) -> Option<u64> {
        let scalar = match self.get(self.scalar(ty)) {
            Type::Int(width) => width.bits(),
            Type::Float(format) => format.width().bits(),
            Type::X86Mmx => 64,
            Type::X86Amx => 8192,
            _ => return None,
        };
        Some(u64::from(scalar) * self.lanes(ty).map_or(1, |lanes| lanes.count.into()))
    }
}
