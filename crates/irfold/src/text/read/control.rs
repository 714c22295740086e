//! The grammar of terminators, phis and exception handling.

use super::body::Body;
use super::lexer::{Fault, Parsed};
use super::list::List;
use crate::ir::{Const, Detail, Flags, Function, Opcode, Type, TypeId};

impl Body<'_, '_> {
    /// Adds the successor in `label %name`.
    #[inline]
    pub(super) fn successor(&mut self) -> Parsed<()> {
        self.expect_word("label")?;
        let (start, block) = (self.at, self.block_name()?);
        if block == Function::ENTRY {
            return Err(Fault::new(start, "nothing can branch to the entry block"));
        }
        self.state.parts.blocks.push(block);
        Ok(())
    }

    /// Adds the successors in `[label %a, label %b]`.
    pub(super) fn successor_list(&mut self) -> Parsed<()> {
        self.expect(b'[')?;
        let mut list = List::until(b']');
        while list.next(self)? {
            self.successor()?;
        }
        Ok(())
    }

    /// Adds an instruction with the operands and blocks read so far.
    #[inline]
    pub(super) fn add_with_blocks(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        ty: TypeId,
    ) -> Parsed<()> {
        let blocks = self.state.function.add_blocks(&self.state.parts.blocks);
        self.add(opcode, flags, ty, Detail::Blocks(blocks))
    }

    pub(super) fn ret(&mut self) -> Parsed<()> {
        let (start, ty) = (self.at, self.any_type()?);
        let signature =
            self.pool.types.signature(self.pool.global(self.state.function.global()).value_type);
        let result = signature.map_or(TypeId::VOID, |signature| signature.result);
        if ty != result {
            return Err(self.wrong_type(
                start,
                ty,
                &format!("the function's result type, {}", self.show(result)),
            ));
        }
        if ty != TypeId::VOID {
            self.operand_of(ty, start)?;
        }
        self.add(Opcode::Ret, Flags::NONE, TypeId::VOID, Detail::None)
    }

    pub(super) fn branch(&mut self) -> Parsed<()> {
        self.state.parts.blocks.clear();
        if self.peek() != b'l' {
            let (start, ty) = (self.at, self.operand()?);
            self.require_type(start, ty, TypeId::BOOL)?;
            self.expect(b',')?;
            self.successor()?;
            self.expect(b',')?;
        }
        self.successor()?;
        self.add_with_blocks(Opcode::Br, Flags::NONE, TypeId::VOID)
    }

    pub(super) fn switch(&mut self) -> Parsed<()> {
        self.state.parts.blocks.clear();
        let (start, ty) = (self.at, self.operand()?);
        if !matches!(self.pool.types.get(ty), Type::Int(_)) {
            return Err(self.wrong_type(start, ty, "an integer"));
        }
        self.expect(b',')?;
        self.successor()?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            let (start, case_type) = (self.at, self.value_type()?);
            self.require_type(start, case_type, ty)?;
            let (start, case) = (self.at, self.constant(ty)?);
            if !matches!(self.pool.get(case), Const::Int(_)) {
                return Err(Fault::new(start, "a case is a plain number"));
            }
            self.state.parts.values.push(case.into());
            self.expect(b',')?;
            self.successor()?;
        }
        self.add_with_blocks(Opcode::Switch, Flags::NONE, TypeId::VOID)
    }

    pub(super) fn indirect_branch(&mut self) -> Parsed<()> {
        self.state.parts.blocks.clear();
        let (start, ty) = (self.at, self.operand()?);
        if !matches!(self.pool.types.get(ty), Type::Pointer { .. }) {
            return Err(self.wrong_type(start, ty, "a pointer"));
        }
        self.expect(b',')?;
        self.successor_list()?;
        self.add_with_blocks(Opcode::IndirectBr, Flags::NONE, TypeId::VOID)
    }

    #[inline]
    pub(super) fn may_add_phi(&self) -> bool {
        let function = &self.state.function;
        let previous = function.last(self.block);
        previous.is_none_or(|previous| function[previous].opcode == Opcode::Phi)
    }

    pub(super) fn phi(&mut self) -> Parsed<()> {
        if !self.may_add_phi() {
            return Err(Fault::new(
                self.end - "phi".len(),
                "a phi must come before the other instructions of its block",
            ));
        }
        self.state.parts.blocks.clear();
        let (flags, ty) = (self.flags(Flags::FAST), self.value_type()?);
        self.check_fast_math(flags, ty)?;
        let mut more = self.peek() == b'[';
        while more {
            self.expect(b'[')?;
            self.operand_of(ty, self.at)?;
            self.expect(b',')?;
            let block = self.block_name()?;
            self.state.parts.blocks.push(block);
            self.expect(b']')?;
            more = self.more_operands();
        }
        self.add_with_blocks(Opcode::Phi, flags, ty)
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<()> {
        let ty = self.value_type()?;
        let detail = if self.eat_word("cleanup") { Detail::Cleanup } else { Detail::None };
        while self.eat_word("catch") || self.eat_word("filter") {
            self.operand()?;
        }
        self.add(Opcode::LandingPad, Flags::NONE, ty, detail)
    }

    /// `catchpad` or `cleanuppad`.
    pub(super) fn funclet_pad(&mut self, opcode: Opcode) -> Parsed<()> {
        self.expect_word("within")?;
        self.operand_of(TypeId::TOKEN, self.at)?;
        self.expect(b'[')?;
        let mut list = List::until(b']');
        while list.next(self)? {
            let ty = self.value_type()?;
            let value = self.argument(ty)?;
            self.state.parts.values.push(value);
        }
        self.add(opcode, Flags::NONE, TypeId::TOKEN, Detail::None)
    }

    /// `catchswitch`, `catchret` or `cleanupret`.
    pub(super) fn funclet_exit(&mut self, opcode: Opcode) -> Parsed<()> {
        self.state.parts.blocks.clear();
        let is_switch = opcode == Opcode::CatchSwitch;
        self.expect_word(if is_switch { "within" } else { "from" })?;
        self.operand_of(TypeId::TOKEN, self.at)?;
        if is_switch {
            self.successor_list()?;
        }
        self.expect_word(if opcode == Opcode::CatchRet { "to" } else { "unwind" })?;
        if opcode != Opcode::CatchRet && self.eat_word("to") {
            self.expect_word("caller")?;
        } else {
            self.successor()?;
        }
        self.add_with_blocks(
            opcode,
            Flags::NONE,
            if is_switch { TypeId::TOKEN } else { TypeId::VOID },
        )
    }
}
