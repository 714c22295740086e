//! The domains against sets of numbers: every known-bits pattern and range at small widths, and
//! seeded mixtures of all the parts at larger ones.

mod operations;
mod sets;
mod transfer;

use fastrand::Rng;
use irfold_reference::int::mask;

use super::{IntFacts, KnownBits, Range};
use crate::num::{Int, Width};

/// Facts, and values that satisfy them: all of them up to six bits.
struct Sample {
    facts: IntFacts,
    values: Vec<u64>,
}

fn int(bits: u32, value: u64) -> Int {
    Int::from_u64(Width::of(bits), value)
}

fn members(bits: u32, contains: impl Fn(&Int) -> bool) -> Vec<u64> {
    (0..=mask(bits)).filter(|&value| contains(&int(bits, value))).collect()
}

fn pairs<A, B>(a: &[A], b: &[B]) -> impl Iterator<Item = (A, B)>
where
    A: Copy,
    B: Copy,
{
    a.iter().flat_map(move |&a| b.iter().map(move |&b| (a, b)))
}

fn all_known_bits(bits: u32) -> Vec<KnownBits> {
    let masks = members(bits, |_| true);
    let consistent = pairs(&masks, &masks).filter(|(zeros, ones)| zeros & ones == 0);
    consistent
        .map(|(zeros, ones)| KnownBits::from_masks(int(bits, zeros), int(bits, ones)))
        .collect()
}

fn all_ranges(bits: u32) -> Vec<Range> {
    let ends = members(bits, |_| true);
    let proper = pairs(&ends, &ends).filter(|(start, end)| start != end);
    let proper = proper.map(|(start, end)| Range::half_open(int(bits, start), int(bits, end)));
    proper.chain([Range::full(Width::of(bits)), Range::empty(Width::of(bits))]).collect()
}

/// Every pattern of known bits, every range, and the powers of two.
fn all_samples(bits: u32) -> Vec<Sample> {
    let sample = |facts, values| Sample { facts, values };
    let by_bits = all_known_bits(bits).into_iter().map(|known| {
        sample(IntFacts::from_bits(known.clone()), members(bits, |v| known.contains(v)))
    });
    let by_range = all_ranges(bits).into_iter().map(|range| {
        sample(IntFacts::from_range(range.clone()), members(bits, |v| range.contains(v)))
    });
    let powers = IntFacts::unknown(Width::of(bits)).with_single_bit();
    let marked = [
        sample(powers.without_zero(), members(bits, Int::is_power_of_two)),
        sample(powers, members(bits, |value| value.count_ones() <= 1)),
    ];
    let mut all: Vec<_> = by_bits.chain(by_range).chain(marked).collect();
    all.sort_by(|a, b| a.values.cmp(&b.values));
    all.dedup_by(|a, b| a.values == b.values);
    all
}

/// A number that is often near zero, the sign boundary or a power of two.
fn random_value(rng: &mut Rng, bits: u32) -> u64 {
    let near = [0, 0, 1 << (bits - 1), 1 << rng.u32(..bits), rng.u64(..)][rng.usize(..5)];
    near.wrapping_add_signed([0, rng.i64(-4..=4)][rng.usize(..2)]) & mask(bits)
}

/// The meet of a few random constraints that one value satisfies.
fn random_sample(rng: &mut Rng, bits: u32) -> Sample {
    let witness = random_value(rng, bits);
    let mut values = if bits <= 6 { members(bits, |_| true) } else { vec![witness] };
    let mut facts = IntFacts::unknown(Width::of(bits));
    for _ in 0..rng.u32(1..=4) {
        let [x, y] = [(); 2].map(|()| random_value(rng, bits));
        if bits > 6 {
            values.extend([x, y].into_iter().filter(|&v| facts.contains(&int(bits, v))));
        }
        match rng.u32(..6) {
            0 if witness != 0 => {
                facts = facts.without_zero();
                values.retain(|&value| value != 0);
            }
            1 if witness.count_ones() <= 1 => {
                facts = facts.with_single_bit();
                values.retain(|value| value.count_ones() <= 1);
            }
            2 => {
                facts =
                    facts.with_bits(&KnownBits::constant(int(bits, witness)).only(&int(bits, x)));
                values.retain(|value| (value ^ witness) & x == 0);
            }
            _ => {
                let range = Range::inclusive(int(bits, x), int(bits, y));
                let range =
                    if range.contains(&int(bits, witness)) { range } else { range.complement() };
                facts = facts.meet(&IntFacts::from_range(range.clone()));
                values.retain(|&value| range.contains(&int(bits, value)));
            }
        }
    }
    Sample { facts, values }
}

/// Calls `check` on every pair of samples up to `exhaustive` bits, and on random wider ones.
fn for_pairs(exhaustive: u32, mut check: impl FnMut(u32, &Sample, &Sample)) {
    for bits in 1..=exhaustive {
        let all = all_samples(bits);
        all.iter().for_each(|a| all.iter().for_each(|b| check(bits, a, b)));
    }
    let mut rng = Rng::with_seed(7);
    for (bits, count) in [(4, 600), (5, 200), (13, 300), (64, 300)] {
        for _ in 0..count {
            check(bits, &random_sample(&mut rng, bits), &random_sample(&mut rng, bits));
        }
    }
}

/// Checks that every question about `facts` gets an answer that is true of `values`.
#[track_caller]
fn assert_sound(
    facts: &IntFacts,
    values: impl IntoIterator<Item = u64>,
    context: &dyn std::fmt::Debug,
) {
    use irfold_ops::Signedness::{Signed, Unsigned};
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable();
    values.dedup();
    let hulls =
        [Unsigned, Signed].map(|sign| Range::between(facts.min(sign), facts.max(sign), sign));
    for value in values.into_iter().map(|value| int(facts.width().bits(), value)) {
        let holds = facts.contains(&value)
            && hulls.iter().all(|hull| hull.contains(&value))
            && value.sign_bits() >= facts.sign_bits();
        assert!(holds, "{facts:?} leaves out {value:?}: {context:?}");
    }
    assert!(
        !facts.is_unknown() || *facts == IntFacts::unknown(facts.width()),
        "{facts:?}: {context:?}"
    );
}
