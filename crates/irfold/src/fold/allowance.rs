//! Bounds the work on long vectors and wide integers, where a short line can name megabytes.

use super::{FoldCache, Folder};
use crate::ir::{ConstId, Function, GlobalFlags, GlobalKind, Op, Opcode, Pool, TypeId};
use crate::num::Width;

/// Longer vectors fold only as splats.
const MAX_LANES: u64 = 1 << 16;
/// The same inside a constant expression, where it goes for arrays too.
const MAX_EXPRESSION_LANES: u64 = 1 << 10;
/// Folds on no more than this are free.
const FREE_LANES: u64 = 64;
const FREE_WIDTH: Width = Width::of(4096);

/// The steps that a module's functions share equally. One is an operation on a lane of an integer
/// vector, or on 256 bits of a wide integer.
const MODULE_STEPS: u64 = 1 << 22;
/// The steps that each function has besides, and those it has for each instruction.
const FUNCTION_STEPS: u64 = 1 << 10;
const INSTRUCTION_STEPS: u64 = 64;

/// How much more may be folded that is not free.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Allowance {
    /// The library's caller asks for each fold.
    #[default]
    Unlimited,
    Left(u64),
    /// An expression's value is remembered, so it must not depend on what was folded before it.
    InExpression,
}

/// The steps that an operation takes on one lane of `ty`.
fn lane_steps(pool: &Pool, ty: TypeId) -> u64 {
    match pool.types.float_format(ty) {
        Some(format) if format.width() > Width::I64 => 256,
        Some(_) => 4,
        None => pool.scalar_width(ty).map_or(1, |width| width.bits().div_ceil(256).into()),
    }
}

/// The steps for one lane of the widest of `types`, unless all are free.
#[inline]
fn wide_steps(pool: &Pool, types: impl IntoIterator<Item = TypeId>) -> Option<u64> {
    if pool.widest_scalar() <= FREE_WIDTH {
        return None;
    }
    let is_wide = |&ty: &TypeId| pool.scalar_width(ty) > Some(FREE_WIDTH);
    types.into_iter().filter(is_wide).map(|ty| lane_steps(pool, ty)).max()
}

impl FoldCache {
    /// Each function's equal part of what the whole module is allowed.
    pub(crate) fn share_of(&mut self, pool: &Pool, total: u64) -> u64 {
        let functions = *self.functions.get_or_insert_with(|| {
            let functions = pool.globals().iter().filter(|(_, global)| {
                global.kind == GlobalKind::Function && global.flags.contains(GlobalFlags::DEFINED)
            });
            functions.count() as u64
        });
        total / functions.max(1)
    }

    /// Gives `function` its allowance. Says whether that covers so much as a look at each of its
    /// instructions, whose facts are as large as their integers.
    pub(crate) fn admits(&mut self, pool: &Pool, function: &Function) -> bool {
        let share = self.share_of(pool, MODULE_STEPS);
        let steps = share + FUNCTION_STEPS + INSTRUCTION_STEPS * function.len() as u64;
        self.allowance = Allowance::Left(steps);
        let look = |inst| {
            let operands = function.operands(inst).iter().map(|&used| function.type_of(pool, used));
            wide_steps(pool, operands.chain([function[inst].ty])).unwrap_or(0)
        };
        pool.widest_scalar() <= FREE_WIDTH || function.ids().map(look).sum::<u64>() <= 2 * steps
    }
}

impl Folder<'_> {
    fn spend(&mut self, steps: u64) -> Option<()> {
        if let Allowance::Left(left) = &mut self.cache.allowance {
            *left = left.checked_sub(steps)?;
        }
        Some(())
    }

    /// Runs `fold` as if outside any function, since its result will be remembered for all.
    pub(crate) fn in_expression<T>(&mut self, fold: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.cache.allowance, std::mem::take(&mut self.caller));
        if !self.makes_all_kinds() {
            self.cache.allowance = Allowance::InExpression;
        }
        let folded = fold(self);
        (self.cache.allowance, self.caller) = outer;
        folded
    }

    /// Pays for `op` on one lane. `None` if that is too much.
    #[inline]
    pub(super) fn afford(&mut self, op: Op<'_, ConstId>) -> Option<()> {
        let operands = op.operands.iter().map(|&operand| self.pool.type_of(operand));
        let Some(steps) = wide_steps(self.pool, operands.chain([op.ty])) else { return Some(()) };
        if matches!(self.cache.allowance, Allowance::InExpression) {
            return None;
        }
        let multiplies =
            op.opcode.is_int_division() || matches!(op.opcode, Opcode::Mul | Opcode::Intrinsic(_));
        self.spend(if multiplies { 16 * steps } else { steps })
    }

    /// Whether single elements of `ty` may be set. Later folds visit all those of an operand.
    pub(super) fn may_change(&self, ty: TypeId) -> bool {
        !matches!(self.cache.allowance, Allowance::InExpression)
            || self.pool.types.element_count(ty) <= Some(MAX_EXPRESSION_LANES)
    }

    /// The length of a fixed vector that is short enough to have lanes that differ.
    pub(super) fn lane_count(&self, ty: TypeId) -> Option<u64> {
        let lanes = self.pool.types.lanes(ty).filter(|lanes| !lanes.scalable)?;
        Some(lanes.count.into()).filter(|&count| count <= MAX_LANES && self.may_change(ty))
    }

    /// As [`Self::lane_count`], and pays for an operation on each lane.
    pub(super) fn afford_lanes(&mut self, ty: TypeId) -> Option<u64> {
        self.afford_each(ty, self.lane_count(ty)?)
    }

    /// Pays for an operation on `count` lanes of `ty`, and gives `count` back.
    pub(super) fn afford_each(&mut self, ty: TypeId, count: u64) -> Option<u64> {
        let is_wide = wide_steps(self.pool, [ty]).is_some();
        if is_wide && matches!(self.cache.allowance, Allowance::InExpression) {
            return None;
        } else if count > FREE_LANES || is_wide {
            self.spend(count * lane_steps(self.pool, ty))?;
        }
        Some(count)
    }
}
