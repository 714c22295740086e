//! Checks each integer rule on every input at small widths, with no solver.
//!
//! A value is the set of what one use of it can be, so each use of undef chooses anew.

mod guard;
mod lane;

use std::path::Path;

use irfold_ops::Flags;
use irfold_rules::{
    Case, Expr, ExprKind, Kinds, Literal, Marks, NodeId, NodeKind, Outcome, PoisonLanes, Rule,
    Scalar, Term, TypeVar,
};
use lane::{Lane, Number};

/// Every case is checked up to this width.
const BASE_BITS: u32 = 3;
/// A case with few inputs is checked at one more bit.
const FEW_INPUTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Defined,
    Undef,
    Poison,
}

/// What is open about one node: a leaf's value, or an operation's flags.
#[derive(Clone, Copy)]
struct Input {
    state: State,
    /// For a constant with a poison lane, what its other lanes hold.
    number: Number,
    flags: Flags,
}

/// One case at one typing, with inputs for its first nodes.
struct Trial<'c> {
    case: &'c Case,
    marks: Marks,
    typing: &'c [Scalar],
    inputs: Vec<Input>,
    /// What each node can be.
    lanes: Vec<Vec<Lane>>,
    bounds: Vec<(guard::Unasked, Number)>,
    /// Whether the guards have held on some input that is free of poison.
    matched: bool,
}

impl Trial<'_> {
    fn bits(&self, ty: TypeVar) -> u32 {
        self.typing[ty.0].bits()
    }

    /// Whether a guard or the result can see the node. If not, a flag on it only adds poison to
    /// what is replaced.
    fn is_observed(&self, id: NodeId) -> bool {
        let mut users = self.case.ids().filter(|&user| self.case[user].operands().contains(&id));
        self.case[id].name.is_some() || users.any(|user| self.is_observed(user))
    }

    fn choices(&self, id: NodeId) -> Vec<Input> {
        let (node, bits) = (&self.case[id], self.bits(self.case[id].ty));
        let defined = |number| Input { state: State::Defined, number, flags: Flags::NONE };
        let special = |state| Input { state, ..defined(Number::new(bits, 0)) };
        let with_lanes = |mut inputs: Vec<Input>, lanes| {
            if lanes == PoisonLanes::Allowed && !node.immediate {
                inputs.extend(
                    inputs.clone().into_iter().map(|input| Input { state: State::Poison, ..input }),
                );
            }
            inputs
        };
        // The only wide immediate is a fixed-point scale, which is less than the width.
        let count = if node.immediate && bits > 1 {
            self.bits(self.case.nodes[0].ty) as usize
        } else {
            usize::MAX
        };
        let numbers = || Number::all(bits).take(count).map(defined).collect::<Vec<_>>();
        match node.kind {
            NodeKind::Any if node.immediate => numbers(),
            NodeKind::Any => {
                [numbers(), vec![special(State::Undef), special(State::Poison)]].concat()
            }
            NodeKind::Constant(lanes) => with_lanes(numbers(), lanes),
            NodeKind::Literal(Literal::Poison, _) => vec![special(State::Poison)],
            NodeKind::Literal(Literal::Undef, lanes) if self.marks.chooses_undef => {
                with_lanes(vec![special(State::Undef)], lanes)
            }
            NodeKind::Literal(Literal::Undef, lanes) => with_lanes(numbers(), lanes),
            NodeKind::Literal(literal, lanes) => {
                with_lanes(vec![defined(guard::literal(literal, bits))], lanes)
            }
            NodeKind::Op { opcode, required, forbidden, .. } => {
                let mut sets = vec![required];
                if self.marks.exact || self.is_observed(id) {
                    let open = opcode.allowed_flags().without(Flags::FAST | required | forbidden);
                    for flag in open.keywords().filter_map(Flags::from_keyword) {
                        sets.extend(sets.clone().into_iter().map(|set| set | flag));
                    }
                }
                sets.into_iter().map(|flags| Input { flags, ..special(State::Defined) }).collect()
            }
        }
    }

    fn evaluate(&self, id: NodeId, input: Input) -> Vec<Lane> {
        let (node, bits) = (&self.case[id], input.number.bits);
        let Some(opcode) = node.opcode() else {
            return match input.state {
                State::Defined => vec![Lane::Number(input.number)],
                State::Undef => Number::all(bits).map(Lane::Number).collect(),
                State::Poison => vec![Lane::Poison],
            };
        };
        let arity = node.operands().len();
        let operand = |index| {
            node.operands().get(index).map_or(&[Lane::Poison][..], |id: &NodeId| &self.lanes[id.0])
        };
        let mut results = Vec::new();
        for &a in operand(0) {
            for &b in operand(1) {
                results.extend(
                    operand(2)
                        .iter()
                        .map(|&c| lane::apply(opcode, input.flags, bits, &[a, b, c][..arity])),
                );
            }
        }
        results.sort_unstable();
        results.dedup();
        results
    }

    fn replacement(&self) -> Vec<Lane> {
        let compute = |expr| self.compute(expr).expect("a result does not depend on an analysis");
        match &self.case.outcome {
            Outcome::Value(Term::Node(id)) => self.lanes[id.0].clone(),
            Outcome::Value(Term::Expr(Expr {
                kind: ExprKind::Literal(Literal::Poison), ..
            })) => vec![Lane::Poison],
            Outcome::Value(Term::Expr(Expr { kind: ExprKind::Literal(Literal::Undef), ty })) => {
                Number::all(self.bits(*ty)).map(Lane::Number).collect()
            }
            Outcome::Value(Term::Expr(expr)) => vec![Lane::Number(compute(expr))],
            Outcome::Quieted(_) => panic!("integers are not quieted"),
            Outcome::Pair(value, overflow) => {
                vec![Lane::Pair(compute(value), compute(overflow).value == 1)]
            }
        }
    }

    /// Tries every way to give the remaining nodes their inputs.
    fn explore(&mut self, choices: &[Vec<Input>]) -> Result<(), String> {
        let id = NodeId(self.inputs.len());
        let Some(options) = choices.get(id.0) else { return self.judge() };
        for &input in options {
            self.lanes.push(self.evaluate(id, input));
            self.inputs.push(input);
            self.explore(choices)?;
            self.inputs.pop();
            self.lanes.pop();
        }
        Ok(())
    }

    fn judge(&mut self) -> Result<(), String> {
        let (source, target) = (&self.lanes[self.case.root().0], self.replacement());
        let anything_goes = source.contains(&Lane::Poison) || source.contains(&Lane::Undefined);
        let must_be_exact = self.marks.exact
            && self.case.nodes.iter().zip(&self.inputs).all(|(node, input)| match node.kind {
                NodeKind::Any => input.state != State::Undef,
                NodeKind::Literal(Literal::Poison, _) => true,
                _ => input.state == State::Defined,
            });
        let fault = if !anything_goes && !target.iter().all(|lane| source.contains(lane)) {
            "is wrong"
        } else if must_be_exact && *source != target {
            "is not exact"
        } else {
            let spelled = |(node, input): (&irfold_rules::Node, &Input)| {
                input.state != State::Poison || node.kind != NodeKind::Any
            };
            self.matched = self.matched
                || self.case.nodes.iter().zip(&self.inputs).all(spelled) && self.is_enabled();
            return Ok(());
        };
        if self.is_enabled() { Err(format!("{fault} {}", self.describe(&target))) } else { Ok(()) }
    }

    fn describe(&self, target: &[Lane]) -> String {
        let show = |lanes: &[Lane]| {
            let show = |lane: &Lane| match lane {
                Lane::Number(number) => format!("i{} {}", number.bits, number.value),
                _ => format!("{lane:?}"),
            };
            lanes.iter().map(show).collect::<Vec<_>>().join(" or ")
        };
        let values = self.case.nodes.iter().zip(&self.lanes);
        let values: Vec<_> = values
            .map(|(node, lanes)| {
                format!("{} = {}", node.name.as_deref().unwrap_or("_"), show(lanes))
            })
            .collect();
        format!("for `{}`: {}; replaced by {}", self.case, values.join(", "), show(target))
    }
}

fn is_on_integers(case: &Case) -> bool {
    !case.has_wholes() && case.types.iter().all(|ty| ty.kinds.contains(Kinds::INT))
}

/// Commuted forms have the same value, so the written one stands for them.
fn check_case(case: &Case, marks: Marks) -> Result<(), String> {
    let mut typings = case.typings(&(1..=BASE_BITS + 1).map(Scalar::Int).collect::<Vec<_>>());
    if typings.is_empty() {
        typings = case.typings(&[Scalar::Int(16)]);
    }
    let mut matched = false;
    for typing in &typings {
        let mut trial = Trial {
            case,
            marks,
            typing,
            inputs: Vec::new(),
            lanes: Vec::new(),
            bounds: Vec::new(),
            matched,
        };
        let choices: Vec<_> = case.ids().map(|id| trial.choices(id)).collect();
        if !typing.contains(&Scalar::Int(BASE_BITS + 1))
            || choices.iter().map(Vec::len).product::<usize>() <= FEW_INPUTS
        {
            trial.explore(&choices)?;
            matched = trial.matched;
        }
    }
    if matched { Ok(()) } else { Err(format!("never matches as `{case}`")) }
}

fn check(rule: &Rule) -> Result<(), String> {
    let mut cases = rule.cases.iter().filter(|case| is_on_integers(case));
    cases
        .try_for_each(|case| check_case(case, rule.marks))
        .map_err(|fault| format!("{} {fault}", rule.name))
}

#[test]
fn every_integer_rule_holds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../irfold/rules");
    let rules = irfold_rules::parse(&irfold_rules::read_folder(&folder).unwrap()).unwrap();
    assert!(rules.iter().any(|rule| rule.cases.iter().all(is_on_integers)));
    let faults: Vec<_> = rules.iter().filter_map(|rule| check(rule).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn bad_rules_are_refuted() {
    let rules = [
        ("missing_nsw: sdiv (mul x, y), y => x", "is wrong"),
        ("hidden_poison: select a, m @ (and a, _), false => m", "is wrong"),
        ("undef_is_not_poison [undef]: select _, x, undef => x", "is wrong"),
        ("unmarked_choice: and _, undef => 0", "is wrong"),
        (
            "doubled_undef: or (and x, 0), (and (xor x, x), (and 0, m @ (sub x, x))) => m",
            "is wrong",
        ),
        ("poison_lane: select c, x, (select true, x, m @ (and x, -1)) => m", "is wrong"),
        ("stray_flag: select (icmp eq x, 0), 0, m @ (shl x, _) => m", "is wrong"),
        ("loose_guard: and x, C if known_one(x) & ~C == 0 => x", "is wrong"),
        ("off_by_one: urem x, y if x <=u y => x", "is wrong"),
        ("false_mark [exact]: sub x, x => 0", "is not exact"),
        ("flag_breaks_mark [exact]: or x, x => x", "is not exact"),
        ("vacuous: add x, C if C <u 0 => x", "never matches"),
    ];
    for (text, fault) in rules {
        let rule = &irfold_rules::parse_text(&format!("# A bad rule.\n{text}")).unwrap()[0];
        assert!(check(rule).is_err_and(|found| found.contains(fault)), "{text}: {:?}", check(rule));
    }
}
