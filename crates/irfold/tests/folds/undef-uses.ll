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

; A supposed test tells of one use of `%third`, and the freeze makes its own choice.
define i1 @a_freeze_chooses_apart(i8 %x) {
  %third = udiv i8 %x, 3
  %reached = icmp ne i8 %third, 99  ; => true
  %poison_free = icmp ult i8 %third, 80
  br i1 %poison_free, label %then, label %else
then:
  %low = icmp ult i8 %third, 10
  %frozen = freeze i8 %third
  %frozen_low = icmp ult i8 %frozen, 20
  %both = and i1 %low, %frozen_low
  ret i1 %both
else:
  ret i1 %reached
}

; With an undef `%a`, `%drops` can be true though `%b` is false.
define i1 @a_condition_may_disagree_with_itself(i1 %a, i1 %b) {
  %sum = xor i1 %a, %b
  %drops = icmp ugt i1 %a, %sum
  %both = and i1 %drops, %b
  ret i1 %both
}

define i1 @unless_its_operand_is_defined(i1 noundef %a, i1 %b) {
  %sum = xor i1 %a, %b
  %drops = icmp ugt i1 %a, %sum
  %both = and i1 %drops, %b  ; => %drops
  ret i1 %both
}

; The high bits are zero, so undef would be a new value.
define ptr @widened_undef() {
  %p = inttoptr i8 undef to ptr  ; => null
  ret ptr %p
}

; Few doubles are floats, so undef would allow too much.
define double @an_extension_cannot_give_every_value() {
  %wide = fpext float undef to double  ; => 0.000000e+00
  ret double %wide
}
