//! The grammar of the instructions that allocate and access memory.

use super::body::Body;
use super::lexer::Parsed;
use super::names::unescape;
use crate::ir::{
    Access, Align, Atomic, AtomicId, AtomicOrdering, Const, ConstId, Detail, Flags, Opcode,
    SlotRole, Type, TypeId, Update, ValueAttrs,
};

impl Body<'_, '_> {
    pub(super) fn alloca(&mut self) -> Parsed<()> {
        let role = match (self.eat_word("inalloca"), self.eat_word("swifterror")) {
            (_, true) => SlotRole::SwiftError,
            (true, _) => SlotRole::InAlloca,
            _ => SlotRole::Ordinary,
        };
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
        self.add(Opcode::Alloca, Flags::NONE, ty, Detail::Alloca { allocated, align, role })
    }

    /// Adds the operand that points to a value of type `accessed`.
    #[inline]
    fn address(&mut self, accessed: Option<TypeId>) -> Parsed<()> {
        let (start, ty) = (self.at, self.operand()?);
        if self.pool.types.can_point_to(ty, accessed) {
            return Ok(());
        }
        Err(self.wrong_type(start, ty, "a pointer to the value"))
    }

    fn interned(&mut self, text: &[u8]) -> ConstId {
        self.pool.intern(TypeId::METADATA, Const::String(text.into()))
    }

    fn sync_scope(&mut self) -> Parsed<Option<ConstId>> {
        if !self.eat_word("syncscope") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let name = unescape(self.string()?);
        self.expect(b')').map(|()| Some(self.interned(&name)))
    }

    fn ordering(&mut self) -> Parsed<AtomicOrdering> {
        let ordering = AtomicOrdering::from_keyword(self.word())
            .ok_or_else(|| self.expected("an ordering, such as `seq_cst`"))?;
        self.pass(ordering.name().len());
        Ok(ordering)
    }

    /// The scope and ordering of a load, a store or a fence.
    fn plain_atomic(&mut self) -> Parsed<(AtomicOrdering, AtomicId)> {
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        let atomic = Atomic { ordering, scope, update: Update::None };
        Ok((ordering, self.state.function.add_atomic(atomic)))
    }

    /// What follows the address of a load or store.
    fn access(&mut self, is_atomic: bool, volatile: bool) -> Parsed<Access> {
        let (ordering, atomic) = is_atomic.then(|| self.plain_atomic()).transpose()?.unzip();
        let ordered = ordering.is_some_and(|ordering| ordering != AtomicOrdering::Unordered);
        Ok(Access { align: self.trailing_alignment()?, volatile, ordered, atomic, attrs: None })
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
        let access = self.access(atomic, volatile)?;
        let attrs = self.value_attachments(ty)?;
        let attrs =
            (attrs != ValueAttrs::default()).then(|| self.state.function.add_load_attrs(attrs));
        self.add(Opcode::Load, Flags::NONE, ty, Detail::Access(Access { attrs, ..access }))
    }

    pub(super) fn store(&mut self) -> Parsed<()> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (start, ty) = (self.at, self.stored_type()?);
        self.operand_of(ty, start)?;
        self.expect(b',')?;
        self.address(Some(ty))?;
        let access = self.access(atomic, volatile)?;
        self.add(Opcode::Store, Flags::NONE, TypeId::VOID, Detail::Access(access))
    }

    pub(super) fn fence(&mut self) -> Parsed<()> {
        let (_, atomic) = self.plain_atomic()?;
        self.add(Opcode::Fence, Flags::NONE, TypeId::VOID, Detail::Fence(atomic))
    }

    /// `cmpxchg` or `atomicrmw`.
    pub(super) fn atomic_update(&mut self, opcode: Opcode) -> Parsed<()> {
        let compares = opcode == Opcode::CmpXchg;
        let weak = compares && self.eat_word("weak");
        let volatile = self.eat_word("volatile");
        let elementwise = !compares && self.eat_word("elementwise");
        self.caches.notes.saw_llvm_23 |= elementwise;
        let operation =
            if compares { b"cmpxchg" } else { self.take_word("an operation, such as `add`")? };
        self.address(None)?;
        self.expect(b',')?;
        let (start, mut ty) = (self.at, self.operand()?);
        if let Err(wanted) = self.pool.types.check_atomic_operand(operation, ty) {
            return Err(self.wrong_type(start, ty, wanted));
        }
        if compares {
            self.expect(b',')?;
            let (start, new) = (self.at, self.operand()?);
            self.require_type(start, new, ty)?;
            ty = self.pool.types.literal_struct(&[ty, TypeId::BOOL], false);
        }
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        let update = if compares {
            Update::Exchange { failure: self.ordering()?, weak }
        } else {
            Update::Modify { operation: self.interned(operation), elementwise }
        };
        let atomic = Some(self.state.function.add_atomic(Atomic { ordering, scope, update }));
        let align = self.trailing_alignment()?;
        self.add(
            opcode,
            Flags::NONE,
            ty,
            Detail::Access(Access { align, volatile, ordered: true, atomic, attrs: None }),
        )
    }
}
