//! Functions and their blocks.

use std::fmt;

use super::{Attributes, Global, Instruction, Module, Value, handle};
use crate::ir::{self, BlockId, FunctionFlags, InstId, Local, Pool, Table};
use crate::num::{DenormalMode, FloatFormat};
use crate::text::{Index, Names, Numbering, Sourced, Spans, Text, Writer};

/// A finished function.
pub(super) struct Body {
    pub(super) ir: ir::Function,
    pub(super) name: String,
    /// As spelled, without `%`.
    pub(super) inst_names: Table<InstId, Option<Box<str>>>,
    pub(super) block_names: Table<BlockId, Box<str>>,
    /// Empty if the function was built.
    spans: Spans,
    names: Names,
}

impl Body {
    pub(super) fn new(pool: &Pool, index: &Index<'_>, ir: ir::Function, spans: Spans) -> Self {
        let (sourced, mut names) =
            (Sourced { index, pool, function: &ir, spans: &spans }, Names::default());
        names.assign(sourced, Numbering::Kept);
        let spell = |local| -> Box<str> {
            let mut text = Text::default();
            match ir.given_name(local) {
                Some(name) => text.push(name),
                None => Writer::new(sourced, &names).name(local, &mut text),
            }
            text.into_string().into()
        };
        let inst_name = |inst| Some(spell(Local::Inst(inst))).filter(|name| !name.is_empty());
        let inst_names = (0..ir.len()).map(InstId::at).map(inst_name).collect();
        let block_name = |block| spell(Local::Block(BlockId::at(block)));
        let block_names = (0..ir.block_count()).map(block_name).collect();
        let name = String::from_utf8_lossy(&pool.global(ir.global()).name).into_owned();
        Self { ir, name, inst_names, block_names, spans, names }
    }

    pub(super) fn writer<'a>(&'a self, pool: &'a Pool, index: &'a Index<'a>) -> Writer<'a> {
        Writer::new(Sourced { index, pool, function: &self.ir, spans: &self.spans }, &self.names)
    }
}

/// A function with a body.
#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(super) module: &'m Module,
    pub(super) position: usize,
    pub(super) body: &'m Body,
}

handle!(Function, |this| this.module, this.position);

impl<'m> Function<'m> {
    pub(super) fn at(module: &'m Module, position: usize) -> Option<Self> {
        Some(Self { module, position, body: module.bodies.get(position)?.get()? })
    }

    pub(super) fn value(self, raw: ir::Value) -> Value<'m> {
        Value::new(self.module, self.position, &self.body.ir, raw)
    }

    /// The module that holds it.
    pub fn module(self) -> &'m Module {
        self.module
    }

    /// The name, without `@` or quotes.
    pub fn name(self) -> &'m str {
        &self.body.name
    }

    /// The function as a symbol.
    pub fn global(self) -> Global<'m> {
        Global { module: self.module, id: self.body.ir.global() }
    }

    /// The parameters.
    pub fn params(self) -> Vec<Value<'m>> {
        self.body.ir.params().map(|id| self.value(id.into())).collect()
    }

    /// What is declared of the value that it returns.
    pub fn result_attributes(self) -> Attributes<'m> {
        Attributes { module: self.module, attrs: self.global().read(|global| global.result_attrs) }
    }

    /// How its arithmetic treats subnormal numbers of `format`.
    pub fn denormal_mode(self, format: FloatFormat) -> DenormalMode {
        self.global().read(|global| global.attrs.denormal_mode(format))
    }

    /// `null_pointer_is_valid`
    pub fn null_pointer_is_valid(self) -> bool {
        self.global()
            .read(|global| global.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID))
    }

    /// The blocks in order, the entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> + 'm {
        self.body.ir.blocks().map(move |id| Block { function: self, id })
    }

    /// The instructions of all the blocks, in order. Debug records are not among them.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + 'm {
        self.blocks().flat_map(Block::instructions)
    }
}

/// As IR spells its name: `@name`.
impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.global().fmt(f)
    }
}

/// A basic block of a [`Function`].
#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub(super) function: Function<'m>,
    pub(super) id: BlockId,
}

handle!(Block, |this| this.function.module, (this.function.position, this.id));

impl<'m> Block<'m> {
    /// The function that holds it.
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// The label, without `%`. An unnamed block has its number.
    pub fn name(self) -> &'m str {
        &self.function.body.block_names[self.id]
    }

    /// The instructions in order, the terminator last.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + 'm {
        self.function
            .body
            .ir
            .insts(self.id)
            .map(move |id| Instruction { function: self.function, id })
    }

    /// The blocks that its terminator names, in order. A `switch` has its default first.
    pub fn successors(self) -> Vec<Self> {
        self.function.body.ir.successors(self.id).iter().map(|&id| Self { id, ..self }).collect()
    }
}

/// As IR spells a use of it: `%name`.
impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.name())
    }
}
