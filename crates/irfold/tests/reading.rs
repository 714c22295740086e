//! What the reader accepts, and what it says of the rest.

use std::{io, iter, thread};

use expect_test::expect_file;
use irfold::{Error, Options, RunError};

const SAMPLES: [&str; 3] = [
    include_str!("reading/current.ll"),
    include_str!("reading/typed.ll"),
    include_str!("reading/llvm23.ll"),
];

fn run(options: Options, input: impl AsRef<[u8]>) -> Result<Vec<u8>, Error> {
    let mut output = Vec::new();
    match options.run(input.as_ref(), &mut output) {
        Ok(_) => Ok(output),
        Err(RunError::Input(error)) => Err(error),
        Err(other) => panic!("{other}"),
    }
}

fn check(input: impl AsRef<[u8]>) -> Result<Vec<u8>, Error> {
    run(Options::new().check_only(true), input)
}

/// What a run does, in terms that no spacing changes.
fn outcome(input: impl AsRef<[u8]>) -> (usize, usize, Vec<String>) {
    let report = Options::new().explain(true).run(input.as_ref(), io::sink()).unwrap();
    let replacements = report.folds().iter().map(|fold| fold.replacement().to_owned());
    (report.instructions(), report.removed_instructions(), replacements.collect())
}

/// The tokens of `text`, without its comments.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let mut quoted = false;
        let ends_token = |c: char| {
            quoted ^= c == '"';
            !quoted && " \n;,=()[]{}<>*".contains(c)
        };
        let length = if first == ';' { text.find('\n') } else { text.find(ends_token) };
        let token;
        // A NaN's payload is part of its token.
        let is_nan = |&length: &usize| text[..length].ends_with("nan") && "+-".contains(first);
        let payload = length.filter(is_nan).filter(|&length| text[length..].starts_with('('));
        let length = payload.and_then(|_| Some(text.find(')')? + 1)).or(length);
        (token, text) = text.split_at(length.unwrap_or(text.len()).max(1));
        tokens.extend((!" \n;".contains(first)).then_some(token));
    }
    tokens
}

#[test]
fn every_form_is_read_and_copied() {
    for sample in SAMPLES {
        assert_eq!(check(sample).unwrap(), sample.as_bytes());
    }
}

#[test]
fn shortcuts_change_nothing() {
    for sample in SAMPLES {
        let thorough = run(Options::new().without_shortcuts(), sample).unwrap();
        assert_eq!(thorough, run(Options::new(), sample).unwrap());
    }
}

#[test]
fn spacing_and_comments_change_nothing() {
    for sample in SAMPLES {
        let expected = outcome(sample);
        assert!(!expected.2.is_empty());
        for gap in [
            " ",
            "\n",
            "\r\n",
            "\t",
            "   ",
            " ; } \" define ( ptr *\n",
            " ;{\r",
            "/* } \" ; ) \n */",
        ] {
            assert_eq!(outcome(tokens(sample).join(gap)), expected, "with {gap:?} between tokens");
        }
        assert_eq!(outcome(sample.replace('\n', "\r\n")), expected);
    }
}

#[test]
fn cycles_and_broken_dominance_are_simplified_all_the_same() {
    let module = include_str!("reading/invalid.ll");
    let output = run(Options::new(), module).unwrap();
    assert!(output.len() < module.len());
    check(output).unwrap();
}

#[test]
fn byte_order_marks_are_understood() {
    let text = format!("; größe 🛒\n{}", SAMPLES[0]);
    let units = || iter::once(0xfeff).chain(text.encode_utf16());
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big = units().flat_map(u16::to_be_bytes).collect();
    for input in [format!("\u{feff}{text}").into_bytes(), little.clone(), big] {
        assert_eq!(check(input).unwrap(), text.as_bytes());
    }
    assert_eq!(check(&little[..little.len() - 1]).unwrap_err().message(), "malformed UTF-16");
}

#[test]
fn comments_and_strings_may_hold_any_byte() {
    let input = b"; caf\xe9\n@\"\xff\" = constant [1 x i8] c\"\xfe\"\n\
        define i8 @f() { %v = load i8, ptr @\"\\FF\" ret i8 %v }";
    assert_eq!(check(input).unwrap(), input);
    assert_eq!(outcome(input).2, ["-2"]);
}

#[test]
fn pointers_are_typed_only_where_all_types_agree() {
    let cast = "define i8* @f(i32* %p) { %q = bitcast i32* %p to i8* ret i8* %q }";
    assert_eq!(outcome(cast).2, [""; 0]);
    for opaque in [
        "declare ptr @g()",
        "define void @g() { alloca ptr ret void }",
        "define i8* @g(i1* %p) { ret i8* %p }",
    ] {
        assert_eq!(outcome(format!("{cast} {opaque}")).2, ["%p"], "beside {opaque}");
    }
}

#[test]
fn bit_counts_with_one_argument_are_defined_at_zero() {
    let module = "define void @f(ptr %p) {
  %a = call i8 @llvm.ctlz.i8(i8 0)
  %b = call i8 @llvm.ctlz.i8(i8 3)
  store i8 %a, ptr %p
  store i8 %b, ptr %p
  ret void
}
declare i8 @llvm.ctlz.i8(i8)";
    assert_eq!(outcome(module).2, ["8", "6"]);
}

/// Each case in the file is a module, and under it the error that it gets.
#[test]
fn errors_say_what_and_where() {
    let explain = |case: &str| {
        let module: String =
            case.split_inclusive('\n').filter(|line| !line.starts_with('|')).collect();
        let error = check(&module).expect_err(&module);
        let (line, caret) = (error.source_line(), error.caret());
        let indent = " ".repeat(line[..caret.start].chars().count());
        let marks = "^".repeat(line[caret].chars().count().max(1));
        format!("{module}| {error}\n| {line}\n| {indent}{marks}\n")
    };
    let cases: Vec<_> = include_str!("reading/errors.txt").split("---\n").map(explain).collect();
    expect_file!["reading/errors.txt"].assert_eq(&cases.join("---\n"));
}

#[test]
fn a_file_cut_inside_a_function_is_refused() {
    for sample in SAMPLES {
        for end in (0..sample.len()).step_by(7) {
            let cut = &sample[..end];
            let in_function = cut.rfind("\ndefine ") > cut.rfind("\n}");
            assert!(check(cut).is_err() || !in_function, "accepted the first {end} bytes");
        }
    }
}

#[test]
fn an_error_in_a_very_long_line_shows_a_part_of_it() {
    let error = check(format!("{}?{}", " ".repeat(100_000), " ".repeat(100_000))).unwrap_err();
    assert_eq!((error.line(), error.column()), (1, 100_001));
    assert_eq!(&error.source_line()[error.caret()], "?");
    assert!(error.source_line().len() < 1000);
}

#[test]
fn nesting_is_limited_before_the_stack_is() {
    let stored = |value: String| {
        format!("@g = global i8 0 define void @f() {{ store {value}, ptr @g ret void }}")
    };
    let nested: [&(dyn Fn(usize) -> String + Sync); 5] = [
        &|n| stored(format!("{}i8{} undef", "[1 x ".repeat(n), "]".repeat(n))),
        &|n| stored(format!("i8{} null", "*".repeat(n))),
        &|n| stored(format!("{}{} null", "void (".repeat(n / 2), ")*".repeat(n / 2))),
        &|n| {
            stored(format!("{}ptr @g{}", "ptr getelementptr (i8, ".repeat(n), ", i8 1)".repeat(n)))
        },
        &|n| {
            (0..n).fold("%t0 = type i8".into(), |text, at| {
                format!("{text} %t{} = type [1 x %t{at}]", at + 1)
            })
        },
    ];
    // A new thread has the 2 MiB that workers have.
    thread::scope(|scope| {
        for module in nested {
            scope.spawn(move || {
                run(Options::new(), module(160)).unwrap();
                assert!(check(module(5000)).unwrap_err().message().contains("the limit of 256"));
            });
        }
    });
}

#[test]
fn a_type_cannot_double_without_end() {
    let doubled = |text, at| format!("{text} %t{} = type [1 x {{ %t{at}, %t{at} }}]", at + 1);
    let error = check((0..100).fold("%t0 = type i8".to_owned(), doubled)).unwrap_err();
    assert!(error.message().contains("longer than the limit"), "{error}");
}

#[test]
fn brackets_that_are_only_skimmed_may_nest_without_limit() {
    check(format!("!0 = {}{}", "!{".repeat(100_000), "}".repeat(100_000))).unwrap();
}
