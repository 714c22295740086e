//! Spells what a function carries, for reports and for the library's `Display`.

use super::records::Opaque;
use super::source::Recorded;
use crate::bitcode::codes::{constant, metadata};
use crate::bitcode::fault::Checked;
use crate::bitcode::stream::Fields;
use crate::ir::{Carried, Expression, Node, Pool, Source, Span};
use crate::text::{Foreign, ForeignOperand, NodeOperand, Printer, Text};

impl Foreign for Recorded<'_> {
    fn carried(&self, origin: Span) -> Carried {
        Carried {
            attachments: self.attachments(origin),
            call: Some(self.carried_call(origin).into()),
        }
    }

    fn operand(&self, origin: Span) -> ForeignOperand {
        let table = self.owner(origin);
        match table.opaques[origin.start as usize].1 {
            Opaque::Assembly(number) => {
                let (mut record, mut text) = (Vec::new(), Text::default());
                let found = self.index.constant_record(&table.constants, number, &mut record);
                if let Some(Ok((code, _))) = found {
                    // What is malformed is the verifier's to report.
                    _ = assembly(code, Fields::new(&record, 0), &mut text);
                }
                ForeignOperand::Assembly(text)
            }
            Opaque::Node(number) => ForeignOperand::Node(table.node(self.index, number)),
            Opaque::Values(record) => ForeignOperand::Values(record),
            Opaque::Label(block) => ForeignOperand::Label(block),
        }
    }

    fn inline_node(&self, origin: Span, out: &mut Text) {
        self.spell_location(Node::Inline(origin), out);
    }

    fn debug_node(&self, origin: Span) -> (Node, Option<Expression>) {
        (self.owner(origin).node(self.index, origin.start), self.expression(origin))
    }

    fn assignment(&self, origin: Span) -> Node {
        let table = self.owner(origin);
        table.node(self.index, table.debug[origin.start as usize].assignment)
    }
}

fn assembly(code: u32, mut fields: Fields<'_>, out: &mut Text) -> Checked<()> {
    let _type = fields.take((code == constant::ASSEMBLY).into())?;
    let flags = fields.next()?;
    out.push("asm");
    for (bit, word) in [" sideeffect", " alignstack", " inteldialect", " unwind"].iter().enumerate()
    {
        out.push(if flags >> bit & 1 == 1 { word } else { "" });
    }
    for before in [" ", ", "] {
        let length = fields.next()?;
        out.push(before);
        out.string(&Fields::new(fields.take(length)?, 0).text());
    }
    Ok(())
}

impl Recorded<'_> {
    fn spell_location(self, node: Node, out: &mut Text) -> Option<()> {
        let ([line, column, scope], table) = self.location_parts(node)?;
        out.show(format_args!("!DILocation(line: {line}, column: {column}, scope: "));
        out.node(self.node_in(table, scope as u32), &[]);
        out.push(")");
        Some(())
    }

    /// The operands of a node, if it is a tuple.
    pub(crate) fn tuple(self, pool: &mut Pool, node: Node) -> Option<Vec<NodeOperand>> {
        let (number, table) = self.find(node)?;
        let nodes = self.metadata(table);
        let operand = |operand: Option<u64>| match operand {
            None => Some(NodeOperand::Null),
            Some(number) if let Some(text) = nodes.string(number) => {
                Some(NodeOperand::String(text.into()))
            }
            Some(number) if nodes.value(number).is_some() => {
                nodes.constant(pool, number).map(NodeOperand::Constant)
            }
            Some(number) => {
                Some(NodeOperand::Node(self.node_in(table, nodes.defined(number, 0).ok()?)))
            }
        };
        nodes.tuple(number)?.into_iter().map(operand).collect()
    }

    /// A tuple, a location or an expression as IR spells it. Of any other node, its kind of record.
    pub(crate) fn spell_node(self, pool: &mut Pool, node: Node, out: &mut Text) -> Option<()> {
        if let Some(operands) = self.tuple(pool, node) {
            out.push("!{");
            for (position, operand) in operands.into_iter().enumerate() {
                out.push(if position == 0 { "" } else { ", " });
                match operand {
                    NodeOperand::Null => out.push("null"),
                    NodeOperand::Node(node) => out.node(node, &[]),
                    NodeOperand::String(text) => {
                        out.push("!");
                        out.string(&text);
                    }
                    NodeOperand::Constant(id) => Printer::new(pool, out).typed_constant(id),
                }
            }
            out.push("}");
        } else if self.spell_location(node, out).is_none() {
            let (number, table) = self.find(node)?;
            match (
                self.metadata(table).expression(number),
                self.metadata(table).record(number, &mut Vec::new())?,
            ) {
                (Some(expression), _) => out.debug_expression(&expression),
                (_, (metadata::SUBPROGRAM, _)) => out.push("!DISubprogram(...)"),
                (_, (code, _)) => out.show(format_args!("<a node of kind {code}>")),
            }
        }
        Some(())
    }
}
