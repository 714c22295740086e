//! Abbreviations: the layouts that a stream defines for its records.

use smallvec::SmallVec;

use super::{BitWriter, Bits, FIRST_ABBREV, mask};

/// A literal takes no bits, so this bounds how many fields a few bits can stand for.
const MAX_OPERANDS: u64 = 64;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The encodings, as a definition numbers them.
const FIXED: u64 = 1;
const VBR: u64 = 2;
const ARRAY: u64 = 3;
const SIX_BIT: u64 = 4;
const BLOB: u64 = 5;

/// How one field is encoded: as a literal, in a fixed width, in chunks, or as a six-bit character.
/// One form covers the usual case of them all, so that reading or writing it takes no choice: the
/// field is `base` with the lowest `width` bits of the stream flipped, if none of those is `special`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(super) base: u64,
    /// The bits that the usual case may have.
    pub(super) plain: u64,
    /// A chunk's highest bit, which says that another follows, or all those of a character.
    pub(super) special: u32,
    /// The fewest bits that a field takes.
    pub(super) width: u32,
}

impl Operand {
    /// That of each field of a record with no abbreviation.
    pub(super) const VBR6: Self = Self::vbr(6);
    const CHAR6: Self = Self { base: CHAR6[0] as u64, plain: 0, special: 63, width: 6 };

    const fn literal(value: u64) -> Self {
        Self { base: value, plain: 0, special: 0, width: 0 }
    }

    const fn fixed(width: u32) -> Self {
        Self { base: 0, plain: mask(width), special: 0, width }
    }

    const fn vbr(width: u32) -> Self {
        Self { base: 0, plain: mask(width - 1), special: 1 << (width - 1), width }
    }

    #[inline(always)]
    pub(super) fn is_vbr(&self) -> bool {
        self.special.is_power_of_two()
    }

    #[inline(always)]
    pub(super) fn read(&self, bits: &mut Bits<'_>) -> u64 {
        let window = bits.peek();
        if window as u32 & self.special == 0 {
            bits.at += self.width as usize;
            self.base ^ window & self.plain
        } else if self.base == 0 {
            bits.vbr_from(window, self.width)
        } else {
            CHAR6[bits.fixed(6) as usize].into()
        }
    }

    /// Reads the definition of an operand, or else gives the number of an encoding that is not one.
    /// `None` if it is malformed.
    fn read_definition(bits: &mut Bits<'_>) -> Option<Result<Self, u64>> {
        if bits.fixed(1) == 1 {
            return Some(Ok(Self::literal(bits.vbr(8))));
        }
        Some(Ok(match bits.fixed(3) {
            encoding @ (FIXED | VBR) => match (encoding, bits.vbr(5)) {
                (_, 0) => Self::literal(0),
                (FIXED, width @ 1..=32) => Self::fixed(width as u32),
                (VBR, width @ 2..=32) => Self::vbr(width as u32),
                (VBR, 1) => return Some(Err(encoding)),
                _ => return None,
            },
            SIX_BIT => Self::CHAR6,
            encoding @ (ARRAY | BLOB) => return Some(Err(encoding)),
            _ => return None,
        }))
    }

    fn define(&self, out: &mut BitWriter) {
        if self.width == 0 {
            out.fixed(1, 1);
            out.vbr(self.base, 8);
        } else if *self == Self::CHAR6 {
            out.fixed(SIX_BIT << 1, 4);
        } else {
            out.fixed(if self.is_vbr() { VBR } else { FIXED } << 1, 4);
            out.vbr(self.width.into(), 5);
        }
    }
}

/// What follows the single fields of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    /// A length, and so many fields. They take at least a bit each.
    Array(Operand),
    /// A length, and so many bytes from the next word on.
    Blob,
    /// The operands make no layout. Zig defines such abbreviations, and only using one is an error.
    Malformed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Abbrev {
    pub(super) code: Operand,
    pub(super) fields: Box<[Operand]>,
    pub(super) tail: Tail,
}

impl Abbrev {
    /// A record with this code that is one blob.
    pub(crate) fn blob(code: u32) -> Self {
        Self { code: Operand::literal(code.into()), fields: Box::default(), tail: Tail::Blob }
    }

    /// Reads a definition. `None` if there is no telling where it ends.
    pub(super) fn read(bits: &mut Bits<'_>) -> Option<Self> {
        let count = Some(bits.vbr(5)).filter(|count| (1..=MAX_OPERANDS).contains(count))?;
        let operands = (0..count).map(|_| Operand::read_definition(bits));
        let operands = operands.collect::<Option<SmallVec<[_; 16]>>>()?;
        let (single, tail) = match &operands[..] {
            [single @ .., Err(ARRAY), Ok(element)] if element.width > 0 => {
                (single, Tail::Array(*element))
            }
            [single @ .., Err(BLOB)] => (single, Tail::Blob),
            single => (single, Tail::None),
        };
        if let [Ok(code), fields @ ..] = single
            && let Ok(fields) = fields.iter().copied().collect()
        {
            return Some(Self { code: *code, fields, tail });
        }
        Some(Self { tail: Tail::Malformed, ..Self::blob(0) })
    }

    /// The inverse of [`Self::read`].
    pub(super) fn define(&self, out: &mut BitWriter) {
        let (extra, encoding, element) = match self.tail {
            Tail::None | Tail::Malformed => (0, None, None),
            Tail::Array(element) => (2, Some(ARRAY), Some(element)),
            Tail::Blob => (1, Some(BLOB), None),
        };
        out.vbr(1 + self.fields.len() as u64 + extra, 5);
        [self.code].iter().chain(&self.fields).for_each(|operand| operand.define(out));
        encoding.inspect(|encoding| out.fixed(encoding << 1, 4));
        element.inspect(|element| element.define(out));
    }
}

/// An abbreviation that a writer may use.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub(super) id: u64,
    pub(super) fields: Box<[Operand]>,
    pub(super) array: Option<Operand>,
}

/// The abbreviations that a writer may use in some kind of block, by record code.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    by_code: Vec<Vec<Choice>>,
    /// The narrowest ids that reach them all.
    pub(super) width: u32,
}

impl Choices {
    /// More are not tried for one record.
    const MOST: usize = 8;

    pub(crate) const NONE: &Self = &Self { by_code: Vec::new(), width: 2 };

    pub(crate) fn new(abbrevs: &[Abbrev]) -> Self {
        let mut by_code = Vec::<Vec<_>>::new();
        for (id, Abbrev { code, fields, tail }) in (FIRST_ABBREV..).zip(abbrevs) {
            let array = match *tail {
                Tail::None => None,
                Tail::Array(element) => Some(element),
                Tail::Blob | Tail::Malformed => continue,
            };
            if let Operand { base: code @ ..128, width: 0, .. } = *code {
                by_code.resize_with(by_code.len().max(code as usize + 1), Vec::new);
                by_code[code as usize].push(Choice { id, fields: fields.clone(), array });
                by_code[code as usize].truncate(Self::MOST);
            }
        }
        Self { by_code, width: (FIRST_ABBREV + abbrevs.len() as u64 - 1).ilog2() + 1 }
    }

    #[inline(always)]
    pub(super) fn of(&self, code: u32) -> &[Choice] {
        self.by_code.get(code as usize).map_or(&[], Vec::as_slice)
    }
}
