//! Loads from constant memory.

use super::{Query, reason};
use crate::ir::{InstId, Value};

impl Query<'_> {
    #[inline]
    pub(super) fn simplify_load(&mut self, load: InstId) -> Option<Value> {
        let address = self.function.operands(load)[0];
        let loaded = self.analysis.loaded_constant(load, address)?;
        self.because(&reason::CONSTANT_MEMORY, loaded)
    }
}
