//! Numbers as LLVM sees them: integers of any width, and floats in seven formats.
//!
//! Nothing here knows about IR, and no result depends on the host.

mod env;
mod float;
mod int;
mod math;
mod width;

pub use env::{DenormalKind, DenormalMode, Exceptions, FloatEnv, FloatStatus, Rounding};
pub use float::{Float, FloatFormat};
pub use int::Int;
pub use math::MathFunction;
pub use width::Width;
