//! Takes the fields of one record in turn.

use crate::bitcode::fault::{Checked, Fault};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fields<'f> {
    pub(crate) rest: &'f [u64],
    /// Where the record starts.
    pub(crate) at: usize,
}

impl<'f> Fields<'f> {
    #[inline(always)]
    pub(crate) fn new(rest: &'f [u64], at: usize) -> Self {
        Self { rest, at }
    }

    #[inline(always)]
    pub(crate) fn optional(&mut self) -> Option<u64> {
        self.rest.split_off_first().copied()
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Checked<u64> {
        self.optional().ok_or_else(|| self.too_few())
    }

    #[inline(always)]
    pub(crate) fn array<const N: usize>(&mut self) -> Checked<[u64; N]> {
        let (first, rest) = self.rest.split_first_chunk().ok_or_else(|| self.too_few())?;
        self.rest = rest;
        Ok(*first)
    }

    pub(crate) fn take(&mut self, count: u64) -> Checked<&'f [u64]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        taken.ok_or_else(|| self.too_few())
    }

    /// The next field, which must fit in 32 bits.
    #[inline(always)]
    pub(crate) fn small(&mut self) -> Checked<u32> {
        self.next()?.try_into().map_err(|_| self.fault("a field has more than 32 bits"))
    }

    /// All the rest, as characters.
    pub(crate) fn text(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.rest).iter().map(|&field| field as u8).collect()
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// A later LLVM may add fields, which would be lost if the record were written anew.
    #[inline(always)]
    pub(crate) fn finish(&self) -> Checked<()> {
        if self.is_empty() { Ok(()) } else { Err(self.unknown("a record with more fields")) }
    }

    #[cold]
    pub(crate) fn fault(self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }

    #[cold]
    pub(crate) fn unknown(self, what: impl std::fmt::Display) -> Fault {
        Fault::unknown(self.at, what)
    }

    #[cold]
    fn too_few(self) -> Fault {
        self.fault("a record has too few fields")
    }
}
