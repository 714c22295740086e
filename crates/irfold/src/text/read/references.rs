//! Finding `blockaddress` and `uselistorder`, which an edit to one function can make stale anywhere
//! in the module. They are rare, so a plain search finds them faster than the grammar could: of the
//! whole text for the first, and of those bodies that might end in one for the second.

use std::ops::Range;

use hashbrown::HashMap;
use memchr::memmem;

use super::BlockAddress;
use super::lexer::{Lexer, Parsed, is_word_byte};
use super::names::Ident;
use super::parser::Parser;
use crate::ir::GlobalId;
use crate::text::Span;

pub(super) const BLOCK_ADDRESS: &str = "blockaddress";

/// The offsets in `range` at which the letters of `word` start.
pub(super) fn search(text: &[u8], range: Range<usize>, word: &str) -> Vec<usize> {
    let searched = &text[range.start..text.len().min(range.end + word.len() - 1)];
    memmem::find_iter(searched, word).map(|offset| range.start + offset).collect()
}

/// Those of `offsets` at which a token starts, outside names, strings and comments. The text is
/// lexed from `from`, which must itself be outside them.
pub(super) fn token_starts(
    text: &[u8],
    from: usize,
    offsets: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    let mut lexer = Lexer::new(text, from);
    let continues_name = |byte| is_word_byte(byte) || b"-.$%@!".contains(&byte);
    offsets
        .into_iter()
        .filter(|&offset| offset == 0 || !continues_name(text[offset - 1]))
        .map_while(|offset| Some(lexer.skip_to(offset).ok()?.then_some(offset)))
        .flatten()
        .collect()
}

/// Where a `uselistorder` starts in `body`, which runs from `{` to `}`.
pub(super) fn use_list_orders_in(text: &[u8], body: Range<usize>) -> Vec<usize> {
    // They come last, and end in a brace. Only a comment could hide that.
    let inside = text[body.start..body.end - 1].trim_ascii_end();
    let last_line = &inside[memchr::memrchr(b'\n', inside).unwrap_or(0)..];
    if inside.last().is_some_and(|&last| is_word_byte(last))
        && memchr::memchr(b';', last_line).is_none()
    {
        return Vec::new();
    }
    token_starts(text, body.start, search(text, body.clone(), "uselistorder"))
}

/// For each function, the blocks whose address is taken.
pub(super) type AddressedBlocks<'a> = HashMap<GlobalId, Vec<Ident<'a>>>;

/// Reads those at `offsets`, and gives the numbered ones apart. One that is malformed is left out:
/// it is reported where it is parsed.
pub(super) fn block_addresses<'a>(
    parser: &mut Parser<'a, '_>,
    offsets: &[usize],
) -> (Vec<BlockAddress>, AddressedBlocks<'a>) {
    let (mut numbered, mut all) = (Vec::new(), AddressedBlocks::new());
    for &offset in offsets {
        if let Ok((function, block, span)) = parser.elsewhere(offset, Parser::addressed_block) {
            all.entry(function).or_default().push(block);
            if let Ident::Number(number) = block {
                numbered.push(BlockAddress { function, number, span });
            }
        }
    }
    (numbered, all)
}

/// Reads those at `offsets`.
pub(super) fn use_list_orders(parser: &mut Parser<'_, '_>, offsets: &[usize]) -> Vec<Span> {
    let mut spans = Vec::new();
    // Each search starts past the last one, so that malformed text is not skimmed again and again.
    let mut reached = 0;
    for &offset in offsets {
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

impl<'a> Parser<'a, '_> {
    fn addressed_block(&mut self) -> Parsed<(GlobalId, Ident<'a>, Span)> {
        self.expect_word(BLOCK_ADDRESS)?;
        self.expect(b'(')?;
        let function = self.global()?;
        self.expect(b',')?;
        let start = self.at;
        Ok((function, self.ident_with(b'%', "a block")?, Span::new(start, self.end)))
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
