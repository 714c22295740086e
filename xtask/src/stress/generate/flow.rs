//! Lays out a function's blocks and phis, and shows its values to calls so that they matter.

use std::fmt::Write;

use irfold::Opcode;
use irfold_rules::Scalar;

use super::{BOOL, Generator, Operation, POINTER, Ty, Value};
use crate::stress::graph::dominators;

/// A phi, and the value from each block that has been written so far.
struct Phi {
    value: Value,
    arms: Vec<(usize, Value)>,
}

#[derive(Default)]
struct Block {
    phis: Vec<Phi>,
    lines: Vec<String>,
    defined: Vec<(Value, Option<Operation>)>,
}

impl Generator<'_> {
    /// The successors of each block. Loops may have several ways in. An edge leads forward to each
    /// block, so its dominators come before it, or else the last block cannot be reached.
    fn graph(&mut self) -> Vec<Vec<usize>> {
        let count = self.pick(&[1, 1, 1, 3, 3, 4, 4, 5, 6, 8]);
        let mut successors = vec![Vec::new(); count];
        for to in 1..count {
            let from = to - 1 - if self.chance(70) { 0 } else { self.rng.usize(..to.min(3)) };
            successors[from].push(to);
        }
        let loops = self.pick(&[0, 0, 40, 70]);
        for (from, targets) in successors.iter_mut().enumerate().take(count - 1) {
            let edges = self.pick(&[1, 1, 2, 2, 2, 2, 2, 2, 3, 4]);
            while targets.len() < edges {
                let back = from > 0 && self.chance(loops);
                targets.push(self.rng.usize(if back { 1..from + 1 } else { from + 1..count }));
            }
            self.rng.shuffle(targets);
        }
        if count > 1 && self.chance(5) {
            successors.push(vec![self.rng.usize(1..=count)]);
        }
        successors
    }

    pub(super) fn body(&mut self) -> String {
        let successors = self.graph();
        let dominators = dominators(&successors);
        let mut blocks: Vec<_> = successors.iter().map(|_| Block::default()).collect();
        for (here, block) in blocks.iter_mut().enumerate() {
            let edges = successors.iter().flatten().filter(|&&to| to == here).count();
            let phis = match edges {
                0 => 0,
                1 => usize::from(self.chance(5)),
                _ => self.pick(&[0, 1, 1, 2, 2, 3]),
            };
            for _ in 0..phis {
                let ty = if self.chance(15) { Ty::new(BOOL, 0) } else { self.ty() };
                block.phis.push(Phi { value: self.name(ty), arms: Vec::new() });
            }
        }
        for here in 0..blocks.len() {
            let above = (0..here).filter(|above| dominators[here] >> above & 1 == 1);
            self.available = above.flat_map(|above| blocks[above].defined.clone()).collect();
            let inherited = self.available.len();
            self.available.extend(blocks[here].phis.iter().map(|phi| (phi.value.clone(), None)));
            self.notable.extend(blocks[here].phis.iter().map(|phi| phi.value.clone()));
            self.statements(here, if blocks.len() == 1 { 5 } else { 3 });
            let mut stepped = Vec::new();
            for &to in &successors[here] {
                for phi in &mut blocks[to].phis {
                    let same_edge = phi.arms.last().filter(|arm| arm.0 == here).cloned();
                    let arm = same_edge.map_or_else(|| self.arm(phi, &mut stepped), |arm| arm.1);
                    phi.arms.push((here, arm));
                }
            }
            let terminator = self.terminator(&successors[here], &stepped);
            self.show_unused(inherited, &terminator);
            self.lines.push(terminator);
            blocks[here].lines = std::mem::take(&mut self.lines);
            blocks[here].defined = self.available.split_off(inherited);
        }

        let mut text = String::new();
        for (here, block) in blocks.iter().enumerate() {
            let phis = block.phis.iter().map(|Phi { value, arms }| {
                let arms = arms.iter().map(|(from, arm)| format!("[ {}, %b{from} ]", arm.text));
                format!("{} = phi {} {}", value.text, value.ty, arms.collect::<Vec<_>>().join(", "))
            });
            let lines: Vec<_> = phis.chain(block.lines.iter().cloned()).collect();
            writeln!(text, "b{here}:\n  {}", lines.join("\n  ")).expect("a string takes any text");
        }
        text
    }

    fn statements(&mut self, here: usize, most: usize) {
        if here == 0 && self.style.scalars[0] == POINTER {
            for name in ["%s0", "%s1"].into_iter().take(self.rng.usize(..3)) {
                self.lines.push(format!("{name} = alloca [8 x i8], align 4"));
                self.available.push((Value { ty: Ty::new(POINTER, 0), text: name.into() }, None));
            }
        }
        for _ in 0..self.rng.usize(most / 3..=most) {
            let (ty, depth) = (self.ty(), self.rng.u32(..3));
            if self.chance(self.style.assume_chance) {
                let condition = self.value(Ty::new(BOOL, 0), 2);
                self.lines.push(format!("call void @llvm.assume({condition})"));
            }
            if self.chance(self.style.rule_chance) {
                self.instance(None);
            }
            let value = match self.rng.u8(..10) {
                0..3 => {
                    let value = self.variable(ty);
                    self.test(value, 0)
                }
                3..6 => self.expression(ty.truth(), depth),
                _ => self.expression(ty, depth),
            };
            if self.chance(25) {
                self.show(&[value]);
            }
        }
    }

    fn show(&mut self, values: &[Value]) {
        let callee = self.pick(&["use", "use", "note"]);
        let values: Vec<_> = values.iter().map(Value::to_string).collect();
        self.lines.push(format!("call void (...) @{callee}({})", values.join(", ")));
    }

    /// Shows the block's values that nothing in it uses, and a few others.
    fn show_unused(&mut self, first: usize, terminator: &str) {
        let words = self.lines.iter().flat_map(|line| line.split([' ', ',', ')']).skip(1));
        let used: Vec<_> = words.chain(terminator.split([' ', ','])).collect();
        let values = self.available[first..].iter().map(|(value, _)| value);
        let shown = values.filter(|value| !used.contains(&&*value.text) || self.rng.u8(..8) == 0);
        let shown: Vec<_> = shown.cloned().collect();
        if !shown.is_empty() {
            self.show(&shown);
        }
    }

    /// A value for `phi` from here. Round a loop it is mostly a step on from the phi itself, and
    /// then both join `stepped`.
    fn arm(&mut self, phi: &Phi, stepped: &mut Vec<Value>) -> Value {
        let is_available =
            |this: &Self, wanted| this.available.iter().any(|(value, _)| value == wanted);
        let ty = phi.value.ty;
        if is_available(self, &phi.value) && self.chance(85) {
            let next = match self.rng.u8(..12) {
                0 => phi.value.clone(),
                8.. => self.variable(ty),
                1..4 if ty.is_int() => {
                    let step = self.pick(&["1", "1", "-1", "2"]);
                    let step = self.splat(ty, if ty.scalar == BOOL { "1" } else { step });
                    self.emit(ty, Opcode::Add, vec![phi.value.clone(), step])
                }
                _ => self.successor(ty, Some(phi.value.clone()), 1),
            };
            stepped.extend([phi.value.clone(), next.clone()]);
            return next;
        }
        match phi.arms.first() {
            Some((_, arm)) if is_available(self, arm) && self.chance(30) => arm.clone(),
            _ => self.operand(ty, 1),
        }
    }

    fn terminator(&mut self, targets: &[usize], stepped: &[Value]) -> String {
        match *targets {
            [] => "ret void".into(),
            [to] => format!("br label %b{to}"),
            [yes, no] if self.chance(92) => {
                let counter = self.rng.choice(stepped).filter(|counter| counter.ty.lanes == 0);
                let condition = match counter {
                    Some(counter) if self.chance(70) => self.test(counter.clone(), 0),
                    _ if self.chance(35) => {
                        let ty = Ty::new(self.scalar(), 0);
                        let value = self.variable(ty);
                        self.test(value, 0)
                    }
                    _ if self.chance(15) => self.value(Ty::new(BOOL, 0), 0),
                    _ => self.expression(Ty::new(BOOL, 0), 1),
                };
                format!("br {condition}, label %b{yes}, label %b{no}")
            }
            [default, ref others @ ..] => {
                let wide_enough = |scalar: &&Scalar| matches!(scalar, Scalar::Int(3..));
                let scalar =
                    *self.style.scalars.iter().find(wide_enough).unwrap_or(&Scalar::Int(3));
                let (tested, mut case) = (self.value(Ty::new(scalar, 0), 1), self.rng.i8(-4..-1));
                let cases = others.iter().map(|to| {
                    case += self.rng.i8(1..3);
                    format!("{scalar} {}, label %b{to} ", case - 1)
                });
                format!("switch {tested}, label %b{default} [ {}]", cases.collect::<String>())
            }
        }
    }
}
