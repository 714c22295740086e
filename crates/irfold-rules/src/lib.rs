//! The rule language of irfold, as `docs/rules.md` describes it.
//!
//! Text becomes [`Rule`]s in four steps: `lex` makes tokens, `expand` unrolls loops and named
//! sub-patterns, `syntax` makes trees, and `lower` resolves names and infers types. The matcher,
//! the proofs and the catalogue are all made from the result.
//!
//! This crate serves irfold's own build. It has no stable interface.

#![forbid(unsafe_code)]

mod ast;
mod display;
mod expand;
mod generate;
mod guard;
mod infer;
mod lex;
mod lower;
mod syntax;
mod typing;

use std::path::Path;
use std::{fmt, fs, io};

pub use ast::*;
pub use generate::generate;
pub use typing::Scalar;

/// A fault in a rule file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

impl std::error::Error for Error {}

/// The name and text of a rule file.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// The `*.rules` files in `folder`, by name.
pub fn read_folder(folder: &Path) -> io::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".rules") {
            sources.push(Source { name, text: fs::read_to_string(entry.path())? });
        }
    }
    sources.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(sources)
}

/// The rules of all `sources`, in order. A `let` in one file serves them all.
pub fn parse(sources: &[Source]) -> Result<Vec<Rule>, Error> {
    let mut rules: Vec<Rule> = Vec::new();
    for written in expand::expand(sources)? {
        let error = |message| Error { file: written.file.clone(), line: written.line, message };
        let instances = written.instances.iter().map(|tokens| syntax::rule(tokens));
        let instances = instances.collect::<Result<Vec<_>, _>>().map_err(error)?;
        let mut cases = Vec::new();
        for instance in &instances {
            for pattern in instance.pattern.alternatives() {
                cases.push(lower::case(&pattern, instance).map_err(error)?);
            }
        }
        let Some(syntax::Rule { name, marks, mechanism, .. }) = instances.into_iter().next() else {
            continue;
        };
        if let Some(first) = rules.iter().find(|rule| rule.name == name) {
            return Err(error(format!("`{name}` is also at {}:{}", first.file, first.line)));
        }
        if written.doc.is_empty() {
            return Err(error(format!("`{name}` needs a comment above it that says why it holds")));
        }
        let expand::Written { file, line, doc, text, .. } = written;
        rules.push(Rule { name, doc, text, file, line, marks, mechanism, cases });
    }
    Ok(rules)
}

/// The rules of one text.
pub fn parse_text(text: &str) -> Result<Vec<Rule>, Error> {
    parse(&[Source { name: "<text>".into(), text: text.into() }])
}
