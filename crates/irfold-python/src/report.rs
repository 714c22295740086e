//! A run's report, as dictionaries with the fields of the package's `Report` and `Fold`.

use std::collections::BTreeMap;

use pyo3::prelude::*;

#[derive(IntoPyObject)]
pub struct Report {
    functions: usize,
    changed_functions: usize,
    optnone_functions: usize,
    instructions: usize,
    removed_instructions: usize,
    rule_counts: BTreeMap<String, usize>,
    folds: Vec<Fold>,
    warnings: Vec<String>,
}

#[derive(IntoPyObject)]
struct Fold {
    function: String,
    line: Option<usize>,
    instruction: String,
    #[pyo3(item("type"))]
    ty: String,
    replacement: Option<String>,
    rule: &'static str,
    source: Option<(String, usize, Option<usize>)>,
}

impl Report {
    pub fn new(report: &irfold::Report) -> Self {
        Self {
            functions: report.functions(),
            changed_functions: report.changed_functions(),
            optnone_functions: report.optnone_functions(),
            instructions: report.instructions(),
            removed_instructions: report.removed_instructions(),
            rule_counts: report.rule_counts().map(|(rule, count)| (rule.into(), count)).collect(),
            folds: report.folds().iter().map(Fold::new).collect(),
            warnings: warnings(report),
        }
    }
}

impl Fold {
    fn new(fold: &irfold::Fold) -> Self {
        Self {
            function: fold.function().into(),
            line: Some(fold.line()).filter(|&line| line > 0),
            instruction: fold.instruction().into(),
            ty: fold.ty().into(),
            replacement: Some(fold.replacement()).filter(|text| !text.is_empty()).map(Into::into),
            rule: fold.rule().name(),
            source: fold.source_location().map(|at| (at.file().into(), at.line(), at.column())),
        }
    }
}

pub fn warnings(report: &irfold::Report) -> Vec<String> {
    let skipped = |error| format!("{error}; this function was copied as it is");
    let unknown = report.warnings().iter().map(ToString::to_string);
    unknown.chain(report.skipped().iter().map(skipped)).collect()
}
