//! Finds the stack slots of a function, and all that is done with each: LLVM's `AllocaSlices`.

use std::ops::Range;

use crate::ir::{
    Detail, Function, FunctionFlags, InstId, IntPredicate, Intrinsic, Opcode, PerValue, Pool,
    SlotRole, Table, TypeId, Value, id,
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
    pub(super) standing: Standing,
    /// The type of its loads and stores while it is [`Standing::Whole`], if it has any.
    pub(super) ty: Option<TypeId>,
    pub(super) has_atomic_access: bool,
    uses: Range<u32>,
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
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) slots: Table<SlotId, Slot>,
    addresses: PerValue<Option<Address>>,
    /// In the order of the layout.
    found: Vec<Use>,
    /// Those of the slots that do not escape, slot by slot.
    uses: Vec<Use>,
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

    /// The uses of a slot that does not escape, in the order of the layout. A copy reads first.
    pub(super) fn uses(&self, slot: SlotId) -> &[Use] {
        let Range { start, end } = self.slots[slot].uses;
        &self.uses[start as usize..end as usize]
    }

    #[inline]
    pub(super) fn address(&self, pointer: Value) -> Option<Address> {
        self.addresses[pointer]
    }

    pub(super) fn with(&self, standing: Standing) -> impl Iterator<Item = SlotId> {
        self.slots.iter().filter(move |(_, slot)| slot.standing == standing).map(|(id, _)| id)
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
        self.tests.clear();
        for block in function.blocks() {
            for inst in function.insts(block) {
                let uses = function.uses(inst);
                for (position, &used) in uses.iter().enumerate().rev() {
                    if let Some(at) = self.addresses[used]
                        && !self.slots[at.slot].standing.escapes()
                    {
                        self.add_use(function, pool, inst, position, at);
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

    #[inline]
    fn add_use(
        &mut self,
        function: &Function,
        pool: &Pool,
        inst: InstId,
        position: usize,
        at: Address,
    ) {
        let is_derived = self.addresses[inst].is_some();
        let slot = &mut self.slots[at.slot];
        let understood = match function[inst].opcode {
            _ if is_derived => Some((UseKind::Derive, 0)),
            Opcode::Load => slot.access(function, pool, inst, UseKind::Load, at),
            Opcode::Store if position == 1 => slot.access(function, pool, inst, UseKind::Store, at),
            Opcode::Intrinsic(_) => slot.intrinsic(function, pool, inst, position, at),
            _ => None,
        };
        match understood {
            Some((kind, _)) => {
                slot.uses.end += 1;
                self.found.push(Use { inst, kind, at });
            }
            None if matches!(function[inst].opcode, Opcode::Call | Opcode::Invoke) => {
                slot.standing = Standing::Passed;
            }
            None => slot.standing = Standing::Escapes,
        }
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

#[inline]
pub(super) fn derives(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast)
}

pub(super) fn constant_number(pool: &Pool, value: Value) -> Option<u64> {
    pool.as_int(value.as_const()?)?.to_u64()
}

impl Slot {
    #[inline]
    fn of(function: &Function, pool: &Pool, alloca: InstId) -> Option<Self> {
        let Detail::Alloca { allocated, role: SlotRole::Ordinary, .. } = function[alloca].detail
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
            standing: Standing::Whole,
            ty: None,
            has_atomic_access: false,
            uses: 0..0,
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
        (!access.volatile).then_some(())?;
        self.has_atomic_access |= access.atomic.is_some();
        let ty = accessed_type(function, pool, inst);
        let layout = pool.layout_of(ty)?;
        let fills_slot = || match self.size {
            Some(size) => !layout.scalable && layout.alloc_size == u64::from(size),
            None => function.op(self.alloca).source == Some(ty),
        };
        if at.offset == 0 && self.ty.map_or_else(fills_slot, |whole| whole == ty) {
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
                (constant_number(pool, volatile)? == 0).then_some(())?;
                let kind = match (intrinsic, position) {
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

/// The type that a load gives or a store takes.
#[inline]
pub(super) fn accessed_type(function: &Function, pool: &Pool, access: InstId) -> TypeId {
    match function[access].opcode {
        Opcode::Load => function[access].ty,
        _ => function.type_of(pool, function.operands(access)[0]),
    }
}
