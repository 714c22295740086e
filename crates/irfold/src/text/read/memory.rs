//! The grammar of the instructions that allocate and access memory.

use super::body::Body;
use super::lexer::Parsed;
use crate::ir::{Access, Align, Detail, Flags, Opcode, Type, TypeId, ValueAttrs};

impl Body<'_, '_> {
    pub(super) fn alloca(&mut self) -> Parsed<()> {
        self.eat_word("inalloca");
        self.eat_word("swifterror");
        let allocated = self.stored_type()?;
        let (mut align, mut space) = (None, None);
        while self.more_operands() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(given) = self.address_space()? {
                space = Some(given);
            } else {
                let (start, count) = (self.at, self.operand()?);
                if !matches!(self.pool.types.get(count), Type::Int(_))
                    || self.state.parts.values.len() > 1
                {
                    return Err(self.wrong_type(start, count, "one integer count"));
                }
            }
        }
        let ty = self.pointer_to(allocated, space.unwrap_or_default());
        self.add(Opcode::Alloca, Flags::NONE, ty, Detail::Alloca { allocated, align })
    }

    /// Adds the operand that points to a value of type `accessed`.
    #[inline]
    fn address(&mut self, accessed: Option<TypeId>) -> Parsed<()> {
        let (start, ty) = (self.at, self.operand()?);
        match (ty, accessed) {
            (TypeId::PTR, _) => Ok(()),
            _ => match self.pool.types.get(ty) {
                Type::Pointer { pointee, .. }
                    if pointee.zip(accessed).is_none_or(|(a, b)| a == b) =>
                {
                    Ok(())
                }
                _ => Err(self.wrong_type(start, ty, "a pointer to the value")),
            },
        }
    }

    /// Reads any `syncscope(...)` and an ordering, and says whether that is above `unordered`.
    fn ordering(&mut self) -> Parsed<bool> {
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            self.string()?;
            self.expect(b')')?;
        }
        let word = self.word();
        if !matches!(
            word,
            b"unordered" | b"monotonic" | b"acquire" | b"release" | b"acq_rel" | b"seq_cst"
        ) {
            return Err(self.expected("an ordering, such as `seq_cst`"));
        }
        self.pass(word.len());
        Ok(word != b"unordered")
    }

    #[inline]
    fn trailing_alignment(&mut self) -> Parsed<Option<Align>> {
        if !self.more_operands() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment().map(Some)
    }

    pub(super) fn load(&mut self) -> Parsed<()> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let ty = self.stored_type()?;
        self.expect(b',')?;
        self.address(Some(ty))?;
        let (ordered, align) = (atomic && self.ordering()?, self.trailing_alignment()?);
        let attrs = self.value_attachments(ty)?;
        let attrs =
            (attrs != ValueAttrs::default()).then(|| self.state.function.add_load_attrs(attrs));
        self.add(
            Opcode::Load,
            Flags::NONE,
            ty,
            Detail::Access(Access { align, volatile, ordered, attrs }),
        )
    }

    pub(super) fn store(&mut self) -> Parsed<()> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (start, ty) = (self.at, self.stored_type()?);
        self.operand_of(ty, start)?;
        self.expect(b',')?;
        self.address(Some(ty))?;
        let (ordered, align) = (atomic && self.ordering()?, self.trailing_alignment()?);
        self.add(
            Opcode::Store,
            Flags::NONE,
            TypeId::VOID,
            Detail::Access(Access { align, volatile, ordered, attrs: None }),
        )
    }

    pub(super) fn fence(&mut self) -> Parsed<()> {
        self.ordering()?;
        self.add(Opcode::Fence, Flags::NONE, TypeId::VOID, Detail::None)
    }

    /// `cmpxchg` or `atomicrmw`.
    pub(super) fn atomic_update(&mut self, opcode: Opcode) -> Parsed<()> {
        let compares = opcode == Opcode::CmpXchg;
        let _weak = compares && self.eat_word("weak");
        let volatile = self.eat_word("volatile");
        self.caches.notes.saw_llvm_23 |= !compares && self.eat_word("elementwise");
        let operation =
            if compares { b"cmpxchg" } else { self.take_word("an operation, such as `add`")? };
        self.address(None)?;
        self.expect(b',')?;
        let (start, mut ty) = (self.at, self.operand()?);
        let types = &self.pool.types;
        let (int, float) = (types.int_width(ty).is_some(), types.float_format(ty).is_some());
        let (fits, wanted) = match operation {
            b"xchg" | b"cmpxchg" => {
                (int || float || types.address_space(ty).is_some(), "a number or a pointer")
            }
            [b'f', ..] => (float, "a float"),
            _ => (int, "an integer"),
        };
        if !fits {
            return Err(self.wrong_type(start, ty, wanted));
        }
        if compares {
            self.expect(b',')?;
            let (start, new) = (self.at, self.operand()?);
            self.require_type(start, new, ty)?;
            self.ordering()?;
            ty = self.pool.types.literal_struct(&[ty, TypeId::BOOL], false);
        }
        self.ordering()?;
        let align = self.trailing_alignment()?;
        self.add(
            opcode,
            Flags::NONE,
            ty,
            Detail::Access(Access { align, volatile, ordered: true, attrs: None }),
        )
    }
}
