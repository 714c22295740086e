//! The metadata that is attached to instructions and globals.

use std::fmt;

use super::{Constant, Global, Instruction, Module, handle};
use crate::ir::{Attachment, Attachments, Node};
use crate::text::{NodeOperand, Text};

/// A metadata node.
///
/// ```
/// use irfold::{MetadataOperand, Module};
///
/// let module = Module::parse(
///     r#"define i8 @f(ptr %p) { %v = load i8, ptr %p, !note !0  ret i8 %v }
///        !0 = !{!"hot", i32 7}"#,
/// )?;
/// let load = module.function("f").unwrap().instructions().next().unwrap();
/// let [("note", node)] = load.attachments()[..] else { panic!() };
/// assert_eq!(node.to_string(), r#"!{!"hot", i32 7}"#);
/// assert_eq!(node.operands().unwrap()[0], MetadataOperand::String("hot"));
/// # Ok::<(), irfold::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Metadata<'m> {
    module: &'m Module,
    node: Node,
}

handle!(Metadata, |this| this.module, this.node);

/// An operand of a [`Metadata`] tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MetadataOperand<'m> {
    /// `null`
    Null,
    /// Another node.
    Node(Metadata<'m>),
    /// A string, without quotes or escapes.
    String(&'m str),
    /// A constant.
    Constant(Constant<'m>),
}

impl<'m> Metadata<'m> {
    /// The operands of a tuple, `!{...}`. `None` for a node of debug info, which only displays.
    pub fn operands(self) -> Option<Vec<MetadataOperand<'m>>> {
        let module = self.module;
        let operands = module.format.tuple(&mut module.lock().pool, self.node)?;
        let operand = |operand| match operand {
            NodeOperand::Null => MetadataOperand::Null,
            NodeOperand::Node(node) => MetadataOperand::Node(Self { module, node }),
            NodeOperand::String(text) => MetadataOperand::String(module.lend(text)),
            NodeOperand::Constant(id) => MetadataOperand::Constant(Constant { module, id }),
        };
        Some(operands.into_iter().map(operand).collect())
    }
}

/// As IR spells the node out, with the nodes in it by their numbers.
impl fmt::Display for Metadata<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let added = self.module.read().additions.debug.get(self.node).cloned();
        let Some(added) = added else {
            let text = self.module.format.node_text(&mut self.module.lock().pool, self.node);
            return f.write_str(&text);
        };
        let mut text = Text::default();
        added.spell(self.module.format.inline_nodes(), &mut text);
        f.write_str(text.into_string().trim_start_matches("distinct "))
    }
}

impl Module {
    fn attachments(&self, attachments: Attachments) -> Vec<(&str, Metadata<'_>)> {
        let handle = |Attachment { kind, node }| (self.lend(kind), Metadata { module: self, node });
        attachments.into_iter().map(handle).collect()
    }
}

impl<'m> Instruction<'m> {
    /// Its metadata, each with its kind, such as `tbaa` or `dbg`.
    pub fn attachments(self) -> Vec<(&'m str, Metadata<'m>)> {
        let module = self.function.module;
        module.attachments(self.function.peek().ir.attachments(module.source(), self.id))
    }
}

impl<'m> Global<'m> {
    /// The metadata of a variable or a function, each with its kind.
    pub fn attachments(self) -> Vec<(&'m str, Metadata<'m>)> {
        let mut attachments = self.module.format.attachments(&mut self.module.lock().pool, self.id);
        if let Some(function) = self.as_function() {
            function.peek().update_attachments(&mut attachments);
        }
        self.module.attachments(attachments)
    }
}
