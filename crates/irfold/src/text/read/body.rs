//! Reading one function's body: its parameters, blocks and statements.

use std::ops::{Deref, DerefMut};

use hashbrown::HashMap;

use super::index::{Definition, Index};
use super::lexer::{Fault, Lexer, Parsed};
use super::list::List;
use super::locals::Locals;
use super::parser::{Caches, Parser};
use super::scan::{self, is};
use crate::ir::{
    BlockId, Bundle, Function, GlobalId, Id, InstId, Pool, TypeId, Typed, Value, ValueAttrs,
};
use crate::text::{BlockText, Error, InstText, Name, Span, Spans};

/// Reads bodies one after another into the same memory. It remembers ids, so it must always be
/// given the same pool.
pub(crate) struct BodyReader<'a> {
    index: &'a Index<'a>,
    caches: Caches,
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

pub(super) struct State<'a> {
    pub(super) function: Function,
    pub(super) spans: Spans,
    pub(super) locals: Locals<'a>,
    pub(super) parts: Parts,
    /// The declarations made for intrinsics that are called without one, by name and type.
    pub(super) undeclared: HashMap<(Vec<u8>, TypeId, TypeId), GlobalId>,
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
        Self { index, caches: Caches::default(), state: None }
    }

    /// Parses and type-checks a body.
    pub(crate) fn read(
        &mut self,
        pool: &mut Pool,
        definition: &Definition,
    ) -> Result<(&mut Function, &Spans), Error> {
        let index = self.index;
        let mut body = self.start(pool, definition);
        body.read(definition).map_err(|fault| index.locate(fault))?;
        let state = self.state.as_mut().expect("`start` made the state");
        Ok((&mut state.function, &state.spans))
    }

    pub(super) fn reads_with_typed_pointers(
        &mut self,
        pool: &mut Pool,
        definition: &Definition,
    ) -> bool {
        let mut body = self.start(pool, definition);
        body.read(definition).is_ok() && !body.saw_ptr
    }

    fn start<'p>(&'p mut self, pool: &'p mut Pool, definition: &Definition) -> Body<'a, 'p> {
        let state = self.state.get_or_insert_with(|| State {
            function: Function::new(pool, definition.global),
            spans: Spans::default(),
            locals: Locals::new(),
            parts: Parts::default(),
            undeclared: HashMap::new(),
        });
        state.function.reset(pool, definition.global);
        state.spans.clear();
        state.spans.blocks.push(BlockText::default());
        state.locals.reset(definition.span.range().len());
        let parser = self.index.parser(pool, &mut self.caches, definition.params as usize);
        Body { parser, state, block: Function::ENTRY }
    }
}

impl Body<'_, '_> {
    fn read(&mut self, definition: &Definition) -> Parsed<()> {
        self.parameters()?;
        self.lexer = Lexer::new(self.text, definition.body as usize);
        self.expect(b'{')?;
        loop {
            self.block_header()?;
            while !self.statement()? {}
            if self.peek() == b'}' || self.use_list_order()? {
                break;
            }
        }
        while self.use_list_order()? {}
        if self.at + 1 != definition.span.end as usize {
            return Err(self.expected("the function's `}`"));
        }
        self.resolve_forward_uses()
    }

    /// The index has checked the list: this only names the parameters.
    fn parameters(&mut self) -> Parsed<()> {
        self.expect(b'(')?;
        let mut list = List::until(b')');
        while list.next_param(self)? {
            let (start, id) = (self.at, self.state.spans.insts.next_id());
            self.value_type()?;
            self.value_attrs()?;
            let name = self.definition_name(id)?;
            let name = self.define_value(id, name)?;
            self.state.spans.insts.push(InstText { span: Span::new(start, self.parser.end), name });
        }
        Ok(())
    }

    fn block_header(&mut self) -> Parsed<()> {
        let (start, label) = (self.at, self.label());
        self.define_block(label)?;
        let Some((_, colon)) = label else { return Ok(()) };
        let text = &mut self.state.spans.blocks[self.block];
        text.label = Some(Span::new(start, colon + 1));
        let lexer = &self.parser.lexer;
        let mut rest =
            scan::run_end(lexer.text, colon + 1, |bytes| is(bytes, b' ') | is(bytes, b'\t'));
        const PREDECESSORS: &[u8] = b"; preds = ";
        if lexer.text[rest..].starts_with(PREDECESSORS) {
            text.comment = Some(rest as u32);
            rest = self.predecessors(rest + PREDECESSORS.len());
        } else if lexer.text[rest..].starts_with(b"; No predecessors!") {
            text.comment = Some(rest as u32);
        }
        self.finish(rest);
        self.end = colon + 1;
        Ok(())
    }

    /// Notes the blocks that a comment lists from `offset` on, and gives the comment's end.
    fn predecessors(&mut self, mut offset: usize) -> usize {
        let end = self.line_end(offset);
        let line = Lexer { text: &self.text[..end], ..self.lexer };
        while line.byte(offset) == b'%'
            && let Some((ident, after)) =
                if line.byte(offset + 1) == b'"' { line } else { self.lexer }.ident_at(offset + 1)
        {
            self.mention_in_comment(ident, Span::new(offset, after));
            offset = after + usize::from(line.byte(after) == b',');
            offset += usize::from(line.byte(offset) == b' ');
        }
        end
    }

    /// Reads an instruction or a debug record, and says whether it ended the block.
    #[inline]
    fn statement(&mut self) -> Parsed<bool> {
        let start = self.at;
        if self.peek() == b'#' {
            return self.debug_record().map(|()| false);
        }
        let id = self.next_inst();
        let name = self.definition_name(id)?;
        if name.is_some() {
            self.expect(b'=')?;
        }
        self.state.parts.values.clear();
        self.state.parts.typed.clear();
        self.state.parts.starts.clear();
        self.instruction(start)?;
        while self.eat(b',') {
            self.attachment()?;
        }
        let is_debug_intrinsic = self.next_inst() == id;
        let name = match name {
            _ if !is_debug_intrinsic && self.state.function[id].ty != TypeId::VOID => {
                self.define_value(id, name)?
            }
            Some(_) => {
                return Err(Fault::new(start, "an instruction with no result cannot have a name"));
            }
            None => Name::None,
        };
        let span = Span::new(start, self.end);
        if is_debug_intrinsic {
            self.state
                .spans
                .debug_records
                .last_mut()
                .into_iter()
                .for_each(|record| record.span = span);
            return Ok(false);
        }
        self.state.spans.insts.push(InstText { span, name });
        Ok(self.state.function[id].opcode.is_terminator())
    }

    /// The id of the instruction that is being read.
    #[inline(always)]
    pub(super) fn next_inst(&self) -> InstId {
        InstId::new(self.state.function.len())
    }
}
