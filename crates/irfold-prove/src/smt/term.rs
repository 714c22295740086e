//! A graph of uniqued terms. Each is a bit-vector, and one of width 1 is also a truth value.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

/// A binary interchange format, by the widths of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format {
    pub(crate) exponent: u32,
    pub(crate) fraction: u32,
}

/// A function from SMT-LIB's theory of floats, on their bits. Its first argument is a rounding
/// mode, in three bits. A NaN result is some NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatFn {
    /// The function of this name, within one format.
    Named(&'static str, Format),
    Convert(Format, Format),
    FromSigned(Format),
    FromUnsigned(Format),
    ToSigned(Format),
    ToUnsigned(Format),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    /// At most 128 bits wide. Wider constants are concatenations.
    Const(u128),
    Var(u32),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    Eq,
    Ult,
    Slt,
    Ite,
    Concat,
    /// From this bit up.
    Extract(u32),
    SExt,
    Float(FloatFn),
    /// An uninterpreted function.
    Apply(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) op: Op,
    pub(super) width: u32,
    pub(super) args: Vec<u32>,
}

/// An uninterpreted function's name, and the widths of its arguments and of its result.
type Signature = (String, Vec<u32>, u32);

/// Owns terms.
#[derive(Default)]
pub(crate) struct Terms {
    nodes: RefCell<Vec<Rc<Node>>>,
    ids: RefCell<HashMap<Rc<Node>, u32>>,
    functions: RefCell<HashMap<Signature, u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Term<'t> {
    pub(crate) terms: &'t Terms,
    pub(super) id: u32,
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Terms {
    pub(crate) fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub(super) fn intern(&self, op: Op, width: u32, args: &[Term<'_>]) -> Term<'_> {
        let node = Rc::new(Node { op, width, args: args.iter().map(|arg| arg.id).collect() });
        let id = *self.ids.borrow_mut().entry(node).or_insert_with_key(|node| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.clone());
            nodes.len() as u32 - 1
        });
        Term { terms: self, id }
    }

    /// A new variable.
    pub(crate) fn var(&self, width: u32) -> Term<'_> {
        self.intern(Op::Var(self.count() as u32), width, &[])
    }

    /// The uninterpreted function `name` of `args`.
    pub(crate) fn apply<'t>(&'t self, name: &str, args: &[Term<'t>], width: u32) -> Term<'t> {
        let signature = (name.into(), args.iter().map(|arg| arg.width()).collect(), width);
        let mut functions = self.functions.borrow_mut();
        let next = functions.len() as u32;
        self.intern(Op::Apply(*functions.entry(signature).or_insert(next)), width, args)
    }

    /// `roots` and every term under them, operands first.
    pub(crate) fn under<'t>(&'t self, roots: &[Term<'t>]) -> Vec<Term<'t>> {
        let nodes = self.nodes.borrow();
        let mut seen = HashSet::default();
        let mut order = Vec::new();
        let mut stack: Vec<_> = roots.iter().rev().map(|root| (root.id, false)).collect();
        while let Some((id, finished)) = stack.pop() {
            if finished {
                order.push(Term { terms: self, id });
            } else if seen.insert(id) {
                stack.push((id, true));
                stack.extend(nodes[id as usize].args.iter().rev().map(|&arg| (arg, false)));
            }
        }
        order
    }

    /// `roots`, with each variable replaced by what `replace` gives for it.
    pub(crate) fn substitute<'t>(
        &'t self,
        roots: &[Term<'t>],
        mut replace: impl FnMut(Term<'t>) -> Option<Term<'t>>,
    ) -> Vec<Term<'t>> {
        let mut changed: HashMap<u32, Term<'t>> = HashMap::default();
        let now = |changed: &HashMap<u32, Term<'t>>, id| {
            changed.get(&id).copied().unwrap_or(Term { terms: self, id })
        };
        for term in self.under(roots) {
            let node = term.node();
            if term.is_var() {
                changed.extend(replace(term).map(|new| (term.id, new)));
            } else if node.args.iter().any(|arg| changed.contains_key(arg)) {
                let args: Vec<_> = node.args.iter().map(|&arg| now(&changed, arg)).collect();
                changed.insert(term.id, self.make(node.op.clone(), node.width, &args));
            }
        }
        roots.iter().map(|root| now(&changed, root.id)).collect()
    }
}

impl<'t> Term<'t> {
    pub(super) fn node(self) -> Rc<Node> {
        self.terms.nodes.borrow()[self.id as usize].clone()
    }

    pub(super) fn arg(self, index: usize) -> Self {
        Self { id: self.node().args[index], ..self }
    }

    pub(crate) fn width(self) -> u32 {
        self.node().width
    }

    pub(crate) fn is_var(self) -> bool {
        matches!(self.node().op, Op::Var(_))
    }

    /// The number that this is, if it is a constant of at most 128 bits.
    pub(crate) fn value(self) -> Option<u128> {
        if let Op::Const(value) = self.node().op { Some(value) } else { None }
    }

    pub(crate) fn is_true(self) -> bool {
        self.value() == Some(1)
    }

    pub(crate) fn is_false(self) -> bool {
        self.value() == Some(0)
    }

    /// Whether this is `other`, or applies the same uninterpreted function.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self == other || matches!(self.node().op, Op::Apply(_)) && self.node().op == other.node().op
    }

    /// The variables in this term, in the order of their first use.
    pub(crate) fn vars(self) -> Vec<Self> {
        self.terms.under(&[self]).into_iter().filter(|term| term.is_var()).collect()
    }

    pub(crate) fn substitute(self, replace: impl FnMut(Self) -> Option<Self>) -> Self {
        self.terms.substitute(&[self], replace)[0]
    }
}
