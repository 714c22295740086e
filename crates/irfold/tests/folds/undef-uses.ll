; Each use of an undef may see another value, so `x & (x - 1)` can be odd if `x` is undef.

define i8 @a_constant_may_follow(i8 %x) {
  %less = add i8 %x, -1  ; dead
  %cleared = and i8 %x, %less  ; dead
  %low = and i8 %cleared, 1  ; => 0 by known_value
  ret i8 %low
}

define i8 @the_mask_stays(i8 %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %even = and i8 %cleared, -2
  ret i8 %even
}

; However far back the hope lies.
define i8 @a_distant_mask_stays(i8 %x, i8 %y) {
  %less = add i8 %x, -1
  %s0 = and i8 %x, %less
  %s1 = mul i8 %s0, %y
  %s2 = mul i8 %s1, %y
  %s3 = mul i8 %s2, %y
  %s4 = mul i8 %s3, %y
  %s5 = mul i8 %s4, %y
  %s6 = mul i8 %s5, %y
  %s7 = mul i8 %s6, %y
  %s8 = mul i8 %s7, %y
  %s9 = mul i8 %s8, %y
  %s10 = mul i8 %s9, %y
  %s11 = mul i8 %s10, %y
  %s12 = mul i8 %s11, %y
  %s13 = mul i8 %s12, %y
  %s14 = mul i8 %s13, %y
  %s15 = mul i8 %s14, %y
  %s16 = mul i8 %s15, %y
  %s17 = mul i8 %s16, %y
  %s18 = mul i8 %s17, %y
  %s19 = mul i8 %s18, %y
  %s20 = mul i8 %s19, %y
  %s21 = mul i8 %s20, %y
  %s22 = mul i8 %s21, %y
  %s23 = mul i8 %s22, %y
  %s24 = mul i8 %s23, %y
  %s25 = mul i8 %s24, %y
  %s26 = mul i8 %s25, %y
  %s27 = mul i8 %s26, %y
  %s28 = mul i8 %s27, %y
  %s29 = mul i8 %s28, %y
  %s30 = mul i8 %s29, %y
  %s31 = mul i8 %s30, %y
  %s32 = mul i8 %s31, %y
  %s33 = mul i8 %s32, %y
  %s34 = mul i8 %s33, %y
  %even = and i8 %s34, -2
  ret i8 %even
}

define i8 @unless_it_is_defined(i8 noundef %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %even = and i8 %cleared, -2  ; => %cleared by and_keeps_all
  ret i8 %even
}

define i8 @other_folds_go_ahead(i8 %x) {
  %less = add i8 %x, -1
  %cleared = and i8 %x, %less
  %same = add i8 %cleared, 0  ; => %cleared by add_zero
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
  %reached = icmp ne i8 %third, 99  ; => true by decided_comparison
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
  %both = and i1 %drops, %b  ; => %drops by implied_condition
  ret i1 %both
}

define i1 @nor_is_it_kept_for_a_select(i1 %a, i1 %c) {
  %b = xor i1 %c, true
  %sum = xor i1 %a, %b
  %drops = icmp ugt i1 %a, %sum
  %both = select i1 %drops, i1 %b, i1 false
  ret i1 %both
}

define i1 @nor_for_a_test_of_a_select(i1 %a, i1 %b) {
  %sum = xor i1 %a, %b
  %drops = icmp ugt i1 %a, %sum
  %wide = zext i1 %b to i8
  %chosen = select i1 %drops, i8 %wide, i8 0
  %some = icmp ne i8 %chosen, 0
  ret i1 %some
}

define i1 @unless_the_arms_need_no_supposing(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %wraps = icmp ult i8 %sum, %a
  %chosen = select i1 %wraps, i8 7, i8 0  ; dead
  %some = icmp ne i8 %chosen, 0  ; => %wraps by thread_over_select
  ret i1 %some
}

; Where `%y` is 3, `%same` compares `%x` with itself, and can still be false.
define i1 @substitution_keeps_no_such_condition(i3 %y, i1 %bit) {
  %x = sext i1 %bit to i3
  %large = icmp sge i3 %x, %y
  %clipped = select i1 %large, i3 0, i3 %x
  %same = icmp eq i3 %x, %clipped
  %three = icmp eq i3 %y, 3
  %either = or i1 %same, %three
  ret i1 %either
}

define i1 @substitution_on_defined_values(i3 %y, i1 noundef %bit) {
  %x = sext i1 %bit to i3
  %large = icmp sge i3 %x, %y
  %clipped = select i1 %large, i3 0, i3 %x
  %same = icmp eq i3 %x, %clipped
  %three = icmp eq i3 %y, 3  ; dead
  %either = or i1 %same, %three  ; => %same by substitution
  ret i1 %either
}

; The select can give another `%y` than the one that it found to be less.
define i8 @a_select_is_no_minimum(i8 %x, i8 %y) {
  %less = icmp ult i8 %y, %x
  %least = select i1 %less, i8 %y, i8 %x
  %again = call i8 @llvm.umin.i8(i8 %x, i8 %least)
  ret i8 %again
}

define i8 @unless_its_other_arm_is_defined(i8 %x, i8 noundef %y) {
  %less = icmp ult i8 %y, %x
  %least = select i1 %less, i8 %y, i8 %x
  %again = call i8 @llvm.umin.i8(i8 %x, i8 %least)  ; => %least by min_max_ordered
  ret i8 %again
}

define i1 @or_a_constant_follows(i8 %x, i8 %y) {
  %less = icmp ult i8 %y, %x  ; dead
  %least = select i1 %less, i8 %y, i8 %x  ; dead
  %bounded = icmp ule i8 %least, %x  ; => true by decided_comparison
  ret i1 %bounded
}

; The search for hopes gives up on the second value, so a walk without any takes the freeze.
define i8 @a_freeze_waits_for_a_long_search(i8 %h, i8 noundef %x, i8 noundef %y, i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  br i1 %d, label %join, label %right
right:
  br label %join
join:
  %z = phi i8 [ undef, %entry ], [ %x, %left ], [ %y, %right ]
  %less = add i8 %h, -1
  %cleared = and i8 %h, %less
  %low = and i8 %cleared, 5
  store i8 %low, ptr %p
  %s0 = shl i8 %z, 1
  %s1 = mul i8 %s0, %y
  %s2 = mul i8 %s1, %y
  %s3 = mul i8 %s2, %y
  %s4 = mul i8 %s3, %y
  %s5 = mul i8 %s4, %y
  %s6 = mul i8 %s5, %y
  %s7 = mul i8 %s6, %y
  %s8 = mul i8 %s7, %y
  %s9 = mul i8 %s8, %y
  %s10 = mul i8 %s9, %y
  %s11 = mul i8 %s10, %y
  %s12 = mul i8 %s11, %y
  %s13 = mul i8 %s12, %y
  %s14 = mul i8 %s13, %y
  %s15 = mul i8 %s14, %y
  %s16 = mul i8 %s15, %y
  %s17 = mul i8 %s16, %y
  %s18 = mul i8 %s17, %y
  %s19 = mul i8 %s18, %y
  %s20 = mul i8 %s19, %y
  %s21 = mul i8 %s20, %y
  %s22 = mul i8 %s21, %y
  %s23 = mul i8 %s22, %y
  %s24 = mul i8 %s23, %y
  %s25 = mul i8 %s24, %y
  %s26 = mul i8 %s25, %y
  %s27 = mul i8 %s26, %y
  %s28 = mul i8 %s27, %y
  %s29 = mul i8 %s28, %y
  %s30 = mul i8 %s29, %y
  %s31 = mul i8 %s30, %y
  %s32 = mul i8 %s31, %y
  %s33 = mul i8 %s32, %y
  %s34 = mul i8 %s33, %y
  %s35 = mul i8 %s34, %y
  %s36 = mul i8 %s35, %y
  %same = or i8 %s36, 0  ; => %s36 by or_zero
  store i8 %same, ptr %p
  %frozen = freeze i8 %s36  ; dead
  %odd = and i8 %frozen, 1  ; => 0 by known_value
  ret i8 %odd
}

; The high bits are zero, so undef would be a new value.
define ptr @widened_undef() {
  %p = inttoptr i8 undef to ptr  ; => null by constant_fold
  ret ptr %p
}

; Few doubles are floats, so undef would allow too much.
define double @an_extension_cannot_give_every_value() {
  %wide = fpext float undef to double  ; => 0.000000e+00 by constant_fold
  ret double %wide
}
; ---
; If `%x` is partly undef, `%low` may have several bits set.
define i8 @lowest_bit_twice(i8 %x) {
  %minus = sub i8 0, %x
  %low = and i8 %x, %minus
  %negated = sub i8 0, %low
  %r = and i8 %low, %negated
  ret i8 %r
}

define i8 @lowest_bit_of_a_defined_value(i8 noundef %x) {
  %minus = sub i8 0, %x
  %low = and i8 %x, %minus
  %negated = sub i8 0, %low  ; dead
  %r = and i8 %low, %negated  ; => %low by and_lowest_bit
  ret i8 %r
}

; These cannot give every value, so they are not undef.
define void @not_free(ptr %out, <2 x i64> %i) {
  %remainder = frem float undef, undef  ; => 0x7FF8000000000000 by constant_fold
  store float %remainder, ptr %out
  %lanes = getelementptr i32, ptr undef, <2 x i64> %i
  store <2 x ptr> %lanes, ptr %out
  %constant = getelementptr i32, ptr undef, <2 x i64> <i64 0, i64 1>  ; => getelementptr (i32, ptr null, <2 x i64> <i64 0, i64 1>) by constant_fold
  store <2 x ptr> %constant, ptr %out
  ret void
}

define float @never_subnormal() "denormal-fp-math"="preserve-sign" {
  %r = fsub float -0.0, undef  ; => 0x7FF8000000000000 by constant_fold
  ret float %r
}
; ---
; Where the condition holds, %above is false if its two uses of %u agree. With %v at the least
; number the condition always holds, though an undef %u could make %above true.
define i1 @arm_that_disagrees(i2 %v, i2 %u) {
  %most = call i2 @llvm.umax.i2(i2 %u, i2 %v)
  %least = call i2 @llvm.smin.i2(i2 %u, i2 %v)
  %c = icmp eq i2 %least, %v
  %above = icmp sgt i2 %most, %u
  %r = select i1 %c, i1 false, i1 %above
  ret i1 %r
}

; The same, with a sum that is above its term only if both uses of that agree.
define i1 @sum_that_disagrees(i8 %b) {
  %c = icmp ult i8 %b, 100
  %next = add i8 %b, 1
  %above = icmp ugt i8 %next, %b
  %r = select i1 %c, i1 true, i1 %above
  ret i1 %r
}
