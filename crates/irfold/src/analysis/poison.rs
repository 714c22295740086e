//! Whether a value can be undef or poison.
//!
//! A value is free of a defect unless it is computed from one that can make it. That is a question
//! of reachability along operands, answered once for each value; a cycle of phis makes no defect.

use smallvec::SmallVec;

use super::Analysis;
use super::demands::{Demands, Point};
use crate::ir::{
    ConstId, Contents, Function, InstId, Intrinsic, Op, Opcode, Pool, Table, Value, ValueKind,
    bit_set,
};

bit_set! {
    /// The ways in which a value can fail to be one definite value.
    pub(super) struct Defect(u8) {
        UNDEF = 1;
        POISON = 1 << 1;
        EITHER = 0b11;
    }
}

/// How many operations deep a question about one place or one pair of values looks.
const MAX_DEPTH: u32 = 3;
/// Phis aside, an operation with more operands than this is not looked through.
const MAX_OPERANDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Verdict {
    #[default]
    Unvisited,
    /// Being searched, and at this position in the list of such values.
    Open(u32),
    Free,
    Suspect,
}

/// What has been found out about one function's values.
#[derive(Debug, Default)]
pub(super) struct Defects {
    /// For undef and for poison. Empty until the first question.
    verdicts: Table<InstId, [Verdict; 2]>,
    demands: Demands,
}

impl Defects {
    pub(super) fn reset(&mut self) {
        self.verdicts.clear();
        self.demands.clear();
    }

    fn verdict(&mut self, inst: InstId, defect: Defect) -> &mut Verdict {
        &mut self.verdicts[inst][usize::from(defect == Defect::POISON)]
    }
}

/// A value whose operands are being searched.
struct Visit<'a> {
    inst: InstId,
    sources: &'a [Value],
    searched: usize,
    /// Its position among the open values, and the least position that it leads back to.
    position: u32,
    earliest: u32,
}

/// The operands of `op` in which poison gives a poison result.
pub(super) fn poisoning_operands(op: Op<'_>) -> &[Value] {
    match op.opcode {
        Opcode::Select => &op.operands[..1],
        opcode if opcode.propagates_poison() => op.operands,
        _ => &[],
    }
}

impl<'a> Analysis<'a> {
    /// Whether no bit of `value` is undef here. It may be poison.
    pub(crate) fn is_never_undef(&mut self, value: Value) -> bool {
        self.is_free_here(value, Defect::UNDEF, MAX_DEPTH)
    }

    /// Whether no lane of `value` is poison here. It may be undef.
    pub(crate) fn is_never_poison(&mut self, value: Value) -> bool {
        self.is_surely_free(value, Defect::POISON)
    }

    /// Whether `value` is neither undef nor poison here.
    pub(crate) fn is_well_defined(&mut self, value: Value) -> bool {
        self.is_surely_free(value, Defect::POISON) && self.is_surely_free(value, Defect::UNDEF)
    }

    /// As [`Self::is_free_here`], for a fold that is worth gathering the function's demands for.
    fn is_surely_free(&mut self, value: Value, defect: Defect) -> bool {
        if self.is_free_here(value, defect, MAX_DEPTH) {
            return true;
        }
        let Defects { verdicts, demands } = &mut self.state.defects;
        if value.is_const() || !demands.gather(self.function, self.folder.pool, &self.state.flow) {
            return false;
        }
        verdicts.clear();
        self.is_free_here(value, defect, MAX_DEPTH)
    }

    /// Whether `new`, by taking over the demands on `old`, may be shown free of a defect that it
    /// or an operand was suspected of.
    pub(crate) fn may_settle_doubt(&self, old: InstId, new: Value) -> bool {
        let Defects { verdicts, demands } = &self.state.defects;
        let is_doubted = |value: &Value| {
            let verdicts = value.as_inst().and_then(|inst| verdicts.get(inst));
            verdicts.is_some_and(|verdicts| verdicts.contains(&Verdict::Suspect))
        };
        demands.has_any_on(old)
            && (is_doubted(&new)
                || self.def(new).is_some_and(|op| poisoning_operands(op).iter().any(is_doubted)))
    }

    fn is_free_here(&mut self, value: Value, defect: Defect, depth: u32) -> bool {
        let inst = match value.kind() {
            ValueKind::Const(constant) => return self.constant_is_free(constant, defect),
            ValueKind::Inst(inst) => inst,
        };
        if self.is_always_free(inst, defect) {
            return true;
        }
        let place = self.state.place;
        let position = place.passed.map(|inst| self.function.position(inst).just_after());
        let here = Point { block: place.block, position: position.unwrap_or_default() };
        if place.isolated {
            return false;
        }
        if self.is_demanded(inst, defect, here) {
            return true;
        }
        // The arms of a phi may belong to an earlier trip round a loop.
        let sources = self.sources(inst, defect).filter(|sources| {
            depth > 0 && sources.len() <= MAX_OPERANDS && self.function[inst].opcode != Opcode::Phi
        });
        sources.is_some_and(|sources| {
            sources.iter().all(|&source| self.is_free_here(source, defect, depth - 1))
        })
    }

    fn constant_is_free(&mut self, constant: ConstId, defect: Defect) -> bool {
        match defect {
            Defect::UNDEF => !self.pool().holds(constant, Contents::UNDEF),
            _ => {
                !self.pool().holds(constant, Contents::POISON | Contents::EXPR)
                    || self.folder.is_well_defined(constant)
                    || self.is_sound_insert(constant)
            }
        }
    }

    /// Whether `constant` puts a lane that is not poison at a place that a scalable vector surely has.
    fn is_sound_insert(&self, constant: ConstId) -> bool {
        let pool = self.pool();
        pool.as_expr(constant).filter(|expr| expr.opcode == Opcode::InsertElement).is_some_and(
            |expr| {
                let in_range = self
                    .lane_index(expr.operands[2].into())
                    .zip(pool.types.lanes(pool.type_of(constant)));
                in_range.is_some_and(|(index, lanes)| index < lanes.count)
                    && expr
                        .operands
                        .iter()
                        .all(|&operand| !pool.holds(operand, Contents::POISON | Contents::EXPR))
            },
        )
    }

    fn is_demanded(&self, inst: InstId, defect: Defect, point: Point) -> bool {
        self.state.defects.demands.rule_out(self.flow(), inst, defect, point)
    }

    /// Whether `root` is free of `defect` from its definition on. This is Tarjan's search for
    /// strongly connected components: when a source is suspect, so is every value still open.
    fn is_always_free(&mut self, root: InstId, defect: Defect) -> bool {
        self.state.defects.verdicts.grow(self.function.len(), Default::default());
        let mut open = SmallVec::<[InstId; 8]>::new();
        let mut path = SmallVec::<[Visit<'a>; 8]>::new();
        let mut next = Some(root);
        loop {
            if let Some(inst) = next.take() {
                match *self.state.defects.verdict(inst, defect) {
                    Verdict::Free => {}
                    Verdict::Suspect => break,
                    Verdict::Open(position) => {
                        path.last_mut()
                            .into_iter()
                            .for_each(|user| user.earliest = user.earliest.min(position));
                    }
                    Verdict::Unvisited => {
                        let position = open.len() as u32;
                        *self.state.defects.verdict(inst, defect) = Verdict::Open(position);
                        open.push(inst);
                        let Some(sources) = self.sources_unless_demanded(inst, defect) else {
                            break;
                        };
                        path.push(Visit {
                            inst,
                            sources,
                            searched: 0,
                            position,
                            earliest: position,
                        });
                    }
                }
            }
            let Some(visit) = path.last_mut() else { return true };
            if let Some(&source) = visit.sources.get(visit.searched) {
                let point = operand_point(self.function, visit.inst, visit.searched);
                visit.searched += 1;
                match source.kind() {
                    ValueKind::Const(constant) if self.constant_is_free(constant, defect) => {}
                    ValueKind::Const(_) => break,
                    ValueKind::Inst(inst) => {
                        let known = *self.state.defects.verdict(inst, defect) == Verdict::Free;
                        next = (!known && !self.is_demanded(inst, defect, point)).then_some(inst);
                    }
                }
                continue;
            }
            let Visit { inst, position, earliest, .. } = *visit;
            // A fold may have put any value where the phi was poison, which its fact does not
            // cover. So until that is found afresh, it must not be taken to hold unconditionally.
            if defect == Defect::POISON && self.state.marks[inst].revised {
                self.state.loop_improved = true;
                break;
            }
            path.pop();
            if earliest == position {
                for inst in open.drain(position as usize..) {
                    *self.state.defects.verdict(inst, defect) = Verdict::Free;
                }
            } else if let Some(user) = path.last_mut() {
                user.earliest = user.earliest.min(earliest);
            }
        }
        for inst in open {
            *self.state.defects.verdict(inst, defect) = Verdict::Suspect;
        }
        false
    }

    /// As [`Self::sources`], but a value whose use is sure to follow its definition has none.
    fn sources_unless_demanded(&mut self, inst: InstId, defect: Defect) -> Option<&'a [Value]> {
        let sources = self.sources(inst, defect);
        let after = Point {
            block: self.function[inst].block,
            position: self.function.position(inst).just_after(),
        };
        if sources != Some(&[]) && self.is_demanded(inst, defect, after) {
            Some(&[])
        } else {
            sources
        }
    }

    /// The values from which `inst` can get `defect`, or `None` if it can make it itself.
    fn sources(&self, inst: InstId, defect: Defect) -> Option<&'a [Value]> {
        let (op, attrs) = (self.function.op(inst), self.function.result_attrs(self.pool(), inst));
        if attrs.is_noundef() || op.opcode == Opcode::Freeze || op.opcode == Opcode::Alloca {
            return Some(&[]);
        }
        if defect == Defect::POISON && (attrs.can_make_poison() || self.restricts_arguments(inst)) {
            return None;
        }
        // In a function that is being built, a phi may be yet to get its arms.
        if op.opcode == Opcode::Phi && !self.flow().is_reachable(self.function[inst].block) {
            return None;
        }
        if op.opcode == Opcode::ShuffleVector {
            return self.shuffle_sources(op, defect);
        }
        (!can_make(self.pool(), self.function, op, defect)).then_some(op.operands)
    }

    /// Whether the attributes of `inst`, on its result or its arguments, can make it poison.
    pub(crate) fn has_poisoning_attrs(&self, inst: InstId) -> bool {
        self.function.result_attrs(self.pool(), inst).can_make_poison()
            || self.restricts_arguments(inst)
    }

    /// Whether `inst` calls an intrinsic with an attribute that can turn an argument into poison.
    fn restricts_arguments(&self, inst: InstId) -> bool {
        matches!(self.function[inst].opcode, Opcode::Intrinsic(_))
            && (0..self.function.operands(inst).len()).any(|index| {
                let attrs = self.function.arg_attrs(self.pool(), inst, index);
                attrs.can_make_poison() && !attrs.is_noundef()
            })
    }

    fn shuffle_sources(&self, op: Op<'a>, defect: Defect) -> Option<&'a [Value]> {
        let mask = op.operands[2].as_const()?;
        if self.mask_gives_undef(mask)
            || defect == Defect::POISON && self.pool().holds(mask, Contents::POISON)
        {
            return None;
        }
        if let Some(insert) = self.splatted_insert(op) {
            return Some(&insert.operands[1..2]);
        }
        let count = self.types().lanes(self.type_of(op.operands[0]))?.count;
        let first_only = self.pool().greatest_lane(mask) < count;
        Some(&op.operands[..if first_only { 1 } else { 2 }])
    }

    /// Whether `consequence` is poison in each lane where `cause` is.
    pub(crate) fn poison_implies_poison(&mut self, cause: Value, consequence: Value) -> bool {
        self.poison_reaches(cause, consequence, MAX_DEPTH)
    }

    fn poison_reaches(&mut self, cause: Value, consequence: Value, depth: u32) -> bool {
        if self.poisons(cause, consequence, MAX_DEPTH) || self.is_never_poison(cause) {
            return true;
        }
        // If `cause` is poison only for the sake of an operand, it is enough that each would do.
        let inst = cause.as_inst().filter(|&inst| depth > 0 && self.keeps_lanes(inst));
        inst.and_then(|inst| self.sources(inst, Defect::POISON)).is_some_and(|sources| {
            sources.len() <= MAX_OPERANDS
                && sources.iter().all(|&source| self.poison_reaches(source, consequence, depth - 1))
        })
    }

    /// Whether `consequence` is computed from `cause` by operations that pass poison on.
    fn poisons(&self, cause: Value, consequence: Value, depth: u32) -> bool {
        if cause == consequence {
            return true;
        }
        let inst = consequence.as_inst().filter(|&inst| depth > 0 && self.keeps_lanes(inst));
        inst.is_some_and(|inst| {
            let op = self.function.op(inst);
            let operands = if op.opcode == Opcode::ExtractValue {
                op.operands
            } else {
                poisoning_operands(op)
            };
            operands
                .iter()
                .take(MAX_OPERANDS)
                .any(|&operand| self.poisons(cause, operand, depth - 1))
        })
    }

    /// Whether each lane of `inst` comes from the same lane of its operands.
    fn keeps_lanes(&self, inst: InstId) -> bool {
        let op = self.function.op(inst);
        match op.opcode {
            // The fields that such an intrinsic returns are poison together.
            Opcode::ExtractValue => {
                matches!(self.opcode(op.operands[0]), Some(Opcode::Intrinsic(call)) if call.is_lanewise())
            }
            Opcode::BitCast => {
                self.types().lanes(op.ty) == self.types().lanes(self.type_of(op.operands[0]))
            }
            opcode => opcode.is_lanewise(),
        }
    }
}

/// Where `inst` reads its operand number `index`.
fn operand_point(function: &Function, inst: InstId, index: usize) -> Point {
    match function[inst].opcode {
        Opcode::Phi => Point::end_of(function.blocks_of(inst)[index]),
        _ => Point { block: function[inst].block, position: function.position(inst) },
    }
}

/// Whether `op` can give a result with `defect` from operands without it.
fn can_make(pool: &Pool, function: &Function, op: Op<'_>, defect: Defect) -> bool {
    use Intrinsic::*;
    // Whether operand `index` is a constant below `limit` in every lane.
    let below = |index: usize, limit: Option<u32>| {
        op.operands[index].as_const().zip(limit).is_some_and(|(constant, limit)| {
            !pool.holds(constant, Contents::UNDEF | Contents::POISON | Contents::SYMBOL)
                && pool.greatest_lane(constant) < limit
        })
    };
    let lane_count =
        || pool.types.lanes(function.type_of(pool, op.operands[0])).map(|lanes| lanes.count);
    let makes_poison = match op.opcode {
        Opcode::Shl | Opcode::LShr | Opcode::AShr | Opcode::Intrinsic(SShlSat | UShlSat) => {
            !below(1, pool.types.int_width(op.ty).map(|width| width.bits()))
        }
        Opcode::Intrinsic(Abs | Ctlz | Cttz) => op.operands.len() > 1 && !below(1, Some(1)),
        Opcode::ExtractElement => !below(1, lane_count()),
        Opcode::InsertElement => !below(2, lane_count()),
        Opcode::FPToSI | Opcode::FPToUI | Opcode::AddrSpaceCast => true,
        Opcode::Phi | Opcode::BitCast | Opcode::ExtractValue | Opcode::InsertValue => false,
        Opcode::Intrinsic(
            LRound
            | LLRound
            | LRint
            | LLRint
            | ArithmeticFence
            | Expect
            | ExpectWithProbability
            | VectorReverse
            | ReduceAdd
            | ReduceMul
            | ReduceAnd
            | ReduceOr
            | ReduceXor
            | ReduceSMax
            | ReduceSMin
            | ReduceUMax
            | ReduceUMin
            | ReduceFAdd
            | ReduceFMul
            | ReduceFMax
            | ReduceFMin
            | ReduceFMaximum
            | ReduceFMinimum,
        ) => false,
        Opcode::Intrinsic(intrinsic) if intrinsic.never_makes_poison() => false,
        Opcode::Intrinsic(_) => return true,
        opcode if opcode.is_lanewise() => false,
        _ => return true,
    };
    defect == Defect::POISON && (makes_poison || op.flags.can_make_poison())
}
