//! The folds that a run makes in one function, as handles.

use super::workspace::Workspace;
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
    /// The folds that `instsimplify` alone makes here with `options`, in order; the function is not
    /// changed. A fold may rest on those before it.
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
    /// `options` disables a rule that does not exist, or the function is not [complete](Self::verify).
    pub fn folds(self, options: &Options) -> Result<Vec<InstructionFold<'m>>, RunError> {
        let (module, settings, body) = (self.module, options.settings()?, self.read_complete()?);
        if !options.simplifies(self.name()) {
            return Ok(Vec::new());
        }
        let folds_in = |workspace: Workspace| {
            let changes = workspace.run(module, |pool, caches| {
                let (mut trial, passes) = (body.ir.clone(), Passes::default());
                caches
                    .pipeline
                    .run(&mut trial, pool, module.source(), passes, &settings)
                    .changes
                    .to_vec()
            });
            let folds = changes.iter().filter_map(|change| Some((change, change.replacement?)));
            let folds = folds.map(|(change, replacement)| {
                let replacement = workspace.export(module, replacement)?;
                Some(InstructionFold {
                    instruction: self.instruction(change.inst),
                    replacement: self.value(&body.ir, &module.read().pool, replacement),
                    rule: Rule(change.reason),
                })
            });
            folds.collect::<Option<Vec<_>>>()
        };
        let folds =
            folds_in(Workspace::for_body(module, &body)).or_else(|| folds_in(Workspace::Module));
        Ok(folds.expect("in the module's own pool nothing has to cross"))
    }
}
