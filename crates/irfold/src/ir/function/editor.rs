//! The one way to change a function once it has been read.
//!
//! The editor keeps the layout, the use lists, the phis and the debug records right, and notes which
//! instructions a writer can no longer copy from the source. It checks neither types nor dominance:
//! a pass knows those, and the library's API checks them for its callers.

use std::ops::Deref;

use super::edges::StalePhis;
use super::users::User;
use super::{Access, Detail, Function, Replacements};
use crate::ir::{
    Align, Attachment, Attachments, Attribute, AttributeArgument, BlockId, Call, Carried,
    CarriedCall, Const, Flags, FunctionAttrs, Gap, InstId, Interface, Local, Op, Opcode, Pool, Run,
    Source, TypeId, Value, ValueAttrs,
};

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// At the very top of a block, where a phi may stand.
    Start(BlockId),
    /// Just before an instruction, and so after the debug records that precede that.
    Before(InstId),
    /// Just after an instruction, and so before the debug records that follow that.
    After(InstId),
    End(BlockId),
}

/// A function that is being changed. It dereferences to that function.
pub(crate) struct Editor<'a> {
    pub(super) function: &'a mut Function,
    pub(crate) pool: &'a mut Pool,
    pub(crate) source: &'a dyn Source,
    pub(super) stale_phis: StalePhis,
    /// The phis that have lost their last incoming value.
    pub(super) emptied_phis: Vec<InstId>,
    /// The instructions that have been erased, and that debug records may still name.
    pub(super) erased: Vec<InstId>,
}

impl Deref for Editor<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

impl Function {
    /// Has `edit` change the function, which was read from `source`. Phis and debug records are
    /// brought up to date at the end.
    pub(crate) fn edit<T>(
        &mut self,
        pool: &mut Pool,
        source: &dyn Source,
        edit: impl FnOnce(&mut Editor<'_>) -> T,
    ) -> T {
        let (stale_phis, emptied_phis, erased) = Default::default();
        let mut editor = Editor { function: self, pool, source, stale_phis, emptied_phis, erased };
        let result = edit(&mut editor);
        editor.settle_phis();
        editor.salvage_debug_records();
        result
    }
}

/// Instructions.
impl Editor<'_> {
    /// The pool, to make constants in while the function is read.
    #[inline]
    pub(crate) fn split(&mut self) -> (&mut Pool, &Function) {
        (self.pool, self.function)
    }

    /// The function, for an edit that its revision must show.
    #[inline]
    pub(super) fn change(&mut self) -> &mut Function {
        self.function.revision += 1;
        self.function
    }

    /// Adds an instruction, with `hidden` and `detail` as for [`Function::push`]. For a phi see
    /// [`Self::insert_phi`], and for a terminator [`Self::terminate`].
    pub(crate) fn insert(
        &mut self,
        place: Place,
        op: Op<'_>,
        hidden: &[Value],
        detail: Detail,
    ) -> InstId {
        let inst = self.change().create(Function::ENTRY, op, hidden, detail);
        self.link(inst, place);
        op.operands.iter().chain(hidden).for_each(|&used| self.note_use(used, User::Inst(inst)));
        inst
    }

    /// Adds, before a `memcpy` or `memmove`, another with these operands. All that is said of it is
    /// the alignment of its two ends, and its source location.
    pub(crate) fn repeat_copy(
        &mut self,
        copy: InstId,
        operands: &[Value],
        aligns: [Align; 2],
    ) -> InstId {
        let (call, callee) = (self.call(copy).copied(), self.uses(copy).last().copied());
        let (call, callee) = call.zip(callee).expect("a copy is a call");
        let attrs = aligns.map(|align| ValueAttrs { align, ..ValueAttrs::default() });
        let (arg_attrs, attrs) = (self.function.add_attrs(&attrs), FunctionAttrs::default());
        let call = self.function.add_call(Call { arg_attrs, attrs, must_tail: false, ..call });
        let op = Op::new(self[copy].opcode, TypeId::VOID, operands);
        let inst = self.insert(Place::Before(copy), op, &[callee], Detail::Call(call));
        let spelled = |align: Align| {
            vec![Attribute::Keyword("align".into(), AttributeArgument::Number(align.bytes()))]
        };
        let interface = Interface { arguments: aligns.map(spelled).into(), ..Interface::default() };
        self.carried_mut(inst).call =
            Some(Box::new(CarriedCall { interface, ..Default::default() }));
        self.copy_attachments(copy, inst, &[Attachment::LOCATION]);
        inst
    }

    /// Moves an instruction that is not a terminator. The debug records before it stay behind.
    pub(crate) fn move_to(&mut self, inst: InstId, place: Place) {
        self.unlink(inst);
        self.link(inst, place);
    }

    /// Removes an instruction that no other will use. Debug records that use it are salvaged.
    #[inline]
    pub(crate) fn erase(&mut self, inst: InstId) {
        if self[inst].opcode.is_terminator() {
            self.drop_edges(inst);
        }
        self.unlink(inst);
        self.retire(inst);
    }

    /// Marks an instruction as erased, once it is out of the layout.
    #[inline]
    pub(super) fn retire(&mut self, inst: InstId) {
        self.function.insts[inst].is_erased = true;
        self.function.erased_count += 1;
        if !self.debug.is_empty() {
            self.erased.push(inst);
        }
    }

    fn link(&mut self, inst: InstId, place: Place) {
        let (block, next) = match place {
            Place::Start(block) => (block, self.first(block)),
            Place::Before(next) => (self[next].block, Some(next)),
            Place::After(previous) => (self[previous].block, self.next(previous)),
            Place::End(block) => (block, None),
        };
        let function = self.change();
        function.insts[inst].block = block;
        function.layout.insert(inst, block, next);
        if matches!(place, Place::Before(_) | Place::End(_)) {
            function.debug.shift(next.map_or(Gap::End(block), Gap::Before), Gap::Before(inst));
        }
    }

    #[inline]
    fn unlink(&mut self, inst: InstId) {
        let (block, next) = (self[inst].block, self.next(inst));
        let function = self.change();
        function.layout.remove(inst, block);
        function.debug.shift(Gap::Before(inst), next.map_or(Gap::End(block), Gap::Before));
    }

    /// Names a value or a block. No other in the function may have that name.
    pub(crate) fn set_name(&mut self, local: Local, name: &[u8]) {
        self.change().given_names.insert(local, name.into());
    }

    pub(crate) fn set_flags(&mut self, inst: InstId, flags: Flags) {
        if self[inst].flags != flags {
            self.carried_mut(inst);
            self.function.insts[inst].flags = flags;
        }
    }

    pub(crate) fn set_detail(&mut self, inst: InstId, detail: Detail) {
        if self[inst].detail != detail {
            self.carried_mut(inst);
            self.function.insts[inst].detail = detail;
        }
    }

    /// Sets what the IR has read from the attachments of a load. Those are the caller's to change.
    pub(crate) fn set_load_attrs(&mut self, load: InstId, access: Access, attrs: ValueAttrs) {
        let attrs = (attrs != ValueAttrs::default()).then(|| self.function.add_load_attrs(attrs));
        self.set_detail(load, Detail::Access(Access { attrs, ..access }));
    }
}

/// Operands.
impl Editor<'_> {
    #[inline]
    pub(super) fn note_use(&mut self, used: Value, user: User) {
        if let Some(lists) = self.function.use_lists.get_mut() {
            lists.add(used, user);
        }
    }

    /// Sets one of [`Function::uses`].
    #[inline]
    pub(crate) fn set_use(&mut self, user: InstId, index: usize, value: Value) {
        // A writer can patch where the source names a value, but not where it spells a constant.
        if self.uses(user)[index].is_const() {
            self.carried_mut(user);
        }
        self.change().uses_mut(user)[index] = value;
        self.note_use(value, User::Inst(user));
    }

    /// Makes each bundle of an `assume` say nothing if it has an operand that `is_dropped`: LLVM's
    /// `dropDroppableUses`.
    pub(crate) fn ignore_bundles(&mut self, assume: InstId, is_dropped: impl Fn(Value) -> bool) {
        let ignore = self.pool.intern(TypeId::METADATA, Const::String(b"ignore"[..].into()));
        let mut next = self.operands(assume).len();
        for bundle in self.call(assume).map_or(0..0, |call| call.bundles.range()) {
            let start = next;
            next += self.bundles[bundle].operand_count as usize;
            for slot in start..next {
                let used = self.uses(assume)[slot];
                if is_dropped(used) {
                    let poison = self.pool.poison(self.type_of(self.pool, used));
                    self.carried_mut(assume);
                    self.set_use(assume, slot, poison.into());
                    self.function.bundles[bundle].tag = ignore;
                }
            }
        }
    }

    /// Puts another form of the same constant in the place of a use, for folds to look at. That is
    /// no change to the function, and the caller must put the first form back.
    pub(crate) fn show_constant_as(&mut self, user: InstId, index: usize, form: Value) {
        self.function.uses_mut(user)[index] = form;
    }

    /// Gives `user`, which is not a call, these operands in place of its own.
    pub(super) fn set_operands(&mut self, user: InstId, operands: &[Value]) {
        self.carried_mut(user);
        let function = &mut *self.function;
        function.insts[user].uses = Run::copy(&mut function.uses, operands);
        function.insts[user].operand_count = operands.len() as u32;
        operands.iter().for_each(|&used| self.note_use(used, User::Inst(user)));
    }

    /// LLVM's `replaceAllUsesWith`, in time linear in the size of the users.
    pub(crate) fn replace_all_uses(&mut self, old: InstId, new: Value) {
        let users = self.possible_users(old);
        if let Some(lists) = self.function.use_lists.get_mut() {
            lists.clear(old);
        }
        let replace = |uses: &mut [Value]| {
            uses.iter_mut().filter(|used| **used == old.into()).for_each(|used| *used = new);
        };
        for user in users {
            let function = self.change();
            match user {
                User::Inst(inst) => replace(function.uses_mut(inst)),
                User::Record(record) => {
                    let mut record = function.debug[record];
                    for (location, _) in record.locations_mut() {
                        replace(&mut function.debug.operands[location.operands.range()]);
                    }
                }
            }
            self.note_use(new, user);
        }
    }

    /// Makes all of `replacements`, in one pass over the function's uses.
    pub(crate) fn replace_all(&mut self, replacements: &mut Replacements) {
        if replacements.is_empty() {
            return;
        }
        let function = self.change();
        function.use_lists.take();
        for uses in [&mut function.uses, &mut function.debug.operands] {
            for used in uses {
                *used = replacements.resolve(*used);
            }
        }
    }
}

/// What the IR carries without modelling it.
impl Editor<'_> {
    /// Takes the carried parts of `inst` out of its origin, so that they can change. From then on a
    /// writer spells the instruction itself.
    pub(crate) fn carried_mut(&mut self, inst: InstId) -> &mut Carried {
        let id = self[inst].carried.unwrap_or_else(|| {
            let (opcode, origin) = (self[inst].opcode, self[inst].origin);
            let has_arguments =
                opcode.is_call() || matches!(opcode, Opcode::CatchPad | Opcode::CleanupPad);
            let call = (has_arguments && !origin.is_empty())
                .then(|| Box::new(self.source.call(self.pool, origin)));
            let attachments = self.attachments(self.source, inst);
            self.function.carried.push(Carried { attachments, call })
        });
        let function = self.change();
        function.insts[inst].carried = Some(id);
        &mut function.carried[id]
    }

    /// Drops the attachments of `inst` that are not to be kept. What the IR has read from them, such
    /// as a load's range, is the caller's to drop.
    pub(crate) fn retain_attachments(&mut self, inst: InstId, keep: impl Fn(&Attachment) -> bool) {
        if !self.attachments(self.source, inst).iter().all(&keep) {
            self.carried_mut(inst).attachments.retain(|attachment| keep(attachment));
        }
    }

    /// Gives the new instruction `to` those attachments of `from` that have one of these kinds.
    pub(crate) fn copy_attachments(&mut self, from: InstId, to: InstId, kinds: &[&[u8]]) {
        let mut attachments = self.attachments(self.source, from);
        attachments.retain(|attachment| kinds.contains(&&*attachment.kind));
        if !attachments.is_empty() {
            self.carried_mut(to).attachments.extend(attachments);
        }
    }
}

impl Function {
    /// The attachments of `inst`, in a function that was read from `source`.
    pub(crate) fn attachments(&self, source: &dyn Source, inst: InstId) -> Attachments {
        match (self.carried(inst), self[inst].origin) {
            (Some(carried), _) => carried.attachments.clone(),
            (None, origin) if origin.is_empty() => Attachments::new(),
            (None, origin) => source.attachments(origin),
        }
    }
}
