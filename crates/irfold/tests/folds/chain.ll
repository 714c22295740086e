; One fold opens the way for the next, and leaves its operands dead.

define i32 @constants_flow_on(i32 %x) {
  %six = mul i32 2, 3  ; => 6 by constant_fold
  %seven = add i32 %six, 1  ; => 7 by constant_fold
  %r = add i32 %x, %seven
  ret i32 %r
}

define i8 @operands_die(i8 %x) {
  %high = shl i8 %x, 4  ; dead
  %low = and i8 %high, 15  ; => 0 by known_value
  ret i8 %low
}
