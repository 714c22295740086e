//! Modules in which N users share one constant, type, attribute list or metadata node of size N.

use super::shapes::{Shape, lines};

pub const ALL: &[Shape] = &[
    ("users of a test on a float vector", 50_000, float_condition),
    ("users of a vector with a poison lane", 50_000, |n| vector_users(n, "poison")),
    ("users of a vector with an undef lane", 50_000, |n| vector_users(n, "undef")),
    ("users of a vector with an address", 50_000, |n| {
        vector_users(n, "ptrtoint (ptr @use to i32)")
    }),
    ("users of a shuffle", 50_000, shuffle_users),
    ("substitutions in a vector", 50_000, substitutions),
    ("functions that load one vector", 20_000, vector_loads),
    ("loads from a byte table", 50_000, table_loads),
    ("loads from a deep type", 50_000, deep_loads),
    ("loads across empty fields", 50_000, empty_fields),
    ("users of a GEP with many indices", 50_000, gep_users),
    ("calls under many no-builtin attributes", 50_000, no_builtins),
    ("loads with one long !range", 50_000, ranges),
];

/// A module with `top`, and a function that starts with `first` and then uses `n` values, each of
/// which `user` gives as its type and its definition.
fn users(
    n: usize,
    [top, signature, first]: [&str; 3],
    user: impl Fn(usize) -> (String, String),
) -> String {
    let body = lines(n, |i, _| {
        let (ty, definition) = user(i);
        format!("  %u{i} = {definition}\n  call void (...) @use({ty} %u{i})")
    });
    format!(
        "declare void @use(...)\n{top}\ndefine void @f{signature} {{\n{first}\n{body}  ret void\n}}\n"
    )
}

fn list(n: usize, item: impl Fn(usize) -> String) -> String {
    (0..n).map(item).collect::<Vec<_>>().join(", ")
}

fn float_condition(n: usize) -> String {
    let (ty, lanes) = (format!("<{n} x double>"), list(n, |i| format!("double {i}.0")));
    let [signature, first] =
        [format!("({ty} %a, {ty} %b)"), format!("%c = fcmp olt {ty} %a, <{lanes}>")];
    users(n, ["", &signature, &first], |_| {
        (ty.clone(), format!("select <{n} x i1> %c, {ty} %a, {ty} %b"))
    })
}

/// The constant is a splat but for its `last` lane.
fn vector_users(n: usize, last: &str) -> String {
    let (ty, mask) = (format!("<{n} x i32>"), format!("<{n} x i1>"));
    let constant = format!("{ty} <{}i32 {last}>", "i32 1, ".repeat(n - 1));
    let signature = format!("({ty} noundef %a, {ty} %b, i1 %k)");
    let first = format!(
        "%s = select i1 %k, {constant}, {ty} %a\n%d = shl {ty} %a, {0}\n%c = icmp eq {ty} %a, {0}",
        &constant[ty.len()..]
    );
    users(n, ["", &signature, &first], |i| match i % 4 {
        0 => (ty.clone(), format!("and {ty} %s, %b")),
        1 => (ty.clone(), format!("freeze {ty} %d")),
        2 => (mask.clone(), format!("icmp ult {ty} %d, %a")),
        _ => (ty.clone(), format!("select {mask} %c, {ty} %d, {ty} %b")),
    })
}

fn shuffle_users(n: usize) -> String {
    let (ty, mask) = (format!("<{n} x i32>"), list(n, |i| format!("i32 {}", n - 1 - i)));
    let first = format!(
        "%e = icmp eq i32 %x, 0\n%i = insertelement {ty} %a, i32 %x, i32 0\n\
         %d = shufflevector {ty} %i, {ty} %b, {ty} <{mask}>"
    );
    users(n, ["", &format!("({ty} %a, {ty} %b, i32 %x)"), &first], |i| match i % 2 {
        0 => (ty.clone(), format!("freeze {ty} %d")),
        _ => (ty.clone(), format!("select i1 %e, {ty} %d, {ty} %b")),
    })
}

/// Each select makes up a long constant of its own.
fn substitutions(n: usize) -> String {
    let ty = format!("<{n} x i32>");
    let first = format!(
        "%i = insertelement {ty} zeroinitializer, i32 %x, i32 {}\n%d = or {ty} %i, %a\n{}",
        n - 1,
        lines(n, |i, next| format!("%e{i} = icmp eq i32 %x, {next}"))
    );
    let signature = format!("({ty} %a, {ty} %b, i32 %x)");
    users(n, ["", &signature, &first], |i| {
        (ty.clone(), format!("select i1 %e{i}, {ty} %d, {ty} %b"))
    })
}

fn vector_loads(n: usize) -> String {
    let (ty, lanes) = (format!("<{n} x i32>"), list(n, |i| format!("i32 {i}")));
    let functions = lines(n, |i, _| {
        format!(
            "define <{n} x i1> @f{i}({ty} %a) {{\n  %v = load {ty}, ptr @g\n  %c = icmp ult {ty} %v, %a\n  ret <{n} x i1> %c\n}}"
        )
    });
    format!("@g = constant {ty} <{lanes}>\n{functions}")
}

fn table_loads(n: usize) -> String {
    let bytes: String =
        (0..n + 600).map(|i| char::from(b'a' + (i * i % 1009 % 26) as u8)).collect();
    let top = format!("@t = constant [{} x i8] c\"{bytes}\"", bytes.len());
    let steps = lines(n, |i, _| format!("%q{i} = getelementptr inbounds i8, ptr %p, i64 {i}"));
    let first =
        format!("%i = and i64 %x, 511\n%p = getelementptr inbounds i8, ptr @t, i64 %i\n{steps}");
    users(n, [&top, "(i64 %x)", &first], |i| {
        ("i64".into(), format!("load i64, ptr %q{i}, align 1"))
    })
}

/// `%t0` to `%t{n}`, each the first field of the next.
fn nested_types(n: usize) -> String {
    format!(
        "%t0 = type {{ i8, i8 }}\n{}",
        lines(n, |i, next| format!("%t{next} = type {{ %t{i}, i8 }}"))
    )
}

fn deep_loads(n: usize) -> String {
    let top = format!("{}@g = constant %t{n} zeroinitializer", nested_types(n));
    users(n, [&top, "()", ""], |_| {
        ("i8".into(), "load i8, ptr getelementptr (i8, ptr @g, i32 1)".into())
    })
}

fn empty_fields(n: usize) -> String {
    let [types, values] = ["{}, ", "{} {}, "].map(|field| field.repeat(n));
    let top = format!("%t = type {{ i8, {types}i8 }}\n@g = constant %t {{ i8 1, {values}i8 2 }}");
    users(n, [&top, "()", ""], |_| ("i16".into(), "load i16, ptr @g".into()))
}

fn gep_users(n: usize) -> String {
    let first =
        format!("%g = getelementptr inbounds %t{n}, ptr %p, {}i32 1", "i32 0, ".repeat(n + 1));
    users(n, [&nested_types(n), "(ptr %p, ptr %q)", &first], |_| {
        ("i1".into(), "icmp eq ptr %g, %q".into())
    })
}

fn no_builtins(n: usize) -> String {
    let signature = format!("() {}", lines(n, |i, _| format!("\"no-builtin-f{i}\"")));
    users(n, ["declare double @sqrt(double)", &signature, ""], |i| {
        ("double".into(), format!("call double @sqrt(double {i}.0)"))
    })
}

fn ranges(n: usize) -> String {
    let top = format!("!0 = !{{{}}}", list(2 * n, |i| format!("i32 {}", 2 * i)));
    users(n, [&top, "(ptr %p)", ""], |_| ("i32".into(), "load i32, ptr %p, !range !0".into()))
}
