//! Keeps a variable visible in a debugger after its value is deleted, by computing that value
//! from the instruction's operands in the debug record.

use super::expression::{Expression, Term};
use super::{Simplified, Speller};
use crate::ir::{InstId, IntPredicate, Opcode, Signedness, Type, Value};
use crate::num::Int;
use crate::text::{DebugKind, DebugLocation, DebugRecord, Printer, Span, Text};

/// LLVM's limit on the operands of a salvaged record.
const MAX_OPERANDS: usize = 16;
/// Casts that add nothing to an expression can form a cycle in unreachable code.
const MAX_STEPS: usize = 256;

/// Rewrites each location of `record` that names a deleted value. The new text goes to `out`, and
/// `edit` learns which span of the input each piece replaces.
pub(super) fn record(
    speller: Speller<'_>,
    record: &DebugRecord,
    out: &mut Text,
    edit: &mut impl FnMut(Span, Span),
) {
    let Simplified { index, pool, function, spans, changes } = speller.simplified;
    let is_value = matches!(record.kind, DebugKind::Value | DebugKind::Assign);
    for (location, is_value) in [(&record.location, is_value), (&record.address, false)] {
        let Some(location) = location else { continue };
        let range = location.operands.start as usize..location.operands.end as usize;
        let operands = spans.debug_operands[range].iter().map(|&operand| changes.resolve(operand));
        if !operands.clone().any(|value| deleted(speller.simplified, value).is_some()) {
            continue;
        }
        let mut salvage = Salvage {
            simplified: speller.simplified,
            operands: operands.collect(),
            is_value,
            is_record: index.text[record.span.start as usize] == b'#',
        };
        // Without an edit the deleted value becomes `undef`, as it does in any metadata.
        let Some(mut expression) = salvage.run(location) else { continue };

        let start = out.bytes.len();
        let is_list = location.list || salvage.operands.len() > 1;
        out.push(if is_list { "!DIArgList(" } else { "" });
        for (position, &value) in salvage.operands.iter().enumerate() {
            out.push(if position == 0 { "" } else { ", " });
            Printer::new(pool, out).ty(function.type_of(pool, value));
            out.push(" ");
            speller.value(value, out);
        }
        out.push(if is_list { ")" } else { "" });
        let middle = out.bytes.len();
        if !is_list {
            expression.drop_first_push();
        }
        out.show(expression);
        edit(location.span, Span::new(start, middle));
        edit(location.expression, Span::new(middle, out.bytes.len()));
    }
}

#[inline]
fn deleted(simplified: Simplified<'_>, value: Value) -> Option<InstId> {
    value.as_inst().filter(|&inst| simplified.changes.is_gone(inst))
}

struct Salvage<'a> {
    simplified: Simplified<'a>,
    operands: Vec<Value>,
    /// Whether the location is the variable's value rather than its address.
    is_value: bool,
    /// Whether it is a record, and so for an LLVM that knows DWARF's comparisons.
    is_record: bool,
}

impl Salvage<'_> {
    /// Replaces deleted operands by theirs until none is left.
    fn run(&mut self, location: &DebugLocation) -> Option<Expression> {
        let Simplified { index, function, changes, .. } = self.simplified;
        let mut expression =
            Expression::parse(index.node_text(&index.text[location.expression.range()])?)?;
        for _ in 0..MAX_STEPS {
            let mut operands = self.operands.iter().enumerate();
            let Some((position, inst)) = operands
                .find_map(|(position, &value)| Some((position, deleted(self.simplified, value)?)))
            else {
                if self.is_record {
                    expression.fold_constants();
                }
                return Some(expression);
            };
            let terms = self.terms(inst)?;
            self.operands[position] = changes.resolve(*function.operands(inst).first()?);
            expression.apply(position, &terms)?;
            if self.is_value && !terms.is_empty() {
                expression.make_stack_value();
            }
        }
        None
    }

    /// The program that computes `inst` from its first operand.
    fn terms(&mut self, inst: InstId) -> Option<Vec<Term>> {
        let opcode = self.simplified.function[inst].opcode;
        let operator = match opcode {
            Opcode::GetElementPtr => return self.offsets(inst),
            _ if opcode.is_cast() => return self.conversion(inst),
            Opcode::ICmp(predicate) if self.is_record => comparison(predicate),
            Opcode::Add => "plus",
            Opcode::Sub => "minus",
            Opcode::Mul => "mul",
            Opcode::SDiv => "div",
            Opcode::SRem => "mod",
            Opcode::And => "and",
            Opcode::Or => "or",
            Opcode::Xor => "xor",
            Opcode::Shl => "shl",
            Opcode::LShr => "shr",
            Opcode::AShr => "shra",
            _ => return None,
        };
        if self.simplified.pool.types.is_vector(self.simplified.function[inst].ty) {
            return None;
        }
        let right = self.simplified.function.operands(inst)[1];
        let Some(constant) = self.constant(right) else {
            return Some(vec![self.push(right)?, Term::operator(operator)]);
        };
        let constant = constant.to_i64().filter(|_| constant.width().bits() <= 64)?;
        Some(match opcode {
            Opcode::Add => Term::offset(constant).into_iter().collect(),
            Opcode::Sub => Term::offset(constant.wrapping_neg()).into_iter().collect(),
            Opcode::ICmp(predicate) if predicate.signedness() == Some(Signedness::Signed) => {
                vec![
                    Term::operator(&format!("consts, {}", constant as u64)),
                    Term::operator(operator),
                ]
            }
            _ => vec![Term::WithConstant(operator, constant as u64)],
        })
    }

    fn conversion(&self, inst: InstId) -> Option<Vec<Term>> {
        let Simplified { pool, function, .. } = self.simplified;
        let op = function.op(inst);
        let encoding = match op.opcode {
            Opcode::BitCast => return Some(Vec::new()),
            Opcode::SExt => "signed",
            Opcode::Trunc | Opcode::ZExt | Opcode::PtrToInt | Opcode::IntToPtr => "unsigned",
            _ => return None,
        };
        let from = pool.scalar_width(function.type_of(pool, op.operands[0]))?;
        let to = pool.scalar_width(op.ty)?;
        if from == to {
            return Some(Vec::new());
        }
        let convert = |width| Term::operator(&format!("LLVM_convert, {width}, DW_ATE_{encoding}"));
        (!pool.types.is_vector(op.ty)).then(|| vec![convert(from), convert(to)])
    }

    /// What a GEP adds to its pointer: each variable index times its stride, then a constant.
    fn offsets(&mut self, gep: InstId) -> Option<Vec<Term>> {
        let Simplified { pool, function, .. } = self.simplified;
        let op = function.op(gep);
        let width =
            pool.pointer_layout(op.ty).filter(|_| !pool.types.is_vector(op.ty))?.index_width;
        let (mut ty, mut offset, mut terms) = (op.source?, 0_u64, Vec::new());
        for (depth, &index) in op.operands[1..].iter().enumerate() {
            let constant =
                self.constant(index).map(|int| int.resize(width, Signedness::Signed).low_u64());
            match pool.types.get(ty) {
                _ if depth == 0 => {}
                Type::Array { element, .. } | Type::Vector { element, .. } => ty = element,
                _ => {
                    let layout = pool.layout_of(ty).filter(|layout| !layout.scalable)?;
                    offset = offset.wrapping_add(*layout.offsets.get(constant? as usize)?);
                    ty = pool.types.element(ty, constant?)?;
                    continue;
                }
            }
            let stride = pool.fixed_size(ty)?;
            match constant {
                Some(constant) => offset = offset.wrapping_add(constant.wrapping_mul(stride)),
                None => terms.extend([
                    self.push(index)?,
                    Term::WithConstant("mul", stride),
                    Term::operator("plus"),
                ]),
            }
        }
        terms.extend(Term::offset(Int::from_u64(width, offset).to_i64()?));
        Some(terms)
    }

    fn constant(&self, value: Value) -> Option<Int> {
        self.simplified.pool.as_int(self.simplified.changes.resolve(value).as_const()?).cloned()
    }

    /// Adds an operand to the record. An address can have only one.
    fn push(&mut self, value: Value) -> Option<Term> {
        self.operands.push(self.simplified.changes.resolve(value));
        (self.is_value && self.operands.len() <= MAX_OPERANDS)
            .then_some(Term::Operand(self.operands.len() - 1))
    }
}

/// DWARF takes the signedness from the operands.
fn comparison(predicate: IntPredicate) -> &'static str {
    let name = predicate.name();
    if predicate.is_equality() { name } else { &name[1..] }
}
