//! What an atomic instruction says besides its operands.

use super::ConstId;

/// Defines an enum whose variants IR spells with one word each.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        impl $name {
            /// The keyword in IR.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            pub(crate) fn from_keyword(keyword: &[u8]) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|known| known.name().as_bytes() == keyword)
            }
        }
    };
}

keywords! {
    /// How an atomic instruction is ordered against those of other threads.
    AtomicOrdering {
        Unordered "unordered",
        Monotonic "monotonic",
        Acquire "acquire",
        Release "release",
        AcquireRelease "acq_rel",
        SequentiallyConsistent "seq_cst",
    }
}

/// A load, store, `fence`, `cmpxchg` or `atomicrmw` that is atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atomic {
    pub(crate) ordering: AtomicOrdering,
    /// A [`Const::String`](super::Const::String): the name in `syncscope(...)`.
    pub(crate) scope: Option<ConstId>,
    pub(crate) update: Update,
}

/// How an atomic instruction changes memory that it also reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Update {
    None,
    /// `cmpxchg`, with its ordering where the comparison fails.
    Exchange {
        failure: AtomicOrdering,
        weak: bool,
    },
    /// `atomicrmw`. The operation is a [`Const::String`](super::Const::String) of its keyword, since
    /// most releases of LLVM add one.
    Modify {
        operation: ConstId,
        elementwise: bool,
    },
}
