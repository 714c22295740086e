//! The question "what simpler value can stand for this operation?", asked at one place.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::dead::Liveness;
use super::{Reason, reason};
use crate::analysis::{Analysis, Asker, Code};
use crate::ir::{Const, ConstId, Contents, Detail, InstId, Intrinsic, Op, Opcode, TypeId, Value};
use crate::num::Int;

/// What liberties an answer may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    /// The answer may be less poisonous than the operation. If not, it must equal it.
    pub(super) refine: bool,
    /// The answer may pick a value for an `undef` operand. That is wrong where the asker uses the
    /// same operand twice, as the two picks could differ.
    pub(super) choose_undef: bool,
}

/// How deeply mechanisms may ask about operations that they make up.
const MAX_DEPTH: u32 = 3;
/// How many lanes of a constant such an operation may read free of charge.
const FREE_LANES: u32 = 64;

/// Simplifies operations at the current place of an [`Analysis`]. It dereferences to the [`Code`].
pub(crate) struct Query<'a> {
    pub(super) analysis: Analysis<'a>,
    pub(super) mode: Mode,
    depth: u32,
    disabled: &'a [String],
    reason: &'static Reason,
}

impl<'a> Deref for Query<'a> {
    type Target = Code<'a>;

    #[inline]
    fn deref(&self) -> &Code<'a> {
        &self.analysis
    }
}

impl DerefMut for Query<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.analysis
    }
}

impl<'a> Asker<'a> for Query<'a> {
    #[inline]
    fn analysis(&mut self) -> &mut Analysis<'a> {
        &mut self.analysis
    }
}

/// The operands, if all are constants.
#[inline]
pub(super) fn constants(operands: &[Value]) -> Option<SmallVec<[ConstId; 4]>> {
    operands
        .iter()
        .all(|operand| operand.is_const())
        .then(|| operands.iter().filter_map(|operand| operand.as_const()).collect())
}

impl<'a> Query<'a> {
    /// `disabled` names the rules and mechanisms that may not fire.
    #[inline]
    pub(crate) fn new(analysis: Analysis<'a>, disabled: &'a [String]) -> Self {
        let mode = Mode { refine: true, choose_undef: true };
        Self { analysis, mode, depth: 0, disabled, reason: &reason::CONSTANT }
    }

    /// Why the last answer holds.
    pub(crate) fn reason(&self) -> &'static Reason {
        self.reason
    }

    /// Answers `value`, unless `reason` is disabled. Every answer is made here.
    #[cold]
    pub(super) fn because(
        &mut self,
        reason: &'static Reason,
        value: impl Into<Value>,
    ) -> Option<Value> {
        self.reason = reason;
        (!self.disabled.iter().any(|name| name == reason.name)).then(|| value.into())
    }

    /// Runs `body` in another mode.
    pub(super) fn in_mode<T>(&mut self, mode: Mode, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = body(self);
        self.mode = outer;
        result
    }

    /// Whether a mechanism may still make up operations.
    #[inline]
    pub(super) fn may_recurse(&self) -> bool {
        self.depth < MAX_DEPTH
    }

    /// Whether the operation at hand was made up from one that was made up too.
    pub(super) fn is_threading_deeply(&self) -> bool {
        self.depth > 1
    }

    /// Whether `value` is the constant `undef`, and the answer may pick its value.
    #[inline]
    pub(super) fn is_choosable_undef(&self, value: Value) -> bool {
        self.mode.choose_undef
            && value.as_const().is_some_and(|constant| self.pool().is_undef(constant))
    }

    /// Whether `answer` holds for every choice of undef, though it was found by reasoning from
    /// `premise` as if each undef in that had one value. A constant needs only that one choice.
    pub(super) fn stands_on(&mut self, premise: Value, answer: Value) -> bool {
        answer.is_const() || !self.analysis.may_disagree_with_itself(premise, |_| false)
    }

    /// A simpler value for the instruction at the current place.
    #[inline(always)]
    pub(crate) fn instruction(&mut self, inst: InstId) -> Option<Value> {
        let data = &self.function[inst];
        let may_fold = match (data.opcode, data.detail) {
            (Opcode::GetElementPtr, _) => {
                !self.is_plain_gep(inst) || !self.analysis.takes_shortcuts()
            }
            (Opcode::Load, Detail::Access(access))
                if access.attrs.is_none()
                    && self.reads_variable(inst)
                    && self.analysis.takes_shortcuts() =>
            {
                self.analysis.note_opaque(inst);
                false
            }
            // An `llvm.callbr.landingpad` must name the `callbr` itself.
            (Opcode::Alloca | Opcode::CallBr, _) => false,
            _ => data.ty != TypeId::VOID && data.ty != TypeId::TOKEN,
        };
        if may_fold { self.simplify_instruction(inst) } else { None }
    }

    #[inline(always)]
    fn simplify_instruction(&mut self, inst: InstId) -> Option<Value> {
        let op = self.function.op(inst);
        match op.opcode {
            Opcode::Phi => self.simplify_phi(inst),
            Opcode::Load => {
                self.simplify_load(inst).or_else(|| self.known_result_if_removable(op, inst))
            }
            _ if self.is_must_tail(inst) => None,
            Opcode::Call => {
                self.simplify_call(inst, op).or_else(|| self.known_result_if_removable(op, inst))
            }
            Opcode::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum) => {
                let answer = self.operation(op, Some(inst))?;
                self.is_quiet_enough_for_minnum(op, answer).then_some(answer)
            }
            _ => self.operation(op, Some(inst)),
        }
    }

    /// The `ret` after a `musttail` call must return that very call.
    #[inline]
    pub(super) fn is_must_tail(&self, inst: InstId) -> bool {
        self.function.call(inst).is_some_and(|call| call.must_tail)
    }

    /// As [`Self::instruction`], were its operands these others. It is not a phi.
    pub(crate) fn instruction_with(&mut self, inst: InstId, operands: &[Value]) -> Option<Value> {
        let op = self.function.op(inst).on(operands);
        match (op.opcode, self.function[inst].detail) {
            _ if op.ty == TypeId::VOID || op.ty == TypeId::TOKEN => None,
            (Opcode::Load, Detail::Access(access)) if !access.volatile => {
                let loaded = self.folder.load(op.ty, operands[0].as_const()?)?;
                self.because(&reason::CONSTANT, loaded)
            }
            (Opcode::Call, _) => self.simplify_call(inst, op),
            (Opcode::Load | Opcode::Alloca, _) => None,
            _ => self.fold_constants(op, Some(inst)).or_else(|| self.operation(op, None)),
        }
    }

    /// A simpler value for an operation that is not in the function.
    pub(crate) fn made_up(&mut self, op: Op<'_>) -> Option<Value> {
        let cost = usize::from(self.depth > 0) + self.lane_cost(op);
        if self.depth > MAX_DEPTH || !self.analysis.spend(cost) {
            return None;
        }
        self.depth += 1;
        let answer = self.operation(op, None);
        self.depth -= 1;
        answer
    }

    /// The cost of reading the long constants among the operands of `op`. An instruction's own
    /// text pays for that, but each of its users can make up an operation on the same constant.
    #[inline]
    fn lane_cost(&self, op: Op<'_>) -> usize {
        let constants = op.operands.iter().filter_map(|operand| operand.as_const());
        let spelled =
            constants.filter(|&each| matches!(self.pool().get(each), Const::Aggregate(_)));
        let lanes = spelled.filter_map(|each| self.types().lanes(self.pool().type_of(each)));
        lanes.map(|lanes| lanes.count.saturating_sub(FREE_LANES) as usize).sum()
    }

    /// As [`Self::made_up`], for a binary operator with no flags.
    pub(super) fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Option<Value> {
        self.made_up(Op::new(opcode, self.type_of(a), &[a, b]))
    }

    /// A simpler value for `op`, whose result depends on its operands alone. `origin` is the
    /// instruction, unless the operation is made up.
    pub(crate) fn operation(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        if let Some(folded) = self.fold_constants(op, origin) {
            return Some(folded);
        }
        let is_poisoned = op.operands.iter().any(|&operand| self.is_poison(operand))
            && op.opcode.propagates_poison();
        // Beside poison, these can have a NaN, for which a rule would settle.
        let is_fused = matches!(op.opcode, Opcode::Intrinsic(Intrinsic::Fma | Intrinsic::FMulAdd));
        if !(is_poisoned && is_fused)
            && let Some(folded) = self.match_rules(&op)
        {
            return Some(folded);
        }
        if is_poisoned {
            let poison = self.pool_mut().poison(op.ty);
            return self.because(&reason::POISON_OPERAND, poison);
        }
        if !self.mode.refine {
            return None;
        }
        self.simplify_by_type(op, origin)
            .or_else(|| self.simplify_if_select(op))
            .or_else(|| self.known_result(op, origin))
            .or_else(|| self.simplify_connective(op))
            .or_else(|| self.may_recurse().then(|| self.regroup(op).or_else(|| self.thread(op)))?)
            .or_else(|| origin.and_then(|_| self.simplify_by_inequality(op)))
    }

    #[inline(always)]
    pub(super) fn fold_constants(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        let all_constant = op.operands.iter().all(|operand| operand.is_const());
        if all_constant { self.fold_operands(op, origin) } else { None }
    }

    fn fold_operands(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        let operands = constants(op.operands)?;
        let op = op.on(&operands);
        let holds_undef =
            operands.iter().any(|&operand| self.pool().holds(operand, Contents::UNDEF));
        if holds_undef && !(self.mode.choose_undef && self.mode.refine)
            || !self.mode.refine && !self.folds_exactly(op)
        {
            return None;
        }
        let folded = match origin.and_then(|call| self.call_site(call)) {
            Some(site) => self.folder.call(site, op),
            None => self.folder.fold(op),
        }?;
        self.because(&reason::CONSTANT, folded)
    }

    #[inline(always)]
    fn simplify_by_type(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        use Opcode::{ExtractValue, Freeze, ICmp, InsertValue, SExt, Sub, Trunc, ZExt};
        if matches!(op.opcode, Sub)
            && let Some(difference) = self.simplify_difference(op)
        {
            return Some(difference);
        }
        match op.opcode {
            opcode if opcode.is_int_binary() || matches!(opcode, ICmp(_) | Trunc | ZExt | SExt) => {
                self.types().is_vector(op.ty).then(|| self.simplify_vector(op))?
            }
            ExtractValue | InsertValue => self.simplify_aggregate(op),
            Freeze => self.simplify_freeze(op.operands[0]),
            Opcode::PtrToInt if !self.types().is_vector(op.ty) => self.simplify_pointer(op),
            _ => self.simplify_mixed_types(op, origin),
        }
    }

    fn simplify_mixed_types(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        let types = [op.ty, op.operands.first().map_or(op.ty, |&first| self.type_of(first))];
        let pointer = types.iter().any(|&ty| self.types().address_space(ty).is_some());
        let float = !pointer && types.iter().any(|&ty| self.types().float_format(ty).is_some());
        let vector = types.iter().any(|&ty| self.types().is_vector(ty));
        (pointer.then(|| self.simplify_pointer(op)).flatten())
            .or_else(|| float.then(|| self.simplify_float(op, origin))?)
            .or_else(|| vector.then(|| self.simplify_vector(op))?)
    }

    #[cold]
    fn simplify_freeze(&mut self, value: Value) -> Option<Value> {
        self.analysis.is_well_defined(value).then(|| self.because(&reason::DEFINED, value))?
    }

    /// An instruction that has to stay is not bypassed: its users see its facts all the same.
    #[inline]
    fn known_result_if_removable(&mut self, op: Op<'_>, inst: InstId) -> Option<Value> {
        self.known_result(op, Some(inst)).filter(|_| self.liveness(inst) == Liveness::IfUsed)
    }

    /// The constant that the analyses show an integer result to be.
    #[inline(always)]
    pub(super) fn known_result(&mut self, op: Op<'_>, origin: Option<InstId>) -> Option<Value> {
        self.types().int_width(op.ty)?;
        if self.needs_determined_operands(op, origin)
            && self.analysis.takes_shortcuts()
            && !op.operands.iter().all(|&operand| self.analysis.is_determined(operand))
        {
            return None;
        }
        let value = self.analysis.determined_result(op, origin)?.as_constant().cloned();
        self.answer_with(op, value)
    }

    /// Whether `op` loses nothing of its operands, and no later fold wants its facts. Then they are
    /// not worth finding, unless each operand has one value.
    #[inline(always)]
    fn needs_determined_operands(&self, op: Op<'_>, origin: Option<InstId>) -> bool {
        use Opcode::{Add, SExt, Sub, Xor, ZExt};
        // A single bit, or a value with itself, can cancel where the operands' facts do not show it.
        if op.ty == TypeId::BOOL || matches!(op.operands, [a, b] if a == b) {
            return false;
        }
        match origin {
            Some(inst) => {
                matches!(op.opcode, Add | SExt | ZExt)
                    && op.flags.is_empty()
                    && !self.analysis.is_ever_read(inst)
            }
            None => matches!(op.opcode, Add | Sub | Xor) && self.depth > 0,
        }
    }

    /// The only `value` that `op` can give, or poison if there is none.
    fn answer_with(&mut self, op: Op<'_>, value: Option<Int>) -> Option<Value> {
        let (reason, constant) = match value {
            None => (&reason::ALWAYS_POISON, self.pool_mut().poison(op.ty)),
            Some(value) if op.opcode.is_compare() => {
                (&reason::DECIDED, self.pool_mut().int(op.ty, value))
            }
            Some(value) => (&reason::KNOWN_VALUE, self.pool_mut().int(op.ty, value)),
        };
        self.because(reason, constant)
    }
}
