//! The label that starts a block, and the comment in which LLVM lists the block's predecessors.

use super::body::Body;
use super::lexer::Parsed;
use super::names::Ident;
use super::scan::{self, is};
use crate::text::{Span, Statement};

impl Body<'_, '_> {
    /// Starts a block, and passes its label if it has one.
    #[inline(never)]
    pub(super) fn block_header(&mut self) -> Parsed<()> {
        let start = self.at;
        let bytes = scan::window(self.text, start);
        let colon = match scan::tiny_decimal(bytes) {
            Some((number, length)) if bytes[length] == b':' => {
                self.define_block(Some((Ident::Number(number), start + length)))?;
                start + length
            }
            _ if let Some(colon) = self.define_named_block()? => colon,
            _ => return Ok(()),
        };
        let rest = scan::find(self.text, colon + 1, |bytes| !(is(bytes, b' ') | is(bytes, b'\t')));
        let rest = rest.unwrap_or(self.text.len());
        let comment_end = self.label_comment(rest);
        let (spans, span) =
            (&mut self.state.spans, Span::new(start, comment_end.unwrap_or(colon + 1)));
        let block = &mut spans.blocks[self.block];
        (block.label, block.has_comment) = (span, comment_end.is_some());
        spans.statements.push(Statement { span, is_label: true });
        self.finish_line(comment_end.unwrap_or(rest));
        self.end = colon + 1;
        Ok(())
    }

    /// Starts a block, and gives the offset of its label's `:` if it has one.
    #[inline(never)]
    fn define_named_block(&mut self) -> Parsed<Option<usize>> {
        let label = Ident::common_at(self.text, self.at).filter(|&(_, end)| self.byte(end) == b':');
        let label = label.or_else(|| self.label());
        self.define_block(label).map(|()| label.map(|(_, colon)| colon))
    }

    /// The end of the comment at `offset`, if it is one that LLVM writes after a label. Notes the
    /// numbered blocks that it lists: a name never changes.
    #[inline(always)]
    fn label_comment(&mut self, offset: usize) -> Option<usize> {
        const LIST: &[u8; 10] = b"; preds = ";
        let (text, mut at) = (self.text, offset + LIST.len());
        if scan::ahead(text, offset)? != LIST {
            return text[offset..]
                .starts_with(b"; No predecessors!")
                .then(|| self.line_end(offset));
        }
        while self.byte(at) == b'%' {
            if let Some((number, length)) = scan::tiny_decimal(scan::window(text, at + 1)) {
                self.mention_in_comment(number, Span::new(at, at + 1 + length));
                at += 1 + length;
            } else if let Some(end) = self.other_predecessor(at) {
                at = end;
            }
            match scan::window(text, at) {
                [b',', b' '] => at += 2,
                [b'\n', _] => return Some(at),
                _ => break,
            }
        }
        Some(self.line_end(at))
    }

    /// The end of the name, or the number of many digits, whose `%` is at `start` in a comment.
    #[inline(never)]
    fn other_predecessor(&mut self, start: usize) -> Option<usize> {
        let first = self.byte(start + 1);
        if first.is_ascii_digit() {
            let (Ident::Number(number), end) = self.ident_at(start + 1)? else { return None };
            self.mention_in_comment(number, Span::new(start, end));
            return Some(end);
        }
        let (from, last) = if first == b'"' { (start + 2, b'"') } else { (start + 1, b',') };
        let stops = |bytes| is(bytes, last) | is(bytes, b'\n') | is(bytes, b'\r');
        scan::find(self.text, from, stops).map(|stop| stop + usize::from(self.byte(stop) == b'"'))
    }
}
