//! Names, and tables keyed by them.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::scan::{self, WINDOW, in_name, is};

/// What follows a sigil such as `%` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ident<'a> {
    Number(u32),
    /// A name without escapes that is shorter than a window, padded with zeros. It hashes and compares in a few steps.
    Short([u64; 2]),
    /// Any longer name without escapes.
    Long(&'a [u8]),
    /// What lies between the quotes, escapes and all.
    Quoted(&'a [u8]),
}

impl<'a> Ident<'a> {
    /// The unquoted name that starts `text`, whose first bytes are `window`, and its length.
    #[inline(always)]
    pub(super) fn unquoted(text: &'a [u8], window: [u8; WINDOW]) -> Option<(Self, usize)> {
        match scan::leading(window, in_name) {
            0 => None,
            length @ ..WINDOW => Some((Self::Short(scan::packed(window, length)), length)),
            _ => {
                let length = scan::run_end(text, WINDOW, in_name);
                Some((Self::Long(text.get(..length)?), length))
            }
        }
    }

    /// The name or number at `offset` and its end, unless it has an escape or is otherwise odd.
    #[inline(always)]
    pub(super) fn common_at(text: &'a [u8], offset: usize) -> Option<(Self, usize)> {
        let window = *scan::ahead(text, offset)?;
        match window[0] {
            b'0'..=b'9' => scan::short_decimal(*window.first_chunk()?)
                .map(|(number, length)| (Self::Number(number), offset + length)),
            b'"' => Self::plainly_quoted(text, offset + 1),
            _ => Self::unquoted(&text[offset..], window)
                .map(|(name, length)| (name, offset + length)),
        }
    }

    #[inline(never)]
    fn plainly_quoted(text: &'a [u8], start: usize) -> Option<(Self, usize)> {
        let stops = |bytes| is(bytes, b'"') | is(bytes, b'\\') | is(bytes, 0);
        let end = scan::find(text, start, stops).filter(|&end| text.get(end) == Some(&b'"'))?;
        let name = match end - start {
            0 => return None,
            length @ ..WINDOW => Self::Short(scan::packed(scan::window(text, start), length)),
            _ => Self::Long(&text[start..end]),
        };
        Some((name, end + 1))
    }

    /// The name without escapes, or the number in decimal.
    pub(super) fn bytes(self) -> Cow<'a, [u8]> {
        match self {
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Short(words) => words
                .iter()
                .flat_map(|word| word.to_le_bytes())
                .take_while(|&byte| byte != 0)
                .collect(),
            Self::Long(name) => name.into(),
            Self::Quoted(raw) => unescape(raw),
        }
    }

    #[inline]
    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// `""` names nothing: what it defines takes the next number.
    #[inline]
    pub(super) fn is_empty(self) -> bool {
        matches!(self, Self::Quoted([]))
    }
}

/// Reads `\\` and `\XX`. Any other backslash stands for itself.
pub(in crate::text) fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', raw).is_none() {
        return raw.into();
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let byte;
        (byte, rest) = match rest {
            [] => return bytes.into(),
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', high, low, rest @ ..]
                if let Some((high, low)) = digit(high).zip(digit(low)) =>
            {
                ((high << 4 | low) as u8, rest)
            }
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
    }
}

/// A table keyed by numbers that are mostly consecutive.
#[derive(Debug)]
pub(super) struct NumberMap<V> {
    dense: Vec<Option<V>>,
    sparse: HashMap<u32, V>,
    /// Numbers from here up are sparse, so that one large number cannot cost much memory.
    dense_limit: usize,
}

impl<V: Copy> NumberMap<V> {
    /// A table for the numbers in so many bytes of text.
    pub(super) fn new(text_length: usize) -> Self {
        Self { dense: Vec::new(), sparse: HashMap::new(), dense_limit: text_length / 8 }
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> Option<V> {
        match self.dense.get(number as usize) {
            Some(entry) => *entry,
            None => self.get_sparse(number),
        }
    }

    #[inline(never)]
    fn get_sparse(&self, number: u32) -> Option<V> {
        self.sparse.get(&number).copied()
    }

    /// A number below which none is missing.
    pub(super) fn first_gap(&self) -> u32 {
        self.dense.iter().take_while(|entry| entry.is_some()).count() as u32
    }

    pub(super) fn highest(&self) -> Option<u32> {
        let dense = || self.dense.iter().rposition(Option::is_some).map(|number| number as u32);
        self.sparse.keys().copied().max().or_else(dense)
    }

    /// Gives back the value that `number` had.
    #[inline(always)]
    pub(super) fn insert(&mut self, number: u32, value: V) -> Option<V> {
        match self.dense.get_mut(number as usize) {
            Some(entry) => entry.replace(value),
            None => self.insert_beyond(number, value),
        }
    }

    #[inline(never)]
    fn insert_beyond(&mut self, number: u32, value: V) -> Option<V> {
        const AHEAD: usize = 256;
        let at = number as usize;
        if at >= self.dense_limit {
            return self.sparse.insert(number, value);
        }
        self.dense.resize(self.dense_limit.min(at + AHEAD), None);
        self.dense[at].replace(value)
    }
}

/// A table keyed by names and numbers.
#[derive(Debug)]
pub(super) struct NameMap<'a, V> {
    numbered: NumberMap<V>,
    short: HashMap<(u64, u64), V>,
    long: HashMap<Cow<'a, [u8]>, V>,
}

impl<'a, V: Copy> NameMap<'a, V> {
    /// A table for the names in so many bytes of text.
    pub(super) fn new(text_length: usize) -> Self {
        Self { numbered: NumberMap::new(text_length), short: HashMap::new(), long: HashMap::new() }
    }

    /// Makes this what [`Self::new`] would return, and keeps its memory.
    pub(super) fn reset(&mut self, text_length: usize) {
        self.numbered.dense.clear();
        self.numbered.sparse = HashMap::new();
        self.numbered.dense_limit = text_length / 8;
        // Clearing costs the whole capacity, which small functions must not pay for a huge one.
        if self.short.capacity() + self.long.capacity() > text_length.max(1 << 12) {
            (self.short, self.long) = Default::default();
        }
        self.short.clear();
        self.long.clear();
    }

    #[inline(always)]
    pub(super) fn get(&self, ident: Ident<'_>) -> Option<V> {
        match ident {
            Ident::Number(number) => self.numbered.get(number),
            Ident::Short([low, high]) => self.get_short(low, high),
            Ident::Long(name) => self.get_long(name),
            Ident::Quoted(raw) => self.get_quoted(raw),
        }
    }

    /// As [`Self::get`], but may miss a number that follows a wide gap.
    #[inline(always)]
    pub(super) fn get_dense(&self, number: u32) -> Option<V> {
        *self.numbered.dense.get(number as usize)?
    }

    #[inline(always)]
    fn get_short(&self, low: u64, high: u64) -> Option<V> {
        self.short.get(&(low, high)).copied()
    }

    #[inline(never)]
    fn get_long(&self, name: &[u8]) -> Option<V> {
        self.long.get(name).copied()
    }

    #[inline(never)]
    fn get_quoted(&self, raw: &[u8]) -> Option<V> {
        let name = unescape(raw);
        short_key(&name)
            .map_or_else(|| self.get_long(&name), |(low, high)| self.get_short(low, high))
    }

    /// Gives back the value that `ident` had.
    #[inline(always)]
    pub(super) fn insert(&mut self, ident: Ident<'a>, value: V) -> Option<V> {
        match ident {
            Ident::Number(number) => self.numbered.insert(number, value),
            Ident::Short([low, high]) => self.insert_short(low, high, value),
            Ident::Long(name) => self.insert_any(name.into(), value),
            Ident::Quoted(raw) => self.insert_any(unescape(raw), value),
        }
    }

    #[inline(always)]
    fn insert_short(&mut self, low: u64, high: u64, value: V) -> Option<V> {
        self.short.insert((low, high), value)
    }

    #[inline(never)]
    fn insert_any(&mut self, name: Cow<'a, [u8]>, value: V) -> Option<V> {
        match short_key(&name) {
            Some((low, high)) => self.insert_short(low, high, value),
            None => self.long.insert(name, value),
        }
    }
}

/// What [`Ident::Short`] would hold of `name`, if that tells it from all others.
fn short_key(name: &[u8]) -> Option<(u64, u64)> {
    (name.len() < WINDOW && !name.contains(&0))
        .then(|| scan::packed(scan::window(name, 0), name.len()).into())
}
