//! Finds the *private* stack slots: those whose address serves only to read and write them, at
//! constant offsets. Nothing outside the function can tell where they are, or that they exist.

use foldhash::{HashMap, HashSet};
use irfold::{Function, Instruction, Intrinsic, Opcode, TypeKind, Value};

use super::encoder::uses;
use super::types;

/// A longer `memcpy`, `memmove` or `memset` is an event, like any other call.
const MAX_TRANSFER: usize = 256;

/// The bytes that `instruction` writes, if it is a short `memcpy`, `memmove` or `memset`.
pub(super) fn transfer_length(instruction: Instruction<'_>) -> Option<u64> {
    use Intrinsic::{MemCpy, MemMove, MemSet};
    matches!(instruction.opcode(), Opcode::Intrinsic(MemCpy | MemMove | MemSet)).then_some(())?;
    let [_, _, length, volatile] = uses(instruction)[..] else { return None };
    let length = types::index(length).filter(|&length| length <= MAX_TRANSFER)?;
    (types::index(volatile)? == 0).then_some(length as u64)
}

/// Whether `instruction` is a load or a store that is neither volatile nor atomic.
pub(super) fn is_plain_access(instruction: Instruction<'_>) -> bool {
    matches!(instruction.opcode(), Opcode::Load | Opcode::Store)
        && !instruction.is_volatile()
        && !is_atomic(instruction)
}

pub(super) fn is_atomic(instruction: Instruction<'_>) -> bool {
    instruction.access().is_some_and(|access| access.ordering().is_some())
}

/// The slots that a marker brings to life, which so start out dead.
pub(super) fn unborn_slots(function: Function<'_>) -> HashSet<Instruction<'_>> {
    let is_start =
        |own: &Instruction<'_>| own.opcode() == Opcode::Intrinsic(Intrinsic::LifetimeStart);
    function.instructions().filter(is_start).filter_map(marked_slot).collect()
}

/// Up to LLVM 21, a marker may name its slot through a few casts.
fn marked_slot(marker: Instruction<'_>) -> Option<Instruction<'_>> {
    let pointers = std::iter::successors(marker.operands().last()?.as_instruction(), |cast| {
        let is_cast = matches!(cast.opcode(), Opcode::BitCast | Opcode::GetElementPtr);
        is_cast.then(|| cast.operands()[0].as_instruction())?
    });
    pointers.take(8).find(|pointer| pointer.opcode() == Opcode::Alloca)
}

pub(super) fn is_lifetime_marker(instruction: Instruction<'_>) -> bool {
    use Intrinsic::{LifetimeEnd, LifetimeStart};
    matches!(instruction.opcode(), Opcode::Intrinsic(LifetimeStart | LifetimeEnd))
}

pub(super) fn private_slots(function: Function<'_>) -> HashSet<Instruction<'_>> {
    let mut users = Users::default();
    for instruction in function.instructions() {
        for operand in uses(instruction).into_iter().chain(instruction.called_value()) {
            users.0.entry(operand).or_default().push(instruction);
        }
    }
    let slots = function.instructions().filter(|slot| slot.opcode() == Opcode::Alloca);
    slots.filter(|&slot| users.keep_private(slot)).collect()
}

#[derive(Default)]
struct Users<'m>(HashMap<Value<'m>, Vec<Instruction<'m>>>);

impl<'m> Users<'m> {
    fn of(&self, value: Value<'m>) -> &[Instruction<'m>] {
        self.0.get(&value).map_or(&[], Vec::as_slice)
    }

    fn keep_private(&self, slot: Instruction<'m>) -> bool {
        let (mut pending, mut seen) = (vec![slot], HashSet::default());
        while let Some(pointer) = pending.pop() {
            if !seen.insert(pointer) {
                continue;
            }
            for &user in self.of(pointer.into()) {
                let operands = user.operands();
                let is_scalar_pointer = matches!(user.ty().kind(), TypeKind::Pointer { .. });
                match user.opcode() {
                    Opcode::GetElementPtr | Opcode::BitCast
                        if is_scalar_pointer
                            && operands[1..].iter().all(|index| {
                                index.as_constant().is_some_and(|index| index.as_int().is_some())
                            }) =>
                    {
                        pending.push(user)
                    }
                    Opcode::Store if is_plain_access(user) && operands[0] == pointer.into() => {
                        let Some(loads) = self.loads_of_variable(operands[1], operands[0]) else {
                            return false;
                        };
                        pending.extend(loads);
                    }
                    _ if is_plain_access(user)
                        || is_lifetime_marker(user)
                        || transfer_length(user).is_some() => {}
                    _ => return false,
                }
            }
        }
        true
    }

    /// The loads of `place`, if it is a slot that is only loaded and stored with the type of `held`.
    fn loads_of_variable(&self, place: Value<'m>, held: Value<'m>) -> Option<Vec<Instruction<'m>>> {
        place.as_instruction().filter(|slot| slot.opcode() == Opcode::Alloca)?;
        let is_whole = |&user: &Instruction<'m>| match user.opcode() {
            Opcode::Load => is_plain_access(user) && user.ty() == held.ty(),
            Opcode::Store => {
                let stored = user.operands()[0];
                is_plain_access(user) && stored != place && stored.ty() == held.ty()
            }
            _ => is_lifetime_marker(user),
        };
        let users = self.of(place);
        let loads = users.iter().copied().filter(|user| user.opcode() == Opcode::Load);
        users.iter().all(is_whole).then(|| loads.collect())
    }
}
