//! Rules, expanded and typed.
//!
//! Everything here describes one lane. A rule applies to vectors lane by lane, and its guard must
//! hold in every lane. The exception is a rule that takes a *whole*, a vector or an aggregate, apart
//! or puts one together: see [`Case::is_whole`].

use std::ops::Index;

use irfold_ops::{Flags, FloatClass, FloatPredicate, IntPredicate, Intrinsic, Opcode, bit_set};

/// One named declaration.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    /// The comment above it.
    pub doc: String,
    /// What follows its name and marks, and then the loops that it uses, on one line.
    pub text: String,
    pub file: String,
    pub line: usize,
    pub marks: Marks,
    /// The mechanism whose name turns this rule off too.
    pub mechanism: Option<String>,
    /// One for each turn of its loops and each choice among its alternatives.
    pub cases: Vec<Case>,
}

/// What a rule claims beyond refinement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The result equals the root, poison and undefined behaviour included, whenever no input is
    /// undef and no matched constant has a poison lane.
    pub exact: bool,
    /// The rule picks a value for an `undef` in its pattern. Without this mark it must hold when
    /// each `undef` is any one fixed value.
    pub chooses_undef: bool,
    /// The rule is an identity of the real numbers, which `reassoc` allows, and not a refinement.
    pub algebraic: bool,
}

/// A pattern with no loops or alternatives left, its guard and its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Operands come before their users, and the root is last. A name that is used twice is one
    /// node with two users.
    pub nodes: Vec<Node>,
    /// All must hold.
    pub guards: Vec<Guard>,
    pub outcome: Outcome,
    pub types: Vec<Type>,
    /// What the types must satisfy beyond what any valid IR of this shape does.
    pub type_tests: Vec<TypeTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeVar(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: Option<String>,
    pub kind: NodeKind,
    /// For a `with.overflow` call, the type of its first field. For a whole, that of its parts.
    pub ty: TypeVar,
    /// An intrinsic's `immarg`: a scalar constant, never undef or poison.
    pub immediate: bool,
    /// It stands for all the indices of the root, a `getelementptr`, which may have none.
    pub repeated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// Any value, undef and poison included.
    Any,
    /// Any number. The lanes of an integer may differ, unless the result is computed from it.
    Constant(PoisonLanes),
    Literal(Literal, PoisonLanes),
    /// Flags that are neither `required` nor `forbidden` may be there or not. A constrained
    /// intrinsic's metadata operands are left out: see [`Environment`].
    Op {
        opcode: Opcode,
        required: Flags,
        forbidden: Flags,
        operands: Vec<NodeId>,
    },
}

/// Whether some lanes of a matched vector constant, though not all, may be poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoisonLanes {
    Allowed,
    Forbidden,
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    /// Sign-extended or truncated to the type. Zero is also the null pointer.
    Int(i64),
    SignedMin,
    SignedMax,
    /// Exact in every format. A NaN is the positive quiet one with no payload.
    Float(f64),
    /// The finite float of greatest magnitude.
    Largest {
        negative: bool,
    },
    Undef,
    Poison,
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Largest { negative: a }, Self::Largest { negative: b }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

bit_set! {
    /// Sorts of scalar type.
    pub struct Kinds(u8) {
        /// Integers.
        INT = 1;
        /// Floats.
        FLOAT = 1 << 1;
        /// Pointers.
        POINTER = 1 << 2;
        /// No constraint; aggregates match too.
        ANY = 0b111;
    }
}

/// The types that a variable ranges over. [`Case::typings`] lists the valid combinations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kinds: Kinds,
    /// The width, if it is fixed.
    pub bits: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeTest {
    Same(NodeId, NodeId),
    Kinds(NodeId, Kinds),
    /// An integer of this width.
    Bits(NodeId, u32),
    /// The integer is as wide as the pointer's address. Old releases let a `ptrmask` have any mask.
    AddressWide {
        integer: NodeId,
        pointer: NodeId,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    All(Vec<Guard>),
    Any(Vec<Guard>),
    /// Compares two computed integers.
    Compare(IntPredicate, Expr, Expr),
    /// Compares two computed floats.
    CompareFloats(FloatPredicate, Expr, Expr),
    /// The predicate holds for each choice of undef, unless an operand is poison.
    Decide(IntPredicate, NodeId, Term),
    Fact(Fact, NodeId),
    /// If the first is poison, so is the second.
    PoisonImplies(NodeId, NodeId),
    /// The operation has all these flags.
    HasFlags(NodeId, Flags),
    Environment(Environment),
}

/// What an analysis can show of one value: for each choice of undef, and, but for `NotPoison`,
/// unless the value is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    PowerOfTwo,
    PowerOfTwoOrZero,
    NotUndef,
    NotPoison,
    /// Its class is one of these.
    Class(FloatClass),
    /// A float's sign bit is clear, even if it is a NaN.
    SignClear,
    /// A float's sign bit is set, even if it is a NaN.
    SignSet,
    /// A float is an integer, an infinity or a NaN.
    Integral,
    /// The function neither flushes subnormals of this type nor reads them as zero.
    IeeeSubnormals,
    /// No number of this type but zero can be encoded in two ways.
    UniqueEncodings,
    /// It is spelled as a constant. This says nothing of its value.
    Constant,
    /// `ptrmask` leaves the bits of a pointer of this type that lie above its address.
    KeepsHighBits,
    /// A pointer of this type gives the same integer each time that it is cast.
    StableAddress,
    /// A pointer of this type has no state beside its bits, such as a capability's tag.
    SelfContained,
}

/// What the root's float environment, or the module's release of LLVM, guarantees. Those of the
/// float environment all hold unless the root is a constrained intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    IgnoresExceptions,
    RoundsToNearest,
    NeverRoundsDown,
    /// An exception that the root would raise may be lost.
    MayDropExceptions,
    /// An `inbounds` GEP that does not move its base is never poison for that.
    ZeroOffsetIsInBounds,
}

/// A matched value, or a constant to compute.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Node(NodeId),
    Expr(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Value(Term),
    /// The two fields of a `with.overflow` call's result.
    Pair(Expr, Expr),
    /// A float that is spelled as a constant, with each lane that is a NaN made quiet.
    Quieted(NodeId),
}

/// A scalar that the matcher computes.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeVar,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// Undef and poison occur only as a whole result.
    Literal(Literal),
    /// The number in the lanes of a [`NodeKind::Constant`] that are not poison.
    Constant(NodeId),
    /// The bits in one lane of the node's type, truncated to the expression's type.
    Width(NodeId),
    /// The number of lanes or members in a whole.
    Parts(NodeId),
    /// For a pointer it bounds the address, and is then zero-extended or truncated to the
    /// expression's type.
    Bound(Bound, NodeId),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

/// A number from an analysis. All that is known of it is the relation below, which holds for each
/// choice of undef unless the value `x` is poison. Within a case, equal bounds are one number `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// `x & ~b == 0`
    MaybeOne,
    /// `~x & b == 0`
    KnownOne,
    /// `b <=u x`
    UnsignedMin,
    /// `x <=u b`
    UnsignedMax,
    /// `b <=s x`
    SignedMin,
    /// `x <=s b`
    SignedMax,
    /// `1 <=u b <=u` the number of leading bits of `x` that equal its sign. It has `x`'s type.
    SignBits,
    /// An `i32` mask as in `llvm.is.fpclass`, which includes the class of `x`.
    Classes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Neg,
    /// The counts have their operand's type. Those of zero are its width.
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    /// Zero-extends or truncates to the expression's type.
    ZExt,
    /// Sign-extends or truncates to the expression's type.
    SExt,
    /// Sets a NaN's quiet bit, and leaves any other float.
    Quiet,
}

/// These are total, with the meanings that SMT-LIB gives `bvadd`, `bvshl`, `bvurem` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    UDiv,
    URem,
    SRem,
}

impl Index<NodeId> for Case {
    type Output = Node;
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Node {
    pub fn opcode(&self) -> Option<Opcode> {
        if let NodeKind::Op { opcode, .. } = self.kind { Some(opcode) } else { None }
    }

    pub fn operands(&self) -> &[NodeId] {
        if let NodeKind::Op { operands, .. } = &self.kind { operands } else { &[] }
    }

    /// Whether this gives its first operand with one part replaced.
    pub fn is_insert(&self) -> bool {
        matches!(self.opcode(), Some(Opcode::InsertElement | Opcode::InsertValue))
    }

    /// Whether this is a `with.overflow` call.
    pub fn is_pair(&self) -> bool {
        let is_pair = |intrinsic: Intrinsic| intrinsic.signature().starts_with('O');
        matches!(self.opcode(), Some(Opcode::Intrinsic(intrinsic)) if is_pair(intrinsic))
    }
}

impl Case {
    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len() - 1)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// The vector or aggregate that the node extracts from or inserts into.
    pub fn whole_of(&self, node: &Node) -> Option<NodeId> {
        let extracts = matches!(node.opcode(), Some(Opcode::ExtractElement | Opcode::ExtractValue));
        let first = node.operands().first().copied();
        first.filter(|&first| (extracts || node.is_insert()) && !self[first].is_pair())
    }

    /// Whether the node is a vector or an aggregate of which the pattern names parts.
    pub fn is_whole(&self, id: NodeId) -> bool {
        self[id].is_insert() || self.nodes.iter().any(|user| self.whole_of(user) == Some(id))
    }

    /// Whether the case is about wholes. If so it has no other operations, and the rest of its
    /// nodes are scalars.
    pub fn has_wholes(&self) -> bool {
        self.ids().any(|id| self.is_whole(id))
    }

    /// Whether the node is a scalar even where the case is applied to vectors.
    pub fn stays_scalar(&self, id: NodeId) -> bool {
        let counts = |user: &Node| {
            user.opcode() == Some(Opcode::Intrinsic(Intrinsic::PowI)) && user.operands()[1] == id
        };
        self[id].immediate
            || self.nodes.iter().any(counts)
            || self.has_wholes() && !self.is_whole(id)
    }

    /// The case in each order of its commutative operands, as written first. Ids do not change.
    pub fn forms(&self) -> Vec<Case> {
        self.commute(self.ids())
    }

    /// The forms that differ in the order of the operands of `nodes`.
    pub(crate) fn commute(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<Case> {
        let mut forms = vec![self.clone()];
        for id in nodes {
            let Some(commuted) = self[id].opcode().and_then(Opcode::commuted) else { continue };
            for index in 0..forms.len() {
                let mut form = forms[index].clone();
                if let NodeKind::Op { opcode, operands, .. } = &mut form.nodes[id.0].kind {
                    *opcode = commuted;
                    operands.swap(0, 1);
                }
                if form != forms[index] {
                    forms.push(form);
                }
            }
        }
        forms
    }
}
