; Each use of an undef may see another value, so `x & (x - 1)` can be odd if `x` is undef.

define i8 @a_constant_may_follow(i8 %x) {
  %less = add i8 %x, -1  ; dead
  %cleared = and i8 %x, %less  ; dead
  %low = and i8 %cleared, 1  ; => 0
  ret i8 %low
}

define i8 @the_mask_stays(i8 %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %even = and i8 %cleared, -2
  ret i8 %even
}

define i8 @unless_it_is_defined(i8 noundef %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %even = and i8 %cleared, -2  ; => %cleared
  ret i8 %even
}

define i8 @other_folds_go_ahead(i8 %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %same = add i8 %cleared, 0  ; => %cleared
  ret i8 %same
}

define i8 @a_difference_can_be_zero(i8 %x) {
  %more = add i8 %x, 2
  %changed = xor i8 %x, %more
  %positive = call i8 @llvm.umax.i8(i8 %changed, i8 1)
  ret i8 %positive
}
