//! The way in for those who ask about one place at a time and change nothing, such as the API.
//!
//! An [`Oracle`] keeps what is known of a function between questions, and moves the walk to
//! wherever the next one is asked. It holds no borrow, so make a new one when the function has been
//! edited.

use super::Query;
use crate::analysis::{FloatFacts, Flow, IntFacts, UndefUses, Walk};
use crate::fold::Folder;
use crate::ir::{ConstId, Function, InstId, IntPredicate, Op, Value};
use crate::shortcuts::Shortcuts;

/// What is known of one function. Each answer holds for every choice of undef.
#[derive(Debug)]
pub(crate) struct Oracle {
    walk: Walk,
    /// The instruction that the walk stands before.
    place: Option<InstId>,
}

/// The questions that can be asked at one place.
pub(crate) struct Answers<'a>(Query<'a>);

impl Oracle {
    /// Analyses a complete function, in time linear in its size. Ask with [`Self::before`].
    pub(crate) fn new(folder: Folder<'_>, function: &Function) -> Self {
        let mut walk = Walk::default();
        walk.begin(function, Flow::new(function), Shortcuts::Taken);
        walk.rewind(function, UndefUses::MayDiffer);
        let (mut walker, mut analysis) = walk.resume(folder, function);
        walker.survey(&mut analysis);
        Self { walk, place: None }
    }

    /// Knows no control flow, so the function may yet get more. Ask with [`Self::anywhere`].
    pub(crate) fn without_flow(function: &Function) -> Self {
        let mut walk = Walk::default();
        walk.rewind(function, UndefUses::MayDiffer);
        Self { walk, place: None }
    }

    /// Asks just before `place`, with every branch and assume that dominates it. That costs least
    /// in the order of the function.
    pub(crate) fn before<'a>(
        &'a mut self,
        folder: Folder<'a>,
        function: &'a Function,
        place: InstId,
    ) -> Answers<'a> {
        let (mut walker, mut analysis) = self.walk.resume(folder, function);
        walker.seek(&mut analysis, self.place.replace(place), place);
        Answers(Query::new(analysis, &[]))
    }

    /// Asks what holds whatever control flow, and whatever other uses, the function may yet get.
    pub(crate) fn anywhere<'a>(
        &'a mut self,
        folder: Folder<'a>,
        function: &'a Function,
    ) -> Answers<'a> {
        self.walk.grow(function);
        Answers(Query::new(self.walk.resume(folder, function).1, &[]))
    }
}

impl<'a> Answers<'a> {
    /// The constant folder, and through it the pool.
    pub(crate) fn folder(&mut self) -> &mut Folder<'a> {
        &mut self.0.folder
    }

    /// What is known of `value` unless it is poison, if it is an integer or a pointer.
    pub(crate) fn int_facts(&mut self, value: Value) -> Option<IntFacts> {
        self.0.fact_width(self.0.type_of(value))?;
        Some(self.0.analysis.int_facts(value).clone())
    }

    /// What is known of `value` unless it is poison, if it is a float.
    pub(crate) fn float_facts(&mut self, value: Value) -> Option<FloatFacts> {
        self.0.types().float_format(self.0.type_of(value))?;
        Some(self.0.analysis.float_facts(value))
    }

    /// The value of `a predicate b`, on integers or pointers of one type, unless one is poison.
    pub(crate) fn decide(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        self.0.analysis.decide(predicate, a, b)
    }

    /// A simpler value for `inst`, which is the place of the question. In unreachable code that
    /// may be `inst` itself.
    pub(crate) fn instruction(&mut self, inst: InstId) -> Option<Value> {
        self.0.instruction(inst)
    }

    /// As [`Self::instruction`], were its operands these others. It is not a phi.
    pub(crate) fn instruction_with(&mut self, inst: InstId, operands: &[Value]) -> Option<Value> {
        self.0.instruction_with(inst, operands)
    }

    /// A simpler value for an operation that is not in the function, and that depends on its
    /// operands alone.
    pub(crate) fn operation(&mut self, op: Op<'_>) -> Option<Value> {
        self.0.operation(op, None)
    }

    /// Whether `constant` can be written at any number of uses.
    pub(crate) fn is_cheap_to_write(&mut self, constant: ConstId) -> bool {
        self.0.folder.is_cheap_to_write(constant)
    }
}
