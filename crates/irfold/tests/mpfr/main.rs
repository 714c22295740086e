//! Float results against answers recorded from MPFR.

mod question;

use irfold::{Float, FloatFormat, Rounding};
use question::Question;

fn parse(text: &str) -> Option<Question<'_>> {
    let mut words = text.split(' ');
    let (name, format, rounding) = (words.next()?, words.next()?, words.next()?);
    let format = *FloatFormat::ALL.iter().find(|f| f.name() == format)?;
    let rounding = *Rounding::ALL.iter().find(|r| format!("{r:?}") == rounding)?;
    let operand = |bits| Some(Float::from_bits(format, u128::from_str_radix(bits, 16).ok()?));
    Some(Question { name, rounding, operands: words.map(operand).collect::<Option<_>>()? })
}

fn check(vectors: &str) {
    let cases: Vec<_> = vectors.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let (question, expected) = case.split_once(" = ").expect(case);
        let question = parse(question).expect(case);
        assert_eq!(question.answer().as_deref(), Some(expected), "{question}");
    }
}

/// Made by `cargo xtask libm --count 4 --vectors crates/irfold/tests/mpfr/sample.txt`.
#[test]
fn a_random_sample_is_correctly_rounded() {
    check(include_str!("sample.txt"));
}

#[test]
fn ties_and_extremes_are_correctly_rounded() {
    check(include_str!("hard.txt"));
}
