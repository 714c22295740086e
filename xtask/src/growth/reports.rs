//! Modules with a fold every few lines, for the options that report on each.

use super::shapes::{Shape, lines};

/// Each option, with the shapes that it is timed on. None of them needs a solver.
pub const ALL: &[(&str, &[Shape])] = &[
    ("--verify", &[IN_ONE_BLOCK, IN_A_CHAIN, BRANCHES, IN_CASES, IN_FUNCTIONS]),
    ("--explain", &[IN_ONE_BLOCK, ("folds from one embedded source", 50_000, embedded_source)]),
    ("--diff", &[IN_ONE_BLOCK, IN_A_CHAIN]),
];

const IN_ONE_BLOCK: Shape = ("folds in one block", 50_000, |n| function(&lines(n, |i, _| fold(i))));
const IN_A_CHAIN: Shape = ("folds in a chain of blocks", 50_000, in_a_chain);
const BRANCHES: Shape = ("branches that become constant", 50_000, constant_branches);
const IN_CASES: Shape = ("folds in the cases of a switch", 20_000, in_cases);
const IN_FUNCTIONS: Shape = ("folds in many functions", 50_000, in_functions);

fn function(body: &str) -> String {
    format!("declare void @use(...)\ndefine void @f(i16 %x) {{\n{body}  ret void\n}}\n")
}

fn fold(i: usize) -> String {
    format!("  %k{i} = add i32 {i}, 2\n  call void (...) @use(i32 %k{i})")
}

fn in_a_chain(n: usize) -> String {
    function(&lines(n, |i, _| format!("{}\n  br label %b{i}\nb{i}:", fold(i))))
}

fn constant_branches(n: usize) -> String {
    let body = lines(n, |i, _| {
        format!("  %c{i} = icmp ult i32 1, 2\n  br i1 %c{i}, label %b{i}, label %out\nb{i}:")
    });
    function(&format!("{body}  ret void\nout:\n"))
}

fn in_cases(n: usize) -> String {
    let cases = lines(n, |i, _| format!("    i16 {i}, label %c{i}"));
    let blocks = lines(n, |i, _| format!("c{i}:\n{}\n  br label %out", fold(i)));
    function(&format!("  switch i16 %x, label %out [\n{cases}  ]\n{blocks}out:\n"))
}

fn in_functions(n: usize) -> String {
    let functions = lines(n, |i, _| format!("define void @f{i}() {{\n{}\n  ret void\n}}", fold(i)));
    format!("declare void @use(...)\n{functions}")
}

fn embedded_source(n: usize) -> String {
    let body = function(&lines(n, |i, _| format!("  %k{i} = add i32 {i}, 2, !dbg !0")));
    format!(
        "{body}!0 = !DILocation(line: 1, scope: !1)\n!1 = distinct !DISubprogram(file: !2)\n\
         !2 = !DIFile(filename: \"a.c\", directory: \"/\", source: \"{}\")\n",
        r"k += 2;\0A".repeat(n)
    )
}
