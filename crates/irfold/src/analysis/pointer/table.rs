//! What a load from constant memory can give, whatever its address turns out to be.

use hashbrown::HashMap;

use super::distance::{bases_of, distance_bounds};
use super::origin::{Reach, object_of, origin_of};
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::facts;
use crate::fold::{Offsets, Sameness};
use crate::ir::{ConstId, Contents, Detail, GlobalFlags, GlobalId, InstId, TypeId, Value};
use crate::num::Int;

/// The values of type `ty` at evenly spaced offsets in a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Slice {
    global: GlobalId,
    ty: TypeId,
    first: i64,
    stride: i64,
    count: i64,
}

/// What the entries of a [`Slice`] have in common.
#[derive(Clone, Debug, Default)]
struct Entries {
    /// A constant that refines each entry, and so may replace the load.
    same: Option<ConstId>,
    /// What holds of each entry whatever its undefined bits are, and so of a load that stays.
    facts: Option<IntFacts>,
}

/// The slices that have been read.
#[derive(Debug, Default)]
pub(super) struct Tables {
    /// Those that this walk has paid for from its budget.
    paid: HashMap<Slice, Entries>,
    /// Those of tables of plain numbers. These outlast a function, since nothing about a function
    /// bears on them. Each walk still pays, so that it gets as far as it would alone.
    numeric: HashMap<Slice, Entries>,
}

impl Tables {
    /// Starts a walk, which has paid for nothing.
    pub(super) fn reset(&mut self) {
        if !self.paid.is_empty() {
            self.paid = HashMap::new();
        }
    }
}

/// A load that may read more entries than this is not looked into.
const MAX_ENTRIES: i128 = 512;

/// The one value that a load from `address` can give.
pub(crate) fn loaded_constant(
    cx: &mut Context<'_>,
    load: InstId,
    address: Value,
) -> Option<ConstId> {
    let (global, ty) = (constant_read_by(cx, load, address)?, cx.function[load].ty);
    let origin = origin_of(cx, address, Reach::Wrapping);
    if let Some(base) = origin.base.as_const()
        && let Some((start, more)) = cx.folder.strip_offsets(base, Offsets::AcrossSpaces)
        && cx.pool().as_global(start) == Some(global)
    {
        let offset = Int::from_i128(more.width(), origin.offset) + more;
        return cx.folder.load_from(global, ty, offset.to_i64()?);
    }
    cx.folder.load_uniform(global, ty).or_else(|| entries_at(cx, global, ty, address)?.same)
}

/// The facts about a load from `address`, if that is in a constant table.
#[inline]
pub(super) fn table_facts(cx: &mut Context<'_>, load: InstId, address: Value) -> Option<IntFacts> {
    let global = constant_read_by(cx, load, address)?;
    entries_at(cx, global, cx.function[load].ty, address)?.facts
}

/// The constant global that a load reads, unless it is volatile.
#[inline]
fn constant_read_by(cx: &mut Context<'_>, load: InstId, address: Value) -> Option<GlobalId> {
    if cx.reads_variable(load) && cx.state.shortcuts.are_taken() {
        return None;
    }
    let object = object_of(cx, address).as_const()?;
    let global = cx.folder.underlying_global(object, Sameness::Contents)?;
    let is_volatile = matches!(cx.function[load].detail, Detail::Access(access) if access.volatile);
    (cx.pool().global(global).flags.contains(GlobalFlags::CONSTANT) && !is_volatile)
        .then_some(global)
}

#[cold]
fn entries_at(
    cx: &mut Context<'_>,
    global: GlobalId,
    ty: TypeId,
    address: Value,
) -> Option<Entries> {
    let slice = slice_read_at(cx, global, ty, address)?;
    if let Some(known) = cx.state.pointers.tables.paid.get(&slice) {
        return Some(known.clone());
    }
    let contents = cx.folder.constant_contents(global)?;
    let bytes = cx.pool().layout_of(ty)?.store_size().checked_mul(slice.count as u64)?;
    (bytes > 0 && cx.spend(usize::try_from(bytes).ok()?)).then_some(())?;

    let entries = cx.state.pointers.tables.numeric.get(&slice).cloned().unwrap_or_else(|| {
        // What is remembered must not depend on how deeply this question is nested.
        cx.unnested(|cx| read_entries(cx, contents, slice)).unwrap_or_default()
    });
    if !cx.pool().holds(contents, Contents::SYMBOL | Contents::EXPR) {
        cx.state.pointers.tables.numeric.insert(slice, entries.clone());
    }
    cx.state.pointers.tables.paid.insert(slice, entries.clone());
    Some(entries)
}

/// The offsets at which `address` may lie. Reading outside the global is undefined behaviour.
fn slice_read_at(
    cx: &mut Context<'_>,
    global: GlobalId,
    ty: TypeId,
    address: Value,
) -> Option<Slice> {
    let pool = cx.pool();
    let size = pool.layout_of(ty).filter(|layout| !layout.scalable)?.store_size();
    let room = pool.fixed_size(pool.global(global).value_type)?.checked_sub(size)?;
    let (reach, distance) = [Reach::InBounds, Reach::Wrapping].into_iter().find_map(|reach| {
        let (base, distance) = bases_of(cx, address, reach).pop()?;
        (starts_contents_of(cx, base, global) && distance.is_closed()).then_some((reach, distance))
    })?;
    let (mut least, mut most) = distance_bounds(cx, &distance);
    let mut stride = distance.terms.iter().fold(0, |stride, term| gcd(stride, term.1.abs())).max(1);
    let half = 1i128 << (cx.width_of(address).bits() - 1).min(64);
    if reach == Reach::Wrapping && (least < -half || most >= half) {
        // Wrapping keeps only the low bits of a multiple.
        (least, most, stride) = (0, i128::MAX, 1 << stride.trailing_zeros());
        (stride < half).then_some(())?;
    }
    let first = least.max(0).min(room.into());
    let first = first + (distance.bytes - first).rem_euclid(stride);
    let count = (most.min(room.into()).checked_sub(first)?).div_euclid(stride) + 1;
    (1..=MAX_ENTRIES).contains(&count).then_some(())?;
    let [first, stride, count] = [first, stride, count].map(|number| i64::try_from(number).ok());
    Some(Slice { global, ty, first: first?, stride: stride?, count: count? })
}

/// Whether `pointer` is `global`, or an alias through which the same bytes are read.
fn starts_contents_of(cx: &mut Context<'_>, pointer: Value, global: GlobalId) -> bool {
    let start = pointer.as_const();
    let start = start.and_then(|start| cx.folder.strip_offsets(start, Offsets::AcrossSpaces));
    start
        .is_some_and(|(base, offset)| offset.is_zero() && cx.pool().as_global(base) == Some(global))
}

/// `None` if the entries have nothing in common.
fn read_entries(cx: &mut Context<'_>, contents: ConstId, slice: Slice) -> Option<Entries> {
    let Slice { ty, first, stride, count, .. } = slice;
    let has_facts = cx.fact_width(ty).is_some();
    let is_plain = cx.folder.is_definite_throughout(contents, ty);
    let read = |cx: &mut Context<'_>, index: i64| {
        let offset = first + index * stride;
        let value = cx.folder.in_expression(|folder| folder.load_at(contents, ty, offset))?;
        Some((value, has_facts && (is_plain || cx.folder.is_definite(contents, ty, offset))))
    };
    let (value, is_definite) = read(cx, 0)?;
    let facts = is_definite.then(|| facts::constant_facts(cx, value));
    let mut entries = Entries { same: Some(value), facts };
    for index in 1..count {
        let (value, is_definite) = read(cx, index)?;
        entries.same = entries.same.filter(|&same| same == value);
        entries.facts = entries.facts.filter(|_| is_definite).and_then(|facts| {
            if cx.as_int(value.into()).is_some_and(|int| facts.contains(int)) {
                return Some(facts);
            }
            Some(facts.join(&facts::constant_facts(cx, value))).filter(|facts| !facts.is_unknown())
        });
        if entries.same.is_none() && entries.facts.is_none() {
            return None;
        }
    }
    Some(entries)
}

fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
