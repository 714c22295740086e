//! Instructions that compute a value from their operands alone.

use super::Builder;
use crate::api::{Constant, Misuse, Type, Value};
use crate::ir::{Detail, Flags, FloatPredicate, IntPredicate, Op, Opcode, Typed};
use crate::num::{Int, Width};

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

    /// A binary operator with no flags.
    pub fn binary(
        &mut self,
        opcode: Opcode,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(opcode, Flags::NONE, &[a.into(), b.into()])
    }

    /// `icmp`
    pub fn icmp(
        &mut self,
        predicate: IntPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.binary(Opcode::ICmp(predicate), a, b)
    }

    /// `fcmp`
    pub fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
    ) -> Result<Value<'m>, Misuse> {
        self.binary(Opcode::FCmp(predicate), a, b)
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
        index: u32,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(Opcode::ExtractValue, Flags::NONE, &[aggregate.into(), self.index(index)])
    }

    /// `insertvalue`
    pub fn insert_value(
        &mut self,
        aggregate: impl Into<Value<'m>>,
        member: impl Into<Value<'m>>,
        index: u32,
    ) -> Result<Value<'m>, Misuse> {
        self.operation(
            Opcode::InsertValue,
            Flags::NONE,
            &[aggregate.into(), member.into(), self.index(index)],
        )
    }

    fn index(&self, index: u32) -> Value<'m> {
        let id = self.module.lock().pool.scalar_int(Int::from_u64(Width::I32, index.into()));
        Constant { module: self.module, id }.into()
    }

    fn compute(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        given: Option<Type<'m>>,
        values: &[Value<'m>],
    ) -> Result<Value<'m>, Misuse> {
        let operands = self.operands(values)?;
        given.map_or(Ok(()), |given| self.module.owns(given.module))?;
        let given = given.map(|given| given.id);
        let typed: Vec<_> =
            values.iter().map(|value| Typed { ty: value.ty, value: value.raw }).collect();
        let mut state = self.module.lock();
        let ty = state.pool.result_type(opcode, given, &typed).map_err(Misuse::mistyped)?;
        let unfit = opcode == Opcode::Select
            && state.pool.types.float_format(ty).is_none()
            && !flags.is_empty();
        drop(state);
        if unfit || !opcode.allowed_flags().contains(flags) {
            return Err(Misuse::WrongOperation);
        }
        let source = given.filter(|_| opcode == Opcode::GetElementPtr);
        let op = Op { opcode, flags, ty, operands: &operands, source };
        let folded = self.fold(|query| query.operation(op, None));
        Ok(folded.unwrap_or_else(|| self.append(op, &[], source.map_or(Detail::None, Detail::Gep))))
    }
}
