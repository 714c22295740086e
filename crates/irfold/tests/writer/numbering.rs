//! The numbers of unnamed values and blocks.

use expect_test::expect;
use irfold::Options;

use crate::{check, check_with};

const LOOP: &str = "
    %10 = type { i8 }
    define i8 @f(i8 %0, ptr %1) {
      %3 = add i8 1, 1
      %4 = add i8 %3, 1
      %5 = alloca %10
      %6 = add i8 %4, %0
      br label %10

    10:                                               ; preds = %10, %2
      %11 = phi i8 [ %6, %2 ], [ %12, %10 ]
      %12 = call i8 %1(i8 %11, ptr %5)
      %again = icmp ne i8 %12, 0
      br i1 %again, label %10, label %13

    13: ; preds = %10
      ret i8 %12
    }
    ";

#[test]
fn numbers_close_up_but_a_type_keeps_its_own() {
    check(
        LOOP,
        expect![[r#"
        %10 = type { i8 }
        define i8 @f(i8 %0, ptr %1) {
          %3 = alloca %10
          %4 = add i8 3, %0
          br label %5

        5:                                                ; preds = %5, %2
          %6 = phi i8 [ %4, %2 ], [ %7, %5 ]
          %7 = call i8 %1(i8 %6, ptr %3)
          %again = icmp ne i8 %7, 0
          br i1 %again, label %5, label %8

        8: ; preds = %5
          ret i8 %7
        }
    "#]],
    );
}

#[test]
fn numbers_can_be_kept() {
    check_with(
        &Options::new().keep_numbers(true),
        LOOP,
        expect![[r#"
        %10 = type { i8 }
        define i8 @f(i8 %0, ptr %1) {
          %5 = alloca %10
          %6 = add i8 3, %0
          br label %10

        10:                                               ; preds = %10, %2
          %11 = phi i8 [ %6, %2 ], [ %12, %10 ]
          %12 = call i8 %1(i8 %11, ptr %5)
          %again = icmp ne i8 %12, 0
          br i1 %again, label %10, label %13

        13: ; preds = %10
          ret i8 %12
        }
    "#]],
    );
}

const IMPLIED: &str = "
    define i8 @f(ptr) {
      add i8 1, 1
      call i8 %0(i8 %2)
      add i8 2, 2
      br label %5
      call i8 %0(i8 %3)
      ret i8 %6
    }
    ";

#[test]
fn implied_numbers_stay_implied() {
    check(
        IMPLIED,
        expect![[r#"
        define i8 @f(ptr) {
          call i8 %0(i8 2)
          br label %3
          call i8 %0(i8 %2)
          ret i8 %4
        }
    "#]],
    );
}

#[test]
fn an_implied_number_after_a_gap_is_spelled_out() {
    check_with(
        &Options::new().keep_numbers(true),
        IMPLIED,
        expect![[r#"
        define i8 @f(ptr) {
          %3 = call i8 %0(i8 2)
          br label %5
          5: call i8 %0(i8 %3)
          ret i8 %6
        }
    "#]],
    );
}

#[test]
fn block_addresses_follow_their_blocks_everywhere() {
    check(
        "
        @table = constant [2 x ptr] [ptr blockaddress(@jump, %4), ptr blockaddress(@jump, %named)]
        define ptr @untouched() {
          ret ptr blockaddress(@jump, %4)
        }
        define ptr @jump(ptr %0) {
          %2 = add i8 1, 1
          %3 = add i8 1, 2
          indirectbr ptr %0, [label %4, label %named]
        4:
          ret ptr blockaddress(@jump, %4)
        named:
          %loaded = load ptr, ptr @table
          ret ptr %loaded
        }
        !0 = !{ptr blockaddress(@jump, %4)}
        ",
        expect![[r#"
            @table = constant [2 x ptr] [ptr blockaddress(@jump, %2), ptr blockaddress(@jump, %named)]
            define ptr @untouched() {
              ret ptr blockaddress(@jump, %2)
            }
            define ptr @jump(ptr %0) {
              indirectbr ptr %0, [label %2, label %named]
            2:
              ret ptr blockaddress(@jump, %2)
            named:
              ret ptr blockaddress(@jump, %2)
            }
            !0 = !{ptr blockaddress(@jump, %2)}
        "#]],
    );
}
