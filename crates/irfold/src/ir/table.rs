//! Typed ids, and the vectors that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A position in a [`Table`].
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
    /// How the id is stored: its index, plus the number of the first.
    fn number(self) -> std::num::NonZeroU32;
    fn from_number(number: std::num::NonZeroU32) -> Self;
}

/// Defines an [`Id`]. An `Option` of it is no larger. It has no order unless it derives one, since
/// that of a pool's ids depends on which functions the thread has seen.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $crate::ir::id! { $(#[$doc])* $name from 1 }
    };
    ($(#[$doc:meta])* $name:ident from $first:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                Self(const { std::num::NonZeroU32::new($first).unwrap() }.saturating_add(index as u32))
            }
        }

        impl $crate::ir::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(self) -> usize {
                (self.0.get() - $first) as usize
            }

            #[inline]
            fn number(self) -> std::num::NonZeroU32 {
                self.0
            }

            #[inline]
            fn from_number(number: std::num::NonZeroU32) -> Self {
                Self(number)
            }
        }
    };
}
pub(crate) use id;

/// A vector indexed by `I`.
#[derive(Clone, Debug)]
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<fn(I)>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I: Id, T> Table<I, T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The id that the next `push` returns.
    #[inline]
    pub(crate) fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.0.push(item);
        id
    }

    #[inline]
    pub(crate) fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Makes this `len` copies of `fill`, keeping the allocation.
    pub(crate) fn reset(&mut self, len: usize, fill: T)
    where
        T: Clone,
    {
        self.0.clear();
        self.0.resize(len, fill);
    }

    /// Pads with `fill` to at least `len` entries.
    pub(crate) fn grow(&mut self, len: usize, fill: T)
    where
        T: Clone,
    {
        if len > self.0.len() {
            self.0.resize(len, fill);
        }
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.ids().zip(&self.0)
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A run of entries in a vector that many owners share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    start: u32,
    len: u32,
}

impl Run {
    /// Appends `items` to `store`, and says where they went.
    #[inline(always)]
    pub(crate) fn append<T: Copy>(store: &mut Vec<T>, items: &[T]) -> Self {
        let start = store.len() as u32;
        // Runs are short, and a call to `memcpy` would cost more than the copy.
        for &item in items {
            store.push(item);
        }
        Self { start, len: items.len() as u32 }
    }

    /// As [`Self::append`], for a long run.
    pub(crate) fn copy<T: Copy>(store: &mut Vec<T>, items: &[T]) -> Self {
        let start = store.len() as u32;
        store.extend_from_slice(items);
        Self { start, len: items.len() as u32 }
    }

    /// All that `store` has gained since it had `start` entries.
    pub(crate) fn since<T>(start: usize, store: &[T]) -> Self {
        Self { start: start as u32, len: (store.len() - start) as u32 }
    }

    /// Appends `items` to this run, which is the last one in `store`.
    #[inline]
    pub(crate) fn extend<T: Copy>(self, store: &mut Vec<T>, items: &[T]) -> Self {
        Self { len: self.len + Self::append(store, items).len, ..self }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}
