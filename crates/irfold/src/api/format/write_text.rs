//! Writes a module as text: its source with each change in its place, and then what was added.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::{Contents, Format, TextFormat};
use crate::api::body::Body;
use crate::api::debug_info::DebugNode;
use crate::ir::{GlobalId, GlobalKind, Id, Local, Node, Span};
use crate::text::{BlockNumbers, Cursor, Header, Index, Printer, Text};

/// A change to the source.
enum Edit<'a> {
    /// The keyword and the value of a `target` line.
    Target(&'static str, &'a str),
    /// The added structs, which must be defined before their first use.
    Structs,
    Global(GlobalId),
    /// The added globals and metadata.
    Additions,
}

struct ModuleWriter<'a> {
    format: &'a TextFormat,
    index: &'a Index<'a>,
    contents: Contents<'a>,
    block_numbers: HashMap<GlobalId, BlockNumbers>,
}

pub(super) fn write(format: &TextFormat, contents: Contents<'_>) -> Vec<u8> {
    let index = format.index();
    let mut writer = ModuleWriter { format, index, contents, block_numbers: HashMap::new() };
    let (edits, additions) = (writer.edits(), writer.contents.additions);
    let mut cursor = Cursor::new(index, 0, Vec::with_capacity(index.text.len()));
    if additions.globals.is_empty() && !edits.iter().any(|edit| matches!(edit.1, Edit::Global(_))) {
        cursor.keep_perishables();
    }
    for (span, edit) in edits {
        match edit {
            Edit::Target(keyword, value) if span.is_empty() => {
                cursor.replace(span, |out| out.target_line(keyword, value));
            }
            Edit::Target(_, value) => cursor.replace(span, |out| out.string(value.as_bytes())),
            Edit::Structs => cursor.replace(span, |out| writer.structs(out)),
            Edit::Global(global) => writer.edit_global(global, &mut cursor),
            Edit::Additions => cursor.replace(span, |out| {
                additions.globals.iter().for_each(|&global| writer.add_global(global, out));
                writer.debug_intrinsics(out);
                writer.debug_nodes(out);
            }),
        }
    }
    cursor.finish(index.text.len()).renumbered(&writer.block_numbers)
}

/// Starts a new entity, after an empty line.
fn set_apart(out: &mut Text) {
    if !out.bytes.is_empty() {
        out.new_line();
    }
}

impl<'a> ModuleWriter<'a> {
    /// In the order of the text.
    fn edits(&self) -> Vec<(Span, Edit<'a>)> {
        let (format, index, additions) = (self.format, self.index, self.contents.additions);
        let mut edits = Vec::new();
        // LLVM cannot read a label once it has passed over a summary.
        let end = index.summary_start.unwrap_or(index.text.len());
        for (keyword, value, span) in [
            ("datalayout", &format.data_layout, index.layout_span),
            ("triple", &format.triple, index.triple_span),
        ] {
            let value = value.as_deref().filter(|value| span.is_some() || !value.is_empty());
            edits.extend(
                value.map(|value| (span.unwrap_or_default(), Edit::Target(keyword, value))),
            );
        }
        if !additions.structs.is_empty() {
            let first = index.statements.get(GlobalId::new(0));
            let at = first.map_or(end, |first| first.range().start.min(end));
            edits.push((Span::new(at, at), Edit::Structs));
        }
        let is_changed = |global: &GlobalId| {
            additions.changed.contains(global)
                || self.contents.bodies.get(global).is_some_and(|body| body.is_changed())
        };
        let changed = index.statements.iter().filter(|(global, _)| is_changed(global));
        edits.extend(changed.map(|(global, &span)| (span, Edit::Global(global))));
        edits.push((Span::new(end, end), Edit::Additions));
        edits.sort_by_key(|edit| edit.0.start);
        edits
    }

    fn structs(&self, out: &mut Text) {
        if !matches!(out.bytes[..], [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n']) {
            out.new_line();
        }
        for &ty in &self.contents.additions.structs {
            Printer::new(self.contents.pool, out).struct_definition(ty);
            out.new_line();
        }
        if self.index.statements.len() > 0 {
            out.new_line();
        }
    }

    fn header(&mut self, global: GlobalId, body: Option<&Body>) -> Header<'a> {
        let Contents { pool, additions, .. } = &mut self.contents;
        let mut carried = self.index.global_text(pool, global).unwrap_or_default();
        if let Some(&original) = additions.originals.get(&global) {
            carried.properties =
                self.index.global_text(pool, original).unwrap_or_default().properties;
            carried.properties.retain(|property| !property.starts_with(b"comdat"));
        }
        body.inspect(|body| body.update_attachments(&mut carried.attachments));
        let interface = additions.interface(pool, self.index, global);
        Header { interface, carried, source: self.index.text }
    }

    fn edit_global(&mut self, global: GlobalId, cursor: &mut Cursor<'_>) {
        let body = self.contents.bodies.get(&global).copied();
        let (header, additions) = (self.header(global, body), self.contents.additions);
        let (pool, place) = (&*self.contents.pool, &header.carried);
        match body.filter(|body| !body.is_built) {
            Some(body) => {
                let writer = body.writer(self.format, pool);
                // The source may leave a parameter's name out, where no patch could put one.
                let is_named = |param| body.ir.given_name(Local::Inst(param)).is_some();
                if additions.changed.contains(&global)
                    || body.added_subprogram.is_some()
                    || body.ir.params().any(is_named)
                {
                    cursor.replace(place.head, |out| {
                        Printer::new(pool, out).function(global, &header, Some(writer));
                    });
                    writer.write_body_in_place(cursor);
                } else {
                    writer.write_in_place(cursor);
                }
                let spans = self.format.sourced(pool, &body.ir).spans;
                self.block_numbers
                    .insert(global, body.names(self.format, pool).block_numbers(spans));
            }
            None if pool.global(global).kind == GlobalKind::Function => {
                cursor.replace(place.head, |out| self.function(global, &header, out));
            }
            None => {
                cursor.replace(place.head, |out| {
                    Printer::new(pool, out).variable_head(global, &header);
                });
                if additions.initializers.contains_key(&global) {
                    cursor.replace(place.initializer, |out| self.initializer(global, out));
                }
                cursor.replace(place.tail, |out| {
                    Printer::new(pool, out).variable_tail(global, &header);
                });
            }
        }
    }

    fn add_global(&mut self, global: GlobalId, out: &mut Text) {
        let header = self.header(global, self.contents.bodies.get(&global).copied());
        let pool = &*self.contents.pool;
        set_apart(out);
        if pool.global(global).kind == GlobalKind::Function {
            self.function(global, &header, out);
        } else {
            Printer::new(pool, out).variable_head(global, &header);
            self.initializer(global, out);
            Printer::new(pool, out).variable_tail(global, &header);
        }
        out.new_line();
    }

    /// A declaration, or a function with a body that the source does not have.
    fn function(&self, global: GlobalId, header: &Header<'_>, out: &mut Text) {
        let pool = &*self.contents.pool;
        let writer = self.contents.bodies.get(&global).map(|body| body.writer(self.format, pool));
        Printer::new(pool, out).function(global, header, writer);
        if let Some(writer) = writer {
            out.push(" ");
            writer.write_body(out);
        }
    }

    fn initializer(&self, global: GlobalId, out: &mut Text) {
        if let Some(&initializer) = self.contents.additions.initializers.get(&global) {
            out.push(" ");
            Printer::new(self.contents.pool, out).constant(initializer);
        }
    }

    /// Declares the intrinsics that new debug records are calls to.
    fn debug_intrinsics(&self, out: &mut Text) {
        let called = self.contents.bodies.values().flat_map(|body| body.ir.debug.new_callees());
        let mut declarations = Text { crlf: self.index.has_crlf, ..Text::default() };
        declarations.declare_missing(self.contents.pool, called.collect::<BTreeSet<_>>());
        if !declarations.bytes.is_empty() && !out.bytes.ends_with(b"\n") {
            out.new_line();
        }
        out.push(declarations.bytes);
    }

    /// A list such as `!llvm.dbg.cu` may be defined in several parts, so the source's stay as they are.
    fn debug_nodes(&self, out: &mut Text) {
        for (position, (node, data)) in self.contents.additions.debug.iter().enumerate() {
            if position == 0 {
                set_apart(out);
            }
            let reference = |out: &mut Text| out.node(Node::Numbered(node), &[]);
            let list = match data {
                DebugNode::Unit { .. } => Some("!llvm.dbg.cu = !{"),
                DebugNode::Version => Some("!llvm.module.flags = !{"),
                _ => None,
            };
            if let Some(list) = list {
                out.push(list);
                reference(out);
                out.push("}");
                out.new_line();
            }
            reference(out);
            out.push(" = ");
            data.spell(self.index.text, out);
            out.new_line();
        }
    }
}

/// One function alone, with its header.
pub(super) fn function(format: &TextFormat, contents: Contents<'_>, body: &Body) -> Text {
    let index = format.index();
    let mut writer = ModuleWriter { format, index, contents, block_numbers: HashMap::new() };
    let (global, mut out) = (body.ir.global(), Text::default());
    let header = writer.header(global, Some(body));
    writer.function(global, &header, &mut out);
    out
}
