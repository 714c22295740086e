//! Encodes one fold, with the part of its function that a plan takes in.
//!
//! A value stands for its latest result when the folded instruction runs. Dominance makes these
//! results consistent with each other, in loops too. The one exception is what a phi takes from
//! around its loop: that is encoded apart, one turn deep.
//!
//! Undefined behaviour excuses what comes before it too. So the instructions that surely run after
//! the folded one count like those before it, and each stands for its next result.

use foldhash::HashMap;
use irfold::{Instruction, Intrinsic, Opcode};

use super::encoder::{Encoder, is_pure, returned, uses};
use super::fold::FoldChecker;
use super::outline::{BlockOutline, indirect_callee};
use super::plan::{MAX_BLOCKS, Plan};
use crate::model::{Claim, Encoded, Goal, Machine, Side, Unsupported, Value};
use crate::smt::Term;

#[derive(Clone, Copy)]
pub(super) struct Slice<'a, 'm> {
    pub(super) checker: &'a FoldChecker<'m>,
    pub(super) plan: &'a Plan<'m>,
    pub(super) instruction: Instruction<'m>,
    pub(super) replacement: irfold::Value<'m>,
    pub(super) block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Turn {
    Latest,
    /// The turn before the latest, of the loop with this header.
    Previous(usize),
}

impl Claim for Slice<'_, '_> {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>> {
        let never = machine.terms.bool(false);
        let mut walk = Walk::new(*self, machine, Side::Source);
        let source = walk.observe(self.instruction.into())?;
        let reached = walk.path(self.block, None, Turn::Latest)? & walk.onward();
        let source_ub = !reached | !walk.ways_in()? | !walk.assumed;
        if !self.plan.is_complete {
            walk.encoder.doubt("ignoring some conditions on the way to the fold");
        }
        // The replacement has already been computed, so it adds no undefined behaviour.
        let target = Walk::new(*self, machine, Side::Target).observe(self.replacement)?;
        Ok(Goal { source, target, source_ub, target_ub: never, effects_differ: Vec::new() })
    }
}

struct Walk<'a, 'e, 'm, 't> {
    slice: Slice<'a, 'm>,
    encoder: Encoder<'e, 'm, 't>,
    /// `None` while the value is being encoded.
    values: HashMap<(irfold::Value<'m>, Turn), Option<Value<'t>>>,
    /// Whether each block has run, where that matters, and the blocks yet to be explained.
    entered: HashMap<(usize, Turn), Term<'t>>,
    pending: Vec<(usize, Turn)>,
    /// That the instructions that surely ran had no undefined behaviour.
    assumed: Term<'t>,
}

impl<'a, 'e, 'm, 't> Walk<'a, 'e, 'm, 't> {
    fn new(slice: Slice<'a, 'm>, machine: &'e mut Machine<'t>, side: Side) -> Self {
        machine.side = side;
        let assumed = machine.terms.bool(true);
        let encoder = Encoder::new(machine, slice.checker.function);
        Self {
            slice,
            encoder,
            values: HashMap::default(),
            entered: HashMap::default(),
            pending: Vec::new(),
            assumed,
        }
    }

    fn observe(&mut self, value: irfold::Value<'m>) -> Encoded<Value<'t>> {
        let value = self.value(value, Turn::Latest)?;
        self.encoder.machine.at("result");
        self.encoder.machine.observe(&value)
    }

    /// `turn`, if `block` is in that loop: what comes before a loop is the same in each turn.
    fn turn_of(&self, block: Option<usize>, turn: Turn) -> Turn {
        match (turn, block) {
            (Turn::Previous(header), Some(block))
                if self.slice.checker.flow.dominates(header, block) =>
            {
                turn
            }
            _ => Turn::Latest,
        }
    }

    fn value(&mut self, value: irfold::Value<'m>, turn: Turn) -> Encoded<Value<'t>> {
        let Slice { checker, instruction: folded, replacement, block: place, .. } = self.slice;
        let value = checker.resolve(value);
        if let Some(constant) = value.as_constant() {
            return self.encoder.constant(constant);
        }
        let instruction = value.as_instruction();
        let block = instruction.and_then(|instruction| checker.flow.number(instruction.block()));
        let turn = self.turn_of(block, turn);
        if instruction == Some(folded) && turn != Turn::Latest {
            // By induction over the turns, the fold holds in the one before.
            return self.value(replacement, turn);
        }
        match self.values.insert((value, turn), None) {
            Some(Some(lanes)) => {
                return Ok(self.values.entry((value, turn)).or_default().insert(lanes).clone());
            }
            Some(None) => return Err(Unsupported(format!("{value} is defined by itself"))),
            None => {}
        }
        let outer_ub = self.encoder.machine.take_ub();
        let mut lanes = self.define(value, block, turn)?;
        let ub = std::mem::replace(&mut self.encoder.machine.ub, outer_ub);
        if turn == Turn::Latest && self.has_run(instruction, block, place) {
            self.assumed &= !ub;
        } else {
            // It may not have run; if it did, it had no undefined behaviour.
            lanes.iter_mut().for_each(|lane| *lane = lane.poison_if(ub));
        }
        self.values.insert((value, turn), Some(lanes.clone()));
        Ok(lanes)
    }

    /// Whether a parameter, or an instruction in `block`, surely runs if the folded one does.
    fn has_run(
        &self,
        instruction: Option<Instruction<'m>>,
        block: Option<usize>,
        place: usize,
    ) -> bool {
        let Some(instruction) = instruction else { return true };
        let Slice { checker, plan, instruction: folded, .. } = self.slice;
        let stops = |instruction| checker.outline.positions[&instruction].stops;
        block.is_some_and(|block| match block == place {
            true => stops(instruction) <= stops(folded),
            false if plan.ahead.binary_search(&block).is_ok() => stops(instruction) == 0,
            false => checker.flow.dominates(block, place),
        })
    }

    fn define(
        &mut self,
        value: irfold::Value<'m>,
        block: Option<usize>,
        turn: Turn,
    ) -> Encoded<Value<'t>> {
        let name = format!("%{}", value.name().unwrap_or("?"));
        let key = if turn == Turn::Latest { name.clone() } else { format!("{name} in {turn:?}") };
        let Some(instruction) = value.as_instruction() else {
            self.encoder.machine.at(&key);
            return self.encoder.input(&key, value);
        };
        if instruction.opcode() == Opcode::Alloca {
            return self.encoder.alloca(&key, instruction);
        }
        if let Some(block) = block.filter(|_| self.slice.plan.open.contains(&value)) {
            match self.compute(instruction, block, turn, &key) {
                Ok(Some(lanes)) => return Ok(lanes),
                Err(reason) if instruction == self.slice.instruction => return Err(reason),
                _ => _ = self.encoder.machine.take_ub(),
            }
        }
        self.encoder.doubt(format!("the value of {name}"));
        self.encoder.machine.at(&key);
        self.encoder.input(&key, value)
    }

    /// The value of `instruction`, if its operands determine it.
    fn compute(
        &mut self,
        instruction: Instruction<'m>,
        block: usize,
        turn: Turn,
        key: &str,
    ) -> Encoded<Option<Value<'t>>> {
        if instruction.opcode() == Opcode::Phi {
            return self.phi(instruction, block, turn, key);
        }
        let args = self.args(&uses(instruction), turn, key)?;
        if instruction.opcode() == Opcode::Freeze && instruction != self.slice.instruction {
            return self.encoder.machine.frozen(key, &args[0]).map(Some);
        } else if is_pure(instruction) {
            return self.encoder.pure(instruction, &args).map(Some);
        }
        let args = self.encoder.execute(instruction, &args)?;
        let value = match instruction.opcode() {
            Opcode::Load => self.encoder.load_constant(instruction, args[0][0]),
            _ => returned(instruction).map(|index| args[index].clone()),
        };
        value
            .map(|lanes| {
                self.encoder.declared(&irfold::Value::from(instruction).attributes(), lanes)
            })
            .transpose()
    }

    /// A use of each of `operands`, at the site `key`.
    fn args(
        &mut self,
        operands: &[irfold::Value<'m>],
        turn: Turn,
        key: &str,
    ) -> Encoded<Vec<Value<'t>>> {
        let values = operands
            .iter()
            .map(|&operand| self.value(operand, turn))
            .collect::<Encoded<Vec<_>>>()?;
        self.encoder.machine.at(key);
        values.iter().map(|value| self.encoder.machine.sample(value)).collect()
    }

    /// Each predecessor of `block`, with the turn that it ran in and whether control came from it.
    /// `None` if that would take a second turn back, or a cycle with no header.
    fn arrivals(&mut self, block: usize, turn: Turn) -> Option<Vec<(usize, Turn, Term<'t>)>> {
        let Slice { checker: FoldChecker { flow, .. }, plan, block: place, .. } = self.slice;
        if let (Turn::Latest, Ok(position)) = (turn, plan.ahead.binary_search(&block)) {
            let from = plan.ahead[..position].last().copied().unwrap_or(place);
            return Some(vec![(from, turn, self.encoder.machine.terms.bool(true))]);
        }
        let count = flow.predecessors[block].len();
        let way = self.encoder.machine.shared(("way", block, turn), count.ilog2() + 1);
        let arrival = |(index, &from): (usize, &usize)| {
            let taken = if index + 1 == count {
                way.like(index as u128).ule(way)
            } else {
                way.is(index as u128)
            };
            match turn {
                _ if from < block => Some((from, turn, taken)),
                Turn::Latest if flow.dominates(block, from) => {
                    Some((from, Turn::Previous(block), taken))
                }
                _ => None,
            }
        };
        flow.predecessors[block].iter().enumerate().map(arrival).collect()
    }

    fn phi(
        &mut self,
        phi: Instruction<'m>,
        block: usize,
        turn: Turn,
        key: &str,
    ) -> Encoded<Option<Value<'t>>> {
        let Some(arrivals) = self.arrivals(block, turn) else { return Ok(None) };
        let incoming: HashMap<_, _> =
            phi.incoming().into_iter().map(|(value, from)| (from, value)).collect();
        let mut result: Option<Value<'t>> = None;
        for (from, turn, taken) in arrivals {
            let Some(&value) = incoming.get(&self.slice.checker.flow.blocks[from]) else {
                return Ok(None);
            };
            let value = self.args(&[value], turn, &format!("{key} from {from}"))?.concat();
            let others = result.unwrap_or_else(|| value.clone());
            result = Some(
                value.iter().zip(others).map(|(lane, other)| lane.when(taken, other)).collect(),
            );
        }
        Ok(result.map(|lanes| self.encoder.fast_math(phi, lanes)))
    }

    /// What holds once control has gone from the end of `above`, or from the start of the
    /// function, down its dominators to the end of `block`; for the fold's own block, to the fold.
    fn path(&mut self, block: usize, above: Option<usize>, turn: Turn) -> Encoded<Term<'t>> {
        let Slice { checker, plan, block: place, .. } = self.slice;
        let mut holds = self.encoder.machine.terms.bool(true);
        if plan.facts.is_empty() && plan.joins.is_empty() {
            return Ok(holds);
        }
        let chain = checker.flow.chain(block).take(MAX_BLOCKS);
        let blocks: Vec<_> = chain.take_while(|&block| Some(block) != above).collect();
        for &fact in plan.facts.iter().filter(|&&fact| checker.outline.tested_by(fact).is_none()) {
            let block = checker.flow.number(fact.block()).filter(|block| blocks.contains(block));
            if block.is_some() && (above.is_some() || self.has_run(Some(fact), block, place)) {
                holds &= self.ran(fact, self.turn_of(block, turn));
            }
        }
        for block in blocks {
            let turn = self.turn_of(Some(block), turn);
            match checker.flow.predecessors[block][..] {
                [] => {}
                [from] => holds &= self.edge(from, block, turn),
                _ if plan.joins.contains(&block) => holds &= self.entered(block, turn),
                _ => holds &= self.entry_edge(block, turn),
            }
        }
        Ok(holds)
    }

    /// That what surely runs after the fold has no undefined behaviour, where [`Self::path`] has not
    /// said so: in the branch that ends the fold's block, and in the blocks ahead.
    fn onward(&mut self) -> Term<'t> {
        let Slice { checker, plan, block: place, .. } = self.slice;
        let mut holds = self.encoder.machine.terms.bool(true);
        for &fact in &plan.facts {
            let block = checker.flow.number(fact.block()).filter(|block| {
                plan.ahead.binary_search(block).is_ok()
                    || *block == place && checker.outline.tested_by(fact).is_some()
            });
            // A guard ahead can be in the plan for the sake of an earlier turn.
            let is_guard = fact.opcode() == Opcode::Intrinsic(Intrinsic::Guard);
            if !is_guard && self.has_run(Some(fact), block, place) {
                holds &= self.ran(fact, Turn::Latest);
            }
        }
        holds
    }

    /// A loop with one way in was entered by it.
    fn entry_edge(&mut self, block: usize, turn: Turn) -> Term<'t> {
        let flow = &self.slice.checker.flow;
        let all = Some(&flow.predecessors[block]).filter(|all| all.len() < MAX_BLOCKS);
        let mut outside = all.into_iter().flatten().filter(|&&from| !flow.dominates(block, from));
        match (outside.next(), outside.next()) {
            (Some(&from), None) => self.edge(from, block, turn),
            _ => self.encoder.machine.terms.bool(true),
        }
    }

    /// A variable for "`block` has run". [`Self::ways_in`] says what follows from it, which keeps
    /// this walk from recursing through the whole function.
    fn entered(&mut self, block: usize, turn: Turn) -> Term<'t> {
        let entered = self.encoder.machine.shared(("entered", block, turn), 1);
        if self.entered.insert((block, turn), entered).is_none() {
            self.pending.push((block, turn));
        }
        entered & self.entry_edge(block, turn)
    }

    /// That each join that has run was reached by the way that its phis took.
    fn ways_in(&mut self) -> Encoded<Term<'t>> {
        let mut holds = self.encoder.machine.terms.bool(true);
        while let Some((block, turn)) = self.pending.pop() {
            let flow = &self.slice.checker.flow;
            if flow.is_in_cycle(block) {
                self.encoder.doubt("the earlier turns of a loop");
            }
            for (from, earlier, taken) in self.arrivals(block, turn).unwrap_or_default() {
                let way = self.path(from, Some(flow.dominator[block]), earlier)?
                    & self.edge(from, block, earlier);
                holds &= (self.entered[&(block, turn)] & taken).implies(way);
            }
        }
        Ok(holds)
    }

    /// That `from` branches to `to`, as far as the plan goes.
    fn edge(&mut self, from: usize, to: usize, turn: Turn) -> Term<'t> {
        let Slice { checker, plan, .. } = self.slice;
        let outline = &checker.outline;
        let BlockOutline { terminator, tested, ref cases, .. } =
            outline.blocks[&checker.flow.blocks[from]];
        let (to, terms) = (checker.flow.blocks[to], self.encoder.machine.terms);
        let Some(value) = tested.filter(|_| plan.facts.contains(&terminator)) else {
            return terms.bool(true);
        };
        self.fact(|walk| {
            let args = walk.args(&[value], turn, &format!("branch {from}"))?;
            if let Some(cases) = cases.get(&to).filter(|cases| cases.len() < MAX_BLOCKS) {
                let value = walk.encoder.machine.well_defined(&args[0])?[0].bits;
                let is = |&case| Ok(value.equals(walk.encoder.constant(case)?[0].bits));
                return Ok(terms.any(cases.iter().map(is).collect::<Encoded<Vec<_>>>()?));
            } else if outline.wide.contains(&terminator) {
                return Err(Unsupported("its switch has so many cases".into()));
            }
            let taken = walk.encoder.branch(terminator, &args[0])?;
            let ways = terminator.block().successors().into_iter().zip(taken);
            Ok(terms.any(ways.filter(|way| way.0 == to).map(|way| way.1)))
        })
    }

    /// That `instruction` runs with no undefined behaviour; for a guard, that it is passed.
    fn ran(&mut self, instruction: Instruction<'m>, turn: Turn) -> Term<'t> {
        let checker = self.slice.checker;
        self.fact(|walk| {
            let subjects = checker.outline.subjects(instruction).unwrap_or_default();
            let mut args = walk.args(&subjects, turn, "fact")?;
            let encoder = &mut walk.encoder;
            if let Some(callee) = indirect_callee(instruction).and_then(|_| args.pop()) {
                encoder.machine.well_defined(&callee)?;
            }
            match instruction.opcode() {
                Opcode::Unreachable => return Ok(encoder.machine.terms.bool(false)),
                Opcode::Intrinsic(Intrinsic::Guard) => {
                    return Ok(encoder.machine.well_defined(&args[0])?[0].bits);
                }
                Opcode::Br | Opcode::Switch | Opcode::IndirectBr => {
                    _ = encoder.machine.well_defined(&args[0])?
                }
                Opcode::Ret => {
                    _ = encoder.declared(&checker.function.result_attributes(), args.concat())?
                }
                _ if is_pure(instruction) => _ = encoder.pure(instruction, &args)?,
                _ => _ = encoder.execute(instruction, &args)?,
            }
            Ok(encoder.machine.terms.bool(true))
        })
    }

    /// What `encode` gives, with no undefined behaviour. A fact that has no formula is dropped.
    fn fact(&mut self, encode: impl FnOnce(&mut Self) -> Encoded<Term<'t>>) -> Term<'t> {
        let holds = encode(self);
        let ub = self.encoder.machine.take_ub();
        holds.map(|holds| holds & !ub).unwrap_or_else(|Unsupported(reason)| {
            self.encoder.doubt(format!("ignoring a condition, since {reason}"));
            ub.like(1)
        })
    }
}
