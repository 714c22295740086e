//! Shortcuts for the commonest instructions, as LLVM prints them.
//!
//! Nine lines in ten of real IR are one of a dozen forms, and reading them is most of a run's time.
//! A shortcut gives exactly what the full grammar would, or else gives up and leaves the statement
//! to that. So no error is reported here, and no input needs a shortcut to be read.

mod call;
mod instruction;

use super::body::Body;
use super::keyword::Keyword;
use super::lexer::{Parsed, is_trivia};
use super::line::Line;
use super::names::Ident;
use super::scan::{self, WINDOW, is, within};
use super::types::short_type;
use crate::ir::{
    BlockId, ConstId, Flags, Function, Id, InstId, Local, TypeId, Typed, Value, ValueAttrs,
    ValueFlags,
};
use crate::text::{Role, Span};

impl<'a> Body<'a, '_> {
    /// Adds the instruction that comes next, attachments and all, or changes nothing.
    #[inline(always)]
    pub(super) fn instruction_by_shortcut(&mut self) -> bool {
        self.attempt(
            #[inline(always)]
            |this, line| this.common_instruction(line),
        )
    }

    /// As [`Self::instruction_by_shortcut`], for a debug record.
    #[inline]
    pub(super) fn debug_record_by_shortcut(&mut self) -> bool {
        self.attempt(Self::common_debug_record)
    }

    #[inline(always)]
    fn attempt(&mut self, shortcut: impl FnOnce(&mut Self, Line<'a>) -> Option<()>) -> bool {
        if !self.state.shortcuts.are_taken() {
            return false;
        }
        let (at, mentions) = (self.at, self.state.spans.mentions.len());
        let done = Line::new(self.text, at).and_then(|line| shortcut(self, line)).is_some();
        if !done {
            self.give_up(at, mentions);
        }
        done
    }

    /// Goes back to the statement at `at`. That this is cold tells the compiler that each of the
    /// many checks in a shortcut usually passes, so it lays them out in one straight line.
    #[cold]
    #[inline(never)]
    fn give_up(&mut self, at: usize, mentions: usize) {
        self.at = at;
        self.forget_mentions(mentions);
    }

    /// Has the full grammar read one part of the line.
    #[inline(always)]
    fn delegate<T>(
        &mut self,
        line: &mut Line<'a>,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Option<T> {
        self.at = line.offset();
        if is_trivia(self.peek()) {
            return None;
        }
        let result = rule(self).ok()?;
        *line = Line::new(self.text, self.end)?;
        Some(result)
    }

    /// A type that memory can hold. If it goes on after a space, what the caller reads next fails.
    #[inline(always)]
    fn line_type(&mut self, line: &mut Line<'a>) -> Option<TypeId> {
        self.line_flags_and_type(line, Flags::NONE).map(|(_, ty)| ty)
    }

    #[inline(always)]
    fn line_flags_and_type(
        &mut self,
        line: &mut Line<'a>,
        allowed: Flags,
    ) -> Option<(Flags, TypeId)> {
        let mut flags = Flags::NONE;
        loop {
            if let Some((ty, length)) = short_type(line.window()?) {
                self.saw_ptr |= ty == TypeId::PTR;
                return line.pass(length).map(|_| (flags, ty));
            }
            if line.window()? == *b"i1 " {
                return line.pass(2).map(|_| (flags, TypeId::BOOL));
            }
            let mut after = *line;
            match self.line_word(&mut after) {
                Some(Keyword::Type(ty)) => {
                    *line = after;
                    return Some((flags, ty));
                }
                Some(Keyword::Flag(flag)) if !allowed.is_empty() && allowed.contains(flag) => {
                    *line = after;
                    line.expect(b" ")?;
                    flags |= flag;
                }
                _ => return Some((flags, self.delegate(line, |this| this.long_type())?)),
            }
        }
    }

    #[inline(always)]
    fn line_value(&mut self, line: &mut Line<'a>, ty: TypeId, role: Role) -> Option<Value> {
        let start = line.offset();
        let (value, end) = if line.eat(b"%") {
            let mut after = *line;
            if let Some(number) = after.small_number()
                && let Some(Local::Inst(id)) = self.state.locals.numbered(number)
            {
                *line = after;
                return self.known_local(id, Span::new(start, line.offset()), ty, role);
            }
            self.other_local(start, ty, role)?
        } else if let Some([digit @ b'0'..=b'9', b',' | b'\n' | b' ' | b')']) = line.window()
            && let Some(constant) = self.digit(ty, digit - b'0')
        {
            return line.pass(1).map(|_| constant.into());
        } else {
            self.line_constant(start, ty)?
        };
        line.pass_until(end as usize).map(|()| value)
    }

    /// Half of all constants are one digit, of one of the first few types.
    #[inline(always)]
    fn digit(&mut self, ty: TypeId, digit: u8) -> Option<ConstId> {
        let known = *self.caches.digits.get(ty.index())?.get(usize::from(digit))?;
        known.or_else(|| self.new_digit(ty, digit))
    }

    #[cold]
    fn new_digit(&mut self, ty: TypeId, digit: u8) -> Option<ConstId> {
        let constant = self.small_int(ty, digit.into());
        self.caches.digits[ty.index()][usize::from(digit)] = constant;
        constant
    }

    #[inline(always)]
    fn known_local(&mut self, id: InstId, span: Span, ty: TypeId, role: Role) -> Option<Value> {
        self.mention(span, Local::Inst(id), role);
        (self.state.function.get(id)?.ty == ty).then(|| id.into())
    }

    /// The value whose `%` is at `start`, whether or not it is defined yet, and its end.
    #[inline(never)]
    fn other_local(&mut self, start: usize, ty: TypeId, role: Role) -> Option<(Value, u32)> {
        let (ident, end) = Ident::common_at(self.text, start + 1)?;
        let span = Span::new(start, end);
        let value = match self.state.locals.get(ident) {
            Some(Local::Inst(id)) => self.known_local(id, span, ty, role)?,
            Some(Local::Block(_)) => return None,
            None => self.mention_forward(span, ty, role).into(),
        };
        Some((value, span.end))
    }

    /// The constant at `start`, and its end. Most are one short word, and are remembered by that.
    #[inline(never)]
    fn line_constant(&mut self, start: usize, ty: TypeId) -> Option<(Value, u32)> {
        let bytes = *scan::ahead(self.text, start)?;
        let stops = |bytes| within(bytes, 0, b' ') | is(bytes, b',') | is(bytes, b')');
        let length = scan::leading(bytes, |bytes| !stops(bytes));
        let key = (length < WINDOW).then(|| (scan::packed(bytes, length), ty));
        let digest = |([low, high], _): ([u64; 2], _)| low ^ high ^ (ty.index() as u64) << 40;
        if let Some(constant) = key.and_then(|key| self.caches.words.get(digest(key), key)) {
            return Some((constant.into(), (start + length) as u32));
        }
        let constant = self.new_constant(start, ty)?;
        if let Some(key) = key.filter(|_| self.end == start + length) {
            self.caches.words.set(digest(key), key, constant);
        }
        Some((constant.into(), self.end as u32))
    }

    #[inline(never)]
    fn new_constant(&mut self, start: usize, ty: TypeId) -> Option<ConstId> {
        self.at = start;
        // With some of these the type goes on.
        if is_trivia(self.peek()) || matches!(self.peek(), b'(' | b'*' | b'a') {
            return None;
        }
        self.constant(ty).ok()
    }

    /// A type, a space and a value.
    #[inline(always)]
    fn line_operand(&mut self, line: &mut Line<'a>) -> Option<Typed> {
        let ty = self.line_type(line)?;
        line.expect(b" ")?;
        Some(Typed { ty, value: self.line_value(line, ty, Role::Use)? })
    }

    /// A block's name, after its `%`.
    #[inline(always)]
    fn line_block(&mut self, line: &mut Line<'a>) -> Option<BlockId> {
        let start = line.offset() - 1;
        let Some(number) = line.small_number() else {
            let (block, end) = self.named_block(start)?;
            return line.pass_until(end as usize).map(|()| block);
        };
        self.use_block(Ident::Number(number), Span::new(start, line.offset()))
    }

    /// The block whose `%` is at `start`, and its end.
    #[inline(never)]
    fn named_block(&mut self, start: usize) -> Option<(BlockId, u32)> {
        let (ident, end) = Ident::common_at(self.text, start + 1)?;
        Some((self.use_block(ident, Span::new(start, end))?, end as u32))
    }

    #[inline(always)]
    fn line_successor(&mut self, line: &mut Line<'a>) -> Option<BlockId> {
        line.expect(b"label %")?;
        self.line_block(line).filter(|&block| block != Function::ENTRY)
    }

    /// The number of a node that is defined, after its `!`.
    #[inline(always)]
    fn line_node(&self, line: &mut Line<'a>) -> Option<u32> {
        line.large_number().filter(|&number| self.symbols().has_node(number))
    }

    /// Passes the attachments that most instructions have, which say nothing of a value.
    #[inline(always)]
    fn line_plain_attachments(&self, line: &mut Line<'a>) -> Option<()> {
        while line.peek()? == b','
            && (line.eat(b", !dbg !")
                || line.eat(b", !tbaa !")
                || line.eat(b", !noalias !")
                || line.eat(b", !alias.scope !")
                || line.eat(b", !llvm.loop !"))
        {
            self.line_node(line)?;
        }
        Some(())
    }

    /// Moves the lexer past the end of `line`, and says whether attachments follow.
    #[inline(always)]
    fn leave(&mut self, line: Line<'a>) -> Option<bool> {
        if let Some([b'\n', b' ', b' ', b'%' | b'a'..=b'z']) = line.window() {
            (self.end, self.at) = (line.offset(), line.offset() + 3);
            return Some(false);
        }
        matches!(line.peek()?, b'\n' | b'\r' | b',').then(|| {
            self.finish_line(line.offset());
            self.peek() == b','
        })
    }

    /// As [`Self::line_finish`], and gives what the attachments say of a value of type `ty`.
    #[inline(always)]
    fn line_value_attachments(&mut self, mut line: Line<'a>, ty: TypeId) -> Option<ValueAttrs> {
        self.line_plain_attachments(&mut line)?;
        if line.peek()? == b',' {
            return self.telling_attachments(line, ty);
        }
        self.other_attachments(line, ty)
    }

    /// The part of [`Self::line_value_attachments`] for those that rustc puts on most loads.
    #[inline(never)]
    fn telling_attachments(&mut self, mut line: Line<'a>, ty: TypeId) -> Option<ValueAttrs> {
        let mut flags = ValueFlags::NONE;
        for (name, flag) in
            [(b", !nonnull !", ValueFlags::NONNULL), (b", !noundef !", ValueFlags::NOUNDEF)]
        {
            if line.eat(name) {
                self.line_node(&mut line)?;
                flags |= flag;
            }
        }
        let attrs = self.other_attachments(line, ty)?;
        Some(ValueAttrs { flags: attrs.flags | flags, ..attrs })
    }

    /// Leaves the line, and has the lexer read the attachments that remain.
    #[inline(always)]
    fn other_attachments(&mut self, line: Line<'a>, ty: TypeId) -> Option<ValueAttrs> {
        if self.leave(line)? {
            self.value_attachments(ty).ok()
        } else {
            Some(ValueAttrs::default())
        }
    }

    /// Passes the attachments, and moves the lexer to the next statement.
    #[inline(always)]
    fn line_finish(&mut self, mut line: Line<'a>) -> Option<()> {
        self.line_plain_attachments(&mut line)?;
        if self.leave(line)? { self.attachments().ok() } else { Some(()) }
    }
}
