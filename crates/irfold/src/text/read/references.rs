//! Finding `blockaddress` and `uselistorder`, which an edit to one function can make stale anywhere
//! in the module. They are rare, so a plain search finds them faster than the grammar could.

use memchr::memmem;

use super::BlockAddress;
use super::lexer::{Lexer, Parsed, is_word_byte};
use super::names::Ident;
use super::parser::Parser;
use crate::text::Span;

/// The offsets at which each keyword stands.
pub(super) struct Keywords {
    block_addresses: Vec<usize>,
    use_list_orders: Vec<usize>,
}

/// The bytes to search at a time: few enough that the second search finds them in the cache.
const CHUNK: usize = 1 << 16;

impl Keywords {
    pub(super) fn find(text: &[u8]) -> Self {
        let mut searches =
            ["blockaddress", "uselistorder"].map(|word| (memmem::Finder::new(word), Vec::new()));
        for start in (0..text.len()).step_by(CHUNK) {
            for (finder, found) in &mut searches {
                let end = text.len().min(start + CHUNK + finder.needle().len() - 1);
                found.extend(finder.find_iter(&text[start..end]).map(|offset| start + offset));
            }
        }
        let [block_addresses, use_list_orders] =
            searches.map(|(_, found)| token_starts(text, found));
        Self { block_addresses, use_list_orders }
    }
}

/// Those of `offsets` at which a token starts, outside names, strings and comments.
fn token_starts(text: &[u8], offsets: Vec<usize>) -> Vec<usize> {
    let mut lexer = Lexer::new(text, 0);
    let continues_name = |byte| is_word_byte(byte) || b"-.$%@!".contains(&byte);
    offsets
        .into_iter()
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
