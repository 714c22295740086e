//! A function's result depends on it and on the module's globals alone: it is the same by itself,
//! in any order, and on any thread. A cache that outlives a function could break that.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use irfold::{Module, Options, Pass};

/// A module's text, as its definitions and all the rest.
#[derive(Clone, Default)]
struct Parts {
    rest: String,
    functions: Vec<String>,
}

impl Parts {
    fn of(text: &str) -> Self {
        let (mut parts, mut is_inside) = (Self::default(), false);
        for line in text.split_inclusive('\n') {
            if line.starts_with("define ") {
                parts.functions.push(String::new());
                is_inside = true;
            }
            match parts.functions.last_mut().filter(|_| is_inside) {
                Some(function) => function.push_str(line),
                None => parts.rest.push_str(line),
            }
            is_inside &= !line.starts_with('}');
        }
        parts
    }

    /// The text, with a comment of `gap` bytes between functions.
    fn text(&self, gap: usize) -> String {
        self.rest.clone() + &self.functions.join(&format!(";{}\n", " ".repeat(gap)))
    }
}

fn name(function: &str) -> &str {
    function.split('@').nth(1).unwrap().split('(').next().unwrap().trim_matches('"')
}

/// What becomes of each function, by its name.
fn results(options: &Options, text: &str) -> BTreeMap<String, String> {
    let mut output = Vec::new();
    options.run(text.as_bytes(), &mut output).unwrap();
    let functions = Parts::of(str::from_utf8(&output).unwrap()).functions;
    functions.into_iter().map(|function| (name(&function).to_owned(), function)).collect()
}

#[track_caller]
fn assert_same(found: &BTreeMap<String, String>, expected: &BTreeMap<String, String>) {
    assert_eq!(found.len(), expected.len());
    found.values().zip(expected.values()).for_each(|(found, expected)| assert_eq!(found, expected));
}

/// Runs the module in two other orders, and `alone` of its functions each by itself.
fn check(
    options: Options,
    parts: &Parts,
    alone: usize,
    random: &mut Rng,
) -> BTreeMap<String, String> {
    let (options, text, mut parts) = (options.threads(1), parts.text(0), parts.clone());
    let expected = results(&options, &text);
    parts.functions.reverse();
    assert_same(&results(&options, &parts.text(0)), &expected);
    random.shuffle(&mut parts.functions);
    assert_same(&results(&options, &parts.text(0)), &expected);
    for name in parts.functions.iter().take(alone).map(|function| name(function)) {
        assert_eq!(results(&options.clone().function(name), &text)[name], expected[name]);
    }
    expected
}

#[test]
fn the_tests_of_folds_give_the_same_in_any_order() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/folds")).unwrap();
    for path in folder.map(|entry| entry.unwrap().path()) {
        for module in fs::read_to_string(path).unwrap().split("; ---\n") {
            for options in [Options::new(), Options::new().passes(Pass::ALL)] {
                check(options, &Parts::of(module), 2, &mut Rng::with_seed(1));
            }
        }
    }
}

/// Functions that ask the same questions of the same constants, but differ in how much they can
/// afford and in what their attributes allow.
fn rivals(random: &mut Rng) -> Parts {
    let lanes = |lane: &dyn Fn(usize) -> String| (0..128).map(lane).collect::<Vec<_>>().join(", ");
    let questions = [
        "%p = getelementptr inbounds i8, ptr @bytes, i64 %i\n%v = load <128 x i8>, ptr %p, align 1\n\
         %r = icmp ult <128 x i8> %v, splat (i8 4)\ncall void (...) @use(<128 x i1> %r)"
            .to_owned(),
        "%p = getelementptr inbounds i8, ptr @bytes, i64 %i\n%v = load i8, ptr %p\n\
         %r = icmp eq i8 %v, 0\ncall void (...) @use(i1 %r)"
            .to_owned(),
        "%p = getelementptr inbounds ptr, ptr @addresses, i64 %i\n%v = load ptr, ptr %p\n\
         %r = icmp eq ptr %v, null\ncall void (...) @use(i1 %r)"
            .to_owned(),
        "%v = select i1 %c, <2 x ptr> <ptr @use, ptr blockaddress(@labelled, %l)>, <2 x ptr> <ptr @use, ptr @bytes>\n\
         %r = icmp eq <2 x ptr> %v, zeroinitializer\ncall void (...) @use(<2 x i1> %r)"
            .to_owned(),
        format!(
            "%v = fadd <128 x float> <{}>, splat (float 0x36A0000000000000)\n\
             %r = fcmp oeq <128 x float> %v, zeroinitializer\ncall void (...) @use(<128 x i1> %r)",
            lanes(&|i| format!("float {i}.0"))
        ),
        format!(
            "%v = and <128 x i8> %w, <{}>\n%r = icmp slt <128 x i8> %v, zeroinitializer\n\
             call void (...) @use(<128 x i1> %r)",
            lanes(&|i| format!("i8 {i}"))
        ),
        "%v = call range(i8 5, 6) i8 @get()\ncall void (...) @use(i8 %v)".to_owned(),
        "%v = select i1 %c, [2 x i8] [i8 5, i8 6], [2 x i8] [i8 5, i8 7]\ncall void (...) @use([2 x i8] %v)"
            .to_owned(),
        "%v = shl i5000 1, 4999\n%r = icmp slt i5000 %v, 0\ncall void (...) @use(i1 %r)".to_owned(),
        "%v = call double @sqrt(double 4.0)\n%r = call double @llvm.fabs.f64(double %v)\n\
         call void (...) @use(double %r)"
            .to_owned(),
        "%v = sub i64 ptrtoint (ptr getelementptr (i16, ptr @bytes, i64 9) to i64), ptrtoint (ptr @bytes to i64)\n\
         call void (...) @use(i64 %v)"
            .to_owned(),
    ];
    let attributes = [
        "",
        "null_pointer_is_valid",
        "strictfp",
        r#""no-builtin-sqrt""#,
        r#""denormal-fp-math"="preserve-sign""#,
    ];
    let function = |number| {
        let ask = |k| {
            let question = random.choice(&questions).unwrap();
            ["%p", "%v", "%r"]
                .iter()
                .fold(question.clone(), |text, name| text.replace(name, &format!("{name}{k}")))
                + "\n"
        };
        let body: String = (0..3).map(ask).collect();
        format!(
            "define void @f{number}(i64 %x, i1 %c, <128 x i8> %w) {} {{\n%i = and i64 %x, 63\n{}{body}ret void\n}}\n",
            random.choice(attributes).unwrap(),
            "call void (...) @use()\n".repeat(random.choice([0, 0, 200]).unwrap()),
        )
    };
    // Many definitions leave each only a small share of the module's allowance.
    let small = (0..1500).map(|i| format!("define void @small{i}() {{ ret void }}"));
    let rest = format!(
        "declare void @use(...)\ndeclare i8 @get()\ndeclare double @sqrt(double)\n\
         @bytes = constant [192 x i8] c\"{}\"\n\
         @addresses = constant [2 x ptr] [ptr @use, ptr blockaddress(@labelled, %l)]\n \
         define void @labelled() {{ br label %l l: ret void }} {}\n",
        r"\01\02\03".repeat(64),
        small.collect::<Vec<_>>().join(" "),
    );
    Parts { rest, functions: (0..40).map(function).collect() }
}

#[test]
fn rivals_for_the_caches_get_the_same_alone_in_any_order_and_on_any_thread() {
    for mut random in (0..2).map(Rng::with_seed) {
        let parts = rivals(&mut random);
        let expected = check(Options::new(), &parts, 10, &mut random);
        assert!(parts.functions.iter().filter(|old| **old != expected[name(old)]).count() > 30);
        // The gaps make enough batches for each thread to get some.
        assert_same(&results(&Options::new().threads(4), &parts.text(30_000)), &expected);
    }
}

#[test]
fn a_parsed_module_lists_the_folds_that_a_run_makes() {
    let text = rivals(&mut Rng::with_seed(2)).text(0);
    let report = Options::new().explain(true).run(text.as_bytes(), std::io::sink()).unwrap();
    let module = Module::parse(&text).unwrap();
    for function in module.functions().collect::<Vec<_>>().into_iter().rev() {
        let listed = function.folds(&Options::new()).unwrap().into_iter();
        let listed = listed.map(|fold| format!("{} {}", fold.instruction(), fold.replacement()));
        let made = report.folds().iter().filter(|fold| fold.function() == function.name());
        let made =
            made.map(|fold| format!("{} {} {}", fold.instruction(), fold.ty(), fold.replacement()));
        assert_eq!(listed.collect::<Vec<_>>(), made.collect::<Vec<_>>());
    }
}
