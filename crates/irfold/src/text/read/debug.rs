//! Debug records, debug intrinsics, and other values inside metadata.
//!
//! The IR keeps these uses apart from operands, so debug info cannot change what is folded.

use super::body::Body;
use super::function_attributes::FunctionAttributes;
use super::lexer::{Fault, Parsed};
use super::list::List;
use super::names::unescape;
use crate::ir::{
    Const, ConstId, DebugForm, DebugKind, DebugLocation, DebugRecord, Gap, Node, Run, TypeId,
};
use crate::text::{Role, Span, Statement};

impl Body<'_, '_> {
    /// Reads `#dbg_kind(...)`.
    #[inline(never)]
    pub(super) fn debug_record(&mut self) -> Parsed<()> {
        if self.debug_record_by_shortcut() {
            return Ok(());
        }
        let start = self.lexer;
        self.pass(1);
        let word = self.word();
        let kind = word
            .strip_prefix(b"dbg_")
            .and_then(DebugKind::named)
            .ok_or_else(|| start.expected("an instruction"))?;
        self.pass(word.len());
        let record = self.debug_arguments(start.at, kind, DebugForm::Record)?;
        self.add_debug_record(record);
        Ok(())
    }

    /// Reads the rest of a call if its callee, which comes next, is a debug intrinsic.
    #[inline]
    pub(super) fn debug_intrinsic(&mut self) -> Parsed<bool> {
        if !self.sees(b"@llvm.dbg.") && !self.sees(b"@\"llvm.dbg.") {
            return Ok(false);
        }
        let mut after = self.lexer;
        let Some(kind) =
            after.ident()?.bytes().strip_prefix(b"llvm.dbg.").and_then(DebugKind::named)
        else {
            return Ok(false);
        };
        self.lexer = after;
        let mut record = self.debug_arguments(self.at, kind, DebugForm::Intrinsic)?;
        self.call_attributes(&mut FunctionAttributes::default())?;
        while self.eat(b',') {
            let is_location = self.metadata_name()? == b"dbg";
            let node = self.checked_node()?;
            record.source_location = record.source_location.or(is_location.then_some(node));
        }
        self.add_debug_record(record);
        Ok(true)
    }

    /// Puts `record` before the instruction that comes next. The origin of a call is yet to be set.
    #[inline(always)]
    pub(super) fn add_debug_record(&mut self, record: DebugRecord) {
        let gap = Gap::Before(self.next_inst());
        self.state.function.debug.add(record, Some(gap));
        if record.form == DebugForm::Record {
            self.state.spans.statements.push(Statement { span: record.origin, is_label: false });
        }
    }

    /// The role of the debug operand that comes next.
    #[inline(always)]
    pub(super) fn metadata_role(&self) -> Role {
        Role::Metadata(self.state.function.debug.operands.len() as u32)
    }

    fn debug_arguments(
        &mut self,
        start: usize,
        kind: DebugKind,
        form: DebugForm,
    ) -> Parsed<DebugRecord> {
        self.expect(b'(')?;
        let (mut location, mut address, mut source_location) = (None, None, None);
        if kind != DebugKind::Label {
            location = Some(self.debug_values(form)?);
            self.expect(b',')?;
            // Old calls had an offset here.
            if form == DebugForm::Intrinsic && self.peek() == b'i' {
                self.typed_constant()?;
                self.expect(b',')?;
            }
        }
        let variable = Some(self.debug_node(form)?.0);
        if let Some(location) = &mut location {
            location.expression = self.next_debug_node(form)?.1;
        }
        if kind == DebugKind::Assign {
            let _assignment = self.next_debug_node(form)?;
            self.expect(b',')?;
            let mut values = self.debug_values(form)?;
            values.expression = self.next_debug_node(form)?.1;
            address = Some(values);
        }
        if form == DebugForm::Record {
            source_location = Some(self.next_debug_node(form)?.0);
        }
        self.expect(b')')?;
        let origin = Span::new(start, self.end);
        Ok(DebugRecord { kind, form, origin, variable, source_location, location, address })
    }

    /// Passes a node, or a reference to one that is defined.
    fn checked_node(&mut self) -> Parsed<Node> {
        let mut start = self.lexer;
        self.node()?;
        start.unchecked_node()
    }

    #[inline]
    fn debug_node(&mut self, form: DebugForm) -> Parsed<(Node, Span)> {
        if form == DebugForm::Intrinsic {
            self.expect_word("metadata")?;
        }
        let start = self.at;
        Ok((self.checked_node()?, Span::new(start, self.end)))
    }

    #[inline]
    fn next_debug_node(&mut self, form: DebugForm) -> Parsed<(Node, Span)> {
        self.expect(b',')?;
        self.debug_node(form)
    }

    /// A location, without its expression.
    fn debug_values(&mut self, form: DebugForm) -> Parsed<DebugLocation> {
        if form == DebugForm::Intrinsic {
            self.expect_word("metadata")?;
        }
        let (start, first) = (self.at, self.state.function.debug.operands.len());
        let list = self.eat_word("!DIArgList");
        if list {
            self.expect(b'(')?;
            let mut items = List::until(b')');
            while items.next(self)? {
                self.debug_operand()?;
            }
        } else if self.peek() != b'!' {
            self.debug_operand()?;
        } else if self.metadata_string()?.is_none() {
            self.node()?;
        }
        Ok(DebugLocation {
            operands: Run::since(first, &self.state.function.debug.operands),
            is_list: list,
            origin: Span::new(start, self.end),
            expression: Span::default(),
            has_new_operands: false,
            computed: None,
        })
    }

    fn debug_operand(&mut self) -> Parsed<()> {
        let (start, ty) = (self.at, self.value_type()?);
        if ty == TypeId::METADATA {
            return Err(Fault::new(start, "metadata cannot wrap metadata"));
        }
        let value = self.value_as(ty, self.metadata_role())?;
        self.state.function.debug.operands.push(value);
        Ok(())
    }

    /// `!"text"`, if that comes next.
    fn metadata_string(&mut self) -> Parsed<Option<ConstId>> {
        let mut after = self.lexer;
        if !after.eat(b'!') || after.peek() != b'"' {
            return Ok(None);
        }
        let string = Const::String(unescape(after.string()?).into());
        self.lexer = after;
        Ok(Some(self.pool.intern(TypeId::METADATA, string)))
    }

    /// What follows `metadata` in any other call.
    pub(super) fn metadata_argument(&mut self) -> Parsed<ConstId> {
        if let Some(string) = self.metadata_string()? {
            return Ok(string);
        }
        let location = self.debug_values(DebugForm::Record)?;
        if !location.operands.range().is_empty() {
            let argument = DebugRecord::argument(location);
            self.state.function.debug.add(argument, None);
        }
        Ok(self.opaque_metadata())
    }

    /// What the IR has for any metadata but a string.
    #[inline]
    pub(super) fn opaque_metadata(&mut self) -> ConstId {
        let (caches, pool) = (&mut *self.parser.caches, &mut *self.parser.pool);
        *caches.opaque_metadata.get_or_insert_with(|| pool.intern(TypeId::METADATA, Const::Opaque))
    }
}
