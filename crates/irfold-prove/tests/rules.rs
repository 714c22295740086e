//! The prover refutes wrong rules, and proves their corrections.

use irfold_prove::Prover;
use irfold_prove::rules::{self, SCALARS};

/// A wrong rule, what the prover must say of it, and the rule as it should be.
const CASES: &[(&str, &str, &str)] = &[
    // A missing flag.
    (
        ": icmp sge (add x, C), x if C >=s 0 => true",
        "false becomes true",
        ": icmp sge (add nsw x, C), x if C >=s 0 => true",
    ),
    (": ashr (shl x, y), y => x", "refuted: with x = ", ": ashr (shl nsw x, y), y => x"),
    // `select` stops poison, and `and` does not.
    (
        ": select false, m @ (and c, d), (select c, d, false) => m",
        "d = poison",
        ": select false, m @ (and c, d), (select c, d, false) if not_poison(d) => m",
    ),
    (
        " [undef]: select c, x, undef => x",
        "x = poison",
        " [undef]: select c, x, undef if not_poison(x) => x",
    ),
    // Each use of undef may differ.
    (
        ": select false, m @ (xor x, x), (and x, 0) => m",
        "x = undef (",
        ": select false, m @ (xor x, x), (and x, 0) if not_undef(x) => m",
    ),
    (
        ": freeze x if not_poison(x) => x",
        "in two uses",
        ": freeze x if not_poison(x) and not_undef(x) => x",
    ),
    // Signed zeros and NaNs.
    (": fadd x, 0.0 => x", "x = -0.0", ": fadd nsz x, 0.0 => x"),
    (": fsub x, x => 0.0", "becomes 0.0", ": fsub nnan x, x => 0.0"),
    (": fcmp oeq x, x => true", "x = nan", ": fcmp ueq x, x => true"),
    // Identities of the reals.
    (
        " [algebraic]: fsub reassoc (fadd x, y), y => x",
        "needs `reassoc`",
        " [algebraic]: fsub reassoc (fadd reassoc x, y), y => x",
    ),
    (
        " [algebraic]: log2 reassoc (exp reassoc x) => x",
        "refuted over the reals",
        " [algebraic]: log reassoc (exp reassoc x) => x",
    ),
    // A guard that cannot hold.
    (": urem x, C if x <u C and C == 0 => x", "can never match", ": urem x, C if x <u C => x"),
    // A poison lane is not a zero.
    (": select c, z @ 0, 0! => z", "at <2 x", ": select c, z @ 0!, 0 => z"),
    // Marks.
    (" [exact]: and x, 0 => 0", "[exact]", ": and x, 0 => 0"),
    (": and x, undef => 0", "[undef]", " [undef]: and x, undef => 0"),
    (" [undef]: or x, undef => undef", "refuted", " [undef]: add x, undef => undef"),
    // Bounds from analyses, each a variable of its own, and provenance.
    (
        ": or x, C if known_one(x) & ~C == 0 => x",
        "refuted",
        ": or x, C if ~known_one(x) & C == 0 => x",
    ),
    (
        ": and x, C if known_one(x) & ~C == 0 => x",
        "refuted",
        ": and x, C if maybe_one(x) & ~C == 0 => x",
    ),
    (": select (icmp eq x, y), x, y => y", "(from ", ": select (icmp eq x: int, y), x, y => y"),
    // The address is right, but the pointer is to another object.
    (
        ": ptrmask p, (ptrtoint q) if p == q and keeps_high_bits(p) => q",
        "(from ",
        ": ptrmask p, (ptrtoint q) if p == q and keeps_high_bits(p) => p",
    ),
    // Old releases, and pointers that are wider than their addresses.
    (
        " [exact]: getelementptr p, 0... => p",
        "[exact]",
        " [exact]: getelementptr p, 0... if zero_offset_is_in_bounds => p",
    ),
    (": ptrmask p, -1 => p", "fat pointers", ": ptrmask p, -1 if keeps_high_bits(p) => p"),
    (
        ": inttoptr (ptrtoint p) => p",
        "refuted",
        ": inttoptr n @ (ptrtoint p) if width(n) >=u width(p) => p",
    ),
    // Parts of wholes.
    (
        ": extractvalue (insertvalue (insertvalue _, x, I), _, J), I => x",
        "refuted",
        ": extractvalue (insertvalue (insertvalue _, x, I), _, J), I if I != J => x",
    ),
    (
        ": insertvalue (insertvalue _, (extractvalue a, 0), 0), (extractvalue a, 1), 1 => a",
        "at <3 x",
        ": insertvalue (insertvalue a, (extractvalue a, 0), 0), (extractvalue a, 1), 1 => a",
    ),
    // Only a NaN's own payload may come out.
    (": fadd _, c if is(c, inf) => quiet(c)", "refuted", ": fadd _, c if is(c, nan) => quiet(c)"),
];

fn fault(prover: &mut Prover, rule: &str) -> Option<String> {
    let rules = irfold_rules::parse_text(&format!("# A test.\nrule{rule}\n")).unwrap();
    let narrow: Vec<_> = SCALARS.into_iter().filter(|scalar| scalar.bits() <= 16).collect();
    rules::prove(prover, &rules[0], &narrow).unwrap().fault
}

#[test]
fn wrong_rules_are_refuted() {
    let mut prover = Prover::start().unwrap();
    for (rule, expected, _) in CASES {
        let fault = fault(&mut prover, rule).unwrap_or_else(|| panic!("`{rule}` was proved"));
        assert!(fault.contains(expected) && !fault.contains("unknown"), "`{rule}`: {fault}");
    }
}

#[test]
fn their_corrections_are_proved() {
    let mut prover = Prover::start().unwrap();
    for (_, _, rule) in CASES {
        assert_eq!(fault(&mut prover, rule), None, "`{rule}`");
    }
}
