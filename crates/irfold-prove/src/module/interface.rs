//! What a call's convention and attributes say of its callee, beyond the values that it passes.

use std::fmt;

use irfold::{Attribute, AttributePlace, Instruction, Opcode};

use crate::smt::Term;

/// Those that the model gives a meaning to.
const MODELLED: [&str; 10] = [
    "align",
    "dereferenceable",
    "nofpclass",
    "nonnull",
    "noreturn",
    "noundef",
    "nounwind",
    "range",
    "returned",
    "willreturn",
];

/// Those that change what is passed, or how.
const PASSING: [&str; 14] = [
    "alignstack",
    "byref",
    "byval",
    "elementtype",
    "inalloca",
    "inreg",
    "nest",
    "preallocated",
    "signext",
    "sret",
    "swiftasync",
    "swifterror",
    "swiftself",
    "zeroext",
];

/// Those that keep a callee from some memory.
const LIMITING: [&str; 14] = [
    "allockind",
    "argmemonly",
    "byval",
    "captures",
    "dead_on_return",
    "dead_on_unwind",
    "inaccessiblemem_or_argmemonly",
    "inaccessiblememonly",
    "initializes",
    "memory",
    "nocapture",
    "readnone",
    "readonly",
    "writeonly",
];

/// Whether a compiler may know `name` from C's library. A wrong yes only turns refuted into unknown.
fn may_be_of_library(name: &str) -> bool {
    const STARTS: [&str; 17] = [
        "_", "ato", "bcmp", "bcopy", "bzero", "ffs", "fls", "fput", "isascii", "isdigit", "mem",
        "nan", "put", "stp", "str", "wcs", "wmem",
    ];
    const ENDS: [&str; 12] = [
        "abs", "alloc", "exit", "fread", "free", "fwrite", "memalign", "printf", "scanf",
        "toascii", "tolower", "toupper",
    ];
    // Of mangled names, only those of `new` and `delete` are known.
    let is_mangled =
        name.starts_with("_R") || name.starts_with("_Z") && !name[2..].starts_with(['n', 'd']);
    !is_mangled
        && (STARTS.iter().any(|start| name.starts_with(start))
            || ENDS.iter().any(|end| name.ends_with(end)))
}

/// The default is that of an instruction that is no call.
#[derive(Default)]
pub(super) struct Interface<'m> {
    /// The call's own, and its callee's.
    attributes: Vec<Attribute<'m>>,
    pub(super) contract: Contract,
    /// Whether an attribute, or perhaps the callee's name, keeps the callee from some memory.
    pub(super) is_limited: bool,
}

/// The part of a call's interface that the model has no formula for.
#[derive(Default)]
pub(super) struct Contract {
    /// The convention, the tags of the bundles, and how values are passed.
    passing: Vec<String>,
    /// The call's other attributes. To break one may be undefined behaviour.
    promises: Vec<String>,
}

impl Contract {
    /// Whether a call with this contract surely refines one with the `old`.
    pub(super) fn refines(&self, old: &Self) -> bool {
        self.passing == old.passing && self.promises.iter().all(|own| old.promises.contains(own))
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.passing.iter().chain(&self.promises).try_for_each(|part| write!(f, " {part}"))
    }
}

impl<'m> Interface<'m> {
    pub(super) fn of(call: Instruction<'m>) -> Self {
        let mut interface = Self::default();
        let Some(convention) = call.calling_convention() else { return interface };
        let Contract { passing, promises } = &mut interface.contract;
        passing.extend((convention != "ccc").then(|| convention.into()));
        passing.extend(call.bundles().iter().map(|bundle| bundle.tag().to_owned()));
        // A tail call promises not to use the caller's stack slots.
        let text = call.to_string();
        let mut markers = text.split_whitespace().take_while(|&word| word != "call");
        promises
            .extend(markers.find(|word| matches!(*word, "tail" | "musttail")).map(String::from));
        let arguments = (0..call.operands().len()).map(AttributePlace::Argument);
        for place in arguments.chain([AttributePlace::Result, AttributePlace::Function]) {
            let (own, inherited) =
                (call.attributes(place), call.callee().map(|callee| callee.attributes(place)));
            let inherited = inherited.unwrap_or_default();
            for attribute in own.iter().filter(|own| !MODELLED.contains(&own.name())) {
                // The model gives such a result an object of its own, which both sides must share.
                let is_fresh = place == AttributePlace::Result && attribute.name() == "noalias";
                let is_passing = is_fresh || PASSING.contains(&attribute.name());
                let list = if is_passing { &mut *passing } else { &mut *promises };
                if is_passing || !inherited.contains(attribute) {
                    list.push(format!("{place:?} {attribute}"));
                }
            }
            interface.attributes.extend(own.into_iter().chain(inherited));
        }
        interface.contract.passing.sort();
        interface.is_limited =
            interface.attributes.iter().any(|own| LIMITING.contains(&own.name()))
                || call.callee().is_some_and(|callee| may_be_of_library(&callee.name()));
        interface
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.attributes.contains(&Attribute::Keyword(keyword))
    }

    /// Whether `call` ends in a way that its attributes rule out. It returns if `next` is 0, and
    /// unwinds if that is 1. Otherwise it exits, or never ends.
    pub(super) fn forbids<'t>(&self, call: Instruction<'m>, next: Term<'t>) -> Term<'t> {
        let says = |keyword| next.terms.bool(call.opcode() != Opcode::CallBr && self.has(keyword));
        says("noreturn") & next.is(0)
            | says("nounwind") & next.is(1)
            | says("willreturn") & next.like(1).ult(next)
    }
}
