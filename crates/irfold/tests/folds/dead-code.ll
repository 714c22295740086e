@fixed = constant i8 1
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @may_loop(i8) nounwind memory(none)
declare i8 @may_throw(i8) willreturn memory(none)
declare i8 @writes(i8) nounwind willreturn
declare ptr @allocate(i64) allockind("alloc,uninitialized")
declare void @release(ptr allocptr) allockind("free")
declare void @llvm.lifetime.start.p0(ptr)

define void @effects(ptr %p) {
  %a = call i8 @pure(i8 1)  ; dead
  %b = call i8 @may_loop(i8 1)
  %c = call i8 @may_throw(i8 1)
  %d = call i8 @writes(i8 1)
  %e = call i8 @pure(i8 1) [ "unknown"() ]
  %f = load i8, ptr %p  ; dead
  %g = load volatile i8, ptr %p
  %h = load atomic i8, ptr %p acquire, align 1
  %i = call ptr @allocate(i64 8)  ; dead
  call void @release(ptr null)  ; dead
  call void @release(ptr %p)
  ret void
}

define void @lifetimes() {
  %unused = alloca i8  ; dead
  %used = alloca i8
  call void @llvm.lifetime.start.p0(ptr %unused)  ; dead
  call void @llvm.lifetime.start.p0(ptr %used)
  store i8 0, ptr %used
  ret void
}

define void @unused_cycle(i1 %go) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]  ; dead
  %next = add i8 %i, 1  ; dead
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i8 @opted_out() noinline optnone {
  %sum = add i8 1, 2
  ret i8 %sum
}
