//! Reads the parts of a function that the first reading only noted, when a pass or a report asks.

use hashbrown::HashMap;

use super::index::Index;
use super::metadata::Metadata;
use super::records::Records;
use crate::bitcode::codes::{metadata, name};
use crate::bitcode::fault::{Checked, Fault};
use crate::bitcode::stream::Fields;
use crate::ir::{
    Attachment, Attachments, CarriedCall, Const, ConstId, Deferred, Expression, GlobalId,
    GlobalKind, Interface, Local, Node, Pool, Source, Span,
};
use crate::text::SourceLocation;

const CHECKED: &str = "the reader has accepted these attributes";

/// A module, with the tables of the functions that have been read and kept.
#[derive(Clone, Copy)]
pub(crate) struct Recorded<'r> {
    pub(crate) index: &'r Index<'r>,
    /// In the order of the file.
    pub(crate) tables: &'r [Records],
}

impl<'r> Recorded<'r> {
    /// The table of the function at this position in [`Index::definitions`].
    pub(crate) fn table(self, position: usize) -> Option<&'r Records> {
        let found = self.tables.binary_search_by_key(&position, |table| table.position as usize);
        Some(&self.tables[found.ok()?])
    }

    pub(super) fn owner(self, origin: Span) -> &'r Records {
        self.table(Records::owner(origin)).expect("an origin is in a function that was read")
    }

    /// The number that the file gives `node`, and the table of the function that has it, if one does.
    pub(crate) fn find(self, node: Node) -> Option<(u64, Option<&'r Records>)> {
        let Node::Numbered(node) = node else { return None };
        let Some(beyond) = node.checked_sub(self.index.nodes.len()) else {
            return Some((node.into(), None));
        };
        let after = self.tables.partition_point(|table| table.node_offset <= beyond);
        let table = &self.tables[after.checked_sub(1)?];
        Some((table.node_number(self.index, node)?.into(), Some(table)))
    }

    /// The inverse of [`Self::find`].
    pub(super) fn node_in(self, table: Option<&Records>, number: u32) -> Node {
        table.map_or(Node::Numbered(number), |table| table.node(self.index, number))
    }

    /// What the function with this table, or else the module, can refer to.
    pub(crate) fn metadata(self, table: Option<&'r Records>) -> Metadata<'r> {
        Metadata { index: self.index, local: table.map(|table| &table.nodes) }
    }

    /// The line, the column and the scope of a location, and the table of the function that has it.
    pub(super) fn location_parts(self, node: Node) -> Option<([u64; 3], Option<&'r Records>)> {
        let mut fields = Vec::new();
        if let Node::Inline(origin) = node {
            let table = self.owner(origin);
            table.location_fields(self.index, origin.start, &mut fields).ok()?;
            let &[line, column, scope] = fields.first_chunk()?;
            return Some(([line, column, scope.checked_sub(1)?], Some(table)));
        }
        let (number, table) = self.find(node)?;
        self.metadata(table)
            .record(number, &mut fields)
            .filter(|found| found.0 == metadata::LOCATION)?;
        Some((*fields.get(1..)?.first_chunk()?, table))
    }

    /// Metadata is not checked, so whatever is malformed counts as absent.
    pub(crate) fn location(self, node: Node) -> Option<SourceLocation> {
        // Line 0 marks code that the compiler made up.
        let ([line, column, scope], table) =
            self.location_parts(node).filter(|(parts, _)| parts[0] > 0)?;
        Some(SourceLocation::new(self.metadata(table).file_of(scope)?, line as u32, column as u32))
    }

    /// Where the instruction at `origin` came from.
    pub(crate) fn source_location(self, origin: Span) -> Option<SourceLocation> {
        let location = self.table(Records::owner(origin))?.statement(origin)?.location?;
        self.location(Node::Inline(Span { start: location, ..origin }))
    }

    fn attachment(self, table: Option<&Records>, (kind, number): (u32, u32)) -> Option<Attachment> {
        Some(Attachment {
            kind: self.index.kinds.get(&kind)?.name.clone(),
            node: self.node_in(table, number),
        })
    }

    /// `table` is that of its body, if it has one.
    pub(crate) fn global_attachments(
        self,
        global: GlobalId,
        table: Option<&Records>,
    ) -> Attachments {
        let pairs = match table {
            Some(table) => Some(&table.attachments[table.own_attachments.range()]),
            None => self
                .index
                .symbols
                .get(global)
                .and_then(|own| self.index.nodes.global_attachments.get(&own.number))
                .map(Vec::as_slice),
        };
        pairs.into_iter().flatten().filter_map(|&pair| self.attachment(table, pair)).collect()
    }

    pub(super) fn carried_call(self, origin: Span) -> CarriedCall {
        let table = self.owner(origin);
        let (statement, mut uses) = (table.statements[origin.start as usize], Vec::new());
        for position in statement.opaques.range() {
            uses.resize(table.opaques[position].0, Span::default());
            uses.push(table.origin(position));
        }
        let interface = self.index.interface(
            statement.convention,
            statement.attributes,
            statement.arguments as usize,
        );
        CarriedCall { tail: statement.tail, interface: interface.expect(CHECKED), uses }
    }
}

impl Records {
    /// The names of the function's values and blocks.
    pub(crate) fn read_names(&self, index: &Index<'_>) -> Checked<HashMap<Local, Box<[u8]>>> {
        let (mut names, mut record) = (HashMap::new(), Vec::new());
        let Some(block) = self.names else { return Ok(names) };
        let mut cursor = index.info.enter(index.bytes, block);
        while let Some(code) = cursor.next_record(&mut record)? {
            let mut fields = Fields::new(&record, cursor.entry);
            let local = self.named(index, code, fields.next()?, fields.at)?;
            names.extend((!fields.is_empty()).then(|| (local, fields.text().into())));
        }
        Ok(names)
    }

    /// What a record of the table of names, with this code and this first field, is about.
    #[inline(always)]
    pub(crate) fn named(
        &self,
        index: &Index<'_>,
        code: u32,
        number: u64,
        at: usize,
    ) -> Checked<Local> {
        let number = usize::try_from(number).unwrap_or(usize::MAX);
        let local = match code {
            name::VALUE => (number.checked_sub(index.values.len()))
                .and_then(|position| self.values.get(position)?.value.as_inst())
                .map(Local::Inst),
            name::BLOCK => self.blocks.get(number).copied().flatten().map(Local::Block),
            _ => None,
        };
        local.ok_or_else(|| Fault::new(at, "a name of no value or block"))
    }
}

impl Deferred for Recorded<'_> {
    fn definition(&self, pool: &mut Pool, global: GlobalId) -> Option<ConstId> {
        let (symbol, own) = (self.index.symbols.get(global)?, pool.global(global));
        // A load would read such a null as zeros.
        if pool.holds_null_of_ones([own.value_type]) {
            return None;
        }
        let wanted = match own.kind {
            GlobalKind::Variable => Some(own.value_type),
            GlobalKind::Alias => Some(own.ty),
            GlobalKind::Function | GlobalKind::IFunc => None,
        };
        let constant = self.index.constant(pool, symbol.definition?, symbol.at).ok()?;
        let is_assembly = *pool.get(constant) == Const::Opaque;
        (!is_assembly && wanted.is_none_or(|ty| ty == pool.type_of(constant))).then_some(constant)
    }
}

impl Source for Recorded<'_> {
    fn attachments(&self, origin: Span) -> Attachments {
        let table = self.owner(origin);
        let statement = table.statements[origin.start as usize];
        let location = statement.location.map(|location| Attachment {
            kind: Attachment::LOCATION.into(),
            node: table.location_node(self.index, location),
        });
        let others = table.attachments[statement.attachments.range()].iter();
        location
            .into_iter()
            .chain(others.filter_map(|&pair| self.attachment(Some(table), pair)))
            .collect()
    }

    fn call(&self, _: &mut Pool, origin: Span) -> CarriedCall {
        self.carried_call(origin)
    }

    fn header(&self, pool: &mut Pool, function: GlobalId) -> Option<Interface> {
        let (symbol, global) = (self.index.symbols.get(function)?, pool.global(function));
        let signature = pool
            .types
            .signature(global.value_type)
            .filter(|_| global.kind == GlobalKind::Function)?;
        Some(
            self.index
                .interface(symbol.convention, symbol.attributes, signature.params.len())
                .expect(CHECKED),
        )
    }

    fn expression(&self, origin: Span) -> Option<Expression> {
        self.table(Records::owner(origin))?.metadata(self.index).expression(origin.start.into())
    }

    fn variable_bits(&self, pool: &mut Pool, variable: Node) -> Option<u64> {
        let (number, table) = self.find(variable)?;
        self.metadata(table).variable_bits(pool, number)
    }
}
