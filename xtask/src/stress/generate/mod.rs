//! Writes random functions that give the simplifier and the other passes much to do.
//!
//! Each function draws on a few types, opcodes and constants, and reuses its values, so that
//! operations meet their own operands again far more often than chance would have it.

mod constant;
mod flow;
mod graph;
pub mod inequalities;
mod instance;
mod memory;
mod operation;
mod place;
mod shape;
pub mod tangle;
mod value;

use std::collections::BTreeSet;

use fastrand::Rng;
use irfold::Opcode;
use irfold_reference::MAX_INPUTS;
use irfold_reference::world::{POINTER_WIDTH, PRELUDE};
use irfold_rules::{Case, Scalar};

use operation::Operation;
use place::Place;
use value::{Ty, Value};

const BOOL: Scalar = Scalar::Int(1);
const POINTER: Scalar = Scalar::Pointer(POINTER_WIDTH);

/// The metadata that attachments name, from `!4` on.
const NODES: [&str; 9] = [
    "!{}",
    "!{i64 2}",
    // Ranges of an `i8`.
    "!{i8 0, i8 2}",
    "!{i8 0, i8 4}",
    "!{i8 1, i8 0}",
    // A loop, and the weights of two, three and four successors.
    "distinct !{!9}",
    r#"!{!"branch_weights", i32 1, i32 2}"#,
    r#"!{!"branch_weights", i32 1, i32 2, i32 3}"#,
    r#"!{!"branch_weights", i32 1, i32 2, i32 3, i32 4}"#,
];

/// What a function may take as input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    /// Integer parameters that have few enough values to try them all.
    Few,
    /// Also wide integers, floats, pointers and the results of calls.
    Any,
    /// Also memory, which it reads and writes as a front end's output does.
    Memory,
}

/// What one function is made of. The chances are in hundredths.
struct Style {
    inputs: Inputs,
    /// How many combinations of values its narrow parameters may have.
    combinations: usize,
    /// The type of most values comes first.
    scalars: Vec<Scalar>,
    /// How many lanes its vectors have, or zero.
    lanes: u32,
    /// What it returns.
    result: Option<Ty>,
    opcodes: Vec<Opcode>,
    numbers: Vec<i64>,
    flag_chance: u8,
    undef_chance: u8,
    rule_chance: u8,
    assume_chance: u8,
    repeat_chance: u8,
    /// Of an attribute or attachment on a call or load, and of a volatile or atomic access.
    claim_chance: u8,
    ordering_chance: u8,
    /// Decides its favourite options: see [`Generator::habit`].
    habits: u64,
    /// Whether it shows its values only as it ends, so that few calls stand between its accesses.
    is_quiet: bool,
    /// Whether it is mostly loops whose phis start as constants.
    is_cyclic: bool,
}

impl Style {
    fn draw(rng: &mut Rng, inputs: Inputs) -> Self {
        let mut of = |options: &[u32]| options[rng.usize(..options.len())];
        let lanes = match inputs {
            Inputs::Memory => of(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]),
            _ => of(&[0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 3]),
        };
        let (main, kind) = match (inputs, lanes) {
            (Inputs::Any, _) => (
                of(&[2, 3, 3, 3, 4, 4, 4, 5, 8, 8, 16, 33, 64]),
                of(&[0, 0, 0, 1, 1, 2, 2, 3, 4, 4]),
            ),
            (Inputs::Memory, _) => (of(&[8, 8, 8, 8, 16, 32]), 5),
            (Inputs::Few, 0) => (of(&[1, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5]), of(&[0, 0, 1])),
            (Inputs::Few, _) => (of(&[1, 2, 2, 5 - lanes]), of(&[0, 0, 1])),
        };
        let (main, other) =
            (Scalar::Int(main), Scalar::Int(of(&[2, 3, 4, 5, 6, 8, main * 2]).min(64)));
        let (float, double) = (Scalar::Float(32), Scalar::Float(64));
        let scalars = match kind {
            0 => vec![main],
            1 => vec![main, other],
            2 => vec![float, main, double, Scalar::Int(32)],
            3 => vec![double, main, float, Scalar::Int(64)],
            4 => vec![POINTER, main, Scalar::Int(POINTER_WIDTH), Scalar::Int(8)],
            _ => vec![main, Scalar::Int(8), Scalar::Int(16)],
        };
        let combinations = MAX_INPUTS / of(&[1, 3, 3, 3]) as usize;
        let [flag_chance, undef_chance, rule_chance, assume_chance, repeat_chance] =
            [[0, 10, 30, 60], [0, 0, 2, 8], [0, 0, 10, 60], [0, 0, 5, 20], [0, 10, 30, 60]]
                .map(|all| of(&all) as u8);
        let [claim_chance, ordering_chance] = [[5, 20, 60], [2, 15, 45]].map(|all| of(&all) as u8);
        Self {
            claim_chance,
            ordering_chance,
            habits: rng.u64(..),
            is_quiet: inputs == Inputs::Memory && rng.bool(),
            is_cyclic: inputs == Inputs::Memory && rng.u8(..5) == 0,
            inputs,
            combinations,
            scalars,
            lanes,
            result: (inputs == Inputs::Memory && rng.bool()).then(|| Ty::new(main, 0)),
            opcodes: (0..rng.usize(2..8)).map(|_| operation::int_opcode(rng)).collect(),
            numbers: (0..rng.usize(1..4)).map(|_| constant::number(rng)).collect(),
            flag_chance,
            undef_chance,
            rule_chance,
            assume_chance,
            repeat_chance,
        }
    }
}

/// What has surely been done on the way here, and so is worth doing again.
#[derive(Clone, Default)]
struct Past {
    accessed: Vec<Place>,
    calls: Vec<String>,
}

struct Generator<'r> {
    rng: Rng,
    /// The cases of each rule.
    rules: &'r [Vec<Case>],
    style: Style,
    parameters: Vec<(Value, String)>,
    declarations: BTreeSet<String>,
    /// The values that may be used here, other than parameters, with what computes them.
    available: Vec<(Value, Option<Operation>)>,
    /// Phis and values that have been compared: the analysis knows most about these.
    notable: Vec<Value>,
    /// The slots and the other objects that may be accessed, and the slots with lifetime markers.
    objects: Vec<Place>,
    marked: Vec<String>,
    past: Past,
    /// The current block.
    lines: Vec<String>,
    names: usize,
}

impl Generator<'_> {
    fn chance(&mut self, hundredths: u8) -> bool {
        self.rng.u8(..100) < hundredths
    }

    /// A number below `bound`, which is often one of two that this function favours. So what is rare
    /// on the whole is common in some functions, and meets itself there.
    fn habit(&mut self, bound: u8) -> u8 {
        let favourite = self.style.habits ^ (2 * u64::from(bound) + self.rng.u64(..2));
        if self.rng.bool() { Rng::with_seed(favourite).u8(..bound) } else { self.rng.u8(..bound) }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }
}

/// A module with one function, `@f`.
pub fn module(mut rng: Rng, inputs: Inputs, rules: &[Vec<Case>]) -> String {
    let mut generator = Generator {
        style: Style::draw(&mut rng, inputs),
        rng,
        rules,
        parameters: Vec::new(),
        declarations: BTreeSet::new(),
        available: Vec::new(),
        notable: Vec::new(),
        objects: Vec::new(),
        marked: Vec::new(),
        past: Past::default(),
        lines: Vec::new(),
        names: 0,
    };
    let body = generator.body();
    let declare =
        |(value, attributes): &(Value, String)| format!("{}{attributes} {}", value.ty, value.text);
    let parameters: Vec<_> = generator.parameters.iter().map(declare).collect();
    let order = if inputs == Inputs::Memory && generator.chance(25) { "E" } else { "e" };
    let declarations: String = generator.declarations.into_iter().collect();
    let is_attached = |(id, _): &(u32, &str)| body.contains(&format!(" !{id}"));
    let nodes = (4..).zip(NODES).filter(is_attached);
    let nodes: String = nodes.map(|(id, node)| format!("!{id} = {node}\n")).collect();
    let result = generator.style.result.map_or("void".into(), |ty| ty.to_string());
    let personality =
        if body.contains("landingpad") { " personality ptr @personality" } else { "" };
    let is_needed = |line: &&str| {
        let name = line.split([' ', '(']).find(|word| word.starts_with('@'));
        name.is_some_and(|name| body.contains(name) || personality.contains(name))
    };
    let prelude: String = PRELUDE.split_inclusive('\n').filter(is_needed).collect();
    format!(
        "target datalayout = \"{order}-p:16:16\"\n{prelude}{declarations}{nodes}\
         define {result} @f({}){personality} {{\n{body}}}\n",
        parameters.join(", ")
    )
}
