//! Which attributes LLVM has, and what becomes of the attributes and architectures that it has not.
//!
//! A later LLVM can give a new keyword any meaning, as LLVM 23 did `denormal_fpenv`. So the text
//! keeps it, the user is warned, and folds trust nothing that it stands on.

use hashbrown::HashSet;

use super::index::Index;
use super::lexer::Lexer;
use crate::ir::Pool;
use crate::text::Warning;

/// Every keyword attribute of LLVM 14 to 22, sorted. Those that no fold reads bear on none.
#[rustfmt::skip]
const UP_TO_LLVM_22: &[&str] = &[
    "align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "alwaysinline",
    "argmemonly", "builtin", "byref", "byval", "captures", "cold", "convergent", "coro_elide_safe",
    "coro_only_destroy_when_complete", "dead_on_return", "dead_on_unwind", "dereferenceable",
    "dereferenceable_or_null", "disable_sanitizer_instrumentation", "elementtype",
    "fn_ret_thunk_extern", "hot", "hybrid_patchable", "immarg", "inaccessiblemem_or_argmemonly",
    "inaccessiblememonly", "inalloca", "initializes", "inlinehint", "inreg", "jumptable", "memory",
    "minsize", "mustprogress", "naked", "nest", "noalias", "nobuiltin", "nocallback", "nocapture",
    "nocf_check", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "noext",
    "nofpclass", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "nonnull",
    "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage",
    "nosync", "noundef", "nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing",
    "optnone", "optsize", "preallocated", "presplitcoroutine", "range", "readnone", "readonly",
    "returned", "returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token",
    "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag", "sanitize_numerical_stability",
    "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type",
    "shadowcallstack", "signext", "skipprofile", "speculatable", "speculative_load_hardening",
    "sret", "ssp", "sspreq", "sspstrong", "strictfp", "swiftasync", "swifterror", "swiftself",
    "uwtable", "vscale_range", "willreturn", "writable", "writeonly", "zeroext",
];
const NEW_IN_LLVM_23: &[&str] = &["denormal_fpenv", "flatten", "noipa", "nooutline"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Release {
    Earlier,
    Llvm23,
}

/// When the attribute `word` came, if any LLVM up to 23 has it.
pub(super) fn first_release(word: &[u8]) -> Option<Release> {
    let among = |names: &[&str]| names.binary_search_by(|name| name.as_bytes().cmp(word)).is_ok();
    if among(UP_TO_LLVM_22) {
        Some(Release::Earlier)
    } else {
        among(NEW_IN_LLVM_23).then_some(Release::Llvm23)
    }
}

impl Index<'_> {
    /// One warning for an unknown architecture, and one for each unknown attribute however often it
    /// occurs. `in_bodies` is what [`BodyReader::take_unknown_attributes`](super::BodyReader::take_unknown_attributes) gave.
    pub(crate) fn warnings(&self, pool: &Pool, in_bodies: &[usize]) -> Vec<Warning> {
        let mut offsets = [&self.unknown_attributes, in_bodies].concat();
        offsets.sort_unstable();
        let mut seen = HashSet::new();
        offsets.retain(|&offset| seen.insert(Lexer::new(self.text, offset).word()));
        let attributes = offsets.into_iter().map(|offset| {
            let name = Lexer::new(self.text, offset).quote(offset);
            Warning::unknown_attribute(name, Some(self.line(offset)))
        });
        let triple = self.triple_span.filter(|_| self.triple_is_own && pool.unknown_architecture);
        let line = triple.map(|span| self.line(span.start as usize));
        Warning::unknown_architecture(pool, line).into_iter().chain(attributes).collect()
    }

    fn line(&self, offset: usize) -> usize {
        self.error(offset, String::new()).line()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sorted_for_the_search() {
        assert!(UP_TO_LLVM_22.is_sorted() && NEW_IN_LLVM_23.is_sorted());
    }
}
