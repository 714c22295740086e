//! Questions about the values of a function.

use std::fmt;

use super::{Function, Instruction, Misuse, Value};
use crate::analysis::{IntFacts, KnownBits, Range};
use crate::ir::{self, FloatClass, InstId, IntPredicate, Opcode, Typed};
use crate::simplify::{Answers, Oracle};

/// Answers questions about one function, and changes nothing.
///
/// Each question is asked at an instruction, and uses every branch, switch and assume that
/// dominates it. An answer about a value holds unless the value is poison, and in every lane of a
/// vector and for each choice of undef. Questions cost least in the order of the function.
///
/// ```
/// use irfold::{Analyzer, Module};
///
/// let module = Module::parse(
///     "define i8 @f(i8 %x) {
///        %small = icmp ult i8 %x, 10
///        br i1 %small, label %then, label %else
///      then:
///        %twice = shl i8 %x, 1
///        %low = and i8 %twice, 31
///        ret i8 %low
///      else:
///        ret i8 0
///      }",
/// )?;
/// let function = module.function("f").unwrap();
/// let [_, _, twice, low, ..] = function.instructions().collect::<Vec<_>>()[..] else { panic!() };
///
/// let mut analyzer = Analyzer::new(function);
/// assert_eq!(analyzer.known_bits(twice, low)?.to_string(), "000????0");
/// assert_eq!(analyzer.range(twice, low)?.bounds().unwrap().1.to_u64(), Some(18));
/// assert_eq!(analyzer.simplify(low)?, Some(twice.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Analyzer<'m> {
    function: Function<'m>,
    oracle: Oracle,
}

/// Each method fails if a handle belongs to another function, or if a value has the wrong type or
/// may not be defined at the instruction.
impl<'m> Analyzer<'m> {
    /// Analyses `function`, in time linear in its size.
    pub fn new(function: Function<'m>) -> Self {
        let Function { module, body, .. } = function;
        let mut state = module.lock();
        let caller = state.pool.global(body.ir.global()).attrs;
        Self { function, oracle: Oracle::new(state.folder(module, caller), &body.ir) }
    }

    /// The bits of an integer, or of a pointer's address, that are known at `place`.
    pub fn known_bits(
        &mut self,
        value: impl Into<Value<'m>>,
        place: Instruction<'m>,
    ) -> Result<KnownBits, Misuse> {
        self.int_facts(value.into(), place).map(|facts| facts.bits().clone())
    }

    /// A range that holds an integer, or a pointer's address, at `place`.
    pub fn range(
        &mut self,
        value: impl Into<Value<'m>>,
        place: Instruction<'m>,
    ) -> Result<Range, Misuse> {
        self.int_facts(value.into(), place).map(|facts| facts.range().clone())
    }

    /// The classes that a float may be in at `place`.
    pub fn float_classes(
        &mut self,
        value: impl Into<Value<'m>>,
        place: Instruction<'m>,
    ) -> Result<FloatClass, Misuse> {
        let value = value.into();
        self.ask(&[value], place, true, |query| {
            let facts = query.float_facts(value.raw);
            Misuse::unless(facts.is_some(), 0, "a float")?;
            Ok(facts.map_or(FloatClass::NONE, |facts| facts.classes()))
        })
    }

    /// The value of `a predicate b` at `place`, if it is known.
    pub fn compare(
        &mut self,
        predicate: IntPredicate,
        a: impl Into<Value<'m>>,
        b: impl Into<Value<'m>>,
        place: Instruction<'m>,
    ) -> Result<Option<bool>, Misuse> {
        let (a, b) = (a.into(), b.into());
        self.ask(&[a, b], place, true, |query| {
            query
                .folder()
                .pool
                .result_type(Opcode::ICmp(predicate), None, &typed(&[a, b]))
                .map_err(Misuse::mistyped)?;
            Ok(query.decide(predicate, a.raw, b.raw))
        })
    }

    /// A constant or an existing value that can stand for the result of `instruction`.
    pub fn simplify(&mut self, instruction: Instruction<'m>) -> Result<Option<Value<'m>>, Misuse> {
        let answer =
            self.ask(&[], instruction, false, |query| Ok(query.instruction(instruction.id)))?;
        Ok(answer.map(|raw| self.replacement(instruction, raw)))
    }

    /// As [`Self::simplify`], were the instruction's [`operands`](Instruction::operands) these
    /// others of the same types. A phi, and an instruction with no result, give `None`.
    ///
    /// ```
    /// let module = irfold::Module::parse(
    ///     "define i8 @f(i8 %x, i8 %y) {
    ///        %product = mul i8 %x, %y
    ///        ret i8 %product
    ///      }",
    /// )?;
    /// let function = module.function("f").unwrap();
    /// let (x, product) = (function.params()[0], function.instructions().next().unwrap());
    ///
    /// let mut analyzer = irfold::Analyzer::new(function);
    /// assert_eq!(analyzer.simplify(product)?, None);
    /// assert_eq!(analyzer.simplify_with(product, &[x, x.ty().int(1)?.into()])?, Some(x));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn simplify_with(
        &mut self,
        instruction: Instruction<'m>,
        operands: &[Value<'m>],
    ) -> Result<Option<Value<'m>>, Misuse> {
        let own = instruction.operands();
        let mismatch = (0..own.len().max(operands.len()))
            .find(|&at| own.get(at).map(|v| v.ty) != operands.get(at).map(|v| v.ty));
        Misuse::unless(
            mismatch.is_none(),
            mismatch.unwrap_or(0),
            "of the type of the operand that it replaces",
        )?;
        if instruction.opcode() == Opcode::Phi {
            return Ok(None);
        }
        let answer = self.ask(operands, instruction, false, |query| {
            let op = instruction.function.body.ir.op(instruction.id);
            query.folder().pool.check_indices(op, &typed(operands)).map_err(Misuse::mistyped)?;
            Ok(query.instruction_with(
                instruction.id,
                &operands.iter().map(|operand| operand.raw).collect::<Vec<_>>(),
            ))
        })?;
        Ok(answer.map(|raw| self.replacement(instruction, raw)))
    }

    /// Only in unreachable code can an instruction simplify to itself, and there it is poison.
    fn replacement(&self, instruction: Instruction<'m>, raw: ir::Value) -> Value<'m> {
        let poison = || {
            self.function.module.lock().pool.poison(self.function.body.ir[instruction.id].ty).into()
        };
        self.function.value(if raw == instruction.id.into() { poison() } else { raw })
    }

    fn int_facts(&mut self, value: Value<'m>, place: Instruction<'m>) -> Result<IntFacts, Misuse> {
        self.ask(&[value], place, true, |query| {
            let facts = query.int_facts(value.raw);
            Misuse::unless(facts.is_some(), 0, "an integer or a pointer")?;
            Ok(facts.expect("it was just checked"))
        })
    }

    /// Puts `question` about `values` at `place`, whose own result may be among them if `inclusive`.
    fn ask<T>(
        &mut self,
        values: &[Value<'m>],
        place: Instruction<'m>,
        inclusive: bool,
        question: impl FnOnce(&mut Answers<'_>) -> Result<T, Misuse>,
    ) -> Result<T, Misuse> {
        let is_own = |value: &Value<'m>| {
            std::ptr::eq(value.module, self.function.module)
                && value.body.is_none_or(|body| body == self.function.position)
        };
        if place.function != self.function || !values.iter().all(is_own) {
            return Err(Misuse::Foreign);
        }
        let (Function { module, body, .. }, block) = (self.function, place.block());
        let mut state = module.lock();
        let caller = state.pool.global(body.ir.global()).attrs;
        let mut query = self.oracle.before(state.folder(module, caller), &body.ir, place.id);
        let earlier = |inst: InstId| {
            body.ir[inst].block == block.id
                && (body.ir.position(inst) < body.ir.position(place.id)
                    || inclusive && inst == place.id)
        };
        let defined = |value: &Value<'m>| {
            query.is_available_in(value.raw, block.id) || value.raw.as_inst().is_some_and(earlier)
        };
        if query.flow().is_reachable(block.id) && !values.iter().all(defined) {
            return Err(Misuse::NotDominated(block.name().to_owned()));
        }
        question(&mut query)
    }
}

fn typed(values: &[Value<'_>]) -> Vec<Typed> {
    values.iter().map(Value::typed).collect()
}

impl fmt::Debug for Analyzer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer").field("function", &self.function).finish_non_exhaustive()
    }
}
