//! Adds globals to a module, and changes those that it has.

use super::edit::alignment;
use super::module::State;
use super::{Constant, Global, Misuse, Module, Type};
use crate::ir::{self, GlobalFlags, GlobalKind, Linkage};

impl Linkage {
    /// Fails for a linkage that puts further demands on a definition, or allows none.
    pub(super) fn for_definition(self, operand: usize) -> Result<Self, Misuse> {
        let special = matches!(self, Self::Common | Self::Appending | Self::ExternWeak);
        Misuse::unless(!special, operand, "a linkage other than common, appending or extern_weak")
            .map(|()| self)
    }
}

impl ir::Global {
    /// Sets the linkage, with what follows from a local one.
    pub(super) fn link(&mut self, linkage: Linkage) {
        self.linkage = linkage;
        if linkage.is_local() {
            let visibility = GlobalFlags::HIDDEN | GlobalFlags::PROTECTED;
            self.flags = self.flags.without(visibility) | GlobalFlags::DSO_LOCAL;
        }
    }
}

impl State {
    pub(super) fn add_global(
        &mut self,
        module: &Module,
        name: &str,
        kind: GlobalKind,
        ty: ir::TypeId,
    ) -> Result<ir::GlobalId, Misuse> {
        let reserved = name.starts_with("llvm.") && kind != GlobalKind::Function;
        if name.is_empty()
            || name.contains('\0')
            || reserved
            || self.names.contains_key(name.as_bytes())
        {
            return Err(Misuse::BadName(name.to_owned()));
        }
        let pool = &mut self.pool;
        let space = if kind == GlobalKind::Function {
            pool.layout.program_space
        } else {
            pool.layout.global_space
        };
        let address = pool.types.intern(module.pointer(ty, space));
        let mut global = ir::Global::new(name.as_bytes(), kind, address, ty);
        global.resolve_intrinsic(name.as_bytes(), &pool.types);
        let known = name.starts_with("llvm.") && ir::Intrinsic::from_symbol(name).is_some();
        Misuse::unless(known == global.intrinsic.is_some(), 1, "the type of the intrinsic")?;
        let id = pool.globals_mut().push(global);
        self.names.insert(name.as_bytes().into(), id);
        self.additions.globals.push(id);
        Ok(id)
    }
}

/// Globals.
impl Module {
    fn add_global(&self, name: &str, kind: GlobalKind, ty: Type<'_>) -> Result<Global<'_>, Misuse> {
        let ty = self.usable(ty, 1)?;
        self.lock().add_global(self, name, kind, ty).map(|id| Global { module: self, id })
    }

    /// Declares a function or an intrinsic. [`Builder::new`](crate::Builder::new) gives it a body.
    ///
    /// # Errors
    ///
    /// The name is empty or taken, or `ty` is not a function type, or not the intrinsic's.
    pub fn declare_function(&self, name: &str, ty: Type<'_>) -> Result<Global<'_>, Misuse> {
        Misuse::unless(
            matches!(ty.kind(), super::TypeKind::Function { .. }),
            1,
            "a function type",
        )?;
        self.add_global(name, GlobalKind::Function, ty)
    }

    /// Declares a variable that another module defines.
    ///
    /// # Errors
    ///
    /// The name is taken, or `ty` has no fixed size.
    pub fn declare_variable(&self, name: &str, ty: Type<'_>) -> Result<Global<'_>, Misuse> {
        Misuse::unless(ty.size().is_some(), 1, "a type of fixed size")?;
        self.add_global(name, GlobalKind::Variable, ty)
    }

    /// Defines a variable that the program may write.
    ///
    /// # Errors
    ///
    /// The name is taken, or the initializer or the linkage is one that a variable cannot have.
    pub fn define_variable(
        &self,
        name: &str,
        initializer: Constant<'_>,
        linkage: Linkage,
    ) -> Result<Global<'_>, Misuse> {
        self.define(name, initializer, linkage, GlobalFlags::NONE)
    }

    /// Defines a variable that is never written, so that loads from it fold.
    ///
    /// # Errors
    ///
    /// As for [`Self::define_variable`].
    pub fn define_constant(
        &self,
        name: &str,
        initializer: Constant<'_>,
        linkage: Linkage,
    ) -> Result<Global<'_>, Misuse> {
        self.define(name, initializer, linkage, GlobalFlags::CONSTANT)
    }

    fn define(
        &self,
        name: &str,
        initializer: Constant<'_>,
        linkage: Linkage,
        flags: GlobalFlags,
    ) -> Result<Global<'_>, Misuse> {
        let linkage = linkage.for_definition(2)?;
        self.operand(initializer.into(), 1)?;
        let variable = self.declare_variable(name, initializer.ty())?;
        variable.set_initializer(initializer)?;
        let mut state = self.lock();
        let global = state.change(variable.id);
        global.flags |= flags;
        global.link(linkage);
        Ok(variable)
    }
}

/// Edits. Each fails for an alias, an ifunc, and a global whose name starts with `llvm.`.
impl Global<'_> {
    fn editable(self) -> Result<(), Misuse> {
        let is_plain = self.read(|global| {
            matches!(global.kind, GlobalKind::Variable | GlobalKind::Function)
                && !global.name.starts_with(b"llvm.")
        });
        Misuse::refuse(!is_plain, "a change to an alias, an ifunc or one of LLVM's own globals")
    }

    /// Fails unless this is a variable whose linkage lets it hold anything.
    fn ordinary_variable(self) -> Result<(), Misuse> {
        self.editable()?;
        Misuse::unless(self.is_variable(), 0, "a variable")?;
        self.linkage().for_definition(0).map(drop)
    }

    /// Sets what a variable holds when the program starts, which defines one that was only
    /// declared. The initializer may hold the variable's own address.
    ///
    /// ```
    /// let module = irfold::Module::parse("@mode = external global i8, align 1")?;
    /// let mode = module.global("mode").unwrap();
    /// mode.set_initializer(mode.value_type().int(3)?)?;
    /// mode.set_constant(true)?;
    /// mode.set_linkage(irfold::Linkage::Internal)?;
    /// assert_eq!(module.to_string(), "@mode = internal constant i8 3, align 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It is no variable, or is `common` or `extern_weak`; or `initializer` has another type.
    pub fn set_initializer(self, initializer: Constant<'_>) -> Result<(), Misuse> {
        self.ordinary_variable()?;
        self.module.operand(initializer.into(), 0)?;
        Misuse::unless(initializer.ty().id == self.value_type().id, 0, "of the variable's type")?;
        let mut state = self.module.lock();
        state.change(self.id).flags |= GlobalFlags::DEFINED;
        state.pool.define(self.id, initializer.id);
        state.additions.initializers.insert(self.id, initializer.id);
        Ok(())
    }

    /// Makes a variable `constant`, or undoes that. Loads from a constant that the linker cannot
    /// replace fold, and a store to it is undefined behaviour.
    ///
    /// # Errors
    ///
    /// It is no variable, or is `common` or `extern_weak`.
    pub fn set_constant(self, is_constant: bool) -> Result<(), Misuse> {
        self.ordinary_variable()?;
        let mut state = self.module.lock();
        let flags = &mut state.change(self.id).flags;
        let constant = if is_constant { GlobalFlags::CONSTANT } else { GlobalFlags::NONE };
        *flags = flags.without(GlobalFlags::CONSTANT) | constant;
        Ok(())
    }

    /// Sets how a variable or a function is linked. A local one loses its visibility.
    ///
    /// # Errors
    ///
    /// A declaration can only be `external` or `extern_weak`. A definition cannot become
    /// `extern_weak`, `common`, `appending` or `available_externally`, nor a parsed one `private`
    /// on Windows.
    pub fn set_linkage(self, linkage: Linkage) -> Result<(), Misuse> {
        self.editable()?;
        let mut state = self.module.lock();
        if state.pool.global(self.id).flags.contains(GlobalFlags::DEFINED) {
            // Such a global cannot be in a comdat or have an alias, which the file may have given it.
            let is_emitted = linkage.for_definition(0)? != Linkage::AvailableExternally;
            Misuse::unless(is_emitted, 0, "a linkage other than available_externally")?;
            // There, a comdat's own global needs a symbol.
            let is_hidden =
                linkage == Linkage::Private && state.pool.global(self.id).linkage != linkage;
            Misuse::refuse(
                is_hidden && state.is_from_file(self.id) && state.pool.may_emit_coff(),
                "making a parsed global private on a COFF target",
            )?;
        } else {
            let is_open = matches!(linkage, Linkage::External | Linkage::ExternWeak);
            Misuse::unless(is_open, 0, "external or extern_weak, for a declaration")?;
        }
        state.change(self.id).link(linkage);
        Ok(())
    }

    /// Sets the `align` of a variable or a function, in bytes.
    ///
    /// # Errors
    ///
    /// `bytes` is not a power of two up to 2<sup>32</sup>.
    pub fn set_align(self, bytes: u64) -> Result<(), Misuse> {
        self.editable()?;
        let align = alignment(bytes, 0)?;
        self.module.lock().change(self.id).align = Some(align);
        Ok(())
    }
}
