//! Computes terms on numbers, and decides small formulas by trying every input.

use foldhash::HashMap;

use super::Answer;
use super::term::{Op, Term};

/// Up to this many operations, trying every input is quicker than asking the solver.
const MAX_STEPS: usize = 1 << 17;

pub(super) fn mask(width: u32) -> u128 {
    u128::MAX >> 128u32.saturating_sub(width)
}

/// What SMT-LIB defines `op` to give, where the first argument is `from` bits wide.
/// `None` for floats, unknown functions and results past 128 bits.
pub(super) fn apply(op: &Op, width: u32, from: u32, args: &[u128]) -> Option<u128> {
    if width > 128 {
        return None;
    }
    let (a, b) = (*args.first()?, *args.last()?);
    let signed = |value: u128| (value << (128 - from)).cast_signed() >> (128 - from);
    let value = match *op {
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b).unwrap_or(u128::MAX),
        Op::URem => a.checked_rem(b).unwrap_or(a),
        Op::SDiv if b == 0 && signed(a) < 0 => 1,
        Op::SDiv if b == 0 => u128::MAX,
        Op::SDiv => signed(a).wrapping_div(signed(b)).cast_unsigned(),
        Op::SRem if b == 0 => a,
        Op::SRem => signed(a).wrapping_rem(signed(b)).cast_unsigned(),
        Op::Shl | Op::LShr if b >= 128 => 0,
        Op::Shl => a << b,
        Op::LShr => a >> b,
        Op::AShr => (signed(a) >> b.min(127)).cast_unsigned(),
        Op::Eq => (a == b).into(),
        Op::Ult => (a < b).into(),
        Op::Slt => (signed(a) < signed(b)).into(),
        Op::Ite if a == 1 => args[1],
        Op::Ite => b,
        Op::Concat => a << (width - from) | b,
        Op::Extract(low) => a >> low,
        Op::SExt => signed(a).cast_unsigned(),
        Op::Const(_) | Op::Var(_) | Op::Float(_) | Op::Apply(_) => return None,
    };
    Some(value & mask(width))
}

/// Looks through all inputs for one that satisfies `formula`, if they are few enough.
pub(super) fn search<'t>(formula: Term<'t>, wanted: &[Term<'t>]) -> Option<Answer<'t>> {
    if formula.is_false() {
        return Some(Answer::Unsatisfiable);
    }
    let order = formula.terms.under(&[&[formula], wanted].concat());
    let bits: u32 = order.iter().filter(|term| term.is_var()).map(|var| var.width()).sum();
    if order.len() > MAX_STEPS.checked_shr(bits)? || order.iter().any(|term| term.width() > 128) {
        return None;
    }
    let place: HashMap<u32, usize> =
        order.iter().zip(0..).map(|(term, at)| (term.id, at)).collect();
    let nodes: Vec<_> = order.iter().map(|term| term.node()).collect();
    let operands: Vec<Vec<usize>> =
        nodes.iter().map(|node| node.args.iter().map(|arg| place[arg]).collect()).collect();
    let (mut values, mut args) = (vec![0; order.len()], Vec::new());
    for mut input in 0..1u128 << bits {
        for (at, (node, operands)) in nodes.iter().zip(&operands).enumerate() {
            values[at] = match node.op {
                Op::Const(value) => value,
                Op::Var(_) => {
                    let value = input & mask(node.width);
                    input >>= node.width;
                    value
                }
                _ => {
                    args.clear();
                    args.extend(operands.iter().map(|&operand| values[operand]));
                    apply(&node.op, node.width, nodes[*operands.first()?].width, &args)?
                }
            };
        }
        if values[place[&formula.id]] == 1 {
            let found = wanted.iter().map(|term| term.like(values[place[&term.id]]));
            return Some(Answer::Satisfied(found.collect()));
        }
    }
    Some(Answer::Unsatisfiable)
}
