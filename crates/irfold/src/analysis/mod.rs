//! What is known of a function's values, at one place in it: LLVM's `ValueTracking`,
//! `LazyValueInfo` and `DominatorTree`.
//!
//! A walk goes through the function once, dominators first. It computes the facts about each value
//! from those of its operands, so nothing limits how far a fact travels, and it keeps in force the
//! branches, switches and assumes that dominate the current place. A fact about a value always
//! means "unless it is poison".
//!
//! # From outside
//!
//! - A [`Walk`] owns all the storage, and lends out a [`Walker`], which moves the current place.
//!   Only the simplifier's driver and the API's oracle have one.
//! - An [`Analysis`] answers questions at that place. It is all that a fold gets.
//! - [`Code`] reads the function and its constants, and knows nothing of any place.
//!
//! # Inside
//!
//! Each component is a module. It keeps its state in a struct with private fields, and its
//! interface is the functions that it exports. They take a `Context`, since the components need
//! each other: a fact may rest on a comparison, and that on a pointer's offset, and that on a fact.
//!
//! | Component | What it knows |
//! |---|---|
//! | `facts` | The known bits, range or float classes of each value. `domain` has the lattices. |
//! | `conditions` | What a branch, an assume or a supposition says of the values under it. |
//! | `relations` | How two values compare. |
//! | `linear` | What follows from several conditions and definitions, by linear arithmetic. |
//! | `edges` | Which edges of the `flow` may be taken. |
//! | `phis`, `loops` | The facts about phis, and about those in a loop's header. |
//! | `poison` | Whether a value can be undef or poison. |
//! | `undef` | Which facts hold only if two uses of an undef agree. |
//! | `pointer` | Addresses, distances, objects, aliases and constant tables. |
//! | `lanes` | Where a lane or a member comes from. |
//! | `readers`, `uses` | Who may still ask about a value, and how often it is used. |
//! | `premises` | What was known when a comparison was decided. |
//! | `budget` | How much more searching the function may have. |

mod budget;
mod code;
mod conditions;
mod context;
mod domain;
mod edges;
mod facts;
mod flow;
mod incoming;
mod lanes;
mod linear;
mod loops;
mod phis;
mod pointer;
mod poison;
mod premises;
mod questions;
mod readers;
mod relations;
mod site;
mod undef;
mod uses;
mod walk;

pub(crate) use code::{Code, Lane, unconstrained};
pub(crate) use domain::{FloatFacts, FloatOps, IntFacts};
pub use domain::{KnownBits, Range};
pub(crate) use flow::Flow;
pub(crate) use incoming::IncomingLists;
pub(crate) use pointer::{Aliases, Location, Reach};
pub(crate) use premises::Premise;
pub(crate) use questions::{Analysis, Asker};
pub(crate) use site::Site;
pub(crate) use undef::UndefUses;
pub(crate) use walk::{Walk, Walker};
