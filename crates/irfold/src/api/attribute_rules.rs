//! Where the common attributes and calling conventions may stand, as LLVM's `Verifier` has it.
//! Every release from 14 to 23 reads each of them. Any other is carried, but cannot be set.

use super::interface::Model;
use super::{AttributePlace, Misuse};
use crate::ir::{Attribute, AttributeArgument, Global, Interface, Pool, Signature, Type, TypeId};

/// What an attribute describes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum On {
    /// A function, but not a call.
    Definition,
    /// A function or a call.
    Function,
    /// A parameter or a result.
    Value,
    Integer,
    Pointer,
    /// A parameter that is a pointer.
    PointerParameter,
    Parameter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Nothing,
    Bytes,
    Type,
}

#[rustfmt::skip]
const ATTRIBUTES: &[(On, Takes, &[&str])] = &[
    (On::Definition, Takes::Nothing, &[
        "null_pointer_is_valid", "optnone", "ssp", "sspreq", "sspstrong", "strictfp", "uwtable",
    ]),
    (On::Function, Takes::Nothing, &[
        "alwaysinline", "cold", "convergent", "hot", "inlinehint", "minsize", "mustprogress",
        "nobuiltin", "noduplicate", "nofree", "noinline", "nomerge", "norecurse", "noredzone",
        "noreturn", "nosync", "nounwind", "optsize", "readnone", "readonly", "returns_twice",
        "willreturn", "writeonly",
    ]),
    (On::Value, Takes::Nothing, &["inreg", "noundef"]),
    (On::Integer, Takes::Nothing, &["signext", "zeroext"]),
    (On::Pointer, Takes::Nothing, &["noalias", "nonnull"]),
    (On::Pointer, Takes::Bytes, &["align", "dereferenceable", "dereferenceable_or_null"]),
    (On::PointerParameter, Takes::Nothing, &[
        "nest", "nocapture", "nofree", "readnone", "readonly", "writeonly",
    ]),
    (On::PointerParameter, Takes::Type, &["byref", "byval", "sret"]),
    (On::Parameter, Takes::Nothing, &["returned"]),
];

/// The string attributes whose value is one of a few words.
#[rustfmt::skip]
const CHOICES: &[(&[&str], &[&str])] = &[
    (&[
        "allow_direct_access_in_hot_patch_function", "approx-func-fp-math",
        "branch-protection-pauth-lr", "branch-target-enforcement", "guarded-control-stack",
        "less-precise-fpmad", "loader-replaceable", "marked_for_windows_hot_patching",
        "no-infs-fp-math", "no-inline-line-tables", "no-jump-tables", "no-nans-fp-math",
        "no-signed-zeros-fp-math", "profile-sample-accurate", "unsafe-fp-math", "use-sample-profile",
    ], &["", "true", "false"]),
    (&["frame-pointer", "sign-return-address"], &["all", "non-leaf", "none"]),
    (&["sign-return-address-key"], &["a_key", "b_key"]),
];

/// The string attributes whose value is a number.
const COUNTS: [&str; 3] =
    ["patchable-function-entry", "patchable-function-prefix", "warn-stack-size"];

/// How the string attributes start whose rules irfold does not check.
const UNCHECKED: [&str; 5] = [
    "aarch64_",
    "alloc-variant-zeroed",
    "modular-format",
    "patchable-function-entry-section",
    "vector-function-abi-variant",
];

/// A function or a call can have the first only with the second.
const DEPENDENT: [(&str, &str); 2] =
    [("optnone", "noinline"), ("sign-return-address-key", "sign-return-address")];

/// Promises that can be taken back, though not made.
const REMOVABLE: [&str; 7] =
    ["captures", "initializes", "memory", "nocallback", "nofpclass", "range", "speculatable"];

/// Of each list, one place can have only one.
const EXCLUSIVE: [&[&str]; 8] = [
    &["byref", "byval", "inalloca", "inreg", "nest", "preallocated", "sret"],
    &["noext", "signext", "zeroext"],
    &["inalloca", "memory", "readnone", "readonly", "writable", "writeonly"],
    &["captures", "nocapture"],
    &["returned", "sret"],
    &["alwaysinline", "noinline"],
    &["minsize", "optdebug", "optnone"],
    &["optdebug", "optnone", "optsize"],
];

const CONVERGENCE_CONTROL: &[u8] = b"llvm.experimental.convergence.";

/// At most one parameter can have each of these.
const UNIQUE: [&str; 3] = ["nest", "returned", "sret"];

/// Each convention, and whether it allows a variadic function.
#[rustfmt::skip]
const CONVENTIONS: &[(&str, bool)] = &[
    ("ccc", true), ("fastcc", false), ("coldcc", false), ("tailcc", true), ("ghccc", true),
    ("preserve_mostcc", true), ("preserve_allcc", true), ("swiftcc", true), ("swifttailcc", true),
    ("x86_stdcallcc", true), ("x86_fastcallcc", true), ("x86_thiscallcc", true),
    ("x86_vectorcallcc", true), ("x86_64_sysvcc", true), ("win64cc", true), ("arm_aapcscc", true),
    ("arm_aapcs_vfpcc", true), ("aarch64_vector_pcs", true), ("ptx_device", false),
    ("ptx_kernel", false), ("spir_func", true),
];

/// A function or a call.
pub(super) struct Subject {
    pub(super) signature: Signature,
    /// A variadic call has more than its signature.
    pub(super) arguments: Vec<TypeId>,
    pub(super) is_call: bool,
}

pub(super) enum Change<'a> {
    Convention(&'a str),
    Add(AttributePlace, Attribute),
    Remove(AttributePlace, &'a str),
}

fn name_of(attribute: &Attribute) -> &[u8] {
    match attribute {
        Attribute::Keyword(name, _) => name.as_bytes(),
        Attribute::String(key, _) => key,
    }
}

fn has(list: &[Attribute], keyword: &str) -> bool {
    list.iter().any(|one| matches!(one, Attribute::Keyword(name, _) if **name == *keyword))
}

/// Whether LLVM takes `"key"="value"`. It has no rules for most keys.
fn is_valid_string(key: &[u8], value: &[u8]) -> bool {
    let (key, value) = (&*String::from_utf8_lossy(key), &*String::from_utf8_lossy(value));
    let is_count =
        || value.bytes().all(|byte| byte.is_ascii_digit()) && value.parse::<u32>().is_ok();
    // A name stands for one attribute, so no string may pass for a keyword.
    !key.is_empty()
        && !ATTRIBUTES.iter().any(|rule| rule.2.contains(&key))
        && CHOICES.iter().all(|(keys, values)| !keys.contains(&key) || values.contains(&value))
        && (!COUNTS.contains(&key) || is_count())
        && !UNCHECKED.iter().any(|start| key.starts_with(start))
}

impl Change<'_> {
    /// Whether it may bear on how values are passed.
    pub(super) fn is_of_passing(&self) -> bool {
        let is_abi =
            |name: &[u8]| Interface::ABI_ATTRIBUTES.iter().any(|abi| abi.as_bytes() == name);
        match self {
            Self::Convention(_) => true,
            Self::Add(_, attribute) => is_abi(name_of(attribute)),
            Self::Remove(_, name) => is_abi(name.as_bytes()),
        }
    }

    /// Makes the change in `interface`, which is to be dropped if that fails.
    pub(super) fn apply(
        self,
        pool: &mut Pool,
        subject: &Subject,
        interface: &mut Interface,
    ) -> Result<Model, Misuse> {
        let rules_of = |name: &str| CONVENTIONS.iter().find(|known| known.0 == name);
        // An unknown convention may have rules about any attribute.
        let convention = interface.convention.as_deref().unwrap_or("ccc");
        if self.is_of_passing() && rules_of(convention).is_none() {
            return Err(Misuse::BadAttribute(convention.to_owned()));
        }
        let name = match &self {
            Self::Convention(name) | Self::Remove(_, name) => (*name).to_owned(),
            Self::Add(_, attribute) => String::from_utf8_lossy(name_of(attribute)).into_owned(),
        };
        // Beside convergence tokens, a call must have one just if it is convergent.
        let is_control = |(_, global): (_, &Global)| global.name.starts_with(CONVERGENCE_CONTROL);
        if name == "convergent" && pool.globals().iter().any(is_control) {
            return Err(Misuse::BadAttribute(name));
        }
        let is_allowed = match self {
            Self::Convention(name) => {
                interface.convention = (name != "ccc").then(|| name.into());
                rules_of(name).is_some_and(|&(_, variadic)| variadic || !subject.signature.variadic)
            }
            Self::Add(place, attribute) => {
                let refused = || Misuse::BadAttribute(name.clone());
                let list = list_at(interface, subject, place).ok_or_else(refused)?;
                list.retain(|old| name_of(old) != name.as_bytes());
                let fits = subject.admits(pool, interface, place, &attribute);
                list_at(interface, subject, place).ok_or_else(refused)?.push(attribute);
                fits
            }
            Self::Remove(place, name) => list_at(interface, subject, place).is_some_and(|list| {
                let is_known = REMOVABLE.contains(&name)
                    || ATTRIBUTES.iter().any(|rule| rule.2.contains(&name));
                let is_free = is_known || !has(list, name);
                list.retain(|old| name_of(old) != name.as_bytes());
                is_free
            }),
        };
        let is_set =
            |name: &str| interface.function.iter().any(|one| name_of(one) == name.as_bytes());
        let is_allowed =
            is_allowed && DEPENDENT.iter().all(|&(one, needed)| !is_set(one) || is_set(needed));
        is_allowed.then(|| Model::of(pool, interface)).flatten().ok_or(Misuse::BadAttribute(name))
    }
}

/// `None` if there is no such place.
fn list_at<'a>(
    interface: &'a mut Interface,
    subject: &Subject,
    place: AttributePlace,
) -> Option<&'a mut Vec<Attribute>> {
    match place {
        AttributePlace::Function => Some(&mut interface.function),
        AttributePlace::Result => {
            (subject.signature.result != TypeId::VOID).then_some(&mut interface.result)
        }
        AttributePlace::Argument(index) => {
            interface.arguments.resize(subject.arguments.len(), Vec::new());
            interface.arguments.get_mut(index)
        }
    }
}

impl Subject {
    /// Whether `attribute` may join the others of `interface`, at a place that exists.
    fn admits(
        &self,
        pool: &Pool,
        interface: &Interface,
        place: AttributePlace,
        attribute: &Attribute,
    ) -> bool {
        let (ty, index) = match place {
            AttributePlace::Function => (TypeId::VOID, None),
            AttributePlace::Result => (self.signature.result, None),
            AttributePlace::Argument(index) => (self.arguments[index], Some(index)),
        };
        let is_whole = place == AttributePlace::Function;
        let is_value = pool.layout_of(ty).is_some();
        let (name, argument) = match attribute {
            Attribute::Keyword(name, argument) => (&**name, argument),
            Attribute::String(key, value) => {
                return is_valid_string(key, value) && (is_whole || is_value);
            }
        };
        let pointee = match pool.types.get(ty) {
            Type::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        };
        let is_placed = |on| match on {
            On::Definition => is_whole && !self.is_call,
            On::Function => is_whole,
            On::Value => is_value,
            On::Integer => matches!(pool.types.get(ty), Type::Int(_)),
            On::Pointer => pointee.is_some(),
            On::PointerParameter => pointee.is_some() && index.is_some(),
            On::Parameter => is_value && index.is_some(),
        };
        let is_given = |takes| match (takes, argument) {
            (Takes::Nothing, AttributeArgument::None) => true,
            (Takes::Bytes, &AttributeArgument::Number(bytes)) => bytes > 0,
            (Takes::Type, &AttributeArgument::Type(own)) => {
                pool.fixed_size(own).is_some_and(|size| size < 1 << 32)
                    && pointee.flatten().is_none_or(|pointee| pointee == own)
            }
            _ => false,
        };
        let elsewhere = |name| interface.arguments.iter().any(|list| has(list, name));
        let clashes = |group: &&[&str]| {
            group.contains(&name) && group.iter().any(|other| has(interface.at(place), other))
        };
        let is_fixed = index.is_some_and(|index| index < self.signature.params.len());
        let is_consistent = match name {
            "sret" => index < Some(2) && self.signature.result == TypeId::VOID,
            "returned" => ty == self.signature.result,
            "readnone" | "readonly" if is_whole => !elsewhere("writable"),
            _ => true,
        };
        ATTRIBUTES
            .iter()
            .any(|&(on, takes, names)| names.contains(&name) && is_placed(on) && is_given(takes))
            && !EXCLUSIVE.iter().any(clashes)
            && (!UNIQUE.contains(&name) || is_fixed && !elsewhere(name))
            && is_consistent
    }
}
