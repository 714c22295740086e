//! Global variables, functions and aliases, as symbols.

use super::{
    Align, ConstId, FunctionAttrs, Intrinsic, LlvmVersion, Pool, SpecialIntrinsic, TypeId, Types,
    ValueAttrs, bit_set, id,
};

id! {
    /// A global variable, function, alias or ifunc.
    GlobalId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlobalKind {
    Variable,
    Function,
    Alias,
    IFunc,
}

/// How a symbol is linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// `external`
    #[default]
    External,
    /// `private`
    Private,
    /// `internal`
    Internal,
    /// `available_externally`
    AvailableExternally,
    /// `linkonce`
    LinkOnce,
    /// `linkonce_odr`
    LinkOnceOdr,
    /// `weak`
    Weak,
    /// `weak_odr`
    WeakOdr,
    /// `common`
    Common,
    /// `appending`
    Appending,
    /// `extern_weak`
    ExternWeak,
}

impl Linkage {
    const KEYWORDS: [(Self, &str); 11] = [
        (Self::External, "external"),
        (Self::Private, "private"),
        (Self::Internal, "internal"),
        (Self::AvailableExternally, "available_externally"),
        (Self::LinkOnce, "linkonce"),
        (Self::LinkOnceOdr, "linkonce_odr"),
        (Self::Weak, "weak"),
        (Self::WeakOdr, "weak_odr"),
        (Self::Common, "common"),
        (Self::Appending, "appending"),
        (Self::ExternWeak, "extern_weak"),
    ];

    pub(crate) fn from_keyword(keyword: &[u8]) -> Option<Self> {
        Self::KEYWORDS.iter().find(|entry| entry.1.as_bytes() == keyword).map(|entry| entry.0)
    }

    /// The keyword in IR.
    pub fn name(self) -> &'static str {
        Self::KEYWORDS[self as usize].1
    }

    pub(crate) fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

bit_set! {
    pub(crate) struct GlobalFlags(u16) {
        /// The module holds an initializer, a body or an aliasee.
        DEFINED = 1;
        CONSTANT = 1 << 1;
        EXTERNALLY_INITIALIZED = 1 << 2;
        THREAD_LOCAL = 1 << 3;
        UNNAMED_ADDR = 1 << 4;
        LOCAL_UNNAMED_ADDR = 1 << 5;
        /// Said outright, or implied by the linkage or the visibility.
        DSO_LOCAL = 1 << 6;
        HIDDEN = 1 << 7;
        PROTECTED = 1 << 8;
        HAS_SECTION = 1 << 9;
        /// `!absolute_symbol`: the address may be any number, zero included.
        ABSOLUTE = 1 << 10;
        /// The name is a number, as in `@7`.
        NUMBERED = 1 << 11;
    }
}

impl GlobalFlags {
    /// With the `dso_local` that the linkage or the visibility may imply.
    #[must_use]
    pub(crate) fn with_implied(self, linkage: Linkage) -> Self {
        let restricted = self.intersects(Self::HIDDEN | Self::PROTECTED);
        let is_local = linkage.is_local() || restricted && linkage != Linkage::ExternWeak;
        if is_local { self | Self::DSO_LOCAL } else { self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    /// Without `@`, quotes or escapes.
    pub(crate) name: Box<[u8]>,
    pub(crate) kind: GlobalKind,
    pub(crate) linkage: Linkage,
    pub(crate) flags: GlobalFlags,
    /// The type of its address.
    pub(crate) ty: TypeId,
    /// The type of what it holds; for a function, the function's type.
    pub(crate) value_type: TypeId,
    pub(crate) align: Option<Align>,
    pub(crate) attrs: FunctionAttrs,
    pub(crate) result_attrs: ValueAttrs,
    /// May be shorter than the list of parameters.
    pub(crate) param_attrs: Box<[ValueAttrs]>,
    /// [`Global::resolve_intrinsic`] sets at most one of this and `special`.
    pub(crate) intrinsic: Option<Intrinsic>,
    pub(crate) special: Option<SpecialIntrinsic>,
}

impl Global {
    /// An external declaration with no attributes.
    pub(crate) fn new(name: &[u8], kind: GlobalKind, ty: TypeId, value_type: TypeId) -> Self {
        Self {
            name: name.into(),
            kind,
            linkage: Linkage::External,
            flags: GlobalFlags::NONE,
            ty,
            value_type,
            align: None,
            attrs: FunctionAttrs::default(),
            result_attrs: ValueAttrs::default(),
            param_attrs: Box::default(),
            intrinsic: None,
            special: None,
        }
    }

    /// Looks a declaration called `name` up in the table of intrinsics. One whose type does not fit
    /// its entry is an ordinary function, so no fold meets operands that it does not expect.
    pub(crate) fn resolve_intrinsic(&mut self, name: &[u8], types: &Types) {
        if !name.starts_with(b"llvm.") {
            return;
        }
        let (Ok(name), ty) = (str::from_utf8(name), self.value_type) else { return };
        match Intrinsic::from_symbol(name) {
            Some(found) => self.intrinsic = types.fits_intrinsic(found, ty).then_some(found),
            None => {
                let found = SpecialIntrinsic::from_symbol(name);
                self.special = found.filter(|found| types.fits(found.kind.signature(), ty));
            }
        }
    }

    pub(crate) fn param(&self, index: usize) -> ValueAttrs {
        self.param_attrs.get(index).copied().unwrap_or_default()
    }
}

/// Supplies initializers and aliasees that are not in the pool yet. Most are never read, so the
/// reader leaves them as text until a fold asks.
pub(crate) trait Deferred: Sync {
    /// The initializer or aliasee of `global`, or `None` if it has none that can be read.
    fn definition(&self, pool: &mut Pool, global: GlobalId) -> Option<ConstId>;

    /// The module's release. Unlike `pool.version`, this tells 23 from 22 when only a body or an
    /// initializer shows it. The first call may read them all, so ask only where the two differ.
    fn llvm_version(&self, pool: &Pool) -> LlvmVersion {
        pool.version
    }
}

/// For a pool that already holds every definition.
impl Deferred for () {
    fn definition(&self, _: &mut Pool, _: GlobalId) -> Option<ConstId> {
        None
    }
}
