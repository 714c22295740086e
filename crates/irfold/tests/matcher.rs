//! Tests the generated matcher against the rules: each case, written as IR in each commuted form,
//! scalar and vector, must fire when no other rule or mechanism may.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;
use irfold::Options;
use irfold_ops::{Flags, Opcode};
use irfold_rules::{Case, Fact, Guard, Literal, NodeId, NodeKind, Outcome, Rule, Scalar, Term};

const SCALARS: &[Scalar] = &[
    Scalar::Int(1),
    Scalar::Int(3),
    Scalar::Int(16),
    Scalar::Int(64),
    Scalar::Float(32),
    Scalar::Float(64),
    Scalar::Pointer(64),
];

/// How many examples are drawn for a case before its guard counts as unsatisfiable.
const MAX_DRAWS: usize = 1 << 14;

/// What stands for one node, beyond what its pattern says.
#[derive(Clone)]
enum Choice {
    Parameter,
    Constant(String),
    /// An instruction of which the analyses know everything.
    Frozen(String),
    Flags(Flags),
}

/// Types and values for a case, which serve for all its forms.
#[derive(Clone)]
struct Example {
    typing: Vec<Scalar>,
    choices: Vec<Choice>,
}

fn random_constant(scalar: Scalar, rng: &mut Rng) -> String {
    let signalling = f64::from_bits(0x7ff4 << 48);
    let literal = match (scalar, rng.u8(..8)) {
        (Scalar::Float(_), 0) => Literal::Largest { negative: rng.bool() },
        (Scalar::Float(_), _) => {
            let magnitude =
                [0.0, 0.5, 1.0, 2.0, f64::INFINITY, f64::NAN, signalling][rng.usize(..7)];
            Literal::Float(if rng.bool() { -magnitude } else { magnitude })
        }
        (_, 0) => Literal::SignedMin,
        (_, 1) => Literal::SignedMax,
        _ => Literal::Int(rng.i64(-4..4)),
    };
    literal.to_ir(scalar)
}

impl Example {
    fn draw(case: &Case, typings: &[Vec<Scalar>], rng: &mut Rng) -> Self {
        let typing = typings[rng.usize(..typings.len())].clone();
        let choose = |id: NodeId| {
            let (node, scalar) = (&case[id], typing[case[id].ty.0]);
            let is_spelled =
                node.immediate || case.guards.contains(&Guard::Fact(Fact::Constant, id));
            match node.kind {
                NodeKind::Literal(literal, _) => Choice::Constant(literal.to_ir(scalar)),
                NodeKind::Constant(_) if case.has_wholes() => {
                    Choice::Constant(rng.u8(..2).to_string())
                }
                NodeKind::Any
                    if !is_spelled
                        && (case.guards.is_empty() || case.has_wholes() || rng.u8(..4) == 0) =>
                {
                    Choice::Parameter
                }
                NodeKind::Any if !is_spelled => Choice::Frozen(random_constant(scalar, rng)),
                NodeKind::Any | NodeKind::Constant(_) => {
                    Choice::Constant(random_constant(scalar, rng))
                }
                NodeKind::Op { opcode, required, forbidden, .. } => {
                    let on_floats =
                        matches!(scalar, Scalar::Float(_)) || matches!(opcode, Opcode::FCmp(_));
                    let open = opcode.allowed_flags().without(forbidden);
                    let open = if on_floats { open } else { open.without(Flags::FAST) };
                    let flags = "nuw nsw exact nnan ninf nsz reassoc"
                        .split(' ')
                        .filter_map(Flags::from_keyword);
                    let extra = flags.filter(|&flag| open.contains(flag) && rng.bool());
                    Choice::Flags(extra.fold(required, Flags::union))
                }
            }
        };
        Self { choices: case.ids().map(choose).collect(), typing }
    }
}

/// One form of a case, as a function.
struct Instance<'a> {
    form: &'a Case,
    example: &'a Example,
    vector: bool,
}

impl Instance<'_> {
    fn is_vector(&self, id: NodeId) -> bool {
        (self.vector || self.form.has_wholes()) && !self.form.stays_scalar(id)
    }

    fn scalar(&self, id: NodeId) -> Scalar {
        self.example.typing[self.form[id].ty.0]
    }

    fn ty(&self, id: NodeId) -> String {
        let shaped = |scalar| {
            if self.is_vector(id) { format!("<2 x {scalar}>") } else { format!("{scalar}") }
        };
        let root = self.form[self.form.root()].opcode();
        if self.form.is_whole(id)
            && matches!(root, Some(Opcode::ExtractValue | Opcode::InsertValue))
        {
            return format!("{{ {0}, {0} }}", self.scalar(id));
        }
        let ty = shaped(self.scalar(id));
        if self.form[id].is_pair() { format!("{{ {ty}, {} }}", shaped(Scalar::Int(1))) } else { ty }
    }

    fn constant(&self, id: NodeId, lane: &str) -> String {
        if self.is_vector(id) { format!("splat ({} {lane})", self.scalar(id)) } else { lane.into() }
    }

    fn value(&self, id: NodeId) -> String {
        match &self.example.choices[id.0] {
            Choice::Constant(lane) => self.constant(id, lane),
            _ => format!("%v{}", id.0),
        }
    }

    fn typed(&self, id: NodeId) -> String {
        format!("{} {}", self.ty(id), self.value(id))
    }

    fn instruction(&self, id: NodeId, opcode: Opcode, flags: Flags) -> String {
        let (name, operands) = (opcode.name(), self.form[id].operands());
        let mut all: Vec<_> = operands.iter().map(|&operand| self.typed(operand)).collect();
        let pair = || format!("{}, {}", all[0], self.value(operands[1]));
        match opcode {
            Opcode::ICmp(predicate) => format!("icmp {flags} {} {}", predicate.name(), pair()),
            Opcode::FCmp(predicate) => format!("fcmp {flags} {} {}", predicate.name(), pair()),
            _ if opcode.is_binary() || opcode == Opcode::ExtractValue => {
                format!("{name} {flags} {}", pair())
            }
            Opcode::InsertValue => {
                format!("{name} {}, {}, {}", all[0], all[1], self.value(operands[2]))
            }
            Opcode::GetElementPtr => {
                format!("{name} {flags} [3 x i16], {}, {1}, {1}", all[0], all[1])
            }
            _ if opcode.is_cast() => format!("{name} {flags} {} to {}", all[0], self.ty(id)),
            Opcode::Intrinsic(intrinsic) => {
                let mut callee = format!("llvm.{}", intrinsic.name());
                for &value in [id].iter().chain(operands) {
                    write!(
                        callee,
                        ".{}{}",
                        if self.is_vector(value) { "v2" } else { "" },
                        self.scalar(value)
                    )
                    .unwrap();
                }
                let environment = ["round.tonearest", "fpexcept.ignore"];
                let metadata = &environment[2 - intrinsic.signature().matches('m').count()..];
                all.extend(metadata.iter().map(|text| format!("metadata !\"{text}\"")));
                format!("call {flags} {} @{callee}({})", self.ty(id), all.join(", "))
            }
            _ => format!("{name} {flags} {}", all.join(", ")),
        }
    }

    fn function(&self, name: usize) -> String {
        let (mut parameters, mut body) = (Vec::new(), String::new());
        for (id, choice) in self.form.ids().zip(&self.example.choices) {
            let definition = match (choice, self.form[id].opcode()) {
                (Choice::Frozen(lane), _) => {
                    format!("freeze {} {}", self.ty(id), self.constant(id, lane))
                }
                (&Choice::Flags(flags), Some(opcode)) => self.instruction(id, opcode, flags),
                _ => {
                    parameters.extend(matches!(choice, Choice::Parameter).then(|| self.typed(id)));
                    continue;
                }
            };
            writeln!(body, "  {} = {definition}", self.value(id)).unwrap();
        }
        let root = self.form.root();
        format!(
            "define {} @f{name}({}) {{\n{body}  ret {}\n}}\n",
            self.ty(root),
            parameters.join(", "),
            self.typed(root)
        )
    }

    /// Whether `replacement` is the instruction or parameter that the rule names, if it names one.
    fn expects(&self, replacement: &str) -> bool {
        match self.form.outcome {
            Outcome::Value(Term::Node(id)) if self.value(id).starts_with('%') => {
                self.value(id) == replacement
            }
            _ => !replacement.starts_with('%'),
        }
    }
}

/// What `rule` replaces the root of each instance by.
fn replacements(rule: &Rule, instances: &[Instance]) -> Vec<Option<String>> {
    let module: String =
        instances.iter().enumerate().map(|(name, instance)| instance.function(name)).collect();
    // To turn off the mechanism that the rule is in would turn off the rule.
    let is_spared = |name: &str| name == rule.name || rule.mechanism.as_deref() == Some(name);
    let others = irfold::rules().map(irfold::Rule::name).filter(|name| !is_spared(name));
    let options = others.fold(Options::new().threads(1).explain(true), Options::disable_rule);
    let report =
        options.run(module.as_bytes(), &mut Vec::new()).unwrap_or_else(|error| panic!("{error}"));
    let mut found = vec![None; instances.len()];
    for fold in report.folds().iter().filter(|fold| fold.rule().name() == rule.name) {
        let index: usize = fold.function().trim_start_matches(['@', 'f']).parse().unwrap();
        let Instance { form, .. } = instances[index];
        if fold.instruction().starts_with(&format!("%v{} ", form.root().0)) {
            found[index] = Some(fold.replacement().into());
        }
    }
    found
}

/// An example that passes the case's guard as written.
fn find_example(rule: &Rule, case: &Case, rng: &mut Rng) -> Option<Example> {
    let typings = case.typings(SCALARS);
    let mut batches =
        std::iter::successors(Some(1), |&size| (size < MAX_DRAWS).then_some(size * 2));
    batches.find_map(|size| {
        let examples: Vec<_> = (0..size).map(|_| Example::draw(case, &typings, rng)).collect();
        let instances: Vec<_> = examples
            .iter()
            .map(|example| Instance { form: case, example, vector: false })
            .collect();
        let mut results = instances.iter().zip(replacements(rule, &instances));
        let (instance, _) = results.find(|(instance, found)| {
            found.as_ref().is_some_and(|found| instance.expects(found))
        })?;
        Some(instance.example.clone())
    })
}

fn check(rule: &Rule) -> Result<(), String> {
    let is_mechanism = |name: &String| {
        irfold::rules().any(|other| other.name() == name && other.topic() == "mechanism")
    };
    if !rule.mechanism.iter().all(is_mechanism) {
        return Err(format!("{} is in no mechanism of that name", rule.name));
    }
    let mut rng = Rng::with_seed(0);
    for case in &rule.cases {
        let example = &find_example(rule, case, &mut rng)
            .ok_or_else(|| format!("{} never fires as `{case}`", rule.name))?;
        let forms = case.forms();
        let instances: Vec<_> = forms
            .iter()
            .flat_map(|form| [false, true].map(|vector| Instance { form, example, vector }))
            .collect();
        if let Some(missed) = replacements(rule, &instances).iter().position(Option::is_none) {
            return Err(format!(
                "{} does not fire on\n{}",
                rule.name,
                instances[missed].function(0)
            ));
        }
    }
    Ok(())
}

#[test]
fn every_rule_fires_in_every_form() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules");
    let rules = irfold_rules::parse(&irfold_rules::read_folder(&folder).unwrap()).unwrap();
    assert_eq!(rules.len(), irfold::rules().filter(|rule| rule.text().is_some()).count());
    let faults: Vec<_> = rules.iter().filter_map(|rule| check(rule).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_mechanism_turns_off_the_rules_in_it() {
    let module =
        "define ptr @f(ptr %p) {\n  %q = getelementptr i8, ptr %p, i64 0\n  ret ptr %q\n}\n";
    let fired = |options: Options| {
        let report = options.explain(true).run(module.as_bytes(), &mut Vec::new()).unwrap();
        report.folds().iter().map(|fold| fold.rule().name()).collect::<Vec<_>>()
    };
    assert_eq!(fired(Options::new()), ["gep_zero"]);
    assert!(fired(Options::new().disable_rule("unmoved_pointer")).is_empty());
}
