//! Spells debug info.

use super::Text;
use crate::ir::{Dwarf, Expression, Operation};

impl Text {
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
