//! The seam between a [`Module`](super::Module) and the kind of file that it was read from.
//!
//! A format keeps the file, answers for the parts that the IR does not model, and writes the module
//! back. All that the API has changed or added is data, which it finds in [`Contents`].

mod bitcode;
mod text;
mod write_text;

use std::io::Write;
use std::panic::{RefUnwindSafe, UnwindSafe};

use hashbrown::HashMap;

use super::additions::Additions;
use super::body::Body;
use crate::RunError;
use crate::ir::{self, Attachments, GlobalId, Node, Pool};
use crate::text::{NodeOperand, SourceLocation, Sourced};
pub(super) use bitcode::BitcodeFormat;
pub(super) use text::TextFormat;

/// What reading a file gives.
pub(super) struct Reading {
    pub(super) format: Box<dyn Format>,
    pub(super) pool: Pool,
    /// In the order of the file.
    pub(super) bodies: Vec<ir::Function>,
}

/// A module as it is now.
pub(super) struct Contents<'a> {
    pub(super) pool: &'a mut Pool,
    pub(super) additions: &'a Additions,
    /// The body of each function that has one. That of the file has revision zero until it changes.
    pub(super) bodies: HashMap<GlobalId, &'a Body>,
}

pub(super) trait Format: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// What the editor and the passes ask of the file.
    fn source(&self) -> &dyn ir::Source;

    /// `function`, with whatever text it has, to name or print its parts.
    fn sourced<'a>(&'a self, pool: &'a Pool, function: &'a ir::Function) -> Sourced<'a>;

    /// Whether pointers have a pointee, as in LLVM 14.
    fn has_typed_pointers(&self) -> bool;

    /// The attachments that the file gives a variable or a function.
    fn attachments(&self, pool: &mut Pool, global: GlobalId) -> Attachments;

    /// A number above those of the file's nodes. Added ones are numbered from there.
    fn first_free_node(&self) -> u32;

    /// Whether the file has the module flag `Debug Info Version`.
    fn has_debug_version(&self) -> bool;

    /// What one of the file's `DILocation` nodes says.
    fn location(&self, node: Node) -> Option<SourceLocation>;

    /// The name of the source file of one of the file's scopes.
    fn file_of(&self, scope: Node) -> Option<String>;

    /// One of the file's nodes, as IR spells it out.
    fn node_text(&self, pool: &mut Pool, node: Node) -> String;

    /// The text that the span of a [`Node::Inline`] is in.
    fn inline_nodes(&self) -> &[u8];

    /// The operands of one of the file's nodes, if it is a tuple.
    fn tuple(&self, pool: &mut Pool, node: Node) -> Option<Vec<NodeOperand>>;

    /// The module as text. Its functions need not be complete.
    fn print(&self, contents: Contents<'_>) -> Vec<u8>;

    /// One function as text, with its header. `contents` need have no other body.
    fn print_function(&self, contents: Contents<'_>, body: &Body) -> String;

    /// The module in this format. Its functions are complete.
    fn write(&self, contents: Contents<'_>, out: &mut dyn Write) -> Result<(), RunError>;
}
