//! Reads opt's `-passes=` pipelines, as far as irfold can run them.

use std::str::FromStr;

#[derive(Clone, Copy, Debug)]
pub struct Passes {
    pub simplifies: bool,
}

impl FromStr for Passes {
    type Err = String;

    fn from_str(pipeline: &str) -> Result<Self, String> {
        let (mut simplifies, mut depth) = (false, 0_usize);
        let unbalanced = || "the parentheses do not match".to_owned();
        for piece in pipeline.split_inclusive([',', '(', ')']) {
            let (name, opens) =
                (piece.trim_end_matches([',', '(', ')']).trim(), piece.ends_with('('));
            match name {
                "function" | "module" if opens => depth += 1,
                "instsimplify" if !opens => simplifies = true,
                "verify" | "" if !opens => {}
                _ => return Err(format!("irfold runs only instsimplify and verify, not `{name}`")),
            }
            if piece.ends_with(')') {
                depth = depth.checked_sub(1).ok_or_else(unbalanced)?;
            }
        }
        if depth == 0 { Ok(Self { simplifies }) } else { Err(unbalanced()) }
    }
}
