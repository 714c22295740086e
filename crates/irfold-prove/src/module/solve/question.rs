//! What is asked of one instruction: a slice with no control flow, and its meaning.

use std::fmt::{self, Write};

use irfold::{Constant, Instruction, Opcode, Value};

use crate::model::{self, Claim, Encoded, Goal, Lane, Machine, Side};
use crate::module::encoder::Encoder;
use crate::module::function::promises;
use crate::smt::Term;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand<'m> {
    Node(usize),
    Constant(Constant<'m>),
}

#[derive(Clone, Debug)]
pub(super) struct Node<'m> {
    pub(super) value: Value<'m>,
    /// `None` for an input, which may be anything that its attributes allow.
    pub(super) operands: Option<Vec<Operand<'m>>>,
}

/// What may stand for an instruction, in terms that fit every question of one shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Candidate {
    Node(usize),
    /// The bits of each lane.
    Constant(Vec<u128>),
}

/// What a dominating branch, switch or assume says of a value. It displays as `%c is true`, or as
/// `%x is not 3 or 4`.
#[derive(Clone, Debug)]
pub struct Condition<'m> {
    pub(super) value: Value<'m>,
    pub(super) cases: Vec<Constant<'m>>,
    /// Whether the value is one of the cases, or none of them.
    pub(super) is_among: bool,
}

impl<'m> Condition<'m> {
    /// The value that was tested.
    pub fn value(&self) -> Value<'m> {
        self.value
    }

    fn verb_and_cases(&self) -> String {
        let untyped = |case: &Constant<'_>| {
            case.to_string().split_once(' ').map_or_else(String::new, |parts| parts.1.into())
        };
        let cases: Vec<_> = self.cases.iter().map(untyped).collect();
        format!("is {}{}", if self.is_among { "" } else { "not " }, cases.join(" or "))
    }
}

impl fmt::Display for Condition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{} {}", self.value.name().unwrap_or("?"), self.verb_and_cases())
    }
}

/// Whether a constant or another node refines `instruction`. Every other node dominates it, and so
/// has run with no undefined behaviour. Dominance also makes their latest results consistent with
/// each other, in a loop too.
#[derive(Clone, Debug)]
pub(super) struct Question<'m> {
    pub(super) instruction: Instruction<'m>,
    /// In the order that they run. The last is `instruction`.
    pub(super) nodes: Vec<Node<'m>>,
    /// Each with the node that it is about.
    pub(super) conditions: Vec<(usize, Condition<'m>)>,
}

/// A question as formulas.
pub(super) struct Meaning<'t> {
    pub(super) values: Vec<model::Value<'t>>,
    /// What is known where the instruction runs: each condition, and that nothing was undefined.
    pub(super) premises: Vec<Term<'t>>,
}

impl<'m> Question<'m> {
    pub(super) fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    /// All that the meaning depends on, without names.
    pub(super) fn shape(&self) -> String {
        let module = self.instruction.block().function().module();
        let mut shape = format!("{} {}", module.llvm_version().major(), module.is_big_endian());
        for (node, condition) in &self.conditions {
            let _ = write!(shape, "\n{node} {}", condition.verb_and_cases());
        }
        for Node { value, operands } in &self.nodes {
            let attributes = promises(value.attributes());
            // One name may stand for different structs in two modules.
            let ty = format!("{} {:?}", value.ty(), widths(*value));
            let _ = write!(shape, "\n{ty} {attributes} {}", is_frozen(*value));
            let Some((instruction, operands)) = value.as_instruction().zip(operands.as_ref())
            else {
                continue;
            };
            let _ = write!(shape, " {:?} {}", instruction.opcode(), instruction.flags());
            for (index, operand) in operands.iter().enumerate() {
                let _ = match operand {
                    Operand::Node(node) => write!(shape, ", {node}"),
                    Operand::Constant(constant) => write!(shape, ", {constant}"),
                };
                if instruction.opcode().is_call() {
                    shape += &promises(instruction.argument_attributes(index));
                }
            }
        }
        shape
    }

    fn operand_nodes(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].operands.iter().flatten().filter_map(|operand| match operand {
            Operand::Node(node) => Some(*node),
            Operand::Constant(_) => None,
        })
    }

    /// How many times each node is met in the expression trees of `roots`.
    fn uses(&self, roots: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut uses = vec![0_u32; self.nodes.len()];
        roots.into_iter().for_each(|root| uses[root] += 1);
        for node in (0..uses.len()).rev() {
            for operand in self.operand_nodes(node) {
                uses[operand] = uses[operand].saturating_add(uses[node]);
            }
        }
        uses
    }

    /// Makes an input of each node that the root, the conditions and `answer` do not use.
    pub(super) fn trim(&mut self, answer: &Candidate) {
        let mut roots: Vec<_> = self.conditions.iter().map(|condition| condition.0).collect();
        roots.push(self.root());
        if let Candidate::Node(node) = answer {
            roots.push(*node);
        }
        for (node, uses) in self.uses(roots).into_iter().enumerate() {
            self.nodes[node].operands.take_if(|_| uses == 0);
        }
    }

    /// Whether `node` can see two values of one undef input. If not, the instruction can take each
    /// input to be the one value that `node` saw, so a proof without undef covers undef too.
    pub(super) fn may_see_undef_twice(&self, node: usize) -> bool {
        self.nodes.iter().zip(self.uses([node])).any(|(Node { value, operands }, uses)| {
            uses > 1 && operands.is_none() && !is_frozen(*value) && !value.attributes().is_noundef()
        })
    }

    pub(super) fn encode<'t>(&self, machine: &mut Machine<'t>, side: Side) -> Encoded<Meaning<'t>> {
        machine.side = side;
        let mut encoder = Encoder::new(machine, self.instruction.block().function());
        let mut values: Vec<model::Value<'t>> = Vec::new();
        for (index, Node { value, operands }) in self.nodes.iter().enumerate() {
            encoder.machine.at(index);
            let lanes = match value.as_instruction().zip(operands.as_ref()) {
                Some((instruction, operands)) => {
                    let args = operands.iter().map(|operand| match *operand {
                        Operand::Node(node) => encoder.machine.sample(&values[node]),
                        Operand::Constant(constant) => encoder.constant(constant),
                    });
                    let args = args.collect::<Encoded<Vec<_>>>()?;
                    encoder.pure(instruction, &args)?
                }
                None if is_frozen(*value) || value.attributes().is_noundef() => {
                    let types = encoder.lanes(value.ty())?.into_iter().enumerate();
                    let defined = |(lane, ty)| encoder.machine.defined_input((index, lane), ty);
                    let lanes = types.map(defined).collect();
                    encoder.declared(&value.attributes(), lanes)?
                }
                None => encoder.input(&index.to_string(), *value)?,
            };
            values.push(lanes);
        }
        let mut premises = Vec::new();
        for (node, Condition { cases, is_among, .. }) in &self.conditions {
            let tested = encoder.machine.well_defined(&values[*node])?[0].bits;
            let mut matches = tested.terms.bool(false);
            for &case in cases {
                matches |= tested.equals(encoder.constant(case)?[0].bits);
            }
            premises.push(if *is_among { matches } else { !matches });
        }
        premises.push(!machine.take_ub());
        Ok(Meaning { values, premises })
    }
}

fn is_frozen(value: Value<'_>) -> bool {
    value.as_instruction().is_some_and(|instruction| instruction.opcode() == Opcode::Freeze)
}

/// The width of each lane of `value`, if it is an integer of up to 128 bits, or a short vector or
/// struct of those.
pub(super) fn widths(value: Value<'_>) -> Option<Vec<u32>> {
    const MAX_LANES: usize = 16;
    let members = crate::module::types::members(value.ty()).ok()?;
    let lanes = members.unwrap_or_else(|| vec![value.ty()]);
    let width = |ty: &irfold::Type<'_>| match ty.kind() {
        irfold::TypeKind::Int(width) => Some(width.bits()).filter(|&bits| bits <= 128),
        _ => None,
    };
    (1..=MAX_LANES).contains(&lanes.len()).then(|| lanes.iter().map(width).collect())?
}

impl<'t> Meaning<'t> {
    pub(super) fn root(&self) -> &[Lane<'t>] {
        &self.values[self.values.len() - 1]
    }

    pub(super) fn of(&self, candidate: &Candidate) -> model::Value<'t> {
        match candidate {
            Candidate::Node(node) => self.values[*node].clone(),
            Candidate::Constant(lanes) => {
                let lane = |(lane, &bits): (&Lane<'t>, _)| Lane::int(lane.bits.like(bits));
                self.root().iter().zip(lanes).map(lane).collect()
            }
        }
    }
}

/// That `answer` refines the instruction of `question`.
pub(super) struct Proposal<'a, 'm> {
    pub(super) question: &'a Question<'m>,
    pub(super) answer: &'a Candidate,
}

impl Claim for Proposal<'_, '_> {
    fn encode<'t>(&self, machine: &mut Machine<'t>) -> Encoded<Goal<'t>> {
        let old = self.question.encode(machine, Side::Source)?;
        machine.at("result");
        let source = machine.observe(old.root())?;
        // The answer has already been computed, so it adds no undefined behaviour.
        let new = self.question.encode(machine, Side::Target)?;
        machine.at("result");
        let target = machine.observe(&new.of(self.answer))?;
        let (source_ub, target_ub) = (!machine.terms.all(old.premises), machine.terms.bool(false));
        Ok(Goal { source, target, source_ub, target_ub, effects_differ: Vec::new() })
    }
}
