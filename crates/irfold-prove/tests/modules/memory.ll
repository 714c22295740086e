@cell = global i32 0
@pointer = global ptr null
@pair = constant [2 x i32] [i32 5, i32 7]
declare void @use(i32)
declare void @fill(ptr)
declare void @stop() noreturn
declare void @clobber()
declare void @safe() nounwind willreturn
declare void @free(ptr)
declare i32 @ask()
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)
declare i32 @peek(ptr) nounwind willreturn memory(read)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; mem2reg

; => proved
define i32 @promoted(i1 %c, i32 %x) {
  %s = alloca i32  store i32 1, ptr %s  br i1 %c, label %set, label %end
set:  store i32 %x, ptr %s  br label %end
end:  call void @use(i32 0)  %v = load i32, ptr %s  ret i32 %v
}
define i32 @promoted.new(i1 %c, i32 %x) { call void @use(i32 0)  %v = select i1 %c, i32 %x, i32 1  ret i32 %v }

; => refuted
define i32 @wrong_arm(i1 %c, i32 %x) {
  %s = alloca i32  store i32 1, ptr %s  br i1 %c, label %set, label %end
set:  store i32 %x, ptr %s  br label %end
end:  %v = load i32, ptr %s  ret i32 %v
}
define i32 @wrong_arm.new(i1 %c, i32 %x) { %v = select i1 %c, i32 1, i32 %x  ret i32 %v }

; => proved
define i32 @unset(i1 %c) {
  %s = alloca i32  br i1 %c, label %set, label %end
set:  store i32 4, ptr %s  br label %end
end:  %v = load i32, ptr %s  ret i32 %v
}
define i32 @unset.new(i1 %c) { ret i32 4 }

; => refuted
define i32 @unset_is_no_poison() { %s = alloca i32  %t = alloca i8  store i8 0, ptr %t  %v = load i32, ptr %s  ret i32 %v }
define i32 @unset_is_no_poison.new() { ret i32 poison }

; => proved
define i32 @held() {
  %s = alloca i32  %h = alloca ptr  store ptr %s, ptr %h
  %p = load ptr, ptr %h  store i32 3, ptr %p  %v = load i32, ptr %s  ret i32 %v
}
define i32 @held.new() { ret i32 3 }

; The call may write the slot, whose address it gets by way of another.
; => refuted
define i32 @leaked() {
  %s = alloca i32  %h = alloca ptr  store ptr %s, ptr %h  store i32 3, ptr %s
  %p = load ptr, ptr %h  call void @fill(ptr %p)  %v = load i32, ptr %s  ret i32 %v
}
define i32 @leaked.new() { %s = alloca i32  store i32 3, ptr %s  call void @fill(ptr %s)  ret i32 3 }

; sroa

; => proved
define i16 @split(i32 %x) {
  %s = alloca i32  store i32 %x, ptr %s  %p = getelementptr i8, ptr %s, i64 2  %v = load i16, ptr %p  ret i16 %v
}
define i16 @split.new(i32 %x) { %h = lshr i32 %x, 16  %v = trunc i32 %h to i16  ret i16 %v }

; => refuted
define i16 @wrong_half(i32 noundef %x) {
  %s = alloca i32  store i32 %x, ptr %s  %p = getelementptr i8, ptr %s, i64 2  %v = load i16, ptr %p  ret i16 %v
}
define i16 @wrong_half.new(i32 noundef %x) { %v = trunc i32 %x to i16  ret i16 %v }

; => proved
define i32 @copied() {
  %s = alloca [2 x i32]  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr @pair, i64 8, i1 false)
  %p = getelementptr i32, ptr %s, i64 1  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 5, i1 false)
  %v = load i32, ptr %p  ret i32 %v
}
define i32 @copied.new() { ret i32 1 }

; => refuted: the new code has undefined behaviour
define void @shrunk() { %s = alloca i64  store i32 0, ptr %s  store i64 0, ptr %s, align 4  ret void }
define void @shrunk.new() { %s = alloca i32  store i64 0, ptr %s, align 4  ret void }

; early-cse

; => proved
define i8 @neighbour(ptr %p) {
  store i8 1, ptr %p  %q = getelementptr i8, ptr %p, i64 1  store i8 2, ptr %q  %v = load i8, ptr %p  ret i8 %v
}
define i8 @neighbour.new(ptr %p) { store i8 1, ptr %p  %q = getelementptr i8, ptr %p, i64 1  store i8 2, ptr %q  ret i8 1 }

; => refuted
define i8 @aliased(ptr %p, ptr %q) { store i8 1, ptr %p  store i8 2, ptr %q  %v = load i8, ptr %p  ret i8 %v }
define i8 @aliased.new(ptr %p, ptr %q) { store i8 1, ptr %p  store i8 2, ptr %q  ret i8 1 }

; => unknown
define i8 @unaliased(ptr noalias %p, ptr %q) { store i8 1, ptr %p  store i8 2, ptr %q  %v = load i8, ptr %p  ret i8 %v }
define i8 @unaliased.new(ptr noalias %p, ptr %q) { store i8 1, ptr %p  store i8 2, ptr %q  ret i8 1 }

; => proved
define void @overwritten(ptr %p) { store i8 1, ptr %p  store i8 2, ptr %p  ret void }
define void @overwritten.new(ptr %p) { store i8 2, ptr %p  ret void }

; => unknown
define i32 @seen_between(ptr %p) { store i8 1, ptr %p  %v = call i32 @peek(ptr %p)  store i8 2, ptr %p  ret i32 %v }
define i32 @seen_between.new(ptr %p) { %v = call i32 @peek(ptr %p)  store i8 2, ptr %p  ret i32 %v }

; => refuted
define i32 @forwarded_over_a_call(ptr %p) { store i32 1, ptr %p  call void @clobber()  %v = load i32, ptr %p  ret i32 %v }
define i32 @forwarded_over_a_call.new(ptr %p) { store i32 1, ptr %p  call void @clobber()  ret i32 1 }

; => unknown
define i32 @hidden_from_the_call(ptr noalias %p) { store i32 1, ptr %p  call void @clobber()  %v = load i32, ptr %p  ret i32 %v }
define i32 @hidden_from_the_call.new(ptr noalias %p) { store i32 1, ptr %p  call void @clobber()  ret i32 1 }

; => refuted
define void @seen_by_a_call() { store i32 1, ptr @cell  call void @clobber()  store i32 2, ptr @cell  ret void }
define void @seen_by_a_call.new() { call void @clobber()  store i32 2, ptr @cell  ret void }

; => refuted
define i8 @flag_kept(i8 %x, i1 %c) { %a = add nsw i8 %x, 1  %b = add i8 %x, 1  %v = select i1 %c, i8 %a, i8 %b  ret i8 %v }
define i8 @flag_kept.new(i8 %x, i1 %c) { %a = add nsw i8 %x, 1  ret i8 %a }

; No argument points into a slot.
; => proved
define i8 @slot_and_argument(ptr %p) {
  %s = alloca i8  store i8 1, ptr %p  store i8 2, ptr %s  %v = load i8, ptr %p  call void @fill(ptr %s)  ret i8 %v
}
define i8 @slot_and_argument.new(ptr %p) { %s = alloca i8  store i8 1, ptr %p  store i8 2, ptr %s  call void @fill(ptr %s)  ret i8 1 }

; sccp

; => refuted
define void @not_constant(i32 %x) {
entry:  switch i32 %x, label %end [ i32 3, label %three ]
three:  call void @use(i32 3)  br label %end
end:  %v = phi i32 [ 1, %three ], [ 2, %entry ]  store i32 %v, ptr @cell  ret void
}
define void @not_constant.new(i32 %x) {
entry:  switch i32 %x, label %end [ i32 3, label %three ]
three:  call void @use(i32 3)  br label %end
end:  store i32 2, ptr @cell  ret void
}

; simplifycfg

; => refuted
define void @branch_dropped(i1 %c) { br i1 %c, label %a, label %b  a:  call void @use(i32 1)  br label %b  b:  ret void }
define void @branch_dropped.new(i1 %c) { ret void }

; => proved
define void @sunk(i1 %c) { br i1 %c, label %a, label %b  a:  call void @use(i32 1)  ret void  b:  call void @use(i32 2)  ret void }
define void @sunk.new(i1 %c) { %v = select i1 %c, i32 1, i32 2  call void @use(i32 %v)  ret void }

; => refuted
define i8 @load_hoisted(i1 %c, ptr %p) {
  %s = alloca i8  store i8 0, ptr %s  br i1 %c, label %a, label %b  a:  %v = load i8, ptr %p  ret i8 %v  b:  ret i8 0
}
define i8 @load_hoisted.new(i1 %c, ptr %p) { %v = load i8, ptr %p  %r = select i1 %c, i8 %v, i8 0  ret i8 %r }

; => proved
define void @cut() { call void @stop()  ret void }
define void @cut.new() { call void @stop()  unreachable }

; => refuted: the new code has undefined behaviour
define void @cut_too_soon() { call void @clobber()  ret void }
define void @cut_too_soon.new() { call void @clobber()  unreachable }

; => proved
define void @never_unwinds() personality ptr @personality {
  invoke void @safe() to label %done unwind label %pad
done:  ret void
pad:  %l = landingpad { ptr, i32 } cleanup  call void @use(i32 1)  resume { ptr, i32 } %l
}
define void @never_unwinds.new() personality ptr @personality { call void @safe()  ret void }

; => unknown
define void @may_unwind() personality ptr @personality {
  invoke void @clobber() to label %done unwind label %pad
done:  ret void
pad:  %l = landingpad { ptr, i32 } cleanup  call void @use(i32 1)  resume { ptr, i32 } %l
}
define void @may_unwind.new() personality ptr @personality { call void @clobber()  ret void }

; => refuted
define i8 @division_hoisted(i1 %c, i8 %x) { br i1 %c, label %a, label %b  a:  %v = udiv i8 9, %x  ret i8 %v  b:  ret i8 0 }
define i8 @division_hoisted.new(i1 %c, i8 %x) { %v = udiv i8 9, %x  %r = select i1 %c, i8 %v, i8 0  ret i8 %r }

; dce and adce

; => refuted: the side effects differ
define void @unused_result() { %v = call i32 @ask()  ret void }
define void @unused_result.new() { ret void }

; => refuted: the side effects differ
define void @call_dropped() { call void @use(i32 1)  call void @use(i32 2)  ret void }
define void @call_dropped.new() { call void @use(i32 1)  ret void }

; => refuted
define void @store_dropped() { store i32 1, ptr @cell  ret void }
define void @store_dropped.new() { ret void }

; Wrong, though the same values come out

; => unknown
define i32 @reading_call_hoisted(i1 %c, ptr %p) { br i1 %c, label %a, label %b  a:  %v = call i32 @peek(ptr %p)  ret i32 %v  b:  ret i32 0 }
define i32 @reading_call_hoisted.new(i1 %c, ptr %p) { %v = call i32 @peek(ptr %p)  %r = select i1 %c, i32 %v, i32 0  ret i32 %r }

; => unknown
define void @used_after_free(ptr %p) { %v = load i8, ptr %p  call void @free(ptr %p)  ret void }
define void @used_after_free.new(ptr %p) { call void @free(ptr %p)  %v = load i8, ptr %p  ret void }

; => unknown
define void @store_added() { ret void }
define void @store_added.new() { %v = load ptr, ptr @pointer  store ptr %v, ptr @pointer  ret void }

; => unknown
define void @no_longer_atomic() { store atomic i32 1, ptr @cell unordered, align 4  ret void }
define void @no_longer_atomic.new() { store i32 1, ptr @cell, align 4  ret void }

; => unknown: a call has another convention
define void @other_convention() { call void @clobber()  ret void }
define void @other_convention.new() { call fastcc void @clobber()  ret void }

; => unknown: a call has another convention, or new attributes
define void @new_promise(ptr %p) { call void @fill(ptr %p)  ret void }
define void @new_promise.new(ptr %p) { call void @fill(ptr readonly %p)  ret void }

; => refuted: the new code has undefined behaviour
define void @said_not_to_unwind() { call void @clobber()  ret void }
define void @said_not_to_unwind.new() { call void @clobber() nounwind  ret void }

; => refuted: the new code has undefined behaviour
define void @overaligned() { ret void }
define void @overaligned.new() { %s = alloca [3 x i32], align 4  %p = getelementptr i8, ptr %s, i64 4  store i32 0, ptr %p, align 8  ret void }

; => unknown: a call that returns twice
define i32 @second_return(ptr %b) { %s = alloca i32  store i32 1, ptr %s  %r = call i32 @setjmp(ptr %b)  ret i32 %r }
define i32 @second_return.new(ptr %b) { %r = call i32 @setjmp(ptr %b)  ret i32 %r }

; Lifetimes

; => proved
define i8 @markers_go_with_their_slot() {
  %s = alloca i8  call void @llvm.lifetime.start.p0(ptr %s)  store i8 1, ptr %s  %v = load i8, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)  ret i8 %v
}
define i8 @markers_go_with_their_slot.new() { ret i8 1 }

; => refuted: 1 becomes poison
define i8 @read_when_dead() { ret i8 1 }
define i8 @read_when_dead.new() { %s = alloca i8  store i8 1, ptr %s  call void @llvm.lifetime.end.p0(ptr %s)  %v = load i8, ptr %s  ret i8 %v }

; => refuted: the new code has undefined behaviour
define void @written_before_its_life() { ret void }
define void @written_before_its_life.new() { %s = alloca i8  store i8 1, ptr %s  call void @llvm.lifetime.start.p0(ptr %s)  ret void }

; => unknown
define void @ended_too_soon() { %s = alloca i8  call void @fill(ptr %s)  call void @llvm.lifetime.end.p0(ptr %s)  ret void }
define void @ended_too_soon.new() { %s = alloca i8  call void @llvm.lifetime.end.p0(ptr %s)  call void @fill(ptr %s)  ret void }

; => unknown
define void @set_in_an_earlier_life() {
  %s = alloca i8  call void @llvm.lifetime.start.p0(ptr %s)  store i8 1, ptr %s
  call void @llvm.lifetime.start.p0(ptr %s)  store i8 1, ptr %s  call void @fill(ptr %s)  ret void
}
define void @set_in_an_earlier_life.new() {
  %s = alloca i8  call void @llvm.lifetime.start.p0(ptr %s)  store i8 1, ptr %s
  call void @llvm.lifetime.start.p0(ptr %s)  call void @fill(ptr %s)  ret void
}

; Loops

; A turn that decides nothing new does not count towards the bound.
; => refuted: 55 becomes 45
define i8 @ten_turns() {
entry:  br label %loop
loop:  %i = phi i8 [ 0, %entry ], [ %j, %loop ]  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %j = add i8 %i, 1  %more = add i8 %sum, %j  %c = icmp ult i8 %j, 10  br i1 %c, label %loop, label %end
end:  ret i8 %more
}
define i8 @ten_turns.new() { ret i8 45 }

; => unknown: it has a loop, and the new code goes on
define void @hangs(i1 noundef %c) { ret void }
define void @hangs.new(i1 %c) { br label %loop  loop:  br i1 %c, label %loop, label %end  end:  ret void }

; => bounded: holds in runs that enter no block more than 3 times
define i8 @counted(i8 %n) {
entry:  %s = alloca i8  store i8 0, ptr %s  br label %loop
loop:  %i = load i8, ptr %s  %j = add i8 %i, 1  store i8 %j, ptr %s  %c = icmp ult i8 %i, %n  br i1 %c, label %loop, label %end
end:  ret i8 %i
}
define i8 @counted.new(i8 %n) {
entry:  br label %loop
loop:  %i = phi i8 [ 0, %entry ], [ %j, %loop ]  %j = add i8 %i, 1  %c = icmp ult i8 %i, %n  br i1 %c, label %loop, label %end
end:  ret i8 %i
}

; => refuted: with %n = 2, 2 becomes 0
define i8 @third_turn(i8 %n) {
entry:  br label %loop
loop:  %i = phi i8 [ 0, %entry ], [ %j, %loop ]  %j = add i8 %i, 1  %c = icmp ult i8 %i, %n  br i1 %c, label %loop, label %end
end:  ret i8 %i
}
define i8 @third_turn.new(i8 %n) { %v = and i8 %n, 1  ret i8 %v }

; The fault shows only past the bound.
; => bounded
define i8 @fifth_turn(i8 %n) {
entry:  br label %loop
loop:  %i = phi i8 [ 0, %entry ], [ %j, %loop ]  %j = add i8 %i, 1  %c = icmp ult i8 %i, %n  br i1 %c, label %loop, label %end
end:  ret i8 %i
}
define i8 @fifth_turn.new(i8 %n) { %v = and i8 %n, 3  ret i8 %v }
