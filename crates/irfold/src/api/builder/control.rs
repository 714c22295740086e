//! Terminators and phis, and the checks on control flow that need the whole function.

use hashbrown::{HashMap, HashSet};

use super::{Builder, Label};
use crate::analysis::Flow;
use crate::api::{Constant, Misuse, Type, TypeKind, Value};
use crate::ir::{self, BlockId, Detail, InstId, Op, Opcode, Table, TypeId};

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
        let targets =
            targets.iter().map(|&target| self.own_block(target)).collect::<Result<Vec<_>, _>>()?;
        if targets.contains(&ir::Function::ENTRY) {
            return Err(Misuse::BranchToEntry);
        }
        let detail = Detail::Blocks(self.function.add_blocks(&targets));
        self.append_void(opcode, &operands, detail);
        Ok(())
    }

    fn returns(&self, ty: TypeId) -> Result<(), Misuse> {
        let pool = &self.module.lock().pool;
        let signature = pool.types.signature(pool.global(self.function.global()).value_type);
        Misuse::unless(
            signature.is_some_and(|signature| signature.result == ty),
            0,
            "of the function's result type",
        )
    }

    /// `ret`
    pub fn ret(&mut self, value: impl Into<Value<'m>>) -> Result<(), Misuse> {
        let value = value.into();
        self.own_value(value, 0)?;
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

    /// A `phi`, to which [`Self::add_incoming`] gives a value for each predecessor.
    pub fn phi(&mut self, ty: Type<'m>) -> Result<Value<'m>, Misuse> {
        self.module.owns(ty.module)?;
        Misuse::unless(ty.align().is_some(), 0, "a sized type")?;
        if self.block == ir::Function::ENTRY || self.past_phis.contains(&self.block) {
            return Err(Misuse::MisplacedPhi);
        }
        // No fold looks inside a `va_arg`, so that is what the phi passes for until it is complete.
        let phi =
            self.function.push(self.block, Op::new(Opcode::VaArg, ty.id, &[]), &[], Detail::None);
        self.phis.insert(phi, Vec::new());
        Ok(self.value(phi.into()))
    }

    /// Makes `phi` be `value` when control comes from `block`, by however many edges.
    pub fn add_incoming(
        &mut self,
        phi: Value<'m>,
        value: impl Into<Value<'m>>,
        block: Label<'m>,
    ) -> Result<(), Misuse> {
        let value = value.into();
        let (inst, arm) = (
            self.own_value(phi, 0)?.as_inst(),
            (self.own_value(value, 1)?, self.own_block(block)?),
        );
        Misuse::unless(value.ty == phi.ty, 1, "of the phi's type")?;
        let arms = inst.and_then(|inst| self.phis.get_mut(&inst));
        arms.map(|arms| arms.push(arm)).ok_or(Misuse::Mistyped { operand: 0, expected: "a phi" })
    }

    /// Gives each phi one arm for each edge into its block.
    pub(super) fn complete_phis(&mut self) -> Result<(), Misuse> {
        let mut sources: Table<BlockId, Vec<BlockId>> =
            self.function.blocks().map(|_| Vec::new()).collect();
        for from in self.function.blocks() {
            self.function.successors(from).iter().for_each(|&to| sources[to].push(from));
        }
        for phi in self.function.ids().collect::<Vec<_>>() {
            let Some(arms) = self.phis.get(&phi) else { continue };
            let (block, by_source) = (
                self.function[phi].block,
                arms.iter().map(|&(value, from)| (from, value)).collect::<HashMap<_, _>>(),
            );
            let values = sources[block]
                .iter()
                .map(|from| by_source.get(from).copied())
                .collect::<Option<Vec<_>>>();
            let distinct = sources[block].chunk_by(|a, b| a == b).count();
            let values = values.filter(|_| distinct > 0 && distinct == arms.len());
            let values =
                values.ok_or_else(|| Misuse::PhiMismatch(self.block_names[block].to_string()))?;
            self.function.make_phi(phi, &values, &sources[block]);
        }
        Ok(())
    }

    pub(super) fn check_dominance(&self) -> Result<(), Misuse> {
        let (function, flow) = (&self.function, Flow::new(&self.function));
        let is_dominated = |user: InstId| {
            function.uses(user).iter().enumerate().all(|(index, used)| {
                let place = if function[user].opcode == Opcode::Phi {
                    function.blocks_of(user)[index]
                } else {
                    function[user].block
                };
                used.as_inst().is_none_or(|used| {
                    !flow.is_reachable(place) || flow.dominates(function[used].block, place)
                })
            })
        };
        let stray = function.ids().find(|&user| !is_dominated(user));
        stray.map_or(Ok(()), |user| {
            Err(Misuse::NotDominated(self.block_names[function[user].block].to_string()))
        })
    }
}
