//! Edits IR by tokens and lines, so that much of what comes out is still read and simplified.

use fastrand::Rng;

/// Each line has words that can stand for each other. `~` is a space.
const KINDS: &str = include_str!("kinds.txt");
/// The first lines of `KINDS`.
const FLAGS: usize = 0;
const CONSTANTS: usize = 1;
const NUMBERS: usize = 2;
const TYPES: usize = 3;
const FLOATS: usize = 4;

static WORDS: std::sync::LazyLock<Vec<Vec<String>>> = std::sync::LazyLock::new(|| {
    KINDS.lines().map(|line| line.split(' ').map(|word| word.replace('~', " ")).collect()).collect()
});

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A name with this sigil.
    Name(u8),
    /// A word like those on this line of `KINDS`.
    Listed(usize),
}

fn kind(token: &str, rng: &mut Rng) -> Option<Kind> {
    Some(match token.as_bytes() {
        &[sigil @ (b'%' | b'@' | b'!' | b'#'), _, ..] => Kind::Name(sigil),
        [b'i', b'0'..=b'9', ..] => Kind::Listed(TYPES),
        [b'-' | b'0'..=b'9', ..] if token.contains(['.', 'x']) => Kind::Listed(FLOATS),
        [b'-' | b'0'..=b'9', ..] => Kind::Listed(NUMBERS),
        _ => {
            let has_it = |&line: &usize| WORDS[line].iter().any(|word| word == token);
            Kind::Listed(rng.choice((0..WORDS.len()).filter(has_it).collect::<Vec<_>>())?)
        }
    })
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "%@!#$._-+".contains(c)
}

/// Words, and the text between them.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text.find(|c| is_in_word(c) != is_in_word(first)).unwrap_or(text.len());
        tokens.push(&text[..end]);
        text = &text[end..];
    }
    tokens
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn listed(line: usize, rng: &mut Rng) -> &'static str {
    &WORDS[line][rng.usize(..WORDS[line].len())]
}

pub fn edit(text: &str, rng: &mut Rng) -> Option<String> {
    if rng.u8(..5) == 0 {
        return edit_lines(text, rng);
    }
    let tokens = tokens(text);
    let (at, kind) = (0..30).find_map(|_| {
        let at = rng.choice(0..tokens.len())?;
        let is_defined = tokens.get(at + 1).is_some_and(|next| next.starts_with(" ="));
        Some((at, kind(tokens[at], rng).filter(|_| !is_defined)?))
    })?;
    let old = tokens[at];
    let pick = |rng: &mut Rng, prefix: char| {
        let all: Vec<_> = tokens.iter().copied().filter(|t| t.starts_with(prefix)).collect();
        rng.choice(all)
    };
    let (new, everywhere) = match (kind, rng.u8(..8)) {
        (Kind::Name(b'@'), 0..4) if old.starts_with("@llvm.") => (other_intrinsic(old, rng)?, true),
        (Kind::Name(b'%'), 0) => (listed(NUMBERS, rng).into(), false),
        (Kind::Name(b'%'), 1) => (listed(FLOATS, rng).into(), false),
        (Kind::Name(b'%' | b'@') | Kind::Listed(NUMBERS | FLOATS), 2) => {
            (listed(CONSTANTS, rng).into(), false)
        }
        (Kind::Name(sigil), _) => (pick(rng, sigil.into())?.into(), false),
        (Kind::Listed(CONSTANTS | NUMBERS | FLOATS), 0 | 1) => (pick(rng, '%')?.into(), false),
        (Kind::Listed(NUMBERS), 3) => {
            (old.parse::<i128>().ok()?.wrapping_add(rng.i128(-2..=2)).to_string(), rng.bool())
        }
        (Kind::Listed(NUMBERS), roll) => (listed(NUMBERS, rng).into(), roll == 4),
        (Kind::Listed(TYPES), 0) => (format!("<{} x {old}>", listed(NUMBERS, rng)), true),
        (Kind::Listed(TYPES), roll) => (listed(TYPES, rng).into(), roll != 1),
        (Kind::Listed(FLAGS), 0..4) => (String::new(), false),
        (Kind::Listed(_), 3) => (format!("{old} {}", listed(FLAGS, rng)), false),
        (Kind::Listed(line), roll) => (listed(line, rng).into(), roll == 4 || is_float(old)),
    };
    let is_replaced = |index: usize| index == at || everywhere && tokens[index] == old;
    Some((0..tokens.len()).map(|i| if is_replaced(i) { &new } else { tokens[i] }).collect())
}

fn is_float(word: &str) -> bool {
    ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"].contains(&word)
}

/// Changes one part of the name, such as `umax` in `@llvm.umax.i8`.
fn other_intrinsic(name: &str, rng: &mut Rng) -> Option<String> {
    let mut parts: Vec<_> = name.split('.').collect();
    let at = rng.usize(1..parts.len());
    let Kind::Listed(line) = kind(parts[at], rng)? else { return None };
    parts[at] = listed(line, rng);
    Some(parts.join("."))
}

/// Drops a line, moves it, or repeats it under a new name.
fn edit_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let at = rng.choice(0..lines.len())?;
    match rng.u8(..3) {
        0 => drop(lines.remove(at)),
        1 => {
            let line = lines.remove(at);
            lines.insert((at + rng.usize(..9)).saturating_sub(4).min(lines.len()), line);
        }
        _ => return graft(text, text, rng),
    }
    Some(lines.join("\n"))
}

/// Puts one of `donor`'s lines into `host`. An instruction uses the host's values, and its result
/// takes the place of one in the line after it, which keeps it alive.
pub fn graft(host: &str, donor: &str, rng: &mut Rng) -> Option<String> {
    let line = rng.choice(donor.lines().collect::<Vec<_>>())?;
    if !line.starts_with(' ') {
        return Some(format!("{line}\n{host}"));
    }
    let mut lines: Vec<_> = host.lines().map(String::from).collect();
    let at =
        rng.choice((0..lines.len()).filter(|&at| lines[at].starts_with(' ')).collect::<Vec<_>>())?;
    let typed: Vec<_> = words(host).zip(words(host).skip(1)).collect();
    let name = format!("%n{}", rng.u16(..));
    let (mut new, mut ty) = (String::new(), "");
    let pieces = tokens(line);
    for (index, &token) in pieces.iter().enumerate() {
        if pieces.get(index + 1).is_some_and(|next| next.starts_with(" =")) {
            new += &name;
        } else if token.starts_with('%') {
            let fits = |&&(before, value): &&(&str, &str)| before == ty && value.starts_with('%');
            let values: Vec<_> = typed.iter().filter(fits).map(|pair| pair.1).collect();
            new += rng.choice(values).unwrap_or("undef");
        } else {
            new += token;
            if token == "label" || kind(token, rng) == Some(Kind::Listed(TYPES)) || is_float(token)
            {
                ty = token;
            }
        }
    }
    if new.contains(&name) {
        let mut next = tokens(&lines[at]);
        let uses = (2..next.len()).filter(|&index| next[index].starts_with('%'));
        let used = rng.choice(uses.collect::<Vec<_>>())?;
        next[used] = &name;
        lines[at] = next.concat();
    }
    lines.insert(at, new);
    Some(lines.join("\n"))
}
