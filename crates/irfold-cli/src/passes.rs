//! Reads opt's `-passes=` pipelines, as far as irfold can run them.

use std::str::FromStr;

use irfold::Pass;

#[derive(Clone, Debug)]
pub struct Passes {
    pub(crate) passes: Vec<Pass>,
    /// Whether it names `solve`, which is the command's and not the library's.
    pub(crate) solve: bool,
}

impl Passes {
    /// The passes of `pipeline`, for a caller that has only the library's.
    pub fn without_solver(pipeline: &str) -> Result<Vec<Pass>, String> {
        match pipeline.parse()? {
            Self { solve: true, .. } => Err("only the command has `solve`".into()),
            Self { passes, .. } => Ok(passes),
        }
    }
}

impl FromStr for Passes {
    type Err = String;

    fn from_str(pipeline: &str) -> Result<Self, String> {
        let (mut passes, mut solve, mut depth) = (Vec::new(), false, 0_usize);
        let unbalanced = || "the parentheses do not match".to_owned();
        for piece in pipeline.split_inclusive([',', '(', ')']) {
            let (name, opens) =
                (piece.trim_end_matches([',', '(', ')']).trim(), piece.ends_with('('));
            match name {
                "function" | "module" if opens => depth += 1,
                // These options choose between ways that irfold does not tell apart.
                "sroa<modify-cfg>" | "sroa<preserve-cfg>" if !opens => passes.push(Pass::Sroa),
                "early-cse<memssa>" if !opens => passes.push(Pass::EarlyCse),
                _ if let Some(pass) = Pass::from_name(name).filter(|_| !opens) => passes.push(pass),
                "clean" if !opens => passes.extend(Pass::ALL),
                "solve" if !opens => solve = true,
                "verify" | "" if !opens => {}
                _ => {
                    let known: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
                    let known = known.join(", ");
                    return Err(format!(
                        "irfold runs only solve, {known} and verify, not `{name}`"
                    ));
                }
            }
            if piece.ends_with(')') {
                depth = depth.checked_sub(1).ok_or_else(unbalanced)?;
            }
        }
        if depth == 0 { Ok(Self { passes, solve }) } else { Err(unbalanced()) }
    }
}
