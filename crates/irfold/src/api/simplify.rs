//! Simplifies in place: a module, a function, or what follows from one replaced value.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::editing::Editing;
use super::module::State;
use super::sketch::{Sketch, is_operation};
use super::{Function, Misuse, Module, Value};
use crate::fold::CallSite;
use crate::ir::{self, Detail, InstId, Opcode};
use crate::simplify::Settings;
use crate::{Options, RunError};

impl Module {
    /// Runs the passes of `options` on each function, as [`Options::run`] does on text, and gives
    /// the number of changes. The options that concern reading, writing, threads and reports do
    /// not apply.
    ///
    /// ```
    /// use irfold::{Module, Options};
    ///
    /// let module = Module::parse("define i8 @f(i8 %x) { %y = sub i8 %x, %x  ret i8 %y }")?;
    /// assert_eq!(module.simplify(&Options::new())?, 1);
    /// assert_eq!(module.to_string(), "define i8 @f(i8 %x) { ret i8 0 }");
    /// # Ok::<(), irfold::RunError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `options` disables a rule that does not exist, or a function is not
    /// [complete](Function::verify). Nothing was changed.
    pub fn simplify(&self, options: &Options) -> Result<usize, RunError> {
        let mut settings = options.settings()?;
        self.functions().try_for_each(Function::verify)?;
        let changes = self.functions().map(|function| function.run(options, &mut settings));
        Ok(changes.sum::<Result<_, _>>()?)
    }
}

impl Function<'_> {
    /// As [`Module::simplify`], for this function alone. Handles to what stays remain valid.
    ///
    /// # Errors
    ///
    /// As for [`Module::simplify`].
    pub fn simplify(self, options: &Options) -> Result<usize, RunError> {
        Ok(self.run(options, &mut options.settings()?)?)
    }

    fn run(self, options: &Options, settings: &mut Settings) -> Result<usize, Misuse> {
        let mut editing = self.edit();
        editing.complete()?;
        if !options.simplifies(self.name()) {
            return Ok(0);
        }
        let (function, State { pool, caches, .. }) = (&mut editing.body.ir, &mut *editing.state);
        let source = self.module.source();
        let changes =
            caches.pipeline.run(function, pool, source, options.passes, settings).changes.len();
        settings.fuel = settings.fuel.map(|fuel| fuel.saturating_sub(changes as u64));
        let was_edited = editing.body.is_edited;
        editing.rewrite(|_| {});
        editing.body.is_edited = was_edited;
        editing.forget_graph();
        editing.body.taken_names = None;
        Ok(changes)
    }
}

impl<'m> Value<'m> {
    /// Replaces all uses by `new`, simplifies the users, and so on while that finds more: LLVM's
    /// `replaceAndRecursivelySimplify`. Each instruction that it replaces is erased, this one too
    /// unless it has an effect. Gives the number of users that were simplified.
    ///
    /// It costs time only where something changes. So it does not know what branches and assumes
    /// say, and leaves operands that become unused: [`Function::simplify`] does the rest.
    ///
    /// ```
    /// let module = irfold::Module::parse(
    ///     "define i8 @f(i8 %x, i8 %y) { %a = mul i8 %x, %y  %b = or i8 %a, %x  ret i8 %b }",
    /// )?;
    /// let y = module.function("f").unwrap().params()[1];
    /// assert_eq!(y.replace_and_simplify(y.ty().int(0)?)?, 2);
    /// assert_eq!(module.to_string(), "define i8 @f(i8 %x, i8 %y) { ret i8 %x }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::replace_all_uses_with`], or the function is not [complete](Function::verify).
    pub fn replace_and_simplify(self, new: impl Into<Value<'m>>) -> Result<usize, Misuse> {
        let (function, old) = self.require_local()?;
        let new = function.operand(new.into(), 0)?;
        let (mut editing, mut worklist) = (function.edit(), Worklist::default());
        editing.complete()?;
        worklist.replace(&mut editing, old, new)?;
        if new != old.into() && editing.has_no_effect(old) {
            editing.erase(old);
        }
        let mut simplified = 0;
        while let Some(inst) = worklist.pop() {
            if let Some(simpler) = editing.simpler(inst)
                && worklist.replace(&mut editing, inst, simpler).is_ok()
            {
                editing.erase(inst);
                simplified += 1;
            }
        }
        Ok(simplified)
    }
}

/// The instructions that have a new operand, each once.
#[derive(Default)]
struct Worklist {
    order: VecDeque<InstId>,
    members: HashSet<InstId>,
}

impl Worklist {
    fn replace(
        &mut self,
        editing: &mut Editing<'_>,
        old: InstId,
        new: ir::Value,
    ) -> Result<(), Misuse> {
        let users: Vec<_> = editing.body.ir.users(old).collect();
        editing.replace_all_uses(old, new)?;
        self.order.extend(users.into_iter().filter(|&user| self.members.insert(user)));
        Ok(())
    }

    fn pop(&mut self) -> Option<InstId> {
        self.order.pop_front().inspect(|inst| _ = self.members.remove(inst))
    }
}

impl Editing<'_> {
    /// Whether `inst` computes its result and does nothing else.
    fn has_no_effect(&self, inst: InstId) -> bool {
        let function = &self.body.ir;
        match (function[inst].opcode, function[inst].detail) {
            (Opcode::Load, Detail::Access(access)) => !access.volatile && !access.ordered,
            (Opcode::Intrinsic(intrinsic), _) => intrinsic.is_pure() && self.is_plain_call(inst),
            (opcode, _) => opcode == Opcode::Phi || is_operation(opcode),
        }
    }

    fn is_plain_call(&self, inst: InstId) -> bool {
        let function = &self.body.ir;
        function.call(inst).is_some_and(|call| !call.must_tail)
            && function.bundles(inst).next().is_none()
    }

    /// Another value that can stand for `inst`, which can then go.
    fn simpler(&mut self, inst: InstId) -> Option<ir::Value> {
        let function = &self.body.ir;
        let (op, operands) = (function.op(inst), function.operands(inst).to_vec());
        let is_call = op.opcode == Opcode::Call && self.is_plain_call(inst);
        if function[inst].is_erased
            || op.ty == ir::TypeId::VOID
            || !is_call && !self.has_no_effect(inst)
        {
            return None;
        }
        if op.opcode == Opcode::Phi {
            let mut others = operands.into_iter().filter(|&value| value != inst.into());
            return others.next().filter(|&first| others.all(|other| other == first));
        }
        let callee = function.callee(&self.state.pool, inst).zip(function.call(inst));
        let call = callee.map(|(callee, call)| CallSite { callee, attrs: call.attrs });
        let op = op.on(&operands);
        Sketch::new(self).fold(self, op, call).filter(|&simpler| simpler != inst.into())
    }
}
