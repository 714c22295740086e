//! Instructions.

use std::fmt;

use super::{Attributes, Block, Function, Global, Type, Value, handle};
use crate::ir::{self, Const, Detail, Flags, InstId, Opcode, Untouched};
use crate::text::{SourceLocation, Text};

/// An instruction of a [`Function`]. It converts into the [`Value`] that it computes.
#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(super) function: Function<'m>,
    pub(super) id: InstId,
}

handle!(Instruction, |this| this.function.module, (this.function.position, this.id));

impl<'m> Instruction<'m> {
    fn ir(self) -> &'m ir::Function {
        &self.function.body.ir
    }

    fn values(self, raw: &[ir::Value]) -> Vec<Value<'m>> {
        raw.iter().map(|&raw| self.function.value(raw)).collect()
    }

    /// What it does.
    pub fn opcode(self) -> Opcode {
        self.ir()[self.id].opcode
    }

    /// Its flags, such as `nsw` or `nnan`.
    pub fn flags(self) -> Flags {
        self.ir()[self.id].flags
    }

    /// The type of its result.
    pub fn ty(self) -> Type<'m> {
        Value::from(self).ty()
    }

    /// The block that holds it.
    pub fn block(self) -> Block<'m> {
        Block { function: self.function, id: self.ir()[self.id].block }
    }

    /// The values that it works on, in the order of the text.
    ///
    /// A call has its arguments alone. `extractvalue` and `insertvalue` end with their indices, as
    /// unsigned `i32` constants. A `switch` has its value and then its cases. Blocks are not
    /// operands: see [`Self::incoming`] and [`Block::successors`].
    pub fn operands(self) -> Vec<Value<'m>> {
        self.values(self.ir().operands(self.id))
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Value<'m>, Block<'m>)> {
        let blocks = self.ir().blocks_of(self.id).iter().filter(|_| self.opcode() == Opcode::Phi);
        self.operands()
            .into_iter()
            .zip(blocks.map(|&id| Block { function: self.function, id }))
            .collect()
    }

    /// A GEP's source element type, or the type that an `alloca` allocates.
    pub fn source_type(self) -> Option<Type<'m>> {
        self.ir().op(self.id).source.map(|id| Type { module: self.function.module, id })
    }

    /// The `align` of a memory access or an `alloca`, in bytes.
    pub fn align(self) -> Option<u64> {
        match self.ir()[self.id].detail {
            Detail::Access(ir::Access { align, .. }) | Detail::Alloca { align, .. } => {
                align.map(ir::Align::bytes)
            }
            _ => None,
        }
    }

    /// Whether it is a volatile memory access.
    pub fn is_volatile(self) -> bool {
        matches!(self.ir()[self.id].detail, Detail::Access(access) if access.volatile)
    }

    /// Whether it is an atomic memory access, stronger than `unordered`.
    pub fn is_ordered(self) -> bool {
        matches!(self.ir()[self.id].detail, Detail::Access(access) if access.ordered)
    }

    /// Whether control surely passes on to the next instruction, undefined behaviour aside.
    pub fn always_continues(self) -> bool {
        self.ir().always_continues(&self.function.module.lock().pool, self.id)
    }

    /// Whether it is a call whose attributes, or whose callee's, say that it writes no memory.
    pub fn is_read_only_call(self) -> bool {
        self.ir().untouched(&self.function.module.lock().pool, self.id).contains(Untouched::WRITES)
    }

    /// What a call calls: a function's address, or any other pointer.
    pub fn called_value(self) -> Option<Value<'m>> {
        self.ir()
            .call(self.id)
            .and(self.ir().uses(self.id).last())
            .map(|&raw| self.function.value(raw))
    }

    /// The function that a call names, if it calls it with its own type.
    pub fn callee(self) -> Option<Global<'m>> {
        let module = self.function.module;
        self.ir().named_callee(&module.lock().pool, self.id).map(|id| Global { module, id })
    }

    /// What a call and its callee declare of argument `index`.
    pub fn argument_attributes(self, index: usize) -> Attributes<'m> {
        let module = self.function.module;
        Attributes { module, attrs: self.ir().arg_attrs(&module.lock().pool, self.id, index) }
    }

    /// A call's operand bundles.
    pub fn bundles(self) -> Vec<Bundle<'m>> {
        let tag = |id| match self.function.module.lock().pool.get(id) {
            Const::String(text) => String::from_utf8_lossy(text).into_owned(),
            _ => String::new(),
        };
        let bundles = self.ir().bundles(self.id);
        bundles
            .map(|(id, operands)| Bundle { tag: tag(id), operands: self.values(operands) })
            .collect()
    }

    /// Where in the program's source it came from, if it has debug info.
    pub fn source_location(self) -> Option<SourceLocation> {
        SourceLocation::of(self.function.module.index(), self.ir()[self.id].origin)
    }
}

/// As the text has it, or as it is printed if it was built.
impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Function { module, body, .. } = self.function;
        let mut text = Text::default();
        body.writer(&module.lock().pool, module.index()).instruction(self.id, &mut text);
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
