//! The choice of instruction, and the grammar of those that only compute a value.

use super::body::Body;
use super::keyword::Keyword;
use super::lexer::{Fault, Parsed};
use crate::ir::{Detail, Flags, Op, Opcode, TypeId, Typed};

impl Body<'_, '_> {
    /// Reads from the opcode on, and adds the instruction, which starts at `start`.
    #[inline(never)]
    pub(super) fn instruction(&mut self, start: usize) -> Parsed<()> {
        self.state.parts.values.clear();
        self.state.parts.typed.clear();
        self.state.parts.starts.clear();
        self.operation(start)?;
        if self.peek() == b',' { self.attachments() } else { Ok(()) }
    }

    fn operation(&mut self, start: usize) -> Parsed<()> {
        use Opcode::*;
        let (first, (keyword, length)) = (self.at, self.keyword());
        if !keyword.starts_instruction() || self.byte(self.at + length) == b':' {
            return Err(self.not_an_instruction(start));
        }
        self.pass(length);
        let opcode = match keyword {
            Keyword::Opcode(opcode) => opcode,
            Keyword::ICmp | Keyword::FCmp => {
                let (opcode, flags) = self.comparison(keyword)?;
                return self.binary(opcode, flags);
            }
            _ => {
                self.expect_word("call")?;
                return self.call(first, Call, keyword == Keyword::MustTail);
            }
        };
        match opcode {
            Br => self.branch(),
            Load => self.load(),
            Store => self.store(),
            GetElementPtr => self.gep(),
            Phi => self.phi(),
            Call | Invoke | CallBr => self.call(first, opcode, false),
            Ret => self.ret(),
            Switch => self.switch(),
            IndirectBr => self.indirect_branch(),
            Unreachable => self.add(opcode, Flags::NONE, TypeId::VOID, Detail::None),
            Resume => self
                .operand()
                .and_then(|_| self.add(opcode, Flags::NONE, TypeId::VOID, Detail::None)),
            LandingPad => self.landing_pad(),
            CatchSwitch | CatchRet | CleanupRet => self.funclet_exit(opcode),
            CatchPad | CleanupPad => self.funclet_pad(opcode),
            Alloca => self.alloca(),
            Fence => self.fence(),
            CmpXchg | AtomicRmw => self.atomic_update(opcode),
            VaArg => self.va_arg(),
            ExtractValue | InsertValue => self.member_access(opcode),
            _ => self.computation(opcode),
        }
    }

    #[cold]
    fn not_an_instruction(&self, start: usize) -> Fault {
        let is_empty = self.state.function.first(self.block).is_none();
        match self.at == start && (self.peek() == b'}' || self.label().is_some()) {
            true if is_empty => self.expected("an instruction"),
            true => self.expected("a terminator, such as `br` or `ret`, to end the block"),
            false => self.expected("an instruction"),
        }
    }

    /// Adds an instruction with the operands read so far.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        opcode: Opcode,
        flags: Flags,
        ty: TypeId,
        detail: Detail,
    ) -> Parsed<()> {
        let op = Op { opcode, flags, ty, operands: &self.state.parts.values, source: None };
        self.state.function.push(self.block, op, &[], detail);
        Ok(())
    }

    /// Adds an instruction whose type follows from its operands and from the type `given`.
    fn add_checked(&mut self, opcode: Opcode, flags: Flags, given: Option<TypeId>) -> Parsed<()> {
        let parts = &self.state.parts;
        let ty = self.parser.pool.result_type(opcode, given, &parts.typed);
        let ty = ty.map_err(|rule| self.mistyped(rule, &parts.starts, &parts.typed))?;
        let detail =
            given.filter(|_| opcode == Opcode::GetElementPtr).map_or(Detail::None, Detail::Gep);
        if opcode == Opcode::Select {
            self.check_fast_math(flags, ty)?;
        }
        self.add(opcode, flags, ty, detail)
    }

    /// Checks the flags of a `select`, `phi` or call, which may have any type.
    #[inline]
    pub(super) fn check_fast_math(&self, flags: Flags, ty: TypeId) -> Parsed<()> {
        if flags.is_empty() || self.pool.types.takes_fast_math(ty) {
            return Ok(());
        }
        Err(Fault::new(self.end - 1, "fast-math flags need a result that is a float"))
    }

    /// Passes a comma, unless an attachment follows it.
    #[inline]
    pub(super) fn more_operands(&mut self) -> bool {
        let (at, end) = (self.at, self.end);
        let more = self.eat(b',') && self.peek() != b'!';
        if !more {
            (self.at, self.end) = (at, end);
        }
        more
    }

    fn computation(&mut self, opcode: Opcode) -> Parsed<()> {
        // Only LLVM 23 has fast-math flags on these, so the builder, which the table guides, has none.
        let from_int = matches!(opcode, Opcode::SIToFP | Opcode::UIToFP);
        let newer = if from_int { Flags::FAST } else { Flags::NONE };
        let flags = self.flags(opcode.allowed_flags() | newer);
        if opcode.is_binary() {
            return self.binary(opcode, flags);
        }
        self.caches.notes.saw_llvm_23 |= flags.intersects(newer);
        let first = self.operand()?;
        if opcode.is_cast() {
            self.expect_word("to")?;
            let destination = self.value_type()?;
            let opcode = self.pool.types.cast_opcode(opcode, first, destination);
            return self.add_checked(opcode, flags, Some(destination));
        }
        let count = match opcode {
            Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => 3,
            Opcode::ExtractElement => 2,
            _ => 1,
        };
        for _ in 1..count {
            self.expect(b',')?;
            self.operand()?;
        }
        self.add_checked(opcode, flags, None)
    }

    fn binary(&mut self, opcode: Opcode, flags: Flags) -> Parsed<()> {
        let ty = self.operand()?;
        self.expect(b',')?;
        self.operand_of(ty, self.at)?;
        self.add_checked(opcode, flags, None)
    }

    fn gep(&mut self) -> Parsed<()> {
        let flags = self.flags(Opcode::GetElementPtr.allowed_flags());
        let source = self.stored_type()?;
        self.expect(b',')?;
        self.operand()?;
        while self.more_operands() {
            self.operand()?;
        }
        self.add_checked(Opcode::GetElementPtr, flags, Some(source))
    }

    fn member_access(&mut self, opcode: Opcode) -> Parsed<()> {
        self.operand()?;
        self.expect(b',')?;
        if opcode == Opcode::InsertValue {
            self.operand()?;
            self.expect(b',')?;
        }
        loop {
            let (start, index) = (self.at, self.member_index()?);
            self.add_operand(Typed { ty: TypeId::I32, value: index.into() }, start);
            if !self.more_operands() {
                return self.add_checked(opcode, Flags::NONE, None);
            }
        }
    }

    fn va_arg(&mut self) -> Parsed<()> {
        self.operand()?;
        self.expect(b',')?;
        let ty = self.stored_type()?;
        self.add(Opcode::VaArg, Flags::NONE, ty, Detail::None)
    }
}
