//! The structure of a rule file: comments, `for` loops and `let` definitions.

use std::collections::HashMap;

use crate::lex::{self, parenthesised, split_commas};
use crate::{Error, Source};

/// A rule as written, and its tokens for each turn of the loops around it.
pub(crate) struct Written<'s> {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) doc: String,
    pub(crate) text: String,
    pub(crate) instances: Vec<Vec<&'s str>>,
}

/// A rule, a `let` or the head of a `for`, with the lines that continue it.
struct Item<'s> {
    file: &'s str,
    line: usize,
    indent: usize,
    doc: String,
    text: String,
    tokens: Vec<&'s str>,
}

type Bindings<'s> = Vec<(&'s str, Vec<&'s str>)>;

struct Definition<'s> {
    parameters: Vec<&'s str>,
    body: Vec<&'s str>,
}

type Definitions<'s> = HashMap<&'s str, Definition<'s>>;

const MAX_NESTING: usize = 16;

impl Item<'_> {
    fn error(&self, message: String) -> Error {
        Error { file: self.file.into(), line: self.line, message }
    }

    /// Whether a line indented by `indent` belongs to this item.
    fn continues_at(&self, indent: usize) -> bool {
        indent > self.indent && !(self.tokens[0] == "for" && self.tokens.last() == Some(&":"))
    }
}

pub(crate) fn expand(sources: &[Source]) -> Result<Vec<Written<'_>>, Error> {
    let mut all = Vec::new();
    for source in sources {
        all.extend(items(source)?);
    }
    let mut definitions = Definitions::new();
    for item in all.iter().filter(|item| item.tokens[0] == "let") {
        define(&item.tokens[1..], &mut definitions).map_err(|message| item.error(message))?;
    }

    let mut rules = Vec::new();
    let mut loops: Vec<(&Item, Vec<Bindings>)> = Vec::new();
    let outside = [Bindings::new()];
    for item in all.iter().filter(|item| item.tokens[0] != "let") {
        loops.retain(|(head, _)| head.file == item.file && head.indent < item.indent);
        let turns = loops.last().map_or(&outside[..], |(_, turns)| turns);
        if item.tokens[0] == "for" {
            let turns = nest(turns, &item.tokens[1..]).map_err(|message| item.error(message))?;
            loops.push((item, turns));
            continue;
        }
        let instances =
            turns.iter().map(|turn| inline(&substitute(&item.tokens, turn), &definitions, 0));
        let instances =
            instances.collect::<Result<_, _>>().map_err(|message| item.error(message))?;
        let text = summary(item, loops.iter().map(|&(head, _)| head));
        let (file, doc) = (item.file.into(), item.doc.clone());
        rules.push(Written { file, line: item.line, doc, text, instances });
    }
    Ok(rules)
}

/// A rule on one line, without its name and marks, and then the loops whose variables it needs.
fn summary<'i>(rule: &Item<'_>, loops: impl DoubleEndedIterator<Item = &'i Item<'i>>) -> String {
    let mut text = rule.text.split_once(':').map_or("", |(_name, body)| body).to_owned();
    let mut needed = rule.tokens.clone();
    for head in loops.rev() {
        let mut variables = head.tokens[1..].iter().take_while(|&&token| token != "in");
        if variables.any(|variable| lex::is_name(variable) && needed.contains(variable)) {
            needed.extend(&head.tokens);
            text.extend(["; ", head.text.trim_end_matches(':')]);
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A comment documents the rules below it, up to the next comment or blank line.
fn items(source: &Source) -> Result<Vec<Item<'_>>, Error> {
    let mut items: Vec<Item> = Vec::new();
    let mut doc = Vec::new();
    let mut in_comment = false;
    for (line, text) in (1..).zip(source.text.trim_start_matches('\u{feff}').lines()) {
        let content = text.trim();
        let comment = content.strip_prefix('#');
        if content.is_empty() || comment.is_some() && !in_comment {
            doc.clear();
        }
        in_comment = comment.is_some();
        doc.extend(comment.map(str::trim));
        let file = &*source.name;
        let tokens =
            lex::tokens(text).map_err(|message| Error { file: file.into(), line, message })?;
        if tokens.is_empty() {
            continue;
        }
        let (text, indent) = (text.trim_end(), text.len() - text.trim_start().len());
        match items.last_mut() {
            Some(item) if item.continues_at(indent) => {
                item.text.extend(["\n", text]);
                item.tokens.extend(tokens);
            }
            _ => items.push(Item {
                file,
                line,
                indent,
                doc: doc.join(" "),
                text: text.into(),
                tokens,
            }),
        }
    }
    Ok(items)
}

fn names<'s>(list: &[&'s str]) -> Result<Vec<&'s str>, String> {
    let name = |run: &[&'s str]| match *run {
        [name] if lex::is_name(name) => Ok(name),
        _ => Err(format!("expected a name, found `{}`", run.join(" "))),
    };
    split_commas(list).into_iter().map(name).collect()
}

/// Reads `name(parameters) = body`.
fn define<'s>(tokens: &[&'s str], definitions: &mut Definitions<'s>) -> Result<(), String> {
    let parts = tokens.split_first().and_then(|(&name, rest)| Some((name, parenthesised(rest)?)));
    let Some((name, (parameters, ["=", body @ ..]))) = parts else {
        return Err("expected `let name(parameters) = ...`".into());
    };
    let definition = Definition { parameters: names(parameters)?, body: body.to_vec() };
    match definitions.insert(name, definition) {
        Some(_) => Err(format!("`{name}` is defined twice")),
        None => Ok(()),
    }
}

/// The turns of the loop `names in values:` within each of the `outer` turns.
fn nest<'s>(outer: &[Bindings<'s>], head: &[&'s str]) -> Result<Vec<Bindings<'s>>, String> {
    let malformed = || "expected `for names in values:`".to_string();
    let head = head.strip_suffix(&[":"]).ok_or_else(malformed)?;
    let split = head.iter().position(|&token| token == "in").ok_or_else(malformed)?;
    let names = names(&head[..split])?;
    let mut turns = Vec::new();
    for bindings in outer {
        for value in split_commas(&substitute(&head[split + 1..], bindings)) {
            let fields = match parenthesised(value) {
                Some((tuple, [])) if names.len() > 1 => split_commas(tuple),
                _ => vec![value],
            };
            if fields.len() != names.len() {
                return Err(format!("`{}` should have {} fields", value.join(" "), names.len()));
            }
            let inner = names.iter().zip(fields).map(|(&name, field)| (name, field.to_vec()));
            turns.push(inner.chain(bindings.iter().cloned()).collect());
        }
    }
    Ok(turns)
}

fn substitute<'s>(tokens: &[&'s str], bindings: &Bindings<'s>) -> Vec<&'s str> {
    let value =
        |token| bindings.iter().find(|(name, _)| *name == token).map(|(_, value)| value.clone());
    tokens.iter().flat_map(|&token| value(token).unwrap_or_else(|| vec![token])).collect()
}

fn grouped<'s>(tokens: &[&'s str]) -> Vec<&'s str> {
    if tokens.len() == 1 { tokens.to_vec() } else { [&["("], tokens, &[")"]].concat() }
}

/// Replaces each use of a definition by its body.
fn inline<'s>(
    mut tokens: &[&'s str],
    definitions: &Definitions<'s>,
    depth: usize,
) -> Result<Vec<&'s str>, String> {
    let mut result = Vec::new();
    while let Some((&name, rest)) = tokens.split_first() {
        let Some((definition, (arguments, rest))) = definitions.get(name).zip(parenthesised(rest))
        else {
            result.push(name);
            tokens = rest;
            continue;
        };
        let Definition { parameters, body } = definition;
        let arguments =
            if parameters.len() == 1 { vec![arguments] } else { split_commas(arguments) };
        if arguments.len() != parameters.len() {
            return Err(format!("`{name}` takes {} arguments", parameters.len()));
        }
        if depth == MAX_NESTING {
            return Err(format!("`{name}` is defined in terms of itself"));
        }
        let bindings = parameters.iter().copied().zip(arguments.into_iter().map(grouped)).collect();
        result.extend(grouped(&inline(&substitute(body, &bindings), definitions, depth + 1)?));
        tokens = rest;
    }
    Ok(result)
}
