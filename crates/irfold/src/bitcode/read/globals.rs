//! The records of global variables, functions and aliases.

use super::index::{Index, ModuleValue};
use super::metadata::Metadata;
use super::types::{address_space, is_stored};
use crate::bitcode::codes::{self, GlobalFields, module};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::Fields;
use crate::ir::{
    DebugKind, FunctionFlags, Global, GlobalFlags, GlobalId, GlobalKind, Pool, TypeId, Types,
};

/// What the file says of a global, beyond its entry in the pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    /// The number of its address among the module's values.
    pub(crate) number: u32,
    /// Where its record starts.
    pub(crate) at: usize,
    pub(super) convention: u16,
    /// The number of its list.
    pub(super) attributes: u32,
    /// The number of its initializer or aliasee.
    pub(super) definition: Option<u32>,
    pub(super) has_body: bool,
    /// What a call to it records, if it is one of the `llvm.dbg` intrinsics.
    pub(super) debug_kind: Option<DebugKind>,
}

impl Index<'_> {
    pub(super) fn read_global(
        &mut self,
        code: u32,
        mut fields: Fields<'_>,
        pool: &mut Pool,
        allowance: &mut usize,
    ) -> Checked<()> {
        let kind = match code {
            module::VARIABLE => GlobalKind::Variable,
            module::FUNCTION => GlobalKind::Function,
            module::ALIAS => GlobalKind::Alias,
            _ => GlobalKind::IFunc,
        };
        let (record, at, places) = (fields.rest, fields.at, GlobalFields::of(kind));
        let field = |place: usize| record.get(place).copied().unwrap_or(0);
        let (offset, length) = (fields.small()? as usize, fields.small()? as usize);
        let value_type = self.types.next(&mut fields)?;
        let strings = &self.bytes[self.module.strings.clone().unwrap_or_default()];
        let name = strings.get(offset..).and_then(|rest| rest.get(..length));
        let name = name.ok_or_else(|| {
            fields.fault("a name lies outside the string table: the file may be cut short")
        })?;
        let signature = pool.types.signature(value_type);
        let parameters = signature.map_or(0, |signature| signature.params.len());
        *allowance = (allowance.checked_sub(parameters + name.len())).ok_or_else(|| {
            fields.fault("the globals have more parameters and longer names than the limit")
        })?;

        let mut space = field(places.address_space);
        let mut symbol = Symbol {
            number: self.first_local(),
            at,
            convention: 0,
            attributes: field(places.attributes).try_into().unwrap_or(u32::MAX),
            definition: field(places.definition).try_into().ok(),
            has_body: false,
            debug_kind: None,
        };
        let mut flags = flags(&places, field);
        match kind {
            GlobalKind::Variable if space & 2 != 0 && is_stored(&pool.types, value_type) => {
                for (is_set, flag) in [
                    (space & 1 != 0, GlobalFlags::CONSTANT),
                    (
                        field(GlobalFields::EXTERNALLY_INITIALIZED) != 0,
                        GlobalFlags::EXTERNALLY_INITIALIZED,
                    ),
                ] {
                    flags |= if is_set { flag } else { GlobalFlags::NONE };
                }
                space >>= 2;
                symbol.definition = symbol.definition.and_then(|number| number.checked_sub(1));
            }
            GlobalKind::Function if signature.is_some() => {
                symbol.convention =
                    (field(GlobalFields::CONVENTION) & codes::call::CONVENTION) as u16;
                symbol.has_body = field(GlobalFields::IS_DECLARATION) == 0;
                symbol.definition = None;
                symbol.debug_kind = debug_kind(name, &pool.types, value_type);
            }
            GlobalKind::Alias | GlobalKind::IFunc => {}
            _ => return Err(fields.fault("a global cannot have this type")),
        }
        if symbol.has_body || symbol.definition.is_some() {
            flags |= GlobalFlags::DEFINED;
        }
        let linkage = codes::linkage(field(places.linkage));
        let linkage = linkage.ok_or_else(|| fields.unknown("a global with this linkage"))?;
        let align = codes::alignment(field(places.alignment));
        let align = align.ok_or_else(|| fields.fault("an alignment is too large"))?;
        let ty = self.types.pointer_to(&mut pool.types, value_type, address_space(space, at)?);
        let flags = flags.with_implied(linkage);
        let mut global =
            Global { linkage, flags, align, ..Global::new(name, kind, ty, value_type) };
        self.describe_global(&mut global, &symbol, pool)?;
        self.values.push(ModuleValue::Global(pool.globals_mut().push(global)));
        self.symbols.push(symbol);
        Ok(())
    }

    /// Adds what its attributes, its convention and its name say.
    fn describe_global(&self, global: &mut Global, symbol: &Symbol, pool: &Pool) -> Checked<()> {
        let list = self.attributes.list(symbol.attributes, symbol.at)?;
        global.attrs = list.function;
        let Some(signature) = pool.types.signature(global.value_type) else { return Ok(()) };
        let mut params = Vec::new();
        list.describe_arguments(signature.params.len(), &mut params);
        let is_mistyped = |(attrs, &ty)| pool.mistyped_range(attrs, ty).is_some();
        if is_mistyped((&list.result, &signature.result))
            || params.iter().zip(&*signature.params).any(is_mistyped)
        {
            return Err(Fault::new(symbol.at, "a range is not of its value's type"));
        }
        (global.result_attrs, global.param_attrs) = (list.result, params.into());
        if symbol.convention != 0 {
            global.attrs.flags |= FunctionFlags::FOREIGN_CONVENTION;
        }
        if global.kind == GlobalKind::Function
            && !symbol.has_body
            && global.name.starts_with(b"llvm.")
        {
            global.resolve_intrinsic(&global.name.clone(), &pool.types);
        }
        Ok(())
    }

    /// Adds to the globals what only the whole module says.
    pub(super) fn finish_globals(&self, pool: &mut Pool) {
        use GlobalKind::{Alias, Function, IFunc, Variable};
        // Text numbers those with no name in this order.
        let mut numbers = 0_u32..;
        for kind in [Variable, Alias, IFunc, Function] {
            for id in pool.globals().ids() {
                if pool.global(id).kind == kind && pool.global(id).name.is_empty() {
                    let global = &mut pool.globals_mut()[id];
                    global.name =
                        numbers.next().unwrap_or_default().to_string().into_bytes().into();
                    global.flags |= GlobalFlags::NUMBERED;
                }
            }
        }
        let is_absolute = |(kind, _): &(u32, u32)| {
            self.kinds.get(kind).is_some_and(|kind| *kind.name == *b"absolute_symbol")
        };
        for (&number, attachments) in &self.nodes.global_attachments {
            if attachments.iter().any(is_absolute)
                && let Some(global) = self.global(number)
            {
                pool.globals_mut()[global].flags |= GlobalFlags::ABSOLUTE;
            }
        }
        let flag = self.module_flag(b"SemanticInterposition");
        let interposition =
            flag.and_then(|node| Metadata { index: self, local: None }.constant(pool, node));
        pool.semantic_interposition = interposition.is_some_and(|value| !pool.is_zero(value));
        if !self.attributes.unknown.is_empty() {
            pool.distrust_globals();
        }
    }

    /// The global whose address is the value with this number.
    #[inline]
    pub(crate) fn global(&self, number: u32) -> Option<GlobalId> {
        match self.values.get(number as usize)? {
            &ModuleValue::Global(global) => Some(global),
            ModuleValue::Constant(_) => None,
        }
    }
}

fn flags(places: &GlobalFields, field: impl Fn(usize) -> u64) -> GlobalFlags {
    use GlobalFlags as F;
    let flags = [
        (field(places.visibility) == 1, F::HIDDEN),
        (field(places.visibility) == 2, F::PROTECTED),
        (field(places.unnamed_address) == 1, F::UNNAMED_ADDR),
        (field(places.unnamed_address) == 2, F::LOCAL_UNNAMED_ADDR),
        (field(places.is_local) == 1, F::DSO_LOCAL),
        (field(places.thread_local) != 0, F::THREAD_LOCAL),
        (field(places.section) != 0, F::HAS_SECTION),
    ];
    flags.into_iter().filter(|flag| flag.0).fold(F::NONE, |all, flag| all | flag.1)
}

fn debug_kind(name: &[u8], types: &Types, ty: TypeId) -> Option<DebugKind> {
    let (kind, signature) =
        (DebugKind::named(name.strip_prefix(b"llvm.dbg.")?)?, types.signature(ty)?);
    let count = match kind {
        DebugKind::Label => 1,
        DebugKind::Assign => 6,
        _ => 3,
    };
    let fits = *signature.params == [TypeId::METADATA; 6][..count];
    (fits && signature.result == TypeId::VOID && !signature.variadic).then_some(kind)
}
