//! Folds one instruction or constant expression, by making up a module around it.

use std::collections::BTreeSet;
use std::{fmt, io};

use super::{Fold, Options, RunError};
use crate::fold::{FoldCache, Folder, Kinds};
use crate::ir::{FunctionAttrs, GlobalId, Pool, TypeId};
use crate::text::{BodyReader, Error, Index, Needs, Printer, is_name_byte};

const FUNCTION: &str = "@\"the function\"";
const RESULT: &str = "%\"the result\"";

/// What an instruction or constant expression folds to. It displays as a type and a value.
#[derive(Clone, Debug)]
pub struct Evaluation {
    text: String,
    refines_poison: bool,
}

impl Evaluation {
    /// Whether the instruction is known to be poison, though it folds to a number. As in LLVM,
    /// constant folding ignores flags such as `nsw`, since any value may stand in for poison.
    pub fn refines_poison(&self) -> bool {
        self.refines_poison
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Options {
    /// What one instruction or constant expression folds to. `None` if it is an
    /// instruction that does not fold. Each `%name` in it stands for any value, and each `@name`
    /// for an external symbol.
    ///
    /// ```
    /// let options = irfold::Options::new();
    /// assert!(options.eval("add nsw i8 127, 1")?.unwrap().refines_poison());
    /// assert_eq!(options.eval("select i1 true, i8 %a, i8 %b")?.unwrap().to_string(), "i8 %a");
    /// assert!(options.eval("add i8 %a, %b")?.is_none());
    /// # Ok::<(), irfold::RunError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `text` is neither. An error's location counts `text` as one line.
    pub fn eval(&self, text: &str) -> Result<Option<Evaluation>, RunError> {
        let line = text.replace(['\r', '\n'], " ");
        // Blanked, not cut, so that columns stay.
        let name =
            line.find('=').filter(|_| line.trim_start().starts_with('%')).map_or(0, |end| end + 1);
        let code = " ".repeat(line[..name].chars().count()) + &line[name..];
        self.eval_code(&code).map_err(|error| match error {
            RunError::Input(error) => relocate(&error, &line).into(),
            other => other,
        })
    }

    /// Both modules have `code` as their second line.
    fn eval_code(&self, code: &str) -> Result<Option<Evaluation>, RunError> {
        let draft = format!("define void {FUNCTION}() {{\n{code}\n}} {}", variables(code, None));
        let (index, mut pool) = Index::read(draft.as_bytes(), self.target())?;
        let module = match BodyReader::new(&index).read_lone(&mut pool, &index.definitions[0])? {
            Needs::Nothing(constant)
                if pool.layout.is_guessed && pool.is_expression(constant.into()) =>
            {
                return Ok(None);
            }
            Needs::Nothing(constant) => {
                let (cache, library) = (&mut FoldCache::new(Kinds::All), &self.settings()?.library);
                let caller = FunctionAttrs::default();
                let folded = Folder { pool: &mut pool, cache, deferred: &(), library, caller }
                    .evaluate(constant);
                return Ok(Some(Evaluation {
                    text: pool.constant_text(folded),
                    refines_poison: false,
                }));
            }
            Needs::Function { result: TypeId::VOID, .. } => return Ok(None),
            Needs::Function { result, parameters, callee } => {
                let (result, parameters) = (pool.type_text(result), parameters.join(", "));
                let callee =
                    callee.map(|(global, signature)| declaration(&mut pool, global, signature));
                let variables = variables(code, callee.as_ref().map(|(name, _)| name.as_str()));
                format!(
                    "define {result} {FUNCTION}({parameters}) {{ start: {RESULT} =\n{code}\n\
                     ret {result} {RESULT} }} {variables} {}",
                    callee.unwrap_or_default().1,
                )
            }
        };
        let first_fold = |options: Self| {
            let report = options.explain(true).run(module.as_bytes(), io::sink())?;
            Ok::<_, RunError>(report.folds.into_iter().next())
        };
        let Some(fold) = first_fold(self.clone())? else { return Ok(None) };
        // The analyses, unlike the constant folder, heed the flags.
        let by_analysis = first_fold(self.clone().disable_rule(fold.rule().name()))?;
        let is_poison = |fold: &Fold| fold.replacement() == "poison";
        Ok(Some(Evaluation {
            text: format!("{} {}", fold.ty(), fold.replacement()),
            refines_poison: !is_poison(&fold) && by_analysis.as_ref().is_some_and(is_poison),
        }))
    }
}

/// Declares each `@name` in `code` as a variable, but for intrinsics and `callee`.
fn variables(code: &str, callee: Option<&str>) -> String {
    let name = |(at, _): (usize, &str)| {
        let length = code[at + 1..].bytes().take_while(|&byte| is_name_byte(byte)).count();
        &code[at..=at + length]
    };
    let names: BTreeSet<_> = code.match_indices('@').map(name).collect();
    let is_variable =
        |name: &&str| name.len() > 1 && !name.starts_with("@llvm.") && Some(*name) != callee;
    names
        .into_iter()
        .filter(is_variable)
        .map(|name| format!("{name} = external global i8 "))
        .collect()
}

/// The name of `global`, and its declaration as a function.
fn declaration(pool: &mut Pool, global: GlobalId, signature: TypeId) -> (String, String) {
    pool.globals_mut()[global].value_type = signature;
    let name = Printer::to_string(pool, |printer| printer.global_name(global));
    (name, Printer::to_string(pool, |printer| printer.function(global, &Default::default(), None)))
}

/// Moves an error in a made-up module to `line`. What is found after the line is about its end.
fn relocate(error: &Error, line: &str) -> Error {
    let at_column = line.char_indices().nth(error.column() - 1).filter(|_| error.line() <= 2);
    let message = error.message().replace("found `}`", "found nothing");
    Error::new(line.as_bytes(), at_column.map_or(line.len(), |(offset, _)| offset), message)
}
