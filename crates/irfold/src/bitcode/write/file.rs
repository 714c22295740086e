//! Writes a file in which some modules have been rewritten.

use std::io::{self, BufWriter, Write};

use super::module::Rewritten;
use super::pieces::Pieces;
use crate::bitcode::codes::{block, strings};
use crate::bitcode::file::{File, TOP_WIDTH, WRAPPER_SIZE_OFFSET};
use crate::bitcode::stream::WORD;

/// Small pieces are gathered into writes of this size.
const BUFFER_BYTES: usize = 128 << 10;
/// Darwin's tools want the length of a wrapped file to be a multiple of this.
const WRAPPER_ALIGNMENT: usize = 16;
/// The width of the ids in a string table, which has one abbreviation.
const STRINGS_WIDTH: u32 = 3;

impl<'a> File<'a> {
    /// What the string table that the module at `position` uses gains from `rewritten`, which has
    /// an entry for each module so far.
    fn added_names<'r>(
        &self,
        position: usize,
        rewritten: &'r [Option<Rewritten<'a>>],
    ) -> impl Iterator<Item = &'r [u8]> {
        let sharing = self
            .modules
            .iter()
            .zip(rewritten)
            .filter(move |(other, _)| other.strings == self.modules[position].strings);
        sharing.filter_map(|(_, new)| Some(&*new.as_ref()?.names))
    }

    /// The length of the string table of the module that comes after those in `rewritten`.
    pub(crate) fn strings_length(&self, rewritten: &[Option<Rewritten<'a>>]) -> usize {
        let own = self.modules[rewritten.len()].strings.as_ref().map_or(0, |strings| strings.len());
        own + self.added_names(rewritten.len(), rewritten).map(<[u8]>::len).sum::<usize>()
    }

    /// `rewritten` has an entry for each module.
    pub(crate) fn write(
        &self,
        rewritten: &[Option<Rewritten<'a>>],
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        if rewritten.iter().all(Option::is_none) {
            return sink.write_all(self.bytes);
        }
        let (stream, mut sink) =
            (self.stream(rewritten), BufWriter::with_capacity(BUFFER_BYTES, sink));
        let (mut wrapper, length) =
            (self.bytes[..self.stream.start].to_vec(), stream.position() / 8);
        let mut trailer = self.bytes[self.stream.end..].to_vec();
        if let Some(size) = wrapper.get_mut(WRAPPER_SIZE_OFFSET..WRAPPER_SIZE_OFFSET + 4) {
            size.copy_from_slice(&(length as u32).to_le_bytes());
            trailer
                .truncate(trailer.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
            let before = wrapper.len() + length;
            trailer
                .resize((before + trailer.len()).next_multiple_of(WRAPPER_ALIGNMENT) - before, 0);
        }
        let mut pieces = [&wrapper[..]].into_iter().chain(stream.iter()).chain([&trailer[..]]);
        pieces.try_for_each(|piece| sink.write_all(piece))?;
        sink.flush()
    }

    fn stream<'r>(&'r self, rewritten: &'r [Option<Rewritten<'a>>]) -> Pieces<'r> {
        // A linker makes the table of symbols itself if there is none.
        let keeps_symbols = rewritten.iter().flatten().all(|module| module.keeps_symbols);
        let (mut out, mut copied, mut modules) = (Pieces::default(), self.stream.start, 0);
        for old in &self.blocks {
            let mut copy_to = |out: &mut Pieces<'r>, bit: usize| {
                out.insert(&self.bytes[std::mem::replace(&mut copied, old.end / 8)..bit / 8]);
            };
            modules += usize::from(old.id == block::MODULE);
            let last = modules.checked_sub(1);
            match (old.id, last) {
                (block::MODULE, Some(last)) if let Some(new) = &rewritten[last] => {
                    // The word before a block's contents is their length.
                    copy_to(&mut out, old.start - WORD);
                    out.glue.fixed((new.contents.position() / WORD) as u64, WORD as u32);
                    new.contents.iter().for_each(|piece| out.insert(piece));
                }
                (block::SYMBOLS, _) if !keeps_symbols => copy_to(&mut out, old.header),
                (block::STRINGS, Some(last))
                    if let Some(own) = self.modules[last]
                        .strings
                        .clone()
                        .filter(|own| 8 * own.start > old.header && 8 * own.start <= old.end)
                        && self.added_names(last, rewritten).any(|names| !names.is_empty()) =>
                {
                    copy_to(&mut out, old.header);
                    let parts: Vec<_> = [&self.bytes[own]]
                        .into_iter()
                        .chain(self.added_names(last, rewritten))
                        .collect();
                    let open = out.glue.open(TOP_WIDTH, block::STRINGS, STRINGS_WIDTH);
                    out.glue.blob(STRINGS_WIDTH, strings::BLOB, &parts);
                    out.glue.close(open);
                }
                _ => {}
            }
        }
        out.insert(&self.bytes[copied..self.stream.end]);
        out
    }
}
