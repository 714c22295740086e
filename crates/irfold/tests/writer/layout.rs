//! Spacing, comments and encodings.

use expect_test::expect;
use irfold::Options;

use crate::{check, check_with, run};

#[test]
fn comments_and_spacing_stay() {
    check(
        r#"
        ; define i8 @not_this() { %a }
        @s = constant [4 x i8] c"%a }"
        define   i8 @f( i8 %x ) {   ; %a
          %a = add i8 1,
                      2
          %b = mul i8 %a, 2 ; twice %a

          %c   =   add i8   %x ,%b   ; uses %b
          ret i8 %c
        }
        "#,
        expect![[r#"
            ; define i8 @not_this() { %a }
            @s = constant [4 x i8] c"%a }"
            define   i8 @f( i8 %x ) {   ; %a
              ; twice %a

              %c   =   add i8   %x ,6   ; uses %b
              ret i8 %c
            }
        "#]],
    );
}

#[test]
fn a_function_may_be_one_line_with_no_gaps() {
    check(
        r#"
        define i64 @f(ptr %p) { %a = add i8 1, 2 %"b c" = add i8 %a, 1 store i8%a,ptr %p%d = add i8 0, 0 store i8%"b c",ptr%p %e = or i8 1, 2 ret i64 0 }
        define ptr @g() { %"a" = add i64 1, 2 call void @h(i64%"a")%p=alloca i8,i64%"a"ret ptr %p }
        declare void @h(i64)
        "#,
        expect![[r#"
            define i64 @f(ptr %p) { store i8 3,ptr %p store i8 4,ptr%p ret i64 0 }
            define ptr @g() { call void @h(i64 3)%p=alloca i8,i64 3 ret ptr %p }
            declare void @h(i64)
        "#]],
    );
}

#[test]
fn bytes_that_are_not_utf8_are_copied() {
    let input = b"; caf\xe9\ndefine i8 @f() {\n\t%a = add i8 1, 2\t\n\tret i8 %a ; \xff\n}";
    assert_eq!(run(&Options::new(), input), b"; caf\xe9\ndefine i8 @f() {\n\tret i8 3 ; \xff\n}");
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    let input = "; größe\ndefine i8 @f() {\n  %a = add i8 1, 2\n  ret i8 %a\n}\n";
    let marked = format!("\u{feff}{input}");
    let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for encoded in [marked.as_bytes(), &little, &big] {
        assert_eq!(run(&Options::new(), encoded), run(&Options::new(), input));
    }
}

const USE_LIST_ORDERS: &str = "
    @g = global i8 0
    define i8 @untouched(i8 %x) {
      store i8 %x, ptr @g
      ret i8 %x
      uselistorder i8 %x, { 1, 0 }
    }
    define void @changed() {
      %unused = load i8, ptr @g
      ret void
    }
    uselistorder ptr @g, { 1, 0 }
    ";

#[test]
fn a_change_anywhere_drops_every_use_list_order() {
    check(
        USE_LIST_ORDERS,
        expect![[r#"
        @g = global i8 0
        define i8 @untouched(i8 %x) {
          store i8 %x, ptr @g
          ret i8 %x
        }
        define void @changed() {
          ret void
        }
    "#]],
    );
}

#[test]
fn no_comment_hides_a_use_list_order() {
    for comment in [" ; last", "\n; last", "\r; last\r", " /* last */", " /* one\nand two */ "] {
        let input = USE_LIST_ORDERS.replacen("{ 1, 0 }", &format!("{{ 1, 0 }}{comment}"), 1);
        let output = String::from_utf8(run(&Options::new(), &input)).unwrap();
        assert!(output.contains(comment.trim()) && !output.contains("uselistorder"), "{output}");
    }
}

#[test]
fn use_list_orders_stay_if_nothing_changes() {
    assert_eq!(
        run(&Options::new().function("untouched"), USE_LIST_ORDERS),
        USE_LIST_ORDERS.as_bytes()
    );
}

#[test]
fn the_target_is_set_or_added() {
    check_with(
        &Options::new().triple("powerpc-unknown-linux").data_layout("E"),
        r#"
        target datalayout = "e" ; little
        define i16 @f() {
          %a = bitcast <2 x i8> <i8 0, i8 1> to i16
          ret i16 %a
        }
        "#,
        expect![[r#"
            target triple = "powerpc-unknown-linux"
            target datalayout = "E" ; little
            define i16 @f() {
              ret i16 1
            }
        "#]],
    );
}

#[test]
fn a_line_may_end_in_a_carriage_return_alone() {
    let input = "define i8 @f() {\r  %a = add i8 1, 2\r  ret i8 %a\r}\r";
    assert_eq!(run(&Options::new(), input), b"define i8 @f() {\r  ret i8 3\r}\r");
}

#[test]
fn a_summary_goes_once_a_function_changes() {
    let module = |body: &str| format!("define i8 @f(i8 %x) {{\n{body}  ret i8 %x\n}}\n");
    let summary = "^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n^1 = blockcount: 1\n";
    let unchanged = module("") + summary;
    assert_eq!(irfold::simplify(&unchanged).unwrap(), unchanged);
    assert_eq!(irfold::simplify(&(module("  %y = or i8 %x, 0\n") + summary)).unwrap(), module(""));
}
