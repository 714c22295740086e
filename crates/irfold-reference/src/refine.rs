//! Runs two versions of a function on the same inputs, and looks for something that only the
//! second can do.

use fastrand::Rng;
use irfold_rules::Scalar;

use crate::choices::Choices;
use crate::float::Format;
use crate::lane::{Lane, MAX_LISTED_BITS};
use crate::machine::Machine;
use crate::program::{Parameter, Program};
use crate::{int, pointer};

/// With more combinations of inputs than this, some are drawn at random.
pub const MAX_INPUTS: usize = 1200;
/// Few inputs are gone through again, as calls return other values and other choices are made.
const MIN_RUNS: usize = 24;
/// How many runs, for one function, may go into finding choices that explain the second version.
const MAX_EXPLANATIONS: usize = 1000;

/// How thoroughly a pair was compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// On every value of each parameter, with undef and poison, and no run left anything untried.
    Exhaustive,
    /// On some of the parameters' values, calls' results or second version's choices, or with some
    /// values outside the model.
    Sampled,
    /// There were too many choices, or no run got as far as a call.
    Undecided,
}

/// The values to try for one lane of a parameter, and whether they are all that there are.
fn candidates(parameter: &Parameter, program: &Program, rng: &mut Rng) -> (Vec<Lane>, bool) {
    let (scalar, promise) = (parameter.register.scalar, parameter.promise.as_ref());
    let mentioned = program.constants.iter().filter(|constant| constant.0 == scalar);
    let near =
        mentioned.flat_map(|&(_, value)| [value.wrapping_sub(1), value, value.wrapping_add(1)]);
    let (bits, undef) = (scalar.bits(), Lane::undef(scalar));
    let (whole, sign) = (bits <= MAX_LISTED_BITS, 1 << (bits - 1));
    let mut values: Vec<u64> = match scalar {
        _ if whole => undef.values().into(),
        Scalar::Pointer(_) => pointer::arguments(promise),
        Scalar::Int(_) => {
            let random = (0..8).map(|_| rng.u64(..) >> rng.u32(..64));
            let edges = [0, 1, 2, 3, sign - 1, sign].into_iter().chain(near).chain(random);
            edges.flat_map(|value| [value, !value]).map(|value| value & int::mask(bits)).collect()
        }
        Scalar::Float(_) => {
            let infinity = Format(bits).bits(f64::INFINITY);
            let numbers = [0.0, 0.5, 1.0, 2.5, 1e20, f64::NAN].map(|x| Format(bits).bits(x));
            let edges =
                [1, infinity - 1, infinity, infinity + 1].into_iter().chain(numbers).chain(near);
            edges.flat_map(|value| [value, value ^ sign]).map(|x| x & int::mask(bits)).collect()
        }
    };
    values.sort_unstable();
    values.dedup();
    let odd = [Lane::Poison, undef]
        .into_iter()
        .filter(|_| promise.is_none_or(|promise| !promise.defined));
    (values.into_iter().map(Lane::One).chain(odd).collect(), whole)
}

/// Checks that `after` refines `before`, or describes inputs on which it does not. If there are
/// more inputs than [`MAX_INPUTS`] or `samples` allow, that many samples are run.
pub fn refines(before: &Program, after: &Program, samples: usize) -> Result<Coverage, String> {
    let mut rng = Rng::with_seed(0);
    let lanes = before
        .parameters
        .iter()
        .flat_map(|parameter| parameter.register.lanes().map(move |_| parameter));
    let (domains, whole): (Vec<_>, Vec<_>) =
        lanes.map(|parameter| candidates(parameter, before, &mut rng)).unzip();
    let count = domains.iter().fold(1, |count: usize, domain| count.saturating_mul(domain.len()));
    let mut exhaustive = count <= MAX_INPUTS && !whole.contains(&false);
    let listed = exhaustive || count <= samples;

    let uses_memory = before.uses_memory() || after.uses_memory();
    let [mut old, mut new] =
        [before, after].map(|program| Machine::new(program, uses_memory, Choices::default()));
    let (mut inputs, mut budget, mut compared) = (Vec::new(), MAX_EXPLANATIONS, false);
    for run in 0..if listed { count.max(MIN_RUNS) } else { samples } {
        let mut rest = run;
        inputs.clear();
        for domain in &domains {
            let index = if listed { rest % domain.len() } else { rng.usize(..domain.len()) };
            inputs.push(domain[index].clone());
            rest /= domain.len();
        }
        old.run(&inputs, run as u64);
        exhaustive &= old.trace.is_complete();
        if old.trace.stop.is_some() && old.trace.committed == 0 {
            continue;
        }
        compared = true;
        new.run_after(&old.trace, &inputs, run as u64);
        exhaustive &= new.trace.is_complete() && new.choices.made() == 0;
        let Some(found) = old.trace.difference(&new.trace) else { continue };

        let mut other = Machine::new(before, uses_memory, Choices::enumerating());
        loop {
            other.run(&inputs, run as u64);
            // With other choices, other objects may have escaped.
            if uses_memory {
                new.run_after(&other.trace, &inputs, run as u64);
            }
            if other.trace.difference(&new.trace).is_none() {
                exhaustive &= other.trace.is_complete();
                break;
            }
            if !other.choices.advance() {
                let values = before.parameters.iter().map(|parameter| {
                    format!("%{} = {:x?}, ", parameter.name, &inputs[parameter.register.lanes()])
                });
                return Err(format!("{}{found}", values.collect::<String>()));
            }
            let Some(rest) = budget.checked_sub(1) else { return Ok(Coverage::Undecided) };
            budget = rest;
        }
    }
    Ok(match (compared, exhaustive) {
        (false, _) => Coverage::Undecided,
        (true, true) => Coverage::Exhaustive,
        (true, false) => Coverage::Sampled,
    })
}
