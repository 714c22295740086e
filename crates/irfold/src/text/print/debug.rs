//! Spells metadata.

use super::{Text, is_name_byte};
use crate::ir::{DebugIntrinsic, Dwarf, Expression, Operation, Pool};

impl Text {
    /// The kind of an attachment, such as `!dbg`.
    pub(crate) fn metadata_name(&mut self, name: &[u8]) {
        self.push("!");
        for (position, &byte) in name.iter().enumerate() {
            if is_name_byte(byte) && !(position == 0 && byte.is_ascii_digit()) {
                self.bytes.push(byte);
            } else {
                self.show(format_args!("\\{byte:02X}"));
            }
        }
    }

    /// Declares, at the end of a module, those of `called` that `pool` does not have.
    pub(crate) fn declare_missing(
        &mut self,
        pool: &Pool,
        called: impl IntoIterator<Item = DebugIntrinsic>,
    ) {
        for name in called.into_iter().map(DebugIntrinsic::name) {
            if pool.globals().iter().all(|(_, global)| *global.name != *name.as_bytes()) {
                self.show(format_args!("declare void @{name}(metadata, metadata, metadata)"));
                self.new_line();
            }
        }
    }

    pub(crate) fn debug_expression(&mut self, expression: &Expression) {
        self.push("!DIExpression(");
        for (position, operation) in expression.0.iter().enumerate() {
            self.push(if position == 0 { "DW_OP_" } else { ", DW_OP_" });
            self.push(operation.0.name());
            for (position, &argument) in operation.arguments().iter().enumerate() {
                match (operation.0, position, argument) {
                    (Dwarf::Convert, 1, Operation::SIGNED) => self.push(", DW_ATE_signed"),
                    (Dwarf::Convert, 1, Operation::UNSIGNED) => self.push(", DW_ATE_unsigned"),
                    _ => self.show(format_args!(", {argument}")),
                }
            }
        }
        self.push(")");
    }
}
