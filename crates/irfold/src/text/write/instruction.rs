//! Spells an instruction from the IR and from what that carries.

use super::Writer;
use crate::ir::{
    Atomic, BlockId, CarriedCall, Const, Detail, InstId, Local, Node, Op, Opcode, Tail, Type,
    TypeId, Update, Value,
};
use crate::text::{Printer, Text};

impl Writer<'_> {
    /// Any instruction, as valid IR: its own text if that still holds.
    pub(crate) fn instruction(self, inst: InstId, out: &mut Text) {
        let (origin, carried) = (self.function[inst].origin, self.function.carried(inst));
        let is_as_read = carried.is_none() && !origin.is_empty();
        let foreign = self.foreign.filter(|_| is_as_read).map(|file| file.carried(origin));
        let carried = carried.or(foreign.as_ref());
        if carried.is_none() && is_as_read {
            let mentions = self.spans.mentions_in(origin);
            return self.copy(origin, out, |cursor| self.patch_instruction(inst, mentions, cursor));
        }
        let plain = CarriedCall::default();
        let call = carried.and_then(|carried| carried.call.as_deref()).unwrap_or(&plain);
        Speller { writer: self, inst, op: self.function.op(inst), call, out }.instruction();
        for attachment in carried.iter().flat_map(|carried| &carried.attachments) {
            out.push(", ");
            out.metadata_name(&attachment.kind);
            out.push(" ");
            self.node(attachment.node, out);
        }
    }

    pub(crate) fn node(self, node: Node, out: &mut Text) {
        match node {
            Node::Numbered(number) => {
                out.push("!");
                out.number(number);
            }
            Node::Inline(span) if let Some(file) = self.foreign => file.inline_node(span, out),
            Node::Inline(span) => self.copy(span, out, |_| {}),
        }
    }
}

/// One instruction that is being spelled.
struct Speller<'a> {
    writer: Writer<'a>,
    inst: InstId,
    op: Op<'a>,
    call: &'a CarriedCall,
    out: &'a mut Text,
}

impl Speller<'_> {
    fn instruction(&mut self) {
        use Opcode::*;
        let (op, function) = (self.op, self.writer.function);
        if op.ty != TypeId::VOID {
            self.writer.local(Local::Inst(self.inst), self.out);
            self.out.push(" = ");
        }
        self.out.push(match self.call.tail {
            Tail::Unmarked => "",
            Tail::Tail => "tail ",
            Tail::MustTail => "musttail ",
            Tail::NoTail => "notail ",
        });
        self.printer().operator(op.opcode, op.flags);
        let blocks = function.blocks_of(self.inst);
        match op.opcode {
            Unreachable | Parameter => {}
            Ret if op.operands.is_empty() => self.out.push(" void"),
            Phi => self.incoming(blocks),
            Switch => self.switch(blocks),
            IndirectBr => {
                self.operands(" ");
                self.block_list(", [", blocks);
            }
            Alloca | Load | Store | Fence | CmpXchg | AtomicRmw => self.memory(),
            LandingPad => self.landing_pad(),
            CatchPad | CleanupPad | CatchSwitch | CatchRet | CleanupRet => self.funclet(blocks),
            opcode if opcode.is_call() => self.call(blocks),
            opcode if opcode.is_binary() || opcode.is_compare() => {
                self.typed_use(" ", 0);
                self.bare_use(", ", 1);
            }
            opcode if opcode.is_cast() || opcode == VaArg => {
                self.typed_use(" ", 0);
                self.ty(if opcode == VaArg { ", " } else { " to " }, op.ty);
            }
            _ => {
                op.source.inspect(|&source| self.ty(" ", source));
                self.operands(if op.source.is_some() { ", " } else { " " });
                for (slot, &block) in blocks.iter().enumerate() {
                    self.block(if slot + op.operands.len() == 0 { " " } else { ", " }, block);
                }
            }
        }
    }

    fn printer(&mut self) -> Printer<'_> {
        Printer::new(self.writer.pool, self.out)
    }

    fn word(&mut self, is_present: bool, word: &str) {
        if is_present {
            self.out.push(" ");
            self.out.push(word);
        }
    }

    fn ty(&mut self, before: &str, ty: TypeId) {
        self.out.push(before);
        self.printer().ty(ty);
    }

    fn used(&self, slot: usize) -> Value {
        self.writer.function.uses(self.inst)[slot]
    }

    fn type_of_use(&self, slot: usize) -> TypeId {
        self.writer.function.type_of(self.writer.pool, self.used(slot))
    }

    fn bare_use(&mut self, before: &str, slot: usize) {
        let (writer, value) = (self.writer, self.used(slot));
        self.out.push(before);
        match (value.as_const().map(|id| writer.pool.get(id)), self.call.uses.get(slot)) {
            (Some(Const::Opaque), Some(&span))
                if let Some(file) = writer.foreign
                    && !span.is_empty() =>
            {
                writer.foreign_operand(file.operand(span), self.out);
            }
            (Some(Const::Opaque), Some(&span)) => writer.copy(span, self.out, |cursor| {
                writer.patch_names(writer.spans.mentions_in(span), cursor);
            }),
            _ => writer.value(value, self.out),
        }
    }

    fn typed_use(&mut self, before: &str, slot: usize) {
        self.ty(before, self.type_of_use(slot));
        self.bare_use(" ", slot);
    }

    /// The uses in `slots`, with their types and with commas between.
    fn typed_uses(&mut self, before: &str, slots: std::ops::Range<usize>) {
        for slot in slots.clone() {
            let (before, opcode) =
                (if slot == slots.start { before } else { ", " }, self.op.opcode);
            let index = self.used(slot).as_const();
            match index.and_then(|id| self.printer().member_index(opcode, slot, id)) {
                Some(index) => self.out.show(format_args!("{before}{index}")),
                None => self.typed_use(before, slot),
            }
        }
    }

    fn operands(&mut self, before: &str) {
        self.typed_uses(before, 0..self.op.operands.len());
    }

    fn block(&mut self, before: &str, block: BlockId) {
        self.out.push(before);
        self.out.push("label ");
        self.writer.local(Local::Block(block), self.out);
    }

    fn block_list(&mut self, open: &str, blocks: &[BlockId]) {
        self.out.push(open);
        for (slot, &block) in blocks.iter().enumerate() {
            self.block(if slot == 0 { "" } else { ", " }, block);
        }
        self.out.push("]");
    }

    /// Goes on in the next line, as LLVM does for the long instructions.
    fn break_line(&mut self, indent: usize) {
        self.out.new_line();
        self.out.bytes.resize(self.out.bytes.len() + indent, b' ');
    }

    fn incoming(&mut self, blocks: &[BlockId]) {
        self.ty(" ", self.op.ty);
        for (slot, &block) in blocks.iter().enumerate() {
            self.bare_use(if slot == 0 { " [ " } else { ", [ " }, slot);
            self.out.push(", ");
            self.writer.local(Local::Block(block), self.out);
            self.out.push(" ]");
        }
    }

    fn switch(&mut self, blocks: &[BlockId]) {
        for (slot, &block) in blocks.iter().enumerate() {
            if slot > 0 {
                self.break_line(3);
            }
            self.typed_use(" ", slot);
            self.block(", ", block);
            self.word(slot == 0, "[");
        }
        self.break_line(2);
        self.out.push("]");
    }

    fn memory(&mut self) {
        let (op, function, pool) = (self.op, self.writer.function, self.writer.pool);
        let (access, atomic) = match function[self.inst].detail {
            Detail::Alloca { allocated, align, role } => {
                self.word(role.keyword().is_some(), role.keyword().unwrap_or_default());
                self.ty(" ", allocated);
                self.operands(", ");
                self.printer().alignment(align);
                if let Some(space) = pool.types.address_space(op.ty).filter(|space| space.0 != 0) {
                    self.out.show(format_args!(", addrspace({})", space.0));
                }
                return;
            }
            Detail::Access(access) => (access, function.atomic(self.inst)),
            _ => (Default::default(), function.atomic(self.inst)),
        };
        let update = atomic.map_or(Update::None, |atomic| atomic.update);
        self.word(atomic.is_some() && matches!(op.opcode, Opcode::Load | Opcode::Store), "atomic");
        self.word(matches!(update, Update::Exchange { weak: true, .. }), "weak");
        self.word(access.volatile, "volatile");
        if let Update::Modify { operation, elementwise } = update {
            self.word(elementwise, "elementwise");
            self.out.push(" ");
            self.out.push(pool.as_string(operation).unwrap_or_default());
        }
        if op.opcode == Opcode::Load {
            self.ty(" ", op.ty);
        }
        self.operands(if op.opcode == Opcode::Load { ", " } else { " " });
        atomic.inspect(|atomic| self.ordering(atomic));
        self.printer().alignment(access.align);
    }

    fn ordering(&mut self, atomic: &Atomic) {
        if let Some(scope) = atomic.scope.and_then(|scope| self.writer.pool.as_string(scope)) {
            self.out.push(" syncscope(");
            self.out.string(scope);
            self.out.push(")");
        }
        self.word(true, atomic.ordering.name());
        if let Update::Exchange { failure, .. } = atomic.update {
            self.word(true, failure.name());
        }
    }

    fn landing_pad(&mut self) {
        self.ty(" ", self.op.ty);
        if self.writer.function[self.inst].detail == Detail::Cleanup {
            self.break_line(10);
            self.out.push("cleanup");
        }
        for slot in 0..self.op.operands.len() {
            self.break_line(10);
            let is_filter =
                matches!(self.writer.pool.types.get(self.type_of_use(slot)), Type::Array { .. });
            self.typed_use(if is_filter { "filter " } else { "catch " }, slot);
        }
    }

    fn funclet(&mut self, blocks: &[BlockId]) {
        let (opcode, function) = (self.op.opcode, self.writer.function);
        let leaves = matches!(opcode, Opcode::CatchRet | Opcode::CleanupRet);
        self.bare_use(if leaves { " from " } else { " within " }, 0);
        let unwind = match opcode {
            Opcode::CatchRet => return self.block(" to ", blocks[0]),
            Opcode::CleanupRet => blocks,
            Opcode::CatchSwitch => {
                let (handlers, unwind) = blocks.split_at(function.handler_count(self.inst));
                self.block_list(" [", handlers);
                unwind
            }
            _ => {
                self.out.push(" [");
                self.typed_uses("", 1..self.op.operands.len());
                return self.out.push("]");
            }
        };
        match unwind.first() {
            Some(&block) => self.block(" unwind ", block),
            None => self.out.push(" unwind to caller"),
        }
    }

    fn call(&mut self, successors: &[BlockId]) {
        let (function, pool, interface) =
            (self.writer.function, self.writer.pool, &self.call.interface);
        let (Some(call), count) = (function.call(self.inst), self.op.operands.len()) else {
            return;
        };
        let callee = function.uses(self.inst).len() - 1;
        interface.convention.as_ref().inspect(|convention| self.word(true, convention));
        self.printer().attributes(&interface.result);
        let space = pool.types.address_space(self.type_of_use(callee)).unwrap_or_default();
        if space != pool.layout.program_space || space.0 != 0 {
            self.out.show(format_args!(" addrspace({})", space.0));
        }
        let is_variadic = |ty| pool.types.signature(ty).is_some_and(|signature| signature.variadic);
        self.ty(" ", if is_variadic(call.signature) { call.signature } else { self.op.ty });
        self.bare_use(" ", callee);
        self.out.push("(");
        for slot in 0..count {
            self.ty(if slot == 0 { "" } else { ", " }, self.type_of_use(slot));
            self.printer().attributes(interface.arguments.get(slot).map_or(&[], Vec::as_slice));
            self.bare_use(" ", slot);
        }
        if call.must_tail && is_variadic(pool.global(function.global()).value_type) {
            self.out.push(if count == 0 { "..." } else { ", ..." });
        }
        self.out.push(")");
        self.printer().attributes(&interface.function);
        self.bundles();
        if let [normal, others @ ..] = successors {
            self.break_line(10);
            self.block("to ", *normal);
            match self.op.opcode {
                Opcode::Invoke => self.block(" unwind ", others[0]),
                _ => self.block_list(" [", others),
            }
        }
    }

    fn bundles(&mut self) {
        let (mut slot, mut before) = (self.op.operands.len(), " [ ");
        for (tag, operands) in self.writer.function.bundles(self.inst) {
            self.out.push(std::mem::replace(&mut before, ", "));
            self.out.string(self.writer.pool.as_string(tag).unwrap_or_default());
            self.out.push("(");
            self.typed_uses("", slot..slot + operands.len());
            self.out.push(")");
            slot += operands.len();
        }
        self.word(before == ", ", "]");
    }
}
