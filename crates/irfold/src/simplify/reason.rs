//! Why a fold happened: a rule, or one of the mechanisms written in Rust.

/// An entry of the catalogue.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Reason {
    pub(crate) name: &'static str,
    /// The rule as written; empty for a mechanism.
    pub(crate) text: &'static str,
    /// Why it holds.
    pub(crate) doc: &'static str,
    /// The rule's topic, or `mechanism`.
    pub(crate) topic: &'static str,
}

impl Reason {
    /// Every mechanism, and then every rule.
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        MECHANISMS.iter().copied().chain(super::matcher::catalogue())
    }

    /// Whether this is the reason for folding an operation on constants.
    pub(crate) fn is_constant_fold(&self) -> bool {
        *self == CONSTANT
    }

    /// The names that are turned off along with `name`: its own, and those of the rules that are
    /// declared to be `in` it.
    pub(crate) fn covered_by(name: &str) -> impl Iterator<Item = String> {
        std::iter::once(name.into()).chain(super::matcher::rules_in(name).map(String::from))
    }
}

macro_rules! mechanisms {
    ($($constant:ident $name:literal: $doc:literal;)*) => {
        $(pub(super) static $constant: Reason = Reason { name: $name, text: "", doc: $doc, topic: "mechanism" };)*
        static MECHANISMS: &[&Reason] = &[$(&$constant),*];
    };
}

mechanisms! {
    CONSTANT "constant_fold": "Every operand is a constant.";
    POISON_OPERAND "poison_operand": "An operand is poison, and the operation passes that on.";
    KNOWN_VALUE "known_value": "The known bits and range leave one possible value.";
    DECIDED "decided_comparison": "What is known of the operands here decides the comparison.";
    INEQUALITY "proved_inequality": "Arithmetic on the definitions and the conditions here decides a comparison.";
    ALWAYS_POISON "always_poison": "No possible operands give a value that is not poison.";
    KNOWN_CONDITION "known_condition": "The select's condition is known here.";
    DEFINED "freeze_of_defined": "The value is neither undef nor poison.";
    IMPLIED "implied_condition": "One condition decides the other.";
    SAME_CHOICE "same_choice": "Where the select takes one arm, the other has the same value.";
    SUBSTITUTION "substitution": "It simplifies once a value is replaced by one that it is tested to equal.";
    REASSOCIATION "reassociation": "It simplifies once its operations are regrouped.";
    DISTRIBUTION "distribution": "It simplifies once one operation is distributed over another.";
    BOOLEAN_ARITHMETIC "boolean_arithmetic": "On one bit, addition and subtraction are xor, and multiplication is and.";
    OVER_SELECT "thread_over_select": "It simplifies for each arm of a select, and the results agree.";
    OVER_PHI "thread_over_phi": "It simplifies to one value for each incoming value of a phi.";
    TRIVIAL_PHI "trivial_phi": "Every edge that can be taken brings the same value.";
    TESTED_PHI "phi_of_tested_value": "Each edge brings the value that a test has just found another to have.";
    CYCLE "unreachable_cycle": "In unreachable code, the value is defined as itself.";
    SVE_REDUCTION "sve_reduction": "No lane is active, or every lane has one value.";
    UNDEFINED_CALLEE "undefined_callee": "Calling null, undef or poison is undefined behaviour.";

    // Pointers and memory
    CONSTANT_MEMORY "constant_memory": "Every place that the load may read holds the same constant.";
    NO_OFFSET "unmoved_pointer": "The offsets or the mask leave the address as it was.";
    UNDEF_BASE "undef_pointer": "The base pointer is undef, so any address can be chosen for it.";
    ADDRESS_ARITHMETIC "address_arithmetic": "An address cancels out of the sum.";
    POINTER_ROUND_TRIP "pointer_round_trip": "The pointer is cast to another address space and back.";
    NOT_RELOCATED "unrelocated_pointer": "A collector does not move a null or undefined pointer.";

    // Floats, vectors and aggregates
    KNOWN_FLOAT "known_float": "The float's classes and bounds leave one possible value.";
    NAN_OPERAND "nan_operand": "An operand of a minnum or maxnum is a signalling NaN, so the result may be a NaN.";
    DEFAULT_ENVIRONMENT "default_environment": "The constrained operation runs in the default environment, and the plain one simplifies.";
    DECIDED_BOUND "decided_bound": "What is known of the floats here decides which is the minimum or maximum.";
    INSERTED "extract_of_insert": "The part that is taken out is one that was put in.";
    UNCHANGED "unchanged_whole": "The vector or aggregate has those parts in those places already.";
    REASSEMBLED "reassembled": "The parts of one vector or aggregate are put back where they were.";
    KNOWN_LANES "known_lanes": "What is known of each lane leaves it one possible value.";
    QUIET_BOUND "quiet_bound": "The comparison is decided if its operand, a minnum or maxnum with no other use, takes every NaN for a quiet one.";
    CONSTANT_LANES "constant_lanes": "Every lane that the shuffle takes is a constant.";
    LANES_AGREE "lanes_agree": "One value refines the select in each lane.";
    NO_SUCH_LANE "no_such_lane": "The index is past the last lane, so the result is poison.";
    NO_ACTIVE_LANE "no_active_lane": "The mask is false in every lane.";
}
