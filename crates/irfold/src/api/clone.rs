//! Clones a function, with some of its parameters bound: LLVM's `CloneFunction`.

use super::body::{Body, Slot};
use super::editing::Editing;
use super::rules::has_numbered_block;
use super::{Constant, Function, Misuse};
use crate::ir::{
    self, Attachment, Attribute, Const, ConstId, DebugKind, Extent, FunctionFlags, GlobalId, Id,
    InstId, Linkage, Signature, TypeId, ValueFlags,
};

/// The attachments that are, or may hold, debug info of the original.
const DEBUG_KINDS: [&[u8]; 4] =
    [Attachment::LOCATION, b"DIAssignID", b"heapallocsite", b"llvm.loop"];
/// The attributes that are about parameters by their position, or that need those which are.
const POSITIONAL: [&[u8]; 3] = [b"allocsize", b"allockind", b"modular-format"];

impl<'m> Function<'m> {
    /// Adds a copy of the function to the module, under a new name. Each of `bound` is the position
    /// of a parameter and a constant that takes its place: the copy does not have that parameter.
    ///
    /// The copy has the original's convention, attributes, personality and section, and is in no
    /// comdat. A recursive call still calls the original. Of debug info, it keeps each
    /// instruction's file, line and column. It loses variables, the record of what was inlined, and
    /// `!llvm.loop`, which names places in the original.
    ///
    /// ```
    /// use irfold::{Linkage, Module, Options};
    ///
    /// let module = Module::parse("define i8 @mix(i8 %x, i8 %k) { %y = xor i8 %x, %k  ret i8 %y }")?;
    /// let mix = module.function("mix").unwrap();
    /// let plain = mix.clone_as("plain", Linkage::Internal, &[(1, mix.params()[1].ty().int(0)?)])?;
    /// plain.simplify(&Options::new())?;
    /// assert_eq!(plain.text(), "define internal i8 @plain(i8 %x) {\n  ret i8 %x\n}");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The name is taken; a constant does not fit its parameter, or that is `byval` or the like;
    /// the function is not [complete](Self::verify); or it is tied to its own identity, by a block
    /// whose address is taken, a `musttail` call that needs its type, or being a coroutine.
    pub fn clone_as(
        self,
        name: &str,
        linkage: Linkage,
        bound: &[(usize, Constant<'_>)],
    ) -> Result<Self, Misuse> {
        let (module, linkage) = (self.module, linkage.for_definition(1)?);
        let mut values = vec![None; self.params().len()];
        for &(position, constant) in bound {
            module.operand(constant.into(), position)?;
            let is_open =
                values.get_mut(position).is_some_and(|value| value.replace(constant.id).is_none());
            Misuse::unless(is_open, position, "a parameter that it has, bound once")?;
        }
        if name.starts_with("llvm.") {
            return Err(Misuse::BadName(name.to_owned()));
        }
        let mut editing = self.edit();
        editing.complete()?;
        editing.check_clone(&values)?;
        let ty = editing.signature_without(&values);
        let global = editing.state.add_global(module, name, ir::GlobalKind::Function, ty)?;
        editing.copy_header(global, &values);
        let (function, locations) = editing.copy_body(global, &values);
        let body = Body::draft(function, Extent::of(&editing.state.pool), linkage);
        let position = module.slots.push(Slot::new(&editing.state.pool, body));
        drop(editing);

        let mut editing = Self { module, position }.edit();
        for (inst, location) in locations {
            let node = editing.location_node(&location)?;
            editing.set_location(inst, Some(node));
        }
        editing.attach()
    }
}

impl Editing<'_> {
    fn check_clone(&mut self, bound: &[Option<ConstId>]) -> Result<(), Misuse> {
        let (function, pool) = (&self.body.ir, &self.state.pool);
        let global = pool.global(function.global());
        let is_addressed = function.blocks().any(|block| function.is_address_taken(block));
        Misuse::refuse(is_addressed, "cloning a function with a block whose address is taken")?;
        let mut constants = function.all_uses().iter().filter_map(|used| used.as_const());
        let is_early = constants.any(|constant| has_numbered_block(pool, constant));
        Misuse::refuse(is_early, "cloning a function that has the address of an unnamed block")?;
        let is_elsewhere = pool.types.address_space(global.ty) != Some(pool.layout.program_space);
        Misuse::refuse(is_elsewhere, "cloning a function outside the program's address space")?;
        let is_coroutine = global.attrs.flags.contains(FunctionFlags::PRESPLIT_COROUTINE);
        Misuse::refuse(is_coroutine, "cloning a coroutine")?;
        Misuse::refuse(global.attrs.has_unknown(), "cloning a function with an unknown attribute")?;
        let must_tail = |inst| function.call(inst).is_some_and(|call| call.must_tail);
        let needs_type = bound.iter().any(Option::is_some) && function.ids().any(must_tail);
        Misuse::refuse(needs_type, "binding a parameter of a function with a `musttail` call")?;
        let is_label = |used: &ir::Value| {
            used.as_const().is_some_and(|id| {
                *pool.get(id) == Const::Opaque && pool.type_of(id) == TypeId::LABEL
            })
        };
        let wraps_value = |record| function.debug[record].kind == DebugKind::Argument;
        let is_opaque =
            function.debug.ids().any(wraps_value) || function.all_uses().iter().any(is_label);
        Misuse::refuse(is_opaque, "cloning a call that takes a label, or a value inside metadata")?;

        let in_memory = ValueFlags::BYVAL | ValueFlags::CALLER_COPY | ValueFlags::SWIFT_ERROR;
        for (position, constant) in
            bound.iter().enumerate().filter_map(|(at, id)| Some((at, (*id)?)))
        {
            let (param, global) =
                (InstId::new(position), self.state.pool.global(self.body.ir.global()));
            let is_special = global.param(position).flags.intersects(in_memory);
            Misuse::refuse(
                is_special,
                "binding a `byval`, `inalloca`, `preallocated` or `swifterror` parameter",
            )?;
            let fits = self.type_of(constant.into()) == self.body.ir[param].ty;
            Misuse::unless(fits, position, "of the parameter's type")?;
            for (user, slot) in self.uses_of(param) {
                self.check_use(user, slot, constant.into())?;
            }
        }
        Ok(())
    }

    fn signature_without(&mut self, bound: &[Option<ConstId>]) -> TypeId {
        let pool = &mut self.state.pool;
        let own = pool.types.signature(pool.global(self.body.ir.global()).value_type);
        let own = own.expect("a function has a function type").clone();
        pool.types.function(Signature {
            params: unbound(own.params.iter().copied(), bound).into(),
            ..own
        })
    }

    fn copy_header(&mut self, copy: GlobalId, bound: &[Option<ConstId>]) {
        let (state, original) = (&mut *self.state, self.body.ir.global());
        let mut interface =
            state.additions.interface(&mut state.pool, self.function.module.source(), original);
        interface.arguments = unbound(interface.arguments, bound);
        if bound.iter().any(Option::is_some) {
            let is_positional = |one: &Attribute| match one {
                Attribute::Keyword(name, _) => POSITIONAL.contains(&name.as_bytes()),
                Attribute::String(name, _) => POSITIONAL.contains(&&**name),
            };
            interface.function.retain(|attribute| !is_positional(attribute));
        }
        let own = state.pool.global(original).clone();
        let global = state.change(copy);
        (global.align, global.attrs, global.result_attrs) =
            (own.align, own.attrs, own.result_attrs);
        global.param_attrs = unbound(own.param_attrs, bound).into();
        // `jumptable` demands it.
        global.flags |= own.flags & ir::GlobalFlags::UNNAMED_ADDR;
        state.additions.interfaces.insert(copy, interface);
        let in_file = state.additions.originals.get(&original).copied().unwrap_or(original);
        state.additions.originals.insert(copy, in_file);
    }

    /// The copy's body, and where in the program's source each of its instructions is.
    fn copy_body(
        &mut self,
        copy: GlobalId,
        bound: &[Option<ConstId>],
    ) -> (ir::Function, Vec<(InstId, crate::SourceLocation)>) {
        let (module, function) = (self.function.module, &self.body.ir);
        let located = |inst| Some((inst, self.state.source_location(module, function, inst)?));
        let locations: Vec<_> = function.instructions().filter_map(located).collect();
        let sourced = module.format.sourced(&self.state.pool, function);
        let locals =
            function.ids().map(ir::Local::Inst).chain(function.blocks().map(ir::Local::Block));
        let names: hashbrown::HashMap<_, Box<[u8]>> =
            locals.filter_map(|local| Some((local, sourced.name(local)?.into()))).collect();
        let has_debug_info = !locations.is_empty() || self.subprogram().is_some();
        let keep = |attachment: &Attachment| {
            !DEBUG_KINDS.contains(&&*attachment.kind)
                || !has_debug_info && *attachment.kind == *b"llvm.loop"
        };
        let from = (&mut self.state.pool, module.source());
        (
            self.body.ir.copy_for(copy, from, bound, keep, |local| names.get(&local).cloned()),
            locations,
        )
    }
}

/// Those of `items`, one for each parameter, that belong to a parameter which stays.
fn unbound<T>(items: impl IntoIterator<Item = T>, bound: &[Option<ConstId>]) -> Vec<T> {
    items
        .into_iter()
        .zip(bound)
        .filter(|(_, value)| value.is_none())
        .map(|(item, _)| item)
        .collect()
}
