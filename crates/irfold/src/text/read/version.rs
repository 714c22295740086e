//! Which release of LLVM a module's text is read as.
//!
//! Unless the caller names one, it is 23 if the text has a spelling that only LLVM 23 reads, 14 if
//! it has typed pointers, 15 if it declares an intrinsic as that prints it, and otherwise 22.
//! Bodies and initializers can show 23 or 14, and reading them all in advance would nearly double a
//! run's time. So that is done only where the answer matters: if the top level has a `*` or
//! something that LLVM 23 reads differently, or when a fold that differs in LLVM 23 asks.

use super::BodyReader;
use super::index::Index;
use super::module::Outline;
use super::parser::{Caches, Pointers};
use crate::ir::{LlvmVersion, Pool};
use crate::text::Error;
use crate::threads::Threads;

/// From this release on, `i8*` means `ptr`.
const FIRST_WITHOUT_TYPED_POINTERS: u32 = 17;

type Reading<'a> = (Index<'a>, Pool);

/// What is known once the top level has been read, with opaque pointers.
pub(super) struct Clues {
    told: Option<LlvmVersion>,
    saw_llvm_23: bool,
    saw_llvm_15: bool,
    differs_in_llvm_23: bool,
    may_have_typed_pointers: bool,
}

impl Clues {
    pub(super) fn of(outline: &Outline<'_>, told: Option<LlvmVersion>) -> Self {
        let saw_llvm_23 = outline.notes.saw_llvm_23;
        let can_be_typed =
            told.map_or(!saw_llvm_23, |told| told.major() < FIRST_WITHOUT_TYPED_POINTERS);
        Self {
            told,
            saw_llvm_23,
            saw_llvm_15: outline.notes.saw_llvm_15,
            differs_in_llvm_23: outline.notes.differs_in_llvm_23,
            may_have_typed_pointers: can_be_typed && outline.may_have_typed_pointers,
        }
    }
}

/// Chooses between the `first` reading and others that `reread` makes.
///
/// A module has typed pointers if it has a `*`, no `ptr`, and types that agree when read so. Any
/// other `*` is read as `ptr`.
pub(super) fn settle<'a>(
    threads: Threads,
    clues: Clues,
    mut first: Reading<'a>,
    reread: impl Fn(Pointers, LlvmVersion) -> Result<Reading<'a>, Error>,
) -> Result<Reading<'a>, Error> {
    let settled = |(mut index, pool): Reading<'a>| {
        index.version = pool.version.into();
        (index, pool)
    };
    if clues.may_have_typed_pointers
        && let Ok(typed) = reread(Pointers::Typed, clues.told.unwrap_or(LlvmVersion::V14))
        && !needs_opaque_pointers(threads, &typed, &first)
    {
        return Ok(settled(typed));
    }
    if clues.told.is_some() {
        return Ok(settled(first));
    }
    if clues.saw_llvm_23 {
        first.1.version = LlvmVersion::V23;
        first = settled(first);
    } else if clues.saw_llvm_15 {
        return reread(Pointers::Opaque, LlvmVersion::V15).map(settled);
    }
    if clues.differs_in_llvm_23 && first.0.shown_version(threads, &first.1) == LlvmVersion::V23 {
        return reread(Pointers::Opaque, LlvmVersion::V23).map(settled);
    }
    Ok(first)
}

impl Index<'_> {
    /// The module's release, for which the bodies and initializers are searched once if need be.
    pub(super) fn shown_version(&self, threads: Threads, pool: &Pool) -> LlvmVersion {
        *self.version.get_or_init(|| {
            let shown =
                self.bodies_show_llvm_23(threads, pool) || self.initializers_show_llvm_23(pool);
            if shown { LlvmVersion::V23 } else { pool.version }
        })
    }

    fn bodies_show_llvm_23(&self, threads: Threads, pool: &Pool) -> bool {
        let search = threads.run(
            &self.definitions,
            || (BodyReader::new(self), pool.clone()),
            |(reader, pool), definition| {
                // A body that cannot be read is reported when its turn comes.
                _ = reader.read(pool, definition);
                reader.saw_llvm_23()
            },
            |_, shows| if shows { Err(()) } else { Ok(()) },
        );
        search.is_err()
    }

    fn initializers_show_llvm_23(&self, pool: &Pool) -> bool {
        let (mut scratch, mut caches) = (pool.clone(), Caches::default());
        pool.globals().ids().any(|global| {
            self.initializer(&mut scratch, &mut caches, global);
            caches.notes.saw_llvm_23
        })
    }
}

/// Whether some body has the keyword `ptr` or one of LLVM 23's spellings, or can be read only if
/// all pointers have one type.
fn needs_opaque_pointers<'a>(threads: Threads, typed: &Reading<'a>, opaque: &Reading<'a>) -> bool {
    let readers = || [typed, opaque].map(|(index, pool)| (BodyReader::new(index), pool.clone()));
    let search = threads.run(
        &typed.0.definitions,
        readers,
        |[typed, opaque], definition| {
            !typed.0.reads_as_typed(&mut typed.1, definition)
                && opaque.0.read(&mut opaque.1, definition).is_ok()
        },
        |_, needs| if needs { Err(()) } else { Ok(()) },
    );
    search.is_err()
}
