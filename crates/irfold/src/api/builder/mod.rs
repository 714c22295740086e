//! Builds a function's body, folding as it goes.

mod control;
mod memory;
mod values;

use std::fmt;
use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};

use super::function::Body;
use super::{Function, Global, Misuse, Module, Value};
use crate::ir::{
    self, BlockId, Detail, GlobalFlags, GlobalKind, Id, InstId, Linkage, Op, Table, TypeId,
};
use crate::simplify::{Answers, Oracle};

/// Builds the body of one function, like LLVM's `IRBuilder` with an `InstSimplifyFolder`.
///
/// A method that would compute a constant, or a value that already exists, adds no instruction and
/// returns that value. Each method checks its arguments, and changes nothing if it fails;
/// [`finish`](Self::finish) checks what only the whole function shows.
///
/// ```
/// use irfold::{Builder, Flags, Linkage, Module, Opcode, Width};
///
/// let module = Module::new();
/// let i32 = module.int_type(Width::I32);
/// let function = module.declare_function("second", module.function_type(i32, &[i32, i32])?)?;
///
/// let mut builder = Builder::new(function, Linkage::External)?;
/// let (a, b) = (builder.params()[0], builder.params()[1]);
/// let sum = builder.binary(Opcode::Add, Flags::NONE, a, b)?;
/// let difference = builder.binary(Opcode::Sub, Flags::NONE, sum, a)?;
/// assert_eq!(difference, b);
/// builder.ret(difference)?;
/// builder.finish()?;
///
/// assert!(module.to_string().contains("ret i32 %1"));
/// # Ok::<(), irfold::Misuse>(())
/// ```
pub struct Builder<'m> {
    module: &'m Module,
    /// The place in the module that is kept for the body.
    position: usize,
    linkage: Linkage,
    function: ir::Function,
    block: BlockId,
    block_names: Table<BlockId, Box<str>>,
    taken_names: HashSet<Box<str>>,
    /// Each phi's arms so far. They join the function when it is finished: until then a phi is an
    /// unknown value, since no fold may rest on only some of its arms.
    phis: HashMap<InstId, Vec<(ir::Value, BlockId)>>,
    /// The blocks that hold an instruction other than a phi.
    past_phis: HashSet<BlockId>,
    oracle: Oracle,
}

/// A block of the function that a [`Builder`] is building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label<'m> {
    function: Global<'m>,
    position: usize,
    id: BlockId,
}

impl<'m> Builder<'m> {
    /// Starts the body of a function from [`Module::declare_function`], in its entry block.
    /// If the builder is dropped unfinished, the function stays a declaration.
    ///
    /// # Errors
    ///
    /// `function` is anything else, an intrinsic, or already defined.
    pub fn new(function: Global<'m>, linkage: Linkage) -> Result<Self, Misuse> {
        let (module, linkage) = (function.module, linkage.for_definition(1)?);
        let is_intrinsic = function.is_intrinsic();
        let state = module.lock();
        let global = state.pool.global(function.id);
        let open = global.kind == GlobalKind::Function
            && !global.flags.contains(GlobalFlags::DEFINED)
            && !is_intrinsic;
        Misuse::unless(
            open && state
                .added
                .binary_search_by_key(&function.id.number(), |id| id.number())
                .is_ok(),
            0,
            "a declared function with no body",
        )?;
        let function = ir::Function::new(&state.pool, function.id);
        let oracle = Oracle::for_unfinished(&function);
        Ok(Self {
            module,
            position: module.bodies.push(OnceLock::new()),
            linkage,
            function,
            block: ir::Function::ENTRY,
            block_names: ["entry".into()].into_iter().collect(),
            taken_names: ["entry".into()].into(),
            phis: HashMap::new(),
            past_phis: HashSet::new(),
            oracle,
        })
    }

    /// The module that the function is in.
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The function's parameters.
    pub fn params(&self) -> Vec<Value<'m>> {
        self.function.params().map(|id| self.value(id.into())).collect()
    }

    /// Adds an empty block. A name that is taken gets a suffix.
    pub fn add_block(&mut self, name: &str) -> Label<'m> {
        let id = self.function.new_block();
        self.function.append_block(id);
        let mut name = name.replace('\0', "");
        while name.is_empty() || !self.taken_names.insert(name.as_str().into()) {
            name = format!("{name}.{}", id.index());
        }
        self.block_names.push(name.into());
        self.label(id)
    }

    /// The block that instructions are appended to.
    pub fn current_block(&self) -> Label<'m> {
        self.label(self.block)
    }

    /// Appends instructions to `block` from now on.
    ///
    /// # Errors
    ///
    /// The block belongs to another function.
    pub fn switch_to(&mut self, block: Label<'m>) -> Result<(), Misuse> {
        self.block = self.own_block(block)?;
        Ok(())
    }

    /// Whether the current block has its terminator, and so takes no more instructions.
    pub fn is_ended(&self) -> bool {
        self.function.terminator(self.block).is_some()
    }

    /// Adds the body to the module.
    ///
    /// # Errors
    ///
    /// A block has no terminator, a phi does not match its predecessors, or a value is used where
    /// it may not be defined. The function then stays a declaration.
    pub fn finish(mut self) -> Result<Function<'m>, Misuse> {
        if let Some(open) =
            self.function.blocks().find(|&block| self.function.terminator(block).is_none())
        {
            return Err(Misuse::BlockNotEnded(self.block_names[open].to_string()));
        }
        self.complete_phis()?;
        self.check_dominance()?;
        let Self { module, position, linkage, mut function, block_names, .. } = self;
        let state = &mut *module.lock();
        let global = &mut state.pool.globals_mut()[function.global()];
        Misuse::unless(
            !global.flags.contains(GlobalFlags::DEFINED),
            0,
            "a declared function with no body",
        )?;
        global.linkage = linkage;
        global.flags |= GlobalFlags::DEFINED;
        function.edit(&mut state.pool, module.index(), |editor| {
            for (block, name) in block_names.iter() {
                editor.set_name(ir::Local::Block(block), name.as_bytes());
            }
        });
        state.body_of.insert(function.global(), position);
        let body = module.bodies[position]
            .get_or_init(|| Body::new(&state.pool, module.index(), function, Default::default()));
        Ok(Function { module, position, body })
    }

    fn label(&self, id: BlockId) -> Label<'m> {
        Label {
            function: Global { module: self.module, id: self.function.global() },
            position: self.position,
            id,
        }
    }

    fn value(&self, raw: ir::Value) -> Value<'m> {
        Value::new(self.module, self.position, &self.function, raw)
    }

    fn own_block(&self, block: Label<'m>) -> Result<BlockId, Misuse> {
        if block == self.label(block.id) { Ok(block.id) } else { Err(Misuse::Foreign) }
    }

    /// The operands of a new instruction in the current block.
    fn operands(&self, values: &[Value<'m>]) -> Result<Vec<ir::Value>, Misuse> {
        if self.is_ended() {
            return Err(Misuse::BlockEnded);
        }
        values.iter().enumerate().map(|(operand, &value)| self.own_value(value, operand)).collect()
    }

    fn own_value(&self, value: Value<'m>, operand: usize) -> Result<ir::Value, Misuse> {
        self.module.operand(value, operand)?;
        if value.body.is_none_or(|body| body == self.position) {
            Ok(value.raw)
        } else {
            Err(Misuse::Foreign)
        }
    }

    /// The answer of `ask`, if it has one that can be written.
    fn fold(
        &mut self,
        ask: impl FnOnce(&mut Answers<'_>) -> Option<ir::Value>,
    ) -> Option<Value<'m>> {
        let mut state = self.module.lock();
        let folder = state.folder(self.module, ir::FunctionAttrs::default());
        let mut query = self.oracle.anywhere(folder, &self.function);
        let answer = ask(&mut query).filter(|answer| {
            answer.as_const().is_none_or(|constant| query.is_cheap_to_write(constant))
        });
        drop(state);
        answer.map(|raw| self.value(raw))
    }

    fn append(&mut self, op: Op<'_>, hidden: &[ir::Value], detail: Detail) -> Value<'m> {
        self.past_phis.insert(self.block);
        let inst = self.function.push(self.block, op, hidden, detail);
        self.value(inst.into())
    }

    fn append_void(&mut self, opcode: ir::Opcode, operands: &[ir::Value], detail: Detail) {
        self.append(Op::new(opcode, TypeId::VOID, operands), &[], detail);
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("block", &self.current_block()).finish_non_exhaustive()
    }
}
