//! A file that is cut or corrupt gets an error with its offset, and never a panic.

use std::io::sink;

use irfold::{Module, Options, RunError};

use crate::{ALL, DARWIN, THIN, clean};

#[test]
fn a_file_that_is_cut_short_is_refused() {
    // The zeros after a wrapped stream are no part of it.
    let wrapped = DARWIN.0.iter().rposition(|&byte| byte != 0).unwrap();
    for whole in [THIN.0, &DARWIN.0[..wrapped]] {
        for length in (4..whole.len()).step_by(3) {
            let Err(RunError::Input(error)) = Options::new().run(&whole[..length], sink()) else {
                panic!("{length} of {} bytes were accepted", whole.len());
            };
            assert!(error.offset().is_some_and(|offset| offset <= length), "{error}");
        }
    }
}

#[test]
fn no_change_of_bits_makes_a_panic() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(15), 0);
    for round in 0..1500 {
        let mut bytes = ALL[round % ALL.len()].0.to_vec();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(4..bytes.len());
            bytes[at] ^= if random.bool() { 1 << random.u8(..8) } else { random.u8(..) };
        }
        let mut output = Vec::new();
        match clean().explain(round % 3 == 0).run(&bytes, &mut output) {
            Ok(_) => {
                accepted += 1;
                let again = Options::new().check_only(true).run(&output, sink());
                assert!(again.is_ok(), "round {round}: {again:?}");
                if round % 7 == 0 {
                    _ = Module::parse(&bytes).map(|module| module.to_string());
                }
            }
            Err(RunError::Input(error)) => assert!(error.offset().is_some(), "{error}"),
            Err(other) => panic!("{other}"),
        }
    }
    assert!((300..1200).contains(&accepted), "{accepted} were accepted");
}
