//! Folds and facts that hold whatever becomes of the rest of a function.
//!
//! A function that is being built has no final control flow, and one that is being edited would
//! have to be analysed again after each step. So the questions go to a sketch of it: a function of
//! its own, with copies of just the instructions that compute the operands. A phi is an unknown
//! value there, since no fold may rest on only some of its incoming values.

use hashbrown::HashMap;

use super::editing::Editing;
use super::module::State;
use crate::fold::CallSite;
use crate::ir::{self, Access, BlockId, Call, Detail, Id, InstId, Op, Opcode, Pool, Run, Value};
use crate::simplify::{Answers, Oracle};

/// How far back from an operand instructions are copied, as in LLVM's value tracking. What is
/// copied stays, so the facts about a chain that is built step by step travel any distance.
const DEPTH: u32 = 6;

pub(super) struct Sketch {
    function: ir::Function,
    oracle: Oracle,
    /// The block for copies from any but the entry block.
    elsewhere: BlockId,
    copies: HashMap<InstId, InstId>,
    /// What each value of the sketch is a copy of.
    originals: Vec<InstId>,
    /// The rewrites of the body, and the generation of the module, that it was drawn from.
    drawn_at: (u64, u64),
}

impl Sketch {
    pub(super) fn new(editing: &Editing<'_>) -> Self {
        let real = &editing.body.ir;
        let mut function = ir::Function::new(&editing.state.pool, real.global());
        let elsewhere = function.new_block();
        function.append_block(elsewhere);
        function.has_loose_floats = real.has_loose_floats;
        Self {
            oracle: Oracle::without_flow(&function),
            function,
            elsewhere,
            copies: real.params().map(|param| (param, param)).collect(),
            originals: real.params().collect(),
            drawn_at: (editing.body.rewrites, editing.state.generation),
        }
    }

    /// Puts `question` about the copies of `values`.
    pub(super) fn ask<T>(
        &mut self,
        editing: &mut Editing<'_>,
        values: &[Value],
        question: impl FnOnce(&mut Answers<'_>, &[Value]) -> T,
    ) -> T {
        if self.drawn_at != (editing.body.rewrites, editing.state.generation) {
            *self = Self::new(editing);
        }
        let (real, State { pool, caches, .. }) = (&editing.body.ir, &mut *editing.state);
        let values: Vec<_> =
            values.iter().map(|&value| self.copy(real, pool, value, DEPTH)).collect();
        let folder = caches.folder(editing.function.module, pool, real);
        question(&mut self.oracle.anywhere(folder, &self.function), &values)
    }

    /// A constant or an existing value that can stand for `op`, which then has no effect. A load
    /// must be neither volatile nor ordered. `call` is what a call is known to call.
    pub(super) fn fold(
        &mut self,
        editing: &mut Editing<'_>,
        op: Op<'_>,
        call: Option<CallSite>,
    ) -> Option<Value> {
        if !editing.body.ir.understands(&editing.state.pool, op) {
            return None;
        }
        let answer = self.ask(editing, op.operands, |answers, operands| {
            let answer = match op.opcode {
                Opcode::Load => answers.folder().load(op.ty, operands[0].as_const()?)?.into(),
                Opcode::Intrinsic(intrinsic) if intrinsic.is_pure() => {
                    answers.operation(op.on(operands))?
                }
                opcode if opcode.is_call() => {
                    let constants: Option<Vec<_>> =
                        operands.iter().map(|value| value.as_const()).collect();
                    let (folder, site, constants) = (answers.folder(), call?, constants?);
                    let value = folder.call(site, op.on(&constants))?;
                    folder.call_is_noop(site, op.on(&constants)).then_some(value)?.into()
                }
                _ => answers.operation(op.on(operands))?,
            };
            Value::as_const(answer).is_none_or(|id| answers.is_cheap_to_write(id)).then_some(answer)
        })?;
        Some(answer.as_inst().map_or(answer, |copy| self.originals[copy.index()].into()))
    }

    fn copy(&mut self, real: &ir::Function, pool: &Pool, value: Value, depth: u32) -> Value {
        let Some(inst) = value.as_inst() else { return value };
        if let Some(&copy) = self.copies.get(&inst) {
            return copy.into();
        }
        let op = real.op(inst);
        let block =
            if real[inst].block == ir::Function::ENTRY { real[inst].block } else { self.elsewhere };
        let copy =
            match self.detail(real, pool, inst).filter(|_| depth > 0 && real.understands(pool, op))
            {
                Some(detail) => {
                    let uses = real.uses(inst).iter();
                    let uses: Vec<_> =
                        uses.map(|&used| self.copy(real, pool, used, depth - 1)).collect();
                    let (operands, hidden) = uses.split_at(op.operands.len());
                    self.function.push(block, op.on(operands), hidden, detail)
                }
                // No fold looks inside a `va_arg`.
                None => {
                    self.function.push(block, Op::new(Opcode::VaArg, op.ty, &[]), &[], Detail::None)
                }
            };
        self.copies.insert(inst, copy);
        self.originals.push(inst);
        copy.into()
    }

    /// `None` if nothing is to be known of `inst`.
    fn detail(&mut self, real: &ir::Function, pool: &Pool, inst: InstId) -> Option<Detail> {
        match (real[inst].opcode, real[inst].detail) {
            (Opcode::Load, Detail::Access(access)) => {
                let attrs = access
                    .attrs
                    .map(|_| self.function.add_load_attrs(real.result_attrs(pool, inst)));
                Some(Detail::Access(Access { atomic: None, attrs, ..access }))
            }
            (Opcode::Call | Opcode::Intrinsic(_), _) if real.bundles(inst).next().is_none() => {
                let call = Call {
                    arg_attrs: Run::default(),
                    bundles: Run::default(),
                    successors: Run::default(),
                    ..*real.call(inst)?
                };
                Some(Detail::Call(self.function.add_call(call)))
            }
            (opcode, detail) => {
                (opcode == Opcode::Alloca || is_operation(opcode)).then_some(detail)
            }
        }
    }
}

/// Whether `opcode` computes a value from its operands alone, and is no call.
pub(super) fn is_operation(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_binary()
        || opcode.is_cast()
        || opcode.is_compare()
        || matches!(opcode, FNeg | Select | Freeze | GetElementPtr | ExtractValue | InsertValue)
        || matches!(opcode, ExtractElement | InsertElement | ShuffleVector)
}
