//! Encodes single instructions, given their operands.

use foldhash::HashMap;
use irfold::{Constant, ConstantKind, DenormalKind, Flags, FloatFormat, FloatPredicate, Function};
use irfold::{Instruction, Intrinsic, Opcode, Type, TypeKind};

use super::memory::Allocation;
use super::types;
use crate::model::{
    Encoded, FloatEnv, Lane, Machine, Operation, Scalar, Subnormals, Value, unsupported,
};
use crate::smt::Term;

/// Encodes the code of one function, on one side.
pub(super) struct Encoder<'a, 'm, 't> {
    pub(super) machine: &'a mut Machine<'t>,
    pub(super) function: Function<'m>,
    pub(super) constants: HashMap<Constant<'m>, Value<'t>>,
    pub(super) allocations: Vec<Allocation<'m, 't>>,
}

/// An instruction or a constant expression.
pub(super) struct Expression<'m> {
    pub(super) opcode: Opcode,
    pub(super) flags: Flags,
    pub(super) ty: Type<'m>,
    pub(super) operands: Vec<irfold::Value<'m>>,
    pub(super) source_type: Option<Type<'m>>,
}

/// Whether the result of `instruction` follows from its operands, and nothing else is affected.
/// The exceptions that a constrained intrinsic raises are left out of the model.
pub(super) fn is_pure(instruction: Instruction<'_>) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        Intrinsic(intrinsic) => intrinsic.is_pure() || intrinsic.is_constrained(),
        ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue | BitCast => {
            true
        }
        opcode => opcode.is_lanewise(),
    }
}

/// Whether an operand bundle lets `call` write memory, whatever its callee does.
pub(super) fn has_writing_bundle(call: Instruction<'_>) -> bool {
    const HARMLESS: [&str; 5] = ["ptrauth", "kcfi", "convergencectrl", "deopt", "funclet"];
    call.bundles().iter().any(|bundle| !HARMLESS.contains(&bundle.tag()))
        && !call.is_read_only_call()
}

/// The arguments of a call and the operands of its bundles, or the operands of anything else.
pub(super) fn uses(instruction: Instruction<'_>) -> Vec<irfold::Value<'_>> {
    let bundled = instruction.bundles().into_iter().flat_map(|bundle| bundle.operands().to_vec());
    instruction.operands().into_iter().chain(bundled).collect()
}

/// The argument that a call declares to be its result.
pub(super) fn returned(call: Instruction<'_>) -> Option<usize> {
    let is_returned = |(index, operand): &(usize, irfold::Value<'_>)| {
        call.argument_attributes(*index).is_returned() && operand.ty() == call.ty()
    };
    call.operands().into_iter().enumerate().find(is_returned).map(|(index, _)| index)
}

impl<'a, 'm, 't> Encoder<'a, 'm, 't> {
    pub(super) fn new(machine: &'a mut Machine<'t>, function: Function<'m>) -> Self {
        // The old code comes first, and its release gives the new code its meaning too.
        machine.release.get_or_insert(function.module().llvm_version().major());
        Self { machine, function, constants: HashMap::default(), allocations: Vec::new() }
    }

    pub(super) fn lanes(&self, ty: Type<'_>) -> Encoded<Vec<Scalar>> {
        types::lanes(ty, self.function)
    }

    /// Distrusts every counterexample.
    pub(super) fn doubt(&mut self, reason: impl Into<String>) {
        self.machine.doubt(None, self.machine.terms.bool(true), reason.into());
    }

    /// Any value that the attributes of `value` allow. Both sides know it as `key`.
    pub(super) fn input(&mut self, key: &str, value: irfold::Value<'m>) -> Encoded<Value<'t>> {
        let attributes = value.attributes();
        let mut lanes = Vec::new();
        for (index, ty) in self.lanes(value.ty())?.into_iter().enumerate() {
            lanes.push(self.machine.input((key, index), ty));
        }
        if let [lane @ Lane { ty: Scalar::Pointer(_), .. }] = lanes[..]
            && (attributes.is_byval()
                || attributes.is_noalias() && value.as_instruction().is_some())
        {
            lanes = vec![self.fresh_object(key, lane, attributes.is_byval())?];
        }
        self.machine.show(format!("%{}", value.name().unwrap_or("?")), &lanes);
        if let Some(call) = value.as_instruction().filter(|call| call.opcode() == Opcode::Call) {
            lanes = self.fast_math(call, lanes);
        }
        self.declared(&attributes, lanes)
    }

    /// `value` under the fast-math flags of the phi or call that gives it.
    pub(super) fn fast_math(
        &mut self,
        instruction: Instruction<'m>,
        value: Value<'t>,
    ) -> Value<'t> {
        let op = Operation::new(
            self.machine.terms,
            instruction.opcode(),
            instruction.flags(),
            Vec::new(),
        );
        value.into_iter().map(|lane| self.machine.fast_math(&op.flags, lane)).collect()
    }

    /// The result of an instruction that [`is_pure`].
    pub(super) fn pure(
        &mut self,
        instruction: Instruction<'m>,
        args: &[Value<'t>],
    ) -> Encoded<Value<'t>> {
        let expression = Expression {
            opcode: instruction.opcode(),
            flags: instruction.flags(),
            ty: instruction.ty(),
            operands: instruction.operands(),
            source_type: instruction.source_type(),
        };
        if expression.flags.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN)
        {
            self.doubt("exact arithmetic, which reassoc, arcp, contract and afn do not promise");
        }
        let args = self.arguments(instruction, args)?;
        let value = self.evaluate(&expression, &args[..expression.operands.len()])?;
        self.declared(&irfold::Value::from(instruction).attributes(), value)
    }

    pub(super) fn evaluate(
        &mut self,
        expression: &Expression<'m>,
        args: &[Value<'t>],
    ) -> Encoded<Value<'t>> {
        let &Expression { opcode, flags, ty, ref operands, source_type } = expression;
        let mut op = Operation::new(self.machine.terms, opcode, flags, self.lanes(ty)?);
        op.big_endian = self.function.module().is_big_endian();
        if let TypeKind::Struct { fields, .. } = ty.kind() {
            op.fields = fields.len();
        }
        let mut args = args.to_vec();
        match opcode {
            Opcode::ExtractValue => {
                let lanes = types::member_lanes(operands[0].ty(), &operands[1..], self.function)?;
                return Ok(args[0][lanes].to_vec());
            }
            Opcode::InsertValue => {
                let mut whole = args[0].clone();
                whole.splice(
                    types::member_lanes(ty, &operands[2..], self.function)?,
                    args[1].clone(),
                );
                return Ok(whole);
            }
            Opcode::GetElementPtr => {
                op.strides = self.strides(source_type, &operands[1..], &mut args[1..])?
            }
            _ => {}
        }
        op.env = self.float_env(operands.first().map_or(ty, |operand| operand.ty()), ty);
        while let Some(ConstantKind::MetadataString(word)) = args
            .len()
            .checked_sub(1)
            .and_then(|last| operands[last].as_constant())
            .map(Constant::kind)
        {
            args.pop();
            self.apply_metadata(&mut op, &word);
        }
        match self.machine.operate(&op, &args) {
            Err(_) if !op.ty.is_empty() => {
                self.unknown(&format!("{} {flags}", op.name()), operands, &args, ty)
            }
            result => result,
        }
    }

    /// An unknown function of `args`, that is the same on both sides.
    pub(super) fn unknown(
        &mut self,
        name: &str,
        operands: &[irfold::Value<'m>],
        args: &[Value<'t>],
        ty: Type<'m>,
    ) -> Encoded<Value<'t>> {
        let spell = |operand: &irfold::Value<'_>| match operand.as_constant().map(Constant::kind) {
            Some(ConstantKind::MetadataString(word)) => word,
            _ => operand.ty().to_string(),
        };
        let types: Vec<_> = operands.iter().map(spell).collect();
        let name = format!("{ty} {}({})", name.trim_end(), types.join(", "));
        let mut parts: Vec<_> =
            args.iter().flatten().flat_map(|lane| [lane.bits, lane.poison]).collect();
        parts.push(self.machine.terms.bool(true));
        let mut value = Vec::new();
        for (index, ty) in self.lanes(ty)?.into_iter().enumerate() {
            parts.push(self.machine.terms.int(16, index as u128));
            let both = self.machine.unknown(&name, &parts, ty.model_width() + 1);
            value.push(Lane { ty, bits: both.extract(0, ty.model_width()), poison: both.sign() });
            parts.pop();
        }
        Ok(value)
    }

    /// The bytes that each index of a GEP moves. A field's index becomes its offset.
    fn strides(
        &mut self,
        source: Option<Type<'m>>,
        indices: &[irfold::Value<'m>],
        args: &mut [Value<'t>],
    ) -> Encoded<Vec<u64>> {
        let mut current = source;
        let mut stride = |position: usize| {
            let ty = current?;
            match ty.kind() {
                _ if position == 0 => {}
                TypeKind::Struct { fields, .. } => {
                    let field = types::index(indices[position])?;
                    let offset = self.machine.terms.int(64, ty.field_offset(field)?.into());
                    args[position] = vec![Lane::int(offset)];
                    current = fields.get(field).copied();
                    return Some(1);
                }
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                    current = Some(element);
                    return types::member_offset(ty, 1);
                }
                _ => return None,
            }
            current?.size()
        };
        let strides: Option<_> = (0..indices.len()).map(&mut stride).collect();
        strides.map_or_else(|| unsupported("a getelementptr on a type of no fixed size"), Ok)
    }

    fn float_env(&mut self, operand: Type<'m>, result: Type<'m>) -> FloatEnv<'t> {
        let mode = |ty: Type<'m>| match ty.scalar().kind() {
            TypeKind::Float(format) => self.function.denormal_mode(format),
            _ => self.function.denormal_mode(FloatFormat::Double),
        };
        let (input, output) = (mode(operand).input, mode(result).output);
        FloatEnv {
            inputs: self.subnormals(input, "inputs"),
            outputs: self.subnormals(output, "outputs"),
            ..FloatEnv::standard(self.machine.terms)
        }
    }

    fn subnormals(&mut self, kind: DenormalKind, role: &str) -> Subnormals<'t> {
        let terms = self.machine.terms;
        match kind {
            DenormalKind::Dynamic => Subnormals {
                flushed: self.setting(&format!("subnormal {role} are flushed"), 1),
                keep_sign: self.setting(&format!("flushed {role} keep their sign"), 1),
            },
            _ => Subnormals {
                flushed: terms.bool(kind != DenormalKind::Ieee),
                keep_sign: terms.bool(kind == DenormalKind::PreserveSign),
            },
        }
    }

    /// A part of the float environment that only the running program knows.
    fn setting(&mut self, name: &str, width: u32) -> Term<'t> {
        let setting = self.machine.shared(name, width);
        self.machine.show(name.into(), &[Lane::int(setting)]);
        setting
    }

    /// Takes in one metadata operand of a constrained intrinsic.
    fn apply_metadata(&mut self, op: &mut Operation<'t>, word: &str) {
        const MODES: [&str; 5] = ["towardzero", "tonearest", "upward", "downward", "tonearestaway"];
        if let Some(mode) = word.strip_prefix("round.") {
            op.env.rounding = match MODES.iter().position(|&name| name == mode) {
                Some(number) => op.env.rounding.like(number as u128),
                None => self.setting("llvm.get.rounding", 8).extract(0, 3),
            };
            if op.opcode == Opcode::Intrinsic(Intrinsic::FPTruncRound) {
                op.opcode = Opcode::FPTrunc;
            }
        } else if let Some(predicate) = FloatPredicate::from_keyword(word) {
            op.opcode = Opcode::FCmp(predicate);
        } else {
            op.env.ignores_exceptions = self.machine.terms.bool(word == "fpexcept.ignore");
        }
    }

    /// Adds the undefined behaviour of an instruction that is not pure. Returns its arguments.
    pub(super) fn execute(
        &mut self,
        instruction: Instruction<'m>,
        args: &[Value<'t>],
    ) -> Encoded<Vec<Value<'t>>> {
        let mut args = self.arguments(instruction, args)?;
        let operands = instruction.operands();
        match instruction.opcode() {
            Opcode::Load => args[0] = self.access(instruction, &args[0], instruction.ty())?,
            Opcode::Store => args[1] = self.access(instruction, &args[1], operands[0].ty())?,
            Opcode::CmpXchg | Opcode::AtomicRmw => {
                args[0] = self.access(instruction, &args[0], operands[1].ty())?;
            }
            Opcode::Intrinsic(Intrinsic::Assume) => {
                let holds = self.machine.well_defined(&args[0])?[0].bits;
                self.machine.ub |= !holds;
                let mut rest = &args[1..];
                for bundle in instruction.bundles() {
                    let own = rest.split_off(..bundle.operands().len()).unwrap_or_default();
                    self.assume_bundle(bundle.tag(), own)?;
                }
            }
            _ => {}
        }
        Ok(args)
    }

    /// Whether a `br` or `switch` on `value` goes to each of its successors, in order.
    pub(super) fn branch(
        &mut self,
        terminator: Instruction<'m>,
        value: &[Lane<'t>],
    ) -> Encoded<Vec<Term<'t>>> {
        let value = self.machine.well_defined(value)?[0].bits;
        if terminator.opcode() == Opcode::Br {
            return Ok(vec![value, !value]);
        }
        let mut taken = vec![value];
        for case in terminator.operands()[1..].iter().filter_map(|case| case.as_constant()) {
            taken.push(value.equals(self.constant(case)?[0].bits));
        }
        taken[0] = !value.terms.any(taken[1..].iter().copied());
        Ok(taken)
    }
}
