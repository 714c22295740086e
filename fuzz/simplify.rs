//! No input makes irfold panic or hang, and it can read whatever it writes.

#![no_main]

use std::io;

use irfold::Options;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (options, mut output) = (Options::new().threads(1), Vec::new());
    if options.run(input, &mut output).is_ok()
        && let Err(error) = options.check_only(true).run(&output, io::sink())
    {
        panic!("the output cannot be read: {error}\n{}", String::from_utf8_lossy(&output));
    }
});
