//! The records of the few nodes that make a line table, with the fields that LLVM 14 has. Later
//! releases take the rest to be zero.

use super::codes::metadata as code;
use super::read::Index;
use super::write::NodeField::{self, Constant, Nested, Number};
use super::write::{AddedNode, ListedNode};
use crate::ir::Node;

/// The module flag without which LLVM ignores debug info.
pub(crate) const VERSION_FLAG: &[u8] = b"Debug Info Version";
const UNITS: &str = "llvm.dbg.cu";

const NONE: NodeField = Number(0);
const DISTINCT: u64 = 1;

fn string(text: impl AsRef<[u8]>) -> NodeField {
    NodeField::String(text.as_ref().to_vec())
}

pub(crate) fn first_unit(index: &Index<'_>) -> Option<u32> {
    index.nodes.list(UNITS.as_bytes()).first().and_then(|&unit| unit.try_into().ok())
}

pub(crate) fn version_flag() -> ListedNode {
    let (warn_if_different, version) = (Constant(2), Constant(3));
    let fields = vec![warn_if_different, string(VERSION_FLAG), version];
    ListedNode { list: "llvm.module.flags", code: code::NODE, fields }
}

/// Its name, and no directory or checksum.
fn file_fields(name: &str) -> Vec<NodeField> {
    vec![NONE, if name.is_empty() { NONE } else { string(name) }, NONE, NONE, NONE]
}

pub(crate) fn file(name: &str) -> AddedNode {
    AddedNode::Record { code: code::FILE, fields: file_fields(name) }
}

/// A compile unit with line tables only.
pub(crate) fn unit(file: &str) -> ListedNode {
    const LANGUAGE_C: u64 = 2;
    const LINE_TABLES_ONLY: u64 = 2;
    let mut fields = vec![NONE; 17];
    (fields[0], fields[1], fields[2]) =
        (Number(DISTINCT), Number(LANGUAGE_C), Nested(code::FILE, file_fields(file)));
    // The last says that inlined calls are described in split files, which is the default.
    (fields[8], fields[16]) = (Number(LINE_TABLES_ONLY), Number(1));
    ListedNode { list: UNITS, code: code::COMPILE_UNIT, fields }
}

pub(crate) fn subprogram(name: &str, file: Node, line: u32, unit: Node) -> AddedNode {
    /// The record has the unit, and its flags in one field.
    const LAYOUT: u64 = 2 | 4;
    const IS_DEFINITION: u64 = 8;
    /// The type has no references by name.
    const TYPE_LAYOUT: u64 = 2;
    let ty = Nested(
        code::SUBROUTINE_TYPE,
        vec![Number(TYPE_LAYOUT), NONE, Nested(code::NODE, vec![]), NONE],
    );
    let (file, line) = (NodeField::Node(file), Number(line.into()));
    let mut fields = vec![
        Number(DISTINCT | LAYOUT),
        file.clone(),
        string(name),
        NONE,
        file,
        line.clone(),
        ty,
        line,
    ];
    fields.resize(19, NONE);
    (fields[9], fields[12]) = (Number(IS_DEFINITION), NodeField::Node(unit));
    AddedNode::Record { code: code::SUBPROGRAM, fields }
}

/// The part of a subprogram that is in another file.
pub(crate) fn scope(subprogram: Node, file: Node) -> AddedNode {
    let fields = vec![NONE, NodeField::Node(subprogram), NodeField::Node(file), NONE];
    AddedNode::Record { code: code::LEXICAL_BLOCK_FILE, fields }
}
