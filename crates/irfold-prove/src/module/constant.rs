//! Encodes constants.

use irfold::{Constant, ConstantKind, Int};

use super::encoder::{Encoder, Expression};
use super::types;
use crate::model::{Encoded, Lane, Value, unsupported};
use crate::smt::{Term, Terms};

/// Constant expressions and aliases can nest without end.
const MAX_DEPTH: usize = 64;

pub(super) fn int<'t>(terms: &'t Terms, value: &Int) -> Term<'t> {
    let bytes = value.to_le_bytes().into_iter().map(|byte| terms.int(8, byte.into()));
    let whole = bytes.reduce(|low, high| high.concat(low)).unwrap_or_else(|| terms.bool(false));
    whole.zext(value.width().bits())
}

impl<'m, 't> Encoder<'_, 'm, 't> {
    pub(super) fn constant(&mut self, constant: Constant<'m>) -> Encoded<Value<'t>> {
        self.nested_constant(constant, 0)
    }

    fn nested_constant(&mut self, constant: Constant<'m>, depth: usize) -> Encoded<Value<'t>> {
        if let Some(value) = self.constants.get(&constant) {
            return Ok(value.clone());
        }
        if depth > MAX_DEPTH {
            return unsupported("so deep a constant");
        }
        let (terms, ty) = (self.machine.terms, constant.ty());
        let lanes = self.lanes(ty)?;
        let value = match constant.kind() {
            ConstantKind::Int(value) => vec![Lane::int(int(terms, &value))],
            ConstantKind::Float(value) => {
                vec![Lane::new(lanes[0], terms.int(lanes[0].width(), value.to_bits()))]
            }
            ConstantKind::Null => {
                lanes.iter().map(|&ty| Lane::new(ty, terms.int(ty.model_width(), 0))).collect()
            }
            ConstantKind::Undef => lanes.iter().map(|&ty| self.machine.undef(ty)).collect(),
            ConstantKind::Poison => lanes.iter().map(|&ty| self.machine.poison(ty)).collect(),
            ConstantKind::Splat(_) | ConstantKind::Aggregate => {
                let count = types::members(ty)?.unwrap_or_default().len() as u64;
                let mut value = Vec::new();
                for element in (0..count).filter_map(|index| constant.element(index)) {
                    // Equal elements must not share their undef.
                    let element = self.nested_constant(element, depth + 1)?;
                    value.extend(self.machine.sample(&element)?);
                }
                value
            }
            ConstantKind::Global(global) => {
                match global.is_alias().then(|| global.initializer()).flatten() {
                    Some(target) if !global.is_replaceable() => {
                        self.nested_constant(target, depth + 1)?
                    }
                    _ => vec![self.global(global, lanes[0])?],
                }
            }
            ConstantKind::Expression { opcode, flags, operands, source_type, .. } => {
                let mut args = Vec::new();
                for &operand in &operands {
                    let arg = self.nested_constant(operand, depth + 1)?;
                    args.push(self.machine.sample(&arg)?);
                }
                let operands = operands.into_iter().map(Into::into).collect();
                self.evaluate(&Expression { opcode, flags, ty, operands, source_type }, &args)?
            }
            kind => {
                if kind == ConstantKind::Other {
                    self.doubt(format!("the value of {constant}"));
                }
                lanes
                    .iter()
                    .map(|&ty| self.machine.defined_input(constant.to_string(), ty))
                    .collect()
            }
        };
        if value.len() != lanes.len() {
            return unsupported(constant);
        }
        self.constants.insert(constant, value.clone());
        Ok(value)
    }
}
