//! The calling convention and the attributes of functions and calls, in full.

use std::fmt;

use super::attribute_rules::{Change, Subject};
use super::editing::Editing;
use super::rules::is_intrinsic;
use super::{Global, Instruction, Misuse, Module, Type};
use crate::ir::{
    self, AttributeArgument, Call, Detail, FunctionAttrs, FunctionFlags, GlobalKind, Interface,
    Pool, ValueAttrs,
};
use crate::text::{Printer, Text, model_function_attributes, model_value_attributes};

/// One attribute, under LLVM's name for it. What folds read in attributes is in
/// [`Attributes`](crate::Attributes).
///
/// ```
/// use irfold::{Attribute, AttributePlace, Module};
///
/// let module = Module::parse("declare void @fill(ptr align 8) #0  attributes #0 = { cold }")?;
/// let fill = module.global("fill").unwrap();
/// assert_eq!(fill.attributes(AttributePlace::Function), [Attribute::Keyword("cold")]);
/// fill.add_attribute(AttributePlace::Argument(0), Attribute::Number("dereferenceable", 64))?;
/// fill.set_calling_convention("fastcc")?;
/// let header = "declare fastcc void @fill(ptr align 8 dereferenceable(64)) cold";
/// assert!(module.to_string().starts_with(header));
/// assert!(fill.add_attribute(AttributePlace::Argument(0), Attribute::Keyword("signext")).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute<'a> {
    /// One with no argument, such as `nounwind`.
    Keyword(&'a str),
    /// One that takes a number, such as `align 8`.
    Number(&'a str, u64),
    /// One that takes a type, such as `byval(i64)`.
    Type(&'a str, Type<'a>),
    /// One that takes anything else, as IR spells that between the parentheses: `memory(read)`.
    Spelled(&'a str, &'a str),
    /// `"key"="value"`, without quotes or escapes. The value may be empty.
    String(&'a str, &'a str),
}

/// What an [`Attribute`] of a function or a call is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributePlace {
    /// The function or the call as a whole.
    Function,
    /// The value that it returns.
    Result,
    /// The parameter or argument at this position, from 0.
    Argument(usize),
}

impl<'a> Attribute<'a> {
    /// The keyword, or the key of a string.
    pub fn name(self) -> &'a str {
        match self {
            Self::Keyword(name)
            | Self::Number(name, _)
            | Self::Type(name, _)
            | Self::Spelled(name, _)
            | Self::String(name, _) => name,
        }
    }

    fn lower(self, module: &Module) -> Result<ir::Attribute, Misuse> {
        let argument = match self {
            Self::Keyword(_) => AttributeArgument::None,
            Self::Number(_, number) => AttributeArgument::Number(number),
            Self::Type(_, ty) => AttributeArgument::Type(module.usable(ty, 1)?),
            Self::Spelled(_, text) => AttributeArgument::Spelled(text.as_bytes().into()),
            Self::String(key, value) => {
                return Ok(ir::Attribute::String(key.as_bytes().into(), value.as_bytes().into()));
            }
        };
        Ok(ir::Attribute::Keyword(self.name().into(), argument))
    }

    fn raise(module: &'a Module, attribute: &ir::Attribute) -> Self {
        let (name, argument) = match attribute {
            ir::Attribute::Keyword(name, argument) => (module.lend(&**name), argument),
            ir::Attribute::String(key, value) => {
                return Self::String(module.lend(key), module.lend(value));
            }
        };
        match argument {
            AttributeArgument::None => Self::Keyword(name),
            &AttributeArgument::Number(number) => Self::Number(name, number),
            &AttributeArgument::Type(id) => Self::Type(name, Type { module, id }),
            AttributeArgument::Spelled(text) => Self::Spelled(name, module.lend(text)),
        }
    }
}

/// As IR spells it.
impl fmt::Display for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Keyword(name) => f.write_str(name),
            Self::Number("align", bytes) => write!(f, "align {bytes}"),
            Self::Number(name, number) => write!(f, "{name}({number})"),
            Self::Type(name, ty) => write!(f, "{name}({ty})"),
            Self::Spelled(name, text) => write!(f, "{name}({text})"),
            Self::String(key, value) => {
                let mut text = Text::default();
                let attribute =
                    ir::Attribute::String(key.as_bytes().into(), value.as_bytes().into());
                Printer::new(&Pool::default(), &mut text).attribute(&attribute);
                f.write_str(&text.into_string())
            }
        }
    }
}

impl Interface {
    pub(super) fn at(&self, place: AttributePlace) -> &[ir::Attribute] {
        match place {
            AttributePlace::Function => &self.function,
            AttributePlace::Result => &self.result,
            AttributePlace::Argument(index) => self.arguments.get(index).map_or(&[], Vec::as_slice),
        }
    }

    fn listed<'m>(&self, module: &'m Module, place: AttributePlace) -> Vec<Attribute<'m>> {
        self.at(place).iter().map(|attribute| Attribute::raise(module, attribute)).collect()
    }

    fn convention_name<'m>(&self, module: &'m Module) -> &'m str {
        self.convention.as_deref().map_or("ccc", |name| module.lend(name))
    }
}

/// What folds read in an [`Interface`].
pub(super) struct Model {
    pub(super) function: FunctionAttrs,
    pub(super) result: ValueAttrs,
    pub(super) arguments: Vec<ValueAttrs>,
}

impl Model {
    /// `None` if an attribute is malformed.
    pub(super) fn of(pool: &mut Pool, interface: &Interface) -> Option<Self> {
        let mut function = model_function_attributes(pool, &interface.function)?;
        if interface.convention.is_some() {
            function.flags |= FunctionFlags::FOREIGN_CONVENTION;
        }
        let result = model_value_attributes(pool, &interface.result)?;
        let arguments = interface.arguments.iter().map(|list| model_value_attributes(pool, list));
        Some(Self { function, result, arguments: arguments.collect::<Option<_>>()? })
    }
}

const MUST_TAIL: &str = "a change to how a `musttail` call, or the function that has it, is called";

/// A function's convention and attributes. Calls that a [`Builder`](crate::Builder) makes from then
/// on repeat the convention and the attributes that decide how values are passed. As in LLVM,
/// existing calls keep their own, and are undefined behaviour where the two differ.
impl<'m> Global<'m> {
    fn interface(self) -> Interface {
        let state = &mut *self.module.lock();
        state.additions.interface(&mut state.pool, self.module.source(), self.id)
    }

    fn change_interface(self, change: Change<'_>) -> Result<(), Misuse> {
        let function = self.as_function();
        let body = function.map(|function| function.peek());
        let must_tail = |function: &ir::Function| {
            function.ids().any(|inst| function.call(inst).is_some_and(|call| call.must_tail))
        };
        Misuse::refuse(
            change.is_of_passing() && body.as_ref().is_some_and(|body| must_tail(&body.ir)),
            MUST_TAIL,
        )?;
        let state = &mut *self.module.lock();
        let global = state.pool.global(self.id);
        Misuse::unless(global.kind == GlobalKind::Function, 0, "a function")?;
        let is_fixed = is_intrinsic(&state.pool, self.id) || global.attrs.has_unknown();
        Misuse::refuse(is_fixed, "a change to an intrinsic, or beside an unknown attribute")?;
        let signature = state.pool.types.signature(global.value_type).expect("it is a function");
        let subject = Subject {
            arguments: signature.params.to_vec(),
            signature: signature.clone(),
            is_call: false,
        };
        let mut interface =
            state.additions.interface(&mut state.pool, self.module.source(), self.id);
        let model = change.apply(&mut state.pool, &subject, &mut interface)?;
        state.additions.interfaces.insert(self.id, interface);
        let global = state.change(self.id);
        (global.attrs, global.result_attrs) = (model.function, model.result);
        global.param_attrs = model.arguments.into();
        Ok(())
    }

    /// A function's calling convention as IR spells it, such as `fastcc`. C's is `ccc`.
    pub fn calling_convention(self) -> &'m str {
        self.interface().convention_name(self.module)
    }

    /// Sets a function's calling convention.
    ///
    /// # Errors
    ///
    /// It is no function, or is an intrinsic or has a `musttail` call; the convention does not
    /// allow its type; or irfold does not know the rules of the old or the new one.
    pub fn set_calling_convention(self, convention: &str) -> Result<(), Misuse> {
        self.change_interface(Change::Convention(convention))
    }

    /// A function's attributes at `place`, those of its groups included.
    pub fn attributes(self, place: AttributePlace) -> Vec<Attribute<'m>> {
        self.interface().listed(self.module, place)
    }

    /// Gives a function an attribute, in place of any of that name.
    ///
    /// # Errors
    ///
    /// It does not fit the place, the type there or the other attributes; or irfold does not know
    /// its rules. `docs/library.md` lists those that it knows.
    pub fn add_attribute(
        self,
        place: AttributePlace,
        attribute: Attribute<'_>,
    ) -> Result<(), Misuse> {
        self.change_interface(Change::Add(place, attribute.lower(self.module)?))
    }

    /// Takes the attribute of this name off a function, if it has it.
    ///
    /// # Errors
    ///
    /// Another attribute needs it, as `optnone` does `noinline`, or irfold does not know its rules.
    pub fn remove_attribute(self, place: AttributePlace, name: &str) -> Result<(), Misuse> {
        self.change_interface(Change::Remove(place, name))
    }
}

impl Editing<'_> {
    /// Gives `call` this convention and these attributes, which `model` was made from.
    pub(super) fn set_interface(&mut self, call: ir::InstId, interface: Interface, model: Model) {
        let function = &mut self.body.ir;
        let old = *function.call(call).expect("only a call has an interface");
        let arg_attrs = function.add_attrs(&model.arguments);
        let new = function.add_call(Call {
            attrs: model.function,
            result_attrs: model.result,
            arg_attrs,
            ..old
        });
        self.add(|editor| {
            editor.carried_mut(call).call.get_or_insert_default().interface = interface;
            editor.set_detail(call, Detail::Call(new));
        });
    }
}

/// What a call itself says of its convention and attributes. These are as for a [`Global`], and
/// edits also fail for any other instruction.
impl<'m> Instruction<'m> {
    fn interface_in(self, function: &ir::Function, pool: &mut Pool) -> Option<Interface> {
        function.call(self.id)?;
        Some(match (function.carried(self.id), function[self.id].origin) {
            (Some(carried), _) => {
                carried.call.as_ref().map(|call| call.interface.clone()).unwrap_or_default()
            }
            (None, origin) if origin.is_empty() => Interface::default(),
            (None, origin) => self.function.module.source().call(pool, origin).interface,
        })
    }

    fn interface(self) -> Option<Interface> {
        let body = self.function.peek();
        self.interface_in(&body.ir, &mut self.function.module.lock().pool)
    }

    fn change_interface(self, change: Change<'_>) -> Result<(), Misuse> {
        let mut editing = self.edit()?;
        let function = &editing.body.ir;
        let call = *function.call(self.id).ok_or(Misuse::WrongOperation)?;
        Misuse::refuse(change.is_of_passing() && call.must_tail, MUST_TAIL)?;
        let is_known =
            matches!(function[self.id].opcode, ir::Opcode::Intrinsic(_)) && !change.is_of_passing();
        let is_immediate = matches!(change, Change::Add(AttributePlace::Argument(index), _)
            if function.operands(self.id).get(index).is_some_and(|value| value.is_const()) && editing.calls_primitive(self.id)
                && editing.state.pool.types.address_space(editing.type_of(function.operands(self.id)[index])).is_none());
        let is_fixed = editing.calls_primitive(self.id) && !is_known
            || is_immediate
            || call.attrs.has_unknown();
        Misuse::refuse(
            is_fixed,
            "this change to a call of an intrinsic or inline assembly, or beside an unknown attribute",
        )?;
        let arguments =
            function.operands(self.id).iter().map(|&used| editing.type_of(used)).collect();
        let pool = &mut editing.state.pool;
        let signature =
            pool.types.signature(call.signature).expect("a call has a function type").clone();
        let mut interface = self.interface_in(&editing.body.ir, pool).unwrap_or_default();
        let model =
            change.apply(pool, &Subject { signature, arguments, is_call: true }, &mut interface)?;
        editing.set_interface(self.id, interface, model);
        editing.body.rewrites += 1;
        Ok(())
    }

    /// A call's calling convention.
    pub fn calling_convention(self) -> Option<&'m str> {
        Some(self.interface()?.convention_name(self.function.module))
    }

    /// Sets a call's calling convention.
    pub fn set_calling_convention(self, convention: &str) -> Result<(), Misuse> {
        self.change_interface(Change::Convention(convention))
    }

    /// A call's own attributes at `place`.
    pub fn attributes(self, place: AttributePlace) -> Vec<Attribute<'m>> {
        self.interface().unwrap_or_default().listed(self.function.module, place)
    }

    /// Gives a call an attribute.
    pub fn add_attribute(
        self,
        place: AttributePlace,
        attribute: Attribute<'_>,
    ) -> Result<(), Misuse> {
        self.change_interface(Change::Add(place, attribute.lower(self.function.module)?))
    }

    /// Takes the attribute of this name off a call, if it has it.
    pub fn remove_attribute(self, place: AttributePlace, name: &str) -> Result<(), Misuse> {
        self.change_interface(Change::Remove(place, name))
    }
}
