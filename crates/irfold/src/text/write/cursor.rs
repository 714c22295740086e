//! Copies a stretch of the input, with edits made in the order of the text.

use crate::text::{BlockAddress, Index, Span, Statement, Text, is_name_byte};

/// The column at which LLVM starts a label's comment.
pub(super) const COMMENT_COLUMN: usize = 50;
/// Seldom more than this lies between two names.
const USUAL_GAP: usize = 92;

/// It stops to note each `blockaddress`, and to leave out each of [`Index::perishables`].
pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    /// All before this has been dealt with.
    at: usize,
    block_addresses: &'a [BlockAddress],
    perishables: &'a [Span],
    /// Where the first of either list starts.
    next_stop: usize,
    out: Text,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(index: &'a Index<'a>, at: usize, buffer: Vec<u8>) -> Self {
        Self::appending(index, at, Text { bytes: buffer, crlf: index.has_crlf, ..Text::default() })
    }

    pub(crate) fn appending(index: &'a Index<'a>, at: usize, out: Text) -> Self {
        let (addresses, orders) = (&index.block_addresses, &index.perishables);
        let is_before = |span: &Span| (span.start as usize) < at;
        Self {
            text: index.text,
            at,
            block_addresses: &addresses[addresses.partition_point(|site| is_before(&site.span))..],
            perishables: &orders[orders.partition_point(is_before)..],
            next_stop: 0,
            out,
        }
    }

    /// For a module in which no function changed.
    pub(crate) fn keep_perishables(&mut self) {
        self.perishables = &[];
    }

    /// Whether copying as far as `end` does more than copy.
    pub(crate) fn has_stop_before(&self, end: usize) -> bool {
        let address = self.block_addresses.first().map(|site| &site.span);
        self.perishables.first().into_iter().chain(address).any(|span| span.range().start < end)
    }

    pub(crate) fn finish(mut self, end: usize) -> Text {
        self.copy_to(end);
        self.out
    }

    #[inline]
    fn is_past(&self, span: Span) -> bool {
        self.at > span.start as usize
    }

    #[inline(never)]
    fn copy_to(&mut self, end: usize) {
        if self.next_stop < end {
            self.visit_stops(end);
        }
        self.copy_plainly(end);
    }

    #[inline]
    fn copy_plainly(&mut self, end: usize) {
        if end > self.at {
            self.out.push(&self.text[self.at..end]);
            self.at = end;
        }
    }

    #[cold]
    fn visit_stops(&mut self, end: usize) {
        loop {
            let start = |span: Option<&Span>| span.map_or(usize::MAX, |span| span.start as usize);
            let order = start(self.perishables.first());
            self.next_stop = order.min(start(self.block_addresses.first().map(|site| &site.span)));
            if self.next_stop >= end {
                return;
            }
            if order == self.next_stop {
                if let Some(&order) = self.perishables.split_off_first() {
                    let line = self.surroundings(order);
                    self.copy_plainly(line.start as usize);
                    self.at = line.end as usize;
                }
            } else if let Some(site) = self.block_addresses.split_off_first()
                && !self.is_past(site.span)
            {
                self.copy_plainly(site.span.start as usize);
                self.out.numbered_block(site.function, site.number, &self.text[site.span.range()]);
                self.at = site.span.end as usize;
            }
        }
    }

    #[inline]
    pub(crate) fn replace(&mut self, span: Span, write: impl FnOnce(&mut Text)) {
        self.copy_to(span.start as usize);
        write(&mut self.out);
        self.at = self.at.max(span.end as usize);
    }

    /// Replaces a name, and keeps the new text apart from its neighbours, as in `i32%x`.
    pub(super) fn replace_token(&mut self, span: Span, write: impl FnOnce(&mut Text)) {
        let joins = |byte: Option<&u8>| byte.is_some_and(|&byte| is_name_byte(byte));
        let joins_next = joins(self.text.get(span.end as usize));
        self.replace(span, |out| {
            if joins(out.bytes.last()) {
                out.push(" ");
            }
            write(out);
            if joins_next {
                out.push(" ");
            }
        });
    }

    /// Replaces a `%7`.
    #[inline(always)]
    pub(super) fn renumber(&mut self, span: Span, number: u32) {
        let digits = span.start as usize + 1;
        // Most gaps are short, and copying a fixed length beats a call that must choose how to copy.
        if let gap @ ..=USUAL_GAP = digits.wrapping_sub(self.at)
            && digits <= self.next_stop
            && let Some(ahead) = self
                .text
                .get(self.at..)
                .and_then(<[u8]>::first_chunk::<{ USUAL_GAP + Text::SPARE }>)
        {
            self.out.number_after(ahead, gap, number);
        } else {
            self.copy_to(digits);
            self.out.number(number);
        }
        self.at = span.end as usize;
    }

    /// Replaces the `7` of `7:`, and keeps a comment that LLVM aligned in its column.
    pub(super) fn relabel(&mut self, span: Span, number: u32, is_aligned: bool) {
        self.copy_to(span.start as usize);
        let start = self.out.bytes.len();
        self.out.number(number);
        self.at = span.end as usize;
        let shortfall = span.range().len().saturating_sub(self.out.bytes.len() - start);
        if shortfall > 0 && is_aligned {
            self.copy_to(span.start as usize + COMMENT_COLUMN);
            self.out.bytes.resize(self.out.bytes.len() + shortfall, b' ');
        }
    }

    #[inline]
    pub(super) fn delete(&mut self, statement: &Statement) {
        let mut gone = self.surroundings(statement.span);
        // The empty line that sets a block apart goes with its label.
        if statement.is_label {
            gone.start -= match self.text[self.at.saturating_sub(1)..gone.range().start] {
                [.., b'\n', b'\n'] => 1,
                [.., b'\n', b'\r', b'\n'] => 2,
                _ => 0,
            };
        }
        self.replace(gone, |_| {});
    }

    /// Writes a new line after the statement that ends at `end`, and after any comment on that.
    pub(super) fn add_line(&mut self, end: usize, write: impl FnOnce(&mut Text)) {
        let end = end.max(self.at);
        let rest = &self.text[end..];
        let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let skipped = match rest.get(blanks) {
            Some(b';') => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            _ => 0,
        };
        self.copy_to(end + skipped);
        self.out.new_line();
        write(&mut self.out);
        // The source may go on in the same line, and a label's comment must not swallow that.
        if !matches!(rest.get(skipped.max(blanks)), None | Some(b'\n' | b'\r')) {
            self.out.new_line();
        }
    }

    /// `span` with the white space that would be left over without it: its lines, if it has them
    /// to itself. A comment after it stays.
    #[inline(always)]
    fn surroundings(&self, span: Span) -> Span {
        let is_blank = |byte: &&u8| matches!(byte, b' ' | b'\t');
        let (before, after) = (&self.text[..span.start as usize], &self.text[span.end as usize..]);
        let unwritten = before.get(self.at..).unwrap_or_default();
        let indent = unwritten.iter().rev().take_while(is_blank).count();
        let trailing = after.iter().take_while(is_blank).count();
        let starts_line = matches!(before[..before.len() - indent], [] | [.., b'\n' | b'\r']);
        let end = span.end as usize + trailing;
        match after[trailing..] {
            [b'\r', b'\n', ..] if starts_line => Span::new(before.len() - indent, end + 2),
            [b'\n' | b'\r', ..] if starts_line => Span::new(before.len() - indent, end + 1),
            _ if before.last().is_none_or(u8::is_ascii_whitespace) => Span::new(before.len(), end),
            _ => span,
        }
    }
}
