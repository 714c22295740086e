//! The command line, in opt's spellings and irfold's own.

use std::fs::File;

use expect_test::expect;

use crate::{AFTER, BEFORE, BROKEN, Ran, Sandbox};

#[test]
fn opt_spellings() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in [
        ("", AFTER),
        ("-S -passes=instsimplify", AFTER),
        ("-passes instsimplify -o -", AFTER),
        ("--passes=module(function(instsimplify,verify)),verify -o=-", AFTER),
        ("-instsimplify -S -S -j2", AFTER),
        ("-p verify -instsimplify", AFTER),
        ("-passes=verify", BEFORE),
        ("-verify", BEFORE),
        ("-disable-output", ""),
    ] {
        assert_eq!(sandbox.run(&format!("in.ll {arguments}")).quiet(), expected, "{arguments}");
        let stdin = File::open(sandbox.path("in.ll")).unwrap();
        assert_eq!(
            Ran::from(sandbox.command(arguments).stdin(stdin)).quiet(),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn wrong_command_lines() {
    for (arguments, complaint) in [
        ("-passes=instsimplify,gvn", "adce and verify, not `gvn`"),
        ("-passes=default<O2>", "not `default<O2>`"),
        ("-passes=function(instsimplify", "parentheses"),
        ("-instcombine", "unknown option or pass '-instcombine'"),
        ("-opt-bisect-limit=3", "unknown option or pass"),
        ("--disable-rule no_such", "`irfold rules` lists them"),
        ("-j0", "invalid value"),
        ("in.ll", "needs --out-dir"),
    ] {
        let message = Sandbox::new().run(&format!("in.ll {arguments}")).failure(2);
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn an_error_shows_its_place() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.ll", [BEFORE, BROKEN].concat());
    expect![[r#"
        error: undefined value `%missing`
         --> bad.ll:6:10
          |
        6 |   ret i8 %missing
          |          ^^^^^^^^
    "#]]
    .assert_eq(&sandbox.run("bad.ll").failure(1));
    sandbox.write("long.ll", " ".repeat(5000) + "nonsense");
    assert!(sandbox.run("long.ll").failure(1).contains("long.ll:1:5001"));
    assert!(sandbox.run("absent.ll").failure(1).starts_with("error: cannot read absent.ll: "));
}

#[test]
fn keep_going_copies_what_it_cannot_read() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.ll", [BROKEN, BEFORE].concat());
    let ran = sandbox.run("bad.ll --keep-going");
    assert_eq!((ran.status, ran.stdout), (Some(0), [BROKEN, AFTER].concat()));
    expect![[r#"
        warning: undefined value `%missing`
         --> bad.ll:2:10
          |
        2 |   ret i8 %missing
          |          ^^^^^^^^
        note: this function was copied as it is
    "#]]
    .assert_eq(&ran.stderr);
}

#[test]
fn a_run_can_be_narrowed() {
    let sandbox = Sandbox::new();
    let [before, after] = [BEFORE, AFTER].map(|text| text.replace("@f", "@g"));
    sandbox.write("two.ll", [BEFORE, &before].concat());
    assert_eq!(sandbox.run("two.ll --function g").quiet(), [BEFORE, &after].concat());
    assert_eq!(sandbox.run("two.ll --function @f --function g").quiet(), [AFTER, &after].concat());
    assert_eq!(sandbox.run("two.ll --fuel 1").quiet(), [AFTER, &before].concat());
    assert_eq!(
        sandbox.run("two.ll --function h").failure(1),
        "error: two.ll defines no function @h\n"
    );

    let frozen = "define i8 @f(i8 noundef %x) {\n  %a = freeze i8 %x\n  ret i8 %a\n}\n";
    sandbox.write("freeze.ll", frozen);
    assert_ne!(sandbox.run("freeze.ll").quiet(), frozen);
    assert_eq!(sandbox.run("freeze.ll --disable-rule freeze_of_defined").quiet(), frozen);
}

fn eval(arguments: &str, text: &str) -> Ran {
    Ran::from(Sandbox::new().command(&format!("eval {arguments}")).arg(text))
}

#[test]
fn eval_folds() {
    for (arguments, text, expected) in [
        ("", "add nsw i8 127, 1", "i8 -128  ; refines poison"),
        ("", "add i8 127, 1", "i8 -128"),
        ("", "%r = select i1 false, i8 %7, i8 %0", "i8 %0"),
        ("", "call i8 @llvm.umax.i8(i8 1, i8 -1)", "i8 -1"),
        ("", "icmp eq ptr @g, null", "i1 false"),
        ("", "mul (i8 3, i8 5)", "i8 15"),
        ("", "i64 ptrtoint (ptr getelementptr (i32, ptr null, i64 3) to i64)", "i64 12"),
        ("-data-layout=E", "bitcast <2 x i8> <i8 0, i8 1> to i16", "i16 1"),
        ("-mtriple=x86_64-linux-gnu", "bitcast <2 x i8> <i8 0, i8 1> to i16", "i16 256"),
    ] {
        assert_eq!(eval(arguments, text).quiet(), format!("{expected}\n"));
    }
    expect![[r#"
        error: `2.0` is not a constant of type `i8`
         --> <argument>:1:11
          |
        1 | add i8 1, 2.0
          |           ^^^
    "#]]
    .assert_eq(&eval("", "add i8 1, 2.0").failure(1));
    expect![[r#"
        error: expected `,`, found nothing
         --> <argument>:1:9
          |
        1 | add i8 1
          |         ^
    "#]]
    .assert_eq(&eval("", "add i8 1").failure(1));
}

#[test]
fn library_calls_can_be_left_alone() {
    let call = "call double @sqrt(double 4.0)";
    assert_eq!(eval("-disable-builtin=sin", call).quiet(), "double 2.000000e+00\n");
    for flag in ["-disable-builtin sqrt", "-disable-simplify-libcalls", "-disable-fp-call-folding"]
    {
        let ran = eval(flag, call);
        assert_eq!(
            (ran.stdout.trim_end(), ran.stderr.as_str()),
            (call, "note: it does not fold\n")
        );
    }
}

#[test]
fn help_and_completions() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("-help").quiet().contains("Exit status"));
    assert!(sandbox.run("completions bash").quiet().contains("--disable-rule"));
}

#[test]
fn optnone_is_obeyed_aloud_or_ignored() {
    let sandbox = Sandbox::new();
    let [before, after] = [BEFORE, AFTER].map(|text| text.replace("()", "() noinline optnone"));
    sandbox.write("in.ll", &before);
    let Ran { status, stdout, stderr } = sandbox.run("in.ll");
    assert_eq!((status, &stdout), (Some(0), &before));
    expect![[r#"
        note: nothing changed in in.ll, where `optnone` marks 1 of 1 functions; `--ignore-optnone` simplifies those too
    "#]]
    .assert_eq(&stderr);
    assert_eq!(sandbox.run("in.ll -passes=verify").quiet(), before);
    assert_eq!(sandbox.run("in.ll --ignore-optnone").quiet(), after);
    assert!(sandbox.run("in.ll --ignore-optnone --verify").stderr.contains("folds: 1 proved"));

    sandbox.write("in.ll", before.clone() + &BEFORE.replace("@f", "@g"));
    assert_eq!(sandbox.run("in.ll").quiet(), before + &AFTER.replace("@f", "@g"));
}

#[test]
fn the_llvm_version_says_what_a_star_means() {
    let sandbox = Sandbox::new();
    let typed = "define i8* @f(i32* %p) {\n  %q = bitcast i32* %p to i8*\n  ret i8* %q\n}\n";
    sandbox.write("typed.ll", typed);
    assert_eq!(sandbox.run("typed.ll").quiet(), typed);
    assert!(sandbox.run("--llvm-version 22 typed.ll").quiet().contains("ret i8* %p"));
    assert!(sandbox.run("--llvm-version 24 typed.ll").failure(2).contains("14 to 23"));
}

#[test]
fn text_from_a_later_llvm_gets_a_warning_or_a_note() {
    let sandbox = Sandbox::new();
    let marked = BEFORE.replace("@f()", "@g(i8 novel) novel");
    sandbox.write("new.ll", format!("{BEFORE}{marked}"));
    let ran = sandbox.run("new.ll");
    assert_eq!((ran.status, ran.stdout), (Some(0), format!("{AFTER}{marked}")));
    assert!(ran.stderr.starts_with("warning: new.ll:5: unknown attribute `novel`"));
    assert_eq!(ran.stderr.lines().count(), 1);

    sandbox.write("new.ll", BEFORE.replace("add", "novel"));
    assert!(sandbox.run("new.ll").failure(1).contains("may be from a newer LLVM"));
}
