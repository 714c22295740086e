//! Writes functions whose blocks branch anywhere, on a few narrow variables that are mostly constant.
//!
//! The other generators nest their statements as a front end does. These have what they seldom
//! reach: blocks that branch to themselves, loops with two ways in, repeated edges, and branches on
//! the very phis that they feed.

use std::fmt::Write;

use fastrand::Rng;

const HEAD: &str = "target datalayout = \"e-p:16:16\"
declare void @use(...)
declare i1 @get.i1() willreturn nounwind memory(inaccessiblemem: readwrite)
define void @f(i1 %v0, i2 %v1) {
";
const OPERATORS: [&str; 7] = ["add", "add nuw", "add nsw", "sub", "and", "or", "xor"];
const PREDICATES: [&str; 4] = ["eq", "ne", "ult", "slt"];

/// A block whose phis are yet to get their incoming values.
struct Block {
    /// The variable and the name of each.
    phis: Vec<(usize, String)>,
    statements: String,
    /// What the variables hold at its end.
    values: Vec<String>,
}

struct Tangle {
    rng: Rng,
    /// The width of each variable.
    widths: Vec<u32>,
    /// The slot of each variable, unless they are in SSA form.
    slots: Vec<String>,
    /// What each variable holds here, in SSA form.
    values: Vec<String>,
    /// The statements of the current block.
    text: String,
    names: usize,
}

impl Tangle {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, operation: &str) -> String {
        let name = self.name();
        _ = writeln!(self.text, "  {name} = {operation}");
        name
    }

    /// A value that needs no definition.
    fn leaf(&mut self, width: u32) -> String {
        match self.rng.u8(..40) {
            0 => "undef".into(),
            1 => "poison".into(),
            2..6 => format!("%v{}", width - 1),
            _ => self.rng.u32(..1 << width).to_string(),
        }
    }

    fn read(&mut self, variable: usize) -> String {
        match self.slots.get(variable) {
            Some(slot) => self.define(&format!("load i{}, ptr {slot}", self.widths[variable])),
            None => self.values[variable].clone(),
        }
    }

    fn assign(&mut self, variable: usize, value: String) {
        if let Some(slot) = self.slots.get(variable) {
            _ = writeln!(self.text, "  store i{} {value}, ptr {slot}", self.widths[variable]);
        }
        self.values[variable] = value;
    }

    /// Some variable's width and value.
    fn any(&mut self) -> (u32, String) {
        let variable = self.rng.usize(..self.widths.len());
        (self.widths[variable], self.read(variable))
    }

    fn operand(&mut self, width: u32) -> String {
        let variable = self.rng.usize(..self.widths.len());
        if self.widths[variable] == width { self.read(variable) } else { self.leaf(width) }
    }

    fn condition(&mut self) -> String {
        if self.rng.u8(..3) == 0 {
            return self.define("call noundef i1 @get.i1()");
        }
        let (width, value) = self.any();
        if width == 1 {
            return value;
        }
        let other = if self.rng.bool() { self.leaf(width) } else { self.operand(width) };
        let predicate = PREDICATES[self.rng.usize(..PREDICATES.len())];
        self.define(&format!("icmp {predicate} i{width} {value}, {other}"))
    }

    fn statement(&mut self) {
        let variable = self.rng.usize(..self.widths.len());
        let width = self.widths[variable];
        let value = match self.rng.u8(..8) {
            0 | 1 => self.leaf(width),
            2 => self.operand(width),
            3 => {
                let (test, yes, no) = (self.condition(), self.operand(width), self.leaf(width));
                self.define(&format!("select i1 {test}, i{width} {yes}, i{width} {no}"))
            }
            4 | 5 => {
                let other = if self.rng.bool() { self.leaf(width) } else { self.operand(width) };
                let (own, operator) = (self.read(variable), self.rng.usize(..OPERATORS.len()));
                self.define(&format!("{} i{width} {own}, {other}", OPERATORS[operator]))
            }
            _ => return self.show(),
        };
        self.assign(variable, value);
    }

    fn show(&mut self) {
        let (width, value) = self.any();
        _ = writeln!(self.text, "  call void (...) @use(i{width} {value})");
    }

    fn terminator(&mut self, successors: &[usize]) {
        let line = match *successors {
            [] => {
                (0..3).for_each(|_| self.show());
                "ret void".into()
            }
            [next] => format!("br label %b{next}"),
            [yes, no] => format!("br i1 {}, label %b{yes}, label %b{no}", self.condition()),
            [default, ref cases @ ..] => {
                let (width, value) = self.any();
                let case = |(at, to)| format!(" i{width} {at}, label %b{to}");
                let cases: String = cases.iter().enumerate().map(case).collect();
                format!("switch i{width} {value}, label %b{default} [{cases} ]")
            }
        };
        _ = writeln!(self.text, "  {line}");
    }
}

/// The successors of each block. The last one returns, and most lead on towards it.
fn graph(rng: &mut Rng) -> Vec<Vec<usize>> {
    let count = rng.usize(3..9);
    let successors = |block| {
        let mut all: Vec<_> =
            (0..[0, 1, 1, 1, 2, 2][rng.usize(..6)]).map(|_| rng.usize(1..count)).collect();
        all.push(if rng.u8(..5) == 0 { rng.usize(block + 1..count) } else { block + 1 });
        rng.shuffle(&mut all);
        all
    };
    (0..count - 1).map(successors).chain([Vec::new()]).collect()
}

/// A module with one function, `@f`.
pub fn module(mut rng: Rng) -> String {
    let graph = graph(&mut rng);
    let widths: Vec<_> = (0..rng.usize(1..4)).map(|_| rng.u32(1..3)).collect();
    let (has_slots, values) = (rng.u8(..4) == 0, vec![String::new(); widths.len()]);
    let (slots, text) = Default::default();
    let mut own = Tangle { rng, widths: widths.clone(), slots, values, text, names: 1 };
    for width in widths.iter().filter(|_| has_slots) {
        let slot = own.define(&format!("alloca i{width}"));
        own.slots.push(slot);
    }
    // The source of each edge into a block.
    let sources = |block| {
        let edges =
            graph.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |&to| (from, to)));
        edges.filter(|edge| edge.1 == block).map(|edge| edge.0).collect::<Vec<_>>()
    };
    let mut blocks = Vec::<Block>::new();
    for (block, successors) in graph.iter().enumerate() {
        let mut phis = Vec::new();
        for (variable, &width) in widths.iter().enumerate().filter(|_| !has_slots || block == 0) {
            let value = match sources(block)[..] {
                [only] if only < block => blocks[only].values[variable].clone(),
                [_, ..] if own.rng.u8(..6) > 0 => {
                    phis.push((variable, own.name()));
                    phis[phis.len() - 1].1.clone()
                }
                _ => own.leaf(width),
            };
            own.assign(variable, value);
        }
        (0..[0, 0, 0, 1, 1, 2, 3][own.rng.usize(..7)]).for_each(|_| own.statement());
        own.terminator(successors);
        blocks.push(Block {
            phis,
            statements: std::mem::take(&mut own.text),
            values: own.values.clone(),
        });
    }
    let mut text = String::from(HEAD);
    for (block, Block { phis, statements, .. }) in blocks.iter().enumerate() {
        _ = writeln!(text, "b{block}:");
        for (variable, name) in phis {
            let width = widths[*variable];
            let arriving = |from: &Block| match own.rng.u8(..3) {
                0 => own.leaf(width),
                _ => from.values[*variable].clone(),
            };
            let values: Vec<_> = blocks.iter().map(arriving).collect();
            let entry = |from: usize| format!("[ {}, %b{from} ]", values[from]);
            let entries: Vec<_> = sources(block).into_iter().map(entry).collect();
            _ = writeln!(text, "  {name} = phi i{width} {}", entries.join(", "));
        }
        text += statements;
    }
    text + "}\n"
}
