//! Gives a random function debug info, and takes it away again. Each instruction is on one line.

use std::fmt::Write;
use std::process::Command;
use std::sync::LazyLock;

use foldhash::HashMap;
use irfold::{Function, Opcode, Type, TypeKind, Value};
use regex::Regex;

use crate::process::piped;

/// What any number of functions in one module share.
pub const UNIT: &str = r#"!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
"#;

/// A function's own nodes have numbers of four digits. The first is its subprogram.
const SUBPROGRAM: usize = 1000;
pub static OWN_NODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"!(\d{4})\b").expect("it is valid"));
static ADDED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^( *#dbg_.*)?\n|,? !dbg !\d+").expect("it is valid"));

/// The nodes of one function.
struct Nodes(Vec<String>);

impl Nodes {
    fn add(&mut self, node: String) -> usize {
        self.0.push(node);
        SUBPROGRAM + self.0.len() - 1
    }

    /// A record that puts a new variable of type `ty` in or at `value`.
    fn record(&mut self, kind: &str, value: &str, ty: Type, location: usize) -> String {
        let bits = 8 * ty.size().unwrap_or_default();
        let ty =
            self.add(format!("!DIBasicType(name: \"t\", size: {bits}, encoding: DW_ATE_unsigned)"));
        let variable = self
            .add(format!("!DILocalVariable(name: \"v{ty}\", scope: !{SUBPROGRAM}, type: !{ty})"));
        format!("    #dbg_{kind}({value}, !{variable}, !DIExpression(), !{location})\n")
    }
}

/// `text`, which defines `function`, with a location for each instruction, and a variable for each
/// slot and each scalar.
pub fn with_debug_info(text: &str, function: Function) -> String {
    let defined: HashMap<_, _> = function
        .instructions()
        .filter_map(|inst| Some((Value::from(inst).name()?, inst)))
        .collect();
    let subprogram =
        "distinct !DISubprogram(name: \"f\", type: !3, spFlags: DISPFlagDefinition, unit: !0)";
    let (mut nodes, mut out, mut pending) =
        (Nodes(vec![subprogram.into()]), String::new(), String::new());
    for (number, line) in text.lines().enumerate() {
        let Some(code) = line.strip_prefix("  ") else {
            match line.strip_suffix('{') {
                Some(header) => out += &format!("{header}!dbg !{SUBPROGRAM} {{\n"),
                None => out.extend([line, "\n"]),
            }
            continue;
        };
        let inst = code.strip_prefix('%').and_then(|rest| defined.get(rest.split(' ').next()?));
        let location = nodes.add(format!("!DILocation(line: {number}, scope: !{SUBPROGRAM})"));
        if !inst.is_some_and(|inst| matches!(inst.opcode(), Opcode::Phi | Opcode::LandingPad)) {
            out += &std::mem::take(&mut pending);
        }
        writeln!(out, "{line}, !dbg !{location}").expect("a string takes any text");
        let Some(&inst) = inst.filter(|inst| !inst.opcode().is_terminator()) else { continue };
        let value = Value::from(inst).to_string();
        if let Some(ty) = inst.source_type().filter(|_| inst.opcode() == Opcode::Alloca) {
            pending += &nodes.record("declare", &value, ty, location);
        } else if !matches!(inst.ty().kind(), TypeKind::Struct { .. } | TypeKind::Array { .. }) {
            pending += &nodes.record("value", &value, inst.ty(), location);
        }
    }
    let own = (SUBPROGRAM..).zip(nodes.0).map(|(number, node)| format!("!{number} = {node}\n"));
    out + UNIT + &own.collect::<String>()
}

/// The function in `text`, up to its closing brace.
fn definition(text: &str) -> &str {
    &text[text.find("define ").unwrap_or_default()..text.find("\n}").unwrap_or(text.len())]
}

/// Whether the functions in `twin` and `plain` differ only in the debug info of `twin`.
pub fn has_same_code(twin: &str, plain: &str) -> bool {
    let [ours, theirs] = [twin, plain].map(|text| ADDED.replace_all(definition(text), ""));
    // An instruction that loses its location is printed anew, so `i1 0` may become `i1 false`.
    let respelled = |code: &str| {
        piped(Command::new("opt-22").arg("-S"), &plain.replacen(definition(plain), code, 1)).ok()
    };
    ours == theirs || respelled(&ours).is_some_and(|ours| Some(ours) == respelled(&theirs))
}
