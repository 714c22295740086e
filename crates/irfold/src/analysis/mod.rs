//! What is known of values.

mod domain;
