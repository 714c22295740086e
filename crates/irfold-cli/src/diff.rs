//! `--diff`: a unified diff of a module before and after.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use clap::builder::styling::Style;
use encoding_rs::{Encoding, UTF_8};
use irfold::Options;

use crate::alignment;
use crate::diagnostic::Failure;
use crate::terminal::{ADDED, NOTE, REMOVED, STRONG, styled};

/// Unchanged lines shown around a change.
const CONTEXT: usize = 3;

/// Lines of the old text that became lines of the new.
struct Change {
    old: Range<usize>,
    new: Range<usize>,
}

pub fn unified(file: &str, before: &[u8], after: &[u8], renumbered: bool) -> String {
    let before = without_byte_order_mark(before);
    let (old, new) = (lines(&before), lines(after));
    let changes = changes(&old, &new, renumbered);
    let mut diff = String::new();
    if !changes.is_empty() {
        let hunks = changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT);
        diff = fmt::from_fn(|f| {
            writeln!(
                f,
                "{}\n{}",
                styled(STRONG, format!("--- {file}")),
                styled(STRONG, format!("+++ {file}"))
            )?;
            hunks.clone().try_for_each(|hunk| write_hunk(f, hunk, &old, &new))
        })
        .to_string();
    }
    diff
}

/// Bitcode has no text of its own, so its functions are printed before and after.
pub fn of_bitcode(
    file: &str,
    before: &[u8],
    after: &[u8],
    options: &Options,
) -> Result<String, Failure> {
    let listing = |bitcode| match options.parse(bitcode) {
        Ok(module) => Ok(module.to_string()),
        Err(error) => Err(Failure::input(file, &error)),
    };
    Ok(unified(file, listing(before)?.as_bytes(), listing(after)?.as_bytes(), true))
}

fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => bytes.into(),
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Takes one function at a time, and lines up lines that differ only in their numbering.
fn changes(old: &[&[u8]], new: &[&[u8]], renumbered: bool) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut add = |old: Range<usize>, new: Range<usize>| match changes.last_mut() {
        _ if old.is_empty() && new.is_empty() => {}
        Some(last) if last.old.end == old.start && last.new.end == new.start => {
            (last.old.end, last.new.end) = (old.end, new.end);
        }
        _ => changes.push(Change { old, new }),
    };
    let (mut old_parts, mut new_parts) = (functions(old), functions(new));
    if old_parts.len() != new_parts.len() {
        (old_parts, new_parts) = (vec![0, old.len()], vec![0, new.len()]);
    }
    for (a, b) in old_parts.windows(2).zip(new_parts.windows(2)) {
        let parts = [&old[a[0]..a[1]], &new[b[0]..b[1]]];
        if parts[0] == parts[1] {
            continue;
        }
        let key = |line: &&[u8]| if renumbered { without_numbers(line) } else { line.to_vec() };
        let [old_keys, new_keys] = parts.map(|lines| lines.iter().map(key).collect::<Vec<_>>());
        let (mut i, mut j) = (a[0], b[0]);
        for (old_line, new_line) in alignment::matches(&old_keys, &new_keys) {
            let (old_line, new_line) = (a[0] + old_line, b[0] + new_line);
            let differs = usize::from(old[old_line] != new[new_line]);
            add(i..old_line + differs, j..new_line + differs);
            (i, j) = (old_line + 1, new_line + 1);
        }
        add(i..a[1], j..b[1]);
    }
    changes
}

/// The start, each line that starts a function, and the end.
fn functions(lines: &[&[u8]]) -> Vec<usize> {
    let starts = (0..lines.len()).filter(|&line| lines[line].starts_with(b"define "));
    [0].into_iter().chain(starts).chain([lines.len()]).collect()
}

fn without_numbers(line: &[u8]) -> Vec<u8> {
    let mut in_number = true;
    let keep = |byte: &u8| {
        let is_numbering = in_number && byte.is_ascii_digit();
        in_number = is_numbering || *byte == b'%';
        !is_numbering && *byte != b' '
    };
    line.iter().copied().filter(keep).collect()
}

fn write_hunk(out: &mut impl Write, hunk: &[Change], old: &[&[u8]], new: &[&[u8]]) -> fmt::Result {
    let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { return Ok(()) };
    let (lead, trail) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
    let extent = |start: usize, end: usize| {
        let count = end + trail + lead - start;
        format!("{},{count}", start - lead + usize::from(count > 0))
    };
    let header = format!(
        "@@ -{} +{} @@",
        extent(first.old.start, last.old.end),
        extent(first.new.start, last.new.end)
    );
    writeln!(out, "{}", styled(NOTE, header))?;
    let mut at = first.old.start - lead;
    for change in hunk {
        write_lines(out, b' ', Style::new(), &old[at..change.old.start])?;
        write_lines(out, b'-', REMOVED, &old[change.old.clone()])?;
        write_lines(out, b'+', ADDED, &new[change.new.clone()])?;
        at = change.old.end;
    }
    write_lines(out, b' ', Style::new(), &old[at..at + trail])
}

fn write_lines(out: &mut impl Write, sign: u8, style: Style, lines: &[&[u8]]) -> fmt::Result {
    lines.iter().try_for_each(|line| {
        let (text, end) = match line {
            [text @ .., b'\r', b'\n'] => (text, "\r\n"),
            [text @ .., b'\n'] => (text, "\n"),
            text => (*text, "\n\\ No newline at end of file\n"),
        };
        write!(out, "{}{end}", styled(style, [&[sign], text].concat()))
    })
}
