//! Operands: constants, parameters and the results of instructions.

use std::fmt;

use super::{Constant, ConstantKind, Function, Global, Instruction, Misuse, Module, Type, handle};
use crate::analysis::Site;
use crate::ir::{self, InstId, Local, Opcode, TypeId, Typed};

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
    /// The function and the id of a parameter or an instruction.
    pub(super) fn local(self) -> Option<(Function<'m>, InstId)> {
        Some((Function { module: self.module, position: self.body? }, self.raw.as_inst()?))
    }

    pub(super) fn require_local(self) -> Result<(Function<'m>, InstId), Misuse> {
        self.local()
            .ok_or(Misuse::Mistyped { operand: 0, expected: "a parameter or an instruction" })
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

    /// The instruction that computes it.
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        let (function, id) = self.local()?;
        (function.peek().ir[id].opcode != Opcode::Parameter).then_some(function.instruction(id))
    }

    /// The name of a parameter or an instruction, without `%` or quotes. An unnamed one has its
    /// number, which an edit may change.
    pub fn name(self) -> Option<&'m str> {
        let (function, id) = self.local()?;
        Some(self.module.lend(function.local_name(Local::Inst(id), false)?))
    }

    /// What is declared of a parameter, or of the result of a load or call.
    pub fn attributes(self) -> super::Attributes<'m> {
        let attrs = self.local().map(|(function, id)| {
            let body = function.peek();
            body.ir.result_attrs(&self.module.read().pool, id)
        });
        super::Attributes { module: self.module, attrs: attrs.unwrap_or_default() }
    }

    /// The instructions that have it as an operand, as their callee or in a bundle, each once. For
    /// a global's address these are its [`users`](Global::users). Other constants list none.
    pub fn users(self) -> Vec<Instruction<'m>> {
        match (self.local(), self.as_constant().map(Constant::kind)) {
            (Some((function, id)), _) => {
                function.read().ir.users(id).map(|user| function.instruction(user)).collect()
            }
            (_, Some(ConstantKind::Global(global))) => global.users(),
            _ => Vec::new(),
        }
    }

    /// Whether it is defined on every path to `place`, so that a new instruction there may use it.
    /// In a block that no path reaches, every value of the function is.
    pub fn dominates(self, place: Instruction<'m>) -> bool {
        let body = place.function.peek();
        let is_live = |inst: InstId| !body.ir[inst].is_erased;
        place.function.has(self)
            && is_live(place.id)
            && self.raw.as_inst().is_none_or(is_live)
            && Site::Before(place.id).has(&body.ir, body.flow(), self.raw)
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
        let Instruction { function, id } = instruction;
        let ty = function.peek().ir[id].ty;
        Self { module: function.module, raw: id.into(), ty, body: Some(function.position) }
    }
}

/// As IR spells an operand, with its type: `i32 %x`.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(constant) = self.as_constant() {
            return constant.fmt(f);
        }
        let name =
            self.local().and_then(|(function, id)| function.local_name(Local::Inst(id), true));
        write!(f, "{} %{}", self.ty(), name.as_deref().unwrap_or("?"))
    }
}
