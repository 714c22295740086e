//! Writes random functions that give the simplifier much to do.
//!
//! Each function draws on a few types, opcodes and constants, and reuses its values, so that
//! operations meet their own operands again far more often than chance would have it.

mod constant;
mod flow;
mod instance;
mod operation;
mod value;

use std::collections::BTreeSet;

use fastrand::Rng;
use irfold::Opcode;
use irfold_rules::{Case, Scalar};

use super::interpret::{MAX_INPUTS, POINTER_WIDTH, PRELUDE};
use operation::Operation;
use value::{Ty, Value};

const BOOL: Scalar = Scalar::Int(1);
const POINTER: Scalar = Scalar::Pointer(POINTER_WIDTH);

/// What a function may take as input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    /// Integer parameters that have few enough values to try them all.
    Few,
    /// Also wide integers, floats, pointers and the results of calls.
    Any,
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
    opcodes: Vec<Opcode>,
    numbers: Vec<i64>,
    flag_chance: u8,
    undef_chance: u8,
    rule_chance: u8,
    assume_chance: u8,
}

impl Style {
    fn draw(rng: &mut Rng, inputs: Inputs) -> Self {
        let mut of = |options: &[u32]| options[rng.usize(..options.len())];
        let lanes = of(&[0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 3]);
        let (main, kind) = match (inputs, lanes) {
            (Inputs::Any, _) => (
                of(&[2, 3, 3, 3, 4, 4, 4, 5, 8, 8, 16, 33, 64]),
                of(&[0, 0, 0, 1, 1, 2, 2, 3, 4, 4]),
            ),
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
            _ => vec![POINTER, main, Scalar::Int(POINTER_WIDTH), Scalar::Int(8)],
        };
        let combinations = MAX_INPUTS / of(&[1, 3, 3, 3]) as usize;
        let [flag_chance, undef_chance, rule_chance, assume_chance] =
            [[0, 10, 30, 60], [0, 0, 2, 8], [0, 0, 10, 60], [0, 0, 5, 20]]
                .map(|all| of(&all) as u8);
        Self {
            inputs,
            combinations,
            scalars,
            lanes,
            opcodes: (0..rng.usize(2..8)).map(|_| operation::int_opcode(rng)).collect(),
            numbers: (0..rng.usize(1..4)).map(|_| constant::number(rng)).collect(),
            flag_chance,
            undef_chance,
            rule_chance,
            assume_chance,
        }
    }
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
    /// The current block.
    lines: Vec<String>,
    names: usize,
}

impl Generator<'_> {
    fn chance(&mut self, hundredths: u8) -> bool {
        self.rng.u8(..100) < hundredths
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
        lines: Vec::new(),
        names: 0,
    };
    let body = generator.body();
    let declare =
        |(value, attributes): &(Value, String)| format!("{}{attributes} {}", value.ty, value.text);
    let parameters: Vec<_> = generator.parameters.iter().map(declare).collect();
    let declarations: String = generator.declarations.into_iter().collect();
    format!("{PRELUDE}{declarations}define void @f({}) {{\n{body}}}\n", parameters.join(", "))
}
