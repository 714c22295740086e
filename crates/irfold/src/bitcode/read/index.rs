//! The index of a module: what all its functions share, and where everything else lies.

use std::ops::Range;

use hashbrown::HashMap;

use super::attributes::Attributes;
use super::constants::Listed;
use super::globals::Symbol;
use super::metadata::{Kind, Nodes};
use super::types::TypeTable;
use crate::bitcode::codes::{self, block, module};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::file::{File, ModuleBlock};
use crate::bitcode::stream::{Block, BlockInfo, Bookmark, Entry, Fields};
use crate::ir::{AddressSpace, Const, ConstId, GlobalId, LlvmVersion, Pool, Table, TypeId};
use crate::text::{Target, Warning};

/// The version of the module block since LLVM 5: operands are relative, and names are in a table.
const BLOCK_VERSION: u64 = 2;

/// One entry of the module's block.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Block(Block),
    Record { code: u32, bits: Range<usize> },
}

/// What a number below [`Index::first_local`] stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ModuleValue {
    Global(GlobalId),
    Constant(Listed),
}

/// A function with a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub(crate) global: GlobalId,
    pub(crate) block: Block,
    /// Whether one of its own constants is a `blockaddress`.
    pub(crate) has_block_addresses: bool,
}

/// Immutable once read, so that threads share it.
#[derive(Debug, Default)]
pub(crate) struct Index<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) module: ModuleBlock,
    pub(crate) version: LlvmVersion,
    pub(crate) info: BlockInfo,
    pub(crate) parts: Vec<Part>,
    /// For the records among `parts`.
    pub(crate) bookmark: Bookmark,
    pub(crate) types: TypeTable,
    pub(crate) attributes: Attributes,
    pub(crate) values: Vec<ModuleValue>,
    pub(super) constant_blocks: Vec<Bookmark>,
    pub(crate) symbols: Table<GlobalId, Symbol>,
    pub(crate) nodes: Nodes,
    /// The kinds of attachment, by number.
    pub(crate) kinds: HashMap<u32, Kind>,
    /// The tags of bundles and the names of sync scopes, by number.
    pub(crate) tags: Vec<ConstId>,
    pub(crate) scopes: Vec<ConstId>,
    /// In the order of the file.
    pub(crate) definitions: Vec<Definition>,
    /// The numbers of the blocks that a `blockaddress` names.
    pub(crate) addressed_blocks: HashMap<GlobalId, Vec<u32>>,
    /// That of an `alloca` whose record names none.
    pub(crate) alloca_space: AddressSpace,
}

impl<'a> Index<'a> {
    /// Indexes `module`, and makes the pool of its types and globals.
    pub(crate) fn read(
        file: &File<'a>,
        module: &ModuleBlock,
        target: Target<'_>,
    ) -> Checked<(Self, Pool)> {
        let (header, mut pool) = (module.block.header, Pool::default());
        let written_by = module.release.map(|release| {
            let message =
                format!("this is bitcode of LLVM {release}; irfold reads that of 14 to 23");
            let known = LlvmVersion::new(release.min(LlvmVersion::V23.major()));
            known.ok_or_else(|| Fault::new(header, message))
        });
        let written_by = written_by.transpose()?;
        pool.version = target.version.or(written_by).unwrap_or_default();
        let mut index = Self { bytes: file.bytes, module: module.clone(), ..Self::default() };
        let [triple, layout] = index.read_parts(&mut pool)?;
        if index.types.has_typed_pointers && target.version.or(written_by).is_none() {
            pool.version = LlvmVersion::V14;
        }
        index.version = written_by.unwrap_or(pool.version);
        let chosen_layout = target.data_layout.unwrap_or(&layout);
        let set = pool.set_target(target.triple.unwrap_or(&triple), chosen_layout);
        set.map_err(|message| Fault::new(header, message))?;
        if !chosen_layout.is_empty() {
            index.alloca_space = pool.layout.alloca_space;
        }
        // The record of an `alloca` leaves out the address space that the layout gives.
        let space = |layout: &str| {
            layout.rsplit('-').find_map(|part| part.strip_prefix('A')).map(str::parse::<u32>)
        };
        if space(&layout).unwrap_or(Ok(0)) != space(chosen_layout).unwrap_or(Ok(0)) {
            let message = "the new data layout would move each alloca to another address space";
            return Err(Fault::new(header, message));
        }
        if index.scopes.is_empty() {
            let name = |name: &[u8]| pool.intern(TypeId::METADATA, Const::String(name.into()));
            index.scopes = codes::FIRST_SCOPES.map(name).into();
        }
        index.finish_globals(&mut pool);
        index.find_block_addresses()?;
        Ok((index, pool))
    }

    /// Passes over the module's block once. Gives its triple and its data layout.
    fn read_parts(&mut self, pool: &mut Pool) -> Checked<[String; 2]> {
        let mut cursor = BlockInfo::NONE.enter(self.bytes, self.module.block);
        let (mut target, mut record) = ([String::new(), String::new()], Vec::new());
        let (mut bodies, mut seen_blocks, mut has_version) = (Vec::new(), 0_u64, false);
        // A type or a name that many records share could stand for far more than the file holds.
        let strings = self.module.strings.as_ref().map_or(0, |strings| strings.len());
        let mut allowance = cursor.remaining() + 2 * strings;
        loop {
            let (values, nodes) = (self.values.len(), self.nodes.len());
            match cursor.next()? {
                Entry::End => break,
                Entry::Block(block) => {
                    if block.id == block::FUNCTION {
                        bodies.push(block);
                    }
                    self.read_block(block, seen_blocks, pool)?;
                    seen_blocks |= 1 << block.id.min(63);
                    self.parts.push(Part::Block(block));
                }
                Entry::Record(layout) => {
                    let code = cursor.record(layout, &mut record)?;
                    let mut fields = Fields::new(&record, cursor.entry);
                    match code {
                        _ if cursor.blob.is_some() => return Err(fields.unknown("a module's blob")),
                        module::VERSION => has_version = record == [BLOCK_VERSION],
                        module::TRIPLE | module::DATA_LAYOUT => {
                            target[usize::from(code == module::DATA_LAYOUT)] =
                                String::from_utf8_lossy(&fields.text()).into_owned();
                        }
                        module::VARIABLE | module::FUNCTION | module::ALIAS | module::IFUNC => {
                            self.read_global(code, fields, pool, &mut allowance)?;
                        }
                        module::OLD_ALIAS => return Err(fields.unknown("an alias of an old kind")),
                        _ => {}
                    }
                    self.parts.push(Part::Record { code, bits: cursor.entry..cursor.position() });
                }
            }
            if (values, nodes) != (self.values.len(), self.nodes.len()) {
                if !has_version {
                    return Err(Fault::unknown(cursor.entry, "a module of this version"));
                } else if !bodies.is_empty() {
                    return Err(Fault::unknown(cursor.entry, "a module that goes on after a body"));
                }
            }
        }
        let mut defined = self.symbols.iter().filter(|(_, symbol)| symbol.has_body);
        let definition = |block| {
            Some(Definition { global: defined.next()?.0, block, has_block_addresses: false })
        };
        let definitions = bodies.into_iter().map(definition).collect::<Option<_>>();
        self.definitions = definitions
            .filter(|_| defined.next().is_none())
            .ok_or_else(|| cursor.fault("the bodies do not match the functions that have one"))?;
        self.bookmark = cursor.bookmark(self.module.block);
        Ok(target)
    }

    /// `seen` has a bit for each kind of block that came before.
    fn read_block(&mut self, block: Block, seen: u64, pool: &mut Pool) -> Checked<()> {
        let cursor = self.info.enter(self.bytes, block);
        match block.id {
            block::CONSTANTS => return self.list_constants(block, &pool.types),
            block::METADATA => return self.nodes.read_module_block(cursor, block, self.bytes),
            block::METADATA_KINDS => return Kind::read_all(cursor, &mut self.kinds),
            block::INFO if seen >> block::FUNCTION & 1 == 1 => {
                return Err(Fault::unknown(block.header, "abbreviations after a body"));
            }
            block::INFO => self.info = BlockInfo::read(self.bytes, block)?,
            block::TYPES => self.types = TypeTable::read(cursor, &mut pool.types)?,
            block::ATTRIBUTE_GROUPS => {
                self.attributes.read_groups((cursor, block), &self.types, pool)?
            }
            block::ATTRIBUTE_LISTS => self.attributes.read_lists(cursor)?,
            block::BUNDLE_TAGS => self.tags = self.read_strings(block, pool)?,
            block::SYNC_SCOPES => self.scopes = self.read_strings(block, pool)?,
            _ => return Ok(()),
        }
        if seen >> block.id & 1 == 1 {
            return Err(Fault::new(block.header, "a module has only one block of this kind"));
        }
        Ok(())
    }

    fn read_strings(&self, block: Block, pool: &mut Pool) -> Checked<Vec<ConstId>> {
        let mut cursor = self.info.enter(self.bytes, block);
        let (mut strings, mut record) = (Vec::new(), Vec::new());
        while cursor.next_record(&mut record)?.is_some() {
            let text = Fields::new(&record, cursor.entry).text();
            strings.push(pool.intern(TypeId::METADATA, Const::String(text.into())));
        }
        Ok(strings)
    }

    /// Reads the record at `at` into `fields`, and gives its code.
    #[inline]
    pub(crate) fn reread(&self, mark: &Bookmark, at: usize, fields: &mut Vec<u64>) -> Checked<u32> {
        self.info.reread(self.bytes, mark, at, fields)
    }

    /// The number of a function's first parameter. Its constants and its instructions follow.
    #[inline(always)]
    pub(crate) fn first_local(&self) -> u32 {
        self.values.len() as u32
    }

    /// The module's own blocks.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.parts.iter().filter_map(|part| match part {
            Part::Block(block) => Some(*block),
            Part::Record { .. } => None,
        })
    }

    /// One for an unknown architecture, and one for each unknown attribute.
    pub(crate) fn warnings(&self, pool: &Pool) -> Vec<Warning> {
        let attribute = |code| Warning::unknown_attribute(format_args!("number {code}"), None);
        let attributes = self.attributes.unknown.iter().map(attribute);
        let newer = self.module.release.filter(|&release| release > LlvmVersion::V23.major());
        let newer = newer.map(|release| Warning {
            message: format!("this is bitcode of LLVM {release}, and is read as that of 23"),
            line: None,
        });
        newer
            .into_iter()
            .chain(Warning::unknown_architecture(pool, None))
            .chain(attributes)
            .collect()
    }
}
