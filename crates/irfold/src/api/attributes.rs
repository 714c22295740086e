//! What attributes and metadata say of a value.

use super::{Constant, Module};
use crate::analysis::Range;
use crate::ir::{FloatClass, ValueAttrs, ValueFlags};

/// What attributes, or metadata such as `!range`, say of a parameter, an argument or a result.
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'m> {
    pub(super) module: &'m Module,
    pub(super) attrs: ValueAttrs,
}

impl Attributes<'_> {
    /// Whether undef or poison here is undefined behaviour.
    pub fn is_noundef(&self) -> bool {
        self.attrs.is_noundef()
    }

    /// `nonnull`
    pub fn is_nonnull(&self) -> bool {
        self.attrs.flags.contains(ValueFlags::NONNULL)
    }

    /// `noalias`
    pub fn is_noalias(&self) -> bool {
        self.attrs.flags.contains(ValueFlags::NOALIAS)
    }

    /// `byval`
    pub fn is_byval(&self) -> bool {
        self.attrs.flags.contains(ValueFlags::BYVAL)
    }

    /// `returned`
    pub fn is_returned(&self) -> bool {
        self.attrs.flags.contains(ValueFlags::RETURNED)
    }

    /// `align`, in bytes; 1 if there is none.
    pub fn align(&self) -> u64 {
        self.attrs.align.bytes()
    }

    /// A lower bound on `dereferenceable`, in bytes.
    pub fn dereferenceable(&self) -> u64 {
        self.attrs.dereferenceable.into()
    }

    /// The classes that `nofpclass` rules out.
    pub fn excluded_classes(&self) -> FloatClass {
        self.attrs.never
    }

    /// The ranges, one of which holds the value unless it is poison; `None` if there is no such limit.
    pub fn ranges(&self) -> Option<Vec<Range>> {
        let list = Constant { module: self.module, id: self.attrs.range? };
        let bound = |index| list.element(index)?.as_int();
        Some(
            (0..)
                .map_while(|pair| Some(Range::half_open(bound(2 * pair)?, bound(2 * pair + 1)?)))
                .collect(),
        )
    }
}
