//! Which stack slots last for a whole call. Two that do not may share an address.

use irfold::{Instruction, Intrinsic, Opcode, Value};

/// A slot that takes more instructions than this to judge is taken not to last.
const MAX_VISITS: usize = 256;

/// Whether no lifetime marker and no `stackrestore` can end the life of `alloca`.
pub(super) fn lasts(alloca: Instruction<'_>) -> bool {
    let mut earlier = (alloca.block().function().entry().instructions().take(MAX_VISITS))
        .take_while(|earlier| earlier.opcode() != Opcode::Intrinsic(Intrinsic::StackSave));
    if !earlier.any(|earlier| earlier == alloca) {
        return false;
    }
    // Up to LLVM 21, a marker may name its slot through other pointers.
    let mut users = Value::from(alloca).users();
    for _ in 0..MAX_VISITS {
        let Some(user) = users.pop() else { return true };
        match user.opcode() {
            Opcode::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => return false,
            Opcode::BitCast
            | Opcode::AddrSpaceCast
            | Opcode::GetElementPtr
            | Opcode::Phi
            | Opcode::Select => users.extend(Value::from(user).users()),
            _ => {}
        }
    }
    false
}
