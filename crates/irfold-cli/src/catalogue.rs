//! `irfold rules`: searches the catalogue of rules.

use std::process::ExitCode;

use irfold::Rule;

use crate::diagnostic::Failure;
use crate::terminal::{self, FAINT, NOTE, styled};

pub fn run(word: Option<&str>) -> Result<ExitCode, Failure> {
    let word = word.unwrap_or_default();
    let lower = word.to_lowercase();
    let mentions = |rule: &Rule| {
        let texts = [Some(rule.name()), Some(rule.topic()), rule.text(), rule.description()];
        texts.into_iter().flatten().any(|text| text.to_lowercase().contains(&lower))
    };
    let listing: String = irfold::rules().filter(mentions).map(|rule| entry(rule, "")).collect();
    if listing.is_empty() {
        return Err(Failure::new(format_args!("no rule mentions `{word}`")));
    }
    terminal::print(&listing).map(|()| ExitCode::SUCCESS)
}

/// The rule's name and text on one line, and its description on the next.
pub fn entry(rule: Rule, lead: &str) -> String {
    let head = format!("{lead}{}:", styled(NOTE, rule.name()));
    let description = rule.description().map(|description| styled(FAINT, description));
    match (rule.text(), description) {
        (Some(text), Some(description)) => format!("{head} {text}\n     {description}\n"),
        (Some(text), None) => format!("{head} {text}\n"),
        (None, Some(description)) => format!("{head} {description}\n"),
        (None, None) => format!("{head}\n"),
    }
}
