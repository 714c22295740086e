//! Source locations: reading them, and making the line tables that new ones need.

use hashbrown::HashMap;

use super::editing::Editing;
use super::format::Format;
use super::module::State;
use super::{Function, Instruction, Misuse, Module};
use crate::ir::{self, Attachment, GlobalId, InstId, Node};
use crate::text::{SourceLocation, Text};

/// A `DILocation` has 16 bits for it.
const MAX_COLUMN: u32 = u16::MAX as u32;

/// A node of debug info that the API has made. Each `u32` but a line or a column is another's number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum DebugNode {
    /// The module flag without which LLVM ignores debug info.
    Version,
    File(String),
    /// A compile unit with line tables only.
    Unit {
        file: u32,
    },
    /// `body` tells two bodies for one function apart.
    Subprogram {
        name: String,
        body: usize,
        file: u32,
        line: u32,
        unit: u32,
    },
    /// The part of a subprogram that is in another file.
    Scope {
        subprogram: Node,
        file: u32,
    },
    Location {
        line: u32,
        column: u32,
        scope: Node,
    },
}

impl DebugNode {
    /// `source` is the text that has any node without a number.
    pub(super) fn spell(&self, source: &[u8], out: &mut Text) {
        match self {
            Self::Version => out.push("!{i32 2, !\"Debug Info Version\", i32 3}"),
            Self::File(name) => {
                out.push("!DIFile(filename: ");
                out.string(name.as_bytes());
                out.push(", directory: \"\")");
            }
            Self::Unit { file } => out.show(format_args!(
                "distinct !DICompileUnit(language: DW_LANG_C, file: !{file}, emissionKind: LineTablesOnly)"
            )),
            Self::Subprogram { name, file, line, unit, .. } => {
                out.push("distinct !DISubprogram(name: ");
                out.string(name.as_bytes());
                out.show(format_args!(", scope: !{file}, file: !{file}, line: {line}, "));
                out.push("type: !DISubroutineType(types: !{}), ");
                out.show(format_args!("scopeLine: {line}, spFlags: DISPFlagDefinition, unit: !{unit})"));
            }
            Self::Scope { subprogram, file } => {
                out.push("!DILexicalBlockFile(scope: ");
                out.node(*subprogram, source);
                out.show(format_args!(", file: !{file}, discriminator: 0)"));
            }
            Self::Location { line, column, scope } => {
                out.show(format_args!("!DILocation(line: {line}, column: {column}, scope: "));
                out.node(*scope, source);
                out.push(")");
            }
        }
    }
}

/// The nodes that the API has made, each once. They are numbered on from those of the file.
#[derive(Default)]
pub(super) struct DebugNodes {
    first: u32,
    nodes: Vec<DebugNode>,
    numbers: HashMap<DebugNode, u32>,
    unit: Option<u32>,
}

impl DebugNodes {
    /// Each with its number, and after those that it refers to.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &DebugNode)> {
        (self.first..).zip(&self.nodes)
    }

    /// `None` if `node` is the file's.
    pub(super) fn get(&self, node: Node) -> Option<&DebugNode> {
        let Node::Numbered(number) = node else { return None };
        self.nodes.get(number.checked_sub(self.first)? as usize)
    }

    fn add(&mut self, format: &dyn Format, node: DebugNode) -> u32 {
        if self.nodes.is_empty() {
            self.first = format.first_free_node();
        }
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.first.saturating_add(self.nodes.len() as u32 - 1)
        })
    }

    /// The one compile unit of all added subprograms. It is named for the file of the first.
    fn unit(&mut self, format: &dyn Format, file: &str) -> u32 {
        if let Some(unit) = self.unit {
            return unit;
        }
        // LLVM demands a name here, though not of a scope's file.
        let name = if file.is_empty() { "<unknown>" } else { file };
        let file = self.add(format, DebugNode::File(name.to_owned()));
        if !format.has_debug_version() {
            self.add(format, DebugNode::Version);
        }
        let unit = self.add(format, DebugNode::Unit { file });
        *self.unit.insert(unit)
    }

    fn file_of(&self, format: &dyn Format, scope: Node) -> Option<String> {
        match self.get(scope) {
            Some(DebugNode::File(name)) => Some(name.clone()),
            Some(DebugNode::Subprogram { file, .. } | DebugNode::Scope { file, .. }) => {
                self.file_of(format, Node::Numbered(*file))
            }
            _ => format.file_of(scope),
        }
    }
}

/// The `!dbg` among `attachments`.
fn location_among(attachments: &[Attachment]) -> Option<Node> {
    attachments.iter().find(|one| *one.kind == *Attachment::LOCATION).map(|one| one.node)
}

impl State {
    pub(super) fn source_location(
        &self,
        module: &Module,
        function: &ir::Function,
        inst: InstId,
    ) -> Option<SourceLocation> {
        let (format, debug) = (&*module.format, &self.additions.debug);
        let node = location_among(&function.attachments(module.source(), inst))?;
        match debug.get(node) {
            Some(&DebugNode::Location { line, column, scope }) => (line > 0)
                .then(|| Some(SourceLocation::new(debug.file_of(format, scope)?, line, column)))?,
            _ => format.location(node),
        }
    }

    pub(super) fn is_from_file(&self, global: GlobalId) -> bool {
        use crate::ir::Id;
        self.additions.globals.first().is_none_or(|first| global.index() < first.index())
    }
}

impl Editing<'_> {
    pub(super) fn location_of(&self, inst: InstId) -> Option<Node> {
        location_among(&self.body.ir.attachments(self.function.module.source(), inst))
    }

    /// The function's `DISubprogram`, if it has debug info.
    pub(super) fn subprogram(&mut self) -> Option<Node> {
        if self.body.is_built || self.body.added_subprogram.is_some() {
            return self.body.added_subprogram;
        }
        let format = &self.function.module.format;
        location_among(&format.attachments(&mut self.state.pool, self.body.ir.global()))
    }

    fn add_node(&mut self, node: DebugNode) -> u32 {
        self.state.additions.debug.add(&*self.function.module.format, node)
    }

    /// A node for `location` in this function, which gets debug info if it had none.
    pub(super) fn location_node(&mut self, location: &SourceLocation) -> Result<Node, Misuse> {
        let line = location.line() as u32;
        let column =
            location.column().map(|column| column as u32).filter(|&column| column <= MAX_COLUMN);
        let mut scope = match self.subprogram() {
            Some(subprogram) => subprogram,
            None => self.add_subprogram(location.file(), line)?,
        };
        let own_file = self.state.additions.debug.file_of(&*self.function.module.format, scope);
        if own_file.as_deref() != Some(location.file()) {
            let file = self.add_node(DebugNode::File(location.file().to_owned()));
            scope = Node::Numbered(self.add_node(DebugNode::Scope { subprogram: scope, file }));
        }
        let column = column.unwrap_or(0);
        Ok(Node::Numbered(self.add_node(DebugNode::Location { line, column, scope })))
    }

    fn add_subprogram(&mut self, file: &str, line: u32) -> Result<Node, Misuse> {
        let insts: Vec<_> = self.body.ir.instructions().collect();
        let has_scopes = !self.body.ir.debug.is_empty()
            || insts.iter().any(|&inst| self.location_of(inst).is_some());
        Misuse::refuse(
            has_scopes,
            "a location in a function that has locations but no subprogram",
        )?;
        let unit = self.state.additions.debug.unit(&*self.function.module.format, file);
        let file = self.add_node(DebugNode::File(file.to_owned()));
        let (name, body) = (self.function.name().to_owned(), self.function.position);
        let node =
            Node::Numbered(self.add_node(DebugNode::Subprogram { name, body, file, line, unit }));
        self.body.added_subprogram = Some(node);
        insts.into_iter().for_each(|inst| self.locate_call(inst));
        Ok(node)
    }

    /// In a function with debug info, LLVM demands a location on each call that it might inline.
    /// One that has none gets line 0, which marks code that the compiler made up.
    pub(super) fn locate_call(&mut self, inst: InstId) {
        if self.body.ir[inst].opcode.is_call()
            && !self.calls_primitive(inst)
            && self.location_of(inst).is_none()
            && let Some(scope) = self.subprogram()
        {
            let node = self.add_node(DebugNode::Location { line: 0, column: 0, scope });
            self.set_location(inst, Some(Node::Numbered(node)));
        }
    }

    pub(super) fn set_location(&mut self, inst: InstId, node: Option<Node>) {
        if self.location_of(inst) != node {
            self.add(|editor| {
                let attachments = &mut editor.carried_mut(inst).attachments;
                attachments.retain(|attachment| *attachment.kind != *Attachment::LOCATION);
                attachments.insert_many(
                    0,
                    node.map(|node| Attachment { kind: Attachment::LOCATION.into(), node }),
                );
            });
        }
        self.locate_call(inst);
    }
}

impl Function<'_> {
    /// As [`Editing::location_node`]. If the function gains debug info, the calls to it that the
    /// file has may come to need a location.
    pub(super) fn location_node(self, location: &SourceLocation) -> Result<Node, Misuse> {
        let mut editing = self.extend();
        let had_none = editing.body.added_subprogram.is_none();
        let node = editing.location_node(location)?;
        let gained = had_none && editing.body.added_subprogram.is_some();
        let has_old_calls = gained && editing.state.is_from_file(self.global().id);
        drop(editing);
        if has_old_calls {
            for user in self.global().users() {
                _ = user.edit().map(|mut editing| editing.locate_call(user.id));
            }
        }
        Ok(node)
    }
}

/// Debug info.
impl Instruction<'_> {
    /// Where in the program's source it came from, if it has debug info.
    pub fn source_location(self) -> Option<SourceLocation> {
        let (module, body) = (self.function.module, self.function.peek());
        module.read().source_location(module, &body.ir, self.id)
    }

    /// Sets where in the program's source it came from. A function that has no debug info gets a
    /// line table, and the module a compile unit for that.
    ///
    /// # Errors
    ///
    /// It is erased, or its function has locations and yet no debug info of its own.
    pub fn set_source_location(self, location: Option<&SourceLocation>) -> Result<(), Misuse> {
        drop(self.edit()?);
        let node = location.map(|location| self.function.location_node(location)).transpose()?;
        self.edit()?.set_location(self.id, node);
        Ok(())
    }
}
