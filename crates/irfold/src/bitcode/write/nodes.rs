//! The metadata of one function.
//!
//! Its nodes keep their numbers and their bits. New ones follow. Last come those that wrap the
//! function's values, which are made anew as they are needed.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::blocks::{Fate, edit_records};
use super::body::{Body, PLAIN_WIDTH};
use super::constants::Encoder;
use super::draft::{Draft, Emitter};
use crate::bitcode::codes::{self, EXPRESSION_HEAD, metadata as code};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::Style;
use crate::ir::{ConstId, DebugLocation, ExpressionId, Id, Node, RecordId, Table, TypeId, Value};
use crate::num::{Int, Width};

/// A node of debug info that the file does not have.
#[derive(Clone, Debug)]
pub(crate) enum AddedNode {
    Location {
        line: u32,
        column: u32,
        scope: Node,
    },
    /// Each function that refers to it has its own copy.
    Record {
        code: u32,
        fields: Vec<NodeField>,
    },
    /// It stands for this one of the module's nodes.
    Shared(u32),
}

#[derive(Clone, Debug)]
pub(crate) enum NodeField {
    Number(u64),
    String(Vec<u8>),
    /// An `i32`.
    Constant(u32),
    Node(Node),
    /// A node that only this one refers to.
    Nested(u32, Vec<NodeField>),
}

/// The contents of one block of metadata. The storage is reused for the next.
#[derive(Debug, Default)]
pub(super) struct NodeList {
    pub(super) block: Emitter,
    pub(super) width: u32,
    /// The number that the next one gets.
    pub(super) next: u32,
    /// The first number, as the file has it, of those that are not kept.
    first_dropped: u32,
    /// By their codes and fields.
    records: HashMap<Vec<u64>, u32>,
    values: HashMap<Value, u32>,
    expressions: Table<ExpressionId, Option<u32>>,
    added: HashMap<u32, u32>,
    draft: Draft,
}

impl NodeList {
    pub(super) fn reset(&mut self, first: u32, width: u32) {
        self.block.clear();
        self.records.clear();
        self.values.clear();
        self.expressions.clear();
        self.added.clear();
        (self.next, self.width) = (first, width);
    }

    /// The number of the node with this record, which is added unless an equal one has been.
    pub(super) fn add(&mut self, code: u32, fields: impl IntoIterator<Item = u64>) -> u32 {
        let record = &mut self.draft.fields;
        record.extend([code.into()].into_iter().chain(fields));
        let number = *self.records.entry_ref(&record[..]).or_insert_with(|| {
            self.block.bits.record(Style::plain(self.width), code, &record[1..]);
            self.next += 1;
            self.next - 1
        });
        record.clear();
        number
    }

    /// The node that wraps `value`, whose number is given.
    fn value(&mut self, out: &mut Encoder<'_>, value: Value, ty: TypeId, number: u32) -> u32 {
        *self.values.entry(value).or_insert_with(|| {
            self.draft.push_number(out.wants.ty(out.module.index, &out.pool.types, ty));
            self.draft.push(number);
            self.block.record(Style::plain(self.width), code::VALUE, &mut self.draft);
            self.next += 1;
            self.next - 1
        })
    }

    /// Adds a node with all that only it refers to. `number` gives that of any other.
    pub(super) fn add_nested(
        &mut self,
        out: &mut Encoder<'_>,
        (code, fields): (u32, &[NodeField]),
        number: &impl Fn(Node) -> u32,
    ) -> Checked<u32> {
        let mut numbers = Vec::new();
        for field in fields {
            let node = match field {
                &NodeField::Number(number) => {
                    numbers.push(number);
                    continue;
                }
                NodeField::String(text) => self.add(code::OLD_STRING, codes::characters(text)),
                &NodeField::Constant(value) => {
                    let id = out.pool.scalar_int(Int::from_u64(Width::I32, value.into()));
                    let number = out.constant(id)?;
                    self.value(out, id.into(), out.pool.type_of(id), number)
                }
                &NodeField::Node(node) => number(node),
                NodeField::Nested(code, fields) => self.add_nested(out, (*code, fields), number)?,
            };
            numbers.push(u64::from(node) + 1);
        }
        Ok(self.add(code, numbers))
    }
}

impl Body<'_> {
    /// Starts the block with the nodes that it keeps.
    pub(super) fn start_nodes(&mut self) -> Checked<()> {
        let (module, own, list) = (self.out.module, &self.records.nodes, &mut self.state.nodes);
        let (index, shift) = (module.index, module.added_nodes);
        let source = own.blocks.first().map(|mark| mark.block).zip(own.tail);
        list.first_dropped = index.nodes.len() + source.map_or(0, |(_, (kept, _))| kept as u32);
        list.reset(
            list.first_dropped + shift,
            source.map_or(PLAIN_WIDTH, |(block, _)| block.width),
        );
        let Some((block, (_, end))) = source else { return Ok(()) };
        if shift == 0 {
            list.block.bits.copy(index.bytes, block.start..end);
            return Ok(());
        }
        // A module gains nodes only if it has no debug info, so these are plain tuples.
        let renumber = |code, at, fields: &mut Vec<u64>| match code {
            _ if at >= end => Ok(Fate::Dropped),
            code::NODE | code::DISTINCT_NODE => {
                let is_own = |field: &&mut u64| **field > index.nodes.len().into();
                fields
                    .iter_mut()
                    .filter(is_own)
                    .for_each(|field| *field = field.wrapping_add(shift.into()));
                Ok(Fate::Changed)
            }
            code::VALUE | code::STRINGS | code::OLD_STRING | code::EXPRESSION | code::ASSIGN_ID => {
                Ok(Fate::Kept)
            }
            _ => Err(Fault::unwritable(at, "debug info with no compile unit")),
        };
        edit_records(index.info.enter(index.bytes, block), &mut list.block.bits, |_| true, renumber)
    }

    /// The new number of the node that the file calls `old`.
    #[inline(always)]
    pub(super) fn kept_node(&self, old: u32) -> Checked<u32> {
        let module = self.out.module;
        match old {
            _ if old < module.index.nodes.len() => Ok(old),
            _ if old < self.state.nodes.first_dropped => Ok(old + module.added_nodes),
            _ => Err(self.out.unwritable("a node that holds a function's value")),
        }
    }

    /// The number of a node. One that is not in the file is added when it is first asked for.
    #[inline(always)]
    pub(super) fn node(&mut self, node: Node) -> Checked<u32> {
        match node {
            Node::Numbered(number)
                if let Some(old) = self.records.node_number(self.out.module.index, number) =>
            {
                self.kept_node(old)
            }
            _ => self.new_node(node),
        }
    }

    #[inline(never)]
    fn new_node(&mut self, node: Node) -> Checked<u32> {
        let module = self.out.module;
        let (number, code, fields) = match node {
            Node::Numbered(number) if let Some(&known) = self.state.nodes.added.get(&number) => {
                return Ok(known);
            }
            Node::Numbered(number)
                if let Some(&AddedNode::Shared(shared)) = module.nodes.get(&number) =>
            {
                return Ok(shared);
            }
            Node::Numbered(number)
                if let Some(AddedNode::Record { code, fields }) = module.nodes.get(&number) =>
            {
                (number, *code, fields)
            }
            _ => {
                // The node of a location says first that it is not distinct, and always has a scope.
                let mut fields = self.location_fields(node)?;
                fields[2] = fields[2].wrapping_sub(1);
                return Ok(self.state.nodes.add(code::LOCATION, [0].into_iter().chain(fields)));
            }
        };
        let mut numbers = HashMap::new();
        for field in fields {
            if let &NodeField::Node(part) = field {
                numbers.insert(part, self.node(part)?);
            }
        }
        let added =
            self.state.nodes.add_nested(&mut self.out, (code, fields), &|part| numbers[&part])?;
        Ok(*self.state.nodes.added.entry(number).or_insert(added))
    }

    /// The fields that the record of a location has after an instruction: at least the line, the
    /// column, and one more than the scope and than the place at which it is inlined.
    pub(super) fn location_fields(&mut self, node: Node) -> Checked<Vec<u64>> {
        let (module, mut fields) = (self.out.module, Vec::new());
        match node {
            Node::Numbered(number)
                if let Some(&AddedNode::Location { line, column, scope }) =
                    module.nodes.get(&number) =>
            {
                return Ok(vec![
                    line.into(),
                    column.into(),
                    u64::from(self.node(scope)?) + 1,
                    0,
                    0,
                ]);
            }
            Node::Numbered(number) => {
                let old = self.records.node_number(module.index, number);
                let found = old.and_then(|old| {
                    self.records.metadata(module.index).record(old.into(), &mut fields)
                });
                if found.is_some_and(|(code, _)| code == code::LOCATION) && fields.len() > 4 {
                    fields.remove(0);
                    fields[2] = fields[2].wrapping_add(1);
                } else {
                    fields.clear();
                }
            }
            Node::Inline(origin) => {
                self.records.location_fields(module.index, origin.start, &mut fields)?
            }
        }
        if fields.len() < 4 || module.added_nodes > 0 {
            return Err(self.out.unwritable("this location"));
        }
        Ok(fields)
    }

    /// The node for a [`Const::String`](crate::ir::Const::String).
    pub(super) fn string_node(&mut self, string: ConstId) -> u32 {
        self.state.nodes.add(
            code::OLD_STRING,
            codes::characters(self.out.pool.as_string(string).unwrap_or_default()),
        )
    }

    #[inline(always)]
    pub(super) fn expression_node(&mut self, location: &DebugLocation) -> Checked<u32> {
        let Some(computed) = location.computed else {
            return self.kept_node(location.expression.start);
        };
        let list = &mut self.state.nodes;
        list.expressions.grow(computed.index() + 1, None);
        let number = list.expressions[computed].unwrap_or_else(|| {
            let operations = self.function.debug.expressions[computed].0.iter();
            let fields = operations
                .flat_map(|one| [one.0 as u64].into_iter().chain(one.arguments().iter().copied()));
            list.add(code::EXPRESSION, [EXPRESSION_HEAD].into_iter().chain(fields))
        });
        Ok(*list.expressions[computed].insert(number))
    }

    /// The node that wraps the operands of `location`. The values must have their numbers.
    pub(super) fn operands_node(&mut self, location: &DebugLocation) -> Checked<u32> {
        let mut nodes = SmallVec::<[u64; 4]>::new();
        for slot in location.operands.range() {
            let value = self.state.debug_uses[slot];
            let (ty, number) = (self.function.type_of(self.out.pool, value), self.number(value)?);
            nodes.push(self.state.nodes.value(&mut self.out, value, ty, number).into());
        }
        match nodes[..] {
            _ if location.is_list => Ok(self.state.nodes.add(code::ARG_LIST, nodes)),
            [node] => Ok(node as u32),
            _ => self.kept_node(location.origin.start),
        }
    }

    /// The node for the values that a call wraps in metadata.
    pub(super) fn argument_node(&mut self, record: RecordId) -> Checked<u32> {
        let location = self.function.debug[record].location;
        self.operands_node(&location.expect("an argument has a location"))
    }
}
