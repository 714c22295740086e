//! Where a value cannot be undef or poison, because the program would then have undefined
//! behaviour: in a branch, an address, a divisor or a `noundef` argument.

use smallvec::SmallVec;

use super::Flow;
use super::poison::Defect;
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
struct Demand {
    from: Point,
    defects: Defect,
    earlier: Option<u32>,
}

/// A value keeps this many demands, none of which dominates another. The limit makes it linear to
/// follow each demand back through the operands.
const MAX_DEMANDS: usize = 8;

/// The demands of a whole function, gathered when a fold first needs one.
#[derive(Debug, Default)]
pub(super) struct Demands {
    gathered: bool,
    latest: Table<InstId, Option<u32>>,
    demands: Vec<Demand>,
    /// For each block, the earliest point from which control surely reaches its end.
    last_run: Table<BlockId, Point>,
}

impl Demands {
    pub(super) fn clear(&mut self) {
        self.gathered = false;
        self.latest.clear();
        self.demands.clear();
    }

    /// Says whether that gave any demand that was not known.
    #[cold]
    pub(super) fn gather(&mut self, function: &Function, pool: &Pool, flow: &Flow) -> bool {
        if std::mem::replace(&mut self.gathered, true)
            || !function.ids().any(|inst| needs_demands(function, pool, inst))
        {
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
                for_each_demand(function, pool, inst, |value, defects| {
                    self.record(function, flow, value, defects, run);
                });
                if !function.always_continues(pool, inst) && function.next(inst).is_some() {
                    run = Point { block, position: function.position(inst).just_after() };
                }
            }
            self.last_run[block] = run;
        }
        !self.demands.is_empty()
    }

    /// Records a demand on `value`, and on each operand that would pass poison to it.
    fn record(&mut self, function: &Function, flow: &Flow, value: Value, of: Defect, from: Point) {
        let mut pending = SmallVec::<[_; 8]>::from_elem((value, of), 1);
        while let Some((value, defects)) = pending.pop() {
            let Some(inst) = value.as_inst() else { continue };
            if self.rule_out(flow, inst, defects, from) || self.on(inst).count() >= MAX_DEMANDS {
                continue;
            }
            let earlier = self.latest[inst].replace(self.demands.len() as u32);
            self.demands.push(Demand { from, defects, earlier });
            let causes = super::poison::poisoning_operands(function.op(inst));
            pending.extend(causes.iter().map(|&operand| (operand, Defect::POISON)));
        }
    }

    pub(super) fn has_any_on(&self, inst: InstId) -> bool {
        self.on(inst).next().is_some()
    }

    fn on(&self, inst: InstId) -> impl Iterator<Item = Demand> + '_ {
        let at = |position: Option<u32>| position.map(|position| self.demands[position as usize]);
        std::iter::successors(at(self.latest.get(inst).copied().flatten()), move |d| at(d.earlier))
    }

    /// Whether `inst` is demanded to be free of `defects` at `point`.
    pub(super) fn rule_out(
        &self,
        flow: &Flow,
        inst: InstId,
        defects: Defect,
        point: Point,
    ) -> bool {
        self.on(inst)
            .any(|demand| demand.defects.contains(defects) && demand.from.dominates(point, flow))
    }
}

/// Whether `inst` is likely to fold for the sake of a demand. Few functions have such an
/// instruction, and in the rest the gathering would cost more than all the questions.
fn needs_demands(function: &Function, pool: &Pool, inst: InstId) -> bool {
    use Opcode::*;
    let has_undef = |operand: &Value| operand.as_const().is_some_and(|c| pool.is_undef(c));
    match function[inst].opcode {
        Freeze => true,
        Select | Phi | InsertValue | InsertElement => function.operands(inst).iter().any(has_undef),
        _ => false,
    }
}

fn falls_into(function: &Function, from: BlockId, to: BlockId) -> bool {
    let is_branch = function.terminator(from).is_some_and(|end| function[end].opcode == Opcode::Br);
    is_branch && function.successors(from) == [to]
}

/// Calls `demand` with each operand of `inst` that must be free of some defects.
fn for_each_demand(
    function: &Function,
    pool: &Pool,
    inst: InstId,
    mut demand: impl FnMut(Value, Defect),
) {
    use Opcode::*;
    match (function[inst].opcode, function.operands(inst)) {
        (Br | Switch | IndirectBr | Load | CmpXchg | AtomicRmw, &[value, ..])
        | (Store, &[_, value]) => {
            demand(value, Defect::EITHER);
        }
        (Ret, &[value]) if pool.global(function.global()).result_attrs.is_noundef() => {
            demand(value, Defect::EITHER);
        }
        (opcode, &[_, divisor]) if opcode.is_int_division() => demand(divisor, Defect::POISON),
        (Intrinsic(self::Intrinsic::Assume), &[condition]) => {
            demand(condition, Defect::EITHER);
            for (tag, operands) in function.bundles(inst) {
                if pool.as_string(tag) == Some(b"noundef") {
                    operands.iter().take(1).for_each(|&value| demand(value, Defect::EITHER));
                }
            }
        }
        (opcode, arguments) if opcode.is_call() => {
            for (index, &argument) in arguments.iter().enumerate() {
                if !argument.is_const() && function.arg_attrs(pool, inst, index).is_noundef() {
                    demand(argument, Defect::EITHER);
                }
            }
            function
                .uses(inst)
                .last()
                .into_iter()
                .for_each(|&callee| demand(callee, Defect::EITHER));
        }
        _ => {}
    }
}
