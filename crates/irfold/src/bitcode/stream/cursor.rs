//! Walks the entries of one block.

use std::borrow::Cow;
use std::ops::Range;

use super::abbrev::{Operand, Tail};
use super::{
    Abbrev, BitWriter, Bits, DEFINE_ABBREV, END_BLOCK, ENTER_SUBBLOCK, FIRST_ABBREV, UNABBREVIATED,
    WORD,
};
use crate::bitcode::fault::{Checked, Fault};

/// A block that has been passed over by its length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    pub(crate) id: u32,
    /// The bits in each of its abbreviation ids.
    pub(crate) width: u32,
    /// Where its header starts.
    pub(crate) header: usize,
    /// Where its first entry starts.
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Block {
    /// The bytes of its entries, the last of which ends the block.
    pub(crate) fn contents<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.start / 8..self.end / 8]
    }
}

/// The id of the abbreviation of a record whose fields come next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout(u64);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Entry {
    End,
    Block(Block),
    /// The caller must read it or skip it.
    Record(Layout),
}

/// The abbreviations that each kind of block starts with.
#[derive(Debug, Default)]
pub(crate) struct BlockInfo {
    abbrevs: Vec<Vec<Abbrev>>,
    /// A block of the file that starts before this gets none.
    from: usize,
}

impl BlockInfo {
    /// No block with a greater id is ever entered.
    const KINDS: usize = 32;
    /// The record that says which kind of block the next abbreviations are for.
    const SET_KIND: u32 = 1;
    /// The writer weighs each of these for each kind of record.
    const MOST: usize = 256;

    pub(crate) const NONE: &Self = &Self { abbrevs: Vec::new(), from: 0 };

    pub(crate) fn read(bytes: &[u8], block: Block) -> Checked<Self> {
        let mut abbrevs = vec![Vec::new(); Self::KINDS];
        let (mut cursor, mut fields) = (Self::NONE.enter(bytes, block), Vec::new());
        let mut kind = None;
        loop {
            let entry = cursor.next()?;
            let defined = std::mem::take(cursor.own.to_mut());
            if let Some(list) = kind.and_then(|kind: u64| abbrevs.get_mut(kind as usize)) {
                list.extend(defined);
                if list.len() > Self::MOST {
                    return Err(cursor.fault("too many abbreviations for one kind of block"));
                }
            }
            match entry {
                Entry::End => return Ok(Self { abbrevs, from: block.end }),
                Entry::Block(_) => {}
                Entry::Record(layout) => {
                    if cursor.record(layout, &mut fields)? == Self::SET_KIND {
                        kind = fields.first().copied();
                    }
                }
            }
        }
    }

    pub(crate) fn of(&self, kind: u32) -> &[Abbrev] {
        self.abbrevs.get(kind as usize).map_or(&[], Vec::as_slice)
    }

    #[inline]
    fn inherited(&self, block: Block) -> &[Abbrev] {
        if block.start < self.from { &[] } else { self.of(block.id) }
    }

    /// Enters a block of the file.
    #[inline]
    pub(crate) fn enter<'a>(&'a self, bytes: &'a [u8], block: Block) -> Cursor<'a> {
        Cursor::new(bytes, block.start..block.end, block.width, self.inherited(block))
    }

    /// Enters a block that is to stand among the functions, and is not in the file.
    pub(crate) fn enter_new<'a>(&'a self, bytes: &'a [u8], block: Block) -> Cursor<'a> {
        Cursor::new(bytes, block.start..block.end, block.width, self.of(block.id))
    }

    /// Reads the record at `at` into `fields` again, and gives its code.
    #[inline]
    pub(crate) fn reread(
        &self,
        bytes: &[u8],
        mark: &Bookmark,
        at: usize,
        fields: &mut Vec<u64>,
    ) -> Checked<u32> {
        let Bookmark { block, own } = mark;
        let mut cursor = Cursor::new(bytes, at..block.end, block.width, self.inherited(*block));
        cursor.own = own.into();
        let code = cursor.next_record(fields)?;
        code.ok_or_else(|| Fault::new(at, "expected a record"))
    }
}

/// What it takes to read a record of a block again, once a cursor has passed it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bookmark {
    pub(crate) block: Block,
    /// The abbreviations that it defines.
    pub(crate) own: Vec<Abbrev>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cursor<'a> {
    bits: Bits<'a>,
    end: usize,
    width: u32,
    inherited: &'a [Abbrev],
    own: Cow<'a, [Abbrev]>,
    /// How many more fields its reader may keep.
    room: usize,
    /// Where the last entry starts.
    pub(crate) entry: usize,
    /// The bytes of the last blob.
    pub(crate) blob: Option<Range<usize>>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub(crate) fn new(
        bytes: &'a [u8],
        bits: Range<usize>,
        width: u32,
        abbrevs: &'a [Abbrev],
    ) -> Self {
        let (at, end) = (bits.start, bits.end);
        Self {
            bits: Bits { bytes, at },
            end,
            width,
            inherited: abbrevs,
            own: Cow::default(),
            room: bits.len(),
            entry: at,
            blob: None,
        }
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> usize {
        self.bits.at
    }

    /// All that it reads from.
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bits.bytes
    }

    /// The bits in each id.
    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// Goes to an entry that the stream has pointed to.
    pub(crate) fn seek(&mut self, at: usize) {
        self.bits.at = at.min(self.end);
    }

    /// How many bits of the block are left.
    #[inline(always)]
    pub(crate) fn remaining(&self) -> usize {
        self.end.saturating_sub(self.bits.at)
    }

    /// The abbreviations that the block has defined so far.
    pub(crate) fn own_abbrevs(&self) -> &[Abbrev] {
        &self.own
    }

    /// Must come before a reader keeps `fields`. An abbreviation can make many out of no bits.
    pub(crate) fn keep(&mut self, fields: &[u64]) -> Checked<()> {
        let left = self.room.checked_sub(fields.len());
        self.room = left.ok_or_else(|| self.fault("a block has more fields than bits"))?;
        Ok(())
    }

    /// `block` is the one that it has entered.
    pub(crate) fn bookmark(self, block: Block) -> Bookmark {
        Bookmark { block, own: self.own.into_owned() }
    }

    /// A fault of the last entry.
    #[cold]
    pub(crate) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.entry, message)
    }

    /// The next entry. The abbreviations before it are defined on the way.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Checked<Entry> {
        self.entry = self.bits.at;
        match self.bits.fixed(self.width) {
            id @ UNABBREVIATED.. => Ok(Entry::Record(Layout(id))),
            id => self.structure(id),
        }
    }

    #[inline(never)]
    fn structure(&mut self, mut id: u64) -> Checked<Entry> {
        while id == DEFINE_ABBREV {
            let abbrev = Abbrev::read(&mut self.bits);
            let abbrev = abbrev.ok_or_else(|| self.fault("a malformed abbreviation"))?;
            self.check_end()?;
            self.own.to_mut().push(abbrev);
            self.entry = self.bits.at;
            id = self.bits.fixed(self.width);
        }
        match id {
            END_BLOCK if self.bits.at.next_multiple_of(WORD) == self.end => Ok(Entry::End),
            END_BLOCK => Err(self.fault("a block does not end where its length says")),
            ENTER_SUBBLOCK => self.pass_block().map(Entry::Block),
            _ => Ok(Entry::Record(Layout(id))),
        }
    }

    fn pass_block(&mut self) -> Checked<Block> {
        let (id, width) = (self.bits.vbr(8), self.bits.vbr(4));
        self.bits.align();
        let words = self.bits.fixed(32) as usize;
        if self.bits.at > self.end || words > self.remaining() / WORD {
            return Err(
                self.fault("a block is longer than what holds it: the file may be cut short")
            );
        }
        let (Ok(id), 2..=32) = (id.try_into(), width) else {
            return Err(self.fault("a block has a malformed header"));
        };
        let start = self.bits.at;
        self.bits.at += words * WORD;
        Ok(Block { id, width: width as u32, header: self.entry, start, end: self.bits.at })
    }

    #[inline(always)]
    fn check_end(&self) -> Checked<()> {
        if self.bits.at <= self.end { Ok(()) } else { Err(self.overrun()) }
    }

    #[cold]
    fn overrun(&self) -> Fault {
        self.fault("a record runs past the end of its block")
    }

    /// The next record of a block that holds nothing else, or `None` at its end.
    #[inline(always)]
    pub(crate) fn next_layout(&mut self) -> Checked<Option<Layout>> {
        match self.next()? {
            Entry::Record(layout) => Ok(Some(layout)),
            Entry::End => Ok(None),
            Entry::Block(block) => {
                Err(Fault::unknown(self.entry, format_args!("block {}", block.id)))
            }
        }
    }

    /// As [`Self::next_layout`] and then [`Self::record`].
    pub(crate) fn next_record(&mut self, fields: &mut Vec<u64>) -> Checked<Option<u32>> {
        self.next_layout()?.map(|layout| self.record(layout, fields)).transpose()
    }

    #[inline(always)]
    fn abbrev(&self, layout: Layout) -> Checked<&Abbrev> {
        let at = (layout.0 - FIRST_ABBREV) as usize;
        let abbrev = self.inherited.get(at).or_else(|| self.own.get(at - self.inherited.len()));
        abbrev.ok_or_else(|| self.fault("a record has an abbreviation that is not defined"))
    }

    /// The length of an array, which the rest of the block must have room for.
    #[inline(always)]
    fn length(&self, bits: &mut Bits<'_>, element_width: u32) -> Checked<u64> {
        let length = bits.vbr(6);
        let room = self.end.saturating_sub(bits.at) as u64;
        if length <= room && length * u64::from(element_width) <= room {
            Ok(length)
        } else {
            Err(self.overrun())
        }
    }

    /// Reads the record that comes next into `fields`, and gives its code.
    #[inline]
    pub(crate) fn record(&mut self, layout: Layout, fields: &mut Vec<u64>) -> Checked<u32> {
        self.record_if(|_| true, layout, fields)
    }

    /// Passes the record that comes next, and gives its code.
    #[inline]
    pub(crate) fn skip(&mut self, layout: Layout) -> Checked<u32> {
        self.record_if(|_| false, layout, &mut Vec::new())
    }

    /// Gives the code of the record that comes next. Its fields are read if that `is_wanted`, and
    /// else passed.
    #[inline(always)]
    pub(crate) fn record_if(
        &mut self,
        is_wanted: impl Fn(u32) -> bool,
        layout: Layout,
        fields: &mut Vec<u64>,
    ) -> Checked<u32> {
        let mut bits = self.bits;
        let (code, single, tail) = if layout.0 == UNABBREVIATED {
            (bits.vbr(6) as u32, &[][..], &Tail::Array(Operand::VBR6))
        } else {
            let abbrev = self.abbrev(layout)?;
            let code =
                if abbrev.code.width == 0 { abbrev.code.base } else { abbrev.code.read(&mut bits) };
            (code as u32, &*abbrev.fields, &abbrev.tail)
        };
        if is_wanted(code) {
            fields.clear();
            for operand in single {
                fields.push(operand.read(&mut bits));
            }
            if let Tail::Array(element) = *tail {
                for _ in 0..self.length(&mut bits, element.width)? {
                    fields.push(element.read(&mut bits));
                }
            }
        } else {
            bits.at = self.pass_fields(bits, single, tail)?;
        }
        self.bits.at = match tail {
            Tail::None | Tail::Array(_) => bits.at,
            Tail::Blob => self.pass_blob(bits)?,
            Tail::Malformed => return Err(self.fault("a record has a malformed abbreviation")),
        };
        self.check_end().map(|()| code)
    }

    /// Where `fields` and any array after them end.
    #[inline(always)]
    fn pass_fields(&self, mut bits: Bits<'_>, fields: &[Operand], tail: &Tail) -> Checked<usize> {
        for operand in fields {
            operand.read(&mut bits);
        }
        if let Tail::Array(element) = tail {
            let length = self.length(&mut bits, element.width)?;
            match (element.is_vbr(), element.width) {
                (true, 6) => bits.skip_vbr6(length),
                (true, width) => (0..length).for_each(|_| _ = bits.vbr(width)),
                (false, width) => bits.at += length as usize * width as usize,
            }
        }
        Ok(bits.at)
    }

    #[inline(never)]
    fn pass_blob(&mut self, mut bits: Bits<'_>) -> Checked<usize> {
        let length = self.length(&mut bits, 8)? as usize;
        bits.align();
        self.blob = Some(bits.at / 8..bits.at / 8 + length);
        Ok((bits.at + 8 * length).next_multiple_of(WORD))
    }

    /// Copies the record that comes next to a block with the same abbreviations, with the first field
    /// that `renumber` makes of its code and that field. For `None` it is left out.
    #[inline]
    pub(crate) fn copy_renumbered(
        &mut self,
        layout: Layout,
        out: &mut BitWriter,
        renumber: impl Fn(u32, u64) -> Checked<Option<u64>>,
    ) -> Checked<()> {
        // The other fields are not decoded if their bits can stay.
        if layout.0 != UNABBREVIATED
            && let abbrev = self.abbrev(layout)?
            && let [first, others @ ..] = &abbrev.fields[..]
            && matches!(abbrev.tail, Tail::None | Tail::Array(_))
        {
            let mut bits = self.bits;
            let code = abbrev.code.read(&mut bits) as u32;
            let head = self.entry..bits.at;
            let new = renumber(code, first.read(&mut bits))?;
            let end = self.pass_fields(bits, others, &abbrev.tail)?;
            if new.is_none_or(|new| first.is_vbr() || new ^ first.base <= first.plain) {
                if let Some(new) = new {
                    out.copy(bits.bytes, head);
                    out.field(first, new);
                    out.copy(bits.bytes, bits.at..end);
                }
                self.bits.at = end;
                return self.check_end();
            }
        }
        let mut fields = Vec::new();
        let code = self.record(layout, &mut fields)?;
        let first = fields.first_mut().ok_or_else(|| self.fault("a record has too few fields"))?;
        if let Some(new) = renumber(code, *first)? {
            *first = new;
            out.record(super::Style::plain(self.width), code, &fields);
        }
        Ok(())
    }
}
