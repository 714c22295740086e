//! `--explain`, `--diff`, `--stats` and `rules`.

use expect_test::expect;

use crate::{AFTER, BEFORE, Ran, Sandbox};

const WITH_DEBUG_INFO: &str = r#"define i8 @f(i8 noundef %x) {
  %a = add i8 1, 2, !dbg !2
  store i8 %a, ptr poison
  %b = freeze i8 %x
  ret i8 %b
}
!0 = !DIFile(filename: "a \22b\22.c", directory: "/src")
!1 = distinct !DISubprogram(name: "f, file: !9", file: !0)
!2 = !DILocation(line: 7, column: 3, scope: !1)
"#;

#[test]
fn explain() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", WITH_DEBUG_INFO);
    expect![[r#"
        in.ll:2: in @f, from a "b".c:7:3
             %a = add i8 1, 2, !dbg !2
          => i8 3
          by constant_fold: Every operand is a constant.
               on i8 1, i8 2
        in.ll:4: in @f
             %b = freeze i8 %x
          => i8 %x
          by freeze_of_defined: The value is neither undef nor poison.
    "#]]
    .assert_eq(&sandbox.run("in.ll --explain -o out.ll").quiet());
    expect![[r#"
        {"file":"in.ll","line":2,"function":"f","instruction":"%a = add i8 1, 2, !dbg !2","type":"i8","replacement":"3","rule":"constant_fold","rule_text":null,"description":"Every operand is a constant.","operands":["i8 1","i8 2"],"premises":[],"source":{"file":"a \"b\".c","line":7,"column":3}}
        {"file":"in.ll","line":4,"function":"f","instruction":"%b = freeze i8 %x","type":"i8","replacement":"%x","rule":"freeze_of_defined","rule_text":null,"description":"The value is neither undef nor poison.","operands":[],"premises":[],"source":null}
    "#]].assert_eq(&sandbox.run("in.ll --explain=json -disable-output").quiet());
}

#[test]
fn an_explanation_gives_the_operands_and_what_decided_a_comparison() {
    let sandbox = Sandbox::new();
    let body = "
entry:
  %two = add i8 1, 1
  %six = mul i8 %two, 3
  %unrelated = icmp eq i8 %z, 9
  call void @llvm.assume(i1 %unrelated)
  %first = icmp ult i8 %a, %b
  call void @llvm.assume(i1 %first)
  %second = icmp uge i8 %b, %c
  br i1 %second, label %out, label %in
in:
  %r = icmp ult i8 %a, %c
  call void @g(i8 %six, i8 %z, i1 %r)
  br label %out
out:
  ret void
";
    let head = "declare void @g(i8, i8, i1)\ndefine void @f(i8 %a, i8 %b, i8 %c, i8 %z)";
    sandbox.write("in.ll", format!("{head} {{{body}}}"));
    expect![[r#"
        in.ll:4: in @f
             %two = add i8 1, 1
          => i8 2
          by constant_fold: Every operand is a constant.
               on i8 1, i8 1
        in.ll:5: in @f
             %six = mul i8 %two, 3
          => i8 6
          by constant_fold: Every operand is a constant.
               on i8 2, i8 3
        in.ll:13: in @f
             %r = icmp ult i8 %a, %c
          => i1 true
          by decided_comparison: What is known of the operands here decides the comparison.
               where %a has range 0..=254
               where %c has range 2..=255
               where %second is false
               where %first is true
    "#]]
    .assert_eq(&sandbox.run("in.ll --explain --disable-output").quiet());
}

#[test]
fn an_explanation_makes_way_for_the_module() {
    let ran = Sandbox::new().run("--explain in.ll");
    assert_eq!(ran.stdout, AFTER);
    assert!(ran.stderr.starts_with("in.ll:2: in @f\n"));
}

#[test]
fn diff() {
    let sandbox = Sandbox::new();
    let filler = "  call void @g()\n".repeat(7);
    let body = format!(
        "  %1 = add i8 1, 2\n  %2 = call i8 @h(i8 %1)\n  %3 = call i8 @h(i8 0)\n{filler}  ret i8 %3\n"
    );
    sandbox.write(
        "in.ll",
        format!("declare void @g()\ndeclare i8 @h(i8)\ndefine i8 @f() {{\n{body}}}"),
    );
    expect![[r#"
        --- in.ll
        +++ in.ll
        @@ -1,9 +1,8 @@
         declare void @g()
         declare i8 @h(i8)
         define i8 @f() {
        -  %1 = add i8 1, 2
        -  %2 = call i8 @h(i8 %1)
        -  %3 = call i8 @h(i8 0)
        +  %1 = call i8 @h(i8 3)
        +  %2 = call i8 @h(i8 0)
           call void @g()
           call void @g()
           call void @g()
        @@ -11,5 +10,5 @@
           call void @g()
           call void @g()
           call void @g()
        -  ret i8 %3
        +  ret i8 %2
         }
        \ No newline at end of file
    "#]]
    .assert_eq(&sandbox.run("in.ll --diff").quiet());
    expect![[r#"
        --- in.ll
        +++ in.ll
        @@ -1,8 +1,7 @@
         declare void @g()
         declare i8 @h(i8)
         define i8 @f() {
        -  %1 = add i8 1, 2
        -  %2 = call i8 @h(i8 %1)
        +  %2 = call i8 @h(i8 3)
           %3 = call i8 @h(i8 0)
           call void @g()
           call void @g()
    "#]]
    .assert_eq(&sandbox.run("in.ll --diff --keep-numbers -o out.ll").quiet());
    assert_eq!(sandbox.run("out.ll --diff").quiet(), "");
}

#[test]
fn stats() {
    let ran = Sandbox::new().run("in.ll --stats");
    assert_eq!(ran.stdout, AFTER);
    let without_time = |line: &str| {
        if line.contains('.') && !line.contains('%') {
            format!("{}\n", &line[10..])
        } else {
            format!("{line}\n")
        }
    };
    expect![[r#"
        Totals
                 1  functions changed, of 1
                 1  instructions removed, of 2
                 1  folds
                 0  by proved rules, 0.0% of the simplifier's 1
        Folds by rule
                 1  constant_fold
        Milliseconds by phase, summed over threads
          index
          parse
          simplify
          splice
          write
          elapsed
    "#]]
    .assert_eq(&ran.stderr.lines().map(without_time).collect::<String>());
}

#[test]
fn stats_give_the_share_of_proved_rules_among_the_simplifiers_folds() {
    let sandbox = Sandbox::new();
    let body = "%s = alloca i8 store i8 %x, ptr %s %a = load i8, ptr %s %z = sub i8 1, 1 \
                %b = or i8 %a, %z %c = and i8 %b, %b %d = add i8 %c, 0 ret i8 %d";
    sandbox.write("in.ll", format!("define i8 @f(i8 %x) {{ {body} }}"));
    let stats = sandbox.run("in.ll --clean --stats").stderr;
    assert!(stats.contains(" 3  by proved rules, 75.0% of the simplifier's 4\n"), "{stats}");
}

#[test]
fn rules_are_searched() {
    let sandbox = Sandbox::new();
    let (all, some) = (sandbox.run("rules").quiet(), sandbox.run("rules FREEZE").quiet());
    assert!(all.contains("constant_fold: ") && !some.contains("constant_fold: "));
    assert!(some.contains("freeze_of_defined: "));
    assert_eq!(sandbox.run("rules zebra").failure(1), "error: no rule mentions `zebra`\n");
}

#[test]
fn colour_is_the_users_choice() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("in.ll --diff");
    assert!(Ran::from(command.env("CLICOLOR_FORCE", "1")).quiet().contains("\x1b[31m-  %a = add"));
    assert!(!Ran::from(command.env("NO_COLOR", "1")).quiet().contains('\x1b'));
}

#[test]
fn control_codes_in_the_input_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", BEFORE.replace("%a", "%\"\x1b[2J\""));
    sandbox.write("bad.ll", "define void @f() { br label %\"\x1b[2J\" }");
    for arguments in
        ["in.ll --diff", "in.ll --explain -o out.ll", "in.ll --explain=json -o out.ll", "bad.ll"]
    {
        let Ran { stdout, stderr, .. } =
            Ran::from(sandbox.command(arguments).env("CLICOLOR_FORCE", "1"));
        let shown = stdout + &stderr;
        assert!(shown.contains("[2J") && !shown.contains("\x1b[2J"), "{shown}");
    }
}
