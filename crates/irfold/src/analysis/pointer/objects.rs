//! When two pointers differ because they point into different objects.

use smallvec::{SmallVec, smallvec};

use super::Reach;
use super::distance::Distance;
use crate::analysis::Analysis;
use crate::ir::{
    Detail, Function, FunctionFlags, GlobalFlags, GlobalId, InstId, Op, Opcode, TypeId, Value,
    ValueFlags,
};

/// Where an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    Stack(InstId),
    /// The callee's copy of a `byval` argument.
    Argument(InstId),
    Global(GlobalId),
    /// The result of a `noalias` call, which may be null.
    Heap(InstId),
}

/// A place in or near an object that has at least `size` bytes.
#[derive(Debug)]
struct Place {
    storage: Storage,
    size: u64,
    offset: Distance,
}

/// How many arms of selects and phis one pointer is followed through.
const MAX_CHOICES: usize = 8;

impl Analysis<'_> {
    /// Whether two pointers, with these `objects` as their provenance, must be unequal.
    pub(super) fn are_in_separate_objects(
        &mut self,
        pointers: [Value; 2],
        objects: [Value; 2],
    ) -> bool {
        let is_opaque = |object: Value| self.opcode(object) == Some(Opcode::Load);
        if let Some(loaded) = objects.into_iter().position(is_opaque) {
            return self.cannot_be_guessed(pointers[1 - loaded], pointers[loaded]);
        }
        let Some(left) = self.places(pointers[0]) else { return false };
        let Some(right) = self.places(pointers[1]) else { return false };
        left.iter().all(|a| right.iter().all(|b| self.places_differ(a, b)))
    }

    /// The places that `pointer` may be, if each is in an identified object.
    fn places(&mut self, pointer: Value) -> Option<SmallVec<[Place; 1]>> {
        let mut places = SmallVec::new();
        let mut pending: SmallVec<[Value; MAX_CHOICES]> = smallvec![pointer];
        let mut next = 0;
        while let Some(&choice) = pending.get(next) {
            next += 1;
            let (base, offset) = self.bases(choice, Reach::Wrapping).pop()?;
            let arms = match self.def(base) {
                Some(op) if op.opcode == Opcode::Select => &op.operands[1..],
                Some(op) if op.opcode == Opcode::Phi => op.operands,
                _ => {
                    // An arm may come from an earlier trip round a loop, with other indices.
                    if next > 1 && !offset.terms.is_empty() {
                        return None;
                    }
                    let (storage, size) = self.storage_of(base)?;
                    places.push(Place { storage, size, offset });
                    continue;
                }
            };
            if offset.bytes != 0
                || !offset.terms.is_empty()
                || pending.len() + arms.len() > MAX_CHOICES
            {
                return None;
            }
            for arm in arms {
                if !pending.contains(arm) {
                    pending.push(*arm);
                }
            }
        }
        Some(places)
    }

    /// The object that starts at `base`, and its least size.
    fn storage_of(&mut self, base: Value) -> Option<(Storage, u64)> {
        // The same memory, seen from another address space.
        let base = match self.as_cast(base) {
            Some((Opcode::AddrSpaceCast, source)) => source,
            _ => base,
        };
        let size_of = |this: &Self, ty: TypeId| Some(this.pool().layout_of(ty)?.alloc_size);
        let Some(inst) = base.as_inst() else {
            let global = self.as_global(base)?;
            return Some((Storage::Global(global), self.pool().dereferenceable_size(global)?));
        };
        let data = self.function[inst];
        if let Detail::Alloca { allocated, .. } = data.detail {
            let count = match self.function.operands(inst) {
                &[count] => self.as_int(count)?.to_u64()?,
                _ => 1,
            };
            return Some((Storage::Stack(inst), size_of(self, allocated)?.checked_mul(count)?));
        }
        let attrs = self.function.result_attrs(self.pool(), inst);
        if data.opcode == Opcode::Parameter && attrs.flags.contains(ValueFlags::BYVAL) {
            return Some((Storage::Argument(inst), size_of(self, attrs.pointee?)?));
        }
        // Even the result of an allocation of no bytes is no other object's address.
        (data.opcode.is_call() && attrs.flags.contains(ValueFlags::NOALIAS))
            .then_some((Storage::Heap(inst), attrs.dereferenceable.max(1).into()))
    }

    fn places_differ(&mut self, a: &Place, b: &Place) -> bool {
        if a.size == 0 || b.size == 0 || !self.never_overlap(a.storage, b.storage) {
            return false;
        }
        // Were the places equal, the objects would start this far apart, and so overlap.
        let (least, most) = self.distance_bounds(&a.offset.clone().minus(&b.offset));
        -i128::from(b.size) < least && most < i128::from(a.size)
    }

    fn never_overlap(&mut self, a: Storage, b: Storage) -> bool {
        use Storage::*;
        match (a, b) {
            _ if a == b => false,
            (Stack(a), Stack(b)) => self.coexist(a, b),
            (Global(a), Global(b)) => {
                self.folder.has_own_address(a) && self.folder.has_own_address(b)
            }
            // One may be freed before the other is made, and both may be null.
            (Heap(_), Heap(_)) => false,
            (Heap(call), other) | (other, Heap(call)) => {
                !self.null_is_valid(call.into()) && self.is_apart_from_heap(other)
            }
            _ => true,
        }
    }

    fn is_apart_from_heap(&self, storage: Storage) -> bool {
        match storage {
            // A dynamic `alloca` may be lowered to a call to the allocator.
            Storage::Stack(alloca) => self.function[alloca].block == Function::ENTRY,
            // The loader may allocate thread-local variables, and those of other libraries.
            Storage::Global(id) => {
                let global = self.pool().global(id);
                let own = GlobalFlags::HIDDEN | GlobalFlags::PROTECTED | GlobalFlags::UNNAMED_ADDR;
                (global.linkage.is_local() || global.flags.intersects(own))
                    && !global.flags.contains(GlobalFlags::THREAD_LOCAL)
            }
            Storage::Argument(_) => true,
            Storage::Heap(_) => false,
        }
    }

    /// Whether `allocation` is a new heap object whose address the program learns nothing of, but
    /// by comparing it with `guess`. The allocator is then free to avoid that one address.
    fn cannot_be_guessed(&mut self, allocation: Value, guess: Value) -> bool {
        let function = self.function;
        let is_from_global = |load: Op<'_>| {
            load.opcode == Opcode::Load && self.as_global(load.operands[0]).is_some()
        };
        let allocates = |call: InstId| {
            function.call_flags(self.pool(), call).contains(FunctionFlags::ALLOCATES)
        };
        self.def(guess).is_some_and(is_from_global)
            && allocation.as_inst().is_some_and(allocates)
            && self.is_non_zero(guess)
            // A function that is being built may yet get other uses.
            && self.flow().is_reachable(Function::ENTRY)
            && self.spend(function.len())
            && function.ids().all(|user| self.keeps_secret(user, allocation, guess))
    }

    /// Whether `user` reveals nothing of the address of `allocation`, but that it is not `guess`.
    fn keeps_secret(&mut self, user: InstId, allocation: Value, guess: Value) -> bool {
        let (data, uses) = (self.function[user], self.function.uses(user));
        let is_plain = matches!(data.detail, Detail::Access(access) if !access.volatile);
        uses.iter().enumerate().all(|(index, &operand)| match data.opcode {
            _ if self.object_of(operand) != allocation => true,
            Opcode::GetElementPtr | Opcode::BitCast => true,
            Opcode::Load => is_plain,
            Opcode::Store => is_plain && index == 1,
            Opcode::ICmp(predicate) if predicate.is_equality() && operand == allocation => {
                uses[1 - index] == guess || self.is_zero(uses[1 - index])
            }
            opcode => {
                opcode.is_call()
                    && self
                        .function
                        .arg_attrs(self.pool(), user, index)
                        .flags
                        .contains(ValueFlags::NOCAPTURE)
            }
        })
    }
}
