; LLVM 23 ignores these strings in text, writes them to bitcode, and obeys them when it reads that.

define i1 @flushes() "denormal-fp-math"="preserve-sign" {
  %is_zero = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %is_zero
}

define i1 @string_wins() denormal_fpenv(preservesign) "denormal-fp-math-f32"="preserve-sign" {
  %is_zero = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %is_zero
}
