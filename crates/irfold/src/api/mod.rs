//! The public face of the IR.
//!
//! A [`Module`] owns everything. The other types are small `Copy` handles that borrow it, so none
//! can outlive it, and each checks that the handles it is given come from the same module.
//!
//! Every change to a body goes through an `Editing`, which holds its locks, and then through the
//! IR's editor. `rules` checks each operand as it is set, and `verify` what only the whole function
//! shows. `format` is all that knows which kind of file the module came from.

mod access;
mod additions;
mod analyzer;
mod attribute_rules;
mod attributes;
mod block;
mod body;
mod builder;
mod clone;
mod constant;
mod debug_info;
mod declare;
mod domains;
mod edit;
mod editing;
mod evaluate;
mod expression;
mod folder;
mod folds;
mod format;
mod function;
mod global;
mod instruction;
mod interface;
mod literal;
mod make_types;
mod metadata;
mod misuse;
mod module;
mod rules;
mod simplify;
mod sketch;
mod types;
mod value;
mod verify;
mod workspace;
mod write;

pub use access::{Access, AtomicOperation};
pub use analyzer::Analyzer;
pub use attributes::Attributes;
pub use block::Block;
pub use builder::{Builder, Label};
pub use constant::{Constant, ConstantKind};
pub use folder::Folder;
pub use folds::InstructionFold;
pub use function::Function;
pub use global::Global;
pub use instruction::{Bundle, Instruction};
pub use interface::{Attribute, AttributePlace};
pub use metadata::{Metadata, MetadataOperand};
pub use misuse::Misuse;
pub use module::Module;
pub use types::{Type, TypeKind};
pub use value::Value;

/// Compares and hashes a handle by its module's address and the given fields, and debugs it as it displays.
macro_rules! handle {
    ($name:ident, |$this:ident| $module:expr, $key:expr) => {
        impl $name<'_> {
            fn identity(&self) -> impl Eq + std::hash::Hash + use<> {
                let $this = self;
                (std::ptr::from_ref::<$crate::Module>($module).addr(), $key)
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.identity() == other.identity()
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.identity().hash(state);
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}
use handle;
