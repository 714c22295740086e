//! The grammar of global variables, aliases and function headers.

use super::attributes::Ending;
use super::function_attributes::{FunctionAttributes, Groups};
use super::index::Definition;
use super::lexer::{Fault, Parsed};
use super::list::List;
use super::module::TopLevel;
use super::names::{Ident, unescape};
use super::references::use_list_orders_in;
use super::types::TypeList;
use crate::ir::{Global, GlobalFlags, GlobalId, GlobalKind, Linkage, TypeId, ValueAttrs};
use crate::text::Span;

impl<'a> TopLevel<'a, '_> {
    /// The words about linking that start a global or a function, and `unnamed_addr`.
    fn linking(&mut self) -> Parsed<(Option<Linkage>, GlobalFlags)> {
        let (mut linkage, mut flags) = (None, GlobalFlags::NONE);
        loop {
            let word = self.word();
            match word {
                b"dso_local" => flags |= GlobalFlags::DSO_LOCAL,
                b"hidden" => flags |= GlobalFlags::HIDDEN,
                b"protected" => flags |= GlobalFlags::PROTECTED,
                b"thread_local" => flags |= GlobalFlags::THREAD_LOCAL,
                b"unnamed_addr" => flags |= GlobalFlags::UNNAMED_ADDR,
                b"local_unnamed_addr" => flags |= GlobalFlags::LOCAL_UNNAMED_ADDR,
                b"dso_preemptable" | b"default" | b"dllimport" | b"dllexport" => {}
                _ if let Some(found) = Linkage::from_keyword(word) => linkage = Some(found),
                _ => break,
            }
            self.pass(word.len());
            if word == b"thread_local" && self.peek() == b'(' {
                self.skip_group()?;
            }
        }
        Ok((linkage, flags.with_implied(linkage.unwrap_or_default())))
    }

    /// Adds `global`, whose name is `ident` at `offset`.
    fn add(
        &mut self,
        offset: usize,
        ident: Ident<'a>,
        mut global: Global,
        initializer: Option<usize>,
    ) -> Parsed<GlobalId> {
        let ident = if ident.is_empty() { Ident::Number(self.found.next_number) } else { ident };
        if let Ident::Number(number) = ident {
            self.found.next_number = number.saturating_add(1);
            global.flags |= GlobalFlags::NUMBERED;
        }
        global.name = ident.bytes().into();
        let id = self.pool.globals_mut().push(global);
        self.found.headers.push(None);
        self.found.initializers.push(initializer.map(|offset| offset as u32));
        self.symbols_mut().globals.insert(ident, id).map_or(Ok(id), |_| Err(self.redefined(offset)))
    }

    pub(super) fn variable_or_alias(&mut self) -> Parsed<()> {
        let (start, ident) = (self.at, self.ident()?);
        self.expect(b'=')?;
        let (linkage, mut flags) = self.linking()?;
        let mut space = self.address_space()?.unwrap_or_default();
        if self.eat_word("externally_initialized") {
            flags |= GlobalFlags::EXTERNALLY_INITIALIZED;
        }
        let word = self.word();
        let kind = match word {
            b"global" | b"constant" => GlobalKind::Variable,
            b"alias" => GlobalKind::Alias,
            b"ifunc" => GlobalKind::IFunc,
            _ => return Err(self.expected("`global`, `constant`, `alias` or `ifunc`")),
        };
        self.pass(word.len());
        if word == b"constant" {
            flags |= GlobalFlags::CONSTANT;
        }
        let value_type =
            if kind == GlobalKind::Variable { self.stored_type() } else { self.any_type() }?;
        let mut initializer = None;
        if kind != GlobalKind::Variable {
            self.expect(b',')?;
            initializer = Some(self.at);
            let pointer = self.aliasee()?;
            space = self
                .pool
                .types
                .address_space(pointer)
                .ok_or_else(|| Fault::new(start, "an alias stands for a pointer"))?;
        } else if !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)) {
            initializer = Some(self.at);
            self.skip_value()?;
        }
        if initializer.is_some() {
            flags |= GlobalFlags::DEFINED;
        }
        let ty = self.pointer_to(value_type, space);
        let mut global = Global {
            linkage: linkage.unwrap_or_default(),
            flags,
            ..Global::new(&[], kind, ty, value_type)
        };
        while self.eat(b',') {
            if !self.property(&mut global)? && !self.global_attachment(&mut global)? {
                return Err(self.expected("a property of a global, such as `align`"));
            }
        }
        let (mut attributes, mut groups) = (FunctionAttributes::default(), Groups::new());
        self.function_attributes(&mut attributes, &mut groups, Ending::Open)?;
        global.attrs = attributes.attrs;
        let id = self.add(start, ident, global, initializer)?;
        self.found.group_uses.extend(groups.iter().map(|&group| (id, group)));
        Ok(())
    }

    /// Passes an alias's target, and gives its type. A cast or a GEP has none written before it.
    fn aliasee(&mut self) -> Parsed<TypeId> {
        if !self.keyword().0.starts_instruction() {
            let ty = self.value_type()?;
            return self.skip_value().map(|()| ty);
        }
        let mut inside = self.lexer;
        self.skip_value()?;
        let is_gep = inside.eat_word("getelementptr");
        while inside.peek() != b'(' {
            if inside.take_word("`(`")? == b"inrange" {
                inside.skip_group()?;
            }
        }
        self.elsewhere(inside.at + 1, |this| {
            this.value_type()?;
            if is_gep {
                this.expect(b',')?;
            } else {
                this.skip_value()?;
                this.expect_word("to")?;
            }
            this.value_type()
        })
    }

    /// Reads one of the properties that follow a global or a function's attributes, if one comes next.
    fn property(&mut self, global: &mut Global) -> Parsed<bool> {
        let word = self.word();
        let takes_string = matches!(word, b"section" | b"partition" | b"code_model" | b"gc");
        let takes_constant = matches!(word, b"prefix" | b"prologue" | b"personality");
        let is_flag = word.starts_with(b"no_sanitize_") || word.starts_with(b"sanitize_");
        if !takes_string
            && !takes_constant
            && !is_flag
            && !matches!(word, b"align" | b"prefalign" | b"comdat")
        {
            return Ok(false);
        }
        self.pass(word.len());
        match word {
            b"align" => global.align = Some(self.alignment()?),
            b"prefalign" => {
                self.caches.notes.saw_llvm_23 = true;
                self.alignment()?;
            }
            b"comdat" if self.peek() == b'(' => self.skip_group()?,
            b"section" if !self.string()?.is_empty() => global.flags |= GlobalFlags::HAS_SECTION,
            b"section" => {}
            _ if takes_string => self.string().map(drop)?,
            _ if takes_constant => self.value_type().and_then(|_| self.skip_value())?,
            _ => {}
        }
        Ok(true)
    }

    fn global_attachment(&mut self, global: &mut Global) -> Parsed<bool> {
        let found = self.sees_metadata_name();
        if found && *unescape(self.attachment()?.0) == *b"absolute_symbol" {
            global.flags |= GlobalFlags::ABSOLUTE;
        }
        Ok(found)
    }

    pub(super) fn function_declaration(&mut self) -> Parsed<()> {
        let mut attached = Global::new(&[], GlobalKind::Function, TypeId::PTR, TypeId::VOID);
        while self.global_attachment(&mut attached)? {}
        self.function_header(attached.flags).map(drop)
    }

    /// Reads on from the `define` at `start`.
    pub(super) fn function_definition(&mut self, start: usize) -> Parsed<()> {
        let (global, params) = self.function_header(GlobalFlags::DEFINED)?;
        let body = self.at;
        if self.peek() != b'{' {
            return Err(self.expected("`{`"));
        }
        if self.take_skim().is_none() {
            self.skip_body()?;
        }
        let span = Span::new(start, self.end);
        let orders = use_list_orders_in(self.text, body..self.end);
        self.found.use_list_orders.extend(orders);
        self.found.definitions.push(Definition {
            global,
            span,
            params: params as u32,
            body: body as u32,
        });
        Ok(())
    }

    /// Gives the function, and the offset of its parameters.
    fn function_header(&mut self, known: GlobalFlags) -> Parsed<(GlobalId, usize)> {
        let (linkage, flags) = self.linking()?;
        let (header, mut attributes) = (self.at as u32, FunctionAttributes::default());
        attributes.attrs.flags = self.calling_convention()?;
        let (result_start, result_attrs, result) = (self.at, self.value_attrs()?, self.any_type()?);
        self.check_attrs(result_start, &result_attrs, result)?;
        let (name_start, ident) = (self.at, self.ident_with(b'@', "the function's name")?);
        let params_start = self.at;
        let (value_type, param_attrs) = self.parameters(result)?;
        let flags = known | flags | self.linking()?.1;
        let space = self.address_space()?.unwrap_or(self.pool.layout.program_space);
        let mut groups = Groups::new();
        let is_defined = flags.contains(GlobalFlags::DEFINED);
        let ending = if is_defined { Ending::Closed } else { Ending::Open };
        self.function_attributes(&mut attributes, &mut groups, ending)?;

        let ty = self.pointer_to(value_type, space);
        let mut global = Global {
            linkage: linkage.unwrap_or_default(),
            flags,
            align: attributes.align,
            attrs: attributes.attrs,
            result_attrs,
            param_attrs: param_attrs.into(),
            ..Global::new(&[], GlobalKind::Function, ty, value_type)
        };
        if !is_defined {
            global.resolve_intrinsic(&ident.bytes(), &self.pool.types);
        }
        while self.property(&mut global)? {}
        while is_defined && self.global_attachment(&mut global)? {}
        let id = self.add(name_start, ident, global, None)?;
        self.found.headers[id] = Some(header);
        self.found.group_uses.extend(groups.iter().map(|&group| (id, group)));
        Ok((id, params_start))
    }

    /// Gives the function's type, and the attributes of its parameters.
    fn parameters(&mut self, result: TypeId) -> Parsed<(TypeId, Vec<ValueAttrs>)> {
        self.expect(b'(')?;
        let (mut types, mut all_attrs) = (TypeList::new(), Vec::new());
        let mut list = List::until(b')');
        while list.next_param(self)? {
            let (ty, start, attrs) = (self.value_type()?, self.at, self.value_attrs()?);
            self.check_attrs(start, &attrs, ty)?;
            if self.peek() == b'%' {
                self.ident()?;
            }
            types.push(ty);
            all_attrs.push(attrs);
        }
        Ok((self.signature(result, &types, list.variadic)?, all_attrs))
    }
}
