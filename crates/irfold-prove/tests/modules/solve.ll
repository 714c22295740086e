declare void @use(i32)
declare void @llvm.assume(i1)

; One of two neighbours is even.
; => i1 true
define i1 @neighbours(i32 %x) {
  %next = add i32 %x, 1  %product = mul i32 %x, %next  %bit = and i32 %product, 1
  %old = icmp eq i32 %bit, 0  ret i1 %old
}

; => i32 %sum
define i32 @sum_spelled_with_logic(i32 %x, i32 %y) {
  %sum = add i32 %x, %y  call void @use(i32 %sum)
  %either = xor i32 %x, %y  %both = and i32 %x, %y  %carries = shl i32 %both, 1
  %old = add i32 %either, %carries  ret i32 %old
}

; The earlier sum has the same bits, but may be poison where this one is not.
; => none
define i32 @more_poisonous(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, %y  call void @use(i32 %sum)
  %either = or i32 %x, %y  %both = and i32 %x, %y  %old = add i32 %either, %both  ret i32 %old
}

; Samples say that this is false, but one input makes it true.
; => none
define i1 @one_input_in_billions(i32 %x) {
  %mixed = mul i32 %x, -1640531535  %high = lshr i32 %mixed, 15  %hash = xor i32 %mixed, %high
  %old = icmp eq i32 %hash, 305419896  ret i1 %old
}

; If %x is undef, the sum may be odd.
; => none
define i32 @undef_twice(i32 %x) { %sum = add i32 %x, %x  call void @use(i32 %sum)  %old = shl i32 %x, 1  ret i32 %old }

; The same shape, but for an attribute.
; => i32 %sum
define i32 @noundef_twice(i32 noundef %x) { %sum = add i32 %x, %x  call void @use(i32 %sum)  %old = shl i32 %x, 1  ret i32 %old }

; => i8 -3
define i8 @in_a_case(i8 %x) {
  switch i8 %x, label %out [ i8 -2, label %in ]
in:  %old = add i8 %x, -1  ret i8 %old
out:  ret i8 0
}

; => none
define i8 @in_two_cases(i8 %x) {
  switch i8 %x, label %out [ i8 -2, label %in  i8 4, label %in ]
in:  %old = add i8 %x, -1  ret i8 %old
out:  ret i8 0
}

; => i32 %x
define i32 @on_the_false_edge(i32 %x) {
  %c = icmp ugt i32 %x, 7  br i1 %c, label %out, label %in
in:  %old = urem i32 %x, 8  ret i32 %old
out:  ret i32 0
}

; => none
define i32 @on_both_edges(i32 %x) {
  %c = icmp ult i32 %x, 8  br i1 %c, label %in, label %in
in:  %old = urem i32 %x, 8  ret i32 %old
}

; The call may never return.
; => none
define i32 @assumed_too_late(i32 %x) {
  %c = icmp ult i32 %x, 8  %old = urem i32 %x, 8  call void @use(i32 %old)  call void @llvm.assume(i1 %c)  ret i32 %old
}

; => none
define i32 @not_dominating(i1 %c, i32 %x) {
  br i1 %c, label %side, label %in
side:  %twin = add i32 %x, 1  call void @use(i32 %twin)  br label %in
in:  %old = add i32 %x, 1  ret i32 %old
}

; => i1 false
define i1 @in_the_default(i8 %x) {
  switch i8 %x, label %in [ i8 3, label %out  i8 4, label %in ]
in:  %y = mul i8 %x, 3  %old = icmp eq i8 %y, 9  ret i1 %old
out:  ret i1 true
}

; => none
define i1 @in_the_default_and_a_case(i8 %x) {
  switch i8 %x, label %in [ i8 3, label %out  i8 4, label %in ]
in:  %y = mul i8 %x, 3  %old = icmp eq i8 %y, 12  ret i1 %old
out:  ret i1 true
}

; => i8 0
define i8 @in_two_even_cases(i8 %x) {
  switch i8 %x, label %out [ i8 -2, label %in  i8 4, label %in ]
in:  %old = and i8 %x, 1  ret i8 %old
out:  ret i8 0
}

; => i1 true
define i1 @through_a_chain_of_tests(i64 %i, i64 %n, i64 %len) {
  %fits = icmp ule i64 %n, %len  call void @llvm.assume(i1 %fits)
  %c = icmp ult i64 %i, %n  br i1 %c, label %loop, label %out
loop:  %old = icmp ult i64 %i, %len  br i1 %old, label %loop, label %out
out:  ret i1 true
}

; The test on the way in was of the phi's first value alone.
; => none
define i1 @in_a_later_turn(i8 %x) {
entry:  %c = icmp ult i8 %x, 8  br i1 %c, label %loop, label %out
loop:  %i = phi i8 [ %x, %entry ], [ %j, %loop ]  %j = add i8 %i, 1  %old = icmp ult i8 %i, 8  br i1 %old, label %loop, label %out
out:  ret i1 true
}

; => i32 %sum
define i32 @frozen_twice(i32 %y) {
  %x = freeze i32 %y  %sum = add i32 %x, %x  call void @use(i32 %sum)  %old = shl i32 %x, 1  ret i32 %old
}

; => <2 x i8> <i8 0, i8 1>
define <2 x i8> @in_each_lane(<2 x i8> %x) {
  %y = add <2 x i8> %x, <i8 2, i8 3>  %z = xor <2 x i8> %x, %y  %old = and <2 x i8> %z, <i8 1, i8 1>  ret <2 x i8> %old
}

; => i128 %x
define i128 @wide(i128 %x, i128 %y) {
  %z = add nsw i128 %y, 1  %a = and i128 %x, %z  %n = xor i128 %z, -1  %b = and i128 %x, %n  %old = add i128 %a, %b  ret i128 %old
}

; => i1 %less
define i1 @overflow_bit(i16 noundef %x, i16 noundef %y) {
  %less = icmp ult i16 %x, %y  %both = call { i16, i1 } @llvm.usub.with.overflow.i16(i16 %x, i16 %y)
  %old = extractvalue { i16, i1 } %both, 1  ret i1 %old
}

; => none
define i1 @hint(i1 %c) { %old = call i1 @llvm.expect.i1(i1 %c, i1 true)  ret i1 %old }

; A division that may not run says nothing of its divisor.
; => none
define i1 @divided_elsewhere(i1 %c, i32 %x) {
  br i1 %c, label %side, label %in
side:  %q = udiv i32 9, %x  call void @use(i32 %q)  br label %in
in:  %old = icmp ne i32 %x, 0  ret i1 %old
}
