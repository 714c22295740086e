//! Tokens. Each is its own text.

/// Longest first. A comparison's `u` or `s` is part of it.
const SYMBOLS: &[&str] = &[
    "<=u", "<=s", ">=u", ">=s", ">>u", ">>s", "<u", "<s", ">u", ">s", "<<", "==", "!=", "=>", "(",
    ")", "[", "]", "{", "}", ",", ":", "@", "!", "=", "+", "-", "*", "&", "|", "^", "~",
];

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.')
}

/// Whether `token` can name something.
pub(crate) fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

pub(crate) fn tokens(text: &str) -> Result<Vec<&str>, String> {
    let mut tokens = Vec::new();
    for line in text.lines() {
        let mut rest = line.split('#').next().unwrap_or_default().trim();
        while let Some(first) = rest.chars().next() {
            let len = if is_word_char(first) {
                rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())
            } else {
                let symbol = SYMBOLS.iter().find(|&&symbol| rest.starts_with(symbol));
                symbol.ok_or_else(|| format!("unexpected `{first}`"))?.len()
            };
            tokens.push(&rest[..len]);
            rest = rest[len..].trim_start();
        }
    }
    Ok(tokens)
}

fn depth_change(token: &str) -> i32 {
    i32::from(token == "(") - i32::from(token == ")")
}

/// The runs between the commas that no parentheses enclose.
pub(crate) fn split_commas<'t, 's>(tokens: &'t [&'s str]) -> Vec<&'t [&'s str]> {
    let mut depth = 0;
    let runs = tokens.split(|&token| {
        depth += depth_change(token);
        depth == 0 && token == ","
    });
    runs.collect()
}

/// What the parentheses at the start of `tokens` enclose, and what follows them.
pub(crate) fn parenthesised<'t, 's>(
    tokens: &'t [&'s str],
) -> Option<(&'t [&'s str], &'t [&'s str])> {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += depth_change(token);
        depth == 0
    })?;
    (tokens[0] == "(").then(|| (&tokens[1..end], &tokens[end + 1..]))
}
