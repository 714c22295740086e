//! Cuts a question out of a function, for any instruction that computes integers.

use std::collections::VecDeque;
use std::fmt;

use foldhash::{HashMap, HashSet};
use irfold::{Block, Constant, ConstantKind, Function, Instruction, Intrinsic, Opcode, Value};

use super::question::{Condition, Node, Operand, Question, widths};
use crate::module::encoder::is_pure;
use crate::module::flow::Flow;
use crate::module::outline::{BlockOutline, Outline};

/// How many instructions a slice takes in for the one that is asked about, and for each condition.
const MAX_DEFINITIONS: usize = 32;
const MAX_CONDITION_DEFINITIONS: usize = 8;
const MAX_CONDITIONS: usize = 8;
/// How many operands deep a condition is searched for a value of the slice.
const CONDITION_DEPTH: usize = 4;
/// How many other values, computed from the slice's, are offered as replacements.
const MAX_NEIGHBOURS: usize = 24;
/// How many of the dominators, the conditions, the users of a value or the cases of a switch are looked at.
const MAX_SEARCHED: usize = 64;

/// Where an instruction is. One that dominates another has the lesser place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    block: usize,
    index: usize,
}

/// An index of one function, from which a [`FoldFinder`](super::FoldFinder) takes slices. Many
/// threads can share it. It is out of date once the function changes.
pub struct Slicer<'m> {
    flow: Flow<'m>,
    params: HashMap<Value<'m>, usize>,
    places: HashMap<Value<'m>, Place>,
    /// For each block, what its way in and its assumes say, each with the first index at which it holds.
    conditions: Vec<Vec<(usize, Condition<'m>)>>,
    /// The instructions that a slice can look into, in the order of their places.
    instructions: Vec<Instruction<'m>>,
    operands: HashMap<Value<'m>, Vec<Value<'m>>>,
    /// Of those instructions, the ones that use each value.
    users: HashMap<Value<'m>, Vec<Value<'m>>>,
}

impl fmt::Debug for Slicer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slicer").finish_non_exhaustive()
    }
}

impl<'m> Slicer<'m> {
    /// Indexes `function`.
    pub fn new(function: Function<'m>) -> Self {
        let (flow, outline) = (Flow::new(function, Block::successors), Outline::new(function));
        let blocks = flow.blocks.clone();
        let entered = |block| entry_condition(&flow, &outline, block).map(|known| (0, known));
        let mut slicer = Self {
            params: function.params().into_iter().zip(0..).collect(),
            places: HashMap::default(),
            conditions: (0..blocks.len()).map(|block| Vec::from_iter(entered(block))).collect(),
            instructions: Vec::new(),
            operands: HashMap::default(),
            users: HashMap::default(),
            flow,
        };
        for (block, instructions) in blocks.into_iter().map(Block::instructions).enumerate() {
            for (index, instruction) in instructions.enumerate() {
                slicer.places.insert(instruction.into(), Place { block, index });
                if instruction.opcode() == Opcode::Intrinsic(Intrinsic::Assume) {
                    let holds = truth(instruction, instruction.operands()[0], true);
                    slicer.conditions[block].push((index, holds));
                }
                let Some(operands) = integer_operands(instruction) else { continue };
                for &operand in operands.iter().filter(|operand| operand.as_constant().is_none()) {
                    slicer.users.entry(operand).or_default().push(instruction.into());
                }
                slicer.operands.insert(instruction.into(), operands);
                slicer.instructions.push(instruction);
            }
        }
        slicer
    }

    /// The instructions that can be asked about, each after those that dominate it.
    pub fn instructions(&self) -> &[Instruction<'m>] {
        &self.instructions
    }

    pub(super) fn question(&self, instruction: Instruction<'m>) -> Option<Question<'m>> {
        let root = Value::from(instruction);
        let place = *self.places.get(&root).filter(|_| self.operands.contains_key(&root))?;
        let mut slice = Slice::default();
        self.open(&mut slice, root, MAX_DEFINITIONS);
        let conditions = self.add_conditions(&mut slice, place);
        self.add_neighbours(&mut slice, place);

        let Slice { mut values, opened, .. } = slice;
        values.sort_by_key(|value| (self.places.get(value), self.params.get(value)));
        let node = |value: Value<'m>| values.iter().position(|&own| own == value);
        let operand = |&value: &Value<'m>| {
            value.as_constant().map(Operand::Constant).or_else(|| node(value).map(Operand::Node))
        };
        let nodes = values.iter().map(|&value| {
            let operands = self.operands.get(&value).filter(|_| opened.contains(&value));
            Node { value, operands: operands.and_then(|all| all.iter().map(operand).collect()) }
        });
        let conditions = conditions.into_iter().filter_map(|own| Some((node(own.value)?, own)));
        // A module that uses a value before its definition is invalid, and has no meaning.
        let is_ordered = values.last() == Some(&root)
            && opened.iter().all(|value| {
                self.operands[value].iter().all(|own| self.places.get(own) < self.places.get(value))
            });
        is_ordered.then(|| Question {
            instruction,
            nodes: nodes.collect(),
            conditions: conditions.collect(),
        })
    }

    /// Adds `value`, and up to `limit` of the definitions behind it, nearest first.
    fn open(&self, slice: &mut Slice<'m>, value: Value<'m>, mut limit: usize) {
        slice.add(value);
        let mut pending = VecDeque::from([value]);
        while let Some(value) = pending.pop_front().filter(|_| limit > 0) {
            if let Some(operands) = self.operands.get(&value)
                && slice.opened.insert(value)
            {
                limit -= 1;
                operands.iter().for_each(|&operand| slice.add(operand));
                pending.extend(operands);
            }
        }
    }

    /// The conditions that hold at `place` and bear on the slice, or on one that does.
    fn add_conditions(&self, slice: &mut Slice<'m>, place: Place) -> Vec<Condition<'m>> {
        let known = self.flow.chain(place.block).take(MAX_SEARCHED).flat_map(|block| {
            let all = &self.conditions[block];
            let count = all.partition_point(|&(index, _)| Place { block, index } <= place);
            all[..count].iter().rev().map(|condition| &condition.1)
        });
        let (mut left, mut taken): (Vec<_>, _) = (known.take(MAX_SEARCHED).collect(), Vec::new());
        while taken.len() < MAX_CONDITIONS
            && let Some(next) =
                left.iter().position(|own| self.bears_on(slice, own.value, CONDITION_DEPTH))
        {
            let condition = left.remove(next);
            self.open(slice, condition.value, MAX_CONDITION_DEFINITIONS);
            taken.push(condition.clone());
        }
        taken
    }

    /// Whether `value` is computed, in at most `depth` steps, from a value of `slice`.
    fn bears_on(&self, slice: &Slice<'m>, value: Value<'m>, depth: usize) -> bool {
        let operands = self.operands.get(&value).filter(|_| depth > 0);
        slice.members.contains(&value)
            || operands.into_iter().flatten().any(|&own| self.bears_on(slice, own, depth - 1))
    }

    /// Adds instructions that dominate `place`, and whose operands are all in the slice.
    fn add_neighbours(&self, slice: &mut Slice<'m>, place: Place) {
        let (limit, mut next) = (slice.opened.len() + MAX_NEIGHBOURS, 0);
        while let Some(value) = slice.values.get(next) {
            let users = self.users.get(value).map_or(&[][..], Vec::as_slice);
            let earlier = &users[..users.partition_point(|user| self.places[user] < place)];
            for &user in earlier.iter().rev().take(MAX_SEARCHED) {
                let is_there = |operand: &Value<'m>| {
                    operand.as_constant().is_some() || slice.members.contains(operand)
                };
                if slice.opened.len() < limit
                    && self.flow.dominates(self.places[&user].block, place.block)
                    && self.operands[&user].iter().all(is_there)
                {
                    self.open(slice, user, 1);
                }
            }
            next += 1;
        }
    }
}

/// The values of a question, in the order that they were found.
#[derive(Default)]
struct Slice<'m> {
    values: Vec<Value<'m>>,
    members: HashSet<Value<'m>>,
    /// Those that are no inputs.
    opened: HashSet<Value<'m>>,
}

impl<'m> Slice<'m> {
    fn add(&mut self, value: Value<'m>) {
        if value.as_constant().is_none() && self.members.insert(value) {
            self.values.push(value);
        }
    }
}

/// The operands of `instruction`, if they and it are integers, and they alone decide its value.
fn integer_operands(instruction: Instruction<'_>) -> Option<Vec<Value<'_>>> {
    use Intrinsic::{Expect, ExpectWithProbability, SMulFix, SMulFixSat, UMulFix, UMulFixSat};
    // To see through `llvm.expect` would be to drop its hint. The model rounds fixed-point products
    // down, which a target need not.
    let is_opaque = matches!(
        instruction.opcode(),
        Opcode::Freeze
            | Opcode::Intrinsic(
                Expect | ExpectWithProbability | SMulFix | SMulFixSat | UMulFix | UMulFixSat
            )
    );
    let is_plain = is_pure(instruction) && !is_opaque && instruction.bundles().is_empty();
    let is_integer =
        |&value: &Value<'_>| widths(value).is_some() && value.as_constant().is_none_or(is_literal);
    let operands = (is_plain && is_integer(&instruction.into())).then(|| instruction.operands())?;
    operands.iter().all(is_integer).then_some(operands)
}

/// Whether each lane of `constant` is a number or poison.
fn is_literal(constant: Constant<'_>) -> bool {
    match constant.kind() {
        ConstantKind::Int(_) | ConstantKind::Null | ConstantKind::Poison => true,
        ConstantKind::Splat(lane) => is_literal(lane),
        ConstantKind::Aggregate => (0..).map_while(|lane| constant.element(lane)).all(is_literal),
        _ => false,
    }
}

fn truth<'m>(user: Instruction<'m>, value: Value<'m>, holds: bool) -> Condition<'m> {
    Condition { value, cases: vec![user.block().function().module().bool(holds)], is_among: true }
}

/// What is known in `block`, if there is one way into it from the blocks that it does not dominate.
fn entry_condition<'m>(
    flow: &Flow<'m>,
    outline: &Outline<'m>,
    block: usize,
) -> Option<Condition<'m>> {
    let mut outside = flow.predecessors[block].iter().filter(|&&from| !flow.dominates(block, from));
    let (Some(&from), None) = (outside.next(), outside.next()) else { return None };
    let (from, to) = (flow.blocks[from], flow.blocks[block]);
    let BlockOutline { terminator, tested, ref cases, .. } = outline.blocks[&from];
    let value = tested.filter(|&value| widths(value).is_some())?;
    if terminator.opcode() == Opcode::Br {
        let [yes, no] = from.successors()[..] else { return None };
        return (yes != no).then(|| truth(terminator, value, to == yes));
    } else if let Some(cases) = cases.get(&to) {
        let is_short = cases.len() <= MAX_SEARCHED;
        return is_short.then(|| Condition { value, cases: cases.clone(), is_among: true });
    }
    // This is the default. To leave out some of the other cases only says less.
    let all = from.successors().into_iter().zip(terminator.operands()).skip(1);
    let others = all.filter(|&(next, _)| next != to).filter_map(|(_, case)| case.as_constant());
    let cases: Vec<_> = others.take(MAX_SEARCHED).collect();
    (!cases.is_empty()).then_some(Condition { value, cases, is_among: false })
}
