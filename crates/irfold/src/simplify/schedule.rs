//! The order in which a function's instructions are simplified.
//!
//! Blocks come in the flow's order, and then the unreachable ones. An assume holds for the
//! instructions before it too, if nothing in between can stop control from reaching it. But it must
//! not be used on those that compute its own condition. So within each such stretch, an assume and
//! what it depends on come first, and the rest follows.

use crate::analysis::Flow;
use crate::ir::{BlockId, Function, InstId, Intrinsic, Opcode, Pool, Table};

const ASSUME: Opcode = Opcode::Intrinsic(Intrinsic::Assume);

#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    Enter(BlockId),
    Visit(InstId),
    Leave(BlockId),
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    events: Vec<Event>,
    /// How many of the events are in reachable blocks.
    reachable: usize,
    /// Whether an instruction is an assume, or comes first for the sake of one.
    early: Table<InstId, bool>,
    stretch: Vec<InstId>,
    needed: Vec<InstId>,
}

impl Schedule {
    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The instructions that are visited in reachable blocks.
    pub(super) fn reachable_insts(&self) -> impl DoubleEndedIterator<Item = InstId> + '_ {
        self.events[..self.reachable]
            .iter()
            .filter_map(|&event| if let Event::Visit(inst) = event { Some(inst) } else { None })
    }

    pub(super) fn is_early(&self, inst: InstId) -> bool {
        self.early[inst]
    }

    pub(super) fn plan(&mut self, function: &Function, pool: &Pool, flow: &Flow) {
        self.events.clear();
        self.early.reset(function.len(), false);
        for &block in flow.order() {
            self.add_block(function, pool, block);
        }
        self.reachable = self.events.len();
        if flow.order().len() < function.block_count() {
            for block in function.blocks().filter(|&block| !flow.is_reachable(block)) {
                self.add_block(function, pool, block);
            }
        }
    }

    #[inline(always)]
    fn add_block(&mut self, function: &Function, pool: &Pool, block: BlockId) {
        self.events.push(Event::Enter(block));
        let start = self.events.len();
        for inst in function.insts(block) {
            if matches!(function[inst].opcode, ASSUME) {
                self.events.truncate(start);
                self.add_stretches(function, pool, block);
                break;
            }
            self.add(function, inst);
        }
        self.events.push(Event::Leave(block));
    }

    /// An instruction with no operands, such as a plain jump, neither folds nor tells anything.
    #[inline(always)]
    fn add(&mut self, function: &Function, inst: InstId) {
        if function[inst].has_uses() || matches!(function[inst].opcode, Opcode::Phi) {
            self.events.push(Event::Visit(inst));
        }
    }

    fn add_stretches(&mut self, function: &Function, pool: &Pool, block: BlockId) {
        let mut stretch = std::mem::take(&mut self.stretch);
        for inst in function.insts(block) {
            stretch.push(inst);
            if !function.always_continues(pool, inst) || function.next(inst).is_none() {
                self.add_stretch(function, &stretch);
                stretch.clear();
            }
        }
        self.stretch = stretch;
    }

    fn add_stretch(&mut self, function: &Function, stretch: &[InstId]) {
        for &assume in stretch.iter().filter(|&&inst| matches!(function[inst].opcode, ASSUME)) {
            let precedes = |inst: &InstId| {
                (function.position(stretch[0])..function.position(assume))
                    .contains(&function.position(*inst))
                    && function[*inst].block == function[assume].block
            };
            self.early[assume] = true;
            self.needed.push(assume);
            let mut next = 0;
            while let Some(&user) = self.needed.get(next) {
                next += 1;
                if function[user].opcode == Opcode::Phi {
                    continue;
                }
                for used in function.uses(user).iter().filter_map(|used| used.as_inst()) {
                    if precedes(&used) && !std::mem::replace(&mut self.early[used], true) {
                        self.needed.push(used);
                    }
                }
            }
            // They are found mostly from last to first, so this leaves little to sort.
            self.needed.reverse();
            self.needed.sort_unstable_by_key(|&inst| function.position(inst));
            self.events.extend(self.needed.drain(..).map(Event::Visit));
        }
        for &inst in stretch {
            if !self.early[inst] {
                self.add(function, inst);
            }
        }
    }
}
