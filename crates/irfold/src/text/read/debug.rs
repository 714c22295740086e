//! Debug records, debug intrinsics, and other values inside metadata.
//!
//! None of these uses reaches the IR, so debug info cannot change what is folded.

use super::body::Body;
use super::function_attributes::FunctionAttributes;
use super::lexer::{Fault, Parsed};
use super::list::List;
use super::names::unescape;
use crate::ir::{Const, ConstId, TypeId};
use crate::text::{DebugKind, DebugLocation, DebugRecord, Role, Span};

/// How the arguments of a record are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Record,
    /// Each has `metadata` before it.
    Intrinsic,
}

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
            .and_then(debug_kind)
            .ok_or_else(|| start.expected("an instruction"))?;
        self.pass(word.len());
        self.debug_arguments(start.at, kind, Form::Record)
    }

    /// Reads the rest of a call if its callee, which comes next, is a debug intrinsic.
    #[inline]
    pub(super) fn debug_intrinsic(&mut self) -> Parsed<bool> {
        if !self.sees(b"@llvm.dbg.") && !self.sees(b"@\"llvm.dbg.") {
            return Ok(false);
        }
        let mut after = self.lexer;
        let Some(kind) = after.ident()?.bytes().strip_prefix(b"llvm.dbg.").and_then(debug_kind)
        else {
            return Ok(false);
        };
        self.lexer = after;
        self.debug_arguments(self.at, kind, Form::Intrinsic)?;
        self.call_attributes(&mut FunctionAttributes::default()).map(|()| true)
    }

    fn debug_arguments(&mut self, start: usize, kind: DebugKind, form: Form) -> Parsed<()> {
        self.expect(b'(')?;
        let (mut location, mut address) = (None, None);
        if kind == DebugKind::Label {
            self.debug_node(form)?;
        } else {
            let mut values = self.debug_values(form)?;
            self.expect(b',')?;
            // Old calls had an offset here.
            if form == Form::Intrinsic && self.peek() == b'i' {
                self.typed_constant()?;
                self.expect(b',')?;
            }
            let _variable = self.debug_node(form)?;
            values.expression = self.next_debug_node(form)?;
            location = Some(values);
        }
        if kind == DebugKind::Assign {
            let _assignment = self.next_debug_node(form)?;
            self.expect(b',')?;
            let mut values = self.debug_values(form)?;
            values.expression = self.next_debug_node(form)?;
            address = Some(values);
        }
        if form == Form::Record {
            let _source_location = self.next_debug_node(form)?;
        }
        self.expect(b')')?;
        let record = DebugRecord {
            span: Span::new(start, self.end),
            kind,
            before: self.next_inst(),
            location,
            address,
        };
        self.state.spans.debug_records.push(record);
        Ok(())
    }

    #[inline]
    fn debug_node(&mut self, form: Form) -> Parsed<Span> {
        if form == Form::Intrinsic {
            self.expect_word("metadata")?;
        }
        let start = self.at;
        self.node()?;
        Ok(Span::new(start, self.end))
    }

    #[inline]
    fn next_debug_node(&mut self, form: Form) -> Parsed<Span> {
        self.expect(b',')?;
        self.debug_node(form)
    }

    /// A location, without its expression.
    fn debug_values(&mut self, form: Form) -> Parsed<DebugLocation> {
        if form == Form::Intrinsic {
            self.expect_word("metadata")?;
        }
        let (start, first) = (self.at, self.state.spans.debug_operands.len());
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
        let operands = first as u32..self.state.spans.debug_operands.len() as u32;
        Ok(DebugLocation {
            span: Span::new(start, self.end),
            list,
            operands,
            expression: Span::default(),
        })
    }

    fn debug_operand(&mut self) -> Parsed<()> {
        let (start, ty) = (self.at, self.value_type()?);
        if ty == TypeId::METADATA {
            return Err(Fault::new(start, "metadata cannot wrap metadata"));
        }
        let value = self.value_as(ty, Role::Metadata)?;
        self.state.spans.debug_operands.push(value);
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
        let unlisted = self.debug_values(Form::Record)?;
        self.state.spans.debug_operands.truncate(unlisted.operands.start as usize);
        Ok(self.opaque_metadata())
    }

    /// What the IR has for any metadata but a string.
    #[inline]
    pub(super) fn opaque_metadata(&mut self) -> ConstId {
        let (caches, pool) = (&mut *self.parser.caches, &mut *self.parser.pool);
        *caches.opaque_metadata.get_or_insert_with(|| pool.intern(TypeId::METADATA, Const::Opaque))
    }
}

fn debug_kind(name: &[u8]) -> Option<DebugKind> {
    Some(match name {
        b"value" => DebugKind::Value,
        b"declare" | b"addr" => DebugKind::Declare,
        b"declare_value" => DebugKind::DeclareValue,
        b"assign" => DebugKind::Assign,
        b"label" => DebugKind::Label,
        _ => return None,
    })
}
