//! The values that bear on one question, as sums of unknowns, with all that constrains them.
//!
//! A fact holds only unless its value is poison. So a value enters the model only if it is known not
//! to be poison: the question is about it, a condition in force tests it, or it would pass poison on
//! to a value that is there already. The arm of a select enters only in the case that it is chosen.

use super::sum::{Sum, Unknown};
use super::system::{Interval, System, beyond, equal, ordered, unequal};
use crate::analysis::context::Context;
use crate::analysis::domain::IntFacts;
use crate::analysis::facts;
use crate::analysis::relations::{self, Side};
use crate::ir::Signedness::{self, Signed, Unsigned};
use crate::ir::{InstId, Value};
use crate::num::{Int, Width};

/// How many values a model has.
const MAX_VALUES: usize = 32;
/// How many operations deep a definition is followed.
const MAX_DEPTH: u32 = 8;
/// How many known low bits make an unknown a multiple of a power of two.
const MAX_SCALE: u32 = 12;

/// A select or a phi, and the operand that it gives in the case at hand.
pub(super) type Choice = (InstId, Value);

/// A value that is read as `reading`, and the number that it then is.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) value: Value,
    pub(super) reading: Signedness,
    pub(super) sum: Sum,
}

/// An unknown that stands for no value. It is made once, and shared by all that need it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Auxiliary {
    /// Rounded down.
    Quotient {
        dividend: Sum,
        divisor: Sum,
    },
    Product(Unknown, Unknown),
    /// Two to the power of a shift's amount.
    Power(Value),
}

pub(super) struct Model<'m, 'a> {
    pub(super) cx: &'m mut Context<'a>,
    pub(super) system: System,
    pub(super) choices: &'m [Choice],
    pub(super) members: Vec<Member>,
    pub(super) auxiliaries: Vec<(Auxiliary, Unknown)>,
    /// How many of the members have had their conditions added.
    constrained: usize,
    /// Whether one counter is being defined by another, which must then not be defined by it.
    pub(super) is_relating_counters: bool,
    depth: u32,
}

pub(super) fn as_number(int: &Int, reading: Signedness) -> Option<i128> {
    match reading {
        Unsigned => int.to_u64().map(i128::from),
        Signed => int.to_i64().map(i128::from),
    }
}

/// The numbers of a type that has at most 64 bits.
pub(super) fn type_interval(width: Width, reading: Signedness) -> Interval {
    let size = 1_i128 << width.bits();
    let least = if reading == Signed { -size / 2 } else { 0 };
    Interval { least, most: least + size - 1 }
}

pub(super) fn interval_of(facts: &IntFacts, reading: Signedness) -> Option<Interval> {
    let [least, most] =
        [facts.min(reading), facts.max(reading)].map(|end| as_number(&end, reading));
    Some(Interval { least: least?, most: most? }).filter(|_| !facts.is_empty())
}

/// The width of `value`, if it is of a type that a model can hold.
#[inline]
pub(super) fn modelled_width(cx: &Context<'_>, value: Value) -> Option<Width> {
    let ty = cx.type_of(value);
    cx.types().int_width(ty).filter(|&width| width <= Width::I64 && !cx.types().is_vector(ty))
}

impl<'m, 'a> Model<'m, 'a> {
    pub(super) fn new(cx: &'m mut Context<'a>, choices: &'m [Choice]) -> Self {
        let (system, members) = (System::default(), Vec::with_capacity(MAX_VALUES / 2));
        Self {
            cx,
            system,
            choices,
            members,
            auxiliaries: Vec::new(),
            constrained: 0,
            is_relating_counters: false,
            depth: 0,
        }
    }

    pub(super) fn has(&self, value: Value) -> bool {
        value.is_const() || self.members.iter().any(|member| member.value == value)
    }

    /// `value`, which must not be poison, as a number.
    pub(super) fn number(&mut self, value: Value, reading: Signedness) -> Option<Sum> {
        let mut other_way = None;
        for member in self.members.iter().filter(|member| member.value == value) {
            if member.reading == reading {
                return Some(member.sum);
            }
            other_way = Some(member.sum);
        }
        let width = modelled_width(self.cx, value)?;
        if value.is_const() {
            return as_number(self.cx.as_int(value)?, reading).map(Sum::from);
        }
        let (member, is_same) = match other_way {
            Some(sum) => (sum, facts::int_facts(self.cx, value).is_non_negative()),
            None => {
                let member = self.admit(value, reading)?;
                if member.reading == reading {
                    return Some(member.sum);
                }
                return self.number(value, reading);
            }
        };
        if is_same {
            return Some(member);
        }
        let sum = self.wrapped(&member, value, width, reading)?;
        self.members.push(Member { value, reading, sum });
        Some(sum)
    }

    /// Adds `value`, read as its definition suggests, or else as `reading`.
    fn admit(&mut self, value: Value, reading: Signedness) -> Option<Member> {
        if self.members.len() >= MAX_VALUES || !self.cx.spend(1) {
            return None;
        }
        self.depth += 1;
        let defined = (self.depth <= MAX_DEPTH).then(|| self.defined(value, reading)).flatten();
        self.depth -= 1;
        let member = match defined {
            Some((sum, reading)) => {
                let known = interval_of(facts::int_facts(self.cx, value), reading)?;
                self.system.require_within(&sum, known);
                Member { value, reading, sum }
            }
            None => Member { value, reading, sum: self.opaque(value, reading)? },
        };
        self.members.push(member);
        if defined.is_none() && self.depth < MAX_DEPTH && self.cx.is_arithmetic(value) {
            self.depth += 1;
            self.bound_by_operands(&member);
            self.depth -= 1;
        }
        Some(member)
    }

    /// A number of which only the facts about `value` are known.
    pub(super) fn opaque(&mut self, value: Value, reading: Signedness) -> Option<Sum> {
        let facts = facts::int_facts(self.cx, value);
        let Interval { least, most } = interval_of(facts, reading)?;
        if least == most {
            return Some(least.into());
        }
        let scale = facts.bits().known().trailing_ones().min(MAX_SCALE);
        let low_bits = i128::from(facts.bits().ones().low_u64()) & ((1 << scale) - 1);
        let interval = Interval { least: least >> scale, most: most >> scale };
        Sum::from(low_bits).plus_times(&Sum::of(self.system.new_unknown(interval)?), 1 << scale)
    }

    /// `value`, which equals `exact` modulo 2<sup>width</sup>.
    pub(super) fn wrapped(
        &mut self,
        exact: &Sum,
        value: Value,
        width: Width,
        reading: Signedness,
    ) -> Option<Sum> {
        let (limits, Interval { least, most }) =
            (type_interval(width, reading), self.system.interval(exact));
        let turns = |end: i128| end.saturating_sub(limits.least) >> width.bits();
        let unwound = |turns: i128| exact.offset(turns.checked_mul(-1 << width.bits())?);
        let (first, last) = (turns(least), turns(most));
        let is_bounded = least != i128::MIN && most != i128::MAX;
        if is_bounded && first == last {
            return unwound(first);
        }
        let sum = self.opaque(value, reading)?;
        if is_bounded && last - first == 1 {
            let turns = if last == 0 { [last, first] } else { [first, last] };
            let cases = [equal(&sum, &unwound(turns[0])?), equal(&sum, &unwound(turns[1])?)];
            self.system.require_any(cases);
        } else {
            let [below, above] = beyond(exact, limits);
            self.system.require_any([equal(&sum, exact), below, above]);
        }
        Some(sum)
    }

    /// Adds what the order prover knows of an operation that has no exact model.
    fn bound_by_operands(&mut self, &Member { value, reading, sum }: &Member) {
        for side in [Side::Upper, Side::Lower] {
            let bounds = relations::defined_bounds(self.cx, value, reading, side);
            for (limit, offset) in bounds.into_iter().flatten() {
                self.bound(&sum, side, limit, reading, offset);
            }
        }
    }

    /// Puts `limit + offset` on one `side` of `sum`.
    fn bound(&mut self, sum: &Sum, side: Side, limit: Value, reading: Signedness, offset: i128) {
        let Some(limit) = self.number(limit, reading) else { return };
        self.system.require(match side {
            Side::Upper => ordered(sum, -offset, &limit),
            Side::Lower => ordered(&limit, offset, sum),
        });
    }

    /// Adds the conditions on each member, and so more members, nearest first.
    pub(super) fn add_conditions(&mut self) {
        while let Some(&Member { value, reading, sum }) = self.members.get(self.constrained) {
            let is_repeated = self.members[..self.constrained].iter().any(|m| m.value == value);
            self.constrained += 1;
            if is_repeated {
                continue;
            }
            for condition in relations::conditions_on(self.cx, value) {
                match condition {
                    relations::Condition::Bound(bound) => {
                        let Some(sum) = self.number(value, bound.signedness) else { continue };
                        let limit = bound.limit;
                        self.bound(&sum, bound.side, limit.value, limit.signedness, limit.offset);
                    }
                    relations::Condition::Unequal(other) => {
                        let Some(other) = self.number(other, reading) else { continue };
                        self.system.require_any(unequal(&sum, &other));
                    }
                    relations::Condition::PartOf(whole) => {
                        if !self.has(whole) && self.number(whole, reading).is_none() {
                            self.add_checked(whole);
                        }
                    }
                }
            }
        }
    }
}
