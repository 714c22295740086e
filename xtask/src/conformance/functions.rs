//! Takes what opt prints apart, so that results compare as text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^define .*?@("[^"]*"|[-[:word:]$.]+)\("#));
static NUMBERING: LazyLock<Regex> = LazyLock::new(|| pattern(r"([!#])[0-9]+| +; preds = .*"));
static CONSTANT_GEP_NUW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(getelementptr (?:inbounds |nusw )?)nuw (\(|inrange)"));
static TARGET_FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"--?(mtriple|data-layout)[= ]"?([^\s"|]+)"#));

/// The body of each function, less what no fold decides: comments, debug records, the numbers of
/// metadata and attributes, and the `nuw` of a constant GEP, which older LLVM cannot read.
#[derive(PartialEq, Eq)]
pub struct Functions(BTreeMap<String, String>);

impl Functions {
    pub fn of(module: &[u8]) -> Self {
        let text = String::from_utf8_lossy(module);
        let mut lines = text.lines();
        let mut functions = BTreeMap::new();
        while let Some(name) = lines.find_map(|line| NAME.captures(line)) {
            let body = lines.by_ref().take_while(|line| !line.starts_with('}'));
            let code = body
                .filter(|line| !line.starts_with("; ") && !line.trim_start().starts_with("#dbg_"));
            let body: String = code.flat_map(|line| [line, "\n"]).collect();
            let body = NUMBERING.replace_all(&body, "$1");
            functions.insert(
                name[1].to_owned(),
                CONSTANT_GEP_NUW.replace_all(&body, "$1$2").into_owned(),
            );
        }
        Self(functions)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, body)| (name.as_str(), body.as_str()))
    }
}

/// How many instructions there are in text that opt printed, debug intrinsics aside.
pub fn size(text: &str) -> usize {
    let is_instruction = |line: &&str| {
        line.strip_prefix("  ").is_some_and(|code| {
            !code.starts_with([' ', ']']) && !code.contains("call void @llvm.dbg.")
        })
    };
    text.lines().filter(is_instruction).count()
}

/// Each distinct choice of `-mtriple` and `-data-layout` among a test's `RUN:` lines.
pub fn targets(source: &[u8]) -> BTreeSet<Vec<String>> {
    let text = String::from_utf8_lossy(source);
    let runs =
        text.lines().filter_map(|line| line.strip_prefix(';')?.trim_start().strip_prefix("RUN:"));
    let flags = |run| {
        TARGET_FLAG.captures_iter(run).map(|flag| format!("-{}={}", &flag[1], &flag[2])).collect()
    };
    let mut choices: BTreeSet<_> = runs.map(flags).collect();
    if choices.is_empty() {
        choices.insert(Vec::new());
    }
    choices
}
