//! A module that was read from bitcode.

use std::collections::BTreeSet;
use std::io::Write;

use hashbrown::HashMap;

use super::{Contents, Format, Reading};
use crate::RunError;
use crate::api::body::Body;
use crate::api::debug_info::DebugNode;
use crate::bitcode::{
    AddedNode, BodyReader, BodyWriter, File, GlobalChange, Index, Recorded, Records, Rewrite,
    debug_info,
};
use crate::ir::{self, Attachments, GlobalId, GlobalKind, Id, Node, Pool};
use crate::text::{
    Error, Header, NoText, NodeOperand, Printer, SourceLocation, Sourced, Target, Text,
};

/// An initializer with more leaves than this is not printed.
const PRINTED_WEIGHT: u32 = 1 << 10;

struct Tables<'a> {
    file: File<'a>,
    index: Index<'a>,
    records: Vec<Records>,
}

self_cell::self_cell! {
    /// A file, and what has been read of it.
    struct Indexed {
        owner: Vec<u8>,
        #[covariant]
        dependent: Tables,
    }
}

self_cell::self_cell! {
    struct Kept {
        owner: Indexed,
        #[covariant]
        dependent: Recorded,
    }
}

pub(in crate::api) struct BitcodeFormat {
    kept: Kept,
    no_text: NoText,
    /// What the caller set in place of the module's own.
    data_layout: Option<String>,
    triple: Option<String>,
}

impl BitcodeFormat {
    /// Reads and checks every function.
    pub(in crate::api) fn read(bytes: &[u8], target: Target<'_>) -> Result<Reading, Error> {
        let (mut pool, mut bodies) = (Pool::default(), Vec::new());
        let indexed = Indexed::try_new(bytes.to_vec(), |bytes| {
            let (file, mut records) = (File::read(bytes)?, Vec::new());
            let index;
            (index, pool) = Index::read(&file, file.only_module()?, target)?;
            let mut reader = BodyReader::new(&index);
            for position in 0..index.definitions.len() {
                let (function, table) = reader.read(&mut pool, position)?;
                // From here on the names are the function's, and are written from there.
                function.name_as_read(table.read_names(&index)?);
                bodies.push(function.clone());
                records.push(reader.take_records());
                records[position].names = None;
            }
            drop(reader);
            Ok::<_, Error>(Tables { file, index, records })
        })?;
        let kept = Kept::new(indexed, |indexed| {
            let Tables { index, records, .. } = indexed.borrow_dependent();
            Recorded { index, tables: records }
        });
        let format = Self {
            kept,
            no_text: NoText::default(),
            data_layout: target.data_layout.map(str::to_owned),
            triple: target.triple.map(str::to_owned),
        };
        Ok(Reading { format: Box::new(format), pool, bodies })
    }

    fn file(&self) -> Recorded<'_> {
        *self.kept.borrow_dependent()
    }

    /// The table of the body that the file has for `function`.
    fn table(&self, function: GlobalId) -> Option<&Records> {
        let definitions = &self.file().index.definitions;
        self.file().table(
            definitions.binary_search_by_key(&function.index(), |own| own.global.index()).ok()?,
        )
    }

    /// The header of a variable or a function, and any initializer or body.
    fn print_global(&self, contents: &mut Contents<'_>, global: GlobalId, out: &mut Text) {
        let (additions, body) = (contents.additions, contents.bodies.get(&global).copied());
        let mut header = Header {
            interface: additions.interface(contents.pool, self.source(), global),
            ..Header::default()
        };
        header.carried.attachments = self.attachments(contents.pool, global);
        body.inspect(|body| body.update_attachments(&mut header.carried.attachments));
        if contents.pool.global(global).kind == GlobalKind::Variable {
            let initializer = contents.pool.definition(global, self.source());
            let mut printer = Printer::new(contents.pool, out);
            printer.variable_head(global, &header);
            printer.out.push(if initializer.is_some() { " " } else { "" });
            match initializer {
                Some(id) if contents.pool.summary(id).weight > PRINTED_WEIGHT => {
                    printer.out.push("...")
                }
                _ => initializer.into_iter().for_each(|id| printer.constant(id)),
            }
            return printer.variable_tail(global, &header);
        }
        let writer = body.map(|body| body.writer(self, contents.pool));
        Printer::new(contents.pool, out).function(global, &header, writer);
        if let Some(writer) = writer {
            out.push(" ");
            writer.write_body(out);
        }
    }

    /// The globals that are new or have changed, and the declarations that new calls need.
    fn changes(&self, contents: &Contents<'_>, pool: &mut Pool) -> Vec<GlobalChange> {
        let (index, additions) = (self.file().index, contents.additions);
        let changed = index.symbols.ids().filter(|id| additions.changed.contains(id));
        let change = |id| GlobalChange {
            id,
            interface: additions.interfaces.get(&id).cloned(),
            initializer: additions.initializers.get(&id).copied(),
            original: additions.originals.get(&id).copied(),
        };
        let mut changes: Vec<_> =
            changed.chain(additions.globals.iter().copied()).map(change).collect();
        let called: BTreeSet<_> =
            contents.bodies.values().flat_map(|body| body.ir.debug.new_callees()).collect();
        let module = Rewrite::new(index, pool);
        let undeclared = called.into_iter().filter(|&callee| module.debug_callee(callee).is_none());
        changes.extend(undeclared.map(|callee| GlobalChange::declare(index, pool, callee)));
        changes
    }

    fn encode(&self, contents: &Contents<'_>, out: &mut dyn Write) -> Result<(), RunError> {
        let (Tables { file, index, .. }, mut pool) =
            (self.kept.borrow_owner().borrow_dependent(), contents.pool.clone());
        let (changes, additions) = (self.changes(contents, &mut pool), contents.additions);
        let mut module = Rewrite::new(index, &pool);
        module.only_refines = !contents.bodies.values().any(|body| body.is_edited);

        // A module with no compile unit gains one. Any other node goes into each body that has it.
        let (mut listed, mut listed_numbers) = (Vec::new(), Vec::new());
        for (number, node) in additions.debug.iter() {
            let file_name = |file| match additions.debug.get(Node::Numbered(file)) {
                Some(DebugNode::File(name)) => name.as_str(),
                _ => "",
            };
            let added = match *node {
                DebugNode::Unit { .. } if let Some(unit) = debug_info::first_unit(index) => {
                    AddedNode::Shared(unit)
                }
                DebugNode::Unit { .. } | DebugNode::Version => {
                    listed.push(match *node {
                        DebugNode::Unit { file } => debug_info::unit(file_name(file)),
                        _ => debug_info::version_flag(),
                    });
                    listed_numbers.push(number);
                    continue;
                }
                DebugNode::File(ref name) => debug_info::file(name),
                DebugNode::Subprogram { ref name, file, line, unit, .. } => {
                    debug_info::subprogram(name, Node::Numbered(file), line, Node::Numbered(unit))
                }
                DebugNode::Scope { subprogram, file } => {
                    debug_info::scope(subprogram, Node::Numbered(file))
                }
                DebugNode::Location { line, column, scope } => {
                    AddedNode::Location { line, column, scope }
                }
            };
            module.nodes.insert(number, added);
        }
        let (appendix, numbers) =
            module.append(&mut pool, &changes, &listed, file.strings_length(&[]))?;
        module
            .nodes
            .extend(listed_numbers.into_iter().zip(numbers.into_iter().map(AddedNode::Shared)));

        let (mut writer, mut bodies, empty) =
            (BodyWriter::default(), HashMap::new(), Records::default());
        for global in pool.globals().ids() {
            if let Some(body) = contents
                .bodies
                .get(&global)
                .filter(|body| body.is_changed() || module.renumbers_bodies())
            {
                let table = self
                    .table(*additions.originals.get(&global).unwrap_or(&global))
                    .unwrap_or(&empty);
                bodies.insert(
                    global,
                    writer.write(&module, &mut pool, (&body.ir, table), body.added_subprogram)?,
                );
            }
        }
        let target = Target {
            triple: self.triple.as_deref(),
            data_layout: self.data_layout.as_deref(),
            version: None,
        };
        let rewritten = module.assemble(index, &pool, (appendix, bodies), target)?;
        file.write(&[rewritten], out).map_err(RunError::Output)
    }
}

impl Format for BitcodeFormat {
    fn source(&self) -> &dyn ir::Source {
        self.kept.borrow_dependent()
    }

    fn sourced<'a>(&'a self, pool: &'a Pool, function: &'a ir::Function) -> Sourced<'a> {
        self.no_text.sourced(pool, function, self.kept.borrow_dependent())
    }

    fn has_typed_pointers(&self) -> bool {
        self.file().index.types.has_typed_pointers
    }

    fn attachments(&self, _: &mut Pool, global: GlobalId) -> Attachments {
        self.file().global_attachments(global, self.table(global))
    }

    fn first_free_node(&self) -> u32 {
        let own = self.file().tables.last().map_or(0, |last| last.node_offset + last.nodes.len());
        self.file().index.nodes.len() + own
    }

    fn has_debug_version(&self) -> bool {
        self.file().index.module_flag(debug_info::VERSION_FLAG).is_some()
    }

    fn location(&self, node: Node) -> Option<SourceLocation> {
        self.file().location(node)
    }

    fn file_of(&self, scope: Node) -> Option<String> {
        let (number, table) = self.file().find(scope)?;
        self.file().metadata(table).file_of(number)
    }

    fn node_text(&self, pool: &mut Pool, node: Node) -> String {
        let mut text = Text::default();
        self.file().spell_node(pool, node, &mut text);
        text.into_string()
    }

    fn inline_nodes(&self) -> &[u8] {
        &[]
    }

    fn tuple(&self, pool: &mut Pool, node: Node) -> Option<Vec<NodeOperand>> {
        self.file().tuple(pool, node)
    }

    fn print(&self, mut contents: Contents<'_>) -> Vec<u8> {
        let mut out = Text::default();
        out.push(
            "; The variables and functions of a module of bitcode. `llvm-dis` prints all of it.\n",
        );
        let own = self.file().index.symbols.ids().chain(contents.additions.globals.iter().copied());
        for global in own {
            if matches!(
                contents.pool.global(global).kind,
                GlobalKind::Variable | GlobalKind::Function
            ) {
                out.new_line();
                self.print_global(&mut contents, global, &mut out);
                out.new_line();
            }
        }
        out.bytes
    }

    fn print_function(&self, mut contents: Contents<'_>, body: &Body) -> String {
        let mut out = Text::default();
        self.print_global(&mut contents, body.ir.global(), &mut out);
        out.into_string()
    }

    fn write(&self, contents: Contents<'_>, out: &mut dyn Write) -> Result<(), RunError> {
        self.encode(&contents, out)
    }
}
