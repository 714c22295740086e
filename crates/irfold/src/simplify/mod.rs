//! Replaces instructions by constants or by values that already exist, and deletes dead ones.
//!
//! [`Simplifier`] walks a function and puts one [`Query`] to each instruction. A query tries
//! constant folding, the rules, the analyses, and the mechanisms that are not patterns.

mod aarch64;
mod aggregate;
mod algebra;
mod call;
mod dead;
mod driver;
mod float;
mod implied;
mod inequality;
mod load;
mod matcher;
mod oracle;
mod phi;
mod pointer;
mod query;
mod reason;
mod schedule;
mod substitution;
mod threading;
mod vector;
mod vector_intrinsic;

pub(crate) use driver::{Branches, Fold, Pins, Premises, Settings, Simplifier};
pub(crate) use oracle::{Answers, Oracle};
use query::Query;
pub(crate) use reason::Reason;
