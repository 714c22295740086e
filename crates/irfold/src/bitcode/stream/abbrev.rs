//! Abbreviations: the layouts that a stream defines for its records.

use smallvec::SmallVec;

use super::{BitWriter, Bits, FIRST_ABBREV};

/// A literal takes no bits, so this bounds how many fields a few bits can stand for.
const MAX_OPERANDS: u64 = 64;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How one field is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
}

impl Operand {
    #[inline(always)]
    pub(super) fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Vbr(width) => bits.vbr(width),
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        }
    }

    /// Names are copied and never encoded, so nothing is put in six-bit characters.
    #[inline(always)]
    pub(super) fn holds(self, field: u64) -> bool {
        match self {
            Self::Literal(value) => field == value,
            Self::Fixed(width) => field >> width == 0,
            Self::Vbr(_) => true,
            Self::Char6 => false,
        }
    }

    #[inline(always)]
    pub(super) fn write(self, field: u64, out: &mut BitWriter) {
        match self {
            Self::Fixed(width) => out.fixed(field, width),
            Self::Vbr(width) => out.vbr(field, width),
            Self::Literal(_) | Self::Char6 => {}
        }
    }

    /// The fewest bits that a field takes.
    pub(super) fn least_width(self) -> u32 {
        match self {
            Self::Literal(_) => 0,
            Self::Fixed(width) | Self::Vbr(width) => width,
            Self::Char6 => 6,
        }
    }

    fn define(self, out: &mut BitWriter) {
        let (encoding, argument) = match self {
            Self::Literal(value) => {
                out.fixed(1, 1);
                return out.vbr(value, 8);
            }
            Self::Fixed(width) => (FIXED, Some(width)),
            Self::Vbr(width) => (VBR, Some(width)),
            Self::Char6 => (SIX_BIT, None),
        };
        out.fixed(encoding << 1, 4);
        argument.inspect(|&width| out.vbr(width.into(), 5));
    }
}

/// The encodings, as a definition numbers them.
const FIXED: u64 = 1;
const VBR: u64 = 2;
const ARRAY: u64 = 3;
const SIX_BIT: u64 = 4;
const BLOB: u64 = 5;

/// What follows the single fields of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    /// A length, and so many fields. They take at least a bit each.
    Array(Operand),
    /// A length, and so many bytes from the next word on.
    Blob,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Abbrev {
    pub(super) code: Operand,
    pub(super) fields: SmallVec<[Operand; 8]>,
    pub(super) tail: Tail,
}

impl Abbrev {
    /// A record with this code that is one blob.
    pub(crate) fn blob(code: u32) -> Self {
        Self { code: Operand::Literal(code.into()), fields: SmallVec::new(), tail: Tail::Blob }
    }

    /// Reads a definition. `None` if it is malformed.
    pub(super) fn read(bits: &mut Bits<'_>) -> Option<Self> {
        /// An operand, or else the number of an encoding that is not one.
        fn operand(bits: &mut Bits<'_>) -> Result<Operand, u64> {
            if bits.fixed(1) == 1 {
                return Ok(Operand::Literal(bits.vbr(8)));
            }
            match bits.fixed(3) {
                encoding @ (FIXED | VBR) => match (encoding, bits.vbr(5)) {
                    (_, 0) => Ok(Operand::Literal(0)),
                    (FIXED, width @ 1..=32) => Ok(Operand::Fixed(width as u32)),
                    (VBR, width @ 2..=32) => Ok(Operand::Vbr(width as u32)),
                    _ => Err(encoding),
                },
                SIX_BIT => Ok(Operand::Char6),
                other => Err(other),
            }
        }
        let count = Some(bits.vbr(5)).filter(|count| (1..=MAX_OPERANDS).contains(count))?;
        let code = operand(bits).ok()?;
        let mut fields = SmallVec::new();
        for left in (1..count).rev() {
            let tail = match (operand(bits), left) {
                (Ok(field), _) => {
                    fields.push(field);
                    continue;
                }
                (Err(ARRAY), 2) => {
                    Tail::Array(operand(bits).ok().filter(|element| element.least_width() > 0)?)
                }
                (Err(BLOB), 1) => Tail::Blob,
                _ => return None,
            };
            return Some(Self { code, fields, tail });
        }
        Some(Self { code, fields, tail: Tail::None })
    }

    /// The inverse of [`Self::read`].
    pub(super) fn define(&self, out: &mut BitWriter) {
        let (extra, encoding, element) = match self.tail {
            Tail::None => (0, None, None),
            Tail::Array(element) => (2, Some(ARRAY), Some(element)),
            Tail::Blob => (1, Some(BLOB), None),
        };
        out.vbr(1 + self.fields.len() as u64 + extra, 5);
        [self.code].iter().chain(&self.fields).for_each(|operand| operand.define(out));
        encoding.inspect(|encoding| out.fixed(encoding << 1, 4));
        element.inspect(|element| element.define(out));
    }

    #[inline(always)]
    pub(super) fn holds(&self, fields: &[u64]) -> bool {
        let Some((single, rest)) = fields.split_at_checked(self.fields.len()) else { return false };
        let holds_rest = match self.tail {
            Tail::None => rest.is_empty(),
            Tail::Array(element) => rest.iter().all(|&field| element.holds(field)),
            Tail::Blob => false,
        };
        holds_rest && self.fields.iter().zip(single).all(|(operand, &field)| operand.holds(field))
    }
}

/// The abbreviations that a writer may use in some kind of block, with their ids, by record code.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    by_code: Vec<Vec<(u64, Abbrev)>>,
    /// The narrowest ids that reach them all.
    pub(super) width: u32,
}

impl Choices {
    /// More are not tried for one record.
    const MOST: usize = 8;

    pub(crate) const NONE: &Self = &Self { by_code: Vec::new(), width: 2 };

    pub(crate) fn new(abbrevs: &[Abbrev]) -> Self {
        let mut by_code = Vec::<Vec<_>>::new();
        for (id, abbrev) in (FIRST_ABBREV..).zip(abbrevs) {
            if let Operand::Literal(code @ ..128) = abbrev.code {
                by_code.resize_with(by_code.len().max(code as usize + 1), Vec::new);
                by_code[code as usize].push((id, abbrev.clone()));
                by_code[code as usize].truncate(Self::MOST);
            }
        }
        Self { by_code, width: (FIRST_ABBREV + abbrevs.len() as u64 - 1).ilog2() + 1 }
    }

    #[inline(always)]
    pub(super) fn of(&self, code: u32) -> &[(u64, Abbrev)] {
        self.by_code.get(code as usize).map_or(&[], Vec::as_slice)
    }
}
