; Adding the modulus to a negative remainder only gives a value in 0..359.
define i1 @angle(i32 noundef %degrees) {
  %rest = srem i32 %degrees, 360  ; dead
  %minus = icmp slt i32 %rest, 0  ; dead
  %turn = select i1 %minus, i32 360, i32 0  ; dead
  %wrapped = add nsw i32 %rest, %turn  ; dead
  %r = icmp ult i32 %wrapped, 360  ; => true by proved_inequality
  ret i1 %r
}
; ---
; The sum carries only for a negative size, and then it is above the cap anyway: the select is the umin.
define i32 @grow(i32 noundef %size) {
  %extra = call i32 @llvm.umax.i32(i32 %size, i32 4)
  %wanted = add nsw i32 %size, %extra
  %capped = call i32 @llvm.umin.i32(i32 %wanted, i32 89478485)
  %fine = icmp uge i32 %wanted, %size  ; dead
  %r = select i1 %fine, i32 %capped, i32 89478485  ; => %capped by same_choice
  ret i32 %r
}
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
; ---
; Every number from 34 to 43 has bit 4 clear, and %tagged has it set: the range test is false.
define i1 @in_gap(i16 %n) {
  %tagged = or i16 %n, 16  ; dead
  %off = add i16 %tagged, -34  ; dead
  %r = icmp ult i16 %off, 10  ; => false by proved_inequality
  ret i1 %r
}
; ---
; The shift is passed as noundef, so it did not wrap, and the operand is below 2^20.
define i1 @fits(i32 noundef %page) {
  %address = shl nuw i32 %page, 12
  call void @take(i32 noundef %address)
  %r = icmp ult i32 %page, 1048576  ; => true by decided_comparison
  ret i1 %r
}
declare void @take(i32)
; ---
; An unrelated instruction between the difference and its use changes nothing.
declare void @other()
define ptr @back_again(ptr %begin, i64 %size) {
  %end = getelementptr i8, ptr %begin, i64 %size
  %to = ptrtoint ptr %end to i64  ; dead
  %from = ptrtoint ptr %begin to i64  ; dead
  %length = sub i64 %to, %from  ; => %size by address_arithmetic
  call void @other()
  %again = getelementptr i8, ptr %begin, i64 %length  ; => %end by address_arithmetic
  ret ptr %again
}
; ---
; A whole row of 16 bytes starts inside the buffer.
define i1 @row_start_in_bounds(i64 noundef %row, i64 noundef %bytes) {
top:
  %rows = lshr i64 %bytes, 4
  %valid = icmp ult i64 %row, %rows
  br i1 %valid, label %in, label %out
in:
  %start = shl i64 %row, 4  ; dead
  %r = icmp ult i64 %start, %bytes  ; => true by proved_inequality
  ret i1 %r
out:
  call void @leave()
  unreachable
}
declare void @leave()
; ---
; The position starts below the count and never grows, so the check in the loop is true.
define void @walk_back(ptr %steps, i32 noundef %first, i32 noundef %count) {
top:
  %valid = icmp ult i32 %first, %count
  br i1 %valid, label %loop, label %out
loop:
  %pos = phi i32 [ %first, %top ], [ %next, %loop ]  ; dead
  %ok = icmp ult i32 %pos, %count  ; => true by proved_inequality
  %go = call i1 @visit(i1 %ok)
  %step = load i32, ptr %steps, !noundef !{}  ; dead
  %next = call i32 @llvm.usub.sat.i32(i32 %pos, i32 %step)  ; dead
  br i1 %go, label %loop, label %out
out:
  ret void
}
declare i1 @visit(i1)
declare i32 @llvm.usub.sat.i32(i32, i32)
; ---
declare void @use(...)

; A counter that a test for equality stops stays between its start and its end.
define void @counted() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %within = icmp ult i32 %i, 100  ; => true by decided_comparison
  %below_last = icmp ult i32 %i, 99
  call void (...) @use(i1 %within, i1 %below_last)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; This one steps over its end, and goes on round the whole range.
define void @stepped_over() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %within = icmp ult i32 %i, 100
  call void (...) @use(i1 %within)
  %next = add i32 %i, 3
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The end is a variable, which the loop is entered only if it is above the start.
define void @counted_to_length(i64 %length) {
entry:
  %empty = icmp eq i64 %length, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %within = icmp ult i64 %i, %length  ; => true by proved_inequality
  call void (...) @use(i1 %within)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %length
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Without that test, a length of zero is below every index.
define void @counted_to_any_length(i64 %length) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %within = icmp ult i64 %i, %length
  call void (...) @use(i1 %within)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %length
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Each of the four elements of a whole chunk is in bounds. A fifth need not be.
define void @chunks(i64 %i, i64 %length) {
entry:
  %count = lshr i64 %length, 2
  %whole = icmp ult i64 %i, %count
  br i1 %whole, label %body, label %exit
body:
  %first = shl i64 %i, 2
  %fourth = or disjoint i64 %first, 3  ; dead
  %fifth = add i64 %first, 4
  %has_fourth = icmp ult i64 %fourth, %length  ; => true by proved_inequality
  %has_fifth = icmp ult i64 %fifth, %length
  call void (...) @use(i1 %has_fourth, i1 %has_fifth)
  ret void
exit:
  ret void
}

; The same for a divisor that is no power of two.
define void @triples(i32 %i, i32 %length) {
entry:
  %count = udiv i32 %length, 3
  %whole = icmp ult i32 %i, %count
  br i1 %whole, label %body, label %exit
body:
  %first = mul i32 %i, 3
  %third = add i32 %first, 2  ; dead
  %fourth = add i32 %first, 3
  %has_third = icmp ult i32 %third, %length  ; => true by proved_inequality
  %has_fourth = icmp ult i32 %fourth, %length
  call void (...) @use(i1 %has_third, i1 %has_fourth)
  ret void
exit:
  ret void
}

; A length that is rounded down to a multiple of 8 leaves room after each such multiple.
define void @masked(i64 %x, i64 %length) {
entry:
  %i = and i64 %x, -8
  %rounded = and i64 %length, -8
  %whole = icmp ult i64 %i, %rounded
  br i1 %whole, label %body, label %exit
body:
  %last = add i64 %i, 7  ; dead
  %past = add i64 %i, 8
  %has_last = icmp ult i64 %last, %length  ; => true by proved_inequality
  %has_past = icmp ult i64 %past, %length
  call void (...) @use(i1 %has_last, i1 %has_past)
  ret void
exit:
  ret void
}

; The midpoint of a binary search stays below the length.
define void @bisect(i64 %length, ptr %answers) {
entry:
  br label %loop
loop:
  %low = phi i64 [ 0, %entry ], [ %next_low, %body ]
  %high = phi i64 [ %length, %entry ], [ %next_high, %body ]
  %open = icmp ult i64 %low, %high
  br i1 %open, label %body, label %exit
body:
  %size = sub i64 %high, %low
  %half = lshr i64 %size, 1
  %middle = add i64 %low, %half
  %within = icmp ult i64 %middle, %length  ; => true by proved_inequality
  call void (...) @use(i1 %within)
  %less = load i1, ptr %answers
  %after = add i64 %middle, 1
  %next_low = select i1 %less, i64 %after, i64 %low
  %next_high = select i1 %less, i64 %high, i64 %middle
  br label %loop
exit:
  ret void
}

; An assume about a select speaks of the arm that a later branch chooses, and not of the other.
define void @assumed_select(i1 %c, i8 %a, i8 %b) {
entry:
  %chosen = select i1 %c, i8 %a, i8 %b
  %small = icmp ult i8 %chosen, 10
  call void @llvm.assume(i1 %small)
  br i1 %c, label %first, label %exit
first:
  %a_small = icmp ult i8 %a, 10  ; => true by decided_comparison
  %b_small = icmp ult i8 %b, 10
  call void (...) @use(i1 %a_small, i1 %b_small)
  ret void
exit:
  ret void
}

; A difference that has been tested leaves room for the sum.
define void @room(i32 %used, i32 %more, i32 %capacity) {
entry:
  %free = sub nuw i32 %capacity, %used
  %fits = icmp ule i32 %more, %free
  br i1 %fits, label %body, label %exit
body:
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %used, i32 %more)  ; dead
  %overflows = extractvalue { i32, i1 } %sum, 1  ; => false by proved_inequality
  %signed = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %used, i32 %more)
  %overflows_signed = extractvalue { i32, i1 } %signed, 1
  call void (...) @use(i1 %overflows, i1 %overflows_signed)
  ret void
exit:
  ret void
}
; ---
declare void @panic() noreturn
declare i1 @g()

; An end that has been computed without overflow bounds each of its terms.
define void @checked_end(i64 noundef %o, i64 noundef %l, i64 noundef %n) {
entry:
  %p = call {i64,i1} @llvm.uadd.with.overflow.i64(i64 %o, i64 %l)
  %v = extractvalue {i64,i1} %p, 1
  %nv = xor i1 %v, true
  br i1 %nv, label %g0, label %out
g0:
  %e = extractvalue {i64,i1} %p, 0
  %second = icmp ule i64 %e, %n
  br i1 %second, label %g1, label %out
g1:
  %r = sub i64 %n, %o  ; dead
  %check = icmp ule i64 %l, %r  ; => true by proved_inequality
  br i1 %check, label %g2, label %panic
g2:
  ret void
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; The check speaks of the same sum, computed again.
define void @checked_sum(i64 noundef %a, i64 noundef %b) {
entry:
  %p = call {i64,i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %v = extractvalue {i64,i1} %p, 1
  %nv = xor i1 %v, true
  br i1 %nv, label %g0, label %out
g0:
  %s = add i64 %a, %b  ; dead
  %check = icmp uge i64 %s, %a  ; => true by proved_inequality
  br i1 %check, label %g1, label %panic
g1:
  ret void
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; A product that does not overflow bounds its factor.
define void @checked_product(i64 noundef %i, i64 noundef %k) {
entry:
  %p = call {i64,i1} @llvm.umul.with.overflow.i64(i64 %k, i64 8)
  %v = extractvalue {i64,i1} %p, 1
  %nv = xor i1 %v, true
  br i1 %nv, label %g0, label %out
g0:
  %check = icmp ult i64 %k, 2305843009213693952  ; => true by decided_comparison
  br i1 %check, label %g1, label %panic
g1:
  ret void
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; A mask that clears known bits keeps the range.
define void @digit_value(i64 noundef %x) {
entry:
  %first = icmp uge i64 %x, 48
  br i1 %first, label %g0, label %out
g0:
  %second = icmp ule i64 %x, 57
  br i1 %second, label %g1, label %out
g1:
  %j = and i64 %x, 15  ; dead
  %check = icmp ult i64 %j, 10  ; => true by decided_comparison
  br i1 %check, label %g2, label %panic
g2:
  ret void
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; `for i in (0..n).rev()`.
define void @countdown(i64 noundef %n) {
entry:
  %first = icmp ne i64 %n, 0
  br i1 %first, label %g0, label %out
g0:
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [%n,%before],[%x,%latch]
  %x = add i64 %i, -1
  %check = icmp ult i64 %x, %n  ; => true by proved_inequality
  br i1 %check, label %g1, label %panic
g1:
  %third = icmp ne i64 %x, 0
  br i1 %third, label %g2, label %out
g2:
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; A count grows no faster than the counter that ends the loop.
define void @count_of_trips(i64 noundef %n) {
entry:
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [0,%before],[%x,%latch]
  %w = phi i64 [0,%before],[%y,%latch]  ; dead
  %check = icmp ult i64 %w, 64  ; => true by proved_inequality
  br i1 %check, label %g0, label %panic
g0:
  %c = call i1 @g()
  %z = zext i1 %c to i64  ; dead
  %y = add i64 %w, %z  ; dead
  %x = add i64 %i, 1
  %second = icmp ne i64 %x, 64
  br i1 %second, label %g1, label %out
g1:
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; One counter rises as the other falls.
define void @position_and_rest(i64 noundef %n) {
entry:
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [0,%before],[%x,%latch]  ; dead
  %r = phi i64 [%n,%before],[%y,%latch]
  %first = icmp ne i64 %r, 0
  br i1 %first, label %g0, label %out
g0:
  %check = icmp ult i64 %i, %n  ; => true by proved_inequality
  br i1 %check, label %g1, label %panic
g1:
  %y = add i64 %r, -1
  %x = add i64 %i, 1  ; dead
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; One counter is twice the other.
define void @twice_as_fast(i64 noundef %n) {
entry:
  %first = icmp ult i64 %n, 1000000
  br i1 %first, label %g0, label %out
g0:
  %m = shl i64 %n, 1  ; dead
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [0,%before],[%x,%latch]
  %j = phi i64 [0,%before],[%y,%latch]  ; dead
  %second = icmp ult i64 %i, %n
  br i1 %second, label %g1, label %out
g1:
  %check = icmp ult i64 %j, %m  ; => true by proved_inequality
  br i1 %check, label %g2, label %panic
g2:
  %y = add i64 %j, 2  ; dead
  %x = add i64 %i, 1
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; The same, with a constant end.
define void @four_times_as_fast(i64 noundef %n) {
entry:
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [0,%before],[%x,%latch]
  %j = phi i64 [0,%before],[%y,%latch]  ; dead
  %check = icmp ult i64 %j, 64  ; => true by proved_inequality
  br i1 %check, label %g0, label %panic
g0:
  %y = add i64 %j, 4  ; dead
  %x = add i64 %i, 1
  %second = icmp ne i64 %x, 16
  br i1 %second, label %g1, label %out
g1:
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}

; One trip more, and it is out of bounds.
define void @one_trip_too_many(i64 noundef %n) {
entry:
  br label %before
before:
  br label %loop
loop:
  %i = phi i64 [0,%before],[%x,%latch]
  %j = phi i64 [0,%before],[%y,%latch]
  %check = icmp ult i64 %j, 64
  br i1 %check, label %g0, label %panic
g0:
  %y = add i64 %j, 4
  %x = add i64 %i, 1
  %second = icmp ne i64 %x, 17
  br i1 %second, label %g1, label %out
g1:
  br label %latch
latch:
  br label %loop
out:
  ret void
panic:
  call void @panic()
  unreachable
}
