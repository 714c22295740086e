//! The vocabulary of guards and results.

use irfold_ops::{Flags, FloatClass, FloatPredicate, IntPredicate};

use crate::lower::{Lowering, literal};
use crate::syntax::Tree;
use crate::{
    Binary, Bound, Environment, Expr, ExprKind, Fact, Guard, Literal, NodeId, NodeKind, Outcome,
    Term, Type, TypeVar, Unary,
};

fn comparison(symbol: &str) -> Option<IntPredicate> {
    use IntPredicate::*;
    Some(match symbol {
        "==" => Eq,
        "!=" => Ne,
        "<u" => Ult,
        "<=u" => Ule,
        ">u" => Ugt,
        ">=u" => Uge,
        "<s" => Slt,
        "<=s" => Sle,
        ">s" => Sgt,
        ">=s" => Sge,
        _ => return None,
    })
}

/// A fact, and the types that it applies to.
fn fact(word: &str) -> Option<(Fact, Type)> {
    Some(match word {
        "power_of_two" => (Fact::PowerOfTwo, Type::INT),
        "power_of_two_or_zero" => (Fact::PowerOfTwoOrZero, Type::INT),
        "not_undef" => (Fact::NotUndef, Type::ANY),
        "not_poison" => (Fact::NotPoison, Type::ANY),
        "constant" => (Fact::Constant, Type::ANY),
        "sign_clear" => (Fact::SignClear, Type::FLOAT),
        "sign_set" => (Fact::SignSet, Type::FLOAT),
        "integral" => (Fact::Integral, Type::FLOAT),
        "unique_encodings" => (Fact::UniqueEncodings, Type::FLOAT),
        "ieee_subnormals" => (Fact::IeeeSubnormals, Type::FLOAT),
        "keeps_high_bits" => (Fact::KeepsHighBits, Type::POINTER),
        "stable_address" => (Fact::StableAddress, Type::POINTER),
        "self_contained" => (Fact::SelfContained, Type::POINTER),
        _ => return None,
    })
}

fn environment(word: &str) -> Option<Environment> {
    Some(match word {
        "ignores_exceptions" => Environment::IgnoresExceptions,
        "rounds_to_nearest" => Environment::RoundsToNearest,
        "never_rounds_down" => Environment::NeverRoundsDown,
        "may_drop_exceptions" => Environment::MayDropExceptions,
        "zero_offset_is_in_bounds" => Environment::ZeroOffsetIsInBounds,
        _ => return None,
    })
}

fn bound(word: &str) -> Option<Bound> {
    Some(match word {
        "maybe_one" => Bound::MaybeOne,
        "known_one" => Bound::KnownOne,
        "unsigned_min" => Bound::UnsignedMin,
        "unsigned_max" => Bound::UnsignedMax,
        "signed_min" => Bound::SignedMin,
        "signed_max" => Bound::SignedMax,
        "sign_bits" => Bound::SignBits,
        "classes" => Bound::Classes,
        _ => return None,
    })
}

fn unary(word: &str) -> Option<Unary> {
    Some(match word {
        "~" => Unary::Not,
        "-" => Unary::Neg,
        "ctlz" => Unary::LeadingZeros,
        "cttz" => Unary::TrailingZeros,
        "ctpop" => Unary::CountOnes,
        "zext" | "trunc" => Unary::ZExt,
        "sext" => Unary::SExt,
        "quiet" => Unary::Quiet,
        _ => return None,
    })
}

fn binary(word: &str) -> Option<Binary> {
    Some(match word {
        "+" => Binary::Add,
        "-" => Binary::Sub,
        "*" => Binary::Mul,
        "&" => Binary::And,
        "|" => Binary::Or,
        "^" => Binary::Xor,
        "<<" => Binary::Shl,
        ">>u" => Binary::LShr,
        ">>s" => Binary::AShr,
        "udiv" => Binary::UDiv,
        "urem" => Binary::URem,
        "srem" => Binary::SRem,
        _ => return None,
    })
}

/// Reads `tree` as one of the keywords that `read` knows.
fn keyword<T>(tree: &Tree, what: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
    tree.as_word().and_then(read).ok_or_else(|| format!("`{}` is not {what}", tree.head))
}

fn classes(tree: &Tree) -> Result<FloatClass, String> {
    match tree.parts() {
        ("|", [a, b]) => Ok(classes(a)? | classes(b)?),
        ("~", [inner]) => Ok(classes(inner)?.complement()),
        ("finite", []) => Ok(FloatClass::FINITE),
        ("negative", []) => Ok(FloatClass::NEGATIVE),
        ("positive", []) => Ok(FloatClass::POSITIVE),
        _ => keyword(tree, "a float class", FloatClass::from_keyword),
    }
}

impl Lowering {
    pub(crate) fn conjuncts(&mut self, tree: &Tree) -> Result<Vec<Guard>, String> {
        self.chain(tree, "and")
    }

    /// The guards that `operator` joins.
    fn chain(&mut self, tree: &Tree, operator: &str) -> Result<Vec<Guard>, String> {
        match tree.parts() {
            (head, [a, b]) if head == operator => {
                Ok([self.chain(a, head)?, self.chain(b, head)?].concat())
            }
            _ => Ok(vec![self.guard(tree)?]),
        }
    }

    fn guard(&mut self, tree: &Tree) -> Result<Guard, String> {
        Ok(match tree.parts() {
            ("and", [_, _]) => Guard::All(self.chain(tree, "and")?),
            ("or", [_, _]) => Guard::Any(self.chain(tree, "or")?),
            (symbol, [a, b]) if let Some(predicate) = comparison(symbol) => {
                self.compare(predicate, a, b)?
            }
            ("icmp", [predicate, a, b]) => {
                self.compare(keyword(predicate, "a predicate", IntPredicate::from_keyword)?, a, b)?
            }
            ("fcmp", [predicate, a, b]) => {
                let predicate = keyword(predicate, "a predicate", FloatPredicate::from_keyword)?;
                let ty = self.types.fresh(Type::FLOAT);
                Guard::CompareFloats(predicate, self.expr(a, ty)?, self.expr(b, ty)?)
            }
            ("is", [value, set]) => {
                Guard::Fact(Fact::Class(classes(set)?), self.value(value, Type::FLOAT)?)
            }
            ("never", [value, set]) => Guard::Fact(
                Fact::Class(classes(set)?.complement()),
                self.value(value, Type::FLOAT)?,
            ),
            ("poison_implies", [a, b]) => {
                Guard::PoisonImplies(self.value(a, Type::ANY)?, self.value(b, Type::ANY)?)
            }
            ("has", [operation, flag]) => {
                let flag = keyword(flag, "a flag", Flags::from_keyword)?;
                let allows = |id: &NodeId| {
                    self.nodes[id.0]
                        .opcode()
                        .is_some_and(|opcode| opcode.allowed_flags().contains(flag))
                };
                let id = self.named(operation).filter(allows);
                Guard::HasFlags(
                    id.ok_or_else(|| format!("`{}` cannot have `{flag}`", operation.head))?,
                    flag,
                )
            }
            (word, [value]) if let Some((fact, ty)) = fact(word) => {
                Guard::Fact(fact, self.value(value, ty)?)
            }
            _ => Guard::Environment(keyword(tree, "a guard", environment)?),
        })
    }

    fn compare(&mut self, predicate: IntPredicate, a: &Tree, b: &Tree) -> Result<Guard, String> {
        let is_variable = |tree| self.named(tree).is_some_and(|id| !self.is_constant(id));
        if is_variable(a) {
            let left = self.value(a, Type::INT_OR_POINTER)?;
            Ok(Guard::Decide(predicate, left, self.term(b, self.nodes[left.0].ty)?))
        } else if is_variable(b) {
            self.compare(predicate.swapped(), b, a)
        } else {
            let ty = self.types.fresh(Type::INT);
            Ok(Guard::Compare(predicate, self.expr(a, ty)?, self.expr(b, ty)?))
        }
    }

    fn is_constant(&self, id: NodeId) -> bool {
        matches!(self.nodes[id.0].kind, NodeKind::Constant(_))
    }

    /// A matched value. The root is none: a query may have made it up.
    fn value(&mut self, tree: &Tree, ty: Type) -> Result<NodeId, String> {
        let id = self.named(tree).filter(|&id| id != self.root() && !self.nodes[id.0].is_pair());
        let id = id.ok_or_else(|| format!("`{}` does not name an operand", tree.head))?;
        self.types.narrow(self.nodes[id.0].ty, ty)?;
        Ok(id)
    }

    fn term(&mut self, tree: &Tree, ty: TypeVar) -> Result<Term, String> {
        if self.named(tree).is_none() {
            return Ok(Term::Expr(self.expr(tree, ty)?));
        }
        let id = self.value(tree, Type::ANY)?;
        self.types.unify(ty, self.nodes[id.0].ty)?;
        Ok(Term::Node(id))
    }

    pub(crate) fn outcome(&mut self, tree: &Tree) -> Result<Outcome, String> {
        let root = &self.nodes[self.root().0];
        let ty = root.ty;
        match (tree.parts(), literal(tree), root.is_pair()) {
            (_, Some((literal @ (Literal::Undef | Literal::Poison), _)), _) => {
                Ok(Outcome::Value(Term::Expr(Expr { kind: ExprKind::Literal(literal), ty })))
            }
            (("{", [value, overflow]), _, true) => {
                let bool = self.types.fresh(Type::BOOL);
                Ok(Outcome::Pair(self.expr(value, ty)?, self.expr(overflow, bool)?))
            }
            (_, _, true) => {
                Err("the result of a `with.overflow` call is `{value, overflow}`".into())
            }
            (("quiet", [value]), _, false)
                if self.named(value).is_some_and(|id| !self.is_constant(id)) =>
            {
                let id = self.value(value, Type::FLOAT)?;
                self.types.unify(ty, self.nodes[id.0].ty)?;
                Ok(Outcome::Quieted(id))
            }
            (_, _, false) => Ok(Outcome::Value(self.term(tree, ty)?)),
        }
    }

    fn expr(&mut self, tree: &Tree, ty: TypeVar) -> Result<Expr, String> {
        let (kind, needed) = match tree.parts() {
            ("undef" | "poison", []) => return Err(format!("`{}` is not a number", tree.head)),
            _ if let Some((literal, needed)) = literal(tree) => {
                (ExprKind::Literal(literal), needed)
            }
            (word, []) => {
                let id = self.named(tree).filter(|&id| self.is_constant(id));
                let id = id.ok_or_else(|| format!("`{word}` is not a constant of the pattern"))?;
                self.types.unify(ty, self.nodes[id.0].ty)?;
                (ExprKind::Constant(id), Type::NUMBER)
            }
            ("width", [value]) => {
                let id = self.named(value).filter(|id| !self.nodes[id.0].is_pair());
                (
                    ExprKind::Width(id.ok_or_else(|| format!("`{}` has no width", value.head))?),
                    Type::INT,
                )
            }
            ("parts", [whole]) => (ExprKind::Parts(self.value(whole, Type::ANY)?), Type::INT),
            (word, [value]) if let Some(bound) = bound(word) => {
                let is_pointer = |id: &NodeId| self.types.get(self.nodes[id.0].ty) == Type::POINTER;
                if bound == Bound::Classes {
                    (ExprKind::Bound(bound, self.value(value, Type::FLOAT)?), Type::int(32))
                } else if self.named(value).as_ref().is_some_and(is_pointer) {
                    (ExprKind::Bound(bound, self.value(value, Type::POINTER)?), Type::INT)
                } else {
                    let id = self.value(value, Type::INT)?;
                    self.types.unify(ty, self.nodes[id.0].ty)?;
                    (ExprKind::Bound(bound, id), Type::INT)
                }
            }
            (word, [operand]) if let Some(op) = unary(word) => {
                let resizes = matches!(op, Unary::ZExt | Unary::SExt);
                let from = if resizes { self.types.fresh(Type::INT) } else { ty };
                let needed = if op == Unary::Quiet { Type::FLOAT } else { Type::INT };
                (ExprKind::Unary(op, Box::new(self.expr(operand, from)?)), needed)
            }
            (word, [a, b]) if let Some(op) = binary(word) => (
                ExprKind::Binary(op, Box::new(self.expr(a, ty)?), Box::new(self.expr(b, ty)?)),
                Type::INT,
            ),
            (word, arguments) => {
                return Err(format!("no `{word}` takes {} arguments", arguments.len()));
            }
        };
        self.types.narrow(ty, needed)?;
        Ok(Expr { kind, ty })
    }
}

impl Guard {
    pub(crate) fn for_each_type(&mut self, visit: &mut impl FnMut(&mut TypeVar)) {
        match self {
            Self::All(guards) | Self::Any(guards) => {
                guards.iter_mut().for_each(|guard| guard.for_each_type(visit))
            }
            Self::Compare(_, a, b) | Self::CompareFloats(_, a, b) => {
                a.for_each_type(visit);
                b.for_each_type(visit);
            }
            Self::Decide(_, _, Term::Expr(expr)) => expr.for_each_type(visit),
            _ => {}
        }
    }
}

impl Outcome {
    pub(crate) fn for_each_type(&mut self, visit: &mut impl FnMut(&mut TypeVar)) {
        match self {
            Self::Value(Term::Node(_)) | Self::Quieted(_) => {}
            Self::Value(Term::Expr(expr)) => expr.for_each_type(visit),
            Self::Pair(a, b) => {
                a.for_each_type(visit);
                b.for_each_type(visit);
            }
        }
    }
}

impl Expr {
    fn for_each_type(&mut self, visit: &mut impl FnMut(&mut TypeVar)) {
        visit(&mut self.ty);
        match &mut self.kind {
            ExprKind::Unary(_, operand) => operand.for_each_type(visit),
            ExprKind::Binary(_, a, b) => {
                a.for_each_type(visit);
                b.for_each_type(visit);
            }
            _ => {}
        }
    }
}
