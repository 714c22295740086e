//! Completes a function that random calls have left incomplete, as a user would after a failed
//! `finish`. Otherwise few modules would reach the verifier.

use irfold::{Builder, Function, Misuse, Opcode};

pub fn mend(function: Function<'_>) -> Result<(), Misuse> {
    if function.verify().is_ok() {
        return Ok(());
    }
    for block in function.blocks().filter(|block| block.terminator().is_none()) {
        Builder::at_end(block)?.unreachable()?;
    }
    let mut builder = Builder::at_end(function.entry())?;
    for user in function.instructions() {
        if user.opcode() != Opcode::Phi {
            for (index, operand) in user.operands().into_iter().enumerate() {
                if !operand.dominates(user) {
                    user.set_operand(index, operand.ty().poison()?)?;
                }
            }
            if let Some(callee) = user.called_value().filter(|callee| !callee.dominates(user)) {
                user.set_called_value(callee.ty().poison()?)?;
            }
            continue;
        }
        let (incoming, sources) = (user.incoming(), user.block().predecessors());
        for &(_, from) in &incoming {
            builder.remove_incoming(user.into(), from.into())?;
        }
        for &from in &sources {
            let end = from.terminator().expect("every block is ended");
            let own = incoming.iter().find(|&&(value, own)| own == from && value.dominates(end));
            let value = own.map_or(user.ty().poison()?.into(), |own| own.0);
            builder.add_incoming(user.into(), value, from.into())?;
        }
        if sources.is_empty() {
            irfold::Value::from(user).replace_all_uses_with(user.ty().poison()?)?;
            user.erase()?;
        }
    }
    function.verify()
}
