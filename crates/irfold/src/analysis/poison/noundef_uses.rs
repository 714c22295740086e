//! Where a value cannot be undef or poison, because the program would then have undefined
//! behaviour: in a branch, an address, a divisor or a `noundef` argument. Those are its noundef
//! uses. This is LLVM's `programUndefinedIfUndefOrPoison`.

use smallvec::SmallVec;

use super::{Defect, poisoning_operands};
use crate::analysis::flow::Flow;
use crate::ir::{BlockId, Function, InstId, Intrinsic, Opcode, Pool, Position, Table, Value};

/// The place in `block` just before the first instruction at or after `position`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) block: BlockId,
    pub(super) position: Position,
}

impl Point {
    pub(super) fn end_of(block: BlockId) -> Self {
        Self { block, position: Position::END }
    }

    fn dominates(self, other: Self, flow: &Flow) -> bool {
        if self.block == other.block {
            self.position <= other.position
        } else {
            flow.dominates(self.block, other.block)
        }
    }
}

/// A value is free of `defects` wherever `from` dominates.
#[derive(Clone, Copy, Debug)]
struct NoundefUse {
    from: Point,
    defects: Defect,
    earlier: Option<u32>,
}

/// A value keeps this many such uses, none of which dominates another. The limit makes it linear to
/// follow each one back through the operands.
const MAX_USES: usize = 8;

/// The noundef uses of a whole function, gathered when a fold first needs one.
#[derive(Debug, Default)]
pub(super) struct NoundefUses {
    gathered: bool,
    latest: Table<InstId, Option<u32>>,
    uses: Vec<NoundefUse>,
    /// For each block, the earliest point from which control surely reaches its end.
    last_run: Table<BlockId, Point>,
}

impl NoundefUses {
    pub(super) fn clear(&mut self) {
        self.gathered = false;
        self.latest.clear();
        self.uses.clear();
    }

    /// Says whether that gave any use that was not known.
    #[cold]
    pub(super) fn gather(&mut self, function: &Function, pool: &Pool, flow: &Flow) -> bool {
        if std::mem::replace(&mut self.gathered, true) {
            return false;
        }
        self.latest.reset(function.len(), None);
        self.last_run.reset(function.block_count(), Point::end_of(Function::ENTRY));
        for &block in flow.order() {
            // A use counts from the start of its run, where it becomes sure to be reached.
            let mut run = match flow.dominator(block) {
                Some(above) if falls_into(function, above, block) => self.last_run[above],
                _ => Point { block, position: Position::START },
            };
            for inst in function.insts(block) {
                for_each_noundef_use(function, pool, inst, |value, defects| {
                    self.record(function, flow, value, defects, run);
                });
                if !function.always_continues(pool, inst) && function.next(inst).is_some() {
                    run = Point { block, position: function.position(inst).just_after() };
                }
            }
            self.last_run[block] = run;
        }
        !self.uses.is_empty()
    }

    /// Records a noundef use of `value`, and of each operand that would pass poison to it.
    fn record(&mut self, function: &Function, flow: &Flow, value: Value, of: Defect, from: Point) {
        let mut pending = SmallVec::<[_; 8]>::from_elem((value, of), 1);
        while let Some((value, defects)) = pending.pop() {
            let Some(inst) = value.as_inst() else { continue };
            if self.rule_out(flow, inst, defects, from) || self.on(inst).count() >= MAX_USES {
                continue;
            }
            let earlier = self.latest[inst].replace(self.uses.len() as u32);
            self.uses.push(NoundefUse { from, defects, earlier });
            let causes = poisoning_operands(function.op(inst));
            pending.extend(causes.iter().map(|&operand| (operand, Defect::POISON)));
        }
    }

    pub(super) fn has_any_on(&self, inst: InstId) -> bool {
        self.on(inst).next().is_some()
    }

    fn on(&self, inst: InstId) -> impl Iterator<Item = NoundefUse> + '_ {
        let at = |position: Option<u32>| position.map(|position| self.uses[position as usize]);
        std::iter::successors(at(self.latest.get(inst).copied().flatten()), move |d| at(d.earlier))
    }

    /// Whether a noundef use shows `inst` to be free of `defects` at `point`.
    pub(super) fn rule_out(
        &self,
        flow: &Flow,
        inst: InstId,
        defects: Defect,
        point: Point,
    ) -> bool {
        self.on(inst).any(|used| used.defects.contains(defects) && used.from.dominates(point, flow))
    }
}

fn falls_into(function: &Function, from: BlockId, to: BlockId) -> bool {
    let is_branch = function.terminator(from).is_some_and(|end| function[end].opcode == Opcode::Br);
    is_branch && function.successors(from) == [to]
}

/// Calls `visit` with each operand of `inst` that must be free of some defects.
fn for_each_noundef_use(
    function: &Function,
    pool: &Pool,
    inst: InstId,
    mut visit: impl FnMut(Value, Defect),
) {
    use Opcode::*;
    match (function[inst].opcode, function.operands(inst)) {
        (Br | Switch | IndirectBr | Load | CmpXchg | AtomicRmw, &[value, ..])
        | (Store, &[_, value]) => {
            visit(value, Defect::EITHER);
        }
        (Ret, &[value]) if pool.global(function.global()).result_attrs.is_noundef() => {
            visit(value, Defect::EITHER);
        }
        (opcode, &[_, divisor]) if opcode.is_int_division() => visit(divisor, Defect::POISON),
        (Intrinsic(self::Intrinsic::Assume), &[condition]) => {
            visit(condition, Defect::EITHER);
            for (tag, operands) in function.bundles(inst) {
                if pool.as_string(tag) == Some(b"noundef") {
                    operands.iter().take(1).for_each(|&value| visit(value, Defect::EITHER));
                }
            }
        }
        (opcode, arguments) if opcode.is_call() => {
            for (index, &argument) in arguments.iter().enumerate() {
                if !argument.is_const() && function.arg_attrs(pool, inst, index).is_noundef() {
                    visit(argument, Defect::EITHER);
                }
            }
            function
                .uses(inst)
                .last()
                .into_iter()
                .for_each(|&callee| visit(callee, Defect::EITHER));
        }
        _ => {}
    }
}
