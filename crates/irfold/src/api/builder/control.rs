//! Terminators and phis.

use hashbrown::HashSet;

use super::place::Point;
use super::{Builder, Label};
use crate::api::edit::EDGES_WITH_TOKENS;
use crate::api::editing::Editing;
use crate::api::rules::pad_of;
use crate::api::{Constant, Misuse, Type, TypeKind, Value};
use crate::ir::{self, BlockId, InstId, Op, Opcode, Place, TypeId};

/// Control flow. Each method fails if an operand has the wrong type or belongs elsewhere, or if the
/// current block is ended.
impl<'m> Builder<'m> {
    fn terminate(
        &mut self,
        opcode: Opcode,
        operands: &[Value<'m>],
        targets: &[Label<'m>],
    ) -> Result<(), Misuse> {
        let operands = self.operands(operands)?;
        let targets = targets.iter().map(|target| self.function.own_block(target.0));
        let targets = targets.collect::<Result<Vec<_>, _>>()?;
        if targets.contains(&ir::Function::ENTRY) {
            return Err(Misuse::BranchToEntry);
        }
        let mut editing = self.open(&operands, |_| false)?;
        let Point::End(block) = self.point else {
            return Err(Misuse::Unsupported("a terminator in the middle of a block"));
        };
        for &target in &targets {
            editing.live_block(target)?;
            editing.check_free_of_tokens(EDGES_WITH_TOKENS)?;
            Misuse::refuse(
                pad_of(&editing.body.ir, target).is_some(),
                "a branch to an exception pad",
            )?;
        }
        let op = Op::new(opcode, TypeId::VOID, &operands);
        let inst = editing.add(|editor| editor.terminate(block, op, &targets));
        editing.set_location(inst, self.location);
        editing.forget_graph();
        Ok(())
    }

    fn returns(&self, ty: TypeId) -> Result<(), Misuse> {
        let TypeKind::Function { result, .. } = self.function.global().value_type().kind() else {
            unreachable!("a function has a function type")
        };
        Misuse::unless(result.id == ty, 0, "of the function's result type")
    }

    /// `ret`
    pub fn ret(&mut self, value: impl Into<Value<'m>>) -> Result<(), Misuse> {
        let value = value.into();
        self.function.operand(value, 0)?;
        self.returns(value.ty)?;
        self.terminate(Opcode::Ret, &[value], &[])
    }

    /// `ret void`
    pub fn ret_void(&mut self) -> Result<(), Misuse> {
        self.returns(TypeId::VOID)?;
        self.terminate(Opcode::Ret, &[], &[])
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> Result<(), Misuse> {
        self.terminate(Opcode::Unreachable, &[], &[])
    }

    /// `br label %target`
    pub fn jump(&mut self, target: Label<'m>) -> Result<(), Misuse> {
        self.terminate(Opcode::Br, &[], &[target])
    }

    /// `br i1 %condition, label %yes, label %no`. Both edges are made even if the condition is constant.
    pub fn branch(
        &mut self,
        condition: impl Into<Value<'m>>,
        yes: Label<'m>,
        no: Label<'m>,
    ) -> Result<(), Misuse> {
        let condition = condition.into();
        Misuse::unless(condition.ty == TypeId::BOOL, 0, "an i1")?;
        self.terminate(Opcode::Br, &[condition], &[yes, no])
    }

    /// `switch`
    pub fn switch(
        &mut self,
        value: impl Into<Value<'m>>,
        default: Label<'m>,
        cases: &[(Constant<'m>, Label<'m>)],
    ) -> Result<(), Misuse> {
        let (mut operands, mut targets, mut seen) =
            (vec![value.into()], vec![default], HashSet::new());
        Misuse::unless(matches!(operands[0].ty().kind(), TypeKind::Int(_)), 0, "an integer")?;
        for &(case, target) in cases {
            let fits =
                case.ty() == operands[0].ty() && case.as_int().is_some() && seen.insert(case.id);
            Misuse::unless(
                fits,
                operands.len(),
                "a number of the tested type that no other case has",
            )?;
            operands.push(case.into());
            targets.push(target);
        }
        self.terminate(Opcode::Switch, &operands, &targets)
    }

    /// A `phi`, to which [`Self::add_incoming`] gives a value for each predecessor. Nothing but
    /// phis may come before the builder's place.
    pub fn phi(&mut self, ty: Type<'m>) -> Result<Value<'m>, Misuse> {
        self.module().usable(ty, 0)?;
        Misuse::unless(ty.align().is_some(), 0, "a sized type")?;
        let mut editing = self.function.extend();
        let (function, block) = (&editing.body.ir, self.point.block(&editing.body.ir));
        let previous = match self.point {
            Point::Before(next) => editing.live(next).map(|()| function.previous(next)),
            Point::End(block) => editing.live_block(block).map(|()| function.last(block)),
        }?;
        if block == ir::Function::ENTRY
            || previous.is_some_and(|last| function[last].opcode != Opcode::Phi)
        {
            return Err(Misuse::MisplacedPhi);
        }
        // No debug record may come before it.
        let place = previous.map_or(Place::Start(block), Place::After);
        let phi = editing.add(|editor| editor.insert_phi(place, ty.id));
        editing.set_location(phi, self.location);
        editing.body.loosen().new_phis.insert(phi);
        Ok(editing.value(phi.into()))
    }

    /// Makes `phi`, which may be any of the function's, be `value` when control comes from `block`,
    /// by however many edges. To change a value that it has already, [remove](Self::remove_incoming)
    /// that first.
    pub fn add_incoming(
        &mut self,
        phi: Value<'m>,
        value: impl Into<Value<'m>>,
        block: Label<'m>,
    ) -> Result<(), Misuse> {
        let value = value.into();
        let (id, from) = self.edge(phi, block)?;
        let raw = self.function.operand(value, 1)?;
        Misuse::unless(value.ty == phi.ty, 1, "of the phi's type")?;
        let mut editing = self.function.extend();
        editing.check_phi(id, from)?;
        editing.live(raw)?;
        editing.check_swift_error(raw, false, 1)?;
        editing.body.loosen().incoming.push((id, raw, from));
        Ok(())
    }

    /// Takes the values that come from `block` out of `phi`.
    pub fn remove_incoming(&mut self, phi: Value<'m>, block: Label<'m>) -> Result<(), Misuse> {
        let ((phi, from), mut editing) = (self.edge(phi, block)?, self.function.edit());
        editing.check_phi(phi, from)?;
        editing.remove_incoming(phi, from);
        Ok(())
    }

    fn edge(&self, phi: Value<'m>, block: Label<'m>) -> Result<(InstId, BlockId), Misuse> {
        let phi = self.function.operand(phi, 0)?.as_inst().ok_or(NOT_A_PHI)?;
        Ok((phi, self.function.own_block(block.0)?))
    }
}

const NOT_A_PHI: Misuse = Misuse::Mistyped { operand: 0, expected: "a phi" };

impl Editing<'_> {
    fn check_phi(&self, phi: InstId, from: BlockId) -> Result<(), Misuse> {
        self.live(phi).and(self.live_block(from))?;
        if self.body.ir[phi].opcode == Opcode::Phi { Ok(()) } else { Err(NOT_A_PHI) }
    }
}
