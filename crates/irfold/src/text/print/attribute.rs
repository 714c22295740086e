//! Spells attributes.

use super::Printer;
use crate::ir::{Align, Attribute, AttributeArgument};

impl Printer<'_> {
    /// Each with a space before it.
    pub(crate) fn attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.out.push(" ");
            self.attribute(attribute);
        }
    }

    pub(crate) fn attribute(&mut self, attribute: &Attribute) {
        let (name, argument) = match attribute {
            Attribute::Keyword(name, argument) => (&**name, argument),
            Attribute::String(key, value) => {
                self.out.string(key);
                if !value.is_empty() {
                    self.out.push("=");
                    self.out.string(value);
                }
                return;
            }
        };
        self.out.push(name);
        match argument {
            AttributeArgument::None => {}
            AttributeArgument::Number(bytes) if name == "align" => {
                self.out.show(format_args!(" {bytes}"));
            }
            AttributeArgument::Number(number) => self.out.show(format_args!("({number})")),
            &AttributeArgument::Type(ty) => {
                self.out.push("(");
                self.ty(ty);
                self.out.push(")");
            }
            AttributeArgument::Spelled(text) => self.out.push([b"(", &**text, b")"].concat()),
        }
    }

    /// The `, align 8` of a memory access or a variable.
    pub(crate) fn alignment(&mut self, align: Option<Align>) {
        if let Some(align) = align {
            self.out.show(format_args!(", align {}", align.bytes()));
        }
    }
}
