//! Records with fields that are not known yet.
//!
//! A function may need a type, or some other entry of the module's tables, that the file does not
//! have. The entry's number depends on what all earlier functions need, and those are encoded on other
//! threads. So its field is left blank, and filled in when the module is put together.

use crate::bitcode::stream::{BitWriter, Style};

/// The number of an entry in one of the module's tables.
#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Known(u32),
    /// Whichever this one of the [`Wants`](super::wants::Wants) gets.
    Wanted(u32),
}

/// The fields of one record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Draft {
    pub(super) fields: Vec<u64>,
    /// The positions of those that are [`Number::Wanted`], in order.
    wanted: Vec<usize>,
}

impl Draft {
    pub(super) fn of(fields: impl IntoIterator<Item = u64>) -> Self {
        Self { fields: fields.into_iter().collect(), wanted: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.fields.clear();
        self.wanted.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, field: impl Into<u64>) {
        self.fields.push(field.into());
    }

    #[inline(always)]
    pub(super) fn push_number(&mut self, number: Number) {
        let (Number::Known(field) | Number::Wanted(field)) = number;
        if let Number::Wanted(_) = number {
            self.wanted.push(self.fields.len());
        }
        self.push(field);
    }

    /// Sets a field that is not wanted yet, if the record has that field.
    pub(super) fn set_number(&mut self, position: usize, number: Number) {
        let (Number::Known(value) | Number::Wanted(value)) = number;
        let Some(field) = self.fields.get_mut(position) else { return };
        *field = value.into();
        if let Number::Wanted(_) = number {
            self.wanted.insert(self.wanted.partition_point(|&other| other < position), position);
        }
    }

    /// The fields, given the number that each of the wanted entries got.
    pub(super) fn resolve(&self, numbers: &[u32]) -> Vec<u64> {
        let mut fields = self.fields.clone();
        self.wanted.iter().for_each(|&at| fields[at] = numbers[fields[at] as usize].into());
        fields
    }
}

/// The entries of one block.
#[derive(Debug, Default)]
pub(super) struct Emitter {
    pub(super) bits: BitWriter,
    /// Where each blank is, and which wanted entry it is for.
    pub(super) blanks: Vec<(usize, u32)>,
}

impl Emitter {
    pub(super) fn clear(&mut self) {
        self.bits.clear();
        self.blanks.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bits.position() == 0
    }

    /// Writes `draft`, and leaves it empty.
    #[inline(always)]
    pub(super) fn record(&mut self, style: Style<'_>, code: u32, draft: &mut Draft) {
        if draft.wanted.is_empty() {
            self.bits.record(style, code, &draft.fields);
        } else {
            self.record_with_blanks(style.width, code, draft);
        }
        draft.clear();
    }

    pub(super) fn record_of_number(&mut self, style: Style<'_>, code: u32, number: Number) {
        match number {
            Number::Known(field) => self.bits.record(style, code, &[field.into()]),
            Number::Wanted(field) => {
                let draft = Draft { fields: vec![field.into()], wanted: vec![0] };
                self.record_with_blanks(style.width, code, &draft);
            }
        }
    }

    #[cold]
    fn record_with_blanks(&mut self, width: u32, code: u32, draft: &Draft) {
        self.bits.start_record(width, code, draft.fields.len());
        let mut wanted = draft.wanted.iter().peekable();
        for (position, &field) in draft.fields.iter().enumerate() {
            if wanted.next_if_eq(&&position).is_some() {
                self.blanks.push((self.bits.position(), field as u32));
                self.bits.blank();
            } else {
                self.bits.vbr(field, 6);
            }
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        let start = self.bits.position();
        self.blanks.extend(other.blanks.iter().map(|&(at, wanted)| (start + at, wanted)));
        self.bits.append(&other.bits);
    }

    /// Adds a block with `contents`, whose ids have `width` bits, unless that is empty. Those of
    /// this one have `outer` bits.
    pub(super) fn block(&mut self, outer: u32, id: u32, width: u32, contents: &mut Self) {
        if !contents.is_empty() {
            contents.bits.end(width);
            self.bits.header(outer, id, width, contents.bits.position() / 8);
            self.append(contents);
        }
    }

    /// All that has been written, given the number that each of the wanted entries got.
    pub(super) fn resolve(self, numbers: &[u32]) -> Vec<u8> {
        let mut bytes = self.bits.into_bytes();
        for (at, wanted) in self.blanks {
            BitWriter::fill(&mut bytes, at, numbers[wanted as usize]);
        }
        bytes
    }
}
