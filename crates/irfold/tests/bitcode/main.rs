//! Bitcode, with no LLVM: `make.sh` wrote the files that these tests read.

mod corrupt;
mod editing;

use irfold::{Bitcode, Function, LlvmVersion, Module, Options, Pass, Value};

/// A file, the text that it was made from, and the release that wrote it.
struct Fixture(&'static [u8], &'static str, u32);

macro_rules! fixture {
    ($folder:literal, $name:literal, $release:literal) => {
        Fixture(
            include_bytes!(concat!($name, ".bc")),
            include_str!(concat!($folder, "/", $name, ".ll")),
            $release,
        )
    };
}

const CURRENT: Fixture = fixture!("../reading", "current", 22);
const DARWIN: Fixture = fixture!(".", "darwin", 14);
const THIN: Fixture = fixture!(".", "thin", 22);
const TYPED: Fixture = fixture!("../reading", "typed", 14);
const ALL: [Fixture; 5] = [CURRENT, DARWIN, THIN, TYPED, fixture!("../reading", "llvm23", 23)];
/// `thin.bc` and `typed.bc`.
const TWO: &[u8] = include_bytes!("two.bc");

fn clean() -> Options {
    Options::new().passes(Pass::ALL)
}

#[track_caller]
fn run(options: &Options, input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    assert_eq!(options.run(input, &mut output).unwrap().warnings(), []);
    output
}

fn written(module: &Module) -> Vec<u8> {
    let mut bytes = Vec::new();
    module.write(&mut bytes).unwrap();
    bytes
}

/// The text of a function, without the numbers of its nodes, which each writing may change.
fn text(function: Function<'_>) -> String {
    let text = function.text();
    let parts = text.split('!').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect::<Vec<_>>().join("!")
}

#[track_caller]
fn text_of(bitcode: &[u8], function: &str) -> String {
    text(Module::parse(bitcode).unwrap().function(function).unwrap())
}

/// The instructions of a module, in terms that do not depend on its format.
fn outline(module: &Module) -> Vec<String> {
    let mut lines = Vec::new();
    for function in module.functions() {
        let results = function.instructions().map(Value::from);
        let locals: Vec<_> = function.params().into_iter().chain(results).collect();
        let operand = |value: Value<'_>| match locals.iter().position(|&local| local == value) {
            Some(position) => format!("%{position}"),
            None => value.to_string().split("blockaddress").next().unwrap().to_owned(),
        };
        for one in function.instructions() {
            let operands: Vec<_> = one.operands().into_iter().map(operand).collect();
            lines.push(format!(
                "{function}: {:?} {} {} {operands:?}",
                one.opcode(),
                one.flags(),
                one.ty()
            ));
        }
    }
    lines
}

#[test]
fn what_nothing_changed_comes_back_byte_for_byte() {
    for Fixture(bitcode, _, release) in ALL {
        assert_eq!(Bitcode::identify(bitcode).unwrap().release(), Some(release));
        assert_eq!(run(&Options::new().check_only(true), bitcode), bitcode);
        assert_eq!(written(&Module::parse(bitcode).unwrap()), bitcode);
    }
    assert_eq!(run(&Options::new().check_only(true), TWO), TWO);
}

#[test]
fn bitcode_gets_what_its_text_gets() {
    for Fixture(bitcode, text, release) in ALL {
        for options in [Options::new().check_only(true), Options::new(), clean()] {
            let told = options.clone().llvm_version(LlvmVersion::new(release).unwrap());
            let from_text = told.parse(run(&told, text.as_bytes())).unwrap();
            let from_bitcode = Module::parse(run(&options, bitcode)).unwrap();
            assert_eq!(from_bitcode.llvm_version().major(), release);
            assert_eq!(outline(&from_bitcode), outline(&from_text));
        }
    }
}

#[test]
fn the_old_denormal_strings_count_in_llvm_23_s_bitcode() {
    let output = run(&Options::new(), include_bytes!("denormal23.bc"));
    assert!(text_of(&output, "flushes").contains("ret i1 true"));
    assert!(text_of(&output, "string_wins").contains("ret i1 false"));
}

/// A new global changes the numbers in every body, so all are encoded.
#[test]
fn every_form_is_encoded_as_it_was_read() {
    for Fixture(bitcode, ..) in ALL {
        let module = Module::parse(bitcode).unwrap();
        module.declare_variable("added", module.parse_type("i77").unwrap()).unwrap();
        let again = Module::parse(written(&module)).unwrap();
        assert_eq!(again.global("added").unwrap().value_type().to_string(), "i77");
        let texts = |module: &Module| module.functions().map(text).collect::<Vec<_>>();
        assert_eq!(texts(&again), texts(&module));
    }
}

#[test]
fn a_module_gets_what_a_run_gets() {
    for Fixture(bitcode, ..) in ALL {
        let module = Module::parse(bitcode).unwrap();
        module.simplify(&clean()).unwrap();
        let texts = |bytes| Module::parse(bytes).unwrap().functions().map(text).collect::<Vec<_>>();
        assert_eq!(texts(written(&module)), texts(run(&clean(), bitcode)));
    }
}

#[test]
fn debug_records_follow_their_values() {
    let text = text_of(&run(&Options::new(), CURRENT.0), "debugged");
    assert!(!text.contains("%y"), "{text}");
    assert!(
        text.contains("#dbg_value(!DIArgList(i32 %x, i32 %x), !, !DIExpression(DW_OP_LLVM_arg, 0,")
    );
    assert!(
        text.contains("#dbg_assign(i32 %x, !, !DIExpression(), !, ptr %p, !DIExpression(), !)")
    );
    assert!(text.contains("ret i32 %x, !dbg !DILocation(line: 2, column: 0, scope: !)"), "{text}");
}

#[test]
fn a_new_debug_intrinsic_is_declared_inside_the_wrapper() {
    let output = run(&clean(), DARWIN.0);
    assert_eq!((&output[..4], output.len() % 16), (&DARWIN.0[..4], 0));
    assert!(Module::parse(&output).unwrap().global("llvm.dbg.value").is_some());
    assert!(text_of(&output, "next").contains("#dbg_value(i32 %x, !, !DIExpression(), "));
    assert_eq!(text_of(&output, "untouched"), text_of(DARWIN.0, "untouched"));
}

#[test]
fn the_address_of_a_block_follows_it() {
    let labels = |bitcode| {
        let module = Module::parse(bitcode).unwrap();
        let table = module.global("labels").unwrap().initializer().unwrap().to_string();
        let all = [table, text_of(bitcode, "jumps"), text_of(bitcode, "where")];
        all.map(|text| text.split("blockaddress(@jumps, %").nth(1).unwrap()[..1].to_owned())
    };
    assert_eq!(labels(THIN.0), ["2", "3", "3"]);
    assert_eq!(labels(&run(&clean(), THIN.0)), ["1", "2", "2"]);
}

#[test]
fn each_module_of_a_file_is_simplified() {
    let report = |input| clean().run(input, std::io::sink()).unwrap();
    let apart = report(THIN.0).removed_instructions() + report(TYPED.0).removed_instructions();
    assert_eq!(report(TWO).removed_instructions(), apart);
    let output = run(&clean(), TWO);
    assert_eq!(Bitcode::identify(&output).unwrap().modules(), 2);
    assert_eq!(report(&output).instructions(), report(TWO).instructions() - apart);
    assert!(Module::parse(TWO).unwrap_err().message().contains("holds 2 modules"));
}

#[test]
fn the_target_is_set_in_the_output() {
    for Fixture(bitcode, ..) in [THIN, TYPED] {
        let options = Options::new().check_only(true).triple("mips-linux").data_layout("E");
        let module = Module::parse(run(&options, bitcode)).unwrap();
        assert_eq!((&*module.triple(), module.is_big_endian()), ("mips-linux", true));
    }
}

#[test]
fn a_fold_is_explained_in_the_terms_of_the_input() {
    let report = Options::new().explain(true).run(DARWIN.0, std::io::sink()).unwrap();
    let [fold] = report.folds() else { panic!("{:?}", report.folds()) };
    assert!(fold.instruction().starts_with("%same = or i32 %old, %old, !dbg "), "{fold:?}");
    assert_eq!((fold.function(), fold.replacement(), fold.line()), ("next", "%old", 0));
    assert_eq!(fold.source_location().unwrap().to_string(), "next.c:1:14");
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let module = Module::parse(THIN.0).unwrap();
    for copy in 0..600 {
        let original = module.function(["scoped", "new_type"][copy % 2]).unwrap();
        original.clone_as(&format!("copy{copy}"), irfold::Linkage::External, &[]).unwrap();
    }
    let large = written(&module);
    assert!(large.len() > 40 << 10, "{} bytes are too few for threads", large.len());
    assert_eq!(run(&clean().threads(1), &large), run(&clean().threads(3), &large));
}
