//! *Public* memory is all but the private slots: an unknown function of the address, which each event
//! replaces, under a list of the writes since then.

use super::bytes::Byte;
use crate::model::Object;
use crate::smt::Term;

/// What a pointer is plainly derived from. To access anything else through it is undefined behaviour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin<'t> {
    Slot(Object<'t>),
    Global(Object<'t>),
    /// An argument, which cannot be into a slot that is made after the call begins.
    Argument,
    Unknown,
}

impl Origin<'_> {
    fn may_overlap(self, other: Self) -> bool {
        use Origin::{Argument, Global, Unknown};
        self == other
            || matches!(
                (self, other),
                (Unknown, _) | (_, Unknown) | (Argument, Global(_)) | (Global(_), Argument)
            )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Write<'t> {
    Byte(Origin<'t>, Term<'t>, Byte<'t>),
    /// The slot's life begins, for the time with this number. It holds nothing in particular.
    Birth(Object<'t>, usize),
    /// The slot's life has ended, or has yet to begin. It holds poison.
    Death(Object<'t>),
}

impl<'t> Write<'t> {
    fn origin(self) -> Origin<'t> {
        match self {
            Self::Byte(origin, ..) => origin,
            Self::Birth(slot, _) | Self::Death(slot) => Origin::Slot(slot),
        }
    }

    /// Terms that tell this write from any other.
    pub(super) fn parts(self) -> Vec<Term<'t>> {
        match self {
            Self::Byte(_, address, byte) => vec![address, byte.packed()],
            Self::Birth(slot, life) => vec![slot.start, slot.start.terms.int(32, life as u128)],
            Self::Death(slot) => vec![slot.start],
        }
    }

    /// Whether it goes to `address`, which is accessed through `origin`.
    fn hits(self, origin: Origin<'t>, address: Term<'t>) -> Term<'t> {
        match self {
            _ if !origin.may_overlap(self.origin()) => address.terms.bool(false),
            Self::Byte(_, place, _) => match (place.base_and_offset(), address.base_and_offset()) {
                ((base, at), (other, offset)) if base == other => address.terms.bool(at == offset),
                _ => place.equals(address),
            },
            _ if origin == self.origin() => address.terms.bool(true),
            Self::Birth(slot, _) | Self::Death(slot) => slot.contains(address),
        }
    }

    fn byte(self, address: Term<'t>) -> Byte<'t> {
        match self {
            Self::Byte(.., byte) => byte,
            Self::Birth(_, life) => {
                Byte::Packed(address.terms.apply(&format!("life {life}"), &[address], Byte::WIDTH))
            }
            Self::Death(_) => Byte::poison(address.terms),
        }
    }
}

/// Public memory, from one event to the next.
#[derive(Clone, Default)]
pub(super) struct Public<'t> {
    /// How many events have happened.
    pub(super) epoch: usize,
    pub(super) writes: Vec<Write<'t>>,
}

/// What an address holds, and where that comes from.
pub(super) struct Reading<'t> {
    pub(super) byte: Byte<'t>,
    /// Whether it is as the last event left it.
    pub(super) is_unwritten: Term<'t>,
    /// Whether it is as a slot's life began, which is undef though the model has one value.
    pub(super) is_fresh: Term<'t>,
    /// Whether a write goes there that does not plainly do so.
    pub(super) is_aliased: Term<'t>,
}

impl<'t> Public<'t> {
    /// What `address` held after the last event.
    pub(super) fn unwritten(&self, address: Term<'t>) -> Term<'t> {
        address.terms.apply(&format!("memory {}", self.epoch), &[address], Byte::WIDTH)
    }

    pub(super) fn read(&self, origin: Origin<'t>, address: Term<'t>) -> Reading<'t> {
        let (terms, mut latest_first) = (address.terms, Vec::new());
        for &write in self.writes.iter().rev() {
            let hits = write.hits(origin, address);
            latest_first.extend((!hits.is_false()).then_some((hits, write)));
            if hits.is_true() {
                break;
            }
        }
        let oldest = Reading {
            byte: Byte::Packed(self.unwritten(address)),
            is_unwritten: terms.bool(true),
            is_fresh: terms.bool(false),
            is_aliased: terms.bool(false),
        };
        latest_first.into_iter().rev().fold(oldest, |older, (hits, write)| Reading {
            byte: match write.byte(address) {
                byte if hits.is_true() => byte,
                byte => Byte::Packed(hits.pick(byte.packed(), older.byte.packed())),
            },
            is_unwritten: older.is_unwritten & !hits,
            is_fresh: hits.pick(terms.bool(matches!(write, Write::Birth(..))), older.is_fresh),
            is_aliased: if hits.is_true() { older.is_aliased } else { older.is_aliased | hits },
        })
    }

    /// Whether a store goes to `address`, and whether two do through different pointers.
    pub(super) fn stores_to(&self, address: Term<'t>) -> (Term<'t>, Term<'t>) {
        let mut by_base: Vec<(Option<Term<'t>>, Term<'t>)> = Vec::new();
        for write in &self.writes {
            let Write::Byte(_, place, _) = *write else { continue };
            let (base, hits) = (place.base_and_offset().0, place.equals(address));
            match by_base.iter_mut().find(|group| group.0 == base) {
                Some(group) => group.1 |= hits,
                None => by_base.push((base, hits)),
            }
        }
        let never = address.terms.bool(false);
        by_base.iter().fold((never, never), |(one, two), &(_, hits)| (one | hits, two | one & hits))
    }

    /// This memory as the caller sees it, once the slots are gone.
    pub(super) fn without_slots(&self) -> Self {
        let writes = self.writes.iter().filter(|write| !matches!(write.origin(), Origin::Slot(_)));
        Self { epoch: self.epoch, writes: writes.copied().collect() }
    }
}
