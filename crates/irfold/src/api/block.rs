//! Basic blocks, and the graph that they form.

use std::fmt;

use super::{Function, Instruction, handle};
use crate::ir::{BlockId, Local};

/// A basic block of a [`Function`].
///
/// ```
/// let module = irfold::Module::parse(
///     "define void @f(i1 %c) {
///        br i1 %c, label %then, label %join
///      then:
///        br label %join
///      join:
///        ret void
///      }",
/// )?;
/// let blocks: Vec<_> = module.function("f").unwrap().blocks().collect();
/// let [entry, then, join] = blocks[..] else { panic!() };
/// assert_eq!(join.predecessors(), [entry, then]);
/// assert_eq!(join.immediate_dominator(), Some(entry));
/// assert!(!then.dominates(join));
/// # Ok::<(), irfold::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub(super) function: Function<'m>,
    pub(super) id: BlockId,
}

handle!(Block, |this| this.function.module, (this.function.position, this.id));

impl<'m> Block<'m> {
    fn siblings(self, ids: &[BlockId]) -> Vec<Self> {
        ids.iter().map(|&id| Self { id, ..self }).collect()
    }

    /// The function that holds it.
    pub fn function(self) -> Function<'m> {
        self.function
    }

    /// The label, without `%` or quotes. An unnamed block has its number, which an edit may change.
    pub fn name(self) -> &'m str {
        let name = self.function.local_name(Local::Block(self.id), false);
        self.function.module.lend(name.unwrap_or_default())
    }

    /// Whether it has been removed from its function.
    pub fn is_erased(self) -> bool {
        !self.function.peek().ir.has_block(self.id)
    }

    /// The instructions in order, the terminator last.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> + 'm {
        let ids: Vec<_> = self.function.peek().ir.insts(self.id).collect();
        ids.into_iter().map(move |id| self.function.instruction(id))
    }

    /// The instruction that ends it, unless it is still being built.
    pub fn terminator(self) -> Option<Instruction<'m>> {
        self.function.peek().ir.terminator(self.id).map(|id| self.function.instruction(id))
    }

    /// The blocks that its terminator names, in order. A `switch` has its default first.
    pub fn successors(self) -> Vec<Self> {
        self.siblings(self.function.peek().ir.successors(self.id))
    }

    /// The source of each edge that leads here, in the order of the function. A block with two
    /// such edges is listed twice.
    pub fn predecessors(self) -> Vec<Self> {
        self.siblings(self.function.peek().predecessors(self.id))
    }

    /// Whether some path leads here from the entry block.
    pub fn is_reachable(self) -> bool {
        self.function.peek().flow().is_reachable(self.id)
    }

    /// Whether `other` is reachable, and only by way of this block. A block dominates itself.
    pub fn dominates(self, other: Self) -> bool {
        self.function == other.function && self.function.peek().flow().dominates(self.id, other.id)
    }

    /// Its parent in the dominator tree. The entry block and unreachable ones have none.
    pub fn immediate_dominator(self) -> Option<Self> {
        self.function.peek().flow().dominator(self.id).map(|id| Self { id, ..self })
    }
}

/// As IR spells a use of it: `%name`.
impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.function.local_name(Local::Block(self.id), true);
        write!(f, "%{}", name.as_deref().unwrap_or("?"))
    }
}
