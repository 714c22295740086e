//! A cache of the results of functions on facts.

use super::table::FactId;
use crate::ir::Id;

/// Enough for the questions that recur in a module, and small enough to stay in the processor's
/// cache.
const MOST_PAIRS: usize = 1 << 12;
/// A tiny module should not pay for more.
const FIRST_PAIRS: usize = 1 << 5;

/// A function, as a word, and its arguments.
#[derive(Clone, Copy)]
pub(super) struct Key(pub(super) u64, pub(super) [FactId; 3]);

/// Each key has a pair of slots, from which it pushes out the older entry. A slot is three words:
/// the function, two arguments, and the third with the result.
#[derive(Debug, Default)]
pub(super) struct Memo {
    pairs: Vec<[[u64; 3]; 2]>,
    insertions: usize,
}

impl Key {
    #[inline(always)]
    fn words(self) -> [u64; 3] {
        let [a, b, c] = self.1.map(|id| u64::from(id.number().get()));
        [self.0, a << 32 | b, c]
    }

    #[inline(always)]
    fn pair(self, count: usize) -> usize {
        const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
        let [function, first, last] = self.words();
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(MIX);
        let hash = mix(mix(function.wrapping_mul(MIX), first), last);
        (hash >> (u64::BITS - MOST_PAIRS.ilog2())) as usize & count.wrapping_sub(1)
    }
}

impl Memo {
    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<FactId> {
        let wanted = key.words();
        let &[.., last] = self.pairs.get(key.pair(self.pairs.len()))?.iter().find(
            |&&[function, first, last]| {
                (function ^ wanted[0]) | (first ^ wanted[1]) | (last >> 32 ^ wanted[2]) == 0
            },
        )?;
        Some(FactId::new(last as u32 as usize))
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, key: Key, result: FactId) {
        let count = if self.insertions < FIRST_PAIRS { FIRST_PAIRS } else { MOST_PAIRS };
        if self.pairs.len() != count {
            // Not zeros: a fresh page that is read before it is written faults twice.
            self.pairs = vec![[[u64::MAX; 3]; 2]; count];
        }
        self.insertions += 1;
        let ([function, first, last], pair) = (key.words(), &mut self.pairs[key.pair(count)]);
        *pair = [[function, first, last << 32 | result.index() as u64], pair[0]];
    }
}
