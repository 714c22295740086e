//! Proves a rule marked `[algebraic]`: an identity of the real numbers, which `reassoc` allows.
//!
//! This is no proof of refinement, since rounding may make the two sides differ. It shows that each
//! operation carries the flag, and that the sides are equal wherever the pattern is defined.

use irfold_ops::{Flags, Intrinsic, Opcode};
use irfold_rules::{Case, Literal, NodeKind, Outcome, Term};

use crate::smt::Effort;
use crate::{Error, Prover};

const EFFORT: Effort = Effort(2_000_000);

/// All that is assumed of powers: to a base above one, a greater exponent gives a greater power.
const POWERS: &str = "(declare-fun power (Real Real) Real)
(declare-const e Real)
(assert (and (< 2.7 e) (< e 2.8)))
";

/// Why `case` must not ship, if there is a reason.
pub(super) fn fault(prover: &mut Prover, case: &Case) -> Result<Option<String>, Error> {
    let lacks_flag = |kind: &NodeKind| matches!(kind, NodeKind::Op { required, .. } if !required.contains(Flags::REASSOC));
    if case.nodes.iter().any(|node| lacks_flag(&node.kind)) {
        return Ok(Some(format!("`{case}` needs `reassoc` on each operation")));
    }
    let (Some(pattern), Outcome::Value(Term::Node(result))) = (definitions(case), &case.outcome)
    else {
        return Ok(Some(format!("`{case}` has no meaning over the reals")));
    };
    if prover.solver.is_satisfiable(&pattern, EFFORT)? != Some(true) {
        return Ok(Some(format!("`{case}` can never match")));
    }
    let differs = format!("{pattern}(assert (distinct v{} v{}))\n", case.root().0, result.0);
    Ok(match prover.solver.is_satisfiable(&differs, EFFORT)? {
        Some(false) => None,
        Some(true) => Some(format!("`{case}` is refuted over the reals")),
        None => Some(format!("`{case}` is not proved over the reals")),
    })
}

/// SMT-LIB that defines a real `vN` for each node N.
fn definitions(case: &Case) -> Option<String> {
    let mut text = String::from(POWERS);
    // The base and exponent of each power that is mentioned.
    let mut powers: Vec<(String, String)> = Vec::new();
    for id in case.ids() {
        let it = format!("v{}", id.0);
        let operands: Vec<_> = case[id].operands().iter().map(|id| format!("v{}", id.0)).collect();
        let mut power = |base: &str, exponent: &str, result: &str| {
            powers.push((base.into(), exponent.into()));
            format!("(= (power {base} {exponent}) {result})")
        };
        let meaning = match (&case[id].kind, case[id].opcode(), &operands[..]) {
            (NodeKind::Any, ..) => "true".into(),
            (NodeKind::Literal(Literal::Float(value), _), ..) if (0.0..1e15).contains(value) => {
                format!("(= {it} {:?})", value.abs())
            }
            (_, Some(Opcode::FAdd), [a, b]) => format!("(= {it} (+ {a} {b}))"),
            (_, Some(Opcode::FSub), [a, b]) => format!("(= {it} (- {a} {b}))"),
            (_, Some(Opcode::FMul), [a, b]) => format!("(= {it} (* {a} {b}))"),
            (_, Some(Opcode::FDiv), [a, b]) => {
                format!("(and (distinct {b} 0.0) (= {a} (* {it} {b})))")
            }
            (_, Some(Opcode::Intrinsic(function)), operands) => match (function, operands) {
                (Intrinsic::Sqrt, [a]) => format!("(and (>= {it} 0.0) (= {a} (* {it} {it})))"),
                (Intrinsic::Pow, [a, b]) => power(a, b, &it),
                (Intrinsic::Exp, [a]) => power("e", a, &it),
                (Intrinsic::Exp2, [a]) => power("2.0", a, &it),
                (Intrinsic::Exp10, [a]) => power("10.0", a, &it),
                (Intrinsic::Log, [a]) => power("e", &it, a),
                (Intrinsic::Log2, [a]) => power("2.0", &it, a),
                (Intrinsic::Log10, [a]) => power("10.0", &it, a),
                _ => return None,
            },
            _ => return None,
        };
        text += &format!("(declare-const {it} Real)\n(assert {meaning})\n");
    }
    for (a, x) in &powers {
        for (b, y) in &powers {
            text += &format!(
                "(assert (=> (and (= {a} {b}) (> {a} 1.0) (< {x} {y})) (< (power {a} {x}) (power {b} {y}))))\n"
            );
        }
    }
    Some(text)
}
