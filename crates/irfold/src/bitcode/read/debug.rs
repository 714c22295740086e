//! Debug records, debug intrinsics, and other values inside metadata.
//!
//! A record follows the instruction that text has it before. A call stands in its own place.

use super::body::Body;
use super::records::{DebugStatement, Opaque};
use crate::bitcode::codes::{function as code, metadata};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::Fields;
use crate::ir::{
    Const, ConstId, DebugForm, DebugKind, DebugLocation, DebugRecord, Gap, Node, Run, Span, TypeId,
};

impl Body<'_> {
    #[inline(never)]
    pub(super) fn debug_record(&mut self, code: u32, mut fields: Fields<'_>) -> Checked<()> {
        let kind = match code {
            code::DEBUG_VALUE | code::DEBUG_SIMPLE_VALUE => DebugKind::Value,
            code::DEBUG_DECLARE => DebugKind::Declare,
            code::DEBUG_ASSIGN => DebugKind::Assign,
            code::DEBUG_LABEL => DebugKind::Label,
            _ => DebugKind::DeclareValue,
        };
        let inst = self.scratch.insts.last().copied().flatten();
        let gap =
            Gap::Before(inst.ok_or_else(|| fields.fault("a debug record of no instruction"))?);
        let (mut statement, at) = (DebugStatement { call: None, assignment: 0 }, fields.at);
        let [place, variable] = fields.array()?;
        let mut record = self.new_record(kind, DebugForm::Record, variable, at)?;
        record.source_location = Some(self.node(place, at)?);
        if code == code::DEBUG_SIMPLE_VALUE {
            let (expression, first) = (fields.next()?, self.function.debug.operands.len());
            let value = self.typed_value(&mut fields)?.value;
            self.function.debug.operands.push(value);
            record.location =
                Some(self.with_expression(self.location_since(first, 0), expression, at)?);
        } else if kind != DebugKind::Label {
            let [expression, values] = fields.array()?;
            record.location = Some(self.location(values, expression, at)?);
        }
        if kind == DebugKind::Assign {
            let [assignment, expression, address] = fields.array()?;
            statement.assignment = self.records.metadata(self.index).defined(assignment, at)?;
            record.address = Some(self.location(address, expression, at)?);
        }
        self.records.debug.push(statement);
        self.function.debug.add(record, Some(gap));
        fields.finish()
    }

    /// Reads the arguments of a call to `callee`, a debug intrinsic.
    #[inline(never)]
    pub(super) fn debug_call(
        &mut self,
        kind: DebugKind,
        callee: ConstId,
        fields: &mut Fields<'_>,
    ) -> Checked<()> {
        let (at, next) = (fields.at, self.next_number());
        let mut argument = || fields.next().map(|field| u64::from(next.wrapping_sub(field as u32)));
        let call = Some((self.records.statements.len() as u32 - 1, callee));
        let mut statement = DebugStatement { call, assignment: 0 };
        let values = (kind != DebugKind::Label).then(&mut argument).transpose()?;
        let mut record = self.new_record(kind, DebugForm::Intrinsic, argument()?, at)?;
        if let Some(values) = values {
            record.location = Some(self.location(values, argument()?, at)?);
        }
        if kind == DebugKind::Assign {
            statement.assignment = self.records.metadata(self.index).defined(argument()?, at)?;
            record.address = Some(self.location(argument()?, argument()?, at)?);
        }
        self.records.debug.push(statement);
        let gap = Gap::Before(self.next_inst());
        self.function.debug.add(record, Some(gap));
        Ok(())
    }

    /// Gives each call its place in the program's source, which came after it.
    pub(super) fn locate_debug_calls(&mut self) {
        for id in self.function.debug.ids() {
            let record = &mut self.function.debug[id];
            if record.form == DebugForm::Intrinsic
                && record.kind != DebugKind::Argument
                && let Some((statement, _)) = self.records.debug[record.origin.start as usize].call
                && let Some(location) = self.records.statements[statement as usize].location
            {
                record.source_location = Some(self.records.location_node(self.index, location));
            }
        }
    }

    #[inline(always)]
    fn node(&self, number: u64, at: usize) -> Checked<Node> {
        Ok(self.records.node(self.index, self.records.metadata(self.index).defined(number, at)?))
    }

    #[inline(always)]
    fn new_record(
        &self,
        kind: DebugKind,
        form: DebugForm,
        variable: u64,
        at: usize,
    ) -> Checked<DebugRecord> {
        let (origin, variable) =
            (self.records.origin(self.records.debug.len()), Some(self.node(variable, at)?));
        Ok(DebugRecord {
            kind,
            form,
            origin,
            variable,
            source_location: None,
            location: None,
            address: None,
        })
    }

    /// The operands that have been added from `first` on, for the metadata with this number.
    #[inline(always)]
    fn location_since(&self, first: usize, number: u32) -> DebugLocation {
        DebugLocation {
            operands: Run::since(first, &self.function.debug.operands),
            is_list: false,
            origin: self.records.origin(number as usize),
            expression: Span::default(),
            has_new_operands: false,
            computed: None,
        }
    }

    #[inline(always)]
    fn with_expression(
        &self,
        location: DebugLocation,
        expression: u64,
        at: usize,
    ) -> Checked<DebugLocation> {
        let expression = self.records.metadata(self.index).defined(expression, at)?;
        Ok(DebugLocation { expression: self.records.origin(expression as usize), ..location })
    }

    fn location(&mut self, values: u64, expression: u64, at: usize) -> Checked<DebugLocation> {
        let location = self.wrapped_values(values, at)?;
        self.with_expression(location, expression, at)
    }

    /// The values in the metadata with this number: one, a list, or none.
    fn wrapped_values(&mut self, number: u64, at: usize) -> Checked<DebugLocation> {
        let number = self.records.metadata(self.index).defined(number, at)?;
        let first = self.function.debug.operands.len();
        let is_list = self.add_wrapped_value(number.into())? == Some(metadata::ARG_LIST);
        for item in if is_list { self.scratch.fields.clone() } else { Vec::new() } {
            if self.add_wrapped_value(item)? != Some(metadata::VALUE) {
                return Err(Fault::new(at, "a list of debug operands holds something else"));
            }
        }
        Ok(DebugLocation { is_list, ..self.location_since(first, number) })
    }

    /// Reads the record of a node and gives its code. If it wraps a value, that is a debug operand.
    fn add_wrapped_value(&mut self, number: u64) -> Checked<Option<u32>> {
        let found = self.records.metadata(self.index).record(number, &mut self.scratch.fields);
        if let Some((metadata::VALUE, at)) = found {
            let fields = &mut Fields::new(&self.scratch.fields, at);
            let (ty, number) =
                (self.index.types.value_type(&self.pool.types, fields)?, fields.small()?);
            let value = self.value_of(ty, number, at)?;
            self.function.debug.operands.push(value);
        }
        Ok(found.map(|(code, _)| code))
    }

    /// What the IR has for metadata that any other call takes.
    pub(super) fn metadata_argument(&mut self, number: u32, at: usize) -> Checked<ConstId> {
        if let Some(text) = self.records.metadata(self.index).string(number.into()) {
            return Ok(self.pool.intern(TypeId::METADATA, Const::String(text.into())));
        }
        let location = self.wrapped_values(number.into(), at)?;
        let opaque = if location.is_list || !location.operands.range().is_empty() {
            let argument = DebugRecord::argument(location);
            Opaque::Values(self.function.debug.add(argument, None))
        } else {
            Opaque::Node(number)
        };
        self.opaque(opaque);
        Ok(self.pool.intern(TypeId::METADATA, Const::Opaque))
    }
}
