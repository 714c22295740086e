//! The state of an encoding: inputs, nondeterministic choices and undefined behaviour.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::{Encoded, Lane, Scalar, Unsupported, Value};
use crate::smt::{Term, Terms};

/// Each use of undef copies the terms that depend on it, which can take exponential space.
const MAX_TERMS: usize = 150_000;

/// The code being replaced, or the code that must refine it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Source,
    Target,
}

/// Whether inputs may be undef.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undef {
    Never,
    Possible,
}

/// A variable that a run sets as it likes. Refinement must hold for all the target's choices and
/// for some of the source's.
#[derive(Clone, Copy)]
pub(super) struct Choice<'t> {
    pub(super) side: Side,
    /// Where it arose. Choices of one origin on the two sides probably correspond.
    pub(super) origin: u64,
    /// Whether each use chooses afresh, as with undef.
    per_use: bool,
    /// The input among whose values it chooses. With none, it chooses among all values.
    pub(super) input: Option<Term<'t>>,
    /// The value that would best bring a result to [`Machine::wish`]. It only guides the search.
    pub(super) hint: Option<Term<'t>>,
}

/// The model is inexact in `term` when `condition` holds.
pub(super) struct Doubt<'t> {
    pub(super) term: Option<Term<'t>>,
    pub(super) condition: Term<'t>,
    pub(super) reason: String,
}

pub(crate) struct Machine<'t> {
    pub(crate) terms: &'t Terms,
    pub(crate) side: Side,
    /// The undefined behaviour since [`Self::take_ub`].
    pub(crate) ub: Term<'t>,
    /// Whether control gets to the code that is being encoded. If not, its doubts do not count.
    pub(crate) reached: Term<'t>,
    /// What is true of every run, such as that globals do not overlap.
    pub(crate) axioms: Term<'t>,
    /// Whether the source fixes a value that its target could leave undef.
    pub(crate) freezes: bool,
    /// The major number of the release of LLVM that gives both sides their meaning. A rule has none.
    pub(crate) release: Option<u32>,
    /// Whether both sides make the same choice at one site, undef apart. The source then has no say in it.
    pub(crate) shares_choices: bool,
    undef: Undef,
    site: u64,
    shared: HashMap<String, Term<'t>>,
    frozen: HashMap<String, Value<'t>>,
    pub(super) choices: HashMap<Term<'t>, Choice<'t>>,
    pub(super) wishes: Vec<Term<'t>>,
    pub(super) doubts: Vec<Doubt<'t>>,
    /// The inputs that a counterexample lists.
    pub(super) shown: Vec<(String, Value<'t>)>,
}

impl<'t> Machine<'t> {
    pub(crate) fn new(terms: &'t Terms, undef: Undef) -> Self {
        Self {
            terms,
            side: Side::Source,
            ub: terms.bool(false),
            reached: terms.bool(true),
            axioms: terms.bool(true),
            freezes: false,
            release: None,
            shares_choices: false,
            undef,
            site: 0,
            shared: HashMap::default(),
            frozen: HashMap::default(),
            choices: HashMap::default(),
            wishes: Vec::new(),
            doubts: Vec::new(),
            shown: Vec::new(),
        }
    }

    /// Says where the next choices arise. Unless choices are shared, this only guides the search for a proof.
    pub(crate) fn at(&mut self, site: impl Hash) {
        self.site = FixedState::default().hash_one(site);
    }

    fn next_origin(&mut self) -> u64 {
        self.site = self.site.wrapping_add(1);
        self.site
    }

    pub(crate) fn take_ub(&mut self) -> Term<'t> {
        std::mem::replace(&mut self.ub, self.terms.bool(false))
    }

    /// The variable that both sides know as `key`. Keys are compared by their spelling, not by a
    /// hash: two inputs taken for one would hide counterexamples.
    pub(crate) fn shared(&mut self, key: impl Debug, width: u32) -> Term<'t> {
        *self.shared.entry(format!("{key:?} {width}")).or_insert_with(|| self.terms.var(width))
    }

    fn new_choice(&mut self, width: u32, choice: Choice<'t>) -> Term<'t> {
        let var = self.terms.var(width);
        self.choices.insert(var, choice);
        var
    }

    /// A choice that is made once.
    pub(crate) fn choose(&mut self, width: u32) -> Term<'t> {
        let origin = self.next_origin();
        if self.shares_choices {
            let choice = self.shared(("choice", origin), width);
            let reason = "the choice of a NaN, a zero's sign or a frozen value";
            self.doubt(Some(choice), self.terms.bool(true), reason.into());
            return choice;
        }
        self.new_choice(
            width,
            Choice { side: self.side, origin, per_use: false, input: None, hint: None },
        )
    }

    /// A choice of one bit, that is made once, with a [`Choice::hint`].
    pub(super) fn choose_towards(&mut self, hint: Term<'t>) -> Term<'t> {
        let var = self.choose(1);
        self.choices.entry(var).and_modify(|choice| choice.hint = Some(hint));
        var
    }

    /// In a hint, this stands for the target's result.
    pub(super) fn wish(&mut self, width: u32) -> Term<'t> {
        let wish = self.shared("wish", width);
        if !self.wishes.contains(&wish) {
            self.wishes.push(wish);
        }
        wish
    }

    /// The choices of `side` in `term`, in the order of their first use.
    pub(super) fn choices_in(&self, term: Term<'t>, side: Side) -> Vec<Term<'t>> {
        let is_choice =
            |var: &Term<'t>| self.choices.get(var).is_some_and(|choice| choice.side == side);
        if self.choices.is_empty() {
            Vec::new()
        } else {
            term.vars().into_iter().filter(is_choice).collect()
        }
    }

    pub(crate) fn has_choices(&self) -> bool {
        !self.choices.is_empty()
    }

    pub(crate) fn source_chooses(&self, term: Term<'t>) -> bool {
        !self.choices_in(term, Side::Source).is_empty()
    }

    pub(crate) fn undef(&mut self, ty: Scalar) -> Lane<'t> {
        let choice = Choice { side: self.side, origin: 0, per_use: true, input: None, hint: None };
        Lane::new(ty, self.new_choice(ty.model_width(), choice))
    }

    pub(crate) fn poison(&self, ty: Scalar) -> Lane<'t> {
        Lane { ty, bits: self.terms.int(ty.model_width(), 0), poison: self.terms.bool(true) }
    }

    /// An input that is neither undef nor poison.
    pub(crate) fn defined_input(&mut self, key: impl Debug, ty: Scalar) -> Lane<'t> {
        Lane::new(ty, self.shared(key, ty.model_width()))
    }

    /// An input that may be poison, or any set of values from which each use picks one.
    pub(crate) fn input(&mut self, key: impl Debug, ty: Scalar) -> Lane<'t> {
        let mut bits = self.shared(&key, ty.model_width());
        if self.undef == Undef::Possible {
            let choice =
                Choice { side: self.side, origin: 0, per_use: true, input: Some(bits), hint: None };
            bits = self.new_choice(bits.width(), choice);
        }
        Lane { ty, bits, poison: self.shared((key, "poison"), 1) }
    }

    /// Lists `value` in counterexamples that depend on it.
    pub(crate) fn show(&mut self, name: String, value: &[Lane<'t>]) {
        if self.side == Side::Source && self.shown.iter().all(|shown| shown.1 != value) {
            self.shown.push((name, value.to_vec()));
        }
    }

    /// Distrusts counterexamples that involve `term` (or any, with none) and meet `condition`.
    pub(crate) fn doubt(&mut self, term: Option<Term<'t>>, condition: Term<'t>, reason: String) {
        self.doubts.push(Doubt { term, condition: condition & self.reached, reason });
    }

    /// An unknown function of `args`, which is only known to be the same on both sides.
    pub(crate) fn unknown(&mut self, name: &str, args: &[Term<'t>], width: u32) -> Term<'t> {
        let term = self.terms.apply(name, args, width);
        self.doubt(Some(term), self.terms.bool(true), format!("the value of {name}"));
        term
    }

    fn copy(&mut self, value: &[Lane<'t>], per_use: bool) -> Encoded<Value<'t>> {
        if self.terms.count() > MAX_TERMS {
            return Err(Unsupported("the formula is too large".into()));
        }
        if self.choices.is_empty() {
            return Ok(value.to_vec());
        }
        let parts: Vec<_> = value.iter().flat_map(|lane| [lane.bits, lane.poison]).collect();
        let parts = self.terms.substitute(&parts, |var| {
            let old = *self.choices.get(&var).filter(|choice| choice.per_use)?;
            let origin = if old.origin == 0 { self.next_origin() } else { old.origin };
            Some(self.new_choice(var.width(), Choice { side: self.side, origin, per_use, ..old }))
        });
        let lanes = value.iter().zip(parts.chunks(2));
        Ok(lanes
            .map(|(lane, parts)| Lane { ty: lane.ty, bits: parts[0], poison: parts[1] })
            .collect())
    }

    /// What one use of `value` sees: undef in it is chosen afresh.
    pub(crate) fn sample(&mut self, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        self.copy(value, true)
    }

    /// As [`Self::sample`], but all uses of the result see the same.
    pub(crate) fn pin(&mut self, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        self.copy(value, false)
    }

    /// Whether two uses of `value` agree, where it is not poison.
    pub(crate) fn is_steady(&mut self, value: &[Lane<'t>]) -> Encoded<Term<'t>> {
        let (first, second) = (self.pin(value)?, self.pin(value)?);
        let agree = |(a, b): (&Lane<'t>, &Lane<'t>)| a.poison | a.bits.equals(b.bits);
        Ok(self.terms.all(first.iter().zip(&second).map(agree)))
    }

    /// `value`, where undef or poison is undefined behaviour.
    pub(crate) fn well_defined(&mut self, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        let (mut first, second) = (self.pin(value)?, self.pin(value)?);
        for (lane, again) in first.iter_mut().zip(second) {
            self.ub |= lane.poison | !lane.bits.equals(again.bits);
            lane.poison = self.terms.bool(false);
        }
        Ok(first)
    }

    pub(crate) fn freeze(&mut self, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        self.freezes |= self.side == Side::Source;
        let mut value = self.pin(value)?;
        for lane in &mut value {
            let any = self.choose(lane.bits.width());
            *lane = Lane::new(lane.ty, lane.poison.pick(any, lane.bits));
        }
        Ok(value)
    }

    /// A `freeze` that has already run, so that both sides see the target's choice.
    pub(crate) fn frozen(&mut self, key: impl Debug, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        let key = format!("{key:?}");
        if !self.frozen.contains_key(&key) {
            let side = std::mem::replace(&mut self.side, Side::Target);
            let frozen = self.freeze(value)?;
            self.side = side;
            self.frozen.insert(key.clone(), frozen);
        }
        Ok(self.frozen[&key].clone())
    }

    /// What the users of a result can see of it. If the source freezes, two uses show whether the
    /// target is as steady.
    pub(crate) fn observe(&mut self, value: &[Lane<'t>]) -> Encoded<Value<'t>> {
        let mut seen = self.sample(value)?;
        if self.freezes {
            seen.extend(self.sample(value)?);
        }
        Ok(seen)
    }
}
