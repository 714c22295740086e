//! A small cache, in which a new entry displaces the one in its place.

#[derive(Debug)]
pub(super) struct Memo<K, V, const SIZE: usize>(Box<[Option<(K, V)>; SIZE]>);

impl<K: Copy, V: Copy, const SIZE: usize> Default for Memo<K, V, SIZE> {
    fn default() -> Self {
        Self(Box::new([None; SIZE]))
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
        self.0[Self::place(digest)].filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub(super) fn set(&mut self, digest: u64, key: K, value: V) -> V {
        self.0[Self::place(digest)] = Some((key, value));
        value
    }
}
