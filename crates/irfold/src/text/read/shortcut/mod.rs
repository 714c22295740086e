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

use super::types::short_type;
use crate::ir::{BlockId, Flags, Function, TypeId, Typed, Value, ValueAttrs};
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
        if !self.state.takes_shortcuts {
            return false;
        }
        let (at, mentions) = (self.at, self.state.spans.mentions.len());
        let done = Line::new(self.text, at).and_then(|line| shortcut(self, line)).is_some();
        if !done {
            self.at = at;
            self.forget_mentions(mentions);
        }
        done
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
        let mut after = *line;
        match line.peek()? {
            b'%' => {
                line.pass(1)?;
                line.take_ident(
                    #[inline(always)]
                    |ident, end| self.typed_local(ident, Span::new(start, end), ty, role),
                )
                .map(Value::from)
            }
            b'0'..=b'9'
                if let Some(number) = after.number()
                    && let Some(constant) = self.small_int(ty, number.into()) =>
            {
                *line = after;
                Some(constant.into())
            }

            // The type goes on.
            b'(' | b'*' | b'a' => None,
            _ => self.delegate(line, |this| this.uncommon_value(ty, role)),
        }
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
        line.take_ident(
            #[inline(always)]
            |ident, end| self.use_block(ident, Span::new(start, end)),
        )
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
                || line.eat(b", !alias.scope !"))
        {
            self.line_node(line)?;
        }
        Some(())
    }

    /// Moves the lexer past the end of `line`, and says whether attachments follow.
    #[inline(always)]
    fn leave(&mut self, line: Line<'a>) -> Option<bool> {
        matches!(line.peek()?, b'\n' | b'\r' | b',').then(|| {
            self.finish_line(line.offset());
            self.peek() == b','
        })
    }

    /// As [`Self::line_finish`], and gives what the attachments say of a value of type `ty`.
    #[inline(always)]
    fn line_value_attachments(&mut self, mut line: Line<'a>, ty: TypeId) -> Option<ValueAttrs> {
        self.line_plain_attachments(&mut line)?;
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
