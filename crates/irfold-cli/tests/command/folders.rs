//! Many modules in one run.

use crate::{AFTER, BEFORE, BROKEN, Sandbox};

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.ll", BROKEN);
    sandbox.write("src/deep/b.ll", BEFORE);
    sandbox.write("src/notes.txt", "not IR");
    let message = sandbox.run("src absent.ll in.ll --out-dir out").failure(1);
    assert!(
        message.contains("a.ll:2:10") && message.ends_with("error: 2 of 4 inputs failed\n"),
        "{message}"
    );
    assert_eq!(sandbox.names("out"), ["deep", "in.ll"]);
    assert_eq!([sandbox.read("out/deep/b.ll"), sandbox.read("out/in.ll")], [AFTER, AFTER]);
}

#[test]
fn the_output_folder_is_not_read() {
    let sandbox = Sandbox::new();
    sandbox.run(". --out-dir out").quiet();
    sandbox.run(". --out-dir out").quiet();
    assert_eq!(sandbox.names("out"), ["in.ll"]);
}

#[test]
fn a_folder_can_be_simplified_in_place() {
    let sandbox = Sandbox::new();
    sandbox.run(". --out-dir .").quiet();
    assert_eq!(sandbox.read("in.ll"), AFTER);
}

#[test]
fn two_inputs_may_not_share_an_output() {
    let sandbox = Sandbox::new();
    sandbox.write("other/in.ll", BEFORE);
    assert!(
        sandbox.run("in.ll other/in.ll --out-dir out").failure(2).contains("would both be written")
    );
    assert!(!sandbox.path("out").exists());
}

#[test]
fn reports_come_in_the_order_of_the_inputs() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (10..40).map(|n| format!("{n}.ll")).collect();
    for name in &names {
        sandbox.write(name, BEFORE);
    }
    let diff = sandbox.run(&format!("{} --diff -j4", names.join(" "))).quiet();
    assert_eq!(
        diff.lines().filter_map(|line| line.strip_prefix("--- ")).collect::<Vec<_>>(),
        names
    );
}
