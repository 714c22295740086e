//! Reads the outermost blocks of a bitcode file: how many modules it holds, and what wrote it.
//! LLVM's *Bitcode File Format* describes the bitstream.

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// Starts Darwin's wrapper, whose third and fourth words are the bitstream's offset and size.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

const MODULE_BLOCK: u32 = 8;
const IDENTIFICATION_BLOCK: u32 = 13;
/// The code of the record that names the producer, in the identification block.
const PRODUCER_RECORD: u32 = 1;

/// The abbreviation ids that every block has.
const ENTER_SUBBLOCK: u32 = 1;
const DEFINE_ABBREV: u32 = 2;
const UNABBREV_RECORD: u32 = 3;
const FIRST_DEFINED_ABBREV: u32 = 4;

const CHAR6_ALPHABET: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The bare format, and Darwin's wrapper around it.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

#[derive(Debug, Default, PartialEq)]
pub struct Header {
    pub modules: usize,
    /// The major release of LLVM whose bitcode this is, if its producer is one that tells.
    pub release: Option<u32>,
}

impl Header {
    /// What `file` says before it ends or stops making sense. Damage is for `llvm-dis` to report.
    pub fn of(file: &[u8]) -> Self {
        let (mut header, mut rest) = (Self::default(), unwrapped(file).unwrap_or(file));
        // Files that were joined with `cat` repeat the magic number.
        while let Some((block, after)) = Block::split(rest.strip_prefix(MAGIC).unwrap_or(rest)) {
            match block.id {
                MODULE_BLOCK => header.modules += 1,
                IDENTIFICATION_BLOCK => header.release = block.producer().and_then(release_of),
                _ => {}
            }
            rest = after;
        }
        header
    }
}

/// The bitstream in a wrapper.
fn unwrapped(file: &[u8]) -> Option<&[u8]> {
    let mut words = Bits::new(file.strip_prefix(WRAPPER_MAGIC)?);
    let (_version, offset, size) = (words.fixed(32)?, words.fixed(32)?, words.fixed(32)?);
    file.get(offset as usize..)?.get(..size as usize)
}

/// LLVM writes `LLVM22.1.0`, and rustc's copy of it adds a suffix. Zig has a writer of its own,
/// and has moved to the next LLVM with each release. Apple's numbers are not LLVM's.
fn release_of(producer: String) -> Option<u32> {
    let number = |text: &str| text.split('.').next()?.parse::<u32>().ok();
    match producer.strip_prefix("zig 0.") {
        Some(rest) => number(rest).filter(|minor| (12..=17).contains(minor)).map(|minor| minor + 5),
        None => number(producer.strip_prefix("LLVM")?),
    }
}

/// A block at the top level.
struct Block<'a> {
    id: u32,
    abbrev_width: u32,
    contents: &'a [u8],
}

impl<'a> Block<'a> {
    /// The block that `stream` starts with, and what follows it.
    fn split(stream: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let mut bits = Bits::new(stream);
        bits.fixed(2).filter(|&abbrev| abbrev == ENTER_SUBBLOCK)?;
        let (id, abbrev_width) = (bits.vbr(8)?, bits.vbr(4)?);
        bits.at = bits.at.next_multiple_of(32);
        let length = (bits.fixed(32)? as usize).checked_mul(4)?;
        let (contents, rest) = stream[bits.at / 8..].split_at_checked(length)?;
        Some((Self { id, abbrev_width, contents }, rest))
    }

    /// The string that is the first record of an identification block.
    fn producer(&self) -> Option<String> {
        let (mut bits, mut defined) = (Bits::new(self.contents), Vec::new());
        let character = loop {
            match bits.fixed(self.abbrev_width)? {
                DEFINE_ABBREV => defined.push(bits.abbreviation()?),
                UNABBREV_RECORD if bits.vbr(6)? == PRODUCER_RECORD => break Operand::Vbr(6),
                id => match defined.get(id.checked_sub(FIRST_DEFINED_ABBREV)? as usize)?[..] {
                    [Operand::Literal(PRODUCER_RECORD), Operand::Array, element] => break element,
                    _ => return None,
                },
            }
        };
        (0..bits.vbr(6)?).map(|_| bits.character(character)).collect()
    }
}

/// How an abbreviation encodes one field of a record.
#[derive(Clone, Copy)]
enum Operand {
    Literal(u32),
    Fixed(u32),
    Vbr(u32),
    /// A length, and then so many of the next operand.
    Array,
    Char6,
}

/// Reads numbers from a bitstream, lowest bit first.
struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Bits<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    fn fixed(&mut self, width: u32) -> Option<u32> {
        (1..=u32::BITS).contains(&width).then_some(())?;
        (0..width).try_fold(0, |number, place| {
            let bit = self.bytes.get(self.at / 8)? >> (self.at % 8) & 1;
            self.at += 1;
            Some(number | u32::from(bit) << place)
        })
    }

    /// A number in chunks of `width` bits, of which the highest says that another follows.
    fn vbr(&mut self, width: u32) -> Option<u32> {
        let mut number = 0;
        for place in (0..u32::BITS).step_by(width.max(2) as usize - 1) {
            number |= self.fixed(width.checked_sub(1)?)? << place;
            if self.fixed(1)? == 0 {
                return Some(number);
            }
        }
        None
    }

    fn abbreviation(&mut self) -> Option<Vec<Operand>> {
        (0..self.vbr(5)?).map(|_| self.operand()).collect()
    }

    fn operand(&mut self) -> Option<Operand> {
        if self.fixed(1)? == 1 {
            return self.vbr(8).map(Operand::Literal);
        }
        match self.fixed(3)? {
            1 => self.vbr(5).map(Operand::Fixed),
            2 => self.vbr(5).map(Operand::Vbr),
            3 => Some(Operand::Array),
            4 => Some(Operand::Char6),
            _ => None,
        }
    }

    fn character(&mut self, encoding: Operand) -> Option<char> {
        match encoding {
            Operand::Fixed(width) => char::from_u32(self.fixed(width)?),
            Operand::Vbr(width) => char::from_u32(self.vbr(width)?),
            Operand::Char6 => Some(CHAR6_ALPHABET[self.fixed(6)? as usize].into()),
            Operand::Literal(_) | Operand::Array => None,
        }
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
                assert_eq!(Header::of(&file), Header { modules: 1, release: Some(release) });
            }
        }
        assert_eq!(release_of("APPLE_1_1500.3.9.4_0".into()), None);
    }

    #[test]
    fn modules_are_counted() {
        assert_eq!(Header::of(&file(&[CLANG, MODULE, CLANG, MODULE])).modules, 2);
        assert_eq!(Header::of(&file(&[ZIG, MODULE]).repeat(3)).modules, 3);
    }

    #[test]
    fn a_damaged_file_has_no_more_modules_than_it_had() {
        for whole in [CLANG, RUSTC, ZIG].map(|block| file(&[block, MODULE])) {
            for bit in 0..8 * whole.len() {
                assert_eq!(Header::of(&whole[..bit / 8]).modules, 0);
                let mut flipped = whole.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                assert!(Header::of(&flipped).modules <= 1);
            }
        }
    }
}
