//! Runs salvaged expressions as a debugger does, and compares them with the erased instruction.

use irfold::Options;

/// The `#dbg_` line that is left of `body`, in a function with these parameters.
fn record(header: &str, parameters: &str, body: &str) -> String {
    let module =
        format!("{header}\ndefine void @f({parameters}) {{\n{body}\nret void\n}}\n!0 = !{{}}\n");
    let output = String::from_utf8(crate::run(&Options::new(), module)).unwrap();
    output.lines().find(|line| line.starts_with("#dbg_")).unwrap().to_owned()
}

/// What the expression in `record` gives on a machine with addresses of `bits` bits. Registers hold
/// `%x` and `%y`.
fn evaluate(record: &str, bits: u32, registers: [u64; 2]) -> u64 {
    let signed = |number: u64| (number << (64 - bits)) as i64 >> (64 - bits);
    let (operands, program) = record.split_once("!DIExpression(").unwrap();
    let operands: Vec<_> = operands
        .split('%')
        .skip(1)
        .map(|name| registers[usize::from(name.starts_with('y'))])
        .collect();
    let mut words = program.split_once(')').unwrap().0.split(", ").filter(|word| !word.is_empty());
    let mut stack = if record.contains("DIArgList") { Vec::new() } else { operands.clone() };
    while let Some(word) = words.next() {
        let mut argument = || words.next().unwrap().parse::<u64>().unwrap();
        let result = match word.strip_prefix("DW_OP_").unwrap() {
            "stack_value" => break,
            "LLVM_arg" => operands[argument() as usize],
            "constu" | "consts" => argument(),
            "plus_uconst" => stack.pop().unwrap().wrapping_add(argument()),
            operator => {
                let (b, a) = (signed(stack.pop().unwrap()), signed(stack.pop().unwrap()));
                (match operator {
                    "plus" => a.wrapping_add(b),
                    "minus" => a.wrapping_sub(b),
                    "mul" => a.wrapping_mul(b),
                    "div" => a.wrapping_div(b),
                    "and" => a & b,
                    "or" => a | b,
                    "xor" => a ^ b,
                    "shl" => a << b,
                    "shr" => ((a as u64 & u64::MAX >> (64 - bits)) >> b) as i64,
                    "shra" => a >> b,
                    "eq" => (a == b).into(),
                    "ne" => (a != b).into(),
                    "lt" => (a < b).into(),
                    "le" => (a <= b).into(),
                    "gt" => (a > b).into(),
                    "ge" => (a >= b).into(),
                    other => panic!("unexpected {other}"),
                }) as u64
            }
        };
        stack.push(result);
    }
    stack.pop().unwrap()
}

const OPERATIONS: &str = "add,sub,mul,sdiv,and,or,xor,shl,lshr,ashr,icmp eq,icmp ne,icmp ult,\
    icmp ule,icmp ugt,icmp uge,icmp slt,icmp sle,icmp sgt,icmp sge";

#[test]
fn the_debugger_computes_what_the_instruction_did() {
    let mut checked = 0;
    for (bits, width) in [(64, 5), (64, 8), (64, 32), (64, 64), (32, 8), (32, 32)] {
        let (header, mask) =
            (format!("target datalayout = \"p:{bits}:{bits}\""), !0 >> (64 - width));
        let samples = [3, 4, mask / 2 - 1, mask / 2 + 9, mask - 2];
        for (operation, y) in OPERATIONS.split(',').flat_map(|name| samples.map(|y| (name, y))) {
            let shown = if operation.starts_with("icmp") { 1 } else { width };
            let salvaged = ["%y".to_owned(), y.to_string()].map(|right| {
                let body = format!(
                    "%r = {operation} i{width} %x, {right}\n\
                     #dbg_value(i{shown} %r, !0, !DIExpression(), !0)"
                );
                record(&header, &format!("i{width} %x, i{width} %y"), &body)
            });
            for x in samples {
                let right = Options::new().eval(&format!("{operation} i{width} {x}, {y}")).unwrap();
                let expected = match right.unwrap().to_string().split_once(' ').unwrap().1 {
                    "poison" => continue,
                    "true" => 1,
                    "false" => 0,
                    number => number.parse::<i64>().unwrap() as u64 & mask,
                };
                let registers = [x, y].map(|low| low | 0xA5A5_A5A5_A5A5_A5A5 & !mask);
                for record in &salvaged {
                    let bytes = !0 >> (64 - u32::next_multiple_of(shown, 8));
                    let found = evaluate(record, bits, registers) & bytes;
                    assert_eq!(found, expected, "{operation} i{width} {x}, {y}: {record}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 5000, "{checked}");
}

#[test]
fn a_narrow_index_keeps_its_sign() {
    let body =
        "%r = getelementptr i16, ptr %x, i32 %y\n#dbg_value(ptr %r, !0, !DIExpression(), !0)";
    assert_eq!(evaluate(&record("", "ptr %x, i32 %y", body), 64, [100, 0xFFFF_FFFD]), 94);
}

#[test]
fn a_narrow_result_wraps_before_the_expression_shifts_it() {
    let body = "%r = add i8 %x, 200\n#dbg_value(i8 %r, !0, \
                !DIExpression(DW_OP_constu, 1, DW_OP_shr, DW_OP_stack_value), !0)";
    assert_eq!(evaluate(&record("", "i8 %x", body), 64, [5, 0]), 102);
}

#[test]
fn lanes_are_packed() {
    let body = "%r = getelementptr <4 x i24>, ptr %x, i64 0, i64 1\n\
                #dbg_value(ptr %r, !0, !DIExpression(), !0)";
    assert_eq!(evaluate(&record("", "ptr %x", body), 64, [100, 0]), 103);
}

#[test]
fn values_stay_values_and_addresses_stay_addresses() {
    let salvaged = |kind: &str, expression: &str| {
        let body =
            format!("%r = add i64 %x, 8\n#dbg_{kind}(i64 %r, !0, !DIExpression({expression}), !0)");
        let line = record("", "i64 %x", &body);
        line.split_once("!DIExpression(").unwrap().1.replace("DW_OP_", "").replace("), !0)", "")
    };
    assert_eq!(salvaged("declare_value", ""), "plus_uconst, 8, stack_value");
    assert_eq!(salvaged("declare", ""), "plus_uconst, 8");
    assert_eq!(salvaged("value", "DW_OP_deref"), "plus_uconst, 8, deref");
    assert_eq!(salvaged("value", "DW_OP_plus_uconst, 4"), "plus_uconst, 12");
}

#[test]
fn what_a_debugger_cannot_compute_is_lost() {
    for (ty, operation) in [("i128", "add"), ("i32", "srem"), ("i32", "udiv")] {
        let body =
            format!("%r = {operation} {ty} %x, 7\n#dbg_value({ty} %r, !0, !DIExpression(), !0)");
        assert!(record("", &format!("{ty} %x"), &body).contains("undef"), "{operation} {ty}");
    }
}

#[test]
fn a_long_shared_expression_is_not_added_to() {
    let long = format!("!1 = !DIExpression({}DW_OP_stack_value)", "DW_OP_not, ".repeat(5000));
    let body = "%r = xor i32 %x, 1\n#dbg_value(i32 %r, !0, !1, !0)";
    assert_eq!(record(&long, "i32 %x", body), "#dbg_value(i32 undef, !0, !1, !0)");
}
