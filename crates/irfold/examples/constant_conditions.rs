//! Lists the comparisons in a module that always have the same result, with their source lines.
//!
//! ```text
//! clang -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm program.c -o - | opt -S -passes=sroa > program.ll
//! cargo run --example constant_conditions program.ll
//! ```

use std::error::Error;

use irfold::{Analyzer, Misuse, Module};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: constant_conditions FILE.ll")?;
    for finding in findings(&Module::parse(std::fs::read(path)?)?)? {
        println!("{finding}");
    }
    Ok(())
}

fn findings(module: &Module) -> Result<Vec<String>, Misuse> {
    let mut findings = Vec::new();
    for function in module.functions() {
        let mut analyzer = Analyzer::new(function);
        for comparison in function.instructions().filter(|line| line.opcode().is_compare()) {
            let Some(result) = analyzer.known_bits(comparison, comparison)?.as_constant().cloned()
            else {
                continue;
            };
            let place = comparison
                .source_location()
                .map_or(function.to_string(), |place| place.to_string());
            findings.push(format!("{place}: always {}: {comparison}", result.is_one()));
        }
    }
    Ok(findings)
}

#[test]
fn a_test_that_an_earlier_one_decides_is_listed() {
    let module = Module::parse(
        r#"
define i1 @check(i32 %n) {
  %small = icmp ult i32 %n, 10
  br i1 %small, label %then, label %else
then:
  %fits = icmp ult i32 %n, 256, !dbg !2
  ret i1 %fits
else:
  %zero = icmp eq i32 %n, 0
  ret i1 %zero
}
!0 = !DIFile(filename: "check.c", directory: "")
!1 = distinct !DISubprogram(name: "check", file: !0)
!2 = !DILocation(line: 4, column: 14, scope: !1)
"#,
    );
    let expected = [
        "check.c:4:14: always true: %fits = icmp ult i32 %n, 256, !dbg !2",
        "@check: always false: %zero = icmp eq i32 %n, 0",
    ];
    assert_eq!(findings(&module.unwrap()).unwrap(), expected);
}
