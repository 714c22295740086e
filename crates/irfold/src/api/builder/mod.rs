//! Builds a function's body, or adds to one, folding as it goes.

mod calls;
mod control;
mod memory;
mod place;
mod values;

use std::fmt;

use super::analyzer::int_facts;
use super::body::{Body, Slot};
use super::editing::Editing;
use super::rules::is_intrinsic;
use super::sketch::Sketch;
use super::{Block, Function, Global, Misuse, Module, Value};
use crate::analysis::{IntFacts, KnownBits, Range};
use crate::ir::{self, Extent, GlobalFlags, GlobalKind, Linkage, Local, Node};
use crate::text::SourceLocation;
use place::Point;

/// Adds instructions to one function, like LLVM's `IRBuilder` with an `InstSimplifyFolder`.
///
/// A method that would compute a constant, or a value that already exists, adds no instruction and
/// returns that value. Each method checks its arguments, and changes nothing if it fails. New
/// blocks, branches and phis leave the function incomplete for a while:
/// [`finish`](Self::finish) checks what only the whole of it shows.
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
    function: Function<'m>,
    point: Point,
    /// The `!dbg` of new instructions.
    location: Option<Node>,
    sketch: Sketch,
}

/// A block, as a [`Builder`] takes it. It converts to and from a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label<'m>(Block<'m>);

impl<'m> From<Block<'m>> for Label<'m> {
    fn from(block: Block<'m>) -> Self {
        Self(block)
    }
}

impl<'m> From<Label<'m>> for Block<'m> {
    fn from(label: Label<'m>) -> Self {
        label.0
    }
}

const UNDEFINED: &str = "a declared function with no body";

impl<'m> Builder<'m> {
    /// Starts a body for a function that is only declared, in its entry block. The declaration may
    /// be parsed, or come from [`Module::declare_function`]. It stays one until
    /// [`finish`](Self::finish) succeeds.
    ///
    /// # Errors
    ///
    /// `function` is anything else, an intrinsic, or already defined.
    pub fn new(function: Global<'m>, linkage: Linkage) -> Result<Self, Misuse> {
        let (module, linkage) = (function.module, linkage.for_definition(1)?);
        let state = module.read();
        let (pool, global) = (&state.pool, state.pool.global(function.id));
        let is_open =
            global.kind == GlobalKind::Function && !global.flags.contains(GlobalFlags::DEFINED);
        Misuse::unless(is_open && !is_intrinsic(pool, function.id), 0, UNDEFINED)?;
        let body = Body::draft(ir::Function::new(pool, function.id), Extent::of(pool), linkage);
        let position = module.slots.push(Slot::new(pool, body));
        drop(state);
        let mut editing = Function { module, position }.extend();
        editing.body.loosen();
        editing.name(Local::Block(ir::Function::ENTRY), "entry");
        Ok(Self::at(&editing, Point::End(ir::Function::ENTRY), None))
    }

    fn at(editing: &Editing<'m>, point: Point, location: Option<Node>) -> Self {
        Self { function: editing.function, point, location, sketch: Sketch::new(editing) }
    }

    /// The module that the function is in.
    pub fn module(&self) -> &'m Module {
        self.function.module
    }

    /// The function, as far as it is built. It can be walked, printed and edited like any other,
    /// and outlives a [`finish`](Self::finish) that fails.
    pub fn function(&self) -> Function<'m> {
        self.function
    }

    /// The function's parameters.
    pub fn params(&self) -> Vec<Value<'m>> {
        self.function.params()
    }

    /// Gives the instructions from now on this place in the program's source, or none: see
    /// [`Instruction::set_source_location`](crate::Instruction::set_source_location).
    ///
    /// # Errors
    ///
    /// The function has locations and yet no debug info of its own.
    pub fn set_source_location(&mut self, location: Option<&SourceLocation>) -> Result<(), Misuse> {
        self.location =
            location.map(|location| self.function.location_node(location)).transpose()?;
        Ok(())
    }

    /// The bits of an integer, or of a pointer's address, that are known whatever the control flow.
    /// As for [`Analyzer`](crate::Analyzer), they hold unless the value is poison.
    ///
    /// # Errors
    ///
    /// `value` has another type, belongs elsewhere or is erased.
    pub fn known_bits(&mut self, value: impl Into<Value<'m>>) -> Result<KnownBits, Misuse> {
        self.int_facts(value.into()).map(|facts| facts.bits().clone())
    }

    /// As [`Self::known_bits`], for a range that holds the value.
    ///
    /// # Errors
    ///
    /// As for [`Self::known_bits`].
    pub fn range(&mut self, value: impl Into<Value<'m>>) -> Result<Range, Misuse> {
        self.int_facts(value.into()).map(|facts| facts.range().clone())
    }

    fn int_facts(&mut self, value: Value<'m>) -> Result<IntFacts, Misuse> {
        self.function.has(value).then_some(()).ok_or(Misuse::Foreign)?;
        let mut editing = self.function.extend();
        editing.live(value.raw)?;
        let is_understood = editing.body.ir.understands_value(&editing.state.pool, value.raw);
        self.sketch.ask(&mut editing, &[value.raw], |answers, values| {
            int_facts(answers, values[0], is_understood)
        })
    }

    /// [Verifies](Function::verify) the function, and adds its body to the module if it is new.
    ///
    /// ```
    /// use irfold::{Builder, Linkage, Misuse, Module};
    ///
    /// let module = Module::parse("declare void @f()")?;
    /// let builder = Builder::new(module.global("f").unwrap(), Linkage::External)?;
    /// let function = builder.function();
    /// assert_eq!(builder.finish(), Err(Misuse::BlockNotEnded("entry".into())));
    /// assert_eq!(function.text(), "define void @f() {\nentry:\n}");
    ///
    /// let mut builder = Builder::at_end(function.entry())?;
    /// builder.ret_void()?;
    /// assert_eq!(builder.finish()?, module.function("f").unwrap());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A block has no terminator, a phi does not match its predecessors, or a value is used where
    /// it may not be defined. The module then does not get a new body, but
    /// [`function`](Self::function) still has it, for another builder to mend and finish.
    pub fn finish(self) -> Result<Function<'m>, Misuse> {
        self.function.edit().attach()
    }
}

impl<'m> Editing<'m> {
    /// Verifies the function, and makes it the body of its global if it is not yet.
    pub(super) fn attach(mut self) -> Result<Function<'m>, Misuse> {
        self.complete()?;
        if let Some(linkage) = self.body.draft {
            let id = self.body.ir.global();
            Misuse::unless(!self.state.body_of.contains_key(&id), 0, UNDEFINED)?;
            self.state.body_of.insert(id, self.function.position);
            let global = self.state.change(id);
            global.flags |= GlobalFlags::DEFINED;
            global.link(linkage);
            self.body.draft = None;
        }
        Ok(self.function)
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("block", &self.current_block()).finish_non_exhaustive()
    }
}
