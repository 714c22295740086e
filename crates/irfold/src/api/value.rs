//! Operands: constants, parameters and the results of instructions.

use std::fmt;

use super::{Constant, Function, Global, Instruction, Module, Type, handle};
use crate::ir::{self, InstId, Opcode, TypeId, Typed, ValueKind};

/// A constant, a parameter, or the result of an instruction.
#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) module: &'m Module,
    pub(super) raw: ir::Value,
    pub(super) ty: TypeId,
    /// The position of the body that defines it; none for a constant.
    pub(super) body: Option<usize>,
}

handle!(Value, |this| this.module, (this.raw, this.body));

impl<'m> Value<'m> {
    /// The value `raw` of the function that is at `position`, or is being built there.
    pub(super) fn new(
        module: &'m Module,
        position: usize,
        function: &ir::Function,
        raw: ir::Value,
    ) -> Self {
        match raw.kind() {
            ValueKind::Const(id) => Constant { module, id }.into(),
            ValueKind::Inst(id) => Self { module, raw, ty: function[id].ty, body: Some(position) },
        }
    }

    /// The function and the id of a local value, once the function is finished.
    pub(super) fn local(self) -> Option<(Function<'m>, InstId)> {
        Function::at(self.module, self.body?).zip(self.raw.as_inst())
    }

    pub(super) fn typed(&self) -> Typed {
        Typed { ty: self.ty, value: self.raw }
    }

    /// The value's type.
    pub fn ty(self) -> Type<'m> {
        Type { module: self.module, id: self.ty }
    }

    /// The constant, if it is one.
    pub fn as_constant(self) -> Option<Constant<'m>> {
        self.raw.as_const().map(|id| Constant { module: self.module, id })
    }

    /// The instruction that computes it, unless its function is still being built.
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        let (function, id) = self.local()?;
        (function.body.ir[id].opcode != Opcode::Parameter).then_some(Instruction { function, id })
    }

    /// The name of a parameter or an instruction, without `%`. An unnamed one has its number.
    pub fn name(self) -> Option<&'m str> {
        let (function, id) = self.local()?;
        function.body.inst_names[id].as_deref()
    }

    /// What is declared of a parameter, or of the result of a load or call.
    pub fn attributes(self) -> super::Attributes<'m> {
        let attrs = self
            .local()
            .map(|(function, id)| function.body.ir.result_attrs(&self.module.lock().pool, id));
        super::Attributes { module: self.module, attrs: attrs.unwrap_or_default() }
    }
}

impl<'m> From<Constant<'m>> for Value<'m> {
    fn from(constant: Constant<'m>) -> Self {
        Self { module: constant.module, raw: constant.id.into(), ty: constant.ty().id, body: None }
    }
}

/// Its address.
impl<'m> From<Global<'m>> for Value<'m> {
    fn from(global: Global<'m>) -> Self {
        global.address().into()
    }
}

/// Its result.
impl<'m> From<Instruction<'m>> for Value<'m> {
    fn from(instruction: Instruction<'m>) -> Self {
        instruction.function.value(instruction.id.into())
    }
}

/// As IR spells an operand, with its type: `i32 %x`.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_constant() {
            Some(constant) => constant.fmt(f),
            None => write!(f, "{} %{}", self.ty(), self.name().unwrap_or("?")),
        }
    }
}
