//! Runs a slice on sample inputs, to rule out candidates before the solver is asked.
//!
//! Independent random inputs would seldom meet all of a slice's conditions. So the samples are a
//! random walk, which changes few inputs at a time and takes no step that meets fewer conditions.

use fastrand::Rng;
use foldhash::HashMap;

use super::question::{Candidate, Meaning, Question};
use crate::model::Lane;
use crate::smt::{Program, Term};

/// The candidates that have agreed with the instruction on every sample.
pub(super) struct Samples<'a, 't> {
    meaning: &'a Meaning<'t>,
    program: Program<'t>,
    /// The variables of the slice, and where the walk is in each.
    pub(super) vars: Vec<Term<'t>>,
    point: HashMap<Term<'t>, u128>,
    /// How many premises hold there, counting as one that the instruction is not poison.
    score: usize,
    /// The variables that the walk moves. The others are poison flags, which only the solver sets.
    inputs: Vec<Term<'t>>,
    /// The numbers that the slice mentions, and its values.
    landmarks: Vec<Term<'t>>,
    random: Rng,
    /// What each lane has been, if it has been anything but poison. `None` once one has varied.
    constant: Option<Vec<Option<u128>>>,
    nodes: Vec<usize>,
}

impl<'a, 't> Samples<'a, 't> {
    /// With `only`, no other candidate is considered. `None` if the slice cannot be run.
    pub(super) fn new(
        question: &Question<'_>,
        meaning: &'a Meaning<'t>,
        only: Option<&Candidate>,
    ) -> Option<Self> {
        let lanes = || meaning.values.iter().flatten();
        let parts = lanes().flat_map(|lane| [lane.bits, lane.poison]);
        let program = Program::new(&parts.chain(meaning.premises.clone()).collect::<Vec<_>>())?;
        let vars: Vec<_> = program.terms().filter(|term| term.is_var()).collect();
        let numbers = program.terms().filter(|term| term.width() > 1 && term.value().is_some());
        let is_peer = |&node: &usize| question.nodes[node].value.ty() == question.instruction.ty();
        let (constant, nodes) = match only {
            Some(Candidate::Constant(lanes)) => {
                (Some(lanes.iter().copied().map(Some).collect()), Vec::new())
            }
            Some(Candidate::Node(node)) => (None, vec![*node]),
            None => {
                let unseen = vec![None; meaning.root().len()];
                (Some(unseen), (0..question.root()).filter(is_peer).collect())
            }
        };
        Some(Self {
            meaning,
            point: vars.iter().map(|&var| (var, 0)).collect(),
            score: 0,
            inputs: vars
                .iter()
                .copied()
                .filter(|&var| lanes().any(|own| own.bits == var))
                .collect(),
            landmarks: numbers.chain(lanes().map(|lane| lane.bits)).collect(),
            random: Rng::with_seed(0),
            vars,
            program,
            constant,
            nodes,
        })
    }

    /// A constant if there is one, or else the earliest value. There is none for an instruction that
    /// has not been seen to give a value.
    pub(super) fn best(&self) -> Option<Candidate> {
        match &self.constant {
            Some(lanes) if lanes.iter().all(Option::is_none) => None,
            Some(lanes) => {
                Some(Candidate::Constant(lanes.iter().map(|lane| lane.unwrap_or(0)).collect()))
            }
            None => self.nodes.first().copied().map(Candidate::Node),
        }
    }

    pub(super) fn drop_best(&mut self) {
        if self.constant.take().is_none() && !self.nodes.is_empty() {
            self.nodes.remove(0);
        }
    }

    pub(super) fn are_exhausted(&self) -> bool {
        self.constant.is_none() && self.nodes.is_empty()
    }

    /// Takes the values that the solver gave for [`Self::vars`] as a sample, and walks on from there.
    pub(super) fn jump(&mut self, values: &[Term<'t>]) {
        let numbers = values.iter().map(|value| value.value().unwrap_or(0));
        self.point = self.vars.iter().copied().zip(numbers).collect();
        self.score = self.run();
    }

    /// Tries so many samples, or as many as it takes to rule out every candidate.
    pub(super) fn walk(&mut self, steps: usize) {
        self.score = self.run();
        for _ in 0..steps {
            if self.are_exhausted() || self.inputs.is_empty() {
                return;
            }
            let before = self.point.clone();
            let moves = if self.random.u8(..4) == 0 { self.inputs.len() } else { 1 };
            for _ in 0..moves {
                let input = self.inputs[self.random.u32(..self.inputs.len() as u32) as usize];
                let number = self.guess(input);
                self.point.insert(input, number);
            }
            match self.run() {
                score if score >= self.score => self.score = score,
                _ => self.point = before,
            }
        }
    }

    /// A new value for `input`, which leans to those that comparisons tell apart.
    fn guess(&mut self, input: Term<'t>) -> u128 {
        let Self { random, landmarks, program, .. } = self;
        let [a, b] = [(); 2]
            .map(|()| program.value(landmarks[random.u32(..landmarks.len() as u32) as usize]));
        let (old, bit) = (self.point[&input], random.u32(..input.width()));
        let near = random.i128(-1..=1);
        match random.u8(..10) {
            0 | 1 => a,
            2 => a.wrapping_add_signed(near),
            // If `b` moves with the input, this brings it to `a`.
            3 | 4 => old.wrapping_add(a).wrapping_sub(b),
            5 => old ^ 1 << bit,
            6 => random.i128(-2..=4).cast_unsigned(),
            7 => (1_u128 << (input.width() - 1)).wrapping_add_signed(near),
            8 => random.u128(..) >> (127 - bit),
            _ => random.u128(..),
        }
    }

    /// Runs the slice where the walk is, and gives the score. If the premises hold, it is a sample.
    fn run(&mut self) -> usize {
        self.program.run(|var| self.point[&var]);
        let (meaning, program) = (self.meaning, &self.program);
        let number =
            |lane: &Lane<'t>| (program.value(lane.poison) == 0).then(|| program.value(lane.bits));
        let result: Vec<_> = meaning.root().iter().map(number).collect();
        let held = meaning.premises.iter().filter(|&&premise| program.value(premise) == 1).count();
        if held == meaning.premises.len() {
            self.constant.take_if(|seen| {
                let varies = |(seen, now): (&mut Option<_>, &Option<_>)| {
                    now.is_some_and(|now| *seen.get_or_insert(now) != now)
                };
                seen.iter_mut().zip(&result).any(varies)
            });
            self.nodes.retain(|&node| {
                let mut lanes = meaning.values[node].iter().zip(&result);
                lanes.all(|(lane, now)| now.is_none() || number(lane) == *now)
            });
        }
        held + usize::from(result.iter().any(Option::is_some))
    }
}
