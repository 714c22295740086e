//! What a load from constant memory can give, whatever its address turns out to be.

use super::Reach;
use crate::analysis::{Analysis, IntFacts};
use crate::fold::Offsets;
use crate::ir::{
    ConstId, Detail, FunctionFlags, GlobalFlags, GlobalId, InstId, Opcode, TypeId, Value,
};
use crate::num::Int;

/// The values of type `ty` at evenly spaced offsets in a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slice {
    global: GlobalId,
    ty: TypeId,
    first: i64,
    stride: i64,
    count: i64,
    /// Whether the reader allows an object at null, which changes what is known of addresses.
    null_is_valid: bool,
}

/// What the entries of a [`Slice`] have in common.
#[derive(Clone, Debug)]
pub(super) enum Entries {
    Same(ConstId),
    Within(IntFacts),
    Nothing,
}

/// A load that may read more entries than this is not looked into.
const MAX_ENTRIES: i128 = 512;
/// How many steps back from an address count as a glance.
const MAX_GLANCE: usize = 4;

impl Analysis<'_> {
    /// The one value that a load from `address` can give.
    pub(crate) fn loaded_constant(&mut self, load: InstId, address: Value) -> Option<ConstId> {
        let (global, ty) = (self.constant_read_by(load, address)?, self.function[load].ty);
        let origin = self.origin(address, Reach::Wrapping);
        if let Some(base) = origin.base.as_const()
            && let Some((start, more)) = self.folder.strip_offsets(base, Offsets::AcrossSpaces)
            && self.pool().as_global(start) == Some(global)
        {
            let offset = Int::from_i128(more.width(), origin.offset) + more;
            return self.folder.load_from(global, ty, offset.to_i64()?);
        }
        self.folder.load_uniform(global, ty).or_else(|| {
            let Entries::Same(value) = self.entries(global, ty, address)? else { return None };
            Some(value)
        })
    }

    /// Whether it is plain at a glance that `load` reads no constant global.
    #[inline(always)]
    pub(crate) fn reads_variable(&self, load: InstId) -> bool {
        use Opcode::{AddrSpaceCast, BitCast, GetElementPtr};
        let function = self.function;
        let mut pointer = function.operands(load)[0];
        for _ in 0..MAX_GLANCE {
            let Some(inst) = pointer.as_inst() else { break };
            match function[inst].opcode {
                GetElementPtr | BitCast | AddrSpaceCast => pointer = function.operands(inst)[0],
                opcode => return !opcode.is_call(),
            }
        }
        false
    }

    /// The facts about a load from `address`, if that is in a constant table.
    #[inline]
    pub(super) fn table_facts(&mut self, load: InstId, address: Value) -> Option<IntFacts> {
        let global = self.constant_read_by(load, address)?;
        match self.entries(global, self.function[load].ty, address)? {
            Entries::Same(value) => Some(self.constant_facts(value)),
            Entries::Within(facts) => Some(facts),
            Entries::Nothing => None,
        }
    }

    /// The constant global that a load reads, unless it is volatile.
    #[inline]
    fn constant_read_by(&mut self, load: InstId, address: Value) -> Option<GlobalId> {
        if self.reads_variable(load) {
            return None;
        }
        let object = self.object_of(address);
        let global = self.as_global(object)?;
        let is_volatile =
            matches!(self.function[load].detail, Detail::Access(access) if access.volatile);
        (self.pool().global(global).flags.contains(GlobalFlags::CONSTANT) && !is_volatile)
            .then_some(global)
    }

    #[cold]
    fn entries(&mut self, global: GlobalId, ty: TypeId, address: Value) -> Option<Entries> {
        let slice = self.slice(global, ty, address)?;
        if let Some(known) = self.state.memory.tables.get(&slice) {
            return Some(known.clone());
        }
        // What is remembered must not depend on how deeply this question is nested.
        let entries = self.unnested(|this| this.read_entries(slice)).unwrap_or(Entries::Nothing);
        self.state.memory.tables.insert(slice, entries.clone());
        Some(entries)
    }

    /// The offsets at which `address` may lie. Reading outside the global is undefined behaviour.
    fn slice(&mut self, global: GlobalId, ty: TypeId, address: Value) -> Option<Slice> {
        let pool = self.pool();
        let size = pool.layout_of(ty).filter(|layout| !layout.scalable)?.store_size();
        let room = pool.fixed_size(pool.global(global).value_type)?.checked_sub(size)?;
        let (reach, distance) =
            [Reach::InBounds, Reach::Wrapping].into_iter().find_map(|reach| {
                let (base, distance) = self.bases(address, reach).pop()?;
                (self.as_global(base) == Some(global) && distance.is_closed())
                    .then_some((reach, distance))
            })?;
        let (mut least, mut most) = self.distance_bounds(&distance);
        let mut stride =
            distance.terms.iter().fold(0, |stride, term| gcd(stride, term.1.abs())).max(1);
        let half = 1i128 << (self.width_of(address).bits() - 1).min(64);
        if reach == Reach::Wrapping && (least < -half || most >= half) {
            // Wrapping keeps only the low bits of a multiple.
            (least, most, stride) = (0, i128::MAX, 1 << stride.trailing_zeros());
            (stride < half).then_some(())?;
        }
        let first = least.max(0).min(room.into());
        let first = first + (distance.bytes - first).rem_euclid(stride);
        let count = (most.min(room.into()).checked_sub(first)?).div_euclid(stride) + 1;
        (1..=MAX_ENTRIES).contains(&count).then_some(())?;
        let [first, stride, count] =
            [first, stride, count].map(|number| i64::try_from(number).ok());
        let null_is_valid = self.folder.caller.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID);
        Some(Slice { global, ty, first: first?, stride: stride?, count: count?, null_is_valid })
    }

    fn read_entries(&mut self, slice: Slice) -> Option<Entries> {
        let contents = self.folder.constant_contents(slice.global)?;
        let mut entries = None;
        for offset in (0..slice.count).map(|index| slice.first + index * slice.stride) {
            let value = self.folder.load_at(contents, slice.ty, offset)?;
            let so_far = match entries.take().unwrap_or(Entries::Same(value)) {
                Entries::Same(only) if only == value => {
                    entries = Some(Entries::Same(only));
                    continue;
                }
                Entries::Same(only) => {
                    self.fact_width(slice.ty).map(|_| self.constant_facts(only))?
                }
                Entries::Within(facts)
                    if self.as_int(value.into()).is_some_and(|int| facts.contains(int)) =>
                {
                    entries = Some(Entries::Within(facts));
                    continue;
                }
                Entries::Within(facts) => facts,
                Entries::Nothing => return None,
            };
            let facts = Some(so_far.join(&self.constant_facts(value)));
            entries = Some(Entries::Within(facts.filter(|facts| !facts.is_unknown())?));
        }
        entries
    }
}

fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
