//! What is known of each value unless it is poison: LLVM's `computeKnownBits`,
//! `computeConstantRange` and `computeKnownFPClass`.
//!
//! `table` uniques the facts, `cache` has the one about each value at the current place, and
//! `transfer` computes a fact from those of the operands, with the help of the other files.

mod cache;
mod constant_lanes;
mod correlated;
mod float;
mod idioms;
mod lanes;
mod memo;
mod overflow;
mod table;
mod transfer;
mod values;

pub(super) use cache::{Cache, Checkpoint, any_fact, define, inst_fact, is_tested, note_opaque};
pub(super) use constant_lanes::Subtrees;
pub(super) use float::{
    class_mask, float_facts, float_op_facts, float_with_bits, reflexive_classes,
};
pub(super) use lanes::known_lane;
pub(super) use overflow::{checked_operator, checked_result};
pub(super) use table::{Fact, FactId, Facts};
pub(super) use transfer::op_facts;
pub(super) use values::{
    constant_facts, determined_result, int_fact, int_facts, is_determined, known_truth, with_width,
};
