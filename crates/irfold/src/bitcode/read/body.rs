//! Reading one function's block: its constants, its metadata, its statements and their attachments.

use super::constants::{Constants, Decoded, Listed, leaf};
use super::index::Index;
use super::records::{Records, Statement};
use crate::bitcode::codes::{block, constant, function as code, metadata};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::{Block, Cursor, Entry, Fields};
use crate::ir::{
    BlockId, Bundle, ConstId, Function, Id, InstId, Opcode, Pool, Promise, Run, TypeId, Typed,
    Value, ValueAttrs,
};

/// The most bytes in one function's block. Its instructions then have ids below [`FORWARD`].
const MAX_BODY_BYTES: usize = 1 << 27;
/// Until an instruction has been read, its uses have this plus its position among the values.
pub(super) const FORWARD: u32 = 1 << 30;

/// Reads bodies one after another into the same memory. It remembers ids, so it must always be
/// given the same pool.
pub(crate) struct BodyReader<'a> {
    index: &'a Index<'a>,
    function: Option<Function>,
    records: Records,
    scratch: Scratch,
    fields: Vec<u64>,
}

/// The parts of the instruction that is being read.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) values: Vec<Value>,
    pub(super) typed: Vec<Typed>,
    pub(super) hidden: Vec<Value>,
    pub(super) blocks: Vec<BlockId>,
    pub(super) attrs: Vec<ValueAttrs>,
    /// The bundles that the next call has, and where the record of each starts.
    pub(super) bundle_records: Vec<(usize, Vec<u64>)>,
    pub(super) bundles: Vec<Bundle>,
}

/// A use that came before its value.
pub(super) struct Forward {
    pub(super) position: u32,
    pub(super) ty: TypeId,
    pub(super) user: InstId,
    pub(super) at: usize,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The module's small values that have been decoded, by number.
    pub(super) module_values: Vec<Option<Typed>>,
    pub(super) decoded: Decoded,
    pub(super) parts: Parts,
    pub(super) forward: Vec<Forward>,
    /// The instruction of each statement, unless it became a debug record.
    pub(super) insts: Vec<Option<InstId>>,
    /// The blocks that a call takes as arguments.
    pub(super) labels: Vec<BlockId>,
    /// For a second record, while the fields of one are in use.
    pub(super) fields: Vec<u64>,
}

pub(super) struct Body<'r> {
    pub(super) index: &'r Index<'r>,
    pub(super) pool: &'r mut Pool,
    pub(super) function: &'r mut Function,
    pub(super) records: &'r mut Records,
    pub(super) scratch: &'r mut Scratch,
    /// The block that is being read, and how many have been ended.
    pub(super) block: BlockId,
    ended: usize,
}

impl<'a> BodyReader<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        let scratch =
            Scratch { module_values: vec![None; index.values.len()], ..Scratch::default() };
        Self { index, function: None, records: Records::default(), scratch, fields: Vec::new() }
    }

    /// Decodes and type-checks the body at this position in [`Index::definitions`].
    pub(crate) fn read(
        &mut self,
        pool: &mut Pool,
        position: usize,
    ) -> Checked<(&mut Function, &Records)> {
        let Self { index, records, scratch, fields, .. } = self;
        let definition = &index.definitions[position];
        let function = self.function.get_or_insert_with(|| Function::new(pool, definition.global));
        function.reset(pool, definition.global);
        records.clear();
        records.position = position as u32;
        scratch.forward.clear();
        scratch.insts.clear();
        scratch.labels.clear();
        scratch.parts.bundle_records.clear();
        let mut body =
            Body { index, pool, function, records, scratch, block: Function::ENTRY, ended: 0 };
        match body.read(definition.block, fields) {
            Ok(()) => Ok((function, records)),
            Err(fault) => Err(fault.in_function(&pool.global(definition.global).name)),
        }
    }

    /// The body that was read last.
    pub(crate) fn last(&mut self) -> (&mut Function, &Records) {
        (self.function.as_mut().expect("a body has been read"), &self.records)
    }

    /// The table of the last body, for a caller that keeps them all. The nodes of the next body
    /// are numbered after its own.
    pub(crate) fn take_records(&mut self) -> Records {
        let node_offset = self.records.node_offset + self.records.nodes.len();
        std::mem::replace(&mut self.records, Records { node_offset, ..Records::default() })
    }
}

impl Body<'_> {
    fn read(&mut self, block: Block, record: &mut Vec<u64>) -> Checked<()> {
        let mut cursor = self.index.info.enter(self.index.bytes, block);
        if cursor.remaining() / 8 > MAX_BODY_BYTES {
            return Err(cursor
                .fault(format!("its body is larger than the limit of {MAX_BODY_BYTES} bytes")));
        }
        let params =
            self.function.params().map(|id| Typed { ty: self.function[id].ty, value: id.into() });
        self.records.values.extend(params);
        self.declare_blocks(&mut cursor, block.width, record)?;
        let mut previous = None;
        loop {
            let layout = match cursor.next()? {
                Entry::Record(layout) => layout,
                Entry::Block(inner) => {
                    self.inner_block(inner, previous.replace(inner.id), record)?;
                    continue;
                }
                Entry::End => break,
            };
            let code = cursor.record_if(|code| code != code::LOCATION, layout, record)?;
            let fields = Fields::new(record, cursor.entry);
            match code {
                code::LOCATION | code::LOCATION_AGAIN => {
                    if code == code::LOCATION {
                        self.records.locations.push(cursor.entry..cursor.position());
                    }
                    let location = (self.records.locations.len() as u32).checked_sub(1);
                    let statement = self.records.statements.last_mut();
                    statement
                        .ok_or_else(|| fields.fault("a location of no instruction"))?
                        .location = location;
                }
                code::DEBUG_VALUE..=code::DEBUG_DECLARE_VALUE => self.debug_record(code, fields)?,
                code::BUNDLE => {
                    cursor.keep(record)?;
                    self.scratch.parts.bundle_records.push((fields.at, record.clone()));
                }
                code::BLOCK_ADDRESS_USERS => {
                    self.records.address_users = Some(cursor.entry..cursor.position())
                }
                _ => self.statement(code, fields)?,
            }
        }
        if self.ended < self.records.blocks.len() {
            return Err(cursor.fault("the body ends before its last block does"));
        } else if cursor.blob.is_some() {
            return Err(Fault::unknown(block.header, "a body with a blob"));
        }
        self.records.block = cursor.bookmark(block);
        self.finish(block.header)
    }

    fn declare_blocks(
        &mut self,
        cursor: &mut Cursor<'_>,
        width: u32,
        record: &mut Vec<u64>,
    ) -> Checked<()> {
        // Each block takes at least the id of one record.
        let most = (cursor.remaining() / width as usize) as u64;
        match (cursor.next_record(record)?, &record[..]) {
            (Some(code::DECLARE_BLOCKS), &[count]) if (1..=most).contains(&count) => {
                self.records.blocks.resize(count as usize, None);
                self.records.blocks[0] = Some(Function::ENTRY);
                Ok(())
            }
            _ => Err(cursor.fault("expected a count of blocks that the body has room for")),
        }
    }

    /// `previous` is the kind of the block before it.
    fn inner_block(
        &mut self,
        inner: Block,
        previous: Option<u32>,
        record: &mut Vec<u64>,
    ) -> Checked<()> {
        let (index, is_early) = (self.index, self.records.statements.is_empty());
        let cursor = index.info.enter(index.bytes, inner);
        match inner.id {
            block::CONSTANTS if is_early && previous.is_none() => {
                self.constants(cursor, inner, record)
            }
            block::METADATA if self.records.nodes.blocks.is_empty() => self
                .records
                .nodes
                .read_function_block((cursor, inner), index.bytes, index.first_local(), record),
            block::NAMES if self.records.names.replace(inner).is_none() => Ok(()),
            block::ATTACHMENTS if self.records.attachments.is_empty() => {
                self.attachments(cursor, record)
            }
            block::USE_LISTS => Ok(()),
            id => Err(Fault::unknown(
                inner.header,
                format_args!("a block of kind {id} in this place"),
            )),
        }
    }

    fn constants(
        &mut self,
        mut cursor: Cursor<'_>,
        block: Block,
        record: &mut Vec<u64>,
    ) -> Checked<()> {
        let (mut ty, mut waiting, first) = (TypeId::I32, Vec::new(), self.next_number());
        while let Some(code) = cursor.next_record(record)? {
            let mut fields = Fields::new(record, cursor.entry);
            if code == constant::SET_TYPE {
                ty = self.index.types.value_type(&self.pool.types, &mut fields)?;
                continue;
            }
            // The others may refer to any in the block.
            let value = leaf(self.pool, ty, code, fields)?.unwrap_or_else(|| {
                waiting.push(self.next_number());
                ConstId::at(0)
            });
            self.records.values.push(Typed { ty, value: value.into() });
            self.records.constants.listed.push(Listed { at: cursor.entry, ty, block: 0 });
        }
        (self.records.constants.first, self.records.constants.block) =
            (first, cursor.bookmark(block));
        if !waiting.is_empty() {
            self.scratch.decoded.local.clear();
        }
        for number in waiting {
            let (index, local) = (self.index, &self.records.constants);
            let mut constants = Constants {
                index,
                pool: self.pool,
                local,
                decoded: &mut self.scratch.decoded,
                depth: 0,
            };
            let constant = constants.get(number, block.header)?;
            self.records.values[(number - index.first_local()) as usize].value = constant.into();
        }
        Ok(())
    }

    #[inline(always)]
    fn statement(&mut self, code: u32, mut fields: Fields<'_>) -> Checked<()> {
        if self.ended == self.records.blocks.len() {
            return Err(self.stray(code, fields));
        }
        let (id, position) = (self.next_inst(), self.records.statements.len());
        self.records.statements.push(Statement::default());
        self.scratch.parts.values.clear();
        self.instruction(code, &mut fields)?;
        fields.finish()?;
        if !self.scratch.parts.bundle_records.is_empty() {
            return Err(fields.unknown("a bundle on this instruction"));
        }
        let Some(&inst) = self.function.get(id) else {
            self.scratch.insts.push(None);
            return Ok(());
        };
        self.scratch.insts.push(Some(id));
        self.function.set_origin(id, self.records.origin(position));
        if inst.ty != TypeId::VOID {
            self.records.values.push(Typed { ty: inst.ty, value: id.into() });
        }
        if inst.opcode.is_terminator() {
            self.ended += 1;
            if self.ended < self.records.blocks.len() {
                self.block = self.block_numbered(self.ended as u64, fields.at)?;
                self.function.append_block(self.block);
            }
        }
        Ok(())
    }

    /// A record after the last terminator.
    #[cold]
    fn stray(&self, code: u32, fields: Fields<'_>) -> Fault {
        if code > code::DEBUG_DECLARE_VALUE {
            return fields.unknown(format_args!("a record of kind {code}"));
        }
        fields.fault("an instruction is in no block")
    }

    fn attachments(&mut self, mut cursor: Cursor<'_>, record: &mut Vec<u64>) -> Checked<()> {
        while let Some(code) = cursor.next_record(record)? {
            let mut fields = Fields::new(record, cursor.entry);
            if code != metadata::ATTACHMENT {
                return Err(fields.unknown(format_args!("an attachment of kind {code}")));
            }
            let position = (record.len() % 2 == 1).then(|| fields.small()).transpose()?;
            let inst = position.and_then(|position| *self.scratch.insts.get(position as usize)?);
            let (start, mut attrs) = (self.records.attachments.len(), ValueAttrs::default());
            while !fields.is_empty() {
                let (kind, node) = (fields.small()?, fields.next()?);
                let node = self.records.metadata(self.index).defined(node, fields.at)?;
                let known = self.index.kinds.get(&kind);
                let promise = known
                    .ok_or_else(|| fields.fault("a kind of attachment that is not defined"))?
                    .promise;
                if let Some((promise, inst)) = promise.zip(inst) {
                    self.promise(promise, inst, node, &mut attrs).ok_or_else(|| {
                        fields
                            .fault("an attachment's node does not fit its kind or its instruction")
                    })?;
                }
                self.records.attachments.push((kind, node));
            }
            let run =
                match position.map(|position| self.records.statements.get_mut(position as usize)) {
                    Some(Some(statement)) => &mut statement.attachments,
                    Some(None) => return Err(fields.fault("an attachment of no instruction")),
                    None => &mut self.records.own_attachments,
                };
            if !std::mem::replace(run, Run::since(start, &self.records.attachments))
                .range()
                .is_empty()
            {
                return Err(fields.unknown("a second list of attachments"));
            } else if let Some(inst) = inst.filter(|_| attrs != ValueAttrs::default()) {
                self.function.describe_result(inst, attrs);
            }
        }
        Ok(())
    }

    /// Adds what `node` says of the result of `inst` to `attrs`. `None` if it is malformed.
    fn promise(
        &mut self,
        promise: Promise,
        inst: InstId,
        node: u32,
        attrs: &mut ValueAttrs,
    ) -> Option<()> {
        let (opcode, ty) = (self.function[inst].opcode, self.function[inst].ty);
        match promise {
            Promise::LooseFloats => self.function.has_loose_floats = true,
            _ if opcode != Opcode::Load && !opcode.is_call() => {}
            Promise::Flag(flag) => attrs.flags |= flag,
            Promise::Measure(measure) => {
                let number = *self.constants_in(node)?.first()?;
                measure.set(attrs, self.pool.as_int(number)?.to_u64()?);
            }
            Promise::Range => {
                let bounds = self.constants_in(node)?;
                attrs.range = Some(self.pool.range(&bounds)?);
                return self.pool.mistyped_range(attrs, ty).is_none().then_some(());
            }
        }
        Some(())
    }

    /// The operands of a tuple of constants.
    fn constants_in(&mut self, node: u32) -> Option<Vec<ConstId>> {
        let operands = self.records.metadata(self.index).tuple(node.into())?;
        let constant = |operand: Option<u64>| {
            let number = self.records.metadata(self.index).value(operand?)?;
            self.value(number, 0).ok()??.value.as_const()
        };
        operands.into_iter().map(constant).collect()
    }

    fn finish(&mut self, at: usize) -> Checked<()> {
        self.resolve_forward_uses()?;
        self.locate_debug_calls();
        let addressed = self.index.addressed_blocks.get(&self.function.global());
        for &number in addressed.into_iter().flatten() {
            let block = self.block_numbered(number.into(), at)?;
            self.scratch.labels.push(block);
        }
        self.function.set_address_taken(self.scratch.labels.drain(..));
        self.records.uses.extend_from_slice(self.function.all_uses());
        self.records.debug_uses.extend_from_slice(&self.function.debug.operands);
        Ok(())
    }

    fn resolve_forward_uses(&mut self) -> Checked<()> {
        let values = &self.records.values;
        for &Forward { position, ty, at, .. } in &self.scratch.forward {
            match values.get(position as usize) {
                Some(value) if value.ty == ty => {}
                Some(_) => {
                    return Err(Fault::new(at, "a value is used with another type than it has"));
                }
                None => return Err(Fault::new(at, "a value that is not defined")),
            }
        }
        let resolve = |used: Value| match used
            .as_inst()
            .and_then(|id| id.index().checked_sub(FORWARD as usize))
        {
            Some(position) => values[position].value,
            None => used,
        };
        self.scratch.forward.dedup_by_key(|forward| forward.user);
        for &Forward { user, .. } in &self.scratch.forward {
            // No instruction need follow a debug record.
            if self.function.get(user).is_some() {
                self.function.resolve_forward_uses(user, resolve);
            }
        }
        if !self.scratch.forward.is_empty() {
            self.function.debug.operands.iter_mut().for_each(|used| *used = resolve(*used));
        }
        Ok(())
    }

    /// The id of the instruction that is being read.
    #[inline(always)]
    pub(super) fn next_inst(&self) -> InstId {
        InstId::new(self.function.len())
    }
}
