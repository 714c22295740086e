//! Finds the stack slots of a function, and all that is done with each: LLVM's `AllocaSlices`.

use std::iter::successors;
use std::ops::Range;

use crate::ir::{
    Align, Detail, Function, FunctionFlags, InstId, IntPredicate, Intrinsic, Opcode, PerValue,
    Pool, SlotRole, Table, TypeId, Value, id,
};

id! {
    /// An `alloca` of the entry block.
    #[derive(PartialOrd, Ord)]
    SlotId
}

/// A larger slot is not looked into, so the sum of two offsets cannot overflow.
const MAX_SIZE: u64 = 1 << 28;

/// How often the addresses whose bases come later in the text are tried again.
const LATE_TRIES: usize = 8;

/// A pointer to a known byte of a slot, or just past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub(super) slot: SlotId,
    pub(super) offset: u32,
}

/// What the uses of a slot allow, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It is only loaded and stored whole, as one type.
    Whole,
    /// Each access is to known bytes of it.
    InParts,
    /// Some use is not understood.
    Escapes,
    /// It is given to a function, which promoting other slots cannot change.
    Passed,
}

impl Standing {
    #[inline]
    pub(super) fn escapes(self) -> bool {
        self >= Self::Escapes
    }
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub(super) alloca: InstId,
    /// `None` if it is not a constant, or is too large.
    pub(super) size: Option<u32>,
    pub(super) align: Align,
    pub(super) standing: Standing,
    /// Whether a phi or a select has an address in it.
    is_merged: bool,
    /// Whether it waits to be split.
    pub(super) is_queued: bool,
    /// The type of its loads and stores while it is [`Standing::Whole`], if it has any.
    pub(super) ty: Option<TypeId>,
    uses: Range<u32>,
    latest_added: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UseKind {
    Load,
    Store,
    /// The source of a `memcpy` or `memmove`.
    CopyOut,
    /// The destination of one.
    CopyIn,
    /// A `memset`.
    Fill,
    /// Any of those, if it is volatile.
    Volatile,
    /// A call that can only read the slot, or a comparison of its address.
    Look,
    /// A `lifetime.start` of the whole slot, which leaves it undefined.
    Start,
    /// Any other lifetime marker.
    Marker,
    /// A GEP or cast that gives another address in the slot.
    Derive,
    /// A bundle of an `assume`.
    Hint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub(super) inst: InstId,
    pub(super) kind: UseKind,
    pub(super) at: Address,
    /// How many bytes it accesses.
    pub(super) len: u32,
}

impl Use {
    /// The other pointer of a copy.
    pub(super) fn far_end(self, function: &Function) -> Value {
        function.operands(self.inst)[usize::from(self.kind == UseKind::CopyIn)]
    }
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) slots: Table<SlotId, Slot>,
    addresses: PerValue<Option<Address>>,
    /// In the order of the layout.
    found: Vec<Use>,
    /// Those of the slots that do not escape, slot by slot.
    uses: Vec<Use>,
    /// Those that splitting other slots has made, each with the one before it of the same slot.
    added: Vec<(Use, Option<u32>)>,
    /// The phis and selects of addresses.
    pub(super) merges: Vec<InstId>,
    /// The tests for equality of a load with a constant.
    pub(super) tests: Vec<InstId>,
    late: Vec<InstId>,
}

impl Survey {
    /// Surveys `function`, and says whether it has a slot that does not escape.
    pub(super) fn take(&mut self, function: &Function, pool: &Pool) -> bool {
        self.slots.clear();
        for inst in function.insts(Function::ENTRY) {
            if let Some(slot) = Slot::of(function, pool, inst) {
                self.slots.push(slot);
            }
        }
        if self.slots.len() == 0 {
            return false;
        }
        self.find_addresses(function, pool);
        self.find_uses(function, pool);
        self.group_uses()
    }

    /// The uses of a slot that does not escape: in the order of the layout, and then the added ones.
    #[inline]
    pub(super) fn uses(&self, slot: SlotId) -> impl Iterator<Item = Use> {
        let Slot { uses: Range { start, end }, latest_added, .. } = self.slots[slot];
        let entry = |position: Option<u32>| position.map(|position| self.added[position as usize]);
        let added = successors(entry(latest_added), move |later| entry(later.1));
        self.uses[start as usize..end as usize].iter().copied().chain(added.map(|entry| entry.0))
    }

    /// Takes in a new instruction, after any new address that it uses.
    pub(super) fn add(&mut self, function: &Function, pool: &Pool, inst: InstId) {
        if derives(function[inst].opcode) {
            self.addresses.cover(inst, None);
            self.derive(function, pool, inst);
        }
        for (position, &used) in function.uses(inst).iter().enumerate() {
            if let Some(found) = self.classify(function, pool, inst, position, used) {
                let latest = &mut self.slots[found.at.slot].latest_added;
                self.added.push((found, latest.replace(self.added.len() as u32)));
            }
        }
    }

    #[inline]
    pub(super) fn address(&self, pointer: Value) -> Option<Address> {
        self.addresses[pointer]
    }

    /// An address that this misses is a use that is not understood, so its slot escapes.
    fn find_addresses(&mut self, function: &Function, pool: &Pool) {
        self.addresses.reset(function, None, None);
        for (slot, &Slot { alloca, .. }) in self.slots.iter() {
            self.addresses[alloca] = Some(Address { slot, offset: 0 });
        }
        let mut late = std::mem::take(&mut self.late);
        late.clear();
        for inst in function.ids().filter(|&inst| derives(function[inst].opcode)) {
            if !self.derive(function, pool, inst)
                && let Some(base) = function.operands(inst)[0].as_inst()
                && derives(function[base].opcode)
                && (base > inst || late.binary_search(&base).is_ok())
            {
                late.push(inst);
            }
        }
        for _ in 0..LATE_TRIES {
            let count = late.len();
            late.retain(|&inst| !self.derive(function, pool, inst));
            if late.len() == count {
                break;
            }
        }
        self.late = late;
    }

    /// Says whether the base of `inst` is an address.
    #[inline]
    fn derive(&mut self, function: &Function, pool: &Pool, inst: InstId) -> bool {
        let Some(base) = self.addresses[function.operands(inst)[0]] else { return false };
        let op = function.op(inst);
        let moved = || {
            let step = pool.gep_offset(op, pool.pointer_layout(op.ty)?.index_width)?.to_i64()?;
            let offset = base.offset.checked_add_signed(step.try_into().ok()?)?;
            (offset <= self.slots[base.slot].size.unwrap_or(0))
                .then_some(Address { offset, ..base })
        };
        if !pool.types.is_vector(op.ty) {
            self.addresses[inst] =
                if op.opcode == Opcode::GetElementPtr { moved() } else { Some(base) };
        }
        true
    }

    fn find_uses(&mut self, function: &Function, pool: &Pool) {
        self.found.clear();
        self.added.clear();
        self.merges.clear();
        self.tests.clear();
        for block in function.blocks() {
            for inst in function.insts(block) {
                let uses = function.uses(inst);
                for (position, &used) in uses.iter().enumerate().rev() {
                    if let Some(found) = self.classify(function, pool, inst, position, used) {
                        self.slots[found.at.slot].uses.end += 1;
                        self.found.push(found);
                    }
                }
                if let Opcode::ICmp(IntPredicate::Eq | IntPredicate::Ne) = function[inst].opcode
                    && uses[1].is_const()
                    && uses[0].as_inst().is_some_and(|left| function[left].opcode == Opcode::Load)
                {
                    self.tests.push(inst);
                }
            }
        }
    }

    /// What `inst` does with `used`, if that is in a slot that has not escaped.
    #[inline(always)]
    fn classify(
        &mut self,
        function: &Function,
        pool: &Pool,
        inst: InstId,
        position: usize,
        used: Value,
    ) -> Option<Use> {
        let mut at = self.addresses[used].filter(|at| !self.slots[at.slot].standing.escapes())?;
        let is_derived = self.addresses[inst].is_some();
        let slot = &mut self.slots[at.slot];
        let understood = match function[inst].opcode {
            _ if is_derived => Some((UseKind::Derive, 0)),
            Opcode::Load => slot.access(function, pool, inst, UseKind::Load, at),
            Opcode::Store if position == 1 => slot.access(function, pool, inst, UseKind::Store, at),
            Opcode::Intrinsic(_) => slot.intrinsic(function, pool, inst, position, at),
            Opcode::ICmp(_) | Opcode::Call | Opcode::Invoke
                if only_looks(function, pool, inst, position) =>
            {
                at.offset = 0;
                slot.size.and_then(|size| slot.part(UseKind::Look, at, size.into()))
            }
            Opcode::Phi | Opcode::Select => {
                slot.is_merged = true;
                self.merges.extend(Some(inst).filter(|inst| self.merges.last() != Some(inst)));
                return None;
            }
            _ => None,
        };
        match understood {
            Some((kind, len)) => return Some(Use { inst, kind, at, len }),
            None if matches!(function[inst].opcode, Opcode::Call | Opcode::Invoke) => {
                slot.standing = Standing::Passed;
            }
            None => slot.standing = Standing::Escapes,
        }
        None
    }

    /// Sorts the uses by slot, and says whether any slot does not escape.
    fn group_uses(&mut self) -> bool {
        let (mut total, mut has_candidate) = (0, false);
        for id in self.slots.ids() {
            let slot = &mut self.slots[id];
            let count = std::mem::replace(&mut slot.uses, total..total).end;
            if !slot.standing.escapes() {
                (total, has_candidate) = (total + count, true);
            }
        }
        self.uses.clear();
        self.uses.extend_from_slice(&self.found[..total as usize]);
        for &found in &self.found {
            let slot = &mut self.slots[found.at.slot];
            if !slot.standing.escapes() {
                self.uses[slot.uses.end as usize] = found;
                slot.uses.end += 1;
            }
        }
        has_candidate
    }
}

fn only_looks(function: &Function, pool: &Pool, user: InstId, position: usize) -> bool {
    let Some(call) = function.call(user) else { return true };
    position < function.operands(user).len()
        && !call.attrs.has_unknown()
        && function.arg_attrs(pool, user, position).only_shows_memory()
}

#[inline]
fn derives(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast)
}

pub(super) fn constant_number(pool: &Pool, value: Value) -> Option<u64> {
    pool.as_int(value.as_const()?)?.to_u64()
}

impl Slot {
    #[inline]
    pub(super) fn has(&self, standing: Standing) -> bool {
        self.standing == standing && !self.is_merged
    }

    /// Whether all that is done with it is known.
    pub(super) fn is_candidate(&self) -> bool {
        !self.standing.escapes() && !self.is_merged
    }

    /// Whether it has uses that removing other slots may make plain.
    pub(super) fn may_be_freed(&self) -> bool {
        self.standing != Standing::Passed && !self.is_candidate()
    }

    /// How many uses the survey found.
    pub(super) fn use_count(&self) -> usize {
        self.uses.len()
    }

    pub(super) fn has_added_uses(&self) -> bool {
        self.latest_added.is_some()
    }

    #[inline]
    fn of(function: &Function, pool: &Pool, alloca: InstId) -> Option<Self> {
        let Detail::Alloca { allocated, align, role: SlotRole::Ordinary } = function[alloca].detail
        else {
            return None;
        };
        let count =
            function.operands(alloca).first().map_or(Some(1), |&n| constant_number(pool, n))?;
        let layout = pool.layout_of(allocated)?;
        let size = layout.alloc_size.checked_mul(count).filter(|&size| size <= MAX_SIZE);
        let size = size.filter(|_| !layout.scalable && !pool.layout.is_guessed);
        (size.is_some() || count == 1).then(|| Self {
            alloca,
            size: size.map(|size| size as u32),
            align: align.unwrap_or(layout.align.abi),
            standing: Standing::Whole,
            is_merged: false,
            is_queued: false,
            ty: None,
            uses: 0..0,
            latest_added: None,
        })
    }

    /// A load or store. No other thread can see the slot, so it does not matter if that is atomic.
    #[inline]
    fn access(
        &mut self,
        function: &Function,
        pool: &Pool,
        inst: InstId,
        kind: UseKind,
        at: Address,
    ) -> Option<(UseKind, u32)> {
        let Detail::Access(access) = function[inst].detail else { return None };
        let kind = if access.volatile { UseKind::Volatile } else { kind };
        let ty = accessed_type(function, pool, inst);
        let layout = pool.layout_of(ty)?;
        let fills_slot = || match self.size {
            Some(size) => !layout.scalable && layout.alloc_size == u64::from(size),
            None => function.op(self.alloca).source == Some(ty),
        };
        if !access.volatile
            && at.offset == 0
            && self.ty.map_or_else(fills_slot, |whole| whole == ty)
        {
            self.ty = Some(ty);
            return Some((kind, layout.store_size() as u32));
        }
        self.part(kind, at, Some(layout.store_size()).filter(|_| !layout.scalable)?)
    }

    /// An access to `len` bytes, unless that goes past the end.
    fn part(&mut self, kind: UseKind, at: Address, len: u64) -> Option<(UseKind, u32)> {
        self.standing = Standing::InParts;
        (len <= u64::from(self.size? - at.offset)).then_some((kind, len as u32))
    }

    fn intrinsic(
        &mut self,
        function: &Function,
        pool: &Pool,
        call: InstId,
        position: usize,
        at: Address,
    ) -> Option<(UseKind, u32)> {
        use Intrinsic::{Assume, LifetimeEnd, LifetimeStart, MemCpy, MemMove, MemSet};
        let (Opcode::Intrinsic(intrinsic), operands) =
            (function[call].opcode, function.operands(call))
        else {
            return None;
        };
        let has_bundles = function.uses(call).len() > operands.len() + 1;
        if function.call(call)?.attrs.flags.contains(FunctionFlags::UNKNOWN) {
            return None;
        }
        match (intrinsic, operands) {
            (Assume, _) => Some((UseKind::Hint, 0)),
            _ if has_bundles => None,
            (LifetimeStart, [_]) if at.offset == 0 => Some((UseKind::Start, 0)),
            // Up to LLVM 21 a marker has a size, which is -1 for all of the object.
            (LifetimeStart, &[size, _])
                if at.offset == 0
                    && constant_number(pool, size)? >= self.size.map_or(u64::MAX, u64::from) =>
            {
                Some((UseKind::Start, 0))
            }
            (LifetimeStart | LifetimeEnd, _) => Some((UseKind::Marker, 0)),
            (MemCpy | MemMove | MemSet, &[_, _, len, volatile]) => {
                let kind = match (intrinsic, position) {
                    _ if constant_number(pool, volatile)? != 0 => UseKind::Volatile,
                    (MemSet, _) => UseKind::Fill,
                    (_, 0) => UseKind::CopyIn,
                    _ => UseKind::CopyOut,
                };
                self.part(kind, at, constant_number(pool, len)?)
            }
            _ => None,
        }
    }
}

/// Whether it is a store of undef, which like a `memset` can be cut anywhere.
pub(super) fn is_undefining(function: &Function, pool: &Pool, found: Use) -> bool {
    found.kind == UseKind::Store
        && function.operands(found.inst)[0].as_const().is_some_and(|value| pool.is_undef(value))
}

/// The type that a load gives or a store takes.
#[inline]
pub(super) fn accessed_type(function: &Function, pool: &Pool, access: InstId) -> TypeId {
    match function[access].opcode {
        Opcode::Load => function[access].ty,
        _ => function.type_of(pool, function.operands(access)[0]),
    }
}
