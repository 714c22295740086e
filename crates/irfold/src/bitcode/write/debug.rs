//! What goes with an instruction: its location, its attachments, and the debug records before it.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::body::{Body, PLAIN_WIDTH};
use super::instruction::Markers;
use crate::bitcode::codes::{call, function as code, metadata};
use crate::bitcode::fault::Checked;
use crate::bitcode::read::Statement;
use crate::bitcode::stream::Style;
use crate::ir::{
    Attachment, ConstId, DebugForm, DebugIntrinsic, DebugKind, DebugRecord, InstId, Node, RecordId,
    Run, Span,
};

fn is_location(attachment: &Attachment) -> bool {
    *attachment.kind == *Attachment::LOCATION
}

/// The first walk, which adds the constants and the nodes that come before all wrapped values.
impl Body<'_> {
    pub(super) fn number_attachments(&mut self, attachments: &[Attachment]) -> Checked<()> {
        attachments.iter().try_for_each(|attachment| match attachment.node {
            Node::Inline(_) if is_location(attachment) => Ok(()),
            node if is_location(attachment) => self.location_fields(node).map(drop),
            node => self.node(node).map(drop),
        })
    }

    pub(super) fn number_record(
        &mut self,
        id: RecordId,
        portables: &mut HashMap<ConstId, ConstId>,
    ) -> Checked<()> {
        let record = &self.function.debug[id];
        for location in record.location.iter().chain(&record.address) {
            for slot in location.operands.range() {
                let used = self.state.debug_uses[slot];
                if let Some(constant) = used.as_const() {
                    let is_as_read = !location.has_new_operands
                        && self.records.debug_uses.get(slot) == Some(&used);
                    self.state.debug_uses[slot] =
                        self.number_expression(constant, is_as_read, portables)?;
                }
            }
            if location.computed.is_some() {
                self.expression_node(location)?;
            }
        }
        match record.source_location {
            Some(node @ Node::Inline(_)) if record.form == DebugForm::Record => {
                self.node(node).map(drop)
            }
            _ => Ok(()),
        }
    }
}

/// Locations and attachments.
impl Body<'_> {
    /// Writes those of the instruction that has just been written.
    #[inline(always)]
    pub(super) fn annotate(&mut self, inst: InstId) -> Checked<()> {
        let origin = self.function[inst].origin;
        match (self.function.carried(inst), self.records.statement(origin)) {
            (Some(carried), _) => self.carried_attachments(&carried.attachments)?,
            (None, Some(statement)) => {
                if let Some(location) = statement.location {
                    self.location(Node::Inline(Span { start: location, ..origin }))?;
                }
                self.kept_attachments(statement)?;
            }
            (None, None) => {}
        }
        self.state.statements += 1;
        Ok(())
    }

    #[inline(always)]
    fn location(&mut self, node: Node) -> Checked<()> {
        match node {
            _ if self.state.location.replace(node) == Some(node) => self.emit(code::LOCATION_AGAIN),
            Node::Inline(origin) if self.out.module.added_nodes == 0 => {
                let bits = self.records.locations[origin.start as usize].clone();
                self.state.code.bits.copy(self.out.module.index.bytes, bits);
            }
            _ => {
                let fields = self.location_fields(node)?;
                self.state.code.bits.record(self.style, code::LOCATION, &fields);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn kept_attachments(&mut self, statement: &Statement) -> Checked<()> {
        if !statement.attachments.range().is_empty() {
            self.push(self.state.statements);
            self.push_kept_attachments(statement.attachments)?;
            self.emit_attachments();
        }
        Ok(())
    }

    fn push_kept_attachments(&mut self, attachments: Run) -> Checked<()> {
        for &(kind, node) in &self.records.attachments[attachments.range()] {
            self.push(kind);
            self.push(self.kept_node(node)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn carried_attachments(&mut self, attachments: &[Attachment]) -> Checked<()> {
        if let Some(location) = attachments.iter().find(|attachment| is_location(attachment)) {
            self.location(location.node)?;
        }
        self.push(self.state.statements);
        for attachment in attachments.iter().filter(|attachment| !is_location(attachment)) {
            let node = self.node(attachment.node)?;
            self.push_attachment(&attachment.kind, node);
        }
        self.emit_attachments();
        Ok(())
    }

    fn push_attachment(&mut self, kind: &[u8], node: u32) {
        self.out.draft.push_number(self.out.wants.kind(self.out.module.index, kind));
        self.push(node);
    }

    /// Writes the record that has been made, if it has any attachment.
    fn emit_attachments(&mut self) {
        if self.out.draft.fields.len() > 1 {
            self.state.attachments.record(
                Style::plain(PLAIN_WIDTH),
                metadata::ATTACHMENT,
                self.out.draft,
            );
        }
        self.out.draft.clear();
    }

    pub(super) fn function_attachments(
        &mut self,
        kept: Run,
        subprogram: Option<Node>,
    ) -> Checked<()> {
        let subprogram = subprogram.map(|node| self.node(node)).transpose()?;
        self.push_kept_attachments(kept)?;
        subprogram.inspect(|&node| self.push_attachment(Attachment::LOCATION, node));
        self.emit_attachments();
        Ok(())
    }
}

/// Debug records.
impl Body<'_> {
    #[inline(always)]
    fn required(&mut self, node: Option<Node>) -> Checked<u32> {
        self.node(
            node.ok_or_else(|| self.out.unwritable("a debug record with no variable or place"))?,
        )
    }

    fn assignment(&self, record: &DebugRecord) -> Checked<u32> {
        self.kept_node(self.records.debug[record.origin.start as usize].assignment)
    }

    /// Writes those before `inst` that have this form.
    #[inline(never)]
    pub(super) fn debug_records(&mut self, inst: InstId, form: DebugForm) -> Checked<()> {
        let debug = &self.function.debug;
        debug.before(inst).filter(|&id| debug[id].form == form).try_for_each(|id| match form {
            DebugForm::Record => self.debug_record(id),
            DebugForm::Intrinsic => self.debug_call(id),
        })
    }

    fn debug_record(&mut self, id: RecordId) -> Checked<()> {
        let record = &self.function.debug[id];
        for node in [record.source_location, record.variable] {
            let node = self.required(node)?;
            self.push(node);
        }
        let mut code = match record.kind {
            DebugKind::Value | DebugKind::Argument => code::DEBUG_VALUE,
            DebugKind::Declare => code::DEBUG_DECLARE,
            DebugKind::DeclareValue => code::DEBUG_DECLARE_VALUE,
            DebugKind::Assign => code::DEBUG_ASSIGN,
            DebugKind::Label => code::DEBUG_LABEL,
        };
        for (position, location) in record.location.iter().chain(&record.address).enumerate() {
            if position > 0 {
                self.push(self.assignment(record)?);
            }
            let expression = self.expression_node(location)?;
            self.push(expression);
            // One value that has been defined needs no node.
            if let [value] = self.state.debug_uses[location.operands.range()]
                && code == code::DEBUG_VALUE
                && !location.is_list
                && let number = self.number(value)?
                && number < self.state.next
            {
                self.push_relative(number);
                code = code::DEBUG_SIMPLE_VALUE;
            } else {
                let operands = self.operands_node(location)?;
                self.push(operands);
            }
        }
        self.emit(code);
        Ok(())
    }

    fn debug_call(&mut self, id: RecordId) -> Checked<()> {
        let (record, records) = (&self.function.debug[id], self.records);
        let read = (!record.origin.is_empty())
            .then(|| records.debug[record.origin.start as usize].call)
            .flatten();
        let statement = read.map(|(position, _)| &records.statements[position as usize]);
        let callee = match read {
            Some((_, callee)) => self.out.pool.as_global(callee),
            None => self.out.module.debug_callee(DebugIntrinsic::of(record.kind)),
        };
        let callee = callee
            .ok_or_else(|| self.out.unwritable("a call to an intrinsic that is not declared"))?;
        let markers = statement.map_or(Markers::PLAIN, Statement::markers);
        self.out.draft.push_number(markers.attributes);
        self.push(call::join(markers.convention, markers.tail));
        self.out.push_type(self.out.pool.global(callee).value_type);
        self.push_relative(self.out.global(callee)?);

        let mut arguments = SmallVec::<[u32; 6]>::new();
        for (position, location) in record.location.iter().chain(&record.address).enumerate() {
            arguments.extend((position > 0).then(|| self.assignment(record)).transpose()?);
            arguments.extend([self.operands_node(location)?, self.expression_node(location)?]);
        }
        arguments.insert(arguments.len().min(1), self.required(record.variable)?);
        arguments.into_iter().for_each(|node| self.push_relative(node));
        self.emit(code::CALL);
        record.source_location.map_or(Ok(()), |node| self.location(node))?;
        statement.map_or(Ok(()), |statement| self.kept_attachments(statement))?;
        self.state.statements += 1;
        Ok(())
    }
}
