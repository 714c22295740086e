//! Spells instructions and function bodies that have no text of their own.

use super::{Printer, Text};
use crate::ir::{
    Align, BlockId, Detail, Function, InstId, Opcode, Table, TypeId, Value, ValueKind,
};

#[derive(Clone, Copy, Debug)]
enum Label<'a> {
    Name(&'a [u8]),
    Number(u32),
}

/// What a function's values and blocks are called.
#[derive(Debug)]
pub(crate) struct LocalNames<'a> {
    insts: Table<InstId, Label<'a>>,
    blocks: Table<BlockId, Label<'a>>,
}

impl<'a> LocalNames<'a> {
    /// Numbers whatever has no name. The names have no sigil or quotes, and must all differ.
    pub(crate) fn new(
        function: &Function,
        inst_name: impl Fn(InstId) -> Option<&'a [u8]>,
        block_name: impl Fn(BlockId) -> Option<&'a [u8]>,
    ) -> Self {
        let mut names = Self { insts: Table::default(), blocks: Table::default() };
        names.insts.reset(function.len(), Label::Number(0));
        let mut count = 0;
        let mut label = |name: Option<&'a [u8]>| {
            count += u32::from(name.is_none());
            name.map_or_else(|| Label::Number(count - 1), Label::Name)
        };
        for param in function.params() {
            names.insts[param] = label(inst_name(param));
        }
        for block in function.blocks() {
            names.blocks.push(label(block_name(block)));
            for inst in function.insts(block).filter(|&inst| function[inst].ty != TypeId::VOID) {
                names.insts[inst] = label(inst_name(inst));
            }
        }
        names
    }
}

impl Text {
    fn label(&mut self, sigil: &str, label: Label<'_>) {
        self.push(sigil);
        match label {
            Label::Name(name) => self.name(name),
            Label::Number(number) => self.number(number),
        }
    }
}

/// A function and its names.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub(crate) function: &'a Function,
    pub(crate) names: &'a LocalNames<'a>,
}

impl Printer<'_> {
    /// From `{` to `}`.
    pub(super) fn body(&mut self, body: Body<'_>) {
        self.out.push("{");
        for block in body.function.blocks() {
            let label = body.names.blocks[block];
            self.out.push("\n");
            if block != Function::ENTRY || matches!(label, Label::Name(_)) {
                self.out.label("", label);
                self.out.push(":\n");
            }
            for inst in body.function.insts(block) {
                self.out.push("  ");
                self.instruction(body, inst);
                self.out.push("\n");
            }
        }
        self.out.push("}");
    }

    pub(crate) fn value(&mut self, body: Body<'_>, value: Value) {
        match value.kind() {
            ValueKind::Const(id) => self.constant(id),
            ValueKind::Inst(inst) => self.out.label("%", body.names.insts[inst]),
        }
    }

    pub(crate) fn typed_value(&mut self, body: Body<'_>, value: Value) {
        self.ty(body.function.type_of(self.pool, value));
        self.out.push(" ");
        self.value(body, value);
    }

    /// The IR does not hold all of an atomic or exception-handling instruction, nor a call's
    /// attributes and bundles. For those this is a description, not valid IR.
    pub(crate) fn instruction(&mut self, body: Body<'_>, inst: InstId) {
        let (op, detail) = (body.function.op(inst), body.function[inst].detail);
        if op.ty != TypeId::VOID {
            self.value(body, inst.into());
            self.out.push(" = ");
        }
        self.operator(op.opcode, op.flags);
        if matches!(detail, Detail::Access(access) if access.volatile) {
            self.out.push(" volatile");
        }
        if matches!(op.opcode, Opcode::Unreachable | Opcode::Parameter) {
            return;
        }
        self.out.push(" ");
        let blocks = body.function.blocks_of(inst);
        match (op.opcode, op.operands) {
            (Opcode::Ret, []) => self.ty(TypeId::VOID),
            (Opcode::Phi, values) => self.incoming(body, op.ty, values, blocks),
            (Opcode::Switch, [value, cases @ ..]) => self.switch(body, *value, cases, blocks),
            (opcode, _) if opcode.is_call() => self.call(body, inst),
            (opcode, &[left, right]) if opcode.is_binary() || opcode.is_compare() => {
                self.typed_value(body, left);
                self.out.push(", ");
                self.value(body, right);
            }
            (opcode, &[value]) if opcode.is_cast() => {
                self.typed_value(body, value);
                self.out.push(" to ");
                self.ty(op.ty);
            }
            _ => self.operands(body, inst),
        }
        match detail {
            Detail::Access(access) => self.alignment(access.align),
            Detail::Alloca { align, .. } => self.alignment(align),
            _ => {}
        }
    }

    /// The common form: a type if one is needed, the operands, and the successors.
    fn operands(&mut self, body: Body<'_>, inst: InstId) {
        let op = body.function.op(inst);
        let mut separator = "";
        if let Some(ty) = op.source.or((op.opcode == Opcode::Load).then_some(op.ty)) {
            self.ty(ty);
            separator = ", ";
        }
        for (position, &value) in op.operands.iter().enumerate() {
            self.out.push(std::mem::replace(&mut separator, ", "));
            match value.as_const().and_then(|id| self.member_index(op.opcode, position, id)) {
                Some(index) => self.out.show(index),
                None => self.typed_value(body, value),
            }
        }
        for &block in body.function.blocks_of(inst) {
            self.out.push(std::mem::replace(&mut separator, ", "));
            self.out.label("label %", body.names.blocks[block]);
        }
    }

    fn incoming(&mut self, body: Body<'_>, ty: TypeId, values: &[Value], blocks: &[BlockId]) {
        self.ty(ty);
        self.out.push(" ");
        self.list(values.iter().zip(blocks), |printer, (&value, &block)| {
            printer.out.push("[ ");
            printer.value(body, value);
            printer.out.label(", %", body.names.blocks[block]);
            printer.out.push(" ]");
        });
    }

    fn switch(&mut self, body: Body<'_>, value: Value, cases: &[Value], blocks: &[BlockId]) {
        let Some((&default, blocks)) = blocks.split_first() else { return };
        self.typed_value(body, value);
        self.out.label(", label %", body.names.blocks[default]);
        self.out.push(" [");
        for (&case, &block) in cases.iter().zip(blocks) {
            self.out.push("\n    ");
            self.typed_value(body, case);
            self.out.label(", label %", body.names.blocks[block]);
        }
        self.out.push("\n  ]");
    }

    fn call(&mut self, body: Body<'_>, inst: InstId) {
        let function = body.function;
        let (Some(call), Some(&callee)) = (function.call(inst), function.uses(inst).last()) else {
            return;
        };
        let variadic = self.pool.types.signature(call.signature).is_some_and(|ty| ty.variadic);
        self.ty(if variadic { call.signature } else { function[inst].ty });
        self.out.push(" ");
        self.value(body, callee);
        self.parameters(function.operands(inst).iter(), false, |printer, &argument| {
            printer.typed_value(body, argument);
        });
    }

    pub(super) fn alignment(&mut self, align: Option<Align>) {
        if let Some(align) = align {
            self.out.show(format_args!(", align {}", align.bytes()));
        }
    }
}
