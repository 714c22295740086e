//! Takes terms apart, so that two spellings of one condition or address are known without a solver.

use super::term::{Op, Term};

/// How many `and`s and `or`s deep [`Term::truth`] looks.
const MAX_DEPTH: usize = 6;

impl Term<'_> {
    /// This term as a sum of another, if any, and a constant.
    pub(crate) fn base_and_offset(self) -> (Option<Self>, u128) {
        match self.node().op {
            Op::Const(value) => (None, value),
            Op::Add if let Some(offset) = self.arg(1).value() => (Some(self.arg(0)), offset),
            _ => (Some(self), 0),
        }
    }

    /// The two sides, if this compares a term with a constant for equality.
    pub(crate) fn as_equality(self) -> Option<(Self, u128)> {
        (self.node().op == Op::Eq).then(|| Some((self.arg(0), self.arg(1).value()?)))?
    }

    /// This condition without negations and extensions, and whether it is that rather than its opposite.
    pub(crate) fn as_literal(self) -> (Self, bool) {
        let (mut atom, mut is_positive) = (self, true);
        loop {
            let equality = atom.as_equality().map(|(term, number)| (term, term.node(), number));
            (atom, is_positive) = match (&atom.node().op, equality) {
                (Op::Not, _) => (atom.arg(0), !is_positive),
                (Op::Xor, _) if atom.arg(1).is_true() => (atom.arg(0), !is_positive),
                (_, Some((term, node, 0))) if node.op == Op::SExt => {
                    (term.arg(0).is(0), is_positive)
                }
                (_, Some((term, node, number)))
                    if node.op == Op::Concat
                        && term.arg(0).is_false()
                        && number >> term.arg(1).width() == 0 =>
                {
                    (term.arg(1).is(number), is_positive)
                }
                _ => return (atom, is_positive),
            };
        }
    }

    /// The value of this condition, if it follows from what `known` says of its atoms.
    pub(crate) fn truth(self, known: &impl Fn(Self) -> Option<bool>) -> Option<bool> {
        self.truth_within(MAX_DEPTH, known)
    }

    fn truth_within(self, depth: usize, known: &impl Fn(Self) -> Option<bool>) -> Option<bool> {
        let (atom, is_positive) = self.as_literal();
        let holds = known(atom).or_else(|| {
            let decisive = match atom.node().op {
                Op::Const(value) => return Some(value == 1),
                Op::And => false,
                Op::Or => true,
                _ => return None,
            };
            let depth = depth.checked_sub(1)?;
            let sides = [0, 1].map(|index| atom.arg(index).truth_within(depth, known));
            if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
        })?;
        Some(holds == is_positive)
    }
}
