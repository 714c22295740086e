//! Loads from constant memory.

use super::{Query, reason};
use crate::ir::{Detail, InstId, Value};

impl Query<'_> {
    pub(super) fn simplify_load(&mut self, load: InstId) -> Option<Value> {
        let data = self.function[load];
        let address = self.function.operands(load)[0].as_const()?;
        if matches!(data.detail, Detail::Access(access) if access.volatile) {
            return None;
        }
        let loaded = self.folder.load(data.ty, address)?;
        self.because(&reason::CONSTANT, loaded)
    }
}
