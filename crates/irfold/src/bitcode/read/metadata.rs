//! Metadata. Strings and nodes are numbered and listed, and a node is decoded only when asked for.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;

use super::Index;
use crate::bitcode::codes::{EXPRESSION_HEAD, metadata as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::{Bits, Block, Bookmark, Cursor, Fields};
use crate::ir::{Attachment, ConstId, Dwarf, Expression, MAX_TYPE_DEPTH, Operation, Pool, Promise};

/// A kind of attachment.
#[derive(Debug)]
pub(crate) struct Kind {
    pub(crate) name: Cow<'static, [u8]>,
    pub(super) promise: Option<Promise>,
}

impl Kind {
    pub(super) fn read_all(mut cursor: Cursor<'_>, kinds: &mut HashMap<u32, Self>) -> Checked<()> {
        let mut record = Vec::new();
        while let Some(code) = cursor.next_record(&mut record)? {
            let mut fields = Fields::new(&record, cursor.entry);
            if code == code::KIND {
                let (number, name) = (fields.small()?, fields.text());
                let promise = Promise::of_attachment(&name);
                kinds.insert(number, Self { name: Attachment::kind_named(&name), promise });
            }
        }
        Ok(())
    }
}

/// A string or a node: the bit at which it starts, and above that the length of a string or which
/// block has the record. A module may have millions, so they are packed.
#[derive(Clone, Copy, Debug)]
struct Item(u64);

impl Item {
    const POSITION_BITS: u32 = 34;
    const STRING: u64 = 1 << 63;
    const LONGEST: usize = (1 << 29) - 1;

    fn record(at: usize, block: usize) -> Self {
        Self((block as u64) << Self::POSITION_BITS | at as u64)
    }

    fn string(bytes: Range<usize>) -> Self {
        Self(Self::STRING | Self::record(8 * bytes.start, bytes.len()).0)
    }

    fn parts(self) -> (usize, usize) {
        let (at, above) = (self.0 % (1 << Self::POSITION_BITS), self.0 >> Self::POSITION_BITS);
        (at as usize, above as usize & Self::LONGEST)
    }
}

/// The strings and nodes of a module, or of one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nodes {
    items: Vec<Item>,
    pub(crate) blocks: Vec<Bookmark>,
    /// The operands of each named list, such as `llvm.module.flags`.
    lists: HashMap<Vec<u8>, Vec<u64>>,
    /// The numbers of a kind and of a node, by that of a variable or a declaration.
    pub(crate) global_attachments: HashMap<u32, Vec<(u32, u32)>>,
    /// A function's block ends in the records that name its values, which go stale with any edit.
    /// This is the position and the first bit of the first of those.
    pub(crate) tail: Option<(usize, usize)>,
}

impl Nodes {
    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.items.len() as u32
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.blocks.clear();
        self.tail = None;
    }

    /// The nodes in the named list.
    pub(crate) fn list(&self, name: &[u8]) -> &[u64] {
        self.lists.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn read_module_block(
        &mut self,
        mut cursor: Cursor<'_>,
        block: Block,
        bytes: &[u8],
    ) -> Checked<()> {
        let (mut record, mut name) = (Vec::new(), Vec::new());
        while let Some(layout) = cursor.next_layout()? {
            let code = cursor.record_if(|code| !is_node(code), layout, &mut record)?;
            if is_node(code) {
                self.items.push(Item::record(cursor.entry, self.blocks.len()));
                continue;
            }
            cursor.keep(&record)?;
            let fields = &mut Fields::new(&record, cursor.entry);
            match code {
                code::STRINGS => self.read_strings(fields, &mut cursor, bytes)?,
                code::NAME => name = fields.text(),
                code::NAMED_NODE => {
                    self.lists.entry(std::mem::take(&mut name)).or_default().extend(&record)
                }
                code::GLOBAL_ATTACHMENT => {
                    let pairs = self.global_attachments.entry(fields.small()?).or_default();
                    while !fields.is_empty() {
                        pairs.push((fields.small()?, fields.small()?));
                    }
                }
                code::INDEX_OFFSET => {
                    let [low, high] = fields.array()?;
                    self.read_index(&mut cursor, low | high << 32, &mut record)?;
                }
                code::KIND => return Err(fields.unknown("a kind of attachment among the nodes")),
                _ => {}
            }
        }
        self.blocks.push(cursor.bookmark(block));
        Ok(())
    }

    /// LLVM lists where each node of a large block starts, so that a reader need not pass them.
    fn read_index(
        &mut self,
        cursor: &mut Cursor<'_>,
        distance: u64,
        record: &mut Vec<u64>,
    ) -> Checked<()> {
        let (mut at, mut ahead) = (cursor.position(), cursor.clone());
        let end = at.saturating_add(distance.try_into().unwrap_or(usize::MAX));
        ahead.seek(end);
        // A list that does not start at the first node is of no use.
        if !matches!(ahead.next_record(record), Ok(Some(code::INDEX))) || record.first() != Some(&0)
        {
            return Ok(());
        }
        self.items.reserve(record.len());
        for &step in &*record {
            at = at.saturating_add(step.try_into().unwrap_or(usize::MAX));
            if at >= end {
                return Err(ahead.fault("the index of metadata points past the nodes"));
            }
            self.items.push(Item::record(at, self.blocks.len()));
        }
        cursor.seek(ahead.position());
        Ok(())
    }

    /// The values from `first_local` on are the function's own.
    pub(super) fn read_function_block(
        &mut self,
        (mut cursor, block): (Cursor<'_>, Block),
        bytes: &[u8],
        first_local: u32,
        record: &mut Vec<u64>,
    ) -> Checked<()> {
        while let Some(layout) = cursor.next_layout()? {
            let is_wanted =
                |code| code == code::STRINGS || code == code::VALUE && self.tail.is_none();
            let code = cursor.record_if(is_wanted, layout, record)?;
            let is_local = || record.get(1).is_some_and(|&value| value >= first_local.into());
            match (code, self.tail) {
                (code::VALUE | code::ARG_LIST, Some(_)) => {}
                (code::VALUE | code::ARG_LIST, None) if code == code::ARG_LIST || is_local() => {
                    self.tail = Some((self.items.len(), cursor.entry));
                }
                (code::STRINGS, None) => {
                    self.read_strings(&mut Fields::new(record, cursor.entry), &mut cursor, bytes)?;
                    continue;
                }
                (_, None) if is_node(code) => {}
                _ => {
                    return Err(Fault::unknown(
                        cursor.entry,
                        "a function's metadata in this order",
                    ));
                }
            }
            self.items.push(Item::record(cursor.entry, 0));
        }
        self.tail.get_or_insert((self.items.len(), cursor.entry));
        self.blocks.push(cursor.bookmark(block));
        Ok(())
    }

    /// The blob has the lengths, and then the characters.
    fn read_strings(
        &mut self,
        fields: &mut Fields<'_>,
        cursor: &mut Cursor<'_>,
        bytes: &[u8],
    ) -> Checked<()> {
        let (count, offset) = (fields.next()?, fields.small()? as usize);
        let malformed = || fields.fault("the strings of metadata do not fit their record");
        let blob = cursor.blob.take().filter(|blob| offset <= blob.len()).ok_or_else(malformed)?;
        let (mut lengths, mut start) = (Bits { bytes, at: 8 * blob.start }, blob.start + offset);
        for _ in 0..count {
            let length = lengths.vbr(6).try_into().unwrap_or(usize::MAX);
            if lengths.at > 8 * (blob.start + offset)
                || length > (blob.end - start).min(Item::LONGEST)
            {
                return Err(malformed());
            }
            self.items.push(Item::string(start..start + length));
            start += length;
        }
        Ok(())
    }
}

/// Whether a record takes the next number, as one of a kind that irfold does not know surely does.
#[inline(always)]
fn is_node(code: u32) -> bool {
    use code::*;
    !matches!(code, NAME | KIND | NAMED_NODE | STRINGS | GLOBAL_ATTACHMENT | INDEX_OFFSET | INDEX)
}

/// The metadata that one function can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Metadata<'r> {
    pub(crate) index: &'r Index<'r>,
    pub(crate) local: Option<&'r Nodes>,
}

impl<'r> Metadata<'r> {
    #[inline]
    fn item(self, number: u64) -> Option<(Item, &'r Nodes)> {
        let (nodes, position) = match number.checked_sub(self.index.nodes.len().into()) {
            Some(position) => (self.local?, position),
            None => (&self.index.nodes, number),
        };
        Some((*nodes.items.get(usize::try_from(position).ok()?)?, nodes))
    }

    /// `number`, if it is that of a string or a node. `at` is where it is used.
    #[inline]
    pub(super) fn defined(self, number: u64, at: usize) -> Checked<u32> {
        let found = self.item(number).map(|_| number as u32);
        found.ok_or_else(|| Fault::new(at, "metadata that is not defined"))
    }

    /// Reads the record of a node into `fields`. Gives its code and where it starts, or `None` if
    /// there is no such record.
    #[inline]
    pub(crate) fn record(self, number: u64, fields: &mut Vec<u64>) -> Option<(u32, usize)> {
        let (item, nodes) = self.item(number).filter(|(item, _)| item.0 & Item::STRING == 0)?;
        let (at, block) = item.parts();
        Some((self.index.reread(nodes.blocks.get(block)?, at, fields).ok()?, at))
    }

    pub(crate) fn string(self, number: u64) -> Option<Cow<'r, [u8]>> {
        let (item, _) = self.item(number)?;
        if item.0 & Item::STRING != 0 {
            let (at, length) = item.parts();
            return Some(self.index.bytes[at / 8..][..length].into());
        }
        let mut fields = Vec::new();
        let (code, at) = self.record(number, &mut fields)?;
        (code == code::OLD_STRING).then(|| Fields::new(&fields, at).text().into())
    }

    /// The operands of a tuple, with `None` for each `null`.
    pub(crate) fn tuple(self, number: u64) -> Option<Vec<Option<u64>>> {
        let mut fields = Vec::new();
        let is_tuple =
            matches!(self.record(number, &mut fields)?.0, code::NODE | code::DISTINCT_NODE);
        is_tuple.then(|| fields.iter().map(|field| field.checked_sub(1)).collect())
    }

    /// The number of the value that a node wraps.
    pub(super) fn value(self, number: u64) -> Option<u32> {
        let mut fields = Vec::new();
        match (self.record(number, &mut fields)?.0, &fields[..]) {
            (code::VALUE, &[_type, value]) => value.try_into().ok(),
            _ => None,
        }
    }

    /// The one of the module's constants that a node wraps.
    pub(crate) fn constant(self, pool: &mut Pool, number: u64) -> Option<ConstId> {
        self.index.constant(pool, self.value(number)?, 0).ok()
    }

    /// `None` if it is too long to add to, or has an operator that irfold does not know.
    pub(super) fn expression(self, number: u64) -> Option<Expression> {
        let mut record = Vec::new();
        let (code, at) = self.record(number, &mut record)?;
        let (mut fields, mut operations) = (Fields::new(&record, at), Vec::new());
        if code != code::EXPRESSION || fields.optional()? != EXPRESSION_HEAD {
            return None;
        }
        while let Some(operator) = fields.optional() {
            let mut operation = Operation::from(Dwarf::from_code(operator)?);
            for argument in &mut operation.1[..operation.0.argument_count()] {
                *argument = fields.optional()?;
            }
            operations.push(operation);
        }
        (operations.len() <= 4 * Expression::MAX_ELEMENTS).then_some(Expression(operations))
    }

    /// See [`Source::variable_bits`](crate::ir::Source::variable_bits).
    pub(super) fn variable_bits(self, pool: &mut Pool, variable: u64) -> Option<u64> {
        let mut fields = Vec::new();
        self.record(variable, &mut fields).filter(|(code, _)| *code == code::LOCAL_VARIABLE)?;
        let mut ty = *fields.get(5)?;
        for _ in 0..MAX_TYPE_DEPTH {
            let (code, _) = self.record(ty.checked_sub(1)?, &mut fields)?;
            // Since LLVM 21 a bit of the first field says that the size is a node.
            let (position, is_node) = match code {
                code::BASIC_TYPE => (3, 2),
                code::DERIVED_TYPE => (7, 2),
                code::COMPOSITE_TYPE => (7, 4),
                _ => return None,
            };
            let mut bits = *fields.get(position)?;
            if bits > 0 && fields[0] & is_node != 0 {
                let constant = self.constant(pool, bits - 1)?;
                bits = pool.as_int(constant)?.to_u64()?;
            }
            if bits > 0 {
                return Some(bits);
            }
            ty = (code == code::DERIVED_TYPE).then(|| fields[6])?;
        }
        None
    }

    /// The name of the source file of a scope.
    pub(crate) fn file_of(self, scope: u64) -> Option<String> {
        let mut fields = Vec::new();
        let file = match self.record(scope, &mut fields)?.0 {
            code::FILE => scope,
            code::SUBPROGRAM => fields.get(4)?.checked_sub(1)?,
            code::LEXICAL_BLOCK | code::LEXICAL_BLOCK_FILE => fields.get(2)?.checked_sub(1)?,
            _ => return None,
        };
        self.record(file, &mut fields).filter(|(code, _)| *code == code::FILE)?;
        Some(String::from_utf8_lossy(&self.string(fields.get(1)?.checked_sub(1)?)?).into_owned())
    }
}

impl Index<'_> {
    /// The node that the module flag `name` is set to.
    pub(crate) fn module_flag(&self, name: &[u8]) -> Option<u64> {
        let metadata = Metadata { index: self, local: None };
        // A malformed flag is the verifier's to report.
        let value = |&flag: &u64| match metadata.tuple(flag)?[..] {
            [_behaviour, key, value] if *metadata.string(key?)? == *name => value,
            _ => None,
        };
        self.nodes.list(b"llvm.module.flags").iter().find_map(value)
    }
}
