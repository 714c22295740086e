//! Keeps `include/irfold.h` as cbindgen generates it. `UPDATE_EXPECT=1` rewrites it.

use std::path::Path;

#[test]
fn the_header_matches_the_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    expect_test::expect_file!["../include/irfold.h"].assert_eq(str::from_utf8(&header).unwrap());
}
