//! New constants are spelled as every LLVM from 14 on reads them.

use expect_test::expect;

use crate::check;

#[test]
fn vectors_have_no_splat_keyword() {
    check(
        "
        define <2 x i8> @fixed() {
          %r = add <2 x i8> <i8 1, i8 2>, <i8 2, i8 1>
          ret <2 x i8> %r
        }
        define <vscale x 2 x i1> @scalable() {
          %r = icmp eq <vscale x 2 x i8> zeroinitializer, zeroinitializer
          ret <vscale x 2 x i1> %r
        }
        ",
        expect![[r#"
            define <2 x i8> @fixed() {
              ret <2 x i8> <i8 3, i8 3>
            }
            define <vscale x 2 x i1> @scalable() {
              ret <vscale x 2 x i1> shufflevector (<vscale x 2 x i1> insertelement (<vscale x 2 x i1> poison, i1 true, i64 0), <vscale x 2 x i1> poison, <vscale x 2 x i32> zeroinitializer)
            }
        "#]],
    );
}

#[test]
fn aggregates_and_addresses() {
    check(
        r#"
        @"odd name" = global [4 x i32] zeroinitializer
        define <{ [2 x i8], {}, float }> @nested() {
          %a = insertvalue <{ [2 x i8], {}, float }> zeroinitializer, i8 34, 0, 1
          %b = insertvalue <{ [2 x i8], {}, float }> %a, float 0.5, 2
          ret <{ [2 x i8], {}, float }> %b
        }
        define ptr @address() {
          %r = getelementptr inbounds i32, ptr @"odd name", i64 2
          ret ptr %r
        }
        "#,
        expect![[r#"
            @"odd name" = global [4 x i32] zeroinitializer
            define <{ [2 x i8], {}, float }> @nested() {
              ret <{ [2 x i8], {}, float }> <{ [2 x i8] c"\00\22", {} zeroinitializer, float 5.000000e-01 }>
            }
            define ptr @address() {
              ret ptr getelementptr inbounds (i8, ptr @"odd name", i64 8)
            }
        "#]],
    );
}
