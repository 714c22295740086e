//! Proves irfold's own rules. This serves `cargo xtask prove`, and has no stable interface.

mod algebraic;
mod guard;
mod instance;

use std::fmt;

use irfold_rules::{Case, Rule, Scalar};

use crate::model::{Machine, Undef, decide};
use crate::smt::{Answer, Effort, Terms};
use crate::{Error, Prover, Verdict};
use instance::{Direction, Instance};

/// The types at which rules are proved.
pub const SCALARS: [Scalar; 13] = {
    use Scalar::*;
    [
        Int(1),
        Int(2),
        Int(3),
        Int(4),
        Int(8),
        Int(16),
        Int(32),
        Int(64),
        Float(16),
        Float(32),
        Float(64),
        Pointer(8),
        Pointer(64),
    ]
};

/// For the types at which a rule must be proved, and for the rest.
const REQUIRED_EFFORT: Effort = Effort(200_000_000);
const OPTIONAL_EFFORT: Effort = Effort(2_000_000);

/// The numbers of parts at which a rule on wholes is proved.
const PARTS: [usize; 2] = [2, 3];
/// The most indices for which `0...` is proved.
const MAX_REPEATS: usize = 4;

/// The row of the report under which a proof counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Scalars, of which this is the widest.
    Scalar(Scalar),
    /// Pointers of 16 bits, of which 8 are the address.
    FatPointer,
    /// Vectors of two lanes.
    Vector,
    /// The real numbers, for a rule marked `[algebraic]`.
    Reals,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(Scalar::Pointer(bits)) => write!(f, "{bits}-bit ptr"),
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::FatPointer => f.write_str("fat ptr"),
            Self::Vector => f.write_str("2 lanes"),
            Self::Reals => f.write_str("reals"),
        }
    }
}

/// What came of proving one rule.
#[derive(Debug, Default)]
pub struct Report {
    /// Each shape that the rule has, and whether all its cases and forms were proved there.
    pub shapes: Vec<(Shape, bool)>,
    /// Why the rule must not ship.
    pub fault: Option<String>,
}

impl Report {
    fn record(&mut self, shape: Shape, proved: bool) {
        match self.shapes.iter_mut().find(|entry| entry.0 == shape) {
            Some(entry) => entry.1 &= proved,
            None => self.shapes.push((shape, proved)),
        }
    }
}

/// Floats rank above integers, since they decide how hard a proof is.
fn rank(scalar: Scalar) -> (bool, u32, bool) {
    (matches!(scalar, Scalar::Float(_)), scalar.bits(), matches!(scalar, Scalar::Pointer(_)))
}

fn is_small(scalar: Scalar) -> bool {
    scalar.bits() <= if matches!(scalar, Scalar::Float(_)) { 16 } else { 8 }
}

/// The types that a typing chooses: those that the rule fixes say nothing of its size.
fn chosen<'a>(case: &'a Case, typing: &'a [Scalar]) -> impl Iterator<Item = Scalar> + 'a {
    case.types.iter().zip(typing).filter(|(ty, _)| ty.bits.is_none()).map(|(_, &scalar)| scalar)
}

fn widest(case: &Case, typing: &[Scalar]) -> Scalar {
    let widest = chosen(case, typing).max_by_key(|&scalar| rank(scalar));
    widest.unwrap_or(typing[case[case.root()].ty.0])
}

/// Proves each case of `rule`, in each commuted form, at each way to type it from `scalars`.
pub fn prove(prover: &mut Prover, rule: &Rule, scalars: &[Scalar]) -> Result<Report, Error> {
    let mut report = Report::default();
    for case in &rule.cases {
        if rule.marks.algebraic {
            report.fault = algebraic::fault(prover, case)?;
            report.record(Shape::Reals, report.fault.is_none());
        } else {
            report.fault = prove_case(prover, rule, case, scalars, &mut report)?;
        }
        if report.fault.is_some() {
            break;
        }
    }
    Ok(report)
}

fn prove_case(
    prover: &mut Prover,
    rule: &Rule,
    case: &Case,
    scalars: &[Scalar],
    report: &mut Report,
) -> Result<Option<String>, Error> {
    let mut typings = case.typings(scalars);
    typings.sort_by_key(|typing| {
        (rank(widest(case, typing)), typing.iter().map(|scalar| scalar.bits()).sum::<u32>())
    });
    let instance = |typing| Instance {
        case,
        marks: rule.marks,
        typing,
        lanes: if case.has_wholes() { PARTS[0] } else { 1 },
        repeats: 1,
        has_fat_pointers: false,
        direction: Direction::Forward,
    };
    let mut matching = Vec::new();
    for typing in typings.iter().map(Vec::as_slice) {
        // One is enough for the vector proof, if it is wide enough to be interesting.
        if matching.last().is_none_or(|last: &&[Scalar]| widest(case, last).bits() < 4)
            && can_match(prover, &instance(typing))?
        {
            matching.push(typing);
        }
    }
    let (Some(&least), Some(&for_vectors)) = (matching.first(), matching.last()) else {
        return Ok(Some(format!("`{case}` can never match")));
    };

    let scalar = |typing| (Shape::Scalar(widest(case, typing)), instance(typing));
    let mut shapes: Vec<_> = typings.iter().map(Vec::as_slice).map(scalar).collect();
    let narrow = typings.iter().filter(|typing| {
        typing.contains(&Scalar::Pointer(8)) && chosen(case, typing).all(|each| each.bits() <= 16)
    });
    shapes.extend(narrow.map(|typing| {
        (Shape::FatPointer, Instance { has_fat_pointers: true, ..instance(typing) })
    }));
    if !case.has_wholes() {
        shapes.push((Shape::Vector, Instance { lanes: 2, ..instance(for_vectors) }));
    }

    let forms = case.forms();
    // Once a proof runs out of effort, those with no narrower type would too.
    let mut too_hard: Vec<&[Scalar]> = Vec::new();
    for (shape, plain @ Instance { typing, .. }) in shapes {
        let required =
            typing == least || shape == Shape::Vector || chosen(case, typing).all(is_small);
        let is_no_easier =
            |hard: &&[Scalar]| hard.iter().zip(typing).all(|(&a, &b)| rank(a) <= rank(b));
        let mut proved = required || !too_hard.iter().any(is_no_easier);
        for instance in forms.iter().flat_map(|case| sizes(Instance { case, ..plain })) {
            if !proved {
                break;
            }
            let effort = if required { REQUIRED_EFFORT } else { OPTIONAL_EFFORT };
            match check(prover, instance, effort)? {
                (Verdict::Proved, _) => {}
                (Verdict::Unknown(reason), _) if !required && reason == Verdict::OUT_OF_EFFORT => {
                    too_hard.push(typing);
                    proved = false;
                }
                (verdict, note) => return Ok(Some(format!("{instance}{note} is {verdict}"))),
            }
        }
        report.record(shape, proved);
    }
    Ok(None)
}

/// The instance with each number of parts or of indices that its pattern leaves open.
fn sizes(instance: Instance<'_>) -> Vec<Instance<'_>> {
    if instance.case.has_wholes() {
        PARTS.map(|lanes| Instance { lanes, ..instance }).into()
    } else if instance.case.nodes.iter().any(|node| node.repeated) {
        (0..=MAX_REPEATS).map(|repeats| Instance { repeats, ..instance }).collect()
    } else {
        vec![instance]
    }
}

/// The verdict on one instance and its marks, with a note on which mark is at fault.
fn check(
    prover: &mut Prover,
    instance: Instance<'_>,
    effort: Effort,
) -> Result<(Verdict, &'static str), Error> {
    let solver = &mut prover.solver;
    let verdict = decide(solver, effort, &instance, Undef::Possible)?;
    let mut marked = instance;
    marked.marks.chooses_undef = true;
    Ok(match verdict {
        Verdict::Proved if instance.marks.exact => {
            let reverse = Instance { direction: Direction::Reverse, ..instance };
            (
                decide(solver, effort, &reverse, Undef::Never)?,
                ", marked [exact] and so read backwards,",
            )
        }
        Verdict::Refuted(_)
            if decide(solver, effort, &marked, Undef::Possible)? == Verdict::Proved =>
        {
            (verdict, ", which lacks the mark [undef],")
        }
        _ => (verdict, ""),
    })
}

/// Whether the guard can hold of inputs that are not poison.
fn can_match(prover: &mut Prover, instance: &Instance<'_>) -> Result<bool, Error> {
    let terms = Terms::default();
    // What cannot be encoded is reported by the proof.
    let Ok(matches) = instance.matches(&mut Machine::new(&terms, Undef::Never)) else {
        return Ok(true);
    };
    Ok(matches!(prover.solver.satisfy(matches, &[], &[], REQUIRED_EFFORT)?, Answer::Satisfied(_)))
}
