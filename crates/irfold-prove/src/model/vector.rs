//! Operations that move or combine lanes.

use irfold_ops::{Intrinsic, Opcode};

use super::{Encoded, Lane, Machine, OldMeaning, Operation, Scalar, Value, unsupported};
use crate::smt::Term;

/// Whether the unsigned `index` is `position`.
fn is_at(index: Term<'_>, position: usize) -> Term<'_> {
    index.zext(index.width().max(32)).is(position as u128)
}

impl<'t> Machine<'t> {
    fn lane_at(&self, lanes: &[Lane<'t>], index: Lane<'t>) -> Lane<'t> {
        let found =
            lanes.iter().enumerate().fold(self.poison(lanes[0].ty), |others, (at, lane)| {
                lane.when(is_at(index.bits, at), others)
            });
        found.poison_if(index.poison)
    }

    /// `None` if the operation works lane by lane.
    pub(super) fn across_lanes(
        &mut self,
        op: &Operation<'t>,
        args: &[Value<'t>],
    ) -> Encoded<Option<Value<'t>>> {
        use Intrinsic::*;
        let count = op.ty.len();
        Ok(Some(match (op.opcode, args) {
            (Opcode::ExtractElement, [vector, index]) => vec![self.lane_at(vector, index[0])],
            (Opcode::InsertElement, [vector, new, index]) => {
                let poison = self.lane_at(&vec![Lane::int(index[0].bits); count], index[0]).poison;
                let insert =
                    |(at, &old)| new[0].when(is_at(index[0].bits, at), old).poison_if(poison);
                vector.iter().enumerate().map(insert).collect()
            }
            (Opcode::ShuffleVector, [a, b, mask]) => {
                let both = [&a[..], b].concat();
                let lane = |&index: &Lane<'t>| {
                    let chosen = self.lane_at(&both, index);
                    if index.bits.value().is_some() && index.poison.is_false() {
                        return chosen;
                    }
                    let old = self.has(OldMeaning::MaskGivesUndef);
                    if old.is_false() { chosen } else { self.undef(chosen.ty).when(old, chosen) }
                };
                mask.iter().map(lane).collect()
            }
            (Opcode::BitCast, [value]) if value.len() != count => regroup(op, value)?,
            (Opcode::Intrinsic(SsaCopy), [value]) => value.clone(),
            (Opcode::Intrinsic(VectorReverse), [value]) => value.iter().rev().copied().collect(),
            (Opcode::Intrinsic(StepVector), []) => (0..count)
                .map(|at| Lane::int(self.terms.int(op.ty[0].width(), at as u128)))
                .collect(),
            (Opcode::Intrinsic(ActiveLaneMask), [base, limit]) => {
                let wide = |lane: Lane<'t>| lane.bits.zext(lane.bits.width() + 32);
                let (from, to) = (wide(base[0]), wide(limit[0]));
                let active = |at| Lane::int((from + from.like(at as u128)).ult(to));
                let is_empty = self.has(OldMeaning::EmptyLaneMaskIsPoison) & to.is(0);
                let poison = base[0].poison | limit[0].poison | is_empty;
                (0..count).map(|at| active(at).poison_if(poison)).collect()
            }
            (Opcode::Intrinsic(VectorExtract), [vector, index]) => {
                let from = index[0].bits.zext(65);
                let lane = |at| self.lane_at(vector, Lane::int(from + from.like(at as u128)));
                (0..count).map(lane).collect()
            }
            (Opcode::Intrinsic(side @ (VectorSpliceLeft | VectorSpliceRight)), [a, b, offset]) => {
                let both = [&a[..], b].concat();
                let by = offset[0].bits.zext(offset[0].bits.width() + 32);
                let len = by.like(count as u128);
                let from = if side == VectorSpliceLeft { by } else { len - by };
                let lane = |at| self.lane_at(&both, Lane::int(from + from.like(at as u128)));
                (0..count).map(|at| lane(at).poison_if(offset[0].poison | len.ult(by))).collect()
            }
            (Opcode::Intrinsic(VectorInsert), [vector, part, index]) => {
                let from = index[0].bits.value().and_then(|from| usize::try_from(from).ok());
                let lane = |at: usize| from.and_then(|from| part.get(at.checked_sub(from)?));
                (0..count).map(|at| *lane(at).unwrap_or(&vector[at])).collect()
            }
            (Opcode::Intrinsic(intrinsic), _)
                if intrinsic.name().starts_with("vector.interleave") =>
            {
                (0..count).map(|at| args[at % args.len()][at / args.len()]).collect()
            }
            (Opcode::Intrinsic(intrinsic), [vector])
                if intrinsic.name().starts_with("vector.deinter") =>
            {
                let part = count / op.fields;
                (0..count).map(|at| vector[at % part * op.fields + at / part]).collect()
            }
            (Opcode::Intrinsic(intrinsic), _) if let Some(opcode) = reduction_step(intrinsic) => {
                let step = Operation { opcode, ..op.clone() };
                let mut lanes = args.iter().flatten().map(|&lane| vec![lane]);
                let first = lanes.next().unwrap_or_default();
                lanes.try_fold(first, |total, lane| self.operate(&step, &[total, lane]))?
            }
            _ => return Ok(None),
        }))
    }
}

fn reduction_step(intrinsic: Intrinsic) -> Option<Opcode> {
    let step = intrinsic.name().strip_prefix("vector.reduce.")?;
    let name = match step {
        "fmax" => "maxnum",
        "fmin" => "minnum",
        _ => step.trim_start_matches('f'),
    };
    Opcode::from_keyword(step).or_else(|| Intrinsic::from_name(name).map(Opcode::Intrinsic))
}

/// A `bitcast` between different numbers of lanes. Poison spreads to each lane that it touches.
fn regroup<'t>(op: &Operation<'t>, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
    let mut lanes = value.to_vec();
    if op.big_endian {
        lanes.reverse();
    }
    let all = lanes.iter().map(|lane| lane.bits).reduce(|low, high| high.concat(low));
    let (Some(all), false) = (all, matches!(op.ty[0], Scalar::Pointer(_))) else {
        return unsupported("this bitcast");
    };
    let (from, to) = (lanes[0].ty.width(), op.ty[0].width());
    let lane = |at: u32| {
        let touched = &lanes[(at * to / from) as usize..((at + 1) * to).div_ceil(from) as usize];
        let poison = all.terms.any(touched.iter().map(|lane| lane.poison));
        Lane { ty: op.ty[0], bits: all.extract(at * to, to), poison }
    };
    let mut result: Value<'t> = (0..op.ty.len() as u32).map(lane).collect();
    if op.big_endian {
        result.reverse();
    }
    Ok(result)
}
