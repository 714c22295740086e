//! Abstract values, and their transfer functions. Nothing here knows about IR.

mod float;

pub(crate) use float::{FloatFacts, FloatOps, Operands};
