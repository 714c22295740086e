#!/bin/sh
# Writes the bitcode that the tests read, from the text beside it and in ../reading. It needs
# opt-14, opt-22 and llvm-cat-22, and LLVM 23's opt as opt-23.
set -e
cd "$(dirname "$0")"
# LLVM assembles a module's own assembly to list its symbols, and this is none.
sed '/^module asm/d' ../reading/current.ll | opt-22 -o current.bc
opt-14 ../reading/typed.ll -o typed.bc
opt-23 ../reading/llvm23.ll -o llvm23.bc
opt-23 denormal23.ll -o denormal23.bc
opt-14 darwin.ll -o darwin.bc
opt-22 -thinlto-bc thin.ll -o thin.bc
llvm-cat-22 -b thin.bc typed.bc -o two.bc
