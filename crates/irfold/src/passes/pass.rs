//! The passes that a run may choose.

/// A transformation, under the name of its counterpart in `opt`.
///
/// The chosen passes run together until none finds more, so their order does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// Replaces instructions by constants or existing values, and removes dead ones.
    InstSimplify,
    /// Turns stack slots that are only loaded and stored whole into values.
    Mem2Reg,
    /// Splits stack slots into the parts that are accessed, and turns those into values.
    Sroa,
    /// Merges equal instructions, forwards stores and loads, and drops overwritten stores.
    EarlyCse,
    /// Finds the values that are constant along the edges that can be taken.
    Sccp,
    /// Folds decided branches, removes unreachable code, and merges and bypasses blocks.
    SimplifyCfg,
    /// Removes the instructions that nothing needs.
    Dce,
    /// The same as [`Self::Dce`], which removes unused cycles too.
    Adce,
}

impl Pass {
    /// Every pass: what `irfold --clean` runs.
    pub const ALL: &[Self] = &[
        Self::InstSimplify,
        Self::Mem2Reg,
        Self::Sroa,
        Self::EarlyCse,
        Self::Sccp,
        Self::SimplifyCfg,
        Self::Dce,
        Self::Adce,
    ];

    /// What `-passes=` calls it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::InstSimplify => "instsimplify",
            Self::Mem2Reg => "mem2reg",
            Self::Sroa => "sroa",
            Self::EarlyCse => "early-cse",
            Self::Sccp => "sccp",
            Self::SimplifyCfg => "simplifycfg",
            Self::Dce => "dce",
            Self::Adce => "adce",
        }
    }

    /// The pass that has this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

/// A choice of passes. The default is [`Pass::InstSimplify`] alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passes(u16);

impl Passes {
    pub(crate) fn has(self, pass: Pass) -> bool {
        self.0 >> pass as u16 & 1 != 0
    }
}

impl Default for Passes {
    fn default() -> Self {
        Self::from_iter([Pass::InstSimplify])
    }
}

impl FromIterator<Pass> for Passes {
    fn from_iter<All: IntoIterator<Item = Pass>>(passes: All) -> Self {
        Self(passes.into_iter().fold(0, |set, pass| set | 1 << pass as u16))
    }
}
