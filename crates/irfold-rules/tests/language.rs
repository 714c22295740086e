//! How rule files are read, and what is said of bad ones.

use irfold_rules::{Scalar, generate, parse_text};

/// The patterns that the last rule of `text` stands for, in every commuted form.
fn forms(text: &str) -> Vec<String> {
    let rule = parse_text(text).unwrap().pop().unwrap();
    rule.cases.iter().flat_map(|case| case.forms()).map(|form| form.to_string()).collect()
}

#[test]
fn loops_definitions_and_alternatives_expand() {
    let text = "let neg(x) = sub 0, x\n# Why.\nfor op, flag in (udiv, exact), (urem, ):\n  r: op flag x, (x | neg(x)) => x";
    assert_eq!(
        forms(text),
        ["udiv exact x, x", "udiv exact x, (sub 0, x)", "urem x, x", "urem x, (sub 0, x)"]
    );
}

#[test]
fn commuting_swaps_predicates_and_skips_equal_operands() {
    assert_eq!(
        forms("# Why.\nr: icmp ult (and x, x), 0 => false"),
        ["icmp ult (and x, x), 0", "icmp ugt 0, (and x, x)"]
    );
}

#[test]
fn a_rule_keeps_its_comment_and_its_loops() {
    let text = "\u{feff}# A heading.\r\n\r\n# Two\r\n# lines.\r\nfor op in and, or:\r\n\tr: op x, x\r\n\t\t=> x\r\n";
    let rule = &parse_text(text).unwrap()[0];
    assert_eq!((&*rule.doc, rule.line), ("Two lines.", 6));
    assert_eq!(rule.text, "op x, x => x; for op in and, or");
}

#[test]
fn casts_order_their_types() {
    let case = &parse_text("# Why.\nr: trunc (zext x) => x").unwrap()[0].cases[0];
    let typings = case.typings(&[Scalar::Int(4), Scalar::Int(8), Scalar::Float(32)]);
    let widths = |typing: &Vec<Scalar>| {
        case.nodes.iter().map(|node| typing[node.ty.0].bits()).collect::<Vec<_>>()
    };
    assert_eq!(typings.iter().map(widths).collect::<Vec<_>>(), [[4, 8, 4]]);
}

#[test]
fn faults_are_reported_at_their_line() {
    let faults = [
        ("r: add x, 0", "2: expected `=>` at the end"),
        ("r: add x, 0 => y", "2: `y` is not a constant of the pattern"),
        ("r: add x, 0 => it", "2: `it` does not name an operand"),
        ("r: add x => x", "2: `add` takes 2 operands"),
        ("r: add exact x, 0 => x", "2: `add` has no flag `exact`"),
        ("r: add x, 1.0 => x", "2: a value cannot be both int and float"),
        ("r: load x => x", "2: rules cannot match `load`"),
        ("r: add x, 0... => x", "2: `getelementptr` and `0...` go together"),
        ("r: getelementptr p, 0 => p", "2: `getelementptr` and `0...` go together"),
        ("r: ptrtoint (getelementptr null, 0...) => 0", "2: `getelementptr` and `0...` go"),
        ("r: extractelement (and _, 0), _ => 0", "2: a rule on wholes has only"),
        ("r: extractvalue (extractvalue a, I), I => a", "2: a rule on wholes has only"),
        ("r: add x, y if odd(y) => x", "2: `odd` is not a guard"),
        ("r: add x, y if y + 1 == 0 => x", "2: `y` is not a constant of the pattern"),
        ("r [fast]: add x, 0 => x", "2: `fast` is not a mark"),
        ("\nr: add x, 0 => x", "3: `r` needs a comment"),
        ("r: add x, 0 => x\nr: sub x, 0 => x", "3: `r` is also at <text>:2"),
        ("let f(x) = f(x)\nr: add f(x), 0 => x", "3: `f` is defined in terms of itself"),
        ("for a, b in (add, 0), sub:\n  r: a x, b => x", "2: `sub` should have 2 fields"),
        ("r: add x, 0 => x\ns: add nsw 0, (mul y, _) => y", "3: `s` is shadowed by `r`"),
        ("r: or x, C if C == 0 => x\ns: or x, C if C == 0 => x", "3: `s` is shadowed by `r`"),
    ];
    for (text, expected) in faults {
        let error =
            parse_text(&format!("# Why.\n{text}")).and_then(|rules| generate(&rules)).unwrap_err();
        assert!(error.to_string().starts_with(&format!("<text>:{expected}")), "{text}: {error}");
    }
}

#[test]
fn a_rule_that_serves_more_is_not_shadowed() {
    let pairs = [
        "r: add nsw x, 0 => x\ns: add x, 0 => x",
        "r: add x, 0! => x\ns: add x, 0 => x",
        "r: add x, 0 => x\ns [exact]: add x, 0 => x",
        "r: add x: i1, x => false\ns: add x, x if x == 0 => x",
        "r: or x, C if C == 0 => x\ns: or x, C if C == -1 => C",
    ];
    for text in pairs {
        assert!(generate(&parse_text(&format!("# Why.\n{text}")).unwrap()).is_ok(), "{text}");
    }
}
