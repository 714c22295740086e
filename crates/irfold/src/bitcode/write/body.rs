//! Encodes one function by walking its layout: LLVM's `writeFunction`.
//!
//! The block starts with the constants and the metadata that its instructions refer to, and those
//! take the numbers before the instructions'. So a first walk numbers everything.

use hashbrown::HashMap;

use super::Rewrite;
use super::constants::{ConstantList, Encoder, portable};
use super::draft::{Draft, Emitter};
use super::nodes::NodeList;
use super::wants::{Entry, Wants};
use crate::bitcode::codes::{self, block, function as code, name};
use crate::bitcode::fault::Checked;
use crate::bitcode::read::{Opaque, Records};
use crate::bitcode::stream::Style;
use crate::ir::{
    BlockId, Const, ConstId, DebugForm, Function, GlobalId, InstId, Local, Node, Opcode, Pool,
    Table, TypeId, Value, ValueKind,
};
use crate::num::{Int, Width};

/// The width of the ids in a block whose records have no abbreviations.
pub(super) const PLAIN_WIDTH: u32 = 2;

/// A function's new block.
#[derive(Debug)]
pub(crate) struct Encoded {
    pub(super) width: u32,
    pub(super) contents: Emitter,
    pub(super) wanted: Vec<Entry>,
    pub(super) has_block_addresses: bool,
    /// The old and the new number of each of its blocks whose address is taken.
    pub(super) block_numbers: Vec<(u32, u32)>,
    pub(super) instructions: usize,
    /// The globals that it names, if the module has a summary.
    pub(super) references: Vec<GlobalId>,
}

/// Encodes bodies one after another in the same memory. It remembers ids, so it must always be
/// given the same pool.
#[derive(Debug, Default)]
pub(crate) struct BodyWriter {
    wants: Wants,
    constants: ConstantList,
    draft: Draft,
    state: State,
}

#[derive(Debug, Default)]
pub(super) struct State {
    /// The function's uses and debug operands, with each constant in the form that is written.
    pub(super) uses: Vec<Value>,
    pub(super) debug_uses: Vec<Value>,
    /// The number of each parameter, and of each instruction with a result.
    numbers: Table<InstId, u32>,
    pub(super) block_numbers: Table<BlockId, u32>,
    /// The new number of each piece of inline assembly, by its old one.
    pub(super) assembly: HashMap<u32, u32>,
    pub(super) nodes: NodeList,
    pub(super) code: Emitter,
    pub(super) attachments: Emitter,
    names: Emitter,
    /// The number of the next value, and how many statements there have been.
    pub(super) next: u32,
    pub(super) statements: u32,
    /// The last location that was written.
    pub(super) location: Option<Node>,
}

pub(super) struct Body<'w> {
    pub(super) out: Encoder<'w>,
    pub(super) function: &'w Function,
    pub(super) records: &'w Records,
    pub(super) state: &'w mut State,
    pub(super) style: Style<'w>,
}

impl BodyWriter {
    /// `records` is the table of the function itself, or of the one that it is a copy of. One that
    /// was built has an empty table. `subprogram` is a node of debug info that it has gained.
    pub(crate) fn write(
        &mut self,
        module: &Rewrite<'_>,
        pool: &mut Pool,
        (function, records): (&Function, &Records),
        subprogram: Option<Node>,
    ) -> Checked<Encoded> {
        let Self { wants, constants, draft, state } = self;
        let (source, choices) = (records.block.block, &module.function_choices);
        let style = if source.width == 0 {
            Style::fitting(choices)
        } else {
            Style::new(source.width, choices)
        };
        wants.take();
        draft.clear();
        let out = Encoder { module, pool, wants, constants, draft, at: source.header };
        let encoded = Body { out, function, records, state, style }.write(subprogram);
        encoded.map_err(|fault| fault.in_function(&pool.global(function.global()).name))
    }
}

impl Body<'_> {
    /// Whether `records` is the table of this very function.
    fn is_from_file(&self) -> bool {
        let definition = self.out.module.index.definitions.get(self.records.position as usize);
        !self.records.blocks.is_empty()
            && definition.is_some_and(|own| own.global == self.function.global())
    }

    fn write(mut self, subprogram: Option<Node>) -> Checked<Encoded> {
        let (function, records, width) = (self.function, self.records, self.style.width);
        self.state.code.clear();
        self.state.attachments.clear();
        self.state.assembly.clear();
        (self.state.statements, self.state.location) = (0, None);
        self.start_nodes()?;
        let own = if self.is_from_file() { records.own_attachments } else { Default::default() };
        self.function_attachments(own, subprogram)?;
        let blocks = self.number_values()?;

        for block in function.blocks() {
            for inst in function.insts(block) {
                self.statement(inst)?;
            }
        }
        if let Some(bits) = records.address_users.clone().filter(|_| self.is_from_file()) {
            self.state.code.bits.copy(self.out.module.index.bytes, bits);
        }
        let names_width = self.names()?;

        let (module, State { nodes, code, attachments, names, .. }) =
            (self.out.module, &mut *self.state);
        let parts = [&self.out.constants.block, &nodes.block, code, names, attachments];
        let mut contents = Emitter::default();
        contents.bits.reserve(parts.iter().map(|part| part.bits.position() / 8 + 16).sum());
        // Records are copied with the abbreviations that they had.
        for abbrev in &records.block.own {
            contents.bits.define(width, abbrev);
        }
        contents.bits.record(self.style, code::DECLARE_BLOCKS, &[blocks.into()]);
        let constants_width = Style::fitting(&module.constant_choices).width;
        contents.block(width, block::CONSTANTS, constants_width, &mut self.out.constants.block);
        contents.block(width, block::METADATA, nodes.width, &mut nodes.block);
        contents.append(code);
        contents.block(width, block::NAMES, names_width, names);
        contents.block(width, block::ATTACHMENTS, PLAIN_WIDTH, attachments);
        contents.bits.end(width);

        let named =
            self.out.constants.numbered.iter().filter_map(|&id| self.out.pool.as_global(id));
        let references = if module.has_summary { named.collect() } else { Vec::new() };
        Ok(Encoded {
            width,
            contents,
            wanted: self.out.wants.take(),
            has_block_addresses: self.out.constants.has_block_addresses,
            block_numbers: self.addressed_blocks()?,
            instructions: function.instruction_count(),
            references,
        })
    }

    /// Writes an instruction, with all that goes with it.
    #[inline(always)]
    fn statement(&mut self, inst: InstId) -> Checked<()> {
        let debug = &self.function.debug;
        let has_records = !debug.is_empty() && debug.before(inst).next().is_some();
        if has_records {
            self.debug_records(inst, DebugForm::Intrinsic)?;
        }
        self.instruction(inst)?;
        self.state.next += u32::from(self.function[inst].ty != TypeId::VOID);
        self.annotate(inst)?;
        if has_records { self.debug_records(inst, DebugForm::Record) } else { Ok(()) }
    }

    /// Numbers the parameters, the constants, the new nodes, the instructions and the blocks. Gives
    /// how many blocks there are.
    fn number_values(&mut self) -> Checked<u32> {
        let (function, first) = (self.function, self.out.module.first_local);
        self.state.numbers.reset(function.len(), 0);
        self.state.block_numbers.reset(function.block_count(), 0);
        self.state.uses.clear();
        self.state.uses.extend_from_slice(function.all_uses());
        self.state.debug_uses.clone_from(&function.debug.operands);
        self.out.constants.reset(first + function.params().len() as u32);
        for &(constant, number) in &self.records.shared {
            self.out.constants.set(constant, number);
        }
        let (mut blocks, mut results, mut portables) = (0, 0, HashMap::new());
        for block in function.blocks() {
            self.state.block_numbers[block] = blocks;
            blocks += 1;
            for inst in function.insts(block) {
                self.state.numbers[inst] = results;
                results += u32::from(function[inst].ty != TypeId::VOID);
                self.number_operands(inst, &mut portables)?;
                if !function.debug.is_empty() {
                    for id in function.debug.before(inst) {
                        self.number_record(id, &mut portables)?;
                    }
                }
            }
        }
        self.state.next = self.out.constants.next;
        for inst in self.state.numbers.ids() {
            self.state.numbers[inst] += self.state.next;
        }
        for (param, number) in function.params().zip(first..) {
            self.state.numbers[param] = number;
        }
        Ok(blocks)
    }

    #[inline(always)]
    fn number_operands(
        &mut self,
        inst: InstId,
        portables: &mut HashMap<ConstId, ConstId>,
    ) -> Checked<()> {
        let function = self.function;
        for (position, used) in function.uses(inst).iter().enumerate() {
            if let Some(constant) = used.as_const()
                && (self.out.constants.get(constant).is_none()
                    || self.out.pool.is_expression(*used))
            {
                self.number_operand(inst, position, constant, portables)?;
            }
        }
        if function[inst].opcode == Opcode::Alloca && !function[inst].has_uses() {
            self.one()?;
        }
        function
            .carried(inst)
            .map_or(Ok(()), |carried| self.number_attachments(&carried.attachments))
    }

    /// `constant` has this position among the uses of `inst`.
    #[inline(never)]
    fn number_operand(
        &mut self,
        inst: InstId,
        position: usize,
        constant: ConstId,
        portables: &mut HashMap<ConstId, ConstId>,
    ) -> Checked<()> {
        let slot = self.function.use_slots(inst).start + position;
        match (self.function[inst].opcode, position, self.out.pool.get(constant)) {
            // These indices are plain fields.
            (Opcode::ExtractValue, 1.., _) | (Opcode::InsertValue, 2.., _) => {}
            (.., Const::Opaque) => self.number_opaque(inst, position, portables)?,
            (.., Const::String(_)) => _ = self.string_node(constant),
            _ => {
                let is_as_read = self.function.carried(inst).is_none()
                    && self.records.uses.get(slot) == Some(&constant.into());
                self.state.uses[slot] = self.number_expression(constant, is_as_read, portables)?;
            }
        }
        Ok(())
    }

    /// Gives the form in which `constant` is written.
    pub(super) fn number_expression(
        &mut self,
        mut constant: ConstId,
        is_as_read: bool,
        portables: &mut HashMap<ConstId, ConstId>,
    ) -> Checked<Value> {
        if !is_as_read {
            constant = portable(self.out.pool, constant, portables);
        }
        self.out.constant(constant).map(|_| constant.into())
    }

    /// The number of `i32 1`, which is the count of an `alloca` that has none.
    pub(super) fn one(&mut self) -> Checked<u32> {
        let one = self.out.pool.scalar_int(Int::one(Width::I32));
        self.out.constant(one)
    }

    fn number_opaque(
        &mut self,
        inst: InstId,
        slot: usize,
        portables: &mut HashMap<ConstId, ConstId>,
    ) -> Checked<()> {
        match self.opaque(inst, slot)? {
            Opaque::Assembly(old) if !self.state.assembly.contains_key(&old) => {
                let (index, fields) = (self.out.module.index, &mut self.out.draft.fields);
                let found = index.constant_record(&self.records.constants, old, fields);
                let (code, _) = found.ok_or_else(|| self.out.unwritable("this assembly"))??;
                let ty = self.function.type_of(self.out.pool, self.function.uses(inst)[slot]);
                self.state.assembly.insert(old, self.out.emit_constant(ty, code));
                Ok(())
            }
            Opaque::Values(record) => self.number_record(record, portables),
            _ => Ok(()),
        }
    }

    /// What one of the uses of `inst` stands for, which the IR has as opaque.
    pub(super) fn opaque(&self, inst: InstId, slot: usize) -> Checked<Opaque> {
        let opaques = &self.records.opaques;
        let found = match self.function.carried(inst).and_then(|carried| carried.call.as_ref()) {
            Some(call) => (call.uses.get(slot).filter(|origin| !origin.is_empty()))
                .and_then(|origin| opaques.get(origin.start as usize)),
            None => self.records.statement(self.function[inst].origin).and_then(|statement| {
                let own = &opaques[statement.opaques.range()];
                Some(&own[own.binary_search_by_key(&slot, |opaque| opaque.0).ok()?])
            }),
        };
        found.map(|opaque| opaque.1).ok_or_else(|| self.out.unwritable("an operand of this kind"))
    }

    /// The number of a value that has one.
    #[inline(always)]
    pub(super) fn number(&self, value: Value) -> Checked<u32> {
        match value.kind() {
            ValueKind::Inst(inst) => Ok(self.state.numbers[inst]),
            ValueKind::Const(id) => self
                .out
                .constants
                .get(id)
                .ok_or_else(|| self.out.unwritable("an operand of this kind")),
        }
    }

    /// `None` if it is not in the function any more.
    #[inline(always)]
    fn local_number(&self, local: Local) -> Option<u32> {
        match local {
            Local::Inst(inst) => {
                let own = &self.function[inst];
                (!own.is_erased && own.ty != TypeId::VOID).then(|| self.state.numbers[inst])
            }
            Local::Block(block) => {
                self.function.has_block(block).then(|| self.state.block_numbers[block])
            }
        }
    }

    /// Writes the table of names, and gives the width of its ids.
    fn names(&mut self) -> Checked<u32> {
        let (index, function) = (self.out.module.index, self.function);
        let mut out = std::mem::take(&mut self.state.names);
        out.clear();
        let source = self.records.names.filter(|_| self.is_from_file());
        if let Some(source) = source {
            let mut cursor = index.info.enter(index.bytes, source);
            let mut defined = cursor.own_abbrevs().len();
            while let Some(layout) = cursor.next_layout()? {
                cursor.own_abbrevs()[defined..]
                    .iter()
                    .for_each(|new| out.bits.define(source.width, new));
                defined = cursor.own_abbrevs().len();
                let at = cursor.entry;
                cursor.copy_renumbered(layout, &mut out.bits, |code, old| {
                    let local = self.records.named(index, code, old, at)?;
                    Ok(self
                        .local_number(local)
                        .filter(|_| function.given_name(local).is_none())
                        .map(u64::from))
                })?;
            }
        }
        let width = source.map_or(PLAIN_WIDTH, |source| source.width);
        if function.has_given_names() {
            let (values, blocks) =
                (function.ids().map(Local::Inst), function.blocks().map(Local::Block));
            for local in values.chain(blocks) {
                if let Some((text, number)) =
                    function.given_name(local).zip(self.local_number(local))
                {
                    let code =
                        if matches!(local, Local::Inst(_)) { name::VALUE } else { name::BLOCK };
                    out.bits.record(
                        Style::plain(width),
                        code,
                        &[vec![number.into()], codes::characters(text)].concat(),
                    );
                }
            }
        }
        self.state.names = out;
        Ok(width)
    }

    fn addressed_blocks(&self) -> Checked<Vec<(u32, u32)>> {
        let addressed = self.out.module.index.addressed_blocks.get(&self.function.global());
        let renumber = |&old: &u32| {
            let block = (*self.records.blocks.get(old as usize)?)?;
            Some((old, self.local_number(Local::Block(block))?))
        };
        let numbers = addressed.into_iter().flatten().map(renumber).collect::<Option<_>>();
        numbers.ok_or_else(|| self.out.unwritable("the address of a block that is gone"))
    }
}
