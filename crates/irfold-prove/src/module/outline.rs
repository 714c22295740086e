//! What the proofs of a function's folds ask about its blocks, gathered once so that no proof
//! walks a whole block, a whole `switch` or a whole list of operands.

use foldhash::{HashMap, HashSet};
use irfold::{Block, Constant, Function, Instruction, Intrinsic, Opcode, Value};

use super::encoder::uses;

/// An instruction with more operands than this is not looked into, unless it is the one that folds.
const MAX_OPERANDS: usize = 512;

/// Where an instruction is in its block.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) index: usize,
    /// How many of the instructions before it may keep control from passing on. If two have the
    /// same number, the later one surely starts once the earlier one has.
    pub(super) stops: usize,
}

/// The two sorts of instruction whose having run says something of their operands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FactKind {
    /// A conditional branch, a switch, an assume or a guard.
    Condition,
    /// Any other that has undefined behaviour for some operands.
    Precondition,
}

pub(super) struct BlockOutline<'m> {
    pub(super) terminator: Instruction<'m>,
    /// The value that a conditional `br` or a `switch` tests.
    pub(super) tested: Option<Value<'m>>,
    /// The cases of a `switch` that lead to each block but its default.
    pub(super) cases: HashMap<Block<'m>, Vec<Constant<'m>>>,
    /// For each kind, in order.
    facts: [Vec<Instruction<'m>>; 2],
}

#[derive(Default)]
pub(super) struct Outline<'m> {
    pub(super) params: HashSet<Value<'m>>,
    pub(super) positions: HashMap<Instruction<'m>, Position>,
    pub(super) blocks: HashMap<Block<'m>, BlockOutline<'m>>,
    /// The instructions with too many operands.
    pub(super) wide: HashSet<Instruction<'m>>,
}

impl<'m> Outline<'m> {
    pub(super) fn new(function: Function<'m>) -> Self {
        let mut outline =
            Self { params: function.params().into_iter().collect(), ..Self::default() };
        for block in function.blocks() {
            let Some(terminator) = block.instructions().last() else { continue };
            let (mut facts, mut stops) = <([Vec<_>; 2], usize)>::default();
            for (index, instruction) in block.instructions().enumerate() {
                outline.positions.insert(instruction, Position { index, stops });
                stops += usize::from(!instruction.always_continues());
                outline
                    .wide
                    .extend((uses(instruction).len() > MAX_OPERANDS).then_some(instruction));
                if let Some(kind) = fact_kind(instruction) {
                    facts[kind as usize].push(instruction);
                }
            }
            let (tested, cases) = (tested(terminator), cases(terminator));
            outline.blocks.insert(block, BlockOutline { terminator, tested, cases, facts });
        }
        outline
    }

    pub(super) fn facts(&self, block: Block<'m>, kind: FactKind) -> &[Instruction<'m>] {
        &self.blocks[&block].facts[kind as usize]
    }

    /// The value that `instruction` tests, if it is a conditional `br` or a `switch`.
    pub(super) fn tested_by(&self, instruction: Instruction<'m>) -> Option<Value<'m>> {
        instruction.opcode().is_terminator().then(|| self.blocks[&instruction.block()].tested)?
    }

    /// The values that `fact` says something of, unless they are too many. The pointer that an
    /// indirect call goes through comes last.
    pub(super) fn subjects(&self, fact: Instruction<'m>) -> Option<Vec<Value<'m>>> {
        match self.tested_by(fact) {
            Some(value) => Some(vec![value]),
            None if self.wide.contains(&fact) => None,
            None => Some(uses(fact).into_iter().chain(indirect_callee(fact)).collect()),
        }
    }
}

pub(super) fn indirect_callee(call: Instruction<'_>) -> Option<Value<'_>> {
    call.called_value().filter(|callee| callee.as_constant().is_none())
}

fn tested(terminator: Instruction<'_>) -> Option<Value<'_>> {
    matches!(terminator.opcode(), Opcode::Br | Opcode::Switch)
        .then(|| terminator.operands().first().copied())?
}

fn cases(terminator: Instruction<'_>) -> HashMap<Block<'_>, Vec<Constant<'_>>> {
    let mut cases = HashMap::<_, Vec<_>>::default();
    if terminator.opcode() == Opcode::Switch {
        let successors = terminator.block().successors();
        for (&to, case) in successors.iter().zip(terminator.operands()).skip(1) {
            cases.entry(to).or_default().extend(case.as_constant());
        }
        cases.remove(&successors[0]);
    }
    cases
}

fn fact_kind(instruction: Instruction<'_>) -> Option<FactKind> {
    use Opcode::{AtomicRmw, CmpXchg, IndirectBr, Load, Store, Unreachable};
    let has_precondition = match instruction.opcode() {
        Opcode::Br | Opcode::Switch => return tested(instruction).map(|_| FactKind::Condition),
        Opcode::Intrinsic(Intrinsic::Assume | Intrinsic::Guard) => {
            return Some(FactKind::Condition);
        }
        Opcode::Intrinsic(_) => (0..instruction.operands().len())
            .any(|index| instruction.argument_attributes(index).is_noundef()),
        Opcode::Ret => instruction.block().function().result_attributes().is_noundef(),
        Load | Store | CmpXchg | AtomicRmw | IndirectBr | Unreachable => true,
        opcode => opcode.is_call() || opcode.is_int_division(),
    };
    has_precondition.then_some(FactKind::Precondition)
}
