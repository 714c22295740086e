//! `--explain`: each fold, for a person or as JSON Lines.

use std::fmt::{self, Display};

use irfold::{Fold, SourceLocation};
use serde_json::json;

use crate::args::Format;
use crate::catalogue;
use crate::terminal::{ADDED, REMOVED, STRONG, plain, styled};

/// `line` gives the line of the input that a fold was on, or 0 for none.
pub fn folds(format: Format, file: &str, folds: &[Fold], line: fn(&Fold) -> usize) -> String {
    let describe = |fold| match format {
        Format::Text => text(file, line(fold), fold).to_string(),
        Format::Json => json(file, line(fold), fold),
    };
    folds.iter().map(describe).collect()
}

fn text(file: &str, line: usize, fold: &Fold) -> impl Display {
    fmt::from_fn(move |f| {
        // Bitcode has no lines.
        let line = if line == 0 { String::new() } else { format!(":{line}") };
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
        f.write_str(&catalogue::entry(fold.rule(), "  by "))?;
        let operands: Vec<_> = fold.operands().collect();
        if !operands.is_empty() {
            writeln!(f, "       on {}", plain(operands.join(", ")))?;
        }
        fold.premises().try_for_each(|premise| writeln!(f, "       where {}", plain(premise)))
    })
}

pub fn location(source: &SourceLocation) -> serde_json::Value {
    json!({ "file": source.file(), "line": source.line(), "column": source.column() })
}

fn json(file: &str, line: usize, fold: &Fold) -> String {
    let object = json!({
        "file": file,
        "line": line,
        "function": fold.function(),
        "instruction": fold.instruction(),
        "type": fold.ty(),
        "replacement": fold.replacement(),
        "rule": fold.rule().name(),
        "rule_text": fold.rule().text(),
        "description": fold.rule().description(),
        "operands": fold.operands().collect::<Vec<_>>(),
        "premises": fold.premises().collect::<Vec<_>>(),
        "source": fold.source_location().map(location),
    });
    format!("{object}\n")
}
