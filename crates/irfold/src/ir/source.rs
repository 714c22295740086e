//! What the IR does not model, and how it is found again in the file that a function was read from.
//!
//! No fold reads most of an instruction's attributes and attachments, so they are not parsed: they
//! stay in the instruction's origin, a [`Span`] of the source, and a writer copies them from there. Only when an edit
//! changes more than a writer can patch does the editor ask the [`Source`] for them.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Deferred, Expression, GlobalId, Pool, TypeId};

/// A place in the source. In text it is a range of bytes; bitcode gives the two numbers a meaning of
/// its own. What was not read from the source has an empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The size limit on input keeps every offset within 32 bits.
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// One of the module's list, such as `!7`.
    Numbered(u32),
    /// One that the source spells where it is used.
    Inline(Span),
}

/// A node that is attached to an instruction, as in `!dbg !7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Attachment {
    /// Without `!` or escapes.
    pub(crate) kind: Cow<'static, [u8]>,
    pub(crate) node: Node,
}

impl Attachment {
    /// The kind that gives the place in the program's source.
    pub(crate) const LOCATION: &[u8] = b"dbg";

    /// A value for [`Self::kind`]. The common kinds take no allocation.
    pub(crate) fn kind_named(name: &[u8]) -> Cow<'static, [u8]> {
        const COMMON: [&[u8]; 8] = [
            b"dbg",
            b"tbaa",
            b"noundef",
            b"nonnull",
            b"noalias",
            b"alias.scope",
            b"llvm.loop",
            b"prof",
        ];
        COMMON
            .into_iter()
            .find(|&kind| kind == name)
            .map_or_else(|| name.to_vec().into(), Cow::from)
    }
}

pub(crate) type Attachments = SmallVec<[Attachment; 2]>;

/// One attribute of a function, a call, a parameter or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    /// Such as `nounwind` or `align 8`.
    Keyword(Box<str>, AttributeArgument),
    /// `"key"="value"`, without quotes or escapes. The value may be empty.
    String(Box<[u8]>, Box<[u8]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AttributeArgument {
    None,
    Number(u64),
    Type(TypeId),
    /// Anything else, as IR spells it between the parentheses.
    Spelled(Box<[u8]>),
}

/// How a function is called, as its header or a call says it in full.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    /// As IR spells it, such as `fastcc` or `cc 10`. `None` is C's.
    pub(crate) convention: Option<Box<str>>,
    pub(crate) result: Vec<Attribute>,
    /// May be shorter than the list of arguments.
    pub(crate) arguments: Vec<Vec<Attribute>>,
    /// Those of its groups too.
    pub(crate) function: Vec<Attribute>,
}

impl Interface {
    /// The attributes that decide how a value is passed, which a call must repeat from its callee.
    pub(crate) const ABI_ATTRIBUTES: [&str; 14] = [
        "byref",
        "byval",
        "inalloca",
        "inreg",
        "nest",
        "noext",
        "preallocated",
        "signext",
        "sret",
        "swiftasync",
        "swifterror",
        "swiftself",
        "zeroext",
        "alignstack",
    ];

    /// What a call must say if the function that it calls has this header. Otherwise the call is
    /// undefined behaviour.
    pub(crate) fn for_call(&self) -> Self {
        let passing = |attributes: &Vec<Attribute>| {
            let is_named = |attribute: &Attribute, names: &[&str]| matches!(attribute, Attribute::Keyword(name, _) if names.contains(&&**name));
            // The alignment of a copy in the caller's frame is part of how it is passed.
            let is_copy = attributes.iter().any(|one| is_named(one, &["byval", "byref"]));
            let counts = |one: &&Attribute| {
                is_named(one, &Self::ABI_ATTRIBUTES) || is_copy && is_named(one, &["align"])
            };
            attributes.iter().filter(counts).cloned().collect()
        };
        Self {
            convention: self.convention.clone(),
            result: passing(&self.result),
            arguments: self.arguments.iter().map(passing).collect(),
            function: Vec::new(),
        }
    }
}

/// The marker before a `call`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "these are the keywords")]
pub(crate) enum Tail {
    #[default]
    Unmarked,
    Tail,
    MustTail,
    NoTail,
}

/// What only a call, or an exception pad that takes arguments, has beyond the IR's model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CarriedCall {
    pub(crate) tail: Tail,
    pub(crate) interface: Interface,
    /// The source of each of the instruction's uses. A writer copies those that the IR has as
    /// [`Const::Opaque`](super::Const::Opaque): inline assembly and metadata.
    pub(crate) uses: Vec<Span>,
}

/// All that an instruction has beyond the IR's model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Carried {
    pub(crate) attachments: Attachments,
    pub(crate) call: Option<Box<CarriedCall>>,
}

/// How many typedefs and qualifiers are looked through for the size of a variable.
pub(crate) const MAX_TYPE_DEPTH: usize = 32;

/// The file that functions were read from. Each method is given what a reader has checked.
pub(crate) trait Source: Deferred {
    /// The attachments of the instruction at `origin`.
    fn attachments(&self, origin: Span) -> Attachments;

    /// The call, `catchpad` or `cleanuppad` at `origin`.
    fn call(&self, pool: &mut Pool, origin: Span) -> CarriedCall;

    /// The header of `function`, if the source has it.
    fn header(&self, pool: &mut Pool, function: GlobalId) -> Option<Interface>;

    /// The debug expression that is spelled or referred to at `origin`. `None` if it is too long to add to, or has an operator that
    /// irfold does not know.
    fn expression(&self, origin: Span) -> Option<Expression>;

    /// The size of a `DILocalVariable`: the first that is not zero of its type, and of the base type
    /// of each `DIDerivedType` from there. Without it, no part of the variable can be described.
    fn variable_bits(&self, pool: &mut Pool, variable: Node) -> Option<u64>;
}
