//! A module: the owner of types, constants, globals and functions.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;

use super::function::Body;
use super::{Constant, Function, Global, Misuse, Value};
use crate::fold::{FoldCache, Folder, Kinds, LibraryOptions};
use crate::ir::{
    ByteOrder, ConstId, DataLayout, Deferred, FunctionAttrs, GlobalId, LlvmVersion, Pool, TypeId,
};
use crate::passes::Pipeline;
use crate::text::{BodyReader, Error, Index, Target, decode};

self_cell::self_cell! {
    /// A module's text, and the index into it.
    pub(super) struct Source {
        owner: Vec<u8>,
        #[covariant]
        dependent: Index,
    }
}

/// An LLVM module, parsed or built. All its methods take `&self`, and threads may share it.
///
/// ```
/// use irfold::{Module, Opcode};
///
/// let module = Module::parse(
///     "define i32 @area(i32 %w, i32 %h) {
///        %product = mul nsw i32 %w, %h
///        ret i32 %product
///      }",
/// )?;
/// let area = module.function("area").unwrap();
/// let product = area.instructions().next().unwrap();
/// assert_eq!(product.opcode(), Opcode::Mul);
/// assert_eq!(product.operands()[1].to_string(), "i32 %h");
/// # Ok::<(), irfold::Error>(())
/// ```
pub struct Module {
    /// Its text is empty if the module was not parsed.
    source: Source,
    state: Mutex<State>,
    /// A body that is still being built is not set yet.
    pub(super) bodies: boxcar::Vec<OnceLock<Body>>,
}

/// The part of a module that grows as handles are made.
#[derive(Default)]
pub(super) struct State {
    pub(super) pool: Pool,
    pub(super) fold_cache: FoldCache,
    /// For folds that may make any kind of constant expression.
    pub(super) expression_cache: Option<FoldCache>,
    /// For listing folds, with the number of bodies that its allowance was shared among.
    pub(super) pipeline: Option<(usize, Pipeline)>,
    pub(super) library: LibraryOptions,
    pub(super) names: HashMap<Box<[u8]>, GlobalId>,
    /// Each definition's position in `Module::bodies`.
    pub(super) body_of: HashMap<GlobalId, usize>,
    /// The globals that were not parsed, which printing appends.
    pub(super) added: Vec<GlobalId>,
    /// How deeply the types that others were made from nest.
    pub(super) type_depths: HashMap<TypeId, u32>,
    /// The layout of a module that was not parsed.
    pub(super) layout_text: String,
}

impl State {
    /// A folder for constants in a function with the attributes `caller`.
    pub(super) fn folder<'a>(
        &'a mut self,
        module: &'a Module,
        caller: FunctionAttrs,
    ) -> Folder<'a> {
        let Self { pool, fold_cache: cache, library, .. } = self;
        Folder { pool, cache, deferred: module.deferred(), library, caller }
    }
}

impl Default for Module {
    fn default() -> Self {
        Self::parse("").expect("an empty text is a module")
    }
}

impl Module {
    /// An empty module with no target, and LLVM's default data layout.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty module for a target. An empty `data_layout` stands for the triple's own.
    ///
    /// # Errors
    ///
    /// The data layout is malformed.
    pub fn for_target(triple: &str, data_layout: &str) -> Result<Self, Misuse> {
        DataLayout::parse(data_layout).map_err(|spec| Misuse::BadDataLayout(spec.to_owned()))?;
        let target = Target {
            triple: Some(triple),
            data_layout: Some(data_layout).filter(|text| !text.is_empty()),
            version: None,
        };
        let module = Self::parse_for(b"", target)
            .map_err(|_| Misuse::BadDataLayout(data_layout.to_owned()))?;
        data_layout.clone_into(&mut module.lock().layout_text);
        Ok(module)
    }

    /// Reads a module's text, as any LLVM from 14 to 23 writes it, and checks every function.
    ///
    /// # Errors
    ///
    /// The first place at which `text` is not valid IR.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::parse_for(text.as_ref(), Target::default())
    }

    pub(crate) fn parse_for(text: &[u8], target: Target<'_>) -> Result<Self, Error> {
        let mut state = State::default();
        let source = Source::try_new(decode(text)?.into_owned(), |text| {
            let (index, pool) = Index::read(text, target)?;
            state.pool = pool;
            Ok::<_, Error>(index)
        })?;
        let (index, bodies) = (source.borrow_dependent(), boxcar::Vec::new());
        let mut reader = BodyReader::new(index);
        for definition in &index.definitions {
            let (function, spans) = reader.read(&mut state.pool, definition)?;
            let body = Body::new(&state.pool, index, function.clone(), spans.clone());
            state.body_of.insert(definition.global, bodies.push(body.into()));
        }
        drop(reader);
        state.names =
            state.pool.globals().iter().map(|(id, global)| (global.name.clone(), id)).collect();
        Ok(Self { source, state: state.into(), bodies })
    }

    /// No handle may be formatted or asked anything while the guard lives: it would lock again.
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn index(&self) -> &Index<'_> {
        self.source.borrow_dependent()
    }

    pub(super) fn deferred(&self) -> &dyn Deferred {
        self.index()
    }

    /// Fails unless a handle of `other` may be used with this module.
    pub(super) fn owns(&self, other: &Self) -> Result<(), Misuse> {
        if std::ptr::eq(self, other) { Ok(()) } else { Err(Misuse::Foreign) }
    }

    /// Fails unless `value` belongs to this module and can be written in IR.
    pub(super) fn operand(&self, value: Value<'_>, operand: usize) -> Result<(), Misuse> {
        self.owns(value.module)?;
        let writable = value.raw.as_const().is_none_or(|id| {
            self.folding(|folder| folder.is_writable(id) && folder.has_only_current_kinds(id))
        });
        Misuse::unless(writable, operand, "a constant that LLVM 22 can read")?;
        let takes_address = value.as_constant().is_some_and(Constant::names_an_intrinsic);
        Misuse::unless(!takes_address, operand, "free of intrinsics, which have no address")?;
        Misuse::unless(
            value.ty != TypeId::VOID,
            operand,
            "a value, which a void call does not give",
        )
    }

    /// The ids of `constants`, each of which must be this module's.
    pub(super) fn ids_of(&self, constants: &[Constant<'_>]) -> Result<Vec<ConstId>, Misuse> {
        constants.iter().map(|constant| self.owns(constant.module).map(|()| constant.id)).collect()
    }

    /// Runs `work` with a folder that makes every kind of expression.
    pub(super) fn folding<T>(&self, work: impl FnOnce(&mut Folder<'_>) -> T) -> T {
        let state = &mut *self.lock();
        let cache = state.expression_cache.get_or_insert_with(|| FoldCache::new(Kinds::All));
        let (deferred, caller) = (self.deferred(), FunctionAttrs::default());
        work(&mut Folder {
            pool: &mut state.pool,
            cache,
            deferred,
            library: &state.library,
            caller,
        })
    }

    /// The target triple, or an empty string.
    pub fn triple(&self) -> String {
        self.lock().pool.triple.to_string()
    }

    /// The release of LLVM that gives the module its meaning: the one that
    /// [`Options::llvm_version`](crate::Options::llvm_version) named, or else 14 if its text has
    /// typed pointers, 23 if it has a spelling that only LLVM 23 reads, and otherwise 22.
    pub fn llvm_version(&self) -> LlvmVersion {
        self.deferred().llvm_version(&self.lock().pool)
    }

    /// Whether the target stores the most significant byte first.
    pub fn is_big_endian(&self) -> bool {
        self.lock().pool.layout.byte_order == ByteOrder::Big
    }

    /// The functions that have a body, in order.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        (0..self.bodies.count()).filter_map(|position| Function::at(self, position))
    }

    /// The function with a body that has this name, without its `@`.
    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        self.global(name)?.as_function()
    }

    /// The variables, aliases and functions, declarations included.
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        let ids = self.lock().pool.globals().ids();
        ids.map(|id| Global { module: self, id })
    }

    /// The global that has this name, without its `@`.
    pub fn global(&self, name: &str) -> Option<Global<'_>> {
        self.lock().names.get(name.as_bytes()).map(|&id| Global { module: self, id })
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("functions", &self.bodies.count()).finish_non_exhaustive()
    }
}
