//! Transfer functions: that they leave no result out, and how often they are the best possible.

use irfold_ops::Signedness::{Signed, Unsigned};
use irfold_ops::{Flags, Intrinsic, Opcode};

use super::super::arithmetic::no_wrap;
use super::operations::{Operation, binary_operations, unary_operations};
use super::*;

impl Operation {
    /// Calls `function` with the result's width and all the operands.
    fn with_operands<T>(
        self,
        given: &[&IntFacts],
        function: impl FnOnce(Width, &[&IntFacts]) -> T,
    ) -> Option<T> {
        let bits = given[0].width().bits();
        let immediate_bits = if given.len() == 1 { 1 } else { bits };
        let immediate = self.immediate.map(|value| IntFacts::constant(int(immediate_bits, value)));
        let operands: Vec<_> = given.iter().copied().chain(&immediate).collect();
        Some(function(Width::of(self.result_bits(bits)?), &operands))
    }

    fn forward(self, given: &[&IntFacts]) -> Option<IntFacts> {
        self.with_operands(given, |width, all| IntFacts::apply(self.opcode, self.flags, width, all))
    }

    /// Each defined result, after its operands. A unary operation has one sample.
    fn outcomes(self, bits: u32, samples: &[&Sample]) -> Vec<[u64; 3]> {
        let second = samples.get(1).map_or(&[0][..], |sample| &sample.values);
        let all = pairs(&samples[0].values, second);
        all.filter_map(|(a, b)| Some([a, b, self.evaluate(bits, a, b)?])).collect()
    }

    fn check_forward(self, bits: u32, samples: &[&Sample]) {
        let given: Vec<_> = samples.iter().map(|sample| &sample.facts).collect();
        if let Some(facts) = self.forward(&given) {
            let results = self.outcomes(bits, samples).into_iter().map(|[.., result]| result);
            assert_sound(&facts, results, &(self, &given));
        }
    }

    fn check_backward(self, rng: &mut Rng, bits: u32, samples: &[&Sample]) {
        let given: Vec<_> = samples.iter().map(|sample| &sample.facts).collect();
        self.with_operands(&given, |width, operands| {
            let mut outcomes = self.outcomes(bits, samples);
            let mut result = random_sample(rng, width.bits()).facts;
            if let Some([.., value]) = rng.choice(&outcomes).filter(|_| rng.bool()) {
                result = IntFacts::constant(int(width.bits(), *value));
            }
            outcomes.retain(|&[.., value]| result.contains(&int(width.bits(), value)));
            for index in 0..samples.len() {
                let facts =
                    IntFacts::operand_given(self.opcode, self.flags, index, &result, operands);
                let values = outcomes.iter().map(|outcome| outcome[index]);
                assert_sound(&facts, values, &(self, index, &result, operands));
            }
        });
    }
}

#[test]
fn binary_operations_are_sound() {
    let operations = binary_operations();
    for_pairs(3, |bits, a, b| operations.iter().for_each(|op| op.check_forward(bits, &[a, b])));
}

#[test]
fn backward_steps_are_sound() {
    let (unary, binary, mut rng) = (unary_operations(), binary_operations(), Rng::with_seed(1));
    for_pairs(2, |bits, a, b| {
        unary.iter().for_each(|op| op.check_backward(&mut rng, bits, &[a]));
        binary.iter().for_each(|op| op.check_backward(&mut rng, bits, &[a, b]));
    });
}

#[test]
fn operations_on_one_value_are_sound() {
    let (unary, binary) = (unary_operations(), binary_operations());
    let check = |bits, a: &Sample| {
        unary.iter().for_each(|op| op.check_forward(bits, &[a]));
        let lowest = a.values.iter().map(|x| x & x.wrapping_neg());
        assert_sound(&a.facts.lowest_set_bit(), lowest, &a.facts);
        let through = a.values.iter().map(|x| x ^ x.wrapping_sub(1));
        assert_sound(&a.facts.through_lowest_set_bit(), through, &a.facts);
        for op in &binary {
            op.with_operands(&[&a.facts, &a.facts], |width, operands| {
                let facts = IntFacts::apply_to_same(op.opcode, op.flags, width, operands);
                let results = a.values.iter().filter_map(|&value| op.evaluate(bits, value, value));
                assert_sound(&facts, results, &(op, &a.facts));
            });
        }
    };
    (1..=4).for_each(|bits| all_samples(bits).iter().for_each(|a| check(bits, a)));
    for_pairs(0, |bits, a, _| check(bits, a));
}

#[test]
fn overflow_answers_are_sound_and_never_is_complete() {
    let opcodes = [Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl];
    for_pairs(3, |bits, a, b| {
        for (opcode, sign) in pairs(&opcodes, &[Unsigned, Signed]) {
            let op = Operation { opcode, flags: no_wrap(sign), immediate: None };
            let (fit, all) = (op.outcomes(bits, &[a, b]).len(), a.values.len() * b.values.len());
            let never = IntFacts::never_overflows(opcode, sign, &a.facts, &b.facts);
            let always = IntFacts::always_overflows(opcode, sign, &a.facts, &b.facts);
            let must_know = bits <= 3 && all > 0 && fit == all;
            let right = if never { fit == all } else { !must_know } && (!always || fit == 0);
            assert!(right, "{op:?} {} {}", a.facts, b.facts);
        }
    });
}

/// In how many cases out of 100 the bits and all four bounds must be the best possible.
fn precision_floor(op: Operation) -> usize {
    use Intrinsic::*;
    match op.opcode {
        Opcode::ZExt | Opcode::SExt | Opcode::Intrinsic(Abs | SCmp | UCmp) => 100,
        Opcode::Trunc | Opcode::Intrinsic(SMax | SMin | UMax | UMin) => 98,
        Opcode::Add | Opcode::Sub if op.flags.is_empty() => 95,
        Opcode::Intrinsic(SAddSat | UAddSat | SSubSat | USubSat | CtPop | Ctlz) => 90,
        Opcode::Intrinsic(ClMul | PDep | PExt) => 20,
        Opcode::Mul if op.flags.contains(Flags::NSW) => 35,
        Opcode::Intrinsic(FShl | FShr | SShlSat | UShlSat) => 40,
        Opcode::Mul | Opcode::Intrinsic(BitReverse) => 55,
        Opcode::UDiv | Opcode::URem | Opcode::Shl | Opcode::Intrinsic(Cttz) => 65,
        _ => 75,
    }
}

#[test]
fn results_are_precise() {
    let (mut all, mut rng) = (all_samples(4), Rng::with_seed(5));
    all.retain(|sample| !sample.values.is_empty());
    let summary = |f: &IntFacts| (f.bits().clone(), f.hull(Unsigned), f.hull(Signed));
    for (arity, operations) in [(1, unary_operations()), (2, binary_operations())] {
        for op in operations {
            let is_best = |_: &usize| {
                let samples: Vec<_> = (0..arity).filter_map(|_| rng.choice(&all)).collect();
                let given: Vec<_> = samples.iter().map(|sample| &sample.facts).collect();
                let facts = op.forward(&given).expect("it exists at four bits");
                let results = op.outcomes(4, &samples).into_iter();
                let results = results.map(|[.., result]| int(facts.width().bits(), result));
                summary(&facts) == summary(&IntFacts::of_values(facts.width(), results))
            };
            let percent = (0..400).filter(is_best).count() / 4;
            assert!(percent >= precision_floor(op), "{op:?} is the best in {percent}% of cases");
        }
    }
}
