//! `irfold verify` and `--verify`, on functions so small that they need no solver.

use crate::{AFTER, BROKEN, Ran, Sandbox};

#[test]
fn verify_gives_a_verdict_on_each_function() {
    let sandbox = Sandbox::new();
    sandbox.write("out.ll", AFTER);
    assert_eq!(
        sandbox.run("verify in.ll out.ll").quiet(),
        "@f: proved\nfunctions: 1 proved, 0 refuted, 0 unknown\n"
    );

    sandbox.write("out.ll", AFTER.replace('3', "4") + &AFTER.replace("@f", "@g"));
    let Ran { status, stdout, .. } = sandbox.run("verify in.ll out.ll");
    assert_eq!(status, Some(1));
    assert_eq!(
        stdout,
        "@f: refuted: 3 becomes 4\n@g: unknown: the first module does not define it\n\
         functions: 0 proved, 1 refuted, 1 unknown\n"
    );

    sandbox.write("out.ll", BROKEN);
    assert!(sandbox.run("verify in.ll out.ll").failure(1).contains("out.ll:2:10"));
}

#[test]
fn a_run_proves_the_folds_that_it_makes() {
    let sandbox = Sandbox::new();
    let Ran { status, stdout, stderr } = sandbox.run("--verify in.ll");
    assert_eq!((status, stdout.as_str()), (Some(0), AFTER));
    assert_eq!(stderr, "in.ll: folds: 1 proved, 0 refuted, 0 unknown\n");
    assert!(sandbox.run("--verify --fuel 0 in.ll").stderr.contains(" 0 proved"));
}

#[test]
fn a_clean_up_says_which_functions_it_did_not_check() {
    let sandbox = Sandbox::new();
    let text = "define i1 @plain(i1 %x) {\n  br label %next\nnext:\n  ret i1 %x\n}\n\
                define void @spin() {\n  br label %a\na:\n  br label %b\nb:\n  br label %a\n}\n\
                define void @same() {\n  ret void\n}\n";
    sandbox.write("in.ll", text);
    let Ran { status, stderr, .. } = sandbox.run("--clean --verify in.ll");
    let lines: Vec<_> = stderr.lines().collect();
    assert_eq!((status, lines.len()), (Some(0), 2), "{stderr}");
    assert!(lines[0].starts_with("in.ll: @spin: unknown: "), "{stderr}");
    assert_eq!(
        lines[1],
        "in.ll: changed functions: 1 proved, 0 refuted, 1 unknown; \
         no change in the unknown ones was checked"
    );
}

#[test]
fn strict_fails_on_what_is_unknown_or_bounded() {
    let sandbox = Sandbox::new();
    sandbox.write("out.ll", AFTER);
    assert_eq!(sandbox.run("verify --strict in.ll out.ll").status, Some(0));
    sandbox.write("out.ll", AFTER.replace("@f", "@g"));
    assert_eq!(sandbox.run("verify in.ll out.ll").status, Some(0));
    assert_eq!(sandbox.run("verify --strict in.ll out.ll").status, Some(1));

    let text = "define void @f(i1 %c) {\n  %dead = alloca i8\n  br label %a\n\
                a:\n  br i1 %c, label %a, label %b\nb:\n  ret void\n}\n";
    sandbox.write("in.ll", text);
    let Ran { status, stderr, .. } = sandbox.run("--clean --verify in.ll");
    assert_eq!(status, Some(0));
    assert!(stderr.ends_with("0 proved, 0 refuted, 0 unknown, 1 bounded\n"), "{stderr}");
    let ran = sandbox.run("--clean --verify --strict in.ll -o strict.ll");
    assert!(ran.failure(1).contains("@f: bounded: "));
    assert!(!sandbox.path("strict.ll").exists());
}

#[test]
fn without_z3_the_error_says_how_to_install_it() {
    let sandbox = Sandbox::new();
    let text = "define i64 @f(i64 %x, i64 %y) {\n  %a = add i64 %x, %y\n  %b = sub i64 %y, %a\n  \
                %c = add i64 %b, %a\n  ret i64 %c\n}\n";
    sandbox.write("in.ll", text);
    let ran = Ran::from(sandbox.command("--verify in.ll -o out.ll").env("PATH", sandbox.path("")));
    assert!(ran.failure(1).contains("pip install z3-solver"));
    assert_eq!(sandbox.names(""), ["in.ll"]);
}

#[test]
fn a_fold_may_rest_on_the_branch_that_follows_it() {
    let sandbox = Sandbox::new();
    let body =
        "  %v = freeze i1 %b\n  br i1 %b, label %x, label %y\nx:\n  ret i1 %v\ny:\n  ret i1 %v\n";
    sandbox.write("in.ll", format!("define i1 @f(i1 %b) {{\n{body}}}\n"));
    let ran = sandbox.run("--verify --disable-output in.ll");
    assert_eq!(ran.stderr, "in.ll: folds: 1 proved, 0 refuted, 0 unknown\n");
}

#[test]
fn each_fold_in_a_long_chain_of_blocks_is_proved() {
    let sandbox = Sandbox::new();
    let block = |i| {
        format!("b{i}:\n  %k{i} = icmp ult i8 1, 2\n  br i1 %k{i}, label %b{}, label %out\n", i + 1)
    };
    let body: String = (0..20_000).map(block).collect();
    sandbox.write(
        "in.ll",
        format!("define void @f() {{\n{body}b20000:\n  ret void\nout:\n  ret void\n}}"),
    );
    let ran = sandbox.run("--verify --disable-output in.ll");
    assert_eq!(ran.stderr, "in.ll: folds: 20000 proved, 0 refuted, 0 unknown\n");
}

#[test]
fn the_solver_folds_what_the_simplifier_leaves() {
    let sandbox = Sandbox::new();
    let head = "define i3 @f(i3 noundef %x, i3 noundef %y)";
    let body = " {\n  %sum = add i3 %x, %y\n  store i3 %sum, ptr @g\n  %or = or i3 %x, %y\n  \
                %and = and i3 %x, %y\n  %r = add i3 %or, %and\n  ret i3 %r\n}\n@g = global i3 0\n";
    sandbox.write("in.ll", format!("{head}{body}"));
    assert!(sandbox.run("in.ll").quiet().contains("ret i3 %r"));
    for option in ["--solve", "-passes=solve", "-passes=function(dce,solve) -j1"] {
        let output = sandbox.run(&format!("in.ll {option}")).quiet().to_owned();
        assert!(output.contains("store i3 %sum, ptr @g\n  ret i3 %sum\n"), "{option}: {output}");
    }
    let explanation = sandbox.run("in.ll --solve --explain --disable-output").stdout;
    assert!(explanation.contains("  => i3 %sum\n  by solve: "), "{explanation}");
    assert!(explanation.contains("\n       %and = and i3 %x, %y\n"), "{explanation}");
    let stats = sandbox.run("in.ll --solve --stats --disable-output").stderr;
    for line in ["1  functions changed", "3  instructions removed", "1  solve\n"] {
        assert!(stats.contains(line), "{stats}");
    }
    assert!(sandbox.run("in.ll --solve --fuel 0").quiet().contains("ret i3 %r"));
    assert!(sandbox.run("in.ll --solve --fuel 1").quiet().contains("ret i3 %sum"));
    assert!(sandbox.run("in.ll --solve --keep-numbers").failure(2).contains("--keep-numbers"));

    sandbox.write("in.ll", format!("{head} noinline optnone{body}"));
    assert!(sandbox.run("in.ll --solve").stdout.contains("ret i3 %r"));
    assert!(sandbox.run("in.ll --solve --ignore-optnone").stdout.contains("ret i3 %sum"));
}

#[test]
fn a_number_and_a_name_that_looks_like_it_are_two_functions() {
    let sandbox = Sandbox::new();
    let module =
        |first| format!("define i2 @0() {{ ret i2 {first} }} define i2 @\"0\"() {{ ret i2 1 }}");
    sandbox.write("a.ll", module(1));
    sandbox.write("b.ll", module(0));
    assert!(sandbox.run("verify a.ll b.ll").stdout.contains("1 proved, 1 refuted"));
}
