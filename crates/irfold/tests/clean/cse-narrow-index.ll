; PASSES: early-cse
target datalayout = "p:16:16"

; The offsets wrap, so both stores are to the same bytes.
define i8 @wraps(ptr %p) {
  store i8 1, ptr %p
  %half = getelementptr i8, ptr %p, i16 -32768
  %whole = getelementptr i8, ptr %half, i16 -32768
  store i8 2, ptr %whole
  %seen = load i8, ptr %p
  ret i8 %seen
}
