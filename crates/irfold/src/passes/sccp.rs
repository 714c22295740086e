//! Sparse conditional constant propagation: LLVM's `SCCP`.
//!
//! The simplifier already follows only the edges that can be taken, but it takes a back edge to be
//! one of them until it has seen otherwise. This pass starts from the opposite guess: no edge is
//! taken, and each value is the first constant that reaches it. So it finds the values of a loop that
//! stay constant because of each other.

use smallvec::SmallVec;

use super::Pass;
use super::journal::{Journal, reasons};
use crate::analysis::{Code, Flow, IncomingLists};
use crate::ir::{
    BlockId, ConstId, Contents, Editor, Function, InstId, Opcode, PerValue, Replacements, Table,
    TypeId, Value, id,
};
use crate::simplify::{Pins, Simplifier};

reasons! {
    Pass::Sccp;
    CONSTANT_ON_TAKEN_EDGES "constant_on_taken_edges": "Along the edges that can be taken, the value is always this constant.";
}

/// What is known of a value. It only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Lattice {
    #[default]
    Unreached,
    Constant(ConstId),
    Overdefined,
}

impl Lattice {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, known) | (known, Self::Unreached) => known,
            _ if self == other => self,
            _ => Self::Overdefined,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockState {
    is_reached: bool,
    /// Whether its turn in the order has come.
    is_due: bool,
}

id! {
    LinkId
}

/// The storage of the pass, reused from one function to the next.
#[derive(Debug, Default)]
pub(super) struct Sccp {
    values: PerValue<Lattice>,
    blocks: Table<BlockId, BlockState>,
    incoming: IncomingLists,
    /// For each value that is constant so far, the list of those who rely on that.
    dependents: PerValue<Option<LinkId>>,
    links: Table<LinkId, (InstId, Option<LinkId>)>,
    /// The values that have ceased to be constant, and whose dependents are yet to hear it.
    lowered: Vec<InstId>,
    /// The blocks that have been reached and are due.
    ready: Vec<BlockId>,
}

impl Sccp {
    pub(super) fn run(
        &mut self,
        flow: &Flow,
        simplifier: &mut Simplifier,
        editor: &mut Editor<'_>,
        journal: &mut Journal<'_>,
    ) {
        let is_loop_with_phis =
            |&block: &BlockId| flow.has_back_edge(block) && editor.phis(block).next().is_some();
        if !flow.order().iter().any(is_loop_with_phis) {
            return;
        }
        self.solve(&mut simplifier.code(editor, journal.settings), flow);

        let mut pins = Pins::default();
        let constants: Vec<(InstId, Value)> = (editor.instructions())
            .filter_map(|inst| match self.values[inst] {
                Lattice::Constant(constant) => Some((inst, constant.into())),
                _ => None,
            })
            .filter(|&(inst, constant)| pins.admit(editor, editor.pool, inst, constant))
            .collect();
        // The constants lean on each other where a fold has chosen among several results.
        if !constants.is_empty()
            && journal.admits_replacements(&CONSTANT_ON_TAKEN_EDGES, &constants)
        {
            let mut replacements = Replacements::default();
            replacements.reset(editor);
            constants.iter().for_each(|&(inst, constant)| replacements.insert(inst, constant));
            editor.replace_all(&mut replacements);
            constants.iter().for_each(|&(inst, _)| editor.erase(inst));
        }
    }

    fn solve(&mut self, code: &mut Code<'_>, flow: &Flow) {
        let function = code.function;
        self.values.reset(function, Lattice::Unreached, Lattice::Overdefined);
        function.params().for_each(|parameter| self.values[parameter] = Lattice::Overdefined);
        self.blocks.reset(function.block_count(), BlockState::default());
        self.incoming.compute(function);
        self.dependents.reset(function, None, None);
        self.links.clear();
        self.blocks[Function::ENTRY].is_reached = true;
        // In this order a join waits for all its forward edges, which spares most wrong guesses.
        for &block in flow.order() {
            self.blocks[block].is_due = true;
            self.ready.extend(self.blocks[block].is_reached.then_some(block));
            loop {
                if let Some(value) = self.lowered.pop() {
                    self.tell_dependents(code, value);
                } else if let Some(block) = self.ready.pop() {
                    self.visit_block(code, block);
                } else {
                    break;
                }
            }
        }
    }

    fn visit_block(&mut self, code: &mut Code<'_>, block: BlockId) {
        let function = code.function;
        for inst in function.insts(block) {
            if function[inst].opcode == Opcode::Phi {
                // It has had nothing but undef, on which a branch could go either way.
                if self.values[inst] == Lattice::Unreached {
                    self.values[inst] = Lattice::Overdefined;
                }
                continue;
            }
            // Taking an edge can lower the very phi that chose it, so a branch must listen first.
            if matches!(function[inst].opcode, Opcode::Br | Opcode::Switch) {
                self.depend_on_operands(function, inst);
            }
            self.evaluate(code, inst);
            if self.values[inst] != Lattice::Overdefined {
                self.depend_on_operands(function, inst);
            }
        }
    }

    fn depend_on_operands(&mut self, function: &Function, user: InstId) {
        function.operands(user).iter().for_each(|&used| self.depend(user, used));
    }

    fn depend(&mut self, user: InstId, on: Value) {
        if matches!(self.values[on], Lattice::Constant(_)) {
            self.dependents[on] = Some(self.links.push((user, self.dependents[on])));
        }
    }

    fn tell_dependents(&mut self, code: &mut Code<'_>, value: InstId) {
        let mut next = self.dependents[value].take();
        while let Some(link) = next {
            let (user, after) = self.links[link];
            match code.function[user].opcode {
                Opcode::Phi => self.lower(user, Lattice::Overdefined),
                _ => self.evaluate(code, user),
            }
            next = after;
        }
    }

    #[inline]
    fn lower(&mut self, inst: InstId, to: Lattice) {
        let old = self.values[inst];
        self.values[inst] = old.meet(to);
        if old != Lattice::Unreached && self.values[inst] != old {
            self.lowered.push(inst);
        }
    }

    /// Only a constant that each use sees alike, and that is short to write, is followed.
    #[inline]
    fn known(&self, code: &mut Code<'_>, value: Value) -> Lattice {
        match value.as_const() {
            None => self.values[value],
            Some(constant)
                if code.pool().holds(constant, Contents::UNDEF | Contents::POISON)
                    || !code.folder.is_cheap_to_write(constant) =>
            {
                Lattice::Overdefined
            }
            Some(constant) => Lattice::Constant(constant),
        }
    }

    #[inline]
    fn evaluate(&mut self, code: &mut Code<'_>, inst: InstId) {
        let op = code.function.op(inst);
        let result = match (op.opcode, op.operands) {
            _ if self.values[inst] == Lattice::Overdefined => Lattice::Overdefined,
            (Opcode::Select, &[condition, yes, no]) => match self.truth(code, condition) {
                Some(truth) => self.known(code, if truth { yes } else { no }),
                None => self.known(code, yes).meet(self.known(code, no)),
            },
            _ if op
                .operands
                .iter()
                .any(|&used| !used.is_const() && self.values[used] == Lattice::Overdefined) =>
            {
                Lattice::Overdefined
            }
            _ => self.fold(code, inst).unwrap_or(Lattice::Overdefined),
        };
        self.lower(inst, result);
        if op.opcode.is_terminator() {
            self.take_edges(code, inst);
        }
    }

    fn truth(&self, code: &mut Code<'_>, condition: Value) -> Option<bool> {
        let Lattice::Constant(known) = self.known(code, condition) else { return None };
        code.pool().as_int(known).map(|known| !known.is_zero())
    }

    /// The result of an operation with no effect, whose operands are all constant so far.
    fn fold(&self, code: &mut Code<'_>, inst: InstId) -> Option<Lattice> {
        use Opcode::{ExtractElement, ExtractValue, FNeg, GetElementPtr, Intrinsic};
        let op = code.function.op(inst);
        let computes = match op.opcode {
            Intrinsic(intrinsic) => {
                intrinsic.is_pure()
                    && op.ty != TypeId::VOID
                    && code.function.bundles(inst).next().is_none()
                    && code.function.call(inst).is_some_and(|call| !call.must_tail)
            }
            FNeg | GetElementPtr | ExtractValue | ExtractElement => true,
            opcode => opcode.is_binary() || opcode.is_cast() || opcode.is_compare(),
        };
        computes.then_some(())?;
        let constant = |&used: &Value| match self.known(code, used) {
            Lattice::Constant(constant) => Some(constant),
            _ => None,
        };
        let operands: SmallVec<[ConstId; 4]> =
            op.operands.iter().map(constant).collect::<Option<_>>()?;
        let folded = match code.call_site(inst) {
            Some(site) => code.folder.call(site, op.on(&operands)),
            None => code.folder.fold(op.on(&operands)),
        }?;
        Some(self.known(code, folded.into()))
    }

    /// Reaches the blocks that `terminator` may go to, and gives their phis its values.
    fn take_edges(&mut self, code: &mut Code<'_>, terminator: InstId) {
        let function = code.function;
        let only = match function.operands(terminator).first() {
            Some(&tested) if matches!(function[terminator].opcode, Opcode::Br | Opcode::Switch) => {
                match self.known(code, tested) {
                    Lattice::Constant(known) => {
                        function.successor_for(code.pool(), terminator, known)
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        let is_taken = |to: BlockId| only.is_none_or(|only| only == to);
        let mut next = self.incoming.first(function[terminator].block);
        while let Some(incoming) = next {
            next = self.incoming.after(incoming);
            let value = incoming.value(function);
            // Any constant refines undef and poison.
            let is_free = value
                .as_const()
                .is_some_and(|value| code.pool().is_undef(value) || code.pool().is_poison(value));
            if is_taken(function[incoming.phi].block) && !is_free {
                self.lower(incoming.phi, self.known(code, value));
                self.depend(incoming.phi, value);
            }
        }
        for &to in function.blocks_of(terminator).iter().filter(|&&to| is_taken(to)) {
            let state = &mut self.blocks[to];
            if !std::mem::replace(&mut state.is_reached, true) && state.is_due {
                self.ready.push(to);
            }
        }
    }
}
