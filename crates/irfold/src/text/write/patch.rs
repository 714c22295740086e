//! Copies a statement of the source, with the names in it brought up to date.

use super::cursor::COMMENT_COLUMN;
use super::names::Spelling;
use super::{Cursor, Writer};
use crate::ir::{
    DebugForm, DebugIntrinsic, DebugKind, DebugLocation, DebugRecord, InstId, Local, Value,
};
use crate::text::{Mention, Printer, Role, Span, Text};

impl Writer<'_> {
    /// Appends the source at `span` to `out`, with what `patch` does to it on the way.
    pub(super) fn copy(self, span: Span, out: &mut Text, patch: impl FnOnce(&mut Cursor<'_>)) {
        let mut cursor = Cursor::appending(self.index, span.range().start, std::mem::take(out));
        patch(&mut cursor);
        *out = cursor.finish(span.range().end);
    }

    /// Patches mentions that are not the operands of an instruction.
    #[inline]
    pub(super) fn patch_names(self, mentions: &[Mention], cursor: &mut Cursor<'_>) {
        mentions.iter().for_each(|mention| self.patch_name(mention, cursor));
    }

    #[inline(always)]
    fn patch_name(self, mention: &Mention, cursor: &mut Cursor<'_>) {
        if let Role::Metadata(slot) = mention.role {
            return self.patch_value(mention, self.function.debug.operands[slot as usize], cursor);
        }
        self.respell(mention, cursor);
    }

    /// Has `mention` name `value`, which may be what it names already.
    #[inline(always)]
    fn patch_value(self, mention: &Mention, value: Value, cursor: &mut Cursor<'_>) {
        if value.as_inst().map(Local::Inst) == Some(mention.target) {
            self.respell(mention, cursor);
        } else {
            cursor.replace_token(mention.span, |out| self.value(value, out));
        }
    }

    #[inline(always)]
    fn respell(self, mention: &Mention, cursor: &mut Cursor<'_>) {
        match self.names.spelling(mention.target) {
            Spelling::Same => {}
            Spelling::Number(number) | Spelling::AfterGap(number) => {
                cursor.renumber(mention.span, number);
            }
            Spelling::Given => {
                cursor.replace_token(mention.span, |out| self.local(mention.target, out))
            }
        }
    }

    #[inline(always)]
    pub(super) fn patch_instruction(
        self,
        inst: InstId,
        mentions: &[Mention],
        cursor: &mut Cursor<'_>,
    ) {
        if matches!(self.names.spelling(Local::Inst(inst)), Spelling::AfterGap(_) | Spelling::Given)
        {
            self.spell_out_definition(inst, cursor);
        }
        let (uses, read) =
            (self.function.uses(inst), &self.spans.uses[self.function.use_slots(inst)]);
        if uses.iter().zip(read).all(|(now, then)| now == then) {
            self.patch_names(mentions, cursor);
        } else {
            self.patch_operands(inst, read, mentions, cursor);
        }
    }

    #[cold]
    fn spell_out_definition(self, inst: InstId, cursor: &mut Cursor<'_>) {
        let start = self.function[inst].origin.range().start;
        if self.index.text[start] != b'%' {
            cursor.replace(Span::new(start, start), |out| {
                self.local(Local::Inst(inst), out);
                out.push(" = ");
            });
        }
    }

    /// Patches an instruction whose uses were `read`, and are others now.
    #[inline(never)]
    fn patch_operands(
        self,
        inst: InstId,
        read: &[Value],
        mentions: &[Mention],
        cursor: &mut Cursor<'_>,
    ) {
        // The text names the uses that were not constants, in order, except that a callee is first.
        let uses = self.function.uses(inst);
        let callee = uses.len() - usize::from(self.function[inst].opcode.is_call());
        let mut named =
            (callee..uses.len()).chain(0..callee).filter(|&slot| !read[slot].is_const());
        for mention in mentions {
            if let (Role::Use, Local::Inst(_)) = (mention.role, mention.target) {
                let slot = named.next().expect("each mention is of a use");
                debug_assert_eq!(read[slot].as_inst().map(Local::Inst), Some(mention.target));
                self.patch_value(mention, uses[slot], cursor);
            } else {
                self.patch_name(mention, cursor);
            }
        }
    }

    /// `label` is with any comment that lists the block's predecessors.
    pub(super) fn patch_label(self, label: Span, mentions: &[Mention], cursor: &mut Cursor<'_>) {
        let Some((name, predecessors)) = mentions.split_first() else { return };
        if let Spelling::Number(number) = self.names.spelling(name.target) {
            let column = label.range().start + COMMENT_COLUMN;
            let before = &self.index.text[name.span.range().end..label.range().end];
            let comment = before.iter().position(|&byte| byte == b';');
            cursor.relabel(
                name.span,
                number,
                comment.map(|at| name.span.range().end + at) == Some(column),
            );
        }
        self.patch_names(predecessors, cursor);
    }

    #[inline]
    pub(super) fn patch_record(
        self,
        record: &DebugRecord,
        mut mentions: &[Mention],
        cursor: &mut Cursor<'_>,
    ) {
        for location in record.location.iter().chain(&record.address) {
            let count =
                mentions.iter().take_while(|one| one.span.start < location.origin.end).count();
            let own = mentions.split_off(..count).unwrap_or_default();
            if !location.has_new_operands {
                self.patch_names(own, cursor);
            } else {
                cursor.replace(location.origin, |out| self.debug_operands(location, out));
                cursor.replace(location.expression, |out| self.debug_expression(location, out));
            }
        }
    }

    /// A debug record, away from its place in the source.
    pub(super) fn record(self, record: &DebugRecord, out: &mut Text) {
        if let Some(file) = self.foreign {
            return self.foreign_record(file, record, out);
        } else if record.origin.is_empty() {
            return self.new_record(record, out);
        }
        let mentions = self.spans.mentions_in(record.origin);
        self.copy(record.origin, out, |cursor| self.patch_record(record, mentions, cursor));
    }

    /// A record that an edit has made.
    fn new_record(self, record: &DebugRecord, out: &mut Text) {
        let (Some(location), Some(variable)) = (&record.location, record.variable) else { return };
        let is_call = record.form == DebugForm::Intrinsic;
        if is_call {
            out.push("call void @");
            out.push(DebugIntrinsic::of(record.kind).name());
            out.push("(metadata ");
        } else {
            out.push(if record.kind == DebugKind::Declare {
                "#dbg_declare("
            } else {
                "#dbg_value("
            });
        }
        let comma = if is_call { ", metadata " } else { ", " };
        self.debug_operands(location, out);
        out.push(comma);
        self.node(variable, out);
        out.push(comma);
        self.debug_expression(location, out);
        out.push(if is_call { ")" } else { "" });
        if let Some(place) = record.source_location {
            out.push(if is_call { ", !dbg " } else { ", " });
            self.node(place, out);
        }
        out.push(if is_call { "" } else { ")" });
    }

    pub(super) fn debug_operands(self, location: &DebugLocation, out: &mut Text) {
        out.push(if location.is_list { "!DIArgList(" } else { "" });
        for (position, &value) in self.function.debug.operands_of(location).iter().enumerate() {
            out.push(if position == 0 { "" } else { ", " });
            self.typed_value(value, out);
        }
        out.push(if location.is_list { ")" } else { "" });
    }

    fn debug_expression(self, location: &DebugLocation, out: &mut Text) {
        match location.computed {
            Some(computed) => out.debug_expression(&self.function.debug.expressions[computed]),
            None => out.push(&self.index.text[location.expression.range()]),
        }
    }

    pub(crate) fn typed_value(self, value: Value, out: &mut Text) {
        Printer::new(self.pool, out).ty(self.function.type_of(self.pool, value));
        out.push(" ");
        self.value(value, out);
    }
}
