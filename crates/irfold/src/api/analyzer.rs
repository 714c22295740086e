//! Questions about the values of a function.

use std::fmt;

use super::body::Body;
use super::workspace::Workspace;
use super::{Function, Instruction, Misuse, Value};
use crate::analysis::Site;
use crate::analysis::{IntFacts, KnownBits, Range};
use crate::ir::{self, FloatClass, IntPredicate, Local, Opcode, Pool, Typed};
use crate::simplify::{Answers, Oracle};

/// Answers questions about one function, and changes nothing.
///
/// Each question is asked at an instruction, and uses every branch, switch and assume that
/// dominates it. An answer about a value holds unless the value is poison, and in every lane of a
/// vector and for each choice of undef. Questions cost least in the order of the function.
///
/// Analyzers on different threads work in parallel. After an edit, the next question analyses the
/// function again. Nothing is known in a function that the simplifier leaves alone because irfold
/// does not model it, such as one with a pointer whose null is all ones.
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
    analysed: Option<Analysed>,
}

/// What is known of a function as it once was.
struct Analysed {
    workspace: Workspace,
    oracle: Oracle,
    is_understood: bool,
    /// The revision of the function, and the generation of the module.
    at: (u64, u64),
}

impl Analysed {
    fn new(function: Function<'_>, body: &Body, workspace: Workspace, at: (u64, u64)) -> Self {
        let (is_understood, oracle) = workspace.run(function.module, |pool, caches| {
            let is_understood = body.ir.is_understood(pool);
            (is_understood, Oracle::new(caches.folder(function.module, pool, &body.ir), &body.ir))
        });
        Self { workspace, oracle, is_understood, at }
    }
}

/// What a question is put with: the function, and the values that it is about.
struct Question<'a, 'q> {
    answers: &'a mut Answers<'q>,
    function: &'a ir::Function,
    values: &'a [ir::Value],
    /// Whether the answers can be trusted.
    is_understood: bool,
}

/// What is known of an integer or a pointer, which is nothing unless it `is_understood`.
pub(super) fn int_facts(
    answers: &mut Answers<'_>,
    value: ir::Value,
    is_understood: bool,
) -> Result<IntFacts, Misuse> {
    let facts = answers.int_facts(value);
    let facts =
        facts.ok_or(Misuse::Mistyped { operand: 0, expected: "an integer or a pointer" })?;
    Ok(if is_understood { facts } else { IntFacts::from_range(Range::full(facts.width())) })
}

impl Question<'_, '_> {
    fn pool(&mut self) -> &mut Pool {
        self.answers.folder().pool
    }

    fn typed(&mut self) -> Vec<Typed> {
        let (function, values, pool) = (self.function, self.values, self.pool());
        values.iter().map(|&value| Typed { ty: function.type_of(pool, value), value }).collect()
    }
}

/// Each method fails if a handle belongs to another function or is erased, if a value has the wrong
/// type or may not be defined at the instruction, or if the function is not
/// [complete](Function::verify).
impl<'m> Analyzer<'m> {
    /// For questions about `function`. The first analyses it, in time linear in its size.
    pub fn new(function: Function<'m>) -> Self {
        Self { function, analysed: None }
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
        self.ask(&[value.into()], place, true, |question| {
            let facts = question.answers.float_facts(question.values[0]);
            let facts = facts.ok_or(Misuse::Mistyped { operand: 0, expected: "a float" })?;
            Ok(if question.is_understood { facts.classes() } else { FloatClass::ALL })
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
        self.ask(&[a.into(), b.into()], place, true, |mut question| {
            let typed = question.typed();
            question
                .pool()
                .result_type(Opcode::ICmp(predicate), None, &typed)
                .map_err(Misuse::mistyped)?;
            let answer = question.answers.decide(predicate, typed[0].value, typed[1].value);
            Ok(answer.filter(|_| question.is_understood))
        })
    }

    /// A constant or an existing value that can stand for the result of `instruction`.
    pub fn simplify(&mut self, instruction: Instruction<'m>) -> Result<Option<Value<'m>>, Misuse> {
        self.replacement(&[], instruction, |question| {
            Ok(question.answers.instruction(instruction.id))
        })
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
        self.replacement(operands, instruction, |mut question| {
            let (op, typed) = (question.function.op(instruction.id), question.typed());
            question.pool().check_indices(op, &typed).map_err(Misuse::mistyped)?;
            Ok(question.answers.instruction_with(instruction.id, question.values))
        })
    }

    /// Puts a question whose answer is a value that can stand for `instruction`.
    fn replacement(
        &mut self,
        values: &[Value<'m>],
        instruction: Instruction<'m>,
        question: impl Fn(Question<'_, '_>) -> Result<Option<ir::Value>, Misuse>,
    ) -> Result<Option<Value<'m>>, Misuse> {
        let (function, module) = (self.function, self.function.module);
        let trusted = |asked: Question<'_, '_>| {
            let is_understood = asked.is_understood;
            Ok(question(asked)?.filter(|_| is_understood))
        };
        loop {
            let Some(answer) = self.ask(values, instruction, false, trusted)? else {
                return Ok(None);
            };
            let (body, analysed) =
                (function.peek(), self.analysed.as_mut().expect("it has answered"));
            let answer = match analysed.workspace.export(module, answer) {
                // Only in unreachable code can an instruction simplify to itself, and there it is poison.
                Some(own) if own == instruction.id.into() => {
                    module.lock().pool.poison(body.ir[instruction.id].ty).into()
                }
                Some(answer) => answer,
                None => {
                    *analysed = Analysed::new(function, &body, Workspace::Module, analysed.at);
                    continue;
                }
            };
            return Ok(Some(function.value(&body.ir, &module.read().pool, answer)));
        }
    }

    fn int_facts(&mut self, value: Value<'m>, place: Instruction<'m>) -> Result<IntFacts, Misuse> {
        self.ask(&[value], place, true, |question| {
            int_facts(question.answers, question.values[0], question.is_understood)
        })
    }

    /// Puts `question` about `values` at `place`, whose own result may be among them if `inclusive`.
    fn ask<T>(
        &mut self,
        values: &[Value<'m>],
        place: Instruction<'m>,
        inclusive: bool,
        question: impl FnOnce(Question<'_, '_>) -> Result<T, Misuse>,
    ) -> Result<T, Misuse> {
        let (function, module) = (self.function, self.function.module);
        if place.function != function || !values.iter().all(|&value| function.has(value)) {
            return Err(Misuse::Foreign);
        }
        let body = function.read_complete()?;
        let mut locals = values.iter().filter_map(|value| value.raw.as_inst()).chain([place.id]);
        if locals.any(|inst| body.ir[inst].is_erased) {
            return Err(Misuse::Erased);
        }
        let is_defined = |value: &Value<'m>| {
            inclusive && value.raw == place.id.into()
                || value.raw.is_const()
                || Site::Before(place.id).has(&body.ir, body.flow(), value.raw)
        };
        if !values.iter().all(is_defined) {
            let block = Local::Block(body.ir[place.id].block);
            let name = body.name(&*module.format, &module.read().pool, block, false);
            return Err(Misuse::NotDominated(name.unwrap_or_default()));
        }

        let now = (body.ir.revision(), module.read().generation);
        self.analysed.take_if(|analysed| analysed.at != now);
        let analysed = self.analysed.get_or_insert_with(|| {
            Analysed::new(function, &body, Workspace::for_body(module, &body), now)
        });
        let imported = values.iter().map(|value| analysed.workspace.import(module, value.raw));
        let values = imported.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            *analysed = Analysed::new(function, &body, Workspace::Module, now);
            values.iter().map(|value| value.raw).collect()
        });
        let Analysed { workspace, oracle, is_understood, .. } = analysed;
        workspace.run(module, |pool, caches| {
            let is_understood = *is_understood
                && values.iter().all(|&value| body.ir.understands_value(pool, value));
            let answers =
                &mut oracle.before(caches.folder(module, pool, &body.ir), &body.ir, place.id);
            question(Question { answers, function: &body.ir, values: &values, is_understood })
        })
    }
}

impl fmt::Debug for Analyzer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer").field("function", &self.function).finish_non_exhaustive()
    }
}
