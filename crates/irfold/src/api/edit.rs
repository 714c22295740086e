//! Single edits. Each is checked at once, and changes nothing if it would make invalid IR.

use super::editing::Editing;
use super::rules::{is_pad, pad_of};
use super::verify;
use super::{Block, Instruction, Misuse, Value};
use crate::analysis::Site;
use crate::ir::{self, Access, Align, BlockId, Detail, Flags, InstId, Local, Opcode, TypeId};

impl Editing<'_> {
    /// Checks that each of `uses`, an instruction and a slot, may be `new`.
    fn check_uses(&mut self, uses: &[(InstId, usize)], new: ir::Value) -> Result<(), Misuse> {
        self.live(new)?;
        for &(user, slot) in uses {
            self.check_use(user, slot, new)?;
            let (function, site) = (&self.body.ir, Site::of_use(&self.body.ir, user, slot));
            if !new.is_const() && !site.has(function, self.body.flow(), new) {
                return Err(Misuse::NotDominated(self.block_name(function[user].block)));
            }
        }
        Ok(())
    }

    /// Each instruction that uses `value`, with each slot that it has it in.
    pub(super) fn uses_of(&self, value: InstId) -> Vec<(InstId, usize)> {
        let function = &self.body.ir;
        let slots = |user| {
            let uses = function.uses(user).iter().enumerate();
            uses.filter(move |&(_, &used)| used == value.into()).map(move |(slot, _)| (user, slot))
        };
        function.users(value).flat_map(slots).collect()
    }

    pub(super) fn replace_all_uses(&mut self, old: InstId, new: ir::Value) -> Result<(), Misuse> {
        self.live(old)?;
        Misuse::unless(self.type_of(new) == self.body.ir[old].ty, 0, "of the old value's type")?;
        let uses = self.uses_of(old);
        self.check_uses(&uses, new)?;
        if new != old.into() {
            self.rewrite(|editor| editor.replace_all_uses(old, new));
            self.locate_direct_calls(&uses, new);
        }
        Ok(())
    }

    fn set_use(&mut self, user: InstId, slot: usize, new: ir::Value) -> Result<(), Misuse> {
        // A phi has one value for all the edges from a block.
        let sources = self.body.ir.blocks_of(user);
        let uses: Vec<_> = match self.body.ir[user].opcode {
            Opcode::Phi => (0..sources.len()).filter(|&at| sources[at] == sources[slot]).collect(),
            _ => vec![slot],
        };
        let uses: Vec<_> = uses.into_iter().map(|slot| (user, slot)).collect();
        self.check_uses(&uses, new)?;
        if uses.iter().any(|&(_, slot)| self.body.ir.uses(user)[slot] != new) {
            self.rewrite(|editor| {
                uses.iter().for_each(|&(_, slot)| editor.set_use(user, slot, new))
            });
            self.locate_direct_calls(&uses, new);
        }
        Ok(())
    }

    fn locate_direct_calls(&mut self, uses: &[(InstId, usize)], new: ir::Value) {
        for &(user, slot) in uses.iter().filter(|_| new.is_const()) {
            if self.body.ir[user].opcode.is_call() && slot + 1 == self.body.ir.uses(user).len() {
                self.locate_call(user);
            }
        }
    }

    /// Fails unless `inst` may go once nothing uses it.
    fn check_erasable(&self, inst: InstId) -> Result<(), Misuse> {
        self.check_free_of_intrinsic_branch()?;
        let function = &self.body.ir;
        let types = function.operands(inst).iter().map(|&used| self.type_of(used));
        let has_token = types.chain([function[inst].ty]).any(|ty| ty == TypeId::TOKEN);
        let mut tags = function.bundles(inst).map(|(tag, _)| self.state.pool.as_string(tag));
        let has_token = has_token || tags.any(|tag| tag == Some(b"preallocated"));
        Misuse::refuse(has_token, "erasing an instruction that makes or takes a token")?;
        if function[inst].opcode.is_terminator() {
            self.check_free_of_tokens(EDGES_WITH_TOKENS)?;
        }
        Ok(())
    }

    /// Erases a terminator. The phis of its successors keep their values until the function is verified.
    fn reopen(&mut self, terminator: InstId) {
        let (function, block) = (&self.body.ir, self.body.ir[terminator].block);
        let mut successors = function.successors(block).to_vec();
        successors.sort_unstable();
        successors.dedup();
        let phis = successors.into_iter().flat_map(|successor| function.phis(successor));
        let phis: Vec<_> = phis
            .map(|phi| (phi, function.operands(phi).to_vec(), function.blocks_of(phi).to_vec()))
            .collect();
        self.rewrite(|editor| {
            editor.erase(terminator);
            editor.settle_phis();
            phis.iter().for_each(|(phi, values, blocks)| editor.set_incoming(*phi, values, blocks));
        });
        self.body.loosen().reopened.insert(block);
        self.forget_graph();
    }

    /// Takes the values that come from `source` out of `phi`.
    pub(super) fn remove_incoming(&mut self, phi: InstId, source: BlockId) {
        let function = &self.body.ir;
        let incoming = function.operands(phi).iter().zip(function.blocks_of(phi));
        let (values, blocks): (Vec<ir::Value>, Vec<BlockId>) =
            incoming.filter(|&(_, &from)| from != source).unzip();
        if blocks.len() < function.blocks_of(phi).len() {
            self.rewrite(|editor| editor.set_incoming(phi, &values, &blocks));
            self.body.loosen();
        }
    }
}

pub(super) const EDGES_WITH_TOKENS: &str = "a change of control flow in a function with tokens";

/// Edits.
impl<'m> Value<'m> {
    /// Makes every instruction and debug record that uses this parameter or result use `new`. If `new`
    /// is computed from it, call [`Instruction::set_operand`] on the other [`users`](Self::users) instead.
    ///
    /// ```
    /// let module = irfold::Module::parse("define i8 @f(i8 %x) { %y = mul i8 %x, %x  ret i8 %y }")?;
    /// let x = module.function("f").unwrap().params()[0];
    /// x.replace_all_uses_with(x.ty().int(3)?)?;
    /// assert_eq!(module.to_string(), "define i8 @f(i8 %x) { %y = mul i8 3, 3  ret i8 %y }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// This is a constant, or [`Instruction::set_operand`] would refuse `new` for one of the uses.
    pub fn replace_all_uses_with(self, new: impl Into<Value<'m>>) -> Result<(), Misuse> {
        let (function, old) = self.require_local()?;
        let new = function.operand(new.into(), 0)?;
        function.edit().replace_all_uses(old, new)
    }

    /// Names a parameter or a result. A name that is taken gets a suffix. A constant stays as it
    /// is, so whatever a [`Builder`](crate::Builder) returns can be named.
    ///
    /// # Errors
    ///
    /// The instruction has no result, or is erased.
    pub fn set_name(self, name: &str) -> Result<(), Misuse> {
        let Some((function, id)) = self.local() else { return Ok(()) };
        Misuse::unless(self.ty != TypeId::VOID, 0, "a value, which a void call does not give")?;
        let mut editing = function.extend();
        editing.live(id)?;
        editing.name(Local::Inst(id), name);
        Ok(())
    }
}

/// Edits. Each fails with [`Misuse::Erased`] once the instruction is erased.
impl<'m> Instruction<'m> {
    /// Locks the function, unless this is erased.
    pub(super) fn edit(self) -> Result<Editing<'m>, Misuse> {
        let editing = self.function.edit();
        editing.live(self.id).map(|()| editing)
    }

    /// Sets one of its [`operands`](Self::operands). A phi takes `value` on every edge from that
    /// operand's block.
    ///
    /// # Errors
    ///
    /// There is no such operand; `value` has another type, or may not be defined there; or LLVM
    /// demands something else there, such as a number for a field's index.
    pub fn set_operand(self, index: usize, value: impl Into<Value<'m>>) -> Result<(), Misuse> {
        let value = self.function.operand(value.into(), index)?;
        let mut editing = self.edit()?;
        let exists = index < editing.body.ir.operands(self.id).len();
        Misuse::unless(exists, index, "one that the instruction has")?;
        editing.set_use(self.id, index, value)
    }

    /// Makes a call call `callee`. It keeps its own function type, convention and attributes.
    ///
    /// # Errors
    ///
    /// This is no call, or calls an intrinsic or inline assembly; or as for [`Self::set_operand`].
    pub fn set_called_value(self, callee: impl Into<Value<'m>>) -> Result<(), Misuse> {
        let callee = self.function.operand(callee.into(), 0)?;
        let mut editing = self.edit()?;
        editing.body.ir.call(self.id).ok_or(Misuse::WrongOperation)?;
        let slot = editing.body.ir.uses(self.id).len() - 1;
        editing.set_use(self.id, slot, callee)
    }

    /// Sets its flags, such as `nsw` or `nnan`.
    ///
    /// # Errors
    ///
    /// It cannot have one of them.
    pub fn set_flags(self, flags: Flags) -> Result<(), Misuse> {
        let mut editing = self.edit()?;
        let ir::Inst { opcode, ty, .. } = editing.body.ir[self.id];
        editing.check_flags(opcode, flags, ty)?;
        editing.rewrite(|editor| editor.set_flags(self.id, flags));
        Ok(())
    }

    /// Sets the `align` of a memory access or an `alloca`, in bytes.
    ///
    /// # Errors
    ///
    /// It is another instruction, or `bytes` is not a power of two up to 2<sup>32</sup>.
    pub fn set_align(self, bytes: u64) -> Result<(), Misuse> {
        let (mut editing, align) = (self.edit()?, Some(alignment(bytes, 0)?));
        let detail = match editing.body.ir[self.id].detail {
            Detail::Access(access) => Detail::Access(Access { align, ..access }),
            Detail::Alloca { allocated, role, .. } => Detail::Alloca { allocated, align, role },
            _ => return Err(Misuse::WrongOperation),
        };
        editing.rewrite(|editor| editor.set_detail(self.id, detail));
        Ok(())
    }

    /// Makes a terminator's edge number `index`, as in [`Block::successors`], lead to `target`. The
    /// phis of the old target lose that edge. Those of `target` must have a value for this block
    /// already: see [`Builder::add_incoming`](crate::Builder::add_incoming).
    ///
    /// This checks the whole function, unless that is still being built.
    ///
    /// # Errors
    ///
    /// There is no such edge; `target` is the entry block, or a phi there lacks a value; a use
    /// would no longer be dominated; or the edge would enter or leave exception handling.
    pub fn set_successor(self, index: usize, target: Block<'m>) -> Result<(), Misuse> {
        let target = self.function.own_block(target)?;
        let mut editing = self.edit()?;
        editing.live_block(target)?;
        let (function, block) = (&editing.body.ir, editing.body.ir[self.id].block);
        let old = function
            .blocks_of(self.id)
            .get(index)
            .filter(|_| function[self.id].opcode != Opcode::Phi);
        let old =
            *old.ok_or(Misuse::Mistyped { operand: index, expected: "an edge that it has" })?;
        if old == target {
            return Ok(());
        } else if target == ir::Function::ENTRY {
            return Err(Misuse::BranchToEntry);
        } else if !function.phis(target).all(|phi| function.blocks_of(phi).contains(&block)) {
            return Err(Misuse::PhiMismatch(editing.block_name(target)));
        }
        editing.check_free_of_tokens(EDGES_WITH_TOKENS)?;
        Misuse::refuse(
            function[self.id].opcode == Opcode::CallBr,
            "a change to the edges of a `callbr`",
        )?;
        let is_alike = pad_of(function, old) == pad_of(function, target);
        Misuse::refuse(
            !is_alike,
            "an edge to a landing pad that is not an unwind edge, or the reverse",
        )?;

        let change = |editor: &mut ir::Editor<'_>| editor.set_successor(self.id, index, target);
        let mut mends = Vec::new();
        if editing.body.loose_ends.is_none() {
            let mut trial = function.clone();
            trial.edit(&mut editing.state.pool, self.function.module.source(), change);
            mends =
                verify::check(&trial, &Default::default()).map_err(|flaw| editing.misuse(flaw))?;
        }
        editing.rewrite(change);
        editing.mend(mends);
        editing.forget_graph();
        Ok(())
    }

    /// Removes it from its function. Debug records that use its result are salvaged. Without its
    /// terminator a block is not [complete](crate::Function::verify), until a
    /// [`Builder`](crate::Builder) gives it another; phis keep their values for the edges that come back.
    ///
    /// # Errors
    ///
    /// Another instruction uses it, or LLVM demands it there, as it does a landing pad.
    pub fn erase(self) -> Result<(), Misuse> {
        let mut editing = self.edit()?;
        let opcode = editing.body.ir[self.id].opcode;
        if editing.body.ir.users(self.id).any(|user| user != self.id) {
            return Err(Misuse::StillUsed);
        }
        Misuse::refuse(is_pad(opcode), "erasing an exception pad")?;
        editing.check_free_of_tail_call(self.id)?;
        editing.check_erasable(self.id)?;
        if opcode.is_terminator() {
            editing.reopen(self.id);
        } else {
            editing.erase(self.id);
        }
        Ok(())
    }

    /// Moves this and all after it to a new block, to which the old one then jumps. A name that is
    /// taken gets a suffix.
    ///
    /// # Errors
    ///
    /// It is a phi or an exception pad, or follows a `musttail` call.
    pub fn split_block(self, name: &str) -> Result<Block<'m>, Misuse> {
        let mut editing = self.edit()?;
        editing.check_gap_before(self.id)?;
        editing.check_free_of_tokens(EDGES_WITH_TOKENS)?;
        let old = editing.body.ir[self.id].block;
        if editing.body.ir.terminator(old).is_none() {
            return Err(Misuse::BlockNotEnded(editing.block_name(old)));
        }
        let (function, pool) = (&editing.body.ir, &editing.state.pool);
        let escapes = std::iter::successors(Some(self.id), |&inst| function.next(inst))
            .filter_map(|inst| function.named_callee(pool, inst))
            .any(|callee| pool.global(callee).name.starts_with(b"llvm.localescape"));
        Misuse::refuse(escapes, "moving `llvm.localescape` out of the entry block")?;
        let id = editing.rewrite(|editor| {
            let new = editor.split_block(self.id);
            let jump = editor.last(old).expect("splitting ends the block");
            editor.copy_attachments(self.id, jump, &[ir::Attachment::LOCATION]);
            new
        });
        editing.name(Local::Block(id), name);
        editing.forget_graph();
        Ok(Block { function: self.function, id })
    }
}

/// Edits.
impl Block<'_> {
    /// Removes the block and all in it. The phis of its successors lose their values from it.
    ///
    /// # Errors
    ///
    /// It is the entry block or is erased; another block leads to it or uses one of its values; or
    /// its address is taken.
    pub fn erase(self) -> Result<(), Misuse> {
        let mut editing = self.function.edit();
        editing.live_block(self.id)?;
        let function = &editing.body.ir;
        let is_outside = |(user, slot)| match Site::of_use(function, user, slot) {
            Site::Edge(from, to) => from != self.id && to != self.id,
            _ => function[user].block != self.id,
        };
        if self.id == ir::Function::ENTRY
            || function.is_address_taken(self.id)
            || editing.body.predecessors(self.id).iter().any(|&from| from != self.id)
            || function.insts(self.id).any(|inst| editing.uses_of(inst).into_iter().any(is_outside))
        {
            return Err(Misuse::StillUsed);
        }
        function.insts(self.id).try_for_each(|inst| editing.check_erasable(inst))?;
        // In a function that is being built, a phi may name a block that does not lead to it.
        let was_complete = editing.body.loose_ends.is_none();
        let blocks: Vec<_> = if was_complete {
            function.successors(self.id).to_vec()
        } else {
            function.blocks().collect()
        };
        let phis: Vec<_> = blocks.into_iter().flat_map(|block| function.phis(block)).collect();
        phis.into_iter().for_each(|phi| editing.remove_incoming(phi, self.id));
        editing.rewrite(|editor| editor.erase_block(self.id));
        editing.forget_graph();
        Ok(())
    }
}

pub(super) fn alignment(bytes: u64, operand: usize) -> Result<Align, Misuse> {
    let expected = "an alignment: a power of two, up to 2^32";
    Align::new(bytes)
        .filter(|align| align.log2() <= 32)
        .ok_or(Misuse::Mistyped { operand, expected })
}
