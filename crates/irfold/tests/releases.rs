//! Which release of LLVM a module is read as, and what is said of text from a later one.

use std::io;

use irfold::{ConstantKind, LlvmVersion, Module, Opcode, Options, TypeKind, Warning};

/// Whether this is true depends on a string attribute that LLVM 23 gives no meaning.
const FLUSHES: &str = r#"
define i1 @flushes() "denormal-fp-math"="preserve-sign" {
  %zero = fcmp oeq double 1.0e-310, 0.0
  ret i1 %zero
}
"#;
const TYPED: &str = "define i8* @f(i32* %p) { %q = bitcast i32* %p to i8* ret i8* %q }";

fn told(major: u32) -> Options {
    Options::new().llvm_version(LlvmVersion::new(major).unwrap())
}

fn replacements(options: Options, text: &str) -> Vec<String> {
    let report = options.explain(true).run(text.as_bytes(), io::sink()).unwrap();
    report.folds().iter().map(|fold| fold.replacement().to_owned()).collect()
}

fn warnings(options: Options, text: &str) -> Vec<Warning> {
    options.run(text.as_bytes(), io::sink()).unwrap().warnings().to_vec()
}

fn in_body(instruction: &str) -> String {
    format!("define void @body(ptr %p) {{ {instruction} ret void }}")
}

/// Enough functions for several threads.
fn filler() -> String {
    (0..6000).map(|n| format!("define i32 @filler{n}(i32 %x) {{\n  ret i32 %x\n}}\n")).collect()
}

#[test]
fn each_new_spelling_shows_llvm_23_wherever_it_is() {
    let top_level = [
        "@g = global float +inf",
        "@g = global [1 x float] [float 0.1]",
        "@g = external global b8",
        "declare void @f() noipa",
        "declare void @f() denormal_fpenv(ieee)",
        "declare void @f() memory(target_mem: read)",
        "declare void @f(ptr dead_on_return(4))",
        "declare void @f() prefalign(4)",
        r#"module asm "nop" "nop""#,
        r#"target datalayout = "ve""#,
        r#"target triple = "amdgpu9.00-amd-amdhsa""#,
    ];
    let instructions = [
        "store double f0x400921FB54442D18, ptr %p",
        "store double 0x1.8p+1, ptr %p",
        "store fp128 1.0, ptr %p",
        "load b8, ptr %p",
        "%n = load i8, ptr %p sitofp nnan i8 %n to float",
        "atomicrmw elementwise add ptr %p, <2 x i8> zeroinitializer monotonic",
    ];
    for text in top_level.map(String::from).into_iter().chain(instructions.map(in_body)) {
        assert_eq!(Module::parse(&text).unwrap().llvm_version().major(), 23, "{text}");
        for module in [format!("{text}{FLUSHES}"), format!("{FLUSHES}{text}")] {
            assert_eq!(replacements(Options::new(), &module), ["false"], "{module}");
        }
    }
}

#[test]
fn what_llvm_22_reads_shows_nothing() {
    for text in [
        "@f0x1 = global float 0.5 ; +inf",
        "@g = global double 0.1",
        "declare void @f(ptr dead_on_return)",
        "define void @f() { call void @f()\nbr label %b1\nb1: call void @f()\nret void\nb2: ret void }",
    ] {
        assert_eq!(Module::parse(text).unwrap().llvm_version().major(), 22, "{text}");
        assert_eq!(replacements(Options::new(), &format!("{FLUSHES}{text}")), ["true"]);
    }
}

#[test]
fn the_release_does_not_depend_on_threads_or_on_which_functions_are_chosen() {
    let module = format!("{FLUSHES}{}{}", filler(), in_body("store float -inf, ptr %p"));
    for options in
        [Options::new().threads(1), Options::new().threads(4), Options::new().function("flushes")]
    {
        assert_eq!(replacements(options, &module), ["false"]);
    }
}

#[test]
fn a_fold_that_differs_finds_the_release_in_another_body() {
    let module = "define i8 @f() { %a = call i8 @llvm.umax.i8(i8 undef, i8 undef) ret i8 %a }";
    assert_eq!(replacements(Options::new(), module), ["undef"]);
    let shown = format!("{module} {}", in_body("store float -inf, ptr %p"));
    assert_eq!(replacements(Options::new(), &shown), ["-1"]);
}

#[test]
fn typed_pointers_show_llvm_14_unless_something_is_newer() {
    assert_eq!(Module::parse(TYPED).unwrap().llvm_version().major(), 14);
    let newer = format!("{TYPED} define float @g() {{ ret float +inf }}");
    assert_eq!(Module::parse(&newer).unwrap().llvm_version().major(), 23);
    assert_eq!(replacements(Options::new(), &newer), ["%p"]);
}

#[test]
fn an_intrinsic_as_llvm_15_prints_it_shows_that_release() {
    let release = |name: &str, attributes: &str| {
        let text = format!("declare i64 @{name}() #0\nattributes #0 = {{ {attributes} }}");
        Module::parse(text).unwrap().llvm_version().major()
    };
    assert_eq!(release("llvm.vscale.i64", "nocallback nofree nosync nounwind readnone"), 15);
    assert_eq!(release("llvm.vscale.i64", "nounwind readnone"), 22);
    assert_eq!(release("llvm.vscale.i64", "nosync nounwind memory(none)"), 22);
    assert_eq!(release("scale", "nosync nounwind readnone"), 22);
}

#[test]
fn the_option_overrides_the_text() {
    for major in 14..=23 {
        assert_eq!(told(major).parse(TYPED).unwrap().llvm_version().major(), major);
        assert_eq!(replacements(told(major), TYPED).len(), usize::from(major >= 17));
        assert_eq!(replacements(told(major), FLUSHES), [(major < 23).to_string()]);
    }
}

#[test]
fn the_layout_of_a_triple_follows_the_release() {
    let size = |major| {
        let module = told(major).triple("spirv-unknown-vulkan").parse("").unwrap();
        module.parse_type("<3 x i32>").unwrap().size()
    };
    assert_eq!([22, 23].map(size), [Some(16), Some(12)]);
}

#[test]
fn each_unknown_name_is_reported_once_at_its_first_line() {
    let call = "call void @g(i8 early 0) late";
    let module = format!(
        "target triple = \"novel-none\"\n{}\n{}{}\ndeclare void @g(i8 early) #0\nattributes #0 = {{ last late }}",
        in_body(call),
        filler(),
        in_body(call).replace("@body", "@other"),
    );
    for threads in [1, 4] {
        let found = warnings(Options::new().threads(threads), &module);
        let named = |warning: &Warning| {
            (warning.message().split('`').nth(1).unwrap().to_owned(), warning.line().unwrap())
        };
        let expected = [("novel", 1), ("early", 2), ("late", 2), ("last", module.lines().count())];
        assert_eq!(
            found.iter().map(named).collect::<Vec<_>>(),
            expected.map(|(name, line)| (name.to_owned(), line))
        );
    }
    assert_eq!(warnings(Options::new().triple("novel"), "")[0].line(), None);
}

#[test]
fn what_some_llvm_has_gives_no_warning() {
    for sample in [
        include_str!("reading/current.ll"),
        include_str!("reading/typed.ll"),
        include_str!("reading/llvm23.ll"),
    ] {
        assert_eq!(warnings(Options::new(), sample), []);
    }
    for architecture in
        "unknown armv8.1m.main thumbebv7 mipsisa64r6el spirv1.6 spirv64v1.5 dxilv1.8 amdgpu12 le32"
            .split(' ')
    {
        assert_eq!(warnings(Options::new().triple(format!("{architecture}-none")), ""), []);
    }
}

#[test]
fn only_a_syntax_error_suggests_a_newer_llvm() {
    let error = |instruction| Module::parse(in_body(instruction)).unwrap_err();
    assert!(error("%a = novel i8 1").to_string().contains("newer LLVM"));
    assert_eq!(error("%a = add i8 %missing, 1").note(), None);
}

#[test]
fn the_library_tells_bytes_from_integers() {
    let module = Module::parse("define i8 @f() { %n = bitcast b8 3 to i8 ret i8 %n }").unwrap();
    let cast = module.function("f").unwrap().instructions().next().unwrap();
    let byte = cast.operands()[0].as_constant().unwrap();
    assert_eq!((cast.opcode(), cast.opcode().name()), (Opcode::ByteCast, "bitcast"));
    assert!(matches!(byte.ty().kind(), TypeKind::Byte(width) if width.bits() == 8));
    assert!(matches!(byte.kind(), ConstantKind::Byte(bits) if bits.to_u64() == Some(3)));
    assert_eq!((byte.as_int(), byte.ty().width(), byte.ty().size()), (None, None, Some(1)));
}
