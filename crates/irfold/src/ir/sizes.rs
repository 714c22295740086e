//! Sizes, alignments and field offsets of types under the data layout.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{Align, Alignments, PointerLayout, Pool, Type, TypeId};
use crate::num::Width;

/// How values of a sized type lie in memory.
#[derive(Clone, Debug)]
pub(crate) struct TypeLayout {
    /// The bits of a value: 1 for `i1`, and all the bytes of an aggregate.
    pub(crate) bits: u64,
    /// The bytes from one array element to the next.
    pub(crate) alloc_size: u64,
    pub(crate) align: Alignments,
    /// Whether the sizes and offsets are to be multiplied by `vscale`.
    pub(crate) scalable: bool,
    /// Whether it, or a member at any depth, takes no space.
    pub(crate) has_empty_part: bool,
    /// A struct's field offsets, in bytes.
    pub(crate) offsets: Arc<[u64]>,
}

impl TypeLayout {
    fn new(bits: u64, align: Alignments, scalable: bool) -> Option<Self> {
        let alloc_size = align.abi.round_up(bits.div_ceil(8))?;
        let has_empty_part = bits == 0;
        Some(Self { bits, alloc_size, align, scalable, has_empty_part, offsets: Arc::default() })
    }

    /// The bytes that a load or store touches.
    pub(crate) fn store_size(&self) -> u64 {
        self.bits.div_ceil(8)
    }
}

impl Pool {
    /// How many bits `icmp` sees of a pointer of type `ty`, unless the module's version leaves that
    /// in doubt.
    pub(crate) fn compared_width(&self, ty: TypeId) -> Option<Width> {
        let layout = self.pointer_layout(ty)?;
        if self.version.compares_whole_pointers() {
            return Some(layout.width);
        }
        (!self.may_compare_beyond_index(ty)).then_some(layout.index_width)
    }

    /// Whether `ty` is a pointer of which `icmp` and `nonnull` may see more than the index width.
    /// The analyses reason at that width, so they know nothing of such a pointer.
    #[inline]
    pub(crate) fn may_compare_beyond_index(&self, ty: TypeId) -> bool {
        !self.version.compares_addresses() && self.is_wider_than_index(ty)
    }

    /// Whether `ty` is a pointer whose bits above the index width a GEP or a `ptrmask` may change.
    #[inline]
    pub(crate) fn may_move_beyond_index(&self, ty: TypeId) -> bool {
        !self.version.offsets_wrap_at_index_width() && self.is_wider_than_index(ty)
    }

    fn is_wider_than_index(&self, ty: TypeId) -> bool {
        self.pointer_layout(ty).is_some_and(|layout| layout.width != layout.index_width)
    }

    /// `None` if the type is unsized, contains itself, or has more than 2^64 bits.
    #[inline]
    pub(crate) fn layout_of(&self, ty: TypeId) -> Option<&TypeLayout> {
        let cell = &self.types.layouts[ty];
        if cell.get().is_none() {
            self.lay_out(ty);
        }
        cell.get()?.as_ref()
    }

    /// The stride in bytes of a sized type that is not scalable.
    #[inline]
    pub(crate) fn fixed_size(&self, ty: TypeId) -> Option<u64> {
        self.layout_of(ty).filter(|layout| !layout.scalable).map(|layout| layout.alloc_size)
    }

    /// The layout of a pointer, or of the lanes of a pointer vector.
    #[inline]
    pub(crate) fn pointer_layout(&self, ty: TypeId) -> Option<&PointerLayout> {
        self.types.address_space(ty).map(|space| self.layout.pointer(space))
    }

    /// The width of an integer or a pointer, or of the lanes of a vector of them.
    #[inline]
    pub(crate) fn scalar_width(&self, ty: TypeId) -> Option<Width> {
        self.types.int_width(ty).or_else(|| Some(self.pointer_layout(ty)?.width))
    }

    /// No integer or pointer type is wider.
    #[inline]
    pub(crate) fn widest_scalar(&self) -> Width {
        self.types.widest_int.max(self.layout.widest_pointer)
    }

    /// Lays out members before their owners, with a stack of its own: named types nest without limit.
    #[cold]
    fn lay_out(&self, root: TypeId) {
        let mut entered = HashSet::new();
        let mut stack = vec![(root, false)];
        while let Some((ty, members_done)) = stack.pop() {
            if members_done {
                self.types.layouts[ty].get_or_init(|| self.layout_from_members(ty));
            } else if self.types.layouts[ty].get().is_none() && entered.insert(ty) {
                stack.push((ty, true));
                match self.types.get(ty) {
                    Type::Array { element, .. } | Type::Vector { element, .. } => {
                        stack.push((element, false))
                    }
                    _ => stack.extend(
                        self.types.fields(ty).into_iter().flatten().map(|&field| (field, false)),
                    ),
                }
            }
        }
    }

    fn layout_from_members(&self, ty: TypeId) -> Option<TypeLayout> {
        // A member that has no layout yet is part of a cycle.
        let member = |ty: TypeId| self.types.layouts[ty].get()?.as_ref();
        let bits = self.types.primitive_bits(ty);
        match self.types.get(ty) {
            Type::Int(_) => TypeLayout::new(bits?, self.layout.int_align(bits?), false),
            Type::Byte(width) => {
                let bits = width.bits().into();
                TypeLayout::new(bits, self.layout.int_align(bits), false)
            }
            Type::Float(_) => TypeLayout::new(bits?, self.layout.float_align(bits?), false),
            Type::X86Mmx | Type::X86Amx => {
                TypeLayout::new(bits?, self.layout.vector_align(bits?, None), false)
            }
            Type::Pointer { space, .. } => {
                let pointer = self.layout.pointer(space);
                TypeLayout::new(pointer.width.bits().into(), pointer.align, false)
            }
            Type::Vector { element, lanes } => {
                let lane = member(element)?;
                let bits = lane.bits.checked_mul(lanes.count.into())?;
                let align = self.layout.vector_align(bits, Some(lane.align));
                TypeLayout::new(bits, align, lanes.scalable)
            }
            Type::Array { element, len } => {
                let element = member(element)?;
                let bits = element.alloc_size.checked_mul(len)?.checked_mul(8)?;
                let mut layout = TypeLayout::new(bits, element.align, element.scalable)?;
                layout.has_empty_part |= element.has_empty_part;
                Some(layout)
            }
            Type::Struct(id) => {
                let body = self.types.struct_type(id);
                let (mut offsets, mut end, mut widest, mut scalable) =
                    (Vec::new(), 0, Align::ONE, false);
                let mut has_empty_part = false;
                for &field in body.fields.as_deref()? {
                    let field = member(field)?;
                    let align = if body.packed { Align::ONE } else { field.align.abi };
                    let offset = align.round_up(end)?;
                    offsets.push(offset);
                    end = offset.checked_add(field.alloc_size)?;
                    widest = widest.max(align);
                    scalable |= field.scalable;
                    has_empty_part |= field.has_empty_part;
                }
                let least = self.layout.aggregate;
                let abi = if body.packed { Align::ONE } else { widest.max(least.abi) };
                let align = Alignments { abi, preferred: widest.max(least.preferred) };
                let layout =
                    TypeLayout::new(widest.round_up(end)?.checked_mul(8)?, align, scalable)?;
                has_empty_part |= layout.has_empty_part;
                Some(TypeLayout { offsets: offsets.into(), has_empty_part, ..layout })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_padded_unless_packed() {
        let mut pool = Pool::default();
        let fields = [TypeId::I8, TypeId::I32, TypeId::BOOL];
        let [padded, packed] =
            [false, true].map(|packed| pool.types.literal_struct(&fields, packed));
        assert_eq!(*pool.layout_of(padded).unwrap().offsets, [0, 4, 8]);
        assert_eq!(*pool.layout_of(packed).unwrap().offsets, [0, 1, 5]);
        assert_eq!((pool.fixed_size(padded), pool.fixed_size(packed)), (Some(12), Some(6)));
    }

    #[test]
    fn a_type_that_contains_itself_is_unsized() {
        let mut pool = Pool::default();
        let ty = pool.types.named_struct(b"%t");
        let Type::Struct(id) = pool.types.get(ty) else { panic!("not a struct") };
        pool.types.define_struct(id, &[TypeId::I8, ty], false);
        assert_eq!(pool.fixed_size(ty), None);
    }
}
