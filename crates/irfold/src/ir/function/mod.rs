//! A function's body: instructions in blocks, with no allocation per instruction.
//!
//! An id names an instruction or a block for good, and says nothing of its place: that is the
//! layout's. A reader appends to a function, and from then on only an [`Editor`] changes it.

mod copy;
mod debug_uses;
mod edges;
mod editor;
mod instruction;
mod layout;
mod replacements;
mod users;

use std::iter::successors;
use std::ops::{Index, Range};
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::{
    Atomic, Carried, ConstId, DebugRecords, GlobalId, Id, Op, Opcode, Pool, Run, Span, Table,
    TypeId, Value, ValueAttrs, ValueKind, id,
};
pub(crate) use editor::{Editor, Place};
pub(crate) use instruction::*;
use layout::Layout;
pub(crate) use layout::Position;
pub(crate) use replacements::Replacements;
use users::UseLists;

id! {
    /// A parameter or an instruction. Parameters come first.
    #[derive(PartialOrd, Ord)]
    InstId
}
id! {
    /// A basic block.
    #[derive(PartialOrd, Ord)]
    BlockId
}

/// What a local name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Local {
    Inst(InstId),
    Block(BlockId),
}

/// A function's body. [`Self::reset`] reuses the allocations for the next one.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    global: GlobalId,
    /// Whether some instruction has `!fpmath`, and so need not be correctly rounded.
    pub(crate) has_loose_floats: bool,
    param_count: usize,
    insts: Table<InstId, Inst>,
    layout: Layout,
    uses: Vec<Value>,
    block_lists: Vec<BlockId>,
    calls: Table<CallId, Call>,
    call_sites: Vec<InstId>,
    load_attrs: Table<AttrsId, ValueAttrs>,
    arg_attrs: Vec<ValueAttrs>,
    bundles: Vec<Bundle>,
    atomics: Table<AtomicId, Atomic>,
    carried: Table<CarriedId, Carried>,
    pub(crate) debug: DebugRecords,
    /// The names that edits have given. Those of the source are the reader's to keep.
    given_names: HashMap<Local, Box<[u8]>>,
    /// The blocks that a `blockaddress` names, sorted.
    address_taken: Vec<BlockId>,
    use_lists: OnceLock<UseLists>,
    /// How many edits there have been.
    revision: u64,
    erased_count: usize,
    edge_revision: u64,
}

impl Index<InstId> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

/// Reading from a source.
impl Function {
    pub(crate) const ENTRY: BlockId = BlockId::at(0);

    /// The body of `global`, with its parameters and an empty entry block.
    pub(crate) fn new(pool: &Pool, global: GlobalId) -> Self {
        let mut function = Self {
            global,
            has_loose_floats: false,
            param_count: 0,
            insts: Table::default(),
            layout: Layout::default(),
            uses: Vec::new(),
            block_lists: Vec::new(),
            calls: Table::default(),
            call_sites: Vec::new(),
            load_attrs: Table::default(),
            arg_attrs: Vec::new(),
            bundles: Vec::new(),
            atomics: Table::default(),
            carried: Table::default(),
            debug: DebugRecords::default(),
            given_names: HashMap::new(),
            address_taken: Vec::new(),
            use_lists: OnceLock::new(),
            revision: 0,
            erased_count: 0,
            edge_revision: 0,
        };
        function.reset(pool, global);
        function
    }

    /// Makes this what [`Self::new`] would return.
    pub(crate) fn reset(&mut self, pool: &Pool, global: GlobalId) {
        self.global = global;
        self.has_loose_floats = false;
        self.insts.clear();
        self.layout.clear();
        let entry = self.new_block();
        self.append_block(entry);
        self.uses.clear();
        self.block_lists.clear();
        self.calls.clear();
        self.call_sites.clear();
        self.load_attrs.clear();
        self.arg_attrs.clear();
        self.bundles.clear();
        self.atomics.clear();
        self.carried.clear();
        self.debug.clear();
        self.given_names.clear();
        self.address_taken.clear();
        self.use_lists.take();
        (self.revision, self.erased_count, self.edge_revision) = (0, 0, 0);
        let signature = pool.types.signature(pool.global(global).value_type);
        for &ty in signature.into_iter().flat_map(|signature| &*signature.params) {
            self.create(Self::ENTRY, Op::new(Opcode::Parameter, ty, &[]), &[], Detail::None);
        }
        self.param_count = self.insts.len();
    }

    /// A block that has been named, and that [`Self::append_block`] is yet to give its place.
    #[inline(always)]
    pub(crate) fn new_block(&mut self) -> BlockId {
        self.layout.new_block()
    }

    #[inline(always)]
    pub(crate) fn append_block(&mut self, block: BlockId) {
        self.layout.append_block(block);
    }

    /// Appends an instruction to `block`. Its `op.source` is not read: `detail` says that.
    /// For a call, `hidden` is the operands of its bundles and then the callee.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        block: BlockId,
        op: Op<'_>,
        hidden: &[Value],
        detail: Detail,
    ) -> InstId {
        let id = self.create(block, op, hidden, detail);
        self.layout.append(id, block);
        id
    }

    /// An instruction that is not in the layout yet.
    #[inline(always)]
    fn create(&mut self, block: BlockId, op: Op<'_>, hidden: &[Value], detail: Detail) -> InstId {
        let uses = Run::append(&mut self.uses, op.operands).extend(&mut self.uses, hidden);
        let Op { opcode, flags, ty, .. } = op;
        self.layout.new_inst();
        if matches!(detail, Detail::Call(_)) {
            self.call_sites.push(InstId::new(self.insts.len()));
        }
        self.insts.push(Inst {
            opcode,
            flags,
            ty,
            block,
            detail,
            origin: Span::default(),
            is_erased: false,
            uses,
            operand_count: op.operands.len() as u32,
            carried: None,
        })
    }

    #[inline(always)]
    pub(crate) fn set_origin(&mut self, id: InstId, origin: Span) {
        self.insts[id].origin = origin;
    }

    #[inline(always)]
    pub(crate) fn add_blocks(&mut self, blocks: &[BlockId]) -> Run {
        Run::append(&mut self.block_lists, blocks)
    }

    #[inline]
    pub(crate) fn add_attrs(&mut self, attrs: &[ValueAttrs]) -> Run {
        Run::append(&mut self.arg_attrs, attrs)
    }

    #[inline]
    pub(crate) fn add_bundles(&mut self, bundles: &[Bundle]) -> Run {
        Run::append(&mut self.bundles, bundles)
    }

    #[inline]
    pub(crate) fn add_call(&mut self, call: Call) -> CallId {
        self.calls.push(call)
    }

    pub(crate) fn add_load_attrs(&mut self, attrs: ValueAttrs) -> AttrsId {
        self.load_attrs.push(attrs)
    }

    /// Adds what attachments say of a result, for a reader that meets them after the instructions.
    /// Of a call, only a range counts.
    pub(crate) fn describe_result(&mut self, id: InstId, attrs: ValueAttrs) {
        match &mut self.insts[id] {
            Inst { opcode: Opcode::Load, detail: Detail::Access(access), .. } => {
                access.attrs = Some(self.load_attrs.push(attrs));
            }
            &mut Inst { detail: Detail::Call(call), .. }
                if !self.calls[call].attrs.has_unknown() =>
            {
                let own = &mut self.calls[call].result_attrs.range;
                *own = own.or(attrs.range);
            }
            _ => {}
        }
    }

    /// Takes over the names of the source, for a format whose writer does not keep them.
    pub(crate) fn name_as_read(&mut self, names: HashMap<Local, Box<[u8]>>) {
        self.given_names = names;
    }

    pub(crate) fn set_address_taken(&mut self, blocks: impl IntoIterator<Item = BlockId>) {
        self.address_taken.extend(blocks);
        self.address_taken.sort_unstable();
    }

    pub(crate) fn add_atomic(&mut self, atomic: Atomic) -> AtomicId {
        self.atomics.push(atomic)
    }

    /// Replaces each use of `id` by what `resolve` makes of it, for a reader that has met names
    /// before their definitions.
    pub(crate) fn resolve_forward_uses(&mut self, id: InstId, resolve: impl Fn(Value) -> Value) {
        self.uses_mut(id).iter_mut().for_each(|used| *used = resolve(*used));
    }

    #[inline]
    fn uses_mut(&mut self, id: InstId) -> &mut [Value] {
        &mut self.uses[self.insts[id].uses.range()]
    }

    fn blocks_of_mut(&mut self, id: InstId) -> &mut [BlockId] {
        let run = self.block_run(id);
        &mut self.block_lists[run.range()]
    }
}

/// Questions.
impl Function {
    pub(crate) fn global(&self) -> GlobalId {
        self.global
    }

    /// The number of ids of parameters and instructions, the erased ones included.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub(crate) fn get(&self, id: InstId) -> Option<&Inst> {
        self.insts.get(id)
    }

    /// How many instructions it has now.
    pub(crate) fn instruction_count(&self) -> usize {
        self.len() - self.param_count - self.erased_count
    }

    /// A number that each edit raises. It is zero for a function that is as it was read.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// As [`Self::revision`], for the edits that add or remove an edge.
    pub(crate) fn edge_revision(&self) -> u64 {
        self.edge_revision
    }

    /// The calls and invokes that are not erased, in the order they were made.
    #[inline]
    pub(crate) fn call_sites(&self) -> impl Iterator<Item = InstId> {
        self.call_sites.iter().copied().filter(|&call| !self[call].is_erased)
    }

    /// The parameters and the instructions that are not erased, in the order they were made. That
    /// is quicker to walk than the layout.
    #[inline]
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = InstId> {
        self.insts.iter().filter(|(_, inst)| !inst.is_erased).map(|(id, _)| id)
    }

    pub(crate) fn params(&self) -> impl ExactSizeIterator<Item = InstId> + use<> {
        (0..self.param_count).map(InstId::new)
    }

    /// The number of ids of blocks, the erased ones included.
    #[inline]
    pub(crate) fn block_count(&self) -> usize {
        self.layout.block_ids().len()
    }

    /// The blocks in the order of the layout, the entry first.
    #[inline]
    pub(crate) fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone {
        successors(Some(Self::ENTRY), |&block| self.next_block(block))
    }

    #[inline]
    pub(crate) fn next_block(&self, block: BlockId) -> Option<BlockId> {
        self.layout.next_block(block)
    }

    /// Whether a `blockaddress` names `block`, which must then stay.
    #[inline]
    pub(crate) fn is_address_taken(&self, block: BlockId) -> bool {
        self.address_taken.binary_search(&block).is_ok()
    }

    /// Whether `block` is in the layout: it is not erased.
    #[inline]
    pub(crate) fn has_block(&self, block: BlockId) -> bool {
        self.layout.has_block(block)
    }

    #[inline]
    pub(crate) fn first(&self, block: BlockId) -> Option<InstId> {
        self.layout.first(block)
    }

    #[inline]
    pub(crate) fn last(&self, block: BlockId) -> Option<InstId> {
        self.layout.last(block)
    }

    /// For an instruction that has just been erased, the one that followed it.
    #[inline]
    pub(crate) fn next(&self, id: InstId) -> Option<InstId> {
        self.layout.next(id)
    }

    #[inline]
    pub(crate) fn previous(&self, id: InstId) -> Option<InstId> {
        self.layout.previous(id)
    }

    /// Where an instruction stands in its block. Inserting another may change that.
    #[inline]
    pub(crate) fn position(&self, id: InstId) -> Position {
        self.layout.position(id)
    }

    #[inline]
    pub(crate) fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone + '_ {
        successors(self.first(block), |&id| self.next(id))
    }

    /// All the instructions, in the order of the layout.
    #[inline]
    pub(crate) fn instructions(&self) -> impl Iterator<Item = InstId> {
        self.blocks().flat_map(|block| self.insts(block))
    }

    /// `None` only while the block is being built or edited.
    #[inline]
    pub(crate) fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.last(block).filter(|&last| self[last].opcode.is_terminator())
    }

    #[inline(always)]
    pub(crate) fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |terminator| self.blocks_of(terminator))
    }

    /// A terminator's successors, or a phi's incoming blocks.
    #[inline(always)]
    pub(crate) fn blocks_of(&self, id: InstId) -> &[BlockId] {
        &self.block_lists[self.block_run(id).range()]
    }

    #[inline(always)]
    fn block_run(&self, id: InstId) -> Run {
        match self[id].detail {
            Detail::Blocks(run) => run,
            Detail::Call(call) => self.calls[call].successors,
            _ => Run::default(),
        }
    }

    /// How many of the successors of a `catchswitch` are handlers. The last is where it unwinds to,
    /// unless that starts with a `catchpad`, to which nothing can unwind.
    pub(crate) fn handler_count(&self, id: InstId) -> usize {
        let Some((&last, others)) = self.blocks_of(id).split_last() else { return 0 };
        let is_handler = self.insts(last).any(|inst| self[inst].opcode == Opcode::CatchPad);
        others.len() + usize::from(is_handler)
    }

    /// See [`Op`] for their order.
    #[inline(always)]
    pub(crate) fn operands(&self, id: InstId) -> &[Value] {
        let start = self[id].uses.range().start;
        &self.uses[start..start + self[id].operand_count as usize]
    }

    /// The operands, and then a call's bundle operands and its callee.
    #[inline]
    pub(crate) fn uses(&self, id: InstId) -> &[Value] {
        &self.uses[self[id].uses.range()]
    }

    /// The uses of all instructions, the erased ones too. Setting a use changes its own slot alone.
    #[inline]
    pub(crate) fn all_uses(&self) -> &[Value] {
        &self.uses
    }

    /// Where [`Self::all_uses`] has those of `id`.
    #[inline]
    pub(crate) fn use_slots(&self, id: InstId) -> Range<usize> {
        self[id].uses.range()
    }

    /// What an instruction carries, if an edit has taken that out of its origin.
    #[inline]
    pub(crate) fn carried(&self, id: InstId) -> Option<&Carried> {
        self[id].carried.map(|carried| &self.carried[carried])
    }

    #[inline]
    pub(crate) fn has_given_names(&self) -> bool {
        !self.given_names.is_empty()
    }

    #[inline]
    pub(crate) fn given_name(&self, local: Local) -> Option<&[u8]> {
        if self.given_names.is_empty() {
            None
        } else {
            self.given_names.get(&local).map(|name| &**name)
        }
    }

    pub(crate) fn atomic(&self, id: InstId) -> Option<&Atomic> {
        match self[id].detail {
            Detail::Access(Access { atomic: Some(atomic), .. }) | Detail::Fence(atomic) => {
                Some(&self.atomics[atomic])
            }
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn op(&self, id: InstId) -> Op<'_> {
        let Inst { opcode, flags, ty, detail, .. } = self[id];
        let source = match detail {
            Detail::Gep(source) | Detail::Alloca { allocated: source, .. } => Some(source),
            _ => None,
        };
        Op { opcode, flags, ty, operands: self.operands(id), source }
    }

    #[inline]
    pub(crate) fn type_of(&self, pool: &Pool, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Const(id) => pool.type_of(id),
            ValueKind::Inst(id) => self[id].ty,
        }
    }

    #[inline]
    pub(crate) fn call(&self, id: InstId) -> Option<&Call> {
        if let Detail::Call(call) = self[id].detail { Some(&self.calls[call]) } else { None }
    }

    /// The function that a call names, unless an unknown attribute may change what the call does.
    #[inline(always)]
    pub(crate) fn callee(&self, pool: &Pool, id: InstId) -> Option<GlobalId> {
        if self.call(id)?.attrs.has_unknown() { None } else { self.named_callee(pool, id) }
    }

    /// The function that a call names, if it calls it with its own type.
    #[inline(always)]
    pub(crate) fn named_callee(&self, pool: &Pool, id: InstId) -> Option<GlobalId> {
        let call = self.call(id)?;
        let global = pool.as_global(self.uses(id).last()?.as_const()?)?;
        (pool.global(global).value_type == call.signature).then_some(global)
    }

    /// Whether any call has, or had, a bundle with this tag.
    pub(crate) fn has_bundle(&self, pool: &Pool, tag: &[u8]) -> bool {
        self.bundles.iter().any(|bundle| pool.as_string(bundle.tag) == Some(tag))
    }

    /// A call's bundles: each tag, with its operands.
    pub(crate) fn bundles(&self, id: InstId) -> impl Iterator<Item = (ConstId, &[Value])> {
        let bundles = self.call(id).map_or(&[][..], |call| &self.bundles[call.bundles.range()]);
        let mut rest = &self.uses(id)[self[id].operand_count as usize..];
        bundles.iter().filter_map(move |bundle| {
            Some((bundle.tag, rest.split_off(..bundle.operand_count as usize)?))
        })
    }

    /// What is declared of a parameter, or of the result of a load or call.
    #[inline]
    pub(crate) fn result_attrs(&self, pool: &Pool, id: InstId) -> ValueAttrs {
        match self[id].detail {
            Detail::Access(Access { attrs: Some(attrs), .. }) => self.load_attrs[attrs],
            Detail::Call(call) => {
                let own = self.calls[call].result_attrs;
                self.callee(pool, id)
                    .map_or(own, |callee| own.and(pool.global(callee).result_attrs))
            }
            _ if id.index() < self.param_count => pool.global(self.global).param(id.index()),
            _ => ValueAttrs::default(),
        }
    }

    /// What a call and its callee declare of argument `index`.
    #[inline(always)]
    pub(crate) fn arg_attrs(&self, pool: &Pool, id: InstId, index: usize) -> ValueAttrs {
        let own = self.call(id).and_then(|call| self.arg_attrs[call.arg_attrs.range()].get(index));
        let own = own.copied().unwrap_or_default();
        self.callee(pool, id).map_or(own, |callee| own.and(pool.global(callee).param(index)))
    }
}
