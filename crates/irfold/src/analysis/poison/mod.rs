//! Whether a value can be undef or poison.
//!
//! A value is free of a defect unless it is computed from one that can make it. That is a question
//! of reachability along operands, answered once for each value; a cycle of phis makes no defect.

mod noundef_uses;

use smallvec::SmallVec;

use super::context::{Context, Place};
use crate::ir::{
    ConstId, Contents, Function, InstId, Intrinsic, Op, Opcode, Pool, Table, Value, ValueKind,
    bit_set,
};
use noundef_uses::{NoundefUses, Point};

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
    noundef_uses: NoundefUses,
    /// What a fold asked in vain, and where.
    doubts: Vec<(Value, Defect, Place)>,
}

impl Defects {
    pub(super) fn reset(&mut self) {
        self.verdicts.clear();
        self.noundef_uses.clear();
        self.doubts.clear();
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
fn poisoning_operands(op: Op<'_>) -> &[Value] {
    match op.opcode {
        Opcode::Select => &op.operands[..1],
        opcode if opcode.propagates_poison() => op.operands,
        _ => &[],
    }
}

/// Whether no bit of `value` is undef here. It may be poison.
pub(super) fn is_never_undef(cx: &mut Context<'_>, value: Value) -> bool {
    is_free_here(cx, value, Defect::UNDEF, MAX_DEPTH)
}

/// Whether no lane of `value` is poison here. It may be undef.
pub(super) fn is_never_poison(cx: &mut Context<'_>, value: Value) -> bool {
    is_surely_free(cx, value, Defect::POISON)
}

/// Whether `value` is neither undef nor poison here.
pub(super) fn is_well_defined(cx: &mut Context<'_>, value: Value) -> bool {
    is_surely_free(cx, value, Defect::POISON) && is_surely_free(cx, value, Defect::UNDEF)
}

/// As [`is_free_here`], for a fold that is worth gathering the function's noundef uses for.
fn is_surely_free(cx: &mut Context<'_>, value: Value, defect: Defect) -> bool {
    if is_free_here(cx, value, defect, MAX_DEPTH) {
        return true;
    }
    if value.is_const() {
        return false;
    }
    let is_free = gather_noundef_uses(cx) && is_free_here(cx, value, defect, MAX_DEPTH);
    if !is_free {
        cx.state.defects.doubts.push((value, defect, cx.state.place));
    }
    is_free
}

/// Says whether that gave any use that was not known.
fn gather_noundef_uses(cx: &mut Context<'_>) -> bool {
    let Defects { verdicts, noundef_uses, .. } = &mut cx.state.defects;
    let found = noundef_uses.gather(cx.code.function, cx.code.folder.pool, &cx.state.flow);
    if found {
        verdicts.clear();
    }
    found
}

/// At the end of a sweep, whether the uses that values now have answer a question that a fold
/// asked in vain. That is far cheaper to find out than by another sweep.
pub(super) fn settles_a_doubt(cx: &mut Context<'_>) -> bool {
    let doubts = std::mem::take(&mut cx.state.defects.doubts);
    cx.state.defects.reset();
    gather_noundef_uses(cx);
    doubts.into_iter().any(|(value, defect, place)| {
        cx.state.place = place;
        is_free_here(cx, value, defect, MAX_DEPTH)
    })
}

/// Whether `new`, by taking over the noundef uses of `old`, may be shown free of a defect that it
/// or an operand was suspected of.
pub(super) fn may_settle_doubt(cx: &Context<'_>, old: InstId, new: Value) -> bool {
    let Defects { verdicts, noundef_uses, .. } = &cx.state.defects;
    let is_doubted = |value: &Value| {
        let verdicts = value.as_inst().and_then(|inst| verdicts.get(inst));
        verdicts.is_some_and(|verdicts| verdicts.contains(&Verdict::Suspect))
    };
    noundef_uses.has_any_on(old)
        && (is_doubted(&new)
            || cx.def(new).is_some_and(|op| poisoning_operands(op).iter().any(is_doubted)))
}

fn is_free_here(cx: &mut Context<'_>, value: Value, defect: Defect, depth: u32) -> bool {
    let inst = match value.kind() {
        ValueKind::Const(constant) => return constant_is_free(cx, constant, defect),
        ValueKind::Inst(inst) => inst,
    };
    if is_always_free(cx, inst, defect) {
        return true;
    }
    let place = cx.state.place;
    let position = place.passed.map(|inst| cx.function.position(inst).just_after());
    let here = Point { block: place.block, position: position.unwrap_or_default() };
    if place.isolated {
        return false;
    }
    if has_noundef_use(cx, inst, defect, here) {
        return true;
    }
    // The incoming values of a phi may belong to an earlier trip round a loop.
    let sources = defect_sources(cx, inst, defect).filter(|sources| {
        depth > 0 && sources.len() <= MAX_OPERANDS && cx.function[inst].opcode != Opcode::Phi
    });
    sources.is_some_and(|sources| {
        sources.iter().all(|&source| is_free_here(cx, source, defect, depth - 1))
    })
}

fn constant_is_free(cx: &mut Context<'_>, constant: ConstId, defect: Defect) -> bool {
    match defect {
        Defect::UNDEF => !cx.pool().holds(constant, Contents::UNDEF),
        _ => {
            !cx.pool().holds(constant, Contents::POISON | Contents::EXPR)
                || cx.folder.is_well_defined(constant)
                || is_sound_insert(cx, constant)
        }
    }
}

/// Whether `constant` puts a lane that is not poison at a place that a scalable vector surely has.
fn is_sound_insert(cx: &Context<'_>, constant: ConstId) -> bool {
    let pool = cx.pool();
    pool.as_expr(constant).filter(|expr| expr.opcode == Opcode::InsertElement).is_some_and(|expr| {
        let in_range =
            cx.lane_index(expr.operands[2].into()).zip(pool.types.lanes(pool.type_of(constant)));
        in_range.is_some_and(|(index, lanes)| index < lanes.count)
            && expr
                .operands
                .iter()
                .all(|&operand| !pool.holds(operand, Contents::POISON | Contents::EXPR))
    })
}

fn has_noundef_use(cx: &Context<'_>, inst: InstId, defect: Defect, point: Point) -> bool {
    cx.state.defects.noundef_uses.rule_out(cx.flow(), inst, defect, point)
}

/// Whether `root` is free of `defect` from its definition on. This is Tarjan's search for
/// strongly connected components: when a source is suspect, so is every value still open.
fn is_always_free<'a>(cx: &mut Context<'a>, root: InstId, defect: Defect) -> bool {
    cx.state.defects.verdicts.grow(cx.function.len(), Default::default());
    let mut open = SmallVec::<[InstId; 8]>::new();
    let mut path = SmallVec::<[Visit<'a>; 8]>::new();
    let mut next = Some(root);
    loop {
        if let Some(inst) = next.take() {
            match *cx.state.defects.verdict(inst, defect) {
                Verdict::Free => {}
                Verdict::Suspect => break,
                Verdict::Open(position) => {
                    path.last_mut()
                        .into_iter()
                        .for_each(|user| user.earliest = user.earliest.min(position));
                }
                Verdict::Unvisited => {
                    let position = open.len() as u32;
                    *cx.state.defects.verdict(inst, defect) = Verdict::Open(position);
                    open.push(inst);
                    let Some(sources) = sources_unless_used(cx, inst, defect) else {
                        break;
                    };
                    path.push(Visit { inst, sources, searched: 0, position, earliest: position });
                }
            }
        }
        let Some(visit) = path.last_mut() else { return true };
        if let Some(&source) = visit.sources.get(visit.searched) {
            let point = operand_point(cx.function, visit.inst, visit.searched);
            visit.searched += 1;
            match source.kind() {
                ValueKind::Const(constant) if constant_is_free(cx, constant, defect) => {}
                ValueKind::Const(_) => break,
                ValueKind::Inst(inst) => {
                    let known = *cx.state.defects.verdict(inst, defect) == Verdict::Free;
                    next = (!known && !has_noundef_use(cx, inst, defect, point)).then_some(inst);
                }
            }
            continue;
        }
        let Visit { inst, position, earliest, .. } = *visit;
        // A fold may have put any value where the phi was poison, which its fact does not
        // cover. So until that is found afresh, it must not be taken to hold unconditionally.
        if defect == Defect::POISON && cx.state.loops.awaits_revision(inst) {
            break;
        }
        path.pop();
        if earliest == position {
            for inst in open.drain(position as usize..) {
                *cx.state.defects.verdict(inst, defect) = Verdict::Free;
            }
        } else if let Some(user) = path.last_mut() {
            user.earliest = user.earliest.min(earliest);
        }
    }
    for inst in open {
        *cx.state.defects.verdict(inst, defect) = Verdict::Suspect;
    }
    false
}

/// As [`defect_sources`], but a value whose use is sure to follow its definition has none.
fn sources_unless_used<'a>(
    cx: &mut Context<'a>,
    inst: InstId,
    defect: Defect,
) -> Option<&'a [Value]> {
    let sources = defect_sources(cx, inst, defect);
    let after =
        Point { block: cx.function[inst].block, position: cx.function.position(inst).just_after() };
    if sources != Some(&[]) && has_noundef_use(cx, inst, defect, after) {
        Some(&[])
    } else {
        sources
    }
}

/// The values from which `inst` can get `defect`, or `None` if it can make it itself.
fn defect_sources<'a>(cx: &Context<'a>, inst: InstId, defect: Defect) -> Option<&'a [Value]> {
    let (op, attrs) = (cx.function.op(inst), cx.function.result_attrs(cx.pool(), inst));
    if attrs.is_noundef() || op.opcode == Opcode::Freeze || op.opcode == Opcode::Alloca {
        return Some(&[]);
    }
    if defect == Defect::POISON && (attrs.can_make_poison() || cx.restricts_arguments(inst)) {
        return None;
    }
    // In a function that is being built, a phi may be yet to get its incoming values.
    if op.opcode == Opcode::Phi && !cx.flow().is_reachable(cx.function[inst].block) {
        return None;
    }
    if op.opcode == Opcode::ShuffleVector {
        return shuffle_sources(cx, op, defect);
    }
    (!can_make(cx.pool(), cx.function, op, defect)).then_some(op.operands)
}

fn shuffle_sources<'a>(cx: &Context<'a>, op: Op<'a>, defect: Defect) -> Option<&'a [Value]> {
    let mask = op.operands[2].as_const()?;
    if cx.mask_gives_undef(mask)
        || defect == Defect::POISON && cx.pool().holds(mask, Contents::POISON)
    {
        return None;
    }
    if let Some(insert) = cx.splatted_insert(op) {
        return Some(&insert.operands[1..2]);
    }
    let count = cx.types().lanes(cx.type_of(op.operands[0]))?.count;
    let first_only = cx.pool().greatest_lane(mask) < count;
    Some(&op.operands[..if first_only { 1 } else { 2 }])
}

/// Whether `consequence` is poison in each lane where `cause` is.
pub(super) fn poison_implies_poison(
    cx: &mut Context<'_>,
    cause: Value,
    consequence: Value,
) -> bool {
    poison_reaches(cx, cause, consequence, MAX_DEPTH)
}

fn poison_reaches(cx: &mut Context<'_>, cause: Value, consequence: Value, depth: u32) -> bool {
    if poisons(cx, cause, consequence, MAX_DEPTH) || is_never_poison(cx, cause) {
        return true;
    }
    // If `cause` is poison only for the sake of an operand, it is enough that each would do.
    let inst = cause.as_inst().filter(|&inst| depth > 0 && keeps_lanes(cx, inst));
    inst.and_then(|inst| defect_sources(cx, inst, Defect::POISON)).is_some_and(|sources| {
        sources.len() <= MAX_OPERANDS
            && sources.iter().all(|&source| poison_reaches(cx, source, consequence, depth - 1))
    })
}

/// Whether `consequence` is computed from `cause` by operations that pass poison on.
pub(super) fn passes_poison(cx: &Context<'_>, cause: Value, consequence: Value) -> bool {
    poisons(cx, cause, consequence, MAX_DEPTH)
}

fn poisons(cx: &Context<'_>, cause: Value, consequence: Value, depth: u32) -> bool {
    if cause == consequence {
        return true;
    }
    let inst = consequence.as_inst().filter(|&inst| depth > 0 && keeps_lanes(cx, inst));
    inst.is_some_and(|inst| {
        let op = cx.function.op(inst);
        let operands =
            if op.opcode == Opcode::ExtractValue { op.operands } else { poisoning_operands(op) };
        operands.iter().take(MAX_OPERANDS).any(|&operand| poisons(cx, cause, operand, depth - 1))
    })
}

/// Whether each lane of `inst` comes from the same lane of its operands.
fn keeps_lanes(cx: &Context<'_>, inst: InstId) -> bool {
    let op = cx.function.op(inst);
    match op.opcode {
        // The fields that such an intrinsic returns are poison together.
        Opcode::ExtractValue => {
            matches!(cx.opcode(op.operands[0]), Some(Opcode::Intrinsic(call)) if call.is_lanewise())
        }
        Opcode::BitCast => cx.types().lanes(op.ty) == cx.types().lanes(cx.type_of(op.operands[0])),
        opcode => opcode.is_lanewise(),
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
