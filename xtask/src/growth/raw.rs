//! Modules as a front end writes them, which invite quadratic work from the clean-up.

use super::shapes::{self, Shape, lines};

pub const ALL: &[Shape] = &[
    ("slots in one block", 100_000, slots),
    ("slots that each live in one `if`", 100_000, short_lived_slots),
    ("slots that each live through every `if`", 100_000, long_lived_slots),
    ("conditional stores to one slot", 100_000, one_slot),
    ("fields of a slot", 100_000, fields),
    ("copies and fields of a slot", 100_000, copies_of_fields),
    ("slots in a chain of copies", 100_000, chain_of_copies),
    ("nested loops with counters in slots", 100_000, counted_loops),
    ("cases of a switch that store to a slot", 100_000, storing_cases),
    ("stores to one object", 100_000, stores_to_one_object),
    ("stores through pointers that may alias", 100_000, aliasing_stores),
    ("branches that each decide the next", 100_000, decided_branches),
    ("empty blocks before a phi", 100_000, empty_blocks),
    ("invokes that share a landing pad", 100_000, quiet_invokes),
    ("blocks in a chain", 100_000, shapes::chain),
    ("nested blocks", 100_000, shapes::nested),
    ("nested loops", 100_000, shapes::nested_loops),
    ("loops in a row", 100_000, shapes::loops_in_a_row),
    ("cases of a switch and a phi", 100_000, shapes::switch_and_phi),
    ("blocks in reverse order", 100_000, shapes::reverse_order),
];

fn function(body: &str) -> String {
    format!(
        "declare void @use(i32)\ndeclare i1 @test()\n\
         define void @f(i32 %x, ptr %p) {{\nentry:\n{body}  ret void\n}}\n"
    )
}

fn quiet_invokes(n: usize) -> String {
    let invokes = lines(n, |i, next| {
        format!("b{i}:\n  invoke void @quiet() to label %b{next} unwind label %pad")
    });
    let incoming: Vec<_> = (0..n).map(|i| format!("[ {i}, %b{i} ]")).collect();
    format!(
        "declare void @quiet() nounwind\ndeclare i32 @personality(...)\n\
         define i32 @f() personality ptr @personality {{\n{invokes}b{n}:\n  ret i32 0\n\
         pad:\n  %from = phi i32 {}\n  %caught = landingpad i32 cleanup\n  ret i32 %from\n}}\n",
        incoming.join(", ")
    )
}

fn allocas(n: usize) -> String {
    lines(n, |i, _| format!("  %s{i} = alloca i32"))
}

/// Loads from `pointer`, and uses the value, which has the number `i`.
fn read(i: usize, pointer: &str) -> String {
    format!("  %v{i} = load i32, ptr {pointer}\n  call void @use(i32 %v{i})")
}

/// An `if`, with the number `i`, that stores to `pointer`.
fn conditional_store(i: usize, pointer: &str) -> String {
    format!(
        "  %c{i} = call i1 @test()\n  br i1 %c{i}, label %t{i}, label %j{i}\n\
         t{i}:\n  store i32 {i}, ptr {pointer}\n  call void @use(i32 0)\n  br label %j{i}\nj{i}:"
    )
}

fn copy(to: &str, from: &str, bytes: usize) -> String {
    format!("  call void @llvm.memcpy.p0.p0.i64(ptr {to}, ptr {from}, i64 {bytes}, i1 false)")
}

fn slots(n: usize) -> String {
    let stores = lines(n, |i, _| format!("  store i32 {i}, ptr %s{i}"));
    function(&(allocas(n) + &stores + &lines(n, |i, _| read(i, &format!("%s{i}")))))
}

fn short_lived_slots(n: usize) -> String {
    let body = lines(n, |i, _| {
        let slot = format!("%s{i}");
        format!("  store i32 %x, ptr {slot}\n{}\n{}", conditional_store(i, &slot), read(i, &slot))
    });
    function(&(allocas(n) + &body))
}

fn long_lived_slots(n: usize) -> String {
    let first = lines(n, |i, _| format!("  store i32 %x, ptr %s{i}"));
    let stores = lines(n, |i, _| conditional_store(i, &format!("%s{i}")));
    function(&(allocas(n) + &first + &stores + &lines(n, |i, _| read(i, &format!("%s{i}")))))
}

fn one_slot(n: usize) -> String {
    let body = lines(n, |i, _| format!("{}\n{}", conditional_store(i, "%s0"), read(i, "%s0")));
    function(&format!("{}  store i32 %x, ptr %s0\n{body}", allocas(1)))
}

/// Two slots of `n` fields. `between` comes after the stores to `%a` and before the loads from `%b`.
fn two_structs(n: usize, between: &str) -> String {
    let field =
        |slot: &str, i| format!("  %{slot}{i} = getelementptr %big, ptr %{slot}, i32 0, i32 {i}");
    let stores = lines(n, |i, _| format!("{}\n  store i32 {i}, ptr %a{i}", field("a", i)));
    let loads = lines(n, |i, _| format!("{}\n{}", field("b", i), read(i, &format!("%b{i}"))));
    let body = format!("  %a = alloca %big\n  %b = alloca %big\n{stores}{between}{loads}");
    format!("%big = type {{ {} }}\n{}", vec!["i32"; n].join(", "), function(&body))
}

fn fields(n: usize) -> String {
    two_structs(n, &lines(1, |_, _| copy("%b", "%a", 4 * n)))
}

/// To split each copy field by field would take the square of the input's size.
fn copies_of_fields(n: usize) -> String {
    let there_and_back = [copy("%b", "%a", 4 * n), copy("%a", "%b", 4 * n)];
    two_structs(n, &lines(n, |i, _| there_and_back[i % 2].clone()))
}

fn chain_of_copies(n: usize) -> String {
    let slots = lines(n + 1, |i, _| format!("  %s{i} = alloca [8 x i8]"));
    let copies = lines(n, |i, next| copy(&format!("%s{next}"), &format!("%s{i}"), 8));
    function(&format!("{slots}  store i32 %x, ptr %s0\n{copies}{}\n", read(0, &format!("%s{n}"))))
}

fn counted_loops(n: usize) -> String {
    let down = lines(n, |i, _| {
        format!(
            "  store i32 0, ptr %s{i}\n  br label %h{i}\nh{i}:\n  %v{i} = load i32, ptr %s{i}\n  \
             %c{i} = icmp slt i32 %v{i}, %x\n  br i1 %c{i}, label %b{i}, label %e{i}\nb{i}:"
        )
    });
    let up = lines(n, |_, left| {
        let i = n - left;
        format!(
            "  %w{i} = load i32, ptr %s{i}\n  %n{i} = add i32 %w{i}, 1\n  \
             store i32 %n{i}, ptr %s{i}\n  br label %h{i}\ne{i}:"
        )
    });
    function(&format!("{}{down}  call void @use(i32 0)\n{up}", allocas(n)))
}

fn storing_cases(n: usize) -> String {
    let cases = lines(n, |i, _| format!("    i32 {i}, label %c{i}"));
    let blocks = lines(n, |i, _| format!("c{i}:\n  store i32 {}, ptr %s0\n  br label %out", i % 7));
    let (slot, read) = (allocas(1), read(0, "%s0"));
    function(&format!("{slot}  switch i32 %x, label %out [\n{cases}  ]\n{blocks}out:\n{read}\n"))
}

/// Stores through `pointer(i)` twice over, and then loads through each with no call between.
fn run_of_stores(n: usize, pointer: impl Fn(usize) -> String) -> String {
    let pointers = lines(n, |i, _| format!("  %q{i} = {}", pointer(i)));
    let stores = lines(2 * n, |i, _| format!("  store i32 {i}, ptr %q{}", i % n));
    let loads = lines(n, |i, next| {
        format!("  %v{i} = load i32, ptr %q{i}\n  %u{next} = xor i32 %u{i}, %v{i}")
    });
    function(&format!(
        "{pointers}{stores}  %u0 = add i32 %x, 1\n{loads}  call void @use(i32 %u{n})\n"
    ))
}

fn stores_to_one_object(n: usize) -> String {
    run_of_stores(n, |i| format!("getelementptr i32, ptr %p, i64 {i}"))
}

fn aliasing_stores(n: usize) -> String {
    run_of_stores(n, |_| "load volatile ptr, ptr %p".into())
}

/// Each load is known only once the branch before it has been folded.
fn decided_branches(n: usize) -> String {
    let body = lines(n, |i, _| {
        format!(
            "  %v{i} = load i32, ptr %s0\n  %c{i} = icmp ne i32 %v{i}, 0\n  \
             br i1 %c{i}, label %t{i}, label %j{i}\n\
             t{i}:\n  store i32 %x, ptr %s0\n  call void @use(i32 {i})\n  br label %j{i}\nj{i}:"
        )
    });
    function(&format!("{}  store i32 0, ptr %s0\n{body}", allocas(1)))
}

fn empty_blocks(n: usize) -> String {
    let cases = lines(n, |i, _| format!("    i32 {i}, label %b{i}"));
    let blocks = lines(n, |i, next| format!("b{i}:\n  br label %b{next}"));
    function(&format!(
        "  switch i32 %x, label %out [\n{cases}  ]\n{blocks}b{n}:\n  br label %out\nout:\n  \
         %v = phi i32 [ 0, %entry ], [ 1, %b{n} ]\n  call void @use(i32 %v)\n"
    ))
}
