; Integer rules on real IR: what fires, and the near misses that must not.

declare void @use(...)

define void @arithmetic(i32 %x, i32 %y) {
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y  ; => %x by sub_of_add
  %exact = mul nuw i32 %x, %y
  %whole = udiv i32 %exact, %y  ; => %x by div_of_mul
  %wrapping = mul i32 %x, %y
  %unknown = udiv i32 %wrapping, %y
  %tens = mul nsw i32 30, %x
  %none = srem i32 %tens, -5  ; => 0 by rem_of_multiple
  %some = srem i32 %tens, 7
  call void (...) @use(i32 %sum, i32 %back, i32 %exact, i32 %whole, i32 %unknown, i32 %none, i32 %some)
  ret void
}

define void @shifts(i16 %x, i16 %n) {
  %up = shl nuw i16 %x, %n
  %logical = lshr i16 %up, %n  ; => %x by shr_of_whole_shl
  %arithmetic = ashr i16 %up, %n
  %coarse = and i16 %n, 48  ; dead
  %unmoved = shl i16 %x, %coarse  ; => %x by shift_by_zero_or_more
  %far = or i16 %n, 16  ; dead
  %lost = lshr i16 %x, %far  ; => poison by shift_too_far
  call void (...) @use(i16 %logical, i16 %arithmetic, i16 %unmoved, i16 %lost)
  ret void
}

define void @wide(i200 %x) {
  %low = lshr i200 %x, 190
  %kept = and i200 %low, 1023  ; => %low by and_keeps_all
  %cut = and i200 %low, 511
  call void (...) @use(i200 %kept, i200 %cut)
  ret void
}

; A poison lane is overlooked, and an undef lane is not. Each lane must pass the guard.
define void @lanes(<2 x i8> %x) {
  %poison = add <2 x i8> %x, <i8 0, i8 poison>  ; => %x by add_zero
  %undef = mul <2 x i8> %x, <i8 1, i8 undef>
  %plus = add <2 x i8> %x, <i8 5, i8 9>
  %both = sub <2 x i8> <i8 -6, i8 -10>, %x
  %one = sub <2 x i8> <i8 -6, i8 -6>, %x
  %disjoint = and <2 x i8> %plus, %both  ; => zeroinitializer by complements_by_sum
  %overlapping = and <2 x i8> %plus, %one
  call void (...) @use(<2 x i8> %poison, <2 x i8> %undef, <2 x i8> %both, <2 x i8> %disjoint, <2 x i8> %overlapping)
  ret void
}

define void @conditions(i1 %c, i32 %x) {
  %number = zext i1 %c to i32
  %again = icmp ne i32 %number, 0  ; => %c by compare_condition
  %opposite = icmp eq i32 %number, 0
  %small = icmp ugt i32 10, %x
  %medium = icmp ult i32 %x, 100
  %implied = icmp ule i1 %small, %medium  ; => true by compare_implied
  %converse = icmp ule i1 %medium, %small
  call void (...) @use(i1 %again, i1 %opposite, i1 %implied, i1 %converse)
  ret void
}

; The select hides poison in the arm that it does not take.
define void @hidden_poison(i8 %x, i8 %n, i1 %c) {
  %negative = icmp slt i8 %x, 0
  %signed = or i8 %x, -128
  %same = select i1 %negative, i8 %x, i8 %signed  ; => %signed by set_if_clear
  %flagged = or disjoint i8 %x, -128
  %guarded = select i1 %negative, i8 %x, i8 %flagged
  %maybe = select i1 %c, i8 %x, i8 undef
  %less = icmp ult i8 %x, %n
  %plain = call i8 @llvm.umin.i8(i8 %x, i8 %n)
  %least = select i1 %less, i8 %x, i8 %plain  ; => %plain by select_is_min_max
  %ranged = call range(i8 0, 9) i8 @llvm.umin.i8(i8 %x, i8 %n)
  %careful = select i1 %less, i8 %x, i8 %ranged
  call void (...) @use(i8 %same, i8 %guarded, i8 %maybe, i8 %least, i8 %careful)
  ret void
}

; Both carry tests use a term twice, so they are one test only if no term is undef.
define void @carries(i64 noundef %a, i64 noundef %b, i64 %u) {
  %sum = add i64 %a, %b
  %first = icmp ult i64 %sum, %a
  %second = icmp ult i64 %sum, %b  ; dead
  %carry = or i1 %first, %second  ; => %first by same_carry
  %vague = add i64 %u, %b
  %third = icmp ult i64 %vague, %u  ; dead
  %fourth = icmp ult i64 %vague, %b
  %either = and i1 %third, %fourth  ; => %fourth by implied_condition
  call void (...) @use(i1 %carry, i1 %either)
  ret void
}

define void @casts(i8 %x, i32 %n) {
  %wide = sext i8 %x to i32
  %byte = trunc i32 %wide to i8  ; => %x by trunc_of_extension
  %half = trunc i32 %wide to i16
  %zero = icmp eq i32 %n, 0
  %large = icmp ugt i32 %n, 9
  %left = zext i1 %zero to i32
  %right = zext i1 %large to i32
  %both = and i32 %left, %right  ; => 0 by distribution
  %any = or i32 %left, %right
  call void (...) @use(i8 %byte, i16 %half, i32 %both, i32 %any)
  ret void
}
