//! The domains as sets: membership, lattice operations and comparisons.

use irfold_ops::IntPredicate;
use irfold_ops::Signedness::{Signed, Unsigned};

use super::*;

type Binary<T> = fn(&T, &T) -> T;
type Concrete = fn(u64, u64) -> u64;

fn image(bits: u32, a: &[u64], b: &[u64], function: Concrete) -> Vec<u64> {
    let results: Vec<_> = pairs(a, b).map(|(a, b)| function(a, b) & mask(bits)).collect();
    (0..=mask(bits)).filter(|value| results.contains(value)).collect()
}

#[test]
fn known_bits_operations_are_the_best_possible() {
    let cases: [(Binary<KnownBits>, Concrete); 5] = [
        (KnownBits::and, |a, b| a & b),
        (KnownBits::or, |a, b| a | b),
        (KnownBits::xor, |a, b| a ^ b),
        (KnownBits::add, u64::wrapping_add),
        (KnownBits::sub, u64::wrapping_sub),
    ];
    let all = all_known_bits(4);
    let all: Vec<_> = all.iter().map(|known| (known, members(4, |v| known.contains(v)))).collect();
    for ((a, xs), (b, ys)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        for (operation, concrete) in cases {
            let results = pairs(xs, ys).map(|(x, y)| concrete(x, y));
            let (zeros, ones) = results.fold((!0, !0), |(zeros, ones), v| (zeros & !v, ones & v));
            assert_eq!(
                operation(a, b),
                KnownBits::from_masks(int(4, zeros), int(4, ones)),
                "{a} {b}"
            );
        }
        let product = a.mul(b);
        assert!(pairs(xs, ys).all(|(x, y)| product.contains(&int(4, x * y))), "{a} * {b}");
    }
    for ((known, values), sign) in all.iter().flat_map(|a| [(a, Unsigned), (a, Signed)]) {
        let values = values.iter().map(|&value| int(4, value));
        assert_eq!(known.min(sign), values.clone().min_by(|a, b| a.compare(b, sign)));
        assert_eq!(known.max(sign), values.max_by(|a, b| a.compare(b, sign)));
    }
}

#[test]
fn range_operations_give_a_smallest_range() {
    let all = all_ranges(3);
    let values = |range: &Range| members(3, |value| range.contains(value));
    let all: Vec<_> = all.iter().map(|range| (range, values(range))).collect();
    let covers = |set: &[u64], wanted: &[u64]| wanted.iter().all(|value| set.contains(value));
    let check = |range: Range, wanted: &[u64]| {
        let sizes = all.iter().filter(|(_, set)| covers(set, wanted)).map(|(_, set)| set.len());
        let got = values(&range);
        assert!(covers(&got, wanted) && Some(got.len()) == sizes.min(), "{range} for {wanted:?}");
        (got == wanted).then_some(range)
    };
    for ((a, xs), (b, ys)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        let both = members(3, |value| a.contains(value) && b.contains(value));
        let either = members(3, |value| a.contains(value) || b.contains(value));
        assert_eq!(check(a.meet(b), &both), a.exact_meet(b));
        assert_eq!(check(a.join(b), &either), a.exact_join(b));
        assert_eq!(a.intersects(b), !both.is_empty());
        assert_eq!(a.is_subset_of(b), both == *xs);
        check(a.add(b), &image(3, xs, ys, u64::wrapping_add));
        check(a.sub(b), &image(3, xs, ys, u64::wrapping_sub));
        assert!(covers(&values(&a.mul(b)), &image(3, xs, ys, u64::wrapping_mul)), "{a} * {b}");
    }
}

#[test]
fn regions_are_exact() {
    for bits in 1..=4 {
        for (predicate, bound) in pairs(IntPredicate::ALL, &members(bits, |_| true)) {
            let region = Range::exact_region(predicate, &int(bits, bound));
            let wanted = members(bits, |value| value.holds(predicate, &int(bits, bound)));
            assert_eq!(members(bits, |value| region.contains(value)), wanted);
        }
    }
}

#[test]
fn reduction_keeps_the_set() {
    for Sample { facts, values } in (1..=4).flat_map(all_samples) {
        let bits = facts.width().bits();
        assert_eq!(members(bits, |value| facts.contains(value)), values);
        assert_eq!(facts.clone().reduced(), facts);
        if let Some(few) = facts.few_values() {
            let mut few: Vec<_> = few.iter().filter_map(Int::to_u64).collect();
            few.sort_unstable();
            assert_eq!(few, values);
        }
    }
    for (bits, count) in pairs(&[1, 2, 3, 8], &[0, 1, 2, 6, 7, 9]) {
        let multiples = IntFacts::from_bits(KnownBits::low_zeros(Width::of(bits), count));
        assert_eq!(IntFacts::aligned(Width::of(bits), count, false), multiples);
        assert_eq!(IntFacts::aligned(Width::of(bits), count, true), multiples.without_zero());
    }
}

#[test]
fn lattice_operations_are_sound() {
    for_pairs(3, |bits, a, b| {
        let (context, either) = ((&a.facts, &b.facts), a.values.iter().chain(&b.values).copied());
        assert_sound(&a.facts.join(&b.facts), either.clone(), &context);
        assert_sound(&a.facts.widen(&b.facts), either.clone(), &context);
        let listed = IntFacts::of_values(Width::of(bits), either.clone().map(|v| int(bits, v)));
        assert_sound(&listed, either, &context);
        let both = a.values.iter().copied().filter(|value| b.values.contains(value));
        assert_sound(&a.facts.meet(&b.facts), both, &context);
    });
}

#[test]
fn a_signed_and_an_unsigned_bound_both_hold() {
    let byte = |value| IntFacts::constant(int(8, value));
    let facts = IntFacts::unknown(Width::I8).satisfying(IntPredicate::Ugt, &byte(9));
    let facts = facts.satisfying(IntPredicate::Slt, &byte(100));
    assert_eq!((facts.min(Unsigned), facts.max(Signed)), (int(8, 10), int(8, 99)));
}

#[test]
fn comparisons_are_sound_and_orderings_are_complete() {
    for_pairs(3, |bits, a, b| {
        for &predicate in IntPredicate::ALL {
            let context = (predicate, &a.facts, &b.facts);
            let holds = |&(x, y): &(u64, u64)| int(bits, x).holds(predicate, &int(bits, y));
            let (yes, no): (Vec<_>, Vec<_>) = pairs(&a.values, &b.values).partition(holds);
            let truth = (yes.is_empty() || no.is_empty()).then_some(no.is_empty());
            let answer = IntFacts::compare(predicate, &a.facts, &b.facts);
            let must_answer = bits <= 3 && !predicate.is_equality();
            if (answer.is_some() || must_answer) && yes.len() + no.len() > 0 {
                assert_eq!(answer, truth, "{context:?}");
            }
            assert_sound(
                &a.facts.satisfying(predicate, &b.facts),
                yes.iter().map(|p| p.0),
                &context,
            );
        }
    });
}

#[test]
fn widening_settles_in_a_few_steps() {
    use irfold_ops::{Flags, Opcode::*};
    let mut rng = Rng::with_seed(3);
    for opcode in [Add, Sub, Mul, Shl, LShr, AShr, UDiv, Or, Xor] {
        for _ in 0..100 {
            let step = IntFacts::constant(int(64, rng.u64(1..6)));
            let mut facts = random_sample(&mut rng, 64).facts;
            let settles = (0..8).any(|_| {
                let next = IntFacts::apply(opcode, Flags::NONE, Width::I64, &[&facts, &step]);
                let wider = facts.widen(&next);
                std::mem::replace(&mut facts, wider) == facts
            });
            assert!(settles, "{opcode:?} {step}: {facts}");
        }
    }
}
