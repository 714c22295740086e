//! Copies blocks with a few of their records changed.

use hashbrown::HashMap;

use crate::bitcode::codes::{block, constant};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::read::Index;
use crate::bitcode::stream::{BitWriter, Block, Cursor, Entry, Style, WORD};

pub(super) enum Fate {
    Kept,
    Changed,
    Dropped,
}

/// Copies the entries of a block, all but its end, to `out`. `edit` is given the code, the position
/// and the fields of each record whose code `is_wanted`.
pub(super) fn edit_records(
    mut cursor: Cursor<'_>,
    out: &mut BitWriter,
    is_wanted: impl Fn(u32) -> bool,
    mut edit: impl FnMut(u32, usize, &mut Vec<u64>) -> Checked<Fate>,
) -> Checked<()> {
    let (bytes, mut copied, mut fields) = (cursor.bytes(), cursor.position(), Vec::new());
    while let Some(layout) = cursor.next_layout()? {
        let code = cursor.record_if(&is_wanted, layout, &mut fields)?;
        let fate =
            if is_wanted(code) { edit(code, cursor.entry, &mut fields)? } else { Fate::Kept };
        // A blob starts at a word, so its bits hold only where they are within one.
        if cursor.blob.take().is_some() && out.position() % WORD != copied % WORD {
            return Err(Fault::unwritable(cursor.entry, "a blob in this place"));
        } else if !matches!(fate, Fate::Kept) {
            out.copy(bytes, copied..cursor.entry);
            copied = cursor.position();
        }
        if let Fate::Changed = fate {
            out.record(Style::plain(cursor.width()), code, &fields);
        }
    }
    out.copy(bytes, copied..cursor.entry);
    Ok(())
}

/// The new number of each block that has moved and whose address is taken, by the numbers that
/// the file has for its function and for it.
#[derive(Debug, Default)]
pub(super) struct MovedBlocks(pub(super) HashMap<(u64, u64), u32>);

impl MovedBlocks {
    /// The contents of a block of constants, with its addresses brought up to date.
    pub(super) fn in_constants(&self, cursor: Cursor<'_>) -> Checked<Vec<u8>> {
        let (mut out, width) = (BitWriter::default(), cursor.width());
        let renumber = |_, _, fields: &mut Vec<u64>| match &mut fields[..] {
            [_type, function, block] if let Some(&new) = self.0.get(&(*function, *block)) => {
                *block = new.into();
                Ok(Fate::Changed)
            }
            _ => Ok(Fate::Kept),
        };
        edit_records(cursor, &mut out, |code| code == constant::BLOCK_ADDRESS, renumber)?;
        out.end(width);
        Ok(out.into_bytes())
    }

    /// As [`Self::in_constants`], for the `contents` of a function's block, whose ids have `width` bits.
    pub(super) fn in_function(
        &self,
        index: &Index<'_>,
        contents: &[u8],
        width: u32,
    ) -> Checked<Vec<u8>> {
        let function =
            Block { id: block::FUNCTION, width, header: 0, start: 0, end: 8 * contents.len() };
        let mut cursor = index.info.enter_new(contents, function);
        loop {
            match cursor.next()? {
                Entry::Record(layout) => _ = cursor.skip(layout)?,
                Entry::Block(old @ Block { id: block::CONSTANTS, .. }) => {
                    let new = self.in_constants(index.info.enter_new(contents, old))?;
                    // The word before a block's contents is their length.
                    let (before, length) =
                        (&contents[..(old.start - WORD) / 8], (8 * new.len() / WORD) as u32);
                    return Ok(
                        [before, &length.to_le_bytes(), &new, &contents[old.end / 8..]].concat()
                    );
                }
                Entry::Block(_) | Entry::End => return Ok(contents.to_vec()),
            }
        }
    }
}
