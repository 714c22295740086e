//! What memory is known to hold at the current place, in the manner of LLVM's `MemorySSA`.
//!
//! Each write makes a new version of memory, linked to the one before. What an access found is still
//! there if no write between its version and the current one may touch those bytes.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::analysis::{Aliases, Code, Flow, Location};
use crate::ir::{BlockId, Function, InstId, Table, TypeId, Value, id};

id! {
    /// The contents of memory between two writes.
    Version
}
id! {
    AccessId
}

/// How many writes are looked past, for one access or at one join.
const MAX_WRITES: usize = 24;
/// How many stores wait to be overwritten.
const MAX_UNREAD: usize = 16;

/// The version before a write, and what it wrote. A version that may differ anywhere has none.
type Write = Option<(Version, Location)>;

/// A load or store that shows what some bytes held.
#[derive(Clone, Copy, Debug)]
struct Access {
    inst: InstId,
    /// The version just after it.
    version: Version,
    /// The access to the same bytes that this one hides from the blocks that it dominates.
    hidden: Option<AccessId>,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    aliases: Aliases,
    writes: Table<Version, Write>,
    current: Option<Version>,
    at_end: Table<BlockId, Option<Version>>,
    accesses: Table<AccessId, Access>,
    /// By base, offset and type.
    latest: HashMap<(Value, i64, TypeId), Option<AccessId>>,
    /// The stores of this block that nothing can have read yet.
    unread: Vec<(InstId, Location)>,
}

/// The walk.
impl Memory {
    pub(super) fn reset(&mut self, function: &Function) {
        self.aliases.reset();
        self.writes.clear();
        self.at_end.reset(function.block_count(), None);
        self.accesses.clear();
        // Clearing would cost a small function the capacity that a large one left.
        if self.latest.capacity() > 64 * function.len() {
            self.latest = HashMap::new();
        }
        self.latest.clear();
    }

    pub(super) fn enter(&mut self, flow: &Flow, block: BlockId) {
        self.unread.clear();
        if flow.has_back_edge(block) || self.join(flow, block).is_none() {
            self.write_anything();
        }
    }

    /// Makes memory what it was at the end of the immediate dominator, with the writes on every path
    /// from there.
    fn join(&mut self, flow: &Flow, block: BlockId) -> Option<()> {
        let edges = flow.edges(flow.edges_into(block));
        if let [only] = edges {
            self.current = self.at_end[only.from];
            return Some(());
        }
        let start = self.at_end[flow.dominator(block).filter(|_| !edges.is_empty())?]?;
        let mut written = SmallVec::<[Location; MAX_WRITES]>::new();
        for edge in edges {
            let mut version = self.at_end[edge.from]?;
            while version != start {
                let (before, location) =
                    self.writes[version].filter(|_| written.len() < MAX_WRITES)?;
                written.push(location);
                version = before;
            }
        }
        self.current = Some(start);
        written.into_iter().for_each(|location| self.write(location));
        Some(())
    }

    pub(super) fn leave(&mut self, block: BlockId) {
        self.at_end[block] = self.current;
    }

    pub(super) fn version(&self) -> Version {
        self.current.expect("the walk is in a block")
    }
}

/// Reads and writes.
impl Memory {
    #[inline]
    pub(super) fn locate(&mut self, code: &mut Code<'_>, at: Value, size: Option<u64>) -> Location {
        self.aliases.location(code, at, size)
    }

    /// The bytes of a value of type `ty`.
    #[inline]
    pub(super) fn locate_value(&mut self, code: &mut Code<'_>, at: Value, ty: TypeId) -> Location {
        let layout = code.pool().layout_of(ty).filter(|layout| !layout.scalable);
        let size = layout.map(|layout| layout.store_size());
        self.locate(code, at, size)
    }

    #[inline]
    pub(super) fn read(&mut self, code: &mut Code<'_>, location: &Location) {
        self.unread.retain(|(_, stored)| !self.aliases.may_alias(code, stored, location));
    }

    pub(super) fn read_anything(&mut self) {
        self.unread.clear();
    }

    #[inline]
    pub(super) fn write(&mut self, location: Location) {
        self.current = Some(self.writes.push(Some((self.version(), location))));
    }

    pub(super) fn write_anything(&mut self) {
        self.read_anything();
        self.current = Some(self.writes.push(None));
    }

    /// Notes that `inst` has just read or written a value of type `ty`.
    #[inline]
    pub(super) fn note_access(&mut self, inst: InstId, location: &Location, ty: TypeId) {
        let version = self.version();
        let latest = self.latest.entry((location.base, location.offset, ty)).or_default();
        *latest = Some(self.accesses.push(Access { inst, version, hidden: *latest }));
    }

    pub(super) fn note_unread(&mut self, store: InstId, location: Location) {
        if self.unread.len() == MAX_UNREAD {
            self.unread.remove(0);
        }
        self.unread.push((store, location));
    }

    /// The stores that nothing can have read, and whose bytes are now lost.
    #[inline]
    pub(super) fn take_unread(
        &mut self,
        is_lost: impl Fn(&Location) -> bool,
    ) -> SmallVec<[InstId; 4]> {
        self.unread.extract_if(.., |(_, stored)| is_lost(stored)).map(|(store, _)| store).collect()
    }

    /// The last access on the way to `block` to a value of type `ty` at `location`, if no write since
    /// may have touched it.
    #[inline]
    pub(super) fn known_access(
        &mut self,
        code: &mut Code<'_>,
        flow: &Flow,
        block: BlockId,
        location: &Location,
        ty: TypeId,
    ) -> Option<InstId> {
        let latest = self.latest.get_mut(&(location.base, location.offset, ty))?;
        let access = loop {
            let access = self.accesses[(*latest)?];
            if flow.dominates(code.function[access.inst].block, block) {
                break access;
            }
            *latest = access.hidden;
        };
        let mut version = self.version();
        for _ in 0..=MAX_WRITES {
            if version == access.version {
                return Some(access.inst);
            }
            let (before, written) = self.writes[version]?;
            if self.aliases.may_alias(code, location, &written) {
                break;
            }
            version = before;
        }
        None
    }
}
