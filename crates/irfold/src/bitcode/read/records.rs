//! What the records of one function say beyond the IR's model, and where its parts lie.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::constants::LocalConstants;
use super::index::Index;
use super::metadata::{Metadata, Nodes};
use crate::bitcode::fault::Checked;
use crate::bitcode::stream::{Block, Bookmark};
use crate::ir::{BlockId, ConstId, Node, RecordId, Run, Span, Tail, Typed, Value};

/// The record of an instruction, or of a call to a debug intrinsic.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statement {
    /// Which of [`Records::locations`] it has.
    pub(crate) location: Option<u32>,
    /// In [`Records::attachments`].
    pub(crate) attachments: Run,
    /// The number of a call's list.
    pub(crate) attributes: u32,
    pub(crate) arguments: u32,
    pub(crate) convention: u16,
    pub(crate) tail: Tail,
    /// In [`Records::opaques`], in the order of the instruction's uses.
    pub(crate) opaques: Run,
}

/// An operand that the IR has as [`Const::Opaque`](crate::ir::Const::Opaque).
#[derive(Clone, Copy, Debug)]
pub(crate) enum Opaque {
    /// The number of the constant.
    Assembly(u32),
    Node(u32),
    /// Metadata that wraps the operands of this record.
    Values(RecordId),
    Label(BlockId),
}

/// A debug record, or a call that stands for one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DebugStatement {
    /// The position of a call among the statements, and its callee.
    pub(crate) call: Option<(u32, ConstId)>,
    /// The node that ties an assignment to its store.
    pub(crate) assignment: u32,
}

/// The side table of one function. It has what was read, and no edit changes it.
///
/// An origin in bitcode is no range of the file. It says which function's table to look in, and
/// where in the list for its kind: see [`Self::origin`].
#[derive(Debug, Default)]
pub(crate) struct Records {
    /// The function's position in [`Index::definitions`].
    pub(crate) position: u32,
    /// What is added to the number of one of its own nodes to tell that from other functions'.
    pub(crate) node_offset: u32,
    pub(crate) block: Bookmark,
    /// Its parameters, constants and instructions, by number from [`Index::first_local`] on.
    pub(crate) values: Vec<Typed>,
    /// Its blocks by number.
    pub(crate) blocks: Vec<Option<BlockId>>,
    pub(crate) constants: LocalConstants,
    /// The large constants that it takes from the module, with their numbers.
    pub(crate) shared: Vec<(ConstId, u32)>,
    pub(crate) nodes: Nodes,
    pub(crate) statements: Vec<Statement>,
    pub(crate) debug: Vec<DebugStatement>,
    /// Each with its position among the uses of its instruction.
    pub(crate) opaques: Vec<(usize, Opaque)>,
    /// The bits of each record of a place in the program's source.
    pub(crate) locations: Vec<Range<usize>>,
    /// The first of those that was asked about, by its fields.
    pub(super) equal_locations: Mutex<HashMap<SmallVec<[u64; 8]>, u32>>,
    /// The numbers of a kind and of a node.
    pub(crate) attachments: Vec<(u32, u32)>,
    /// Those of the function itself.
    pub(crate) own_attachments: Run,
    pub(crate) names: Option<Block>,
    /// The record of the other functions that take the address of one of its blocks.
    pub(crate) address_users: Option<Range<usize>>,
    /// [`Function::all_uses`](crate::ir::Function::all_uses) and the debug operands, as read.
    pub(crate) uses: Vec<Value>,
    pub(crate) debug_uses: Vec<Value>,
}

impl Records {
    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.blocks.clear();
        self.constants.listed.clear();
        self.shared.clear();
        self.nodes.clear();
        self.statements.clear();
        self.debug.clear();
        self.opaques.clear();
        self.locations.clear();
        self.equal_locations.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        self.attachments.clear();
        (self.own_attachments, self.names, self.address_users) = Default::default();
        self.uses.clear();
        self.debug_uses.clear();
    }

    /// The origin of a statement, a debug statement, an opaque operand or a location with this
    /// position, or of the node with this number. It is never empty.
    #[inline(always)]
    pub(super) fn origin(&self, position: usize) -> Span {
        Span { start: position as u32, end: !self.position }
    }

    /// The position of the function that `origin` is in.
    pub(crate) fn owner(origin: Span) -> usize {
        !origin.end as usize
    }

    #[inline(always)]
    pub(crate) fn statement(&self, origin: Span) -> Option<&Statement> {
        (!origin.is_empty()).then(|| &self.statements[origin.start as usize])
    }

    #[inline]
    pub(crate) fn metadata<'r>(&'r self, index: &'r Index<'r>) -> Metadata<'r> {
        Metadata { index, local: Some(&self.nodes) }
    }

    /// What the IR calls the node that the function's records call `number`.
    #[inline]
    pub(crate) fn node(&self, index: &Index<'_>, number: u32) -> Node {
        Node::Numbered(if number < index.nodes.len() {
            number
        } else {
            number.saturating_add(self.node_offset)
        })
    }

    /// The inverse of [`Self::node`]. `None` if the function cannot refer to that node.
    #[inline]
    pub(crate) fn node_number(&self, index: &Index<'_>, node: u32) -> Option<u32> {
        let Some(beyond) = node.checked_sub(index.nodes.len()) else { return Some(node) };
        (beyond.checked_sub(self.node_offset)? < self.nodes.len()).then(|| node - self.node_offset)
    }

    /// The line, the column, the scope plus one, and so on.
    pub(crate) fn location_fields(
        &self,
        index: &Index<'_>,
        location: u32,
        fields: &mut Vec<u64>,
    ) -> Checked<()> {
        index.reread(&self.block, self.locations[location as usize].start, fields).map(drop)
    }

    /// The node of a location. Equal ones give the same node, as in text.
    pub(crate) fn location_node(&self, index: &Index<'_>, location: u32) -> Node {
        let mut fields = Vec::with_capacity(8);
        let first = self.location_fields(index, location, &mut fields).map_or(location, |()| {
            let mut equal = self.equal_locations.lock().unwrap_or_else(PoisonError::into_inner);
            *equal.entry(fields.into()).or_insert(location)
        });
        Node::Inline(self.origin(first as usize))
    }
}
