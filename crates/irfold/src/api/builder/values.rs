//! Instructions that compute a value from their operands alone.

use super::Builder;
use crate::api::{Misuse, Type, Value};
use crate::ir::{Detail, Flags, FloatPredicate, IntPredicate, Op, Opcode, TypeId};

/// Values. Each method fails if an operand has the wrong type or belongs elsewhere, or if the
/// current block is ended.
impl<'m> Builder<'m> {
    /// Any operation whose type follows from its operands: an operator, a comparison, `select`,
    /// `freeze`, or one on vectors or aggregates. The operands are as
    /// [`Instruction::operands`](crate::Instruction::operands) has them.
    pub fn operation(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        operands: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        self.compute(opcode, flags, None, operands)
    }

    /// A binary operator, such as [`Opcode::Add`].
    pub fn binary(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        if !opcode.is_binary() {
            return Err(Misuse::WrongOperation);
        }
        self.operation(opcode, flags, &[a.into(), b.into()])
    }

    /// `icmp`
    pub fn icmp(
        &mut self,
        predicate: IntPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(Opcode::ICmp(predicate), Flags::NONE, &[a.into(), b.into()])
    }

    /// `fcmp`
    pub fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(Opcode::FCmp(predicate), Flags::NONE, &[a.into(), b.into()])
    }

    /// `select`
    pub fn select(
        &mut self,
        condition: impl Into<Value<'m>>,
        yes: impl Into<Value<'m>>,
        no: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(Opcode::Select, Flags::NONE, &[condition.into(), yes.into(), no.into()])
    }

    /// A conversion, such as [`Opcode::ZExt`].
    pub fn cast(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        value: impl Into<Value<'m>>,
        to: Type<'m>,
    ) -> Result<Value<'m>, Misuse> {
        if !opcode.is_cast() {
            return Err(Misuse::WrongOperation);
        }
        self.compute(opcode, flags, Some(to), &[value.into()])
    }

    /// `getelementptr`
    pub fn gep(
        &mut self,
        flags: Flags,
        source: Type<'m>,
        base: impl Into<Value<'m>>,
        indices: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        Misuse::unless(source.align().is_some(), 0, "a pointer to a sized type")?;
        self.compute(
            Opcode::GetElementPtr,
            flags,
            Some(source),
            &[&[base.into()], indices].concat(),
        )
    }

    /// `extractvalue`
    pub fn extract_value(
        &mut self,
        aggregate: impl Into<Value<'m>>,
        indices: &[u32],
    ) -> Result<Value<'m>, Misuse> {
        self.indexed(Opcode::ExtractValue, vec![aggregate.into()], indices)
    }

    /// `insertvalue`
    pub fn insert_value(
        &mut self,
        aggregate: impl Into<Value<'m>>,
        member: impl Into<Value<'m>>,
        indices: &[u32],
    ) -> Result<Value<'m>, Misuse> {
        self.indexed(Opcode::InsertValue, vec![aggregate.into(), member.into()], indices)
    }

    fn indexed(
        &mut self,
        opcode: Opcode,
        mut operands: Vec<Value<'m>>,
        indices: &[u32],
    ) -> Result<Value<'m>, Misuse> {
        operands.extend(self.module().indices(indices).into_iter().map(Value::from));
        self.operation(opcode, Flags::NONE, &operands)
    }

    fn compute(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        given: Option<Type<'m>>,
        values: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        let operands = self.operands(values)?;
        let given = given.map(|given| self.module().usable(given, values.len())).transpose()?;
        let unfit = values.iter().position(|value| value.ty == TypeId::METADATA);
        Misuse::unless(unfit.is_none(), unfit.unwrap_or(0), "other than metadata")?;
        let typed: Vec<_> = values.iter().map(Value::typed).collect();
        let mut editing = self.open(&operands, |_| false)?;
        let pool = &mut editing.state.pool;
        let ty = pool.result_type(opcode, given, &typed).map_err(Misuse::mistyped)?;
        editing.check_flags(opcode, flags, ty)?;
        let source = given.filter(|_| opcode == Opcode::GetElementPtr);
        let op = Op { opcode, flags, ty, operands: &operands, source };
        Ok(self.fold_or_insert(editing, op, source.map_or(Detail::None, Detail::Gep)))
    }
}
