//! The folds that a run makes in one function, as handles.

use super::{Function, Instruction, Value};
use crate::passes::Passes;
use crate::{Options, Rule, RunError};

/// One instruction that a run replaces, and why. A [`Fold`](crate::Fold) gives the same as text.
#[derive(Clone, Copy, Debug)]
pub struct InstructionFold<'m> {
    instruction: Instruction<'m>,
    replacement: Value<'m>,
    rule: Rule,
}

impl<'m> InstructionFold<'m> {
    /// The instruction that goes. Earlier folds may have replaced its operands.
    pub fn instruction(self) -> Instruction<'m> {
        self.instruction
    }

    /// The value that takes its place.
    pub fn replacement(self) -> Value<'m> {
        self.replacement
    }

    /// The rule that makes the fold.
    pub fn rule(self) -> Rule {
        self.rule
    }
}

impl<'m> Function<'m> {
    /// The folds that a run with `options` makes here, in order; the function is not changed. A fold
    /// may rest on those before it.
    ///
    /// ```
    /// let module = irfold::Module::parse("define i8 @f(i8 %x) { %y = or i8 %x, 0  ret i8 %y }")?;
    /// let function = module.function("f").unwrap();
    /// let folds = function.folds(&irfold::Options::new())?;
    /// assert_eq!(folds[0].instruction().to_string(), "%y = or i8 %x, 0");
    /// assert_eq!(folds[0].replacement(), function.params()[0]);
    /// # Ok::<(), irfold::RunError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `options` disables a rule that does not exist.
    pub fn folds(self, options: &Options) -> Result<Vec<InstructionFold<'m>>, RunError> {
        let settings = options.settings()?;
        if !options.simplifies(self.name()) {
            return Ok(Vec::new());
        }
        let mut body = self.body.ir.clone();
        let (source, passes) = (self.module.index(), Passes::default());
        let folds = {
            // A new pipeline would learn of the whole module again for each function.
            let state = &mut *self.module.lock();
            let bodies = state.body_of.len();
            let kept = state.pipeline.take().filter(|&(then, _)| then == bodies);
            let mut pipeline = kept.unwrap_or_default().1;
            let folds =
                pipeline.run(&mut body, &mut state.pool, source, passes, &settings).to_vec();
            state.pipeline = Some((bodies, pipeline));
            folds
        };
        let folds = folds.iter().filter_map(|fold| {
            Some(InstructionFold {
                instruction: Instruction { function: self, id: fold.inst },
                replacement: self.value(fold.replacement?),
                rule: Rule(fold.reason),
            })
        });
        Ok(folds.collect())
    }
}
