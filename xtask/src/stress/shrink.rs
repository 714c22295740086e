//! Makes a failing module smaller, by edits to its text. Most edits give invalid IR, which the
//! caller's test must turn down.

use std::sync::LazyLock;

use regex::{NoExpand, Regex};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Parts of a line that may be left out: flags, attributes, a phi's arms, cases and arguments.
static OPTIONAL: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r" (inbounds|nusw|nuw|nsw|exact|disjoint|nneg|samesign|nnan|ninf|nsz|noundef|nonnull|volatile)\b|, !\w+ !\d+",
        r" (range|nofpclass)\([^)]*\)",
        r"i\d+ -?\d+, label %\w+ ",
        r", (<[^>]*>|\{[^}]*\}|\w+)( noundef)? %?[-\w]+",
        r"(<[^>]*>|\{[^}]*\}|\w+)( noundef)? %?[-\w]+, ",
    ]
    .map(pattern)
});
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"%[\w.]+"));
static TARGET: LazyLock<Regex> = LazyLock::new(|| pattern(r"label (%[\w.]+)"));

/// `lines` with the terminator at `at` replaced, and without the phi arms for the edges that go.
fn rewired(lines: &[&str], at: usize, target: Option<&str>) -> String {
    let from = lines[..at].iter().rev().find_map(|line| line.strip_suffix(':')).unwrap_or_default();
    let arm = format!(r"\[ (<[^>]*>|[^,\]]*), %{} \]", regex::escape(from));
    let (arm, mut kept) = (pattern(&format!(", {arm}|{arm}, ")), false);
    let header = lines.iter().find_map(|line| line.strip_prefix("define "));
    let result = header.and_then(|header| header.split(' ').next()).unwrap_or("void");
    let edit = |(index, line): (usize, &&str)| {
        if let Some(label) = line.strip_suffix(':') {
            kept = target.is_some_and(|target| target[1..] == *label);
        }
        match target {
            Some(target) if index == at => format!("  br label {target}\n"),
            None if index == at && result == "void" => "  ret void\n".into(),
            None if index == at => format!("  ret {result} zeroinitializer\n"),
            _ if kept => format!("{line}\n"),
            _ => format!("{}\n", arm.replace_all(line, "")),
        }
    };
    lines.iter().enumerate().map(edit).collect()
}

/// Smaller modules that come of an edit to line `at`.
fn edits(text: &str, at: usize) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let line = lines[at];
    let spliced = |end: usize, new: &str| {
        let all = lines[..at].iter().chain([&new]).chain(&lines[end..]);
        all.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect::<String>()
    };
    let without = spliced(at + 1, "");
    // The layout gives pointers the width that they are run with.
    let mut edits = Vec::from_iter((!line.starts_with("target")).then(|| without.clone()));
    // What a callee or an object does is known by its name, so its declaration cannot change.
    if line.starts_with(['@', '!']) || line.starts_with("declare") {
        return edits;
    } else if line.ends_with(':') {
        let length = lines[at + 1..].iter().take_while(|line| line.starts_with(' ')).count();
        edits.push(spliced(at + 1 + length, ""));
    }
    if let Some((name, definition)) = line.trim_start().split_once(" = ") {
        let uses = pattern(&format!(r"{}\b", regex::escape(name)));
        let header = lines.iter().find(|line| line.starts_with("define")).unwrap_or(&"");
        let names =
            NAME.find_iter(definition).chain(NAME.find_iter(header)).map(|name| name.as_str());
        for other in ["zeroinitializer", "1"].into_iter().chain(names) {
            edits.push(uses.replace_all(&without, NoExpand(other)).into());
        }
    }
    if TARGET.is_match(line) {
        let targets =
            TARGET.captures_iter(line).map(|found| found.get(1).map(|name| name.as_str()));
        edits.extend([None].into_iter().chain(targets).map(|target| rewired(&lines, at, target)));
    }
    // irfold would read an intrinsic that lacks an argument as some other call, and LLVM not at all.
    let optional = if line.contains("@llvm.") || line.contains("align") {
        &OPTIONAL[..2]
    } else {
        &OPTIONAL[..]
    };
    for part in optional.iter().flat_map(|optional| optional.find_iter(line)) {
        edits.push(spliced(at + 1, &[&line[..part.start()], &line[part.end()..]].concat()));
    }
    edits
}

/// A small module for which `fails` still holds.
pub fn shrink(mut text: String, mut fails: impl FnMut(&str) -> bool) -> String {
    let size = |text: &str| (text.lines().count(), text.len());
    loop {
        let before = size(&text);
        for at in (0..before.0).rev() {
            while at < text.lines().count()
                && let Some(smaller) = edits(&text, at)
                    .into_iter()
                    .find(|edit| size(edit) < size(&text) && fails(edit))
            {
                text = smaller;
            }
        }
        if size(&text) == before {
            return text;
        }
    }
}
