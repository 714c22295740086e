//! `--explain`: each fold, for a person or as JSON Lines.

use std::fmt::{self, Display};

use irfold::Fold;
use serde_json::json;

use crate::args::Format;
use crate::catalogue;
use crate::terminal::{ADDED, REMOVED, STRONG, plain, styled};

pub fn folds(format: Format, file: &str, folds: &[Fold]) -> String {
    let describe = |fold| match format {
        Format::Text => text(file, fold).to_string(),
        Format::Json => json(file, fold),
    };
    folds.iter().map(describe).collect()
}

fn text(file: &str, fold: &Fold) -> impl Display {
    fmt::from_fn(move |f| {
        // Bitcode has no lines.
        let line = if fold.line() == 0 { String::new() } else { format!(":{}", fold.line()) };
        let place = styled(STRONG, format!("{file}{line}"));
        write!(f, "{place}: in @{}", plain(fold.function()))?;
        if let Some(source) = fold.source_location() {
            write!(f, ", from {}", styled(STRONG, source.to_string()))?;
        }
        writeln!(f)?;
        for line in fold.instruction().lines() {
            writeln!(f, "     {}", styled(REMOVED, line))?;
        }
        if !fold.replacement().is_empty() {
            writeln!(f, "  => {}", styled(ADDED, format!("{} {}", fold.ty(), fold.replacement())))?;
        }
        f.write_str(&catalogue::entry(fold.rule(), "  by "))
    })
}

fn json(file: &str, fold: &Fold) -> String {
    let source = fold.source_location().map(
        |source| json!({ "file": source.file(), "line": source.line(), "column": source.column() }),
    );
    let object = json!({
        "file": file,
        "line": fold.line(),
        "function": fold.function(),
        "instruction": fold.instruction(),
        "type": fold.ty(),
        "replacement": fold.replacement(),
        "rule": fold.rule().name(),
        "rule_text": fold.rule().text(),
        "description": fold.rule().description(),
        "source": source,
    });
    format!("{object}\n")
}
