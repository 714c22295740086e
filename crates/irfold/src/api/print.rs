//! Prints a module: the text that it was parsed from, and then what was added.

use std::fmt;

use super::Module;
use super::function::Body;
use crate::ir::{GlobalKind, InstId};
use crate::text::{self, LocalNames, Printer};

impl Body {
    /// Calls `print` with a body that was built, as the printer takes it.
    fn printable(&self, print: impl FnOnce(text::Body<'_>)) {
        let names =
            LocalNames::new(&self.ir, |_| None, |block| Some(self.block_names[block].as_bytes()));
        print(text::Body { function: &self.ir, names: &names });
    }

    pub(super) fn instruction_text(&self, module: &Module, inst: InstId) -> String {
        Printer::to_string(&module.lock().pool, |printer| {
            self.printable(|body| printer.instruction(body, inst))
        })
    }
}

/// The module as IR. Bytes of a parsed module that are not UTF-8 come out as U+FFFD.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = &mut *self.lock();
        let initializers: Vec<_> =
            state.added.iter().map(|&id| state.pool.definition(id, &())).collect();
        let text = Printer::to_string(&state.pool, |printer| {
            match self.index() {
                Some(index) => printer.out.push(index.text),
                None => {
                    for (what, text) in
                        [("datalayout", &*state.layout_text), ("triple", &*state.pool.triple)]
                    {
                        if !text.is_empty() {
                            printer.out.show(format_args!("target {what} = "));
                            printer.out.string(text.as_bytes());
                            printer.out.push("\n");
                        }
                    }
                }
            }
            for (&id, initializer) in state.added.iter().zip(initializers) {
                if !printer.out.bytes.is_empty() {
                    printer.out.push("\n");
                }
                match state.body_of.get(&id).and_then(|&position| self.bodies[position].get()) {
                    Some(body) => body.printable(|body| printer.function(id, Some(body))),
                    None if state.pool.global(id).kind == GlobalKind::Function => {
                        printer.function(id, None)
                    }
                    None => printer.variable(id, initializer),
                }
                printer.out.push("\n");
            }
        });
        f.write_str(&text)
    }
}
