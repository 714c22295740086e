//! What memory holds, at one point of one path.
//!
//! Private slots lie at constant addresses that the function cannot observe, and their bytes are
//! kept in a table. All other memory is [`Public`].

use foldhash::HashMap;

use super::bytes::Byte;
use super::encoder::Encoder;
use super::public::{Origin, Public, Write};
use crate::model::{Encoded, Object, Pointer, PointerType, unsupported};
use crate::smt::{Term, Terms};

#[derive(Clone)]
pub(super) struct Slot<'t> {
    pub(super) object: Object<'t>,
    /// The name that both sides know it by, unless it is private.
    pub(super) key: Option<String>,
    pub(super) is_alive: bool,
    /// How many times a marker has begun its life.
    lives: usize,
}

/// Where the code that ran last is free to read and write, as far as the model can be sure. That is
/// the caller, or the callee of an event. Only a counterexample needs this.
#[derive(Clone, Default)]
pub(super) struct Reach<'t> {
    /// Whether that is all memory but the objects that the function makes, and constants.
    pub(super) is_wide: bool,
    /// The slots that it has been given.
    pub(super) slots: Vec<Object<'t>>,
}

impl<'t> Reach<'t> {
    /// `closed` lists the objects that the function makes, and constants.
    pub(super) fn covers(&self, address: Term<'t>, closed: &[Object<'t>]) -> Term<'t> {
        let is_in = |objects: &[Object<'t>]| {
            address.terms.any(objects.iter().map(|own| own.contains(address)))
        };
        address.terms.bool(self.is_wide) & !is_in(closed) | is_in(&self.slots)
    }
}

#[derive(Default)]
pub(super) struct Contents<'t> {
    pub(super) public: Public<'t>,
    pub(super) reach: Reach<'t>,
    pub(super) slots: Vec<Slot<'t>>,
    /// The objects of the pointer arguments.
    pub(super) arguments: Vec<Object<'t>>,
    /// The bytes of private slots that have a value, by address.
    private: HashMap<u128, Byte<'t>>,
    /// The end of the last private slot.
    top: u128,
    /// Whether more is known than the model has of which accesses overlap, as from `noalias`.
    pub(super) has_alias_facts: bool,
}

/// The address, if `pointer` is into a private slot. No other object has a constant start but zero.
pub(super) fn private_address(pointer: Pointer<'_>) -> Option<u128> {
    pointer.object.start.value().filter(|&start| start > 0).and(pointer.address.value())
}

/// Whether `pointer` is into a private slot that need not be aligned to so many bytes.
pub(super) fn is_overaligned(pointer: Pointer<'_>, bytes: u64) -> bool {
    let start = private_address(pointer).and(pointer.object.start.value());
    start.is_some_and(|start| start.trailing_zeros() < bytes.trailing_zeros())
}

impl<'t> Contents<'t> {
    /// A place for a private slot, at an odd multiple of `align`.
    pub(super) fn allocate(
        &mut self,
        terms: &'t Terms,
        ty: PointerType,
        size: u64,
        align: u64,
    ) -> Encoded<Pointer<'t>> {
        let start = self.top.next_multiple_of(2 * u128::from(align)) + u128::from(align);
        self.top = start + u128::from(size);
        if ty.width > 64 || self.top >> (ty.index_width - 1) > 0 {
            return unsupported("a stack that nearly fills its address space");
        }
        let object =
            Object { start: terms.int(ty.width, start), end: terms.int(ty.width, self.top) };
        Ok(Pointer { ty, address: object.start, object })
    }

    pub(super) fn add_slot(&mut self, object: Object<'t>, key: Option<String>) {
        self.slots.push(Slot { object, key, is_alive: true, lives: 0 });
    }

    /// Begins or ends the life of the slot that starts at `pointer`.
    pub(super) fn mark(&mut self, pointer: Pointer<'t>, is_alive: bool) -> Encoded<()> {
        let Pointer { address, object, .. } = pointer;
        let is_marked = |slot: &&mut Slot<'t>| slot.object == object && address == object.start;
        let Some(slot) = self.slots.iter_mut().find(is_marked) else {
            return unsupported("a lifetime marker that does not plainly name a slot");
        };
        slot.is_alive = is_alive;
        slot.lives += usize::from(is_alive);
        match private_address(pointer).zip(object.end.value()) {
            Some((start, end)) => self.private.retain(|address, _| !(start..end).contains(address)),
            None if is_alive => self.public.writes.push(Write::Birth(object, slot.lives)),
            None => self.public.writes.push(Write::Death(object)),
        }
        Ok(())
    }

    fn origin(&self, encoder: &Encoder<'_, '_, 't>, object: Object<'t>) -> Origin<'t> {
        if self.slots.iter().any(|slot| slot.object == object) {
            Origin::Slot(object)
        } else if self.arguments.contains(&object) {
            Origin::Argument
        } else if encoder.allocations.iter().any(|named| named.object == object) {
            Origin::Global(object)
        } else {
            Origin::Unknown
        }
    }

    /// For each dead slot that `pointer` may be into, whether it is. To store there is undefined behaviour.
    pub(super) fn deaths(
        &self,
        encoder: &Encoder<'_, '_, 't>,
        pointer: Pointer<'t>,
    ) -> impl Iterator<Item = Term<'t>> {
        let is_unknown = self.origin(encoder, pointer.object) == Origin::Unknown;
        self.slots.iter().filter(|slot| !slot.is_alive).filter_map(move |slot| {
            let may_be = is_unknown && slot.key.is_some();
            let surely = (slot.object == pointer.object).then(|| pointer.address.terms.bool(true));
            surely.or_else(|| may_be.then(|| slot.object.contains(pointer.address)))
        })
    }

    /// `None` stands for a byte that is undef.
    pub(super) fn read(
        &self,
        encoder: &mut Encoder<'_, '_, 't>,
        pointer: Pointer<'t>,
        size: u64,
    ) -> Encoded<Vec<Option<Byte<'t>>>> {
        let terms = encoder.machine.terms;
        if self.slots.iter().any(|slot| slot.object == pointer.object && !slot.is_alive) {
            return Ok(vec![Some(Byte::poison(terms)); size as usize]);
        } else if let Some(start) = private_address(pointer) {
            let addresses = start..start + u128::from(size);
            return Ok(addresses.map(|address| self.private.get(&address).copied()).collect());
        }
        let (address, origin) = (public_address(pointer)?, self.origin(encoder, pointer.object));
        let read = |offset: u64| self.public.read(origin, address + address.like(offset.into()));
        let bytes: Vec<_> = (0..size).map(read).collect();

        // A call need not change all of memory, a new slot is undef, and a constant is known.
        let is_free = self.reach.covers(address, &encoder.closed_objects());
        let is_unwritten = terms.any(bytes.iter().map(|byte| byte.is_unwritten));
        let (unwritten, machine) = (self.public.unwritten(address), &mut *encoder.machine);
        machine.doubt(Some(unwritten), is_unwritten & !is_free, "the contents of memory".into());
        let is_fresh = terms.any(bytes.iter().map(|byte| byte.is_fresh));
        machine.doubt(None, is_fresh, "the contents of a new stack slot".into());
        if self.has_alias_facts {
            let is_aliased = terms.any(bytes.iter().map(|byte| byte.is_aliased));
            machine.doubt(None, is_aliased, "which accesses may overlap".into());
        }
        Ok(bytes.into_iter().map(|reading| Some(reading.byte)).collect())
    }

    pub(super) fn write(
        &mut self,
        encoder: &mut Encoder<'_, '_, 't>,
        pointer: Pointer<'t>,
        bytes: Vec<Option<Byte<'t>>>,
    ) -> Encoded<()> {
        let origin = self.origin(encoder, pointer.object);
        for (byte, offset) in bytes.into_iter().zip(0..) {
            match (private_address(pointer), byte) {
                (Some(start), Some(byte)) => _ = self.private.insert(start + offset, byte),
                (Some(start), None) => _ = self.private.remove(&(start + offset)),
                (None, _) => {
                    let address = public_address(pointer)? + pointer.address.like(offset);
                    let byte = byte.unwrap_or_else(|| encoder.undef_byte());
                    self.public.writes.push(Write::Byte(origin, address, byte));
                }
            }
        }
        Ok(())
    }
}

fn public_address(pointer: Pointer<'_>) -> Encoded<Term<'_>> {
    if pointer.ty.width != pointer.ty.index_width || pointer.ty.width > 64 {
        return unsupported("memory behind so wide a pointer");
    }
    Ok(pointer.address)
}
