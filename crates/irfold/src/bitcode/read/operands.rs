//! The values and blocks that a record's fields name.
//!
//! Most operands are counted back from the number of the instruction, modulo 2^32. One that comes
//! later in the function has its type in the next field, unless the record implies that.

use super::body::{Body, FORWARD, Forward};
use super::constants::Constants;
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::Fields;
use crate::ir::{BlockId, Function, Id, InstId, TypeId, Typed, Value};

/// A function refers to one of the module's constants with more leaves than this, and has its own
/// copy of any other.
const SHARED_WEIGHT: u32 = 16;

impl Body<'_> {
    /// The number that the next value gets.
    #[inline(always)]
    pub(super) fn next_number(&self) -> u32 {
        self.index.first_local().wrapping_add(self.records.values.len() as u32)
    }

    /// The number that the next field counts back to.
    #[inline(always)]
    pub(super) fn relative(&self, fields: &mut Fields<'_>) -> Checked<u32> {
        Ok(self.next_number().wrapping_sub(fields.next()? as u32))
    }

    /// The value with this number, or `None` if it is yet to come.
    #[inline(always)]
    pub(super) fn value(&mut self, number: u32, at: usize) -> Checked<Option<Typed>> {
        match self.scratch.module_values.get(number as usize) {
            None => {
                Ok(self.records.values.get((number - self.index.first_local()) as usize).copied())
            }
            Some(None) => self.module_value(number, at).map(Some),
            Some(&known) => Ok(known),
        }
    }

    #[inline(never)]
    fn module_value(&mut self, number: u32, at: usize) -> Checked<Typed> {
        let (index, local, decoded) =
            (self.index, &self.records.constants, &mut self.scratch.decoded);
        let constant =
            Constants { index, pool: self.pool, local, decoded, depth: 0 }.get(number, at)?;
        let typed = Typed { ty: self.pool.type_of(constant), value: constant.into() };
        if self.pool.summary(constant).weight > SHARED_WEIGHT {
            self.records.shared.push((constant, number));
        } else {
            self.scratch.module_values[number as usize] = Some(typed);
        }
        Ok(typed)
    }

    /// A stand-in for the value with this number, which is yet to come.
    fn forward(&mut self, number: u32, ty: TypeId, at: usize) -> Checked<Value> {
        let position = number - self.index.first_local();
        if position >= FORWARD - 1 {
            return Err(Fault::new(at, "a value that is not defined"));
        }
        self.scratch.forward.push(Forward { position, ty, user: self.next_inst(), at });
        Ok(InstId::new((FORWARD + position) as usize).into())
    }

    /// The value with this number, which must be of type `ty`.
    #[inline(always)]
    pub(super) fn value_of(&mut self, ty: TypeId, number: u32, at: usize) -> Checked<Value> {
        match self.value(number, at)? {
            Some(typed) if typed.ty == ty => Ok(typed.value),
            Some(_) => Err(Fault::new(at, "a value is used with another type than it has")),
            None => self.forward(number, ty, at),
        }
    }

    /// A value, and its type if it is yet to come.
    #[inline(always)]
    pub(super) fn typed_value(&mut self, fields: &mut Fields<'_>) -> Checked<Typed> {
        let number = self.relative(fields)?;
        match self.value(number, fields.at)? {
            Some(typed) => Ok(typed),
            None => {
                let ty = self.index.types.value_type(&self.pool.types, fields)?;
                Ok(Typed { ty, value: self.forward(number, ty, fields.at)? })
            }
        }
    }

    /// As [`Self::typed_value`], and adds it to the operands.
    #[inline(always)]
    pub(super) fn operand(&mut self, fields: &mut Fields<'_>) -> Checked<Typed> {
        self.typed_value(fields).inspect(|typed| self.scratch.parts.values.push(typed.value))
    }

    /// Adds an operand whose type the record implies.
    #[inline(always)]
    pub(super) fn operand_of(&mut self, ty: TypeId, fields: &mut Fields<'_>) -> Checked<Typed> {
        let value = self.value_of(ty, self.relative(fields)?, fields.at)?;
        self.scratch.parts.values.push(value);
        Ok(Typed { ty, value })
    }

    /// Blocks get their ids in the order in which they are first named, as in text.
    #[inline(always)]
    pub(super) fn block_numbered(&mut self, number: u64, at: usize) -> Checked<BlockId> {
        let block =
            usize::try_from(number).ok().and_then(|number| self.records.blocks.get_mut(number));
        let block = block.ok_or_else(|| Fault::new(at, "a block that is not defined"))?;
        Ok(*block.get_or_insert_with(|| self.function.new_block()))
    }

    /// Adds the block that the next field names to the successors.
    #[inline(always)]
    pub(super) fn successor(&mut self, fields: &mut Fields<'_>) -> Checked<()> {
        let block = self.block_numbered(fields.next()?, fields.at)?;
        if block == Function::ENTRY {
            return Err(fields.fault("nothing can branch to the entry block"));
        }
        self.scratch.parts.blocks.push(block);
        Ok(())
    }
}
