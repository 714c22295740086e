//! A small cache, in which a new entry displaces the one in its place.

/// It takes no memory until it is first set.
#[derive(Debug)]
pub(super) struct Memo<K, V, const SIZE: usize>(Vec<Option<(K, V)>>);

impl<K: Copy, V: Copy, const SIZE: usize> Default for Memo<K, V, SIZE> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + Eq, V: Copy, const SIZE: usize> Memo<K, V, SIZE> {
    /// `digest` is any word that depends on the key.
    #[inline(always)]
    fn place(digest: u64) -> usize {
        (digest.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SIZE.ilog2())) as usize
    }

    #[inline(always)]
    pub(super) fn get(&self, digest: u64, key: K) -> Option<V> {
        match self.0.get(Self::place(digest))? {
            Some((known, value)) if *known == key => Some(*value),
            _ => None,
        }
    }

    pub(super) fn set(&mut self, digest: u64, key: K, value: V) -> V {
        self.0.resize(SIZE, None);
        self.0[Self::place(digest)] = Some((key, value));
        value
    }
}
