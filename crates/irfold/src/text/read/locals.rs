//! The names of a function's values and blocks, and their uses.

use super::body::Body;
use super::lexer::{Fault, Parsed};
use super::names::{Ident, NameMap};
use crate::ir::{BlockId, Const, Function, Id, InstId, Local, TypeId, Typed, Value};
use crate::text::{BlockText, Mention, Name, Role, Span};

/// An instruction id from here up stands in for a value that is not defined yet: it is a position
/// in [`Locals::forward`].
const FORWARD: usize = 1 << 30;

/// A mention that comes before its definition.
struct Forward<'a> {
    ident: Ident<'a>,
    /// Its position among the mentions.
    mention: usize,
    ty: TypeId,
    user: InstId,
    /// The definition, once it is known.
    value: InstId,
}

pub(super) struct Locals<'a> {
    names: NameMap<'a, Local>,
    /// The number of the next value or block that has no name.
    next_number: u32,
    forward: Vec<Forward<'a>>,
}

impl Locals<'_> {
    pub(super) fn new() -> Self {
        Self { names: NameMap::new(0), next_number: 0, forward: Vec::new() }
    }

    /// Prepares for a function of so many bytes.
    pub(super) fn reset(&mut self, text_length: usize) {
        self.names.reset(text_length);
        self.next_number = 0;
        self.forward.clear();
    }

    /// Each use, so far, of a name with no definition: the name, its mention and its type.
    pub(super) fn undefined(&self) -> impl Iterator<Item = (Ident<'_>, usize, TypeId)> {
        self.forward.iter().map(|forward| (forward.ident, forward.mention, forward.ty))
    }

    #[inline(always)]
    pub(super) fn get(&self, ident: Ident<'_>) -> Option<Local> {
        self.names.get(ident)
    }

    /// As [`Self::get`], but may miss a number that follows a wide gap.
    #[inline(always)]
    pub(super) fn numbered(&self, number: u32) -> Option<Local> {
        self.names.get_dense(number)
    }

    fn resolve(&self, value: Value) -> Value {
        let forward =
            value.as_inst().and_then(|id| self.forward.get(id.index().checked_sub(FORWARD)?));
        forward.map_or(value, |forward| forward.value.into())
    }
}

impl<'a> Body<'a, '_> {
    #[inline(always)]
    pub(super) fn mention(&mut self, span: Span, target: Local, role: Role) {
        self.state.spans.mentions.push(Mention { span, target, role });
    }

    /// Reads the `%name` that defines `id`, if one comes next.
    #[inline(always)]
    pub(super) fn definition(&mut self, id: InstId) -> Parsed<Name> {
        if self.peek() != b'%' {
            return Ok(Name::None);
        }
        let (start, ident) = (self.at, self.ident()?);
        self.define_named(id, ident, Span::new(start, self.end))
    }

    #[inline(always)]
    pub(super) fn define_named(
        &mut self,
        id: InstId,
        ident: Ident<'a>,
        span: Span,
    ) -> Parsed<Name> {
        self.mention(span, Local::Inst(id), Role::Definition);
        self.define_value(id, Some(ident), span)
    }

    /// Gives `id`, which has no name in the text, the next number.
    #[inline(never)]
    pub(super) fn define_unnamed(&mut self, id: InstId) -> Parsed<Name> {
        self.define_value(id, None, Span::new(self.end, self.end))
    }

    /// Takes `number` for something that is defined at `offset`. Numbers must rise.
    #[inline(always)]
    fn claim(&mut self, offset: usize, number: u32) -> Parsed<()> {
        let next = &mut self.state.locals.next_number;
        if number < *next || number == u32::MAX {
            return Err(out_of_order(offset, number, *next));
        }
        *next = number + 1;
        Ok(())
    }

    /// The key of something that is defined as `ident`, or with no name.
    #[inline(always)]
    fn key(&self, ident: Option<Ident<'a>>) -> Ident<'a> {
        match ident {
            Some(named) if !named.is_empty() => named,
            _ => Ident::Number(self.state.locals.next_number),
        }
    }

    #[inline(always)]
    fn define_value(&mut self, id: InstId, name: Option<Ident<'a>>, span: Span) -> Parsed<Name> {
        let ident = self.key(name);
        let name = self.name(ident, Span { start: span.start + 1, ..span }, span.start as usize)?;
        match self.state.locals.names.insert(ident, Local::Inst(id)) {
            Some(earlier) => Err(self.clash(span.start as usize, earlier)),
            None => Ok(name),
        }
    }

    /// The name of something that is defined at `offset`, with `spelling` if it is not a number.
    #[inline(always)]
    fn name(&mut self, ident: Ident<'_>, spelling: Span, offset: usize) -> Parsed<Name> {
        let Ident::Number(number) = ident else { return Ok(Name::Text(spelling)) };
        self.claim(offset, number)?;
        Ok(Name::Number(number))
    }

    #[cold]
    fn clash(&self, offset: usize, earlier: Local) -> Fault {
        match earlier {
            Local::Block(block) if self.state.spans.blocks[block].name == Name::None => {
                Fault::new(offset, "this value's name has been used as a block's")
            }
            _ => Fault::new(offset, format!("{} is defined twice", self.quote(offset))),
        }
    }

    /// Starts the block that has `label`, which comes next, or no name.
    #[inline(always)]
    pub(super) fn define_block(&mut self, label: Option<(Ident<'a>, usize)>) -> Parsed<()> {
        let span = Span::new(self.at, label.map_or(self.at, |(_, colon)| colon));
        let ident = self.key(label.map(|(ident, _)| ident));
        let name = self.name(ident, span, self.at)?;
        self.block = match self.state.locals.names.get(ident) {
            Some(Local::Block(block)) if self.state.spans.blocks[block].name == Name::None => block,
            Some(earlier) => return Err(self.clash(self.at, earlier)),
            None if self.state.spans.blocks[Function::ENTRY].name == Name::None => {
                self.state.locals.names.insert(ident, Local::Block(Function::ENTRY));
                Function::ENTRY
            }
            None => self.new_block(ident),
        };
        self.state.spans.blocks[self.block] = BlockText { name, label: span, has_comment: false };
        if self.block != Function::ENTRY {
            self.state.function.append_block(self.block);
        }
        if label.is_some() {
            self.mention(span, Local::Block(self.block), Role::Label);
        }
        Ok(())
    }

    #[inline(always)]
    fn new_block(&mut self, ident: Ident<'a>) -> BlockId {
        let block = self.state.function.new_block();
        self.state.spans.blocks.push(BlockText::default());
        self.state.locals.names.insert(ident, Local::Block(block));
        block
    }

    /// The `%name` of a block.
    pub(super) fn block_name(&mut self) -> Parsed<BlockId> {
        let (start, ident) = (self.at, self.ident_with(b'%', "a block")?);
        let block = self.use_block(ident, Span::new(start, self.end));
        block.ok_or_else(|| Fault::new(start, format!("{} is not a block", self.quote(start))))
    }

    /// `None` if `ident` is a value's name.
    #[inline(always)]
    pub(super) fn use_block(&mut self, ident: Ident<'a>, span: Span) -> Option<BlockId> {
        let block = match self.state.locals.names.get(ident) {
            Some(Local::Block(block)) => block,
            Some(Local::Inst(_)) => return None,
            None => self.new_block(ident),
        };
        self.mention(span, Local::Block(block), Role::Use);
        Some(block)
    }

    /// Takes back all but the first `count` mentions.
    pub(super) fn forget_mentions(&mut self, count: usize) {
        self.state.spans.mentions.truncate(count);
        while self.state.locals.forward.pop_if(|forward| forward.mention >= count).is_some() {}
    }

    /// Notes a block that a `; preds` comment lists. A stale number there is no error.
    #[inline(always)]
    pub(super) fn mention_in_comment(&mut self, number: u32, span: Span) {
        match self.state.locals.names.get(Ident::Number(number)) {
            Some(target @ Local::Block(_)) => self.mention(span, target, Role::Comment),
            Some(Local::Inst(_)) => {}
            None => {
                self.mention_forward(span, TypeId::LABEL, Role::Comment);
            }
        }
    }

    #[inline(never)]
    pub(super) fn mention_forward(&mut self, span: Span, ty: TypeId, role: Role) -> InstId {
        // Reading the name again spares the callers from keeping it.
        let ident =
            self.ident_at(span.start as usize + 1).map_or(Ident::Quoted(&[]), |(ident, _)| ident);
        let (value, user) =
            (InstId::new(FORWARD + self.state.locals.forward.len()), self.next_inst());
        let mention = self.state.spans.mentions.len();
        self.state.locals.forward.push(Forward { ident, mention, ty, user, value });
        self.mention(span, Local::Inst(value), role);
        value
    }

    /// The `%name` that comes next. [`Self::check_local`] must follow.
    #[inline(always)]
    pub(super) fn local(&mut self, role: Role) -> Parsed<InstId> {
        let (start, ident) = (self.at, self.ident()?);
        let span = Span::new(start, self.end);
        match self.state.locals.names.get(ident) {
            Some(target @ Local::Inst(id)) if id.index() < self.state.function.len() => {
                self.mention(span, target, role);
                Ok(id)
            }
            Some(Local::Block(_)) => Err(self.not_a_value(start)),
            _ => Ok(self.mention_forward(span, TypeId::VOID, role)),
        }
    }

    #[cold]
    fn not_a_value(&self, offset: usize) -> Fault {
        Fault::new(offset, format!("{} is a block, not a value", self.quote(offset)))
    }

    /// Checks that the value mentioned at `offset` has type `ty`, now or when it is defined.
    #[inline(always)]
    pub(super) fn check_local(&mut self, offset: usize, id: InstId, ty: TypeId) -> Parsed<()> {
        match id.index().checked_sub(FORWARD) {
            Some(position) => self.state.locals.forward[position].ty = ty,
            None if self.state.function[id].ty == ty => {}
            None => return Err(self.mismatch(offset, self.state.function[id].ty, ty)),
        }
        Ok(())
    }

    /// A value whose type, `ty`, has been read.
    #[inline]
    pub(super) fn value_as(&mut self, ty: TypeId, role: Role) -> Parsed<Value> {
        if self.peek() != b'%' {
            return self.constant(ty).map(Value::from);
        }
        if ty == TypeId::LABEL {
            self.block_name()?;
            return Ok(self.pool.intern(ty, Const::Opaque).into());
        }
        let (start, id) = (self.at, self.local(role)?);
        self.check_local(start, id, ty).map(|()| id.into())
    }

    /// Adds an operand of type `ty`, whose text starts at `start`.
    #[inline]
    pub(super) fn operand_of(&mut self, ty: TypeId, start: usize) -> Parsed<()> {
        let value = self.value_as(ty, Role::Use)?;
        self.add_operand(Typed { ty, value }, start);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn add_operand(&mut self, operand: Typed, start: usize) {
        let parts = &mut self.state.parts;
        parts.values.push(operand.value);
        parts.typed.push(operand);
        parts.starts.push(start);
    }

    /// Adds an operand that is written with its type, and gives that.
    #[inline]
    pub(super) fn operand(&mut self) -> Parsed<TypeId> {
        let (start, ty) = (self.at, self.value_type()?);
        self.operand_of(ty, start).map(|()| ty)
    }

    /// At the end of the body, puts each definition in the place of its stand-ins.
    pub(super) fn resolve_forward_uses(&mut self) -> Parsed<()> {
        let (state, parser) = (&mut *self.state, &self.parser);
        let mut stale_comments = false;
        for forward in &mut state.locals.forward {
            let mention = &mut state.spans.mentions[forward.mention];
            let offset = mention.span.start as usize;
            match (mention.role, state.locals.names.get(forward.ident)) {
                (Role::Comment, Some(block @ Local::Block(_))) => mention.target = block,
                (Role::Comment, _) => stale_comments = true,
                (_, Some(Local::Inst(id))) if state.function[id].ty == forward.ty => {
                    (mention.target, forward.value) = (Local::Inst(id), id);
                }
                (_, Some(Local::Inst(id))) => {
                    return Err(parser.mismatch(offset, state.function[id].ty, forward.ty));
                }
                (_, Some(Local::Block(_))) => return Err(self.not_a_value(offset)),
                (_, None) => return Err(parser.undefined("value", offset)),
            }
        }
        let spans = &mut state.spans;
        if spans.blocks.iter().any(|(_, block)| block.name == Name::None) {
            let missing = |target| matches!(target, Local::Block(block) if spans.blocks[block].name == Name::None);
            let first = spans
                .mentions
                .iter()
                .find(|mention| mention.role == Role::Use && missing(mention.target));
            return Err(parser.undefined(
                "block",
                first.map_or(parser.at, |mention| mention.span.start as usize),
            ));
        }
        if stale_comments {
            spans.mentions.retain(|mention| {
                mention.role != Role::Comment || matches!(mention.target, Local::Block(_))
            });
        }
        for uses in state.locals.forward.chunk_by(|a, b| a.user == b.user) {
            state.function.resolve_forward_uses(uses[0].user, |value| state.locals.resolve(value));
        }
        for operand in &mut state.function.debug.operands {
            *operand = state.locals.resolve(*operand);
        }
        Ok(())
    }
}

#[cold]
fn out_of_order(offset: usize, number: u32, next: u32) -> Fault {
    if number == u32::MAX {
        return Fault::new(offset, "no number is left for this");
    }
    Fault::new(
        offset,
        format!("the number {number} is taken or passed over: the next free one is {next}"),
    )
}
