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
fn a_bounds_check_is_proved_in_a_function_of_any_size() {
    let filler = lines(1000, |i| format!("  store volatile i32 {i}, ptr %p"));
    let module = format!(
        "define i1 @f(i32 %i, i32 %n, ptr %p) {{\n{filler}  %rows = udiv i32 %n, 3\n  \
         %c = icmp ult i32 %i, %rows\n  call void @llvm.assume(i1 %c)\n  %at = mul i32 %i, 3\n  \
         %r = icmp ult i32 %at, %n\n  br i1 %r, label %yes, label %no\n\
         no:\n  unreachable\nyes:\n  ret i1 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i1 true");
}

#[test]
fn an_undef_that_is_used_twice_counts_at_any_distance() {
    for depth in [20, 300] {
        let steps = lines(depth, |i| {
            format!("  %t{i} = load i1, ptr %p\n  %c{} = and i1 %t{i}, %c{i}", i + 1)
        });
        let module = format!(
            "define i1 @f(i1 %a, i1 %b, ptr %p) {{\n  %sum = xor i1 %a, %b\n  %c0 = icmp ugt i1 %a, %sum\n{steps}  %r = and i1 %c{depth}, %b\n  ret i1 %r\n}}"
        );
        assert_eq!(returned(&module), "ret i1 %r");
    }
}

/// A function that asks whether `loads` different slices of `@t` are even, the last one last.
fn table_reader(name: &str, loads: u64) -> String {
    let steps = lines(loads, |i| {
        format!(
            "  %q{i} = getelementptr inbounds i8, ptr %p, i64 {}\n  %v{i} = load i64, ptr %q{i}\n  \
             %odd{i} = trunc i64 %v{i} to i1\n  store i1 %odd{i}, ptr %out",
            loads - i
        )
    });
    format!(
        "define i1 @{name}(i64 %x, ptr %out) {{\n  %i = and i64 %x, 511\n  \
         %p = getelementptr inbounds i8, ptr @t, i64 %i\n{steps}  ret i1 %odd{}\n}}\n",
        loads - 1
    )
}

#[test]
fn each_function_pays_for_the_tables_that_it_reads() {
    let table = format!("@t = constant [3000 x i8] c\"{}\"\n", "\\02\\04\\06".repeat(1000));
    let (small, large) = (table_reader("small", 1), table_reader("large", 2000));
    // What the other function has read, or could not afford to, makes no difference.
    assert_eq!(returned(&format!("{table}{large}{small}")), "ret i1 false");
    assert_eq!(returned(&format!("{table}{small}{large}")), "ret i1 %odd1999");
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
fn results_stay_right_when_old_constants_are_freed() {
    // Each function leaves half a megabyte behind.
    let function = |i| {
        format!(
            "define i64 @f{i}() {{\n  %count = load i32, ptr @count\n  %wide = zext i32 %count to i2000000\n  \
             %high = shl i2000000 {}, 1999900\n  %both = or i2000000 %high, %wide\n  \
             %low = trunc i2000000 %both to i64\n  %r = add i64 %low, {i}\n  ret i64 %r\n}}",
            i + 1
        )
    };
    let output = irfold::simplify(&format!("@count = constant i32 7\n{}", lines(80, function)));
    let expected = lines(80, |i| format!("define i64 @f{i}() {{\n  ret i64 {}\n}}", i + 7));
    assert_eq!(output.unwrap(), format!("@count = constant i32 7\n{expected}"));
}

#[test]
fn a_nan_that_is_not_written_is_not_relied_on() {
    let ty = "<20000 x float>";
    let last_lane = |numerator| {
        returned(&format!(
            "define float @f(ptr %p) {{\n  %top = insertelement {ty} zeroinitializer, float {numerator}, i32 0\n  \
             %all = shufflevector {ty} %top, {ty} poison, <20000 x i32> zeroinitializer\n  \
             %ratio = fdiv {ty} %all, zeroinitializer\n  store {ty} %ratio, ptr %p\n  \
             %r = extractelement {ty} %ratio, i32 19999\n  ret float %r\n}}"
        ))
    };
    assert_eq!(last_lane("1.0"), "ret float 0x7FF0000000000000");
    assert_eq!(last_lane("0.0"), "ret float %r");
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

/// A function that applies `step` to its last value again and again, and returns the last.
fn repeated(ty: &str, first: &str, count: u64, step: impl Fn(u64) -> String) -> String {
    let steps = lines(count, |i| format!("  %v{} = {}", i + 1, step(i)));
    format!("define {ty} @f({ty} %x) {{\n  %v0 = {first}\n{steps}  ret {ty} %v{count}\n}}")
}

#[test]
fn the_widest_integers_fold_but_are_not_written_out() {
    let ty = "i8388608";
    let half = format!("lshr {ty} -1, 1");
    let narrowed = repeated(ty, &half, 1, |_| format!("lshr {ty} %v0, 8388600"));
    assert_eq!(returned(&narrowed), format!("ret {ty} 127"));
    assert_eq!(returned(&repeated(ty, &half, 0, |_| String::new())), format!("ret {ty} %v0"));
}

#[test]
fn thousands_of_the_widest_integers_are_left_alone() {
    let ty = "i8388608";
    let step = |i| format!("call {ty} @llvm.smax({ty} %v{i}, {ty} {i})");
    let module = repeated(ty, &format!("add {ty} %x, 0"), 5000, step);
    assert_eq!(irfold::simplify(&module).unwrap(), module);
}

#[test]
fn long_vectors_fold_until_the_allowance_is_spent() {
    let ty = "<14000 x fp128>";
    let first = format!(
        "insertelement {ty} splat (fp128 0xL{:016}3FFF{:012}), fp128 zeroinitializer, i32 1",
        0, 0
    );
    let module = |count| {
        let steps = lines(count, |i| format!("  %v{} = fsub {ty} %v0, %v{i}", i + 1));
        format!(
            "define fp128 @f() {{\n  %v0 = {first}\n{steps}  %r = extractelement {ty} %v{count}, i32 9999\n  ret fp128 %r\n}}"
        )
    };
    assert_eq!(returned(&module(1)), format!("ret fp128 0xL{:032}", 0));
    assert_eq!(returned(&module(1000)), "ret fp128 %r");
}

#[test]
fn the_longest_vectors_fold_as_splats() {
    let ty = "<4294967295 x i8>";
    let poked = format!("{ty} insertelement ({ty} poison, i8 1, i32 4294967294)");
    let module = format!(
        "define i8 @f({ty} %x, ptr %p) {{\n  %a = and {poked}, %x\n  store {ty} %a, ptr %p\n  %b = mul {ty} splat (i8 6), splat (i8 7)\n  %r = extractelement {ty} %b, i32 4000000000\n  ret i8 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i8 42");
}

#[test]
fn a_long_string_is_read_at_any_offset() {
    let text = lines(20_000, |i| format!("{i:07}")).replace('\n', ",");
    let module = format!(
        "@s = constant [160000 x i8] c\"{text}\"\ndefine i32 @f() {{\n  %r = load i32, ptr getelementptr (i8, ptr @s, i32 131069)\n  ret i32 %r\n}}"
    );
    let expected = u32::from_le_bytes(text.as_bytes()[131_069..131_073].try_into().unwrap());
    assert_eq!(returned(&module), format!("ret i32 {expected}"));
}

#[test]
fn a_layout_may_describe_any_number_of_address_spaces() {
    let spaces = lines(100_000, |i| format!("-p{}:{}:8", 100_000 - i, 8 + i % 9)).replace('\n', "");
    let module = format!(
        "target datalayout = \"e{spaces}\"\ndefine i64 @f() {{\n  %p = inttoptr i64 -1 to ptr addrspace(99999)\n  %r = ptrtoint ptr addrspace(99999) %p to i64\n  ret i64 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i64 511");
}

#[test]
fn an_expression_does_not_expand_a_huge_array() {
    let ty = "[60000000 x i64]";
    let poked = format!("insertvalue ({ty} zeroinitializer, i64 ptrtoint (ptr @f to i64), 0)");
    let module = format!("define {ty} @f() {{\n  %r = freeze {ty} {poked}\n  ret {ty} %r\n}}");
    assert_eq!(returned(&module), format!("ret {ty} %r"));
}

#[test]
fn each_field_of_a_wide_struct_is_set_alone() {
    let fields = lines(20_000, |_| "i32,".into());
    let steps = lines(20_000, |i| format!("  %s{i} = insertvalue %s undef, i32 {i}, {i}"));
    let module = format!(
        "%s = type {{ {fields} i8 }}\ndefine i32 @f() {{\n{steps}  %r = extractvalue %s %s777, 777\n  ret i32 %r\n}}"
    );
    assert_eq!(returned(&module), "ret i32 777");
}

/// `<lane(0), lane(1), ...>`
fn vector(count: u64, lane: impl Fn(u64) -> String) -> String {
    format!("<{}>", (0..count).map(lane).collect::<Vec<_>>().join(", "))
}

#[test]
fn the_lanes_of_a_long_float_vector_inform_each_of_many_users() {
    let (ty, mask) = ("<8000 x double>", "<8000 x i1>");
    let limits = vector(8000, |i| format!("double {i}.0"));
    let users = lines(8000, |i| {
        format!(
            "  %t{i} = select {mask} %c, {ty} %a, {ty} zeroinitializer\n  store {ty} %t{i}, ptr %p"
        )
    });
    let module = format!(
        "define {mask} @f({ty} noundef %a, ptr %p) {{\n  %c = fcmp olt {ty} %a, {limits}\n{users}  \
         %r = fcmp ogt {ty} %t7999, splat (double 7999.0)\n  ret {mask} %r\n}}"
    );
    assert_eq!(returned(&module), format!("ret {mask} zeroinitializer"));
}

#[test]
fn one_lane_of_a_long_vector_decides_whether_a_shift_makes_poison() {
    let ty = "<5000 x i8>";
    for (last, expected) in [("7", "%s"), ("8", "%r"), ("poison", "%r")] {
        let amounts = vector(5000, |i| {
            format!("i8 {}", if i == 4999 { last } else { ["1", "2"][i as usize % 2] })
        });
        let module = format!(
            "define {ty} @f({ty} noundef %a) {{\n  %s = shl {ty} %a, {amounts}\n  %r = freeze {ty} %s\n  ret {ty} %r\n}}"
        );
        assert_eq!(returned(&module), format!("ret {ty} {expected}"));
    }
}

#[test]
fn a_load_passes_over_empty_fields() {
    let module = format!(
        "%t = type {{ i8, {} i8 }}\n@g = constant %t {{ i8 1, {} i8 2 }}\n\
         define i16 @f() {{\n{}  ret i16 %v7\n}}",
        "{}, ".repeat(10_000),
        "{} {}, ".repeat(10_000),
        lines(10_000, |i| format!("  %v{i} = load i16, ptr @g")),
    );
    assert_eq!(returned(&module), "ret i16 513");
}

#[test]
fn a_load_does_not_walk_down_a_deep_type() {
    let types = lines(10_000, |i| format!("%t{} = type {{ %t{i}, i8 }}", i + 1));
    let loads =
        lines(10_000, |i| format!("  %v{i} = load i8, ptr getelementptr (i8, ptr @g, i32 1)"));
    let module = format!(
        "%t0 = type {{ i8, i8 }}\n{types}@g = constant %t10000 zeroinitializer\n\
         define i8 @f() {{\n{loads}  ret i8 %v7\n}}"
    );
    assert_eq!(returned(&module), "ret i8 0");
}

#[test]
fn many_functions_do_not_each_spell_out_one_long_constant() {
    let (ty, lanes) = ("<1000 x i32>", vector(1000, |i| format!("i32 {i}")));
    let module = |count| {
        let function =
            |i| format!("define {ty} @f{i}() {{\n  %v = load {ty}, ptr @g\n  ret {ty} %v\n}}");
        format!("@g = constant {ty} {lanes}\n{}", lines(count, function))
    };
    assert_eq!(returned(&module(1)), format!("ret {ty} {lanes}"));
    assert_eq!(returned(&module(2000)), format!("ret {ty} %v"));
}

/// Cutting the array again after each link would spend the budget, and leave most slots.
#[test]
fn a_slot_that_a_chain_of_others_is_copied_into_waits_for_them() {
    let copy = |to: String, from: u64| {
        format!("  call void @llvm.memcpy.p0.p0.i64(ptr {to}, ptr %s{from}, i64 16, i1 false)")
    };
    let slots = lines(1000, |i| format!("  %s{} = alloca [2 x i64]", 999 - i));
    let links = lines(999, |i| {
        let place = format!("  %h{i} = getelementptr i8, ptr %all, i64 {}", 16 * i);
        [copy(format!("%s{}", i + 1), i), place, copy(format!("%h{i}"), i + 1)].join("\n")
    });
    let module = format!(
        "define i64 @f(i64 %x, ptr %out) {{\n  %all = alloca [1000 x [2 x i64]]\n{slots}  store i64 %x, ptr %s0
  %high = getelementptr i8, ptr %s0, i64 8\n  store i64 %x, ptr %high\n{links}\
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %all, i64 16000, i1 false)
  %r = load i64, ptr %s999\n  ret i64 %r\n}}"
    );
    let mut output = Vec::new();
    irfold::Options::new()
        .passes(&[irfold::Pass::Sroa])
        .run(module.as_bytes(), &mut output)
        .unwrap();
    assert!(String::from_utf8(output).unwrap().matches("alloca").count() <= 1);
}
