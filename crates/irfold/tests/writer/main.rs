//! How a simplified module is written: what is copied, what is renumbered, and what happens to
//! debug records. `UPDATE_EXPECT=1 cargo test --test writer` rewrites the expected text.

mod constants;
mod debug_info;
mod debugger;
mod layout;
mod numbering;
mod runs;

use expect_test::Expect;
use irfold::Options;

fn run(options: &Options, input: impl AsRef<[u8]>) -> Vec<u8> {
    let mut output = Vec::new();
    options.run(input.as_ref(), &mut output).unwrap();
    output
}

/// Drops the indentation that the first line of a literal has.
fn unindent(text: &str) -> String {
    let text = text.trim_start_matches('\n').trim_end_matches(' ');
    let indent = &text[..text.len() - text.trim_start().len()];
    text.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
}

/// Also checks that the output reads back, and that CRLF changes nothing but the line ends.
fn check_with(options: &Options, input: &str, expected: Expect) {
    let input = unindent(input);
    let output = String::from_utf8(run(options, &input)).unwrap();
    expected.assert_eq(&output);
    assert_eq!(run(&Options::new().check_only(true), &output), output.as_bytes());
    assert_eq!(run(options, input.replace('\n', "\r\n")), output.replace('\n', "\r\n").as_bytes());
}

fn check(input: &str, expected: Expect) {
    check_with(&Options::new(), input, expected);
}
