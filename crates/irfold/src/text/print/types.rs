//! Spells types.

use super::Printer;
use crate::ir::{AddressSpace, Type, TypeId};

impl Printer<'_> {
    pub(crate) fn ty(&mut self, ty: TypeId) {
        let types = &self.pool.types;
        match types.get(ty) {
            Type::Void => self.out.push("void"),
            Type::Label => self.out.push("label"),
            Type::Metadata => self.out.push("metadata"),
            Type::Token => self.out.push("token"),
            Type::X86Amx => self.out.push("x86_amx"),
            Type::X86Mmx => self.out.push("x86_mmx"),
            Type::Int(width) => {
                self.out.push("i");
                self.out.number(width.bits());
            }
            Type::Byte(width) => {
                self.out.push("b");
                self.out.number(width.bits());
            }
            Type::Float(format) => self.out.push(format.name()),
            Type::Pointer { space, pointee: None } => {
                self.out.push("ptr");
                self.address_space(space);
            }
            Type::Pointer { space, pointee: Some(pointee) } => {
                self.ty(pointee);
                self.address_space(space);
                self.out.push("*");
            }
            Type::Vector { element, lanes } => {
                let open = if lanes.scalable { "<vscale x " } else { "<" };
                self.sequence(open, lanes.count.into(), element, ">");
            }
            Type::Array { element, len } => self.sequence("[", len, element, "]"),
            Type::Struct(id) => match &types.struct_type(id).name {
                Some(name) => self.out.push(name),
                None => self.struct_body(ty),
            },
            Type::Function(_) => {
                let Some(signature) = types.signature(ty) else { return };
                self.ty(signature.result);
                self.out.push(" ");
                self.parameters(signature.params.iter().copied(), signature.variadic, Self::ty);
            }
            Type::Target(id) => {
                let target = types.target_type(id);
                self.out.push("target(");
                self.out.string(&target.name);
                for &parameter in &*target.types {
                    self.out.push(", ");
                    self.ty(parameter);
                }
                for number in &*target.numbers {
                    self.out.show(format_args!(", {number}"));
                }
                self.out.push(")");
            }
        }
    }

    fn address_space(&mut self, space: AddressSpace) {
        if space != AddressSpace(0) {
            self.out.show(format_args!(" addrspace({})", space.0));
        }
    }

    fn sequence(&mut self, open: &str, len: u64, element: TypeId, close: &str) {
        self.out.show(format_args!("{open}{len} x "));
        self.ty(element);
        self.out.push(close);
    }

    pub(super) fn struct_body(&mut self, ty: TypeId) {
        match self.pool.types.fields(ty) {
            Some(fields) => self.braced(ty, fields.iter().copied(), Self::ty),
            None => self.out.push("opaque"),
        }
    }

    /// One item for each field of the struct `ty`, in its kind of braces.
    pub(super) fn braced<T>(
        &mut self,
        ty: TypeId,
        items: impl Iterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        let types = &self.pool.types;
        let packed = matches!(types.get(ty), Type::Struct(id) if types.struct_type(id).packed);
        let gap = if types.element_count(ty) == Some(0) { "" } else { " " };
        self.out.push(if packed { "<{" } else { "{" });
        self.out.push(gap);
        self.list(items, print);
        self.out.push(gap);
        self.out.push(if packed { "}>" } else { "}" });
    }

    pub(super) fn parameters<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        variadic: bool,
        mut print: impl FnMut(&mut Self, T),
    ) {
        self.out.push("(");
        self.list(items.map(Some).chain(variadic.then_some(None)), |printer, item| match item {
            Some(item) => print(printer, item),
            None => printer.out.push("..."),
        });
        self.out.push(")");
    }
}
