//! Calls on floats: intrinsics, the math library and target intrinsics.
//!
//! This file turns constants into plain numbers and back. The others compute on the numbers.

mod amdgpu;
mod availability;
mod constrained;
mod intrinsic;
mod lane;
mod library;
mod nvvm;
mod wasm;
mod x86;

pub(super) use self::intrinsic::needs_default_modes;
use self::lane::{Answer, Argument, Lane};
use crate::fold::{CallSite, Folder};
use crate::ir::{Const, ConstId, FunctionFlags, Intrinsic, Op, SpecialIntrinsic, TypeId};

impl Folder<'_> {
    /// One lane of a target-independent intrinsic on floats, or `None` for any other.
    pub(super) fn float_intrinsic(
        &mut self,
        id: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        if self.is_bound_in_doubt(id, op.operands) {
            return None;
        }
        let id = intrinsic::as_meant_by(self.pool.version, id);
        // Undef can be the other operand. Poison allows any result, so it gets those of `opt`.
        if let &[a, b] = op.operands
            && intrinsic::is_min_or_max(id)
            && (self.is_undefined(a) || self.is_undefined(b))
        {
            return Some(if self.is_undefined(a) { b } else { a });
        }
        let saturates = matches!(id, Intrinsic::FPToSISat | Intrinsic::FPToUISat);
        let spreads_poison = id.is_lanewise() && !saturates;
        if spreads_poison && op.operands.iter().any(|&operand| self.pool.is_poison(operand)) {
            return Some(self.pool.poison(op.ty));
        }
        if id.is_constrained() {
            return self.on_numbers(op.ty, op.operands, |lane| constrained::fold(id, lane));
        }
        let Some(&[first, second]) = self.pool.types.fields(op.ty) else {
            return self.on_numbers(op.ty, op.operands, |lane| intrinsic::fold(id, lane));
        };
        let mut field =
            |ty, index| self.on_numbers(ty, op.operands, |lane| intrinsic::field(id, index, lane));
        let fields = [field(first, 0)?, field(second, 1)?];
        Some(self.pool.aggregate(op.ty, &fields))
    }

    /// A target's intrinsic on floats.
    pub(super) fn target_float_intrinsic(
        &mut self,
        site: CallSite,
        special: SpecialIntrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        let kind = special.kind;
        // WebAssembly has only one floating-point environment.
        let truncated = self.on_numbers(op.ty, op.operands, |lane| wasm::fold(kind, lane));
        if truncated.is_some() || self.is_strict(site) {
            return truncated;
        }
        if let Some(conversion) = x86::Conversion::of(kind) {
            let mut operands = op.operands.to_vec();
            operands[0] = self.pool.element(operands[0], 0)?;
            return self.on_numbers(op.ty, &operands, |lane| conversion.fold(lane));
        }
        self.on_numbers(op.ty, op.operands, |lane| {
            amdgpu::fold(kind, lane).or_else(|| nvvm::fold(special, lane))
        })
    }

    /// Whether `id` is a `minnum` or the like of a signalling NaN, in a release for which no one
    /// result is sure to be right.
    fn is_bound_in_doubt(&self, id: Intrinsic, operands: &[ConstId]) -> bool {
        use Intrinsic::{MaxNum, MinNum, ReduceFMax, ReduceFMin};
        let version = self.pool.version;
        matches!(id, MinNum | MaxNum | ReduceFMin | ReduceFMax)
            && !version.minnum_may_give_nan_for_signalling()
            && !version.minnum_may_ignore_signalling()
            && operands
                .iter()
                .any(|&each| self.pool.as_float(each).is_some_and(|x| x.is_signaling()))
    }

    fn is_strict(&self, site: CallSite) -> bool {
        (site.attrs.flags | self.caller.flags).contains(FunctionFlags::STRICTFP)
    }

    /// The constant of type `ty` that `fold` makes of scalar operands.
    fn on_numbers(
        &mut self,
        ty: TypeId,
        operands: &[ConstId],
        fold: impl FnOnce(&Lane) -> Option<Answer>,
    ) -> Option<ConstId> {
        let answer = fold(&self.float_lane(ty, operands)?)?;
        self.answer(ty, answer)
    }

    fn float_lane(&self, result: TypeId, operands: &[ConstId]) -> Option<Lane> {
        let types = &self.pool.types;
        let argument = |&operand: &ConstId| {
            Some(match self.pool.get(operand) {
                Const::Float(float) => Argument::Float(*float),
                Const::Int(int) => Argument::Int(int.clone()),
                Const::String(text) => Argument::Text(text.clone()),
                Const::Undef | Const::Poison => Argument::Undef,
                _ => return None,
            })
        };
        Some(Lane {
            arguments: operands.iter().map(argument).collect::<Option<_>>()?,
            format: types.float_format(result),
            width: types.int_width(result),
            caller: self.caller,
        })
    }

    /// The constant for `answer`, if it is of type `ty`: nothing checks the declarations of
    /// library functions before they come here.
    fn answer(&mut self, ty: TypeId, answer: Answer) -> Option<ConstId> {
        let types = &self.pool.types;
        match answer {
            Answer::Float(value) => {
                (types.float_format(ty) == Some(value.format())).then(|| self.pool.float(ty, value))
            }
            Answer::Int(value) => {
                (types.int_width(ty) == Some(value.width())).then(|| self.pool.int(ty, value))
            }
            Answer::Undef => Some(self.pool.undef(ty)),
        }
    }

    /// Combines the lanes in order, which is also one of the orders that `reassoc` allows.
    pub(super) fn float_reduction(
        &mut self,
        id: Intrinsic,
        op: Op<'_, ConstId>,
    ) -> Option<ConstId> {
        let step = intrinsic::reduction_step(id, self.pool.version)?;
        let (&vector, start) = op.operands.split_last()?;
        let lanes = self.lanes(vector)?;
        if self.is_bound_in_doubt(id, &lanes) {
            return None;
        }
        let mut values = start.iter().chain(&lanes).map(|&lane| self.pool.as_float(lane));
        let first = values.next()??;
        let env = lane::environment(&self.caller, first.format());
        let result = values.try_fold(first, |result, lane| {
            env.evaluate([result, lane?], |[a, b], rounding| step(a, b, rounding))
        })?;
        self.answer(op.ty, result.into())
    }
}
