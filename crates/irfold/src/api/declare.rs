//! Adds globals to a module.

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

/// Globals.
impl Module {
    fn add_global(&self, name: &str, kind: GlobalKind, ty: Type<'_>) -> Result<Global<'_>, Misuse> {
        self.owns(ty.module)?;
        let state = &mut *self.lock();
        let reserved = name.starts_with("llvm.") && kind != GlobalKind::Function;
        if name.is_empty()
            || name.contains('\0')
            || reserved
            || state.names.contains_key(name.as_bytes())
        {
            return Err(Misuse::BadName(name.to_owned()));
        }
        let pool = &mut state.pool;
        let space = if kind == GlobalKind::Function {
            pool.layout.program_space
        } else {
            pool.layout.global_space
        };
        let address = pool.types.intern(ir::Type::Pointer { space, pointee: None });
        let mut global = ir::Global::new(name.as_bytes(), kind, address, ty.id);
        global.resolve_intrinsic(name.as_bytes(), &pool.types);
        let known = name.starts_with("llvm.") && ir::Intrinsic::from_symbol(name).is_some();
        Misuse::unless(known == global.intrinsic.is_some(), 1, "the type of the intrinsic")?;
        let id = pool.globals_mut().push(global);
        state.names.insert(name.as_bytes().into(), id);
        state.added.push(id);
        Ok(Global { module: self, id })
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
        self.define(name, initializer, linkage, GlobalFlags::DEFINED)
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
        self.define(name, initializer, linkage, GlobalFlags::DEFINED | GlobalFlags::CONSTANT)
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
        let pool = &mut self.lock().pool;
        pool.define(variable.id, initializer.id);
        let global = &mut pool.globals_mut()[variable.id];
        (global.linkage, global.flags) = (linkage, flags);
        Ok(variable)
    }
}
