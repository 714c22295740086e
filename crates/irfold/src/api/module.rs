//! A module: the owner of types, constants, globals and functions.
//!
//! Each body has a lock, and all the rest has one. A body's is always taken first.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use hashbrown::HashMap;

use super::additions::Additions;
use super::body::{Body, Slot};
use super::format::{BitcodeFormat, Format, Reading, TextFormat};
use super::global::GlobalUsers;
use super::workspace::{Caches, Copies};
use super::{Constant, Function, Global, Misuse};
use crate::Bitcode;
use crate::fold::{FoldCache, Folder, Kinds};
use crate::ir::{
    ByteOrder, ConstId, DataLayout, Extent, FunctionAttrs, GlobalFlags, GlobalId, LlvmVersion,
    Pool, Source, TypeId,
};
use crate::text::{Error, Target};

/// An LLVM module, parsed or built. All its methods take `&self`, and threads may share it.
///
/// Its handles stay valid while it is edited, and show it as it is now.
///
/// ```
/// use irfold::{Module, Opcode, Options};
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
///
/// product.set_operand(1, product.ty().int(1)?)?;
/// module.simplify(&Options::new())?;
/// assert!(module.to_string().contains("ret i32 %w"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Module {
    pub(super) format: Box<dyn Format>,
    state: RwLock<State>,
    /// Every body that has been read or begun, whether or not it is in the module.
    pub(super) slots: boxcar::Vec<Slot>,
    pub(super) copies: Mutex<Copies>,
    /// How often a body has been locked for a change.
    pub(super) edits: AtomicU64,
    pub(super) global_users: Mutex<GlobalUsers>,
    /// The strings that have been lent out for the life of the module.
    strings: boxcar::Vec<Box<str>>,
    string_positions: Mutex<HashMap<Box<str>, usize>>,
}

/// The part of a module that its functions share.
#[derive(Default)]
pub(super) struct State {
    pub(super) pool: Pool,
    pub(super) caches: Caches,
    /// For folds that may make any kind of constant expression.
    expression_cache: Option<FoldCache>,
    /// How often a global has changed in a way that folds can see.
    pub(super) generation: u64,
    pub(super) names: HashMap<Box<[u8]>, GlobalId>,
    /// The named structs, once one has been asked for.
    pub(super) struct_names: Option<HashMap<Box<[u8]>, TypeId>>,
    /// Each definition's position in `Module::slots`.
    pub(super) body_of: HashMap<GlobalId, usize>,
    pub(super) additions: Additions,
    /// How deeply the types that others were made from nest.
    pub(super) type_depths: HashMap<TypeId, u32>,
}

impl State {
    /// The entry of a global that is about to change. What was folded from the old one is forgotten.
    pub(super) fn change(&mut self, global: GlobalId) -> &mut crate::ir::Global {
        (self.caches, self.expression_cache) = Default::default();
        self.generation += 1;
        self.additions.changed.insert(global);
        &mut self.pool.globals_mut()[global]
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
        Self::parse_for(b"", target).map_err(|_| Misuse::BadDataLayout(data_layout.to_owned()))
    }

    /// Reads a module's text or bitcode, as any LLVM from 14 to 23 writes it, and checks every function.
    ///
    /// # Errors
    ///
    /// The first place at which `text` is not valid IR. Bitcode must hold one module, with no record
    /// in a body that irfold does not know.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::parse_for(text.as_ref(), Target::default())
    }

    pub(crate) fn parse_for(text: &[u8], target: Target<'_>) -> Result<Self, Error> {
        let read = if Bitcode::is(text) { BitcodeFormat::read } else { TextFormat::read };
        read(text, target).map(Self::from_reading)
    }

    fn from_reading(Reading { format, pool, bodies }: Reading) -> Self {
        let (slots, mut body_of) = (boxcar::Vec::new(), HashMap::new());
        for function in bodies {
            let global = function.global();
            let body = Body::read(function, Extent::of(&pool));
            body_of.insert(global, slots.push(Slot::new(&pool, body)));
        }
        // A global that is named "0" hides the unnamed `@0`.
        let (numbered, named): (Vec<_>, Vec<_>) = pool
            .globals()
            .iter()
            .partition(|(_, global)| global.flags.contains(GlobalFlags::NUMBERED));
        let names = numbered
            .into_iter()
            .chain(named)
            .map(|(id, global)| (global.name.clone(), id))
            .collect();
        Self {
            format,
            state: State { pool, names, body_of, ..State::default() }.into(),
            slots,
            copies: Mutex::default(),
            edits: AtomicU64::new(0),
            global_users: Mutex::default(),
            strings: boxcar::Vec::new(),
            string_positions: Mutex::default(),
        }
    }

    /// No handle may be formatted or asked anything while the guard lives: it would lock again.
    pub(super) fn lock(&self) -> RwLockWriteGuard<'_, State> {
        self.state.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// As [`Self::lock`], beside other readers.
    pub(super) fn read(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn source(&self) -> &dyn Source {
        self.format.source()
    }

    /// `bytes` as a string that lives as long as the module.
    pub(super) fn lend(&self, bytes: impl AsRef<[u8]>) -> &str {
        let text = String::from_utf8_lossy(bytes.as_ref());
        let mut positions = self.string_positions.lock().unwrap_or_else(PoisonError::into_inner);
        let position = positions.get(&*text).copied().unwrap_or_else(|| {
            *positions.entry((*text).into()).or_insert(self.strings.push((*text).into()))
        });
        &self.strings[position]
    }

    /// Fails unless a handle of `other` may be used with this module.
    pub(super) fn owns(&self, other: &Self) -> Result<(), Misuse> {
        if std::ptr::eq(self, other) { Ok(()) } else { Err(Misuse::Foreign) }
    }

    /// The ids of `constants`, each of which must be this module's.
    pub(super) fn ids_of(&self, constants: &[Constant<'_>]) -> Result<Vec<ConstId>, Misuse> {
        constants.iter().map(|constant| self.owns(constant.module).map(|()| constant.id)).collect()
    }

    /// Runs `work` with a folder that makes every kind of expression.
    pub(super) fn folding<T>(&self, work: impl FnOnce(&mut Folder<'_>) -> T) -> T {
        let state = &mut *self.lock();
        work(&mut Folder {
            pool: &mut state.pool,
            cache: state.expression_cache.get_or_insert_with(|| FoldCache::new(Kinds::All)),
            deferred: self.source(),
            library: &Default::default(),
            caller: FunctionAttrs::default(),
        })
    }

    /// The target triple, or an empty string.
    pub fn triple(&self) -> String {
        self.read().pool.triple.to_string()
    }

    /// The release of LLVM that gives the module its meaning: the one that
    /// [`Options::llvm_version`](crate::Options::llvm_version) named, or else 14 if its text has
    /// typed pointers, 23 if it has a spelling that only LLVM 23 reads, 15 if it declares an intrinsic
    /// as that prints it, and otherwise 22. Bitcode names its release.
    pub fn llvm_version(&self) -> LlvmVersion {
        self.source().llvm_version(&self.read().pool)
    }

    /// Whether the target stores the most significant byte first.
    pub fn is_big_endian(&self) -> bool {
        self.read().pool.layout.byte_order == ByteOrder::Big
    }

    /// The functions that have a body, in order.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let mut positions: Vec<_> = self.read().body_of.values().copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| Function { module: self, position })
    }

    /// The function with a body that has this name, without its `@`.
    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        self.global(name)?.as_function()
    }

    /// The variables, aliases and functions, declarations included.
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        let ids = self.read().pool.globals().ids();
        ids.map(|id| Global { module: self, id })
    }

    /// The global that has this name, without its `@`.
    pub fn global(&self, name: &str) -> Option<Global<'_>> {
        self.read().names.get(name.as_bytes()).map(|&id| Global { module: self, id })
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let functions = self.read().body_of.len();
        f.debug_struct("Module").field("functions", &functions).finish_non_exhaustive()
    }
}
