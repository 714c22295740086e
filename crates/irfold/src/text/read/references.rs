//! Finding `blockaddress` and `uselistorder`, which an edit to one function can make stale anywhere
//! in the module. They are rare, so a plain search finds them faster than the grammar could.

use std::ops::Range;

use memchr::memmem;

use super::BlockAddress;
use super::lexer::{Lexer, Parsed, is_word_byte};
use super::names::Ident;
use super::parser::Parser;
use crate::text::Span;

/// The offsets at which each keyword stands.
#[derive(Debug)]
pub(super) struct Keywords {
    block_addresses: Vec<usize>,
    use_list_orders: Vec<usize>,
}

impl Keywords {
    /// Wherever the letters of one start in `range`.
    pub(super) fn find(text: &[u8], range: Range<usize>) -> Self {
        let find = |word: &str| {
            let searched = &text[range.start..text.len().min(range.end + word.len() - 1)];
            memmem::find_iter(searched, word).map(|offset| range.start + offset).collect()
        };
        Self { block_addresses: find("blockaddress"), use_list_orders: find("uselistorder") }
    }

    /// Those that are tokens, of all that were found in the `parts` of the text.
    pub(super) fn join<'k>(text: &[u8], parts: impl Iterator<Item = &'k Self> + Clone) -> Self {
        let tokens =
            |list: fn(&Self) -> &[usize]| token_starts(text, parts.clone().flat_map(list).copied());
        Self {
            block_addresses: tokens(|part| &part.block_addresses),
            use_list_orders: tokens(|part| &part.use_list_orders),
        }
    }
}

/// Those of `offsets` at which a token starts, outside names, strings and comments.
fn token_starts(text: &[u8], offsets: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut lexer = Lexer::new(text, 0);
    let continues_name = |byte| is_word_byte(byte) || b"-.$%@!".contains(&byte);
    offsets
        .filter(|&offset| offset == 0 || !continues_name(text[offset - 1]))
        .map_while(|offset| Some(lexer.skip_to(offset).ok()?.then_some(offset)))
        .flatten()
        .collect()
}

/// One that is malformed is left out: it is reported where it is parsed.
pub(super) fn block_addresses(
    parser: &mut Parser<'_, '_>,
    keywords: &Keywords,
) -> Vec<BlockAddress> {
    let read = |&offset| parser.elsewhere(offset, Parser::numbered_block_address).ok()?;
    keywords.block_addresses.iter().filter_map(read).collect()
}

pub(super) fn use_list_orders(parser: &mut Parser<'_, '_>, keywords: &Keywords) -> Vec<Span> {
    let mut spans = Vec::new();
    // Each search starts past the last one, so that malformed text is not skimmed again and again.
    let mut reached = 0;
    for &offset in &keywords.use_list_orders {
        if offset >= reached {
            parser.lexer = Lexer::new(parser.text, offset);
            match parser.use_list_order() {
                Ok(true) => spans.push(Span::new(offset, parser.end)),
                Ok(false) => {}
                Err(_) => break,
            }
            reached = parser.end;
        }
    }
    spans
}

impl Parser<'_, '_> {
    fn numbered_block_address(&mut self) -> Parsed<Option<BlockAddress>> {
        self.expect_word("blockaddress")?;
        self.expect(b'(')?;
        let function = self.global()?;
        self.expect(b',')?;
        let start = self.at;
        let Ident::Number(number) = self.ident_with(b'%', "a block")? else { return Ok(None) };
        Ok(Some(BlockAddress { function, number, span: Span::new(start, self.end) }))
    }

    /// Passes a `uselistorder` or `uselistorder_bb` directive, if one comes next.
    pub(super) fn use_list_order(&mut self) -> Parsed<bool> {
        if self.peek() != b'u' || self.label().is_some() {
            return Ok(false);
        } else if self.eat_word("uselistorder_bb") {
            self.ident_with(b'@', "a function")?;
            self.expect(b',')?;
        } else if self.eat_word("uselistorder") {
            self.value_type()?;
        } else {
            return Ok(false);
        }
        self.skip_value()?;
        self.expect(b',')?;
        if self.peek() != b'{' {
            return Err(self.expected("`{`"));
        }
        self.skip_group().map(|()| true)
    }
}
