//! The outside of a bitcode file: its wrapper, its modules and their string tables.

use std::ops::Range;

use super::codes::{block, identification, strings};
use super::fault::{Checked, Fault};
use super::stream::{Block, BlockInfo, Cursor, Entry};
use crate::{Error, MAX_MODULE_BYTES};

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// Starts Darwin's wrapper, whose third and fourth words are the bitstream's offset and size.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";
pub(super) const WRAPPER_SIZE_OFFSET: usize = 12;
/// The bits in an abbreviation id outside every block.
pub(super) const TOP_WIDTH: u32 = 2;

/// What the outermost blocks of a bitcode file say of it.
///
/// ```
/// assert!(!irfold::Bitcode::is(b"define void @f() {\n  ret void\n}\n"));
/// let cut_short = irfold::Bitcode::identify(b"BC\xC0\xDE").unwrap_err();
/// assert_eq!(cut_short.offset(), Some(4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitcode {
    modules: usize,
    release: Option<u32>,
}

impl Bitcode {
    /// Whether `bytes` start as bitcode does, bare or in a wrapper. The first four are enough.
    pub fn is(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
    }

    /// Reads the outermost blocks of a file.
    ///
    /// # Errors
    ///
    /// If it is not bitcode, is cut short, or holds no module.
    pub fn identify(bytes: &[u8]) -> Result<Self, Error> {
        let File { modules, .. } = File::read(bytes)?;
        let release = modules.iter().map(|module| module.release).min().flatten();
        Ok(Self { modules: modules.len(), release })
    }

    /// How many modules the file holds.
    pub fn modules(&self) -> usize {
        self.modules
    }

    /// The oldest major release of LLVM that wrote one of them, if each producer is one that tells.
    pub fn release(&self) -> Option<u32> {
        self.release
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ModuleBlock {
    pub(super) block: Block,
    /// The offsets in the module count from one word before this bit.
    pub(super) base: usize,
    /// The major release of LLVM whose bitcode this is, if its producer is one that tells.
    pub(super) release: Option<u32>,
    /// The bytes of its string table. A module with no named symbol may have none.
    pub(super) strings: Option<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct File<'a> {
    pub(super) bytes: &'a [u8],
    /// The bytes of the bitstream. Any others are a wrapper's.
    pub(super) stream: Range<usize>,
    pub(super) blocks: Vec<Block>,
    pub(crate) modules: Vec<ModuleBlock>,
}

impl<'a> File<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Checked<Self> {
        // Positions are counted in bits, which a small host may not have room for.
        let limit = MAX_MODULE_BYTES.min(usize::MAX / 16);
        if bytes.len() > limit {
            return Err(Fault::new(
                0,
                format!("the file is larger than the limit of {limit} bytes"),
            ));
        }
        let stream = stream_of(bytes)?;
        let (mut blocks, mut at) = (Vec::new(), stream.start);
        // Tools pad a file with zeros or newlines, and those that join files repeat the magic.
        while bytes[at..stream.end].iter().any(|byte| !matches!(byte, 0 | b'\n')) {
            if bytes[at..stream.end].starts_with(MAGIC) {
                at += MAGIC.len();
                continue;
            }
            let mut cursor = Cursor::new(bytes, 8 * at..8 * stream.end, TOP_WIDTH, &[]);
            let Entry::Block(block) = cursor.next()? else {
                return Err(cursor.fault("expected a block"));
            };
            blocks.push(block);
            at = block.end / 8;
        }
        let modules = modules_of(bytes, &blocks)?;
        if modules.is_empty() {
            return Err(Fault::new(8 * at, "the file holds no module: it may be cut short"));
        }
        Ok(Self { bytes, stream, blocks, modules })
    }

    pub(crate) fn only_module(&self) -> Checked<&ModuleBlock> {
        let message = || {
            format!(
                "the file holds {} modules, and only one can be opened; `llvm-modextract` parts them",
                self.modules.len()
            )
        };
        self.modules
            .get(1)
            .map_or(Ok(&self.modules[0]), |second| Err(Fault::new(second.base, message())))
    }
}

fn stream_of(bytes: &[u8]) -> Checked<Range<usize>> {
    let mut stream = 0..bytes.len();
    if bytes.starts_with(WRAPPER_MAGIC) {
        let word = |at| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let range = word(WRAPPER_SIZE_OFFSET - 4).zip(word(WRAPPER_SIZE_OFFSET));
        let range = range.map(|(start, size)| start..start.saturating_add(size));
        let is_inside = |range: &Range<usize>| {
            range.start > WRAPPER_SIZE_OFFSET
                && range.start.is_multiple_of(4)
                && range.end <= bytes.len()
        };
        let message = "the wrapper points outside the file, which may be cut short";
        stream = range.filter(is_inside).ok_or_else(|| Fault::new(0, message))?;
    }
    if !bytes[stream.clone()].starts_with(MAGIC) {
        return Err(Fault::new(8 * stream.start, "this is not bitcode"));
    }
    Ok(stream)
}

fn modules_of(bytes: &[u8], blocks: &[Block]) -> Checked<Vec<ModuleBlock>> {
    let (mut modules, mut fields) = (Vec::<ModuleBlock>::new(), Vec::new());
    let (mut identified, mut with_strings) = (None, 0);
    for &block in blocks {
        let mut cursor = BlockInfo::NONE.enter(bytes, block);
        match block.id {
            block::IDENTIFICATION => identified = Some((block.header, release(cursor)?)),
            block::MODULE => {
                // LLVM has named itself since 3.8.
                let (base, release) = identified.take().unwrap_or((block.header, Some(3)));
                modules.push(ModuleBlock { block, base, release, strings: None });
            }
            // A table serves the modules since the last one.
            block::STRINGS => {
                while cursor.next_record(&mut fields)?.is_some_and(|code| code != strings::BLOB) {}
                modules[with_strings..]
                    .iter_mut()
                    .for_each(|one| one.strings = cursor.blob.clone());
                with_strings = modules.len();
            }
            _ => {}
        }
    }
    match identified {
        Some((header, _)) => {
            Err(Fault::new(header, "no module follows: the file may be cut short"))
        }
        None => Ok(modules),
    }
}

/// The release that an identification block names.
fn release(mut cursor: Cursor<'_>) -> Checked<Option<u32>> {
    let (mut release, mut fields) = (None, Vec::new());
    while let Some(code) = cursor.next_record(&mut fields)? {
        match (code, &fields[..]) {
            (identification::PRODUCER, _) => {
                release =
                    release_of(&fields.iter().map(|&c| char::from(c as u8)).collect::<String>());
            }
            (identification::EPOCH, [epoch @ (1..), ..]) => {
                return Err(Fault::unknown(cursor.entry, format_args!("bitcode of epoch {epoch}")));
            }
            _ => {}
        }
    }
    Ok(release)
}

/// LLVM writes `LLVM22.1.0`, and rustc's copy of it adds a suffix. Zig has a writer of its own,
/// and has moved to the next LLVM with each release. Apple's numbers are not LLVM's.
fn release_of(producer: &str) -> Option<u32> {
    let number = |text: &str| text.split('.').next()?.parse::<u32>().ok();
    match producer.strip_prefix("zig 0.") {
        Some(rest) => number(rest).filter(|minor| (12..=17).contains(minor)).map(|minor| minor + 5),
        None => number(producer.strip_prefix("LLVM")?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Identification blocks, as clang 14, rustc 1.95 and zig 0.13 wrote them.
    const CLANG: &str = "3514000005000000620c30244a59be668dfbb4af0b51804c01000000";
    const RUSTC: &str = "351400000e000000620c301c41c70aac600bad200772e00671e00672d006f2500ff3400f\
                         6d10076e900775e00670d006f3400fe1200eec500e42142053000000";
    const ZIG: &str = "350c0000050000001a034c9044013254f4d2ce40605c62665c600a00";
    const MODULE: &str = "210c00000100000000000000";

    fn file(blocks: &[&str]) -> Vec<u8> {
        let digits = blocks.concat();
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
        MAGIC.iter().copied().chain((0..digits.len()).step_by(2).map(byte)).collect()
    }

    #[test]
    fn each_producer_tells_its_release() {
        for (block, release) in [(CLANG, 14), (RUSTC, 22), (ZIG, 18)] {
            let bare = file(&[block, MODULE]);
            let words = [0, 20, bare.len() as u32, 7].map(u32::to_le_bytes);
            let wrapped = [WRAPPER_MAGIC, words.as_flattened(), &bare, &[0; 12]].concat();
            for file in [bare, wrapped] {
                let expected = Bitcode { modules: 1, release: Some(release) };
                assert_eq!(Bitcode::identify(&file), Ok(expected));
            }
        }
        assert_eq!(release_of("APPLE_1_1500.3.9.4_0"), None);
    }

    #[test]
    fn modules_are_counted() {
        let count = |file: Vec<u8>| Bitcode::identify(&file).unwrap().modules();
        assert_eq!(count(file(&[CLANG, MODULE, CLANG, MODULE])), 2);
        assert_eq!(count(file(&[ZIG, MODULE]).repeat(3)), 3);
    }
}
