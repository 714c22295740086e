//! Encodes constants.

use irfold::{Constant, ConstantKind, Global, Int, Linkage};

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

/// The address that `alias` surely has. An alias names this module's definition of its target,
/// but the linker may give either name to another module's, or to a copy.
fn aliasee(alias: Global<'_>) -> Option<Constant<'_>> {
    let is_fixed = |global: Global<'_>| {
        matches!(global.linkage(), Linkage::External | Linkage::Internal | Linkage::Private)
            && !global.is_replaceable()
            && !global.is_unnamed_addr()
    };
    let aliasee = (alias.is_alias() && is_fixed(alias)).then(|| alias.initializer())??;
    let mut base = aliasee;
    for _ in 0..MAX_DEPTH {
        match base.kind() {
            ConstantKind::Global(target) => return is_fixed(target).then_some(aliasee),
            ConstantKind::Expression { operands, .. } => base = *operands.first()?,
            _ => break,
        }
    }
    None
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
            ConstantKind::Global(global) => match aliasee(global) {
                Some(target) => self.nested_constant(target, depth + 1)?,
                None => vec![self.global(global, lanes[0])?],
            },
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
