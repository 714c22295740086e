declare void @use(...)

define void @reassociated(i8 %a, i8 %b, i8 %c) {
  %up = add i8 %a, 7  ; dead
  %back = add i8 %up, -7  ; => %a by reassociation
  %ab = and i8 %a, %b
  %abc = and i8 %ab, %c
  %again = and i8 %abc, %a  ; => %abc by reassociation
  %gap = sub i8 %a, %up  ; => -7 by reassociation
  call void (...) @use(i8 %back, i8 %again, i8 %gap)
  ret void
}

define i8 @distributed(i8 %a, i8 %b) {
  %high = shl i8 %a, 4  ; dead
  %low = lshr i8 %b, 4
  %packed = xor i8 %high, %low  ; dead
  %r = and i8 %packed, 15  ; => %low by distribution
  ret i8 %r
}

define void @threaded(i1 %c, i8 %a) {
  %s = select i1 %c, i8 20, i8 3  ; dead
  %big = icmp ugt i8 %s, 10  ; => %c by thread_over_select
  %t = select i1 %c, i8 %a, i8 0
  %kept = and i8 %t, %a  ; => %t by thread_over_select
  call void (...) @use(i1 %big, i8 %kept)
  ret void
}

define void @substituted(i16 %n, ptr %p, ptr %q) {
  %top = icmp eq i16 %n, 32767
  %wraps = add i16 %n, 1
  %same = select i1 %top, i16 -32768, i16 %wraps  ; => %wraps by substitution
  %flagged = add nsw i16 %n, 1
  %hides = select i1 %top, i16 -32768, i16 %flagged
  %differ = icmp ne ptr %p, %q
  %provenance = select i1 %differ, ptr %q, ptr %p
  call void (...) @use(i16 %same, i16 %hides, ptr %provenance)
  ret void
}

define <2 x i8> @across_lanes(<2 x i8> %u, <2 x i8> %w) {
  %uw = bitcast <2 x i8> %u to i16
  %ww = bitcast <2 x i8> %w to i16
  %d = sub i16 %uw, %ww
  %dl = bitcast i16 %d to <2 x i8>
  %eq = icmp eq <2 x i8> %u, %w
  %r = select <2 x i1> %eq, <2 x i8> %dl, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}

define void @implied(i16 %n, i8 %v, i8 %w, i1 %force) {
  %byte = trunc i16 %n to i8
  %mixed = xor i8 %byte, 24
  %outside = icmp ugt i8 %mixed, 150
  %marker = icmp eq i16 %n, 200  ; dead
  %either = or i1 %marker, %outside  ; => %outside by substitution
  %follows = icmp ule i1 %marker, %outside  ; => true by compare_implied
  %any = or i8 %w, %v  ; dead
  %set = icmp ne i8 %any, 0  ; dead
  %take = select i1 %set, i1 true, i1 %force  ; dead
  %guarded = select i1 %take, i8 %v, i8 0  ; => %v by same_choice
  call void (...) @use(i1 %either, i1 %follows, i8 %guarded)
  ret void
}

; The select hides the poison of its second operand, so it is not that operand.
define void @logical(i8 %a) {
  %small = icmp ult i8 %a, 100
  %scaled = shl nuw i8 %a, 2
  %smaller = icmp ult i8 %scaled, 40
  %bitwise = and i1 %small, %smaller  ; => %smaller by implied_condition
  %lazy = select i1 %small, i1 %smaller, i1 false
  call void (...) @use(i1 %bitwise, i1 %lazy)
  ret void
}

define void @arithmetic_on_one_bit(i1 %x, i1 %y) {
  %a = add i1 %x, %x  ; => false by boolean_arithmetic
  %b = mul i1 %x, %x  ; => %x by boolean_arithmetic
  %differ = xor i1 %x, %y  ; dead
  %c = sub i1 %differ, %y  ; => %x by boolean_arithmetic
  %either = or i1 %x, %y  ; dead
  %d = mul i1 %either, %x  ; => %x by boolean_arithmetic
  call void (...) @use(i1 %a, i1 %b, i1 %c, i1 %d)
  ret void
}
