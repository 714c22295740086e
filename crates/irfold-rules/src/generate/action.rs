//! The function that checks a case's guard and makes its result.

use std::collections::BTreeSet;

use irfold_ops::IntPredicate;

use super::{Code, spell};
use crate::{
    Binary, Bound, Case, Environment, Expr, ExprKind, Fact, Guard, Kinds, Literal, NodeId, Outcome,
    Rule, Term, TypeVar, Unary,
};

pub(super) struct Action {
    /// The matched values that it takes, besides the root.
    pub(super) parameters: Vec<NodeId>,
    pub(super) body: Code,
    pub(super) asks_analyses: bool,
}

/// The variable that holds a node within an action.
pub(super) fn name(case: &Case, id: NodeId) -> String {
    case[id].name.as_ref().map_or_else(|| format!("node{}", id.0), String::clone)
}

impl Action {
    /// `index` is the rule's place in the catalogue.
    pub(super) fn of(rule: &Rule, index: usize, case: &Case) -> Self {
        let mut writer =
            Writer { case, used: BTreeSet::new(), asked: false, by_lane: BTreeSet::new() };
        let mut conditions = Vec::new();
        conditions.extend((!rule.marks.exact).then(|| (false, "self.mode.refine".into())));
        conditions
            .extend(rule.marks.chooses_undef.then(|| (false, "self.mode.choose_undef".into())));
        for guard in &case.guards {
            writer.asked = false;
            let condition = writer.guard(guard);
            conditions.push((writer.asked, condition));
        }
        conditions.sort_by_key(|&(asks_analyses, _)| asks_analyses);

        let mut body = Code::default();
        let checks = |code: &mut Code| {
            conditions
                .iter()
                .for_each(|(_, condition)| code.line(format!("require({condition})?;")));
        };
        let varying: Vec<_> = writer.by_lane.iter().map(|&id| name(case, id)).collect();
        if varying.is_empty() {
            checks(&mut body);
        } else {
            body.block(
                format!("for lane in 0..self.distinct_lanes(&[{}])", varying.join(", ")),
                checks,
            );
        }
        writer.by_lane.clear();
        let result = writer.outcome();
        for &id in &writer.by_lane {
            body.line(format!(
                "let lane = (self.distinct_lanes(&[{}]) == 1).then_some(0)?;",
                name(case, id)
            ));
        }
        body.line(format!("let result = {result};"));
        body.line(format!("self.because(&RULES[{index}], result)"));
        let asks_analyses = conditions.iter().any(|&(asks, _)| asks);
        Self { parameters: writer.used.into_iter().collect(), body, asks_analyses }
    }
}

struct Writer<'c> {
    case: &'c Case,
    used: BTreeSet<NodeId>,
    /// Whether the code so far consults an analysis.
    asked: bool,
    /// The integer constants that the code so far reads, at the position `lane`.
    by_lane: BTreeSet<NodeId>,
}

impl Writer<'_> {
    fn value(&mut self, id: NodeId) -> String {
        self.used.insert(id);
        name(self.case, id)
    }

    /// A question to an analysis about a value.
    fn ask(&mut self, method: &str, id: NodeId) -> String {
        self.asked = true;
        format!("self.analysis.{method}({})", self.value(id))
    }

    fn type_of(&mut self, id: NodeId) -> String {
        if id == self.case.root() {
            "it.ty".into()
        } else {
            format!("self.type_of({})", self.value(id))
        }
    }

    /// The type of some matched value that has `var`.
    fn witness(&mut self, var: TypeVar) -> String {
        let case = self.case;
        let id = case.ids().rev().find(|&id| case[id].ty == var && !case[id].is_pair());
        self.type_of(id.expect("a type of no fixed width belongs to a matched value"))
    }

    fn width(&mut self, var: TypeVar) -> String {
        match self.case.types[var.0].bits {
            Some(bits) => format!("Width::of({bits})"),
            None => format!("self.fact_width({})?", self.witness(var)),
        }
    }

    fn is_float(&self, expr: &Expr) -> bool {
        self.case.types[expr.ty.0].kinds == Kinds::FLOAT
    }

    fn join(&mut self, guards: &[Guard], operator: &str) -> String {
        format!(
            "({})",
            guards.iter().map(|guard| self.guard(guard)).collect::<Vec<_>>().join(operator)
        )
    }

    fn guard(&mut self, guard: &Guard) -> String {
        match guard {
            Guard::All(guards) => self.join(guards, " && "),
            Guard::Any(guards) => self.join(guards, " || "),
            Guard::Compare(predicate, a, b) => {
                format!("{}.holds(IntPredicate::{predicate:?}, &{})", self.expr(a), self.expr(b))
            }
            Guard::CompareFloats(predicate, a, b) => {
                format!(
                    "FloatPredicate::{predicate:?}.holds({}.compare({}))",
                    self.expr(a),
                    self.expr(b)
                )
            }
            &Guard::Decide(predicate, a, Term::Node(b)) => {
                self.asked = true;
                let on_conditions = self.case.types[self.case[a].ty.0].bits == Some(1);
                let (a, b) = (self.value(a), self.value(b));
                match predicate {
                    IntPredicate::Eq => format!("self.are_known_equal({a}, {b})"),
                    IntPredicate::Ule if on_conditions => {
                        format!("self.is_sufficient_for({a}, {b})")
                    }
                    _ => {
                        format!(
                            "self.analysis.decide(IntPredicate::{predicate:?}, {a}, {b}) == Some(true)"
                        )
                    }
                }
            }
            Guard::Decide(predicate, a, Term::Expr(b)) => {
                format!(
                    "bounds({}, IntPredicate::{:?}, {})",
                    self.expr(b),
                    predicate.swapped(),
                    self.ask("int_facts", *a)
                )
            }
            &Guard::Fact(fact, id) => self.fact(fact, id),
            &Guard::PoisonImplies(a, b) => {
                self.asked = true;
                format!("self.analysis.poison_implies_poison({}, {})", self.value(a), self.value(b))
            }
            &Guard::HasFlags(id, flags) if id == self.case.root() => {
                format!("it.flags.contains({})", spell::flags(flags))
            }
            &Guard::HasFlags(id, flags) => {
                format!("self.flags({}).contains({})", self.value(id), spell::flags(flags))
            }
            Guard::Environment(promise) => {
                let test = match promise {
                    Environment::ZeroOffsetIsInBounds => {
                        return "self.pool().version.zero_offset_is_in_bounds()".into();
                    }
                    Environment::MayDropExceptions => "exceptions != Exceptions::Strict",
                    Environment::IgnoresExceptions => "exceptions == Exceptions::Ignore",
                    Environment::RoundsToNearest => "rounding == Some(Rounding::NearestEven)",
                    Environment::NeverRoundsDown => {
                        "rounding.is_some_and(|mode| mode != Rounding::Downward)"
                    }
                };
                format!("self.environment(it).{test}")
            }
        }
    }

    fn fact(&mut self, fact: Fact, id: NodeId) -> String {
        match fact {
            Fact::PowerOfTwo => self.ask("int_facts", id) + ".is_power_of_two()",
            Fact::PowerOfTwoOrZero => self.ask("int_facts", id) + ".is_power_of_two_or_zero()",
            Fact::NotUndef => self.ask("is_never_undef", id),
            Fact::NotPoison => self.ask("is_never_poison", id),
            Fact::Class(set) => {
                format!(
                    "FloatClass::from_mask({:#x}).contains({}.classes())",
                    set.mask(),
                    self.ask("float_facts", id)
                )
            }
            Fact::SignClear => self.ask("float_facts", id) + ".sign_bit() == Some(false)",
            Fact::SignSet => self.ask("float_facts", id) + ".sign_bit() == Some(true)",
            Fact::Integral => self.ask("float_facts", id) + ".is_integral()",
            Fact::UniqueEncodings => format!("self.has_unique_encodings({})", self.value(id)),
            Fact::IeeeSubnormals => format!("self.has_ieee_subnormals({})", self.value(id)),
            Fact::Constant => self.value(id) + ".is_const()",
            Fact::KeepsHighBits => {
                format!("!self.pool().may_move_beyond_index({})", self.type_of(id))
            }
            Fact::StableAddress => {
                format!("!self.pool().pointer_layout({})?.unstable", self.type_of(id))
            }
            Fact::SelfContained => {
                format!("!self.pool().pointer_layout({})?.external_state", self.type_of(id))
            }
        }
    }

    fn outcome(&mut self) -> String {
        match &self.case.outcome {
            Outcome::Value(Term::Node(id)) => self.value(*id),
            Outcome::Value(Term::Expr(expr)) => match expr.kind {
                ExprKind::Literal(Literal::Undef) => "self.pool_mut().undef(it.ty)".into(),
                ExprKind::Literal(Literal::Poison) => "self.pool_mut().poison(it.ty)".into(),
                ExprKind::Literal(Literal::Int(0)) => "self.pool_mut().zero(it.ty)".into(),
                _ => {
                    let kind = if self.is_float(expr) { "float" } else { "int" };
                    format!(
                        "{{ let number = {}; self.pool_mut().{kind}(it.ty, number) }}",
                        self.expr(expr)
                    )
                }
            },
            Outcome::Quieted(id) => format!("self.quieted({}.as_const()?)", self.value(*id)),
            Outcome::Pair(value, overflow) => {
                format!(
                    "{{ let fields = [{}, {}]; self.pair(it.ty, fields)? }}",
                    self.expr(value),
                    self.expr(overflow)
                )
            }
        }
    }

    /// Code for an `Int` or a `Float`, which a method call can follow.
    fn expr(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Literal(literal) if self.is_float(expr) => {
                format!(
                    "{}.float(self.types().float_format({})?)?",
                    spell::literal(*literal),
                    self.witness(expr.ty)
                )
            }
            ExprKind::Literal(literal) => {
                format!("{}.int({})?", spell::literal(*literal), self.width(expr.ty))
            }
            ExprKind::Constant(id) if self.is_float(expr) => {
                format!("self.float_constant({})?", self.value(*id))
            }
            ExprKind::Constant(id) => {
                self.by_lane.insert(*id);
                format!("self.int_constant({}, lane)?", self.value(*id))
            }
            ExprKind::Width(id) => {
                format!(
                    "Int::from_u64({}, self.lane_bits({})?)",
                    self.width(expr.ty),
                    self.type_of(*id)
                )
            }
            ExprKind::Parts(id) => {
                format!(
                    "Int::from_u64({}, self.types().element_count({})?)",
                    self.width(expr.ty),
                    self.type_of(*id)
                )
            }
            &ExprKind::Bound(bound, id)
                if self.case[id].ty != expr.ty && bound != Bound::Classes =>
            {
                let own = self.expr(&Expr { ty: self.case[id].ty, ..expr.clone() });
                format!("{own}.resize({}, Unsigned)", self.width(expr.ty))
            }
            &ExprKind::Bound(Bound::Classes, id) => {
                format!(
                    "Int::from_u64(Width::of(32), {}.classes().mask().into())",
                    self.ask("float_facts", id)
                )
            }
            &ExprKind::Bound(bound, id) => {
                let facts = self.ask("int_facts", id);
                match bound {
                    Bound::MaybeOne => format!("(!{facts}.bits().zeros())"),
                    Bound::KnownOne => format!("{facts}.bits().ones().clone()"),
                    Bound::UnsignedMin => format!("{facts}.min(Unsigned)"),
                    Bound::UnsignedMax => format!("{facts}.max(Unsigned)"),
                    Bound::SignedMin => format!("{facts}.min(Signed)"),
                    Bound::SignedMax => format!("{facts}.max(Signed)"),
                    _ => format!(
                        "Int::from_u64({}, {facts}.sign_bits().into())",
                        self.width(expr.ty)
                    ),
                }
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand);
                match op {
                    Unary::Not => format!("(!{operand})"),
                    Unary::Neg => format!("(-{operand})"),
                    Unary::LeadingZeros => format!("count({operand}, Int::leading_zeros)"),
                    Unary::TrailingZeros => format!("count({operand}, Int::trailing_zeros)"),
                    Unary::CountOnes => format!("count({operand}, Int::count_ones)"),
                    Unary::ZExt => format!("{operand}.resize({}, Unsigned)", self.width(expr.ty)),
                    Unary::SExt => format!("{operand}.resize({}, Signed)", self.width(expr.ty)),
                    Unary::Quiet => format!("{operand}.quieted()"),
                }
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                match op {
                    Binary::Add => format!("({a} + {b})"),
                    Binary::Sub => format!("({a} - {b})"),
                    Binary::Mul => format!("({a} * {b})"),
                    Binary::And => format!("({a} & {b})"),
                    Binary::Or => format!("({a} | {b})"),
                    Binary::Xor => format!("({a} ^ {b})"),
                    Binary::Shl => format!("shift({a}, {b}, Int::shl)"),
                    Binary::LShr => format!("shift({a}, {b}, Int::lshr)"),
                    Binary::AShr => format!("shift({a}, {b}, Int::ashr)"),
                    Binary::UDiv => format!("quotient({a}, {b})"),
                    Binary::URem => format!("remainder({a}, {b}, Unsigned)"),
                    Binary::SRem => format!("remainder({a}, {b}, Signed)"),
                }
            }
        }
    }
}
