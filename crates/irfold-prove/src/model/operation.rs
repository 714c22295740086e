//! Applies an operation to whole values: lanes, poison and fast-math flags.

use irfold_ops::{Flags, Intrinsic, Opcode};

use super::{
    Encoded, Float, FloatEnv, Lane, Machine, OldMeaning, Pointer, Scalar, Value, int, unsupported,
};
use crate::smt::{Term, Terms};

/// An operation's flags. A rule leaves some open, and is proved with and without each.
#[derive(Clone)]
pub(crate) struct FlagTerms<'t> {
    terms: &'t Terms,
    pub(crate) known: Flags,
    pub(crate) open: Vec<(Flags, Term<'t>)>,
}

impl<'t> FlagTerms<'t> {
    pub(crate) fn has(&self, wanted: Flags) -> Term<'t> {
        self.terms.all(wanted.keywords().filter_map(Flags::from_keyword).map(|flag| {
            let open = self.open.iter().filter(|(open, _)| open.contains(flag));
            self.terms.bool(self.known.contains(flag)) | self.terms.any(open.map(|open| open.1))
        }))
    }
}

/// An operation that neither reads memory nor has side effects.
#[derive(Clone)]
pub(crate) struct Operation<'t> {
    pub(crate) opcode: Opcode,
    pub(crate) flags: FlagTerms<'t>,
    /// The lanes of the result.
    pub(crate) ty: Vec<Scalar>,
    /// The number of fields, if the result is a struct; else 1.
    pub(crate) fields: usize,
    pub(crate) env: FloatEnv<'t>,
    /// For each index of a `getelementptr`, the bytes that one unit of it moves.
    pub(crate) strides: Vec<u64>,
    /// The same for the indices after those, whose types a rule leaves open.
    pub(crate) open_strides: Vec<Term<'t>>,
    pub(crate) big_endian: bool,
}

impl<'t> Operation<'t> {
    pub(crate) fn new(terms: &'t Terms, opcode: Opcode, flags: Flags, ty: Vec<Scalar>) -> Self {
        let flags = FlagTerms { terms, known: flags, open: Vec::new() };
        let env = FloatEnv::standard(terms);
        let (strides, open_strides) = Default::default();
        Self { opcode, flags, ty, fields: 1, env, strides, open_strides, big_endian: false }
    }

    pub(crate) fn name(&self) -> String {
        match self.opcode {
            Opcode::Intrinsic(intrinsic) => format!("llvm.{}", intrinsic.name()),
            Opcode::FCmp(predicate) => format!("fcmp {}", predicate.name()),
            opcode => opcode.name().into(),
        }
    }

    /// The operation that a constrained intrinsic does in [`Self::env`].
    pub(super) fn unconstrained(&self) -> Opcode {
        let Opcode::Intrinsic(intrinsic) = self.opcode else { return self.opcode };
        let plain = intrinsic.name().strip_prefix("experimental.constrained.").and_then(|name| {
            Intrinsic::from_name(name).map(Opcode::Intrinsic).or_else(|| Opcode::from_keyword(name))
        });
        plain.unwrap_or(self.opcode)
    }
}

impl<'t> Machine<'t> {
    /// The result of `op` on `args`, which are uses: see [`Self::sample`].
    pub(crate) fn operate(&mut self, op: &Operation<'t>, args: &[Value<'t>]) -> Encoded<Value<'t>> {
        if op.opcode == Opcode::Freeze {
            return self.freeze(&args[0]);
        }
        if op.ty.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(value) = self.across_lanes(op, args)? {
            return Ok(value);
        }
        let fields = if op.opcode == Opcode::Select { 1 } else { op.fields };
        let mut results = Vec::new();
        for index in 0..op.ty.len() / fields {
            // A scalar operand serves every lane.
            let lanes = args.iter().filter_map(|arg| arg.get(index).or(arg.first()).copied());
            results.push(self.operate_on_lane(op, lanes.collect(), op.ty[index])?);
        }
        let field =
            |field: usize| results.iter().filter_map(move |lanes| lanes.get(field).copied());
        let value: Value<'t> = (0..fields).flat_map(field).collect();
        if !value.iter().map(|lane| lane.ty).eq(op.ty.iter().copied()) {
            return unsupported(format_args!("{} of these types", op.name()));
        }
        Ok(value)
    }

    fn operate_on_lane(
        &mut self,
        op: &Operation<'t>,
        mut args: Value<'t>,
        ty: Scalar,
    ) -> Encoded<Value<'t>> {
        if let (Opcode::Select, &[condition, yes, no]) = (op.opcode, &args[..]) {
            let chosen = yes.when(condition.bits, no).poison_if(condition.poison);
            return Ok(vec![self.fast_math(&op.flags, chosen)]);
        }
        for arg in &mut args {
            *arg = self.fast_math(&op.flags, *arg);
        }
        let Some(mut results) = self.compute(op, &args, ty) else {
            return unsupported(op.name());
        };
        let poison = self.terms.any(args.iter().map(|arg| arg.poison));
        for result in &mut results {
            *result = self.fast_math(&op.flags, result.poison_if(poison));
        }
        Ok(results)
    }

    fn compute(&mut self, op: &Operation<'t>, args: &[Lane<'t>], ty: Scalar) -> Option<Value<'t>> {
        let (&first, rest) = args.split_first()?;
        let lane = match (op.opcode, ty) {
            (Opcode::BitCast, _) if first.ty.model_width() == ty.model_width() => {
                Lane::new(ty, first.bits)
            }
            (Opcode::IntToPtr, Scalar::Pointer(ty)) => Pointer::from_int(ty, first.bits).lane(),
            (Opcode::GetElementPtr, _) => {
                let indices = rest.iter().map(|index| index.bits);
                let strides = op.strides.iter().map(|&bytes| self.terms.int(64, bytes.into()));
                let steps: Vec<_> = indices.zip(strides.chain(op.open_strides.clone())).collect();
                let pointer = Pointer::of(first)?;
                let whole = self.has_for(pointer, OldMeaning::WholePointerMoved);
                pointer.offset(
                    &op.flags,
                    &steps,
                    whole,
                    self.has(OldMeaning::ZeroOffsetNeedsBounds),
                )
            }
            (Opcode::Intrinsic(Intrinsic::PtrMask), _) => {
                let pointer = Pointer::of(first)?;
                let whole = self.has_for(pointer, OldMeaning::WholePointerMoved);
                pointer.masked(rest.first()?.bits, whole).lane()
            }
            (Opcode::Intrinsic(intrinsic), Scalar::Int(width))
                if matches!(first.ty, Scalar::Int(_)) =>
            {
                return int::intrinsic(intrinsic, args, width);
            }
            _ => match self.int_instruction(op.opcode, &op.flags, args, ty.width()) {
                Some(lane) => lane,
                None => return self.float_operation(op, args, ty),
            },
        };
        Some(vec![lane])
    }

    /// What `nnan`, `ninf` and `nsz` make of an operand or a result.
    pub(crate) fn fast_math(&mut self, flags: &FlagTerms<'t>, lane: Lane<'t>) -> Lane<'t> {
        let Some(x) = Float::of(lane) else { return lane };
        let poison = flags.has(Flags::NNAN) & x.is_nan() | flags.has(Flags::NINF) & x.is_infinite();
        let flips = flags.has(Flags::NSZ) & x.is_zero();
        if flips.is_false() {
            return lane.poison_if(poison);
        }
        let wish = self.wish(x.bits.width());
        let bits = x.with_sign(self.choose_towards(wish.sign())).when(flips, x).bits;
        Lane { bits, ..lane }.poison_if(poison)
    }
}
