@table = constant { i8, i16, [2 x i32] } { i8 1, i16 258, [2 x i32] [i32 5, i32 7] }
@cell = global i32 0
@weak = extern_weak global i32
declare i32 @any(i32)
declare void @llvm.assume(i1)
declare float @llvm.sin.f32(float)

; => refuted: with %x = 2147483647, false becomes true
define i1 @wraps(i32 noundef %x) { %y = add i32 %x, 1  %c = icmp sgt i32 %y, %x  ret i1 %c }
define i1 @wraps.new(i32 noundef %x) { ret i1 true }

; => proved
define i1 @nsw(i32 %x) { %y = add nsw i32 %x, 1  %c = icmp sgt i32 %y, %x  ret i1 %c }
define i1 @nsw.new(i32 %x) { ret i1 true }

; => refuted: with %x = undef (
define i32 @doubled(i32 %x) { %y = shl i32 %x, 1  ret i32 %y }
define i32 @doubled.new(i32 %x) { %y = add i32 %x, %x  ret i32 %y }

; => proved
define i32 @doubled_noundef(i32 noundef %x) { %y = shl i32 %x, 1  ret i32 %y }
define i32 @doubled_noundef.new(i32 noundef %x) { %y = add i32 %x, %x  ret i32 %y }

; => refuted
define i32 @thawed(i32 %x) { %y = freeze i32 %x  ret i32 %y }
define i32 @thawed.new(i32 %x) { ret i32 %x }

; => proved
define <2 x i32> @undef_sum(<2 x i32> %x) { %y = add <2 x i32> %x, undef  ret <2 x i32> %y }
define <2 x i32> @undef_sum.new(<2 x i32> %x) { ret <2 x i32> undef }

; => refuted: with %y = 0, the new code has undefined behaviour
define i8 @hoisted(i8 noundef %y) { ret i8 poison }
define i8 @hoisted.new(i8 noundef %y) { %q = udiv i8 1, %y  ret i8 %q }

; => refuted: with %x = -0.0, 0.0 becomes -0.0
define double @zero(double %x) { %y = fadd nnan double %x, 0.0  ret double %y }
define double @zero.new(double %x) { ret double %x }

; => proved
define i32 @branches(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 3, label %three ]
three:
  br label %done
done:
  %y = phi i32 [ 3, %three ], [ %x, %entry ]
  ret i32 %y
}
define i32 @branches.new(i32 %x) { ret i32 %x }

; => proved
define i32 @assumed(i32 %x) {
  %c = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %c)
  %y = and i32 %x, 7
  ret i32 %y
}
define i32 @assumed.new(i32 %x) { ret i32 %x }

; The call may never return, so what follows it excuses nothing.
; => refuted: the side effects differ
define void @exits() { %r = call i32 @any(i32 1)  unreachable }
define void @exits.new() { %r = call i32 @any(i32 2)  unreachable }

; => proved
define i32 @shared(ptr %p) {
  %v = load i32, ptr %p
  %w = or i32 %v, 0
  %r = call i32 @any(i32 %w)
  store i32 %w, ptr %p
  ret i32 %r
}
define i32 @shared.new(ptr %p) {
  %v = load i32, ptr %p
  %r = call i32 @any(i32 %v)
  store i32 %v, ptr %p
  ret i32 %r
}

; => refuted
define i32 @loaded(ptr %p) { %v = load i32, ptr %p  %w = add i32 %v, 1  ret i32 %w }
define i32 @loaded.new(ptr %p) { %v = load i32, ptr %p  ret i32 %v }

; => proved
define i32 @forwarded(ptr %p) { store i32 1, ptr %p  %v = load i32, ptr %p  ret i32 %v }
define i32 @forwarded.new(ptr %p) { store i32 1, ptr %p  ret i32 1 }

; => refuted
define void @dropped(ptr %p) { store i32 1, ptr %p  ret void }
define void @dropped.new(ptr %p) { ret void }

; => unknown: a counterexample rests on the value of llvm.sin
define float @sine() { %y = call float @llvm.sin.f32(float 1.0)  ret float %y }
define float @sine.new() { ret float 0.5 }

; => refuted: 1 becomes 2
define i8 @byte() { %v = load i8, ptr getelementptr (i8, ptr @table, i64 3)  ret i8 %v }
define i8 @byte.new() { ret i8 2 }

; => proved
define i1 @indexed(i1 %i) {
  %n = zext i1 %i to i64
  %p = getelementptr inbounds { i8, i16, [2 x i32] }, ptr @table, i64 0, i32 2, i64 %n
  %v = load i32, ptr %p
  %odd = trunc i32 %v to i1
  ret i1 %odd
}
define i1 @indexed.new(i1 %i) { ret i1 true }

; => proved
define i1 @apart() { %p = alloca i32  %c = icmp eq ptr %p, @cell  ret i1 %c }
define i1 @apart.new() { ret i1 false }

; => refuted
define i1 @past_the_end() {
  %p = alloca i32
  %end = getelementptr inbounds i32, ptr %p, i64 1
  %c = icmp eq ptr %end, @cell
  ret i1 %c
}
define i1 @past_the_end.new() { ret i1 false }

; => refuted
define i1 @may_be_null() { %c = icmp eq ptr @weak, null  ret i1 %c }
define i1 @may_be_null.new() { ret i1 false }

; => proved
define i1 @never_null() null_pointer_is_valid { %c = icmp eq ptr @cell, null  ret i1 %c }
define i1 @never_null.new() null_pointer_is_valid { ret i1 false }

; => proved
define i1 @slot_never_null() null_pointer_is_valid { %p = alloca i8  %c = icmp eq ptr %p, null  ret i1 %c }
define i1 @slot_never_null.new() null_pointer_is_valid { ret i1 false }

@replaceable = weak global i32 0
@of_replaceable = alias i32, ptr @replaceable
@of_cell = alias i32, ptr @cell

; => unknown
define ptr @alias_of_weak() { ret ptr @of_replaceable }
define ptr @alias_of_weak.new() { ret ptr @replaceable }

; => proved
define ptr @alias_of_strong() { ret ptr @of_cell }
define ptr @alias_of_strong.new() { ret ptr @cell }

; => unknown
define i1 @one_slot_after_another() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @one_slot_after_another.new() { ret i1 false }

; => proved
define i1 @one_slot_lasts() {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}
define i1 @one_slot_lasts.new() { ret i1 false }

; => unknown
define void @unknown_bundle(i8 %x) { %n = call i8 @llvm.ctpop.i8(i8 %x) [ "tag"() ]  ret void }
define void @unknown_bundle.new(i8 %x) { ret void }

; => unknown: it has a loop
define void @spins() { br label %again  again:  br label %again }
define void @spins.new() { ret void }

; => unknown
define b8 @bytes(b8 %x) { %n = bitcast b8 %x to i8  %b = bitcast i8 %n to b8  ret b8 %b }
define b8 @bytes.new(b8 %x) { ret b8 %x }

; => refuted
define half @conversion_overflows() { %f = sitofp i32 70000 to half  ret half %f }
define half @conversion_overflows.new() { %f = sitofp ninf i32 70000 to half  ret half %f }

; The lanes of a vector are packed, though an `i24` alone takes four bytes.
; => proved
define ptr @packed_lane(ptr noundef %p) { %q = getelementptr <2 x i24>, ptr %p, i64 0, i64 1  ret ptr %q }
define ptr @packed_lane.new(ptr noundef %p) { %q = getelementptr i8, ptr %p, i64 3  ret ptr %q }
