//! Modules of any size that invite quadratic work.

use std::fmt::Write as _;

/// A name, the larger size, and the module of a given size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const ALL: &[Shape] = &[
    ("instructions in one block", 1_000_000, one_block),
    ("blocks in a chain", 100_000, chain),
    ("nested blocks", 100_000, nested),
    ("nested loops", 100_000, nested_loops),
    ("loops in a row", 100_000, loops_in_a_row),
    ("cases of a switch and a phi", 100_000, switch_and_phi),
    ("functions", 200_000, functions),
    ("bytes of an initializer", 100_000_000, initializer),
    ("numbers of an initializer", 6_250_000, table),
    ("blocks in reverse order", 100_000, reverse_order),
    ("bits of an integer", 8_000_000, wide_integers),
    ("operations on 65,536 bits", 10_000, wide_operations),
    ("operations on 65,536 lanes", 10_000, long_vectors),
    ("functions that fold 128 lanes", 200_000, vector_functions),
    ("uses of a shared expression", 100_000, shared_expressions),
    ("values in an unreachable cycle", 100_000, unreachable_cycle),
    ("tests on the root of a chain", 100_000, late_conditions),
    ("pointers in a chain", 100_000, pointer_chain),
    ("selects in a chain", 100_000, select_chain),
];

/// `line(i, i + 1)` for each `i` below `count`, a line each.
pub fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, i| {
        let _ = writeln!(text, "{}", line(i, i + 1));
        text
    })
}

fn one_block(n: usize) -> String {
    let operators = ["add nsw", "xor", "and", "or", "mul", "lshr", "sub"];
    let body = lines(n, |i, next| {
        let other = if i % 3 == 0 { format!("%v{}", i / 2) } else { (i % 29 + 1).to_string() };
        let (operator, first) =
            if i % 50 == 0 { ("add", "%y".into()) } else { (operators[i % 7], format!("%v{i}")) };
        format!("  %v{next} = {operator} i64 {first}, {other}")
    });
    format!("define i64 @f(i64 %v0, i64 %y) {{\n{body}  ret i64 %v{n}\n}}\n")
}

pub fn chain(n: usize) -> String {
    let body = lines(n, |i, next| {
        format!(
            "b{i}:\n  %c{i} = icmp ne i32 %x, {}\n  br i1 %c{i}, label %b{next}, label %out",
            3 * i
        )
    });
    format!("define i32 @f(i32 %x) {{\n{body}b{n}:\n  ret i32 1\nout:\n  ret i32 %x\n}}\n")
}

pub fn nested(n: usize) -> String {
    let n = n / 2;
    let down = lines(n, |i, next| {
        format!(
            "b{i}:\n  %v{next} = load volatile i32, ptr %p\n  %c{i} = icmp slt i32 %v{i}, %v{next}\n  br i1 %c{i}, label %b{next}, label %j{i}"
        )
    });
    let up = lines(n, |i, next| {
        let exit = if i == 0 { "ret i32 %r0".into() } else { format!("br label %j{}", i - 1) };
        format!("j{i}:\n  %r{i} = phi i32 [ %v{i}, %b{i} ], [ %r{next}, %j{next} ]\n  {exit}")
    });
    format!(
        "define i32 @f(i32 %v0, ptr %p) {{\n{down}b{n}:\n  br label %j{n}\n{up}j{n}:\n  %r{n} = add i32 %v{n}, 1\n  br label %j{}\n}}\n",
        n - 1
    )
}

pub fn nested_loops(n: usize) -> String {
    let n = n / 2;
    let heads = lines(n, |i, next| {
        format!(
            "h{next}:\n  %i{next} = phi i32 [ 0, %h{i} ], [ %n{next}, %l{next} ]\n  br label %h{}",
            next + 1
        )
    });
    let latches = lines(n, |i, next| {
        format!(
            "l{next}:\n  %n{next} = add i32 %i{next}, 1\n  %c{next} = icmp slt i32 %n{next}, %x\n  br i1 %c{next}, label %h{next}, label %l{i}"
        )
    });
    format!(
        "define void @f(i32 %x) {{\nh0:\n  br label %h1\n{heads}h{}:\n  br label %l{n}\n{latches}l0:\n  ret void\n}}\n",
        n + 1
    )
}

/// Each loop's phi turns out trivial only once the one before has.
pub fn loops_in_a_row(n: usize) -> String {
    let body = lines(n, |i, next| {
        format!(
            "b{next}:\n  %p{next} = phi i32 [ %x, %b{i} ], [ %q{next}, %b{next} ]\n  %q{next} = and i32 %p{i}, %x\n  br i1 %c, label %b{next}, label %b{}",
            next + 1
        )
    });
    format!(
        "define i32 @f(i32 %x, i1 %c) {{\nb0:\n  %p0 = or i32 %x, 0\n  br label %b1\n{body}b{}:\n  ret i32 %p{n}\n}}\n",
        n + 1
    )
}

pub fn switch_and_phi(n: usize) -> String {
    let cases = lines(n, |i, _| format!("    i32 {i}, label %c{i}"));
    let blocks = lines(n, |i, _| format!("c{i}:\n  %v{i} = add i32 %x, %y\n  br label %join"));
    let arms = lines(n, |i, _| format!("    , [ %v{i}, %c{i} ]"));
    let tests = lines(n / 10, |i, _| {
        format!("  %t{i} = icmp eq i32 %r, %y\n  store volatile i1 %t{i}, ptr %p")
    });
    format!(
        "define i32 @f(i32 %x, i32 %y, ptr %p) {{\nentry:\n  switch i32 %x, label %join [\n{cases}  ]\n{blocks}join:\n  %r = phi i32 [ 0, %entry ]\n{arms}{tests}  ret i32 %r\n}}\n"
    )
}

fn functions(n: usize) -> String {
    lines(n, |i, _| {
        format!(
            "define i32 @f{i}(i32 %0) {{\n  %2 = mul i32 {i}, 3\n  %3 = call i32 @f{}(i32 %2)\n  ret i32 %3\n}}",
            i / 2
        )
    })
}

fn initializer(n: usize) -> String {
    let bytes: String =
        (0..n).map(|i| char::from(b'a' + (i.wrapping_mul(i) % 1_000_003 % 26) as u8)).collect();
    format!(
        "@text = constant [{n} x i8] c\"{bytes}\"\ndefine i8 @f() {{\n  %r = load i8, ptr getelementptr (i8, ptr @text, i64 {})\n  ret i8 %r\n}}\n",
        n - 1
    )
}

/// Each number is different, and takes 16 bytes.
fn table(n: usize) -> String {
    let numbers = lines(n - 1, |i, _| format!("i32 {},", 1_000_000_000 + i));
    format!(
        "@table = constant [{n} x i32] [{numbers}i32 0]\ndefine i32 @f() {{\n  %r = load i32, ptr getelementptr (i32, ptr @table, i64 {})\n  ret i32 %r\n}}\n",
        n / 2
    )
}

pub fn reverse_order(n: usize) -> String {
    let body = lines(n, |i, _| {
        let (at, next) = (n - i, n - i + 1);
        format!("b{at}:\n  %v{at} = add i32 %v{}, 1\n  br label %b{next}", at - 1)
    });
    format!(
        "define i32 @f() {{\n  %v0 = add i32 1, 1\n  br label %b1\nb{}:\n  ret i32 %v{n}\n{body}}}\n",
        n + 1
    )
}

fn wide_integers(n: usize) -> String {
    let body = lines(50, |i, next| {
        format!("  %s{i} = shl i{n} {next}, {}\n  %v{next} = xor i{n} %v{i}, %s{i}", n - 10 * next)
    });
    format!(
        "define i8 @f() {{\n  %v0 = add i{n} 3, 4\n{body}  %r = trunc i{n} %v50 to i8\n  ret i8 %r\n}}\n"
    )
}

fn wide_operations(n: usize) -> String {
    let body = lines(n / 4, |i, next| {
        format!(
            "  %k{next} = mul i65536 %k{i}, -{next}1\n  %q{i} = sdiv i65536 %v{i}, %k{next}\n  %c{i} = icmp slt i65536 %q{i}, {i}\n  %v{next} = select i1 %c{i}, i65536 %q{i}, i65536 %v{i}"
        )
    });
    format!(
        "define i65536 @f(i65536 %v0) {{\n  %k0 = udiv i65536 -1, 7\n{body}  ret i65536 %v{}\n}}\n",
        n / 4
    )
}

fn long_vectors(n: usize) -> String {
    let ty = "<65536 x i64>";
    let body = lines(n, |i, next| format!("  %v{next} = add {ty} %v{i}, %v0"));
    format!(
        "define {ty} @f() {{\n  %v0 = call {ty} @llvm.stepvector.v65536i64()\n{body}  ret {ty} %v{n}\n}}\n"
    )
}

/// Each leaves constants behind that no other needs.
fn vector_functions(n: usize) -> String {
    let ty = "<128 x i64>";
    lines(n, |i, _| {
        format!(
            "define i64 @f{i}() {{\n  %a = call {ty} @llvm.stepvector.v128i64()\n  %b = add {ty} %a, splat (i64 {})\n  %c = extractelement {ty} %b, i32 5\n  ret i64 %c\n}}",
            i * 128
        )
    })
}

fn shared_expressions(n: usize) -> String {
    let body = lines(n, |i, next| {
        format!("  %w{i} = xor i64 %v{i}, {next}\n  %v{next} = add i64 %w{i}, %v{i}")
    });
    format!(
        "@g = external global i8\ndefine i64 @f() {{\n  %v0 = ptrtoint ptr @g to i64\n{body}  ret i64 %v{n}\n}}\n"
    )
}

fn unreachable_cycle(n: usize) -> String {
    let body = lines(n, |i, next| {
        let next = next % n;
        format!(
            "  %v{i} = add i32 %v{next}, {}\n  %p{i} = getelementptr i8, ptr %p{next}, i32 %v{i}\n  %l{i} = load i32, ptr %p{i}\n  store i32 %l{i}, ptr %p{i}",
            i % 2
        )
    });
    format!("define void @f() {{\n  ret void\nnever:\n{body}  ret void\n}}\n")
}

fn late_conditions(n: usize) -> String {
    let values = lines(n, |i, next| format!("  %v{next} = add i32 %v{i}, %y"));
    let tests = lines(n, |i, next| {
        format!(
            "b{i}:\n  %c{i} = icmp ugt i32 %v0, {i}\n  %d{i} = icmp eq i32 %v{n}, {i}\n  store volatile i1 %d{i}, ptr %p\n  br i1 %c{i}, label %b{next}, label %out"
        )
    });
    format!(
        "define void @f(i32 %v0, i32 %y, ptr %p) {{\n{values}  br label %b0\n{tests}b{n}:\n  ret void\nout:\n  ret void\n}}\n"
    )
}

fn pointer_chain(n: usize) -> String {
    let body = lines(n, |i, next| {
        format!(
            "  %p{next} = getelementptr inbounds i8, ptr %p{i}, i64 %y\n  %c{i} = icmp eq ptr %p{next}, %p{}\n  store volatile i1 %c{i}, ptr %p{next}",
            i / 2
        )
    });
    format!("define void @f(ptr %p0, i64 %y) {{\n{body}  ret void\n}}\n")
}

fn select_chain(n: usize) -> String {
    let body = lines(n, |i, next| {
        format!(
            "  %l{i} = load volatile i32, ptr %p, !noundef !0\n  %c{i} = icmp slt i32 %v{i}, %l{i}\n  %v{next} = select i1 %c{i}, i32 %v{i}, i32 %l{i}\n  %a{next} = and i1 %a{i}, %c{i}"
        )
    });
    format!(
        "define i1 @f(i32 noundef %v0, i1 %a0, ptr %p) {{\n{body}  ret i1 %a{n}\n}}\n!0 = !{{}}\n"
    )
}
