//! The `!DIExpression` of a debug record: a DWARF stack program.

use std::fmt;

/// LLVM gives up on a variable rather than describe it with more elements than this.
const MAX_ELEMENTS: usize = 128;

/// An operator and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    /// Pushes this operand of the record.
    Operand(usize),
    /// Applies a `DW_OP_` to the top of the stack and a number.
    WithConstant(&'static str, u64),
    /// Says that the result is the variable's value, not its place.
    StackValue,
    /// Any other, as spelled.
    Other(String),
}

impl Term {
    pub(super) fn operator(name: &str) -> Self {
        Self::Other(format!("DW_OP_{name}"))
    }

    pub(super) fn offset(offset: i64) -> Option<Self> {
        let operator = if offset > 0 { "plus" } else { "minus" };
        (offset != 0).then_some(Self::WithConstant(operator, offset.unsigned_abs()))
    }

    fn parse(words: &[&str]) -> Option<Self> {
        Some(match *words {
            ["DW_OP_LLVM_arg", position] => Self::Operand(position.parse().ok()?),
            ["DW_OP_plus_uconst", offset] => Self::WithConstant("plus", offset.parse().ok()?),
            ["DW_OP_stack_value"] => Self::StackValue,
            // Nothing may come before it.
            ["DW_OP_LLVM_entry_value", ..] => return None,
            [name, ..] if name.starts_with("DW_OP_") => Self::Other(words.join(", ")),
            _ => return None,
        })
    }

    fn elements(&self) -> usize {
        match self {
            Self::StackValue => 1,
            Self::Operand(_) | Self::WithConstant("plus", _) => 2,
            Self::WithConstant(..) => 3,
            Self::Other(text) => text.split(',').count(),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operand(position) => write!(f, "DW_OP_LLVM_arg, {position}"),
            Self::WithConstant("plus", offset) => write!(f, "DW_OP_plus_uconst, {offset}"),
            Self::WithConstant(name, number) => write!(f, "DW_OP_constu, {number}, DW_OP_{name}"),
            Self::StackValue => f.write_str("DW_OP_stack_value"),
            Self::Other(text) => f.write_str(text),
        }
    }
}

/// A program that pushes each operand where it needs it, as those of a `!DIArgList` do.
#[derive(Debug)]
pub(super) struct Expression(Vec<Term>);

impl Expression {
    /// `None` for a spelling that LLVM does not write, such as one with comments or raw opcodes.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let inner = str::from_utf8(text).ok()?.strip_prefix("!DIExpression")?.trim();
        let inner =
            inner.strip_prefix('(')?.strip_suffix(')').filter(|text| !text.contains([';', '/']))?;
        let words: Vec<_> =
            inner.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let terms = words.chunk_by(|_, next| !next.starts_with("DW_OP_")).map(Term::parse);
        let mut terms: Vec<_> = terms.collect::<Option<_>>()?;
        if !terms.iter().any(|term| matches!(term, Term::Operand(_))) {
            terms.insert(0, Term::Operand(0));
        }
        Some(Self(terms))
    }

    /// Applies `terms` to an operand wherever it is pushed. `None` if that grows too long.
    pub(super) fn apply(&mut self, operand: usize, terms: &[Term]) -> Option<()> {
        let mut applied = Vec::with_capacity(self.0.len() + terms.len());
        for term in self.0.drain(..) {
            let pushes = term == Term::Operand(operand);
            applied.push(term);
            applied.extend_from_slice(if pushes { terms } else { &[] });
        }
        self.0 = applied;
        (self.0.iter().map(Term::elements).sum::<usize>() <= MAX_ELEMENTS).then_some(())
    }

    pub(super) fn make_stack_value(&mut self) {
        if !self.0.contains(&Term::StackValue) {
            let is_fragment = |term: &Term| matches!(term, Term::Other(text) if text.starts_with("DW_OP_LLVM_fragment"));
            let end = self.0.iter().position(is_fragment).unwrap_or(self.0.len());
            self.0.insert(end, Term::StackValue);
        }
    }

    /// Drops arithmetic that does nothing, and joins runs of additions or multiplications.
    pub(super) fn fold_constants(&mut self) {
        self.0.retain(|term| {
            !matches!(
                term,
                Term::WithConstant("plus" | "minus" | "shl" | "shr", 0)
                    | Term::WithConstant("mul" | "div", 1)
            )
        });
        self.0.dedup_by(|next, previous| {
            let (Term::WithConstant(first, a), Term::WithConstant(second, b)) = (previous, next)
            else {
                return false;
            };
            let joined = match (*first, *second) {
                ("plus", "plus") => a.checked_add(*b),
                ("mul", "mul") => a.checked_mul(*b),
                _ => None,
            };
            joined.map(|joined| *a = joined).is_some()
        });
    }

    /// Rewrites the program for a record with one operand, which is on the stack from the start.
    pub(super) fn drop_first_push(&mut self) {
        if self.0.first() == Some(&Term::Operand(0)) && !self.0[1..].contains(&Term::Operand(0)) {
            self.0.remove(0);
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("!DIExpression(")?;
        for (position, term) in self.0.iter().enumerate() {
            write!(f, "{}{term}", if position == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}
