//! Global variables, functions and aliases, as symbols.

use std::fmt;
use std::sync::PoisonError;
use std::sync::atomic::Ordering;

use hashbrown::HashMap;

use super::{Constant, Function, Instruction, Module, Type, handle};
use crate::ir::{self, GlobalFlags, GlobalId, GlobalKind, InstId, Linkage};
use crate::text::Printer;

/// A global variable, function, alias or ifunc of one [`Module`].
#[derive(Clone, Copy)]
pub struct Global<'m> {
    pub(super) module: &'m Module,
    pub(super) id: GlobalId,
}

handle!(Global, |this| this.module, this.id);

impl<'m> Global<'m> {
    pub(super) fn read<T>(self, read: impl FnOnce(&ir::Global) -> T) -> T {
        read(self.module.read().pool.global(self.id))
    }

    /// The name, without `@` or quotes.
    pub fn name(self) -> String {
        self.read(|global| String::from_utf8_lossy(&global.name).into_owned())
    }

    /// The global's address.
    pub fn address(self) -> Constant<'m> {
        Constant { module: self.module, id: self.module.lock().pool.address(self.id) }
    }

    /// The type of what it holds; for a function, the function's type.
    pub fn value_type(self) -> Type<'m> {
        Type { module: self.module, id: self.read(|global| global.value_type) }
    }

    /// How it is linked.
    pub fn linkage(self) -> Linkage {
        self.read(|global| global.linkage)
    }

    /// Its `align`, in bytes.
    pub fn align(self) -> Option<u64> {
        self.read(|global| global.align).map(|align| align.bytes())
    }

    /// Whether it is a variable, and not a function, an alias or an ifunc.
    pub fn is_variable(self) -> bool {
        self.read(|global| global.kind == GlobalKind::Variable)
    }

    /// Whether it is an alias.
    pub fn is_alias(self) -> bool {
        self.read(|global| global.kind == GlobalKind::Alias)
    }

    /// Whether it is a variable that is never written.
    pub fn is_constant(self) -> bool {
        self.read(|global| global.flags.contains(GlobalFlags::CONSTANT))
    }

    /// Whether it is `unnamed_addr`, and so may share its address with another.
    pub fn is_unnamed_addr(self) -> bool {
        self.read(|global| global.flags.contains(GlobalFlags::UNNAMED_ADDR))
    }

    /// Whether the program may start with another definition than the module's: the global is
    /// weak, interposable or `externally_initialized`.
    pub fn is_replaceable(self) -> bool {
        let pool = &self.module.read().pool;
        pool.is_interposable(self.id)
            || pool.global(self.id).flags.contains(GlobalFlags::EXTERNALLY_INITIALIZED)
    }

    /// A variable's initializer, or an alias's target.
    pub fn initializer(self) -> Option<Constant<'m>> {
        let id = self.module.lock().pool.definition(self.id, self.module.source())?;
        Some(Constant { module: self.module, id })
    }

    /// The function, if this is one with a body.
    pub fn as_function(self) -> Option<Function<'m>> {
        let position = *self.module.read().body_of.get(&self.id)?;
        Some(Function { module: self.module, position })
    }

    /// The instructions of the module that name it, each once and in order: as an operand, as
    /// their callee, or inside a constant. Initializers and aliases are not searched.
    pub fn users(self) -> Vec<Instruction<'m>> {
        let module = self.module;
        let mut known = module.global_users.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = Some((module.edits.load(Ordering::Relaxed), module.read().body_of.len()));
        if known.stamp != stamp {
            *known = GlobalUsers { stamp, users: HashMap::new() };
            for function in module.functions() {
                let body = function.read();
                for (&global, own) in body.global_users(&module.read().pool) {
                    let own = own.iter().map(|&id| (function.position, id));
                    known.users.entry(global).or_default().extend(own);
                }
            }
        }
        let users = known.users.get(&self.id).into_iter().flatten();
        users.map(|&(position, id)| Function { module, position }.instruction(id)).collect()
    }
}

/// The users of every global, each as the position of a body and an instruction there.
#[derive(Default)]
pub(super) struct GlobalUsers {
    /// The module's number of edits and of bodies when they were found.
    stamp: Option<(u64, usize)>,
    users: HashMap<GlobalId, Vec<(usize, InstId)>>,
}

/// As IR spells it: `@name`.
impl fmt::Display for Global<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text =
            Printer::to_string(&self.module.read().pool, |printer| printer.global_name(self.id));
        f.write_str(&text)
    }
}
