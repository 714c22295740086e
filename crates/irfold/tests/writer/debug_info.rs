//! Debug uses follow a replaced value, and those of a deleted one are salvaged.

use expect_test::expect;

use crate::{run, unindent};

/// What becomes of each `#dbg_` line of `body`, as records and as calls to intrinsics.
fn check(body: &str, records: expect_test::Expect, intrinsics: expect_test::Expect) {
    let as_call =
        |line: &str| match line.strip_prefix("#dbg_").and_then(|rest| rest.split_once('(')) {
            Some((kind, rest)) => {
                let arguments =
                    rest.replace(", !0", ", metadata !0").replace(", !DIE", ", metadata !DIE");
                format!(
                    "call void @llvm.dbg.{kind}(metadata {}), !dbg !1\n",
                    arguments.trim_end_matches(", !1)")
                )
            }
            None => format!("{line}\n"),
        };
    let body = unindent(body);
    let calls: String = body.lines().map(as_call).collect();
    for (body, expected) in [(body, records), (calls, intrinsics)] {
        let module = format!(
            "define void @f(i32 %x, i32 %y, ptr %p) {{\n{body}ret void\n}}\n\
             declare void @llvm.dbg.value(metadata, metadata, metadata)\n\
             declare void @llvm.dbg.declare(metadata, metadata, metadata)\n\
             !0 = !{{}}\n!1 = !{{}}\n"
        );
        let output = String::from_utf8(run(&irfold::Options::new(), module)).unwrap();
        let lines = output.lines().skip(1).take_while(|&line| line != "ret void");
        let brief = |line: &str| {
            let noise = ["call void @llvm.", "metadata ", "DW_OP_", "!0, ", ", !dbg !1", ", !1"];
            noise.iter().fold(format!("{line}\n"), |line, noise| line.replace(noise, ""))
        };
        expected.assert_eq(&lines.map(brief).collect::<String>());
    }
}

#[test]
fn replaced_renumbered_and_lost() {
    check(
        "
        %1 = add i32 1, 2
        #dbg_value(i32 %1, !0, !DIExpression(), !1)
        %2 = load volatile i32, ptr %p
        #dbg_value(!DIArgList(i32 %2, i32 %1), !0, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_or), !1)
        %3 = load i32, ptr %p
        %4 = add i32 %3, 1
        #dbg_value(i32 %4, !0, !DIExpression(), !1)
        ",
        expect![[r#"
            #dbg_value(i32 3, !DIExpression())
            %1 = load volatile i32, ptr %p
            #dbg_value(!DIArgList(i32 %1, i32 3), !DIExpression(LLVM_arg, 0, LLVM_arg, 1, or))
            #dbg_value(i32 undef, !DIExpression())
        "#]],
        expect![[r#"
            dbg.value(i32 3, !DIExpression())
            %1 = load volatile i32, ptr %p
            dbg.value(!DIArgList(i32 %1, i32 3), !DIExpression(LLVM_arg, 0, LLVM_arg, 1, or))
            dbg.value(i32 undef, !DIExpression())
        "#]],
    );
}

#[test]
fn casts_and_arithmetic() {
    check(
        "
        %wide = sext i32 %x to i64
        #dbg_value(i64 %wide, !0, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !1)
        %number = ptrtoint ptr %p to i64
        #dbg_value(i64 %number, !0, !DIExpression(), !1)
        %less = add i32 %x, -5
        %product = mul i32 %less, %y
        #dbg_value(i32 %product, !0, !DIExpression(), !1)
        %more = add i32 %x, 1
        #dbg_value(i32 %more, !0, !DIExpression(DW_OP_plus_uconst, 2, DW_OP_stack_value), !1)
        %below = icmp slt i32 %x, 7
        #dbg_value(i1 %below, !0, !DIExpression(), !1)
        ",
        expect![[r#"
            #dbg_value(i32 %x, !DIExpression(LLVM_convert, 32, DW_ATE_signed, LLVM_convert, 64, DW_ATE_signed, stack_value, LLVM_fragment, 0, 64))
            #dbg_value(ptr %p, !DIExpression())
            #dbg_value(!DIArgList(i32 %x, i32 %y), !DIExpression(LLVM_arg, 0, constu, 5, minus, LLVM_arg, 1, mul, stack_value))
            #dbg_value(i32 %x, !DIExpression(plus_uconst, 3, stack_value))
            #dbg_value(i32 %x, !DIExpression(constu, 32, shl, constu, 32, shra, consts, 7, lt, stack_value))
        "#]],
        expect![[r#"
            dbg.value(i32 %x, !DIExpression(LLVM_convert, 32, DW_ATE_signed, LLVM_convert, 64, DW_ATE_signed, stack_value, LLVM_fragment, 0, 64))
            dbg.value(ptr %p, !DIExpression())
            dbg.value(!DIArgList(i32 %x, i32 %y), !DIExpression(LLVM_arg, 0, constu, 5, minus, LLVM_arg, 1, mul, stack_value))
            dbg.value(i32 %x, !DIExpression(plus_uconst, 3, stack_value))
            dbg.value(i1 undef, !DIExpression())
        "#]],
    );
}

#[test]
fn offsets() {
    check(
        "
        %field = getelementptr { i8, [4 x i16] }, ptr %p, i64 1, i32 1, i64 2
        #dbg_declare(ptr %field, !0, !DIExpression(), !1)
        %element = getelementptr [4 x i16], ptr %p, i32 %x, i64 1
        #dbg_value(ptr %element, !0, !DIExpression(), !1)
        #dbg_declare(ptr %element, !0, !DIExpression(), !1)
        ",
        expect![[r#"
            #dbg_declare(ptr %p, !DIExpression(plus_uconst, 16))
            #dbg_value(!DIArgList(ptr %p, i32 %x), !DIExpression(LLVM_arg, 0, LLVM_arg, 1, constu, 32, shl, constu, 32, shra, constu, 8, mul, plus, plus_uconst, 2, stack_value))
            #dbg_declare(ptr undef, !DIExpression())
        "#]],
        expect![[r#"
            dbg.declare(ptr %p, !DIExpression(plus_uconst, 16))
            dbg.value(!DIArgList(ptr %p, i32 %x), !DIExpression(LLVM_arg, 0, LLVM_arg, 1, constu, 32, shl, constu, 32, shra, constu, 8, mul, plus, plus_uconst, 2, stack_value))
            dbg.declare(ptr undef, !DIExpression())
        "#]],
    );
}

#[test]
fn an_assignment_has_two_locations() {
    crate::check(
        "
        define void @f(i32 %x, ptr %p) {
          %value = shl i32 %x, 2
          %place = getelementptr i8, ptr %p, i64 4
          #dbg_assign(i32 %value, !0, !DIExpression(), !0, ptr %place, !1, !0)
          ret void
        }
        !0 = !{}
        !1 = !DIExpression()
        ",
        expect![[r#"
            define void @f(i32 %x, ptr %p) {
              #dbg_assign(i32 %x, !0, !DIExpression(DW_OP_constu, 2, DW_OP_shl, DW_OP_stack_value), !0, ptr %p, !DIExpression(DW_OP_plus_uconst, 4), !0)
              ret void
            }
            !0 = !{}
            !1 = !DIExpression()
        "#]],
    );
}

#[test]
fn a_chain_too_long_to_describe_is_lost() {
    let step = |n: usize| format!("%v{} = {} i32 %v{n}, 3\n", n + 1, ["add", "xor"][n % 2]);
    let chain: String = (0..100).map(step).collect();
    let body =
        format!("%v0 = mul i32 %x, 3\n{chain}#dbg_value(i32 %v100, !0, !DIExpression(), !1)\n");
    check(
        &body,
        expect![[r#"
            #dbg_value(i32 undef, !DIExpression())
        "#]],
        expect![[r#"
            dbg.value(i32 undef, !DIExpression())
        "#]],
    );
}
