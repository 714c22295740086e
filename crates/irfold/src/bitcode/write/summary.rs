//! Keeps the summary that link-time optimisation reads true of functions that have changed.
//!
//! A summary may list more references and calls than a function has, but no fewer: the linker
//! exports only what is listed when it imports the function elsewhere. Folding a load from a table
//! can make a function name a global that it did not name before.

use hashbrown::{HashMap, HashSet};

use super::blocks::{Fate, edit_records};
use crate::bitcode::codes::summary as code;
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::read::Index;
use crate::bitcode::stream::{BitWriter, Block};
use crate::ir::{GlobalId, Pool};

/// The positions in a function's record. The references come before the calls, and those that only
/// read or only write are the last of them.
const FLAGS: usize = 1;
const INSTRUCTIONS: usize = 2;
const REFERENCE_COUNT: usize = 4;
const REFERENCES: usize = 7;
const NOT_ELIGIBLE_TO_IMPORT: u64 = 1 << 4;

/// What is new of a function.
pub(super) struct Update {
    pub(super) instructions: usize,
    pub(super) references: Vec<GlobalId>,
}

fn is_function(code: u32) -> bool {
    matches!(code, code::FUNCTION | code::FUNCTION_WITH_PROFILE | code::FUNCTION_WITH_FREQUENCIES)
}

/// The contents of the new block. `updates` is by the numbers of the functions.
pub(super) fn update(
    index: &Index<'_>,
    pool: &Pool,
    block: Block,
    updates: &HashMap<u64, Update>,
) -> Checked<Vec<u8>> {
    let (stale, mut out) = (stale_profiles(index, block, updates)?, BitWriter::default());
    let edit =
        |code, at, fields: &mut Vec<u64>| match fields.first().and_then(|first| updates.get(first))
        {
            _ if stale.contains(&at) => Ok(Fate::Dropped),
            Some(update) if is_function(code) => {
                let updated = update_function(index, pool, code, fields, update);
                updated
                    .map(|()| Fate::Changed)
                    .ok_or_else(|| Fault::new(at, "a function's summary has too few fields"))
            }
            _ => Ok(Fate::Kept),
        };
    edit_records(index.info.enter(index.bytes, block), &mut out, |_| true, edit)?;
    out.end(block.width);
    Ok(out.into_bytes())
}

/// Where the records of a memory profile start that are about changed functions. They come before
/// the function's own, and are matched with its calls one by one, so they are dropped.
fn stale_profiles(
    index: &Index<'_>,
    block: Block,
    updates: &HashMap<u64, Update>,
) -> Checked<HashSet<usize>> {
    let (mut cursor, mut fields) = (index.info.enter(index.bytes, block), Vec::new());
    let (mut stale, mut pending) = (HashSet::new(), Vec::new());
    while let Some(code) = cursor.next_record(&mut fields)? {
        if matches!(code, code::CALL_SITE | code::ALLOCATION | code::ALLOCATION_CONTEXTS) {
            pending.push(cursor.entry);
        } else if is_function(code) {
            let is_changed = fields.first().is_some_and(|first| updates.contains_key(first));
            stale.extend(pending.drain(..).filter(|_| is_changed));
        }
    }
    Ok(stale)
}

fn update_function(
    index: &Index<'_>,
    pool: &Pool,
    code: u32,
    fields: &mut Vec<u64>,
    update: &Update,
) -> Option<()> {
    let count = usize::try_from(*fields.get(REFERENCE_COUNT)?).ok()?;
    let (references, calls) = fields.get(REFERENCES..)?.split_at_checked(count)?;
    let callees = calls.iter().step_by(if code == code::FUNCTION { 1 } else { 2 });
    let mut listed: HashSet<u64> =
        references.iter().chain(callees).chain(&fields[..1]).copied().collect();
    let mut added = Vec::new();
    for &id in &update.references {
        let (global, Some(symbol)) = (pool.global(id), index.symbols.get(id)) else { continue };
        if !global.name.starts_with(b"llvm.") && listed.insert(symbol.number.into()) {
            added.push(symbol.number.into());
            // Importing would rename such a global, which assembly or a section may forbid.
            if global.linkage.is_local() {
                fields[FLAGS] |= NOT_ELIGIBLE_TO_IMPORT;
            }
        }
    }
    fields[INSTRUCTIONS] = update.instructions as u64;
    fields[REFERENCE_COUNT] += added.len() as u64;
    fields.splice(REFERENCES..REFERENCES, added);
    Some(())
}
