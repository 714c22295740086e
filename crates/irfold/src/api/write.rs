//! Writes a module, and prints a module or a function.

use std::convert::Infallible;
use std::fmt;
use std::io::Write;
use std::sync::RwLockReadGuard;

use super::body::Body;
use super::format::Contents;
use super::module::State;
use super::{Function, Module};
use crate::RunError;

impl State {
    fn contents<'a>(&'a mut self, bodies: &'a [RwLockReadGuard<'_, Body>]) -> Contents<'a> {
        let bodies = bodies.iter().map(|body| (body.ir.global(), &**body)).collect();
        Contents { pool: &mut self.pool, additions: &self.additions, bodies }
    }
}

impl Module {
    /// Writes the module in the format that it was read in. Text that no edit has touched is copied
    /// byte for byte, apart from renumbered `%N` names, and what was added comes last. Bitcode is
    /// for the release that wrote the input, and comes back as it was if nothing has changed.
    ///
    /// ```
    /// let text = b"@name = constant [4 x i8] c\"caf\xe9\"\n";
    /// let mut written = Vec::new();
    /// irfold::Module::parse(text)?.write(&mut written)?;
    /// assert_eq!(written, text);
    /// # Ok::<(), irfold::RunError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A function of the module is not [complete](Function::verify), and nothing was written; an edit
    /// has no encoding in the module's bitcode; or `output` failed.
    pub fn write(&self, mut output: impl Write) -> Result<(), RunError> {
        // No lock is held while the caller's code runs.
        let mut bytes = Vec::new();
        self.with_contents(Function::read_complete, |contents| {
            self.format.write(contents, &mut bytes)
        })??;
        output.write_all(&bytes).and_then(|()| output.flush()).map_err(RunError::Output)
    }

    /// Gives `work` the module at one moment, with each body as `open` gives it.
    fn with_contents<'m, T, E>(
        &'m self,
        open: impl Fn(Function<'m>) -> Result<RwLockReadGuard<'m, Body>, E>,
        work: impl FnOnce(Contents<'_>) -> T,
    ) -> Result<T, E> {
        loop {
            let bodies = self.functions().map(&open).collect::<Result<Vec<_>, _>>()?;
            let mut state = self.lock();
            // Another thread may have finished a function meanwhile.
            if state.body_of.len() == bodies.len() {
                return Ok(work(state.contents(&bodies)));
            }
        }
    }
}

/// The module as text, even where a function is not complete. Bytes that are not UTF-8 come out as
/// U+FFFD: [`Module::write`] keeps them. Of bitcode it lists the variables and the functions, for
/// people to read: that is not a whole module.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let open = |function| Ok::<_, Infallible>(Function::read(function));
        let Ok(bytes) = self.with_contents(open, |contents| self.format.print(contents));
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}

impl Function<'_> {
    /// The function as text, from `define` to `}`, whether or not it is complete.
    pub fn text(self) -> String {
        let body = [self.read()];
        self.module.format.print_function(self.module.lock().contents(&body), &body[0])
    }
}
