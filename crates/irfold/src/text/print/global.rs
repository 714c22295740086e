//! Spells the top-level entities of a module that has no text of its own.

use super::Printer;
use crate::ir::{
    AddressSpace, Align, ConstId, FunctionAttrs, FunctionFlags, Global, GlobalFlags, GlobalId,
    GlobalKind, Linkage, Untouched, ValueAttrs, ValueFlags,
};
use crate::text::Writer;

impl Printer<'_> {
    /// A variable, alias or ifunc, with its initializer or target if it has one.
    pub(crate) fn variable(&mut self, id: GlobalId, definition: Option<ConstId>) {
        let global = self.pool.global(id);
        self.global_name(id);
        self.out.push(" =");
        if definition.is_none() && global.linkage == Linkage::External {
            self.out.push(" external");
        }
        self.linkage(global);
        self.word(global.flags.contains(GlobalFlags::THREAD_LOCAL), "thread_local");
        self.address(global);
        let flag = |flag| global.flags.contains(flag);
        self.word(flag(GlobalFlags::EXTERNALLY_INITIALIZED), "externally_initialized");
        self.out.push(match global.kind {
            GlobalKind::Alias => " alias ",
            GlobalKind::IFunc => " ifunc ",
            _ if flag(GlobalFlags::CONSTANT) => " constant ",
            _ => " global ",
        });
        self.ty(global.value_type);
        match definition {
            Some(initializer) if global.kind == GlobalKind::Variable => {
                self.out.push(" ");
                self.constant(initializer);
            }
            Some(target) => {
                self.out.push(", ");
                self.typed_constant(target);
            }
            None => {}
        }
        self.alignment(global.align);
    }

    /// A `define` if there is a body, and else a `declare`.
    pub(crate) fn function(&mut self, id: GlobalId, body: Option<Writer<'_>>) {
        let global = self.pool.global(id);
        let Some(signature) = self.pool.types.signature(global.value_type) else { return };
        self.out.push(if body.is_some() { "define" } else { "declare" });
        self.linkage(global);
        self.value_attrs(global.result_attrs);
        self.out.push(" ");
        self.ty(signature.result);
        self.out.push(" ");
        self.global_name(id);
        let mut names = body.map(|body| body.function.params());
        let params = signature.params.iter().enumerate();
        self.parameters(params, signature.variadic, |printer, (position, &ty)| {
            printer.ty(ty);
            printer.value_attrs(global.param(position));
            if let Some(body) = body
                && let Some(param) = names.as_mut().and_then(Iterator::next)
            {
                printer.out.push(" ");
                body.value(param.into(), printer.out);
            }
        });
        self.address(global);
        self.function_attrs(global.attrs);
        if let Some(align) = global.align {
            self.out.show(format_args!(" align {}", align.bytes()));
        }
        if let Some(body) = body {
            self.out.push(" ");
            body.write_body(self.out);
        }
    }

    fn word(&mut self, present: bool, word: &str) {
        if present {
            self.out.push(" ");
            self.out.push(word);
        }
    }

    fn linkage(&mut self, global: &Global) {
        let flag = |flag| global.flags.contains(flag);
        self.word(global.linkage != Linkage::External, global.linkage.name());
        self.word(flag(GlobalFlags::DSO_LOCAL) && !global.linkage.is_local(), "dso_local");
        self.word(flag(GlobalFlags::HIDDEN), "hidden");
        self.word(flag(GlobalFlags::PROTECTED), "protected");
    }

    fn address(&mut self, global: &Global) {
        self.word(global.flags.contains(GlobalFlags::UNNAMED_ADDR), "unnamed_addr");
        self.word(global.flags.contains(GlobalFlags::LOCAL_UNNAMED_ADDR), "local_unnamed_addr");
        self.address_space(self.pool.types.address_space(global.ty).unwrap_or(AddressSpace(0)));
    }

    /// Those that only promise something, and that every LLVM spells alike.
    fn value_attrs(&mut self, attrs: ValueAttrs) {
        self.word(attrs.flags.contains(ValueFlags::NOALIAS), "noalias");
        self.word(attrs.flags.contains(ValueFlags::NOUNDEF), "noundef");
        self.word(attrs.flags.contains(ValueFlags::NONNULL), "nonnull");
        self.word(attrs.flags.contains(ValueFlags::RETURNED), "returned");
        if attrs.align != Align::ONE {
            self.out.show(format_args!(" align {}", attrs.align.bytes()));
        }
        if attrs.dereferenceable > 0 {
            self.out.show(format_args!(" dereferenceable({})", attrs.dereferenceable));
        }
    }

    fn function_attrs(&mut self, attrs: FunctionAttrs) {
        self.word(attrs.flags.contains(FunctionFlags::NOBUILTIN), "nobuiltin");
        self.word(attrs.flags.contains(FunctionFlags::NORETURN), "noreturn");
        self.word(attrs.flags.contains(FunctionFlags::NOUNWIND), "nounwind");
        self.word(attrs.flags.contains(FunctionFlags::WILLRETURN), "willreturn");
        // LLVM before 16 cannot read `memory(...)`.
        self.word(attrs.untouched == Untouched::ALL, "readnone");
        self.word(attrs.untouched == Untouched::WRITES, "readonly");
    }
}
