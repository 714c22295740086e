//! Computes terms on numbers, and decides small formulas by trying every input.

use std::rc::Rc;

use foldhash::HashMap;

use super::Answer;
use super::term::{Node, Op, Term};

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

/// Terms, laid out to be computed on many inputs.
pub(crate) struct Program<'t> {
    /// Each term with the places of its operands, which come before it.
    steps: Vec<(Term<'t>, Rc<Node>, Vec<usize>)>,
    places: HashMap<Term<'t>, usize>,
    values: Vec<u128>,
}

impl<'t> Program<'t> {
    /// `None` if a term under `roots` is a float's operation, an unknown function or past 128 bits.
    pub(crate) fn new(roots: &[Term<'t>]) -> Option<Self> {
        Self::of(roots.first()?.terms.under(roots))
    }

    fn of(order: Vec<Term<'t>>) -> Option<Self> {
        let places: HashMap<_, _> = order.iter().copied().zip(0..).collect();
        let step = |&term: &Term<'t>| {
            let node = term.node();
            let operands = (0..node.args.len()).map(|index| places[&term.arg(index)]).collect();
            let can_run = node.width <= 128 && !matches!(node.op, Op::Float(_) | Op::Apply(_));
            can_run.then_some((term, node, operands))
        };
        let steps = order.iter().map(step).collect::<Option<_>>()?;
        Some(Self { steps, values: vec![0; order.len()], places })
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = Term<'t>> {
        self.steps.iter().map(|step| step.0)
    }

    /// Computes every term, with the low bits of what `input` gives for each variable.
    pub(crate) fn run(&mut self, mut input: impl FnMut(Term<'t>) -> u128) {
        for (at, (term, node, operands)) in self.steps.iter().enumerate() {
            self.values[at] = match node.op {
                Op::Const(value) => value,
                Op::Var(_) => input(*term) & mask(node.width),
                _ => {
                    let mut args = [0; 3];
                    for (arg, &operand) in args.iter_mut().zip(operands) {
                        *arg = self.values[operand];
                    }
                    let from = self.steps[operands[0]].1.width;
                    apply(&node.op, node.width, from, &args[..operands.len()])
                        .expect("a program has only operations that can be run")
                }
            };
        }
    }

    /// What the last run gave for `term`.
    pub(crate) fn value(&self, term: Term<'t>) -> u128 {
        self.values[self.places[&term]]
    }
}

/// Looks through all inputs for one that satisfies `formula`, if they are few enough.
pub(super) fn search<'t>(formula: Term<'t>, wanted: &[Term<'t>]) -> Option<Answer<'t>> {
    if formula.is_false() {
        return Some(Answer::Unsatisfiable);
    }
    let order = formula.terms.under(&[&[formula], wanted].concat());
    let bits: u32 = order.iter().filter(|term| term.is_var()).map(|var| var.width()).sum();
    if order.len() > MAX_STEPS.checked_shr(bits)? {
        return None;
    }
    let mut program = Program::of(order)?;
    for mut input in 0..1u128 << bits {
        program.run(|var| {
            let rest = input >> var.width();
            std::mem::replace(&mut input, rest)
        });
        if program.value(formula) == 1 {
            let found = wanted.iter().map(|&term| term.like(program.value(term)));
            return Some(Answer::Satisfied(found.collect()));
        }
    }
    Some(Answer::Unsatisfiable)
}
