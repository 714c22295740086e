//! Names, and tables keyed by them.

use std::borrow::Cow;

use hashbrown::HashMap;

/// What follows a sigil such as `%` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ident<'a> {
    Number(u32),
    Bare(&'a [u8]),
    /// What lies between the quotes, escapes and all.
    Quoted(&'a [u8]),
}

impl<'a> Ident<'a> {
    /// The name without escapes, or the number in decimal.
    pub(super) fn bytes(self) -> Cow<'a, [u8]> {
        match self {
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Bare(name) => name.into(),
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
    named: HashMap<Cow<'a, [u8]>, V>,
}

impl<'a, V: Copy> NameMap<'a, V> {
    /// A table for the names in so many bytes of text.
    pub(super) fn new(text_length: usize) -> Self {
        Self { numbered: NumberMap::new(text_length), named: HashMap::new() }
    }

    /// Makes this what [`Self::new`] would return, and keeps its memory.
    pub(super) fn reset(&mut self, text_length: usize) {
        self.numbered.dense.clear();
        self.numbered.sparse = HashMap::new();
        self.numbered.dense_limit = text_length / 8;
        // Clearing costs the whole capacity, which small functions must not pay for a huge one.
        if self.named.capacity() > text_length.max(1 << 12) {
            self.named = HashMap::new();
        }
        self.named.clear();
    }

    #[inline(always)]
    pub(super) fn get(&self, ident: Ident<'_>) -> Option<V> {
        match ident {
            Ident::Number(number) => self.numbered.get(number),
            Ident::Bare(name) => self.get_named(name),
            Ident::Quoted(raw) => self.get_named(&unescape(raw)),
        }
    }

    #[inline(never)]
    fn get_named(&self, name: &[u8]) -> Option<V> {
        self.named.get(name).copied()
    }

    /// Gives back the value that `ident` had.
    #[inline(always)]
    pub(super) fn insert(&mut self, ident: Ident<'a>, value: V) -> Option<V> {
        match ident {
            Ident::Number(number) => self.numbered.insert(number, value),
            _ => self.named.insert(ident.bytes(), value),
        }
    }
}
