//! The points on which releases of LLVM disagree. `docs/versions.md` quotes their LangRefs.

use std::ops::RangeInclusive;

use super::{Machine, Pointer};
use crate::smt::Term;

/// A meaning that older releases have and newer ones lack.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OldMeaning {
    /// `icmp` and `nonnull` see the bits of a pointer above its index width.
    WholePointerCompared,
    /// `getelementptr` and `ptrmask` change those bits.
    WholePointerMoved,
    /// An `inbounds` GEP needs a base that is in bounds even if it does not move it.
    ZeroOffsetNeedsBounds,
    /// A variable that is defined elsewhere may be smaller than its type here.
    DeclaredSizeIsNoPromise,
    /// An undef or poison lane in a shuffle's mask gives undef.
    MaskGivesUndef,
    /// To break `!range`, `!nonnull` or `!align` is undefined behaviour.
    MetadataIsBinding,
    /// `minnum` and `maxnum` give either of two zeros, and the number beside a signalling NaN.
    MinNumIsLibm,
    /// They give no signalling NaN.
    MinNumIsQuiet,
    /// `get.active.lane.mask` is poison for a limit of zero.
    EmptyLaneMaskIsPoison,
}

impl OldMeaning {
    /// The last release that is known to have it, and the first that is known not to.
    fn boundary(self) -> (u32, u32) {
        use OldMeaning::*;
        match self {
            WholePointerMoved
            | ZeroOffsetNeedsBounds
            | DeclaredSizeIsNoPromise
            | MaskGivesUndef
            | MetadataIsBinding
            | MinNumIsQuiet => (15, 19),
            WholePointerCompared | MinNumIsLibm | EmptyLaneMaskIsPoison => (19, 22),
        }
    }
}

/// The releases under all of whose readings of `meaning` a rule must hold.
fn rule_releases(meaning: OldMeaning) -> RangeInclusive<u32> {
    match meaning {
        // Before these, the simplifier itself holds back a rule that would leave a signalling NaN in
        // place of a `minnum`.
        OldMeaning::MinNumIsQuiet => 19..=23,
        _ => 14..=23,
    }
}

impl<'t> Machine<'t> {
    /// Whether `meaning` is in force. Where that is open, it is an input that both sides share, so a
    /// proof holds either way.
    pub(crate) fn has(&mut self, meaning: OldMeaning) -> Term<'t> {
        let releases = self.release.map_or(rule_releases(meaning), |release| release..=release);
        let (last_with, first_without) = meaning.boundary();
        if *releases.end() <= last_with || *releases.start() >= first_without {
            return self.terms.bool(*releases.end() <= last_with);
        }
        let open = self.shared(meaning, 1);
        if let Some(release) = self.release {
            let reason = format!("a meaning that LLVM {release} may or may not have");
            self.doubt(Some(open), self.terms.bool(true), reason);
        }
        open
    }

    /// As [`Self::has`], for a meaning that matters only if `pointer` is wider than its index.
    pub(crate) fn has_for(&mut self, pointer: Pointer<'t>, meaning: OldMeaning) -> Term<'t> {
        let is_wide = pointer.ty.width > pointer.ty.index_width;
        if is_wide { self.has(meaning) } else { self.terms.bool(false) }
    }

    /// Whether `pointer` compares equal to null.
    pub(crate) fn is_null(&mut self, pointer: Pointer<'t>) -> Term<'t> {
        let whole = self.has_for(pointer, OldMeaning::WholePointerCompared);
        whole.pick(pointer.address.is(0), pointer.low().is(0))
    }
}
