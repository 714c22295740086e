//! Inputs on which quadratic work, an expanded constant or deep recursion would show.

/// `line(i)` for each `i` below `count`, a line each.
fn lines(count: u64, line: impl Fn(u64) -> String) -> String {
    (0..count).map(|i| line(i) + "\n").collect()
}

/// The last instruction of the simplified module.
fn returned(module: &str) -> String {
    let output = irfold::simplify(module).unwrap();
    assert!(output.len() <= 4 * module.len(), "{} bytes became {}", module.len(), output.len());
    output.lines().rev().nth(1).unwrap().trim().to_owned()
}

#[test]
fn a_fact_travels_any_distance() {
    let steps = lines(20_000, |i| format!("  %v{} = xor i32 %v{i}, %small", i + 1));
    let module = format!(
        "define i1 @f(i32 %x, i8 %y) {{\n  %small = zext i8 %y to i32\n  %v0 = urem i32 %x, 200\n{steps}  %r = icmp ult i32 %v20000, 256\n  ret i1 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i1 true");
}

#[test]
fn a_later_branch_informs_the_end_of_a_long_chain() {
    let steps = lines(1000, |i| format!("  %v{} = add i32 %v{i}, 3", i + 1));
    let module = format!(
        "define i1 @f(i32 %v0) {{\n{steps}  %c = icmp ult i32 %v0, 7\n  br i1 %c, label %yes, label %no\nno:\n  ret i1 false\nyes:\n  %r = icmp ult i32 %v1000, 3007\n  ret i1 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i1 true");
}

#[test]
fn an_array_is_filled_one_element_at_a_time() {
    let ty = "[5000 x i32]";
    let steps =
        lines(5000, |i| format!("  %a{} = insertvalue {ty} %a{i}, i32 {}, {i}", i + 1, 3 * i + 1));
    let module = format!(
        "define {ty} @f() {{\n  %a0 = insertvalue {ty} poison, i32 0, 0\n{steps}  ret {ty} %a5000\n}}"
    );
    let elements: Vec<_> = (0..5000).map(|i| format!("i32 {}", 3 * i + 1)).collect();
    assert_eq!(returned(&module), format!("ret {ty} [{}]", elements.join(", ")));
}

#[test]
fn a_huge_array_is_never_expanded() {
    let ty = "[4000000000 x i16]";
    let poke = format!("  %a = insertvalue {ty} zeroinitializer, i16 9, 77\n");
    let read =
        format!("define i16 @f() {{\n{poke}  %r = extractvalue {ty} %a, 77\n  ret i16 %r\n}}");
    assert_eq!(returned(&read), "ret i16 9");
    assert_eq!(
        returned(&format!("define {ty} @f() {{\n{poke}  ret {ty} %a\n}}")),
        format!("ret {ty} %a")
    );
}

#[test]
fn expressions_on_an_address_stop_nesting() {
    let steps = lines(20_000, |i| {
        format!("  %v{} = {} i64 %v{i}, {}", i + 1, ["xor", "add"][i as usize % 2], 2 * i + 5)
    });
    let module = format!(
        "@g = external global i8\ndefine i64 @f() {{\n  %v0 = ptrtoint ptr @g to i64\n{steps}  ret i64 %v20000\n}}"
    );
    assert_eq!(returned(&module), "ret i64 %v20000");
}

#[test]
fn the_first_of_many_assumes_is_remembered() {
    let assumes = lines(4000, |i| {
        format!("  %c{i} = icmp ne i64 %v, {}\n  call void @llvm.assume(i1 %c{i})", 7 * i + 3)
    });
    let module =
        format!("define i1 @f(i64 %v) {{\n{assumes}  %r = icmp eq i64 %v, 3\n  ret i1 %r\n}}");
    assert_eq!(returned(&module), "ret i1 false");
}

#[test]
fn layers_of_phis_are_visited_once_and_not_once_a_path() {
    let layer = |above: u64| {
        let at = above + 1;
        let cases = lines(60, |k| format!("    i32 {k}, label %e{at}.{k}"));
        let edges = lines(60, |k| format!("e{at}.{k}:\n  br label %l{at}"));
        let phi = |name: &str, shift: u64| {
            let arms: Vec<_> = (0..60)
                .map(|k| {
                    format!("[ %{}{above}, %e{at}.{k} ]", ["a", "b"][(k + shift) as usize % 2])
                })
                .collect();
            format!("  %{name}{at} = phi i32 {}", arms.join(", "))
        };
        format!(
            "  switch i32 %way, label %e{at}.0 [\n{cases}  ]\n{edges}l{at}:\n{}\n{}",
            phi("a", 0),
            phi("b", 1)
        )
    };
    let module = format!(
        "define i32 @f(i32 noundef %a0, i32 noundef %b0, i32 %way, i1 %c) {{\n{}  %r = select i1 %c, i32 %a8, i32 undef\n  ret i32 %r\n}}",
        lines(8, layer)
    );
    assert_eq!(returned(&module), "ret i32 %a8");
}
