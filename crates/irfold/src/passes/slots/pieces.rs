//! Cuts a slot into pieces, and finds the type of value that each can be: LLVM's `Partition`.
//!
//! Each end of an access is a *cut*, and between two cuts lies a *segment*. Loads and stores that
//! overlap form a *cluster*, which becomes one of these:
//!
//! - one value, if all are to the same bytes;
//! - one vector, if each is to all of it or to one lane;
//! - an integer for each segment. A load joins several, and so is poison just if one of its bytes is.
//!   No store changes part of an integer, where poison in the rest would spread.
//!
//! What none of these can carry stays in memory. Its loads may still be given a value.

use std::ops::Range;

use smallvec::SmallVec;

use super::Budget;
use super::grain::{Copies, Grain, MAX_NUMBER_BYTES};
use super::survey::{
    Address, SlotId, Survey, Use, UseKind, accessed_type, constant_number, is_undefining,
};
use crate::ir::{Function, Pool, TypeId, bit_set};
use crate::num::Width;

/// A load or store of an aggregate with more members than this, at all depths, stays whole.
const MAX_MEMBERS: usize = 256;

/// The most bytes that become an integer although nothing loads or stores them.
const MAX_UNTYPED_BYTES: u32 = 16;

/// Where the bytes of a piece will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Value(TypeId),
    Memory,
    /// In a value for the loads, and in memory for what else reads them.
    Both(TypeId),
    /// Nothing reads them.
    Nowhere,
}

impl Home {
    #[inline]
    pub(super) fn ty(self) -> Option<TypeId> {
        if let Self::Value(ty) | Self::Both(ty) = self { Some(ty) } else { None }
    }

    #[inline]
    pub(super) fn has_memory(self) -> bool {
        matches!(self, Self::Memory | Self::Both(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) home: Home,
    /// Whether it may be read together with its neighbours.
    pub(super) is_rejoined: bool,
}

impl Piece {
    pub(super) fn len(self) -> u32 {
        self.end - self.start
    }
}

bit_set! {
    /// What is done with the bytes of a segment.
    struct Traffic(u8) {
        LOADED = 1;
        COPIED_IN = 1 << 1;
        COPIED_OUT = 1 << 2;
        ZEROED = 1 << 3;
        /// By a `memset` of any other byte.
        FILLED = 1 << 4;
        /// By an access that must stay.
        PINNED = 1 << 5;
        /// An access with no type starts or ends at its start.
        SEAM = 1 << 6;
        /// By a call that can only read them.
        SEEN = 1 << 7;
    }
}

/// A load or store of one value that is no aggregate, or else an access with no type.
#[derive(Clone, Copy, Debug)]
struct Access {
    start: u32,
    end: u32,
    traffic: Traffic,
    ty: Option<TypeId>,
}

/// A member of an aggregate that is no aggregate.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub(super) offset: u32,
    pub(super) len: u32,
    pub(super) ty: TypeId,
    pub(super) path: SmallVec<[u32; 4]>,
}

/// Lists the leaves of `ty` that take up bytes, unless it has too many members.
pub(super) fn find_leaves(pool: &Pool, ty: TypeId, leaves: &mut Vec<Leaf>) -> Option<()> {
    fn visit(pool: &Pool, at: Leaf, leaves: &mut Vec<Leaf>, left: &mut usize) -> Option<()> {
        let layout = pool.layout_of(at.ty)?;
        if !pool.types.is_aggregate(at.ty) {
            leaves.push(Leaf { len: layout.store_size() as u32, ..at });
            return Some(());
        }
        for index in 0..pool.types.element_count(at.ty)? {
            *left = left.checked_sub(1)?;
            let ty = pool.types.element(at.ty, index)?;
            let offset = match layout.offsets.get(index as usize) {
                Some(&offset) => offset,
                None => index * pool.fixed_size(ty)?,
            };
            let mut member = Leaf { offset: at.offset + offset as u32, ty, ..at.clone() };
            member.path.push(index as u32);
            visit(pool, member, leaves, left)?;
        }
        Some(())
    }
    leaves.clear();
    let whole = Leaf { offset: 0, len: 0, ty, path: SmallVec::new() };
    visit(pool, whole, leaves, &mut { MAX_MEMBERS })?;
    leaves.retain(|leaf| leaf.len > 0);
    Some(())
}

/// The pieces of one slot, in order and with nothing between them.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    pub(super) all: Vec<Piece>,
    accesses: Vec<Access>,
    cuts: Vec<u32>,
    /// That of the segment after each cut.
    traffic: Vec<Traffic>,
    leaves: Vec<Leaf>,
}

/// The slot that is being cut.
pub(super) struct Subject<'a> {
    pub(super) survey: &'a Survey,
    pub(super) function: &'a Function,
    pub(super) pool: &'a mut Pool,
    pub(super) slot: SlotId,
    pub(super) budget: &'a mut Budget,
}

impl Pieces {
    /// The positions of the pieces that have any of these bytes.
    #[inline]
    pub(super) fn over(&self, start: u32, len: u32) -> Range<usize> {
        let first = self.all.partition_point(|piece| piece.end <= start);
        let count = self.all[first..].partition_point(|piece| piece.start < start + len);
        first..first + if len == 0 { 0 } else { count }
    }

    pub(super) fn cut(&mut self, subject: &mut Subject<'_>, uses: &[Use]) -> Option<()> {
        self.all.clear();
        self.accesses.clear();
        for &found in uses.iter().filter(|found| found.len > 0) {
            self.add_use(subject, found);
        }
        subject.budget.spend(uses.len() + self.accesses.len())?;
        self.find_segments(subject)?;
        self.accesses.retain(|access| access.ty.is_some());
        // The order of type ids must not reach the output, so ties keep the order of the uses.
        self.accesses.sort_by_key(|access| access.start);
        let (mut segment, mut first) = (0, 0);
        while let Some(&end) = self.cuts.get(segment + 1) {
            let (mut end, mut last) = (end, first);
            while let Some(access) = self.accesses.get(last).filter(|access| access.start < end) {
                (end, last) = (end.max(access.end), last + 1);
            }
            let segments = segment..self.segment_at(end);
            self.add_pieces(subject, segments.clone(), first..last);
            (segment, first) = (segments.end, last);
        }
        self.leave_padding_in_memory();
        Some(())
    }

    fn add_use(&mut self, subject: &Subject<'_>, found: Use) {
        let (function, pool, start) = (subject.function, &*subject.pool, found.at.offset);
        let traffic = match found.kind {
            UseKind::CopyIn | UseKind::CopyOut
                if (subject.survey.address(found.far_end(function)))
                    .is_some_and(|far| far.slot == found.at.slot) =>
            {
                Traffic::PINNED
            }
            UseKind::CopyIn => Traffic::COPIED_IN,
            UseKind::CopyOut => Traffic::COPIED_OUT,
            UseKind::Look => Traffic::SEEN,
            _ if is_undefining(function, pool, found) => Traffic::NONE,
            UseKind::Fill => match constant_number(pool, function.operands(found.inst)[1]) {
                Some(0) => Traffic::ZEROED,
                _ => Traffic::FILLED,
            },
            UseKind::Load | UseKind::Store => {
                let ty = accessed_type(function, pool, found.inst);
                let traffic =
                    if found.kind == UseKind::Load { Traffic::LOADED } else { Traffic::NONE };
                let typed = |start, len, ty| Access { start, end: start + len, traffic, ty };
                if !pool.types.is_aggregate(ty) {
                    return self.accesses.push(typed(start, found.len, Some(ty)));
                }
                find_leaves(pool, ty, &mut self.leaves).map_or(Traffic::PINNED, |()| {
                    let access = |leaf: &Leaf| typed(start + leaf.offset, leaf.len, Some(leaf.ty));
                    self.accesses.extend(self.leaves.iter().map(access));
                    Traffic::NONE
                })
            }
            _ => Traffic::PINNED,
        };
        self.accesses.push(Access { start, end: start + found.len, traffic, ty: None });
    }

    fn segment_at(&self, cut: u32) -> usize {
        self.cuts.partition_point(|&other| other < cut)
    }

    fn find_segments(&mut self, subject: &mut Subject<'_>) -> Option<()> {
        self.cuts.clear();
        self.cuts.extend([0, subject.survey.slots[subject.slot].size?]);
        self.cuts.extend(self.accesses.iter().flat_map(|access| [access.start, access.end]));
        self.cuts.sort_unstable();
        self.cuts.dedup();
        self.traffic.clear();
        self.traffic.resize(self.cuts.len(), Traffic::NONE);
        // Many copies of many fields are quadratic. Such a slot must leave some budget to the others.
        let mut own = subject.budget.half();
        for access in &self.accesses {
            let (first, end) = (self.segment_at(access.start), self.segment_at(access.end));
            own.spend(end - first).and(subject.budget.spend(end - first))?;
            self.traffic[first..end].iter_mut().for_each(|traffic| *traffic |= access.traffic);
            if access.ty.is_none() {
                self.traffic[first] |= Traffic::SEAM;
                self.traffic[end] |= Traffic::SEAM;
            }
        }
        Some(())
    }

    /// Adds the pieces for a cluster, or for one segment that no load or store touches.
    fn add_pieces(&mut self, subject: &mut Subject<'_>, over: Range<usize>, typed: Range<usize>) {
        let cluster = Cluster {
            cuts: &self.cuts[over.start..=over.end],
            segments: &self.traffic[over.clone()],
            traffic: self.traffic[over].iter().fold(Traffic::NONE, |all, &one| all | one),
            accesses: &self.accesses[typed],
        };
        let is_seen = cluster.traffic.contains(Traffic::SEEN);
        let for_loads =
            Cluster { traffic: cluster.traffic.without(Traffic::COPIED_OUT), ..cluster };
        let home = if cluster.traffic.contains(Traffic::PINNED) {
            Home::Memory
        } else if !is_seen && !is_read(cluster.traffic) {
            Home::Nowhere
        } else if !is_seen && let Some(ty) = cluster.one_type(subject) {
            Home::Value(ty)
        } else if !is_seen && cluster.is_of_integers(subject.pool) {
            return self.all.extend(cluster.integers(subject.pool));
        } else if cluster.traffic.contains(Traffic::LOADED) {
            for_loads.one_type(subject).map_or(Home::Memory, Home::Both)
        } else {
            Home::Memory
        };
        let (start, end) = (cluster.start(), cluster.start() + cluster.len());
        self.all.push(Piece { start, end, home, is_rejoined: false });
    }

    /// Bytes that nothing writes are copied with their neighbours in memory at no cost.
    fn leave_padding_in_memory(&mut self) {
        let written = Traffic::COPIED_IN | Traffic::ZEROED | Traffic::FILLED;
        for position in 0..self.all.len() {
            let Piece { start, end, .. } = self.all[position];
            let beside = &self.all[position.saturating_sub(1)..self.all.len().min(position + 2)];
            if beside.iter().any(|piece| piece.home.has_memory())
                && let traffic = self.traffic[self.segment_at(start)]
                && traffic.contains(Traffic::COPIED_OUT)
                && !traffic.intersects(written | Traffic::LOADED)
                && let next = self.accesses.partition_point(|access| access.start < start)
                && self.accesses.get(next).is_none_or(|access| access.start >= end)
                && !self.all[position].is_rejoined
            {
                self.all[position].home = Home::Memory;
            }
        }
    }
}

fn is_read(traffic: Traffic) -> bool {
    traffic.intersects(Traffic::LOADED | Traffic::COPIED_OUT)
}

#[derive(Clone, Copy)]
struct Cluster<'a> {
    cuts: &'a [u32],
    segments: &'a [Traffic],
    /// That of all its segments.
    traffic: Traffic,
    accesses: &'a [Access],
}

type Grains = SmallVec<[Grain; 4]>;

impl Cluster<'_> {
    /// A cluster that is accessed in more ways than this stays in memory.
    const MAX_GRAINS: usize = 8;

    fn start(&self) -> u32 {
        self.cuts[0]
    }

    fn len(&self) -> u32 {
        self.cuts[self.cuts.len() - 1] - self.start()
    }

    fn covers(&self, access: &Access) -> bool {
        access.end - access.start == self.len()
    }

    /// The grains of all that writes, and of all that reads. `counts` picks the loads and stores.
    fn grains(&self, pool: &Pool, counts: impl Fn(&Access) -> bool) -> Option<(Grains, Grains)> {
        let (mut writers, mut readers) = (Grains::new(), Grains::new());
        for access in self.accesses.iter().filter(|access| counts(access)) {
            let grain = Grain::of(pool, access.ty?);
            let list = if access.traffic.is_empty() { &mut writers } else { &mut readers };
            if !list.contains(&grain) {
                (list.len() < Self::MAX_GRAINS).then_some(())?;
                list.push(grain);
            }
        }
        writers.extend(self.traffic.contains(Traffic::FILLED).then_some(Grain::NUMBER));
        writers.extend(self.traffic.contains(Traffic::COPIED_IN).then_some(Grain::Raw));
        readers.extend(self.traffic.contains(Traffic::COPIED_OUT).then_some(Grain::Raw));
        Some((writers, readers))
    }

    /// The type of one value that can stand for all of it.
    fn one_type(&self, subject: &mut Subject<'_>) -> Option<TypeId> {
        if self.accesses.is_empty() {
            let is_small = self.len() <= MAX_UNTYPED_BYTES;
            return (is_small && !self.traffic.contains(Traffic::COPIED_IN))
                .then(|| subject.pool.types.int(Width::of(8 * self.len())));
        }
        if self.segments[1..].iter().any(|traffic| traffic.contains(Traffic::SEAM)) {
            return None;
        }
        let Subject { survey, function, slot, ref pool, ref mut budget } = *subject;
        let (writers, readers) = self.grains(pool, |access| self.covers(access))?;
        let mut tried = Grains::new();
        let mut whole = self.accesses.iter().filter(|access| self.covers(access));
        whole.find_map(|access| {
            let (ty, grain) = (access.ty?, Grain::of(pool, access.ty?));
            (!tried.contains(&grain)).then(|| tried.push(grain))?;
            let is_zeroed = self.traffic.contains(Traffic::ZEROED);
            let takes_zeros = match grain {
                Grain::Only(_) => false,
                Grain::Narrow(_) => !self.traffic.contains(Traffic::COPIED_OUT),
                _ => true,
            };
            (takes_zeros || !is_zeroed).then_some(())?;
            if self.segments.len() > 1 {
                let keeps = |&other: &Grain| other == Grain::Raw || grain.keeps(other);
                (self.is_of_lanes(pool, ty) && writers.iter().chain(&readers).all(keeps))
                    .then_some(())?;
            }
            let origin = Address { slot, offset: self.start() };
            let is_exact = grain.carries(&writers, &readers)
                || self.traffic.contains(Traffic::COPIED_IN | Traffic::COPIED_OUT)
                    && grain.carries(&writers[..writers.len() - 1], &readers)
                    && grain.carries(&writers, &readers[..readers.len() - 1])
                    && Copies { survey, function, pool }.keep_to(grain, origin, self.len(), budget);
            is_exact.then_some(ty)
        })
    }

    /// Whether each access to less than all is to one lane of a vector of type `ty`.
    fn is_of_lanes(&self, pool: &Pool, ty: TypeId) -> bool {
        let (Some(lanes), lane) = (pool.types.lanes(ty), pool.types.scalar(ty)) else {
            return false;
        };
        let (len, grain) = (self.len() / lanes.count, Grain::of(pool, lane));
        matches!(grain, Grain::Numbers { .. } | Grain::Pointer(_))
            && self.accesses.iter().filter(|access| !self.covers(access)).all(|access| {
                access.end - access.start == len
                    && (access.start - self.start()).is_multiple_of(len)
                    && access.ty.is_some_and(|own| Grain::of(pool, own) == grain)
            })
    }

    /// Whether an integer for each segment carries all.
    fn is_of_integers(&self, pool: &Pool) -> bool {
        let is_only_passed =
            |traffic: &Traffic| traffic.contains(Traffic::COPIED_IN | Traffic::COPIED_OUT);
        let Some((writers, readers)) = self.grains(pool, |_| true) else { return false };
        // As one integer, a vector would be poison if any of its lanes is.
        let is_scalar =
            |grain: &Grain| !matches!(grain, Grain::Only(_) | Grain::Numbers { lanes: 2.., .. });
        let is_exact = |&writer: &Grain| {
            readers.iter().all(|&reader| match (writer, reader) {
                // No one segment is on the way between two copies.
                (Grain::Raw, Grain::Raw) => true,
                _ => Grain::NUMBER.carries(&[writer], &[reader]),
            })
        };
        !self.accesses.is_empty()
            && self.len() <= MAX_NUMBER_BYTES
            && !self.segments.iter().any(is_only_passed)
            && writers.iter().chain(&readers).all(is_scalar)
            && writers.iter().all(is_exact)
    }

    fn integers(&self, pool: &mut Pool) -> impl Iterator<Item = Piece> {
        let is_joining = |access: &Access| {
            let inside = |&cut: &u32| access.start < cut && cut < access.end;
            !access.traffic.is_empty() && self.cuts.iter().any(inside)
        };
        let is_rejoined =
            self.traffic.contains(Traffic::COPIED_OUT) || self.accesses.iter().any(is_joining);
        self.cuts.windows(2).zip(self.segments).map(move |(ends, &traffic)| {
            let ty = pool.types.int(Width::of(8 * (ends[1] - ends[0])));
            let home = if is_read(traffic) { Home::Value(ty) } else { Home::Nowhere };
            Piece { start: ends[0], end: ends[1], home, is_rejoined }
        })
    }
}
