//! What other threads can find out for the index, which has to read the top level in order.
//!
//! They start from the end of the text, and skim whatever looks like a body or a node, going by
//! the starts of lines. A skim depends only on where it starts. So if the index comes to that same
//! place it takes the result, and if the guess was wrong it never comes there.

use std::num::NonZeroU32;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::lexer::Lexer;
use super::references::{self, BLOCK_ADDRESS};
use super::scan::{self, is};

/// Few enough bytes to stay in the cache from one pass over them to the next.
const STRETCH_BYTES: usize = if cfg!(test) { 1 << 8 } else { 1 << 17 };
/// How far past its stretch a skim may go, so that wrong guesses cost linear time.
const OVERRUN_BYTES: usize = 4 * STRETCH_BYTES;

pub(super) struct Survey<'a> {
    text: &'a [u8],
    stretches: Vec<Stretch>,
    /// How many stretches, from the last, the helpers have taken.
    taken: AtomicUsize,
}

/// What starts in one stretch of the text, in order.
#[derive(Default)]
struct Stretch {
    /// Empty if the index came to the stretch first.
    skims: OnceLock<Vec<Skim>>,
    /// The letters of `blockaddress`. They are sought after the skim, which leaves them in the cache.
    block_addresses: OnceLock<Vec<usize>>,
}

/// A function's body from its `{`, or some numbered nodes in a row.
pub(super) struct Skim {
    start: usize,
    pub(super) end: usize,
    pub(super) saw_star: bool,
    /// The number of each node, and where it starts after its `=`.
    pub(super) nodes: Vec<(u32, NonZeroU32)>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        let stretches = text.chunks(STRETCH_BYTES).map(|_| Stretch::default()).collect();
        Self { text, stretches, taken: AtomicUsize::new(0) }
    }

    /// Works back from the end. It skims each stretch that the index has not come to, and searches
    /// each that nobody has searched.
    pub(super) fn help(&self) {
        while let Some(position) =
            self.stretches.len().checked_sub(self.taken.fetch_add(1, Ordering::Relaxed) + 1)
        {
            self.stretches[position].skims.get_or_init(|| self.skims(position));
            self.search(position);
        }
    }

    /// The skim that starts at `offset`, if a helper has made it. Otherwise the index claims this
    /// stretch, and searches those that it has just passed, while they are still in the cache.
    #[inline]
    pub(super) fn skim_at(&self, offset: usize) -> Option<&Skim> {
        let position = offset / STRETCH_BYTES;
        let skims = self.stretches[position].skims.get_or_init(|| {
            let is_left = |&passed: &usize| self.stretches[passed].block_addresses.get().is_none();
            (0..position).rev().take_while(is_left).for_each(|passed| {
                self.stretches[passed].skims.get_or_init(Vec::new);
                self.search(passed);
            });
            Vec::new()
        });
        skims.binary_search_by_key(&offset, |skim| skim.start).ok().map(|found| &skims[found])
    }

    /// Where each `blockaddress` token starts.
    pub(super) fn block_addresses(&self) -> Vec<usize> {
        let found = (0..self.stretches.len()).flat_map(|position| self.search(position));
        references::token_starts(self.text, 0, found.copied())
    }

    fn search(&self, position: usize) -> &[usize] {
        let start = position * STRETCH_BYTES;
        let search = || references::search(self.text, start..start + STRETCH_BYTES, BLOCK_ADDRESS);
        self.stretches[position].block_addresses.get_or_init(search)
    }

    fn skims(&self, position: usize) -> Vec<Skim> {
        // Offsets count from the stretch, so that not even an error looks at the text before it.
        let base = position * STRETCH_BYTES;
        let text = &self.text[base..self.text.len().min(base + STRETCH_BYTES + OVERRUN_BYTES)];
        let own = &text[..text.len().min(STRETCH_BYTES)];
        let (mut skims, mut at) = (Vec::new(), 0);
        while let Some(start) = next_guess(own, at) {
            let mut lexer = Lexer::new(text, start);
            let mut skim = Skim { start: base + start, end: 0, saw_star: false, nodes: Vec::new() };
            if own[start] == b'{' {
                if lexer.skip_body().is_ok() {
                    (skim.end, skim.saw_star) = (base + lexer.end, lexer.saw_star);
                }
            } else {
                while lexer.at < own.len()
                    && let Some(number) = lexer.common_node_start()
                    && let Some(offset) = NonZeroU32::new((base + lexer.at) as u32)
                    && lexer.skip_inline_node().is_ok()
                {
                    skim.nodes.push((number, offset));
                    (skim.end, skim.saw_star) = (base + lexer.end, lexer.saw_star);
                }
            }
            // A skim that stopped short may have looked far, so no other follows it.
            let is_whole = skim.end == base + lexer.end;
            at = if is_whole && (skim.nodes.is_empty() || !lexer.sees(b"!")) {
                lexer.end
            } else {
                own.len()
            };
            skims.extend((skim.end > 0).then_some(skim));
        }
        skims
    }
}

/// The next `{` that ends a line, or `!7` that starts one.
fn next_guess(text: &[u8], mut at: usize) -> Option<usize> {
    while at < text.len() {
        let breaks = |bytes| is(bytes, b'\n') | is(bytes, b'\r');
        let bodies =
            scan::members(text, at, |bytes| is(bytes, b'{')) & scan::members(text, at + 1, breaks);
        let nodes =
            scan::members(text, at, breaks) & scan::members(text, at + 1, |bytes| is(bytes, b'!'));
        if bodies | nodes == 0 {
            at += 2 * scan::WINDOW;
            continue;
        }
        at += (bodies | nodes).trailing_zeros() as usize;
        match scan::window::<3>(text, at) {
            [b'{', ..] => return Some(at),
            [_, _, b'0'..=b'9'] => return Some(at + 1),
            _ => at += 1,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::read::parser::Pointers;
    use crate::text::read::{Target, module};

    fn outline(text: &str, is_helped: bool) -> String {
        let survey = Survey::new(text.as_bytes());
        if is_helped {
            survey.help();
        }
        match module::read(text.as_bytes(), Target::default(), Pointers::Opaque, &survey) {
            Ok(outline) => {
                let nodes: Vec<_> = (0..100).map(|n| outline.symbols.metadata.get(n)).collect();
                let (typed, definitions) =
                    (outline.may_have_typed_pointers, outline.found.definitions);
                format!("{typed} {definitions:?} {nodes:?} {:?}", survey.block_addresses())
            }
            Err(fault) => format!("{fault:?}"),
        }
    }

    /// On modules with things that only look like bodies and nodes, and on some that are wrong.
    #[test]
    fn help_never_changes_the_outline() {
        let parts = [
            "define void @fN() {\n  ret void ; }\n}\n",
            "define void @fN() {\n  %a = alloca {\ni8* }\n  ret void\n}\n",
            "!N = !{!\"}\"}\n",
            "!N = distinct !DIFile(filename: \"a\")\r\n",
            "!N = !{i8* blockaddress(@f, %1),\n!1}\n",
            "!N  = !{}\n",
            "@gN = global i8 c\"{\n}\n!7 = !{}\n\"\n",
            "/* {\n}\n!8 = !{}\n*/",
            "%tN = type {\ni8 }\n",
            "!0 = !{}\n",
            "!N = !{\n",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut skims = 0;
        for round in 0..300 {
            let choices = parts.len() - round % 3;
            let part = |n: u32| parts[random.usize(..choices)].replace('N', &n.to_string());
            let text: String = (1..60).map(part).collect();
            assert_eq!(outline(&text, true), outline(&text, false), "{text}");
            skims += Survey::new(text.as_bytes()).skims(1).len();
        }
        assert!(skims > 300);
    }
}
