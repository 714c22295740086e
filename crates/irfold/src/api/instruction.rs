//! Instructions.

use std::fmt;

use super::{Attributes, Block, Function, Global, Type, Value, handle};
use crate::ir::{self, Detail, Flags, InstId, Opcode, Pool, Untouched};
use crate::text::Text;

/// An instruction of a [`Function`]. It converts into the [`Value`] that it computes.
///
/// Once it is erased, questions about it tell how it last was, and edits fail.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(super) function: Function<'m>,
    pub(super) id: InstId,
}

handle!(Instruction, |this| this.function.module, (this.function.position, this.id));

impl<'m> Instruction<'m> {
    fn data(self) -> ir::Inst {
        self.function.peek().ir[self.id]
    }

    fn ask<T>(self, question: impl FnOnce(&ir::Function, &Pool) -> T) -> T {
        let body = self.function.peek();
        question(&body.ir, &self.function.module.read().pool)
    }

    /// What it does.
    pub fn opcode(self) -> Opcode {
        self.data().opcode
    }

    /// Its flags, such as `nsw` or `nnan`.
    pub fn flags(self) -> Flags {
        self.data().flags
    }

    /// The type of its result.
    pub fn ty(self) -> Type<'m> {
        Value::from(self).ty()
    }

    /// The block that holds it.
    pub fn block(self) -> Block<'m> {
        self.function.block(self.data().block)
    }

    /// Whether an edit or a pass has removed it from its function.
    pub fn is_erased(self) -> bool {
        self.data().is_erased
    }

    /// The values that it works on, in the order of the text.
    ///
    /// A call has its arguments alone. `extractvalue` and `insertvalue` end with their indices, as
    /// unsigned `i32` constants. A `switch` has its value and then its cases. Blocks are not
    /// operands: see [`Self::incoming`] and [`Block::successors`].
    pub fn operands(self) -> Vec<Value<'m>> {
        let function = &self.function.read().ir;
        self.function.values(function, function.operands(self.id))
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Value<'m>, Block<'m>)> {
        let function = &self.function.read().ir;
        let blocks = function.blocks_of(self.id).iter().map(|&id| self.function.block(id));
        let blocks = blocks.filter(|_| function[self.id].opcode == Opcode::Phi);
        self.function.values(function, function.operands(self.id)).into_iter().zip(blocks).collect()
    }

    /// A GEP's source element type, or the type that an `alloca` allocates.
    pub fn source_type(self) -> Option<Type<'m>> {
        let id = self.function.peek().ir.op(self.id).source?;
        Some(Type { module: self.function.module, id })
    }

    /// The `align` of a memory access or an `alloca`, in bytes.
    pub fn align(self) -> Option<u64> {
        match self.data().detail {
            Detail::Access(ir::Access { align, .. }) | Detail::Alloca { align, .. } => {
                align.map(ir::Align::bytes)
            }
            _ => None,
        }
    }

    /// Whether it is a volatile memory access.
    pub fn is_volatile(self) -> bool {
        matches!(self.data().detail, Detail::Access(access) if access.volatile)
    }

    /// Whether it is an atomic memory access, stronger than `unordered`.
    pub fn is_ordered(self) -> bool {
        matches!(self.data().detail, Detail::Access(access) if access.ordered)
    }

    /// Whether control surely passes on to the next instruction, undefined behaviour aside.
    pub fn always_continues(self) -> bool {
        self.ask(|function, pool| function.always_continues(pool, self.id))
    }

    /// Whether it is a call whose attributes, or whose callee's, say that it writes no memory.
    pub fn is_read_only_call(self) -> bool {
        self.ask(|function, pool| function.untouched(pool, self.id).contains(Untouched::WRITES))
    }

    /// What a call calls: a function's address, or any other pointer.
    pub fn called_value(self) -> Option<Value<'m>> {
        self.ask(|function, pool| {
            let callee = function.call(self.id).and(function.uses(self.id).last())?;
            Some(self.function.value(function, pool, *callee))
        })
    }

    /// The function that a call names, if it calls it with its own type.
    pub fn callee(self) -> Option<Global<'m>> {
        let id = self.ask(|function, pool| function.named_callee(pool, self.id))?;
        Some(Global { module: self.function.module, id })
    }

    /// What a call and its callee declare of argument `index`.
    pub fn argument_attributes(self, index: usize) -> Attributes<'m> {
        let attrs = self.ask(|function, pool| function.arg_attrs(pool, self.id, index));
        Attributes { module: self.function.module, attrs }
    }

    /// A call's operand bundles.
    pub fn bundles(self) -> Vec<Bundle<'m>> {
        self.ask(|function, pool| {
            let value = |&raw: &ir::Value| self.function.value(function, pool, raw);
            let bundle = |(tag, operands): (_, &[_])| Bundle {
                tag: String::from_utf8_lossy(pool.as_string(tag).unwrap_or_default()).into_owned(),
                operands: operands.iter().map(value).collect(),
            };
            function.bundles(self.id).map(bundle).collect()
        })
    }
}

/// As the module's text would have it now. One that is erased is `<erased>`.
impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (body, module, mut text) =
            (self.function.read(), self.function.module, Text::default());
        if body.ir[self.id].is_erased {
            text.push("<erased>");
        } else {
            body.writer(&*module.format, &module.read().pool).instruction(self.id, &mut text);
        }
        drop(body);
        f.write_str(&text.into_string())
    }
}

/// An operand bundle of a call, such as `"align"(ptr %p, i64 8)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle<'m> {
    tag: String,
    operands: Vec<Value<'m>>,
}

impl<'m> Bundle<'m> {
    /// The tag, without quotes.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The operands.
    pub fn operands(&self) -> &[Value<'m>] {
        &self.operands
    }
}
