//! The facts about addresses.

use super::{Analysis, IntFacts};
use crate::ir::{ConstId, InstId, Op};
use crate::num::Width;

impl Analysis<'_> {
    /// The facts about an operation that gives a pointer, converts one to an integer, or loads.
    /// `origin` is the instruction, unless the operation is made up.
    pub(super) fn pointer_facts(
        &mut self,
        _op: Op<'_>,
        _origin: Option<InstId>,
        width: Width,
    ) -> IntFacts {
        IntFacts::unknown(width)
    }

    /// The facts about a global's address or a constant expression.
    pub(super) fn symbol_facts(&mut self, _constant: ConstId, width: Width) -> IntFacts {
        IntFacts::unknown(width)
    }
}
