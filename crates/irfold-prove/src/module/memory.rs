//! Objects in memory, accesses to them, and the contents of constant globals.

use std::ops::Range;

use irfold::{Constant, ConstantKind, Global, Instruction, Linkage, Type, TypeKind};

use super::bytes::Byte;
use super::encoder::Encoder;
use super::{lifetime, types};
use crate::model::{Encoded, Lane, Object, OldMeaning, Pointer, Scalar, Side, Value, unsupported};
use crate::smt::Term;

/// Objects past this many may overlap, which keeps the formula linear.
const MAX_DISTINCT: usize = 24;
/// The largest constant that is read at an unknown offset, in lanes times offsets.
const MAX_TABLE: u64 = 1024;

/// An object that the function names.
pub(super) struct Allocation<'m, 't> {
    pub(super) object: Object<'t>,
    /// What it always holds.
    contents: Option<Constant<'m>>,
    /// Whether the linker may merge it with a constant of the same contents.
    mergeable: bool,
    /// Whether it is a stack slot whose life may end before the call does.
    is_short_lived: bool,
    /// Whether a caller can fill it with anything.
    pub(super) is_open: bool,
}

impl<'m, 't> Encoder<'_, 'm, 't> {
    fn add_allocation(&mut self, new: Allocation<'m, 't>) {
        if self.allocations.iter().any(|old| old.object == new.object) {
            return;
        }
        if self.allocations.len() == MAX_DISTINCT {
            self.doubt("objects that overlap");
        }
        for old in self.allocations.iter().take(MAX_DISTINCT) {
            let may_merge = (old.mergeable || new.mergeable)
                && old.contents.is_some()
                && new.contents.is_some();
            let apart = old.object.is_apart_from(new.object);
            if old.is_short_lived && new.is_short_lived {
                self.machine.doubt(None, !apart, "stack slots that share an address".into());
            } else if !may_merge {
                self.machine.axioms &= apart;
            }
        }
        self.allocations.push(new);
    }

    /// The start of the object called `key`. Without a `size`, it has at least one byte.
    fn object(
        &mut self,
        key: &str,
        ty: Scalar,
        size: Option<u64>,
        align: u64,
    ) -> Encoded<Pointer<'t>> {
        let Scalar::Pointer(ty) = ty else { return unsupported("this object") };
        if ty.index_width < 16
            || size.is_some_and(|size| size.checked_shr(ty.index_width - 2).unwrap_or(0) > 0)
        {
            return unsupported("an object that nearly fills its address space");
        }
        let start = self.machine.shared((key, "start"), ty.width);
        let end = size.map_or_else(
            || self.machine.shared((key, "end"), ty.width),
            |size| start + start.like(size.into()),
        );
        let pointer = Pointer { ty, address: start, object: Object { start, end } };
        self.machine.axioms &= pointer.is_allocated() & pointer.is_aligned(align);
        let is_anywhere = self.machine.has_for(pointer, OldMeaning::WholePointerCompared);
        self.machine.axioms &= is_anywhere | end.zext(ty.index_width).zext(ty.width).equals(end);
        if size.is_none() {
            self.machine.axioms &= start.ult(end);
        }

        Ok(pointer)
    }

    /// LLVM puts no global or alloca at null in address space 0, even where null is valid.
    fn avoid_null(&mut self, pointer: Pointer<'t>, ty: Type<'m>) {
        if let TypeKind::Pointer { address_space: 0, .. } = ty.kind() {
            self.machine.axioms &= !pointer.address.is(0);
        }
    }

    pub(super) fn global(&mut self, global: Global<'m>, ty: Scalar) -> Encoded<Lane<'t>> {
        let (key, value_type) = (global.to_string(), global.value_type());
        if global.is_alias() {
            if !global.is_replaceable() {
                self.doubt(format!("where {global} points"));
            }
            return Ok(self.machine.defined_input(key, ty));
        }
        let definition = global.is_variable().then(|| global.initializer()).flatten();
        let definition = definition.filter(|_| !global.is_replaceable());
        let size = value_type.size().filter(|&size| definition.is_some() || size == 0);
        let natural = value_type.align().filter(|_| global.is_variable());
        let pointer = self.object(&key, ty, size, global.align().or(natural).unwrap_or(1))?;
        if let (None, Some(least)) = (size, value_type.size()) {
            let is_any_size = self.machine.has(OldMeaning::DeclaredSizeIsNoPromise);
            self.machine.axioms &= is_any_size | pointer.is_dereferenceable(least);
        }
        self.avoid_null(pointer, global.address().ty());
        let contents = definition.filter(|_| global.is_constant());
        self.add_allocation(Allocation {
            object: pointer.object,
            contents,
            mergeable: global.is_unnamed_addr(),
            is_short_lived: false,
            is_open: !global.is_constant(),
        });
        let lane = pointer.lane();
        if global.linkage() != Linkage::ExternWeak {
            return Ok(lane);
        }
        Ok(lane.when(self.machine.shared((key, "defined"), 1), Lane::new(ty, lane.bits.like(0))))
    }

    pub(super) fn alloca(&mut self, key: &str, alloca: Instruction<'m>) -> Encoded<Value<'t>> {
        let size = types::alloca_size(alloca);
        if size.is_none() {
            self.doubt("the size of an alloca");
        }
        let ty = self.lanes(alloca.ty())?[0];
        let pointer = self.object(key, ty, size, alloca.align().unwrap_or(1))?;
        self.avoid_null(pointer, alloca.ty());
        self.add_allocation(Allocation {
            object: pointer.object,
            contents: None,
            mergeable: false,
            is_short_lived: !lifetime::lasts(alloca),
            is_open: false,
        });
        Ok(vec![pointer.lane()])
    }

    /// A `byval` parameter or a `noalias` result: the start of an object of its own, or null.
    pub(super) fn fresh_object(
        &mut self,
        key: &str,
        lane: Lane<'t>,
        is_copy: bool,
    ) -> Encoded<Lane<'t>> {
        let pointer = self.object(key, lane.ty, None, 1)?;
        self.add_allocation(Allocation {
            object: pointer.object,
            contents: None,
            mergeable: false,
            is_short_lived: false,
            is_open: is_copy,
        });
        let is_null = self.machine.shared((key, "null"), 1) & self.machine.terms.bool(!is_copy);
        Ok(Lane::new(lane.ty, lane.bits.like(0)).when(is_null, pointer.lane()))
    }

    /// The objects that the function makes, and constants: those that no caller can have filled.
    pub(super) fn closed_objects(&self) -> Vec<Object<'t>> {
        self.allocations.iter().filter(|own| !own.is_open).map(|own| own.object).collect()
    }

    /// Whether the object of `pointer` has been freed by the time of the event with the number `epoch`.
    /// This is unknown, so the new code may use an object only when the old code does.
    pub(super) fn is_freed(&mut self, pointer: Pointer<'t>, epoch: Term<'t>) -> Term<'t> {
        let terms = self.machine.terms;
        let Object { start, end } = pointer.object;
        if start.value().is_some()
            || self.allocations.iter().any(|own| own.object == pointer.object)
        {
            return terms.bool(false);
        }
        let is_freed = !epoch.is(0) & terms.apply("freed", &[epoch, start, end], 1);
        if self.machine.side == Side::Target {
            self.machine.doubt(None, is_freed, "whether a call frees an object".into());
        }
        is_freed
    }

    /// The pointer of a load or store of `ty`. A bad one is undefined behaviour.
    pub(super) fn access(
        &mut self,
        instruction: Instruction<'m>,
        pointer: &[Lane<'t>],
        ty: Type<'m>,
    ) -> Encoded<Value<'t>> {
        let value = self.machine.well_defined(pointer)?;
        if let Some(pointer) = Pointer::of(value[0]).filter(|_| !instruction.is_volatile()) {
            let size = types::store_size(ty).filter(|&size| size > 0);
            self.machine.ub |= !pointer.is_aligned(types::access_align(instruction, ty));
            self.machine.ub |=
                !pointer.address.terms.all(size.map(|size| pointer.is_dereferenceable(size)));
        }
        Ok(value)
    }

    /// What `load` reads, if `pointer` is plainly into a constant global.
    pub(super) fn load_constant(
        &mut self,
        load: Instruction<'m>,
        pointer: Lane<'t>,
    ) -> Option<Value<'t>> {
        let Pointer { address, object, .. } =
            Pointer::of(pointer).filter(|_| !load.is_volatile())?;
        let contents =
            self.allocations.iter().find(|allocation| allocation.object == object)?.contents?;
        let (offset, size) = (address - object.start, contents.ty().size()?);
        let mut value: Value<'t> =
            self.lanes(load.ty()).ok()?.into_iter().map(|ty| self.machine.poison(ty)).collect();
        let offsets = match offset.value() {
            Some(offset) if offset >= size.into() => 0..0,
            Some(offset) => offset as u64..offset as u64 + 1,
            None if contents.kind() == ConstantKind::Null => {
                return self.read(contents, 0, load.ty());
            }
            None if size.saturating_mul(value.len() as u64) <= MAX_TABLE => 0..size,
            None => return None,
        };
        for at in offsets {
            let read = self.read(contents, at, load.ty())?;
            value = read
                .iter()
                .zip(value)
                .map(|(read, others)| read.when(offset.is(at.into()), others))
                .collect();
        }
        Some(value)
    }

    /// The byte at `offset` from `pointer`, if that is plainly in a scalar of a constant global.
    pub(super) fn constant_byte(&mut self, pointer: Pointer<'t>, offset: u64) -> Option<Byte<'t>> {
        let Pointer { address, object, .. } = pointer;
        let contents =
            self.allocations.iter().find(|allocation| allocation.object == object)?.contents?;
        let at = u64::try_from((address - object.start).value()?).ok()?.checked_add(offset)?;
        let (place, scalar) = scalar_at(contents, at)??;
        let is_big_endian = self.function.module().is_big_endian();
        let index = if is_big_endian { place.end - 1 - at } else { at - place.start };
        Some(Byte::Of(self.constant(scalar).ok()?[0], index as u32))
    }

    /// The value of type `ty` at `offset` in `contents`.
    fn read(&mut self, contents: Constant<'m>, offset: u64, ty: Type<'m>) -> Option<Value<'t>> {
        if let Some(members) = types::members(ty).ok()? {
            let member =
                |(member, at)| self.read(contents, offset + types::member_offset(ty, at)?, member);
            return Some(
                members.into_iter().zip(0..).map(member).collect::<Option<Vec<_>>>()?.concat(),
            );
        }
        let (lane, size) = (self.lanes(ty).ok()?[0], types::store_size(ty)?);
        let mut bytes = Vec::new();
        for at in offset..offset + size {
            let Some((place, scalar)) = scalar_at(contents, at)? else {
                let padding = self.machine.undef(Scalar::Int(8));
                bytes.push(self.machine.sample(&[padding]).ok()?[0]);
                continue;
            };
            let whole = self.constant(scalar).ok()?;
            let whole = self.machine.sample(&whole).ok()?[0];
            if place.start == offset && whole.ty == lane {
                return Some(vec![whole]);
            }
            let index = if self.function.module().is_big_endian() {
                place.end - 1 - at
            } else {
                at - place.start
            };
            let bits = whole
                .number()
                .zext(8 * (place.end - place.start) as u32)
                .extract(8 * index as u32, 8);
            bytes.push(Lane::int(bits).poison_if(whole.poison));
        }
        if self.function.module().is_big_endian() {
            bytes.reverse();
        }
        let bits = bytes.iter().map(|byte| byte.bits).reduce(|low, high| high.concat(low))?;
        let value = match lane {
            Scalar::Pointer(ty) => Pointer::from_int(ty, bits).lane(),
            _ => Lane::new(lane, bits.zext(lane.width())),
        };
        Some(vec![value.poison_if(bits.terms.any(bytes.iter().map(|byte| byte.poison)))])
    }
}

/// The scalar in `constant` that holds byte `offset`, and the bytes that it fills. The inner
/// `None` is padding; the outer is a layout that is not modelled.
fn scalar_at(
    mut constant: Constant<'_>,
    offset: u64,
) -> Option<Option<(Range<u64>, Constant<'_>)>> {
    let mut start = 0;
    loop {
        let (ty, within) = (constant.ty(), offset - start);
        if within >= types::store_size(ty)? {
            return Some(None);
        }
        let index = match ty.kind() {
            TypeKind::Struct { fields, .. } => {
                let begun = |&field: &usize| ty.field_offset(field).is_some_and(|at| at <= within);
                (0..fields.len()).rfind(begun)? as u64
            }
            TypeKind::Array { .. } | TypeKind::Vector { .. } => {
                within.checked_div(types::member_offset(ty, 1)?)?
            }
            _ => return Some(Some((start..start + types::store_size(ty)?, constant))),
        };
        start += types::member_offset(ty, index)?;
        constant = constant.element(index)?;
    }
}
