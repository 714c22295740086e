@fixed = constant i8 1
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @may_loop(i8) nounwind memory(none)
declare i8 @may_throw(i8) willreturn memory(none)
declare i8 @writes(i8) nounwind willreturn
declare ptr @allocate(i64) nounwind willreturn allockind("alloc,uninitialized")
declare void @release(ptr allocptr) nounwind willreturn allockind("free")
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
; ---
; An unknown bundle may write memory, whatever the callee is. Only the call itself can deny that.
declare double @sin(double)
declare ptr @allocate(i64) nounwind willreturn allockind("alloc")
declare void @release(ptr allocptr) nounwind willreturn allockind("free")

define double @bundles(double %x, ptr %p, <16 x i8> %v) {
  %slot = alloca i8
  %a = call double @llvm.sqrt.f64(double %x) [ "runtime"(ptr %p) ]
  %b = call double @sin(double 1.0) [ "runtime"(ptr %p) ]  ; => 0x3FEAED548F090CEE by constant_fold, stays
  %c = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> %v) [ "runtime"(ptr %p) ]
  %d = call ptr @allocate(i64 1) [ "runtime"() ]
  call void @release(ptr null) [ "runtime"() ]
  call void @llvm.lifetime.start.p0(ptr %slot) [ "runtime"() ]
  call void @llvm.donothing() [ "runtime"() ]
  %e = call double @llvm.sqrt.f64(double %x) memory(none) [ "runtime"(ptr %p) ]  ; dead
  %f = call double @llvm.sqrt.f64(double %x) [ "deopt"() ]  ; dead
  %g = call double @llvm.sqrt.f64(double 4.0) [ "runtime"() ]  ; => 2.000000e+00 by constant_fold, stays
  ret double %g
}

; An allocator may abort or throw, unless it says otherwise.
declare void @checked_free(ptr allocptr) nounwind allockind("free")
declare ptr @checked_new(i64) nounwind allockind("alloc")
declare ptr @throwing_new(i64) willreturn allockind("alloc")

define void @allocators() {
  call void @checked_free(ptr null)
  %a = call ptr @checked_new(i64 -1)
  %b = call ptr @throwing_new(i64 -1)
  ret void
}

declare <4 x i8> @llvm.matrix.column.major.load.v4i8.i64(ptr, i64, i1, i32, i32) nounwind willreturn memory(argmem: read)

define void @volatile_intrinsic(ptr %p) {
  %a = call <4 x i8> @llvm.matrix.column.major.load.v4i8.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  %b = call <4 x i8> @llvm.matrix.column.major.load.v4i8.i64(ptr %p, i64 2, i1 false, i32 2, i32 2)  ; dead
  ret void
}
; ---
; These have the names of libm's functions, but say that they are something else.
declare double @sin(double) noreturn
declare fastcc double @cosh(double)

define void @unlike_libm() {
  %a = call fastcc double @cosh(double 0.0)
  %b = call double @sin(double 0.0)
  ret void
}
