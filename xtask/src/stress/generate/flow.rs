//! Lays out a function's blocks and phis, and shows its values to calls so that they matter.

use std::fmt::Write;

use irfold::{IntPredicate, Opcode};
use irfold_rules::Scalar;

use super::graph::Graph;
use super::memory::BYTE;
use super::{BOOL, Generator, Inputs, Operation, POINTER, Past, Ty, Value};
use crate::stress::graph::dominators;

/// What a `landingpad` gives.
const EXCEPTION: &str = "{ ptr, i32 }";

/// How much a block does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Nothing,
    /// One statement, and no call to show it to.
    Light,
    Full,
}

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
    past: Past,
}

impl Generator<'_> {
    pub(super) fn body(&mut self) -> String {
        let graph = self.graph();
        let (successors, is_memory) = (&graph.successors, self.style.inputs == Inputs::Memory);
        let dominators = dominators(successors);
        let mut blocks: Vec<_> = successors.iter().map(|_| Block::default()).collect();
        for (here, block) in blocks.iter_mut().enumerate() {
            let edges = successors.iter().flatten().filter(|&&to| to == here).count();
            let phis = match edges {
                0 => 0,
                1 => usize::from(self.chance(5)),
                _ if self.style.is_cyclic => 3,
                _ => self.pick(&[0, 1, 1, 2, 2, 3]),
            };
            for _ in 0..phis {
                let ty = match self.rng.u8(..100) {
                    0..15 => Ty::new(BOOL, 0),
                    _ if self.style.is_cyclic => Ty::new(self.style.scalars[0], 0),
                    15..25 if is_memory => Ty::new(POINTER, 0),
                    _ => self.ty(),
                };
                block.phis.push(Phi { value: self.name(ty), arms: Vec::new() });
            }
        }
        for here in 0..blocks.len() {
            let above = (0..here).filter(|above| dominators[here] >> above & 1 == 1);
            self.past =
                above.clone().next_back().map_or_else(Past::default, |at| blocks[at].past.clone());
            self.available = above.flat_map(|above| blocks[above].defined.clone()).collect();
            let inherited = self.available.len();
            self.available.extend(blocks[here].phis.iter().map(|phi| (phi.value.clone(), None)));
            self.notable.extend(blocks[here].phis.iter().map(|phi| phi.value.clone()));
            let work = match self.rng.u8(..100) {
                _ if graph.dead_ends.contains(&here) => Work::Nothing,
                _ if here == 0 || self.style.is_quiet && successors[here].is_empty() => Work::Full,
                0..25 if is_memory => Work::Nothing,
                25..45 if is_memory => Work::Light,
                45..70 if self.style.is_quiet => Work::Light,
                _ => Work::Full,
            };
            self.enter(&graph, here);
            self.work(here, work, if blocks.len() == 1 { 5 } else { 3 });
            let mut stepped = Vec::new();
            for &to in &successors[here] {
                for phi in &mut blocks[to].phis {
                    let same_edge = phi.arms.last().filter(|arm| arm.0 == here).cloned();
                    let arm = same_edge.map_or_else(|| self.arm(phi, &mut stepped), |arm| arm.1);
                    phi.arms.push((here, arm));
                }
            }
            let terminator = match successors[here][..] {
                [] if graph.dead_ends.contains(&here) => "unreachable".into(),
                [] if is_memory => {
                    let pad = graph.pads.iter().find(|&pad| dominators[here] >> pad & 1 == 1);
                    self.way_out(here, pad.copied())
                }
                [normal, pad] if graph.invokes(here) => {
                    let call =
                        if self.chance(15) { "i8 @scan()".into() } else { self.unwinding_call() };
                    format!("%r{here} = invoke {call} to label %b{normal} unwind label %b{pad}")
                }
                ref targets => self.terminator(targets, &stepped) + &self.hints(here, targets),
            };
            if work == Work::Full && !self.style.is_quiet {
                self.show_unused(inherited, &terminator);
            } else if work == Work::Full && successors[here].is_empty() {
                let all: Vec<_> = self.available.iter().map(|(value, _)| value.clone()).collect();
                self.show(&all);
            }
            if is_memory && terminator.starts_with("ret") {
                self.marked.clone().iter().for_each(|slot| self.mark("end", slot));
            } else if terminator == "unreachable" && work != Work::Nothing && self.rng.bool() {
                self.lines.push("call void @exit()".into());
            }
            self.lines.push(terminator);
            blocks[here].lines = std::mem::take(&mut self.lines);
            blocks[here].past = std::mem::take(&mut self.past);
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

    /// Takes up the exception or the result of an `invoke`, if one leads here.
    fn enter(&mut self, graph: &Graph, here: usize) {
        let returns_here = |&from: &usize| graph.invokes(from) && graph.successors[from][0] == here;
        if graph.pads.contains(&here) {
            self.lines.push(format!("%e{here} = landingpad {EXCEPTION} cleanup"));
        } else if let Some(from) = (0..here).find(returns_here) {
            self.available.push((Value { ty: BYTE, text: format!("%r{from}") }, None));
        }
    }

    /// Writes a block's statements, of which about `most` only compute.
    fn work(&mut self, here: usize, work: Work, most: usize) {
        match work {
            Work::Nothing => {}
            Work::Light if self.chance(25) => self.memory_statement(),
            Work::Light if self.chance(40) => {
                let place = self.place();
                self.load_or_store(&place);
            }
            // It must not come to run where it would have been skipped.
            Work::Light if self.chance(25) => {
                let opcode = self.pick(&[Opcode::UDiv, Opcode::SDiv, Opcode::URem, Opcode::SRem]);
                self.apply(opcode, Ty::new(self.style.scalars[0], 0), None, 0);
            }
            Work::Light => {
                let ty = self.ty();
                if !self.chance(self.style.repeat_chance) || self.repetition().is_none() {
                    self.expression(ty, 0);
                }
            }
            Work::Full if self.style.inputs != Inputs::Memory => self.statements(here, most),
            Work::Full => {
                if here == 0 {
                    self.allocate();
                }
                for _ in 0..self.rng.usize(1..if self.style.is_quiet { most + 1 } else { 2 * most })
                {
                    if self.chance(15) { self.statements(here, 1) } else { self.memory_statement() }
                }
            }
        }
    }

    /// The terminator of a block with no successors, which `pad` may dominate.
    fn way_out(&mut self, here: usize, pad: Option<usize>) -> String {
        match (pad, self.style.result) {
            (Some(pad), _) if self.chance(70) => format!("resume {EXCEPTION} %e{pad}"),
            _ if here > 0 && self.chance(12) => "unreachable".into(),
            (_, Some(ty)) => format!("ret {}", self.operand(ty, 0)),
            (_, None) => "ret void".into(),
        }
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
            if !self.style.is_quiet && self.chance(25) {
                self.show(&[value]);
            }
            if self.chance(self.style.repeat_chance) {
                self.repetition();
            }
        }
    }

    /// The first argument tells this call from most others.
    pub(super) fn show(&mut self, values: &[Value]) {
        let callee = self.pick(&["use", "use", "note", "show"]);
        self.names += 1;
        let values: String = values.iter().map(|value| format!(", {value}")).collect();
        self.lines.push(format!("call void (...) @{callee}(i7 {}{values})", self.names % 64));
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
        let (ty, is_memory) = (phi.value.ty, self.style.inputs == Inputs::Memory);
        if is_memory && ty.scalar == POINTER {
            return self.address();
        } else if is_available(self, &phi.value) && self.chance(85) {
            let start = phi.arms.first().map(|arm| &arm.1).filter(|arm| !arm.text.starts_with('%'));
            let next = match self.rng.u8(..12) {
                4..8 if let Some(start) = start.filter(|_| is_memory && ty.is_int()) => {
                    self.standstill(&phi.value, start)
                }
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
            None if self.style.is_cyclic && self.chance(90) => self.splat(ty, "1"),
            Some((_, arm)) if is_available(self, arm) && self.chance(30) => arm.clone(),
            _ => self.operand(ty, u32::from(!is_memory)),
        }
    }

    /// A step that leaves `phi` as it is, as long as it is the constant `start`.
    fn standstill(&mut self, phi: &Value, start: &Value) -> Value {
        let (ty, both) = (phi.ty, vec![phi.clone(), start.clone()]);
        if self.rng.bool() {
            let opcode = self.pick(&[Opcode::And, Opcode::Or]);
            return self.emit(ty, opcode, both);
        }
        let has_moved = self.emit(ty.truth(), Opcode::ICmp(IntPredicate::Ne), both);
        let other = self.operand(ty, 0);
        self.emit(ty, Opcode::Select, vec![has_moved, other, phi.clone()])
    }

    /// Attachments that must go on fitting a terminator of block `here`, whatever becomes of it.
    fn hints(&mut self, here: usize, targets: &[usize]) -> String {
        let mut hints = String::new();
        if (2..=4).contains(&targets.len()) && self.chance(10) {
            hints += &format!(", !prof !{}", 8 + targets.len());
        }
        if targets.iter().any(|&to| to <= here) && self.chance(25) {
            hints += ", !llvm.loop !9";
        }
        hints
    }

    /// A condition that goes both ways, and is seldom undef or poison.
    fn safe_condition(&mut self) -> Value {
        let ty = Ty::new(BOOL, 0);
        match self.rng.u8(..10) {
            0 => Value::int(1, self.rng.bool()),
            1..4 => self.opaque(ty),
            4..6 => {
                let value = self.variable(Ty::new(self.style.scalars[0], 0));
                self.test(value, 0)
            }
            _ => self.variable(ty),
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
                    // Many values that were loaded are undef, and may not be branched on.
                    _ if self.style.inputs == Inputs::Memory && self.chance(65) => {
                        self.safe_condition()
                    }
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
                // A wide value would seldom meet a case.
                let is_narrow = self.style.inputs == Inputs::Memory && self.rng.bool();
                let scalar = self.style.scalars.iter().find(wide_enough).filter(|_| !is_narrow);
                let scalar = *scalar.unwrap_or(&Scalar::Int(3));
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
