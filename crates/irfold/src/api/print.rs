//! Prints a module: the text that it was parsed from, and then what was added.

use std::fmt;

use super::Module;
use crate::ir::GlobalKind;
use crate::text::Printer;

/// The module as IR. Bytes of a parsed module that are not UTF-8 come out as U+FFFD.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = &mut *self.lock();
        let initializers: Vec<_> =
            state.added.iter().map(|&id| state.pool.definition(id, &())).collect();
        let text = Printer::to_string(&state.pool, |printer| {
            let index = self.index();
            printer.out.push(index.text);
            for (what, text) in
                [("datalayout", &*state.layout_text), ("triple", &*state.pool.triple)]
            {
                if index.text.is_empty() && !text.is_empty() {
                    printer.out.show(format_args!("target {what} = "));
                    printer.out.string(text.as_bytes());
                    printer.out.push("\n");
                }
            }
            for (&id, initializer) in state.added.iter().zip(initializers) {
                if !printer.out.bytes.is_empty() {
                    printer.out.push("\n");
                }
                match state.body_of.get(&id).and_then(|&position| self.bodies[position].get()) {
                    Some(body) => printer.function(id, Some(body.writer(&state.pool, index))),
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
