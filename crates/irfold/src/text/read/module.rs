//! The top level of a module: one pass that parses what functions share, and skims the rest.

use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut};

use super::attributes::Ending;
use super::function_attributes::{FunctionAttributes, Groups};
use super::index::{Definition, Target};
use super::lexer::{Fault, Lexer, Parsed};
use super::names::unescape;
use super::parser::{Caches, Expansion, NamedType, Notes, Parser, Pointers, Scope, Symbols};
use super::survey::{Skim, Survey};
use crate::ir::{
    DataLayout, GlobalId, GlobalKind, LlvmVersion, Pool, Table, Type, default_layout,
    is_llvm_23_triple,
};
use crate::text::{MAX_ABBREVIATION_BYTES, Span};

/// What the pass makes.
pub(super) struct Outline<'a> {
    pub(super) pool: Pool,
    pub(super) symbols: Symbols<'a>,
    pub(super) found: Found,
    pub(super) notes: Notes,
    /// It passed a `*`, and parsed no `ptr`.
    pub(super) may_have_typed_pointers: bool,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) definitions: Vec<Definition>,
    pub(super) initializers: Table<GlobalId, Option<u32>>,
    pub(super) headers: Table<GlobalId, Option<u32>>,
    pub(super) statements: Table<GlobalId, Span>,
    /// Where each `uselistorder` starts.
    pub(super) use_list_orders: Vec<usize>,
    /// The entries of a ThinLTO summary.
    pub(super) summary: Vec<Span>,
    pub(super) triple_span: Option<Span>,
    /// No option overrides the module's triple.
    pub(super) triple_is_own: bool,
    pub(super) layout_span: Option<Span>,
    /// The attribute groups that functions mention, which may come later.
    pub(super) group_uses: Vec<(GlobalId, u32)>,
    /// The number of the next global that has no name.
    pub(super) next_number: u32,
    /// Where each list of module flags starts.
    flags: Vec<usize>,
}

pub(super) struct TopLevel<'a, 'p> {
    pub(super) parser: Parser<'a, 'p>,
    pub(super) found: Found,
    survey: &'p Survey<'a>,
}

impl<'a, 'p> Deref for TopLevel<'a, 'p> {
    type Target = Parser<'a, 'p>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.parser
    }
}

impl DerefMut for TopLevel<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}

pub(super) fn read<'a>(
    text: &'a [u8],
    target: Target<'_>,
    pointers: Pointers,
    survey: &Survey<'a>,
) -> Parsed<Outline<'a>> {
    let (mut pool, mut symbols) = (Pool::default(), Symbols::new(text.len(), pointers));
    pool.version = target.version.unwrap_or_default();
    let (mut caches, mut early) = (Caches::default(), Vec::new());
    let scope = Scope::Open { symbols: &mut symbols, early: &mut early };
    let parser = Parser::new(Lexer::new(text, 0), &mut pool, scope, &mut caches);
    let mut top = TopLevel { parser, found: Found::default(), survey };
    top.entities(target)?;
    let may_have_typed_pointers = top.saw_star && !top.saw_ptr;
    let found = top.found;
    symbols.gapless_nodes = symbols.metadata.first_gap();

    let mut parser =
        Parser::new(Lexer::new(text, 0), &mut pool, Scope::Closed(&symbols), &mut caches);
    for offset in early {
        if !parser
            .ident_at(offset + 1)
            .and_then(|(ident, _)| symbols.types.get(ident))
            .is_some_and(|ty| ty.defined)
        {
            return Err(parser.undefined("type", offset));
        }
    }
    for &offset in &found.flags {
        parser.pool.semantic_interposition |=
            parser.elsewhere(offset, |this| this.has_module_flag(b"SemanticInterposition"))?;
    }
    // As in LLVM, a group that is never defined is empty.
    for (global, group) in &found.group_uses {
        let global = &mut pool.globals_mut()[*global];
        let mut own =
            FunctionAttributes { attrs: global.attrs, align: global.align, ..Default::default() };
        own.merge(&symbols.attribute_groups.get(group).copied().unwrap_or_default());
        global.attrs = own.attrs;
        caches.notes.saw_llvm_15 |=
            own.old_purity == (true, true) && global.name.starts_with(b"llvm.");
        if global.kind == GlobalKind::Function {
            global.align = own.align;
        }
    }
    let notes = caches.notes;
    if !notes.unknown_attributes.is_empty() {
        pool.distrust_globals();
    }
    Ok(Outline { pool, symbols, found, notes, may_have_typed_pointers })
}

impl<'a, 'p> TopLevel<'a, 'p> {
    /// Passes what comes next, if another thread has skimmed it.
    #[inline(always)]
    pub(super) fn take_skim(&mut self) -> Option<&'p Skim> {
        let skim = self.survey.skim_at(self.at)?;
        self.saw_star |= skim.saw_star;
        self.finish(skim.end);
        Some(skim)
    }

    pub(super) fn symbols_mut(&mut self) -> &mut Symbols<'a> {
        match &mut self.parser.scope {
            Scope::Open { symbols, .. } => symbols,
            Scope::Closed(_) => unreachable!("the top level is read with an open scope"),
        }
    }

    fn entities(&mut self, target: Target<'_>) -> Parsed<()> {
        if self.sees(b"BC\xc0\xde") || self.sees(b"\xde\xc0\x17\x0b") {
            return Err(Fault::new(0, "this is bitcode, not text: convert it with llvm-dis"));
        }
        self.target_lines(target)?;
        loop {
            let start = self.at;
            match self.peek() {
                0 => return Ok(()),
                b'!' => self.metadata()?,
                b'@' => self.variable_or_alias()?,
                b'%' => self.type_definition()?,
                b'$' => self.comdat()?,
                b'^' => self.summary_entry()?,
                _ if self.eat_word("define") => self.function_definition(start)?,
                _ if self.eat_word("declare") => self.function_declaration()?,
                _ if self.eat_word("attributes") => self.attribute_group()?,
                _ if self.eat_word("module") => self.module_assembly()?,
                // Before LLVM 16 these could stand anywhere.
                _ if matches!(self.word(), b"target" | b"source_filename") => {
                    self.target_lines(target)?
                }
                _ if self.use_list_order()? => self.found.use_list_orders.push(start),
                _ => return Err(self.expected("a function, a global, a type or metadata")),
            }
            if self.found.statements.len() < self.found.headers.len() {
                self.found.statements.push(Span::new(start, self.parser.end));
            }
        }
    }

    /// Reads any `target` and `source_filename` lines, and sets the pool's triple and layout.
    fn target_lines(&mut self, target: Target<'_>) -> Parsed<()> {
        loop {
            let is_target = self.eat_word("target");
            let (is_triple, is_layout) =
                (is_target && self.eat_word("triple"), is_target && self.eat_word("datalayout"));
            if is_target && is_triple == is_layout {
                return Err(self.expected("`triple` or `datalayout`"));
            } else if !is_target && !self.eat_word("source_filename") {
                return self.set_target(target);
            }
            self.expect(b'=')?;
            let start = self.at;
            self.string()?;
            let span = Some(Span::new(start, self.end));
            if is_triple {
                self.found.triple_span = span;
            } else if is_layout {
                self.found.layout_span = span;
            }
        }
    }

    fn set_target(&mut self, target: Target<'_>) -> Parsed<()> {
        let text = self.text;
        let string = |span: Span| {
            String::from_utf8_lossy(&unescape(
                &text[span.start as usize + 1..span.end as usize - 1],
            ))
            .into_owned()
        };
        let triple = target
            .triple
            .map(str::to_owned)
            .or(self.found.triple_span.map(string))
            .unwrap_or_default();
        let layout = target.data_layout.map(str::to_owned).or(self.found.layout_span.map(string));
        let layout = layout.unwrap_or_default();
        let differs = layout.is_empty()
            && default_layout(&triple, self.pool.version)
                != default_layout(&triple, LlvmVersion::V23);
        let offset = self
            .found
            .layout_span
            .filter(|_| target.data_layout.is_none())
            .map_or(0, |span| span.start as usize);
        self.pool.set_target(&triple, &layout).map_err(|message| Fault::syntax(offset, message))?;
        self.caches.notes.saw_llvm_23 |= self.pool.layout.is_llvm_23 || is_llvm_23_triple(&triple);
        self.caches.notes.differs_in_llvm_23 |= differs;
        self.found.triple_is_own = target.triple.is_none();
        self.symbols_mut().address_spaces =
            DataLayout::named_spaces(&layout).map(|(name, space)| (name.into(), space)).collect();
        Ok(())
    }

    #[cold]
    pub(super) fn redefined(&self, offset: usize) -> Fault {
        Fault::new(offset, format!("{} is defined twice", self.quote(offset)))
    }

    #[inline]
    fn metadata(&mut self) -> Parsed<()> {
        if let Some(skim) = self.take_skim() {
            return skim.nodes.iter().try_for_each(|&(number, offset)| {
                let earlier = self.symbols_mut().metadata.insert(number, offset);
                let start = || memchr::memrchr(b'!', &self.text[..offset.get() as usize]);
                earlier.and_then(|_| start()).map_or(Ok(()), |start| Err(self.redefined(start)))
            });
        }
        let start = self.at;
        let number = match self.common_node_start() {
            Some(number) => number,
            None => {
                let Some(number) = self.node_number()? else { return self.named_metadata() };
                self.expect(b'=')?;
                self.eat_word("distinct");
                number
            }
        };
        let offset = NonZeroU32::new(self.at as u32).unwrap_or(NonZeroU32::MIN);
        self.skip_inline_node()?;
        self.symbols_mut()
            .metadata
            .insert(number, offset)
            .map_or(Ok(()), |_| Err(self.redefined(start)))
    }

    fn named_metadata(&mut self) -> Parsed<()> {
        let name = self.metadata_name().map_err(|_| self.expected("a metadata name or number"))?;
        self.expect(b'=')?;
        if name == b"llvm.module.flags" {
            self.found.flags.push(self.parser.at);
        }
        self.skip_inline_node()
    }

    fn type_definition(&mut self) -> Parsed<()> {
        let start = self.at;
        let ident = self.ident()?;
        let name = &self.text[start..self.end];
        self.expect(b'=')?;
        self.expect_word("type")?;
        let opaque = self.eat_word("opaque");
        let body = if opaque { None } else { self.struct_body()? };
        let type_start = self.at;
        (self.deepest, self.expanded) = (0, 0);
        let abbreviated = if opaque || body.is_some() { None } else { Some(self.any_type()?) };
        let ty = match (self.symbols().types.get(ident), abbreviated) {
            (Some(earlier), _) if earlier.defined => return Err(self.redefined(start)),
            (Some(_), Some(_)) => {
                return Err(Fault::new(start, "only a struct can be used before it is defined"));
            }
            (Some(NamedType { ty, .. }), None) | (None, Some(ty)) => ty,
            (None, None) => self.pool.types.named_struct(name),
        };
        if let (Some((fields, packed)), Type::Struct(id)) = (body, self.pool.types.get(ty)) {
            self.pool.types.define_struct(id, &fields, packed);
        }
        let bytes = self.expanded.saturating_add(self.end.saturating_sub(type_start));
        let abbreviation = abbreviated.map(|_| Expansion { depth: self.deepest, bytes });
        if abbreviation.is_some() && bytes > MAX_ABBREVIATION_BYTES {
            let message = format!(
                "written out, this type is longer than the limit of {MAX_ABBREVIATION_BYTES} bytes"
            );
            return Err(Fault::new(start, message));
        }
        self.symbols_mut().types.insert(ident, NamedType { ty, abbreviation, defined: true });
        Ok(())
    }

    /// `asm "line"`. LLVM 23 allows properties in parentheses first, and any number of lines.
    fn module_assembly(&mut self) -> Parsed<()> {
        self.expect_word("asm")?;
        if self.peek() == b'(' {
            self.caches.notes.saw_llvm_23 = true;
            self.skip_group()?;
        }
        self.string()?;
        while self.peek() == b'"' {
            self.caches.notes.saw_llvm_23 = true;
            self.string()?;
        }
        Ok(())
    }

    fn comdat(&mut self) -> Parsed<()> {
        self.ident()?;
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        self.take_word("a selection kind, such as `any`").map(drop)
    }

    /// `^0 = kind: (...)` or `^0 = kind: 7`, from a ThinLTO summary.
    fn summary_entry(&mut self) -> Parsed<()> {
        let start = self.parser.at;
        self.ident()?;
        self.expect(b'=')?;
        self.take_word("a kind of summary entry")?;
        self.expect(b':')?;
        if self.peek() == b'(' { self.skip_group() } else { self.number::<u64>().map(drop) }?;
        self.found.summary.push(Span::new(start, self.parser.end));
        Ok(())
    }

    fn attribute_group(&mut self) -> Parsed<()> {
        let number = self.group_number()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let (start, mut group) = (self.at as u32, FunctionAttributes::default());
        self.symbols_mut().group_offsets.entry(number).or_default().push(start);
        self.function_attributes(&mut group, &mut Groups::new(), Ending::Closed)?;
        self.expect(b'}')?;
        self.symbols_mut().attribute_groups.entry(number).or_default().merge(&group);
        Ok(())
    }
}
