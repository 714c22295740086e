//! No bitcode makes irfold panic, hang or fill the memory, and it can read whatever it writes.

#![no_main]

use std::io;

use irfold::{Bitcode, Module, Options, Pass};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|input: &[u8]| -> Corpus {
    if !Bitcode::is(input) {
        return Corpus::Reject;
    }
    // The bytes pick the settings, so that an input stays a file that the command can run.
    let sum = input.iter().map(|&byte| usize::from(byte)).sum::<usize>();
    let one_in = |count: usize| sum.is_multiple_of(count);
    let options = Options::new().threads(1).explain(one_in(3)).keep_going(one_in(11));
    let options = if one_in(5) { options } else { options.passes(Pass::ALL) };
    let mut output = Vec::new();
    if let Ok(report) = options.run(input, &mut output)
        && report.skipped().is_empty()
    {
        read_again(&output);
    }
    if one_in(2)
        && let Ok(module) = Module::parse(input)
    {
        _ = module.to_string();
        // A new global has every body encoded.
        _ = module.parse_type("i8").map(|byte| module.declare_variable("added", byte));
        output.clear();
        if module.write(&mut output).is_ok() {
            read_again(&output);
        }
    }
    Corpus::Keep
});

fn read_again(output: &[u8]) {
    if let Err(error) = Options::new().check_only(true).run(output, io::sink()) {
        panic!("the output cannot be read: {error}");
    }
}

// Blocks state their lengths, so most mutations keep the size and change only a few bits.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if size < 8 || rng.u8(..8) == 0 {
        return fuzzer_mutate(data, size, most);
    }
    let start = rng.usize(32..8 * size);
    for bit in (start..8 * size).take(rng.usize(1..7)).filter(|&bit| bit == start || rng.bool()) {
        data[bit / 8] ^= 1 << (bit % 8);
    }
    size
});
