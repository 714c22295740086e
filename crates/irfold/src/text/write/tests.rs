//! The writer on its own: what it prints must say all that the source did.

use super::{Cursor, Names, Numbering, Sourced, Writer};
use crate::ir::{Editor, InstId, Op, Opcode, Place, TypeId};
use crate::text::{BodyReader, Index, Target};

fn edited(text: &str, edit: impl Fn(&mut Editor<'_>, &[InstId])) -> String {
    let (index, mut pool) = Index::read(text.as_bytes(), Target::default()).unwrap();
    let (mut reader, mut names) = (BodyReader::new(&index), Names::default());
    let mut cursor = Cursor::new(&index, 0, Vec::new());
    cursor.keep_perishables();
    for definition in &index.definitions {
        let (function, spans) = reader.read(&mut pool, definition).unwrap();
        let instructions: Vec<_> = function.instructions().collect();
        function.edit(&mut pool, &index, |editor| edit(editor, &instructions));
        let sourced = Sourced::new(&index, &pool, function, spans);
        names.assign(sourced, Numbering::Consecutive);
        Writer::new(sourced, &names).write_in_place(&mut cursor);
    }
    cursor.finish(text.len()).into_string()
}

fn reprinted(text: &str) -> String {
    edited(text, |editor, all| all.iter().for_each(|&inst| _ = editor.carried_mut(inst)))
}

#[test]
fn every_kind_of_instruction_is_printed_as_llvm_prints_it() {
    let text = include_str!("instructions.ll");
    assert_eq!(reprinted(text), text);
    let crlf = text.replace('\n', "\r\n");
    assert_eq!(reprinted(&crlf), crlf);
}

#[test]
fn a_handler_that_lacks_its_pad_stays_a_handler() {
    let text =
        include_str!("instructions.ll").replace("[label %handler]", "[label %end, label %handler]");
    assert!(text.contains("[label %end, label %handler]"));
    assert_eq!(reprinted(&text), text);
}

#[test]
fn what_is_printed_reads_back_the_same() {
    for text in [
        include_str!("../../../tests/reading/current.ll"),
        include_str!("../../../tests/reading/typed.ll"),
        include_str!("../../../tests/reading/llvm23.ll"),
    ] {
        let once = reprinted(text);
        assert_eq!(reprinted(&once), once);
    }
}

const DIAMOND: &str = "define i8 @f(i1 %0, i8 %1) {
  %3 = add i8 %1, 1 ; first
    #dbg_value(i8 %3, !0, !DIExpression(), !0)
  br i1 %0, label %4, label %5, !prof !0

4:                                                ; preds = %2
  br label %5

5:                                                ; preds = %4, %2
  %6 = phi i8 [ %3, %4 ], [ 7, %2 ]
  ret i8 %6
}
!0 = !{}
";

#[test]
fn new_instructions_get_lines_and_numbers() {
    let output = edited(DIAMOND, |editor, all| {
        let operands = [all[0].into(); 2];
        let op = Op::new(Opcode::Mul, TypeId::I8, &operands);
        let square = editor.insert(Place::After(all[0]), op, &[], crate::ir::Detail::None);
        editor.set_use(all[3], 1, square.into());
    });
    expect_test::expect![[r#"
        define i8 @f(i1 %0, i8 %1) {
          %3 = add i8 %1, 1 ; first
          %4 = mul i8 %3, %3
            #dbg_value(i8 %3, !0, !DIExpression(), !0)
          br i1 %0, label %5, label %6, !prof !0

        5:                                                ; preds = %2
          br label %6

        6:                                                ; preds = %5, %2
          %7 = phi i8 [ %3, %5 ], [ %4, %2 ]
          ret i8 %7
        }
        !0 = !{}
    "#]]
    .assert_eq(&output);
}

#[test]
fn phis_and_comments_follow_the_edges() {
    let output = edited(DIAMOND, |editor, all| {
        let (entry, side) = (editor[all[0]].block, editor[all[2]].block);
        editor.terminate(entry, Op::new(Opcode::Br, TypeId::VOID, &[]), &[side]);
        editor.merge_with_successor(entry);
        editor.split_block(all[4]);
    });
    expect_test::expect![[r#"
        define i8 @f(i1 %0, i8 %1) {
          %3 = add i8 %1, 1 ; first
            #dbg_value(i8 %3, !0, !DIExpression(), !0)
          br label %4

        4:                                                ; preds = %2
          %5 = phi i8 [ %3, %2 ]
          br label %6

        6:                                                ; preds = %4
          ret i8 %5
        }
        !0 = !{}
    "#]]
    .assert_eq(&output);
}

#[test]
fn a_moved_instruction_leaves_its_comment_and_its_records() {
    let output = edited(DIAMOND, |editor, all| editor.move_to(all[0], Place::Before(all[2])));
    expect_test::expect![[r#"
        define i8 @f(i1 %0, i8 %1) {
          ; first
            #dbg_value(i8 %4, !0, !DIExpression(), !0)
          br i1 %0, label %3, label %5, !prof !0

        3:                                                ; preds = %2
          %4 = add i8 %1, 1
          br label %5

        5:                                                ; preds = %3, %2
          %6 = phi i8 [ %4, %3 ], [ 7, %2 ]
          ret i8 %6
        }
        !0 = !{}
    "#]]
    .assert_eq(&output);
}
