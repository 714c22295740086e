//! How far into the walk the facts about each value may still be asked for.
//!
//! Most branches test a value that nothing looks at again. Knowing that, the walk need not work out
//! what they say.

use super::context::Context;
use super::flow::Flow;
use super::{conditions, relations};
use crate::ir::{BlockId, Function, InstId, Intrinsic, Opcode, PerValue, TypeId, Types, Value};

/// A point in the walk: two for each block, its body and then the edges out of it.
pub(super) type Moment = u32;

/// Earlier than any reading.
const NEVER: Moment = 0;
/// How deep a condition is searched for a value that is still wanted, before that is presumed.
const MAX_DEPTH: u32 = 4;

#[inline]
pub(super) fn in_body(flow: &Flow, block: BlockId) -> Moment {
    flow.position(block).saturating_mul(2).saturating_add(1)
}

#[inline]
pub(super) fn on_edges(flow: &Flow, block: BlockId) -> Moment {
    in_body(flow, block).saturating_add(1)
}

#[derive(Debug)]
pub(super) struct Readers {
    /// The last moment at which the facts about a value, or one computed from it, are read.
    last: PerValue<Moment>,
}

impl Default for Readers {
    fn default() -> Self {
        Self { last: PerValue::uniform(Moment::MAX) }
    }
}

impl Readers {
    /// Lets any value be asked about anywhere.
    pub(super) fn clear(&mut self) {
        self.last.fill(Moment::MAX);
    }

    /// `insts` are those that the walk will visit, in its order.
    pub(super) fn compute(
        &mut self,
        function: &Function,
        types: &Types,
        flow: &Flow,
        insts: impl DoubleEndedIterator<Item = InstId>,
    ) {
        self.last.reset(function, NEVER, NEVER);
        insts.rev().for_each(|inst| self.note_reads(function, types, flow, inst));
    }

    #[inline]
    fn note_reads(&mut self, function: &Function, types: &Types, flow: &Flow, inst: InstId) {
        use Intrinsic::{Assume, Guard};
        let (data, later) = (&function[inst], self.last[inst]);
        let moment = match data.opcode {
            Opcode::Load | Opcode::Store | Opcode::Ret | Opcode::Alloca => return,
            // A load through it may read a constant table.
            Opcode::GetElementPtr if function.operands(inst)[0].is_const() => Moment::MAX,
            Opcode::GetElementPtr | Opcode::Call | Opcode::Invoke | Opcode::InsertValue => later,
            Opcode::Intrinsic(Assume | Guard) => in_body(flow, data.block),
            Opcode::Intrinsic(_) if data.ty == TypeId::VOID => return,
            Opcode::Phi if later == NEVER && types.int_width(data.ty).is_none() => return,
            Opcode::Phi => {
                for (&incoming, &from) in
                    function.operands(inst).iter().zip(function.blocks_of(inst))
                {
                    self.read(incoming, on_edges(flow, from).max(later));
                }
                return;
            }
            _ => later.max(in_body(flow, data.block)),
        };
        if moment != NEVER {
            function.operands(inst).iter().for_each(|&operand| self.read(operand, moment));
        }
    }

    #[inline]
    fn read(&mut self, value: Value, moment: Moment) {
        let last = &mut self.last[value];
        *last = moment.max(*last);
    }

    /// Hands the readers of `old` to the value that replaces it.
    pub(super) fn inherit(&mut self, old: InstId, new: Value) {
        self.read(new, self.last[old]);
    }

    /// Whether the facts about `inst` may be asked for at `moment` or later.
    #[inline]
    pub(super) fn is_read_from(&self, inst: InstId, moment: Moment) -> bool {
        self.last[inst] >= moment
    }
}

/// The moment of the current place. Outside the flow, anything may yet be read.
#[inline]
pub(super) fn current_moment(cx: &Context<'_>) -> Moment {
    let block = cx.block();
    if cx.flow().is_reachable(block) { in_body(cx.flow(), block) } else { NEVER }
}

/// Whether any fold but that of `inst` itself asks for its facts.
#[inline]
pub(super) fn is_ever_read(cx: &Context<'_>, inst: InstId) -> bool {
    cx.state.readers.is_read_from(inst, NEVER + 1)
}

/// Whether learning about `value` could change an answer at `moment` or later. A relation may
/// carry what is learnt to a value that is still read.
#[inline]
pub(super) fn matters_from(cx: &Context<'_>, value: Value, moment: Moment) -> bool {
    matters_within(cx, value, moment, MAX_DEPTH)
}

#[inline(always)]
fn matters_within(cx: &Context<'_>, value: Value, moment: Moment, depth: u32) -> bool {
    let Some(inst) = value.as_inst() else { return false };
    cx.state.readers.is_read_from(inst, moment)
        || relations::has_relations(cx, value)
        || relations::is_part(cx, inst)
        || operands_matter(cx, inst, moment, depth)
}

fn operands_matter(cx: &Context<'_>, inst: InstId, moment: Moment, depth: u32) -> bool {
    match cx.function[inst].opcode {
        Opcode::Parameter | Opcode::Load | Opcode::Call | Opcode::Invoke => false,
        Opcode::Phi => conditions::may_tell_path(cx, inst),
        _ => {
            depth == 0
                || cx
                    .function
                    .operands(inst)
                    .iter()
                    .any(|&operand| matters_within(cx, operand, moment, depth - 1))
        }
    }
}
