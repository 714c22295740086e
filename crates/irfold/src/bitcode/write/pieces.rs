//! A bitstream that is mostly the contents of blocks, which are not copied until it is written.

use std::borrow::Cow;

use crate::bitcode::stream::BitWriter;

#[derive(Debug, Default)]
pub(super) struct Pieces<'a> {
    /// All that is between the large pieces.
    pub(super) glue: BitWriter,
    /// Each with the byte of `glue` before which it goes.
    inserts: Vec<(usize, Cow<'a, [u8]>)>,
    inserted: usize,
}

impl<'a> Pieces<'a> {
    /// How many bits there are.
    pub(super) fn position(&self) -> usize {
        self.glue.position() + 8 * self.inserted
    }

    /// Adds `bytes` at the next word.
    pub(super) fn insert(&mut self, bytes: impl Into<Cow<'a, [u8]>>) {
        let bytes = bytes.into();
        self.inserted += bytes.len();
        self.inserts.push((self.glue.bytes().len(), bytes));
    }

    /// Adds a block whose ids have `width` bits, to one whose ids have `outer` bits.
    pub(super) fn block(
        &mut self,
        outer: u32,
        id: u32,
        width: u32,
        contents: impl Into<Cow<'a, [u8]>>,
    ) {
        let contents = contents.into();
        self.glue.header(outer, id, width, contents.len());
        self.insert(contents);
    }

    /// The bytes in order, without any of `glue` that are not complete.
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let (glue, mut passed) = (self.glue.written(), 0);
        let inserts =
            self.inserts.iter().map(|(at, bytes)| (*at, &**bytes)).chain([(glue.len(), &[][..])]);
        inserts.flat_map(move |(at, bytes)| [&glue[std::mem::replace(&mut passed, at)..at], bytes])
    }
}
