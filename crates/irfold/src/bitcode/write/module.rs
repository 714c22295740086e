//! Puts a module together: its new bodies, what its tables gain, and a copy of all the rest.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use sha1::{Digest, Sha1};

use super::Rewrite;
use super::appendix::Appendix;
use super::blocks::{Fate, MovedBlocks, edit_records};
use super::body::{Encoded, PLAIN_WIDTH};
use super::pieces::Pieces;
use super::summary::{self, Update};
use super::wants::{Amendments, TABLES};
use crate::bitcode::codes::{self, block, module, name, types};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::read::{Index, Part};
use crate::bitcode::stream::{BitWriter, Block, Choices, Style, WORD};
use crate::ir::{GlobalFlags, GlobalId, GlobalKind, Pool};
use crate::text::Target;

/// A module that is not as the file has it.
#[derive(Debug)]
pub(crate) struct Rewritten<'a> {
    /// Those of its block.
    pub(super) contents: Pieces<'a>,
    /// What its string table gains.
    pub(super) names: Vec<u8>,
    /// Whether the table of symbols that linkers read is still true of it.
    pub(super) keeps_symbols: bool,
}

/// The block of one function.
struct Function<'a> {
    number: u32,
    width: u32,
    contents: Cow<'a, [u8]>,
}

struct Assembler<'a, 'r> {
    index: &'r Index<'a>,
    pool: &'r Pool,
    target: Target<'r>,
    appendix: Appendix,
    /// The number of each entry that the appendix wants.
    granted: Vec<u32>,
    amendments: Amendments,
    moved: MovedBlocks,
    /// `None` if the summary cannot be kept.
    updates: Option<HashMap<u64, Update>>,
    out: Pieces<'a>,
    width: u32,
    /// Where the field is that points to the table of the functions' offsets, and that table.
    offsets_field: Option<usize>,
    offsets: Vec<[u64; 2]>,
}

impl Rewrite<'_> {
    /// The module with `bodies` in place of its own, or `None` if that is what the file has.
    pub(crate) fn assemble<'f>(
        &self,
        index: &Index<'f>,
        pool: &Pool,
        (appendix, mut bodies): (Appendix, HashMap<GlobalId, Encoded>),
        target: Target<'_>,
    ) -> Checked<Option<Rewritten<'f>>> {
        let keeps_target = !target.overrides();
        let keeps_globals = appendix.replaced.is_empty() && appendix.added.is_empty();
        if bodies.is_empty() && keeps_target && keeps_globals && appendix.nodes.is_empty() {
            return Ok(None);
        }
        // A summary says nothing of intrinsics.
        let is_intrinsic = |&(id, _): &(GlobalId, u32)| pool.global(id).name.starts_with(b"llvm.");
        let keeps_summary = self.only_refines
            && appendix.replaced.is_empty()
            && self.added_globals.iter().all(is_intrinsic);
        let mut amendments = Amendments::new(index);
        let mut assembler = Assembler {
            index,
            pool,
            target,
            granted: amendments.grant(&appendix.wanted),
            appendix,
            amendments,
            moved: MovedBlocks::default(),
            updates: keeps_summary.then(HashMap::new),
            out: Pieces::default(),
            width: index.module.block.width,
            offsets_field: None,
            offsets: Vec::new(),
        };
        let functions = assembler.functions(self, &mut bodies)?;
        assembler.parts(functions)?;
        let Assembler { out: contents, appendix: Appendix { names, .. }, .. } = assembler;
        Ok(Some(Rewritten { contents, names, keeps_symbols: keeps_target && keeps_globals }))
    }
}

impl<'a> Assembler<'a, '_> {
    /// The block of each function that has one, in the order of their records.
    fn functions(
        &mut self,
        module: &Rewrite<'_>,
        bodies: &mut HashMap<GlobalId, Encoded>,
    ) -> Checked<Vec<Function<'a>>> {
        let (index, pool) = (self.index, self.pool);
        let own = index.symbols.iter().map(|(id, symbol)| (id, symbol.number));
        let has_body = |&(id, _): &(GlobalId, u32)| {
            pool.global(id).kind == GlobalKind::Function
                && pool.global(id).flags.contains(GlobalFlags::DEFINED)
        };
        let (mut functions, mut definitions) = (Vec::new(), index.definitions.iter().peekable());
        for (id, number) in own.chain(module.added_globals.iter().copied()).filter(has_body) {
            let read = definitions.next_if(|definition| definition.global == id);
            functions.push(match (bodies.remove(&id), read) {
                (Some(new), _) => {
                    let moved = new.block_numbers.iter().filter(|(old, new)| old != new);
                    self.moved
                        .0
                        .extend(moved.map(|&(old, new)| ((number.into(), old.into()), new)));
                    let update =
                        Update { instructions: new.instructions, references: new.references };
                    self.updates
                        .as_mut()
                        .filter(|_| module.has_summary)
                        .map(|all| all.insert(number.into(), update));
                    let contents = new.contents.resolve(&self.amendments.grant(&new.wanted)).into();
                    (Function { number, width: new.width, contents }, new.has_block_addresses)
                }
                (None, Some(old)) if !module.renumbers_bodies() => {
                    let contents = old.block.contents(index.bytes).into();
                    (Function { number, width: old.block.width, contents }, old.has_block_addresses)
                }
                (None, _) => {
                    let at = read.map_or(index.module.block.header, |old| old.block.header);
                    let what = "the module gains a declaration, so a body that cannot be read";
                    return Err(Fault::unwritable(at, what).in_function(&pool.global(id).name));
                }
            });
        }
        let renumber = |(mut function, has_block_addresses): (Function<'a>, bool)| {
            if has_block_addresses && !self.moved.0.is_empty() {
                function.contents =
                    self.moved.in_function(index, &function.contents, function.width)?.into();
            }
            Ok(function)
        };
        functions.into_iter().map(renumber).collect()
    }

    fn parts(&mut self, mut functions: Vec<Function<'a>>) -> Checked<()> {
        let (index, parts) = (self.index, &self.index.parts);
        let is_block = |part: &Part, ids: &[u32]| matches!(part, Part::Block(block) if ids.contains(&block.id));
        let is_hash = |part: &Part| matches!(part, Part::Record { code: module::HASH, .. });
        let is_late = |part: &Part| {
            is_hash(part)
                || is_block(part, &[block::THIN_SUMMARY, block::FULL_SUMMARY, block::NAMES])
        };
        let bodies = parts.iter().position(|part| is_block(part, &[block::FUNCTION]));
        let bodies = bodies.unwrap_or_else(|| {
            parts.iter().rposition(|part| !is_late(part)).map_or(0, |last| last + 1)
        });
        let offsets = parts.len() - usize::from(parts[bodies..].last().is_some_and(is_hash));
        let mut copied = index.module.block.start;
        for position in 0..=parts.len() {
            if position == bodies {
                self.bodies(std::mem::take(&mut functions))?;
            }
            if position == offsets {
                self.offsets();
            }
            let Some(part) = parts.get(position) else { break };
            let bits = match part {
                Part::Block(block) => block.header..block.end,
                Part::Record { bits, .. } => bits.clone(),
            };
            // Between two parts there are only abbreviations.
            self.out.glue.copy(index.bytes, copied..bits.start);
            copied = bits.end;
            match *part {
                Part::Block(block) => self.block(block)?,
                Part::Record { code, .. } => self.record(code, bits),
            }
        }
        self.out.glue.end(self.width);
        Ok(())
    }

    fn has_record(&self, wanted: u32) -> bool {
        self.index
            .parts
            .iter()
            .any(|part| matches!(part, Part::Record { code, .. } if *code == wanted))
    }

    fn write(&mut self, code: u32, fields: &[u64]) {
        self.out.glue.record(Style::plain(self.width), code, fields);
    }

    fn record(&mut self, code: u32, bits: Range<usize>) {
        let targets =
            [(module::TRIPLE, self.target.triple), (module::DATA_LAYOUT, self.target.data_layout)];
        let mut targets = targets
            .into_iter()
            .filter_map(|(code, text)| Some((code, codes::characters(text?.as_bytes()))));
        match code {
            module::NAMES_OFFSET => {
                self.out.glue.start_record(self.width, code, 1);
                self.offsets_field = Some(self.out.glue.position());
                self.out.glue.blank();
            }
            module::HASH => self.write(code, &self.hash()),
            _ if let Some(new) = self.appendix.replaced.get(&bits.start) => {
                self.write(code, &new.resolve(&self.granted))
            }
            _ if let Some((_, new)) = targets.clone().find(|target| target.0 == code) => {
                self.write(code, &new)
            }
            _ => self.out.glue.copy(self.index.bytes, bits),
        }
        while code == module::VERSION
            && let Some((code, new)) = targets.find(|target| !self.has_record(target.0))
        {
            self.write(code, &new);
        }
    }

    /// ThinLTO's caches take this for the identity of the module.
    fn hash(&self) -> Vec<u64> {
        let strings = &self.index.bytes[self.index.module.strings.clone().unwrap_or_default()];
        let all = self.out.iter().chain([strings, &self.appendix.names]);
        let mut hasher = Sha1::new();
        all.for_each(|bytes| hasher.update(bytes));
        hasher
            .finalize()
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_be_bytes(word).into())
            .collect()
    }

    fn block(&mut self, old: Block) -> Checked<()> {
        let index = self.index;
        let is_first = || {
            index
                .blocks()
                .find(|block| block.id == old.id)
                .is_some_and(|first| first.start == old.start)
        };
        let is_table = TABLES.contains(&old.id) && is_first();
        let contents: Cow<'_, _> = match old.id {
            // The order of a value's uses is only a hint, which has gone stale.
            block::FUNCTION | block::USE_LISTS => return Ok(()),
            block::NAMES if self.has_record(module::NAMES_OFFSET) => return Ok(()),
            block::THIN_SUMMARY | block::FULL_SUMMARY => match &self.updates {
                Some(updates) => summary::update(index, self.pool, old, updates)?.into(),
                None => return Ok(()),
            },
            block::CONSTANTS if !self.moved.0.is_empty() => {
                self.moved.in_constants(index.info.enter(index.bytes, old))?.into()
            }
            table if is_table && self.amendments.has(table) => self.amended(old)?.into(),
            _ => old.contents(index.bytes).into(),
        };
        self.out.block(self.width, old.id, old.width, contents);
        // A table that the file lacks follows the one before it.
        let later = TABLES.into_iter().skip_while(|&table| table != old.id).skip(1);
        for table in
            later.take_while(|&table| is_table && index.blocks().all(|block| block.id != table))
        {
            if self.amendments.has(table) {
                let open = self.out.glue.open(self.width, table, PLAIN_WIDTH);
                Amendments::write_implied(table, PLAIN_WIDTH, &mut self.out.glue);
                self.amendments.write(table, PLAIN_WIDTH, &mut self.out.glue);
                self.out.glue.close(open);
            }
        }
        Ok(())
    }

    /// The contents of a table, with what it gains.
    fn amended(&self, table: Block) -> Checked<Vec<u8>> {
        let is_count = |code| table.id == block::TYPES && code == types::COUNT;
        let recount = |_, _, fields: &mut Vec<u64>| {
            *fields = vec![self.amendments.type_count().into()];
            Ok(Fate::Changed)
        };
        let mut out = BitWriter::default();
        edit_records(self.index.info.enter(self.index.bytes, table), &mut out, is_count, recount)?;
        self.amendments.write(table.id, table.width, &mut out);
        out.end(table.width);
        Ok(out.into_bytes())
    }

    /// The new globals, constants and nodes, and then every function.
    fn bodies(&mut self, functions: Vec<Function<'a>>) -> Checked<()> {
        for (code, record) in std::mem::take(&mut self.appendix.added) {
            self.write(code, &record.resolve(&self.granted));
        }
        let choices = Choices::new(self.index.info.of(block::CONSTANTS));
        let constants = (
            block::CONSTANTS,
            Style::fitting(&choices).width,
            std::mem::take(&mut self.appendix.constants),
        );
        for (id, width, mut new) in
            [constants, (block::METADATA, PLAIN_WIDTH, std::mem::take(&mut self.appendix.nodes))]
        {
            if new.is_empty() {
                continue;
            }
            new.bits.end(width);
            let mut contents = new.resolve(&self.granted);
            if id == block::CONSTANTS && self.appendix.has_block_addresses {
                let block = Block { id, width, header: 0, start: 0, end: 8 * contents.len() };
                contents = self.moved.in_constants(self.index.info.enter_new(&contents, block))?;
            }
            self.out.block(self.width, id, width, contents);
        }
        for Function { number, width, contents } in functions {
            let offset = self.next_offset();
            self.offsets.push([number.into(), offset.into()]);
            self.out.block(self.width, block::FUNCTION, width, contents);
        }
        Ok(())
    }

    /// The offset of the block that comes next, in words. An empty block before it, which ends at a
    /// word, makes that a whole number.
    fn next_offset(&mut self) -> u32 {
        if !self.out.position().is_multiple_of(WORD) {
            let open = self.out.glue.open(self.width, block::CONSTANTS, PLAIN_WIDTH);
            self.out.glue.close(open);
        }
        let module = &self.index.module;
        ((module.block.start - module.base + self.out.position()) / WORD + 1) as u32
    }

    /// The table by which a lazy reader finds each function's block.
    fn offsets(&mut self) {
        let Some(field) = self.offsets_field else { return };
        let offset = self.next_offset();
        let open = self.out.glue.open(self.width, block::NAMES, PLAIN_WIDTH);
        for entry in &self.offsets {
            self.out.glue.record(Style::plain(PLAIN_WIDTH), name::FUNCTION_OFFSET, entry);
        }
        self.out.glue.close(open);
        self.out.glue.fill_blank(field, offset);
    }
}
