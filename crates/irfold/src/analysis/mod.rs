//! What is known of values.

mod domain;

pub use domain::{KnownBits, Range};
