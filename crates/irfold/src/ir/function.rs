//! A function's body: instructions in blocks, with no allocation per instruction.

use std::iter::successors;
use std::ops::Index;

use super::{
    Align, ConstId, Flags, FunctionAttrs, GlobalId, Id, Op, Opcode, Pool, Run, Table, TypeId,
    Value, ValueAttrs, ValueKind, id,
};

id! {
    /// A parameter or an instruction. Parameters come first, and ids rise within a block.
    InstId
}
id! {
    /// A basic block.
    BlockId
}
id! {
    /// The particulars of one call.
    CallId
}
id! {
    /// What the metadata on one load says.
    AttrsId
}

/// What an instruction has besides its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// A GEP's source element type.
    Gep(TypeId),
    Alloca {
        allocated: TypeId,
        align: Option<Align>,
    },
    /// A load, store or atomic update.
    Access(Access),
    Call(CallId),
    /// A terminator's successors, or a phi's incoming blocks. A `switch` lists its default first.
    Blocks(Run),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub(crate) align: Option<Align>,
    pub(crate) volatile: bool,
    /// Atomic, and stronger than `unordered`.
    pub(crate) ordered: bool,
    pub(crate) attrs: Option<AttrsId>,
}

/// What is said at a call itself. The callee may add to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    /// The function type that the call uses.
    pub(crate) signature: TypeId,
    pub(crate) attrs: FunctionAttrs,
    /// From attributes, and from metadata such as `!range`.
    pub(crate) result_attrs: ValueAttrs,
    /// From [`Function::add_attrs`]. May be shorter than the list of arguments.
    pub(crate) arg_attrs: Run,
    /// From [`Function::add_bundles`].
    pub(crate) bundles: Run,
    /// From [`Function::add_blocks`]: the successors of an `invoke` or `callbr`, the normal one first.
    pub(crate) successors: Run,
    pub(crate) must_tail: bool,
}

/// An operand bundle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bundle {
    /// A [`Const::String`](super::Const::String).
    pub(crate) tag: ConstId,
    pub(crate) operand_count: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub(crate) opcode: Opcode,
    pub(crate) flags: Flags,
    /// The type of the result.
    pub(crate) ty: TypeId,
    pub(crate) block: BlockId,
    pub(crate) detail: Detail,
    /// The operands, and after them a call's bundle operands and its callee.
    uses: Run,
    operand_count: u32,
    next: Option<InstId>,
}

impl Inst {
    #[inline]
    pub(crate) fn has_uses(&self) -> bool {
        !self.uses.range().is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Block {
    first: Option<InstId>,
    last: Option<InstId>,
}

/// A function's body. [`Self::reset`] reuses the allocations for the next one.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    global: GlobalId,
    /// Whether some instruction has `!fpmath`, and so need not be correctly rounded.
    pub(crate) has_loose_floats: bool,
    param_count: usize,
    insts: Table<InstId, Inst>,
    blocks: Table<BlockId, Block>,
    uses: Vec<Value>,
    block_lists: Vec<BlockId>,
    calls: Table<CallId, Call>,
    load_attrs: Table<AttrsId, ValueAttrs>,
    arg_attrs: Vec<ValueAttrs>,
    bundles: Vec<Bundle>,
}

impl Index<InstId> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

/// Building.
impl Function {
    pub(crate) const ENTRY: BlockId = BlockId::at(0);

    /// The body of `global`, with its parameters and an empty entry block.
    pub(crate) fn new(pool: &Pool, global: GlobalId) -> Self {
        let mut function = Self {
            global,
            has_loose_floats: false,
            param_count: 0,
            insts: Table::default(),
            blocks: Table::default(),
            uses: Vec::new(),
            block_lists: Vec::new(),
            calls: Table::default(),
            load_attrs: Table::default(),
            arg_attrs: Vec::new(),
            bundles: Vec::new(),
        };
        function.reset(pool, global);
        function
    }

    /// Makes this what [`Self::new`] would return.
    pub(crate) fn reset(&mut self, pool: &Pool, global: GlobalId) {
        self.global = global;
        self.has_loose_floats = false;
        self.insts.clear();
        self.blocks.reset(1, Block::default());
        self.uses.clear();
        self.block_lists.clear();
        self.calls.clear();
        self.load_attrs.clear();
        self.arg_attrs.clear();
        self.bundles.clear();
        let signature = pool.types.signature(pool.global(global).value_type);
        for &ty in signature.into_iter().flat_map(|signature| &*signature.params) {
            self.insts.push(Inst {
                opcode: Opcode::Parameter,
                flags: Flags::NONE,
                ty,
                block: Self::ENTRY,
                detail: Detail::None,
                uses: Run::default(),
                operand_count: 0,
                next: None,
            });
        }
        self.param_count = self.insts.len();
    }

    #[inline(always)]
    pub(crate) fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default())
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
        let uses = Run::append(&mut self.uses, op.operands).extend(&mut self.uses, hidden);
        let Op { opcode, flags, ty, .. } = op;
        let operand_count = op.operands.len() as u32;
        let id = self.insts.push(Inst {
            opcode,
            flags,
            ty,
            block,
            detail,
            uses,
            operand_count,
            next: None,
        });
        match self.blocks[block].last.replace(id) {
            Some(previous) => self.insts[previous].next = Some(id),
            None => self.blocks[block].first = Some(id),
        }
        id
    }

    /// Turns the stand-in for a phi into the phi, once its incoming values exist.
    pub(crate) fn make_phi(&mut self, phi: InstId, values: &[Value], blocks: &[BlockId]) {
        self.insts[phi].opcode = Opcode::Phi;
        self.insts[phi].detail = Detail::Blocks(self.add_blocks(blocks));
        self.insts[phi].uses = Run::append(&mut self.uses, values);
        self.insts[phi].operand_count = values.len() as u32;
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

    #[inline]
    pub(crate) fn uses_mut(&mut self, id: InstId) -> &mut [Value] {
        &mut self.uses[self.insts[id].uses.range()]
    }

    /// The uses of every instruction, in no particular order.
    pub(crate) fn all_uses_mut(&mut self) -> &mut [Value] {
        &mut self.uses
    }
}

/// Reading.
impl Function {
    pub(crate) fn global(&self) -> GlobalId {
        self.global
    }

    /// The number of parameters and instructions.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub(crate) fn get(&self, id: InstId) -> Option<&Inst> {
        self.insts.get(id)
    }

    /// The parameters and instructions, in the order they were added.
    pub(crate) fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator + use<> {
        self.insts.ids()
    }

    pub(crate) fn params(&self) -> impl ExactSizeIterator<Item = InstId> + use<> {
        (0..self.param_count).map(InstId::new)
    }

    /// The blocks, entry first, in the order they were added: not always that of the text.
    pub(crate) fn blocks(
        &self,
    ) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        self.blocks.ids()
    }

    #[inline]
    pub(crate) fn first(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].first
    }

    #[inline]
    pub(crate) fn next(&self, id: InstId) -> Option<InstId> {
        self.insts[id].next
    }

    #[inline]
    pub(crate) fn insts(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone + '_ {
        successors(self.first(block), |&id| self.next(id))
    }

    /// `None` only while the block is being built.
    #[inline]
    pub(crate) fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.blocks[block].last.filter(|&last| self[last].opcode.is_terminator())
    }

    #[inline(always)]
    pub(crate) fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |terminator| self.blocks_of(terminator))
    }

    /// A terminator's successors, or a phi's incoming blocks.
    #[inline(always)]
    pub(crate) fn blocks_of(&self, id: InstId) -> &[BlockId] {
        match self[id].detail {
            Detail::Blocks(run) => &self.block_lists[run.range()],
            Detail::Call(call) => &self.block_lists[self.calls[call].successors.range()],
            _ => &[],
        }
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
    pub(crate) fn arg_attrs(&self, pool: &Pool, id: InstId, index: usize) -> ValueAttrs {
        let own = self.call(id).and_then(|call| self.arg_attrs[call.arg_attrs.range()].get(index));
        let own = own.copied().unwrap_or_default();
        self.callee(pool, id).map_or(own, |callee| own.and(pool.global(callee).param(index)))
    }
}
