//! Reading IR text.
//!
//! [`Index::read`] passes over the module once. It parses what all functions share, and only skims
//! bodies, initializers and metadata, which other threads may do for it (`survey`). A
//! [`BodyReader`] then parses and type-checks one body at a time, on any thread.
//!
//! The grammar has three layers. `Lexer` knows tokens; `Parser` adds a pool and the module's
//! symbols, and knows types, constants and attributes; `Body` adds a function's local names, and
//! knows instructions. Each dereferences to the one below, since every rule of the grammar uses all.

mod attributes;
mod body;
mod call;
mod carried;
mod constant;
mod control;
mod debug;
mod debug_expression;
mod debug_variable;
mod function_attributes;
mod global_text;
mod index;
mod instruction;
mod keyword;
mod label;
mod lexer;
mod line;
mod list;
mod literal;
mod locals;
mod lone;
mod memo;
mod memory;
mod metadata;
mod module;
mod names;
mod parser;
mod references;
mod scan;
mod shortcut;
mod skim;
mod survey;
mod symbol;
#[cfg(test)]
mod tests;
mod tuple;
mod types;
mod unknown;
mod version;

pub(crate) use body::BodyReader;
pub(crate) use global_text::GlobalText;
pub(crate) use index::{BlockAddress, Index, Target};
pub(super) use lexer::token_length;
pub(crate) use lone::{Needs, model_function_attributes, model_value_attributes, parse_type};
pub(super) use names::unescape;
pub(crate) use tuple::NodeOperand;
