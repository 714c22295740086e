//! Reading one function's body: its parameters, blocks and statements.

use std::ops::{Deref, DerefMut};

use hashbrown::HashMap;

use super::call::Head;
use super::index::{Definition, Index};
use super::lexer::{Fault, Lexer, Parsed, is_trivia};
use super::list::List;
use super::locals::Locals;
use super::names::Ident;
use super::parser::{Caches, Parser};
use super::scan;
use crate::ir::{
    BlockId, Bundle, Function, GlobalId, Id, Inst, InstId, Local, Pool, TypeId, Typed, Value,
    ValueAttrs,
};
use crate::shortcuts::Shortcuts;
use crate::text::{BlockText, Error, Name, Span, Spans, Statement};

/// Reads bodies one after another into the same memory. It remembers ids, so it must always be
/// given the same pool.
pub(crate) struct BodyReader<'a> {
    pub(super) index: &'a Index<'a>,
    caches: Caches,
    shortcuts: Shortcuts,
    state: Option<State<'a>>,
}

/// The parts of the instruction that is being read.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) values: Vec<Value>,
    /// The same operands with their types and their offsets, for the type rules.
    pub(super) typed: Vec<Typed>,
    pub(super) starts: Vec<usize>,
    pub(super) hidden: Vec<Value>,
    pub(super) blocks: Vec<BlockId>,
    pub(super) attrs: Vec<ValueAttrs>,
    pub(super) bundles: Vec<Bundle>,
}

impl Parts {
    /// Gives the next argument its attributes. Those at the end that have none are not listed.
    #[inline(always)]
    pub(super) fn describe_argument(&mut self, attrs: ValueAttrs) {
        if attrs != ValueAttrs::default() {
            if self.attrs.len() < self.values.len() {
                self.attrs.resize(self.values.len(), ValueAttrs::default());
            }
            self.attrs.push(attrs);
        }
    }
}

pub(super) struct State<'a> {
    pub(super) function: Function,
    pub(super) spans: Spans,
    pub(super) locals: Locals<'a>,
    pub(super) parts: Parts,
    /// The declarations made for intrinsics that are called without one, by name and type.
    pub(super) undeclared: HashMap<(Vec<u8>, TypeId, TypeId), GlobalId>,
    /// Direct calls, by their text up to the arguments.
    pub(super) heads: HashMap<&'a [u8], Head>,
    pub(super) shortcuts: Shortcuts,
}

pub(super) struct Body<'a, 'p> {
    pub(super) parser: Parser<'a, 'p>,
    pub(super) state: &'p mut State<'a>,
    /// The block that is being read.
    pub(super) block: BlockId,
}

impl<'a, 'p> Deref for Body<'a, 'p> {
    type Target = Parser<'a, 'p>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.parser
    }
}

impl DerefMut for Body<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}

impl<'a> BodyReader<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        Self { index, caches: Caches::default(), shortcuts: Shortcuts::Taken, state: None }
    }

    /// Parses and type-checks a body.
    pub(crate) fn read(
        &mut self,
        pool: &mut Pool,
        definition: &Definition,
    ) -> Result<(&mut Function, &Spans), Error> {
        let index = self.index;
        let mut body = self.start(pool, definition);
        let noted = body.caches.notes.unknown_attributes.len();
        if let Err(fault) = body.read(definition) {
            // The word that was taken for an attribute may be the very mistake.
            self.caches.notes.unknown_attributes.truncate(noted);
            return Err(index.locate(fault));
        }
        body.state.function.has_loose_floats = body.saw_fpmath;
        let state = self.state.as_mut().expect("`start` made the state");
        if let Some(names) = index.addressed_blocks.get(&definition.global) {
            state.function.set_address_taken(names.iter().filter_map(|&name| {
                if let Local::Block(block) = state.locals.get(name)? { Some(block) } else { None }
            }));
        }
        Ok((&mut state.function, &state.spans))
    }

    /// Without shortcuts, the full grammar reads every statement.
    pub(crate) fn set_shortcuts(&mut self, shortcuts: Shortcuts) {
        self.shortcuts = shortcuts;
        self.state.iter_mut().for_each(|state| state.shortcuts = shortcuts);
    }

    /// The body that was read last.
    pub(crate) fn last(&mut self) -> (&mut Function, &Spans) {
        let state = self.state.as_mut().expect("a body has been read");
        (&mut state.function, &state.spans)
    }

    /// Whether a body can be read, and has nothing that came after typed pointers.
    pub(super) fn reads_as_typed(&mut self, pool: &mut Pool, definition: &Definition) -> bool {
        let mut body = self.start(pool, definition);
        body.read(definition).is_ok() && !body.saw_ptr && !self.saw_llvm_23()
    }

    /// Whether any body so far had a spelling that only LLVM 23 reads.
    pub(super) fn saw_llvm_23(&self) -> bool {
        self.caches.notes.saw_llvm_23
    }

    /// Where each unknown attribute starts, in the bodies since the last call.
    pub(crate) fn take_unknown_attributes(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.caches.notes.unknown_attributes)
    }

    pub(super) fn start<'p>(
        &'p mut self,
        pool: &'p mut Pool,
        definition: &Definition,
    ) -> Body<'a, 'p> {
        let state = self.state.get_or_insert_with(|| State {
            function: Function::new(pool, definition.global),
            spans: Spans::default(),
            locals: Locals::new(),
            parts: Parts::default(),
            undeclared: HashMap::new(),
            heads: HashMap::new(),
            shortcuts: self.shortcuts,
        });
        state.function.reset(pool, definition.global);
        state.spans.clear();
        state.spans.blocks.push(BlockText::default());
        state.locals.reset(definition.span.range().len());
        let parser = self.index.parser(pool, &mut self.caches, definition.params as usize);
        Body { parser, state, block: Function::ENTRY }
    }
}

impl<'a> Body<'a, '_> {
    fn read(&mut self, definition: &Definition) -> Parsed<()> {
        self.parameters()?;
        let horizon = definition.span.end as usize;
        self.lexer = Lexer { horizon, ..Lexer::new(self.text, definition.body as usize) };
        self.expect(b'{')?;
        loop {
            self.block_header()?;
            while !self.statement()? {}
            if self.peek() == b'}' || self.peek() == b'u' && self.use_list_order()? {
                break;
            }
        }
        while self.use_list_order()? {}
        if self.at + 1 != horizon {
            return Err(self.expected("the function's `}`"));
        }
        self.resolve_forward_uses()?;
        let State { function, spans, .. } = &mut *self.state;
        spans.body = Span::new(definition.body as usize, horizon);
        spans.uses.extend_from_slice(function.all_uses());
        Ok(())
    }

    /// The index has checked the list: this only names the parameters.
    fn parameters(&mut self) -> Parsed<()> {
        self.expect(b'(')?;
        let mut list = List::until(b')');
        while list.next_param(self)? {
            let (start, id) = (self.at, self.state.spans.names.next_id());
            self.value_type()?;
            self.value_attrs()?;
            let name = match self.definition(id)? {
                Name::None => self.define_unnamed(id)?,
                name => name,
            };
            self.state.function.set_origin(id, Span::new(start, self.parser.end));
            self.state.spans.names.push(name);
        }
        Ok(())
    }

    /// Reads an instruction or a debug record, and says whether it ended the block.
    #[inline(always)]
    fn statement(&mut self) -> Parsed<bool> {
        let (start, id) = (self.at, self.next_inst());
        scan::fetch_ahead(self.text, start);
        scan::fetch_ahead(self.text, start + 64);
        let name = match self.peek() {
            b'#' => return self.debug_record().map(|()| false),
            b'%' => self.result_name(id)?,
            _ => Name::None,
        };
        if !self.instruction_by_shortcut() {
            self.instruction(start)?;
            if self.next_inst() == id {
                return self.end_debug_intrinsic(start, name).map(|()| false);
            }
        }
        let Inst { opcode, ty, .. } = self.state.function[id];
        let name = match (name, ty) {
            (Name::None, TypeId::VOID) => name,
            (Name::None, _) => self.define_unnamed(id)?,
            (_, TypeId::VOID) => return Err(needless_name(start)),
            _ => name,
        };
        let span = Span::new(start, self.parser.end);
        self.state.function.set_origin(id, span);
        self.state.spans.names.push(name);
        self.state.spans.statements.push(Statement { span, is_label: false });
        Ok(opcode.is_terminator())
    }

    /// `%name =`
    #[inline(always)]
    fn result_name(&mut self, id: InstId) -> Parsed<Name> {
        let start = self.at;
        if let Some([_, digits @ ..]) = scan::ahead::<9>(self.text, start)
            && let Some((number, length)) = scan::tiny_decimal(*digits)
            && let Some(name) = self.spaced_result(id, Ident::Number(number), start + 1 + length)
        {
            return name;
        }
        self.other_result_name(id)
    }

    #[inline(never)]
    fn other_result_name(&mut self, id: InstId) -> Parsed<Name> {
        if let Some((ident, end)) = Ident::common_at(self.text, self.at + 1)
            && let Some(name) = self.spaced_result(id, ident, end)
        {
            return name;
        }
        let name = self.definition(id)?;
        self.expect(b'=').map(|()| name)
    }

    /// Defines `ident`, which comes next and stops at `end`, if the `=` after it has one space each side.
    #[inline(always)]
    fn spaced_result(&mut self, id: InstId, ident: Ident<'a>, end: usize) -> Option<Parsed<Name>> {
        let [spacing @ .., next] = scan::ahead::<4>(self.text, end)?;
        if spacing != b" = " || is_trivia(*next) {
            return None;
        }
        let span = Span::new(self.at, end);
        (self.end, self.at) = (end + 2, end + 3);
        Some(self.define_named(id, ident, span))
    }

    /// The call that started at `start` has become the last debug record.
    fn end_debug_intrinsic(&mut self, start: usize, name: Name) -> Parsed<()> {
        let (span, debug) = (Span::new(start, self.parser.end), &mut self.state.function.debug);
        if let Some(record) = debug.ids().next_back() {
            debug[record].origin = span;
        }
        self.state.spans.statements.push(Statement { span, is_label: false });
        if name == Name::None { Ok(()) } else { Err(needless_name(start)) }
    }

    /// The id of the instruction that is being read.
    #[inline(always)]
    pub(super) fn next_inst(&self) -> InstId {
        InstId::new(self.state.function.len())
    }
}

#[cold]
fn needless_name(offset: usize) -> Fault {
    Fault::new(offset, "an instruction with no result cannot have a name")
}
